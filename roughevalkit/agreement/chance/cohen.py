"""Cohen's kappa of many pairs of annotators at once."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from roughevalkit.agreement.chance.bootstrap import divide
from roughevalkit.agreement.ratings import Ratings
from roughevalkit.arrays import (
    Floats,
    Ints,
    add_up,
    batches,
    count,
    filled,
    joined,
    offsets,
    ranges,
    sort_rows,
)

# Few enough comparisons of two ratings for their arrays to stay in the processor's cache.
_COMPARISONS_AT_ONCE = 50_000
# Up to so many, a full table of annotators and units is small, and its rows are quick to compare.
_FEW_ANNOTATORS = 8


def pair_kappas(runs: Iterable[Ratings], annotators: int, first: Ints, second: Ints) -> Floats:
    """Each pair's kappa on its shared units. The pairs are sorted, with first < second.

    NaN where it is undefined, or where one of the two has an open rating on a shared unit.
    """
    kappas = np.full(len(first), np.nan)
    if not len(first):
        return kappas
    open_value = len(next(iter(runs)).values)
    if annotators <= _FEW_ANNOTATORS:
        return _pair_by_pair(runs, open_value, annotators, first, second)

    # A crowd has too many pairs to keep each one's counts of values, so its runs are joined.
    unit, annotator, value = _in_a_row(runs)
    if not len(unit):
        return kappas
    # In this order, a rating is compared with those that follow it in its unit.
    order = sort_rows(unit, annotator)
    unit, annotator, value = unit[order], annotator[order], value[order]
    following = np.cumsum(count(unit, 0))[unit] - np.arange(1, len(unit) + 1)
    # Numpy sorts small types in linear time.
    by_annotator = np.argsort(annotator.astype(np.min_scalar_type(annotators)), kind="stable")
    starts = offsets(count(annotator, annotators))

    for batch in batches(add_up(annotator, following, annotators), _COMPARISONS_AT_ONCE):
        wanted = slice(*np.searchsorted(first, [batch.start, batch.stop]))
        own = by_annotator[starts[batch.start] : starts[batch.stop]]
        others = following[own]
        other = ranges(own + 1, others)
        if not len(other):
            continue
        key = np.repeat((annotator[own] - batch.start) * annotators, others) + annotator[other]
        keys, pair = _slots(key)
        found = _kappas(pair, len(keys), np.repeat(value[own], others), value[other], open_value)
        asked = (first[wanted] - batch.start) * annotators + second[wanted]
        place = np.minimum(np.searchsorted(keys, asked), len(keys) - 1)
        kappas[wanted] = np.where(keys[place] == asked, found[place], np.nan)
    return kappas


def _values(ratings: Ratings) -> Ints:
    """By rating. An open one gets the number after those of all values."""
    if not ratings.is_open:
        return ratings.value
    offers = count(ratings.rating, 0)
    return np.where(offers > 1, len(ratings.values), ratings.value[offsets(offers)[:-1]])


def _in_a_row(runs: Iterable[Ratings]) -> list[Ints]:
    """The unit, the annotator and the value of each rating of all runs."""
    columns, units = [], 0
    for own in runs:
        columns.append((units + own.unit, own.annotator, _values(own)))
        units += len(own.sentence)
    return [joined(list(own)) for own in zip(*columns, strict=True)]


def _pair_by_pair(
    runs: Iterable[Ratings], open_value: int, annotators: int, first: Ints, second: Ints
) -> Floats:
    equal = filled(len(first), 0)
    lefts, rights = np.zeros((2, len(first), open_value + 1), dtype=np.int64)
    for ratings in runs:
        table = np.full((annotators, len(ratings.sentence)), -1, dtype=np.int32)
        table[ratings.annotator, ratings.unit] = _values(ratings)
        for pair, (a, b) in enumerate(zip(first, second, strict=True)):
            is_shared = (table[a] >= 0) & (table[b] >= 0)
            left, right = table[a, is_shared], table[b, is_shared]
            lefts[pair] += count(left, open_value + 1)
            rights[pair] += count(right, open_value + 1)
            equal[pair] += np.count_nonzero(left == right)

    def kappa(left: Ints, right: Ints, equal: int) -> float:
        units, by_chance = int(left.sum()), int(left @ right)
        if left[open_value] or right[open_value] or units**2 == by_chance:
            return np.nan
        return (units * equal - by_chance) / (units**2 - by_chance)

    return np.array(list(map(kappa, lefts, rights, equal.tolist())))


def _kappas(pair: Ints, pairs: int, left: Ints, right: Ints, open_value: int) -> Floats:
    """From one row for each pair and shared unit, with the two values given there."""
    equal = np.bincount(pair, left == right, pairs)
    width = open_value + 1
    key = np.stack([left, right])
    key += pair * width
    keys, cell = _slots(key.ravel())
    lefts, rights = (count(side, len(keys)) for side in cell.reshape(2, -1))
    owner, value = np.divmod(keys, width)
    units, by_chance = add_up(owner, lefts, pairs), add_up(owner, lefts * rights, pairs)
    kappas = divide(units * equal - by_chance, units**2 - by_chance)
    kappas[owner[(value == open_value) & (lefts + rights > 0)]] = np.nan
    return kappas


def _slots(key: Ints) -> tuple[Ints, Ints]:
    """Sorted keys that include the given ones, and the place of each given one among them."""
    size = int(key.max()) + 1
    if size <= 4 * len(key):
        return np.arange(size), key
    return np.unique(key, return_inverse=True)
