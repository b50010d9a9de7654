"""The lines and fields of a text file as arrays of positions, with no Python object per line."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Ints, ranges
from roughevalkit.files.equal_fields import first_equal
from roughevalkit.files.source import check_line_lengths


class Lines:
    """Row n is line n + 1 of the file. `end` excludes the line feed."""

    def __init__(self, source: str, data: bytes, whole_only: bool = False) -> None:
        """With `whole_only`, a last line that has no line feed is left out, and any length goes."""
        if not whole_only:
            check_line_lengths(source, data)
        self.data = data if whole_only or data.endswith(b"\n") else data + b"\n"
        self.bytes: NDArray[np.uint8] = np.frombuffer(self.data, np.uint8)
        self.end = self.find("\n")
        self.start: Ints = np.append(0, self.end + 1)[:-1]

    def __len__(self) -> int:
        return len(self.end)

    def find(self, letter: str, start: int = 0, end: int | None = None) -> Ints:
        """Every position of an ASCII character."""
        found = np.flatnonzero(self.bytes[start:end] == ord(letter))
        return found + start if start else found

    def text(self, row: int | np.integer[Any]) -> str:
        return self.data[self.start[row] : self.end[row]].decode()

    def texts(self, start: Ints, end: Ints) -> list[str]:
        """The text between positions, with no line feed inside."""
        sizes = end - start + 1
        letters = self.bytes.take(ranges(start, sizes))
        letters[np.cumsum(sizes) - 1] = ord("\n")
        return letters.tobytes().decode().split("\n")[:-1]

    def fields(self, start: Ints, end: Ints) -> Codes:
        """`texts` as a column, whose values are in the order of their first use."""
        first = first_equal(self.data, start, end)
        distinct = np.flatnonzero(first == np.arange(len(first)))
        code = np.empty(len(first), dtype=np.int64)
        code[distinct] = np.arange(len(distinct))
        return Codes(code.take(first), self.texts(start[distinct], end[distinct]))
