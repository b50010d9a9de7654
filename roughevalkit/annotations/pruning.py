"""Which alternatives `--threshold`, `--top-k` and `--mass` keep."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations.item_choices import TIE
from roughevalkit.arrays import Floats, Ints, Mask, changes, largest
from roughevalkit.options import Options


def kept(choice: Ints, weight: Floats, options: Options, rank: Ints | None = None) -> Mask:
    """By alternative. The heaviest always stay, and ties stay together.

    With `rank`, the lowest comes first whatever its weight, and nothing ties.
    """
    if not len(choice):
        return np.zeros(0, dtype=bool)
    weight = weight / largest(choice, weight, int(choice.max()) + 1)[choice]
    share = weight / np.bincount(choice, weight)[choice]
    order = np.lexsort((-share if rank is None else rank, choice))
    share, opens, place = share[order], changes(choice[order]), np.arange(len(order))
    is_lighter = np.append(True, share[1:] < share[:-1] * (1 - TIE)) | (rank is not None)
    # Each alternative is judged as the first of those that it ties with.
    leader = np.maximum.accumulate(np.where(opens | is_lighter, place, 0))
    first = np.maximum.accumulate(np.where(opens, place, 0))
    stays = np.ones(len(order), dtype=bool)
    if options.threshold is not None:
        stays &= share[leader] >= options.threshold * (1 - TIE)
    if options.top_k is not None:
        stays &= leader - first < options.top_k
    if options.mass is not None and options.mass < 1:
        stays &= _shares_before(share, place - first)[leader] < options.mass * (1 - TIE)
    stays |= leader == first
    return stays[np.argsort(order)]


def _shares_before(share: Floats, rank: Ints) -> Floats:
    """The sum of the earlier shares of each one's choice, by doubling the reach at each step.

    One running total over all choices would lose the digits that decide a close case.
    """
    before = np.where(rank > 0, np.roll(share, 1), 0)
    reach = 1
    while reach < rank.max():
        before = before + np.where(rank >= reach, np.roll(before, reach), 0)
        reach *= 2
    return before
