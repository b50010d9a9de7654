"""Warnings and errors as records with a file and a line."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from roughevalkit.arrays import Ints
from roughevalkit.errors import InputError, place

Severity = Literal["error", "warning"]

PLACES_SHOWN = 3
_QUOTE_LENGTH = 60


@dataclass(frozen=True)
class Problem:
    """One thing wrong with a file. An error stops scoring; a warning does not."""

    severity: Severity
    source: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{place(self.source, self.line)}: {self.severity}: {self.message}"


@dataclass
class _Kind:
    """The occurrences of one problem in one file."""

    total: int = 0
    places: list[tuple[int | None, str]] = field(default_factory=list)


class Log:
    """Collects problems. Those of one kind are counted, and only their first places kept."""

    def __init__(self, keep_all: bool = False) -> None:
        self._keep_all = keep_all
        self._kinds: dict[tuple[Severity, str, str], _Kind] = {}

    def warn(self, source: str, kind: str, line: int | None = None, found: str = "") -> None:
        self._add("warning", source, kind, line, found)

    def error(self, source: str, kind: str, line: int | None = None, found: str = "") -> None:
        """Note an error and go on, so that one run can list all of a file's errors."""
        self._add("error", source, kind, line, found)

    def each(
        self,
        severity: Severity,
        source: str,
        kind: str,
        lines: Ints,
        found: Callable[[int], str] = lambda _: "",
    ) -> None:
        """Note a problem at many lines. `found` describes the occurrence at a position."""
        kept = len(lines) if self._keep_all else min(len(lines), PLACES_SHOWN)
        for position in range(kept):
            self._add(severity, source, kind, int(lines[position]) or None, found(position))
        if kept:
            self._kinds[severity, source, kind].total += len(lines) - kept

    def _add(
        self, severity: Severity, source: str, kind: str, line: int | None, found: str
    ) -> None:
        record = self._kinds.setdefault((severity, source, kind), _Kind())
        record.total += 1
        if self._keep_all or len(record.places) < PLACES_SHOWN:
            record.places.append((line, found))

    def absorb(self, other: Log) -> None:
        """Take over another log. A file that is read twice is reported once."""
        for key, record in other._kinds.items():
            self._kinds.setdefault(key, _Kind(record.total, list(record.places)))

    def problems(self) -> list[Problem]:
        found = [
            Problem(severity, source, line, f"{detail}: {kind}" if detail else kind)
            for (severity, source, kind), record in self._kinds.items()
            for line, detail in record.places
        ]
        return sorted(found, key=lambda problem: (problem.source, problem.line or 0))

    def stop_on_error(self) -> None:
        """Raise the first error, if there is one."""
        total = sum(kind.total for key, kind in self._kinds.items() if key[0] == "error")
        if not total:
            return
        first = next(problem for problem in self.problems() if problem.severity == "error")
        if self._keep_all:
            raise LoggedError(first.message, first.source, first.line)
        more = f" ({total - 1} more; `roughevalkit validate` lists them)" if total > 1 else ""
        raise InputError(first.message + more, first.source, first.line)

    def warnings(self) -> list[str]:
        """One line for each kind of warning in each file."""
        return [
            _summary(source, kind, record)
            for (severity, source, kind), record in self._kinds.items()
            if severity == "warning"
        ]


class LoggedError(InputError):
    """Stops reading a file whose errors are all in its log already."""


def _summary(source: str, kind: str, record: _Kind) -> str:
    places = [
        " ".join(filter(None, [f"line {line}" if line else "", found]))
        for line, found in record.places[:PLACES_SHOWN]
    ]
    where = "; ".join(filter(None, places))
    if where and record.total > len(places):
        where += "; ..."
    if record.total > 1:
        where = f"{record.total} times: {where}" if where else f"{record.total} times"
    return f"{source}: {kind} ({where})" if where else f"{source}: {kind}"


def quote(text: str) -> str:
    """A user's text inside a message: short, and with control characters made visible."""
    return repr(text if len(text) <= _QUOTE_LENGTH else text[: _QUOTE_LENGTH - 3] + "...")


def listing(names: Iterable[str], most: int = 8) -> str:
    quoted = [quote(name) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
