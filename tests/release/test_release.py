"""What was released keeps working: its answers on corpora/, its names and its flags.

An entry of tests/saved/release-*/ changes only where a wrong result is corrected.
"""

import json
import pkgutil
from pathlib import Path

import pytest
from release import record

import roughevalkit

SAVED = Path(__file__).parent.parent / "saved" / "release-fad94bb"
MAY_CHANGE = {"warnings", "problems", "signature"}
# The release took these as **options, so its signatures do not list them.
READING = "input_format encoding ignore_case label_map column strict separator".split()
SCORING = (
    "match unlabelled ref_alternatives arguments alpha universe compete ignore alt_unit "
    "alt_weights missing"
).split()


def saved(name):
    return dict(map(json.loads, (SAVED / f"{name}.jsonl").read_text().splitlines()))


def differences(old, new, path=""):
    """Where `new` lacks or changes something of `old`. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - MAY_CHANGE:
            yield from differences(old[key], new.get(key, "(missing)"), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}[{number}]")
    elif new != (pytest.approx(old, abs=1e-12) if isinstance(old, float) else old):
        yield f"{path}: {old!r} became {new!r}"


ANSWERS = saved("answers")


@pytest.mark.parametrize("command", ANSWERS)
def test_a_command_answers_as_released(command, corpora, monkeypatch):
    monkeypatch.chdir(corpora)
    # The release's rule separated equal systems twice as often as its confidence said.
    as_released = " --test one-sided" if command.startswith("campaign") else ""
    assert list(differences(ANSWERS[command], record.answer(command + as_released))) == []


def test_every_listed_command_has_a_saved_answer():
    assert record.commands() == list(ANSWERS)


def test_the_comparison_sees_a_change_and_allows_a_new_key():
    old = {"f": [0.5, 1], "exact": True, "warnings": ["a"]}
    assert list(differences(old, {**old, "warnings": [], "new": 1})) == []
    assert len(list(differences(old, {"f": [0.5001, 1]}))) == 2


def test_every_call_of_the_release_still_binds():
    now = record.public_names()
    for name, old in saved("names").items():
        assert name in now
        # Only `read` and `Explanation.resolution` make these, from values that are not public.
        if old is None or name in ("roughevalkit.Annotations", "roughevalkit.Explanation"):
            continue
        new = {row[0]: row for row in now[name]}
        by_position = [row[0] for row in old if "POSITIONAL" in row[1]]
        assert list(new)[: len(by_position)] == by_position, name
        for parameter, kind, default in old:
            assert new[parameter][1] in (kind, "POSITIONAL_OR_KEYWORD"), (name, parameter)
            assert default in (None, new[parameter][2]), (name, parameter)
        added = [row for key, row in new.items() if key not in {own[0] for own in old}]
        assert all(default or kind.startswith("VAR") for _, kind, default in added), name


@pytest.mark.parametrize("name", ["read", "validate", "score", "explain"])
def test_every_option_of_the_release_is_taken(name, corpora):
    file = corpora / "entities/reference.conll"
    reads_one = name in ("read", "validate")
    options = dict.fromkeys(READING + SCORING * (not reads_one))
    function = pkgutil.resolve_name(f"roughevalkit:{name}")
    assert function(*[file] * (2 - reads_one), **options) is not None
    with pytest.raises(roughevalkit.OptionError, match="unknown option"):
        function(*[file] * (2 - reads_one), no_such_option=1)


def test_every_flag_of_the_release_takes_its_values():
    now = record.flags()
    for flag, values in saved("flags").items():
        assert set(values) <= set(now[flag]), flag
