"""Resolving in tiny portions, or file by file, gives the bytes and the report of all at once."""

import codecs
import gzip
import io
import json
import random
import re
import shutil
import sys
from functools import partial
from unittest import mock

import export_writers
import pytest
import xml_corpus
from filled_disputes import filled_in
from long_corpora import as_file, columns, conllu, jsonl, random_text, recut, respelled, xml
from seeds import seeds
from tiny_portions import assert_close, tiny_portions

from roughevalkit import InputError, RoughEvalError, resolve
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.resolving.pieces import Inputs

passage = partial(xml, writer=xml_corpus.passage)
WITH_TEXT = {"conllu": conllu, "columns": columns, "easy": xml}
EVERY = WITH_TEXT | {"jsonl": jsonl}
SIZES = {"conllu": 2600, "columns": 500, "easy": 4500, "passage": 6000, "jsonl": 2200}


def outcome(files, out, **options):
    try:
        found = resolve(files, out, **options).to_dict()
    except RoughEvalError as fault:
        assert not out.exists()
        return {"error": str(fault)}, None
    if out.is_dir():
        written = {own.name: own.read_bytes() for own in out.iterdir()}
        shutil.rmtree(out)
    else:
        written = out.read_bytes()
        out.unlink()
    return found, written


@pytest.fixture
def same(tmp_path):
    """Says whether the inputs went in pieces."""

    def run(files, size, out="out.txt", fails=False, **options):
        with mock.patch.object(Inputs, "in_pieces", side_effect=NotInPortions):
            whole, wanted = outcome(files, tmp_path / out, **options)
        assert ("error" in whole) == fails, whole
        spy = mock.patch.object(Inputs, "at_once", autospec=True, side_effect=Inputs.at_once)
        with tiny_portions(size), spy as at_once:
            found, written = outcome(files, tmp_path / out, **options)
        assert written == wanted
        assert_close(found, whole)
        return not at_once.called

    return run


@pytest.fixture
def saved(write):
    return lambda files: [write(f"{'cab'[n]}.txt", as_file(own)) for n, own in enumerate(files)]


@pytest.fixture
def check(same, saved, write):
    """Takes the sentences of each file, and of the reference."""

    def run(name, files, ref=None, **options):
        ref = ref and write("ref.txt", as_file(ref))
        return same(saved(files), SIZES[name], ref=ref, **options)

    return run


def cases(usual=1, **sizes):
    sizes = {"sentences": 16} | sizes
    return [(rng, random_text(rng, **sizes)) for rng in map(random.Random, seeds(usual))]


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize("decide_at", [None, 0.6])
def test_a_vote(check, name, decide_at):
    for rng, text in cases():
        files = [EVERY[name](rng, text, ids=not decide_at) for _ in "abc"]
        unit = rng.choice(["region", "sentence"]) if decide_at else None
        assert check(name, files, decide_at=decide_at, alt_unit=unit)


def test_a_vote_of_passage_and_easy(check):
    for rng, text in cases():
        assert check("passage", [passage(rng, text), xml(rng, text)], alt_weights=[1, 2])


@pytest.mark.parametrize(
    ("name", "change"), [*((name, recut) for name in WITH_TEXT), ("conllu", respelled)]
)
def test_another_tokenisation_or_spelling(same, saved, name, change):
    for rng, text in cases():
        texts = rng.sample([text, change(rng, text)], 2)
        files = [WITH_TEXT[name](rng, own, ids=False) for own in texts]
        streamed = same(saved(files), len(as_file(files[0])) // 3)
        assert streamed or change is respelled


@pytest.mark.parametrize("name", WITH_TEXT)
def test_n_best_lists(check, name):
    for rng, text in cases():
        lists, other = (WITH_TEXT[name](rng, text, n_best=True) for _ in "ab")
        assert check(name, [lists], decide_at=rng.choice([None, 0.6]))
        assert check(name, [lists, other], ranked=rng.random() < 0.5)


@pytest.mark.parametrize(
    ("name", "pick"),
    [("conllu", "best"), ("columns", "worst"), ("easy", "best"), ("jsonl", "worst")],
)
def test_a_bound(check, name, pick):
    for rng, text in cases():
        writer = partial(EVERY[name], rng)
        are_lists = pick == "best" and name != "jsonl"
        files = [writer(text, n_best=True)] if are_lists else [writer(text), writer(text)]
        ref = writer(recut(rng, text), ids=False) if are_lists else writer(text)
        assert check(name, files, ref, pick=pick, measure=rng.choice(["f", "precision"]))


def test_weighted_tags(check):
    for rng, text in cases():
        tags = columns(rng, text, choices=["O:0.5|B-LOC:0.5", "B-PER:0.3|I-PER:0.2|O:0.5"] * 2)
        assert check("columns", [tags], weighted=True)
        assert check("columns", [tags], columns(rng, text), pick="best", weighted=True)


def some_decisions(rng, files, folder, layers=()):
    return filled_in(files, folder, lambda *_: rng.choice(["", "A", "B"]), layers)


@pytest.mark.parametrize("name", EVERY)
def test_decisions(same, saved, tmp_path, name):
    for rng, text in cases(sentences=12):
        files = saved([EVERY[name](rng, text, ids=name in ("easy", "jsonl")) for _ in "ab"])
        decisions = some_decisions(rng, files, tmp_path, ["uas"] * (name == "conllu"))
        assert same(files, SIZES[name] * 2 // 3, decisions=decisions)


def test_faulty_decisions_are_named_together(same, saved, tmp_path):
    for rng, text in cases():
        files = saved([columns(rng, text) for _ in "ab"])
        decisions = filled_in(files, tmp_path, lambda n, _: "Z" if n % 3 else "A", ())
        decisions.write_text(re.sub(r"\bd[0-9a-f]{11}\b", "d0", decisions.read_text(), count=2))
        assert same(files, 400, decisions=decisions, fails=True)


def test_decisions_where_only_the_whole_tells_the_ids_of_disputes(same, saved, tmp_path):
    for rng, text in cases():
        twice = [[*columns(rng, text, ids=True), *columns(rng, text, ids=True)] for _ in "ab"]
        for files in map(saved, [twice, [columns(rng, text), columns(rng, recut(rng, text))]]):
            assert not same(files, 400, decisions=some_decisions(rng, files, tmp_path))


@pytest.mark.parametrize("name", EVERY)
def test_a_gap(check, name):
    for rng, text in cases():
        files = [EVERY[name](rng, text) for _ in "ab"]
        del rng.choice(files)[9]
        assert not check(name, files)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("conllu", "\n1\t", "\nx\t"), ("easy", "</F>", "</f>"), ("jsonl", '"text":', '"text"')],
)
def test_an_error_keeps_its_line_and_the_old_output(saved, write, name, old, new):
    for rng, text in cases():
        files = [EVERY[name](rng, text) for _ in "ab"]
        files[1][12] = files[1][12].replace(old, new, 1)
        files, out = saved(files), write("out.txt", "old")
        with pytest.raises(InputError) as whole:
            resolve(files, out)
        with tiny_portions(SIZES[name]), pytest.raises(InputError) as found:
            resolve(files, out)
        assert (found.value.source, found.value.line) == (str(files[1]), whole.value.line)
        assert found.value.line > 12 and out.read_text() == "old"


ENCODINGS = {
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", text.count("\n") * 2 // 3).encode(),
    "utf-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "legacy": lambda text: text.encode("cp1251", "replace"),
    "packed": lambda text: gzip.compress(text.rstrip().encode()),
}


@pytest.mark.parametrize("kind", ENCODINGS)
def test_the_encoding_and_line_ends_of_the_first_file(same, write, kind):
    for rng, text in cases():
        files = [write(f"{n}.txt", ENCODINGS[kind](as_file(columns(rng, text)))) for n in "ba"]
        options = {"encoding": "cp1251", "out": "out.txt" + ".gz" * (kind == "packed")}
        assert same(files, 400, alt_weights=[1, 2], **options)
        assert same(files[:1], 400, **options)


def test_a_label_that_the_encoding_cannot_hold(same, write):
    first = write("a.txt", "é\tB-X\n\n".encode("latin-1") * 200)
    other = write("b.txt", "é\tB-X\n\n" * 199 + "é\tB-Я\n\n")
    same([first, other], 400, encoding="latin-1", alt_weights=[1, 2], fails=True)


@pytest.mark.parametrize("has_gap", [False, True])
def test_a_pipe_serves_both_passes(saved, tmp_path, monkeypatch, has_gap):
    for rng, text in cases():
        hyp, ref = columns(rng, text, n_best=True), columns(rng, text, ids=True)
        hyp, ref = saved([hyp[:9] + hyp[9 + has_gap :], ref])
        wanted = outcome(hyp, tmp_path / "out.txt", pick="best", ref=ref)[1]
        for given, piped in ((("-", ref), hyp), ((hyp, "-"), ref)):
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.read_bytes())))
            with tiny_portions(400) as streamed:
                found = outcome(given[0], tmp_path / "out.txt", pick="best", ref=given[1])[1]
            assert found == wanted and len(streamed) == 2 * (not has_gap)


@pytest.mark.parametrize("dialect", ["old_doccano", "prodigy", "spacy", "tags"])
def test_each_kind_of_json_lines(same, saved, dialect):
    for rng, text in cases():
        files = [jsonl(rng, text, dialect=getattr(export_writers, dialect), who=x) for x in "ab"]
        assert same(saved(files), len(as_file(files[0])) // 2, alt_weights=[1, 2])


def test_an_export_with_a_line_for_each_annotator(same, saved):
    for rng, text in cases():
        each = [jsonl(rng, text, dialect=export_writers.prodigy, who=who) for who in "abc"]
        lines = list(map("".join, zip(*each, strict=True)))
        assert same(saved([lines]), len(as_file(lines)) // 3)


def test_json_records_that_are_left_out_take_the_space_before_them(check):
    def record(number, who):
        answer = "ignore" if number % 2 else "accept"
        task = {"text": f"w{number} x", "spans": [{"start": 0, "end": 2, "label": who}]}
        return json.dumps(task | {"answer": answer, "_annotator_id": who, "_input_hash": number})

    lines = [record(n, who) + "\n" * (1 + n % 3) for n in range(30) for who in "ab"]
    assert check("jsonl", [lines])


@pytest.mark.parametrize(
    ("name", "old", "new", "options"),
    [
        ("columns", "\tB-PER", "\tB-Per", {"ignore_case": True}),
        ("columns", "\tO\n", "\tO|B-LOC\n", {"label_map": {"LOC": "PLACE", "NONE": "X"}}),
        ("conllu", "\t_\t_\n", "\t0:root\t_\n", {}),
        ("conllu", "# sent_id", "# weight = 2\n# sent_id", {}),
        ("jsonl", '"text"', '"note": "\\u00e9", "text"', {}),
        ("easy", 'type="GN"', 'type="GN" optional="true"', {}),
        ("easy", "SUJ-V", "SUJ_V", {}),
    ],
)
def test_what_only_the_end_of_the_first_file_shows(check, name, old, new, options):
    for rng, text in cases():
        first, other = (EVERY[name](rng, text) for _ in "ab")
        changed = first[:-4] + [own.replace(old, new) for own in first[-4:]]
        assert changed != first
        assert check(name, [changed, other], alt_weights=[1, 2], **options)


def test_weights_go_from_the_start_of_a_file_that_ends_in_lists(check):
    for rng, text in cases():
        plain = ["# weight = 2\n" + own for own in conllu(rng, text)[:10]]
        assert check("conllu", [plain + conllu(rng, text, n_best=True)[10:]])


def test_a_header_is_written_once(check):
    names = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n"
    for rng, text in cases():
        assert check("conllu", [[names, *conllu(rng, text, n_best=True)]], decide_at=0.6)
        assert check("columns", [["word\ttag\n", *columns(rng, text)] for _ in "ab"])


@pytest.mark.parametrize("is_ever_related", [False, True])
def test_the_first_relation_of_a_file_is_the_model_for_earlier_ones(check, is_ever_related):
    for rng, text in cases():
        first, other = (xml(rng, text) for _ in "ab")
        bare = [re.sub(r"(?s)<relations>.*</relations>", "", own) for own in first]
        spaced = [own.replace("<sujet", "\n\t<sujet") for own in first[-1:] * is_ever_related]
        assert check("easy", [bare[: len(bare) - len(spaced)] + spaced, other], alt_weights=[1, 2])


def test_a_new_id_that_a_later_portion_has(check):
    for rng, text in cases():
        files = [columns(rng, text, ids=False) for _ in "ab"]
        for own in files:
            own[0] = "a\tB-X\nb\tI-X\nc\tO\n\n" if own is files[0] else "a\tO\nb\tB-Y\nc\tI-Y\n\n"
            own[-1] = "# sent_id = 1\n" + own[-1]
        assert not check("columns", files, decide_at=1)


def test_comments_that_a_cut_would_part_from_their_list(check):
    for rng, text in cases():
        sentences = ["# note = x\n\n" + own for own in conllu(rng, text, n_best=True)]
        assert not check("conllu", [sentences])


def test_tokens_that_pair_by_position_though_none_agree_at_the_end(check):
    for rng, text in cases():
        shouted = text[:10] + [[word + "!" for word in words] for words in text[10:]]
        assert not check("columns", [columns(rng, text), columns(rng, shouted)])


def test_an_indented_array_is_read_whole(same, write):
    records = [{"text": f"w{n} x", "label": [[0, 2, "X"]]} for n in range(20)]
    assert not same([write("a.json", json.dumps(records, indent=2))], 200)


def test_a_conversion_is_read_whole(check):
    for rng, text in cases():
        assert not check("columns", [columns(rng, text) for _ in "ab"], out="out.csv")


@pytest.fixture
def folders(write):
    """Takes, by folder, the sentences of each file."""

    def save(**named):
        for name, files in named.items():
            for number, own in enumerate(files):
                if own:
                    path = write(f"{name}/{number}.txt", as_file(own))
        return [path.parent.with_name(name) for name in named]

    return save


@pytest.mark.parametrize("name", ["conllu", "columns"])
def test_folders_with_a_large_file(same, folders, tmp_path, name):
    for rng, text in cases():
        texts = [text[:2], text[2:]]
        *given, ref = folders(**{x: [EVERY[name](rng, own) for own in texts] for x in "bar"})
        options = {"pick": "best", "ref": ref}
        if name == "columns":
            assert same(given, SIZES[name], "out", **options)
            options = {"decisions": some_decisions(rng, given, tmp_path)}
        assert same(given, SIZES[name], "out", **options)


def test_folders_with_gaps_and_a_sentence_in_another_file(same, folders):
    for rng, text in cases():
        one, other = (columns(rng, text) for _ in "ab")
        given = folders(
            b=[None, one[2:6], one[6:10], one[10:]], a=[other[:2], other[2:7], other[7:10], None]
        )
        assert same(given, 400, "out")


def test_exports_whose_documents_are_in_other_files_are_read_at_once(same, folders):
    for rng, text in cases(sentences=6):
        one, other = (jsonl(rng, text) for _ in "ab")
        assert not same(folders(a=[one[:2], one[2:]], b=[other[:4], other[4:]]), 1500, "out")


def test_progress(folders, tmp_path):
    ((rng, text), *_), told = cases(), []
    given = folders(**{name: [columns(rng, text)] * 2 for name in "ab"})
    with tiny_portions(400):
        resolve(given, tmp_path / "out", progress=lambda *step: told.append(step))
    assert [own[1:] for own in told if own[0] == "resolving"] == [(0, 2), (1, 2), (2, 2)]
    assert sum(own[0] == "megabytes" for own in told) > 2
