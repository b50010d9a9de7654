"""The two ways an order is stored. Items are known here by their positions.

Both give `block`, True where a row's item precedes a column's; `pairs`, the number of ordered
pairs; and `covers`, for each item those right below it, with no item between.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Ints, Mask, batches, changes, filled
from roughevalkit.ranking.graphs import check_size, close, topological_order

_CELLS_PER_BLOCK = 4_000_000


@dataclass(frozen=True, eq=False)
class Closed:
    """A transitive, acyclic matrix."""

    matrix: Mask
    known_covers: list[Ints] | None = None

    def block(self, rows: Ints, columns: Ints) -> Mask:
        return self.matrix.take(rows, axis=0).take(columns, axis=1)

    def take(self, positions: Ints) -> Closed:
        """Some items. Position -1 is an item that is comparable with none."""
        check_size(len(positions))
        return Closed(np.pad(self.matrix, (0, 1)).take(positions, axis=0).take(positions, axis=1))

    @cached_property
    def pairs(self) -> int:
        return int(np.count_nonzero(self.matrix))

    @cached_property
    def covers(self) -> list[Ints]:
        return self.known_covers or close(self.matrix, topological_order(self.matrix))[1]


@dataclass(frozen=True, eq=False)
class Intervals:
    """One item precedes another when its low end is above the other's high end.

    Scores are intervals with no width. An item with NaN is comparable with none.
    """

    low: NDArray[Any]
    high: NDArray[Any]

    @property
    def is_scores(self) -> bool:
        return self.low is self.high

    @cached_property
    def ranked(self) -> Mask:
        return np.asarray(self.low == self.low)

    def block(self, rows: Ints, columns: Ints) -> Mask:
        return np.asarray(self.low[rows, None] > self.high[columns])

    def take(self, positions: Ints) -> Intervals:
        """Some items. Position -1 is an item that is comparable with none."""
        ends = np.stack([self.low] if self.is_scores else [self.low, self.high])
        if (positions < 0).any():
            if ends.dtype.kind != "f":
                ends = np.unique(ends, return_inverse=True)[1].reshape(ends.shape)
            ends = np.pad(ends.astype(np.float64), ((0, 0), (0, 1)), constant_values=np.nan)
        taken = list(ends[:, positions])
        return Intervals(taken[0], taken[-1])

    @cached_property
    def pairs(self) -> int:
        high = np.sort(self.high if self.ranked.all() else self.high[self.ranked])
        if self.is_scores:
            return untied_pairs(high)
        return int(np.searchsorted(high, np.sort(self.low[self.ranked])).sum())

    @cached_property
    def covers(self) -> list[Ints]:
        size = len(self.low)
        if not self.is_scores:
            check_size(size)
            return Closed(self.block(np.arange(size), np.arange(size))).covers
        ranked = np.flatnonzero(self.ranked)
        order = ranked[np.argsort(self.low[ranked], kind="stable")]
        covers, below = [filled(0, 0)] * size, filled(0, 0)
        for tier in np.split(order, np.flatnonzero(changes(self.low[order]))[1:]):
            for item in tier.tolist():
                covers[item] = below
            below = tier
        return covers


Relation = Closed | Intervals


def are_scores(relation: Relation) -> TypeGuard[Intervals]:
    return isinstance(relation, Intervals) and relation.is_scores


def dense_ranks(scores: NDArray[Any]) -> NDArray[Any]:
    """0.5, 9.0, 0.5 become 0, 1, 0, in the shortest integers, which sort and compare fastest."""
    ranks = np.unique(scores, return_inverse=True)[1]
    return ranks.astype(np.min_scalar_type(ranks.max()))


def untied_pairs(ordered: NDArray[Any]) -> int:
    """The pairs of unequal values in a sorted column."""
    starts = np.flatnonzero(changes(ordered))
    return int((starts * np.diff(starts, append=len(ordered))).sum())


def row_blocks(size: int) -> Iterator[Ints]:
    """Rows in blocks, so that all pairs can be gone through in little memory."""
    for batch in batches(filled(size, size), _CELLS_PER_BLOCK):
        yield np.arange(batch.start, batch.stop)
