"""The spans of given tag sequences, and the span sets of runs that are short enough to list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.annotations.lattice import FORBIDDEN, NO_LABEL, OUTSIDE, Grammar
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    batches,
    count,
    filled,
    first_largest,
    joined,
    marked,
    number_rows,
    number_sequences,
    offsets,
    owners,
)
from roughevalkit.combinations import Combinations
from roughevalkit.lattices.runs import Runs

LEAST_CHANCE = 1e-300
"""A span set stays possible, however unlikely it is."""
_TAGS_PER_BATCH = 1_000_000


@dataclass(frozen=True, eq=False)
class SpanSets:
    """Resolutions of some runs."""

    run: Ints
    chance: Floats
    top_chance: Floats
    """By set."""
    owner: Ints
    start: Ints
    end: Ints
    label: Ints
    """By span, set after set: its set, its tokens in the file, and its label in the lattice."""

    @classmethod
    def concat(cls, parts: Sequence[SpanSets]) -> SpanSets:
        before = np.cumsum([0, *(len(part.run) for part in parts)])
        return cls(
            joined([part.run for part in parts]),
            np.concatenate([np.zeros(0), *(part.chance for part in parts)]),
            np.concatenate([np.zeros(0), *(part.top_chance for part in parts)]),
            joined([part.owner + n for part, n in zip(parts, before, strict=False)]),
            *(joined([getattr(x, name) for x in parts]) for name in ("start", "end", "label")),
        )

    def moved_to(self, new_run: Ints) -> SpanSets:
        return replace(self, run=new_run[self.run])

    def with_spans(self, rows: Mask | Ints) -> SpanSets:
        columns = (own[rows] for own in (self.owner, self.start, self.end, self.label))
        return SpanSets(self.run, self.chance, self.top_chance, *columns)

    def take(self, sets: Ints) -> SpanSets:
        number = filled(len(self.run), -1)
        number[sets] = np.arange(len(sets))
        columns = self.run[sets], self.chance[sets], self.top_chance[sets]
        own = SpanSets(*columns, number[self.owner], self.start, self.end, self.label)
        order = np.argsort(own.owner, kind="stable")
        return own.with_spans(order[own.owner[order] >= 0])

    def fused(self) -> SpanSets:
        """Equal sets become one. They come out run by run, and in a run the top set is first."""
        if not len(self.run):
            return self
        span, _ = number_rows(self.start, self.end - self.start, self.label)
        content, _ = number_sequences(span, count(self.owner, len(self.run)))
        distinct, first = number_rows(self.run, content)
        chance, top_chance = (
            np.bincount(distinct, x).astype(np.float64) for x in (self.chance, self.top_chance)
        )
        added = replace(self, chance=chance[distinct], top_chance=top_chance[distinct])
        return added.take(first[np.lexsort((first, -top_chance, self.run[first]))])


def spans_of(runs: Runs, run: Ints, role: Ints, kind: Ints) -> tuple[SpanSets, Mask]:
    """Reads one sequence for each entry of `run`, given the role and the type of each tag.

    Also says which sequences the grammar allows. The sets have no chances yet.
    """
    sizes = runs.sizes[run]
    # An O after each sequence ends its last span, and leads back to the first state.
    ends = offsets(sizes)[1:]
    role, kind = np.insert(role, ends, OUTSIDE), np.insert(kind, ends, OUTSIDE)
    sequence, first = owners(sizes + 1), offsets(sizes + 1)
    starts, keeps, is_allowed = np.zeros((3, len(role)), dtype=bool)
    for number, grammar in enumerate(runs.lattice.grammars):
        own = (runs.grammar[run] == number)[sequence]
        starts[own], keeps[own], is_allowed[own] = _read(grammar, role[own], kind[own])
    label = runs.lattice.label_of_type[kind]
    end = np.flatnonzero(keeps & (np.roll(label, 1) != NO_LABEL))
    start = np.maximum.accumulate(np.where(starts, np.arange(len(role)), 0))[end - 1]
    shift = (runs.tokens.start[run] - first[:-1])[sequence[end]]
    nothing = np.zeros(len(run))
    found = SpanSets(run, nothing, nothing, sequence[end], start + shift, end + shift, label[start])
    return found, ~marked(len(run), sequence[~is_allowed])


def _read(grammar: Grammar, role: Ints, kind: Ints) -> tuple[Mask, Mask, Mask]:
    same = (kind == np.roll(kind, 1)).astype(np.int64)
    target = np.where(grammar.target == FORBIDDEN, OUTSIDE, grammar.target)
    # Guess the state before each tag, and pass each correction on until none is left.
    state, changed = filled(len(role) + 1, OUTSIDE), np.arange(len(role))
    while len(changed):
        after = target[state[changed], role[changed], same[changed]]
        differs = after != state[changed + 1]
        changed = changed[differs] + 1
        state[changed] = after[differs]
    step = state[:-1], role, same
    return grammar.starts[step], grammar.keeps[step], grammar.target[step] != FORBIDDEN


def top_sets(runs: Runs) -> SpanSets:
    """For each run, the spans of each place's first top tag. A grammar may forbid that sequence."""
    rows = first_largest(owners(runs.tags), runs.top_chance, len(runs.tags))
    found, _ = spans_of(runs, np.arange(len(runs)), runs.role[rows], runs.type[rows])
    return replace(found, chance=np.ones(len(runs)), top_chance=np.ones(len(runs)))


def all_sets(runs: Runs) -> SpanSets:
    """Every resolution of each run, with its chances."""
    parts = []
    for batch in batches(runs.sequences * runs.sizes, _TAGS_PER_BATCH):
        numbers = np.arange(batch.start, batch.stop)
        parts.append(_listed(runs.take(numbers)).moved_to(numbers))
    return SpanSets.concat(parts)


def _listed(runs: Runs) -> SpanSets:
    ways = Combinations(runs.tags, runs.first_row[:-1], runs.run, len(runs))
    run = owners(ways.sizes)
    _, rows = ways.picks(run, np.arange(len(run)) - offsets(ways.sizes)[run])
    found, is_allowed = spans_of(runs, run, runs.role[rows], runs.type[rows])
    first = offsets(runs.sizes[run])[:-1]
    chance, top = (np.multiply.reduceat(x[rows], first) for x in (runs.chance, runs.top_chance))
    found = replace(found, chance=np.maximum(chance, LEAST_CHANCE), top_chance=top)
    return found.take(np.flatnonzero(is_allowed)).fused()
