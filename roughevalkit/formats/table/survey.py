"""What the tables of a folder show together, so that they are read as one table would be."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from roughevalkit.files.delimited import Header, Table, first_row, read_table
from roughevalkit.files.numbers import MarksSeen
from roughevalkit.problems import Log

REQUIRED = {"sentence", "label"}
NUMERIC = ("start", "end", "weight")
RESERVED = REQUIRED | {"layer", "choice", "alternative", *NUMERIC}

# By delimiter, what a cell must hold to bear on the decimal mark. Between commas it is quoted.
_DECIMAL_COMMA = re.compile(rb",(?:\d|(?<=\d,))")
_TELLS_THE_MARK = {
    ",": re.compile(rb'"[ +-]*+(?:\d++,|,\d)[ \deE+-]*+"'),
    ";": re.compile(rb"[.,](?:\d|(?<=\d[.,]))"),
}


@dataclass(frozen=True)
class Survey:
    attributes: frozenset[str] | None = None
    """None if there is no item. A table with only a header says nothing about columns."""
    placed: frozenset[str] = frozenset()
    """The layers in which some item has a position."""
    marks: Mapping[tuple[str, str], MarksSeen] = field(default_factory=dict)
    """By delimiter and column. Files with different delimiters come from different programs."""

    def __add__(self, other: Survey) -> Survey:
        known = [own for own in (self.attributes, other.attributes) if own is not None]
        marks = {key: own + self.marks.get(key, MarksSeen()) for key, own in other.marks.items()}
        return Survey(
            frozenset.union(*known) if known else None,
            self.placed | other.placed,
            {**self.marks, **marks},
        )


def survey(source: str, data: bytes, header: Header) -> Survey:
    """Most tables show all there is to know in their first row, and are not read twice."""
    names, row = frozenset(filter(None, header.names)), first_row(data, header)
    # A repeated header is no item.
    has_item = row.get("label", "").lower() not in ("", "label")
    shows_positions = "start" not in names or (row.get("start") and "layer" not in names)
    telling = _TELLS_THE_MARK.get(header.delimiter, _DECIMAL_COMMA)
    if has_item and shows_positions and (names.isdisjoint(NUMERIC) or not telling.search(data)):
        return Survey(names - RESERVED, frozenset(["item"] if "start" in names else []))
    return _of_all_rows(read_table(source, data, header, Log()))


def _of_all_rows(table: Table) -> Survey:
    is_item = ~table.column("label").equals("")
    placed = table.column("layer").take(is_item & ~table.column("start").equals("")).used()
    return Survey(
        frozenset(table.columns) - RESERVED if is_item.any() else None,
        frozenset(name or "item" for name in placed),
        {(table.delimiter, name): table.marks_seen(name) for name in NUMERIC},
    )
