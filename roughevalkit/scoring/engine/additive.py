"""Counts the additive clusters: those to which each pick adds the same, whatever else is picked.

Say that two choices each offer the item A. If the reference has A twice, each A is a match, with
or without the other, so the match can be credited to the alternative that offers it. If the
reference has A once, either A is a match alone, but both together still make one. The first
cluster is additive. The second is not: it links the two choices, and is left for the solver.

Nearly all clusters are additive, which is why nearly all choices can be solved one at a time.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.arrays import Ints, Mask, add_up, count, filled, number_rows, rank_in_group
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.components import outcome_columns


def count_additive_clusters(table: ChoiceTable) -> tuple[Ints, ChoiceTable]:
    """The fixed counts by group, and the table without its additive clusters.

    Their certain items go into the fixed counts, and the others into the `own_counts` of their
    alternatives. A cluster in which no choice offers an item is additive too, tangled or not.

    An offered item is one in an alternative. An optional item stands for an accepted reference
    choice "this or nothing": it is stored as certain, but counts in r only if it adds a match.
    """

    def rows_by_cluster(mask: Mask) -> Ints:
        return count(table.cluster[mask], table.clusters)

    certain = ~table.in_choice
    hyp = rows_by_cluster(certain & ~table.is_ref)
    ref = rows_by_cluster(certain & table.is_ref & ~table.optional)
    optional = rows_by_cluster(table.optional)
    offered_hyp = rows_by_cluster(table.in_choice & ~table.is_ref)
    offered_ref = rows_by_cluster(table.in_choice & table.is_ref)
    offered = offered_hyp + offered_ref

    # Step 1: match the certain items. A tangled cluster with offered items is left for the
    # solver, and need not be matched here. An optional item is used only for a match that could
    # not be made without it: otherwise it would add a reference item and no match.
    usable = certain & ~(table.tangled & (offered > 0))[table.cluster]
    matched = table.matched(usable)
    optional_used = (
        matched - table.matched(usable & ~table.optional) if optional.any() else optional
    )

    # Step 2: count the certain items left over as partners for the offered ones. In a cluster
    # that is not tangled any partner will do, so the first `spare` picked items get a match each.
    # The next `spare_optional` get a match and bring in a reference item. The rest get nothing.
    spare = np.where(offered_ref > 0, hyp - matched, ref - (matched - optional_used))
    spare_optional = optional - optional_used

    # Step 3: that rule holds only if the partners stay put. They do not if both sides offer
    # items, which could match each other. Nor if an offered reference item could take over the
    # partner of an optional one, which would then drop out; that needs a hypothesis item.
    partners_are_fixed = (offered_ref == 0) | ((offered_hyp == 0) & ((optional == 0) | (hyp == 0)))

    # Step 4: what an item gets must not depend on how many items other choices put before it.
    # That is so if there is no other choice, or if every place in the queue gets the same: all
    # get a spare partner, none gets any partner, or all get an optional one. `offered` counts
    # the items of all alternatives, so no resolution makes a longer queue.
    same_for_all = (spare >= offered) | (
        (spare == 0) & ((spare_optional == 0) | (spare_optional >= offered))
    )
    order_is_moot = same_for_all | _has_one_choice(table, offered)
    additive = (offered == 0) | (~table.tangled & partners_are_fixed & order_is_moot)

    # Step 5: apply the rule of step 2 to each alternative as if it were alone.
    rows = np.flatnonzero(table.in_choice)
    if not additive.all():
        rows = rows[additive[table.cluster[rows]]]
    cluster, alternative, is_ref = table.cluster[rows], table.alternative[rows], table.is_ref[rows]
    place = filled(len(rows), 0)
    crowded = offered[cluster] > 1
    place[crowded] = rank_in_group(number_rows(alternative[crowded], cluster[crowded])[0])
    takes_spare = place < spare[cluster]
    takes_optional = ~is_ref & ~takes_spare & (place < (spare + spare_optional)[cluster])
    adds = takes_spare | takes_optional, ~is_ref, is_ref | takes_optional
    own = outcome_columns(*(count(alternative[mask], len(table.choice)) for mask in adds))

    counted = np.flatnonzero(additive & (hyp + ref > 0))
    group = table.cluster_group[counted]
    fixed = outcome_columns(
        *(add_up(group, n[counted], table.groups) for n in (matched, hyp, ref + optional_used))
    )
    return fixed, replace(table, own_counts=table.own_counts + own).keeping_clusters(~additive)


def _has_one_choice(table: ChoiceTable, offered: Ints) -> Mask:
    """By cluster: whether all its offered items come from the same choice."""
    if (offered < 2).all():
        return offered < 2
    cluster, choice = table.cluster[table.in_choice], table.choice_of(table.in_choice)
    some_choice = filled(table.clusters, 0)
    some_choice[cluster] = choice
    return np.equal(count(cluster[choice != some_choice[cluster]], table.clusters), 0)
