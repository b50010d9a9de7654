"""What both formats are parsed into: each distinct unit once, and where it occurs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roughevalkit.arrays import Ints, marked
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.problems import Log, Severity, quote


class Part(NamedTuple):
    """One side of a `+` join, or one line of a reading with sub-readings."""

    lemma: str
    tags: tuple[str, ...]


Reading = tuple[Part, ...]


class Unit(NamedTuple):
    form: str
    readings: tuple[Reading, ...]
    """The distinct ones. An unknown word has none."""
    listed: int
    """The readings as the file lists them, with repeats and with that of an unknown word."""
    is_unknown: bool


NO_UNIT = Unit("", (), 0, False)
"""Stands for what is left out of the text."""


@dataclass(frozen=True, eq=False)
class Stream:
    distinct: Sequence[Unit]
    unit: Ints
    line: Ints
    """By unit of the file: its place in `distinct`, and its line."""
    comments: Sequence[tuple[int, str]]
    """The line and the text of each comment."""


class Notes:
    """The problems of distinct texts, to be reported wherever each text occurs."""

    def __init__(self) -> None:
        self.code = 0
        """The text being parsed."""
        self._found: dict[tuple[Severity, str], dict[int, str]] = defaultdict(dict)

    def warn(self, message: str, found: str) -> None:
        self._found["warning", message].setdefault(self.code, found)

    def error(self, message: str, found: str) -> None:
        self._found["error", message].setdefault(self.code, found)

    def report(self, source: str, codes: Ints, lines: Ints, log: Log) -> None:
        for (severity, message), found in self._found.items():
            size = max(int(codes.max(initial=0)), *found) + 1
            rows = np.flatnonzero(marked(size, np.array(list(found)))[codes])

            def describe(n: int, found: dict[int, str] = found, rows: Ints = rows) -> str:
                return quote(found[int(codes[rows[n]])])

            log.each(severity, source, message, lines[rows], describe)


def make_unit(form: str, listed: Sequence[Reading], notes: Notes) -> Unit:
    if not form:
        notes.warn("unit has an empty form, and is left out", listed[0][0].lemma if listed else "")
        return NO_UNIT
    if len(listed) > MOST_ALTERNATIVES:
        notes.error(f"unit has over {MOST_ALTERNATIVES:,} readings, the limit", form)
    known = [reading for reading in listed if not _is_unknown(form, reading)]
    readings = tuple(dict.fromkeys(known))
    if not listed:
        notes.warn("unit has no reading, so no reading of another file is right there", form)
    if known and len(known) < len(listed):
        notes.warn("unit is marked as unknown but has readings too; only those count", form)
    if len(readings) < len(known):
        notes.warn("reading is listed twice, and counts once", form)
    for reading in readings:
        for lemma, tags in reading:
            if not tags:
                notes.warn("reading has no tag; it is compared as it is", form)
            elif not lemma:
                notes.warn("reading has no lemma; it is compared as it is", form)
            elif tags[0][0] == "<":
                notes.warn("first tag is a secondary one in <>, yet it is taken as the pos", form)
    return Unit(form, readings, len(listed), bool(listed) and not known)


def _is_unknown(form: str, reading: Reading) -> bool:
    """A grammar may add tags to an unknown word, and a known word may be made of stars."""
    lemma, tags = reading[0]
    if not lemma.startswith("*"):
        return False
    if not tags or lemma[1:] == form:
        return True
    return len(lemma) > 1 and not form.startswith("*")
