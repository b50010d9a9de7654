"""How often each unit got each value. Annotators are forgotten, so their order cannot matter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.agreement.packed import Kept, Packed, as_it_is
from roughevalkit.agreement.ratings import Ratings
from roughevalkit.arrays import Floats, Ints, changes, count, filled, joined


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
        return cls(unit, value, times, *offers, size, ratings.sentence, values).with_at_least(1)

    def with_at_least(self, ratings: int) -> Tally:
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


class Tallies:
    """The tallies of a layer's runs of sentences. Figures add them up, and so hold one at once."""

    def __init__(self, runs: Iterable[Ratings]) -> None:
        self._kept: list[Kept[Tally]] = []
        for ratings in runs:
            if self._kept:
                self._kept[-1] = Packed(self._kept[-1]())
            self._kept.append(as_it_is(Tally.of(ratings)))

    @cached_property
    def rated(self) -> Units:
        """The units that have any rating."""
        return Units(self._kept, least=1)

    @cached_property
    def paired(self) -> Units:
        """The units in which ratings can be compared."""
        return self.rated if self.rated.smallest > 1 else Units(self._kept, least=2)


class Units:
    """Those with the `least` number of ratings or more, as a tally for each run that has any."""

    def __init__(self, kept: Iterable[Kept[Tally]], least: int) -> None:
        self._kept, self._least = kept, least
        self.ratings, self.is_open = 0, False
        self.totals: Floats = np.zeros(1)
        """By value, its settled ratings."""
        sentences, sizes = [], list[int]()
        for tally in self:
            self.ratings += int(tally.size.sum())
            self.is_open |= tally.is_open
            self.totals = self.totals + tally.totals()
            sentences.append(np.flatnonzero(count(tally.sentence, 0)))
            sizes += int(tally.size.min()), int(tally.size.max())
        self.sentences = joined(sentences)
        """Sorted."""
        self.smallest, self.largest = min(sizes, default=0), max(sizes, default=0)
        """The fewest and the most ratings that a unit has."""

    def __iter__(self) -> Iterator[Tally]:
        tallies = (own().with_at_least(self._least) for own in self._kept)
        return (own for own in tallies if len(own.size))

    @property
    def values(self) -> int:
        return len(self.totals)
