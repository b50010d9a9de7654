"""Agreement in tiny portions, and file by file, equals that of reading everything at once."""

import io
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest import mock

import export_writers
import pytest
from click.testing import CliRunner
from long_corpora import as_file, columns, conllu, jsonl, random_text, recut, respelled, xml
from seeds import seeds
from tiny_portions import assert_close, tiny_portions

from roughevalkit import InputError, RoughEvalError, agree
from roughevalkit.agreement import LEVELS, rated
from roughevalkit.agreement.chance import bootstrap, cohen
from roughevalkit.agreement.streamed.second_reading import DisputesInFiles
from roughevalkit.cli import main

WITH_TEXT = {"conllu": conllu, "columns": columns, "xml": xml}
EVERY = WITH_TEXT | {"jsonl": jsonl}
SIZES = {"conllu": 2400, "columns": 500, "xml": 4500, "jsonl": 2500}
# A treebank's thirteen layers would take most of the time.
LAYERS = {"conllu": ["sentences", "las"]}
FEW = {"resamples": 20, "seed": 3}


def outcome(run, most=None):
    try:
        result = run()
    except RoughEvalError as fault:
        return None, {"error": str(fault).replace("at least ", "")}
    return result, result.to_dict("document") | {
        "counts": list(map(result.count_disputes, result.layers)),
        "disputes": result.disputes(most=most),
    }


def streams(given, size=400, most=None, **options):
    """Checks that the results are equal, and says how the files were read."""
    run = partial(agree, given, **FEW, **options)
    # So few words would otherwise not be dealt into groups, nor make several runs.
    with mock.patch.object(bootstrap, "MOST_GROUPS", 10):
        _, whole = outcome(run, most)
        with tiny_portions(size) as portions, mock.patch.object(rated, "RATINGS_PER_RUN", 20):
            result, found = outcome(run, most)
    assert_close(found, whole)
    if result is None:
        return "error"
    if not isinstance(result._disputes, DisputesInFiles):
        return "at once"
    return "in portions" if portions else "file by file"


@pytest.fixture
def check(write):
    def read_how(name, *annotations, size=None, **options):
        files = [write(f"{n}.txt", as_file(own)) for n, own in enumerate(annotations)]
        return streams(files, size or SIZES[name], **{"layers": LAYERS.get(name, ()), **options})

    return read_how


def cases(usual, **sizes):
    return [(rng, random_text(rng, **sizes)) for rng in map(random.Random, seeds(usual))]


@pytest.mark.parametrize("name", EVERY)
def test_one_text(check, name):
    for number, (rng, text) in enumerate(cases(1)):
        files = [EVERY[name](rng, text, ids=rng.random() < 0.5) for _ in range(3 - number % 2)]
        assert check(name, *files, match=["overlap", "exact"][number % 2]) == "in portions"


def test_all_layers_of_a_treebank(check):
    for rng, text in cases(1):
        files = conllu(rng, text), conllu(rng, text)
        assert check("conllu", *files, layers=(), most=2, punctuation="skip") == "in portions"


@pytest.mark.parametrize("name", WITH_TEXT)
def test_the_same_file_lends_its_text_to_all_portions(check, name):
    for rng, text in cases(1, sentences=36):
        texts = recut(rng, text), text, text[:20] + recut(rng, text[20:])
        assert check(name, *(WITH_TEXT[name](rng, own) for own in texts)) == "in portions"


@pytest.mark.parametrize("name", WITH_TEXT)
def test_respelled_text(check, name):
    found = [
        check(
            name,
            *(WITH_TEXT[name](rng, x) for x in (text, respelled(rng, text), text)),
        )
        for rng, text in cases(1)
    ]
    assert "in portions" in found


def test_two_of_three_files_that_pair_by_position_in_some_portions_only(check):
    for rng, text in cases(1):
        first = [[words[0] + words[1], *words[2:]] for words in text]
        third = [[*words[:-1], words[-1] + "q"] for words in text[:-1]] + first[-1:]
        assert check("columns", *(columns(rng, x) for x in (first, text, third))) == "at once"


@pytest.mark.parametrize("name", WITH_TEXT)
def test_open_choices(check, name):
    for rng, text in cases(1):
        files = [WITH_TEXT[name](rng, text, n_best=own) for own in (True, False, True)]
        assert check(name, *files, most=9) == "in portions"


def test_bars_that_make_a_lattice(check):
    for rng, text in cases(1):
        files = [columns(rng, text, choices=["B-PER|O", "B-LOC|I-PER"]) for _ in "ab"]
        assert check("columns", *files) == "in portions"


@pytest.mark.parametrize("name", ["conllu", "columns", "xml"])
def test_the_id_of_a_dispute_tells_apart_sentences_of_one_name(check, name):
    for rng, text in cases(1):
        files = [WITH_TEXT[name](rng, text, ids=True) for _ in "ab"]
        renamed = ([*own[:-1], re.sub(r"\bs24\b", "s2", own[-1])] for own in files)
        assert check(name, *renamed) == "in portions"


def tagged(rng, text, tags):
    return ["".join(f"{word}\t{rng.choice(tags)}\n" for word in words) + "\n" for words in text]


@pytest.mark.parametrize("level", LEVELS)
def test_each_level(check, level, monkeypatch):
    monkeypatch.setattr(cohen, "_FEW_ANNOTATORS", 8 * (level < "n"))
    for rng, text in cases(1):
        tags = ["1", "2", "2", "5"], ["2", "2.0", "7"]
        files = [tagged(rng, text[:20], tags[0]) + tagged(rng, text[20:], tags[1]) for _ in "abc"]
        assert check("columns", *files, level=level, most=0) == "in portions"


@pytest.mark.parametrize(
    ("dialect", "reading"), [("old_doccano", "in portions"), ("label_studio", "at once")]
)
def test_exports_that_name_their_annotators(check, dialect, reading):
    for rng, text in cases(1, sentences=18):
        write = partial(jsonl, rng, text, dialect=getattr(export_writers, dialect))
        lines = ["".join(own) for own in zip(*(write(who=who) for who in "123"), strict=True)]
        assert check("jsonl", lines, most=5) == reading
        assert check("jsonl", write(who="1"), write(who="1"), size=1200, most=0) == "in portions"


def test_an_annotator_who_joins_an_export_late(check):
    for rng, text in cases(1):
        a, b, c = (jsonl(rng, text, dialect=export_writers.old_doccano, who=x) for x in "123")
        lines = ["".join(own) for own in zip(a, b, [""] * 20 + c[20:], strict=True)]
        assert check("jsonl", lines, most=0) == "at once"


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize("change", ["shuffled", "gap"])
def test_another_order_or_a_gap(check, name, change):
    for rng, text in cases(1):
        one, other = (EVERY[name](rng, text) for _ in "ab")
        if change == "shuffled":
            one[3], one[20] = one[20], one[3]
        else:
            del one[12], other[15]
        assert check(name, one, other, most=0) == "at once"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("conllu", "\tX\t", " X\t"),
        ("conllu", "\t0\t", "\t99\t"),
        ("columns", "\tO\n", "\n"),
        ("jsonl", '"text":', '"text"'),
        ("xml", "</F>", "</G>"),
    ],
)
def test_an_error_keeps_its_line(check, name, old, new):
    for rng, text in cases(1):
        one, other = (EVERY[name](rng, text) for _ in "ab")
        at = max(number for number, own in enumerate(other) if old in own)
        other[at] = other[at].replace(old, new, 1)
        assert check(name, one, other) == "error"


def test_errors_that_only_the_whole_shows(check):
    for rng, text in cases(1):
        files = [tagged(rng, text[:20], "12") + tagged(rng, text[20:], "3xy") for _ in "ab"]
        assert check("columns", *files, level="interval") == "error"
        assert check("columns", *files, layers="none") == "error"
        assert check("columns", files[0]) == "error"


@pytest.fixture
def project(write):
    def folders(**files_by_annotator):
        for annotator, files in files_by_annotator.items():
            for name, sentences in files.items():
                path = write(f"project/{annotator}/{name}", as_file(sentences))
        return path.parent.parent

    return folders


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.parametrize("reading", ["in portions", "file by file"])
def test_folders_with_a_lacking_file_and_a_gap(project, name, reading):
    for rng, text in cases(1, sentences=36):
        parts = {"x": text[:24], "y": text[24:30], "z": text[30:]}
        write = partial(EVERY[name], rng, ids=False)
        files = {who: {n: write(x) for n, x in parts.items()} for who in "abc"}
        del files["a"]["y"], files["b"]["z"][-1]
        size = SIZES[name] * (1 if reading == "in portions" else 100)
        assert streams(project(**files), size, most=30, layers=LAYERS.get(name, ())) == reading


@pytest.mark.parametrize("name", ["jsonl", "columns"])
def test_documents_in_files_of_other_names(project, name):
    for rng, text in cases(1):
        one, other = (EVERY[name](rng, text) for _ in "ab")
        folder = project(a={"x": one[:9], "y": one[9:]}, b={"x": other[:15], "y": other[15:]})
        assert streams(folder) == "at once"


def test_a_table_that_seems_to_rate_words_in_one_file_only(project):
    def table(*spans):
        return [
            "sentence,start,end,label\n",
            *(f"s,{own},{'AB'[len(spans) % 2]}\n" for own in spans),
        ]

    folder = project(
        a={"x.csv": table("0,1", "1,2"), "y.csv": table("0,2")},
        b={"x.csv": table("0,1", "1,2"), "y.csv": table("0,2", "3,4")},
    )
    assert streams(folder) == "file by file"


def test_exports_that_name_one_annotator_in_some_files_only(project):
    for rng, text in cases(1, sentences=6):
        write = partial(jsonl, rng, dialect=export_writers.prodigy)
        a, b = ({"x": write(text[:3], who="1"), "y": write(text[3:], who=own)} for own in "12")
        assert streams(project(a=a, b=b), 10_000) == "error"


def test_the_first_error_of_a_folder(project):
    for rng, text in cases(1, sentences=4):
        a, b = ({name: conllu(rng, text) for name in "xy"} for _ in "ab")
        a["x"][0] = a["x"][0].replace("\t0\t", "\t99\t")
        b["y"][0] = b["y"][0].replace("\t", " ", 1)
        assert streams(project(a=a, b=b)) == "error"


@pytest.fixture
def two_files(write):
    rng, text = cases(1, sentences=30)[0]
    return [
        write(name, as_file(columns(rng, x))) for name, x in (("a", text), ("b", recut(rng, text)))
    ]


def test_standard_input(two_files, monkeypatch):
    def run():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(two_files[0].read_bytes())))
        return agree(["-", two_files[1]], **FEW)

    with tiny_portions(400) as portions:
        found = outcome(run)[1]
    assert portions
    assert_close(found, outcome(run)[1])


def test_disputes_are_not_read_from_a_file_that_has_changed(two_files):
    with tiny_portions(400):
        result = agree(two_files, **FEW)
        two_files[1].write_text(two_files[1].read_text() + "more\tO\n")
        assert result.count_disputes("span") > 0
        with pytest.raises(InputError, match="b: has changed or moved"):
            result.disputes()


def test_threads_and_progress(two_files):
    told = []
    with tiny_portions(400), ThreadPoolExecutor(2) as pool:
        sharing = {"executor": pool, "progress": lambda *step: told.append(step)}
        serial, shared = agree(two_files, **FEW), agree(two_files, **FEW, **sharing)
        assert shared.to_dict("document") == serial.to_dict("document")
        assert shared.disputes(**sharing) == serial.disputes()
    assert {stage for stage, _, _ in told} == {"comparing", "megabytes", "disputes"}


def test_two_processes_give_the_same_bytes(two_files, tmp_path):
    def written(*more):
        page, sheet = tmp_path / "page.html", tmp_path / "disputes.csv"
        words = "agree", *two_files, "-o", page, "--disputes", sheet, *more
        assert CliRunner().invoke(main, list(map(str, words))).exit_code == 0
        return page.read_bytes(), sheet.read_bytes()

    whole = written()
    with tiny_portions(400) as portions:
        assert written("--jobs", "2") == whole
    assert portions
