"""Small files that are scored together give what they give one by one."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest import mock

import pytest
from long_corpora import as_file, columns, conllu, jsonl, random_text, recut, respelled, xml
from seeds import seeds
from tiny_portions import assert_close

from roughevalkit import RoughEvalError, score
from roughevalkit.inputs import small_files
from roughevalkit.streaming import joining

WRITERS = {"conllu": conllu, "columns": partial(columns, ids=True), "xml": xml, "jsonl": jsonl}


@pytest.fixture
def check(write):
    """Takes the files of the hypothesis and of the reference. Says whether they were joined."""

    def outcome(folders, options):
        try:
            return score(*folders, **options).to_dict()
        except RoughEvalError as fault:
            return {"error": str(fault)}

    def are_joined(*sides, **options):
        for side, files in zip("hr", sides, strict=False):
            paths = [write(f"{side}/{number:02}", own) for number, own in enumerate(files)]
        folders = [paths[0].parent.with_name(side) for side in "hr"[: len(sides)]]
        alone, joined, together = outcome(folders, options), [], joining._together

        def counted(*given):
            joined.append(together(*given))
            return joined[-1]

        with (
            mock.patch.object(small_files, "FEWEST", 2),
            mock.patch.object(joining, "_together", counted),
        ):
            assert_close(outcome(folders, options), alone)
        return bool(joined)

    return are_joined


def texts(usual):
    """Five files of two sentences. Each counts its ids from 1, and the first two are equal."""
    for rng in map(random.Random, seeds(usual)):
        files = [random_text(rng, 2) for _ in range(4)]
        yield rng, [files[0][:1], *files]


def written(name, rng, files, **options):
    return [as_file(WRITERS[name](rng, own, **options)) for own in files]


@pytest.mark.parametrize("name", WRITERS)
def test_scores_and_warnings(check, name):
    for rng, files in texts(2):
        files = files[name == "jsonl" :]
        hyp, ref = (written(name, rng, files) for _ in "hr")
        hyp[2:] = [re.sub("(?<=-)PER|GN", lambda x: x[0].lower(), own) for own in hyp[2:]]
        assert check(hyp, ref)


@pytest.mark.parametrize("name", ["conllu", "xml"])
def test_retokenised_text_and_n_best_lists(check, name):
    for rng, files in texts(1):
        hyp = written(name, rng, [recut(rng, own) for own in files], n_best=True)
        hyp = [re.sub("# weight.*\n", "", own) for own in hyp]
        assert check(hyp, written(name, rng, files))


@pytest.mark.parametrize("name", WRITERS)
def test_a_sentence_in_the_wrong_file_is_not_found(check, name):
    for rng, files in texts(1):
        moved = [*files[:-2], files[-2] + files[-1][:1], files[-1][1:]]
        assert not check(written(name, rng, moved), written(name, rng, files))


@pytest.mark.parametrize("name", WRITERS)
def test_respelled_text_and_a_broken_file(check, name):
    for rng, files in texts(1):
        hyp, ref = written(name, rng, [respelled(rng, x) for x in files]), written(name, rng, files)
        check(hyp, ref)
        hyp[3] = hyp[3][:-9] + "\nx"
        assert not check(hyp, ref)


def test_equal_records_of_two_files_stay_two(check):
    for rng, files in texts(1):
        assert not check(*(written("jsonl", rng, files) for _ in "hr"))


def test_files_that_hold_both_sides_with_workers(check):
    for rng, files in texts(1):
        both = [re.sub(r"\t(.*)", r"\t\1\tO", own) for own in written("columns", rng, files)]
        with ThreadPoolExecutor(2) as pool:
            assert check(both, executor=pool)


@pytest.mark.parametrize("opening", ["-DOCSTART- O\n\n", "# note\n"])
@pytest.mark.parametrize("lines", ["token tag\nc N\nd V\n", '"c" "N"\n"d" "V"\n'])
def test_a_header_or_quotes_after_a_boundary_or_a_comment(check, opening, lines):
    hyp = [opening + "a N\nb V\n", opening + lines]
    assert not check(hyp, [own.replace("V", "N") for own in hyp])
