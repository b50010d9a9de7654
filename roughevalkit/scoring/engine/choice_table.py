"""Both sides' items and choices in one table, which the solver filters and copies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import Floats, Ints, Mask, connect, count, filled
from roughevalkit.combinations import combinations
from roughevalkit.scoring.engine.graph import Graph, Rows


@dataclass(frozen=True, eq=False)
class ChoiceTable:
    """Many independent scoring problems, called groups, laid end to end.

    Each row is in a cluster and perhaps in an alternative, each alternative is in a choice, and
    each cluster and choice is in a group. One array operation thus serves all the groups.
    """

    graph: Graph
    accept: bool
    """Whether the reference takes the resolution closest to the hypothesis."""
    groups: int
    """At first a group is a sentence or a label. Later it is a component, or a branch of one."""

    # By row, which is one occurrence of an item.
    item: Ints
    cluster: Ints
    is_ref: Mask
    optional: Mask
    """A reference item that counts only if it is matched: an accepted "this or nothing"."""
    alternative: Ints
    """CERTAIN for a row that is in no choice."""

    # By cluster.
    tangled: Mask
    cluster_group: Ints

    # By alternative, sorted by choice.
    choice: Ints
    chance: Floats
    top_chance: Floats
    """The chance when each hypothesis choice keeps only its heaviest alternatives."""
    own_counts: Ints
    """The (tp, h, r) that the alternative adds whatever else is picked.

    They stand for its items in additive clusters, whose rows have left the table.
    """
    origin: Ints
    """The alternative's number in the input of `run`, which copying and filtering keep."""

    # By choice.
    choice_is_ref: Mask
    choice_group: Ints

    @property
    def choices(self) -> int:
        return len(self.choice_group)

    @property
    def clusters(self) -> int:
        return len(self.tangled)

    @cached_property
    def choice_sizes(self) -> Ints:
        """The number of alternatives of each choice."""
        return count(self.choice, self.choices)

    @cached_property
    def in_choice(self) -> Mask:
        """By row: whether a choice offers the item, which is otherwise certain."""
        return np.not_equal(self.alternative, CERTAIN)

    def choice_of(self, rows: Mask) -> Ints:
        """The choice of each of some rows, none of which may be certain."""
        return self.choice[self.alternative[rows]]

    def resolutions(self, choices: Mask) -> Ints:
        """By group, the number of ways to pick in some choices."""
        return combinations(self.choice_sizes[choices], self.choice_group[choices], self.groups)

    def matched(self, rows: Mask) -> Ints:
        """The size of a largest matching among some rows, by cluster."""
        sides = rows & ~self.is_ref, rows & self.is_ref
        hyp, ref = (Rows(self.item[side], self.cluster[side]) for side in sides)
        return self.graph.matched(hyp, ref, self.tangled)

    def keeping_clusters(self, kept: Mask) -> ChoiceTable:
        """Only some clusters and their rows. The choices all stay."""
        rows = np.flatnonzero(kept[self.cluster]) if kept.any() else filled(0, 0)
        return replace(
            self,
            item=self.item[rows],
            cluster=(np.cumsum(kept) - 1)[self.cluster[rows]] if len(rows) else rows,
            is_ref=self.is_ref[rows],
            optional=self.optional[rows],
            alternative=self.alternative[rows],
            tangled=self.tangled[kept],
            cluster_group=self.cluster_group[kept],
        )

    def keeping_choices(self, kept: Mask) -> ChoiceTable:
        """Only some choices. The others must have no row left."""
        if kept.all():
            return self
        alternatives = kept[self.choice]
        # The appended entry is the one that CERTAIN, -1, looks up.
        renumbered = np.append(np.cumsum(alternatives) - 1, CERTAIN)
        return replace(
            self,
            alternative=renumbered[self.alternative],
            choice=(np.cumsum(kept) - 1)[self.choice[alternatives]],
            chance=self.chance[alternatives],
            top_chance=self.top_chance[alternatives],
            own_counts=self.own_counts[alternatives],
            origin=self.origin[alternatives],
            choice_is_ref=self.choice_is_ref[kept],
            choice_group=self.choice_group[kept],
        )

    def only_groups(self, wanted: Mask) -> ChoiceTable:
        """Some groups, numbered anew."""
        part = self.keeping_clusters(wanted[self.cluster_group])
        part = part.keeping_choices(wanted[self.choice_group])
        number = np.cumsum(wanted) - 1
        return replace(
            part,
            groups=int(wanted.sum()),
            cluster_group=number[part.cluster_group],
            choice_group=number[part.choice_group],
        )

    def each_group(self) -> Iterator[ChoiceTable]:
        """A table for each group. Halving spares a pass over all rows for each of them."""
        if self.groups == 1:
            yield self
        elif self.groups:
            early = np.arange(self.groups) < self.groups // 2
            yield from self.only_groups(early).each_group()
            yield from self.only_groups(~early).each_group()

    def by_component(self, linking: Mask) -> tuple[ChoiceTable, Ints]:
        """Make each connected component a group. Also gives the group that each was in.

        Each of the `linking` rows connects its choice to its cluster.
        """
        choice_group, cluster_group, groups = connect(
            self.choice_of(linking), self.cluster[linking], self.choices, self.clusters
        )
        old_group = filled(groups, self.groups)
        np.minimum.at(old_group, choice_group, self.choice_group)
        np.minimum.at(old_group, cluster_group, self.cluster_group)
        table = replace(self, groups=groups, choice_group=choice_group, cluster_group=cluster_group)
        return table, old_group
