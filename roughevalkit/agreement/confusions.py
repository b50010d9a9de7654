"""Which label one annotator gives where another gives something else."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from roughevalkit.agreement.figures import Confusion
from roughevalkit.agreement.panel import Panel
from roughevalkit.arrays import Index, Ints, add_up, count, filled, ints, joined, number_rows

_OTHERS = ("(nothing)", "(other span)", "(other head)", "(other details)")
_NOTHING, _SPAN, _HEAD, _DETAILS = range(4)


def commonest_confusions(panels: Sequence[Panel], most: int) -> list[Confusion]:
    """Among the decided items, counted once for each pair of annotators."""
    labels = [[name or "(no label)" for name in panel.items.label.values] for panel in panels]
    names = sorted({name for own in labels for name in own})
    number = {name: n for n, name in enumerate(names)}
    parts = [
        _confusions(panel, ints([number[x] for x in own])[panel.items.label.codes], len(names))
        for panel, own in zip(panels, labels, strict=True)
    ]
    first, second, times = _totals(*(joined(list(own)) for own in zip(*parts, strict=True)))
    names += _OTHERS
    place_by_name = np.argsort(sorted(range(len(names)), key=names.__getitem__))
    order = np.lexsort((place_by_name[second], first, -times))[:most]
    return [Confusion(names[first[n]], names[second[n]], int(times[n])) for n in order if times[n]]


def _confusions(panel: Panel, label: Ints, labels: int) -> tuple[Ints, Ints, Ints]:
    """Two labels and a count. Numbers from `labels` on stand for `_OTHERS`."""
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
    second = [np.where(is_alike, labels + kind, np.maximum(label[left], label[right]))]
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
        second.append(filled(len(rows), labels + kind_of))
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
