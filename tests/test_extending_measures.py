"""One new line in measures.py gives a measure to every command and every format."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import roughevalkit

# The false discovery rate: the share of the hypothesis that is wrong, 1 - precision.
TOY = '        Measure("fdr", (-1, 1, 0, 0), (0, 1, 0, 0), higher_is_better=False),\n'
CORPORA = Path(__file__).parents[1] / "corpora"
POSTER = [CORPORA / "poster/hypothesis.xml", CORPORA / "poster/reference.xml"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs the command line of a copy of the package that has the toy measure."""
    root = tmp_path_factory.mktemp("extended")
    shutil.copytree(Path(roughevalkit.__file__).parent, root / "roughevalkit")
    table = root / "roughevalkit/measures.py"
    before, start, after = table.read_text("utf-8").partition('        Measure("jaccard"')
    assert start
    table.write_text(before + TOY + start + after, "utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "roughevalkit", *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(root)}
        ran = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    return run


def test_score_shows_it_in_json_csv_and_the_table(run):
    chunk = json.loads(run("score", *POSTER, "--format", "json"))["layers"]["chunk"]
    assert (chunk["fdr"]["worst"], chunk["fdr"]["best"]) == (0.25, 0)
    assert chunk["fdr"]["expected"] == pytest.approx(1 - chunk["precision"]["expected"])
    assert chunk["labels"]["NV"]["fdr"]["worst"] == 0
    row, _ = csv.DictReader(run("score", *POSTER, "--format", "csv").splitlines())
    assert (row["fdr_worst"], row["fdr_best"]) == ("0.25", "0.0")
    lines = map(str.split, run("score", *POSTER).splitlines())
    assert ["fdr", "25.00"] in [words[:2] for words in lines]


def test_explain_picks_by_it(run):
    shown = run("explain", *POSTER, "--measure", "fdr", "--all")
    assert "the best and the worst fdr" in shown
    assert "25.00-0.00" in shown


def test_a_campaign_ranks_by_it_and_opens_again(run, tmp_path):
    systems = [CORPORA / f"french/{name}.xml" for name in ("hasty", "decisive", "cautious")]
    reference, saved = CORPORA / "french/reference.xml", tmp_path / "saved.json"
    run("campaign", *systems, "--ref", reference, "--measure", "fdr", "-o", saved)
    data = json.loads(saved.read_text())
    by_precision = roughevalkit.campaign(systems, reference, measure="precision").to_dict()
    assert data["order"]["certain"]
    assert data["order"] == by_precision["order"]
    assert data["leaderboard"] == by_precision["leaderboard"]
    assert json.loads(run("campaign", "--from", saved, "--format", "json")) == data
    assert "fdr of relation, in percent (lower is better)" in run("campaign", "--from", saved)


def test_a_campaign_saved_without_it_still_opens(run):
    assert "Leaderboard" in run(
        "campaign", "--from", CORPORA.parent / "tests/saved/campaign-1.json"
    )
