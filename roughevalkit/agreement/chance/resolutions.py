"""Open ratings as alpha sees them, and the ways to resolve each unit.

With n ratings of which n_c have the value c, alpha = 1 - (n - 1) * D / E, where E = n² - Σ n_c².
A unit with m ratings, x_c of them c, adds (m² - Σ x_c²) / (m - 1) to the disagreement D.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from roughevalkit.agreement.chance.tally import Tally, Units
from roughevalkit.arrays import Floats, Ints, add_up, ints, marked, owners

# The ways to resolve a unit are listed up to a limit, which falls as the units grow in number.
MOST_WAYS = 5000
_LEAST_WAYS = 16
_WAYS_IN_ALL = 250_000


class OpenUnit(NamedTuple):
    size: int
    settled: tuple[tuple[int, int], ...]
    """Each value that is offered here, with the number of settled ratings that give it."""
    offers: tuple[tuple[int, ...], ...]
    """By open rating. Sorted, so that units that differ only in who rated what are equal."""


@dataclass(frozen=True, eq=False)
class OpenRatings:
    ratings: int
    smallest: int
    """The fewest ratings that a unit has."""
    totals: Ints
    disagreement: float
    """Both count only settled ratings in n_c and x_c. Each pick then lowers the disagreement."""
    units: Counter[OpenUnit]

    @classmethod
    def of(cls, units: Units) -> OpenRatings:
        kinds, disagreement = Counter[OpenUnit](), 0.0
        for tally in units:
            kinds.update(_open_units(tally))
            disagreement += float((tally.unequal_pairs() / (tally.size - 1)).sum())
        return cls(units.ratings, units.smallest, ints(units.totals), disagreement, kinds)

    def reach(self) -> Ints:
        """By value, the open ratings that offer it."""
        value, times = [], []
        for unit, copies in self.units.items():
            offered = list(chain(*unit.offers))
            value += offered
            times += [copies] * len(offered)
        return add_up(ints(value), ints(times), len(self.totals))


def _open_units(tally: Tally) -> Iterator[OpenUnit]:
    offers: defaultdict[int, defaultdict[int, list[int]]]
    offers = defaultdict(lambda: defaultdict(list))
    columns = tally.open_unit, tally.open_rating, tally.open_value
    for unit, rating, value in zip(*(column.tolist() for column in columns), strict=True):
        offers[unit][rating].append(value)
    near = marked(len(tally.size), tally.open_unit)[tally.unit]
    cells = zip(tally.unit[near].tolist(), tally.value[near].tolist(), strict=True)
    times = dict(zip(cells, tally.times[near].tolist(), strict=True))
    for unit in sorted(offers):
        own = tuple(sorted(tuple(sorted(values)) for values in offers[unit].values()))
        settled = tuple((x, times.get((unit, x), 0)) for x in sorted(set(chain(*own))))
        yield OpenUnit(int(tally.size[unit]), settled, own)


@dataclass(frozen=True, eq=False)
class Ways:
    """Independent choices, each among a few ways. A way picks values and lowers D."""

    copies: Ints
    """By choice, how often it occurs."""
    choice: Ints
    gain: Floats
    """By way, sorted by choice. The gain is what it takes off D."""
    way: Ints
    value: Ints
    times: Ints
    """By way and value that it picks, how many ratings pick it."""

    @classmethod
    def of(cls, open_ratings: OpenRatings) -> tuple[Ways, Counter[OpenUnit]]:
        """One choice for each kind of unit. Also gives the units with too many ways to list."""
        limit = min(max(_WAYS_IN_ALL // len(open_ratings.units), _LEAST_WAYS), MOST_WAYS)
        crowded: Counter[OpenUnit] = Counter()
        copies: list[int] = []
        sizes: list[int] = []
        gain: list[float] = []
        picked: list[int] = []
        for unit, own_copies in open_ratings.units.items():
            ways = _distinct_picks(unit, limit)
            if ways is None:
                crowded[unit] = own_copies
                continue
            copies.append(own_copies)
            sizes.append(len(ways))
            for picks in ways:
                growth = 0
                for place, times in picks:
                    value, before = unit.settled[place]
                    growth += (before + times) ** 2 - before**2
                    picked += len(gain), value, times
                gain.append(growth / (unit.size - 1))
        columns = ints(picked).reshape(-1, 3).T.copy()
        return cls(ints(copies), owners(ints(sizes)), np.array(gain), *columns), crowded


def _distinct_picks(unit: OpenUnit, limit: int) -> list[list[tuple[int, int]]] | None:
    """Each way, as places in `unit.settled` with their numbers of picks. None if over the limit.

    Who picks which value does not matter, so 50 ratings that offer x or y have 51 ways.
    """
    # While the ways grow, each is a whole number with some bits for the picks of each value.
    bits = len(unit.offers).bit_length()
    shifts = {value: bits * place for place, (value, _) in enumerate(unit.settled)}
    found = {0}
    for values in unit.offers:
        grown: set[int] = set()
        for value in values:
            grown.update(map((1 << shifts[value]).__add__, found))
            if len(grown) > limit:
                return None
        found = grown

    def unpack(way: int) -> Iterator[tuple[int, int]]:
        while way:
            place = (way.bit_length() - 1) // bits
            times, way = divmod(way, 1 << bits * place)
            yield place, times

    return [list(unpack(way)) for way in sorted(found)]
