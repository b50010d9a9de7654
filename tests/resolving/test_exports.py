"""What holds of a resolution in every export format."""

import gzip
import random
from itertools import product

import pytest
from export_writers import LAYERS, WORDS, annotators, doccano, lines, save, standoff, tags
from resolution_checks import MEASURES, check_bound, check_open, check_top
from seeds import seeds

import roughevalkit

SEEDS = seeds(1)
each_dialect = pytest.mark.parametrize("dialect", LAYERS, ids=lambda own: own.__name__)


def project(write, dialect, seed, words=WORDS):
    """Three annotators and two references. For odd seeds, the first lacks a document."""
    works = annotators(f"{dialect.__name__} {seed}", 5, 2 if dialect is standoff else 3, words)
    works[0] = works[0][seed % 2 :]
    return [save(write, f"{seed}/{n}", dialect, own, n + 1) for n, own in enumerate(works)]


def some_layers(dialect, turn):
    """The tests take turns at a dialect's layers. A sweep by hand has all of them."""
    own = LAYERS[dialect]
    return own if len(SEEDS) > 1 else [own[turn % len(own)]]


def is_whole(done):
    return not any("cannot all be written" in warning for warning in done.warnings)


def contents(path):
    if path.is_dir():
        return {own.relative_to(path): own.read_bytes() for own in path.rglob("*.ann")}
    return path.read_bytes()


@each_dialect
def test_best_and_worst_reach_their_bounds(write, dialect):
    cases = list(product(("best", "worst"), MEASURES, ("accept", "uncertain")))
    for seed in SEEDS:
        *files, ref, other = project(write, dialect, 2 * seed)
        for layer in some_layers(dialect, 1):
            bound, measure, kind = random.Random(f"{dialect.__name__}{seed}{layer}").choice(cases)
            out = ref.with_name(f"{layer}{ref.suffix}")
            options = {"alt_ref": [other], "ref_alternatives": kind}
            assert is_whole(check_bound(files, ref, out, layer, bound, measure, **options))


@each_dialect
def test_the_vote_scores_as_top(write, dialect):
    checked = []
    for seed, layer in product(SEEDS, some_layers(dialect, 0)):
        # Offsets that are mended would excuse the run, as a mended tree does.
        *files, ref, _ = project(write, dialect, 2 * seed, [x for x in WORDS if x.isalpha()])
        out = ref.with_name(f"{layer}{ref.suffix}")
        checked.append(check_top(files, ref, out, layer, alt_weights=[3, 4, 5]))
    assert 2 * sum(checked) > len(checked)


@each_dialect
def test_open_choices_score_as_the_files_did_and_resolve_again(write, dialect):
    for seed in SEEDS:
        *files, ref, _ = project(write, dialect, 2 * seed)
        out = ref.with_name("open.jsonl")
        assert is_whole(check_open(files, ref, out, LAYERS[dialect], alt_weights=[3, 4, 5]))
        plain = out.with_name("plain.jsonl")
        if dialect is doccano or (len(SEEDS) > 1 and dialect is not standoff):
            assert is_whole(check_bound([out], ref, plain, "span", "worst"))
        assert is_whole(roughevalkit.resolve(out, plain))
        assert '"choice"' not in plain.read_text()
        assert '"weight"' not in plain.read_text()


@each_dialect
def test_one_annotator_comes_back_byte_for_byte(write, dialect):
    (works,) = annotators(7, 1)
    one, copy = (save(write, name, dialect, works, 1) for name in "ab")
    for name, given in (("alone", one), ("twice", [one, copy])):
        out = one.with_name(name + one.suffix)
        roughevalkit.resolve(given, out)
        assert contents(out) == contents(one)


@each_dialect
def test_the_output_has_one_author_and_every_document(write, dialect):
    *files, _, _ = project(write, dialect, 1)
    out = files[0].with_name("gold" + files[0].suffix)
    assert is_whole(roughevalkit.resolve(files, out))
    if dialect is standoff:
        assert contents(out).keys() == contents(files[1]).keys()
        return
    items = roughevalkit.read(out).items()
    assert items["sentence"].nunique() == 3
    assert set(items.get("annotator", [])) <= {"0"}
    assert "@" not in out.read_text()


@each_dialect
def test_a_map_renames_everywhere(write, dialect):
    (works,) = annotators(3, 1)
    names = {"PER": "Person", "at": "near", "good": "fine", "Mood=good": "Mood=fine"}

    def renamed(work):
        spans, relations = (
            [(*own[:2], names.get(own[2], own[2])) for own in items]
            for items in (work.spans, work.relations)
        )
        return work._replace(spans=spans, relations=relations)

    one = save(write, "a", dialect, works, 1)
    out = one.with_name("out" + one.suffix)
    assert is_whole(roughevalkit.resolve(one, out, label_map=names))
    assert not any(old in str(contents(out)) for old in ("PER", "good", '"at"', "\\tat ", " at:"))
    wanted = save(write, "b", dialect, list(map(renamed, works)), 1)
    assert roughevalkit.score(out, wanted, layers="span").layers["span"].f.worst == 1


@each_dialect
def test_other_formats_vote_behind_the_first(write, dialect):
    for seed in SEEDS:
        own, other, _ = annotators(seed, 3)
        if dialect is standoff:
            first = save(write, f"{seed}/a", dialect, own[:1], 1) / "1.ann"
            other = other[:1]
        else:
            first = save(write, f"{seed}/a", dialect, own[:2], 1)
        rows = (zip(*tags(work, 0).values(), strict=True) for work in other)
        bio = write("b.conll", "\n".join("".join(f"{a} {b}\n" for a, b in x) for x in rows))
        ref, out = save(write, "c", doccano, other, 2), first.with_name("out" + first.suffix)
        for second in (bio, ref):
            roughevalkit.resolve([first, second], out, alt_weights=[1, 2], ignore_case=True)
            assert roughevalkit.score(out, ref, layers="span").layers["span"].f.worst == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_and_the_line_ends_stay(write, encoding):
    def file(label):
        text = lines({"text": "Rīga", "label": [[0, 4, label]]}, {"text": "no", "label": []})
        return text.replace("\n", "\r\n").encode(encoding)

    files = [write("a.jsonl.gz", gzip.compress(file("PER"))), write("b.jsonl", file("LOC"))]
    out = files[0].with_name("out.jsonl.gz")
    roughevalkit.resolve(files, out, alt_weights=[1, 2])
    assert gzip.decompress(out.read_bytes()) == file("LOC")


def test_the_samples_come_back(corpora, tmp_path):
    for path in (corpora / "json").iterdir():
        roughevalkit.resolve(path, tmp_path / path.name)
        assert contents(tmp_path / path.name) == contents(path)


def test_real_files_of_one_annotator_come_back(shared, tmp_path):
    folder = shared / "data/projects"
    patterns = ("doccano/*", "label-studio/relations*", "brat-protocols/*", "brat-four/Lisa")
    paths = [path for pattern in patterns for path in folder.glob(pattern)]
    assert len(paths) == 10
    for path in paths:
        roughevalkit.resolve(path, tmp_path / path.name)
        assert contents(tmp_path / path.name) == contents(path)
