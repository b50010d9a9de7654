"""Each label's alpha against the rest: a rating has the label, or has not."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from roughevalkit.agreement.chance import reasons
from roughevalkit.agreement.chance.bounds import alpha_bounds
from roughevalkit.agreement.chance.exact import MOST_STEPS
from roughevalkit.agreement.chance.resolutions import OpenRatings, OpenUnit
from roughevalkit.agreement.chance.tally import Tally, Units
from roughevalkit.agreement.figures import Bounds
from roughevalkit.arrays import Index, Ints, add_up, count, filled, ints, number_rows, owners

_LACKS, _HAS = 0, 1
# Labels share the steps of the exact search, but each gets at least so many.
_LEAST_STEPS = 250_000


def label_alphas(units: Units, labels: Sequence[frozenset[str]]) -> dict[str, Bounds]:
    """Of units with two ratings or more. `labels` are by value."""
    names = sorted(frozenset().union(*labels))
    if not units.ratings:
        return dict.fromkeys(names, Bounds(None, None, reason=reasons.NO_PAIRS))
    numbers = {name: number for number, name in enumerate(names)}
    held = ints([numbers[name] for own in labels for name in sorted(own)])
    sizes, n = ints(list(map(len, labels))), units.ratings
    disagreement, sure_totals, open_totals = np.zeros(len(names)), *[filled(len(names), 0)] * 2
    open_kinds = Counter[tuple[int, ...]]()
    for tally in units:
        unit, label, sure, maybe = _by_unit_and_label(tally, held, sizes, len(names))
        size = tally.size[unit]
        # A unit in which nobody may have the label agrees on it fully, and adds nothing.
        unequal = (size**2 - sure**2 - (size - sure - maybe) ** 2) / (size - 1)
        disagreement += np.bincount(label, unequal, len(names))
        sure_totals = sure_totals + add_up(label, sure, len(names))
        open_totals = open_totals + add_up(label, maybe, len(names))
        columns = (column[maybe > 0].tolist() for column in (label, size, sure, maybe))
        open_kinds.update(zip(*columns, strict=True))
    observed, has, may_have = disagreement.tolist(), sure_totals.tolist(), open_totals.tolist()

    open_units: defaultdict[int, Counter[OpenUnit]] = defaultdict(Counter)
    for (own, ratings, having, undecided), times in open_kinds.items():
        settled = (_LACKS, ratings - having - undecided), (_HAS, having)
        open_units[own][OpenUnit(ratings, settled, ((_LACKS, _HAS),) * undecided)] = times
    steps = max(MOST_STEPS // max(len(open_units), 1), _LEAST_STEPS)

    def bounds(own: int) -> Bounds:
        lacks = n - has[own] - may_have[own]
        if may_have[own]:
            totals = ints([lacks, has[own]])
            open_ratings = OpenRatings(n, units.smallest, totals, observed[own], open_units[own])
            return alpha_bounds(open_ratings, steps)
        if not (has[own] and lacks):
            reason = reasons.LABEL_UNUSED if lacks else reasons.LABEL_EVERYWHERE
            return Bounds(None, None, reason=reason)
        value = 1 - (n - 1) * observed[own] / (2 * has[own] * lacks)
        return Bounds(value, value)

    return {name: bounds(own) for own, name in enumerate(names)}


def _by_unit_and_label(
    tally: Tally, held: Ints, sizes: Ints, labels: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """A unit, a label, the ratings that surely have it, and those that may or may not.

    `held` has the labels of one value after the other, and `sizes` their number by value.
    """
    if len(sizes) == labels and (sizes == 1).all() and not tally.is_open:
        # The usual case, and much quicker: each value is a label of its own.
        return tally.unit, held[tally.value], tally.times, np.zeros_like(tally.times)
    of_value = Index(owners(sizes), len(sizes))
    cell, place = of_value.join(tally.value)

    # An open rating surely has a label that all its offers have.
    offer, open_place = of_value.join(tally.open_value)
    rating, offered = tally.open_rating[offer], held[open_place]
    number, first = number_rows(rating, offered)
    in_all = count(number, 0) == count(tally.open_rating, 0)[rating[first]]

    unit = np.concatenate([tally.unit[cell], tally.open_unit[offer[first]]])
    label = np.concatenate([held[place], offered[first]])
    number, first = number_rows(unit, label)
    sure = add_up(number, np.concatenate([tally.times[cell], in_all]), len(first))
    return unit[first], label[first], sure, add_up(number[len(cell) :], ~in_all, len(first))
