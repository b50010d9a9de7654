"""Proves that one system leads another under every resolution, or finds one where it does not.

The scores are the ratios A = Na/Da and B = Nb/Db. For a level s, let a = Na - s*Da and
b = Nb - s*Db, and for a share t from 0 to 1, let

    g(s) = (1 - t)*a - t*b.

In a resolution that gives B the score s, b is 0, and so g(s) > 0 means that A > s = B. Now g(s) is
a sum over the components, and each can minimise its own term. It is also linear in s. So if its
minimum is positive at both ends of a range of s, then A leads wherever B lies in that range. Only
the levels from A's worst to B's best are in doubt.

Any t makes a proof. The first that is tried weighs each system by the other's denominator, which
is exact where those cannot move. If it fails, a better t is sought, and then the range is halved.
Each minimum is reached by a resolution, which is checked: it may be a counterexample.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    batches,
    count,
    filled,
    first_largest,
    marked,
    offsets,
    ranges,
)
from roughevalkit.campaigns.voting import ROUNDING
from roughevalkit.measures import Measure
from roughevalkit.scoring.bounds import Extreme, Space

# Limits on the search. Running out of any gives no proof, and never a wrong one.
_DESCENTS, _SHARES, _HALVINGS, _OPEN_RANGES, _ROUNDS = 8, 12, 10, 8, 3
# A minimum counts as positive only if it is this share of its terms, far above their rounding.
_SURELY_POSITIVE = 1e-13
_STEEP = 1e30
_CELLS_PER_BATCH = 200_000


@dataclass(frozen=True, eq=False)
class Contest:
    """Two systems on some rows. A row is one file, or the whole corpus, in one resample."""

    measure: Measure
    """Higher must be better."""
    shape_sizes: Ints
    shape_counts: Ints
    """Sets of joint outcomes, as in `Outcomes`."""
    times: Ints
    """By row and shape, the number of components."""

    @cached_property
    def _linear(self) -> Floats:
        return np.array([self.measure.numerator, self.measure.denominator], dtype=np.float64).T

    @cached_property
    def _constant(self) -> Floats:
        return np.tile(self._linear[3], 2)

    @cached_property
    def _terms(self) -> Floats:
        """By outcome, what it adds to Na, Da, Nb and Db. Such four totals are called a point."""
        return (self.shape_counts.reshape(-1, 3) @ self._linear[:3]).reshape(-1, 4)

    @cached_property
    def _starts(self) -> Ints:
        return offsets(self.shape_sizes)[:-1]

    @cached_property
    def _by_size(self) -> list[tuple[Ints, Floats]]:
        """The shapes of each size, and their terms by shape and outcome."""
        sizes = np.unique(self.shape_sizes).tolist()
        shapes = [np.flatnonzero(self.shape_sizes == size) for size in sizes]
        return [
            (own, self._terms[self._starts[own, None] + np.arange(size)])
            for size, own in zip(sizes, shapes, strict=True)
        ]

    @cached_property
    def magnitude(self) -> Floats:
        """By row, a bound on the sum of the sizes of all terms."""
        most = np.maximum.reduceat(np.abs(self._terms).sum(axis=1), self._starts)
        found: Floats = self.times @ most + np.abs(self._constant).sum()
        return found

    def centres(self) -> Floats:
        means = np.add.reduceat(self._terms, self._starts) / self.shape_sizes[:, None]
        return self.times @ means + self._constant

    def lowest(self, rows: Ints, weights: Floats) -> Floats:
        """For each of the rows, the point whose sum under its four weights is the least."""
        points = np.tile(self._constant, (len(rows), 1))
        for batch in batches(filled(len(rows), len(self._terms)), _CELLS_PER_BATCH):
            times = self.times[rows[batch]]
            for shapes, terms in self._by_size:
                flat = terms.reshape(-1, 4)
                values = (weights[batch] @ flat.T).reshape(-1, *terms.shape[:2])
                is_taken = values.argmin(axis=2)[..., None] == np.arange(terms.shape[1])
                taken = is_taken * times[:, shapes, None].astype(np.float64)
                points[batch] += taken.reshape(len(times), -1) @ flat
        return points

    def extremes(self, rows: Ints) -> tuple[Floats, Floats]:
        """The points where the first system is at its worst, and the second at its best."""
        row, shape = np.nonzero(self.times[rows])
        sizes, times = self.shape_sizes[shape], self.times[rows[row], shape]
        outcome = ranges(self._starts[shape], sizes)
        counts = self.shape_counts[outcome] * np.repeat(times, sizes)[:, None]
        nothing = np.zeros((len(rows), 3), dtype=np.int64)
        first, second = (Space(nothing, row, sizes, own) for own in np.hsplit(counts, 2))

        def points(extreme: Extreme) -> Floats:
            found = np.tile(self._constant, (len(rows), 1))
            np.add.at(found, row, self._terms[outcome[extreme.taken]] * times[:, None])
            return found

        return points(first.worst(self.measure)), points(second.best(self.measure))


def _scores(points: Floats) -> Floats:
    """A column for each system. 0/0 counts as 0."""
    return points[:, ::2] / np.where(points[:, 1::2] == 0, 1, points[:, 1::2])


def _gaps(points: Floats) -> Floats:
    gaps: Floats = np.subtract(*_scores(points).T)
    return gaps


class Search:
    """Keeps, for each row, the resolution seen so far in which the first system leads least.

    `draw` numbers each row's resample, whose lead is the mean of its rows' leads. `bounds`, where
    known, has the first system's worst and the second's best for each row.
    """

    def __init__(self, contest: Contest, draw: Ints, draws: int, bounds: Floats | None) -> None:
        self._contest, self._draw, self._draws = contest, draw, draws
        rows = np.arange(len(draw))
        self._points, self._gaps = np.zeros((len(rows), 4)), np.full(len(rows), np.inf)
        self._descend(rows, contest.centres())
        self._is_bounded = np.full(len(rows), bounds is not None)
        self._bounds = np.zeros((len(rows), 2)) if bounds is None else bounds

    @property
    def least(self) -> Floats:
        """By resample, the smallest lead that was seen."""
        sums = np.bincount(self._draw, self._gaps, self._draws)
        means: Floats = sums / np.maximum(count(self._draw, self._draws), 1)
        return means

    def proves(self, lead: float | Floats = 0.0) -> Mask:
        """By resample: whether the first system always leads by more than `lead`."""
        is_proven, before = np.zeros(self._draws, dtype=bool), np.full(self._draws, np.inf)
        self._find_bounds(np.flatnonzero((self.least - lead > ROUNDING)[self._draw]))
        for _ in range(_ROUNDS):
            # Files are resolved independently, so each may fall short of the least that was seen
            # in it by the same spare. If one falls further, the spare is worked out again.
            spare = self.least - lead
            is_tried = ~is_proven & (spare > ROUNDING) & (spare < before)
            rows = np.flatnonzero(is_tried[self._draw])
            failed = self._failures(rows, self._gaps - spare[self._draw])
            is_proven |= is_tried & ~marked(self._draws, self._draw[failed])
            before = spare
        return is_proven

    def seek(self) -> Floats:
        """`least`, after every effort to bring it down to 0 or less."""
        self._find_bounds(np.arange(len(self._draw)))
        self.proves()
        return self.least

    def _see(self, rows: Ints, points: Floats) -> Mask:
        """Note some resolutions, and say which of them beat what their row had."""
        gaps = _gaps(points)
        is_lower = gaps < self._gaps[rows]
        lower = np.flatnonzero(is_lower)
        distinct, number = np.unique(rows[lower], return_inverse=True)
        best = lower[first_largest(number, -gaps[lower], len(distinct))]
        self._points[distinct], self._gaps[distinct] = points[best], gaps[best]
        return is_lower

    def _descend(self, rows: Ints, points: Floats) -> None:
        """Go to the resolution that the slope of A - B points to, as long as that helps."""
        for _ in range(_DESCENTS):
            if not len(rows):
                return
            first, second = _scores(points).T
            sizes = np.maximum(points[:, [3, 3, 1, 1]], 1)
            slope = np.stack([np.ones(len(rows)), -first, -np.ones(len(rows)), second], axis=1)
            points = self._contest.lowest(rows, slope * sizes)
            is_lower = self._see(rows, points)
            rows, points = rows[is_lower], points[is_lower]

    def _find_bounds(self, rows: Ints) -> None:
        if not len(rows := rows[~self._is_bounded[rows]]):
            return
        self._is_bounded[rows] = True
        for side, points in enumerate(self._contest.extremes(rows)):
            self._bounds[rows, side] = _scores(points)[:, side]
            self._see(rows, points)
            self._descend(rows, points)

    def _failures(self, rows: Ints, leads: Floats) -> Mask:
        """By row: whether it is one of `rows`, and was not proven to lead by more than `leads`."""
        failed = np.zeros(len(leads), dtype=bool)
        ends = self._bounds[rows] - np.outer(leads[rows], [1, 0])
        in_doubt = ends[:, 0] <= ends[:, 1] + ROUNDING
        rows, ends = rows[in_doubt], np.sort(ends[in_doubt])
        for _ in range(_HALVINGS):
            is_open = ~self._settles(rows, ends, leads)
            failed |= count(rows[is_open], len(leads)) > _OPEN_RANGES
            failed[rows] |= self._gaps[rows] <= leads[rows] + ROUNDING
            is_open &= ~failed[rows]
            if not is_open.any():
                return failed
            low, high = ends[is_open].T
            middle = (low + high) / 2
            rows, ends = np.tile(rows[is_open], 2), np.hstack([[low, middle], [middle, high]]).T
        return failed | marked(len(leads), rows)

    def _settles(self, rows: Ints, ends: Floats, leads: Floats) -> Mask:
        """For each range of levels: whether a share t makes the minimum positive at both ends.

        Each resolution gives a line in t that the minimum never exceeds. The next t is where the
        last rising line meets the last falling one. If they meet below 0, no t will do.
        """
        is_settled, task = np.zeros(len(rows), dtype=bool), np.arange(len(rows))
        sizes = np.maximum(self._points[rows, 1::2], 1)
        share = sizes[:, 0] / sizes.sum(axis=1)
        # A line is its values at t = 0 and t = 1. Until one is found, it is a wall at that end.
        rising, falling = (np.tile(x, (len(rows), 1)) for x in ([0, _STEEP], [_STEEP, 0]))
        for _ in range(_SHARES):
            if not len(task):
                break
            twice, level, t = np.tile(rows[task], 2), ends[task].T.ravel(), np.tile(share, 2)
            levels = np.stack([level + leads[twice], level], axis=1)
            weights = np.stack([1 - t, (t - 1) * levels[:, 0], -t, t * level], axis=1)
            points = self._contest.lowest(twice, weights)
            self._see(twice, points)
            values = (points * weights).sum(axis=1).reshape(2, -1)
            least = _SURELY_POSITIVE * self._contest.magnitude[rows[task]]
            is_settled[task] = values.min(axis=0) > least

            lines = (points[:, ::2] - levels * points[:, 1::2]) * [1, -1]
            line = lines.reshape(2, -1, 2)[values.argmin(axis=0), np.arange(len(task))]
            rises = line[:, 1] > line[:, 0]
            rising[task[rises]], falling[task[~rises]] = line[rises], line[~rises]
            (up0, up1), (down0, down1) = rising[task].T, falling[task].T
            slopes = (up1 - up0) + (down0 - down1)
            share = ((down0 - up0) / slopes).clip(0, 1)
            goes_on = ~is_settled[task] & ((up1 * down0 - up0 * down1) / slopes > least)
            goes_on &= (self._gaps > leads + ROUNDING)[rows[task]]
            task, share = task[goes_on], share[goes_on]
        return is_settled
