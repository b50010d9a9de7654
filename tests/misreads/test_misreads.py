"""Ordinary files that a guess about their layout could misread.

Each line of a .jsonl file here gives `files`, a command's `args`, a part of its JSON to `expect`,
and words that standard error `says`: in a warning or, where nothing is expected, in an error. With
`"quiet": true` there must be no warning, and with `"refused": true` there must be an error.
"""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from roughevalkit.cli import main

CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in sorted(Path(__file__).parent.glob("*.jsonl"))
    for case in map(json.loads, path.read_text().splitlines())
]


def part_of(found, expected):
    if isinstance(expected, dict):
        return {key: part_of(found[key], own) for key, own in expected.items()}
    return pytest.approx(found) if isinstance(found, float) else found


@pytest.mark.parametrize("case", CASES)
def test_a_file_is_read_rightly_or_the_doubt_is_told(case, write, tmp_path, monkeypatch):
    for name, text in case["files"].items():
        write(name, text)
    monkeypatch.chdir(tmp_path)
    ran = CliRunner().invoke(main, [*case["args"], "--format", "json"], catch_exceptions=False)
    assert case["expect"] or case["says"]
    if case["expect"]:
        assert ran.exit_code == 0, ran.stderr
        assert part_of(json.loads(ran.stdout), case["expect"]) == case["expect"]
    assert [word for word in case["says"] if word not in ran.stderr] == []
    assert not (case.get("quiet") and ran.stderr)
    assert ran.exit_code or not case.get("refused")
