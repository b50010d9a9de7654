"""Scoring in tiny portions equals scoring the whole files: numbers, warnings and errors."""

import codecs
import gzip
import io
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import export_writers
import pytest
import xml_corpus
from long_corpora import as_file, columns, conllu, jsonl, random_text, recut, respelled, xml
from seeds import seeds
from tiny_portions import same_in_portions, tiny_portions

from roughevalkit import InputError, score, sweep

passage = partial(xml, writer=xml_corpus.passage)
WITH_TEXT = {"conllu": conllu, "columns": columns, "easy": xml, "passage": passage}
EVERY = WITH_TEXT | {"jsonl": jsonl}
SIZES = {"conllu": 2000, "columns": 400, "easy": 3000, "passage": 4500, "jsonl": 1500}


@pytest.fixture
def check(write):
    """Takes the sentences of the hypothesis, of the reference, and of more files."""

    def streams(name, hyp, ref, alt_hyp=(), alt_ref=(), **options):
        files = [
            write(f"{n}.txt", as_file(x)) for n, x in enumerate([hyp, ref, *alt_hyp, *alt_ref])
        ]
        more = {"alt_hyp": files[2 : 2 + len(alt_hyp)], "alt_ref": files[2 + len(alt_hyp) :]}
        return same_in_portions(lambda: score(*files[:2], **more, **options), SIZES[name])

    return streams


def cases(usual, **sizes):
    return [(rng, random_text(rng, **sizes)) for rng in map(random.Random, seeds(usual))]


@pytest.mark.parametrize("name", EVERY)
def test_one_text(check, name):
    for number, (rng, text) in enumerate(cases(2)):
        hyp, ref = (EVERY[name](rng, text, ids=number % 2) for _ in "hr")
        assert check(name, hyp, ref, match=["exact", "overlap"][number % 2])


@pytest.mark.parametrize("name", WITH_TEXT)
def test_retokenised_text_that_repeats_itself(check, name):
    for rng, text in cases(1, sentences=5, repeats=8):
        writer = partial(WITH_TEXT[name], rng, ids=False)
        assert check(name, writer(recut(rng, text)), writer(text))


@pytest.mark.parametrize("name", WITH_TEXT)
def test_respelled_text(check, name):
    streamed = [
        check(name, WITH_TEXT[name](rng, respelled(rng, text)), WITH_TEXT[name](rng, text))
        for rng, text in cases(2)
    ]
    assert any(streamed)


@pytest.mark.parametrize("name", WITH_TEXT)
def test_n_best_lists(check, name):
    for number, (rng, text) in enumerate(cases(2)):
        writer = partial(WITH_TEXT[name], rng, text)
        assert check(name, writer(n_best=True), writer(n_best=number % 2), ranked=not number % 2)


@pytest.mark.parametrize("name", EVERY)
def test_several_files(check, name):
    for rng, text in cases(1):
        hyp, ref, other, third = (EVERY[name](rng, text) for _ in range(4))
        rule = rng.choice(["accept", "uncertain", "vote"])
        assert check(
            name, hyp, ref, [other], [third], ref_alternatives=rule, alt_weights=[2, 1, 1, 1]
        )


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize("change", ["shuffled", "gap", "extra", "cut short"])
def test_another_order_or_a_gap(check, name, change):
    for rng, text in cases(1):
        hyp, ref = (EVERY[name](rng, text) for _ in "hr")
        if change == "shuffled":
            hyp[3], hyp[20] = hyp[20], hyp[3]
        else:
            del (ref if change == "extra" else hyp)[slice(18, None) if "cut" in change else 12]
        assert not check(name, hyp, ref, missing=rng.choice(["count", "skip"]))


def test_equal_sentences_that_only_their_ids_tell_apart(check):
    rng = random.Random(0)
    hyp, ref = (conllu(rng, random_text(random.Random(0), 1, 24)) for _ in "hr")
    hyp[3], hyp[20] = hyp[20], hyp[3]
    assert not check("conllu", hyp, ref)


def test_a_treebank_that_lost_its_ranges(check):
    streamed = []
    for rng, text in cases(2):
        hyp = [
            re.sub(r"(?m)^\d+-.*\n", "", own).replace("\tko\t", "\tde\t")
            for own in conllu(rng, text)
        ]
        ref = [own.replace("\tko\t", "\tde\t") for own in conllu(rng, text)]
        streamed.append(check("conllu", hyp, ref))
    assert any(streamed)


@pytest.mark.parametrize(
    "dialect", ["triples", "prodigy", "spacy", "pairs", "tags", "label_studio"]
)
def test_each_kind_of_json_lines(check, dialect):
    for rng, text in cases(1, sentences=36):
        hyp, ref = (jsonl(rng, text, dialect=getattr(export_writers, dialect)) for _ in "hr")
        assert check("jsonl", hyp, ref)


def test_a_document_that_comes_again_much_later(check):
    for rng, text in cases(1):
        hyp, ref = (jsonl(rng, text) for _ in "hr")
        assert not check("jsonl", [*hyp, hyp[0]], [*ref, jsonl(rng, text)[0]])


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("columns", "\tB-", "\tS-"),
        ("columns", "\tO\n", "\tO|B-LOC\n"),
        ("columns", "\tO\n", " x\tO\n"),
        ("columns", "\n\n", "\n\n#only\tO\n\n# note\n\n-DOCSTART-\tO\n\n"),
        ("conllu", "\t_\t_\n", "\t0:root\t_\n"),
        ("conllu", "\tX\t", "\tX|Y\t"),
        ("conllu", "# sent_id", "# weight = 2\n# sent_id"),
        ("jsonl", '"entities"', '"spans"'),
        ("easy", 'type="GN"', 'type="GN" optional="true"'),
    ],
)
def test_what_only_the_end_of_a_file_shows(check, name, old, new):
    for rng, text in cases(1, sentences=48):
        files = [EVERY[name](rng, text) for _ in "hr"]
        hyp, ref = (own[:-3] + [x.replace(old, new, 1) for x in own[-3:]] for own in files)
        assert hyp != files[0]
        assert check(name, hyp, ref)


def test_a_file_that_holds_both_sides_under_a_header(write):
    for rng, text in cases(1):
        hyp, ref = ("".join(columns(rng, text)).split("\n") for _ in "hr")
        rows = (f"{a}\t{b.split()[1]}\n" if a else "\n" for a, b in zip(ref, hyp, strict=True))
        path = write("both.conll", "token\tgold\tpred\n" + "".join(rows))
        assert same_in_portions(partial(score, path))


def test_conllu_plus(check):
    for rng, text in cases(1):
        files = [[re.sub(r"\t_\t_\n", "\n", x) for x in conllu(rng, text)] for _ in "hr"]
        header = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL\n"
        assert check("conllu", *([header + own[0], *own[1:]] for own in files))


def test_a_sweep(write):
    for rng, text in cases(1):
        hyp = write("h", as_file(columns(rng, text, choices=["B-PER:3|O:1", "B-LOC:1|I-PER:2"])))
        ref = write("r", as_file(columns(rng, text)))
        assert same_in_portions(partial(sweep, hyp, ref, over="top-k", weighted=True), 400)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("ни", "ß").encode("cp1252"),
    ],
)
def test_packed_and_recoded_files(write, saved):
    for rng, text in cases(1):
        hyp, ref = (write(own, saved(as_file(columns(rng, text)))) for own in "hr")
        assert same_in_portions(partial(score, hyp, ref, encoding="cp1252"), 400)


@pytest.mark.parametrize("is_in_step", [True, False])
def test_standard_input_can_be_read_again(write, monkeypatch, is_in_step):
    rng, text = cases(1)[0]
    hyp, ref = (
        as_file(columns(rng, text[:: 1 if is_in_step else -1])),
        write("r", as_file(columns(rng, text))),
    )

    def run():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(hyp.encode())))
        return score("-", ref)

    assert same_in_portions(run, 400) == is_in_step


def test_large_files_in_folders_with_workers_and_progress(write):
    rng, text = cases(1, sentences=48)[0]
    for side in "hr":
        write(f"{side}/a", as_file(columns(rng, text[:24])))
        folder = write(f"{side}/b", as_file(columns(rng, text[24:]))).parent.parent
    run, told = partial(score, folder / "h", folder / "r", by="file"), []
    assert same_in_portions(run, 400)
    with tiny_portions(400), ThreadPoolExecutor(2) as pool:
        assert (
            run(executor=pool, progress=lambda *step: told.append(step)).to_dict()
            == run().to_dict()
        )
    assert {stage for stage, _, _ in told} == {"scoring", "megabytes"}


FAULTS = [
    ("conllu", b"\tX\t", b" X\t"),
    ("conllu", b"\n1\t", b"\n3\t"),
    ("conllu", b"\t0\t", b"\t99\t"),
    ("conllu", b"\tX\t", b"\t\xff\t"),
    ("columns", b"\tO\n", b"\n"),
    ("columns", b"\tO\n", b"\tPER\n"),
    ("columns", b"\tO\n", b"\tO\0\n"),
    ("jsonl", b'"text":', b'"text"'),
    ("jsonl", b'"text": "', b'"text": 7, "x": "'),
    ("easy", b"</F>", b"</G>"),
    ("passage", b'tokens="t', b'tokens="x'),
]


@pytest.mark.parametrize(("name", "old", "new"), FAULTS)
def test_an_error_keeps_its_line_and_the_file_is_not_read_whole(write, monkeypatch, name, old, new):
    for rng, text in cases(1):
        data = as_file(EVERY[name](rng, text)).encode()
        at = data.index(old, len(data) * 2 // 3)
        files = [write("good", data), write("bad", data[:at] + new + data[at + len(old) :])]
        rng.shuffle(files)
        with pytest.raises(InputError) as whole:
            score(*files)
        assert whole.value.line > data.count(b"\n") // 2
        with monkeypatch.context() as patch, tiny_portions(SIZES[name]):
            patch.setattr("roughevalkit.inputs.loading.parse", None)
            with pytest.raises(InputError) as cut:
                score(*files)
        assert str(cut.value).replace("at least ", "") == str(whole.value)


def test_an_error_counts_the_sentences_of_earlier_portions(write):
    start = "O\nB-X\n\n" * 200
    files = write("h", start + "O\n\nO\nO\n"), write("r", start + "O\nO\n\nO\n")
    with tiny_portions(400), pytest.raises(InputError, match="sentence 201 has 1 tags"):
        score(*files)


def test_short_lines_that_turn_out_to_be_the_usual_ones(write):
    hyp = write("h", "a\tN\tB-X\nb\tN\tO\n\n" * 150 + "a\tB-X\nb\tO\n\n" * 170)
    ref = write("r", "a\tB-X\nb\tO\n\n" * 320)
    assert score(hyp, ref).layers["span"].f.worst == 1
    for size in range(300, 500, 50):
        assert not same_in_portions(partial(score, hyp, ref), size)


def test_range_lines_with_no_tab(write):
    rng = random.Random(0)
    good = conllu(rng, [["koba", "mi", "kolo"], ["ru", "kolo"]] * 24)
    bad = good[:9] + [own.replace("\t", " ") for own in good[9:]]
    files = write("h", as_file(bad)), write("r", as_file(good))
    with tiny_portions(2000), pytest.raises(InputError, match="1 column") as fault:
        score(*files)
    assert fault.value.line == as_file(good[:9]).count("\n") + 2


def test_an_n_best_list_whose_ids_the_skim_misses(write):
    """`# note` looks like a token and its tag, so the id seems to stand amid the sentence."""
    entries = (f"# note\n# sent_id = s{n // 5}\na\tB-X\nb\tO\n\n" for n in range(60))
    path = write("lists", "".join(entries))
    assert score(path, path).inputs[0].sentences == 12
    assert not same_in_portions(partial(score, path, path), 400)
