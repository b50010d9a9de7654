"""Branches: copies of a component in which some choices are fixed, each at one alternative."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    add_up,
    filled,
    joined,
    number_rows,
    offsets,
    owners,
    ranges,
    sort_rows,
)
from roughevalkit.combinations import Combinations
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.graph import Rows

ROWS_PER_BATCH = 1_000_000


class Branches:
    """Numbers the branches of each group, one for every way to pick in the `fixing` choices.

    Fixing a choice of 2 alternatives and one of 3 gives 6 branches. In each, the picked items are
    certain, the other items of these two choices are gone, and all other choices stay open.
    """

    def __init__(self, table: ChoiceTable, fixing: Mask, significance: Ints | None = None) -> None:
        """Choices of lower `significance` vary faster, like the last digits of a number.

        By default those are the reference's, so that branches with one hypothesis are consecutive.
        """
        self.table = table
        self._first_alternative = offsets(table.choice_sizes)[:-1]
        fixed = np.flatnonzero(fixing)
        order = ~table.choice_is_ref if significance is None else significance
        fixed = fixed[sort_rows(order[fixed])]
        sizes, first = table.choice_sizes[fixed], self._first_alternative[fixed]
        self.combinations = Combinations(sizes, first, table.choice_group[fixed], table.groups)
        self._free = np.flatnonzero(~fixing)
        self._free_by_group = Index(table.choice_group[self._free], table.groups)
        self._certain = np.flatnonzero(~table.in_choice)
        self._certain_by_group = Index(
            table.cluster_group[table.cluster[self._certain]], table.groups
        )
        self._offered = np.flatnonzero(table.in_choice)
        self._offered_by_alternative = Index(table.alternative[self._offered], len(table.choice))
        self.cost = rows_per_branch(table, fixing)

    def copies(self, group: Ints, number: Ints) -> tuple[Ints, ChoiceTable]:
        """For some branches: the own counts of their picks, and a table with a group for each."""
        table = self.table
        pick_branch, pick = self.combinations.picks(group, number)
        choice_branch, choice = self._free_by_group.join(group)
        choice = self._free[choice]
        new_choice = owners(table.choice_sizes[choice])
        alternative = ranges(self._first_alternative[choice], table.choice_sizes[choice])

        # A branch has the certain rows, those of its picks, and those of the choices left open.
        certain_branch, certain = self._certain_by_group.join(group)
        of_pick, picked = self._offered_by_alternative.join(pick)
        new_alternative, still_open = self._offered_by_alternative.join(alternative)
        row = joined([self._certain[certain], self._offered[picked], self._offered[still_open]])
        branch = joined(
            [certain_branch, pick_branch[of_pick], choice_branch[new_choice[new_alternative]]]
        )
        # Each branch gets clusters of its own, so that nothing matches across branches.
        cluster, first = number_rows(branch, table.cluster[row])
        tangled = table.tangled[table.cluster[row[first]]]
        if len(choice) and tangled.any():
            cluster, tangled = table.graph.untangle(
                Rows(table.item[row], cluster), table.is_ref[row], tangled
            )
        cluster_group = filled(len(tangled), 0)
        cluster_group[cluster] = branch
        return add_up(pick_branch, table.own_counts[pick], len(group)), replace(
            table,
            groups=len(group),
            item=table.item[row],
            cluster=cluster,
            is_ref=table.is_ref[row],
            optional=table.optional[row],
            alternative=joined([filled(len(certain) + len(picked), CERTAIN), new_alternative]),
            tangled=tangled,
            cluster_group=cluster_group,
            choice=new_choice,
            chance=table.chance[alternative],
            top_chance=table.top_chance[alternative],
            own_counts=table.own_counts[alternative],
            origin=table.origin[alternative],
            choice_is_ref=table.choice_is_ref[choice],
            choice_group=choice_branch,
        )


def rows_per_branch(table: ChoiceTable, fixing: Mask) -> Ints:
    """By group, about how many rows one branch copies, and how many edges it matches along."""
    cost = filled(len(table.item), 1)
    if (has_edges := table.tangled[table.cluster] & ~table.is_ref).any():
        cost[has_edges] += table.graph.degrees[table.item[has_edges]]
    rows = add_up(table.choice_of(table.in_choice), cost[table.in_choice], table.choices)
    # Of a fixed choice a branch copies one average alternative; of an open choice, all.
    copied = np.where(fixing, rows // table.choice_sizes + 1, rows + table.choice_sizes)
    certain = ~table.in_choice
    always = add_up(table.cluster_group[table.cluster[certain]], cost[certain], table.groups)
    return always + add_up(table.choice_group, copied, table.groups)
