"""What the levels of alpha share, and the nominal one."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from roughevalkit.agreement.chance.bootstrap import Bootstrap
from roughevalkit.agreement.chance.tally import Tally, Units
from roughevalkit.arrays import Floats, Ints, batches, count, ranges

PAIRS_AT_ONCE = 500_000


class Disagreement(NamedTuple):
    of: Callable[[Floats], tuple[Floats, Floats]]
    """From how often each sample holds each group, to alpha's `observed` and `expected`."""
    width: int
    """How many numbers that works on for one sample."""


def nominal(units: Units, bootstrap: Bootstrap) -> Disagreement:
    observed, table = bootstrap.add_up(
        units, lambda x, own: (own.sums(x.unequal_pairs() / (x.size - 1)), own.value_table(x))
    )

    def of(drawn: Floats) -> tuple[Floats, Floats]:
        totals = drawn @ table
        return drawn @ observed, totals.sum(axis=1) ** 2 - (totals**2).sum(axis=1)

    return Disagreement(of, units.values)


def observed_by_unit(tally: Tally, distance: Callable[[Ints, Ints], Floats]) -> Floats:
    """For any distance between values, by visiting each unit's pairs of different values."""
    cells = np.arange(len(tally.unit))
    following = np.cumsum(count(tally.unit, 0))[tally.unit] - cells - 1
    sums = np.zeros(len(cells))
    for batch in batches(following, PAIRS_AT_ONCE):
        left = np.repeat(cells[batch], following[batch])
        right = ranges(cells[batch] + 1, following[batch])
        if len(left):
            apart = tally.times[right] * distance(tally.value[left], tally.value[right])
            sums[batch] = np.bincount(left - batch.start, apart, batch.stop - batch.start)
    return 2 * tally.by_unit(sums * tally.times) / (tally.size - 1)
