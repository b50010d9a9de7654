"""Runs and their reference spans as dense arrays, on which a walk takes many runs at a time.

In a grid each run has a place more than it has tokens, for the O after it. Its types are numbered
anew as slots, with O in slot 0, so that a run with few types is cheap whatever the file has.
"""

from __future__ import annotations

import heapq
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.annotations import Spans
from roughevalkit.annotations.lattice import NO_LABEL, OUTSIDE, ROLES, Grammar
from roughevalkit.arrays import (
    Floats,
    Index,
    Ints,
    Mask,
    count,
    dense,
    filled,
    joined,
    largest,
    number_rows,
    offsets,
    owners,
    ranges,
    rank_in_group,
)
from roughevalkit.lattices.runs import Runs

ANY_LABEL = -2


@dataclass(frozen=True, eq=False)
class Targets:
    """The distinct reference spans that lie within a run, and begin and end with its tokens."""

    run: Ints
    start: Ints
    end: Ints
    """In tokens from the start of the run."""
    label: Ints
    """A label of the lattice, or ANY_LABEL."""
    times: Ints
    """How many reference items it stands for."""
    track: Ints
    """From 1. A span that starts where a target does is on its track, which tells the walk where
    it started. Targets that overlap and start apart are on different tracks."""

    @classmethod
    def of(cls, run: Ints, start: Ints, end: Ints, label: Ints) -> tuple[Targets, Ints]:
        """Also gives the target of each span."""
        target, first = number_rows(run, start, end, label)
        run, start, end = run[first], start[first], end[first]
        origin, example = number_rows(run, start)
        shift = run[example] * int(end.max(initial=0))
        track = _tracks(Spans(shift + start[example], shift + largest(origin, end, len(example))))
        return cls(run, start, end, label[first], count(target, 0), track[origin]), target

    def take(self, rows: Ints, run: Ints) -> Targets:
        columns = self.start, self.end, self.label, self.times, self.track
        return Targets(run, *(own[rows] for own in columns))


def _tracks(spans: Spans) -> Ints:
    """For spans in order of their starts, the lowest number that none of those around it has."""
    track, (region, _) = filled(len(spans), 1), spans.regions()
    busy: list[tuple[int, int]] = []
    free: list[int] = []
    for n in np.flatnonzero(count(region, 0)[region] > 1).tolist():
        while busy and busy[0][0] <= spans.start[n]:
            heapq.heappush(free, heapq.heappop(busy)[1])
        track[n] = heapq.heappop(free) if free else len(busy) + 1
        heapq.heappush(busy, (int(spans.end[n]), int(track[n])))
    return track


@dataclass(frozen=True, eq=False)
class Grid:
    """What a search for extreme counts needs. The longest run comes first."""

    grammar: Grammar
    sizes: Ints
    offered: Mask
    """By role, slot and place."""
    counted: Mask
    """By slot and run: whether its spans count."""
    track: Ints
    """By place: that of the targets which start there, or 0."""
    matches: Mask
    """By track, slot and place: whether a span that ended just before is a target."""

    @cached_property
    def first(self) -> Ints:
        return offsets(self.sizes)

    @cached_property
    def run(self) -> Ints:
        return owners(self.sizes)

    @property
    def slots(self) -> int:
        return len(self.counted)


class Batch:
    """Runs of one grammar, the longest first, with their grid and the meaning of its slots.

    A part is one label of one run. The tables of a label's row go by part.
    """

    def __init__(self, runs: Runs, targets: Targets) -> None:
        self.runs, self.targets = runs, targets
        lattice, row_run = runs.lattice, np.repeat(runs.run, runs.tags)
        every, types = np.arange(len(runs)), len(lattice.label_of_type)
        key = joined([row_run * types + runs.type, every * types + OUTSIDE])
        pair, first = dense(key)
        run, kind = np.divmod(key[first], types)
        slot = rank_in_group(run)
        self.type = np.zeros((int(slot.max()) + 1, len(runs)), dtype=np.int64)
        self.type[slot, run] = kind
        self.label = lattice.label_of_type[self.type]

        sizes = runs.sizes + 1
        self._shape = len(ROLES), len(self.type), int(sizes.sum())
        self._last = offsets(sizes)[1:] - 1
        place = np.repeat(np.arange(len(runs.run)) + runs.run, runs.tags)
        self._cell = (runs.role * len(self.type) + slot[pair[: len(place)]]) * sizes.sum() + place
        offered = np.zeros(self._shape, dtype=bool)
        offered.ravel()[self._cell] = offered[OUTSIDE, OUTSIDE, self._last] = True

        before = offsets(sizes)[targets.run]
        self.target_places = Spans(before + targets.start, before + targets.end)
        track = filled(int(sizes.sum()), 0)
        track[self.target_places.start] = targets.track
        counted = self.label != NO_LABEL
        fits = (self.label[:, targets.run] == targets.label) | (targets.label == ANY_LABEL)
        slot, target = np.nonzero(fits & counted[:, targets.run])
        matches = np.zeros((int(track.max()) + 1, *self._shape[1:]), dtype=bool)
        matches[targets.track[target], slot, self.target_places.end[target]] = True
        grammar = lattice.grammars[int(runs.grammar[0])]
        self.grid = Grid(grammar, sizes, offered, counted, track, matches)

        slot, run = np.nonzero(counted)
        part, first = number_rows(run, self.label[slot, run])
        self.part_run, self.part_label = run[first], self.label[slot, run][first]
        self.part = np.full(self.label.shape, -1)
        """By slot and run."""
        self.part[slot, run] = part
        member = rank_in_group(part)
        self.part_slots = np.zeros((int(member.max(initial=0)) + 1, len(first)), dtype=np.int64)
        """The slots of each part, which are several where types were renamed alike, and then 0."""
        self.part_slots[member, part] = slot

    def by_cell(self, values: Floats) -> Floats:
        """A value of each row, by role, slot and place."""
        table = np.bincount(self._cell, values, int(np.prod(self._shape))).reshape(self._shape)
        table[OUTSIDE, OUTSIDE, self._last] = 1
        return table.astype(np.float64, copy=False)

    @cached_property
    def part_places(self) -> tuple[Ints, Ints]:
        """The places of each part's run, part after part, and the part of each."""
        sizes = self.grid.sizes[self.part_run]
        return ranges(self.grid.first[self.part_run], sizes), owners(sizes)

    def by_part(self, table: Mask, slots: Ints | None = None) -> Mask:
        """From a table that ends in slots and places, those of each part, part after part."""
        place, part = self.part_places
        slots = self.part_slots if slots is None else slots
        flat = table.reshape(*table.shape[:-2], -1)
        found: Mask = flat.take(slots[:, part] * table.shape[-1] + place, axis=-1)
        found &= (slots != OUTSIDE)[:, part]
        return found

    def parts_of_targets(self) -> tuple[Ints, Ints]:
        """The pairs of a target and a part whose spans may match it."""
        target, part = Index(self.part_run, len(self.runs)).join(self.targets.run)
        label = self.targets.label[target]
        fits = (label == self.part_label[part]) | (label == ANY_LABEL)
        return target[fits], part[fits]

    def grid_of_parts(self) -> Grid:
        """A run for each part, in which only the spans of its label count."""
        grid, (place, part) = self.grid, self.part_places
        if grid.grammar.forbids:
            counted = self.part[:, self.part_run] == np.arange(len(self.part_run))
            offered, matches = grid.offered[..., place], grid.matches[..., place] & counted[:, part]
        else:
            # Where every sequence is allowed, the other types need not be told apart.
            slots = np.vstack([filled(len(self.part_run), OUTSIDE), self.part_slots])
            counted, matches = slots != OUTSIDE, self.by_part(grid.matches, slots)
            offered = self.by_part(grid.offered, slots)
            everyone = grid.offered.sum(axis=1, dtype=np.int32).take(place, axis=-1)
            offered[:, OUTSIDE] = everyone > offered.sum(axis=1, dtype=np.int32)
        sizes = grid.sizes[self.part_run]
        return Grid(grid.grammar, sizes, offered, counted, grid.track[place], matches)
