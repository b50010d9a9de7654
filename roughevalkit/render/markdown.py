"""Blocks as GitHub-flavoured Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable

from roughevalkit.render.blocks import Block, Command, Heading, Paragraph, Table
from roughevalkit.render.text import pad, visible, width

_MARKUP = re.compile(
    r"""[\\`*\[\]<>&~$\#@]
    | (?<![^\W_])_ | _(?![^\W_])  # Inside a word, an underscore is plain.
    | :(?=//) | (?<=www)\.        # These would make a link of an address.
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_MARK = re.compile(r"^(\d+(?=[.)])|(?=[-+]))")
# Columns are padded for those who read the source, but not to the width of one long cell.
_WIDEST_PADDING = 40


def to_markdown(blocks: Iterable[Block]) -> str:
    return "\n".join(f"{_block(block)}\n" for block in blocks)


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_escape(text)}"
        case Command(text):
            return f"    {visible(text)}"
        case Paragraph(text):
            return _LIST_MARK.sub(r"\1\\", _escape(text))
        case Table():
            title = _escape(block.title)
            return f"**{title}**\n\n{_table(block)}" if title else _table(block)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", visible(text).strip())


def _table(table: Table) -> str:
    columns = []
    for index, texts in enumerate(zip(table.headers, *table.rows, strict=True)):
        cells = [_escape(text).replace("|", r"\|") for text in texts]
        room = min(max(3, *map(width, cells)), _WIDEST_PADDING)
        right = index in table.numeric
        header, *body = (pad(cell, room, right) for cell in cells)
        columns.append([header, "-" * (room - 1) + (":" if right else "-"), *body])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
