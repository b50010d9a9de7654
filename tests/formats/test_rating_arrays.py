"""Ratings in memory."""

import numpy as np
import pandas as pd
import pytest

from roughevalkit import InputError
from roughevalkit.inputs.rating_arrays import rating_contents
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

ROWS = [[1, 1.0], [None, 2], [0.5, 1]]
FRAME = pd.DataFrame(ROWS, index=[1, 2, 3], columns=["1", "2"])


def contents(values, **options):
    return rating_contents(values, ReadOptions(**options), Log())


def ratings(values, **options):
    found = {}
    for part in contents(values, **options).by_annotator():
        layer, ids = part.layers["item"], part.sentences.ids
        found[part.annotator] = {
            ids[n]: layer.label.take(layer.sentence == n).texts() for n in np.flatnonzero(part.seen)
        }
    return found


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (ROWS, {}),
        (np.array(ROWS, dtype=float), {}),
        (np.array(ROWS, dtype=object), {}),
        (np.ma.masked_equal([[1, 1], [-1, 2], [0.5, 1]], -1), {}),
        ([[1, 1], [-1, 2], [0.5, 1]], {"na": -1}),
        (FRAME, {}),
        (FRAME.convert_dtypes(), {}),
        (FRAME.reset_index(), {"wide": True}),
        (
            FRAME.reset_index().melt("index"),
            {"rename": {"index": "sentence", "variable": "annotator", "value": "label"}},
        ),
    ],
)
def test_every_shape_gives_the_same_ratings(values, options):
    before = repr(values)
    expected = {"1": {"1": ["1"], "3": ["0.5"]}, "2": {"1": ["1"], "2": ["2"], "3": ["1"]}}
    assert ratings(values, **options) == expected
    assert contents(values, **options).log.warnings() == []
    assert repr(values) == before


def test_sets():
    rows = [[{"b", "a"}, ["a"]], [set(), "a|b"]]
    assert ratings(rows) == {"1": {"1": ["a", "b"]}, "2": {"1": ["a"], "2": ["a|b"]}}
    assert contents(rows).layers["item"].alternatives.choices == 1
    assert "empty set" in contents(rows).log.warnings()[0]
    assert ratings(rows, sets="all")["1"] == {"1": ["a", "b"], "2": []}
    assert contents(rows, sets="all").layers["item"].alternatives.choices == 0


def test_an_array_says_which_way_it_was_read():
    found = contents(np.ones((2, 5)))
    assert (found.layout["items"], found.layout["annotators"]) == ("rows", "columns")
    assert "transpose" in found.log.warnings()[0]


@pytest.mark.parametrize(
    "ids", [{"photo": range(6)}, {"photo": list("uvwxyz")}, {"item_id": [1, 1, 2, 2, 3, 3]}]
)
def test_a_column_of_ids_is_no_annotator(ids):
    with pytest.raises(InputError, match="wide=True"):
        contents(pd.DataFrame({**ids, "a": [0, 1] * 3, "b": 1}))


def test_scores_that_all_differ_are_no_ids():
    frame = pd.DataFrame({"a": [70, 15, 42, 99, 3, 61], "b": [50, 50, 50, 100, 0, 50]})
    assert contents(frame).raters.names == ["a", "b"]
    assert contents(frame / 7).log.warnings() == []


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2], "two-dimensional"),
        (np.ones((2, 2, 2)), "two-dimensional"),
        ([[1, 2], [1]], "has 1 cells"),
        ([], "no rating"),
        ([[{"a": 1}, 1], [1, 1]], "give a label"),
        (pd.DataFrame({"a": [1, 2], "b": 1}, index=[0, 0]), "has a row already"),
    ],
)
def test_errors(values, message):
    with pytest.raises(InputError, match=message):
        contents(values)
