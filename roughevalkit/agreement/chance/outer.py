"""Guaranteed outer bounds on D / E, where the exact search would take too long.

Only the squares n_c² in E tie the units together. With y picks of a value, from 0 to its reach r,
the square y² lies under its secant r·y, and over each tangent 2t·y - t². With a line in its place,
D - λE is a sum over the units, and each can take its best way alone. Dinkelbach's iteration then
finds the extreme ratio: it sets λ to the ratio of that resolution, until none does better.
"""

from __future__ import annotations

from collections import Counter
from itertools import chain

import numpy as np

from roughevalkit.agreement.chance.resolutions import OpenRatings, OpenUnit, Ways
from roughevalkit.arrays import Floats, count, filled, first_largest, ints, marked, owners

_TANGENTS = 8
# Far more than rounding can move a ratio, as a share of the greatest ratio.
_MARGIN = 1e-12


def outer_ratios(
    open_ratings: OpenRatings, ways: Ways, crowded: Counter[OpenUnit]
) -> tuple[float, float]:
    # No data exceeds this. For one value, Σ x (m - x) / m over the units is at most
    # n_c (n - n_c) / n, as p (1 - p) is concave. D has m - 1 for m, and E is Σ n_c (n - n_c).
    ceiling = open_ratings.smallest / (open_ratings.smallest - 1) / open_ratings.ratings
    low = _lowest(_Relaxed(open_ratings, ways, crowded, for_lowest=True), ceiling)
    high = _highest(_Relaxed(open_ratings, ways, crowded, for_lowest=False), ceiling)
    return low - _MARGIN * ceiling, min(high + _MARGIN * ceiling, ceiling)


class _Relaxed:
    """D and E as sums over independent choices.

    In a crowded unit, whose ways are too many to list, lines replace the squares x_c² too, so that
    each of its open ratings is a choice. Secants understate D there, and tangents overstate it.
    """

    def __init__(
        self, open_ratings: OpenRatings, ways: Ways, crowded: Counter[OpenUnit], for_lowest: bool
    ) -> None:
        self.totals, self.reach = open_ratings.totals, open_ratings.reach()
        self.expected = open_ratings.ratings**2 - int(self.totals @ self.totals)
        self.disagreement = open_ratings.disagreement
        copies, sizes, gains = [], [], []
        values: list[int] = []
        for unit, times in crowded.items():
            slope: dict[int, float] = dict(Counter(chain(*unit.offers)))
            if not for_lowest:
                mean = dict.fromkeys(slope, 0.0)
                for offers in unit.offers:
                    for value in offers:
                        mean[value] += 1 / len(offers)
                # For whole numbers, y² ≥ (2k + 1) y - k (k + 1): the line through k and k + 1.
                slope = {value: 2 * int(own) + 1 for value, own in mean.items()}
                offset = sum(int(own) * (int(own) + 1) for own in mean.values())
                self.disagreement += times * offset / (unit.size - 1)
            settled = dict(unit.settled)
            for offers in unit.offers:
                copies.append(times)
                sizes.append(len(offers))
                values += offers
                gains += [(2 * settled[x] + slope[x]) / (unit.size - 1) for x in offers]
        self.ways = Ways(
            np.concatenate([ways.copies, ints(copies)]),
            np.concatenate([ways.choice, len(ways.copies) + owners(ints(sizes))]),
            np.concatenate([ways.gain, gains]),
            np.concatenate([ways.way, len(ways.choice) + np.arange(len(values))]),
            np.concatenate([ways.value, ints(values)]),
            np.concatenate([ways.times, filled(len(values), 1)]),
        )

    def losses(self, slope: Floats) -> Floats:
        """By way, what it takes off E, if `slope` times y stands for each y²."""
        by_pick = (2 * self.totals + slope)[self.ways.value] * self.ways.times
        return np.bincount(self.ways.way, by_pick).astype(float, copy=False)

    def resolve(self, merit: Floats, losses: Floats) -> tuple[float, float, Floats]:
        """D and E if each choice takes its way of most merit, and by way how often it is taken."""
        ways = self.ways
        chosen = first_largest(ways.choice, merit, len(ways.copies))
        taken = (marked(len(merit), chosen) * ways.copies[ways.choice]).astype(float)
        return self.disagreement - taken @ ways.gain, self.expected - taken @ losses, taken

    def picks(self, taken: Floats) -> Floats:
        picks = np.bincount(
            self.ways.value, taken[self.ways.way] * self.ways.times, len(self.totals)
        )
        return picks.astype(float, copy=False)


def _highest(relaxed: _Relaxed, ceiling: float) -> float:
    """Secants understate E. Once no resolution has D > λE by them, none truly has."""
    losses, ratio = relaxed.losses(relaxed.reach.astype(float)), 0.0
    while True:
        observed, expected, _ = relaxed.resolve(ratio * losses - relaxed.ways.gain, losses)
        if expected <= 0:
            # The secants are so loose that they may prove nothing.
            return ceiling if observed > ratio * expected else ratio
        if observed / expected <= ratio:
            return ratio
        ratio = observed / expected


def _lowest(relaxed: _Relaxed, ceiling: float) -> float:
    """Tangents overstate E. Once no resolution has D < λE by them, none truly has.

    Any tangents give a bound, and those near the best resolution's totals give the closest. So they
    start at the totals of a random pick, and move towards each resolution that is found.
    """
    ways, closest = relaxed.ways, 0.0
    touch = relaxed.picks((ways.copies / count(ways.choice, 0))[ways.choice])
    for attempt in range(_TANGENTS):
        losses, ratio = relaxed.losses(2 * touch), ceiling
        while True:
            observed, expected, taken = relaxed.resolve(ways.gain - ratio * losses, losses)
            expected += float(touch @ touch)
            if expected <= 0 or observed / expected >= ratio:
                break
            ratio = observed / expected
        closest = max(closest, ratio)
        touch += (relaxed.picks(taken) - touch) / (attempt + 1)
    return closest
