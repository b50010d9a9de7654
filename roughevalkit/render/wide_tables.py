"""Paper cannot scroll, so a wide table is turned upright, or cut into parts that fit a page."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeVar

from roughevalkit.render.blocks import Table

# In characters of the printed size, beside the first column.
_PAGE_ROOM, _PADDING, _LONGEST_HEADER = 88, 2, 14
_Column = TypeVar("_Column")


def upright(table: Table, corner: str) -> Table:
    """Swap rows and columns if the table is too wide for a page, and wider than it is long.

    `corner` becomes the first header: it says what the old columns are, such as `label`.
    """
    if len(table.headers) - 1 <= max(len(table.rows), _most_columns(table)):
        return table
    headers, *rows = map(list, zip(table.headers, *table.rows, strict=True))
    return Table.numbers([corner, *headers[1:]], rows, table.title)


def parts(table: Table) -> list[Table]:
    """Tables of numbers that each repeat the first column."""
    return [
        Table.numbers(
            [table.headers[n] for n in (0, *columns)],
            [[row[n] for n in (0, *columns)] for row in table.rows],
            table.title + " (continued)" * bool(number),
        )
        for number, columns in enumerate(runs(range(1, len(table.headers)), _most_columns(table)))
    ]


def runs(columns: Sequence[_Column], most: int) -> list[Sequence[_Column]]:
    """Cut the columns into the fewest runs of at most `most`, all of about one length."""
    length = math.ceil(len(columns) / math.ceil(len(columns) / most))
    return [columns[start : start + length] for start in range(0, len(columns), length)]


def _most_columns(table: Table) -> int:
    """How many columns surely fit on a page: count the widest first."""
    _, *columns = zip(table.headers, *table.rows, strict=True)
    widths = [
        max(min(len(header), _LONGEST_HEADER), *map(len, cells)) + _PADDING
        for header, *cells in columns
    ]
    return sum(total <= _PAGE_ROOM for total in accumulate(sorted(widths, reverse=True)))
