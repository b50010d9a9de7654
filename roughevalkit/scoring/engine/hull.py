"""Sums the outcomes of independent components, keeping only those that can be extreme.

Think of an outcome (tp, h, r) as a point. Only the corners of the points' convex hull matter:

- A point that is no corner is a weighted mean of corners. A measure is a ratio of linear
  functions, so its value there lies between its values at those corners: the precision of (2, 3)
  is between those of (1, 1) and (3, 5). A corner whose ratio is 0/0 adds nothing to either half of
  the ratio, and a point whose ratio is 0/0 is a mean of such corners only.
- Adding the same counts to all the points keeps each mean a mean. So this holds whatever the rest
  of the corpus adds, and points can be dropped after each step of a sum.

Mean counts are computed apart from these lists, and do not miss the dropped points.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations

import numpy as np

from roughevalkit.arrays import Index, Ints, filled, joined, number_rows, offsets, owners
from roughevalkit.scoring.engine.components import Components

# Below this many points, finding the hull costs more than carrying the rest along.
_FEW_POINTS = 48


def sum_by_group(parts: Components, groups: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Add up the components of each group. A group with none gets the outcome (0, 0, 0).

    Gives the group and the counts of each sum, then pairs of a sum and an alternative to pick.
    """
    by_group = Index(parts.group, groups)
    starts = offsets(parts.sizes)
    empty = np.flatnonzero(by_group.sizes == 0)
    alone = np.flatnonzero(np.repeat(by_group.sizes[parts.group] == 1, parts.sizes))
    group = [empty, parts.group[owners(parts.sizes)[alone]]]
    counts = [np.zeros((len(empty), 3), dtype=np.int64), parts.counts[alone]]
    # Pairs of a sum and one of the outcomes in it.
    total, term = [len(empty) + np.arange(len(alone))], [alone]
    found = len(empty) + len(alone)
    for several in np.flatnonzero(by_group.sizes > 1).tolist():
        members = by_group.order[by_group.starts[several] : by_group.starts[several + 1]]
        sums, terms = _sum(parts.counts, starts[members], parts.sizes[members])
        group.append(filled(len(sums), several))
        counts.append(sums)
        total.append(np.repeat(found + np.arange(len(sums)), terms.shape[1]))
        term.append(terms.ravel())
        found += len(sums)
    position, pick = Index(parts.pick_outcome, len(parts.counts)).join(joined(term))
    return joined(group), np.concatenate(counts), joined(total)[position], parts.pick[pick]


def _sum(counts: Ints, starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The extreme sums of one outcome per component, and for each sum those outcomes."""
    alike = defaultdict(list)
    for start, size in zip(starts.tolist(), sizes.tolist(), strict=True):
        alike[counts[start : start + size].tobytes(), size].append(start)
    sums = np.zeros((1, 3), dtype=np.int64)
    terms = np.zeros((1, 0), dtype=np.int64)
    for (_, size), members in alike.items():
        # Components with the same outcomes may all take the same one: any mixed selection is a
        # weighted mean of such pure ones.
        pure = counts[members[0] : members[0] + size] * len(members)
        sums = (sums[:, None] + pure).reshape(-1, 3)
        kept = corners(sums)
        sums = sums[kept]
        terms = np.hstack([terms[kept // size], (kept % size)[:, None] + members])
    return sums, terms


def corners(points: Ints) -> Ints:
    """Rows that include every corner of the points' convex hull."""
    if len(points) <= _FEW_POINTS:
        return np.arange(len(points))
    _, distinct = number_rows(*points.T)
    centred = points[distinct] - points[0]
    rank = int(np.linalg.matrix_rank(centred))
    if rank < 2:
        # The points lie on a line, and are sorted.
        return distinct[[0, -1]]
    from scipy.spatial import ConvexHull

    # Qhull refuses flat input, so flat points are projected on axes that keep them apart.
    axes = next(
        list(axes)
        for axes in combinations(range(3), rank)
        if np.linalg.matrix_rank(centred[:, axes]) == rank
    )
    vertices: Ints = distinct[ConvexHull(centred[:, axes]).vertices]
    return vertices
