"""Finds the equal ones among millions of short byte strings, with array operations.

Arrow does this too, but loading it takes longer than scoring a usual test set.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Ints

_WORD = 8
_WIDTHS = (8, 16, 32, 64, 128)
_Words = NDArray[np.uint64]


def first_equal(data: bytes, start: Ints, end: Ints) -> Ints:
    """For each stretch of UTF-8, the first stretch that has the same bytes."""
    sizes = end - start
    longest = int(sizes.max(initial=0))
    if longest <= _WORD:
        return _first_equal_rows(_as_words(data, start, sizes, _WORD))
    first, narrower = np.empty(len(start), dtype=np.int64), -1
    for width in _WIDTHS:
        if narrower < longest and len(
            rows := np.flatnonzero((sizes > narrower) & (sizes <= width))
        ):
            words = _as_words(data, start[rows], sizes[rows], width)
            first[rows] = rows[_first_equal_rows(words)]
        narrower = width
    seen: dict[bytes, int] = {}
    for row in np.flatnonzero(sizes > narrower).tolist():
        first[row] = seen.setdefault(data[start[row] : end[row]], row)
    return first


def _as_words(data: bytes, start: Ints, sizes: Ints, width: int) -> _Words:
    """A row of 64-bit words for each stretch, filled up with 0xFF, which UTF-8 never has."""
    data = data.ljust(width)
    last = len(data) - width
    # An element starts at every byte, so that one look-up copies a whole stretch.
    windows = np.ndarray(last + 1, np.uint64 if width == _WORD else f"V{width}", data, strides=(1,))
    words = windows[np.minimum(start, last)].view(np.uint64).reshape(len(start), width // _WORD)
    for row in np.flatnonzero(start > last).tolist():
        words[row] = np.frombuffer(data[start[row] :].ljust(width), np.uint64)
    words |= _fillers(width).take(sizes, axis=0)
    return words


@cache
def _fillers(width: int) -> _Words:
    """By the size of a stretch, a row with ones in the bytes after it."""
    rows = b"".join(bytes(size).ljust(width, b"\xff") for size in range(width + 1))
    return np.frombuffer(rows, np.uint64).reshape(width + 1, -1)


def _first_equal_rows(words: _Words) -> Ints:
    """Each row goes to a slot by its hash, and is compared with the first row there.

    Those that differ from it try again by another hash, so a collision costs only time.
    """
    first = rows = np.arange(len(words))
    factor = 0x9E3779B97F4A7C15
    while len(rows):
        bits = len(rows).bit_length()
        hashes = words[:, 0] * np.uint64(factor)
        for column in words.T[1:]:
            hashes ^= hashes >> np.uint64(29)
            hashes += column
            hashes *= np.uint64(factor)
        slot = (hashes >> np.uint64(64 - bits)).view(np.int64)
        # Where a slot is written several times, the last write stays.
        table = np.empty(1 << bits, dtype=np.int64)
        table[slot[::-1]] = np.arange(len(rows) - 1, -1, -1)
        found = table.take(slot)
        differs = words.take(found, axis=0) != words
        again = np.flatnonzero(differs) // words.shape[1]
        again = again[np.diff(again, prepend=-1) > 0]
        if first is rows:
            first = found
        else:
            first[rows] = rows[found]
        rows, words = rows[again], words.take(again, axis=0)
        factor = (factor * 0xD1342543DE82EF95 + 2) % 2**64
    return first
