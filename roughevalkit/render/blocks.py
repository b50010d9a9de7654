"""A document that any format can show. All text is plain: each renderer escapes it."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


class Command(Paragraph):
    """A line for the shell, which must still run when it is copied."""


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[list[str]]
    numeric: Set[int] = frozenset()
    """The columns that are aligned right, and whose cells are never wrapped."""
    title: str = ""

    def __post_init__(self) -> None:
        if any(len(row) != len(self.headers) for row in self.rows):
            raise ValueError("every row of a table needs one cell per header")

    @classmethod
    def numbers(cls, headers: list[str], rows: list[list[str]], title: str, keys: int = 1) -> Table:
        """The first `keys` columns name the row, and the others hold numbers."""
        return cls(headers, rows, set(range(keys, len(headers))), title)


Block = Heading | Paragraph | Table
