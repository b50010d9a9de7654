"""Grouping, joining and summing on integer columns. Knows nothing of annotations.

A `groups` argument gives each row's group, numbered from 0, and `size` is the number of groups.
A `sizes` argument describes consecutive blocks: [2, 3] is rows 0 and 1, then rows 2 to 4.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_LARGEST_KEY = 2**62
# Up to this many slots per row, a look-up table is faster than a sort.
_TABLE_SLOTS_PER_ROW = 4


def is_pandas(value: object, kind: str) -> bool:
    """Whether a value is a pandas "DataFrame" or "Series", without the slow import of pandas."""
    return "pandas" in sys.modules and isinstance(value, getattr(sys.modules["pandas"], kind))


def ints(values: Any) -> Ints:
    return np.asarray(values, dtype=np.int64)


def filled(size: int, value: int) -> Ints:
    return np.full(size, value, dtype=np.int64)


def joined(parts: list[Ints]) -> Ints:
    """Concatenation that accepts no part at all, and does not copy a single one."""
    if len(parts) == 1:
        return parts[0]
    return np.concatenate(parts) if parts else filled(0, 0)


def pack(*columns: NDArray[Any]) -> Ints:
    """One non-negative key per row, which orders and equates rows as the columns do."""
    key, size = None, 1
    for column in columns if len(columns[0]) else ():
        # A broadcast column is constant, and tells no rows apart.
        if not column.strides[0]:
            continue
        low = int(column.min())
        width = int(column.max()) - low + 1
        if width == 1:
            continue
        if key is None:
            key, size = np.subtract(column, low, dtype=np.int64), width
            continue
        if size * width > _LARGEST_KEY:
            # The key would overflow. Renumbering without gaps makes it small, in the same order.
            key, first = dense(key)
            size = len(first)
        if size * width > _LARGEST_KEY:
            column, first = dense(column - low)
            low, width = 0, len(first)
        key *= width
        if low:
            key -= low
        key += column
        size *= width
    return filled(len(columns[0]), 0) if key is None else key


def dense(key: Ints) -> tuple[Ints, Ints]:
    """Number the distinct non-negative keys in order. Also gives each number's first row.

    [70, 20, 70] gives the numbers [1, 0, 1] and the first rows [1, 0].
    """
    if not len(key):
        return filled(0, 0), filled(0, 0)
    if (key[1:] >= key[:-1]).all():
        first = np.flatnonzero(changes(key))
        if len(first) == len(key):
            return first, first.copy()
        return owners(np.diff(first, append=len(key))), first
    slots = int(key.max()) + 1
    if slots <= _TABLE_SLOTS_PER_ROW * len(key):
        table = filled(slots, len(key))
        np.minimum.at(table, key, np.arange(len(key)))
        used = np.flatnonzero(table < len(key))
        first = table[used]
        table[used] = np.arange(len(used))
        return table[key], first
    # Keys mostly follow the text, and the stable sort merges such runs in linear time.
    return _numbered_in(key, np.argsort(key, kind="stable"))


def number_scattered(key: Ints) -> tuple[Ints, Ints]:
    """`dense`, for keys that are in no order."""
    fits_a_table = key.max(initial=0) <= _TABLE_SLOTS_PER_ROW * len(key)
    return dense(key) if fits_a_table else _numbered_in(key, scattered_order(key))


def scattered_order(key: Ints) -> Ints:
    """The stable order of non-negative keys. With its row in each, a plain sort gives it."""
    bits = len(key).bit_length()
    if int(key.max(initial=0)) << bits > _LARGEST_KEY:
        return np.argsort(key, kind="stable")
    return np.sort(key << bits | np.arange(len(key))) & ((1 << bits) - 1)


def _numbered_in(key: Ints, order: Ints) -> tuple[Ints, Ints]:
    fresh = changes(key[order])
    numbers = np.empty(len(key), dtype=np.int64)
    numbers[order] = np.cumsum(fresh) - 1
    return numbers, order[fresh]


def number_rows(*columns: NDArray[Any]) -> tuple[Ints, Ints]:
    """Number the distinct rows in sorted order. Also gives each number's first row."""
    return dense(pack(*columns))


def count_pairs(left: Ints, right: Ints, size: int) -> tuple[Ints, list[tuple[int, int, int]]]:
    """Number the distinct pairs of codes below `size`. Also gives each, and its count."""
    key = left * size + right
    if size * size > _TABLE_SLOTS_PER_ROW * len(key):
        used, number, times = np.unique(key, return_inverse=True, return_counts=True)
    else:
        times = count(key, 0)
        used = np.flatnonzero(times)
        number, times = (np.cumsum(times > 0) - 1)[key], times[used]
    return number, list(
        zip((used // size).tolist(), (used % size).tolist(), times.tolist(), strict=True)
    )


def sort_rows(*columns: NDArray[Any]) -> Ints:
    """The stable order of the rows, by the first column first."""
    return np.argsort(pack(*columns), kind="stable")


def changes(values: NDArray[Any]) -> Mask:
    """True on the first row of each run of equal values."""
    fresh = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=fresh[1:])
    return fresh


def marked(size: int, rows: NDArray[Any]) -> Mask:
    """A mask that is true at the given rows."""
    mask = np.zeros(size, dtype=bool)
    mask[rows] = True
    return mask


def count(groups: NDArray[Any], size: int) -> Ints:
    """The number of rows in each group, for at least `size` groups."""
    return np.bincount(groups, minlength=size)


def offsets(sizes: NDArray[Any]) -> Ints:
    """Where each block starts, and then where the last ends: [2, 3] gives [0, 2, 5]."""
    result = filled(len(sizes) + 1, 0)
    np.cumsum(sizes, out=result[1:])
    return result


def owners(sizes: NDArray[Any]) -> Ints:
    """For each row, its block: [2, 3] gives [0, 0, 1, 1, 1]."""
    return np.repeat(np.arange(len(sizes)), sizes)


def ranges(starts: NDArray[Any] | int, sizes: NDArray[Any]) -> Ints:
    """The concatenation of `range(start, start + size)`."""
    bounds = offsets(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def rank_in_group(groups: Ints) -> Ints:
    """How many earlier rows have the same group."""
    order = np.argsort(groups, kind="stable")
    place = np.arange(len(groups))
    rank = np.empty(len(groups), dtype=np.int64)
    rank[order] = place - np.maximum.accumulate(np.where(changes(groups[order]), place, 0))
    return rank


class Index:
    """The rows of each group, for one-to-many joins."""

    def __init__(self, groups: Ints, size: int) -> None:
        self.order = np.argsort(groups, kind="stable")
        self.sizes = count(groups, size)
        self.starts = offsets(self.sizes)

    def join(self, wanted: Ints) -> tuple[Ints, Ints]:
        """Every row of each wanted group, as pairs of a position in `wanted` and a row.

        With the groups [0, 1, 0], wanting [1, 0] gives the positions [0, 1, 1] and rows [1, 0, 2].
        """
        sizes = self.sizes[wanted]
        return owners(sizes), self.order[ranges(self.starts[wanted], sizes)]

    def rows_of(self, group: int) -> Ints:
        return self.order[self.starts[group] : self.starts[group + 1]]

    def deal(self, wanted: Ints) -> Ints:
        """A row of each wanted group, and no row twice. Each group must have enough of them."""
        return ints(self.order[self.starts[wanted] + rank_in_group(wanted)])


def add_up(groups: NDArray[Any], values: NDArray[Any], size: int) -> Ints:
    """Integer sums by group, of a column or of each column of a matrix."""
    if values.ndim == 2:
        return np.stack([add_up(groups, column, size) for column in values.T], axis=1)
    sums = filled(size, 0)
    np.add.at(sums, groups, ints(values))
    return sums


def add_up_steadily(groups: NDArray[Any], values: Floats, size: int) -> Floats:
    """Float sums by group whose last digits do not depend on the order of the rows.

    Each value is split into a multiple of 2**-22 and a remainder, kept to the nearest 2**-60.
    Both are summed as whole numbers, which is exact in any order while the sums stay below 2**31.
    """
    if values.ndim == 2:
        return np.stack([add_up_steadily(groups, column, size) for column in values.T]).T
    if not values.any():
        return np.zeros(size)
    rest = values * 2.0**22
    coarse = np.rint(rest)
    rest -= coarse
    sums: Floats = np.bincount(groups, coarse, size) / 2.0**22
    if rest.any():
        rest *= 2.0**38
        # Each term is at most 2**37, so 64 bits hold the sum of fewer than 2**26 rows.
        sums += add_up(groups, np.rint(rest, out=rest), size) / 2.0**60
    return sums


def smallest(groups: NDArray[Any], values: NDArray[Any], size: int) -> NDArray[Any]:
    """The minimum of each group. An empty group gets the overall maximum."""
    result = np.full(size, values.max(initial=0), dtype=values.dtype)
    np.minimum.at(result, groups, values)
    return result


def largest(groups: NDArray[Any], values: NDArray[Any], size: int) -> NDArray[Any]:
    """The maximum of each group. An empty group gets 0, or the overall minimum if lower."""
    result = np.full(size, values.min(initial=0), dtype=values.dtype)
    np.maximum.at(result, groups, values)
    return result


def first_largest(groups: Ints, values: NDArray[Any], size: int) -> Ints:
    """The first row that reaches each group's maximum. No group may be empty."""
    rows = np.flatnonzero(values == largest(groups, values, size)[groups])
    return smallest(groups[rows], rows, size)


def number_sequences(values: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Number the distinct blocks of `values`. Also gives each number's first block.

    The values [4, 5, 9, 4, 5] with the sizes [2, 1, 2] give the numbers [1, 0, 1].
    """
    starts = offsets(sizes)[:-1]
    within_size = filled(len(sizes), 0)
    by_size = Index(sizes, 0)
    for size in np.flatnonzero(by_size.sizes[1:]) + 1:
        blocks = by_size.order[by_size.starts[size] : by_size.starts[size + 1]]
        matrix = values[starts[blocks] + np.arange(size)[:, None]]
        if size <= len(blocks):
            within_size[blocks] = pack(*matrix)
        else:
            # Few long blocks: a loop over them is shorter than a loop over their columns.
            rows = [row.tobytes() for row in matrix.T.astype(">i8")]
            ranks = {row: rank for rank, row in enumerate(sorted(set(rows)))}
            within_size[blocks] = [ranks[row] for row in rows]
    return number_rows(sizes, within_size)


def connect(left: Ints, right: Ints, left_size: int, right_size: int) -> tuple[Ints, Ints, int]:
    """The connected components of a bipartite graph whose edges join `left` to `right`.

    Gives the component of each left node, that of each right node, and the number of components.
    """
    size = left_size + right_size
    root = np.arange(size)
    a, b = left, right + left_size
    # Union-find on arrays, since scipy is slow to import. In each round, every edge hangs the
    # larger of its two roots under the smaller, and every node is then pointed at its new root.
    while len(a):
        np.minimum.at(root, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(higher := root[root], root):
            root = higher
        a, b = root[a], root[b]
        apart = a != b
        a, b = a[apart], b[apart]
    is_root = root == np.arange(size)
    component = (np.cumsum(is_root) - 1)[root]
    return component[:left_size], component[left_size:], int(is_root.sum())


def batches(costs: NDArray[Any], budget: int) -> Iterator[slice]:
    """Cut consecutive jobs into slices that cost about `budget`, or hold a single job."""
    spent = np.cumsum(costs)
    start = 0
    while start < len(costs):
        before = spent[start - 1] if start else 0
        stop = max(start + 1, int(np.searchsorted(spent, before + budget, side="right")))
        yield slice(start, stop)
        start = stop
