"""`--by rule`: which rule of a Constraint Grammar left a unit with no right reading."""

import json
import random
import shutil
import subprocess
from collections import Counter

import pytest

import roughevalkit
from roughevalkit.render.explanation_rules import rule_notes
from roughevalkit.scoring import blocks

END = '"<.>"\n\t"." sent\n'


def rules_of(found):
    rows = found.by("rule")[["rule", "removed", "right_removed"]].values.tolist()
    return {rule: (removed, right) for rule, removed, right in rows}


def fates(found):
    return {fate: number for fate, number in found.rule_units.items() if number}


@pytest.fixture
def can(write):
    """Explains the readings of one word against the right ones."""

    def explain(readings, right='\t"can" v\n', **options):
        hyp, ref = (f'"<can>"\n{own}{END}' for own in (readings, right))
        return roughevalkit.explain(write("hyp.cg", hyp), write("ref.cg", ref), **options)

    return explain


@pytest.mark.parametrize(
    ("tags", "rule"),
    [
        ("REMOVE:4", "REMOVE:4"),
        ("IFF:4:name", "IFF:4:name"),
        ("SELECT:name", "SELECT:name"),
        ("SELECT:3 SELECT:9", "SELECT:9"),
        ("SELECT:3 REMOVE:2 SETPARENT:7", "REMOVE:2"),
        ("", "(no rule named)"),
    ],
)
def test_the_last_tag_removed_the_reading(can, tags, rule):
    found = can(f'\t"can" n SELECT:3\n;\t"can" v {tags}\n')
    assert rules_of(found) == {rule: (1, 1)}
    assert fates(found) == {"kept": 1, "removed": 1}


@pytest.mark.parametrize("tags", [("SELECT:3", "REMOVE:8"), ("REMOVE:8", "SELECT:3")])
def test_the_remover_may_stand_on_any_part(can, tags):
    lines = '\t"can" n\n;\t"not" adv {}\n;\t\t"can" v {}\n'.format(*tags)
    assert rules_of(can(lines, '\t"not" adv\n\t\t"can" v\n')) == {"REMOVE:8": (1, 1)}


def test_a_unit_that_keeps_another_right_reading_is_not_lost(can):
    found = can('\t"can" n\n;\t"can" v REMOVE:4\n', '\t"can" v\n\t"can" n\n')
    assert (rules_of(found), fates(found)) == ({"REMOVE:4": (1, 0)}, {"kept": 2})


def test_of_two_removers_the_later_is_blamed_if_the_trace_shows_it(can):
    lines = '\t"can" n SELECT:3\n;\t"can" v a SELECT:3 REMOVE:2\n;\t"can" v b SELECT:3\n'
    assert rules_of(can(lines, layers="pos")) == {"REMOVE:2": (1, 1), "SELECT:3": (1, 0)}
    found = can('\t"can" n\n;\t"can" v a REMOVE:2\n;\t"can" v b REMOVE:5\n', layers="pos")
    assert rules_of(found) == {
        "REMOVE:2 or REMOVE:5": (0, 1),
        "REMOVE:2": (1, 0),
        "REMOVE:5": (1, 0),
    }
    assert any("which came last" in note for note in rule_notes(found))


@pytest.mark.parametrize(
    ("lines", "fate", "note"),
    [
        ('\t"can" n\n;\t"can" adj REMOVE:4\n', "never_offered", "chain"),
        ('\t"can" n SUBSTITUTE:2\n;\t"can" adj REMOVE:4\n', "unknown", "SUBSTITUTE"),
        ('\t"can" n SELECT:4\n', "unknown", "--trace-no-removed"),
        ('\t"can" n\n', "unknown", "--trace"),
    ],
)
def test_what_the_trace_cannot_tell_is_not_blamed_on_the_analyser(can, lines, fate, note):
    found = can(lines)
    assert fates(found) == {"kept": 1, fate: 1}
    assert note in " ".join(rule_notes(found))


def test_removed_readings_are_renamed_and_matched_like_the_others(can):
    lines = '\t"can" n\n;\t"CAN" verb REMOVE:4\n'
    assert rules_of(can(lines)) == {"REMOVE:4": (1, 0)}
    assert rules_of(can(lines, ignore_case=True, label_map={"verb": "v"})) == {"REMOVE:4": (1, 1)}


def test_the_stream_of_cg_proc(write):
    hyp = (
        "^a\\/b/a\\/b<n><SELECT:3>/¬a\\/b<v><REMOVE:8:sub>+not<adv>/¬a\\/b<x><SELECT:3>$^./.<sent>$"
    )
    for name, ref in [
        ("ref.txt", "^a\\/b/a\\/b<v>+not<adv>$^./.<sent>$"),
        ("ref.cg", f'"<a/b>"\n\t"not" adv\n\t\t"a/b" v\n{END}'),
    ]:
        found = roughevalkit.explain(write("hyp.txt", hyp), write(name, ref))
        assert rules_of(found) == {"REMOVE:8:sub": (1, 1), "SELECT:3": (1, 0)}


def test_filters_folders_and_blocks(corpora, write, tmp_path, monkeypatch):
    for name in "ab":
        for side, file in (("hyp", "grammar"), ("ref", "reference")):
            write(f"{side}/{name}.cg", (corpora / f"readings/{file}.cg").read_text())
    monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 8)
    monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 0)
    found = roughevalkit.explain(tmp_path / "hyp", tmp_path / "ref")
    after_det = "REMOVE:12:no-verb-after-det"
    assert rules_of(found) == {"REMOVE:25": (2, 2), after_det: (8, 0), "SELECT:18": (4, 0)}
    assert rules_of(found.where(sentence="b.cg 3")) == {"REMOVE:25": (1, 1), after_det: (1, 0)}
    assert rules_of(found.where(word="FERRY")) == {after_det: (4, 0)}
    assert rules_of(found.where(status="missed")) == {"REMOVE:25": (2, 2)}


def test_other_inputs_are_refused(corpora):
    with pytest.raises(roughevalkit.OptionError, match="vislcg3 --trace"):
        roughevalkit.explain(corpora / "entities/both.conll").by("rule")
    files = [corpora / f"readings/{name}.cg" for name in ("grammar", "reference")]
    with pytest.raises(roughevalkit.OptionError, match="--alt-hyp"):
        roughevalkit.explain(*files, alt_hyp=files[0]).by("rule")


@pytest.mark.skipif(not shutil.which("vislcg3"), reason="needs CG-3")
@pytest.mark.parametrize("seed", range(2))
def test_against_running_a_grammar_one_more_rule_at_a_time(seed, write):
    rng, tags = random.Random(seed), "abcde"
    readings = [f'\t"w" {x} {y}\n' for x in tags for y in tags if x < y]
    units = [rng.sample(readings, 4) for _ in range(30)]
    right = [rng.choice([*own, rng.choice(readings)]) for own in units]
    rules = [
        f"{rng.choice(['SELECT', 'REMOVE', 'IFF'])} ({x}) IF ({rng.choice([-1, 1])} ({y})) ;"
        for x, y in (rng.choices(tags, k=2) for _ in range(5))
    ]

    def cohorts(lines):
        return "".join(f'"<w{n}>"\n{"".join(own)}' for n, own in enumerate(lines)) + END

    def run(size, *flags):
        grammar = write(
            "g.cg3", 'DELIMITERS = "<.>" ;\nBEFORE-SECTIONS\n' + "\n".join(rules[:size])
        )
        command = ["vislcg3", "-g", grammar, *flags]
        return subprocess.run(command, input=cohorts(units), capture_output=True, text=True).stdout

    def state(text):
        own = text.split('"<')[1:-1]
        return Counter(readings=text.count("\t"), right=sum(map(str.__contains__, own, right)))

    states = [state(cohorts(units)), *(state(run(n + 1)) for n in range(len(rules)))]
    expected = {
        f"{rule.split()[0]}:{n + 3}": (lost["readings"], lost["right"])
        for n, rule in enumerate(rules)
        if (lost := states[n] - states[n + 1])
    }
    hyp, ref = write("hyp.cg", run(len(rules), "--trace")), write("ref.cg", cohorts(right))
    found = roughevalkit.explain(hyp, ref)
    assert rules_of(found) == expected != {}
    assert found.rule_units["never_offered"] == len(units) - states[0]["right"]


def test_a_kazakh_grammar(shared):
    for case in json.loads((shared / "data/expected.json").read_text())["rules"]:
        found = roughevalkit.explain(shared / "data" / case["hyp"], shared / "data" / case["ref"])
        lost = {rule: right for rule, (_, right) in rules_of(found).items() if right}
        assert lost == case["right_removed"]
        assert fates(found) == {fate: case[fate] for fate in ("kept", "removed", "never_offered")}


def test_traces_that_vislcg3_wrote(shared, write):
    folder = shared / "data/cg3/traces"
    # A reference in which the first reading of each unit is right.
    lines, ref = (folder / "input.cg").read_text().splitlines(keepends=True), ""
    for before, line in zip(["", *lines], lines, strict=False):
        ref += line * (line[0] == '"' or before[0] == '"' or line.endswith("past\n"))
    ref = write("ref.cg", ref)
    found = {x.stem: roughevalkit.explain(x, ref) for x in folder.glob("*.cg")}
    assert rules_of(found["trace"]) == {
        "IFF:7:prep": (2, 1),
        "REMOVE:4:no-imp": (1, 1),
        "REMOVE:8:sub": (1, 1),
        "REMOVE:5": (1, 0),
        "SELECT:3:noun-after-det": (1, 0),
        "SELECT:9:inf": (1, 0),
        "SELECT:9:lex": (1, 0),
    }
    # SUBSTITUTE changed "book", and REMCOHORT dropped the comma.
    assert fates(found["trace"]) == {"kept": 4, "removed": 3, "unknown": 2}
    assert "removed 1 cohort" in " ".join(rule_notes(found["trace"]))
    named = {rule.split(":")[-1]: own for rule, own in rules_of(found["trace-name-only"]).items()}
    assert named == {rule.split(":")[-1]: own for rule, own in rules_of(found["trace"]).items()}
    assert rules_of(found["chained"]) == {"REMOVE:3:no-imp": (2, 1), "SELECT:3:inf": (2, 0)}
    for name in ("plain", "trace-no-removed"):
        assert (rules_of(found[name]), fates(found[name])) == ({}, {"kept": 4, "unknown": 5})
