"""Solves each component once for each case: a way to pick in its choices of the reference."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import (
    Ints,
    Mask,
    add_up,
    batches,
    count,
    first_largest,
    joined,
    marked,
    number_rows,
    offsets,
    owners,
    ranges,
)
from roughevalkit.scoring.engine import solve as engine
from roughevalkit.scoring.engine.branches import ROWS_PER_BATCH, Branches, rows_per_branch
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.components import HYP, TP
from roughevalkit.scoring.engine.graph import Rows
from roughevalkit.scoring.engine.hull import sum_by_group

MOST_CASES = 1024
"""Choices of the reference are listed together only if they have no more cases than this."""
SAMPLES = (0, 1, 2, -2, -1)
"""The cases tried where there are too many. Each picks this alternative in every choice."""


class Solved(NamedTuple):
    """Outcomes, each with its group or its case."""

    owner: Ints
    counts: Ints
    are_reached: bool
    """False if some are made up, as outer bounds are."""


Solver = Callable[[ChoiceTable], Solved]


def are_few(cases: Ints, choices: Ints) -> Mask:
    """The input itself lists a single choice's alternatives, so their number needs no limit."""
    few: Mask = (cases <= MOST_CASES) | (choices == 1)
    return few


def can_list(table: ChoiceTable) -> Mask:
    """By group: whether solving all its cases stays within the engine's limit on work."""
    is_ref, group = table.choice_is_ref, table.choice_group
    cases = table.resolutions(is_ref)
    # Against a resolved reference, a single choice of the hypothesis is solved in one pass.
    is_linked = count(group[~is_ref], table.groups) > 1
    passes = np.minimum(table.resolutions(~is_ref), engine.MOST_RESOLUTIONS) ** is_linked
    work = cases.astype(np.float64) * passes * rows_per_branch(table, is_ref)
    fits: Mask = work <= engine.MOST_WORK
    return are_few(cases, count(group[is_ref], table.groups)) & fits


def covering(table: ChoiceTable) -> Solved:
    """By group, outcomes that are enough for its bounds, which may be outer ones."""
    group, counts, is_inexact = _solve(table)
    return Solved(group, counts, not is_inexact.any())


def reached(table: ChoiceTable) -> Solved:
    """The same, with the outcomes of a few real resolutions in place of outer bounds."""
    group, counts, is_inexact = _solve(table)
    if not is_inexact.any():
        return Solved(group, counts, True)
    hard, exact = table.only_groups(is_inexact), ~is_inexact[group]
    found = [_under(hard, picks, covering) for picks in _promising_picks(hard)]
    return Solved(
        joined([group[exact], *(np.flatnonzero(is_inexact)[own.owner] for own in found)]),
        np.concatenate([counts[exact], *(own.counts for own in found)]),
        all(own.are_reached for own in found),
    )


def all_cases(table: ChoiceTable, solver: Solver) -> Solved:
    """Cases are numbered group after group, and within one as `Combinations` does."""
    return _branch_out(table, table.choice_is_ref, solver)


def sampled_cases(table: ChoiceTable, solver: Solver) -> Solved:
    """Each group has a case for each of the SAMPLES."""
    is_ref = table.choice_is_ref
    first, sizes = offsets(table.choice_sizes)[:-1][is_ref], table.choice_sizes[is_ref]
    found = [_under(table, first + sample % sizes, solver) for sample in SAMPLES]
    return _together(
        [own._replace(owner=own.owner * len(SAMPLES) + n) for n, own in enumerate(found)]
    )


def _solve(table: ChoiceTable) -> tuple[Ints, Ints, Mask]:
    fixed, parts = engine.solve(table)
    group, counts, _, _ = sum_by_group(parts, table.groups)
    return group, counts + fixed[group], marked(table.groups, parts.group[~parts.exact])


def _together(parts: list[Solved]) -> Solved:
    return Solved(
        joined([own.owner for own in parts]),
        np.concatenate([np.zeros((0, 3), dtype=np.int64), *(own.counts for own in parts)]),
        all(own.are_reached for own in parts),
    )


def _branch_out(table: ChoiceTable, fixing: Mask, solver: Solver) -> Solved:
    branches = Branches(table, fixing)
    sizes = branches.combinations.sizes
    group, number, found = owners(sizes), ranges(0, sizes), []
    for batch in batches(branches.cost[group], ROWS_PER_BATCH):
        own_counts, copies = branches.copies(group[batch], number[batch])
        branch, counts, are_reached = solver(copies)
        found.append(Solved(branch + batch.start, counts + own_counts[branch], are_reached))
    return _together(found)


def _under(table: ChoiceTable, picks: Ints, solver: Solver) -> Solved:
    """By group, the outcomes once some choices are resolved, each by one of the `picks`."""
    fixing = marked(table.choices, table.choice[picks])
    kept = ~fixing[table.choice] | marked(len(table.choice), picks)
    # The appended entries are those that CERTAIN, -1, looks up.
    rows = np.append(kept, True)[table.alternative]
    narrowed = replace(
        table,
        item=table.item[rows],
        cluster=table.cluster[rows],
        is_ref=table.is_ref[rows],
        optional=table.optional[rows],
        alternative=np.append(np.cumsum(kept) - 1, CERTAIN)[table.alternative[rows]],
        choice=table.choice[kept],
        chance=table.chance[kept],
        top_chance=table.top_chance[kept],
        own_counts=table.own_counts[kept],
        origin=table.origin[kept],
    )
    return _branch_out(narrowed, fixing, solver)


def _promising_picks(table: ChoiceTable) -> Iterator[Ints]:
    """Resolutions of the hypothesis that are likely to be among its worst or its best."""
    hyp, ref = (Rows(table.item[x], table.cluster[x]) for x in (~table.is_ref, table.is_ref))
    has_partner = marked(table.clusters, ref.cluster)[hyp.cluster] & ~table.tangled[hyp.cluster]
    has_partner[table.graph.tangled_edges(hyp, ref)[0]] = True
    alternative, size = table.alternative[~table.is_ref], len(table.choice)
    offered = alternative != CERTAIN
    right = table.own_counts[:, TP] + add_up(alternative[offered], has_partner[offered], size)
    wrong = table.own_counts[:, HYP] + count(alternative[offered], size) - right
    for first, then in ((right - wrong, right), (right, -wrong), (-wrong, right)):
        merit, _ = number_rows(first, then)
        for sign in (1, -1):
            yield first_largest(table.choice, sign * merit, table.choices)[~table.choice_is_ref]
