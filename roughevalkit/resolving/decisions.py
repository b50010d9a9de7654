"""Reads a filled-in disputes file, as a spreadsheet saves it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from roughevalkit.agreement.figures import DISPUTES_VERSION
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import Table, find_header, read_table
from roughevalkit.files.source import Source, StrPath
from roughevalkit.problems import Log, listing, quote

_BETWEEN_LETTERS = re.compile(r"(?:[\s,;+|/&]|\bor\b|\band\b)+", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"alternative ([a-z]+)")


@dataclass(frozen=True)
class Listed:
    """An alternative as the file shows it."""

    text: str
    voters: str


@dataclass(frozen=True)
class Decision:
    id: str
    layer: str
    """Blank if that column is gone."""
    line: int
    cell: str
    alternatives: Mapping[str, Listed]
    """By letter. Empty if those columns are gone."""


@dataclass(frozen=True)
class Decisions:
    source: str
    rows: list[Decision]
    """Those in which something is decided."""
    log: Log

    @cached_property
    def by_id(self) -> Mapping[str, Sequence[Decision]]:
        found = defaultdict[str, list[Decision]](list)
        for row in self.rows:
            found[row.id].append(row)
        return dict(found)

    @cached_property
    def layers(self) -> list[str]:
        return sorted({row.layer for row in self.rows})


def read_decisions(path: StrPath, encoding: str | None) -> Decisions:
    source, log = Source.open(path), Log()
    # Excel saves in the system's legacy encoding. Letters and ids are the same in all of those.
    data = source.utf8(encoding or "latin-1", log)
    header = find_header(data, lambda names: {"id", "decision"} <= names)
    if header is None:
        message = "has no columns `id` and `decision`; give the file that `agree --disputes` wrote"
        raise InputError(message, source.name, 1)
    # Notes under no heading, and spaces around a letter, are only to be expected here.
    own_log = Log()
    table = read_table(source.name, data, header, log, own_log)
    log.stop_on_error()
    version = table.column("format")
    is_known = version.where(lambda name: name in ("", DISPUTES_VERSION))
    table.refuse(~is_known, f"this release reads {DISPUTES_VERSION}; upgrade it", "format")
    is_decided = ~table.column("decision").equals("")
    table.refuse(is_decided & table.column("id").equals(""), "decision has no id", "decision")
    own_log.stop_on_error()
    rows = [_decision(table, row) for row in is_decided.nonzero()[0].tolist()]
    if not rows:
        log.warn(source.name, "its column `decision` is empty, so the vote decides everything")
    return Decisions(source.name, rows, log)


def _decision(table: Table, row: int) -> Decision:
    alternatives = {}
    for name, column in table.columns.items():
        if (found := _ALTERNATIVE.fullmatch(name)) and column[row]:
            letter, voters = found[1].upper(), table.column(f"voters {found[1]}")[row]
            alternatives[letter] = Listed(column[row].removeprefix(f"{letter}:").strip(), voters)
    id_, layer, cell = (table.column(name)[row] for name in ("id", "layer", "decision"))
    return Decision(id_, layer, int(table.lines[row]), cell, alternatives)


def letters_named(
    decision: Decision, listed: Mapping[str, Listed], source: str, log: Log
) -> set[str]:
    """The alternatives that a decision names, by their letters, or by a text or a label."""

    def spelled_out(said: str) -> set[str]:
        said = " ".join(said.split())
        for fold in (str, str.casefold):
            found = {
                letter
                for letter, own in listed.items()
                for text in [" ".join(own.text.split())]
                if fold(said) in map(fold, (text, f"{letter}: {text}", _label(text)))
            }
            if found:
                return found
        return set()

    cell = decision.cell
    letters = {own.upper().rstrip(":.") for own in _BETWEEN_LETTERS.split(cell) if own}
    by_text = spelled_out(cell)
    if letters and letters <= listed.keys():
        if by_text - letters:
            message = "decision is taken as a letter, though another alternative has that label"
            log.warn(source, message, decision.line, quote(cell))
        return letters
    named = [by_text] if by_text else [spelled_out(own) for own in re.split("[|;]", cell)]
    if all(len(own) == 1 for own in named):
        return set[str]().union(*named)
    problem = "fits several alternatives" if all(named) else "names no alternative of its dispute"
    message = f"{problem}; write one or more of the letters {listing(listed, 26)}"
    log.error(source, message, decision.line, f"decision {quote(cell)}")
    return set()


def _label(text: str) -> str:
    """`PER` for `PER [Ana]`, and `nothing` for `(nothing)`."""
    if text == "(nothing)":
        return "nothing"
    return text if "]; " in text else text.partition(" [")[0]
