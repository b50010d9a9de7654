"""The counts behind the rough-set figures and the pooled view."""

from __future__ import annotations

from enum import IntEnum

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, add_up, changes, count
from roughevalkit.rough.classes import approximations, decided
from roughevalkit.scoring.engine.graph import Graph


class Tally(IntEnum):
    """The columns of a table of tallies. docs/scores.md defines the figures.

    The first three are the pooled counts, in the order of an outcome. The next three give the
    decision D, and LOWER and UPPER give alpha_tp.
    """

    MATCHED = 0
    HYPOTHESIS = 1
    REFERENCE = 2
    DECIDED = 3
    DECIDED_MATCHED = 4
    CLASSES = 5
    LOWER = 6
    UPPER = 7
    REFERENCE_CHOICES = 8


def tally(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, cluster_group: Ints, groups: int
) -> Ints:
    """One row of tallies per group."""
    hyp_rows, ref_rows = graph.hyp_rows(hyp.everything), graph.ref_rows(ref.everything)
    group = cluster_group[hyp_rows.cluster]
    right, _ = graph.matchable(hyp_rows, ref_rows)
    table = np.empty((groups, len(Tally)), dtype=np.int64)
    matched = add_up(cluster_group, graph.matched(hyp_rows, ref_rows, graph.tangled), groups)
    table[:, Tally.MATCHED] = table[:, Tally.DECIDED_MATCHED] = matched
    table[:, Tally.HYPOTHESIS] = count(group, groups)
    table[:, Tally.REFERENCE] = count(cluster_group[ref_rows.cluster], groups)

    # An empty alternative counts as a wrong member of its class. That keeps the class out of
    # the lower approximation, since it is not sure to give a right item.
    classes = hyp.classes()
    if hyp.choices:
        right = np.append(right, np.zeros(len(classes) - len(right), dtype=bool))
        sure = graph.matched(graph.hyp_rows(hyp.decided), ref_rows, graph.tangled)
        table[:, Tally.DECIDED_MATCHED] = add_up(cluster_group, sure, groups)
    lower, upper = approximations(classes, right)
    items = len(group)
    table[:, Tally.LOWER] = count(group[lower[:items]], groups)
    table[:, Tally.UPPER] = count(group[upper[:items]], groups)
    table[:, Tally.DECIDED] = count(group[decided(classes)[:items]], groups)

    def choices(side: ItemChoices, cluster: Ints) -> Ints:
        item, choice = side.pooled
        return count(cluster_group[cluster[item[changes(choice)]]], groups)

    table[:, Tally.CLASSES] = table[:, Tally.DECIDED] + choices(hyp, graph.hyp_cluster)
    table[:, Tally.REFERENCE_CHOICES] = choices(ref, graph.ref_cluster)
    return table
