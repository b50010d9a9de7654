"""Sums the outcomes of independent components, keeping only those that can be extreme.

Every measure is a ratio of linear functions, so its extremes lie on the convex hull.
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
    """Each group's outcomes, as their group and counts, and the picks that lead to them."""
    by_group = Index(parts.group, groups)
    starts = offsets(parts.sizes)
    idle = np.flatnonzero(by_group.sizes == 0)
    alone = np.flatnonzero(np.repeat(by_group.sizes[parts.group] == 1, parts.sizes))
    group = [idle, parts.group[owners(parts.sizes)[alone]]]
    counts = [np.zeros((len(idle), 3), dtype=np.int64), parts.counts[alone]]
    total, term = [len(idle) + np.arange(len(alone))], [alone]
    found = len(idle) + len(alone)
    for crowded in np.flatnonzero(by_group.sizes > 1).tolist():
        members = by_group.order[by_group.starts[crowded] : by_group.starts[crowded + 1]]
        sums, terms = _sum(parts.counts, starts[members], parts.sizes[members])
        group.append(filled(len(sums), crowded))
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
        # At an extreme, components with the same outcomes all take the same one.
        options = counts[members[0] : members[0] + size] * len(members)
        sums = (sums[:, None] + options).reshape(-1, 3)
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
