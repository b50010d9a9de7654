"""The walk: it carries a value for each state and slot along the places of many runs at once.

A state is one of the grammar's, together with the track that the open span is on. From one place
to the next, the walk either stays in its slot, or leaves it and enters any other. Leaving does not
depend on the slot that is entered, so a step costs a multiple of the slots, and not their square.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughevalkit.annotations.lattice import FORBIDDEN, OUTSIDE, ROLES, Grammar
from roughevalkit.arrays import Ints, Mask, batches, count, filled, offsets, owners, ranges
from roughevalkit.lattices.grid import Grid

Values = NDArray[Any]
_VALUES_PER_STRETCH = 1_000_000


class Algebra(NamedTuple):
    """How the values of rival paths are added, and how those along one path are multiplied."""

    add: np.ufunc
    times: np.ufunc
    zero: float
    one: float


REACHING = Algebra(np.logical_or, np.logical_and, False, True)
CHANCES = Algebra(np.add, np.multiply, 0.0, 1.0)
LOGARITHMS = Algebra(np.logaddexp, np.add, -np.inf, 0.0)
MAXIMA = Algebra(np.maximum, np.add, -np.inf, 0)


class Edge(NamedTuple):
    """A step within a slot, or either half of a step between two, whose middle is a gate."""

    source: int
    target: int
    role: int | None
    """None on leaving, since the tag is read on entering."""
    tracks: Mask | None
    """Which values of the place's track allow the step, unless all do."""
    starts: bool
    goes_on: bool
    keeps: int | None
    """If a span has just ended and counts, its track."""


@dataclass(frozen=True, eq=False)
class Machine:
    states: int
    gates: int
    staying: list[Edge]
    leaving: list[Edge]
    entering: list[Edge]


@cache
def machine_of(grammar: Grammar, tracks: int) -> Machine:
    """`tracks` includes track 0, for the spans that can equal no target."""
    states = [(q, n) for q, own in enumerate(grammar.in_span) for n in range(tracks if own else 1)]
    number, every = {state: n for n, state in enumerate(states)}, np.arange(tracks)

    def steps(state: int, track: int, role: int, same: int) -> Iterator[Edge]:
        step = state, role, same
        target, starts = int(grammar.target[step]), bool(grammar.starts[step])
        if target == FORBIDDEN:
            return
        goes_on = bool(grammar.in_span[target]) and not starts
        ways: list[tuple[int, Mask | None]] = [(0, None)]
        if starts and tracks > 1:
            ways = [(n, every == n) for n in range(tracks)]
        elif goes_on and track:
            # Once later targets take over its track, the span is past all of its own.
            ways = [(track, every != track), (0, every == track)]
        keeps = track if grammar.keeps[step] else None
        for new, when in ways:
            yield Edge(
                number[state, track], number[target, new], role, when, starts, goes_on, keeps
            )

    roles = range(len(ROLES))
    staying = [edge for own, role in product(states, roles) for edge in steps(*own, role, 1)]
    # Roles that end the span before them alike share a gate.
    gates: dict[tuple[tuple[int, int | None], ...], int] = {}
    entering = []
    for role in roles:
        exits = {x.source: x.keeps for own in states for x in steps(*own, role, 0)}
        for edge in steps(OUTSIDE, 0, role, 0):
            entering.append(
                edge._replace(source=gates.setdefault(tuple(exits.items()), len(gates)))
            )
    leaving = [
        Edge(source, gate, None, None, False, False, keeps)
        for exits, gate in gates.items()
        for source, keeps in exits
    ]
    return Machine(len(states), len(gates), staying, leaving, entering)


class Costs(NamedTuple):
    """What the edges at some places are worth."""

    algebra: Algebra
    tags: Values
    """By role, slot and place."""
    track: Ints
    gains: Values | None = None
    """For keeping a span: by its track, slot and place."""

    def of(self, edge: Edge) -> Values:
        algebra, tags = self.algebra, self.tags
        value = np.full(1, algebra.one, tags.dtype) if edge.role is None else tags[edge.role]
        if edge.keeps is not None and self.gains is not None:
            value = algebra.times(value, self.gains[edge.keeps])
        if edge.tracks is not None:
            gate = np.array([algebra.zero, algebra.one], dtype=tags.dtype)[edge.tracks * 1]
            value = algebra.times(value, gate[self.track])
        return value

    def matrix(self, edges: list[Edge], targets: int, sources: int) -> Values:
        """By target, source, slot and place."""
        table = np.full(
            (targets, sources, *self.tags.shape[1:]), self.algebra.zero, self.tags.dtype
        )
        for edge in edges:
            entry = table[edge.target, edge.source]
            self.algebra.add(entry, self.of(edge), out=entry)
        return table


def among_others(algebra: Algebra, values: Values) -> Values:
    """For each slot, the sum of the other slots, which are the second axis.

    It adds those before to those after. Subtracting from a total would lose tiny chances.
    """
    if values.shape[1] == 2:
        return values[:, ::-1]
    found, add = np.empty_like(values), algebra.add
    found[:, 0] = algebra.zero
    add.accumulate(values[:, :-1], axis=1, out=found[:, 1:])
    add(found[:, :-1], add.accumulate(values[:, :0:-1], axis=1)[:, ::-1], out=found[:, :-1])
    return found


class Trellis:
    """Lanes, each of which walks one run of a grid. The lanes of longer runs come first.

    A cell is one place of one lane. Cells are numbered step by step, so those of a step are
    adjacent, and the lanes that are still under way are the first ones.
    """

    def __init__(self, grid: Grid, run: Ints) -> None:
        self.grid, self.machine = grid, machine_of(grid.grammar, len(grid.matches))
        self.sizes = grid.sizes[run]
        self._widths = len(run) - np.cumsum(count(self.sizes, 0))[:-1]
        self._bounds = offsets(self._widths)
        self.lane = ranges(0, self._widths)
        self.place = grid.first[run][self.lane] + owners(self._widths)

    def in_lane_order(self) -> Ints:
        """The cells, lane after lane."""
        return self._bounds[ranges(0, self.sizes)] + owners(self.sizes)

    def _steps(
        self, costs: Callable[[slice], Costs], backwards: bool
    ) -> Iterator[tuple[slice, Values, Values, Values]]:
        """Each step's cells and matrices. Those are made a stretch at a time, to save memory."""
        machine, way = self.machine, -1 if backwards else 1
        states, gates = machine.states, machine.gates
        size = states * (states + 2 * gates) * self.grid.slots
        for stretch in list(batches(self._widths * size, _VALUES_PER_STRETCH))[::way]:
            bounds = self._bounds[stretch.start : stretch.stop + 1].tolist()
            own = costs(slice(bounds[0], bounds[-1]))
            stay = own.matrix(machine.staying, states, states)
            leave = own.matrix(machine.leaving, gates, states)
            enter = own.matrix(machine.entering, states, gates)
            for start, end in list(pairwise(bounds))[::way]:
                cells = slice(start - bounds[0], end - bounds[0])
                yield slice(start, end), stay[..., cells], leave[..., cells], enter[..., cells]

    def _outside(self, algebra: Algebra, kind: Any) -> Values:
        values = np.full(
            (self.machine.states, self.grid.slots, len(self.sizes)), algebra.zero, kind
        )
        values[OUTSIDE, OUTSIDE] = algebra.one
        return values

    def walk(
        self,
        algebra: Algebra,
        costs: Callable[[slice], Costs],
        kind: Any,
        backwards: bool = False,
        remember: bool = True,
    ) -> tuple[Values, Values]:
        """By lane, the sum over all its paths; and by state, slot and cell, that of their parts.

        The parts lead up to the cell, or if `backwards` on from it. Its own tag is in neither.
        """
        add, times = algebra.add.reduce, algebra.times
        values = self._outside(algebra, kind)
        history = np.empty((*values.shape[:2], len(self.lane) * remember), kind)
        for cells, stay, leave, enter in self._steps(costs, backwards):
            if backwards:
                stay, leave, enter = (own.swapaxes(0, 1) for own in (stay, enter, leave))
            now = values[..., : cells.stop - cells.start]
            if remember:
                history[..., cells] = now
            gates = among_others(algebra, add(times(leave, now), axis=1))
            algebra.add(add(times(stay, now), axis=1), add(times(enter, gates), axis=1), out=now)
        return values[OUTSIDE, OUTSIDE], history

    def best_tags(self, costs: Callable[[slice], Costs], history: Values) -> tuple[Ints, Ints]:
        """By cell, the role and the slot on a best path. `history` is from a walk for MAXIMA."""
        lanes, slots = np.arange(len(self.sizes)), self.grid.slots
        # By cell, the state and the slot as one number: after its tag, and before it.
        after, before = filled(len(self.lane), 0), filled(len(self.lane), 0)
        current = filled(len(lanes), OUTSIDE)
        for cells, stay, leave, enter in self._steps(costs, backwards=True):
            lane = lanes[: cells.stop - cells.start]
            after[cells] = current[: len(lane)]
            state, slot = np.divmod(after[cells], slots)
            worth = (leave + enter[state, :, slot, lane].T[:, None, None]).max(axis=0)
            worth[:, slot, lane] = stay[state, :, slot, lane].T
            worth += history[..., cells]
            before[cells] = current[: len(lane)] = worth.reshape(-1, len(lane)).argmax(axis=0)
        role = [
            self._best_roles(costs(cells), before[cells], after[cells])
            for cells in batches(filled(len(after), len(ROLES) * slots), _VALUES_PER_STRETCH)
        ]
        return np.concatenate(role), after % slots

    def _best_roles(self, costs: Costs, before: Ints, after: Ints) -> Ints:
        """Several roles may lead from one state to the next, and differ in the span they keep."""
        machine = self.machine
        (source, left), (target, slot) = (np.divmod(x, self.grid.slots) for x in (before, after))
        cell = np.arange(len(slot))
        assert costs.gains is not None
        tags, gains = costs.tags[:, slot, cell][:, None], costs.gains[:, left, cell][:, None]
        own = costs._replace(tags=tags, gains=gains)
        gates = own.matrix(machine.leaving, machine.gates, machine.states)[:, source, 0, cell]
        worth = np.full((len(ROLES), len(cell)), MAXIMA.zero, tags.dtype)
        for edges, stays in ((machine.staying, True), (machine.entering, False)):
            for edge in edges:
                fits = ((left == slot) == stays) & (target == edge.target)
                value = own.of(edge)[0]
                if stays:
                    fits &= source == edge.source
                else:
                    value = value + gates[edge.source]
                np.maximum(worth[edge.role], value, out=worth[edge.role], where=fits)
        role: Ints = worth.argmax(axis=0)
        return role
