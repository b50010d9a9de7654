"""Places the nodes of a Hasse diagram in levels, with few crossings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean

_SWEEPS = 12


@dataclass(frozen=True)
class Layout:
    """Each node's level, from 0 at the top, and its position across that level.

    The first nodes are the items. The others are bends, where a long edge passes a level.
    """

    level: list[int]
    across: list[float]
    routes: list[list[int]]
    """The nodes of each edge, from the top."""


def lay_out(edges: Sequence[tuple[int, int]], sizes: Sequence[float], gap: float) -> Layout:
    """`sizes` is the room that each item takes across its level."""
    parents: dict[int, list[int]] = {node: [] for node in range(len(sizes))}
    for upper, lower in edges:
        parents[lower].append(upper)
    level = [0] * len(sizes)
    for node in TopologicalSorter(parents).static_order():
        level[node] = max((level[upper] + 1 for upper in parents[node]), default=0)

    routes = []
    # The long edges from one item share their bends, like branches from one trunk.
    trunks = [[node] for node in range(len(sizes))]
    for upper, lower in edges:
        trunk, steps = trunks[upper], level[lower] - level[upper]
        while len(trunk) < steps:
            level.append(level[trunk[-1]] + 1)
            trunk.append(len(level) - 1)
        routes.append([*trunk[:steps], lower])
    room = [size + gap for size in sizes] + [gap / 2] * (len(level) - len(sizes))
    rows: list[list[int]] = [[] for _ in range(max(level, default=-1) + 1)]
    neighbours: list[list[int]] = [[] for _ in level]
    for node, own in enumerate(level):
        rows[own].append(node)
    for upper, lower in dict.fromkeys(step for route in routes for step in pairwise(route)):
        neighbours[upper].append(lower)
        neighbours[lower].append(upper)

    # Going down and up in turn, move each node towards the mean position of its neighbours.
    across = [0.0] * len(level)
    for sweep in range(_SWEEPS):
        for row in rows if sweep % 2 == 0 else reversed(rows):
            wanted = {
                n: fmean([across[other] for other in neighbours[n]] or [across[n]]) for n in row
            }
            row.sort(key=wanted.__getitem__)
            spots = spread([wanted[n] for n in row], [room[n] for n in row])
            for node, spot in zip(row, spots, strict=True):
                across[node] = spot
    return Layout(level, across, routes)


def spread(wanted: list[float], room: list[float]) -> list[float]:
    """The positions nearest to `wanted`, in the same order, at which boxes do not overlap.

    Boxes of `room` 2 that are both wanted at 5 go to 4 and 6. This is isotonic regression, whose
    few lines here spare every picture the import of `scipy.optimize`.
    """
    packed = [end - size / 2 for end, size in zip(accumulate(room), room, strict=True)]
    groups: list[list[float]] = []
    for spot, least in zip(wanted, packed, strict=True):
        groups.append([spot - least])
        while len(groups) > 1 and fmean(groups[-2]) > fmean(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    shifts = (shift for group in groups for shift in [fmean(group)] * len(group))
    return [least + shift for least, shift in zip(packed, shifts, strict=True)]
