import numpy as np
import pandas as pd
import pytest

from roughevalkit.errors import OptionError
from roughevalkit.rough import InformationSystem


def named(target, index=(0, 1, 2)):
    """The objects that a target names: with all of them discernible, its lower approximation."""
    frame = pd.DataFrame({"value": range(len(index))}, index=index)
    return InformationSystem(frame).lower(target).tolist()


def test_integers_are_labels_and_booleans_are_a_mask():
    assert named([1, 0], index=[0, 1]) == [0, 1]
    assert named([True, False], index=[0, 1]) == [0]
    assert named(np.array([0]), index=[2, 1, 0]) == [0]
    assert named(label for label in (2, 2)) == [2]


@pytest.mark.parametrize("dtype", [bool, "boolean", "bool[pyarrow]", object, "category"])
def test_a_series_is_aligned_by_its_index(dtype):
    assert named(pd.Series([True, False, False], index=[2, 0, 1], dtype=dtype)) == [2]


def test_an_index_of_booleans():
    index = [False, True]
    assert named({False}, index) == [False]
    assert named({np.True_}, index) == [True]
    assert named(pd.Series([True, False], index=index), index) == [False]
    with pytest.raises(OptionError, match="could be a mask or labels"):
        named([True, False], index)
    with pytest.raises(OptionError, match="not in the index"):
        named([1, 0], index)


@pytest.mark.parametrize(
    "index",
    [
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
        pd.date_range("2001-02-03", periods=3),
        pd.CategoricalIndex(["x", "y", "z"]),
        pd.IntervalIndex.from_tuples([(0, 2), (1, 3), (2, 4)]),
        pd.Index([np.nan, 1.5, 2.5]),
        pd.Index(["a", 1, (2, 3)]),
    ],
)
def test_any_kind_of_index(index):
    for target in (index[:2], list(index[:2]), index[:2].to_numpy(), [True, True, False]):
        assert str(named(target, index)) == str(index[:2].tolist())
    with pytest.raises(OptionError, match="not in the index"):
        named([0.5], index)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ([0, 7], "not in the index: 7"),
        ("01", "not str; put a single label in a list"),
        (1, "not int"),
        (None, "not NoneType"),
        ({0: True, 1: False}, "not dict"),
        (np.ones((3, 1), dtype=bool), "flat collection"),
        (pd.DataFrame({0: [True] * 3}), "not DataFrame"),
        ([[0], [1]], "cannot be a label"),
        ([True, False], "length 2, but the table has 3 rows"),
        ([True, 2, False], "mixes booleans"),
        ([True, None, False], "mixes booleans"),
        ({True}, "booleans as labels"),
        ([0, 1, 1], "could be a mask or labels"),
        (np.array([0.0, 1.0, 1.0]), "could be a mask or labels"),
        (pd.Series([0, 1, 2]), "must be a boolean mask"),
        (pd.Series([True, None, False], dtype="boolean"), "missing values"),
        (pd.Series([True, False]), "index differs"),
        (pd.Series([True] * 3, index=[0, 1, 1]), "index differs"),
        (pd.Series([True] * 3, index=[1, 2, 3]), "index differs"),
    ],
)
def test_bad_target(target, message):
    with pytest.raises(OptionError, match=message):
        named(target)


def test_the_band_names_the_side_at_fault():
    with pytest.raises(OptionError, match="the reference has labels"):
        InformationSystem(pd.DataFrame(index=["a"])).precision_band({"a"}, {"b"})
