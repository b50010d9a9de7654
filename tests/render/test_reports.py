"""The dispatch from a report to text, and how results show themselves."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from lxml import html
from render_campaigns import campaign_of

import roughevalkit
from roughevalkit import InputError, OptionError, Result
from roughevalkit.cli import main
from roughevalkit.render.blocks import Paragraph
from roughevalkit.render.formats import COMMON_FORMATS, Report
from roughevalkit.render.report import display

POSTER = ["poster/hypothesis.xml", "poster/reference.xml"]
RANKED = ["rankings/predicted.txt", "rankings/truth.csv"]


@pytest.fixture(autouse=True)
def in_corpora(corpora, monkeypatch):
    monkeypatch.chdir(corpora)


def printed(*arguments):
    return CliRunner().invoke(main, arguments).stdout


def test_three_parts_give_the_five_common_formats():
    rows = [{"word": "hello"}]
    report = Report(blocks=lambda: [Paragraph("hello")], data=lambda: rows, records=lambda: rows)
    texts = {report.text(name) for name in ("json", "csv", "markdown", "latex")}
    assert report.formats == list(COMMON_FORMATS)
    assert len(texts) == 4
    assert all("hello" in text for text in texts)


@pytest.mark.parametrize("name", ["yaml", "", "html", "terminal"])
def test_a_format_that_is_unknown_or_not_offered_is_an_error(name):
    with pytest.raises(OptionError, match="use one of csv, dot"):
        Report(records=list, own={"dot": str}).text(name)


def test_print_gives_what_the_command_prints():
    assert f"{roughevalkit.score(*POSTER)}\n" == printed("score", *POSTER)
    found = roughevalkit.campaign(POSTER[:1], POSTER[1])
    assert f"{found}\n" == printed("campaign", POSTER[0], "--ref", POSTER[1])
    assert repr(found) == "<Campaign of 1 systems on relation>"
    shown = display(roughevalkit.rank_score(*RANKED), in_notebook=False)
    assert f"{shown}\n" == printed("rank", "score", *RANKED)
    shown = display(roughevalkit.rank_consensus("rankings/ballots.txt"), in_notebook=False)
    assert f"{shown}\n" == printed("rank", "consensus", "rankings/ballots.txt")


def test_an_explanation_shows_its_summary_and_no_items():
    whole = printed("explain", *POSTER, "--all").splitlines()
    short = display(roughevalkit.explain(*POSTER), in_notebook=False).splitlines()
    assert [any(x.startswith("Items") for x in own) for own in (whole, short)] == [True, False]
    summary = printed("explain", *POSTER).partition("For more")[0].splitlines()
    assert short[: len(summary)] == summary
    assert any(line.startswith(".where(") for line in short)


def test_a_notebook_gets_tables_in_which_users_text_stays_text():
    name = "<script>a</script>&\u202e"
    result = roughevalkit.score(*POSTER)
    result = replace(result, layers={name: result.layers["chunk"]})
    for found in (result, campaign_of({name: (30, 10), "other": (20, 20)})):
        page = html.fromstring(found._repr_html_())
        assert not page.xpath("//script")
        assert "<script>a</script>&\\u202e" in page.xpath("//td/text()")
        assert "75.00" in page.xpath("//td/text()")


def test_settings_are_data_and_only_older_results_take_them_from_the_signature():
    result = roughevalkit.score(*POSTER, alpha=0.3, unlabelled=True, ref_alternatives="uncertain")
    data = json.loads(json.dumps(result.to_dict()))
    assert data["settings"] == {
        "alpha": 0.3,
        "unlabelled": True,
        "ref_alternatives": "uncertain",
        "ranked": False,
    }
    assert "F(alpha=0.3)" in str(Result.from_dict(data | {"signature": "other"}))
    del data["settings"]
    assert Result.from_dict(data) == result
    assert (
        Result(signature=result.signature, warnings=result.warnings, layers=result.layers) == result
    )


@pytest.mark.parametrize(
    ("key", "value"), [("alpha", "0.3"), ("unlabelled", 1), ("ref_alternatives", "any")]
)
def test_damaged_settings_are_named(key, value):
    data = roughevalkit.score(*POSTER).to_dict()
    data["settings"][key] = value
    with pytest.raises(InputError, match=key):
        Result.from_dict(data)


def test_the_types_that_a_campaign_hands_out_are_exported():
    found = campaign_of({"sure": (35, 5), "hedging": (30, 0, 10)})
    details = found.details["hedging"]
    handed = {
        "CampaignSettings": found.settings,
        "SystemDetails": details,
        "WideChoice": details.widest[0],
        "Duel": found.duels[0],
        "Nesting": found.nested[0],
        "InputFile": found.references[0],
    }
    for name, value in handed.items():
        assert name in roughevalkit.__all__
        assert type(value) is getattr(roughevalkit, name)
