"""The least and greatest D / E over all resolutions, by dynamic programming over the totals.

E depends on a resolution only through the totals n_c, and D is a sum over the units. So of all
partial resolutions with the same totals, only those with the least and the greatest D matter.
"""

from __future__ import annotations

import numpy as np

from roughevalkit.agreement.chance.resolutions import OpenRatings, Ways
from roughevalkit.arrays import add_up, count, dense, filled, largest, offsets, smallest

MOST_STEPS = 20_000_000
"""A step tries one way to resolve a unit on one set of totals."""
_MOST_STEPS_AT_ONCE = 2_000_000


def exact_ratios(open_ratings: OpenRatings, ways: Ways, steps: int) -> tuple[float, float] | None:
    """None if that takes more than `steps`."""
    # A set of totals is one whole number, with a digit for the picks of each offered value.
    reach = open_ratings.reach()
    offered = np.flatnonzero(reach)
    if np.log2(reach[offered] + 1).sum() > 62:
        return None
    place = filled(len(reach), 0)
    place[offered] = np.cumprod([1, *(reach[offered[:-1]] + 1)])
    shift = add_up(ways.way, place[ways.value] * ways.times, len(ways.choice))

    sizes = count(ways.choice, 0)
    starts, ways_left = offsets(sizes), int(sizes @ ways.copies)
    # Each unit adds at least one set of totals, so k units take k² steps or more.
    if int(ways.copies.sum()) ** 2 > steps:
        return None
    states = filled(1, 0)
    least = most = np.zeros(1)
    for choice in np.repeat(np.arange(len(sizes)), ways.copies).tolist():
        own, size = slice(starts[choice], starts[choice + 1]), int(sizes[choice])
        # The states never get fewer, so a search that will not fit is given up early.
        if len(states) * ways_left > steps or len(states) * size > _MOST_STEPS_AT_ONCE:
            return None
        steps -= len(states) * size
        ways_left -= size
        reached = (shift[own, None] + states).ravel()
        number, first = dense(reached)
        states = reached[first]
        least = smallest(number, (ways.gain[own, None] + least).ravel(), len(states))
        most = largest(number, (ways.gain[own, None] + most).ravel(), len(states))

    totals = open_ratings.totals
    expected = filled(len(states), open_ratings.ratings**2 - int(totals @ totals))
    for value in offered.tolist():
        picks = states // place[value] % (reach[value] + 1)
        expected -= picks * (2 * totals[value] + picks)
    # With one value throughout, alpha is undefined, and that resolution is left out. Another
    # always remains, since an open rating could pick otherwise.
    defined = expected > 0
    lowest = (open_ratings.disagreement - most[defined]) / expected[defined]
    highest = (open_ratings.disagreement - least[defined]) / expected[defined]
    return float(lowest.min()), float(highest.max())
