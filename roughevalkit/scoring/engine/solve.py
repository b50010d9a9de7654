"""Finds the outcomes of every component, by the cheapest exact method that applies."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    add_up,
    add_up_steadily,
    batches,
    changes,
    count,
    filled,
    first_largest,
    joined,
    largest,
    marked,
    number_rows,
    offsets,
    owners,
    pack,
    ranges,
)
from roughevalkit.combinations import combinations, product_by
from roughevalkit.scoring.engine.additive import count_additive_clusters
from roughevalkit.scoring.engine.branches import (
    ROWS_PER_BATCH,
    Branches,
    rows_per_branch,
)
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.closest import solve_against_large_choice
from roughevalkit.scoring.engine.components import Components, errors_then_misses
from roughevalkit.scoring.engine.hull import sum_by_group
from roughevalkit.scoring.engine.outer import outer_bounds

MOST_RESOLUTIONS = 20_000
"""A component with no more resolutions than this is solved exactly..."""
MOST_WORK = 50_000_000
"""...if its resolutions hold no more items and possible matches than this, all together."""

_FEW_RESOLUTIONS = 64
_DEEPEST_CUT = 3
_BRANCHES_PER_BATCH = 200_000


@dataclass(frozen=True, eq=False)
class _Budget:
    """What each group may still spend. A branch inherits a share of its component's."""

    resolutions: Ints
    work: Ints
    depth: int

    def of(self, groups: Ints | Mask) -> _Budget:
        return _Budget(self.resolutions[groups], self.work[groups], self.depth)

    def shared_by(self, branches: Ints) -> _Budget:
        # Even the longest n-best list may face small choices.
        floor = 1 if self.depth else _FEW_RESOLUTIONS
        resolutions = np.maximum(self.resolutions // branches, floor)
        return _Budget(resolutions, self.work // branches, self.depth + 1)


def solve(table: ChoiceTable) -> tuple[Ints, Components]:
    """The counts that no choice changes, by group, and the components that vary."""
    groups = table.groups
    return _solve(table, _Budget(filled(groups, MOST_RESOLUTIONS), filled(groups, MOST_WORK), 0))


def _solve(table: ChoiceTable, budget: _Budget) -> tuple[Ints, Components]:
    fixed, table = count_additive_clusters(table)
    if not table.choices:
        return fixed, Components.concat([])
    tied = marked(table.choices, table.choice[table.alternative[table.in_choice]])
    parts = []
    if not tied.all():
        parts.append(
            _solve_independent(
                table.keeping(np.zeros(table.clusters, dtype=bool), ~tied) if tied.any() else table
            )
        )
    if tied.any():
        linked, home = table.keeping(np.ones(table.clusters, dtype=bool), tied).by_component()
        parts.append(_solve_linked(linked, budget.of(home)).moved_to(home))
    found = Components.concat(parts)

    starts = offsets(found.sizes)[:-1]
    key = pack(*found.counts.T)
    varies = np.cumsum(changes(key))
    steady = found.exact & (varies[starts] == varies[starts + found.sizes - 1])
    if not steady.any():
        return fixed, found
    fixed += add_up(found.group[steady], found.counts[starts[steady]], table.groups)
    return fixed, found.keeping(~steady)


def _solve_independent(table: ChoiceTable) -> Components:
    """Choices that depend on no other: each alternative is an outcome."""
    own_counts = table.own_counts
    if table.accept and table.choice_is_ref.any():
        closest = first_largest(table.choice, -errors_then_misses(own_counts), table.choices)
        own_counts = own_counts[
            np.where(
                table.choice_is_ref[table.choice], closest[table.choice], np.arange(len(own_counts))
            )
        ]
    expected = add_up_steadily(table.choice, own_counts * table.chance[:, None], table.choices)
    top = expected
    if not np.array_equal(table.chance, table.top_chance):
        top = add_up_steadily(table.choice, own_counts * table.top_chance[:, None], table.choices)
    exact = np.ones(table.choices, dtype=bool)
    outcome = np.arange(len(own_counts))
    return Components(
        table.choice_group,
        exact,
        expected,
        top,
        table.choice_sizes,
        own_counts,
        outcome,
        table.origin,
    )


def _solve_linked(table: ChoiceTable, budget: _Budget) -> Components:
    """Components, one per group, in which choices compete for items."""

    def branches_and_fit(fixing: Mask) -> tuple[Ints, Mask]:
        branches = combinations(
            table.choice_sizes[fixing], table.choice_group[fixing], table.groups
        )
        # The alternatives of a single choice are listed in the input, however many they are.
        listed = (count(table.choice_group[fixing], table.groups) == 1) & (budget.depth == 0)
        few = (branches <= budget.resolutions) | listed
        return branches, few & (branches * rows_per_branch(table, fixing) <= budget.work)

    resolutions, enumerable = branches_and_fit(np.ones(table.choices, dtype=bool))
    has_hyp_choice = table.has_choice(of_reference=False)
    # An accepted reference may answer only once the whole hypothesis is known.
    cut_at = _largest_choices(
        table, ~(table.accept & table.choice_is_ref & has_hyp_choice[table.choice_group])
    )
    _, cuttable = branches_and_fit(cut_at)
    cuttable &= (budget.depth < _DEEPEST_CUT) & ~(enumerable & (resolutions <= _FEW_RESOLUTIONS))

    parts = []
    left = np.ones(table.groups, dtype=bool)
    if table.accept and not budget.depth and (hard := ~enumerable & has_hyp_choice).any():
        largest_of_ref = _largest_choices(table, table.choice_is_ref)
        largest_of_all = _largest_choices(table, np.ones(table.choices, dtype=bool))
        hard &= count(table.choice_group[largest_of_ref], table.groups) == 1
        hard &= ~cuttable | marked(
            table.groups, table.choice_group[largest_of_ref & largest_of_all]
        )
        for group, alone in zip(np.flatnonzero(hard), table.only_groups(hard).apart(), strict=True):
            large = int(_largest_choices(alone, alone.choice_is_ref).argmax())
            if solved := solve_against_large_choice(alone, large, MOST_RESOLUTIONS, MOST_WORK):
                parts.append(solved.moved_to(filled(1, int(group))))
                left[group] = False
    if (solvable := left & (enumerable | cuttable)).any():
        fixing = (cut_at | ~cuttable[table.choice_group])[solvable[table.choice_group]]
        found = _solve_by_branches(table.only_groups(solvable), fixing, budget.of(solvable))
        parts.append(found.moved_to(np.flatnonzero(solvable)))
    if (rest := left & ~solvable).any():
        parts.append(outer_bounds(table.only_groups(rest)).moved_to(np.flatnonzero(rest)))
    return Components.concat(parts)


def _largest_choices(table: ChoiceTable, eligible: Mask) -> Mask:
    """The largest choices of each group. Ties stay ties, so that the input's order is moot."""
    size = (pack(table.sizes_in_items(), table.choice_sizes, ~table.choice_is_ref) + 1) * eligible
    is_largest: Mask = size == largest(table.choice_group, size, table.groups)[table.choice_group]
    return eligible & is_largest


def _solve_by_branches(table: ChoiceTable, fixing: Mask, budget: _Budget) -> Components:
    branches = Branches(table, fixing)
    sizes = branches.combinations.sizes
    inner = budget.shared_by(sizes)
    return Components.concat(
        [
            _unite_branches(branches, fixing, np.arange(batch.start, batch.stop), inner)
            for batch in batches(sizes, _BRANCHES_PER_BATCH)
        ]
    )


def _unite_branches(branches: Branches, fixing: Mask, groups: Ints, budget: _Budget) -> Components:
    """Solve every branch of some components, and unite each component's outcomes."""
    table = branches.table
    sizes = branches.combinations.sizes[groups]
    component, number = owners(sizes), ranges(0, sizes)
    group = groups[component]
    counted, parts = [], []
    for batch in batches(branches.cost[group], ROWS_PER_BATCH):
        own_counts, copies = branches.copies(group[batch], number[batch])
        fixed, varying = _solve(copies, budget.of(group[batch]))
        counted.append(own_counts + fixed)
        parts.append(replace(varying, group=varying.group + batch.start))
    fixed, varying = np.concatenate(counted), Components.concat(parts)
    exact = ~marked(len(groups), component[varying.group[~varying.exact]])

    pick_branch, pick = branches.combinations.picks(group, number)
    kept = np.ones(len(group), dtype=bool)
    weighs = np.ones(len(pick), dtype=bool)
    if table.accept and (answering := fixing & table.choice_is_ref).any():
        answers = combinations(
            table.choice_sizes[answering], table.choice_group[answering], table.groups
        )[group]
        question = np.cumsum(changes(component) | (number % answers == 0)) - 1
        closest = first_largest(question, -errors_then_misses(fixed), int(question[-1]) + 1)
        # Without exact counts the closest is unknown, and every answer has to stay in.
        kept = marked(len(group), closest) | ~exact[component]
        weighs = ~table.choice_is_ref[table.choice[pick]] | ~exact[component[pick_branch]]

    def mean(chance: Floats, inner: Floats) -> Floats:
        branch_chance = product_by(pick_branch[weighs], chance[pick[weighs]], len(group)) * kept
        value = fixed + add_up_steadily(varying.group, inner, len(group))
        return add_up_steadily(component, value * branch_chance[:, None], len(groups))

    branch, counts, inner_outcome, inner_pick = sum_by_group(varying, len(group))
    counts += fixed[branch]
    candidates = np.flatnonzero(kept[branch])
    outcomes = candidates[number_rows(component[branch[candidates]], *counts[candidates].T)[1]]
    renumbered = filled(len(branch), -1)
    renumbered[outcomes] = np.arange(len(outcomes))
    inner_kept = renumbered[inner_outcome] >= 0
    outcome, outer_pick = branches.combinations.picks(
        group[branch[outcomes]], number[branch[outcomes]]
    )
    return Components(
        group=groups,
        exact=exact,
        expected=mean(table.chance, varying.expected),
        top=mean(table.top_chance, varying.top),
        sizes=count(component[branch[outcomes]], len(groups)),
        counts=counts[outcomes],
        pick_outcome=joined([outcome, renumbered[inner_outcome[inner_kept]]]),
        pick=joined([table.origin[outer_pick], inner_pick[inner_kept]]),
    )
