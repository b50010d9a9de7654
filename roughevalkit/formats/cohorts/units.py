"""What both formats are parsed into: each distinct unit once, and where it occurs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import Codes, Spans
from roughevalkit.arrays import Ints, ints, marked
from roughevalkit.errors import InputError
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.problems import Log, Severity, quote

MOST_COMBINATIONS = 256
"""How many readings may be written as one, by merging their mapping tags or their parts."""


class Part(NamedTuple):
    """One side of a `+` join, or one line of a reading with sub-readings."""

    lemma: str
    tags: tuple[str, ...]


def primary_tags(tags: tuple[str, ...]) -> list[str]:
    """Without the secondary ones, which are in `<>`."""
    return [tag for tag in tags if not (tag[0] == "<" and tag[-1] == ">")]


Reading = tuple[Part, ...]


class Unit(NamedTuple):
    form: str
    readings: tuple[Reading, ...]
    """The distinct ones. An unknown word has none."""
    listed: int
    """The readings as the file lists them, with repeats and with that of an unknown word."""
    is_unknown: bool

    @property
    def ends_sentence(self) -> bool:
        return any("sent" in part.tags for reading in self.readings for part in reading)


NO_UNIT = Unit("", (), 0, False)
"""Stands for what is left out of the text."""


@dataclass(frozen=True, eq=False)
class Stream:
    distinct: Sequence[Unit]
    unit: Ints
    line: Ints
    """By unit of the file: its place in `distinct`, and its line."""
    pieces: Codes
    """The whole file: the lines of CG, or the units of Apertium and the blanks between them."""
    extent: Spans
    """By unit of the file, its pieces."""
    comments: Sequence[tuple[int, str]]
    """The line and the text of each comment."""
    empty_lines: Ints = field(default_factory=lambda: ints([]))
    """In CG, those that are not inside a cohort."""
    indents: Counter[str] = field(default_factory=Counter)
    """In CG, how often each is that of a cohort's first reading."""

    def with_forms_only(self, source: str, shape: str) -> Stream:
        has_form = np.array([bool(one.form) for one in self.distinct], dtype=bool)[self.unit]
        if not has_form.any():
            raise InputError(f"holds no {shape}; check the file's format", source, 1)
        extent = self.extent.take(has_form)
        return replace(self, unit=self.unit[has_form], line=self.line[has_form], extent=extent)

    def gaps(self) -> Ints:
        """The number of empty lines before each unit, and then after the last."""
        before = np.searchsorted(self.empty_lines, self.line)
        return np.diff(before, prepend=0, append=len(self.empty_lines))


class Notes:
    """The problems of distinct texts, to be reported wherever each text occurs."""

    def __init__(self) -> None:
        self.code = 0
        """The text being parsed."""
        self._found: dict[tuple[Severity, str], dict[int, str]] = defaultdict(dict)
        self._layers: dict[str, tuple[str, ...]] = {}

    def warn(self, message: str, found: str, layers: tuple[str, ...] = ()) -> None:
        """With `layers`, the warning bears on those alone."""
        self._layers[message] = layers
        self._found["warning", message].setdefault(self.code, found)

    def error(self, message: str, found: str) -> None:
        self._found["error", message].setdefault(self.code, found)

    def report(self, source: str, codes: Ints, lines: Ints, log: Log) -> None:
        for (severity, message), found in self._found.items():
            size = max(int(codes.max(initial=0)), *found) + 1
            rows = np.flatnonzero(marked(size, np.array(list(found)))[codes])

            def describe(n: int, found: dict[int, str] = found, rows: Ints = rows) -> str:
                return quote(found[int(codes[rows[n]])])

            log.each(
                severity, source, message, lines[rows], describe, self._layers.get(message, ())
            )


def make_unit(form: str, listed: Sequence[Reading], notes: Notes) -> Unit:
    if not form:
        notes.warn("unit has an empty form, and is left out", listed[0][0].lemma if listed else "")
        return NO_UNIT
    known = [reading for reading in listed if not _is_unknown(form, reading)]
    mapped = [one for reading in known for one in _one_per_mapping(reading, form, notes)]
    if max(len(listed), len(mapped)) > MOST_ALTERNATIVES:
        notes.error(f"unit has over {MOST_ALTERNATIVES:,} readings, the limit", form)
    readings = tuple(dict.fromkeys(mapped))
    if not listed:
        notes.warn("unit has no reading, so no reading of another file is right there", form)
    if known and len(known) < len(listed):
        notes.warn("unit is marked as unknown but has readings too; only those count", form)
    if len(readings) < len(mapped):
        notes.warn("reading is listed twice, and counts once", form)
    for reading in readings:
        for lemma, tags in reading:
            if not tags:
                notes.warn("reading has no tag; it is compared as it is", form, ("reading", "pos"))
            elif not lemma:
                message = "reading has no lemma; it is compared as it is"
                notes.warn(message, form, ("reading", "lemma"))
            elif tags[0][0] == "<" and not primary_tags(tags):
                notes.warn("reading has only secondary tags in <>, so no pos", form, ("pos",))
    return Unit(form, readings, len(listed), bool(listed) and not known)


def _one_per_mapping(reading: Reading, form: str, notes: Notes) -> list[Reading]:
    """CG merges readings that differ only in their mapping tag, and writes those tags last."""
    if not any(tag[0] == "@" for part in reading for tag in part.tags):
        return [reading]
    by_part, total = [], 1
    for part in reading:
        mappings = dict.fromkeys(tag for tag in part.tags if tag[0] == "@")
        total *= len(mappings) or 1
        if total > MOST_COMBINATIONS:
            notes.error(
                f"mapping tags make over {MOST_COMBINATIONS} readings of one, the limit", form
            )
            return [reading]
        others = tuple(tag for tag in part.tags if tag[0] != "@")
        by_part.append([Part(part.lemma, (*others, tag)) for tag in mappings] or [part])
    return list(product(*by_part))


def _is_unknown(form: str, reading: Reading) -> bool:
    """A grammar may add tags to an unknown word, and a known word may be made of stars."""
    lemma, tags = reading[0]
    if "?" in tags and [x for x in primary_tags(tags) if x[0] != "@"] == ["?"] and not reading[1:]:
        return True
    if not lemma.startswith("*"):
        return False
    if not tags or lemma[1:] == form:
        return True
    return len(lemma) > 1 and not form.startswith("*")
