"""Probabilities, logits, ids and padding, in every function that takes values."""

import json

import numpy as np
import pandas as pd
import pytest
from seqeval.metrics import f1_score

from roughevalkit import (
    InputError,
    OptionError,
    campaign,
    explain,
    score_sets,
    score_spans,
    score_tags,
    sweep,
)

CLASSES = ["O", "B-X", "I-X"]
REF = [["B-X", "I-X", "O"], ["B-X"]]
IDS = [[1, 2, 0], [1]]
ROWS = [[[0.25, 0.75, 0], [0.5, 0.125, 0.375], [1, 0, 0]], [[0.25, 0.75, 0]]]
DICTS = [[{"O": 1, "B-X": 3}, {"O": 4, "B-X": 1, "I-X": 3}, "O"], [{"O": 1, "B-X": 3, "I-X": 0}]]
PAD = [-100.0] * 3
# As a Trainer passes them: special tokens and later pieces of a word have scores, but no label.
LABELS = np.array([[-100, 1, -100, 2, 0], [-100, 1, -100, -100, -100]])
PADDED = np.array(
    [
        [[9, 0, 0], ROWS[0][0], [np.nan] * 3, *ROWS[0][1:]],
        [[9, 0, 0], *ROWS[1], [0, 9, 0], PAD, PAD],
    ]
)


class Tensor:
    """Like PyTorch's, it becomes an array only once it is detached."""

    def __init__(self, values, requires_grad=True):
        self._values, self._requires_grad = np.asarray(values), requires_grad
        self.dtype, self.shape = self._values.dtype, self._values.shape

    def detach(self):
        return Tensor(self._values, False)

    def cpu(self):
        return self

    def __len__(self):
        return len(self._values)

    def __array__(self, dtype=None, copy=None):
        assert not self._requires_grad
        return self._values


def logs(rows):
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.asarray(rows) == -100, -100, np.log(rows) + 3)


def f_of(result):
    (layer,) = result.layers.values()
    return list(vars(layer.f).values())


def read_as(result):
    return [own.layout["values"] for own in result.inputs]


@pytest.mark.parametrize("notation", [None, "plain"])
@pytest.mark.parametrize(
    ("hyp", "ref", "options"),
    [
        (ROWS, REF, {}),
        (ROWS, IDS, {"classes": dict(enumerate(CLASSES))}),
        (ROWS, IDS, {"classes": json.loads('{"2": "I-X", "0": "O", "1": "B-X"}')}),
        ([np.array(own, np.float16) for own in ROWS], list(map(np.array, IDS)), {}),
        (list(map(Tensor, ROWS)), REF, {}),
        ([list(map(np.array, own)) for own in ROWS], REF, {}),
        ([pd.DataFrame(own, columns=CLASSES)[CLASSES[::-1]] for own in ROWS], REF, {}),
        (PADDED, LABELS, {}),
        (PADDED.tolist(), LABELS.tolist(), {}),
        (Tensor(PADDED), Tensor(LABELS), {}),
        ((logs(PADDED), np.zeros((2, 5, 8))), LABELS, {"logits": True}),
        (PADDED, np.where(LABELS < 0, 7, LABELS), {"ignore_index": 7}),
        (ROWS, LABELS, {}),
        (np.array([ROWS[0], [*ROWS[1], PAD, [0, 0, 0]]]), REF, {}),
        ([[{0: 1, 1: 3}, {0: 4, 1: 1, 2: np.float32(3)}, 0], [{0: 1, 1: 3}]], IDS, {}),
        (ROWS, [np.eye(3)[own] for own in IDS], {}),
    ],
)
def test_ways_to_give_the_same_weights(hyp, ref, options, notation):
    found = score_tags(hyp=hyp, ref=ref, notation=notation, **{"classes": CLASSES, **options})
    assert f_of(found) == pytest.approx(f_of(score_tags(hyp=DICTS, ref=REF, notation=notation)))
    assert found.warnings == ()


def test_the_figures_of_those_weights():
    # The top tags give the spans 0-1 and 3-4, of which the second is right.
    worst, _, top, best = f_of(score_tags(hyp=DICTS, ref=REF))
    assert (worst, top, best) == (0, 0.5, 1)
    as_plain = f_of(score_tags(hyp=DICTS, ref=REF, notation="plain"))
    assert as_plain == pytest.approx([1 / 4, (0.75 + 0.375 + 1 + 0.75) / 4, 3 / 4, 1])


@pytest.mark.parametrize("seed", range(10))
def test_top_is_the_score_of_the_argmax(seed):
    rng, classes = np.random.default_rng(seed), [*CLASSES, "B-Y", "I-Y"]
    labels = np.where(rng.random((6, 7)) < 0.3, -100, rng.integers(5, size=(6, 7)))
    logits = rng.normal(size=(6, 7, 5)) + 2 * np.eye(5)[np.maximum(labels, 0)]
    # At the ends of this range, a softmax rounds to a tie or to 0.
    logits = (logits * 10.0 ** (4 * seed - 24)).astype(np.float32)

    def named(ids):
        return [
            [classes[n] for n in own[kept != -100]] for own, kept in zip(ids, labels, strict=True)
        ]

    wanted = f1_score(named(labels), named(logits.argmax(-1)))
    _, _, top, best = f_of(score_tags(hyp=logits, ref=labels, classes=classes, logits=True))
    assert (top, best) == pytest.approx((wanted, 1))
    of_ids = score_tags(hyp=logits.argmax(-1), ref=labels, classes=classes)
    assert f_of(of_ids) == pytest.approx([wanted] * 4)


def test_the_scheme_follows_tags_that_are_never_on_top():
    found = score_tags(hyp=[[{"O": 9, "S-X": 1}, "O"]], ref=[["S-X", "O"]])
    assert (found.inputs[0].layout["scheme"], f_of(found)[-1]) == ("IOBES", 1)


def test_padding_is_dropped_by_default_only_with_classes():
    def accuracy(**options):
        found = score_tags(hyp=[[1, 1]], ref=[[1, -100]], notation="plain", **options)
        return f_of(found)[0], sum("ignore_index" in own for own in found.warnings)

    assert accuracy() == (0.5, 1)
    assert accuracy(ignore_index=None) == (0.5, 0)
    assert accuracy(ignore_index=-100) == accuracy(classes="N V".split()) == (1, 0)
    assert (
        score_tags(hyp=PADDED, ref=LABELS, classes=CLASSES).inputs[1].layout["padding_dropped"] == 6
    )


def test_classes_that_are_numbers():
    def top(ref, classes):
        return f_of(score_tags(hyp=[[[0.9, 0.1]]], ref=[[ref]], classes=classes))[2]

    assert top(1, np.array([1, 2])) == top(0, {0: "1", 1: "2"}) == top("1", ["1", "2"]) == 1
    with pytest.raises(OptionError, match="may be the class '1' or an id"):
        top(1, ["1", "2"])


@pytest.mark.parametrize("notation", [None, "plain"])
def test_ranked_lists_and_masks(notation):
    def f(hyp, **options):
        return f_of(score_tags(hyp=hyp, ref=[["B-X"]], notation=notation, **options))

    assert (
        f([[["B-X", "O"]]], ranked=True)[2] == f([[[1, 0]]], ranked=True, classes=CLASSES)[2] == 1
    )
    assert f([[("O", "B-X")]], ranked=True)[2:] == [0, 1]
    assert f([[[0.2, 0.8, 0]]], ranked=True, classes=CLASSES)[2] == 1
    assert f(np.array([[[True, True, False]]]), classes=CLASSES) == f([[{"O", "B-X"}]])
    with pytest.raises(InputError, match=r"position 1 .* a set, which has no order"):
        f([[{"O", "B-X"}]], ranked=True)


def test_the_order_of_a_list_is_not_used_in_silence():
    for function, wrap in ((score_tags, lambda x: [[x]]), (score_sets, lambda x: [x])):
        assert "order" in function(hyp=wrap(["N", "V"]), ref=wrap("N")).notes[0]
        assert not function(hyp=wrap({"N", "V"}), ref=wrap("N")).notes
        assert not function(hyp=wrap("N"), ref=wrap(["N", "V"])).notes


def changed(row):
    found = PADDED.copy()
    found[0, 3] = row
    return found


@pytest.mark.parametrize(
    ("hyp", "options", "message"),
    [
        (changed([np.nan, 0.5, 0.5]), {}, "gives 'O' the weight NaN"),
        (changed([1, np.inf, 0]), {"logits": True}, "gives 'B-X' the logit inf"),
        (changed([-np.inf] * 3), {"logits": True}, "offers nothing"),
        (changed([1.5, -0.5, 0]), {}, "gives 'B-X' the weight -0.5.*logits=True"),
        (changed([0.5, 0.7, 0]), {}, "adds up to 1.2 .*logits=True"),
        (changed(PAD), {"logits": True}, "is padded with -100, but ref has a tag"),
        ([[*ROWS[0], [0.5, 0.5], ROWS[0][0]], ROWS[1] * 5], {}, "has 2 numbers, but there are 3"),
        ([[0, 0, 0, 3, 0], [0] * 5], {}, "has the id 3, which `classes` lacks"),
        ([[0, 0, 0, -1, 0], [0] * 5], {}, "has the id -1"),
        ([[0, 0, 0, {5: 1}, 0], [0] * 5], {}, "has the id 5"),
        ([[0, 0, 0, {"O": 0}, 0], [0] * 5], {}, "offers nothing"),
        ([[0, 0, 0, {"O": "1"}, 0], [0] * 5], {}, "gives 'O' the weight '1'"),
        ([[0, 0, 0, {"O": 1, 0: 1}, 0], [0] * 5], {}, "names 'O' twice"),
        ([[0, 0, 0], [0] * 4], {"ignore_index": None}, "has no partner"),
    ],
)
def test_an_error_names_the_sentence_and_the_position(hyp, options, message):
    place = r"hyp: sentence 1 \(index 0\).* position 4 \(index 3\) "
    with pytest.raises(InputError, match=place + message):
        score_tags(hyp=hyp, ref=LABELS, classes=CLASSES, **options)


@pytest.mark.parametrize(
    ("hyp", "ref", "options", "message"),
    [
        (PADDED, LABELS, {"classes": CLASSES[:2]}, "has 3 numbers, but there are 2 classes"),
        (PADDED, REF, {}, "has 5 tags, but 3 in ref.*pad ref"),
        (PADDED, np.full((2, 5), -100), {}, "has no tag but padding"),
        (ROWS, REF, {"classes": None}, "rows of scores need `classes`"),
        (ROWS, REF, {"classes": {"O": 0, "B-X": 1}}, "label2id"),
        (ROWS, REF, {"classes": {1: "O", 2: "B-X", 3: "I-X"}}, "lacks the id 0"),
        (ROWS, REF, {"classes": ["LABEL_0", "LABEL_1", "LABEL_2"]}, "name them alike"),
        ([[[0.3]]], [["O"]], {"classes": ["O"], "logits": True}, "has one logit"),
        ([["O", "O"]], [["B-X", -100]], {"classes": None}, "position 2 .* ignore_index=-100"),
        (ROWS, REF, {"ignore_index": "pad"}, "give a whole number"),
        (ROWS, REF, {"tokens": [["a", "b"], ["c"]]}, "tokens: sentence 1 .* has 2 words"),
        ([[{"O|B-X": 1, "I-X": 2}]], [["B-X"]], {}, "one tag"),
    ],
)
def test_other_faults(hyp, ref, options, message):
    with pytest.raises((InputError, OptionError), match=message):
        score_tags(hyp=hyp, ref=ref, **{"classes": CLASSES, **options})


def test_doubtful_logits_are_warned_of():
    def warning(hyp):
        return score_tags(hyp=hyp, ref=LABELS, classes=CLASSES, logits=True).warnings[0]

    assert "seems to hold probabilities" in warning(PADDED)
    assert "logits=True is not used" in warning(LABELS)
    assert "only the first is scored" in warning((logs(PADDED), logs(PADDED)))


MATRIX, NAMES = np.array([[0.75, 0.25, 0], [0.5, 0.125, 0.375]]), ["a", "b", "c"]


@pytest.mark.parametrize(
    ("hyp", "ref", "options"),
    [
        (MATRIX, ["a", "c"], {"classes": NAMES}),
        (MATRIX.astype(np.float16), [0, 2], {}),
        (MATRIX.tolist(), [0, 2], {"classes": NAMES}),
        (list(MATRIX), [5, 7], {"classes": np.array([5, 6, 7])}),
        (Tensor(MATRIX), Tensor([0, 2]), {"classes": {"0": "a", "1": "b", "2": "c"}}),
        (pd.DataFrame(MATRIX, columns=NAMES), ["a", "c"], {"classes": NAMES[::-1]}),
        ((logs(MATRIX), np.zeros((2, 8))), ["a", "c"], {"classes": NAMES, "logits": True}),
        ([dict(zip(NAMES, row, strict=True)) for row in MATRIX], ["a", "c"], {}),
        ([dict(enumerate(row)) for row in logs(MATRIX)], [0, 2], {"logits": True}),
        (np.insert(MATRIX, 1, np.nan, axis=0), np.array([0, -100, 2]), {}),
        (np.insert(MATRIX, 1, -100, axis=0), np.array([[0], [-100], [2]]), {}),
        (MATRIX, [[1, 0, 0], [0, 0, 1]], {"classes": NAMES}),
    ],
)
def test_probabilities_of_labels(hyp, ref, options):
    found = score_sets(hyp=hyp, ref=ref, **options)
    assert f_of(found) == pytest.approx([0, (0.75 + 0.375) / 2, 0.5, 1])
    assert found.layers["item"].statistics["mean_set_size"] == 2.5
    assert found.warnings == ()


@pytest.mark.parametrize("dtype", [bool, int, np.float16, float])
def test_a_matrix_of_0_and_1_stays_a_mask(dtype):
    found = score_sets(hyp=np.array([[1, 1, 0], [0, 0, 0]], dtype), ref=["a", "c"], classes=NAMES)
    assert (read_as(found)[0], found.layers["item"].statistics["empty_set_share"]) == ("mask", 0.5)


@pytest.mark.parametrize(
    ("hyp", "ref", "message"),
    [
        ([[0.5, 0.5], [0.5, np.nan]], [0, 1], r"example 2 \(index 1\) gives '1' the weight NaN"),
        ([[0.5, 0.5], [0.9, 0.8]], [0, 1], "example 2 .* adds up to 1.7 .*logits=True"),
        ([[0.5, 0.5], [1.0]], [0, 1], "example 2 .* has 1 numbers"),
        (MATRIX, ["a", "c"], "name the columns with `classes`"),
        (MATRIX, [1, 3], "ref has the label '3'"),
    ],
)
def test_bad_probabilities_of_labels(hyp, ref, message):
    with pytest.raises(InputError, match=message):
        score_sets(hyp=hyp, ref=ref)


def test_beside_plain_labels_padding_stays_a_label_with_a_warning():
    found = score_sets(hyp=[0, 0], ref=[0, -100])
    assert (f_of(found)[0], "ignore_index=-100" in found.warnings[0]) == (0.5, True)
    assert f_of(score_sets(hyp=[0, 0], ref=[0, -100], ignore_index=-100))[0] == 1


SPANS = [[(0, 3, "X")], [(4, 9, "Y")]]


@pytest.mark.parametrize(
    ("function", "hyp", "ref", "options"),
    [
        (score_tags, DICTS, REF, {}),
        (score_tags, (logs(PADDED), np.zeros(2)), LABELS, {"classes": CLASSES, "logits": True}),
        (score_tags, [[{"N", "V"}, "N"]], [["N", "V"]], {}),
        (score_tags, [[[0.6, 0.4], [0.6, 0.4]]], [[0, 1]], {"classes": ["N", "V"]}),
        (score_sets, MATRIX, ["a", "c"], {"classes": NAMES}),
        (score_sets, pd.DataFrame(MATRIX, columns=NAMES), pd.Series(["a", "c"]), {}),
        (score_sets, ["a", "a"], [["a", "b", "b"], ["b", "c"]], {}),
        (score_sets, [["a", "b"], ["b"]], ["a", "c"], {}),
        (score_spans, [[(0, 3, "X")], []], SPANS, {}),
        (score_spans, [[], SPANS[1]], [{"text": "Ana Silva", "spans": own} for own in SPANS], {}),
    ],
)
def test_every_entry_point_takes_the_same_values(function, hyp, ref, options):
    wanted = function(hyp=hyp, ref=ref, **options)
    explained = explain(hyp, ref, **options).result
    assert (explained.layers, explained.inputs) == (wanted.layers, wanted.inputs)
    found = campaign({"own": hyp, "right": ref}, ref, resamples=10, **options)
    assert f_of(found.systems["own"]) == f_of(wanted)
    (row,) = sweep(hyp, ref, over="threshold", at=[0], **options).rows
    assert f_of(row) == f_of(wanted)


def test_what_may_be_tags_or_sets_is_refused_until_it_is_named():
    hyp, ref = [["N", "V"]], [["V", "N"]]
    for unclear in ((hyp, ref), (["B-X", "O"], ["B-X", "O"]), (np.eye(2), np.eye(2))):
        with pytest.raises(OptionError, match="read_as='tags' or read_as='sets'"):
            explain(*unclear)
    as_tags, as_sets = (explain(hyp, ref, read_as=kind).result for kind in ("tags", "sets"))
    assert (read_as(as_tags), f_of(as_tags)[0]) == (["tags", "tags"], 0)
    assert (read_as(as_sets), f_of(as_sets)[0]) == (["sets", "sets"], 1)


def test_files_and_values_do_not_mix(corpora):
    path = corpora / "entities/reference.conll"
    with pytest.raises(OptionError, match="hyp is a file"):
        explain(path, REF)
    with pytest.raises(OptionError, match="classes is for values in memory"):
        explain(path, path, classes=CLASSES)
    with pytest.raises(OptionError, match="alt_ref are for files"):
        explain(REF, REF, alt_ref=[REF])


@pytest.mark.parametrize(
    "tokens",
    [[["Ana", "Silva", "left"], ["Bo"]], [["<", "Ana", "#", "Silva", "left"], ["<", "Bo", *"..."]]],
)
def test_explanations_show_the_words(tokens):
    items = explain([[1, 0, 0], [1]], LABELS, classes=CLASSES, tokens=tokens).items
    assert set(zip(items["words"], items["status"], strict=True)) >= {("Ana Silva", "missed")}


def test_a_faulty_system_spoils_no_other():
    systems = {"short": [[0], [0]], "good": IDS, "wrong": [[0, 0, 9], [0]]}
    found = campaign(systems, IDS, classes=CLASSES, resamples=10)
    assert list(found.systems) == ["good"]
    assert "systems['wrong']: sentence 1 (index 0), position 3" in found.failures["wrong"]
    assert "has 1 tags, but 3" in found.failures["short"]


@pytest.mark.parametrize(
    ("position", "options", "warned"),
    [
        ({"B-X": 3, "B-Y": 1}, {}, False),
        (["B-X", "B-Y"], {"ranked": True}, False),
        ({"B-X": 1, "B-Y": 3}, {}, True),
        ({"B-X": 1, "B-Y": 1}, {}, True),
        ({"B-X", "B-Y"}, {}, True),
    ],
)
def test_a_label_that_is_merely_offered_is_not_used(position, options, warned):
    for found in (
        score_tags(hyp=[[position]], ref=[["B-X"]], **options),
        score_sets(hyp=[position], ref=["B-X"], **options),
    ):
        assert ["only the hypothesis uses" in own for own in found.warnings] == [True] * warned


def test_the_first_of_ranked_tags_show_the_scheme():
    hyp = [[["B-X", "O"], ["I-X", "O"], *[["O", "I-X"]] * 3]]
    found = score_tags(hyp=hyp, ref=[["B-X", "I-X", "O", "O", "O"]], ranked=True)
    assert (found.inputs[0].layout["scheme"], found.warnings) == ("IOB2", ())


def test_the_placeholders_of_a_model_without_id2label_are_pointed_out():
    given = {"hyp": ROWS, "ref": IDS, "classes": {n: f"LABEL_{n}" for n in range(3)}}
    assert any("scored token by token" in own for own in score_tags(**given).warnings)
    assert not any("by token" in own for own in score_tags(**given, notation="plain").warnings)


def test_a_campaign_refuses_the_unknown_label_that_score_sets_refuses():
    stray, ref = [{"cat", 1}, {"dog"}], ["cat", "dog"]
    with pytest.raises(InputError, match=r"`classes` lacks.*dict\(enumerate"):
        score_sets(hyp=stray, ref=ref, classes=ref)
    assert list(campaign({"a": stray, "b": ref, "c": ref}, ref, classes=ref).failures) == ["a"]


def test_reports_on_a_softmax_point_to_its_top_pick():
    ref = [["B-A", "O"], ["O", "B-A"]]
    model = [[{"B-A": 0.9, "O": 0.1}] * 2] * 2
    assert "--order-by top" in " ".join(str(campaign({"m": model}, ref)).split())
    assert "top_k=1" in str(explain(model, ref))
    top = explain(model, ref, top_k=1)
    assert "top_k=1" not in str(top)
    # With no tokens, an item is named by its position.
    assert "A [1:2]" in str(top)
