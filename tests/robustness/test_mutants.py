"""Damaged files give a sound result, or an error that names them."""

from random import Random

import pytest
from robustness import trials
from robustness.mutants import mutants
from robustness.trials import PAIRS, RANKING_PAIRS, sample

import roughevalkit
from roughevalkit.formats.rankings import FORMATS
from roughevalkit.formats.registry import format_names


@pytest.fixture
def damaged(write):
    """Gives the path of each mutant of some bytes. A failure prints the last one's edits."""

    def paths(data, random, edited):
        for edits, mutant in mutants(data, random, edited):
            print(edits)
            yield write("mutant", mutant)

    return paths


@pytest.mark.parametrize("name", PAIRS)
def test_annotations(write, damaged, name):
    hyp, ref = map(write, ("hyp", "ref"), map(sample, PAIRS[name]))
    random = Random(name)
    assert roughevalkit.score(hyp, ref).layers
    for path in damaged(hyp.read_bytes(), random, 8):
        trials.try_reading(path)
        trials.try_scoring(path, hyp, ref, random)


def test_a_file_of_both_sides(damaged):
    for path in damaged(sample("entities/both.conll"), Random(0), 24):
        with trials.sound_or_refused(path):
            trials.check_result(roughevalkit.score(path))


@pytest.mark.parametrize("name", RANKING_PAIRS)
def test_rankings(write, damaged, name):
    pred, truth = map(write, ("pred", "truth"), map(sample, RANKING_PAIRS[name]))
    random = Random(name)
    for path in damaged(pred.read_bytes(), random, 16):
        trials.try_ranking(path, truth, random)


@pytest.mark.parametrize(
    "text", [b"# labels, merged\nplace,LOC\nperson\tPER\ngroup;ORG\n", b'{"place": "LOC", "a": 1}']
)
def test_label_maps(corpora, damaged, text):
    pair = corpora / "table/hypothesis.csv", corpora / "table/reference.csv"
    for path in damaged(text, Random(0), 32):
        with trials.sound_or_refused(path):
            trials.check_result(roughevalkit.score(*pair, label_map=path))


@pytest.mark.parametrize("name", PAIRS | RANKING_PAIRS)
def test_every_format_is_forced_on_every_sample(write, name):
    path, random = write("sample", sample((PAIRS | RANKING_PAIRS)[name][0])), Random(name)
    for input_format in (None, *format_names()):
        trials.try_reading(path, input_format=input_format)
    for input_format in (None, *FORMATS):
        trials.try_ranking(path, path, random, input_format=input_format)
