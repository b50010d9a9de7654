"""Real analyses of English and Kazakh, with the files of their annotators."""

import json

import pytest

import roughevalkit


@pytest.fixture(scope="module")
def data(shared):
    return shared / "data"


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "expected.json").read_text())


def test_units_and_readings_are_those_of_the_stream_parser(data, expected):
    assert expected["cohorts"]
    for case in expected["cohorts"]:
        inventory = roughevalkit.read(data / case["file"]).inventory
        keys = ("units", "readings", "ambiguous_units")
        assert [inventory[key] for key in keys] == [case[key] for key in keys], case["file"]


def test_bounds_are_those_of_a_direct_count(data, expected):
    assert expected["readings"]
    for case in expected["readings"]:
        layer = roughevalkit.score(data / case["hyp"], data / case["ref"]).layers[case["layer"]]
        for measure, units in ((layer.precision, "hypothesis"), (layer.recall, "reference")):
            right = [value * case[f"{units}_units"] for value in (measure.worst, measure.best)]
            assert right == pytest.approx([case["worst_right"], case["best_right"]])
        unmet = 1 - case["best_right"] / case["hypothesis_units"]
        assert layer.statistics["no_right_reading"] == pytest.approx(unmet)


@pytest.mark.parametrize(
    ("hyp", "ref", "annotators"),
    [
        *(
            (f"apertium/{text}.ambiguous.txt", f"{text}.consensus.txt", f"{text}.handtagged.*")
            for text in ("algeria1", "caucasus1", "sunday1")
        ),
        ("cg3/makhambet.system.cg", "makhambet.gold.cg", "makhambet.annotator-*"),
    ],
)
def test_all_annotators_at_once_accept_more_than_one(data, hyp, ref, annotators):
    hyp = data / hyp
    ref, others = hyp.with_name(ref), sorted(hyp.parent.glob(annotators))
    assert len(others) > 1
    alone = roughevalkit.score(hyp, ref)
    together = roughevalkit.score(hyp, ref, alt_ref=others)
    for name, layer in together.layers.items():
        assert layer.exact
        assert alone.layers[name].f.worst <= layer.f.worst < layer.f.best
        assert alone.layers[name].f.best <= layer.f.best
    for other in others:
        own = roughevalkit.score(other, ref, alt_ref=others)
        assert own.layers["reading"].precision.worst == 1
    first, *rest = others
    ensemble = roughevalkit.score(first, ref, alt_hyp=rest).layers["reading"].f
    assert ensemble.worst <= roughevalkit.score(rest[-1], ref).layers["reading"].f.best
    assert ensemble.best >= roughevalkit.score(first, ref).layers["reading"].f.best
