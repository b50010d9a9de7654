"""The orders of a table of scores, against the definitions."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest

from roughevalkit import InputError, OptionError, campaign_from_scores
from roughevalkit.campaigns import TESTS


def ranked(scores, **options):
    table = pd.DataFrame(scores, index=list("abcdef")[: len(scores)])
    return campaign_from_scores(table.add_prefix("t"), wide=True, **options)


def signs(tasks):
    return np.array(list(product((1, -1), repeat=tasks)))


def support(lead):
    return np.mean(signs(len(lead)) @ lead < lead.sum() - 1e-9)


def made_up(seed, tasks=7):
    return np.random.default_rng(seed).integers(0, 6, (3, tasks)) + np.array([[6], [3], [0]])


@pytest.mark.parametrize("test", ["two-sided", "one-sided"])
def test_supports_and_intervals(test):
    seen = set()
    for seed in range(12):
        scores = made_up(seed)
        # Tenths do not add up exactly, and must tie all the same.
        found = ranked(scores / 10, test=test)
        for duel in found.duels:
            lead = scores["abc".index(duel.first)] - scores["abc".index(duel.second)]
            assert (duel.support, duel.against) == (support(lead), support(-lead))
            assert duel.p == min(2 - 2 * duel.support, 1)
            is_ahead = duel.support >= found.threshold and np.count_nonzero(lead) >= 6
            assert (duel.verdict == "ahead") == is_ahead
            if duel.interval:
                low = 10 * duel.interval[0]
                assert support(lead - low + 1e-6) >= found.threshold > support(lead - low - 1e-6)
            seen.add(duel.verdict)
    assert {"ahead", "data", "few"} <= seen


def test_the_simultaneous_test_takes_the_largest_t_of_each_flip():
    def t(leads):
        return leads.mean(axis=-1) / leads.std(axis=-1)

    for seed in range(8):
        scores = made_up(seed, 8) + np.random.default_rng(seed).normal(size=(3, 8))
        largest = np.max([t(signs(8) * (a - b)) for a, b in permutations(scores, 2)], axis=0)
        for duel in ranked(scores, test="simultaneous").duels:
            lead = scores["abc".index(duel.first)] - scores["abc".index(duel.second)]
            assert duel.p == np.mean(largest >= t(lead) - 1e-9)
            assert (duel.verdict == "ahead") == (duel.p <= 0.05)


@pytest.mark.parametrize("score_range", [None, (0, 12)])
def test_missing_scores_against_every_extreme(score_range):
    for seed in range(8):
        scores = made_up(seed).astype(float)
        gaps = [(seed % 3, 0), (1, 1), (2, 2)]
        scores[tuple(zip(*gaps, strict=True))] = np.nan
        ends = [score_range or (np.nanmin(scores[:, x]), np.nanmax(scores[:, x])) for _, x in gaps]
        tables = []
        for values in product(*ends):
            tables.append(scores.copy())
            tables[-1][tuple(zip(*gaps, strict=True))] = values
        found = ranked(scores, score_range=score_range)
        for (a, one), (b, other) in permutations(enumerate("abc"), 2):
            leads = [table[a] - table[b] for table in tables]
            assert found.certain.precedes(one, other) == all(lead.sum() > 0 for lead in leads)
            assert found.support(one, other) == min(map(support, leads))
            means = [table[a].mean() for table in tables]
            own = found.systems[one]
            assert (own.worst, own.best) == pytest.approx((min(means), max(means)))


@pytest.mark.parametrize("test", TESTS)
def test_five_tasks_give_no_verdict_and_six_do(test):
    scores = np.array([[9, 8, 7, 9, 8, 7], [1, 2, 3, 3, 1, 2]])
    few = ranked(scores[:, :5], test=test)
    assert (few.duels[0].verdict, few.confident.pair_count, few.certain.pair_count) == ("few", 0, 1)
    assert "no verdict: the table has 5 tasks" in str(few)
    assert "interval" not in str(few)
    assert ranked(scores, test=test).places == {"a": (1, 1), "b": (2, 2)}


def test_lower_is_better_is_the_mirror_image():
    scores = made_up(1).astype(float)
    scores[1, 2] = np.nan
    up, down = ranked(scores), ranked(-scores, lower_is_better=True)
    assert (up.confident, up.certain, up.places) == (down.confident, down.certain, down.places)
    assert down.systems["b"].worst == -up.systems["b"].worst > down.systems["b"].best
    for one, other in zip(up.duels, down.duels, strict=True):
        assert (one.verdict, one.p, one.difference) == (other.verdict, other.p, -other.difference)
        assert one.interval == (other.interval and (-other.interval[1], -other.interval[0]))


def test_skipping_equality_and_halfway():
    scores = [[5, 6, 7, 8, 9, 5, np.nan], [1, 2, 3, 4, 5, 1, 0], [1, 2, 3, 4, 5, 1, 0]]
    assert ranked(scores, score_range=(-50, 60)).duel("a", "b").verdict == "ambiguity"
    assert ranked(scores, score_range=(-50, 60), order_by="expected").places["a"] == (1, 1)
    assert "one known value" in ranked(scores).warnings[0]
    found = ranked(scores, missing="skip")
    assert (found.skipped_tasks, found.places["a"]) == (("t6",), (1, 1))
    assert found.duel("b", "c").verdict == "equal"
    with pytest.raises(InputError, match="leaves none"):
        ranked([[1, np.nan], [np.nan, 2]], missing="skip")


def test_random_flips_grow_until_a_verdict_is_clear_or_borderline():
    def duel(wins, **options):
        return ranked([[1] * wins + [-1] * (17 - wins), [0] * 17], **options).duels[0]

    # By the binomial distribution, 13 wins of 17 have p = 0.049.
    clear, close = duel(17), duel(13)
    assert (clear.verdict, clear.resamples, clear.borderline) == ("ahead", 1000, False)
    assert (close.resamples, close.borderline) == (16_000, True)
    assert close.p == pytest.approx(0.049, abs=0.007)
    assert close == duel(13) != duel(13, seed=1)


def test_the_order_of_rows_and_columns_changes_nothing():
    table = pd.DataFrame(made_up(0, 18) % 7, index=list("abc")).add_prefix("t")
    one, other = (campaign_from_scores(x, wide=True) for x in (table, table.iloc[::-1, ::-1]))
    assert one.duels == other.duels


@pytest.mark.parametrize(
    "options",
    [
        *({"score_range": x} for x in ((1, 1), (2, 1), (0,), (0, np.inf), (np.nan, 1), "0,1")),
        {"score_range": (0, 99), "missing": "skip"},
        {"confidence": 1},
        {"order_by": "top"},
        {"lower_is_better": "no"},
    ],
)
def test_wrong_usage(options):
    with pytest.raises(OptionError):
        ranked(made_up(0), **options)


def test_five_classifiers(shared):
    path = shared / "data/ranking/leaderboards/five-classifiers.csv"
    names = {"classifier_name": "system", "dataset_name": "task", "accuracy": "score"}
    found = campaign_from_scores(path, rename=names)
    duel = found.duel(*list(found.systems)[1:3])
    first, second = (list(found.systems[x].scores.values()) for x in (duel.first, duel.second))
    assert (found.exact, duel.support) == (True, support(np.subtract(first, second)))
