"""Comparing in tiny portions equals comparing the whole files: tests, changes and warnings."""

import copy
import gzip
import hashlib
import io
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import xml_corpus
from long_corpora import as_file, columns, conllu, jsonl, random_text, recut, respelled, xml
from seeds import SCALE, seeds
from tiny_portions import same_in_portions, tiny_portions

from roughevalkit import InputError, compare
from roughevalkit.comparisons import packing, verdicts
from roughevalkit.comparisons.listing import listing_with
from roughevalkit.render.comparison import comparison_report
from roughevalkit.render.comparison_tables import Wishes

IS_THOROUGH = SCALE > 1
"""With more seeds come more formats and options, longer texts, and every layer of a treebank."""
WITH_TEXT = {"conllu": conllu, "columns": columns, "easy": xml}
WITH_TEXT |= {"passage": partial(xml, writer=xml_corpus.passage)} if IS_THOROUGH else {}
EVERY = WITH_TEXT | {"jsonl": jsonl}
SIZES = {"conllu": 1500, "columns": 330, "easy": 3000, "passage": 4500, "jsonl": 1500}
OPEN = ["B-PER|O", "B-LOC|B-PER"]


@pytest.fixture
def check(write):
    """Takes the sentences of each file. OLD may be a tuple of files, which is an ensemble."""

    def streams(name, old, new, ref, alt_ref=(), **options):
        def files(side, contents):
            return [write(f"{side}{n}.txt", as_file(own)) for n, own in enumerate(contents)]

        olds = files("old", old if isinstance(old, tuple) else [old])
        (new,), (ref, *more) = files("new", [new]), files("ref", [ref, *alt_ref])
        if name == "conllu" and not IS_THOROUGH:
            options = {"layers": "las", **options}
        run = partial(compare, olds, new, ref, alt_ref=more, resamples=20, test="one-sided")
        return same_in_portions(partial(run, **options), SIZES[name])

    return streams


def cases(sentences=24 if IS_THOROUGH else 12):
    return [(rng, random_text(rng, sentences)) for rng in map(random.Random, seeds(1))]


@pytest.mark.parametrize("name", EVERY)
def test_one_text(check, name):
    for number, (rng, text) in enumerate(cases()):
        files = (EVERY[name](rng, text, ids=number % 2) for _ in range(3))
        assert check(name, *files, match=rng.choice(["exact", "overlap"]))


@pytest.mark.parametrize("name", WITH_TEXT)
def test_retokenised_and_respelled_text(check, name):
    for rng, text in cases(24):
        writer = partial(WITH_TEXT[name], rng, ids=False)
        assert check(name, writer(recut(rng, text)), writer(recut(rng, text)), writer(text))
        if IS_THOROUGH:
            old, new = writer(respelled(rng, text)), writer(recut(rng, respelled(rng, text)))
            check(name, old, new, writer(text))


@pytest.mark.parametrize("name", WITH_TEXT if IS_THOROUGH else ["columns"])
def test_n_best_lists(check, name):
    for rng, text in cases():
        writer = partial(WITH_TEXT[name], rng, text)
        old, new = writer(n_best=True), writer(n_best=True)
        assert check(name, old, new, writer(), ranked=rng.random() < 0.5)


@pytest.mark.parametrize("name", EVERY if IS_THOROUGH else ["conllu"])
def test_an_ensemble_and_several_references(check, name):
    for rng, text in cases():
        old, other, new, ref, third = (EVERY[name](rng, text) for _ in range(5))
        rule = rng.choice(["accept", "uncertain", "vote"])
        weights = rng.choice([[2, 1, 1, 1], []])
        assert check(
            name, (old, other), new, ref, [third], ref_alternatives=rule, alt_weights=weights
        )


def test_one_resolution_of_an_uncertain_reference_holds_for_both(check, write):
    """Every portion has the same choices on the same rows, and they must not be taken as one."""
    ref = ["Ann\tB-PER|B-LOC\nin\tO\nRome\tB-LOC\n\n"] * 24
    right, wrong = (f"Ann\tB-PER\nin\tO\nRome\t{tag}\n\n" for tag in ("B-LOC", "O"))
    other = right.replace("B-PER", "B-LOC")
    old = [right] * 12 + [other] * 11 + [wrong]
    assert check("columns", old, [*old[-2::-1], right], ref, ref_alternatives="uncertain")
    for rng, text in cases():
        old, new, ref = (columns(rng, text, choices=OPEN) for _ in range(3))
        assert check("columns", old, new, ref, ref_alternatives="uncertain", order_by="bounds")


@pytest.mark.parametrize("order_by", [None, "expected"][: 1 + IS_THOROUGH])
def test_weights_at_the_end_decide_how_the_start_is_taken(check, order_by):
    for rng, text in cases():
        old, new, other, ref = (columns(rng, text, choices=OPEN * (n < 3)) for n in range(4))
        other[-1] = new[-1] = re.sub(r"\t.*\n", "\tB-PER:3|O:1\n", new[-1], count=1)
        # A vote has a top pick, though it has no weights.
        assert check("columns", (new, other, new), old, ref, weighted=True, order_by=order_by)


@pytest.mark.parametrize("name", ["columns", "jsonl"][: 1 + IS_THOROUGH])
def test_a_gap_or_another_order_is_read_whole(check, name):
    for rng, text in cases():
        old, new, ref = (EVERY[name](rng, text) for _ in range(3))
        new[1:11] = rng.choice([new[2:11], new[10:0:-1]])
        assert not check(name, old, new, ref, missing=rng.choice(["count", "skip"]))


@pytest.mark.parametrize("fault", ["lacked", "unreadable"])
def test_an_enhanced_layer_that_only_old_can_be_scored_on(check, fault):
    for rng, text in cases():
        plain = conllu(rng, text)
        good = [re.sub(r"\t(\d+)\t(\S+)\t_\t", r"\t\1\t\2\t\1:\2\t", own) for own in plain]
        bad = [re.sub(r"\t\d+:\S+\t", "\tnone\t", own, count=1) for own in good]
        new = plain if fault == "lacked" else [bad[0], *good[1:-1], bad[-1]]
        assert check("conllu", good, new, good, layers=())


@pytest.mark.parametrize(
    ("name", "old", "new"), [("conllu", "\n1\t", "\n3\t"), ("jsonl", '"text":', '"text"')]
)
def test_an_error_keeps_its_line(write, name, old, new):
    for rng, text in cases():
        good = EVERY[name](rng, text)
        bad = write("bad", as_file([*good[:-2], good[-2].replace(old, new), good[-1]]))
        files = [write("good", as_file(good))] * 2 + [bad]
        rng.shuffle(files)
        with pytest.raises(InputError) as whole:
            compare(*files)
        with tiny_portions(SIZES[name]), pytest.raises(InputError) as cut:
            compare(*files)
        assert str(cut.value).replace("at least ", "") == str(whole.value)
        assert whole.value.line > 10


@pytest.fixture
def folders(write, tmp_path):
    rng, text = cases(30)[0]
    for side in ("old", "new", "ref"):
        for name, own in (("a", text[:14]), ("b", text[14:28]), ("c", text[28:])):
            if (side, name) != ("old", "c"):
                write(f"{side}/{name}", as_file(columns(rng, own, choices=OPEN)))
    return [tmp_path / side for side in ("old", "new", "ref")]


@pytest.mark.parametrize("options", [{"average": "files"}, {"missing": "skip"}][: 1 + IS_THOROUGH])
def test_large_files_in_folders(folders, options, monkeypatch):
    def run():
        found = compare(*folders, resamples=20, test="one-sided", **options)
        # The second run, which is in portions, unpacks few labels at a time too.
        monkeypatch.setattr(verdicts, "ROWS_AT_ONCE", 1)
        return found

    assert same_in_portions(run, 330)


def test_workers_give_the_same_bytes_and_progress_is_told(folders):
    def report(**workers):
        found = compare(*folders, resamples=20, test="one-sided", progress=tell, **workers)
        with listing_with(found, tell, workers.get("executor")) as shared:
            return comparison_report(shared, Wishes(["fixed"])).text("json")

    told = {}

    def tell(stage, done, total):
        told[stage] = done == total

    with tiny_portions(330), ThreadPoolExecutor(2) as pool:
        assert report() == report(executor=pool) == report(jobs=2)
    stages = "scoring", "megabytes", "comparing", "labels of span", "listing changes"
    assert told == dict.fromkeys(stages, True)


def test_hashes_twins_and_changes_need_no_second_look_at_the_inputs(write, monkeypatch):
    monkeypatch.setattr(packing, "IN_MEMORY", 1)
    rng, text = cases()[0]
    old, ref = (as_file(columns(rng, text)).encode() for _ in range(2))

    def run():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(old)))
        files = write("new.gz", gzip.compress(ref)), write("ref", ref)
        found = compare("-", *files, resamples=20, test="one-sided")
        for file in files:
            file.unlink()
        return found

    assert same_in_portions(run, 330)
    with tiny_portions(330):
        found = run()
    hashes = [hashlib.sha256(own).hexdigest() for own in (old, ref, ref)]
    assert [own.sha256 for own in (*found.systems.values(), *found.references)] == hashes
    assert "the system 'new' has the same content as the reference" in found.warnings[-1]
    fixed = found.changes("span", "fixed")
    assert len(fixed) == found.layers["span"].fixed > 3
    assert copy.deepcopy(found).changes("span", "fixed", most=len(fixed) - 1) == fixed[:-1]


def test_weighted_tags(check):
    for rng, text in cases():
        choices = ["B-PER:3|O:1", "B-LOC:1|I-PER:2", "I-LOC:1|O:1|B-PER:1"]
        old, new, ref = (columns(rng, text, choices=choices * (n < 2)) for n in range(3))
        order_by = rng.choice([None, "pooled", "bounds"])
        assert check("columns", old, new, ref, weighted=True, order_by=order_by)


def test_labels_are_tested_in_a_file_that_alone_would_have_another_main_layer(write, tmp_path):
    header = "sentence,layer,label\n"
    rows = {x: "".join(f"{n},{x},A\n" for n in range(8)) for x in ("first", "aside")}
    for side in ("old", "new", "ref"):
        write(f"{side}/a.csv", header + rows["first"])
        write(
            f"{side}/b.csv",
            header + rows["aside"] + rows["first"].replace("A", "AB"[side == "new"]),
        )
    found = compare(*(tmp_path / side for side in ("old", "new", "ref")), resamples=200)
    label = found.layers["first"].labels["A"]
    assert (found.main_layers, label.verdict, label.differing) == (("first",), "behind", 8)
