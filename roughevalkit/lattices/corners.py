"""The counts of a run that can be extreme for some measure, whatever the rest of the corpus adds.

Every measure prefers more right spans and fewer wrong ones (scoring/engine/outer.py). So each
step of Dinkelbach's iteration asks a run for the largest or the smallest a*right - b*wrong, with
a, b >= 0. The answers are the corners of two arcs of the convex hull of its counts.

One walk answers one such question. Asking for a >> b and for b >> a gives the ends of an arc.
Asking in the direction at right angles to two known corners finds another between them, or proves
that there is none. All runs and all open questions are walked together, in a few rounds.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from roughevalkit.arrays import Ints, count, joined, number_rows, offsets, ranges
from roughevalkit.lattices.grid import Grid
from roughevalkit.lattices.trellis import MAXIMA, Costs, Trellis

_EXACT_UP_TO = {np.float32: 2**24, np.float64: 2**53}
"""Floats have minus infinity, and add whole numbers exactly up to these. Python's go further."""


class Corners(NamedTuple):
    run: Ints
    right: Ints
    wrong: Ints


class Search:
    """`corners` are sorted by run. `witnesses` gives a sequence for each."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._most_right = count(grid.run[grid.matches.any(axis=(0, 1))], len(grid.sizes))
        run = np.repeat(np.arange(len(grid.sizes)), 2)
        sign = np.tile([1, -1], len(grid.sizes))
        # A direction is (a, b), with its sign. One right span outweighs all wrong ones, and back.
        steep = np.stack([sign * grid.sizes[run], sign], axis=1)
        flat = np.stack([sign, sign * (self._most_right[run] + 1)], axis=1)
        runs, directions = [np.repeat(run, 2)], [np.stack([steep, flat], axis=1).reshape(-1, 2)]
        points = [self._extremes(runs[0], directions[0])]
        high, low = points[0][::2], points[0][1::2]
        is_open = (high != low).all(axis=1)
        while is_open.any():
            order = np.flatnonzero(is_open)[np.argsort(run[is_open], kind="stable")]
            run, high, low = run[order], high[order], low[order]
            direction = (high - low)[:, ::-1]
            direction //= np.gcd(*direction.T)[:, None]
            point = self._extremes(run, direction)
            is_new = (direction * (point - high)) @ [1, -1] > 0
            run, point = run[is_new], point[is_new]
            runs.append(run)
            directions.append(direction[is_new])
            points.append(point)
            run, high, low = (
                np.tile(run, 2),
                np.vstack([high[is_new], point]),
                np.vstack([point, low[is_new]]),
            )
            is_open = np.ones(len(run), dtype=bool)
        run, point = joined(runs), np.vstack(points)
        _, distinct = number_rows(run, *point.T)
        self.corners = Corners(run[distinct], *point[distinct].T)
        self._directions = np.vstack(directions)[distinct]

    def _extremes(self, run: Ints, direction: Ints) -> Ints:
        """By lane, the right and the wrong spans of a sequence that goes furthest that way."""
        walk = _Question(self._grid, run, direction, self._most_right[run])
        found, _ = walk.trellis.walk(MAXIMA, walk.costs, walk.kind, remember=False)
        found = found if walk.kind is object else found.astype(np.int64)
        value, right = found // walk.scale, found % walk.scale
        wrong = (direction[:, 0] * right - value) // direction[:, 1]
        return np.stack([right, wrong], axis=1).astype(np.int64)

    def witnesses(self) -> tuple[Ints, Ints]:
        """The role and the slot of each token, corner after corner."""
        run = self.corners.run
        walk = _Question(self._grid, run, self._directions, self._most_right[run])
        trellis = walk.trellis
        role, slot = trellis.best_tags(walk.costs, trellis.walk(MAXIMA, walk.costs, walk.kind)[1])
        cells = trellis.in_lane_order()[ranges(offsets(trellis.sizes)[:-1], trellis.sizes - 1)]
        return role[cells], slot[cells]


class _Question:
    """A path is worth (a*right - b*wrong) * scale + right, from which both counts can be read."""

    def __init__(self, grid: Grid, run: Ints, direction: Ints, most_right: Ints) -> None:
        self._grid, self._run, self.trellis = grid, run, Trellis(grid, run)
        self.scale = most_right + 1
        a, b = direction.T
        size = (np.abs(a) * 1.0 * most_right + np.abs(b) * 1.0 * grid.sizes[run] + 1) * self.scale
        fitting = (kind for kind, most in _EXACT_UP_TO.items() if size.max() < most)
        self.kind: Any = next(fitting, object)
        scale = self.scale.astype(object if self.kind is object else np.int64)
        self._right, self._wrong = (a * scale + 1).astype(self.kind), (-b * scale).astype(self.kind)

    def costs(self, cells: slice) -> Costs:
        grid, place, lane = self._grid, self.trellis.place[cells], self.trellis.lane[cells]
        worth = np.array([MAXIMA.zero, MAXIMA.one], dtype=self.kind)
        tags = worth.take(grid.offered.take(place, axis=-1))
        wrong = grid.counted.take(self._run[lane], axis=-1) * self._wrong[lane]
        gains = np.where(grid.matches.take(place, axis=-1), self._right[lane], wrong)
        return Costs(MAXIMA, tags, grid.track[place], gains)
