"""Bounds that are sure to contain the true ones, for components too large to solve.

The component gets two made-up outcomes, one no better than any real outcome and one no worse.
That rests on two properties which every measure must have:

A. It gets no worse with more matches, nor with fewer items on either side.
B. It gets no worse when a match is added together with one item on either side or on both.

The worst outcome has the fewest matches and the most items, which is safe by A. The best has the
most matches and the fewest items, but no fewer items than those matches need, or precision could
pass 1. Any real outcome leads to it by adding matches as in B, and then dropping items as in A.
"""

from __future__ import annotations

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    add_up,
    add_up_steadily,
    count,
    filled,
    number_rows,
    offsets,
    rank_in_group,
)
from roughevalkit.scoring.engine.choice_table import ChoiceTable
from roughevalkit.scoring.engine.components import HYP, REF, TP, Components, outcome_columns

_ALMOST_SURE = 1 - 1e-12


def outer_bounds(table: ChoiceTable) -> Components:
    """For each group, one outcome worse than any real one and one better than any."""
    row_group = table.cluster_group[table.cluster]
    certain = ~table.in_choice
    # What each alternative adds, apart from the matches of its rows.
    adds = table.own_counts + outcome_columns(
        filled(len(table.choice), 0),
        count(table.alternative[table.in_choice & ~table.is_ref], len(table.choice)),
        count(table.alternative[table.in_choice & table.is_ref], len(table.choice)),
    )
    certain_items = outcome_columns(
        filled(table.groups, 0),
        count(row_group[certain & ~table.is_ref], table.groups),
        count(row_group[certain & table.is_ref & ~table.optional], table.groups),
    )
    # Each count is taken at its own extreme, in each choice by itself.
    starts = offsets(table.choice_sizes)[:-1]
    least, most = np.minimum.reduceat(adds, starts), np.maximum.reduceat(adds, starts)
    low = certain_items + add_up(table.choice_group, least, table.groups)
    high = certain_items + add_up(table.choice_group, most, table.groups)
    # More items never make the largest matching smaller. So tp is at least that of the certain
    # items alone, and at most that of all items pooled.
    sure = add_up(table.cluster_group, table.matched(certain & ~table.optional), table.groups)
    low[:, TP] += sure
    high[:, TP] += add_up(table.cluster_group, table.matched(_pooled(table)), table.groups)
    high[:, REF] += count(row_group[table.optional], table.groups)

    # A match needs an item on each side. But for a match in an alternative's own counts, the
    # partner may be among the fixed counts, and so not in this component's h or r.
    hyp_elsewhere = add_up(table.choice_group, most[:, TP] * table.choice_is_ref, table.groups)
    ref_elsewhere = add_up(table.choice_group, most[:, TP] * ~table.choice_is_ref, table.groups)
    matches = np.minimum(
        high[:, TP], np.minimum(high[:, HYP] + hyp_elsewhere, high[:, REF] + ref_elsewhere)
    )
    worst = outcome_columns(low[:, TP], high[:, HYP], high[:, REF])
    best = outcome_columns(
        matches,
        np.maximum(low[:, HYP], matches - hyp_elsewhere),
        np.maximum(low[:, REF], matches - ref_elsewhere),
    )

    def estimate(chance: Floats) -> Floats:
        """Rough mean counts, kept within the bounds."""
        group = table.choice_group[table.choice]
        mean = certain_items + add_up_steadily(group, adds * chance[:, None], table.groups)
        mean[:, TP] = np.minimum(
            mean[:, TP] + np.maximum(_likely_matches(table, chance), sure), matches
        )
        mean[:, HYP] = np.maximum(mean[:, HYP], mean[:, TP] - hyp_elsewhere)
        mean[:, REF] = np.maximum(mean[:, REF], mean[:, TP] - ref_elsewhere)
        return mean

    return Components(
        group=np.arange(table.groups),
        exact=np.zeros(table.groups, dtype=bool),
        expected=estimate(table.chance),
        top=estimate(table.top_chance),
        sizes=filled(table.groups, 2),
        counts=np.stack([worst, best], axis=1).reshape(-1, 3),
        pick_outcome=filled(0, 0),
        pick=filled(0, 0),
    )


def _pooled(table: ChoiceTable) -> Mask:
    """The rows, with an item that several alternatives of a choice offer taken once."""
    rows = np.flatnonzero(table.in_choice)
    alternative, item = table.alternative[rows], table.item[rows]
    copy = rank_in_group(number_rows(alternative, item)[0])
    _, first = number_rows(table.choice[alternative], item, copy)
    pooled = ~table.in_choice
    pooled[rows[first]] = True
    return pooled


def _likely_matches(table: ChoiceTable, chance: Floats) -> Floats:
    """By group, a rough estimate of the matches, which no bound depends on.

    In each cluster: the mean number of one side's items, times the chance that the other side has
    any, for the side where that is less.
    """
    present = np.append(chance, 1.0)[table.alternative]
    if table.accept:
        present[table.is_ref] = 1
    slot: Ints = 2 * table.cluster + table.is_ref
    absence = np.log1p(-np.minimum(present, _ALMOST_SURE))
    some = -np.expm1(add_up_steadily(slot, absence, 2 * table.clusters)).reshape(-1, 2)
    mean = add_up_steadily(slot, present, 2 * table.clusters).reshape(-1, 2)
    return add_up_steadily(table.cluster_group, (mean * some[:, ::-1]).min(axis=1), table.groups)
