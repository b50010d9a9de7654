import csv
import json
import re
import shlex

import pytest
from click.testing import CliRunner

import roughevalkit
from roughevalkit.cli import main


@pytest.fixture
def files(corpora):
    return [str(corpora / "french/cautious.xml"), str(corpora / "french/reference.xml")]


def test_json_holds_the_tables_of_the_library(files):
    data = json.loads(CliRunner().invoke(main, ["explain", *files, "--format", "json"]).stdout)
    found = roughevalkit.explain(*files)
    assert data["result"] == roughevalkit.score(*files).to_dict()
    assert data["inputs"] == data["result"]["inputs"] != []
    assert [row["words"] for row in data["items"]] == found.items["words"].tolist()
    assert [row["best"] for row in data["picks"]] == found.picks["best"].tolist()
    assert [row["width"] for row in data["widest"]] == found.widest()["width"].tolist()


def test_filters_narrow_the_list(files):
    flags = ["--layer", "chunk", "--status", "wrong", "--sentence", "E25", "--format", "csv"]
    lines = CliRunner().invoke(main, ["explain", *files, *flags]).stdout.splitlines()
    assert len(lines) == 2
    assert lines[1].startswith("reference.xml,E25,chunk,wrong,hypothesis,GP,du pain,2,4,,false,,,")


def test_the_terminal_output_fits_80_columns(files):
    lines = (
        CliRunner()
        .invoke(main, ["explain", *files, "--all", "--layer", "chunk"])
        .stdout.splitlines()
    )
    assert "Choices that widen the bounds most" in lines
    assert max(map(len, lines)) <= 80


def shown(*arguments):
    ran = CliRunner().invoke(main, ["explain", *map(str, arguments)])
    assert ran.exit_code == 0, ran.stderr
    return ran.stdout


def test_the_summary_does_not_grow_with_the_corpus(write):
    def lines(size):
        rows = (f"{'w' * 300}{n} B-{'R' * 300}{n} B-H{n}\n\n" for n in range(size))
        return len(shown(write("both.conll", "".join(rows))).splitlines())

    assert lines(30) == lines(8) < 120


def test_the_hints_can_be_pasted(corpora):
    files = [corpora / f"readings/{name}.cg" for name in ("grammar", "reference")]
    summary = shown(*files)
    assert re.findall(r"(\w+)\n=+\n", summary) == ["reading"]
    hints = re.findall(r"(?m)^(--\w.*?)  ", summary.partition("For more")[2])
    assert len(hints) == 7
    assert "By rule" in shown(*files, *shlex.split(" ".join(hints[:1] + hints[4:])))
    assert "Items in 3" in shown(*files, *shlex.split(f"{hints[1]} --sentence 3"))


def test_breakdowns_in_json_and_csv(corpora):
    files = [corpora / f"readings/{name}.cg" for name in ("grammar", "reference")]
    data = json.loads(shown(*files, "--by", "rule", "--by", "word", "--format", "json"))
    assert (
        data["rules"][0].items() >= {"rule": "REMOVE:25", "removed": 1, "right_removed": 1}.items()
    )
    assert data["rule_units"]["removed"] == 1
    assert len(data["items"]) == len(roughevalkit.explain(*files).items)
    rows = list(csv.DictReader(shown(*files, "--by", "word", "--format", "csv").splitlines()))
    assert [row["word"] for row in rows] == [row["word"] for row in data["by_word"]] != []
