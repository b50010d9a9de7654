"""How often each unit got each value. Annotators are forgotten, so their order cannot matter."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughevalkit.agreement.ratings import Ratings
from roughevalkit.arrays import Floats, Ints, changes, count, filled


@dataclass(frozen=True, eq=False)
class Tally:
    unit: Ints
    value: Ints
    times: Ints
    """By cell: a unit and a value that its settled (not open) ratings give. Sorted."""

    open_unit: Ints
    open_rating: Ints
    open_value: Ints
    """By offer of an open rating, sorted by rating."""

    size: Ints
    sentence: Ints
    """By unit. Its size is the number of its ratings, open or not, and is never 0."""
    values: int

    @classmethod
    def of(cls, ratings: Ratings) -> Tally:
        unit, value, values = ratings.unit, ratings.value, len(ratings.values)
        size = count(unit, len(ratings.sentence))
        offers = (filled(0, 0),) * 3
        if ratings.is_open:
            unit = unit[ratings.rating]
            is_open = count(ratings.rating, 0)[ratings.rating] > 1
            offers = unit[is_open], ratings.rating[is_open], value[is_open]
            unit, value = unit[~is_open], value[~is_open]
        key = unit * values + value
        key.sort()
        first = np.flatnonzero(changes(key))
        unit, value = np.divmod(key[first], max(values, 1))
        times = np.diff(first, append=len(key))
        return cls(unit, value, times, *offers, size, ratings.sentence, values)._with_at_least(1)

    def paired(self) -> Tally:
        """The units in which ratings can be compared."""
        return self._with_at_least(2)

    def _with_at_least(self, ratings: int) -> Tally:
        kept = self.size >= ratings
        if kept.all():
            return self
        number = np.cumsum(kept) - 1
        cells, offers = kept[self.unit], kept[self.open_unit]
        return Tally(
            number[self.unit[cells]],
            self.value[cells],
            self.times[cells],
            number[self.open_unit[offers]],
            self.open_rating[offers],
            self.open_value[offers],
            self.size[kept],
            self.sentence[kept],
            self.values,
        )

    @property
    def is_open(self) -> bool:
        return len(self.open_unit) > 0

    def by_unit(self, cells: Floats | Ints) -> Floats:
        return np.bincount(self.unit, cells, len(self.size)).astype(float, copy=False)

    def totals(self) -> Floats:
        """By value, its settled ratings."""
        return np.bincount(self.value, self.times, self.values).astype(float, copy=False)

    def unequal_pairs(self) -> Floats:
        """By unit, the ordered pairs of its ratings that differ."""
        return self.size**2 - self.by_unit(self.times**2)
