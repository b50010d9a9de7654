import doctest
import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import roughevalkit
from roughevalkit import InputError, Result
from roughevalkit.render.records import to_json
from roughevalkit.render.scores import score_blocks
from roughevalkit.render.terminal import to_terminal

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "schemas/result.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)
GONE = object()


@pytest.fixture
def saved():
    return json.loads((ROOT / "tests/saved/result-1.json").read_text())


@pytest.fixture
def french(corpora):
    files = corpora / "french/cautious.xml", corpora / "french/reference.xml"
    return roughevalkit.score(*files, universe=9000, by=["file", "arguments"])


def test_the_schema_is_one():
    assert Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(SCHEMA)


@pytest.mark.parametrize("name", ["french", "label_sets", "inexact"])
def test_real_results_are_valid_and_open_again(request, name):
    result = request.getfixturevalue(name)
    data = json.loads(to_json(result.to_dict()))
    assert list(VALIDATOR.iter_errors(data)) == []
    assert Result.from_dict(data) == result


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("schema", 2),
        ("signature", GONE),
        ("warnings", [1]),
        ("files", {"a": {"item": {}}}),
        ("layers.item.exact", "yes"),
        ("layers.item.f.best", 88.9),
        ("layers.item.f.top", GONE),
        ("layers.item.recall.worst", None),
        ("layers.item.counts.matched", -1),
        ("layers.item.decision.classes", 1.5),
        ("layers.item.statistics.coverage", "1"),
        ("layers.item.labels", GONE),
        ("layers.item.labels.cat.alpha_tp", GONE),
    ],
)
def test_broken_results_are_invalid(saved, path, value):
    *parents, key = path.split(".")
    inner = saved
    for parent in parents:
        inner = inner[parent]
    if value is GONE:
        del inner[key]
    else:
        inner[key] = value
    assert not VALIDATOR.is_valid(saved)


def test_a_saved_result_of_version_1_keeps_opening(saved):
    assert VALIDATOR.is_valid(saved)
    result = Result.from_dict(saved)
    assert result.layers["item"].f == roughevalkit.Range(0, 0.25, 0.25, 0.5)
    assert "25.00" in to_terminal(score_blocks(result, "label"))


def test_keys_may_be_added(saved):
    before = Result.from_dict(saved)
    for part in (saved, saved["layers"]["item"], saved["layers"]["item"]["f"]):
        part["later"] = 1
    assert VALIDATOR.is_valid(saved)
    assert Result.from_dict(saved) == before


@pytest.mark.parametrize("data", [{}, [], {"schema": 2}, {"schema": 1, "layers": 3}])
def test_what_is_no_result_is_refused(data):
    with pytest.raises(InputError):
        Result.from_dict(data)


def test_the_examples_of_the_page_on_results(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile("docs/results.md", module_relative=False, encoding="utf-8")
    assert tried
    assert not failed
