"""Copies of components in which some choices are made."""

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
from roughevalkit.scoring.engine.contest import Contest
from roughevalkit.scoring.engine.graph import Rows

ROWS_PER_BATCH = 1_000_000


class Worlds:
    """A world is one component with one alternative picked in each of the `fixing` choices."""

    def __init__(self, contest: Contest, fixing: Mask, slowness: Ints | None = None) -> None:
        """Choices of lower `slowness` vary faster; by default, those of the reference."""
        c = self.contest = contest
        self._first_alternative = offsets(c.options)[:-1]
        fixed = np.flatnonzero(fixing)
        fixed = fixed[sort_rows((~c.choice_is_ref if slowness is None else slowness)[fixed])]
        self.combinations = Combinations(
            c.options[fixed], self._first_alternative[fixed], c.choice_group[fixed], c.groups
        )
        self._free = np.flatnonzero(~fixing)
        self._free_by_group = Index(c.choice_group[self._free], c.groups)
        self._certain = np.flatnonzero(~c.is_open)
        self._certain_by_group = Index(c.cluster_group[c.cluster[self._certain]], c.groups)
        self._open = np.flatnonzero(c.is_open)
        self._open_by_alternative = Index(c.alternative[self._open], len(c.choice))
        self.cost = rows_per_world(c, fixing)

    def copies(self, group: Ints, number: Ints) -> tuple[Ints, Contest]:
        """The gains of the picks in some worlds, and a contest whose groups are those worlds."""
        c = self.contest
        pick_world, pick = self.combinations.picks(group, number)
        choice_world, choice = self._free_by_group.join(group)
        choice = self._free[choice]
        new_choice = owners(c.options[choice])
        alternative = ranges(self._first_alternative[choice], c.options[choice])

        certain_world, certain = self._certain_by_group.join(group)
        of_pick, picked = self._open_by_alternative.join(pick)
        new_alternative, still_open = self._open_by_alternative.join(alternative)
        row = joined([self._certain[certain], self._open[picked], self._open[still_open]])
        world = joined(
            [certain_world, pick_world[of_pick], choice_world[new_choice[new_alternative]]]
        )
        cluster, first = number_rows(world, c.cluster[row])
        tangled = c.tangled[c.cluster[row[first]]]
        if len(choice) and tangled.any():
            cluster, tangled = c.graph.untangle(Rows(c.item[row], cluster), c.is_ref[row], tangled)
        cluster_group = filled(len(tangled), 0)
        cluster_group[cluster] = world
        return add_up(pick_world, c.gain[pick], len(group)), replace(
            c,
            groups=len(group),
            item=c.item[row],
            cluster=cluster,
            is_ref=c.is_ref[row],
            optional=c.optional[row],
            alternative=joined([filled(len(certain) + len(picked), CERTAIN), new_alternative]),
            tangled=tangled,
            cluster_group=cluster_group,
            choice=new_choice,
            chance=c.chance[alternative],
            top_chance=c.top_chance[alternative],
            gain=c.gain[alternative],
            origin=c.origin[alternative],
            choice_is_ref=c.choice_is_ref[choice],
            choice_group=choice_world,
        )


def rows_per_world(c: Contest, fixing: Mask) -> Ints:
    """By group, about how many rows one world copies, and how many edges it matches along."""
    cost = filled(len(c.item), 1)
    if (linked := c.tangled[c.cluster] & ~c.is_ref).any():
        cost[linked] += c.graph.degrees[c.item[linked]]
    rows = add_up(c.choice[c.alternative[c.is_open]], cost[c.is_open], c.choices)
    copied = np.where(fixing, rows // c.options + 1, rows + c.options)
    certain = add_up(c.cluster_group[c.cluster[~c.is_open]], cost[~c.is_open], c.groups)
    return certain + add_up(c.choice_group, copied, c.groups)
