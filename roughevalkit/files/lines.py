"""The lines and fields of a text file as arrays of positions, with no Python object per line."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Ints, joined
from roughevalkit.files.arrow import dictionary_codes
from roughevalkit.files.source import check_line_lengths

# Small enough to stay in the processor's cache.
_CHUNK = 1 << 18
_ROWS = 1 << 13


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
        end = len(self.bytes) if end is None else end
        chunks = ((at, self.bytes[at : min(at + _CHUNK, end)]) for at in range(start, end, _CHUNK))
        return joined([at + np.flatnonzero(chunk == ord(letter)) for at, chunk in chunks])

    def text(self, row: int | np.integer[Any]) -> str:
        return self.data[self.start[row] : self.end[row]].decode()

    def fields(self, start: Ints, end: Ints) -> Codes:
        """The text between positions, which must be in order and must not overlap."""
        return dictionary_codes(
            [self.strings(start[rows], end[rows]) for rows in stretches(len(start))]
        )

    def strings(self, start: Ints, end: Ints) -> Any:
        """What `fields` gives, as an Arrow dictionary array. There must be at least one field."""
        # Every other string of this array is a field, and the rest is what lies between them.
        edges = np.stack([start, end], axis=1).astype(np.int64, copy=False)
        buffers = [None, pa.py_buffer(edges), pa.py_buffer(self.data)]
        alternating = pa.Array.from_buffers(pa.large_string(), edges.size - 1, buffers)
        even = pa.py_buffer(np.arange(0, edges.size, 2, dtype=np.int64))
        wanted = pa.Array.from_buffers(pa.int64(), len(start), [None, even])
        return pc.dictionary_encode(pc.take(alternating, wanted, boundscheck=False))


def stretches(rows: int) -> list[slice]:
    """Runs of rows whose bytes stay in the processor's cache."""
    return [slice(start, start + _ROWS) for start in range(0, rows, _ROWS)]
