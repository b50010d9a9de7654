"""Times `consistency` beside `score` on a million words, and finds the reducts of a real table.

ROUGHEVALKIT_SHARED=FOLDER python benchmarks/consistency_speed.py
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
from pathlib import Path

import large_inputs
from processes import measure, program
from speed import MILLION, Bench
from timing import report

COMMAND = [program("roughevalkit"), "consistency", "--format", "json"]


def main() -> None:
    data = Path(os.environ["ROUGHEVALKIT_SHARED"], "data")
    print("| Work | Measured | Target | Met |\n" + "| --- " * 4 + "|")
    met = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(data, Path(folder), tenfold=False, repeats=2)
        hyp, ref = bench.build(large_inputs.treebanks, MILLION)
        both = bench.build(large_inputs.entities, MILLION)
        tagged, gold = bench.build(large_inputs.entities_apart, MILLION)
        in_context = ["--layer", "upos", "--given", "previous,words,next"]
        for work, arguments, scored in (
            ("CoNLL-U, five layers", [ref], [hyp, ref]),
            ("The same, for a terminal", [ref, "--format", "terminal"], [hyp, ref]),
            ("CoNLL-U, UPOS in context", [ref, *in_context], [hyp, ref]),
            ("BIO, both sides in one file", [both, "--column", "2"], [both]),
            ("BIO, a file for each side", [gold], [tagged, gold]),
        ):
            ours, peer = measure([*COMMAND, *arguments], bench.repeats), bench.score(*scored)
            cost = ours.seconds / peer.seconds
            figure = f"{cost:.2f} times the time of `score` ({ours}; {peer})"
            met.append(report(work, figure, "1", cost <= 1))
    table = data / "ranking/instance/mushroom.csv"
    ours = measure([*COMMAND, table, "--decision", "class", "--reducts"], 2)
    found = len(json.loads(ours.output)["layers"]["table"]["reducts"])
    is_met = found == 292 and ours.seconds < 60
    met.append(report("Mushroom, 22 attributes", f"{found} reducts in {ours}", "292; 60 s", is_met))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
