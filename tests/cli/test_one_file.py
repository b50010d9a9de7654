"""One columns file that holds the reference and the hypothesis."""

import json

import pytest

from roughevalkit import read, score

BOTH = "Ada B-PER B-PER\nin O O\nRome B-LOC O\n"
COUNTS = {"matched": 1, "hypothesis": 1, "reference": 2}


def counts(ran):
    return json.loads(ran.stdout)["layers"]["span"]["counts"]


def test_file_standard_input_and_what_read_gave(run, write):
    path = write("both", BOTH)
    assert counts(run("score", path, "--format", "json")) == COUNTS
    assert counts(run("score", "-", "--format", "json", stdin=BOTH)) == COUNTS
    assert vars(score(read(path)).layers["span"].counts) == COUNTS
    assert "Rome" in run("explain", path, "--status", "missed").stdout


def test_a_folder(write):
    write("all/a", BOTH)
    result = score(write("all/b", BOTH).parent, by="file")
    assert list(result.files) == ["a", "b"]
    assert result.layers["span"].counts.reference == 4


def test_other_files_beside_it(write):
    other = write("other", "Ada B-PER\nin O\nRome B-LOC\n")
    assert score(write("both", BOTH), alt_hyp=other).layers["span"].f.best == 1


def test_each_column_has_its_own_warnings(run, write):
    ran = run("score", write("both", "a B-X B-X\nb O O\nc I-X O\nd O I-X\n"), "--strict", "bio")
    hyp, ref = ran.stderr.splitlines()
    assert "hypothesis column" in hyp and "line 4" in hyp
    assert "reference column" in ref and "line 3" in ref


@pytest.mark.parametrize(
    ("text", "flags", "status", "message"),
    [
        ("Ada B-PER\n", [], 1, "too few columns"),
        ("Ada NNP B-PER\n", [], 1, "only one holds span tags"),
        ("sentence,label\n1,A\n", [], 2, "the reference is missing"),
        (BOTH, ["--column", "2"], 2, "--column must be left out"),
    ],
)
def test_what_cannot_be_scored_alone(run, write, text, flags, status, message):
    ran = run("score", write("file", text), *flags)
    assert (ran.exit_code, ran.stdout) == (status, "")
    assert message in ran.stderr
