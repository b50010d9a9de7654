"""Warnings and errors as records with a file and a line."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from roughevalkit.errors import InputError, place

if TYPE_CHECKING:
    from roughevalkit.arrays import Ints

Severity = Literal["error", "warning"]


_Key = tuple[Severity, str, str]
"""With the source and the wording."""

PLACES_SHOWN = 3
_QUOTE_LENGTH = 60
_OCCURRENCES = re.compile(r""" \((?:(\d+ times(?: in \d+ files)?|\d+ files|line \d+)|['"])""")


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
    spread: _Spread | None = None
    """In place of the above, where the source is a folder."""
    layers: tuple[str, ...] = ()
    """The only layers whose scores it bears on. With none, it may bear on any."""
    is_once: bool = False
    """Whether it is about the whole file, so that its portions do not each add an occurrence."""


@dataclass(frozen=True)
class _Spread:
    """The occurrences of one warning in the files of a folder."""

    files: int
    total: int
    first: tuple[tuple[str, str, _Kind], ...]
    """The source, the wording and the occurrences of the first few files."""

    def __add__(self, other: _Spread) -> _Spread:
        first = (*self.first, *other.first)[:PLACES_SHOWN]
        return _Spread(self.files + other.files, self.total + other.total, first)


class Log:
    """Collects problems. Those of one kind are counted, and only their first places kept."""

    def __init__(self, keep_all: bool = False, file_starts: Sequence[int] = ()) -> None:
        """Where small files were joined to be read as one, `file_starts` has their first lines."""
        self._keep_all, self._file_starts = keep_all, file_starts
        self._kinds: dict[_Key, _Kind] = {}
        self._folders: Mapping[str, Mapping[str, str]] = {}
        self._by_layer: dict[str, Log] = {}
        self._ruled_out: set[_Key] = set()

    def fresh(self) -> Log:
        """An empty log that keeps as much as this one."""
        return Log(self._keep_all)

    def in_one_file(self, line: int, other: int) -> bool:
        return bisect(self._file_starts, line) == bisect(self._file_starts, other)

    def by_file(
        self, joined: Mapping[str, tuple[Sequence[str], Sequence[int]]]
    ) -> list[Log] | None:
        """A log for each of the joined files, if every problem can be traced to its own.

        `joined` leads from each source to the names and the first lines of its files.
        """
        logs: dict[int, Log] = {}
        for (severity, source, kind), record in self._kinds.items():
            if source not in joined or record.is_once or len(record.places) < record.total:
                return None
            names, starts = joined[source]
            for line, found in record.places:
                if not line:
                    return None
                file, worded = bisect(starts, line) - 1, kind
                for other, (own, _) in joined.items():
                    worded = worded.replace(other, own[file])
                log = logs.get(file) or logs.setdefault(file, Log())
                log._add(severity, names[file], worded, line - starts[file] + 1, found)
                log._kinds[severity, names[file], worded].layers = record.layers
        return [logs[file] for file in sorted(logs)]

    def if_compared(self, layers: Iterable[str]) -> Log:
        """A log for those problems of a file that count only once one of `layers` is compared."""
        own = Log(self._keep_all)
        self._by_layer.update(dict.fromkeys(layers, own))
        return own

    def on_comparing(self, layer: str, log: Log) -> None:
        """Raise the first error that was held back for a layer, or hand `log` its warnings."""
        if own := self._by_layer.get(layer):
            own.stop_on_error()
            log.absorb(own)

    def faults_of(self, layer: str) -> list[Problem]:
        """The errors that are held back for a layer."""
        own = self._by_layer.get(layer)
        return [x for x in own.problems() if x.severity == "error"] if own else []

    def count_by_folder(self, compared: Iterable[Mapping[str, str]]) -> None:
        """From now on, absorbed warnings of one kind are counted across a folder's files.

        Each mapping leads from the files that are compared together to their folders.
        """
        self._folders = {file: together for together in compared for file in together}

    def warn(
        self,
        source: str,
        kind: str,
        line: int | None = None,
        found: str = "",
        layers: Iterable[str] = (),
    ) -> None:
        """With `layers`, the warning is shown only if one of those is asked for."""
        self._add("warning", source, kind, line, found)
        self._kinds["warning", source, kind].layers = tuple(layers)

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
        layers: Iterable[str] = (),
    ) -> None:
        """Note a problem at many lines. `found` describes the occurrence at a position."""
        kept = len(lines) if self._keep_all else min(len(lines), PLACES_SHOWN)
        for position in range(kept):
            self._add(severity, source, kind, int(lines[position]) or None, found(position))
        if kept:
            self._kinds[severity, source, kind].total += len(lines) - kept
            self._kinds[severity, source, kind].layers = tuple(layers)

    def _add(
        self, severity: Severity, source: str, kind: str, line: int | None, found: str
    ) -> None:
        record = self._kinds.setdefault((severity, source, kind), _Kind())
        record.total += 1
        if self._keep_all or len(record.places) < PLACES_SHOWN:
            record.places.append((line, found))

    def absorb(self, other: Log, layers: Iterable[str] = ()) -> None:
        """Take over another log, which bears only on `layers` if any are given.

        A file that is read twice is reported once.
        """
        self._folders = self._folders or other._folders
        self._ruled_out |= other._ruled_out
        for (severity, source, kind), record in other._kinds.items():
            own = _Kind(
                record.total,
                list(record.places),
                None,
                record.layers or tuple(layers),
                record.is_once,
            )
            if record.spread:
                self._count(source, kind, record.spread, own.layers)
            elif severity == "warning" and (folders := self._folders.get(source)):
                spread = _Spread(1, own.total, ((source, kind, own),))
                self._count(folders[source], _with_folders(kind, folders), spread, own.layers)
            else:
                self._kinds.setdefault((severity, source, kind), own)

    def absorb_second_pass(self, others: Iterable[Log]) -> None:
        """For logs of files that this one has seen, which a folder's warning must count once."""
        counted = [(record, record.spread) for record in self._kinds.values() if record.spread]
        for record, _ in counted:
            record.spread = None
        for other in others:
            self.absorb(other)
        for record, earlier in counted:
            if not record.spread or record.spread.files < earlier.files:
                record.spread = earlier

    def give_once(self, source: str, kind: str) -> None:
        """For a warning on a whole file that names a line. One with no line needs no such call."""
        if record := self._kinds.get(("warning", source, kind)):
            record.is_once = True

    def rule_out(self, source: str, kind: str) -> None:
        """For a warning that a file lacks something: this portion has it, whatever others say."""
        self._ruled_out.add(("warning", source, kind))

    def move_down(self, lines: int) -> None:
        """For the log of a portion, which so many lines of its file come before."""
        for log in (self, *set(self._by_layer.values())):
            for record in log._kinds.values():
                record.places = [(line and line + lines, found) for line, found in record.places]

    def go_on_with(self, later: Log) -> None:
        """Take over the log of the next portion of the same files."""
        self._ruled_out |= later._ruled_out
        # A new kind goes where the later log has it, so that the order is that of the work.
        new: dict[_Key, _Kind] = {}
        before: dict[_Key, dict[_Key, _Kind]] = {}
        for key, record in later._kinds.items():
            known = self._kinds.get(key)
            if known is None:
                new[key] = replace(record, places=list(record.places))
                continue
            before[key], new = new, {}
            if not known.is_once and any(line for line, _ in (*known.places, *record.places)):
                known.total += record.total
                known.places += record.places[: max(PLACES_SHOWN - len(known.places), 0)]
        merged: dict[_Key, _Kind] = {}
        for key, known in self._kinds.items():
            merged |= {**before.get(key, {}), key: known}
        self._kinds = {k: own for k, own in (merged | new).items() if k not in self._ruled_out}

    def _count(self, folder: str, kind: str, more: _Spread, layers: tuple[str, ...]) -> None:
        record = self._kinds.setdefault(("warning", folder, kind), _Kind(layers=layers))
        record.spread = record.spread + more if record.spread else more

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

    def warnings(self, wanted: Collection[str] = ()) -> list[str]:
        """One line for each kind of warning in each file, or in each folder.

        With `wanted` layers, those that bear only on others are left out.
        """
        return [
            _summary(source, kind, record)
            for (severity, source, kind), record in self._kinds.items()
            if severity == "warning"
            and not (wanted and record.layers and set(wanted).isdisjoint(record.layers))
        ]


class LoggedError(InputError):
    """Stops reading a file whose errors are all in its log already."""


def _summary(source: str, kind: str, record: _Kind) -> str:
    if record.spread:
        return _folder_summary(source, kind, record.spread)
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


def split_warning(warning: str) -> tuple[str, str]:
    """What a line of `Log.warnings` says, and how often or else where, without what was found."""
    if found := _OCCURRENCES.search(warning):
        return warning[: found.start()], found[1] or ""
    depth = 0
    for position in reversed(range(len(warning) if warning.endswith(")") else 0)):
        depth += {")": 1, "(": -1}.get(warning[position], 0)
        if not depth:
            return warning[:position].rstrip(), ""
    return (warning.partition(" (")[0] if depth else warning), ""


def _with_folders(kind: str, folders: Mapping[str, str]) -> str:
    """A warning may name the file on the other side, and is still of one kind."""
    named = sorted((file for file in folders if file in kind), key=len, reverse=True)
    if not named:
        return kind
    pattern = rf"(?<!\S)({'|'.join(map(re.escape, named))})(?![^\s,;:])"
    return re.sub(pattern, lambda file: folders[file[0]], kind)


def _folder_summary(folder: str, kind: str, spread: _Spread) -> str:
    if spread.files == 1:
        return _summary(*spread.first[0])
    places = [
        f"{place(source, line)} {found}".rstrip()
        for source, _, record in spread.first
        for line, found in record.places[:1]
    ]
    more = "; ..." if spread.total > len(places) else ""
    times = f"{spread.total} times in " if spread.total > spread.files else ""
    return f"{folder}: {kind} ({times}{spread.files} files: {'; '.join(places)}{more})"


def quote(text: str) -> str:
    """A user's text inside a message: short, and with control characters made visible."""
    return repr(text if len(text) <= _QUOTE_LENGTH else text[: _QUOTE_LENGTH - 3] + "...")


def listing(names: Iterable[str], most: int = 8) -> str:
    quoted = [quote(name) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
