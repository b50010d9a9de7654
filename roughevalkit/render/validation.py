"""What `validate` prints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from roughevalkit.problems import Problem, Severity
from roughevalkit.render.figures import counted
from roughevalkit.render.formats import Report
from roughevalkit.render.inputs_read import read_as
from roughevalkit.render.text import visible


@dataclass(frozen=True)
class CheckedFile:
    source: str
    problems: Sequence[Problem]
    format: str | None = None
    """None when an error stopped the reading."""
    sentences: int | None = None
    """None then too, and in a file of rankings."""
    inventory: Mapping[str, int] = field(default_factory=dict)
    layout: Mapping[str, str | int] = field(default_factory=dict)

    def count(self, severity: Severity) -> int:
        return sum(problem.severity == severity for problem in self.problems)


def validation_report(files: Sequence[CheckedFile]) -> Report:
    return Report(data=lambda: _data(files), own={"terminal": lambda: _text(files)})


def _text(files: Sequence[CheckedFile]) -> str:
    """Lines are not wrapped, so that editors and grep find one problem on each."""
    lines = [str(problem) for file in files for problem in file.problems]
    lines += [""] * bool(lines)
    for file in files:
        read = "cannot be scored"
        if file.format:
            read = read_as(file.format, file.layout)
            if file.sentences is not None:
                read += f", {counted(file.sentences, 'sentence')}"
            for plural, number in file.inventory.items():
                read += f", {counted(number, plural.replace('_', ' ').removesuffix('s'))}"
        lines.append(f"{file.source}: {read}, {_tally([file])}")
    if len(files) > 1:
        lines.append(f"{len(files)} files: {_tally(files)}")
    return "".join(f"{visible(line)}\n" for line in lines)


def _data(files: Sequence[CheckedFile]) -> dict[str, Any]:
    return {
        **_totals(files),
        "files": [
            {
                "source": file.source,
                "format": file.format,
                "layout": dict(file.layout),
                "sentences": file.sentences,
                **file.inventory,
                **_totals([file]),
                "problems": [asdict(problem) for problem in file.problems],
            }
            for file in files
        ],
    }


def _totals(files: Sequence[CheckedFile]) -> dict[str, int]:
    return {
        "errors": sum(file.count("error") for file in files),
        "warnings": sum(file.count("warning") for file in files),
    }


def _tally(files: Sequence[CheckedFile]) -> str:
    totals = _totals(files)
    return f"{counted(totals['errors'], 'error')}, {counted(totals['warnings'], 'warning')}"
