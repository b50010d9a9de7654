"""`score_tags` and `score_sets`."""

import copy
import random
from collections import Counter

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
    assert "padding" in score_tags(hyp=[[1, 1]], ref=[[1, -100]], notation="plain").warnings[0]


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
    wanted = {"coverage": 0.5, "mean_set_size": 1.5, "empty_set_share": 0.25}
    assert found.statistics.items() >= wanted.items()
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
        (np.full(2, 0.5), [0, 1], "holds 0.5"),
        (np.ones((2, 2, 3), dtype=bool), None, r"pick one level, as in `hyp\[:, :, 0\]`"),
        (np.eye(2), ["a", "b"], "ref: has the label '0', '1', which `classes` lacks"),
        ([{0: 0.0}, 1], None, "example 1 .* weight 0.0"),
        ([0, float("inf")], None, "example 2 .* holds inf"),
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


class Tensor:
    """As much of a PyTorch tensor as the library uses."""

    def __init__(self, values):
        self.ndim, self.tolist = np.ndim(values), lambda: values


def item(hyp, ref, **options):
    return score_sets(hyp=hyp, ref=ref, ref_alternatives="uncertain", **options).layers["item"]


def values_read(result):
    return [own.layout["values"] for own in result.inputs]


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, Tensor])
def test_repeated_labels_are_votes(kind):
    votes = [kind(["a"] * 9 + ["b"])]
    assert item(["a"], votes) == item(["a"], [{"a": 9, "b": 1}])
    assert item(["a"], votes).recall.expected == pytest.approx(0.9)
    assert item(votes, ["a"]).recall.expected == pytest.approx(0.9)
    assert values_read(score_sets(hyp=["a"], ref=votes)) == ["labels", "votes"]


RATERS = pd.DataFrame([[1, 1, 0], [0, 0, 0], [1, 0, 1]], columns=["r1", "r2", "r3"])
GAPS = [[1, 1, None], [0, 0, 0], [None, 0, 1]]


@pytest.mark.parametrize(
    ("ref", "classes", "expected"),
    [
        (RATERS, None, 7 / 9),
        (RATERS.astype(bool), None, 7 / 9),
        (RATERS, [0, 1], 7 / 9),
        (RATERS.to_numpy(), [0, 1], 7 / 9),
        (RATERS[["r1", "r2"]], None, 5 / 6),
        ([Counter(row) for row in GAPS], None, 5 / 6),
        (GAPS, None, 5 / 6),
        (np.array(GAPS, dtype=float), None, 5 / 6),
        (np.ma.masked_invalid(np.array(GAPS, dtype=float)), None, 5 / 6),
        (pd.DataFrame(GAPS, dtype="Int64").astype(object), None, 5 / 6),
    ],
)
def test_raters_of_0_and_1_are_no_mask(ref, classes, expected):
    assert item([1, 0, 1], ref, classes=classes).recall.expected == pytest.approx(expected)
    assert item(ref, [1, 0, 1], classes=classes).recall.expected == pytest.approx(expected)


def test_the_label_map_is_evidence_on_a_frame():
    found = item(["yes", "no", "yes"], RATERS, label_map={0: "no", 1: "yes"})
    assert found.recall.expected == pytest.approx(7 / 9)
    assert item(["A", "B"], pd.get_dummies(["a", "b"]), ignore_case=True).f.worst == 1


@pytest.mark.parametrize("labels", [["a", "b", "a"], [0, 1, 0], [0, 1, 2]])
@pytest.mark.parametrize("dtype", [bool, int])
def test_a_one_hot_frame_is_a_mask(labels, dtype):
    frame = pd.get_dummies(labels, dtype=dtype)
    for hyp, read in ((labels, "labels"), (frame, "mask")):
        result = score_sets(hyp=hyp, ref=frame)
        assert (bounds(result, "item"), result.warnings) == ((1, 1), ())
        assert values_read(result) == [read, "mask"]


@pytest.mark.parametrize(
    ("hyp", "ref", "classes", "message"),
    [
        ([1, 0, 1], pd.DataFrame(RATERS.to_numpy()), None, "classes or raters.*`classes`.*Counter"),
        (list("aba"), RATERS, None, "classes or raters"),
        ([1, 0, 1], RATERS[["r1", "r2"]], [0, 1], "rename the columns"),
        (list("aba"), pd.DataFrame(GAPS, columns=list("abc")), None, "fillna"),
        (["a"], pd.DataFrame({"a": [9], "b": [1]}), None, "a number for each class.*to_dict"),
        (["a"], [None], None, "has only gaps"),
    ],
)
def test_what_is_unclear_is_refused(hyp, ref, classes, message):
    with pytest.raises(InputError, match=message):
        score_sets(hyp=hyp, ref=ref, classes=classes)


def test_two_columns_named_0_and_1_stay_a_mask_with_a_warning():
    frame = pd.DataFrame([[1, 1], [0, 1]])
    assert "two raters" in score_sets(hyp=frame, ref=[0, 1]).warnings[0]
    assert score_sets(hyp=frame, ref=[0, 1], classes=[0, 1]).warnings == ()


@pytest.mark.parametrize(
    "gap", [None, np.nan, np.float32("nan"), pd.NA, [None, np.nan], {None}, Tensor(np.nan)]
)
def test_a_gap_abstains_or_leaves_the_example_out(gap):
    assert item(["a", gap], ["a", "b"]) == item(["a", set()], ["a", "b"])
    result = score_sets(hyp=["a", "b"], ref=["a", gap])
    assert result.layers == score_sets(hyp=["a"], ref=["a"]).layers
    assert result.warnings == ("ref: an example with no label is not scored (line 2)",)


def test_a_mask_may_have_one_level_or_an_abstention():
    mask = MATRIX.astype(bool)
    for hyp in (mask[:, :, None], Tensor(mask[:, :, None].tolist()), [*mask[:3], None]):
        assert item(hyp, [Tensor(0)] * 4) == item(mask, [0] * 4)


PAIRS = [[("The", "DT"), ("dog", "NN"), (".", ".")]]
TRIPLES = [[("EU", "NNP", "B-ORG"), ("rejects", "VBZ", "O")]]


@pytest.mark.parametrize(
    ("hyp", "ref"),
    [
        (PAIRS, PAIRS),
        (PAIRS, [["DT", "VB", "."]]),
        ([["DT", "VB", "."]], np.array(PAIRS)),
        ([list(np.array(PAIRS[0]))], PAIRS),
        (TRIPLES, TRIPLES),
        ([[("EU", "B-ORG")]], [["B-ORG"]]),
    ],
)
def test_words_beside_tags_are_refused(hyp, ref):
    with pytest.raises(InputError, match=r"holds words beside its tags.*token\[-1\]"):
        score_tags(hyp=hyp, ref=ref)


def test_tuples_of_tags_stay_alternatives():
    result = score_tags(hyp=[[("N", "V"), ("V", "N")]], ref=[["N", "V"]])
    assert (bounds(result, "tag"), result.warnings) == ((0, 1), ())
    assert values_read(result) == ["sets of tags", "tags"]
    assert bounds(score_tags(hyp=[[("B-X", "B-Y")]], ref=[["B-Y"]]), "span") == (0, 1)
    assert "starts with a word" in score_tags(hyp=[[("dog", "n")]], ref=[["n"]]).warnings[0]


def test_ids_need_their_names():
    sides = {"hyp": np.array([[1, 0, 0, 1]]), "ref": [[1, 2, 0, 1]]}
    assert "label_map=" in score_tags(**sides).warnings[0]
    named = score_tags(**sides, label_map={0: "O", 1: "B-PER", 2: "I-PER"})
    assert (list(named.layers), bounds(named, "span"), named.warnings) == (["span"], (0.5, 0.5), ())
    assert score_tags(hyp=[[1, 2]], ref=[[1, 2]], notation="plain").warnings == ()
    assert score_tags(hyp=[[1, 2]], ref=[[1, 2]], label_map={1: "N", 2: "V"}).warnings == ()
