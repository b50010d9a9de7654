"""`score_tags` and `score_sets`."""

import copy
import random

import numpy as np
import pandas as pd
import pytest
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

from roughevalkit import InputError, OptionError, score_sets, score_tags


def bounds(result, layer):
    return result.layers[layer].f.worst, result.layers[layer].f.best


def test_tags_score_as_in_seqeval():
    rng, tags = random.Random(0), ["O", "B-X", "I-X", "B-Y", "I-Y"]
    ref = [rng.choices(tags, k=rng.randint(0, 8)) for _ in range(300)] + [[]]
    hyp = [[rng.choice([tag, tag, rng.choice(tags)]) for tag in own] for own in ref]
    assert bounds(score_tags(hyp=hyp, ref=ref), "span") == pytest.approx([f1_score(ref, hyp)] * 2)
    strict = f1_score(ref, hyp, mode="strict", scheme=IOB2)
    assert score_tags(hyp=hyp, ref=ref, strict=IOB2).layers["span"].f.top == pytest.approx(strict)


def test_sets_of_tags_on_either_side_are_left_as_they_are():
    sets, one = [[{"B-X", "B-Y"}, ["I-X", "I-Y"], "O"], ["B-X"]], [["B-X", "I-X", "O"], ["B-X"]]
    before = copy.deepcopy(sets)
    assert bounds(score_tags(hyp=sets, ref=one), "span") == (0.5, 1)
    assert bounds(score_tags(hyp=one, ref=sets), "span") == (1, 1)
    assert sets == before


def test_arrays_tuples_and_integer_tags():
    assert bounds(score_tags(hyp=np.array([["B-X", "O"]]), ref=(("B-X", "O"),)), "span") == (1, 1)
    result = score_tags(hyp=[[0, {1, 2}, np.int64(2), 1.0]], ref=np.array([[0, 1, 2, 0]]))
    assert bounds(result, "tag") == (0.5, 0.75)
    assert list(result.layers["tag"].labels) == ["0", "1", "2"]


def test_empty_sets_and_padding():
    result = score_tags(hyp=[[set(), "N"]], ref=[["V", "N"]])
    assert vars(result.layers["tag"].counts) == {"matched": 1, "hypothesis": 1, "reference": 2}
    assert "read as O" in score_tags(hyp=[[set()]], ref=[["B-X"]]).warnings[0]
    assert "padding" in score_tags(hyp=[[1, 1]], ref=[[1, -100]]).warnings[0]


@pytest.mark.parametrize(
    ("hyp", "message"),
    [
        ("O O", "is a str"),
        (["O", "O"], "give a list of tags for each sentence"),
        ([["O"]], "has 1 sentences, but ref has 2"),
        ([["O"], ["O", "O"]], r"sentence 2 \(index 1\) has 2 tags, but 1"),
        ([["O"], [None]], "sentence 2 .* holds None"),
        ([["O"], [0.3]], "holds 0.3"),
        (np.ones((2, 1, 3), dtype=int), r"holds \[1, 1, 1\]"),
        ([["B-X"], ["X"]], "hyp:2: 'X': not a span tag"),
        ([[1], [2]], "same kind of tags"),
    ],
)
def test_bad_tags(hyp, message):
    with pytest.raises(InputError, match=message):
        score_tags(hyp=hyp, ref=[["B-X"], ["O"]])


MATRIX = np.array([[1, 0, 0], [1, 1, 1], [0, 1, 1], [0, 0, 0]])


@pytest.mark.parametrize(
    ("hyp", "ref", "classes"),
    [
        ([{"a"}, {"a", "b", "c"}, {"b", "c"}, set()], list("aaaa"), None),
        (["a", ("a", "b", "c"), ["b", "c", "b"], []], pd.Series(list("aaaa")), None),
        ([{0}, {0, 1, 2}, np.array([1, 2]), {}], np.zeros(4), None),
        (MATRIX.astype(bool), [0] * 4, None),
        (MATRIX, list("aaaa"), list("abc")),
        (MATRIX.astype(float).tolist(), [[1, 0, 0]] * 4, np.array(list("abc"))),
        (pd.DataFrame(MATRIX, columns=list("abc")), list("aaaa"), None),
        (pd.DataFrame(MATRIX, columns=list("abc")), list("aaaa"), list("cba")),
    ],
)
def test_ways_to_give_the_same_sets(hyp, ref, classes):
    before = repr((hyp, ref))
    found = score_sets(hyp=hyp, ref=ref, classes=classes).layers["item"]
    assert found.statistics == {"coverage": 0.5, "mean_set_size": 1.5, "empty_set_share": 0.25}
    assert (found.recall.worst, found.recall.best, found.precision.best) == (1 / 4, 2 / 4, 2 / 3)
    assert repr((hyp, ref)) == before


def test_weights_and_acceptable_labels():
    found = score_sets(hyp=[{"a": 3, "b": 1}, "c"], ref=["a", {"b", "c"}]).layers["item"]
    assert vars(found.recall) == {"worst": 0.5, "expected": 0.875, "top": 1, "best": 1}


def test_all_sets_empty():
    found = score_sets(hyp=[set(), set()], ref=[1, 2]).layers["item"]
    assert (found.f.best, found.statistics["empty_set_share"]) == (0, 1)


@pytest.mark.parametrize(
    ("hyp", "classes", "message"),
    [
        (np.eye(2, dtype=int), None, "may mark classes or list labels"),
        ([[1, 0], [0, 1]], None, "may mark classes or list labels"),
        (np.eye(2), "a b c".split(), "2 columns, but there are 3 classes"),
        ([[1, 0, 0], [0, 1]], None, "differ in length"),
        (np.full((2, 2), 0.5), [0, 1], "holds 0.5"),
        (np.ones((2, 2, 1), dtype=bool), None, r"holds \[True\]"),
        (np.eye(2), ["a", "b"], "ref: has the label '0', '1', which `classes` lacks"),
        ([{0: 0.0}, 1], None, "example 1 .* weight 0.0"),
        ([0, float("nan")], None, "example 2 .* holds nan"),
        ([0], None, "has 1 examples, but ref has 2"),
        ({0, 1}, None, "is a set"),
    ],
)
def test_bad_sets(hyp, classes, message):
    with pytest.raises(InputError, match=message):
        score_sets(hyp=hyp, ref=[0, 1], classes=classes)


def test_options():
    assert bounds(score_sets(hyp=["A"], ref=["a"], ignore_case=True), "item") == (1, 1)
    assert bounds(score_tags(hyp=[["B-X", "O"]], ref=[["B-X", "I-X"]], match="overlap"), "span")[0]
    with pytest.raises(OptionError, match="strict has no meaning"):
        score_sets(hyp=["a"], ref=["a"], strict="IOB2")
    with pytest.raises(OptionError, match="distinct"):
        score_sets(hyp=[1], ref=[1], classes=[1, 1.0])


def test_series_in_two_orders_are_refused():
    hyp, ref = pd.Series([{"a"}, {"b"}], index=[1, 0]), pd.Series(["b", "a"])
    with pytest.raises(InputError, match="two orders"):
        score_sets(hyp=hyp, ref=ref)
