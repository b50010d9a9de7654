"""What the confidence promises. benchmarks/calibration.py measures how well it keeps that."""

import json
import math
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import bdtr, bdtrc

import roughevalkit
from roughevalkit import Campaign, CampaignSettings, InputError, OptionError
from roughevalkit.campaigns import ORDER_BY, TESTS, conclude, resampling
from roughevalkit.campaigns.significance import judge
from roughevalkit.campaigns.voting import Poll, leads
from roughevalkit.measures import measure_named

campaign = partial(roughevalkit.campaign, examples=0)


def tagged(*right, size=200):
    """One label per sentence, which is right in the sentences of some ranges."""
    labels = ["A" if any(n in own for own in right) else "B" for n in range(size)]
    return pd.DataFrame({"sentence": range(size), "label": labels})


def rivals(wins, losses):
    """`a` alone is right in some sentences, and `b` alone in others."""
    return {"a": tagged(range(100 + wins)), "b": tagged(range(100), range(200 - losses, 200))}


def hedging(rng, skill, sentences=30):
    """Up to four words a sentence, of which some have two weighted labels."""
    rows = []
    for sentence in range(sentences):
        for word in range(rng.randint(2, 4)):
            labels = ["A" if rng.random() < skill else "B"] + ["C"] * (rng.random() < 0.1)
            rows += [(sentence, word, word + 1, x, word, rng.randint(1, 3)) for x in labels]
    return pd.DataFrame(rows, columns=["sentence", "start", "end", "label", "choice", "weight"])


GOLD = tagged(range(200))
WORDS = pd.DataFrame(
    [(s, w, w + 1, "A") for s in range(30) for w in range(3 + s % 2)],
    columns=["sentence", "start", "end", "label"],
)


@pytest.fixture
def polled(monkeypatch):
    """The outcomes and the measure that a campaign hands to its poll."""

    def run(*given, **options):
        seen = []
        monkeypatch.setattr(conclude, "Poll", lambda *x, **y: seen.append(x) or Poll(*x, **y))
        campaign(*given, resamples=1, test="one-sided", **options)
        return seen[0][:2]

    return run


def exact_support(wins, losses):
    drawn = np.arange(201)
    share = np.diff(bdtr(drawn, 200, (wins + losses) / 200), prepend=0)
    return share @ bdtrc(drawn // 2, drawn, wins / (wins + losses))


def test_the_default_leaves_each_direction_half_of_the_risk():
    assert 0.955 < exact_support(32, 19) < 0.97
    two, one = campaign(rivals(32, 19), GOLD), campaign(rivals(32, 19), GOLD, test="one-sided")
    assert (two.settings.test, two.threshold, two.duels[0].verdict) == ("two-sided", 0.975, "data")
    assert (one.threshold, one.duels[0].verdict, one.resamples_used) == (0.95, "ahead", 1000)
    assert two.duels[0].p == pytest.approx(2 * (1 - exact_support(32, 19)), abs=0.02)
    with pytest.raises(OptionError, match="two-sided"):
        campaign(rivals(32, 19), GOLD, test="both")


@pytest.mark.parametrize(("test", "measure"), [("two-sided", "error"), ("simultaneous", "f")])
def test_the_interval_is_that_of_a_paired_difference(test, measure):
    found = campaign(rivals(60, 20), GOLD, test=test, measure=measure, universe=400)
    (duel,), sign = found.duels, 1 if measure == "f" else -1
    reach = 1.96 * math.sqrt((0.4 - 0.2**2) / 200)
    assert (duel.difference, duel.differing, duel.p) == (sign * 0.2, 80, 0.001)
    assert duel.interval == pytest.approx((sign * 0.2 - reach, sign * 0.2 + reach), abs=0.012)


@pytest.mark.parametrize(
    ("test", "order_by"),
    [
        ("two-sided", "bounds"),
        ("two-sided", "pooled"),
        ("simultaneous", "bounds"),
        ("simultaneous", "top"),
        ("one-sided", "expected"),
    ],
)
def test_the_verdict_the_interval_and_p_agree(test, order_by):
    rng = random.Random(test + order_by)
    systems = {f"s{n}": hedging(rng, 0.2 + 0.2 * n) for n in range(4)}
    found = campaign(systems | {"copy": systems["s1"]}, WORDS, test=test, order_by=order_by)
    for duel in found.duels:
        is_ahead = duel.verdict == "ahead"
        assert (duel.p <= (0.1 if test == "one-sided" else 0.05)) == is_ahead
        assert (duel.interval[0] > 0) == is_ahead
        assert duel.interval[0] <= duel.difference <= duel.interval[1]
        if {duel.first, duel.second} == {"s1", "copy"}:
            assert (duel.support, duel.against, duel.p, duel.differing) == (0, 0, 1, 0)
    assert found.confident.precedes("s3", "s0")
    assert not found.confident.comparable("s1", "copy")
    assert Campaign.from_dict(json.loads(json.dumps(found.to_dict()))) == found


def test_the_simultaneous_test_asks_more_among_more_systems():
    rng = random.Random(0)
    others = {f"x{n}": tagged(rng.sample(range(200), 125)) for n in range(6)}

    def duel(systems, test):
        found = campaign(systems, GOLD, test=test)
        return next(x for x in found.duels if (x.first, x.second) == ("a", "b"))

    alone, crowded = duel(rivals(36, 18), "simultaneous"), rivals(36, 18) | others
    assert alone.verdict == "ahead"
    assert duel(crowded, "two-sided").verdict == "ahead"
    among = duel(crowded, "simultaneous")
    assert among.verdict == "data"
    assert 5 * alone.p < among.p < 28 * alone.p


@pytest.mark.parametrize(
    ("measure", "by_file"), [("f", False), ("jaccard", True), ("error", False), ("error", True)]
)
def test_standard_errors_are_those_of_the_numerical_derivative(polled, measure, by_file):
    rng = random.Random(1)
    systems = {name: hedging(rng, 0.6) for name in "ab"} | {"c": WORDS[::2]}
    outcomes, measure = polled(systems, WORDS, measure=measure, universe=300)
    file = np.arange(30) // 12 if by_file else None
    same_file = np.equal.outer(*[np.arange(30) // (12 if by_file else 30)] * 2)
    ((weights,),) = resampling.draws(30, 1, 0, 1, file)

    # Many copies of the resample, so that one sentence more is a small step.
    copies = 10**6
    large = measure_named(measure.name, 0.5, 300 * copies)
    stepped = copies * weights + np.vstack([np.zeros(30, int), np.eye(30, dtype=int)])
    figures = np.stack([resampling.Reweigher(x, large, file).figures(stepped) for x in outcomes])
    for order_by in ORDER_BY:
        lead = leads(figures, order_by)
        slope = copies * (lead[..., 1:] - lead[..., :1])
        slope -= (slope * weights) @ (same_file / same_file.sum(axis=0))
        settings = CampaignSettings(layer="item", test="simultaneous", order_by=order_by)
        poll = Poll(outcomes, measure, settings, file)
        _, errors = poll._rescore(np.stack([np.ones(30, int), weights]), np.arange(3))
        assert errors[..., 1] == pytest.approx(np.sqrt(slope**2 @ weights), rel=1e-4, abs=1e-7)


@pytest.mark.parametrize("test", ["two-sided", "simultaneous"])
def test_one_sentence_gives_no_verdict(test):
    systems = {"a": GOLD[:1], "b": tagged(size=1)}
    found = campaign(systems, GOLD[:1], test=test)
    (duel,) = found.duels
    assert (duel.verdict, duel.p, duel.interval, duel.borderline) == ("few", 1, None, False)
    assert (found.certain.pair_count, found.confident.pair_count) == (1, 0)
    assert "needs at least 6 sentences to resample, and there is 1" in found.warnings[0]
    assert campaign(systems, GOLD[:1], test="one-sided").duels[0].verdict == "ahead"


@pytest.mark.parametrize(("confidence", "needed"), [(0.75, 3), (0.95, 6), (0.99, 8)])
def test_a_verdict_needs_as_many_differences_as_a_sign_test(confidence, needed):
    few, enough = (
        campaign(rivals(n, 0), GOLD, confidence=confidence) for n in (needed - 1, needed)
    )
    assert (few.units_needed, few.duels[0].verdict) == (needed, "few")
    assert few.duels[0].p >= 2 / 2 ** (needed - 1) > 1 - confidence
    assert enough.duels[0].verdict == "ahead"


def test_only_differences_that_the_measure_sees_are_counted():
    systems = rivals(3, 0)
    systems["b"] = pd.concat([systems["b"], GOLD[:50].assign(label="C")])
    assert campaign(systems, GOLD, measure="recall").duels[0].verdict == "few"
    assert campaign(systems, GOLD, measure="precision").duels[0].differing == 53


def test_files_of_one_sentence_cannot_be_resampled_for_their_mean(tmp_path):
    for name, label in (("gold", "A"), ("a", "A"), ("b", "B")):
        (tmp_path / name).mkdir()
        for n in range(7):
            (tmp_path / name / f"{n}.csv").write_text(f"sentence,label\n1,{label}\n")
    given = [tmp_path / "a", tmp_path / "b"], tmp_path / "gold"
    assert campaign(*given).duels[0].verdict == "ahead"
    assert campaign(*given, average="files").duels[0].verdict == "few"


def test_only_a_close_pair_gets_more_resamples_and_its_company_changes_nothing():
    assert exact_support(33, 19) == pytest.approx(0.971, abs=0.002)
    systems = rivals(33, 19) | {"poor": tagged(range(9))}
    found = campaign(systems, GOLD)
    close, *clear = found.duels
    assert close.resamples == found.resamples_used > 1000
    assert [(duel.resamples, duel.borderline) for duel in clear] == [(1000, False)] * 2
    alone = campaign(rivals(33, 19), GOLD)
    assert (alone.duels, alone.details["a"]) == ((close,), found.details["a"])
    with ThreadPoolExecutor(2) as pool:
        assert campaign(systems, GOLD, executor=pool) == found


def test_a_verdict_that_stays_close_is_borderline():
    at_threshold = 2 * exact_support(33, 19) - 1
    (duel,) = campaign(rivals(33, 19), GOLD, confidence=at_threshold).duels
    assert (duel.borderline, duel.resamples) == (True, 16_000)


def test_a_few_unanimous_resamples_settle_nothing():
    (duel,) = campaign(rivals(60, 0), GOLD, resamples=10).duels
    assert (duel.verdict, duel.resamples, duel.borderline) == ("ahead", 320, False)


@pytest.mark.parametrize("test", TESTS)
def test_a_proof_casts_votes_where_the_scores_do_not(polled, test):
    outcomes, measure = polled(rivals(20, 20), GOLD)

    def proof(weights, *_):
        return np.array([[False, True], [False, False]])[..., None].repeat(len(weights), axis=2)

    poll = Poll(outcomes, measure, CampaignSettings(layer="item", test=test), proof=proof)
    found = judge(poll, np.ones((2, 2), dtype=bool), lambda *_: None)
    assert (found.passes[0, 1], found.passes[1, 0], found.least_lead[0, 1]) == (True, False, 0)


def test_places_run_from_those_ahead_to_those_behind():
    systems = rivals(20, 19) | {"perfect": GOLD, "poor": tagged(range(9))}
    found = campaign(systems, GOLD)
    assert found.places == {"perfect": (1, 1), "a": (2, 3), "b": (2, 3), "poor": (4, 4)}
    assert found.to_dict()["places"]["b"] == [2, 3]
    assert found.to_frame()["worst_place"].tolist() == [1, 3, 3, 4]


@pytest.mark.parametrize("test", TESTS)
def test_a_pair_that_is_never_compared_has_no_support(test):
    systems = rivals(60, 0) | {"half": GOLD[:100]}
    found = campaign(systems, GOLD, missing="skip", test=test)
    assert list(found.confident.pairs()) == [("a", "b")]
    assert found.places["half"] == (1, 3)
    assert math.isnan(found.support("half", "a"))
    data = found.to_dict()
    duel = next(own for own in data["duels"] if own["verdict"] == "coverage")
    assert [duel[key] for key in ("support", "against", "p", "interval")] == [None] * 4
    duel.update(support=0.0, against=0.0)
    assert Campaign.from_dict(data) == found


def test_a_campaign_saved_without_a_test_used_the_one_sided_one():
    data = campaign(rivals(32, 19), GOLD, test="one-sided").to_dict()
    with pytest.raises(InputError, match="threshold"):
        Campaign.from_dict(data | {"test": "two-sided"})
    del data["test"]
    found = Campaign.from_dict(data)
    assert (found.settings.test, found.duels[0].verdict) == ("one-sided", "ahead")
