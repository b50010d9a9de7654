"""Large and hostile files, under caps on memory and processor time.

The caps are many times what a run needs, and far below what quadratic work would take.
"""

import gzip
import os
import subprocess
import sys

import pytest
from robustness.large_files import ONE_SENTENCE, apertium, cg3, columns, conllu, many

from roughevalkit.limits import LONGEST_LINE, MOST_ALTERNATIVES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

# Each thread and each arena reserves addresses, so their number must not follow the machine.
LEAN = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
from roughevalkit.cli import main
main()
"""


def capped(*arguments):
    command = [sys.executable, "-c", CAPPED, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | LEAN)


def folders(write, shapes, size):
    """All shapes go through one process, since starting it takes longer than most of them."""
    for number, shape in enumerate(shapes):
        hyp, ref = map(write, (f"hyp/{number}", f"ref/{number}"), ONE_SENTENCE[shape](size))
    return hyp.parent, ref.parent


@pytest.mark.parametrize(
    ("size", "shapes"),
    [
        (100_000, ["conllu"]),
        (10_000, ["conllu, one cycle", "conllu, open heads", "conllu, a cell of many"]),
        (10_000, ["conllu, overlapping multiword tokens", "conllu, one word repeated"]),
        (15_000, ["columns", "columns, respelt throughout", "columns, a cell of many"]),
        (5_000, ["columns, one long run"]),
        (15_000, ["easy", "passage"]),
        (15_000, ["apertium", "apertium, a unit of many"]),
        (15_000, ["cg3", "cg3, a cohort of many"]),
        (30_000, ["table", "table, a choice of many"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else None,
)
def test_a_file_may_be_one_sentence(write, size, shapes):
    ran = capped("score", *folders(write, shapes, size))
    assert ran.returncode == 0, ran.stderr[-2000:]
    assert "Signature" in ran.stdout


def test_a_long_chain_of_multiword_tokens_is_refused(write):
    ran = capped("score", *folders(write, ["conllu, overlapping multiword tokens"], 30_000))
    assert ran.returncode == 1
    assert "ref/0:1: multiword tokens overlap those of" in ran.stderr


def test_long_unrelated_texts_are_refused(write):
    ran = capped("score", *folders(write, ["conllu, unrelated"], 20_000))
    assert ran.returncode == 1
    assert "its text is unrelated" in ran.stderr


def test_what_is_past_a_limit_is_refused(write):
    over, long = MOST_ALTERNATIVES + 1, "x" * (LONGEST_LINE + 1)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    sentence = "<DOCUMENT><E><F>{}</F></E></DOCUMENT>".format
    refused = [
        ("nest deeper", sentence("<b>" * 200_000)),
        ("other entities", f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]>{sentence("&e12;")}'),
        ("expand", f'<!DOCTYPE d [<!ENTITY e "{"a" * 10**5}">]>{sentence("&e;" * 10**5)}'),
        ("unpacks to over", gzip.compress(b"a O\n" * 2**20) * 2000),
        ("longer than", sentence(long)),
        ("longer than", conllu(["a"] * 30 + [long])),
        ("longer than", columns(["a"] * 30 + [long])),
        ("longer than", cg3(["a"] * 30) + long),
        ("100,000", conllu(["a"], many(over, "T{}"))),
        ("100,000", apertium("a", range(over))),
        ("100,000", cg3("a", range(over))),
        ("not a number", f"sentence,label,start\n1,A,{'1' * 10**6}x\n"),
    ]
    paths = [write(f"{number}.txt", content) for number, (_, content) in enumerate(refused)]
    ran = capped("validate", *paths)
    assert (ran.returncode, ran.stderr) == (1, "")
    for path, (message, _) in zip(paths, refused, strict=True):
        own = [line for line in ran.stdout.splitlines() if line.startswith(f"{path}:")]
        assert any("error: " in line and message in line for line in own), own


def test_a_cell_of_too_many_plain_tags_is_refused(write):
    path = write("tags", columns("a", lambda _: many(MOST_ALTERNATIVES + 1, "T{}")))
    ran = capped("validate", path, "--separator", "|")
    assert ran.returncode == 1
    assert "cell has over 100,000 tags" in ran.stdout


def test_long_rankings(write):
    chain = write("chain", many(40_000, "i{}", " > "))
    scores = write("scores", "item,score\n" + many(40_000, "i{0},-{0}", "\n"))
    ran = capped("rank", "score", chain, scores, "--format", "json")
    assert '"cr": 1.0' in ran.stdout, ran.stderr[-2000:]
