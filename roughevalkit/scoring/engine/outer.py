"""Bounds that are sure to contain the true ones, for components too large to solve."""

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
    own = table.own_counts + outcome_columns(
        filled(len(table.choice), 0),
        count(table.alternative[table.in_choice & ~table.is_ref], len(table.choice)),
        count(table.alternative[table.in_choice & table.is_ref], len(table.choice)),
    )
    base = outcome_columns(
        filled(table.groups, 0),
        count(row_group[certain & ~table.is_ref], table.groups),
        count(row_group[certain & table.is_ref & ~table.optional], table.groups),
    )
    starts = offsets(table.choice_sizes)[:-1]
    least, most = np.minimum.reduceat(own, starts), np.maximum.reduceat(own, starts)
    low = base + add_up(table.choice_group, least, table.groups)
    high = base + add_up(table.choice_group, most, table.groups)
    sure = add_up(table.cluster_group, table.matched(certain & ~table.optional), table.groups)
    low[:, TP] += sure
    high[:, TP] += add_up(table.cluster_group, table.matched(_pooled(table)), table.groups)
    high[:, REF] += count(row_group[table.optional], table.groups)

    # A match needs an item on each side, except that a own_counts's partner is counted elsewhere.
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
        mean = base + add_up_steadily(
            table.choice_group[table.choice], own * chance[:, None], table.groups
        )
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
    """By group, an estimate: the items expected to be present with some partner present too."""
    present = np.append(chance, 1.0)[table.alternative]
    if table.accept:
        present[table.is_ref] = 1
    side: Ints = 2 * table.cluster + table.is_ref
    absence = np.log1p(-np.minimum(present, _ALMOST_SURE))
    some = -np.expm1(add_up_steadily(side, absence, 2 * table.clusters)).reshape(-1, 2)
    mean = add_up_steadily(side, present, 2 * table.clusters).reshape(-1, 2)
    return add_up_steadily(table.cluster_group, (mean * some[:, ::-1]).min(axis=1), table.groups)
