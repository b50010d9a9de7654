"""All that scoring needs to know of some runs, under exact matching with certain targets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Index,
    Ints,
    Mask,
    add_up,
    batches,
    count,
    filled,
    joined,
    marked,
    number_rows,
    rank_in_group,
)
from roughevalkit.lattices.census import Offers, mean_counts
from roughevalkit.lattices.corners import Corners, Search
from roughevalkit.lattices.grid import ANY_LABEL, Batch, Targets
from roughevalkit.lattices.runs import Runs
from roughevalkit.lattices.sequences import SpanSets, spans_of, top_sets

_CELLS_PER_BATCH = 200_000


class Figure(IntEnum):
    """The columns of a table of figures. Spans that every sequence has are in none of them."""

    POOLED = 0
    RIGHT = 1
    """The pooled spans that are targets."""
    MATCHED = 2
    """No more of those than their targets have items. It is fewer only where labels are ignored."""
    EXPECTED_RIGHT = 3
    EXPECTED = 4
    TOP_RIGHT = 5
    TOP = 6
    PICKED_RIGHT = 7
    PICKED = 8
    """The spans of the one sequence in `Walk.top`."""
    TOKENS = 9
    """Those at which the label is offered."""


@dataclass(frozen=True, eq=False)
class Walk:
    """A part is one label of one run."""

    decided: SpanSets
    """A set for each run: the spans that all its sequences have. All else leaves these out."""
    top: SpanSets
    """A set for each run, from a top sequence."""
    witnesses: SpanSets
    corners: Corners
    """By run, the counts that can be extreme, and a set that reaches each."""
    part_run: Ints
    part_label: Ints
    figures: Floats
    part_corners: Corners
    """These go by part."""
    offered_targets: Ints


def walk(runs: Runs, targets: Targets, by_label: bool) -> Walk:
    """Without `by_label`, the parts get no corners."""
    by_run, found, numbers, rows = Index(targets.run, len(runs)), [], [], []
    for chosen in _batches(runs, targets):
        run, own = by_run.join(chosen)
        found.append(_walk(Batch(runs.take(chosen), targets.take(own, run)), by_label))
        numbers.append(chosen)
        rows.append(own)
    before = np.cumsum([0, *(len(own.part_run) for own in found)])[:-1]
    pairs = list(zip(found, numbers, strict=True))
    return Walk(
        SpanSets.concat([own.decided.moved_to(run) for own, run in pairs]),
        SpanSets.concat([own.top.moved_to(run) for own, run in pairs]),
        SpanSets.concat([own.witnesses.moved_to(run) for own, run in pairs]),
        _together([own.corners._replace(run=run[own.corners.run]) for own, run in pairs]),
        joined([run[own.part_run] for own, run in pairs]),
        joined([own.part_label for own in found]),
        np.vstack([np.zeros((0, len(Figure))), *(own.figures for own in found)]),
        _together(
            [
                own.part_corners._replace(run=own.part_corners.run + n)
                for own, n in zip(found, before, strict=True)
            ]
        ),
        joined([row[own.offered_targets] for own, row in zip(found, rows, strict=True)]),
    )


def _together(parts: Sequence[Corners]) -> Corners:
    return Corners(*(joined([own[n] for own in parts]) for n in range(len(Corners._fields))))


def _batches(runs: Runs, targets: Targets) -> Iterator[Ints]:
    """Runs that need arrays of about one shape, the longest first."""
    if not len(runs):
        return
    row_run = np.repeat(runs.run, runs.tags)
    slots = count(row_run[number_rows(row_run, runs.type)[1]], len(runs)) + 1
    tracks = filled(len(runs), 1)
    np.maximum.at(tracks, targets.run, targets.track)
    shape, first = number_rows(runs.grammar, *(np.frexp(own)[1] for own in (slots, tracks)))
    by_shape = Index(shape, len(first))
    for number in range(len(first)):
        own = by_shape.rows_of(number)
        own = own[np.argsort(-runs.sizes[own], kind="stable")]
        # Each step of a walk costs time by itself, so very long runs should not go one by one.
        budget = max(_CELLS_PER_BATCH, min(256 * int(runs.sizes[own[0]]), 5 * _CELLS_PER_BATCH))
        yield from (own[batch] for batch in batches((runs.sizes[own] + 1) * slots[own], budget))


def _walk(batch: Batch, by_label: bool) -> Walk:
    runs, grid, parts = batch.runs, batch.grid, len(batch.part_run)
    search, offers = Search(grid), Offers(batch)
    witnesses, top = _witnesses(batch, search), _top(batch)
    part, start, end = offers.decided()
    before, none = runs.tokens.start[batch.part_run[part]], np.zeros(len(runs))
    spans = batch.part_run[part], before + start, before + end, batch.part_label[part]
    decided = SpanSets(np.arange(len(runs)), none, none, *spans)
    sure = _counts(batch, decided)

    target, part = batch.parts_of_targets()
    is_offered = offers.has(part, batch.targets.start[target], batch.targets.end[target])
    target, part = target[is_offered], part[is_offered]
    has_partner = rank_in_group(target) < batch.targets.times[target]
    picked = _counts(batch, top)
    expected = top_means = mean_counts(batch, runs.chance)
    if not np.array_equal(runs.chance, runs.top_chance):
        has_ties = np.count_nonzero(runs.top_chance) > len(runs.tags)
        top_means = mean_counts(batch, runs.top_chance) if has_ties else picked.astype(np.float64)
    is_tagged = batch.by_part(grid.offered.max(axis=0)).any(axis=0)
    figures = np.column_stack(
        [
            offers.counts() - sure[:, 1],
            count(part, parts) - sure[:, 0],
            count(part[has_partner], parts) - sure[:, 0],
            np.maximum(expected - sure, 0),
            np.maximum(top_means - sure, 0),
            picked - sure,
            count(batch.part_places[1][is_tagged], parts),
        ]
    )
    part_corners = Search(batch.grid_of_parts()).corners if by_label and parts else _together([])
    return Walk(
        decided,
        without_decided(top, decided),
        without_decided(witnesses, decided),
        _less(search.corners, add_up(batch.part_run, sure, len(runs))),
        batch.part_run,
        batch.part_label,
        figures,
        _less(part_corners, sure),
        target,
    )


def without_decided(sets: SpanSets, decided: SpanSets) -> SpanSets:
    """No other span starts where a decided one does."""
    return sets.with_spans(~np.isin(sets.start, decided.start))


def _less(corners: Corners, sure: Ints) -> Corners:
    right, spans = sure[corners.run].T
    return Corners(corners.run, corners.right - right, corners.wrong - (spans - right))


def _witnesses(batch: Batch, search: Search) -> SpanSets:
    run, (role, slot) = search.corners.run, search.witnesses()
    kind = batch.type[slot, np.repeat(run, batch.runs.sizes[run])]
    return spans_of(batch.runs, run, role, kind)[0]


def _top(batch: Batch) -> SpanSets:
    if not batch.grid.grammar.forbids:
        return top_sets(batch.runs)
    # All well-formed sequences tie. Take one with the fewest spans, without a look at the targets.
    grid = batch.grid
    search = Search(replace(grid, track=grid.track * 0, matches=grid.matches[:1]))
    _, first = np.unique(search.corners.run, return_index=True)
    ones = np.ones(len(first))
    return replace(_witnesses(batch, search).take(first), chance=ones, top_chance=ones)


def _counts(batch: Batch, sets: SpanSets) -> Ints:
    """By part, the right spans and all spans of one set for each run."""
    run, targets, labels = sets.run[sets.owner], batch.targets, len(batch.runs.lattice.labels)
    part = np.searchsorted(batch.part_run * labels + batch.part_label, run * labels + sets.label)
    label = filled(len(run), ANY_LABEL) if (targets.label == ANY_LABEL).any() else sets.label
    before = batch.runs.tokens.start[targets.run]
    key, first = number_rows(
        joined([sets.start, before + targets.start]),
        joined([sets.end, before + targets.end]),
        joined([label, targets.label]),
    )
    is_right: Mask = marked(len(first), key[len(run) :])[key[: len(run)]]
    parts = len(batch.part_run)
    return np.stack([count(part[is_right], parts), count(part, parts)], axis=1)
