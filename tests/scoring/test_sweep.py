"""`sweep`, as a function and as a command."""

import csv
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from oracle import as_frame, assert_agrees
from ranked_inputs import LISTS, random_lists, random_side

import roughevalkit
from roughevalkit import InputError, OptionError, Sweep, score, score_sets, score_tags, sweep
from roughevalkit.cli import main
from roughevalkit.inputs import loading
from roughevalkit.scoring.align import by_id

SAVED = Path(__file__).parents[1] / "saved/sweep-1.json"
OPTIONS = {"threshold": "threshold", "top-k": "top_k", "mass": "mass"}


@pytest.fixture
def table(corpora):
    return corpora / "table/hypothesis.csv", corpora / "table/reference.csv"


def assert_nested(found):
    for narrow, wide in pairwise(found.rows):
        for name, layer in wide.layers.items():
            assert narrow.mean_set_size[name] <= wide.mean_set_size[name]
            for measure, outer in layer.measures.items():
                inner = narrow.layers[name].measures[measure]
                assert outer.worst <= inner.worst <= inner.best <= outer.best
                assert inner.top == pytest.approx(outer.top, abs=1e-12)


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 6])
def test_each_row_is_a_score_and_the_bounds_nest(seed):
    random, over = Random(seed), list(OPTIONS)[seed % 3]
    hyp, ref, other = (as_frame(random_side(random, size)) for size in (4, 1, 2))
    options = [{}, {"ranked": True}, {"alt_hyp": other, "match": "overlap"}][seed // 3]
    found = sweep(hyp, ref, over=over, **options)
    for row in found.rows:
        assert row.layers == score(hyp, ref, **options, **{OPTIONS[over]: row.setting}).layers
    assert_nested(found)
    assert found.rows[-1].layers == score(hyp, ref, **options).layers


TAGS = ["O", "B-A", "I-A", "B-B"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("classes", [TAGS, list("NVAP")])
def test_weighted_tags_in_memory(seed, classes):
    random = np.random.default_rng(seed)
    hyp, ref = random.dirichlet([0.5] * 4, (3, 5)), random.integers(0, 4, (3, 5))
    found = sweep(hyp, ref, over="threshold", at=[0.4, 0.1, 0], classes=classes)
    for row in found.rows:
        alone = score_tags(hyp=hyp, ref=ref, classes=classes, threshold=row.setting)
        assert row.layers == alone.layers
        stays = (hyp >= row.setting) | (hyp == hyp.max(axis=2, keepdims=True))
        assert list(row.mean_set_size.values()) == [pytest.approx(stays.sum() / 15)]
    assert list(found.set_units.values()) == ["token"]
    assert_nested(found)


def test_label_sets_in_memory():
    hyp, ref = [{"a": 0.7, "b": 0.2, "c": 0.1}, {"a": 0.6, "b": 0.4}], ["c", "b"]
    found = sweep(hyp, ref, over="top_k")
    assert [(x.setting, x.mean_set_size["item"]) for x in found.rows] == [(1, 1), (2, 2), (3, 2.5)]
    assert found.rows[1].layers == score_sets(hyp=hyp, ref=ref, top_k=2).layers


def test_the_set_size_of_a_list_is_its_distinct_entries_per_sentence(write):
    lists = random_lists(Random(1), [None] * 4)
    hyp, ref = (
        write(name, LISTS["conllu"]([entry for own in lists for entry in own[:most]]))
        for name, most in (("hyp", 4), ("ref", 1))
    )
    found = sweep(hyp, ref, over="top-k", at=[3, 1, 2, 3], ranked=True, layers="upos")
    assert [row.setting for row in found.rows] == [3, 1, 2]
    assert found.set_units == {"upos": "sentence"}
    for row in found.rows:
        distinct = sum(len({tuple(x[1]) for x in own[: row.setting]}) for own in lists)
        assert row.mean_set_size == {"upos": distinct / 3}


def test_an_entry_that_only_adds_weight_is_not_skipped(write):
    hyp = write("hyp", LISTS["conllu"]([("s", tags, None) for tags in ("NN", "NP", "NP", "NP")]))
    ref = write("ref", LISTS["conllu"]([("s", "NP", None)]))
    found = sweep(hyp, ref, over="top-k", ranked=True, layers="upos")
    expected = [row.layers["upos"].f.expected for row in found.rows]
    assert expected == pytest.approx([1 / 2, 3 / 4, 5 / 6, 7 / 8])


def test_the_input_is_read_and_aligned_once(table, monkeypatch):
    calls = Counter()

    def counted(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: calls.update([name]) or real(*args))

    counted(loading, "parse")
    counted(by_id, "align_by_id")
    assert len(sweep(*table, over="threshold").rows) == 4
    assert calls == {"parse": 2, "align_by_id": 1}


def test_folders_are_swept_as_they_are_scored(table, write, tmp_path):
    for name in "abc":
        write(f"ref/{name}.csv", table[1].read_text())
    for name in "ab":
        write(f"hyp/{name}.csv", table[0].read_text())
    folders = tmp_path / "hyp", tmp_path / "ref"
    with ThreadPoolExecutor(2) as pool:
        found = sweep(*folders, over="mass", at=[0.5, 1], executor=pool)
    for row in found.rows:
        alone = score(*folders, mass=row.setting)
        assert row.layers == alone.layers
    assert found.warnings == alone.warnings != ()
    assert [row.mean_set_size["item"] for row in found.rows] == [1.25, 1.75]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"over": "size"}, "over is 'size'"),
        ({"over": "mass", "mass": 0.5}, "mass is what the sweep varies"),
        ({"over": "top-k", "at": [1, 2.5]}, "top_k is 2.5"),
        ({"over": "threshold", "at": []}, "give one number or more"),
        ({"over": "threshold", "at": "0.1"}, "threshold is '0.1'"),
        ({"over": "threshold", "measure": "error"}, "needs --universe"),
        ({"over": "threshold", "layers": "las"}, "no layer 'las'"),
    ],
)
def test_wrong_usage(table, options, message):
    with pytest.raises(OptionError, match=message):
        sweep(*table, **options)


def test_a_saved_sweep_opens(table):
    data = json.loads(SAVED.read_text())
    saved, now = Sweep.from_dict(data), sweep(*table, over="threshold", at=[0.5, 0.2])
    assert Sweep.from_dict(json.loads(json.dumps(now.to_dict()))) == now
    assert str(saved).split("Read as")[0] == str(now).split("Read as")[0]
    for fault in ({"schema": 2}, {"rows": []}, {"measure": "error"}, {"over": "size"}):
        with pytest.raises(InputError):
            Sweep.from_dict(data | fault)


def test_the_figure_shows_the_rows_from_the_narrowest(table):
    found = sweep(*table, over="threshold", at=[0.2, 0.5], measure="recall")
    scores, size, decided = roughevalkit.plot_sweep(found).axes
    rows = [row.layers["item"] for row in found.rows[::-1]]
    assert {x.get_label(): list(x.get_ydata()) for x in scores.lines} == {
        end: [100 * getattr(row.recall, end) for row in rows] for end in ("worst", "top", "best")
    }
    assert [label.get_text() for label in size.get_xticklabels()] == ["0.5", "0.2"]
    assert list(size.lines[0].get_ydata()) == [1.25, 1.75]
    assert list(decided.lines[0].get_ydata()) == [100 * row.decision.value for row in rows]


def test_the_command_writes_every_format(table, tmp_path):
    def run(*more):
        arguments = ["sweep", *table, "--over", "top-k", "--at", "1,2", *more]
        ran = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert ran.exit_code == 0, ran.output
        return ran.stdout

    found = sweep(*table, over="top-k", at=[1, 2])
    assert json.loads(run("--format", "json")) == found.to_dict()
    rows = list(csv.DictReader(run("--format", "csv").splitlines()))
    assert [float(row["f_best"]) for row in rows] == found.to_frame()["f_best"].tolist()
    for name in ("terminal", "markdown", "latex"):
        assert "85.71" in run("--format", name)
    assert "85.71" in found._repr_html_()
    run("--plot", tmp_path / "sweep.svg")
    assert "top-k" in (tmp_path / "sweep.svg").read_text()


def test_seven_submissions_as_weighted_tags(shared):
    expected = json.loads((shared / "data/expected.json").read_text())["weighted_tags"]

    def tags(path):
        parts = path.read_text().replace("\r", "").strip().split("\n")
        sentences = [[]]
        for line in parts:
            sentences[-1].append(line.split()[-1]) if line.strip() else sentences.append([])
        return list(filter(None, sentences))

    gold = shared / "data" / expected["ref"]
    others = ("gold", "crowd-alternatives")
    systems = [tags(x) for x in sorted(gold.parent.glob("*.conll")) if x.stem not in others]
    hyp = [list(map(Counter, zip(*own, strict=True))) for own in zip(*systems, strict=True)]
    found = sweep(hyp, tags(gold), over="threshold", at=[x["threshold"] for x in expected["rows"]])
    for row, wanted in zip(found.to_dict()["rows"], expected["rows"], strict=True):
        figures = {"threshold": row["setting"], "mean_set_size": row["mean_set_size"]["span"]}
        assert_agrees(row["layers"]["span"] | figures, wanted)
