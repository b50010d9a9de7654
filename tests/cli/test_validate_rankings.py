import json

import pandas as pd
import pytest

from roughevalkit import validate


def checked(run, *arguments, **settings):
    return json.loads(run("validate", *arguments, "--format", "json", **settings).stdout)["files"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a > b\nb > a\n", "chains"),
        ("tea\nmilk\ngreen tea>milk\n", "chains"),
        ("a = b\n", "chains"),
        ("better\tworse\na\tb\n", "pairs"),
        ("item;rank\na;1\n", "scores"),
        ("2: 1,2,\n1: 2,{1,3} ,\n", "preflib"),
        ("2\n1,Tea\n2,Milk\n2,2,1\n2,1,2,\n", "preflib"),
        ("x O\n> O\ny B-PER\n= O\n", "columns"),
        ("dogs Number=Plur\nbark Tense=Pres\n", "columns"),
        ("a>b O\nor O\nnot O\n", "columns"),
        ("a>b\tX\n", "columns"),
        ("sentence,label,item,score\n1,a > b,c,2\n", "table"),
    ],
)
def test_each_kind_is_told_from_the_other(run, text, name):
    (file,) = checked(run, "-", stdin=text)
    assert (file["format"], file["errors"]) == (name, 0)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a > b\na > > b\nb > a\na > b > a\na > > b\n", [2, 4, 5]),
        ("better,worse\na,a\na,b\nb,b\n", [2, 4]),
        ("item,score\na,x\nb,1\nc,y\n", [2, 4]),
        ("item,score\na,1\na,2\nb,1\nb,1\n", [3, 5]),
        (
            "# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b\n1: 1,3\n1: 1,,2\n1: 1,1\n1: ,\n",
            [3, 4, 5, 6],
        ),
    ],
)
def test_every_error_is_listed_with_its_line(run, write, text, lines):
    path = write("ranking.txt", text)
    assert [(x.severity, x.line) for x in validate(path)] == [("error", line) for line in lines]
    assert run("validate", path).exit_code == 1


def test_the_format_can_be_named(run, write):
    path = write("votes/a.txt", "green tea\nblack tea\n")
    assert checked(run, path)[0]["format"] != "chains"
    assert checked(run, path.parent, "--input-format", "chains")[0]["format"] == "chains"
    assert "better,worse" in validate(path, input_format="pairs")[0].message
    doubtful = write("b", "a > O\n")
    assert checked(run, doubtful)[0]["format"] == "chains"
    assert checked(run, doubtful, "--input-format", "columns")[0]["format"] == "columns"


def test_the_samples_have_no_problem_and_a_cycle_is_mentioned(run, corpora):
    assert {x["errors"] + x["warnings"] for x in checked(run, corpora / "rankings")} == {0}
    assert "usable as votes only" in run("validate", corpora / "rankings/ballots.txt").stdout


def test_a_frame_of_rankings():
    (problem,) = validate(pd.DataFrame({"better": ["a", "b"], "worse": ["b", "b"]}))
    assert "also the worse item" in problem.message


def test_results_say_how_rankings_were_read(run, write):
    pred, truth = write("p.txt", "a > b\n"), write("t.csv", "item,rank\na,1\nb,2\n")
    inputs = [
        {"source": str(pred), "format": "chains", "layout": {}},
        {"source": str(truth), "format": "scores", "layout": {"best": "lowest rank"}},
    ]
    for words, due in ((["score", pred, truth], inputs), (["consensus", truth], inputs[1:])):
        assert json.loads(run("rank", *words, "--format", "json").stdout)["inputs"] == due
        assert "Read as scores (best lowest rank)" in " ".join(run("rank", *words).stdout.split())
    assert "inputs" not in run("rank", "score", pred, truth, "--format", "csv").stdout
