"""Reads the cells of a column as span tags, and tells whether that is what they are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from roughevalkit.formats.columns.column import Column, Written
from roughevalkit.formats.columns.schemes import (
    NO_TYPE,
    OUTSIDE,
    ROLES,
    SCHEMES,
    SPAN_TAG,
    Cell,
    Tag,
)
from roughevalkit.options import ReadOptions

_SEPARATORS = re.compile("[|,]")
_FEW = 0.1
"""Up to this share of other tags, a column of bare B, I and O is taken to hold slips."""


class SpanCell(NamedTuple):
    tags: Cell
    letters: frozenset[str]
    """The prefixes as they are written."""
    is_sound: bool
    """Whether every part of the cell is a span tag."""

    @property
    def has_type(self) -> bool:
        return any(tag.type not in ("", NO_TYPE) for tag in self.tags)


def span_cell(cell: Written, options: ReadOptions) -> SpanCell:
    if isinstance(cell, tuple):
        parts = list(cell)
    else:
        parts = cell.split(options.separator) if options.separator else _SEPARATORS.split(cell)
    found = [SPAN_TAG.fullmatch(_respelled(part.strip(), options)) for part in parts]
    tags = {
        Tag(ROLES[match[1]], match[2] or NO_TYPE) if match[1] else OUTSIDE
        for match in filter(None, found)
    }
    letters = frozenset(match[0][0] for match in filter(None, found))
    return SpanCell(tuple(sorted(tags)) or (OUTSIDE,), letters, all(found))


def _respelled(tag: str, options: ReadOptions) -> str:
    """Folds case, and applies the entries of the map that turn a whole tag into another."""

    def with_capital(text: str) -> str:
        return text[:1].upper() + text[1:] if options.ignore_case else text

    renamed = with_capital(options.rename(tag))
    tag = with_capital(tag.casefold()) if options.ignore_case else tag
    # An entry such as `PER,person` is for the type, and is applied once the spans are known.
    return renamed if "-" in tag[1:2] or SPAN_TAG.fullmatch(renamed) else tag


def are_span_tags(cells: Sequence[SpanCell], uses: Sequence[int]) -> bool:
    """Slips among span tags must be reported, not turn the whole column into plain tags."""
    others = sum(n for cell, n in zip(cells, uses, strict=True) if not cell.is_sound)
    typed = {tag for cell in cells if cell.has_type for tag in cell.tags}
    if typed:
        has_pair = any(tag.role == "I" and Tag("B", tag.type) in typed for tag in typed)
        begun = sum(n for cell, n in zip(cells, uses, strict=True) if cell.has_type)
        return has_pair or 2 * others <= sum(uses) + begun
    letters = {letter for cell in cells for letter in cell.letters}
    return not others or (letters >= {"B", "I"} and others <= _FEW * sum(uses))


def check_span_tags(column: Column, cells: Sequence[SpanCell], strict: str | None) -> None:
    column.report(
        "error",
        "not a span tag; write O, or a prefix and a type as in B-PER, with | between alternatives",
        column.tokens_with([not cell.is_sound for cell in cells]),
    )
    if strict:
        letters = SCHEMES[strict].letters
        column.report(
            "error",
            f"{strict} has only the prefixes {', '.join(letters)}; name the right scheme",
            column.tokens_with([not cell.letters <= set(letters) for cell in cells]),
        )
    empty = column.tokens_with([cell == () for cell in column.cells])
    column.report("warning", "empty set of tags is read as O", empty)
    column.log.stop_on_error()
