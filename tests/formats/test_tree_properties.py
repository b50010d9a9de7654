"""CoNLL-U, CoNLL-U Plus, PASSAGE and EASy: cuts change nothing, and every label counts."""

import random
import re

import pytest
import xml_corpus
from folder_cuts import assert_cuts_change_nothing
from treebanks import counts

from roughevalkit import score

USUAL = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
LAYOUTS = [None, USUAL + " X:MWE", "DEPREL HEAD FEATS XPOS UPOS LEMMA FORM ID", "ID FORM UPOS HEAD"]
VALUES = {
    "LEMMA": ("lemmas", ["a", "b"]),
    "UPOS": ("upos", ["NOUN", "VERB"]),
    "XPOS": ("xpos", ["N", "V"]),
    "FEATS": ("ufeats", ["_", "Number=Sing"]),
    "HEAD": ("uas", ["0", "1"]),
    "DEPREL": ("las", ["obj", "det"]),
}
FORMS = "port vent matin jardin marché village bateau chemin soleil rivage".split()


def annotated(rng, forms):
    return [
        {"ID": str(n), "FORM": form, **{k: rng.choice(own) for k, (_, own) in VALUES.items()}}
        for n, form in enumerate(forms, 1)
    ]


def written(rows, layout):
    names = (layout or USUAL).split()
    return "".join("\t".join(row.get(name, "_") for name in names) + "\n" for row in rows) + "\n"


def document(layout):
    return lambda parts: f"# global.columns = {layout}\n" * bool(layout) + "".join(parts)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("one_header", [False, True])
def test_treebank_folders_score_as_their_concatenation(write, seed, layout, one_header):
    rng, sides = random.Random(seed), ([], [])
    for number in range(6):
        forms = ["à", "le", *rng.sample(FORMS, 4)]
        for is_ref, side in enumerate(sides):
            rows = annotated(rng, forms)
            if number == 2 or (number == 4 and not is_ref):
                rows = [{**row, "HEAD": "_"} for row in rows]
            if number == 3 and seed == 1:
                rows[2]["UPOS"] = "NOUN|VERB"
            if number % 2 and (is_ref or rng.random() < 0.5):
                rows.insert(0, {"ID": "1-2", "FORM": "au"})
            entries = 2 if number == 5 and not is_ref else 1
            side.append((f"# sent_id = {number}\n" + written(rows, layout)) * entries)
    whole = document(layout)
    if one_header:
        for side in sides:
            side[0] = whole(side[:1])
    result = assert_cuts_change_nothing(write, *sides, seed, "".join if one_header else whole)
    assert "uas" in result.layers


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_label_of_a_treebank_counts(write, layout):
    rng = random.Random(0)
    corpus = [annotated(rng, rng.sample(FORMS, 2)) for _ in range(2)]

    def file(name):
        return write(name, document(layout)(written(rows, layout) for rows in corpus))

    ref = file("ref")
    for row in (row for rows in corpus for row in rows):
        for column in (name for name in VALUES if name in (layout or USUAL).split()):
            (layer, values), old = VALUES[column], row[column]
            row[column] = values[values[0] == old]
            assert counts(score(file("hyp"), ref, layers=[layer]))[layer] == (3, 4, 4)
            row[column] = old


def parsed(rng, forms, name):
    chunks = " ".join(f"[{rng.choice(['GN', 'NV'])} {form}]" for form in forms)
    relations = [
        f"MOD-N modifieur={rng.choice('gw')}0 nom=g{rng.choice('12')}",
        f"ATB-SO attribut=g1 verbe=w2 s-o={rng.choice(['sujet', 'objet'])}",
    ]
    return xml_corpus.sentence(chunks, *relations, id=name)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("xml", [xml_corpus.easy, xml_corpus.passage])
def test_xml_folders_score_as_their_concatenation(write, seed, xml):
    rng, hyp, ref = random.Random(seed), [], []
    for number in range(6):
        forms = rng.sample(FORMS, 3)
        entries = [parsed(rng, forms, f"s{number}") for _ in range(rng.randint(2, 3))]
        bare = [xml_corpus.sentence(" ".join(forms), id=f"s{number}")]
        hyp.append(bare if number == 2 else entries[1:])
        ref.append(bare if number == 4 else entries[:1])
    assert_cuts_change_nothing(write, hyp, ref, seed, lambda x: xml([s for own in x for s in own]))


@pytest.mark.parametrize("xml", [xml_corpus.easy, xml_corpus.passage])
def test_every_label_of_an_xml_file_counts(write, xml):
    rng = random.Random(0)
    text = xml([parsed(rng, rng.sample(FORMS, 3), f"s{n}") for n in range(2)])
    ref, labels = write("ref", text), list(re.finditer(r'(?:type|valeur)="([^"]*)"', text))
    assert len(labels) == 12
    for label in labels:
        hyp = write("hyp", text[: label.start(1)] + "other" + text[label.end(1) :])
        found = xml_corpus.both_counts(score(hyp, ref))
        is_chunk = label[1] in ("GN", "NV")
        assert found == ((6 - is_chunk, 6, 6), (3 + is_chunk, 4, 4))
