import math
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

from roughevalkit import InputError
from roughevalkit.ranking import (
    Agreement,
    PartialOrder,
    agreement,
    auc,
    c_index,
    concordance,
    kendall_tau,
    mean_agreement,
)

seeds = st.integers(0, 2**32).map(np.random.default_rng)
sizes = st.sampled_from([2, 5, 40, 3500])


def random_order(rng, size):
    scores = rng.integers(0, rng.choice([1, 2, 5, 1000]), size)
    kind = rng.integers(4)
    if kind == 0:
        return PartialOrder.from_intervals(np.stack([scores, scores + rng.integers(0, 2, size)], 1))
    if kind == 1:
        return PartialOrder.from_matrix(
            (scores[:, None] > scores) & (rng.random((size, size)) < 0.3)
        )
    order = PartialOrder.from_scores(scores)
    return order if kind == 2 else order.over(range(size // 3, size)).over(range(size))


@given(seeds, st.integers(1, 12), st.sampled_from([0, 3000]))
def test_counts_follow_the_definitions(rng, size, few):
    own, truth = random_order(rng, size), random_order(rng, size)
    due = [pair for pair in permutations(range(size), 2) if truth.precedes(*pair)]
    concordant = sum(own.precedes(a, b) for a, b in due)
    discordant = sum(own.precedes(b, a) for a, b in due)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(concordance, "_FEW_ITEMS", few)
        found = agreement(own.over(rng.permutation(size)), truth)
    assert found == Agreement(concordant, discordant, len(due))


@given(seeds, sizes)
def test_on_total_orders_cr_is_kendalls_tau(rng, size):
    truth = rng.random(size)
    predicted = truth + rng.normal(size=size)
    found = agreement(predicted, truth)
    assert math.isclose(found.cr, stats.kendalltau(predicted, truth).statistic, abs_tol=1e-12)
    assert found.cp == 1


@given(seeds, sizes)
def test_on_two_classes_cr_is_twice_auc_less_one(rng, size):
    classes = np.append(rng.integers(0, 2, size), [0, 1])
    scores = classes + rng.normal(size=len(classes))
    assert math.isclose(
        agreement(scores, classes).cr, 2 * roc_auc_score(classes, scores) - 1, abs_tol=1e-12
    )
    assert math.isclose(auc(scores.round(), classes), roc_auc_score(classes, scores.round()))


@given(seeds, sizes)
def test_with_ties_cr_times_cp_is_somers_d(rng, size):
    truth, predicted = (np.append(rng.integers(0, 4, size), [0, 1, 2]) for _ in range(2))
    found, somers = agreement(predicted, truth), stats.somersd(truth, predicted).statistic
    assert math.isclose(found.cr * found.cp, somers, abs_tol=1e-12)
    assert math.isclose(c_index(predicted, truth), (1 + somers) / 2)
    tau_b = stats.kendalltau(predicted, truth).statistic
    assert math.isclose(kendall_tau(predicted, truth), tau_b, abs_tol=1e-12)


def test_counts_of_a_million_scores_are_whole_and_right():
    size, turned = 1_000_000, 123_457
    predicted = np.roll(np.arange(size), turned)
    wrong, pairs = turned * (size - turned), math.comb(size, 2)
    assert agreement(predicted, np.arange(size)) == Agreement(pairs - wrong, wrong, pairs)


def test_undefined_values_stay_out_of_the_means():
    predicted = {"right": [2, 1], "wrong": [1, 2, 2], "silent": [1, 1], "no truth": [1, 2]}
    truths = {"right": [2, 1], "wrong": [3, 2, 1], "silent": [2, 1], "no truth": [1, 1]}
    found = mean_agreement(predicted, truths)
    assert (found.cr, found.undefined_cr, found.undefined_cp) == (0, 2, 1)
    assert math.isclose(found.cp, (1 + 2 / 3 + 0) / 3)
    assert found.pooled == Agreement(1, 2, 5)
    assert math.isnan(found.queries["silent"].cr) and math.isnan(found.queries["no truth"].cp)


def test_items_that_are_not_predicted_count_as_abstentions():
    with pytest.warns(UserWarning, match="1 items of the truth"):
        assert agreement({"a": 2, "b": 1, "x": 0}, {"a": 3, "b": 2, "c": 1}) == Agreement(1, 0, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: agreement([1, 2], [1, 2, 3]), "2 predicted items for 3"),
        (lambda: agreement({"a": 1, "b": 2}, [1, 2]), "no item in common"),
        (lambda: agreement([3, 2, 1], pd.Series([3, 2, 1], index=[2, 1, 0])), "its index"),
        (lambda: mean_agreement([[1, 2]], [[1, 2], [1, 2]]), "query 1"),
        (lambda: auc([1, 2, 3], [1, 2, 3]), "two classes"),
    ],
)
def test_inputs_that_do_not_pair_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
