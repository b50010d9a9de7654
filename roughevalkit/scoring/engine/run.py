"""The engine's entrance: two sides and their graph in, outcomes out."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import (
    Ints,
    Mask,
    connect,
    dense,
    filled,
    joined,
    largest,
    smallest,
)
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
    """Picks number the hypothesis's alternatives, and then the reference's."""


def run(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, item_group: Ints, groups: int, accept: bool
) -> Run:
    """Score simplified sides. A component belongs to the first group that it has an item in."""
    cluster_group = _cluster_groups(graph, hyp, ref, item_group, groups)
    tallies = tally(graph, hyp, ref, cluster_group, groups)
    if hyp.choices or ref.choices:
        fixed, components = solve(_choice_table(graph, hyp, ref, cluster_group, groups, accept))
    else:
        fixed, components = tallies[:, : Tally.DECIDED], Components.concat([])
    return Run(Outcomes.of(fixed, components, tallies), components)


def _cluster_groups(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, item_group: Ints, groups: int
) -> Ints:
    # A cluster with no item in use counts nothing, so any group will do for it.
    group = filled(graph.clusters, max(groups - 1, 0))
    np.minimum.at(group, graph.hyp_cluster[hyp.everything], item_group[hyp.everything])
    np.minimum.at(group, graph.ref_cluster[ref.everything], item_group[ref.everything])
    cluster = joined([graph.hyp_cluster[hyp.item], graph.ref_cluster[ref.item]])
    choice = joined([hyp.choice[hyp.alternative], hyp.choices + ref.choice[ref.alternative]])
    choices = hyp.choices + ref.choices
    if np.array_equal(smallest(choice, group[cluster], choices)[choice], group[cluster]):
        return group
    _, part, parts = connect(choice, cluster, choices, graph.clusters)
    return smallest(part, group, parts)[part]


def _choice_table(
    graph: Graph, hyp: ItemChoices, ref: ItemChoices, cluster_group: Ints, groups: int, accept: bool
) -> ChoiceTable:
    ref_origin = len(hyp.choice) + np.arange(len(ref.choice))
    unions, optional = filled(0, 0), np.zeros(0, dtype=bool)
    if accept and (single := _among_single_items(ref)).any():
        # The closest reference takes whichever item matches, so the choice acts as one item.
        choice = ref.choice[ref.alternative]
        member = ref.item[single[choice]]
        optional = ref.may_be_empty[single]
        unions = len(graph.ref_cluster) + np.arange(len(optional))
        ref_origin = ref_origin[~single[ref.choice]]
        ref = ref.without(single)
        union, first = dense(choice[single[choice]])
        old, graph = graph, graph.with_unions(hyp.everything, ref.everything, union, member)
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
        top_chance=np.concatenate([hyp.top_chances(), ref_chances]),
        own_counts=np.zeros((len(choice), 3), dtype=np.int64),
        origin=joined([np.arange(len(hyp.choice)), ref_origin]),
        choice_is_ref=np.arange(len(choice_group)) >= hyp.choices,
        choice_group=choice_group,
    )


def _among_single_items(side: ItemChoices) -> Mask:
    single: Mask = largest(side.choice, side.sizes, side.choices) == 1
    return single
