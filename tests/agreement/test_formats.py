"""`agree` in each format: no annotator is privileged, also where they cut words differently."""

import json
import random
import re
from dataclasses import asdict, is_dataclass
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from treebanks import random_tokens, random_treebank, retokenised

from roughevalkit import InputError, OptionError, agree, score
from roughevalkit.scoring import blocks

PROJECTS = {
    "conllu": ["trees/first.conllu", "trees/second.conllu", "trees/n-best.conllu"],
    "columns": ["entities/hasty.conll", "entities/careful.conll", "entities/alternatives.conll"],
    "xml": ["french/hasty.xml", "french/cautious.xml", "french/reference.xml"],
    "cohorts": ["readings/analyser.txt", "readings/grammar.cg", "readings/reference.txt"],
    "table": ["table/hypothesis.csv", "table/reference.csv"],
}


def plain(value):
    if is_dataclass(value):
        return plain(asdict(value))
    if isinstance(value, dict):
        return {key: plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(own) for own in value]
    return repr(round(float(value), 10)) if isinstance(value, float) else value


def figures(files, names, **options):
    """Everything that is found, with each annotator called by the place of their file."""
    result = agree(dict(zip(names, files, strict=True)), resamples=20, **options)
    number = {name: n for n, name in enumerate(names)}
    found = {"coverage": {number[name]: own for name, own in result.coverage.items()}}
    for name, layer in result.layers.items():
        found[name] = [
            [layer.units, layer.f, layer.approximation, layer.alpha, layer.fleiss, layer.ac1],
            [dict(layer.labels), layer.confusions, layer.documents.lower, layer.documents.f],
            {number[own]: x for own, x in layer.annotators.items()},
            {frozenset(map(number.get, x.annotators)): x[1:4] for x in layer.pairs},
            {
                x.id: sorted((y.share, sorted(map(number.get, y.voters))) for y in x.readings)
                for x in result.disputes(name)
            },
        ]
    return plain(found)


def assert_no_order_matters(files, **options):
    """Names are sorted, so to change the order that the code sees, the names must change."""
    first, *others = (
        figures(files, names, **options) for names in permutations("abc"[: len(files)])
    )
    assert all(other == first for other in others)
    assert len(first) > 1


@pytest.mark.parametrize("name", PROJECTS)
def test_the_order_of_annotators_changes_nothing(corpora, name):
    layers = ["tokens", "upos", "lemmas", "las", "mlas"] * (name == "conllu")
    files = [corpora / file for file in PROJECTS[name]]
    assert_no_order_matters(files, layers=layers, match="overlap" if name == "xml" else "exact")
    listed = [agree(list(own), resamples=0, layers=layers) for own in (files, files[::-1])]
    assert plain(dict(listed[0].layers)) == plain(dict(listed[1].layers))


@pytest.mark.parametrize("seed", range(4))
def test_treebanks_that_cut_words_and_sentences_differently(write, seed):
    rng = random.Random(seed)
    tokens = random_tokens(rng, "".join(rng.choices("abAB", k=80)), 0.4, 0.2)
    texts = (random_treebank(rng, retokenised(rng, tokens, 0.3, 0.2)) for _ in range(3))
    files = [write(f"{n}.conllu", text) for n, text in enumerate(texts)]
    assert_no_order_matters(files, layers=["words", "upos", "las"])


def test_two_annotators_meet_where_a_third_cuts_otherwise(corpora):
    first, second = corpora / "trees/first.conllu", corpora / "trees/second.conllu"
    for a, b in ((first, second), (second, first)):
        for name, layer in agree({"a": a, "b": b, "c": b}, resamples=0).layers.items():
            assert layer.pairs[2].f.worst == 1, name
    two = agree([first, second], resamples=0).layers
    for name in ("words", "upos", "uas", "las"):
        assert two[name].f.best == pytest.approx(score(first, second).layers[name].f.best)


def test_no_sentence_is_lost_because_one_annotator_lacks_it(write):
    words = [
        "Apples fell early",
        "Brooks run downhill",
        "Crows gather nightly",
        "Dunes keep moving",
    ]

    def file(name, numbers, tag):
        rows = ("".join(f"{word} {tag}\n" for word in words[n].split()) for n in numbers)
        return write(name, "\n".join(rows))

    files = [file("a", [0, 1], "N"), file("b", [1, 2], "N"), file("c", [2, 3], "V")]
    result = agree(files, resamples=0)
    pairs = [(x.annotators, x.units, x.f.best) for x in result.layers["tag"].pairs]
    assert pairs == [(("a", "b"), 3, 1), (("b", "c"), 3, 0)]
    assert (result.documents, set(result.coverage.values()), result.warnings) == (4, {0.5}, ())
    assert_no_order_matters(files)


def test_an_arc_is_rated_by_its_heads_distance_and_its_label(write):
    from sklearn.metrics import cohen_kappa_score

    arcs = {
        "a": [(2, "det"), (0, "root"), (4, "det"), (2, "obj"), (2, "obl")],
        "b": [(2, "det"), (0, "root"), (5, "det"), (2, "obj"), (2, "obj")],
    }
    line = "{0}\tw{0}\t_\tX\t_\t_\t{1}\t{2}\t_\t_\n"
    files = [
        write(n, "".join(line.format(k, *x) for k, x in enumerate(own, 1)))
        for n, own in arcs.items()
    ]
    rated = (
        [f"{label} {head and head - k}" for k, (head, label) in enumerate(own, 1)]
        for own in arcs.values()
    )
    layers = agree(files, resamples=0).layers
    assert layers["las"].pairs[0].kappa == pytest.approx(cohen_kappa_score(*rated))
    assert {x[:2] for x in layers["las"].confusions} == {("det", "(other head)"), ("obj", "obl")}
    assert (layers["las"].unit, layers["las"].units) == ("word", 5)
    assert layers["clas"].alpha.best is None and layers["clas"].alpha.reason


def test_a_project_has_a_folder_for_each_annotator(write, tmp_path):
    for name, files in {"ann": "xy", "bo": "xyz", "cy": "z"}.items():
        for file in files:
            write(
                f"project/{name}/{file}.conll", f"{file} B-{name == 'bo' and file == 'y'}\nran O\n"
            )
    result = agree(tmp_path / "project", resamples=0)
    assert result.coverage == pytest.approx({"ann": 2 / 3, "bo": 1, "cy": 1 / 3})
    assert [(x.units, x.f.best) for x in result.layers["span"].pairs] == [(2, 0.5), (1, 1)]
    (dispute,) = result.disputes()
    assert (dispute.file, dispute.passage[dispute.start : dispute.end]) == ("y.conll", "y")
    assert [x[:2] for x in dispute.readings] == [("False [y]", ("ann",)), ("True [y]", ("bo",))]


def test_a_disputes_id_outlives_changes_elsewhere(write):
    def ids(first):
        files = {"a": f"# sent_id = 1\nKim {first}\n\n# sent_id = 2\nin O\nRiga B-LOC\n"}
        files["b"] = files["a"].replace("B-LOC", "B-ORG").replace(f"Kim {first}", "Kim O")
        return [x.id for x in agree({n: write(n, own) for n, own in files.items()}).disputes()]

    assert len(ids("B-PER")) == 2
    assert ids("B-PER")[1:] == ids("O")


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (["sentence,label\n1,x\n"], {}, "a.csv: holds the work of one annotator"),
        (["sentence,label\n1,x\n", "sentence,label\n2,x\n"], {}, "seen by two annotators"),
        (
            ["sentence,label\n1,2\n2,high\n"] * 2,
            {"level": "interval"},
            "a.csv:3: 'high' is not a number",
        ),
        (["sentence,annotator,label\n1,p,x\n1,q,x\n"] * 2, {}, "'p' has the document '1'"),
    ],
)
def test_bad_input(write, files, options, message):
    paths = [write(f"{name}.csv", text) for name, text in zip("ab", files, strict=False)]
    with pytest.raises(InputError, match=re.escape(message)):
        agree(paths, **options)


@pytest.mark.parametrize(
    "options", [{"match": "include"}, {"layers": "none"}, {"level": "ranked"}, {"alpha": 0.3}]
)
def test_wrong_options(corpora, options):
    with pytest.raises(OptionError, match=r"include|none|ranked|alpha"):
        agree([corpora / file for file in PROJECTS["table"]], **options)


@pytest.mark.parametrize("name", PROJECTS)
def test_blocks_change_nothing(corpora, monkeypatch, name):
    files = [corpora / file for file in PROJECTS[name]]
    options = {"layers": ["upos", "las"] * (name == "conllu")}
    whole = figures(files, "abc"[: len(files)], **options)
    monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 4)
    monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 0)
    assert figures(files, "abc"[: len(files)], **options) == whole


def as_json_lines(documents):
    rows = ({"id": id, "text": text, "label": spans} for id, text, spans in documents)
    return "".join(json.dumps(row) + "\n" for row in rows)


ONE, TWO, THREE = "Kim left anti-Riga talks", "Oslo won 5 µg of gold", "Lee sang in Bern today"


def test_exports_that_hold_different_documents_in_different_orders(write):
    works = [
        [(1, ONE, [[0, 3, "PER"], [14, 18, "LOC"]]), (2, TWO, [[0, 4, "ORG"], [17, 21, "X"]])],
        [(3, THREE, [[0, 3, "PER"]]), (2, TWO.replace("µ", ""), [[0, 5, "ORG"], [16, 20, "X"]])],
        [(3, THREE, [[0, 3, "ORG"]]), (1, ONE, [[0, 3, "PER"], [9, 18, "LOC"]])],
    ]
    files = [write(f"{n}.jsonl", as_json_lines(own)) for n, own in zip("abc", works, strict=True)]
    assert_no_order_matters(files)
    result = agree(files, resamples=0)
    assert [(x.units, x.f.best) for x in result.layers["span"].pairs] == [(1, 1), (1, 0.5), (1, 0)]
    (dispute,) = (x for x in result.disputes() if x.document == "1")
    assert dispute.passage == ONE
    marked = {dispute.passage[m.start : m.end] for x in dispute.readings for m in x.marks}
    assert marked == {"Riga", "anti-Riga"}


def test_brat_json_and_columns_meet(write):
    write("a.txt", "Kim left Riga\n")
    files = [
        write("a.ann", "T1\tPER 0 3\tKim\nT2\tLOC 9 13\tRiga\n"),
        write("b.jsonl", as_json_lines([(1, "Kim left Riga", [[0, 3, "PER"]])])),
        write("c.conll", "Kim B-PER\nleft O\nRiga B-ORG\n"),
    ]
    assert_no_order_matters(files, layers="span")
    pairs = agree(files, resamples=0).layers["span"].pairs
    assert [x.f.best for x in pairs] == pytest.approx([2 / 3, 1 / 2, 2 / 3])


@pytest.mark.parametrize("seed", range(3))
def test_a_table_of_ratings_in_any_order_and_shape(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((30, 4)) < 0.3, np.nan, rng.integers(3, size=(30, 4)))
    wide = pd.DataFrame(values, columns=list("abcd"))
    long = wide.rename_axis("sentence").reset_index().melt("sentence", None, "annotator", "label")
    apart = {
        name: own.drop(columns="annotator") for name, own in long.dropna().groupby("annotator")
    }
    forms = wide, values[:, ::-1], long.sample(frac=1, random_state=seed), apart
    layers = [agree(own, resamples=0).layers["item"] for own in forms]
    first, *others = (plain([x.units, x.f, x.alpha, x.ac1, x.confusions]) for x in layers)
    assert others == [first] * 3


def test_files_of_two_families_are_refused(corpora):
    with pytest.raises(InputError, match=r"is in the \w+ format, but"):
        agree([corpora / "trees/first.conllu", corpora / "french/hasty.xml"])


def test_a_respelled_word_is_not_one_that_a_treebank_lacks(write):
    def tree(*words):
        rows = (f"{n}\t{x}\t_\tX\t_\t_\t{n - 1}\tdep\t_\t_\n" for n, x in enumerate(words, 1))
        return "".join(rows) + "\n"

    files = [write(x, tree("the", x, "of", "the", "evening", "sky")) for x in ("colour", "color")]
    (warning,) = agree(files).warnings
    assert "text differs" in warning
