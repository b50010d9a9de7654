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
from roughevalkit.scoring.engine.contest import HYP, REF, TP, Components, Contest, outcome_columns

_ALMOST_SURE = 1 - 1e-12


def outer_bounds(c: Contest) -> Components:
    """For each group, one outcome worse than any real one and one better than any."""
    row_group = c.cluster_group[c.cluster]
    certain = ~c.is_open
    own = c.gain + outcome_columns(
        filled(len(c.choice), 0),
        count(c.alternative[c.is_open & ~c.is_ref], len(c.choice)),
        count(c.alternative[c.is_open & c.is_ref], len(c.choice)),
    )
    base = outcome_columns(
        filled(c.groups, 0),
        count(row_group[certain & ~c.is_ref], c.groups),
        count(row_group[certain & c.is_ref & ~c.optional], c.groups),
    )
    starts = offsets(c.options)[:-1]
    least, most = np.minimum.reduceat(own, starts), np.maximum.reduceat(own, starts)
    low = base + add_up(c.choice_group, least, c.groups)
    high = base + add_up(c.choice_group, most, c.groups)
    sure = add_up(c.cluster_group, c.matched(certain & ~c.optional), c.groups)
    low[:, TP] += sure
    high[:, TP] += add_up(c.cluster_group, c.matched(_pooled(c)), c.groups)
    high[:, REF] += count(row_group[c.optional], c.groups)

    # A match needs an item on each side, except that a gain's partner is counted elsewhere.
    hyp_elsewhere = add_up(c.choice_group, most[:, TP] * c.choice_is_ref, c.groups)
    ref_elsewhere = add_up(c.choice_group, most[:, TP] * ~c.choice_is_ref, c.groups)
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
        mean = base + add_up_steadily(c.choice_group[c.choice], own * chance[:, None], c.groups)
        mean[:, TP] = np.minimum(
            mean[:, TP] + np.maximum(_likely_matches(c, chance), sure), matches
        )
        mean[:, HYP] = np.maximum(mean[:, HYP], mean[:, TP] - hyp_elsewhere)
        mean[:, REF] = np.maximum(mean[:, REF], mean[:, TP] - ref_elsewhere)
        return mean

    return Components(
        group=np.arange(c.groups),
        exact=np.zeros(c.groups, dtype=bool),
        expected=estimate(c.chance),
        top=estimate(c.top_chance),
        sizes=filled(c.groups, 2),
        counts=np.stack([worst, best], axis=1).reshape(-1, 3),
        pick_outcome=filled(0, 0),
        pick=filled(0, 0),
    )


def _pooled(c: Contest) -> Mask:
    """The rows, with an item that several alternatives of a choice offer taken once."""
    rows = np.flatnonzero(c.is_open)
    alternative, item = c.alternative[rows], c.item[rows]
    copy = rank_in_group(number_rows(alternative, item)[0])
    _, first = number_rows(c.choice[alternative], item, copy)
    pooled = ~c.is_open
    pooled[rows[first]] = True
    return pooled


def _likely_matches(c: Contest, chance: Floats) -> Floats:
    """By group, an estimate: the items expected to be present with some partner present too."""
    present = np.append(chance, 1.0)[c.alternative]
    if c.accept:
        present[c.is_ref] = 1
    side: Ints = 2 * c.cluster + c.is_ref
    absence = np.log1p(-np.minimum(present, _ALMOST_SURE))
    some = -np.expm1(add_up_steadily(side, absence, 2 * c.clusters)).reshape(-1, 2)
    mean = add_up_steadily(side, present, 2 * c.clusters).reshape(-1, 2)
    return add_up_steadily(c.cluster_group, (mean * some[:, ::-1]).min(axis=1), c.groups)
