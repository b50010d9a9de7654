"""Counts the clusters whose matches do not depend on how two choices combine."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.arrays import Ints, Mask, add_up, count, filled, number_rows, rank_in_group
from roughevalkit.scoring.engine.contest import Contest, outcome_columns


def settle(contest: Contest) -> tuple[Ints, Contest]:
    """The counts that are fixed, by group, and the contest with only the clusters left to solve.

    What a settled cluster owes to a choice moves into the gains of that choice's alternatives.
    """
    c = contest

    def rows_by_cluster(mask: Mask) -> Ints:
        return count(c.cluster[mask], c.clusters)

    certain = ~c.is_open
    hyp = rows_by_cluster(certain & ~c.is_ref)
    ref = rows_by_cluster(certain & c.is_ref & ~c.optional)
    optional = rows_by_cluster(c.optional)
    open_hyp = rows_by_cluster(c.is_open & ~c.is_ref)
    open_ref = rows_by_cluster(c.is_open & c.is_ref)
    demand = open_hyp + open_ref

    # Certain items take their partners first. An optional item is a partner of last resort.
    usable = certain & ~(c.tangled & (demand > 0))[c.cluster]
    matched = c.matched(usable)
    optional_used = matched - c.matched(usable & ~c.optional) if optional.any() else optional
    spare = np.where(open_ref > 0, hyp - matched, ref - (matched - optional_used))
    spare_optional = optional - optional_used

    rows = np.flatnonzero(c.is_open)
    one_choice = demand < 2
    if not one_choice.all():
        cluster, choice = c.cluster[rows], c.choice[c.alternative[rows]]
        some_choice = filled(c.clusters, 0)
        some_choice[cluster] = choice
        one_choice = count(cluster[choice != some_choice[cluster]], c.clusters) == 0
    same_for_all = (spare >= demand) | (
        (spare == 0) & ((spare_optional == 0) | (spare_optional >= demand))
    )
    one_sided = (open_ref == 0) | ((open_hyp == 0) & ((optional == 0) | (hyp == 0)))
    settled = (demand == 0) | (~c.tangled & one_sided & (one_choice | same_for_all))

    if not settled.all():
        rows = rows[settled[c.cluster[rows]]]
    cluster, alternative, is_ref = c.cluster[rows], c.alternative[rows], c.is_ref[rows]
    rank = filled(len(rows), 0)
    crowded = demand[cluster] > 1
    rank[crowded] = rank_in_group(number_rows(alternative[crowded], cluster[crowded])[0])
    takes_spare = rank < spare[cluster]
    takes_optional = ~is_ref & ~takes_spare & (rank < (spare + spare_optional)[cluster])
    gain = c.gain + outcome_columns(
        *(
            count(alternative[mask], len(c.choice))
            for mask in (takes_spare | takes_optional, ~is_ref, is_ref | takes_optional)
        )
    )
    counted = np.flatnonzero(settled & (hyp + ref > 0))
    home = c.cluster_group[counted]
    fixed = outcome_columns(
        *(add_up(home, n[counted], c.groups) for n in (matched, hyp, ref + optional_used))
    )
    return fixed, replace(c, gain=gain).keeping(~settled, np.ones(c.choices, dtype=bool))
