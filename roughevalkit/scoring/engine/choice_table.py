"""Both sides' items and choices in one table, which the solver cuts and copies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import Floats, Ints, Mask, connect, count, dense, filled, marked
from roughevalkit.scoring.engine.graph import Graph, Rows


@dataclass(frozen=True, eq=False)
class ChoiceTable:
    graph: Graph
    accept: bool
    """Whether the reference takes the resolution closest to the hypothesis."""
    groups: int
    """Counts are summed by group: a sentence, a label, or one copy of a component."""

    # By row, one occurrence of an item.
    item: Ints
    cluster: Ints
    is_ref: Mask
    optional: Mask
    """A reference item that counts only if it is matched."""
    alternative: Ints

    # By cluster.
    tangled: Mask
    cluster_group: Ints

    # By alternative, sorted by choice.
    choice: Ints
    chance: Floats
    top_chance: Floats
    own_counts: Ints
    """What the alternative adds to the counts besides its rows, whatever else is picked."""
    origin: Ints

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
        """By row: whether it belongs to a choice."""
        return np.not_equal(self.alternative, CERTAIN)

    def rows(self, mask: Mask) -> Rows:
        return Rows(self.item[mask], self.cluster[mask])

    def matched(self, mask: Mask) -> Ints:
        """The size of a largest matching among some rows, by cluster."""
        return self.graph.matched(
            self.rows(mask & ~self.is_ref), self.rows(mask & self.is_ref), self.tangled
        )

    def keeping(self, clusters: Mask, choices: Mask) -> ChoiceTable:
        """Some clusters and choices. No kept row may belong to a dropped choice."""
        if choices.all() and not clusters.any():
            none = filled(0, 0)
            return replace(
                self,
                item=none,
                cluster=none,
                is_ref=none > 0,
                optional=none > 0,
                alternative=none,
                tangled=none > 0,
                cluster_group=none,
            )
        rows = clusters[self.cluster]
        kept = choices[self.choice]
        # The appended entry is the one that CERTAIN, -1, looks up.
        renumbered = np.append(np.cumsum(kept) - 1, CERTAIN)
        return replace(
            self,
            item=self.item[rows],
            cluster=(np.cumsum(clusters) - 1)[self.cluster[rows]],
            is_ref=self.is_ref[rows],
            optional=self.optional[rows],
            alternative=renumbered[self.alternative[rows]],
            tangled=self.tangled[clusters],
            cluster_group=self.cluster_group[clusters],
            choice=(np.cumsum(choices) - 1)[self.choice[kept]],
            chance=self.chance[kept],
            top_chance=self.top_chance[kept],
            own_counts=self.own_counts[kept],
            origin=self.origin[kept],
            choice_is_ref=self.choice_is_ref[choices],
            choice_group=self.choice_group[choices],
        )

    def only_groups(self, wanted: Mask) -> ChoiceTable:
        """Some groups, numbered anew."""
        part = self.keeping(wanted[self.cluster_group], wanted[self.choice_group])
        number = np.cumsum(wanted) - 1
        return replace(
            part,
            groups=int(wanted.sum()),
            cluster_group=number[part.cluster_group],
            choice_group=number[part.choice_group],
        )

    def apart(self) -> Iterator[ChoiceTable]:
        """Each group alone. Halving spares a pass over all rows for each group."""
        if self.groups == 1:
            yield self
        elif self.groups:
            early = np.arange(self.groups) < self.groups // 2
            yield from self.only_groups(early).apart()
            yield from self.only_groups(~early).apart()

    def by_component(self, linking: Mask | None = None) -> tuple[ChoiceTable, Ints]:
        """Make each connected component a group. Also gives the group that each was in.

        Only the rows in `linking` tie their choice to their cluster; by default, all.
        """
        rows = self.in_choice if linking is None else linking
        choice_part, cluster_part, parts = connect(
            self.choice[self.alternative[rows]], self.cluster[rows], self.choices, self.clusters
        )
        home = filled(parts, self.groups)
        np.minimum.at(home, choice_part, self.choice_group)
        np.minimum.at(home, cluster_part, self.cluster_group)
        return replace(
            self, groups=parts, choice_group=choice_part, cluster_group=cluster_part
        ), home

    def sizes_in_items(self) -> Ints:
        """The number of distinct items through which each choice is tied to others."""
        choice = self.choice[self.alternative[self.in_choice]]
        item = self.item[self.in_choice]
        _, first = dense(choice * (int(item.max(initial=0)) + 1) + item)
        return count(choice[first], self.choices)

    def has_choice(self, of_reference: bool) -> Mask:
        """By group: whether one side has a choice there."""
        return marked(self.groups, self.choice_group[self.choice_is_ref == of_reference])
