"""Counts the pairs on which two orders of the same items agree and disagree."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import pack
from roughevalkit.errors import InputError
from roughevalkit.ranking.relations import (
    Intervals,
    Relation,
    are_scores,
    dense_ranks,
    row_blocks,
    untied_pairs,
)

# Up to this many items, going through all pairs is quicker than importing scipy.
_FEW_ITEMS = 3000
# Counts of pairs are recovered from a float tau, whose digits suffice up to this many items.
_MOST_SCORES = 30_000_000


def count_pairs(own: Relation, wanted: Relation, size: int) -> tuple[int, int]:
    """Of the pairs that `wanted` orders, how many `own` orders alike, and how many in reverse."""
    if size > _FEW_ITEMS and are_scores(own) and are_scores(wanted):
        if not (ranked := own.ranked & wanted.ranked).all():
            own, wanted = own.take(np.flatnonzero(ranked)), wanted.take(np.flatnonzero(ranked))
        return _count_by_sorting(own, wanted)
    concordant = discordant = 0
    every = np.arange(size)
    for rows in row_blocks(size):
        due = wanted.block(rows, every)
        concordant += int(np.count_nonzero(due & own.block(rows, every)))
        discordant += int(np.count_nonzero(due & own.block(every, rows).T))
    return concordant, discordant


def _count_by_sorting(own: Intervals, wanted: Intervals) -> tuple[int, int]:
    """The two counts for scores, in n log n time.

    Kendall's tau-b is (concordant - discordant) / sqrt(own.pairs * wanted.pairs), which gives their
    difference. Their sum is the number of pairs that neither set of scores ties: those that `own`
    orders, plus those that `wanted` orders, less those that at least one orders.
    """
    from scipy.stats import kendalltau

    size = len(own.low)
    if size > _MOST_SCORES:
        raise InputError(f"{size:,} scored items are over the limit of {_MOST_SCORES:,}")
    if not own.pairs or not wanted.pairs:
        return 0, 0
    ordered_by_either = every = size * (size - 1) // 2
    scores = own.low, wanted.low
    if max(own.pairs, wanted.pairs) < every or any(map(_loses_digits, scores)):
        scores = dense_ranks(own.low), dense_ranks(wanted.low)
        ordered_by_either = untied_pairs(np.sort(pack(*scores)))
    compared = own.pairs + wanted.pairs - ordered_by_either
    tau = kendalltau(*scores, method="asymptotic" if size > 2 else "exact").statistic
    lead = round(tau * math.sqrt(own.pairs) * math.sqrt(wanted.pairs))
    return (compared + lead) // 2, (compared - lead) // 2


def _loses_digits(scores: NDArray[Any]) -> bool:
    """Whether some integer is too large for a float, which could tie it with another."""
    return scores.dtype.kind != "f" and max(int(scores.max()), -int(scores.min())) > 2**53
