"""Percentile intervals from resampling whole sentences."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.agreement.chance.tally import Tally, Units
from roughevalkit.agreement.figures import Interval
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.arrays import Floats, Ints, count, dense

MOST_GROUPS = 2000
# No working array of a bootstrap holds many more numbers than this, except the bytes of `_draws`.
_CELLS = 1_000_000

Statistic = Callable[[Floats], Floats]
"""From samples x groups, how often each group was drawn, to each sample's figure or row of
figures. NaN where a sample leaves a figure undefined."""


class Bootstrap:
    """Units in the groups that are drawn whole. A group is a sentence, or several if they are many.

    Sentences dealt at random into equal groups make groups that are as independent and as alike
    as the sentences were, so resampling them estimates the same sampling error.
    """

    def __init__(self, sentence: Ints, settings: AgreementSettings) -> None:
        self.settings = settings
        self.group, first = dense(sentence)
        """By unit."""
        self.groups = min(len(first), MOST_GROUPS)
        if len(first) > MOST_GROUPS:
            order = np.random.default_rng([settings.seed, 1]).permutation(len(first))
            self.group = (order % MOST_GROUPS)[self.group]

    def runs(self, units: Units) -> Iterator[tuple[Tally, Bootstrap]]:
        """For a bootstrap of `units.sentences`: each run, with the groups of its units."""
        for tally in units:
            own = copy.copy(self)
            own.group = self.group[np.searchsorted(units.sentences, tally.sentence)]
            yield tally, own

    def add_up(
        self, units: Units, measure: Callable[[Tally, Bootstrap], Sequence[Any]]
    ) -> Sequence[Any]:
        """The `sums` and `table`s that `measure` gives for each run, over all runs."""
        found = (measure(*own) for own in self.runs(units))
        return reduce(lambda one, other: [a + b for a, b in zip(one, other, strict=True)], found)

    def sums(self, by_unit: Any) -> Floats:
        return np.bincount(self.group, by_unit, self.groups).astype(float, copy=False)

    def table(self, unit: Ints, column: Ints, amount: Any, columns: int) -> Any:
        """Sums by group and column, as a matrix that is sparse unless it is small."""
        shape = self.groups, columns
        if self.groups * columns <= _CELLS:
            key = self.group[unit] * columns + column
            return np.bincount(key, amount, self.groups * columns).reshape(shape)
        # Imported late, since that takes longer than most of the work here.
        from scipy.sparse import csc_array

        return csc_array((amount, (self.group[unit], column)), shape, dtype=float)

    def value_table(self, tally: Tally) -> Any:
        """By group and value, its settled ratings."""
        return self.table(tally.unit, tally.value, tally.times, tally.values)

    def whole(self, statistic: Statistic) -> Floats:
        """The figures of the data itself, which holds each group once."""
        return statistic(np.ones((1, self.groups))).ravel()

    def intervals(
        self, statistic: Statistic, width: int = 1, figures: int = 1
    ) -> list[Interval | None]:
        """`width` is how many numbers the statistic works on for one sample."""
        resamples, groups = self.settings.resamples, self.groups
        if not resamples or groups < 2:
            return [None] * figures
        step = max(1, _CELLS // max(width, groups))
        draws, found = _draws(groups, resamples, self.settings.seed), []
        for start in range(0, resamples, step):
            drawn = draws[start : start + step]
            found.append(statistic(drawn.astype(float)).reshape(len(drawn), figures))
        return [self._percentiles(column) for column in np.concatenate(found).T]

    def _percentiles(self, found: Floats) -> Interval | None:
        defined = found[~np.isnan(found)]
        if 2 * len(defined) < len(found):
            return None
        tail = (1 - self.settings.confidence) / 2
        low, high = np.quantile(defined, [tail, 1 - tail]).tolist()
        return low, high


@lru_cache(maxsize=1)
def _draws(groups: int, resamples: int, seed: int) -> NDArray[np.uint8]:
    """By sample and group, how often it is drawn. Kept, since a layer's figures share the draws."""
    random = np.random.default_rng(seed)
    times = np.empty((resamples, groups), dtype=np.uint8)
    for sample in times:
        sample[:] = count(random.integers(groups, size=groups), groups)
    return times


def divide(above: Any, below: Any) -> Floats:
    """NaN where the denominator is not positive."""
    quotient: Floats = np.divide(above, below, out=np.full(below.shape, np.nan), where=below > 0)
    return quotient


def ratio_interval(above: Floats, below: Floats, settings: AgreementSettings) -> Interval | None:
    """The interval of sum(above) / sum(below). Both are given by sentence."""
    counted = np.flatnonzero((above != 0) | (below != 0))
    bootstrap = Bootstrap(counted, settings)
    top, bottom = bootstrap.sums(above[counted]), bootstrap.sums(below[counted])
    return bootstrap.intervals(lambda drawn: divide(drawn @ top, drawn @ bottom))[0]
