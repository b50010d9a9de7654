import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughevalkit.errors import InputError, OptionError
from roughevalkit.rough import accuracy, error, f_measure, jaccard, precision, recall

UNIVERSE = frozenset(range(8))
subsets = st.sets(st.sampled_from(sorted(UNIVERSE)))


def share(part, whole):
    return len(part) / len(whole) if whole else 0


@given(subsets, subsets, st.floats(0.01, 0.99))
def test_measures_follow_the_definitions(found, wanted, alpha):
    both, either = found & wanted, found | wanted
    p, r = share(both, found), share(both, wanted)
    assert (precision(found, wanted), recall(found, wanted)) == (p, r)
    harmonic_mean = 1 / (alpha / p + (1 - alpha) / r) if both else 0
    assert f_measure(found, wanted, alpha=alpha) == pytest.approx(harmonic_mean)
    assert jaccard(found, wanted) == share(both, either)
    agreed = both | (UNIVERSE - either)
    for universe in (UNIVERSE, len(UNIVERSE)):
        assert error(found, wanted, universe=universe) == share(either - both, UNIVERSE)
        assert accuracy(found, wanted, universe=universe) == share(agreed, UNIVERSE)


def test_f_weighs_precision_and_recall_equally_by_default():
    assert f_measure({1, 2, 3}, {1}) == 0.5


def test_zero_over_zero_is_zero():
    for measure in (precision, recall, f_measure, jaccard):
        assert measure(set(), set()) == 0
    for measure in (error, accuracy):
        assert measure(set(), set(), universe=0) == 0


@pytest.mark.parametrize("measure", [precision, recall, f_measure, jaccard])
def test_only_sets_are_measured(measure):
    with pytest.raises(InputError, match="hypothesis must be a set, not list"):
        measure([1, 1], {1})
    with pytest.raises(InputError, match="reference must be a set, not NoneType"):
        measure({1}, None)


@pytest.mark.parametrize("alpha", [0, 1, -0.5, float("nan"), "0.5", None])
def test_bad_alpha(alpha):
    with pytest.raises(OptionError, match="strictly between 0 and 1"):
        f_measure({1}, {1}, alpha=alpha)


@pytest.mark.parametrize("measure", [error, accuracy])
@pytest.mark.parametrize(
    ("universe", "message"),
    [({1, 3}, "lacks 2"), (1, "too small"), (2.5, "not float"), (True, "not bool")],
)
def test_bad_universe(measure, universe, message):
    with pytest.raises(OptionError, match=message):
        measure({1}, {2}, universe=universe)
