import json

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
    lines = CliRunner().invoke(main, ["explain", *files]).stdout.splitlines()
    assert "Choices that widen the bounds most" in lines
    assert max(map(len, lines)) <= 80
