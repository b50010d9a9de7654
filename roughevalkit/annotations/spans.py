"""Stretches of text, and the joins between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Ints, Mask, batches, filled, joined, marked, owners, pack, ranges

NOWHERE = -1
"""The start and the end of an empty argument."""
UNPLACED = -3
"""The start of a table's item that has no position. It ends at -2, touching no other."""

_PAIRS_PER_BATCH = 2_000_000


@dataclass(frozen=True, eq=False)
class Spans:
    """One stretch per row, end excluded."""

    start: Ints
    end: Ints

    @classmethod
    def nowhere(cls, size: int) -> Spans:
        return cls(filled(size, NOWHERE), filled(size, NOWHERE))

    @classmethod
    def concat(cls, parts: Sequence[Spans]) -> Spans:
        return cls(joined([part.start for part in parts]), joined([part.end for part in parts]))

    def __len__(self) -> int:
        return len(self.start)

    def take(self, rows: NDArray[Any] | slice) -> Spans:
        is_all = isinstance(rows, slice) and rows == slice(None)
        return self if is_all else Spans(self.start[rows], self.end[rows])

    def where(self, keep: Mask, otherwise: Spans) -> Spans:
        return Spans(
            np.where(keep, self.start, otherwise.start), np.where(keep, self.end, otherwise.end)
        )

    def columns(self) -> list[Ints]:
        """Columns that tell the spans apart. Lengths pack into fewer bits than ends."""
        return [self.start, self.end - self.start]

    def contain(self, other: Spans) -> Mask:
        return (self.start <= other.start) & (other.end <= self.end)

    def touch(self, others: Spans) -> Mask:
        """Whether each span overlaps any of the others."""
        if not len(others):
            return np.zeros(len(self), dtype=bool)
        order = np.argsort(others.start, kind="stable")
        reach = np.maximum.accumulate(others.end[order])
        before = np.searchsorted(others.start[order], self.end)
        return (before > 0) & (reach[before - 1] > self.start)

    def regions(self) -> tuple[Ints, int]:
        """Group the spans that overlap, directly or through others, in the order of the text."""
        order = np.argsort(self.start, kind="stable")
        opens = np.ones(len(order), dtype=bool)
        opens[1:] = self.start[order][1:] >= np.maximum.accumulate(self.end[order])[:-1]
        region = np.empty(len(order), dtype=np.int64)
        region[order] = np.cumsum(opens) - 1
        return region, int(opens.sum())


def overlapping_pairs(
    left: Spans, right: Spans, left_kind: Ints | None = None, right_kind: Ints | None = None
) -> Iterator[tuple[Ints, Ints]]:
    """Batches of all pairs of rows whose spans overlap and whose kinds are equal."""
    if left_kind is not None and right_kind is not None:
        # Laying the kinds end to end on one line leaves a plain overlap join.
        line = pack(
            joined([left_kind, left_kind, right_kind, right_kind]),
            joined([left.start, left.end, right.start, right.end]),
        )
        left = Spans(*np.split(line[: 2 * len(left)], 2))
        right = Spans(*np.split(line[2 * len(left) :], 2))
    yield from _starting_inside(left, right, strictly=False)
    for right_rows, left_rows in _starting_inside(right, left, strictly=True):
        yield left_rows, right_rows


def _starting_inside(outer: Spans, inner: Spans, strictly: bool) -> Iterator[tuple[Ints, Ints]]:
    order = np.argsort(inner.start, kind="stable")
    starts = inner.start[order]
    first = np.searchsorted(starts, outer.start, side="right" if strictly else "left")
    sizes = np.maximum(np.searchsorted(starts, outer.end) - first, 0)
    for batch in batches(sizes, _PAIRS_PER_BATCH):
        yield owners(sizes[batch]) + batch.start, order[ranges(first[batch], sizes[batch])]


def spans_beside(anchors: Spans, offered: Spans) -> tuple[Ints, Ints]:
    """Pairs of an anchor and an equal span or, where it has none, an overlapping one."""
    batches = list(overlapping_pairs(anchors, offered))
    anchor, row = joined([left for left, _ in batches]), joined([right for _, right in batches])
    own, other = anchors.take(anchor), offered.take(row)
    is_equal = (own.start == other.start) & (own.end == other.end)
    kept = is_equal | ~marked(len(anchors), anchor[is_equal])[anchor]
    return anchor[kept], row[kept]
