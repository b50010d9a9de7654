"""Reads one cell of a column as span tags, in any of the notations."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from roughevalkit.formats.columns.column import Written
from roughevalkit.formats.columns.schemes import NO_TYPE, OUTSIDE, ROLES, Cell, Tag
from roughevalkit.options import ReadOptions

_SEPARATORS = re.compile("[|,]")
_LETTER = "(?P<letter>[BIESLUM])"
SPELLINGS = {
    "hyphen": rf"O|{_LETTER}(?:-(?P<type>.*))?",
    "prefix": rf"O|{_LETTER}(?:[-_](?P<type>.*))?",
    "suffix": rf"O|-|(?:(?P<type>.+)[-_])?{_LETTER}",
    "io": r"O|(?P<letter>)(?P<type>.+)",
}
"""`hyphen` is the usual case of `prefix`, which is believed on less evidence than `B_PER` is.
Corpora that write `PER_B` often write `-` for O."""
BRACKETS = re.compile(r"(?P<opened>(?:\([^\s()*]+)*)(?:\*|(?<=[^)])(?=\)))(?P<closed>\)*)")
"""`(PER*` opens a span, `*)` closes one, `(PER)` does both, and `*` neither."""


class SpanCell(NamedTuple):
    tags: Cell
    letters: frozenset[str]
    """The prefixes as they are written."""
    is_sound: bool
    """Whether every part of the cell is a span tag."""

    @property
    def has_type(self) -> bool:
        return any(tag.type not in ("", NO_TYPE) for tag in self.tags)


def alternatives_in(cell: Written, options: ReadOptions) -> list[str]:
    if isinstance(cell, tuple):
        parts = list(cell)
    else:
        parts = cell.split(options.separator) if options.separator else _SEPARATORS.split(cell)
    return [part.strip() for part in parts]


def span_cell(cell: Written, spelling: str, options: ReadOptions) -> SpanCell:
    # A label map notes which of its entries are looked up, so it must see every cell.
    if options.label_map:
        return _read(cell, spelling, options)
    return _unmapped(cell, spelling, options.separator, options.ignore_case)


@lru_cache(maxsize=1024)
def _unmapped(cell: Written, spelling: str, separator: str | None, ignore_case: bool) -> SpanCell:
    """Finding a column's notation reads the same few cells many times."""
    return _read(cell, spelling, _splitting(separator, ignore_case))


@lru_cache
def _splitting(separator: str | None, ignore_case: bool) -> ReadOptions:
    return ReadOptions(separator=separator, ignore_case=ignore_case)


def _read(cell: Written, spelling: str, options: ReadOptions) -> SpanCell:
    pattern = re.compile(SPELLINGS[spelling], re.IGNORECASE * options.ignore_case)
    renames = spelling != "io" and bool(options.label_map)
    found = [_match(part, pattern, renames, options) for part in alternatives_in(cell, options)]
    tags, letters = set(), set()
    for match in filter(None, found):
        # A bare type has no letter, and is inside a span like an I.
        letter = "O" if match["letter"] is None else match["letter"].upper() or "I"
        tags.add(OUTSIDE if letter == "O" else Tag(ROLES[letter], match["type"] or NO_TYPE))
        letters.add(letter)
    return SpanCell(tuple(sorted(tags)) or (OUTSIDE,), frozenset(letters), all(found))


def _match(
    tag: str, pattern: re.Pattern[str], renames: bool, options: ReadOptions
) -> re.Match[str] | None:
    """Folds case, and applies the entries of the map that turn a whole tag into another."""
    written = pattern.fullmatch(tag.casefold() if options.ignore_case else tag)
    if not renames:
        return written
    # An entry such as `PER,person` is for the type, and is applied once the spans are known.
    renamed = pattern.fullmatch(options.renamed(tag))
    return renamed if written and written["type"] else renamed or written


def bracket_cell(cell: Written, options: ReadOptions) -> re.Match[str] | None:
    return BRACKETS.fullmatch(options.renamed(cell)) if isinstance(cell, str) else None
