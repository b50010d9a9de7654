"""From the systems' figures to their orders, and why each pair is separated or not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from roughevalkit.arrays import Floats, Mask
from roughevalkit.campaigns.campaign import Duel, Nesting, Verdict
from roughevalkit.campaigns.resampling import FIGURES
from roughevalkit.ranking import PartialOrder, Preferences
from roughevalkit.scoring.result import Scores

WORST, BEST = FIGURES.index("worst"), FIGURES.index("best")
# Means that are equal may differ in their last digits. Bounds are quotients, and do not.
ROUNDING = 1e-12


def beats(merit: Floats, order_by: str) -> Mask:
    """Whether each system beats each other. `merit` has a system first and FIGURES last."""
    if order_by == "bounds":
        return np.greater(merit[:, None, ..., WORST], merit[None, ..., BEST])
    score = merit[..., FIGURES.index(order_by)]
    return np.greater(score[:, None], score[None] + ROUNDING)


def duels(
    names: Sequence[str],
    merit: Floats,
    paired: Mask,
    order_by: str,
    votes: Preferences,
    threshold: float,
    order: PartialOrder,
) -> tuple[Duel, ...]:
    apart, direct = beats(merit, order_by), votes.cut(threshold)
    is_open = (merit[:, BEST] > merit[:, WORST]) & (order_by == "bounds")
    found = []
    for a, b in combinations(range(len(names)), 2):
        if order.precedes(names[b], names[a]):
            a, b = b, a
        verdict: Verdict = "ambiguity" if is_open[a] or is_open[b] else "equal"
        if order.precedes(names[a], names[b]):
            verdict = "ahead" if direct[a, b] else "implied"
        elif not paired[a, b]:
            verdict = "coverage"
        elif apart[a, b] or apart[b, a]:
            verdict = "data"
        one, other = names[a], names[b]
        found.append(
            Duel(one, other, votes.support(one, other), votes.support(other, one), verdict)
        )
    return tuple(found)


def nestings(scores: Mapping[str, Scores], merit: Floats) -> tuple[Nesting, ...]:
    bounds = dict(zip(scores, merit[:, [WORST, BEST]].tolist(), strict=True))
    return tuple(
        Nesting(
            inner,
            outer,
            (scores[inner].decided_share or 0) - (scores[outer].decided_share or 0),
            scores[outer].counts.matched - scores[inner].counts.matched,
        )
        for inner, outer in permutations(scores, 2)
        if bounds[outer][0] <= bounds[inner][0]
        and bounds[inner][1] <= bounds[outer][1]
        and bounds[inner] != bounds[outer]
        and scores[inner].counts.hypothesis
        and scores[outer].decision.decided < scores[outer].decision.classes
    )
