"""Finds the outcomes of every component, by the cheapest exact method that applies.

1. Additive clusters are counted at once (additive.py). Most choices are then independent.
2. A small component has all its resolutions listed, each as a branch (branches.py).
3. A larger one is cut: only its largest choice, or all that tie for largest, is fixed at each
   alternative in turn. The small choices that were tied together fall apart, and each branch
   starts again from step 1, up to three cuts deep.
4. A large accepted reference choice cannot be cut at, and has its own method (closest.py).
5. What is still over the budget gets outer bounds (outer.py), and is marked as not exact.
"""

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
from roughevalkit.combinations import product_by
from roughevalkit.scoring.engine.additive import count_additive_clusters
from roughevalkit.scoring.engine.branches import ROWS_PER_BATCH, Branches, rows_per_branch
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.closest import solve_against_large_choice
from roughevalkit.scoring.engine.components import Components, errors_then_misses
from roughevalkit.scoring.engine.hull import sum_by_group
from roughevalkit.scoring.engine.outer import outer_bounds

MOST_RESOLUTIONS = 20_000
"""A component with no more resolutions than this is solved exactly, within MOST_WORK."""
MOST_WORK = 50_000_000
"""The most items and possible matches that a component's resolutions may hold, all together."""

# Up to this many resolutions, listing them all is faster than cutting the component.
_FEW_RESOLUTIONS = 64
# How many times in a row a component may be cut, its branches cut again, and so on.
_DEEPEST_CUT = 3
_BRANCHES_PER_BATCH = 200_000


@dataclass(frozen=True, eq=False)
class _Budget:
    """What each group may still spend. Going over it costs exactness, and never gives an error."""

    resolutions: Ints
    work: Ints
    depth: int
    """How many cuts led to these groups."""

    def of(self, groups: Ints | Mask) -> _Budget:
        return _Budget(self.resolutions[groups], self.work[groups], self.depth)

    def shared_by(self, branches: Ints) -> _Budget:
        """The budget of one branch, when each group has so many."""
        # After the first cut each branch may list a few resolutions, however many branches there
        # are. Otherwise a long n-best list would leave nothing for the choices that face it.
        floor = 1 if self.depth else _FEW_RESOLUTIONS
        resolutions = np.maximum(self.resolutions // branches, floor)
        return _Budget(resolutions, self.work // branches, self.depth + 1)


def solve(table: ChoiceTable) -> tuple[Ints, Components]:
    """The counts that no choice changes, by group, and the components whose counts vary."""
    groups = table.groups
    return _solve(table, _Budget(filled(groups, MOST_RESOLUTIONS), filled(groups, MOST_WORK), 0))


def _solve(table: ChoiceTable, budget: _Budget) -> tuple[Ints, Components]:
    fixed, table = count_additive_clusters(table)
    if not table.choices:
        return fixed, Components.concat([])
    # A choice with no row left is described in full by the own counts of its alternatives.
    is_linked = marked(table.choices, table.choice_of(table.in_choice))
    parts = []
    if not is_linked.all():
        rowless = table.keeping_clusters(np.zeros(table.clusters, dtype=bool))
        parts.append(_solve_independent(rowless.keeping_choices(~is_linked)))
    if is_linked.any():
        linked, old_group = table.keeping_choices(is_linked).by_component(table.in_choice)
        parts.append(_solve_linked(linked, budget.of(old_group)).moved_to(old_group))
    found = Components.concat(parts)

    # A component whose outcomes are all equal joins the fixed counts.
    starts = offsets(found.sizes)[:-1]
    run = np.cumsum(changes(pack(*found.counts.T)))
    constant = found.exact & (run[starts] == run[starts + found.sizes - 1])
    if not constant.any():
        return fixed, found
    fixed += add_up(found.group[constant], found.counts[starts[constant]], table.groups)
    return fixed, found.keeping(~constant)


def _solve_independent(table: ChoiceTable) -> Components:
    """Choices that depend on no other: each is a component, and each alternative an outcome."""
    counts, choice, choices = table.own_counts, table.choice, table.choices
    outcome = np.arange(len(counts))
    if table.accept and table.choice_is_ref.any():
        # Errors and matches add up over components, so the closest reference is the closest in
        # each. Every alternative gets the counts of the closest, and the component is constant.
        closest = first_largest(choice, -errors_then_misses(counts), choices)
        counts = counts[np.where(table.choice_is_ref[choice], closest[choice], outcome)]
    expected = top = add_up_steadily(choice, counts * table.chance[:, None], choices)
    if not np.array_equal(table.chance, table.top_chance):
        top = add_up_steadily(choice, counts * table.top_chance[:, None], choices)
    exact = np.ones(choices, dtype=bool)
    return Components(
        table.choice_group, exact, expected, top, table.choice_sizes, counts, outcome, table.origin
    )


def _solve_linked(table: ChoiceTable, budget: _Budget) -> Components:
    """Components, one per group, in which choices compete for the same partners."""
    group, groups, is_ref = table.choice_group, table.groups, table.choice_is_ref

    def affordable(fixing: Mask) -> Mask:
        """By group: whether the budget allows a branch for every way to pick in these choices."""
        branches = table.resolutions(fixing)
        # The input itself lists a single choice's alternatives, so their number needs no limit.
        listed = (count(group[fixing], groups) == 1) & (budget.depth == 0)
        few = (branches <= budget.resolutions) | listed
        fits: Mask = few & (branches * rows_per_branch(table, fixing) <= budget.work)
        return fits

    all_choices = np.ones(table.choices, dtype=bool)
    can_list = affordable(all_choices)
    has_hyp_choice = marked(groups, group[~is_ref])
    # Under `accept`, the closest reference depends on the whole hypothesis of the component.
    # Fixing a reference choice while a hypothesis choice is open would pair a hypothesis with a
    # reference that is not its closest, and the worst value would come out too low. So those of
    # the reference are fixed only together with all the others, or once no other is left.
    cut_at = _largest_choices(table, ~(table.accept & is_ref & has_hyp_choice[group]))
    is_small = can_list & (table.resolutions(all_choices) <= _FEW_RESOLUTIONS)
    can_cut = affordable(cut_at) & (budget.depth < _DEEPEST_CUT) & ~is_small

    parts = []
    unsolved = np.ones(groups, dtype=bool)
    if table.accept and not budget.depth and (hard := ~can_list & has_hyp_choice).any():
        # The rule above forbids the one useful cut where the largest choice is the reference's.
        # So closest.py gets a component that cannot be listed, if the reference has one largest
        # choice there, and either no cut is affordable or no choice at all is larger.
        in_ref = _largest_choices(table, is_ref)
        hard &= count(group[in_ref], groups) == 1
        hard &= ~can_cut | marked(groups, group[in_ref & _largest_choices(table, all_choices)])
        for n, one in zip(np.flatnonzero(hard), table.only_groups(hard).each_group(), strict=True):
            large = int(_largest_choices(one, one.choice_is_ref).argmax())
            if solved := solve_against_large_choice(one, large, MOST_RESOLUTIONS, MOST_WORK):
                parts.append(solved.moved_to(filled(1, int(n))))
                unsolved[n] = False
    if (solvable := unsolved & (can_list | can_cut)).any():
        # Cut where that is possible. Elsewhere fix every choice, which lists the resolutions.
        fixing = (cut_at | ~can_cut[group])[solvable[group]]
        found = _solve_by_branches(table.only_groups(solvable), fixing, budget.of(solvable))
        parts.append(found.moved_to(np.flatnonzero(solvable)))
    if (rest := unsolved & ~solvable).any():
        parts.append(outer_bounds(table.only_groups(rest)).moved_to(np.flatnonzero(rest)))
    return Components.concat(parts)


def _largest_choices(table: ChoiceTable, eligible: Mask) -> Mask:
    """Each group's eligible choices with the most distinct items, and then the most alternatives.

    Such a choice is the likeliest to hold its component together. A tie goes to the hypothesis,
    and those that still tie are all taken, so that the order of the input decides nothing.
    """
    choice, group = table.choice_of(table.in_choice), table.choice_group
    items = count(choice[number_rows(choice, table.item[table.in_choice])[1]], table.choices)
    size = (pack(items, table.choice_sizes, ~table.choice_is_ref) + 1) * eligible
    is_largest: Mask = size == largest(group, size, table.groups)[group]
    return eligible & is_largest


def _solve_by_branches(table: ChoiceTable, fixing: Mask, budget: _Budget) -> Components:
    """Pick in the `fixing` choices in every way, and solve what remains each time."""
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
    """Solve every branch of some components, and unite each component's outcomes.

    Each resolution lies in exactly one branch, so none is lost and none is made up.
    """
    table, picks = branches.table, branches.combinations.picks
    sizes = branches.combinations.sizes[groups]
    # By branch: its component among `groups`, its number there, and its group in the table.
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

    pick_branch, pick = picks(group, number)
    kept = np.ones(len(group), dtype=bool)
    by_chance = np.ones(len(pick), dtype=bool)
    if table.accept and (fixing_ref := fixing & table.choice_is_ref).any():
        # Keep only the closest branch for each resolution of the hypothesis. Such branches are
        # consecutive, because the reference's picks vary fastest. They have no hypothesis choice
        # left (see _solve_linked), so `fixed` holds their whole counts.
        references = table.resolutions(fixing_ref)[group]
        hypothesis = np.cumsum(changes(component) | (number % references == 0)) - 1
        closest = first_largest(hypothesis, -errors_then_misses(fixed), int(hypothesis[-1]) + 1)
        # Without exact counts the closest is unknown. Keeping all can only widen the bounds.
        kept = marked(len(group), closest) | ~exact[component]
        # The closest reference is sure to be taken, whatever its weight.
        by_chance = ~table.choice_is_ref[table.choice[pick]] | ~exact[component[pick_branch]]

    def mean(chance: Floats, inner_mean: Floats) -> Floats:
        share = product_by(pick_branch[by_chance], chance[pick[by_chance]], len(group)) * kept
        value = fixed + add_up_steadily(varying.group, inner_mean, len(group))
        return add_up_steadily(component, value * share[:, None], len(groups))

    # A branch's outcomes are its fixed counts plus one outcome of each component inside it.
    branch, counts, inner_outcome, inner_pick = sum_by_group(varying, len(group))
    counts += fixed[branch]
    candidates = np.flatnonzero(kept[branch])
    distinct = candidates[number_rows(component[branch[candidates]], *counts[candidates].T)[1]]
    # An outcome is reached by the picks that made its branch, and by those made inside it.
    renumbered = filled(len(branch), -1)
    renumbered[distinct] = np.arange(len(distinct))
    inner_kept = renumbered[inner_outcome] >= 0
    outcome, outer_pick = picks(group[branch[distinct]], number[branch[distinct]])
    return Components(
        group=groups,
        exact=exact,
        expected=mean(table.chance, varying.expected),
        top=mean(table.top_chance, varying.top),
        sizes=count(component[branch[distinct]], len(groups)),
        counts=counts[distinct],
        pick_outcome=joined([outcome, renumbered[inner_outcome[inner_kept]]]),
        pick=joined([table.origin[outer_pick], inner_pick[inner_kept]]),
    )
