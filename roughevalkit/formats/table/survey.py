"""What the tables of a folder show together, so that they are read as one table would be."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from roughevalkit.annotations.codes import nfc
from roughevalkit.files.delimited import Header, Table, read_table, rows_by_line
from roughevalkit.files.numbers import MarksSeen
from roughevalkit.formats.table.headers import NUMERIC, RESERVED
from roughevalkit.problems import Log

_FEW_ROWS = 500
"""Up to here, going through the lines is quicker than setting up the reading of a table."""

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
    names = frozenset(filter(None, header.names))
    by_layer = names >= {"layer", "start"}
    rows = list(islice(rows_by_line(data, header), _FEW_ROWS if by_layer else 1))
    # A repeated header is no item.
    title = header.written[header.names.index("label")]
    are_items = rows and all(row.get("label", "").lower() not in ("", title) for row in rows)
    placed = frozenset(nfc(row.get("layer") or "item") for row in rows if row.get("start"))
    shows_positions = len(rows) < _FEW_ROWS if by_layer else placed or "start" not in names
    telling = _TELLS_THE_MARK.get(header.delimiter, _DECIMAL_COMMA)
    if are_items and shows_positions and (names.isdisjoint(NUMERIC) or not telling.search(data)):
        return Survey(names - RESERVED, placed)
    return _of_all_rows(read_table(source, data, header, Log()))


def _of_all_rows(table: Table) -> Survey:
    is_item = ~table.column("label").equals("")
    placed = table.column("layer").take(is_item & ~table.column("start").equals("")).used()
    return Survey(
        frozenset(table.columns) - RESERVED if is_item.any() else None,
        frozenset(name or "item" for name in placed),
        {(table.delimiter, name): table.marks_seen(name) for name in NUMERIC},
    )
