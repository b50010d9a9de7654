"""What a campaign's reports tell an organiser and a participant."""

import json
import re
from dataclasses import replace
from pathlib import Path

import lxml.html
import pytest
from render_campaigns import campaign_of, crowd

import roughevalkit
from roughevalkit.campaigns.given import load_campaign
from roughevalkit.render import campaign_cautions, campaign_tables, campaign_words
from roughevalkit.render.campaign import campaign_report

SAVED = Path(__file__).parent.parent / "saved" / "campaign-1.json"
PLAIN = {"strong": (38, 2, 0), "close": (37, 3, 0), "weak": (8, 11, 0)}


def said(campaign, output_format="terminal"):
    text = campaign_report(campaign).text(output_format)
    if output_format == "html":
        text = " ".join(lxml.html.fromstring(text).xpath("//body//text()"))
    return " ".join(text.split())


@pytest.fixture(scope="module")
def plain():
    return campaign_of(PLAIN, title="Our shared task")


def test_the_leaderboard_has_places_precision_and_recall(plain):
    table = campaign_tables.leaderboard(plain)
    assert table.headers == ["system", "place", "F", "sampling interval", "precision", "recall"]
    assert [row[1] for row in table.rows] == ["1-2", "1-2", "3"]
    assert table.rows[2][4:] == [f"{800 / 19:.2f}", "20.00"]
    assert "Place 3: weak is behind strong and close." in said(plain)


def test_many_systems_ahead_are_named_by_the_last():
    campaign = crowd(ambiguous=0)
    names = list(campaign.systems)
    ahead = campaign.places[names[-1]][0] - 1
    wanted = f"all {ahead} systems down to {names[ahead - 1]}"
    assert campaign_words.behind(campaign, names[-1]) == wanted


def test_labels_have_their_counts(plain):
    scores, counts = campaign_tables.breakdowns(plain, "label")
    assert scores.rows[0][:4] == counts.rows[0] == ["(reference items)", "13", "14", "13"]
    assert counts.rows[3] == ["weak", "2 of 5", "3 of 7", "3 of 7"]


def test_the_title_heads_the_reports_and_the_figures(plain):
    for output_format in ("terminal", "markdown", "latex"):
        assert 0 <= said(plain, output_format).find("Our shared task") < 70
    for figure in roughevalkit.campaign_figures(plain).values():
        assert figure.texts[-1].get_text() == "Our shared task"


def test_missing_sentences_are_told_with_what_they_cost(plain):
    assert campaign_cautions.cautions(plain)[0] == (
        "weak has only 47.5% of the reference's sentences. The items of the rest count as missed, "
        "which lowers recall"
    )


def test_a_pair_with_no_vote_shows_no_support():
    skipping = campaign_of(PLAIN | {"other": (20, 20, 0)}, missing="skip")
    rows = {row[0][2:]: row[1:] for row in campaign_tables.support(skipping).rows}
    assert sorted(rows["weak"]) == ["-", "n/a", "n/a", "n/a"]
    assert rows["strong"][1] == rows["close"][0] == "few"
    assert "weak is not compared with strong, close and other" in said(skipping)
    assert "too few sentences" in said(campaign_of({"a": (40, 0, 0), "b": (38, 2, 0)}))


@pytest.mark.parametrize("output_format", ["terminal", "html"])
def test_terms_are_explained_where_they_first_appear(output_format):
    text = said(campaign_of({"a": (38, 2, 0), "b": (20, 0, 20)}), output_format)
    for term, meaning in {
        "open choice": "is a spot",
        r"\bD\b": "(decision) is",
        "alpha_tp": "is",
    }.items():
        assert text[re.search(term, text).end() :].startswith(f" {meaning}")


@pytest.mark.parametrize(
    ("test", "promise"),
    [
        ("two-sided", "two equally good systems are separated about 5% of the time"),
        ("one-sided", "two equally good systems are separated about 10% of the time"),
        ("simultaneous", "any pair at all is separated about 5% of the time"),
    ],
)
def test_the_method_says_what_the_confidence_promises(test, promise):
    method = campaign_words.method(campaign_of(PLAIN, test=test))
    assert promise in method
    assert "cycle" not in method


def test_borderline_and_unproven_verdicts_are_told(plain):
    first, second, third = plain.duels
    duels = replace(first, verdict="unproven"), replace(second, borderline=True), third
    text = said(replace(plain, duels=duels))
    assert (
        "cannot be separated from close (not proven); has a borderline verdict against weak" in text
    )
    assert "100*?" in text
    assert "depends on the resolution" not in text


def test_the_first_saved_campaign_shows_its_saved_verdicts():
    saved, campaign = json.loads(SAVED.read_text()), load_campaign(SAVED)
    text = said(campaign, "html")
    assert f"{len(saved['order']['confident'])} of {len(saved['duels'])} pair can be" in text
    assert "The test is one-sided" in text
    for better, worse in saved["order"]["confident"]:
        assert worse in campaign_words.ahead_of(campaign, better)
        assert better in campaign_words.behind(campaign, worse)
