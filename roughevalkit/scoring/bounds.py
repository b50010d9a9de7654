"""The exact extremes of a measure over all resolutions, by Dinkelbach's iteration."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Floats, Ints, add_up, filled, offsets, owners, ranges
from roughevalkit.measures import Linear, Measure
from roughevalkit.scoring.engine.outcomes import Outcomes

# Products of two such numbers, and their differences, still fit in 64 bits.
_SAFE_MAGNITUDE = 2**30


@dataclass(frozen=True, eq=False)
class Extreme:
    value: Floats
    counts: Ints
    """By row, the counts of a resolution that reaches the value."""
    taken: Ints
    """By entry, the outcome that it takes there."""


class Space:
    """The counts that each row can reach: fixed counts, plus one outcome for each entry."""

    def __init__(self, fixed: Ints, row: Ints, sizes: Ints, counts: Ints) -> None:
        self._fixed, self._row, self._counts = fixed, row, counts
        self._entry = owners(sizes)
        self._starts = offsets(sizes)[:-1]
        self._reach = int(fixed.max(initial=0))
        if len(row):
            most = np.maximum.reduceat(counts.max(axis=1), self._starts)
            self._reach += int(add_up(row, most, len(fixed)).max())

    @classmethod
    def of(cls, outcomes: Outcomes) -> Space:
        # At an extreme, components of one shape all take the same outcome.
        sizes = outcomes.shape_sizes[outcomes.shape]
        members = ranges(offsets(outcomes.shape_sizes)[outcomes.shape], sizes)
        counts = outcomes.shape_counts[members] * np.repeat(outcomes.times, sizes)[:, None]
        return cls(outcomes.fixed, outcomes.row, sizes, counts)

    def worst(self, measure: Measure) -> Extreme:
        return self._extreme(measure, -1 if measure.higher_is_better else 1)

    def best(self, measure: Measure) -> Extreme:
        return self._extreme(measure, 1 if measure.higher_is_better else -1)

    def _extreme(self, measure: Measure, sign: int) -> Extreme:
        scale = sum(map(abs, (*measure.numerator, *measure.denominator)))
        kind = np.int64 if scale * (self._reach + 1) < _SAFE_MAGNITUDE else object
        outcomes = self._counts.astype(kind, copy=False)
        above = sign * _apply(measure.numerator, outcomes, constant=False)
        below = sign * _apply(measure.denominator, outcomes, constant=False)
        outcome_row = self._row[self._entry]

        def totals(taken: Ints) -> tuple[Ints, NDArray[Any], NDArray[Any]]:
            counts = self._fixed + add_up(self._row, self._counts[taken], len(self._fixed))
            wide = counts.astype(kind, copy=False)
            return counts, _apply(measure.numerator, wide), _apply(measure.denominator, wide)

        # A denominator is 0 only with a numerator of 0. Starting from the extreme numerator
        # therefore meets that resolution exactly when its value, 0, is the answer.
        taken = self._largest(above)
        counts, numerator, denominator = totals(taken)
        while len(taken):
            trial = self._largest(above * denominator[outcome_row] - below * numerator[outcome_row])
            _, new_numerator, new_denominator = totals(trial)
            better = sign * (new_numerator * denominator - numerator * new_denominator) > 0
            if not better.any():
                break
            taken = np.where(better[self._row], trial, taken)
            counts, numerator, denominator = totals(taken)
        return Extreme(_divide(numerator, denominator), counts, taken)

    def _largest(self, values: NDArray[Any]) -> Ints:
        if not len(values):
            return filled(0, 0)
        reaches = values == np.maximum.reduceat(values, self._starts)[self._entry]
        place = np.where(reaches, np.arange(len(values)), len(values))
        return np.minimum.reduceat(place, self._starts)


def value_at(measure: Measure, counts: NDArray[Any]) -> Floats:
    """The measure for each row of counts, whole or expected."""
    counts = counts.astype(np.float64)
    return _divide(_apply(measure.numerator, counts), _apply(measure.denominator, counts))


def _apply(linear: Linear, counts: NDArray[Any], constant: bool = True) -> NDArray[Any]:
    terms = [factor * counts[:, column] for column, factor in enumerate(linear[:3]) if factor]
    start = np.full(len(counts), linear[3] if constant else 0, dtype=counts.dtype)
    return sum(terms, start)


def _divide(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """0/0 counts as 0, as in the standard scorers."""
    return np.asarray(numerator / np.where(denominator == 0, 1, denominator), dtype=np.float64)
