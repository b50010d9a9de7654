"""`roughevalkit agree`."""

import csv
import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from roughevalkit.agreement.result import AgreementResult

TESTS = Path(__file__).parent.parent
SCHEMA = json.loads((TESTS.parent / "schemas/agreement.schema.json").read_text())
EVERY_BREAKDOWN = "--by label --by annotator --by document --by pair".split()


@pytest.fixture
def export(corpora):
    return corpora / "project/export.json"


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_kept(saved, now):
    """Keys may be added."""
    if isinstance(saved, dict):
        for key in saved:
            assert_kept(saved[key], now[key])
    elif isinstance(saved, list):
        for one, other in zip(saved, now, strict=True):
            assert_kept(one, other)
    else:
        assert now == pytest.approx(saved)


def test_the_saved_json_is_still_written(run, export):
    saved = json.loads((TESTS / "saved/agreement-1.json").read_text())
    now = json.loads(
        run("agree", export, "--by", "document", "--resamples", 0, "--format", "json").stdout
    )
    for data in (saved, now):
        jsonschema.validate(data, SCHEMA)
    assert now["coverage"] == {"1": 1, "2": 1, "3": 11 / 12}
    del saved["signature"], saved["inputs"]
    assert_kept(saved, now)


def test_the_saved_disputes_are_still_written(run, export, tmp_path, monkeypatch):
    """People fill such files in, so their ids and letters must last."""
    monkeypatch.chdir(tmp_path)
    assert run("agree", export, "--disputes", "disputes.csv").exit_code == 0
    assert rows("disputes.csv") == rows(TESTS / "saved/disputes-1.csv")
    assert Path("disputes.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")


@pytest.mark.parametrize("name", ["terminal", "json", "csv", "markdown", "latex", "html"])
@pytest.mark.parametrize(
    "given",
    [
        "project/export.json",
        "project/ratings.csv --wide --resamples 0",
        "trees/first.conllu trees/n-best.conllu",
        "entities/careful.conll entities/alternatives.conll --unlabelled --match overlap",
        "french/cautious.xml french/hasty.xml",
        "readings/analyser.txt readings/reference.txt",
        "table/hypothesis.csv table/reference.csv",
    ],
)
def test_every_format_in_and_out(run, corpora, monkeypatch, given, name):
    monkeypatch.chdir(corpora)
    ran = run("agree", *given.split(), *EVERY_BREAKDOWN, "--format", name)
    assert ran.exit_code == 0, ran.output
    assert "nominal" in ran.stdout
    assert not {"nan", "None"} & set(ran.stdout.split())
    if name == "json":
        jsonschema.validate(json.loads(ran.stdout), SCHEMA)


@pytest.mark.parametrize("name", ["json", "csv"])
def test_data_formats_do_not_look_for_disputes(run, export, monkeypatch, name):
    for method in ("disputes", "count_disputes"):
        monkeypatch.delattr(AgreementResult, method)
    assert run("agree", export, "--format", name).exit_code == 0


def test_annotators_are_named_by_stem_or_by_name(run, tables):
    def names(*given):
        return json.loads(run("agree", *given, "--format", "json").stdout)["annotators"]

    assert names(*tables) == ["hyp", "ref"]
    assert names(f"z={tables[0]}", tables[1]) == ["ref", "z"]
    assert "both named 'ref'" in run("agree", f"ref={tables[0]}", tables[1]).stderr


@pytest.mark.parametrize("flag", ["-o", "--disputes"])
def test_an_input_is_not_overwritten(run, tables, tmp_path, flag):
    hyp, ref = tables
    (tmp_path / "folder").mkdir()
    inside = Path(shutil.copy(hyp, tmp_path / "folder"))
    for given, target in [(hyp, hyp), (f"a={hyp}", hyp), (inside.parent, inside)]:
        before = target.read_bytes()
        ran = run("agree", given, ref, flag, target)
        assert (ran.exit_code, target.read_bytes()) == (2, before)
        assert "would overwrite an input" in ran.stderr


def test_decisions_are_not_overwritten(run, export, tmp_path):
    path = tmp_path / "disputes.csv"
    for _ in range(2):
        assert run("agree", export, "--disputes", path).exit_code == 0
    filled = path.read_bytes().replace(b",,A: ", b",B,A: ", 1)
    path.write_bytes(filled)
    assert "would overwrite its decisions" in run("agree", export, "--disputes", path).stderr
    assert path.read_bytes() == filled


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--disputes a.csv -o ./a.csv", "both name a.csv"),
        ("--disputes a.xlsx", "ends in .csv"),
        ("--match include", "'include' is not one of"),
        ("--confidence 95", "confidence is 95"),
    ],
)
def test_wrong_usage(run, export, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    ran = run("agree", export, *flags.split())
    assert (ran.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in ran.stderr
