"""Which label one annotator gives where another gives something else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.agreement.figures import Confusion
from roughevalkit.agreement.panel import Panel
from roughevalkit.annotations.codes import Coder
from roughevalkit.arrays import Index, Ints, add_up, count, filled, ints, joined, number_rows

_OTHERS = ("(nothing)", "(other span)", "(other head)", "(other details)")
_NOTHING, _SPAN, _HEAD, _DETAILS = range(-4, 0)
_PARTS_PER_SUM = 16


@dataclass(frozen=True, eq=False)
class Confused:
    """Among a panel's decided items, counted once for each pair of annotators."""

    labels: Sequence[str]
    first: Ints
    second: Ints
    """Places in `labels`, or if negative in `_OTHERS`."""
    times: Ints

    @classmethod
    def of(cls, panel: Panel) -> Confused:
        label = panel.items.label.sorted().map(lambda name: name or "(no label)").sorted()
        return cls(label.values, *_confusions(panel, label.codes))


class Confusions:
    """Adds up the confusions of a layer's panels."""

    def __init__(self) -> None:
        self._labels, self._parts = Coder(), list[tuple[Ints, Ints, Ints]]()

    def add(self, own: Confused) -> None:
        number = np.append(self._labels.codes(own.labels), np.arange(-len(_OTHERS), 0))
        self._parts.append((number[own.first], number[own.second], own.times))
        if len(self._parts) > _PARTS_PER_SUM:
            self._parts = [self._total()]

    def _total(self) -> tuple[Ints, Ints, Ints]:
        return _totals(*(joined(list(own)) for own in zip(*self._parts, strict=True)))

    def commonest(self, most: int) -> list[Confusion]:
        (first, second, times), names = self._total(), [*self._labels, *_OTHERS]
        by_name = np.argsort(ints(sorted(range(len(names)), key=names.__getitem__)))
        order = np.lexsort((by_name[second], by_name[first], -times))[:most]
        rows = zip(first[order], second[order], times[order].tolist(), strict=True)
        return [Confusion(names[one], names[other], n) for one, other, n in rows if n]


def _confusions(panel: Panel, label: Ints) -> tuple[Ints, Ints, Ints]:
    """Two labels and a count."""
    items, (place, places) = panel.items, panel.place
    sure = np.flatnonzero(panel.is_decided)
    givers = count(panel.entry_item[sure], len(items))

    # Two items at one place.
    left, right = _pairs_within(place, len(places))
    both = _givers_of_both(panel, sure, left, right)
    kind = filled(len(left), _DETAILS)
    if items.rules.has_dependent:
        head = number_rows(*items.spans[1].columns())[0]
        kind[head[left] != head[right]] = _HEAD
    is_alike = label[left] == label[right]
    first = [np.minimum(label[left], label[right])]
    second = [np.where(is_alike, kind, np.maximum(label[left], label[right]))]
    times = [(givers[left] - both) * (givers[right] - both)]

    # An item where others have none: they mark other words around it, or nothing there.
    region, regions = panel.extent.regions()
    here = (
        count(place[panel.entry_item], len(places))[place]
        if panel.has_one_entry_per_place
        else _annotators_by(panel, place, len(places))
    )
    nearby = here if regions == len(places) else _annotators_by(panel, region, regions)
    for kind_of, others in (
        (_SPAN, nearby - here),
        (_NOTHING, panel.viewers[items.sentence] - nearby),
    ):
        rows = np.flatnonzero(others > 0)
        first.append(label[rows])
        second.append(filled(len(rows), kind_of))
        times.append(givers[rows] * others[rows])
    return _totals(joined(first), joined(second), joined(times))


def _totals(first: Ints, second: Ints, times: Ints) -> tuple[Ints, Ints, Ints]:
    pair, example = number_rows(first, second)
    return first[example], second[example], add_up(pair, times, len(example))


def _pairs_within(group: Ints, groups: int) -> tuple[Ints, Ints]:
    left, right = Index(group, groups).join(group)
    return left[left < right], right[left < right]


def _givers_of_both(panel: Panel, sure: Ints, left: Ints, right: Ints) -> Ints | int:
    """An annotator who gives two labels to one place does not confuse them."""
    if panel.has_one_entry_per_place:
        return 0
    item = panel.entry_item[sure]
    ballot, first = number_rows(panel.place[0][item], panel.entry_seat[sure])
    one, other = _pairs_within(ballot, len(first))
    pair, known = number_rows(joined([left, item[one]]), joined([right, item[other]]))
    return count(pair[len(left) :], len(known))[pair[: len(left)]]


def _annotators_by(panel: Panel, group: Ints, groups: int) -> Ints:
    """By item, the number of annotators who have any item of its group."""
    own = group[panel.entry_item]
    return count(own[number_rows(own, panel.seat_annotator[panel.entry_seat])[1]], groups)[group]
