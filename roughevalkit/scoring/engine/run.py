"""The engine's entry point: two sides and their graph in, outcomes out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, connect, dense, filled, joined, largest, smallest
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.components import Components
from roughevalkit.scoring.engine.graph import Graph
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.solve import solve
from roughevalkit.scoring.engine.tally import Tally, tally


@dataclass(frozen=True, eq=False)
class Run:
    outcomes: Outcomes
    components: Components
    """In their picks, the hypothesis's alternatives are numbered first, then the reference's."""


def run(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, item_group: Ints, groups: int, accept: bool
) -> Run:
    """Score two sides that are `simplified`, with one row of outcomes for each group of items.

    Groups are sentences or labels. A component that spans several belongs to the first.
    """
    cluster_group = _cluster_groups(graph, hyp, ref, item_group, groups)
    tallies = tally(graph, hyp, ref, cluster_group, groups)
    if hyp.choices or ref.choices:
        fixed, components = solve(_choice_table(graph, hyp, ref, cluster_group, groups, accept))
    else:
        # With no choice, the pooled counts are the counts.
        fixed, components = tallies[:, : Tally.DECIDED], Components.concat([])
    return Run(Outcomes.of(fixed, components, tallies), components)


def choice_table(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, item_group: Ints, groups: int, accept: bool
) -> ChoiceTable:
    """The table that `run` solves."""
    cluster_group = _cluster_groups(graph, hyp, ref, item_group, groups)
    return _choice_table(graph, hyp, ref, cluster_group, groups, accept)


def choice_groups(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, item_group: Ints, groups: int
) -> Ints:
    """By choice of the reference, the group in which `run` counts it."""
    group = _cluster_groups(graph, hyp, ref, item_group, groups)[graph.ref_cluster[ref.item]]
    return smallest(ref.choice[ref.alternative], group, ref.choices)


def _cluster_groups(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, item_group: Ints, groups: int
) -> Ints:
    """By cluster: the first group with an item in it, or in a cluster linked to it by choices."""
    # A cluster with no item in use counts nothing, so any group will do for it.
    group = filled(graph.clusters, max(groups - 1, 0))
    np.minimum.at(group, graph.hyp_cluster[hyp.everything], item_group[hyp.everything])
    np.minimum.at(group, graph.ref_cluster[ref.everything], item_group[ref.everything])
    cluster = joined([graph.hyp_cluster[hyp.item], graph.ref_cluster[ref.item]])
    choice = joined([hyp.choice[hyp.alternative], hyp.choices + ref.choice[ref.alternative]])
    choices = hyp.choices + ref.choices
    # Usually no choice spans two groups, and the components need not be found.
    if np.array_equal(smallest(choice, group[cluster], choices)[choice], group[cluster]):
        return group
    _, part, parts = connect(choice, cluster, choices, graph.clusters)
    return smallest(part, group, parts)[part]


def _choice_table(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, cluster_group: Ints, groups: int, accept: bool
) -> ChoiceTable:
    """Put both sides in one table.

    Under `accept`, a reference choice among single items, such as "person or group", becomes one
    certain item, a union, which matches whatever any of them matches. This is exact. Every pick
    adds 1 to r, so the closest picks are those that allow the most matches. A matching uses the
    union at most once, and so names a member to pick; and any matching with a picked member is
    also one with the union.

    If "nothing" is an alternative too, the union is optional. Picking an item then saves one error
    if it adds a match, and costs one if not. So it counts in r only when it adds a match.
    """
    ref_origin = len(hyp.choice) + np.arange(len(ref.choice))
    unions, optional = filled(0, 0), np.zeros(0, dtype=bool)
    if accept and (single := largest(ref.choice, ref.sizes, ref.choices) == 1).any():
        choice = ref.choice[ref.alternative]
        member = ref.item[single[choice]]
        optional = ref.may_be_empty[single]
        unions = len(graph.ref_cluster) + np.arange(len(optional))
        ref_origin = ref_origin[~single[ref.choice]]
        ref = ref.without(single)
        union, first = dense(choice[single[choice]])
        old, graph = graph, graph.with_unions(hyp.everything, ref.everything, union, member)
        # Rebuilt clusters have new numbers, and keep the group of their items.
        cluster_group = np.append(cluster_group, filled(graph.clusters - old.clusters, 0))
        cluster_group[graph.hyp_cluster] = cluster_group[old.hyp_cluster]
        cluster_group[graph.ref_cluster] = cluster_group[
            joined([old.ref_cluster, old.ref_cluster[member[first]]])
        ]

    hyp_items = joined([hyp.decided, hyp.item])
    ref_items = joined([ref.decided, ref.item, unions])
    cluster = joined([graph.hyp_cluster[hyp_items], graph.ref_cluster[ref_items]])
    alternative = joined(
        [
            filled(len(hyp.decided), CERTAIN),
            hyp.alternative,
            filled(len(ref.decided), CERTAIN),
            len(hyp.choice) + ref.alternative,
            filled(len(unions), CERTAIN),
        ]
    )
    choice = joined([hyp.choice, hyp.choices + ref.choice])
    choice_group = filled(hyp.choices + ref.choices, 0)
    in_choice = alternative != CERTAIN
    choice_group[choice[alternative[in_choice]]] = cluster_group[cluster[in_choice]]
    ref_chances = ref.chances()
    return ChoiceTable(
        graph=graph,
        accept=accept,
        groups=groups,
        item=joined([hyp_items, ref_items]),
        cluster=cluster,
        is_ref=np.arange(len(cluster)) >= len(hyp_items),
        optional=np.append(np.zeros(len(cluster) - len(unions), dtype=bool), optional),
        alternative=alternative,
        tangled=graph.tangled,
        cluster_group=cluster_group,
        choice=choice,
        chance=np.concatenate([hyp.chances(), ref_chances]),
        # `top` keeps only the heaviest alternatives of the hypothesis, but all of the reference.
        top_chance=np.concatenate([hyp.top_chances(), ref_chances]),
        own_counts=np.zeros((len(choice), 3), dtype=np.int64),
        origin=joined([np.arange(len(hyp.choice)), ref_origin]),
        choice_is_ref=np.arange(len(choice_group)) >= hyp.choices,
        choice_group=choice_group,
    )
