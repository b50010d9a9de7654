"""What holds over all the sequences of a run: mean counts, and the spans that some or all have."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from roughevalkit.annotations.lattice import NO_LABEL, ROLES
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    add_up,
    changes,
    count,
    number_rows,
    offsets,
    owners,
    ranges,
)
from roughevalkit.lattices.grid import Batch, Grid
from roughevalkit.lattices.trellis import (
    CHANCES,
    LOGARITHMS,
    REACHING,
    Algebra,
    Costs,
    Edge,
    Trellis,
    Values,
    among_others,
)

_CAN_GO_ON = [ROLES.index(role) for role in "BI"]


class Flows:
    """For each edge, by slot and place, the sum over the paths that take it."""

    def __init__(self, grid: Grid, algebra: Algebra, tags: Values) -> None:
        trellis = Trellis(grid, np.arange(len(grid.sizes)))
        self._algebra, self._costs = algebra, Costs(algebra, tags, grid.track)
        self.machine = machine = trellis.machine

        def costs(cells: slice) -> Costs:
            place = trellis.place[cells]
            return Costs(algebra, tags.take(place, axis=-1), grid.track[place])

        def through_gates(ways: Iterator[tuple[int, Values]]) -> Values:
            gates = np.full((machine.gates, *tags.shape[1:]), algebra.zero, tags.dtype)
            for gate, value in ways:
                algebra.add(gates[gate], value, out=gates[gate])
            return among_others(algebra, gates)

        order = trellis.in_lane_order()
        self.total, behind = trellis.walk(algebra, costs, tags.dtype)
        self._behind = behind.take(order, axis=-1)
        # Where nothing is forbidden, every path can be finished, and its chances add up to 1.
        self._ahead = np.full((machine.states, 1, 1), algebra.one, tags.dtype)
        if grid.grammar.forbids:
            self._ahead = trellis.walk(algebra, costs, tags.dtype, True)[1].take(order, axis=-1)
        self._gates_ahead = through_gates((x.source, self.onward(x)) for x in machine.entering)
        if algebra is REACHING:
            self._gates_behind = through_gates(
                (x.target, self._behind[x.source]) for x in machine.leaving
            )

    def onward(self, edge: Edge) -> Values:
        """The sum over the paths from the edge's source on."""
        ahead = self._gates_ahead if edge.role is None else self._ahead
        found: Values = self._algebra.times(self._costs.of(edge), ahead[edge.target])
        return found

    def exits(self) -> Iterator[tuple[Edge, Values]]:
        """At each place, every path takes one of these edges, in the slot that it had before."""
        for edge in (*self.machine.staying, *self.machine.leaving):
            yield edge, self._algebra.times(self._behind[edge.source], self.onward(edge))

    def kept(self) -> Iterator[tuple[int, Values]]:
        """The exits that keep a span, each with that span's track."""
        for edge in (*self.machine.staying, *self.machine.leaving):
            if edge.keeps is not None:
                yield edge.keeps, self._algebra.times(self._behind[edge.source], self.onward(edge))

    def arrivals(self) -> Iterator[tuple[Edge, Values]]:
        """For REACHING. At each place, every path takes one of these, in the slot of its tag."""
        machine = self.machine
        for edges, behind in (
            (machine.staying, self._behind),
            (machine.entering, self._gates_behind),
        ):
            for edge in edges:
                yield edge, behind[edge.source] & self.onward(edge)


def mean_counts(batch: Batch, chance: Floats) -> Floats:
    """By part, the mean number of its right spans and of all its spans, given each row's chance."""
    grid, tags = batch.grid, batch.by_cell(chance)
    shares: Iterator[tuple[int, Values]]
    if grid.grammar.forbids:
        # The allowed sequences of a long run can be a share too small for a float.
        with np.errstate(divide="ignore"):
            flows = Flows(grid, LOGARITHMS, np.log(tags))
        shares = ((n, np.exp(flow - flows.total[grid.run])) for n, flow in flows.kept())
    else:
        shares = Flows(grid, CHANCES, tags).kept()
    sums = np.zeros((2, *tags.shape[1:]))
    for track, share in shares:
        sums[0] += share * grid.matches[track]
        sums[1] += share
    by_slot = np.add.reduceat(sums, grid.first[:-1], axis=-1)[:, grid.counted]
    part, parts = batch.part[grid.counted], len(batch.part_run)
    return np.stack([np.bincount(part, own, parts) for own in by_slot], axis=1)


class Offers:
    """The spans that some sequence has, and those that all have.

    There can be as many as the square of the tokens, so they are counted from where they can start,
    go on and end. Tags inside a span do not depend on how it started, so these combine freely.
    """

    def __init__(self, batch: Batch) -> None:
        self._batch, grid = batch, batch.grid
        flows = Flows(grid, REACHING, grid.offered)
        self._arrivals, self._exits = list(flows.arrivals()), list(flows.exits())
        can_end = np.zeros((flows.machine.states, *grid.offered.shape[1:]), dtype=bool)
        for edge, _ in self._exits:
            if edge.keeps is not None:
                can_end[edge.source, :, :-1] |= flows.onward(edge)[:, 1:]
        ending = [(edge, flow & can_end[edge.target]) for edge, flow in self._arrivals]
        going = [(edge, flow) for edge, flow in self._arrivals if edge.role in _CAN_GO_ON]
        # From here on by slot of a part, and by the places of one part after another.
        self._is_whole, self._ends, self._starts, inner = (
            batch.by_part(self._any(edges, test))
            for edges in (ending, going)
            for test in (lambda edge: edge.starts, lambda edge: edge.goes_on)
        )
        at = np.arange(inner.shape[1])
        self._earliest = np.roll(np.maximum.accumulate(at * ~inner, axis=1), 1, axis=1)
        """Where a longer span that ends here can start at the earliest."""
        stops = np.minimum.accumulate(np.where(inner, len(at), at)[:, ::-1], axis=1)[:, ::-1]
        self._latest = np.roll(stops, -1, axis=1)
        """The last token that one which starts here can reach."""

    def _any(self, flows: list[tuple[Edge, Mask]], test: Callable[[Edge], bool]) -> Mask:
        nowhere = np.zeros(self._batch.grid.offered.shape[1:], dtype=bool)
        return reduce(np.logical_or, (flow for edge, flow in flows if test(edge)), nowhere)

    def counts(self) -> Ints:
        """By part, its distinct spans. One that two types of a label offer counts once."""
        part, parts = self._batch.part_places[1], len(self._batch.part_run)
        start = np.flatnonzero(self._starts.any(axis=0))
        # Starts are grouped by the types that can start there. Each group meets each end once.
        group, first = number_rows(*self._starts[:, start])
        slots, order = self._starts[:, start[first]], np.argsort(group, kind="stable")
        start, group = start[order], group[order]
        latest = (self._latest[:, start] * slots[:, group]).max(axis=0)
        begin = np.maximum(start, np.where(changes(group), 0, np.roll(latest, 1)))
        end, own = ranges(begin + 1, latest - begin), group[owners(latest - begin)]
        fits = self._ends[:, end] & slots[:, own]
        earliest = np.where(fits, self._earliest[:, end], end).min(axis=0)
        key = group * len(part) + start
        high, low = (np.searchsorted(key, own * len(part) + x) for x in (end, earliest))
        return count(part[self._is_whole.any(axis=0)], parts) + add_up(part[end], high - low, parts)

    def has(self, part: Ints, start: Ints, end: Ints) -> Mask:
        """Whether some sequence has these spans, which count tokens from the start of their run."""
        before = offsets(self._batch.grid.sizes[self._batch.part_run])[part]
        first, last = before + start, before + end - 1
        long = self._starts[:, first] & self._ends[:, last] & (self._earliest[:, last] <= first)
        found: Mask = np.where(first == last, self._is_whole[:, first], long).sum(axis=0) > 0
        return found

    def decided(self) -> tuple[Ints, Ints, Ints]:
        """The part, the start and the end of the spans that every sequence has."""
        batch, grid = self._batch, self._batch.grid

        def always(flows: list[tuple[Edge, Mask]], test: Callable[[Edge], bool]) -> Mask:
            found: Mask = self._any(flows, lambda edge: not test(edge)).sum(axis=0) == 0
            return found

        start = np.flatnonzero(always(self._arrivals, lambda edge: edge.starts))
        stops = np.flatnonzero(~always(self._arrivals, lambda edge: edge.goes_on))
        end, run = stops[np.searchsorted(stops, start, side="right")], grid.run[start]
        can_start = self._any(self._arrivals, lambda edge: edge.starts)[:, start]
        parts = batch.part[:, run]
        part = np.where(can_start, parts, NO_LABEL).max(axis=0)
        is_sure = (part != NO_LABEL) & ((parts == part) | ~can_start).all(axis=0)
        is_sure &= always(self._exits, lambda edge: edge.keeps is not None)[end]
        before = grid.first[run]
        return part[is_sure], (start - before)[is_sure], (end - before)[is_sure]
