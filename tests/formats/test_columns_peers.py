"""The columns reader against conlleval and seqeval, as black boxes, and against a brute force."""

import json
import random
from itertools import product

import conlleval
import pytest
from seqeval import scheme as seqeval_schemes

from roughevalkit import read, score

PREFIXES = {
    "IOB1": "BI",
    "IOB2": "BI",
    "IOE1": "IE",
    "IOE2": "IE",
    "IOBES": "BIES",
    "BILOU": "BILU",
}


def tagset(prefixes, types=("-X", "-ARGM-LOC")):
    return ["O", *(prefix + name for prefix in prefixes for name in types)]


def random_sentences(rng, tags, number=1500):
    return [rng.choices(tags, k=rng.randint(1, 7)) for _ in range(number)]


def as_file(*columns):
    return "\n".join(
        "".join(f"w {' '.join(row)}\n" for row in zip(*sentence, strict=True))
        for sentence in zip(*columns, strict=True)
    )


def spans_in(items):
    items = items.dropna(subset="label")
    return set(zip(items.sentence.map(int), items.start, items.end, items.label, strict=True))


def counts(scores):
    return scores.counts.matched, scores.counts.hypothesis, scores.counts.reference


@pytest.mark.parametrize("prefixes", ["I", "BI", "IE", "BIES"])
def test_default_counts_are_those_of_conlleval(write, prefixes):
    rng, tags = random.Random(prefixes), tagset(prefixes)
    ref = random_sentences(rng, tags)
    hyp = [[tag if rng.random() < 0.8 else rng.choice(tags) for tag in tags_] for tags_ in ref]
    text = as_file(ref, hyp)
    theirs = conlleval.evaluate(text.splitlines())
    ours = score(write("both", text)).layers["span"]
    rows = [(ours, theirs["overall"]["chunks"])]
    rows += [(row, theirs["slots"]["chunks"][label]) for label, row in ours.labels.items()]
    assert len(rows) == 3
    for row, wanted in rows:
        assert counts(row) == tuple(wanted["stats"][key] for key in ("correct", "pred", "gold"))


@pytest.mark.parametrize("types", [("-X", "-ARGM-LOC"), ("",), ("", "-X")])
@pytest.mark.parametrize("name", PREFIXES)
def test_strict_spans_are_those_of_seqeval(write, name, types):
    sentences = random_sentences(random.Random(name), tagset(PREFIXES[name], types))
    theirs = seqeval_schemes.Entities(sentences, getattr(seqeval_schemes, name)).entities
    wanted = {(e.sent_id + 1, e.start, e.end, e.tag) for found in theirs for e in found}
    assert spans_in(read(write("tags", as_file(sentences)), strict=name).items()) == wanted


@pytest.mark.parametrize("spelling", ["BILU", "BMES"])
def test_other_spellings_of_iobes_decode_alike(write, spelling):
    sentences = random_sentences(random.Random(1), tagset(spelling, ("-x", "-y")), 200)
    text = as_file(sentences)
    plain = text.translate(str.maketrans("LUM", "ESI"))
    assert spans_in(read(write("a", text)).items()) == spans_in(read(write("b", plain)).items())


def encode(spans, size, name):
    tags = ["O"] * size
    for start, end, label in spans:
        prefixes = ["I"] * (end - start)
        if name in ("IOB2", "IOBES"):
            prefixes[0] = "B"
        if name in ("IOE2", "IOBES"):
            prefixes[-1] = "S" if name == "IOBES" and end - start == 1 else "E"
        tags[start:end] = [f"{prefix}-{label}" for prefix in prefixes]
    return tags


def span_sets(start, size):
    """Every way to lay spans of two types side by side."""
    if start == size:
        yield ()
        return
    yield from span_sets(start + 1, size)
    for end, label in product(range(start + 1, size + 1), "XY"):
        yield from (((start, end, label), *rest) for rest in span_sets(end, size))


def resolutions(items):
    def spans(rows):
        return [(row.start, row.end, row.label) for row in rows if isinstance(row.label, str)]

    certain, choices = [], {}
    for row in items:
        if isinstance(row.choice, str):
            choices.setdefault(row.choice, {}).setdefault(row.alternative, []).append(row)
        else:
            certain.append(row)
    picks = product(*(choice.values() for choice in choices.values()))
    return sorted(tuple(sorted(spans(sum(pick, certain)))) for pick in picks)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("name", ["IOB2", "IOE2", "IOBES"])
def test_alternatives_are_the_span_sets_that_the_cells_can_spell(write, name, strict):
    rng, size = random.Random(name), 4
    spelled = {spans: encode(spans, size, name) for spans in span_sets(0, size)}
    tags, sentences, wanted = tagset(PREFIXES[name], ("-X", "-Y")), [], []
    for _ in range(150):
        seeds = rng.sample(sorted(spelled.values()), rng.randint(1, 3))
        cells = [set(cell) for cell in zip(*seeds, strict=True)]
        rng.choice(cells).add(rng.choice(tags))
        sentences.append([rng.choice("|,").join(sorted(cell)) for cell in cells])
        fits = [s for s, own in spelled.items() if all(map(set.__contains__, cells, own))]
        wanted.append(sorted(fits))
    items = read(write("cells", as_file(sentences)), strict=name if strict else None).items()
    rows = list(items.itertuples())
    for number, fits in enumerate(wanted, 1):
        assert resolutions([row for row in rows if row.sentence == str(number)]) == fits


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "data/expected.json").read_text())


def test_wnut_submissions_as_they_are(shared, expected):
    assert len(expected["spans"]) == 7
    for case in expected["spans"]:
        files = shared / "data" / case["hyp"], shared / "data" / case["ref"]
        assert vars(score(*files).layers["span"].counts) == case["counts"]
        strict = score(*files, strict="IOB2").layers["span"]
        assert strict.f.best == pytest.approx(case["strict_f"], abs=1e-12)


def test_seven_taggers_as_one_hypothesis(shared, expected):
    (case,) = [case for case in expected["alternatives"] if "span" in case["layers"]]
    first, *others = (shared / "data" / name for name in case["hyps"])
    found = score(first, shared / "data" / case["ref"], alt_hyp=others).layers["span"]
    for name, bounds in case["layers"]["span"].items():
        ours = {end: getattr(found.measures[name], end) for end in bounds}
        assert ours == pytest.approx(bounds, abs=1e-12)


def test_the_crowd_file_on_either_side(shared):
    crowd, gold = (shared / f"data/wnut17/{name}.conll" for name in ("crowd-alternatives", "gold"))
    as_hyp = score(crowd, gold).layers["span"]
    as_ref = score(gold, crowd, ref_alternatives="uncertain").layers["span"]
    assert as_hyp.exact
    assert as_hyp.f.worst < as_hyp.f.best
    assert (as_hyp.precision.worst, as_hyp.f.best) == (as_ref.recall.worst, as_ref.f.best)
    accepted = score(gold, crowd).layers["span"].f
    assert as_ref.f.worst < accepted.worst == accepted.best <= as_ref.f.best
    assert score(crowd, crowd).layers["span"].f.worst == 1
