"""The benchmark's command on its smallest sets, and its verdicts."""

import json
import math

import paper_tables
import pytest
from paper_figures import PUBLISHED, TABLE_1, TABLE_2
from paper_protocol import Measured, instance_task, label_task, measure


def off_the_paper(name, **shifts):
    paper = PUBLISHED[name]._asdict()
    figures = {key: paper[key] + shifts.get(key, 0) for key in ("cr", "single_cr", "cp")}
    return Measured(**figures, bagged_cr=0, concordant=0, undefined=0)


def test_the_command_reproduces_the_smallest_set(shared, capsys):
    assert paper_tables.main(["labor"]) == 0
    assert "1 of 1 sets are within tolerance" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("load", "name"), [(instance_task, "heart-statlog"), (label_task, "iris"), (label_task, "wine")]
)
def test_one_repetition_is_within_tolerance(shared, load, name):
    ours = measure(load(shared / "data" / "ranking", name), repeats=1)
    assert paper_tables.misses(name, ours) == []


def test_every_set_loads_whole(shared):
    folder = shared / "data" / "ranking"
    schema = json.loads((folder / "instance" / "schema.json").read_text())
    assert schema.keys() == TABLE_1.keys()
    assert {path.stem for path in folder.glob("label/*.csv")} == TABLE_2.keys()
    for name, stated in schema.items():
        task = instance_task(folder, name)
        assert task.features.shape == (stated["rows"], stated["attributes"])
        assert task.features.isna().to_numpy().sum() == stated["missing_cells"]
        assert set(task.targets) == {0, 1}


@pytest.mark.parametrize(
    ("name", "shifts", "missed"),
    [
        ("iris", {"cr": 0.029, "single_cr": -0.029, "cp": -0.014}, []),
        ("iris", {"cr": 0.031, "single_cr": -0.031, "cp": -0.016}, ["cr", "single_cr", "cp"]),
        ("mushroom", {"cr": -0.014, "single_cr": -0.016, "cp": 0.19}, ["single_cr"]),
        ("labor", {"cr": -0.09, "single_cr": -0.11}, ["single_cr"]),
        ("sonar", {"cr": 0.25, "single_cr": 0.25}, ["cr"]),
        ("sonar", {"cr": math.nan}, ["cr"]),
    ],
)
def test_tolerances(name, shifts, missed):
    found = paper_tables.misses(name, off_the_paper(name, **shifts))
    assert [text.split()[0] for text in found] == missed


def test_a_miss_fails_the_command(write, tmp_path, monkeypatch, capsys):
    write("data/ranking/label/iris.csv", "A1,rank_1,rank_2\n0,1,2\n")
    monkeypatch.setenv("ROUGHEVALKIT_SHARED", str(tmp_path))
    monkeypatch.setattr(paper_tables, "measure", lambda *_: off_the_paper("iris", cr=-0.5))
    assert paper_tables.main(["iris"]) == 1
    assert "FAILS: cr is not within 0.03" in capsys.readouterr().out


@pytest.mark.parametrize(("arguments", "message"), [(["irsi"], "none of"), ([], "must name a")])
def test_usage_errors(arguments, message, monkeypatch, capsys):
    monkeypatch.delenv("ROUGHEVALKIT_SHARED", raising=False)
    with pytest.raises(SystemExit, match="2"):
        paper_tables.main(arguments)
    assert message in capsys.readouterr().err
