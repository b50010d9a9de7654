"""Counts the clusters whose matches do not depend on how two choices combine."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.arrays import Ints, Mask, add_up, count, filled, number_rows, rank_in_group
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.components import outcome_columns


def count_additive_clusters(table: ChoiceTable) -> tuple[Ints, ChoiceTable]:
    """The counts that are fixed, by group, and the table with only the clusters left to solve.

    What a settled cluster owes to a choice moves into the own_counts of that choice's alternatives.
    """

    def rows_by_cluster(mask: Mask) -> Ints:
        return count(table.cluster[mask], table.clusters)

    certain = ~table.in_choice
    hyp = rows_by_cluster(certain & ~table.is_ref)
    ref = rows_by_cluster(certain & table.is_ref & ~table.optional)
    optional = rows_by_cluster(table.optional)
    open_hyp = rows_by_cluster(table.in_choice & ~table.is_ref)
    open_ref = rows_by_cluster(table.in_choice & table.is_ref)
    demand = open_hyp + open_ref

    # Certain items take their partners first. An optional item is a partner of last resort.
    usable = certain & ~(table.tangled & (demand > 0))[table.cluster]
    matched = table.matched(usable)
    optional_used = (
        matched - table.matched(usable & ~table.optional) if optional.any() else optional
    )
    spare = np.where(open_ref > 0, hyp - matched, ref - (matched - optional_used))
    spare_optional = optional - optional_used

    rows = np.flatnonzero(table.in_choice)
    one_choice = demand < 2
    if not one_choice.all():
        cluster, choice = table.cluster[rows], table.choice[table.alternative[rows]]
        some_choice = filled(table.clusters, 0)
        some_choice[cluster] = choice
        one_choice = count(cluster[choice != some_choice[cluster]], table.clusters) == 0
    same_for_all = (spare >= demand) | (
        (spare == 0) & ((spare_optional == 0) | (spare_optional >= demand))
    )
    one_sided = (open_ref == 0) | ((open_hyp == 0) & ((optional == 0) | (hyp == 0)))
    settled = (demand == 0) | (~table.tangled & one_sided & (one_choice | same_for_all))

    if not settled.all():
        rows = rows[settled[table.cluster[rows]]]
    cluster, alternative, is_ref = table.cluster[rows], table.alternative[rows], table.is_ref[rows]
    rank = filled(len(rows), 0)
    crowded = demand[cluster] > 1
    rank[crowded] = rank_in_group(number_rows(alternative[crowded], cluster[crowded])[0])
    takes_spare = rank < spare[cluster]
    takes_optional = ~is_ref & ~takes_spare & (rank < (spare + spare_optional)[cluster])
    own_counts = table.own_counts + outcome_columns(
        *(
            count(alternative[mask], len(table.choice))
            for mask in (takes_spare | takes_optional, ~is_ref, is_ref | takes_optional)
        )
    )
    counted = np.flatnonzero(settled & (hyp + ref > 0))
    home = table.cluster_group[counted]
    fixed = outcome_columns(
        *(add_up(home, n[counted], table.groups) for n in (matched, hyp, ref + optional_used))
    )
    return fixed, replace(table, own_counts=own_counts).keeping(
        ~settled, np.ones(table.choices, dtype=bool)
    )
