import csv
import io
import json
import os
import pty
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

import roughevalkit
from roughevalkit.cli import main

SAMPLE = ["decisive", "hasty", "cautious", "hedging"]


@pytest.fixture
def inputs(corpora):
    ref, *systems = (str(corpora / f"french/{name}.xml") for name in ["reference", *SAMPLE])
    return ["--ref", ref, *systems, "--resamples", "200"]


def run(*arguments):
    return CliRunner().invoke(main, ["campaign", *map(str, arguments)], catch_exceptions=False)


def test_json_is_that_of_the_library(inputs):
    data = json.loads(run(*inputs, "--format", "json").stdout)
    assert data == roughevalkit.campaign(inputs[2:6], inputs[1], resamples=200).to_dict()
    assert data["order"]["confident"] == [["cautious", "hasty"], ["decisive", "hasty"]]
    assert data["systems"]["hasty"] == roughevalkit.score(inputs[3], inputs[1]).to_dict()


@pytest.mark.parametrize("output_format", ["terminal", "json", "csv", "markdown", "latex", "html"])
def test_saved_json_renders_the_same(inputs, tmp_path, output_format):
    run(*inputs, "-o", tmp_path / "saved.json")
    flags = ["--format", output_format, "--by", "label", "--by", "choices"]
    again = run("--from", tmp_path / "saved.json", *flags)
    assert (again.exit_code, again.stdout) == (0, run(*inputs, *flags).stdout)
    assert "hedging" in again.stdout


def without_added_keys(new, old):
    if isinstance(old, dict):
        return {key: without_added_keys(new[key], own) for key, own in old.items()}
    if isinstance(old, list):
        return [without_added_keys(*pair) for pair in zip(new, old, strict=True)]
    return new


def test_a_campaign_saved_by_the_first_version_opens_whole(corpora):
    saved = corpora.parent / "tests/saved/campaign-1.json"
    stored, again = json.loads(saved.read_text()), run("--from", saved, "--format", "json")
    # That version saved no `settings`, so they are read from each signature, and no `inputs`.
    for result in stored["systems"].values():
        result["settings"] = {"alpha": 0.5, "unlabelled": False, "ref_alternatives": "accept"}
        result["inputs"] = []
    assert without_added_keys(json.loads(again.stdout), stored) == stored


def test_one_seed_gives_the_same_bytes_in_two_processes(inputs, tmp_path):
    for name in "12":
        command = [sys.executable, "-m", "roughevalkit", "campaign", *inputs, "-o", f"{name}.html"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": name}, check=True)
    assert (tmp_path / "1.html").read_bytes() == (tmp_path / "2.html").read_bytes()


def test_a_broken_submission_sets_the_status_and_spares_the_others(inputs, write):
    ran = run(*inputs, write("broken.xml", "<Document><Sentence>"), "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(ran.stdout)))
    assert ran.exit_code == 1
    assert [bool(row["failure"]) for row in rows] == [False] * 4 + [True]
    assert "error: broken is not scored" in ran.stderr


def test_a_system_can_be_named(inputs, tmp_path):
    shutil.copy(inputs[2], tmp_path / "lr=0.1.xml")
    ran = run(*inputs[:2], f"a_b&c={inputs[3]}", tmp_path / "lr=0.1.xml", "--format", "json")
    assert json.loads(ran.stdout)["order"]["confident"] == [["lr=0.1", "a_b&c"]]
    own = tmp_path / "lr=0.1.xml"
    assert run(*inputs[:2], f"x={own}", "-o", own).exit_code == 2


@pytest.mark.parametrize(
    ("extension", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_figures_are_saved(inputs, tmp_path, extension, start):
    run(*inputs, "--figures", tmp_path / "new", "--figure-format", extension)
    CliRunner().invoke(
        main, ["score", inputs[4], inputs[1], "--plot", f"{tmp_path}/new/one.{extension}"]
    )
    saved = sorted((tmp_path / "new").iterdir())
    assert [path.stem for path in saved] == ["leaderboard", "one", "order", "pps"]
    assert all(path.read_bytes().startswith(start) for path in saved)


def test_thirty_systems_fit_80_columns(inputs):
    systems = [f"system-number-{n}={inputs[2 + n % 4]}" for n in range(30)]
    lines = run(*inputs[:2], *systems, "--resamples", 20, "--by", "label").stdout.splitlines()
    assert max(map(len, lines)) <= 80


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(inputs, tmp_path):
    flags = [flag for by in ("layer", "label", "choices") for flag in ("--by", by)]
    run(*inputs, f"a_b&c%$#\\{{={inputs[4]}", *flags, "-o", tmp_path / "report.tex")
    (tmp_path / "main.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{report}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main.tex"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert ran.returncode == 0, ran.stdout


def test_progress_shows_on_a_terminal_only(inputs):
    command = [sys.executable, "-m", "roughevalkit", "campaign", *inputs, "--format", "json"]
    reading, terminal = pty.openpty()
    ran = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    assert b"scoring" in os.read(reading, 100_000)
    assert json.loads(ran.stdout)["resamples"] == 200
    assert run(*inputs).stderr == ""
    os.close(reading), os.close(terminal)


@pytest.mark.parametrize(
    "arguments", [[], ["--ref", "gold"], ["--from", "saved.json", "--seed", "1"]]
)
def test_wrong_usage(arguments):
    assert run(*arguments).exit_code == 2


@pytest.mark.parametrize(
    "content", ["{", "[]", pytest.param("1" * 5000, id="digits"), '{"schema": 99}', '{"schema": 1}']
)
def test_what_is_no_saved_campaign_is_refused(write, content):
    ran = run("--from", write("saved.json", content))
    assert ran.exit_code == 1
    assert "saved.json" in ran.stderr


@pytest.fixture
def two_layers(write):
    """Only `odd` has the label Z, and that in the layer `topic`."""
    rows = "sentence,layer,label\n1,mood,A\n1,topic,B\n2,topic,{}\n".format
    ref, same, odd = (
        write(f"{n}.csv", rows(x)) for n, x in zip(("ref", "same", "odd"), "BBZ", strict=True)
    )
    return ["--ref", ref, same, odd, "--resamples", "10"]


def test_warnings_on_other_layers_are_kept_but_not_printed(two_layers, tmp_path):
    warning, saved = "only the hypothesis uses the label", tmp_path / "saved.json"
    assert warning in run(*two_layers, "--layer", "topic").stderr
    assert warning not in run(*two_layers, "--layer", "mood", "-o", saved).stderr
    assert warning in json.loads(saved.read_text())["systems"]["odd"]["warnings"][0]
    page = run("--from", saved, "--format", "html")
    assert (warning in page.stdout, warning in page.stderr) == (True, False)
    assert warning in run("--from", saved, "--by", "layer").stderr


def test_a_map_entry_that_one_system_uses_is_used(two_layers, write):
    said = run(*two_layers, "--map", write("map.csv", "Z,B\nQ,B\n")).stderr
    assert said.count("the label map renames") == said.count("renames 'Q', which") == 1


@pytest.mark.parametrize("output_format", ["terminal", "markdown", "latex", "html"])
def test_the_report_says_how_the_inputs_were_read(two_layers, output_format):
    text = " ".join(run(*two_layers, "--format", output_format).stdout.split())
    assert all(part in text for part in ("Read as table", "the reference ", "odd (2 sentences"))


def test_json_lists_the_reference_once_and_then_each_system(two_layers):
    read = json.loads(run(*two_layers, "--layer", "topic", "--format", "json").stdout)["inputs"]
    assert [(x["system"], x["side"], x["format"]) for x in read] == [
        (None, "reference", "table"),
        ("same", "hypothesis", "table"),
        ("odd", "hypothesis", "table"),
    ]


def test_the_size_of_a_batch_of_resamples_changes_no_digit(inputs, monkeypatch):
    whole = run(*inputs, "--format", "json").stdout
    monkeypatch.setattr("roughevalkit.campaigns.resampling._CELLS_PER_BATCH", 1000)
    assert run(*inputs, "--format", "json").stdout == whole
