"""One corpus in every layout that is accepted: each is read alike, wherever its files are cut."""

import random
from itertools import product

import pytest
from folder_cuts import assert_cuts_change_nothing

from roughevalkit import Counts, score

WORDS = "the a cat Riga Kim ran 7 12 # #win , I O U-boat ( * to saw".split()
TYPES = ["PER", "LOC", "WORK-OF-ART"]


def corpus(rng):
    """Sentences as lists of spans, each with its words and its type, or None outside."""
    return [
        [
            (rng.choices(WORDS, k=rng.randint(1, 3)), rng.choice([*TYPES, None, None]))
            if n % 4
            else (rng.choices(WORDS[:6], k=1), None)
            for _ in range(rng.randint(1, 4))
        ]
        for n in range(16)
    ]


def letters(scheme):
    first, inner, last, single = scheme
    return lambda n: [single] if n == 1 else [first, *inner * (n - 2), last]


def spelled(pattern, scheme="BIIB"):
    return lambda kind, n: [pattern.format(x, kind) if kind else "O" for x in letters(scheme)(n)]


def brackets(kind, n):
    if not kind:
        return ["*"] * n
    return [f"({kind})"] if n == 1 else [f"({kind}*", *"*" * (n - 2), "*)"]


NOTATIONS = {
    "IOB2": spelled("{}-{}"),
    "IOBES": spelled("{}-{}", "BIES"),
    "BILOU": spelled("{}-{}", "BILU"),
    "BMES": spelled("{}-{}", "BMES"),
    "IOE2": spelled("{}-{}", "IIEE"),
    "underscore": spelled("{}_{}"),
    "suffix": spelled("{1}-{0}"),
    "brackets": brackets,
}
# A line, what stands before a sentence, and the options.
LAYOUTS = {
    "last": ("{word} {tag}", "", {}),
    "alone": ("{tag}", "", {}),
    "first": ("{tag}\t{word}", "", {}),
    "index": ("{index}\t{word}\t{tag}", "# id {number} of dev\n", {}),
    "chunks": ("{word} NN B-NP {tag}", "-DOCSTART- -X- -X- O\n\n", {}),
    "third of five": ("{index}\t{word}\t{tag}\t-\tkim", "# sent_id = {number}\n", {}),
    "outer of two": ("{index}\t{word}\t{tag}\tO", "#\turl\t[2009]\t\n", {"column": 3}),
    "document": ("doc{number} {index} {word} {tag}", "", {}),
}


def written(sentences, notation, layout):
    line, before, _ = LAYOUTS[layout]
    texts = []
    for number, spans in enumerate(sentences):
        cells = [x for own, kind in spans for x in zip(own, notation(kind, len(own)), strict=True)]
        rows = (
            line.format(index=n, word=w, tag=t, number=number) for n, (w, t) in enumerate(cells, 1)
        )
        texts.append(before.format(number=number) + "\n".join(rows) + "\n\n")
    return texts


def relabelled(sentences, number, position, kind):
    changed = [list(spans) for spans in sentences]
    changed[number][position] = changed[number][position][0], kind
    return changed


def places(sentences):
    return [(n, k) for n, spans in enumerate(sentences) for k, (_, x) in enumerate(spans) if x]


@pytest.mark.parametrize(
    ("notation", "layout"),
    sorted(
        {*product(NOTATIONS, ["last", "third of five"]), *product(["IOB2", "brackets"], LAYOUTS)}
    ),
)
def test_every_label_counts_and_cuts_change_nothing(write, notation, layout):
    rng, options = random.Random(f"{notation} {layout}"), LAYOUTS[layout][2]
    sentences = corpus(rng)
    ref, spans = written(sentences, NOTATIONS[notation], layout), places(sentences)
    path, size = write("ref", "".join(ref)), len(spans)
    for place, kind in ((x, rng.choice(["NEW", None])) for x in rng.sample(spans, 4)):
        hyp = written(relabelled(sentences, *place, kind), NOTATIONS[notation], layout)
        found = score(write("hyp", "".join(hyp)), path, **options).layers["span"].counts
        assert found == Counts(size - 1, size - (kind is None), size)
    assert_cuts_change_nothing(write, hyp, ref, rng.random(), **options)


@pytest.mark.parametrize("notation", [None, "plain", "raw", "io"])
@pytest.mark.parametrize("layout", ["last", "index", "document"])
def test_bare_types(write, notation, layout):
    rng = random.Random(f"{notation} {layout}")
    sentences, bare = corpus(rng), spelled("{1}")
    ref = written(sentences, bare, layout)
    path = write("ref", "".join(ref))
    (same,) = score(path, path, notation=notation).layers.values()
    for place in rng.sample(places(sentences), 4):
        hyp = written(relabelled(sentences, *place, "NEW"), bare, layout)
        (found,) = score(write("hyp", "".join(hyp)), path, notation=notation).layers.values()
        assert found.counts.matched < same.counts.matched
    assert_cuts_change_nothing(write, hyp, ref, rng.random(), notation=notation)


def test_a_folder_has_one_scheme_for_its_alternatives(write):
    """Alone, the last sentence would be IOB1, in which a span may start with I."""
    ref = ["Kim B-PER\nran O\n\n"] * 3 + ["to O\nRiga B-LOC\n\n"]
    hyp = [*ref[:3], "to O\nRiga I-LOC|O\n\n"]
    whole = assert_cuts_change_nothing(write, hyp, ref, 0)
    assert whole.layers["span"].counts == Counts(3, 3, 4)


def test_a_result_says_how_each_input_was_read(write):
    hyp = write("hyp/a", "1 Kim PER-S\n2 ran O\n").parent
    write("hyp/b", "1 so O\n")
    write("ref/b", "so *\n")
    found = score(hyp, write("ref/a", "Kim (PER)\nran *\n").parent)
    said = [(x.side, x.files, x.sentences, dict(x.layout)) for x in found.inputs]
    suffix = {"token_column": 2, "span_column": 3, "notation": "suffix", "scheme": "IOBES"}
    brackets = {"token_column": 1, "span_column": 2, "notation": "brackets"}
    assert said == [("hypothesis", 2, 2, suffix), ("reference", 2, 2, brackets)]
    assert "Read as columns (token column 2, span column 3, notation suffix" in str(found)
