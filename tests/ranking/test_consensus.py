import math
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roughevalkit import InputError, OptionError
from roughevalkit.ranking import PartialOrder, Preferences, agreement, consensus


def closed_cut(support, alpha):
    pairs = {pair for pair, degree in support.items() if degree >= alpha}
    while more := {(a, d) for (a, b), (c, d) in product(pairs, pairs) if b == c} - pairs:
        pairs |= more
    return pairs


def literal_threshold(support, levels):
    return next((x for x in levels if all(a != b for a, b in closed_cut(support, x))), None)


def assert_strict_partial_order(order):
    matrix = order.matrix()
    assert not matrix.diagonal().any() and not (matrix & matrix.T).any()
    assert not ((matrix @ matrix) & ~matrix).any()


profiles = st.lists(
    st.tuples(
        st.dictionaries(st.sampled_from("abcde"), st.integers(0, 5), min_size=3), st.integers(1, 3)
    ),
    min_size=1,
    max_size=7,
)


@settings(max_examples=300)
@given(profiles, st.sampled_from(["incomparable", "last"]))
def test_consensus_equals_a_literal_reading(profile, unranked):
    rankings, counts = zip(*profile, strict=True)
    absent, voters = -1 if unranked == "last" else math.nan, sum(counts)
    support = {
        (a, b): Fraction(
            sum(n for own, n in profile if own.get(a, absent) > own.get(b, absent)), voters
        )
        for a, b in permutations("abcde", 2)
    }
    levels = [Fraction(n, voters) for n in range(1, voters + 1)]
    least = literal_threshold(support, levels)
    found = Preferences.from_rankings(rankings, "abcde", counts=counts, unranked=unranked)
    assert found.threshold == float(least)
    assert set(found.order().pairs()) == closed_cut(support, least)
    assert all(found.support(*pair) == float(degree) for pair, degree in support.items())
    for level in levels:
        pairs = {
            ("abcde"[a], "abcde"[b]) for a, b in np.argwhere(found.closure().cut(float(level)))
        }
        assert pairs == {(a, b) for a, b in closed_cut(support, level) if a != b}
        if level >= least:
            assert set(found.order(float(level)).pairs()) == pairs
            assert_strict_partial_order(found.order(float(level)))


@given(st.lists(st.sampled_from([0, 0, 0.1, 0.35, 0.5, 0.9, 1]), min_size=16, max_size=16))
def test_real_degrees_need_not_be_reciprocal(degrees):
    matrix = np.reshape(degrees, (4, 4))
    support = {pair: matrix[pair] for pair in permutations(range(4), 2)}
    least = literal_threshold(support, sorted(set(support.values()) - {0}))
    found = Preferences.from_matrix(matrix)
    assert math.isnan(found.threshold) if least is None else found.threshold == least
    assert set(found.order().pairs()) == closed_cut(support, least or 2)


def test_hundreds_of_items_give_the_closure_of_the_cut():
    rng = np.random.default_rng(1)
    scores = np.linspace(0, 30, 300) + rng.normal(size=(10, 300))
    found = Preferences.from_rankings(map(PartialOrder.from_scores, scores))
    assert (found.matrix() == (scores[:, :, None] > scores[:, None]).sum(axis=0) / 10).all()
    assert (found.order().matrix() == found.closure().cut(found.threshold)).all()
    looser = found.closure().cut(found.threshold - 0.1)
    assert (looser & looser.T).any()
    assert_strict_partial_order(found.order())


def test_ten_unanimous_votes_keep_their_order():
    assert consensus([list("abc")] * 10, threshold=1) == PartialOrder.from_chains([list("abc")])


def test_the_papers_cycle_leaves_nothing_ordered():
    found = Preferences.from_rankings(map(list, ["abc", "bca", "cab"]))
    assert (found.threshold, found.order().pair_count) == (1, 0)


def test_the_closure_can_assert_a_pair_that_most_voters_oppose():
    found = Preferences.from_rankings(map(list, ["abc", "bca", "cab"]), counts=[3, 2, 2])
    assert (found.threshold, found.support("a", "c")) == (5 / 7, 3 / 7)
    assert list(found.order().maximal_chains()) == [("a", "b", "c")]
    with pytest.raises(OptionError, match=r"5/7"):
        found.order(0.5)


def test_many_votes_do_not_overflow():
    found = Preferences.from_rankings([list("ab")] * 200 + [list("ba")] * 100)
    assert (found.support("a", "b"), found.threshold) == (2 / 3, 101 / 300)


def test_a_stricter_threshold_is_less_complete():
    rng = np.random.default_rng(2)
    truth = np.arange(40)
    found = Preferences.from_rankings(
        map(PartialOrder.from_scores, truth + rng.normal(0, 9, (10, 40)))
    )
    curve = found.tradeoff(truth)
    assert (min(curve), max(curve)) == (found.threshold, 1)
    assert curve[1] == agreement(found.order(1), truth)
    completeness = [point.cp for point in curve.values()]
    assert completeness == sorted(set(completeness), reverse=True)


def test_items_left_out_get_a_warning_unless_their_place_is_given():
    with pytest.warns(UserWarning, match="leave out items"):
        assert not consensus([["a", "b"], ["c"]]).comparable("a", "c")


@pytest.mark.parametrize(
    "build",
    [
        lambda: consensus([]),
        lambda: consensus([["a", "b"]], counts=[0.5]),
        lambda: consensus(np.array([[0.3, 0.1], [0.2, 0.9]])),
        lambda: Preferences.from_matrix([[0, 3], [1, 0]]),
        lambda: Preferences.from_matrix([[0, 3], [1, 0]], voters=2),
    ],
)
def test_bad_votes_are_refused(build):
    with pytest.raises(InputError):
        build()
