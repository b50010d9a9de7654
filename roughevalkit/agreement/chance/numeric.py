"""The ordinal, interval and ratio levels of alpha. None needs a table of all pairs of values."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from roughevalkit.agreement.chance.bootstrap import Bootstrap
from roughevalkit.agreement.chance.distances import Disagreement, observed_by_unit
from roughevalkit.agreement.chance.tally import Tally, Units
from roughevalkit.agreement.ratings import Ratings
from roughevalkit.arrays import Floats, Index, Ints, count, filled, number_sequences, pack
from roughevalkit.errors import RoughEvalError

_STEPS_PER_DOUBLING = 3


class NotNumbersError(RoughEvalError, ValueError):
    """A value is not a single finite number, or is negative at the ratio level."""

    def __init__(self, value: int) -> None:
        super().__init__(value)
        self.value = value
        """Its place in `Ratings.values`."""


def as_numbers(runs: Iterable[Ratings], level: str) -> tuple[Iterator[Ratings], Floats]:
    """The ratings with one value for each number, in rising order, and those numbers."""
    ratings = next(iter(runs))
    used = np.flatnonzero(sum(count(own.value, len(own.values)) for own in runs))
    read = np.array([_number(ratings.values[value]) for value in used.tolist()])
    wrong = ~np.isfinite(read) | ((read < 0) & (level == "ratio"))
    if wrong.any():
        raise NotNumbersError(int(used[wrong][0]))
    numbers, first, place = np.unique(read, return_index=True, return_inverse=True)
    merged = filled(len(ratings.values), 0)
    merged[used] = place
    kept = used[first].tolist()
    values, labels = [ratings.values[x] for x in kept], [ratings.labels[x] for x in kept]
    return (replace(x, value=merged[x.value], values=values, labels=labels) for x in runs), numbers


def _number(categories: tuple[str, ...]) -> float:
    try:
        (text,) = categories
        # Python would read the label `1_2` as twelve.
        return math.nan if "_" in text else float(text)
    except ValueError:
        return math.nan


def _ordinal(units: Units, bootstrap: Bootstrap, numbers: Floats) -> Disagreement:
    """The ordinal distance is the squared difference of mean ranks, which each sample has anew."""
    from scipy.sparse import csc_array, hstack, vstack

    by_kind, sizes, tables = zip(*(_kinds(*own) for own in bootstrap.runs(units)), strict=True)
    kinds, size = vstack(by_kind, "csr"), np.concatenate(sizes)[:, None]
    kind_table = tables[0] if len(tables) == 1 else hstack(list(map(csc_array, tables)), "csc")
    (table,) = bootstrap.add_up(units, lambda tally, own: [own.value_table(tally)])

    def of(drawn: Floats) -> tuple[Floats, Floats]:
        totals = (drawn @ table).T
        n = totals.sum(axis=0)
        # Less their mean, which makes `expected` a plain sum of squares.
        rank = totals.cumsum(axis=0) - totals / 2 - n / 2
        within = 2 * (size * (kinds @ rank**2) - (kinds @ rank) ** 2) / (size - 1)
        observed = ((drawn @ kind_table).T * within).sum(axis=0)
        return observed, 2 * n * (totals * rank**2).sum(axis=0)

    return Disagreement(of, max(kinds.shape))


def _kinds(tally: Tally, bootstrap: Bootstrap) -> tuple[Any, Ints, Any]:
    """Units with the same ratings are of one kind, and short scales have few kinds.

    Gives the ratings by kind and value, their number by kind, and the units by group and kind.
    """
    from scipy.sparse import csr_array

    units = len(tally.size)
    kind, example = number_sequences(pack(tally.value, tally.times), count(tally.unit, units))
    row, cell = Index(tally.unit, units).join(example)
    shape = len(example), tally.values
    return (
        csr_array((tally.times[cell], (row, tally.value[cell])), shape, dtype=float),
        tally.size[example],
        bootstrap.table(np.arange(units), kind, np.ones(units), len(example)),
    )


def _interval(units: Units, bootstrap: Bootstrap, numbers: Floats) -> Disagreement:
    # Alpha ignores the scale, and a power of two keeps the squares finite with no rounding.
    scaled = np.where(units.totals > 0, numbers, 0)
    scaled = np.ldexp(scaled, -math.frexp(np.abs(scaled).max())[1])
    scaled -= np.average(scaled, weights=units.totals)

    def by_group(tally: Tally, own: Bootstrap) -> list[Floats]:
        x = scaled[tally.value]
        mean = tally.by_unit(tally.times * x) / tally.size
        within = tally.by_unit(tally.times * (x - mean[tally.unit]) ** 2)
        moments = [own.sums(tally.by_unit(tally.times * x**power)) for power in range(3)]
        return [own.sums(2 * tally.size * within / (tally.size - 1)), *moments]

    observed, *moments = bootstrap.add_up(units, by_group)
    return _from_moments(observed, np.array(moments)[:, :, None])


def _ratio(units: Units, bootstrap: Bootstrap, numbers: Floats) -> Disagreement:
    """The distance ((a - b) / (a + b))² is the integral of (ta - tb)² exp(-ta) exp(-tb) over log t.

    For one t, the sum over all pairs is thus a weighted variance, which takes linear time. The
    integrand is so smooth that three steps to each doubling of t leave only rounding errors.
    """

    def distance(left: Ints, right: Ints) -> Floats:
        low, high = numbers[left], numbers[right]
        return ((high - low) / high / (1 + low / high)) ** 2

    observed, table = bootstrap.add_up(
        units, lambda x, own: (own.sums(observed_by_unit(x, distance)), own.value_table(x))
    )
    totals = units.totals
    exponents = np.frexp(numbers[(numbers > 0) & (totals > 0)])[1]
    moments = []
    # The integrand is below 1e-16 unless t (a + b) lies between 2**-28 and 2**6.
    for doublings in range(-29 - exponents.max(), 8 - exponents.min()):
        with np.errstate(over="ignore"):
            scaled = np.minimum(np.ldexp(numbers, doublings), 300)
        for step in range(_STEPS_PER_DOUBLING):
            x = scaled * 2 ** (step / _STEPS_PER_DOUBLING)
            weight = np.exp(-x) * math.sqrt(math.log(2) / _STEPS_PER_DOUBLING)
            x -= np.average(x, weights=weight * totals)
            moments.append(table @ np.stack([weight, weight * x, weight * x**2], axis=1))
    return _from_moments(observed, np.ascontiguousarray(np.transpose(moments)))


def _from_moments(observed: Floats, moments: Floats) -> Disagreement:
    """Where `expected` sums terms Σ w w' (x - x')² over all pairs, each 2 (Σw Σwx² - (Σwx)²).

    `moments` holds Σw, Σwx and Σwx², each by group and term.
    """

    def of(drawn: Floats) -> tuple[Floats, Floats]:
        weight, first, second = drawn @ moments
        whole = (weight * second).sum(axis=1)
        spread = whole - (first**2).sum(axis=1)
        # A sample with one value leaves a rounding error instead of 0.
        return drawn @ observed, np.where(spread > 1e-12 * whole, 2 * spread, 0)

    return Disagreement(of, 3 * moments.shape[2])


NUMERIC_LEVELS = {"ordinal": _ordinal, "interval": _interval, "ratio": _ratio}
