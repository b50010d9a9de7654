"""The intervals resample whole sentences."""

import numpy as np
import pytest
from pytest import approx
from rating_tables import measured, random_table

from roughevalkit.agreement import LEVELS
from roughevalkit.agreement.chance import bootstrap, ratio_interval, sets
from roughevalkit.agreement.settings import AgreementSettings

SCALE = ["0", "1", "2", "7"]


def intervals(table, **settings):
    return [figure.interval for figure in measured(table, **settings)[:3]]


@pytest.mark.parametrize("level", LEVELS)
def test_an_interval_is_that_of_scoring_each_resample_anew(level):
    values = ["a", "a+b", "b+c", "-"] if level in ("masi", "jaccard") else SCALE
    table = random_table(1, values, units=36, gaps=0.1)
    figures = []
    for drawn in np.random.default_rng(5).integers(12, size=(40, 12)):
        sample = [row for own in drawn for row in table[3 * own : 3 * own + 3]]
        alpha, fleiss, ac1, _ = measured(sample, level=level)
        figures.append((alpha.worst, fleiss.value, ac1.value))
    settings = {"level": level, "resamples": 40, "seed": 5, "confidence": 0.8}
    found = intervals(table, sentence=np.arange(36) // 3, **settings)
    assert np.array(found) == approx(np.quantile(figures, [0.1, 0.9], axis=0).T, abs=1e-10)


def test_there_is_none_without_resamples_or_with_one_sentence_to_compare():
    table = random_table(0, SCALE, gaps=0)
    assert intervals(table, resamples=0) == [None] * 3
    assert intervals(table, sentence=[0] * 30, resamples=50) == [None] * 3
    assert intervals([*table, ["1"]], sentence=[0] * 30 + [1], resamples=50) == [None] * 3


@pytest.mark.parametrize("level", LEVELS)
def test_resamples_with_one_category_are_left_out(level):
    """Drawing the first unit twice gives no alpha, and drawing both gives the greatest."""
    alpha = measured([["0.1", "0.1"], ["0.1", "0.7"]], level=level, resamples=200).alpha
    assert alpha.interval == approx((-0.5, 0), abs=1e-12)


def test_groups_of_sentences_give_nearly_the_same_interval(monkeypatch):
    # Sorted, so that neighbouring sentences are alike and would make unlike groups.
    table = sorted(random_table(0, SCALE, units=1800, gaps=0), key=lambda row: len(set(row)))
    right = np.diff(intervals(table, resamples=2000))
    monkeypatch.setattr(bootstrap, "MOST_GROUPS", 600)
    assert np.diff(intervals(table, resamples=2000)) == approx(right, rel=0.1)


def test_the_first_order_interval_of_many_sets_is_close(monkeypatch):
    table = random_table(0, ["a", "a+b", "b+c", "-", "a+b+c"], units=500)
    right = measured(table, level="masi", resamples=200).alpha.interval
    monkeypatch.setattr(sets, "MOST_TABLED_SETS", 1)
    assert measured(table, level="masi", resamples=200).alpha.interval == approx(right, abs=0.002)


@pytest.mark.parametrize("sentences", [400, 10_000])
def test_the_interval_of_a_share_is_the_binomial_one(sentences):
    right = (np.arange(sentences) < sentences / 2).astype(float)
    low, high = ratio_interval(right, np.ones(sentences), AgreementSettings(resamples=2000))
    assert [0.5 - low, high - 0.5] == approx([1.96 * 0.5 / sentences**0.5] * 2, rel=0.12)


@pytest.mark.parametrize("below", [[], [0, 0], [3], [3, 0]])
def test_a_ratio_needs_two_sentences_that_count(below):
    below = np.array(below, dtype=float)
    assert ratio_interval(below / 3, below, AgreementSettings()) is None
