"""A damaged table of scores, or its damaged JSON, is shown soundly or refused by name."""

import json
from random import Random

import pytest
from robustness.mutants import mutants
from robustness.test_saved_campaigns import ODD, TEXT_FORMATS, edited, places
from robustness.trials import CORPORA, sample, sound_or_refused

from roughevalkit import TableCampaign, campaign_from_scores, rank_consensus
from roughevalkit.campaigns import TESTS
from roughevalkit.campaigns.given import load_campaign
from roughevalkit.render.score_table import table_campaign_report

MUTANTS = 32


@pytest.mark.parametrize("layout", ["long", "wide"])
def test_tables(write, layout):
    random, accepted = Random(layout), 0
    for edits, data in mutants(sample(f"benchmark/{layout}.csv"), random, MUTANTS):
        print(edits)
        options = random.choice([{}, {"missing": "skip"}, {"lower_is_better": True}])
        with sound_or_refused(path := write("mutant", data)):
            test = random.choice(TESTS)
            found = campaign_from_scores(path, wide=layout == "wide", test=test, **options)
            assert set(found.confident.pairs()) <= set(found.certain.pairs())
            assert TableCampaign.from_dict(found.to_dict()) == found
            assert table_campaign_report(found, ["task"]).text("markdown")
            accepted += 1
    assert 0 < accepted < MUTANTS


def test_matches(write):
    for edits, data in mutants(sample("rankings/arena.csv"), Random(0), MUTANTS):
        print(edits)
        with sound_or_refused(path := write("mutant", data)):
            rows = rank_consensus(path, confidence=0.95).to_dict()["support"]
            assert all(x["votes"] > x["against"] and x["ties"] >= 0 for x in rows if x["direct"])


def test_an_odd_value_in_the_saved_json(write):
    saved = json.dumps(campaign_from_scores(CORPORA / "benchmark/long.csv").to_dict())
    random, accepted = Random(0), 0
    for place in random.sample(list(places(json.loads(saved))), MUTANTS):
        print(place)
        with sound_or_refused(
            path := write("saved.json", edited(saved, place, random.choice(ODD)))
        ):
            report = table_campaign_report(load_campaign(path), ["task"])
            accepted += all(map(report.text, TEXT_FORMATS))
    assert 0 < accepted < MUTANTS / 2
