"""The exact extremes of a measure over all resolutions, by Dinkelbach's iteration.

A measure is a ratio N/D, where N and D are sums over the components. The ratio cannot be maximised
one component at a time, but a sum can. Say that the best resolution so far gives n/d. Another one
beats it exactly when N*d - D*n > 0, and that is a sum: each component takes the outcome with its
largest share of it. If the total is positive, that resolution is better, and the step is repeated
from there. If not, no resolution is better. The ratio rises at every step and there are finitely
many resolutions, so this ends, in practice after a few steps. All of it is done in integers.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Floats, Ints, add_up, filled, offsets, owners, ranges
from roughevalkit.measures import Linear, Measure
from roughevalkit.scoring.engine.outcomes import Outcomes

# Products of two numbers below this, and their differences, fit in 64 bits. Larger numbers are
# handled as Python integers, which are slower but cannot overflow.
_SAFE_MAGNITUDE = 2**30


@dataclass(frozen=True, eq=False)
class Extreme:
    """The worst or the best value of a measure, for each row of a `Space`."""

    value: Floats
    counts: Ints
    """By row, the counts of a resolution that reaches the value. Outer bounds make them up."""
    taken: Ints
    """By entry, its outcome in that resolution, as a position among all entries' outcomes."""


class Space:
    """The counts that each row can reach: fixed counts, plus one outcome for each entry.

    A row is one set of totals to bound: the corpus, a label or a sentence.
    An entry is a component, or all of a row's components that have the same outcomes.
    """

    def __init__(self, fixed: Ints, row: Ints, sizes: Ints, counts: Ints) -> None:
        """`row` and `sizes` give each entry's row and number of outcomes; `counts` lists them."""
        self._fixed, self._row, self._counts = fixed, row, counts
        self._entry = owners(sizes)
        self._starts = offsets(sizes)[:-1]
        self._largest_count = int(fixed.max(initial=0))
        if len(row):
            most = np.maximum.reduceat(counts.max(axis=1), self._starts)
            self._largest_count += int(add_up(row, most, len(fixed)).max())

    @classmethod
    def of(cls, outcomes: Outcomes) -> Space:
        # At each step, components of one shape maximise the same function over the same
        # outcomes. They all take the same one, and can be treated as one entry.
        sizes = outcomes.shape_sizes[outcomes.shape]
        members = ranges(offsets(outcomes.shape_sizes)[outcomes.shape], sizes)
        counts = outcomes.shape_counts[members] * np.repeat(outcomes.times, sizes)[:, None]
        return cls(outcomes.fixed, outcomes.row, sizes, counts)

    def worst(self, measure: Measure) -> Extreme:
        return self._extreme(measure, -1 if measure.higher_is_better else 1)

    def best(self, measure: Measure) -> Extreme:
        return self._extreme(measure, 1 if measure.higher_is_better else -1)

    def _extreme(self, measure: Measure, sign: int) -> Extreme:
        """The largest value in each row if `sign` is 1, and the smallest if it is -1."""
        scale = sum(map(abs, (*measure.numerator, *measure.denominator)))
        kind = np.int64 if scale * (self._largest_count + 1) < _SAFE_MAGNITUDE else object
        if not len(self._row):
            fixed = self._fixed.astype(kind, copy=False)
            value = _divide(_apply(measure.numerator, fixed), _apply(measure.denominator, fixed))
            return Extreme(value, self._fixed, self._row)
        outcomes = self._counts.astype(kind, copy=False)
        # What each outcome adds above and below the fraction bar.
        above = sign * _apply(measure.numerator, outcomes, constant=False)
        below = sign * _apply(measure.denominator, outcomes, constant=False)
        outcome_row = self._row[self._entry]

        def totals(taken: Ints) -> tuple[Ints, NDArray[Any], NDArray[Any]]:
            counts = self._fixed + add_up(self._row, self._counts[taken], len(self._fixed))
            wide = counts.astype(kind, copy=False)
            return counts, _apply(measure.numerator, wide), _apply(measure.denominator, wide)

        # A resolution with D = 0 has the value 0, but ties with every other in N*d - D*n, so the
        # steps can neither reach it nor leave it. The start takes care of that. A measure whose
        # D can be 0 must have N = 0 there, and N >= 0 everywhere. Start at the extreme N:
        # - Seeking the smallest: N = 0 gives 0, which is the answer. If N > 0, no D is 0.
        # - Seeking the largest: N = 0 means that all values are 0. If N > 0, the start already
        #   beats every resolution with D = 0.
        taken = self._first_largest(above)
        counts, numerator, denominator = totals(taken)
        while len(taken):
            trial = self._first_largest(
                above * denominator[outcome_row] - below * numerator[outcome_row]
            )
            _, new_numerator, new_denominator = totals(trial)
            better = sign * (new_numerator * denominator - numerator * new_denominator) > 0
            # Rows move together. One that did not improve is at its extreme, and stays there.
            if not better.any():
                break
            taken = np.where(better[self._row], trial, taken)
            counts, numerator, denominator = totals(taken)
        return Extreme(_divide(numerator, denominator), counts, taken)

    def _first_largest(self, values: NDArray[Any]) -> Ints:
        """For each entry, the position of its first outcome with the largest value."""
        if not len(values):
            return filled(0, 0)
        reaches = values == np.maximum.reduceat(values, self._starts)[self._entry]
        place = np.where(reaches, np.arange(len(values)), len(values))
        return np.minimum.reduceat(place, self._starts)


def value_at(measure: Measure, counts: NDArray[Any]) -> Floats:
    """The measure for each row of counts, whole or expected."""
    counts = counts.astype(np.float64)
    return _divide(_apply(measure.numerator, counts), _apply(measure.denominator, counts))


def snap(values: Floats, low: Floats, high: Floats) -> Floats:
    """A mean that equals a bound but for rounding becomes that bound, so it never lies outside."""
    for bound in (low, high):
        values = np.where(np.abs(values - bound) < 1e-13, bound, values)
    return values


def _apply(linear: Linear, counts: NDArray[Any], constant: bool = True) -> NDArray[Any]:
    """A linear function of each row of counts. Its constant belongs to totals, not to outcomes."""
    terms = [factor * counts[:, column] for column, factor in enumerate(linear[:3]) if factor]
    start = np.full(len(counts), linear[3] if constant else 0, dtype=counts.dtype)
    return sum(terms, start)


def _divide(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """0/0 counts as 0, as in the standard scorers."""
    return np.asarray(numerator / np.where(denominator == 0, 1, denominator), dtype=np.float64)
