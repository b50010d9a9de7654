"""`score_spans` on what only memory can hold. tests/formats/test_json.py has the records."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from roughevalkit import InputError, score_spans

TEXTS = ["Ada left Paris", "It rained", "Ada left Paris"]
GOLD = [[(0, 3, "PER"), (9, 14, "LOC")], [], [(0, 3, "PER")]]
FOUND = [[(0, 3, "PER"), (9, 14, "LOC")], [(0, 2, "PER")], [(0, 8, "PER")]]


def doc(text, spans):
    ents = [SimpleNamespace(start_char=a, end_char=b, label_=label) for a, b, label in spans]
    return SimpleNamespace(text=text, ents=ents, spans={}, cats={})


def piped(text, spans):
    score = np.float32(0.9)
    return [
        {"entity_group": label, "score": score, "word": text[a:b], "start": np.int64(a), "end": b}
        for a, b, label in spans
    ]


FORMS = {
    "docs": lambda spans: map(doc, TEXTS, spans),
    "pipeline": lambda spans: list(map(piped, TEXTS, spans)),
    "triples": lambda spans: spans,
    "pairs": lambda spans: [(x, {"entities": own}) for x, own in zip(TEXTS, spans, strict=True)],
    "frame": lambda spans: pd.DataFrame({"text": TEXTS, "label": spans}),
}


@pytest.mark.parametrize("hyp", FORMS)
@pytest.mark.parametrize("ref", FORMS)
def test_all_forms_meet(hyp, ref):
    for match, matched in (("exact", 2), ("overlap", 3)):
        result = score_spans(hyp=FORMS[hyp](FOUND), ref=FORMS[ref](GOLD), match=match)
        counts = vars(result.layers["span"].counts)
        assert counts == {"matched": matched, "hypothesis": 4, "reference": 3}
        assert result.warnings == ()


def test_a_dataset_of_arrays_lends_its_tokens():
    rows = [{"id": "0", "tokens": np.array(TEXTS[0].split()), "ner_tags": np.array([1, 0, 2])}]
    names = dict(enumerate(["O", "B-PER", "B-LOC"]))
    result = score_spans(hyp=[piped(TEXTS[0], GOLD[0])], ref=iter(rows), label_map=names)
    assert result.layers["span"].f.worst == 1


def test_outputs_for_other_texts_are_noticed():
    result = score_spans(hyp=[piped("Bob left Turin", GOLD[0])], ref=[doc(TEXTS[0], GOLD[0])])
    assert "`word` is not at its offsets" in result.warnings[0]


@pytest.mark.parametrize(
    ("hyp", "says"),
    [
        ([[], [(0, 99, "PER")], []], r"hyp: record 2 \(index 1\): .*outside the text"),
        ([[], [], [("PER", 0, 3)]], r"hyp: record 3 \(index 2\): .*\[start, end, label\]"),
        (GOLD[0], r"record 1 .* one for each document"),
        (GOLD[:2], "hyp has 2 documents and ref has 3"),
        ("out.jsonl", "give a list of documents"),
    ],
)
def test_errors_name_the_record(hyp, says):
    with pytest.raises(InputError, match=says):
        score_spans(hyp=hyp, ref=FORMS["docs"](GOLD))
