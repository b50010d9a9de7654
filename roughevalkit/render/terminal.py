"""Blocks as plain text of 80 columns, the same on a terminal, a pipe and in a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

from roughevalkit.render.blocks import Block, Command, Heading, Paragraph, Table
from roughevalkit.render.text import pad, visible, width, wrap

WIDTH = 80
# Text is not wrapped narrower than this to make room for other columns.
_NARROWEST_TEXT = 12


def to_terminal(blocks: Iterable[Block]) -> str:
    return "\n".join("".join(f"{line.rstrip(' ')}\n" for line in _lines(b)) for b in blocks)


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(text):
            lines = wrap(visible(text), WIDTH)
            return [*lines, "=" * max(map(width, lines))]
        case Command(text):
            return [visible(text)]
        case Paragraph(text):
            return wrap(visible(text), WIDTH)
        case Table():
            return _table(block)


@dataclass(frozen=True)
class _Column:
    cells: list[str]
    """The header first."""
    numeric: bool
    natural: int
    """The width at which no cell wraps."""
    least: int
    """The narrowest that it may be made."""

    @classmethod
    def of(cls, texts: Iterable[str], numeric: bool) -> _Column:
        header, *body = cells = [visible(text) for text in texts]
        natural = max(map(width, cells))
        header_words = [min(width(word), _NARROWEST_TEXT) for word in header.split(" ")]
        needed = [width(cell) if numeric else min(width(cell), _NARROWEST_TEXT) for cell in body]
        return cls(cells, numeric, natural, max(header_words + needed))


def _table(table: Table) -> list[str]:
    columns = [
        _Column.of(texts, index in table.numeric)
        for index, texts in enumerate(zip(table.headers, *table.rows, strict=True))
    ]
    lines = wrap(visible(table.title), WIDTH) if table.title else []
    for number, panel in enumerate(_panels(columns)):
        lines += [""] * bool(number) + _draw(panel)
    return lines


def _span(widths: list[int], gap: int) -> int:
    return sum(widths) + gap * (len(widths) - 1)


def _panels(columns: list[_Column]) -> list[list[_Column]]:
    """Cut a table that cannot fit into several, which all start with its first column."""
    panels = [columns[:2]] if columns else []
    for column in columns[2:]:
        if _span([other.least for other in (*panels[-1], column)], 1) <= WIDTH:
            panels[-1].append(column)
        else:
            panels.append([columns[0], column])
    return panels


def _fit(columns: list[_Column]) -> tuple[list[int], int]:
    """The columns' widths, and the gap between them."""
    natural = [column.natural for column in columns]
    widths = [column.least for column in columns]
    gap = 2 if _span(widths, 2) <= WIDTH else 1
    for _ in range(WIDTH - _span(widths, gap)):
        cramped = [index for index, room in enumerate(widths) if room < natural[index]]
        if not cramped:
            break
        # Spare room goes to text columns first, and to the narrowest, so short ones do not wrap.
        widths[min(cramped, key=lambda index: (columns[index].numeric, widths[index]))] += 1
    return widths, gap


def _draw(columns: list[_Column]) -> list[str]:
    widths, gap = _fit(columns)
    lines = []
    for number, row in enumerate(zip(*(column.cells for column in columns), strict=True)):
        wrapped = [wrap(cell, room) for cell, room in zip(row, widths, strict=True)]
        for parts in zip_longest(*wrapped, fillvalue=""):
            cells = zip(parts, widths, columns, strict=True)
            lines.append((" " * gap).join(pad(part, room, c.numeric) for part, room, c in cells))
        if number == 0:
            lines.append((" " * gap).join("-" * room for room in widths))
    return lines
