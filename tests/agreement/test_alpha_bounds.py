"""The bounds on alpha over open ratings, against enumeration."""

from math import prod

import pytest
from pytest import approx
from rating_tables import categories, measured, plain_alpha, random_table, rated, resolutions

from roughevalkit.agreement import LEVELS
from roughevalkit.agreement.chance import bounds, reasons
from roughevalkit.agreement.chance import resolutions as listing

ALPHABETS = [
    ["a", "a|b"],
    ["a|b", "b|c"],
    ["a", "a", "b", "b", "c", "a|b", "a|b|c"],
    ["a", "b", "c", "d", "e", "a|e", "b|c|d", "f|g"],
    ["-", "a", "a+b", "b", "a|a+b", "-|b"],
]


def extremes(alphas):
    defined = [alpha for alpha in alphas if alpha is not None]
    return (min(defined), max(defined)) if defined else (None, None)


@pytest.fixture(scope="module")
def enumerated():
    """Small tables, each with the extremes of its alpha and of that of the label `a`."""
    cases = []
    for seed in range(400):
        table = random_table(seed, ALPHABETS[seed % 5], 1 + seed % 6, 2 + seed // 7 % 3, gaps=0.2)
        if 1 < prod(x.count("|") + 1 for unit in rated(table, 2) for x in unit) <= 200:
            resolved = list(resolutions(table))
            has_a = ([["a" in categories(x) for x in unit] for unit in own] for own in resolved)
            cases.append((table, *(extremes(map(plain_alpha, x)) for x in (resolved, has_a))))
    assert len(cases) > 200
    return cases


def test_the_bounds_equal_enumeration(enumerated):
    for table, whole, of_label in enumerated:
        found = measured(table)
        assert found.alpha.exact
        assert (found.alpha.worst, found.alpha.best) == approx(whole, abs=1e-12)
        if label := found.labels.get("a"):
            assert (label.worst, label.best) == approx(of_label, abs=1e-12)


@pytest.mark.parametrize("most_ways", [0, 3, 5000])
def test_the_outer_bounds_contain_enumeration(enumerated, monkeypatch, most_ways):
    monkeypatch.setattr(bounds, "exact_ratios", lambda *_: None)
    monkeypatch.setattr(listing, "MOST_WAYS", most_ways)
    for table, (worst, best), of_label in enumerated:
        found = measured(table)
        assert not found.alpha.exact
        assert -1 <= found.alpha.worst <= worst + 1e-14
        assert best - 1e-14 <= found.alpha.best <= 1
        if of_label[0] is not None:
            assert found.labels["a"].worst <= of_label[0] + 1e-14
            assert found.labels["a"].best >= of_label[1] - 1e-14


def test_the_outer_bounds_are_close_where_few_ratings_are_open(monkeypatch):
    table = random_table(0, [*"abc" * 10, "a|b", "b|c", "a|c"], units=300)
    exact = measured(table).alpha
    monkeypatch.setattr(bounds, "exact_ratios", lambda *_: None)
    outer = measured(table).alpha
    assert exact.exact and not outer.exact
    assert 0 <= exact.worst - outer.worst < 0.01
    assert 0 <= outer.best - exact.best < 0.002


def test_dozens_of_open_ratings_of_one_unit_are_exact_with_few_labels():
    alpha = measured([["a|b|c"] * 48, ["a"] * 48]).alpha
    # At best they all pick b. At worst they differ as much as they can, and so do without a.
    splits = ([*"a" * a, *"b" * b, *"c" * (48 - a - b)] for a in range(49) for b in [(48 - a) // 2])
    worst = extremes(plain_alpha([split, ["a"] * 48]) for split in splits)[0]
    assert alpha.exact
    assert (alpha.worst, alpha.best) == approx((worst, 1))


def test_dozens_of_open_ratings_among_many_labels_get_outer_bounds():
    values = [f"{a}|{b}" for a in range(20) for b in range(a)]
    table = random_table(0, values, units=3, annotators=60, gaps=0)
    alpha = measured(table).alpha
    assert not alpha.exact
    for pick in (0, 1):
        resolved = [[x.split("|")[pick] for x in row] for row in table]
        assert -1 < alpha.worst < plain_alpha(resolved) < alpha.best < 1


def test_a_resolution_with_one_category_is_left_out():
    alpha = measured([["a", "a"], ["a", "a|b"]]).alpha
    assert (alpha.worst, alpha.best) == approx((0, 0))


@pytest.mark.parametrize("level", LEVELS[1:])
def test_only_nominal_alpha_is_bounded(level):
    alpha, fleiss, ac1, _ = measured([["1", "1"], ["2", "1|2"]], level=level)
    assert {alpha.worst, alpha.best, fleiss.value, ac1.value} == {None}
    assert {alpha.reason, fleiss.reason, ac1.reason} == {reasons.OPEN}


def test_an_open_rating_that_stands_alone_leaves_alpha_settled():
    table = [["1", "1"], ["2", "3"]]
    found = measured([*table, ["1|2", None]], level="interval")
    assert found.alpha == measured(table, level="interval").alpha
    assert found.fleiss.reason == reasons.OPEN
