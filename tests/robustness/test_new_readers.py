"""Mutants of the decisions file, weighted cells, decision tables and each kind of JSON Lines."""

from random import Random

import export_writers
import pytest
from long_corpora import as_file, columns, jsonl, random_text
from robustness.mutants import mutants
from robustness.trials import CORPORA, check_result, sample, sound_or_refused

from roughevalkit import consistency, resolve, score


def accepted(write, data, run, edited):
    """`run` is given each mutant. Some must pass, and some be refused."""
    passed = 0
    for edits, mutant in mutants(data, Random(0), edited):
        print(edits)
        with sound_or_refused(path := write("mutant", mutant)):
            run(path)
            passed += 1
    return 0 < passed < edited + 6


@pytest.fixture
def decided(tmp_path):
    def run(path):
        (gold := tmp_path / "gold.jsonl").unlink(missing_ok=True)
        return resolve(CORPORA / "project/export.json", gold, decisions=path, decide_at=1)

    return run


def test_decisions(write, decided):
    assert accepted(write, sample("project/decisions.csv"), decided, 16)


def test_a_decisions_file_that_is_cut_off_inside_a_decision(write, decided):
    data = sample("project/decisions.csv")
    cut = data[: data.index(b",A B,") + 2]
    (said,) = (own for own in decided(write("cut.csv", cut)).warnings if "row is shorter" in own)
    assert said.endswith(f"(line {len(cut.splitlines())})")


def test_weighted_cells(write):
    rng = Random(0)
    text, cells = random_text(rng, 4), ["B-PER:0.75|O:0.25", "B-LOC:2|I-PER:1"] * 3
    hyp, ref = as_file(columns(rng, text, choices=cells)), write("r", as_file(columns(rng, text)))
    assert ":" in hyp
    assert accepted(write, hyp.encode(), lambda x: check_result(score(x, ref, weighted=True)), 32)


def test_decision_tables(write):
    def run(path):
        assert consistency(path, decision="rose", reducts=True).to_dict()["layers"]["table"]

    assert accepted(write, sample("audit/loaves.csv"), run, 32)


@pytest.mark.parametrize(
    "dialect", ["triples", "old_doccano", "prodigy", "spacy", "pairs", "pieces", "minimal"]
)
def test_json_lines(write, dialect):
    rng, writer = Random(0), getattr(export_writers, dialect)
    data = as_file(jsonl(rng, random_text(rng, 3), dialect=writer, who=1)).encode()
    ref = write("ref", data)
    assert accepted(write, data, lambda path: check_result(score(path, ref)), 16)
