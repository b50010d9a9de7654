"""The coefficients of settled ratings, against other libraries and their definitions."""

from itertools import combinations

import krippendorff
import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from pytest import approx
from rating_tables import categories, measured, plain_alpha, random_table, rated, ratings_of
from sklearn.metrics import cohen_kappa_score

from roughevalkit.agreement import LEVELS
from roughevalkit.agreement.chance import (
    NotNumbersError,
    bootstrap,
    cohen,
    distances,
    pair_kappas,
    reasons,
    sets,
)
from roughevalkit.arrays import ints

SEEDS = range(12)
SCALE = ["0", "1", "2", "2.5", "10", "31"]
SETS = ["-", "a", "b", "a+b", "b+c", "a+b+c", "c+d", "a+b+c+d"]


@pytest.fixture(params=["as it is", "as if large"])
def any_size(request, monkeypatch):
    """Small inputs also take the ways of large ones: sparse tables, groups and many batches."""
    if request.param == "as if large":
        monkeypatch.setattr(bootstrap, "_CELLS", 1)
        monkeypatch.setattr(bootstrap, "MOST_GROUPS", 7)
        monkeypatch.setattr(cohen, "_COMPARISONS_AT_ONCE", 1)
        monkeypatch.setattr(cohen, "_FEW_ANNOTATORS", 0)
        monkeypatch.setattr(distances, "PAIRS_AT_ONCE", 3)
        monkeypatch.setattr(sets, "PAIRS_AT_ONCE", 3)
        monkeypatch.setattr(sets, "MOST_TABLED_SETS", 1)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_alpha_equals_that_of_krippendorff(level, any_size):
    for seed in SEEDS:
        many = [str(x) for x in np.random.default_rng(seed).lognormal(0, 3, 40).tolist()]
        table = random_table(seed, many if seed % 2 else SCALE)
        right = krippendorff.alpha(np.array(table, dtype=float).T, level_of_measurement=level)
        alpha = measured(table, level=level).alpha
        assert alpha.worst == alpha.best == approx(right, abs=1e-12)


def jaccard(a, b):
    return 1 - len(a & b) / len(a | b) if a != b else 0


def masi(a, b):
    weight = 1 if a == b else 2 / 3 if a < b or b < a else 1 / 3 if a & b else 0
    return 1 - (1 - jaccard(a, b)) * weight


@pytest.mark.parametrize("distance", [jaccard, masi])
def test_alpha_of_sets_equals_that_of_nltk(distance, any_size):
    for seed in SEEDS:
        table = random_table(seed, SETS)
        rows = [
            (annotator, unit, frozenset(categories(value)))
            for unit, row in enumerate(table)
            for annotator, value in enumerate(row)
            if value is not None
        ]
        right = AnnotationTask(rows, distance).alpha()
        assert measured(table, level=distance.__name__).alpha.worst == approx(right, abs=1e-12)


@pytest.mark.parametrize("values", [SETS, ["a", "b", "c"], ["a", "a+b"]])
def test_a_labels_alpha_is_that_of_having_it(values):
    for seed in range(4):
        table = random_table(seed, values)
        labels = measured(table).labels
        assert set(labels) == {label for value in values for label in categories(value)}
        for label, alpha in labels.items():
            units = [[label in categories(x) for x in unit] for unit in rated(table, 2)]
            assert alpha.worst == alpha.best == approx(plain_alpha(units), abs=1e-12)


def test_fleiss_and_ac1_follow_gwets_formulas(any_size):
    for seed in SEEDS:
        table = random_table(seed, SCALE[: 2 + seed % 5], gaps=0.5)
        units = rated(table, 1)
        names = {x for unit in units for x in unit}
        agreeing = [
            sum(u.count(x) * (u.count(x) - 1) for x in names) / (len(u) * (len(u) - 1))
            for u in rated(table, 2)
        ]
        shares = [np.mean([unit.count(x) / len(unit) for unit in units]) for x in names]
        chances = sum(p * p for p in shares), sum(p * (1 - p) for p in shares) / (len(names) - 1)
        right = [(np.mean(agreeing) - chance) / (1 - chance) for chance in chances]
        found = measured(table)
        assert [found.fleiss.value, found.ac1.value] == approx(right, abs=1e-12)


@pytest.mark.parametrize("values", [["a", "b"], [*SCALE, "a|b"], [str(x) for x in range(200)]])
def test_kappa_equals_that_of_scikit_learn(values, any_size):
    defined = 0
    for seed in range(6):
        table = random_table(seed, values, units=14, annotators=6, gaps=0.15 * seed)
        pairs = [pair for pair in combinations(range(6), 2) if sum(pair) != seed]
        kappas = pair_kappas([ratings_of(table)], 6, *ints(pairs).T)
        for (a, b), kappa in zip(pairs, kappas, strict=True):
            shared = [(row[a], row[b]) for row in table if None not in (row[a], row[b])]
            given = {x for pair in shared for x in pair}
            if len(given) < 2 or "a|b" in given:
                assert np.isnan(kappa)
            else:
                assert kappa == approx(cohen_kappa_score(*zip(*shared, strict=True)), abs=1e-12)
                defined += 1
    assert defined > 10


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([], reasons.NO_PAIRS),
        ([["1", None], [None, "2"], ["1|2", None]], reasons.NO_PAIRS),
        ([["1", "1"], ["1", "1"]], reasons.ONE_CATEGORY),
    ],
)
def test_an_undefined_coefficient_says_why(table, reason, level):
    alpha, fleiss, ac1, labels = measured(table, level=level, resamples=10)
    assert {alpha.worst, alpha.best, alpha.interval, fleiss.value, ac1.value} == {None}
    assert {alpha.reason, fleiss.reason, ac1.reason} == {reason}
    assert all(own.worst is None and own.reason for own in labels.values())


def test_a_lone_rating_counts_only_in_the_shares_of_fleiss_and_ac1():
    alpha, fleiss, ac1, labels = measured([["a", "a"], ["b", None]])
    assert (alpha.reason, fleiss.value, ac1.value) == (reasons.ONE_CATEGORY, 1, 1)
    assert labels["a"].reason == reasons.LABEL_EVERYWHERE
    assert labels["b"].reason == reasons.LABEL_UNUSED


@pytest.mark.parametrize("level", ["ordinal", "interval", "ratio"])
def test_equal_numbers_are_one_value(level):
    written = measured([["1", "1.0"], ["2", "1e0"], ["0", "-0"]], level=level)
    assert written[:3] == measured([["1", "1"], ["2", "1"], ["0", "0"]], level=level)[:3]


@pytest.mark.parametrize("wrong", ["good", "nan", "inf", "1e999", "1_0", "1,5", "1+2", "-", "-1"])
def test_a_numeric_level_names_the_value_that_is_no_number(wrong):
    table = [["1", "2"], ["2", wrong]]
    with pytest.raises(NotNumbersError) as caught:
        measured(table, level="ratio" if wrong == "-1" else "interval")
    assert ratings_of(table).values[caught.value.value] == categories(wrong)


@pytest.mark.parametrize(
    ("level", "scale", "shift"),
    [
        ("interval", 2.0**-1000, 0),
        ("interval", 1, -(2.0**40)),
        ("ordinal", -1, 0),
        ("ratio", 2.0**-1000, 0),
        ("ratio", 2.0**1019, 0),
        ("interval", 2.0**1019, 0),
    ],
)
def test_extreme_numbers_lose_no_precision(level, scale, shift):
    moved = [str(float(x) * scale + shift).replace("+", "") for x in SCALE]
    right = measured(random_table(0, SCALE), level=level).alpha.worst
    assert measured(random_table(0, moved), level=level).alpha.worst == approx(right, abs=1e-12)


@pytest.mark.parametrize("values", [["1e-200", "0", "1", "3e200"], ["1000000", "1000001"]])
def test_the_ratio_level_holds_for_numbers_far_apart_and_close_together(values):
    table = random_table(0, values)
    units = [[float(x) for x in unit] for unit in rated(table, 2)]
    right = plain_alpha(units, lambda a, b: ((a - b) / (a + b)) ** 2 if a != b else 0)
    assert measured(table, level="ratio").alpha.worst == approx(right, abs=1e-9)


@pytest.mark.parametrize("level", LEVELS)
def test_no_figure_depends_on_the_order_of_annotators(level, any_size):
    table = random_table(0, [*SCALE, "1|2", "0|2|10"] if level == "nominal" else SCALE)
    found = measured(table, level=level, resamples=20)
    assert found.alpha.worst is not None
    assert measured([row[::-1] for row in table], level=level, resamples=20) == found
