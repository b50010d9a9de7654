"""Times each reader beside its peer, as whole processes on one core, and checks the counts.

ROUGHEVALKIT_SHARED=FOLDER python benchmarks/speed.py [WORK...] [--no-tenfold]
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import large_inputs
import small_inputs
from processes import Measured, measure, measure_on_all_cores, program

MILLION = 1_000_000
MOST_MEGABYTES = 350
BARE_PARSE = """
import sys
from lxml import etree
for path in sys.argv[1:]:
    for _, element in etree.iterparse(path):
        element.clear()
"""
EXPLAIN = "import sys, roughevalkit; roughevalkit.explain(*sys.argv[1:])"
UDEVAL_ENHANCED = [program("udeval"), "--counts"]
# Where a parser wrote no DEPS we score no enhanced layer, so the peer is spared them too.
UDEVAL = [*UDEVAL_ENHANCED, "--no-enhanced"]


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: str
    target: str
    met: bool


class Bench:
    def __init__(self, data: Path, folder: Path, tenfold: bool, repeats: int) -> None:
        self.data, self._folder, self._tenfold, self.repeats = data, folder, tenfold, repeats

    def build(self, builder: Callable[..., Any], *arguments: Any) -> Any:
        """In another process, since a child's peak memory starts from that of its parent."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(builder, self.data, folder, *arguments).result()

    def score(self, *files: Path, once: bool = False) -> Measured:
        command = [program("roughevalkit"), "score", *files, "--by", "label", "--format", "json"]
        return measure(command, 1 if once else self.repeats)

    def ten_times(
        self, work: str, files: Callable[[int], Any], is_flat: bool = True
    ) -> Iterator[Row]:
        """A machine's speed drifts, so the long run stands between two short ones.

        `is_flat`: the format is read in portions, so its memory has a target, also from gzip.
        """
        if not self._tenfold:
            return
        few, many = files(MILLION), files(10 * MILLION)
        before, large, after = (self.score(*own, once=True) for own in (few, many, few))
        for name, own in counts(large).items():
            base = counts(before)[name]
            if any(a * base[2] != b * own[2] for a, b in zip(own, base, strict=True)):
                sys.exit(f"{work}: the counts of {name} do not grow in proportion")
        growth = 2 * large.seconds / (before.seconds + after.seconds)
        peer = f"a million: {before.seconds:.1f} s before, {after.seconds:.1f} s after"
        ratio = f"{growth:.1f} times the time"
        is_met = growth <= 12 and (large.megabytes <= MOST_MEGABYTES or not is_flat)
        target = "12" + f"; {MOST_MEGABYTES} MB" * is_flat
        yield Row(f"{work}, ten times", str(large), peer, ratio, target, is_met)
        if is_flat:
            subprocess.run(["gzip", "-1", *many], check=True)
            packed = self.score(*(Path(f"{own}.gz") for own in many), once=True)
            check(work, counts(packed), counts(large))
            is_met = packed.megabytes <= MOST_MEGABYTES
            yield Row(
                f"{work}, ten times, gzip", str(packed), "", "", f"{MOST_MEGABYTES} MB", is_met
            )


def counts(run: Measured) -> dict[str, tuple[int, ...]]:
    layers = json.loads(run.output)["layers"]
    return {name: tuple(layer["counts"].values()) for name, layer in layers.items()}


def check(work: str, ours: object, peers: object) -> None:
    if ours != peers:
        sys.exit(f"{work}: the counts differ: {ours} against {peers}")


def official_counts(run: Measured) -> dict[str, tuple[int, ...]]:
    rows = [line.split("|") for line in run.output.splitlines()[2:]]
    return {row[0].strip().lower(): (int(row[1]), int(row[3]), int(row[2])) for row in rows}


def conllu(bench: Bench) -> Iterator[Row]:
    files = partial(bench.build, large_inputs.treebanks)
    yield _beside_udeval(bench, "CoNLL-U", UDEVAL, *files(MILLION))
    yield from bench.ten_times("CoNLL-U", files)


def enhanced(bench: Bench) -> Iterator[Row]:
    hyp, ref = bench.build(large_inputs.enhanced_graphs, MILLION)
    yield _beside_udeval(bench, "CoNLL-U with DEPS", UDEVAL_ENHANCED, hyp, ref)


def _beside_udeval(bench: Bench, work: str, udeval: list[Any], hyp: Path, ref: Path) -> Row:
    ours, peer = bench.score(hyp, ref), measure([*udeval, ref, hyp])
    check(work, counts(ours), official_counts(peer))
    speed, memory = peer.seconds / ours.seconds, ours.megabytes / peer.megabytes
    ratio = f"{speed:.1f} times faster, in {memory:.2f} of the memory"
    is_met = speed >= 20 and memory <= 0.5
    return Row(work, str(ours), f"`udeval`: {peer}", ratio, "20; 0.5", is_met)


def bio(bench: Bench) -> Iterator[Row]:
    both = bench.build(large_inputs.entities, MILLION)
    ours, peer = (
        bench.score(both),
        measure([sys.executable, "-m", "conlleval", both], bench.repeats),
    )
    due, found, right = map(int, re.findall(r"\d+", peer.output)[1:4])
    check("BIO", counts(ours), {"span": (right, found, due)})
    speed = peer.seconds / ours.seconds
    ratio = f"{speed:.1f} times faster, in {ours.megabytes / peer.megabytes:.1f} times the memory"
    yield Row("BIO", str(ours), f"`conlleval`: {peer}", ratio, "4", speed >= 4)
    yield from bench.ten_times("BIO", lambda size: [bench.build(large_inputs.entities, size)])


def json_lines(bench: Bench) -> Iterator[Row]:
    yield from bench.ten_times("JSON Lines", partial(bench.build, large_inputs.documents))


def usual_size(bench: Bench) -> Iterator[Row]:
    """Each run is short, so the two take turns, and the quickest of each counts."""
    hyp, ref = (bench.data / f"ud/fr_sequoia/{name}.conllu" for name in ("Stanford-18", "gold"))
    runs = [(bench.score(hyp, ref, once=True), measure([*UDEVAL, ref, hyp])) for _ in range(9)]
    ours, peer = (min(own, key=lambda run: run.seconds) for own in zip(*runs, strict=True))
    check("10,000 words", counts(ours), official_counts(peer))
    speed = peer.seconds / ours.seconds
    yield Row(
        "10,000 words",
        str(ours),
        f"`udeval`: {peer}",
        f"{speed:.1f} times faster",
        "1.3",
        speed >= 1.3,
    )


def small_files(bench: Bench) -> Iterator[Row]:
    for name in ("CoNLL-U", "BIO", "JSON Lines"):
        folders, files = bench.build(small_inputs.sentence_files, name)
        runs = [[bench.score(*own, once=True) for own in (folders, files)] for _ in range(3)]
        ours, peer = (min(own, key=lambda run: run.seconds) for own in zip(*runs, strict=True))
        check(name, counts(ours), counts(peer))
        cost = ours.seconds / peer.seconds
        work, ratio = f"2,000 small files, {name}", f"{cost:.1f} times the time"
        yield Row(work, str(ours), f"in one file: {peer}", ratio, "5", cost <= 5)


def two_jobs(bench: Bench) -> Iterator[Row]:
    files = bench.build(large_inputs.treebanks, 5 * MILLION)
    command = [program("roughevalkit"), "score", *files, "--format", "json", "--jobs"]
    before, two, after = (measure_on_all_cores([*command, jobs]) for jobs in "121")
    check("two jobs", two.output, before.output)
    speed = (before.seconds + after.seconds) / 2 / two.seconds
    peer = f"one job: {before.seconds:.1f} s before, {after.seconds:.1f} s after"
    yield Row(
        "One file, `--jobs 2`", str(two), peer, f"{speed:.2f} times faster", "1.5", speed >= 1.5
    )


def large_campaign(bench: Bench) -> Iterator[Row]:
    """ROUGHEVALKIT_RELEASE names a checkout of the release to compare with."""
    if "ROUGHEVALKIT_RELEASE" not in os.environ:
        print("The large campaign is left out: set ROUGHEVALKIT_RELEASE.", file=sys.stderr)
        return
    systems, ref, words = bench.build(small_inputs.campaign)
    command = [sys.executable, "-P", "-m", "roughevalkit", "campaign", "--ref", ref, *systems]
    command += ["--jobs", "2", "--format", "csv"]
    ours = measure_on_all_cores(command)
    peer = measure_on_all_cores(
        ["env", f"PYTHONPATH={os.environ['ROUGHEVALKIT_RELEASE']}", *command]
    )
    rows = [list(csv.DictReader(run.output.splitlines())) for run in (ours, peer)]
    scores = [key for key in rows[1][0] if key.startswith(("precision", "recall", "f_"))]
    keys = ["system", "layer", *scores]
    check("campaign", *(sorted([row[key] for key in keys] for row in own) for own in rows))
    speed = peer.seconds / ours.seconds
    ratio = f"{speed:.1f} times the words a second, {len(systems) * words / ours.seconds:,.0f}"
    yield Row("Large campaign", str(ours), f"the release: {peer}", ratio, "2.5", speed >= 2.5)


def xml(bench: Bench, name: str) -> Iterator[Row]:
    def build(size: int) -> Any:
        return bench.build(large_inputs.xml_pair, size, name == "PASSAGE")

    files, right = build(MILLION)
    ours, peer = (
        bench.score(*files),
        measure([sys.executable, "-c", BARE_PARSE, *files], bench.repeats),
    )
    check(name, counts(ours), right)
    cost = ours.seconds / peer.seconds
    ratio = f"{cost:.1f} times the time, and {ours.megabytes / peer.megabytes:.1f} the memory"
    yield Row(name, str(ours), f"bare `iterparse`: {peer}", ratio, "5", cost <= 5)
    yield from bench.ten_times(name, lambda size: build(size)[0])


def table(bench: Bench) -> Iterator[Row]:
    (choices, certain, ref), right = bench.build(large_inputs.tables, MILLION)
    ours, peer = bench.score(choices, ref), bench.score(certain, ref)
    check("table", counts(ours), counts(peer))
    best = json.loads(ours.output)["layers"]["item"]["f"]["best"]
    check("table", best, right / counts(ours)["item"][2])
    cost = ours.seconds / peer.seconds
    ratio = f"{cost:.1f} times the time, and {ours.megabytes / peer.megabytes:.1f} the memory"
    yield Row("Three-way choices", str(ours), f"certain rows: {peer}", ratio, "3", cost <= 3)
    yield from bench.ten_times(
        "Three-way choices",
        lambda size: bench.build(large_inputs.tables, size)[0][::2],
        is_flat=False,
    )


def campaign(bench: Bench) -> Iterator[Row]:
    systems, ref = bench.build(large_inputs.submissions, 25)
    command = [program("roughevalkit"), "campaign", "--ref", ref, *systems, "--format"]
    ours = measure([*command, "html"], bench.repeats)
    peers = [measure([*UDEVAL, ref, system]) for system in systems]
    results = json.loads(measure([*command, "json"]).output)["systems"]
    for system, run in zip(systems, peers, strict=True):
        check(
            "campaign",
            counts(Measured(0, 0, json.dumps(results[system.stem]))),
            official_counts(run),
        )
    peer = Measured(sum(run.seconds for run in peers), max(run.megabytes for run in peers), "")
    speed = peer.seconds / ours.seconds
    ratio = f"{speed:.1f} times faster, in {ours.megabytes / peer.megabytes:.1f} times the memory"
    yield Row("Campaign report", str(ours), f"`udeval`, 25 times: {peer}", ratio, "1", speed > 1)


def collectors(bench: Bench) -> Iterator[Row]:
    """These read a file whole, and `score` does not, so there is no target.

    `explain` builds no table of rows here, as it does that only when one is asked for.
    """
    hyp, ref = bench.build(large_inputs.treebanks, MILLION // 4)
    peer = bench.score(hyp, ref)
    for work, command in (
        ("`explain`", [sys.executable, "-c", EXPLAIN, hyp, ref]),
        ("Campaign of one", [program("roughevalkit"), "campaign", "--ref", ref, hyp]),
    ):
        ours = measure(command, bench.repeats)
        cost = ours.megabytes / peer.megabytes
        ratio = f"{cost:.2f} times the memory"
        yield Row(work, str(ours), f"`score`: {peer}", ratio, "none", True)


def start_up(bench: Bench) -> Iterator[Row]:
    for flag in ("--help", "--version"):
        script = (
            "import sys\nfrom roughevalkit.cli import main\n"
            f"main([{flag!r}], standalone_mode=False)\nprint(*sys.modules)"
        )
        run = measure([sys.executable, "-c", script], bench.repeats)
        heavy = {"pandas", "scipy", "matplotlib"} & set(run.output.splitlines()[-1].split())
        ratio = f"imports {', '.join(sorted(heavy)) or 'no pandas, scipy or matplotlib'}"
        yield Row(f"`{flag}`", str(run), "", ratio, "none", not heavy)


WORKS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "conllu": conllu,
    "enhanced": enhanced,
    "bio": bio,
    "jsonl": json_lines,
    "usual": usual_size,
    "small": small_files,
    "jobs": two_jobs,
    "easy": partial(xml, name="EASy"),
    "passage": partial(xml, name="PASSAGE"),
    "table": table,
    "campaign": campaign,
    "large-campaign": large_campaign,
    "collectors": collectors,
    "start": start_up,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"some of {', '.join(WORKS)}")
    parser.add_argument("--no-tenfold", action="store_true", help="skip the ten million words")
    parser.add_argument("--repeats", type=int, default=2, help="runs, of which the quickest counts")
    given = parser.parse_args()
    if "ROUGHEVALKIT_SHARED" not in os.environ or not set(given.works) <= set(WORKS):
        parser.error(f"set ROUGHEVALKIT_SHARED to the public data, and name some of {list(WORKS)}")
    data = Path(os.environ["ROUGHEVALKIT_SHARED"], "data")
    print("| Work | roughevalkit | Peer | Ratio | Target | Met |\n" + "| --- " * 6 + "|")
    all_met = True
    for work in given.works or WORKS:
        with tempfile.TemporaryDirectory() as folder:
            for row in WORKS[work](Bench(data, Path(folder), not given.no_tenfold, given.repeats)):
                print("|", " | ".join(row[:-1]), "| yes |" if row.met else "| NO |", flush=True)
                all_met &= row.met
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
