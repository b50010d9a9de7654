"""`campaign --scores`, in every format and from its saved JSON."""

import json
import re
from pathlib import Path

import pytest

import roughevalkit

SAVED = Path(__file__).parent.parent / "saved" / "table-campaign-1.json"
OF_ANNOTATIONS = re.compile(r"sentence|corpus|reference|layer|in percent|precision|\bF\b|alpha_tp")


@pytest.fixture
def wide(corpora):
    return "campaign", "--scores", corpora / "benchmark/wide.csv", "--wide"


@pytest.mark.parametrize("name", ["terminal", "markdown", "latex", "csv", "html"])
def test_a_report_speaks_of_tasks_in_their_own_unit(run, wide, name):
    text = run(*wide, "--format", name).stdout
    shown = re.sub(r'(?s)<style>.*?</style>|href="data:[^"]*"', "", text).replace("corpora", "")
    assert not OF_ANNOTATIONS.search(shown)
    assert "79.05" in shown
    assert name == "csv" or "assumed to lie between" in " ".join(shown.split())


def test_the_json_reopens(run, wide, write):
    options = "--range", "0,100", "--title", "Spring", "--given-order", write("o", "tiny > base")
    saved = write("saved.json", run(*wide, *options, "--format", "json").stdout)
    data = json.loads(saved.read_text())
    assert ["distilled", "tiny"] not in data["order"]["certain"]
    assert ["base", "tiny"] in data["order"]["confident"]
    assert data["given_order"]["cr"] == -1
    for shown in (["--format", "json"], ["--by", "task"]):
        assert (
            run("campaign", "--from", saved, *shown).stdout == run(*wide, *options, *shown).stdout
        )


def test_the_saved_sample_keeps_its_verdicts(run):
    text = " ".join(run("campaign", "--from", SAVED).stdout.split())
    assert "Place 3-4: base is behind large and tuned; is ahead of tiny" in text


def test_the_figures_hold_any_unit(write):
    table = write("t.csv", "m,x,y\na,-2500000,-2700000\nb,-3100000,\nc,-2900000,-2800000\n")
    figures = roughevalkit.campaign_figures(roughevalkit.campaign_from_scores(table, wide=True))
    low, high = figures["leaderboard"].axes[0].get_xlim()
    assert list(figures) == ["leaderboard", "order"]
    assert -3.1e6 < low < -2.95e6 < -2.6e6 < high < -2.5e6


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--measure", "recall"], "--measure does not apply to --scores"),
        (["run.conll"], "HYP does not apply"),
        (["--by", "label"], "--by label does not apply"),
        (["--range", "100,0"], "--range is"),
        (["--range", "0-100"], "as in 0,100"),
        (["--from", SAVED], "--from shows a campaign as it was scored"),
    ],
)
def test_wrong_usage(run, wide, extra, message):
    result = run(*wide, *extra)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_the_options_of_a_table_need_one(run, poster):
    result = run("campaign", poster[0], "--ref", poster[1], "--lower-is-better")
    assert "--lower-is-better needs --scores" in result.stderr
