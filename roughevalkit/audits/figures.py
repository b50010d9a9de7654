"""From objects, their attributes and their labels to the figures and the conflicts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.annotations.context import NO_VALUE
from roughevalkit.arrays import (
    Index,
    Ints,
    count,
    marked,
    number_scattered,
    offsets,
    pack,
    ranges,
    scattered_order,
)
from roughevalkit.audits.result import Approximation, Audit, Conflict, Place, Usage
from roughevalkit.audits.settings import AuditSettings, Listing
from roughevalkit.rough.classes import ratio
from roughevalkit.rough.reducts import Search
from roughevalkit.rough.tally import MISSING, Tally


@dataclass(frozen=True, eq=False)
class Objects:
    given: Mapping[str, Codes]
    label: Codes
    places: Callable[[Ints], list[Place]]
    """Says where some of the objects stand."""
    unmarked: int = 0
    open_choices: int = 0
    open_places: int = 0


def audit(objects: Objects, settings: AuditSettings, listing: Listing) -> Audit:
    label, names, beta = objects.label.sorted(), tuple(objects.given), settings.beta
    values = np.empty((len(names), len(label)), dtype=np.int64)
    for row, column in enumerate(objects.given.values()):
        values[row] = np.where(column.equals(NO_VALUE), MISSING, column.codes)
    tally = Tally.of(values, label.codes, settings.tolerant)
    positive, labels = int(tally.positive(beta).sum()), len(label.values)
    sizes = (
        count(label.codes, labels).tolist(),
        tally.by_label(tally.in_lower(beta), labels).tolist(),
        tally.by_label(tally.in_upper(beta), labels).tolist(),
    )
    found = Audit(
        given=names,
        objects=len(label),
        positive=positive,
        dependency=ratio(positive, len(label)),
        unmarked=objects.unmarked,
        open_choices=objects.open_choices,
        open_places=objects.open_places,
        labels={
            name: Approximation(own, lower, upper, ratio(lower, upper))
            for name, own, lower, upper in zip(label.values, *sizes, strict=True)
        },
    )
    if not settings.tolerant:
        conflicts, majority = tally.conflicts(beta), int(tally.most.sum())
        listed = _listed(objects, label, tally, conflicts[: listing.top], listing.examples)
        found = replace(
            found,
            classes=len(tally.members),
            conflicts=len(conflicts),
            majority=majority,
            ceiling=ratio(majority, len(label)),
            slips=tuple(listed),
        )
    if settings.reducts:
        reducts = Search(values, label.codes, settings.tolerant).reducts()
        found = replace(
            found,
            core=tuple(names[own] for own in reducts.core),
            reducts=tuple(tuple(names[own] for own in chosen) for chosen in reducts.sets),
            reducts_complete=reducts.complete,
        )
    return found


def _first_few(entry: Ints, entries: int, most: int) -> Ints:
    """The first `most` positions of each entry, in order."""
    order, sizes = scattered_order(entry), count(entry, entries)
    return np.sort(order[ranges(offsets(sizes)[:-1], np.minimum(sizes, min(most, len(entry))))])


def _listed(
    objects: Objects, label: Codes, tally: Tally, groups: Ints, examples: int | None
) -> Iterator[Conflict]:
    is_listed = marked(len(tally.members), groups)
    entries, rows = np.flatnonzero(is_listed[tally.owner]), np.flatnonzero(is_listed[tally.group])
    # Entries are in the order of group and label, so this numbers the rows by their entries.
    entry, _ = number_scattered(pack(tally.group[rows], label.codes[rows]))
    if examples is not None:
        shown = _first_few(entry, len(entries), examples)
        rows, entry = rows[shown], entry[shown]
    usages: list[list[Place]] = [[] for _ in entries]
    for number, place in zip(entry.tolist(), objects.places(rows), strict=True):
        usages[number].append(place)
    by_group, sizes = Index(tally.owner[entries], len(is_listed)), tally.size[entries].tolist()
    labels = label.take(tally.example[entries]).texts()
    example = tally.example[np.searchsorted(tally.owner, groups)]
    shared = {name: column.take(example).texts() for name, column in objects.given.items()}
    for position, group in enumerate(groups.tolist()):
        own = sorted(by_group.rows_of(group).tolist(), key=sizes.__getitem__)
        values = {name: texts[position] for name, texts in shared.items()}
        yield Conflict(
            {name: None if value == NO_VALUE else value for name, value in values.items()},
            int(tally.members[group]),
            tuple(Usage(labels[n], sizes[n], tuple(usages[n])) for n in own),
        )
