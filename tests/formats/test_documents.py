"""The rules that all exports share, shown on JSON Lines."""

import json
import re
from itertools import permutations, product

import pytest
from folder_cuts import assert_cuts_change_nothing

from roughevalkit import InputError, campaign, explain, read, score

TEXTS = [
    "Kim flew from Riga to the coast.",
    "Nobody answered Lee's long letter.",
    "Ana sings in the bath every day.",
]


def doc(text, *words, **more):
    spans = [{"start": (at := text.index(w)), "end": at + len(w), "label": "X"} for w in words]
    return {"text": text, "spans": spans, **more}


def lines(documents):
    return "".join(json.dumps(own) + "\n" for own in documents)


@pytest.fixture
def save(write):
    return lambda name, *documents: write(f"{name}.jsonl", lines(documents))


def counts(result, layer="span"):
    own = result.layers[layer].counts
    return own.matched, own.hypothesis, own.reference


@pytest.mark.parametrize(
    ("hyp", "ref", "exact", "fuzzy"),
    [
        (" anti-Obama ", "anti-Obama", 1, 1),
        ("Obam", "Obama", 0, 1),
        ("_b", "b", 0, 1),
        ("Obama", "anti-Obama", 0, 0),
    ],
)
def test_spans_match_by_characters_and_relax_by_words(save, hyp, ref, exact, fuzzy):
    text = "x_b an anti-Obama day"
    pair = save("h", doc(text, hyp)), save("r", doc(text, ref))
    assert [counts(score(*pair, match=rule))[0] for rule in ("exact", "fuzzy")] == [exact, fuzzy]


def test_equal_texts_pair_by_id(save):
    hyp = save("h", doc("Kim", id=2), doc("Kim", "Kim", id=1), doc("Kim", "Kim", id=4))
    ref = save("r", doc("Kim", "Kim", id=1), doc("Kim", id=2), doc("Kim", "Kim", id=3))
    result = score(hyp, ref)
    assert counts(result) == (1, 1, 2)
    assert any("not in the reference" in warning for warning in result.warnings)


@pytest.mark.parametrize("ids", [(2, 0, 1), (0, 2, 1), (7, 8, 9), (None,) * 3])
def test_ids_that_the_texts_contradict_are_not_trusted(save, ids):
    ref = save("r", *(doc(text, text[:3], id=n) for n, text in enumerate(TEXTS)))
    hyp = [doc(text, text[:3], id=n) for n, text in zip(ids, TEXTS, strict=True)]
    result = score(save("h", *hyp[::-1]), ref)
    assert (counts(result), list(result.warnings)) == ((3, 3, 3), [])


def test_texts_that_differ_are_aligned_and_keep_their_labels(save):
    ref = [doc("µ " + text + " °", text[:3], cats=["c"]) for text in TEXTS]
    hyp = [doc(text, text[:3], cats=["c"]) for text in TEXTS]
    result = score(save("h", *hyp[::-1]), save("r", *ref))
    assert counts(result) == counts(result, "item") == (3, 3, 3)
    assert any("text differs" in warning for warning in result.warnings)


def test_documents_that_are_cut_differently(save):
    whole = save("whole", doc(" ".join(TEXTS), "Kim", "Lee", "Ana"))
    parts = save("parts", *map(doc, TEXTS, ["Kim", "Lee", "Ana"]))
    assert counts(score(whole, parts)) == counts(score(parts, whole)) == (3, 3, 3)


def test_unrelated_files_are_refused(save):
    with pytest.raises(InputError, match="shares no document"):
        score(save("h", doc(TEXTS[0], "Kim", id=1)), save("r", doc(TEXTS[1], "Lee", id=1)))


def test_a_document_of_any_annotator_counts_whoever_is_first(save):
    every = [doc(text, text[:3]) for text in TEXTS]
    hyp = save("h", *every[:2], doc(TEXTS[2]))
    refs = save("a", every[0]), save("b", *every[1:]), save("c", every[2], every[0])
    for first, *others in permutations(refs):
        result = score(hyp, first, alt_ref=others)
        assert (counts(result), list(result.warnings)) == ((2, 2, 3), [])
        found = campaign([hyp], first, alt_ref=others, resamples=5)
        assert counts(found.systems["h"]) == (2, 2, 3)


def test_the_annotators_of_one_export(save):
    def by(name, number, *words, answer="accept"):
        return doc(TEXTS[number], *words, _annotator_id=name, answer=answer)

    ref = save(
        "r",
        *(by("a", 0, "Riga"), by("a", 0, "Kim"), by("b", 0, answer="ignore")),
        *(by("b", 1, "Lee"), by("a", 2, "Ana", answer="ignore")),
    )
    assert read(ref).items()[["annotator", "words"]].to_numpy().tolist() == [
        ["a", "Kim"],
        ["b", "Lee"],
    ]
    hyp = save("h", doc(TEXTS[0]), doc(TEXTS[1], "Lee"), doc(TEXTS[2], "Ana"))
    result = score(hyp, ref)
    assert counts(result) == (1, 1, 2)
    for words in ("did this document twice", "annotated by nobody"):
        assert sum(words in warning for warning in result.warnings) == 1
    assert [own.covered for own in result.inputs if own.side == "reference"] == [1, 1]
    assert score(ref, hyp).layers["span"].recall.worst == 0.5
    assert explain(hyp, ref).items["words"].tolist() == ["Kim", "Lee"]


def test_several_labels_all_hold_unless_they_are_rivals(save):
    hyp, ref = (save(n, {"text": "Fine", "cats": x}) for n, x in (("h", ["a", "b"]), ("r", ["a"])))
    assert counts(score(hyp, ref), "item") == (1, 2, 1)
    found = score(hyp, ref, sets="rivals").layers["item"].f
    assert (found.worst, found.best) == (0, 1)


def test_against_bio_on_either_side(save, write):
    bio = write("a.bio", "@a_b B-X\nisn't O\n_ O\n\nNew B-X\nYork I-X\n. O\n")
    export = save("e", doc("@a_b isn't _\nNew York.", "@a_b", "York"))
    for result in (score(bio, export), score(export, bio)):
        assert (counts(result), list(result.warnings)) == ((1, 2, 2), [])
    assert score(export, bio, alt_ref=export).layers["span"].f.best == 1
    assert score(export, bio, alt_hyp=bio).layers["span"].f.best == 1


def test_folders_score_as_their_concatenation(write):
    ref = [lines([doc(text, text[:3], cats=["a"])]) for text in TEXTS]
    hyp = [doc(TEXTS[0], "Kim", "Riga"), {"text": TEXTS[1], "cats": ["a"]}, doc(TEXTS[2])]
    whole = assert_cuts_change_nothing(write, [lines([own]) for own in hyp], ref, 0)
    assert (counts(whole), counts(whole, "item")) == ((1, 2, 3), (1, 1, 3))


def test_respelled_tokens_pair_by_position_as_in_bio(save, write):
    text, respelled = "see @kim_1987xq at the http://a.io/qwertyuiop now", "see USER at the URL now"
    bio = write("r.bio", "".join(f"{w} {'B-X' if '@' in w else 'O'}\n" for w in text.split()))
    hyp = save("h", doc(respelled, "USER"))
    for ref in (bio, save("r", doc(text, "@kim_1987xq"))):
        assert counts(score(hyp, ref)) == counts(score(ref, hyp)) == (1, 1, 1)


@pytest.mark.parametrize("system", ["uh_ritual", "mic-cis"])
def test_wnut_with_offsets_gives_the_counts_of_bio(save, shared, system):
    def rewritten(path):
        found = read(path)
        blocks = [block.splitlines() for block in re.split(r"\n\s*\n", path.read_text().strip())]
        words = [[line.split()[0] for line in block] for block in blocks]
        documents = [doc(" ".join(own)) for own in words]
        for span in found.items().itertuples():
            own = words[number := int(span.sentence) - 1]
            start, end = (len(" ".join(own[:n])) for n in (span.start, span.end))
            documents[number]["spans"].append({"start": start, "end": end, "label": span.label})
        return save(path.stem, *documents)

    pair = [shared / f"data/wnut17/{name}.conll" for name in (system, "gold")]
    found = {counts(score(*files)) for files in product(*((x, rewritten(x)) for x in pair))}
    assert found == {counts(score(*pair))}
