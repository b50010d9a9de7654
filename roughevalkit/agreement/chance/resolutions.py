"""Open ratings as alpha sees them, and the ways to resolve each unit.

With n ratings of which n_c have the value c, alpha = 1 - (n - 1) * D / E, where E = n² - Σ n_c².
A unit with m ratings, x_c of them c, adds (m² - Σ x_c²) / (m - 1) to the disagreement D.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from roughevalkit.agreement.chance.tally import Tally
from roughevalkit.arrays import Floats, Ints, add_up, count, ints, marked, number_rows, owners

# The ways to resolve a unit are listed up to a limit, which falls as the units grow in number.
MOST_WAYS = 5000
_LEAST_WAYS = 16
_WAYS_IN_ALL = 500_000

Picks = tuple[int, ...]


class OpenUnit(NamedTuple):
    size: int
    settled: tuple[tuple[int, int], ...]
    """Each value that is offered here, with the number of settled ratings that give it."""
    offers: tuple[tuple[int, ...], ...]
    """By open rating. Sorted, so that units that differ only in who rated what are equal."""


@dataclass(frozen=True, eq=False)
class OpenRatings:
    ratings: int
    totals: Ints
    disagreement: float
    """Both count only settled ratings in n_c and x_c. Each pick then lowers the disagreement."""
    units: Counter[OpenUnit]

    @classmethod
    def of(cls, tally: Tally) -> OpenRatings:
        offers: defaultdict[int, defaultdict[int, list[int]]]
        offers = defaultdict(lambda: defaultdict(list))
        columns = tally.open_unit, tally.open_rating, tally.open_value
        for unit, rating, value in zip(*(column.tolist() for column in columns), strict=True):
            offers[unit][rating].append(value)
        near = marked(len(tally.size), tally.open_unit)[tally.unit]
        cells = zip(tally.unit[near].tolist(), tally.value[near].tolist(), strict=True)
        times = dict(zip(cells, tally.times[near].tolist(), strict=True))
        units: Counter[OpenUnit] = Counter()
        for unit in sorted(offers):
            own = tuple(sorted(tuple(sorted(values)) for values in offers[unit].values()))
            settled = tuple((x, times.get((unit, x), 0)) for x in sorted(set(chain(*own))))
            units[OpenUnit(int(tally.size[unit]), settled, own)] += 1
        disagreement = float((tally.unequal_pairs() / (tally.size - 1)).sum())
        return cls(int(tally.size.sum()), ints(tally.totals()), disagreement, units)

    def reach(self) -> Ints:
        """By value, the open ratings that offer it."""
        value, times = [], []
        for unit, copies in self.units.items():
            offered = list(chain(*unit.offers))
            value += offered
            times += [copies] * len(offered)
        return add_up(ints(value), ints(times), len(self.totals))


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
    """By pick."""

    @classmethod
    def of(cls, open_ratings: OpenRatings) -> tuple[Ways, Counter[OpenUnit]]:
        """One choice for each kind of unit. Also gives the units with too many ways to list."""
        limit = min(max(_WAYS_IN_ALL // len(open_ratings.units), _LEAST_WAYS), MOST_WAYS)
        known: dict[tuple[Picks, ...], list[Picks] | None] = {}
        crowded: Counter[OpenUnit] = Counter()
        listed: list[tuple[OpenUnit, list[Picks]]] = []
        for unit, copies in open_ratings.units.items():
            if unit.offers not in known:
                known[unit.offers] = _distinct_picks(unit.offers, limit)
            if (ways := known[unit.offers]) is None:
                crowded[unit] = copies
            else:
                listed.append((unit, ways))

        choice = owners(ints([len(ways) for _, ways in listed]))
        way = owners(ints([len(unit.offers) for unit, _ in listed])[choice])
        value = ints([value for _, ways in listed for picks in ways for value in picks])
        width = len(open_ratings.totals)
        cells = [
            (number * width + offered, times)
            for number, (unit, _) in enumerate(listed)
            for offered, times in unit.settled
        ]
        keys, settled = ints(cells).reshape(-1, 2).T
        before = settled[np.searchsorted(keys, choice[way] * width + value)]
        number, _ = number_rows(way, value)
        # With y picks of a value that had f ratings, x² grows by 2fy + y², or 2f + y a pick.
        growth = add_up(way, 2 * before + count(number, 0)[number], len(choice))
        gain = growth / (ints([unit.size for unit, _ in listed])[choice] - 1)
        copies_listed = ints([open_ratings.units[unit] for unit, _ in listed])
        return cls(copies_listed, choice, gain, way, value), crowded


def _distinct_picks(offers: tuple[Picks, ...], limit: int) -> list[Picks] | None:
    """Who picks which value does not matter, so 50 ratings that offer x or y have 51 ways."""
    found: set[Picks] = {()}
    for values in offers:
        grown: set[Picks] = set()
        for value in values:
            grown.update(tuple(sorted((*picks, value))) for picks in found)
            if len(grown) > limit:
                return None
        found = grown
    return sorted(found)
