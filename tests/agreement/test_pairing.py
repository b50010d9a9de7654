"""Which documents of annotators are the same, wherever they keep them."""

import json
import random

import pytest

from roughevalkit import InputError, agree, score

KIM, ANN, NONE = "Kim met Bob in Riga.", "Ann left Oslo today.", "Nothing is here now."


def jsonl(*documents):
    records = ({"id": name, "text": text, "label": [label]} for name, text, label in documents)
    return "".join(json.dumps({k: v for k, v in x.items() if v}) + "\n" for x in records)


def has_warning(result, words):
    return any(words in warning for warning in result.warnings)


@pytest.mark.parametrize("ids", [(1, 2, 3, 4), (None,) * 4, (1, 2, None, None)])
@pytest.mark.parametrize(
    "texts",
    [
        ("I loved it", "I hated it", "I liked it", "I enjoyed it"),
        ("Order 1 was late", "Order 2 was late", "Order 3 was late", "Order 4 was late"),
    ],
)
def test_annotators_documents_do_not_pair_by_resemblance(write, ids, texts):
    documents = list(zip(ids, texts, "xxyy", strict=True))
    files = [write("a.jsonl", jsonl(*documents[:2])), write("b.jsonl", jsonl(*documents[2:]))]
    with pytest.raises(InputError, match="seen by two annotators"):
        agree(files)
    write("a.jsonl", jsonl(*documents[:2], (ids[0] and 5, KIM, "y")))
    write("b.jsonl", jsonl(*documents[2:], (ids[2] and 15, KIM, "y")))
    result = agree(files, resamples=0)
    assert (result.documents, result.layers["item"].units) == (5, 1)


def test_a_hypothesis_with_another_id_does_not_pair_by_resemblance(write):
    ref = write("ref.jsonl", jsonl((1, "Order 1 was late", "x"), (2, KIM, "y")))
    hyp = write("hyp.jsonl", jsonl((13, "Order 3 was late", "x"), (14, KIM, "y")))
    result = score(hyp, ref)
    assert has_warning(result, "resembles one in another file")
    assert has_warning(result, "is not in the reference")
