"""From the systems' figures to their orders, and why each pair is separated or not.

`merit` holds each system's FIGURES, negated for a measure such as error, so that higher is always
better.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from roughevalkit.arrays import Floats, Mask
from roughevalkit.campaigns.campaign import Duel, Nesting, Verdict
from roughevalkit.campaigns.resampling import FIGURES
from roughevalkit.ranking import PartialOrder, Preferences
from roughevalkit.scoring.result import Scores

WORST, BEST = FIGURES.index("worst"), FIGURES.index("best")
# Means that are equal may differ in their last digits. So may bounds that are means of files.
ROUNDING = 1e-12


def beats(merit: Floats, order_by: str) -> Mask:
    """True at [a, b] where system a beats b: by "bounds", where a's worst is above b's best.

    `merit` has the systems on its first axis and FIGURES on its last. An axis of resamples between
    them comes last in the result.
    """
    if order_by == "bounds":
        return np.greater(merit[:, None, ..., WORST], merit[None, ..., BEST] + ROUNDING)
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
    """Each pair of systems, with its votes and the reason why `order` separates it or does not.

    `paired` is True for two systems that were scored on the same sentences.
    """
    apart, direct = beats(merit, order_by), votes.cut(threshold)
    has_wide_bounds = (merit[:, BEST] > merit[:, WORST]) & (order_by == "bounds")
    found = []
    for a, b in combinations(range(len(names)), 2):
        if order.precedes(names[b], names[a]):
            a, b = b, a
        verdict: Verdict = "ambiguity" if has_wide_bounds[a] or has_wide_bounds[b] else "equal"
        if order.precedes(names[a], names[b]):
            verdict = "ahead" if direct[a, b] else "implied"
        elif not paired[a, b]:
            verdict = "coverage"
        elif apart[a, b] or apart[b, a]:
            verdict = "data"
        one, other = names[a], names[b]
        supports = votes.support(one, other), votes.support(other, one)
        found.append(Duel(one, other, *supports, verdict))
    return tuple(found)


def nestings(scores: Mapping[str, Scores], merit: Floats) -> tuple[Nesting, ...]:
    """The pairs of systems where one's bounds lie within those of an ambiguous other."""
    bounds = dict(zip(scores, merit[:, [WORST, BEST]].tolist(), strict=True))
    return tuple(
        Nesting(
            inner,
            outer,
            (scores[inner].decided_share or 0) - (scores[outer].decided_share or 0),
            scores[outer].counts.matched - scores[inner].counts.matched,
        )
        for inner, outer in permutations(scores, 2)
        if bounds[outer][0] <= bounds[inner][0] + ROUNDING
        and bounds[inner][1] <= bounds[outer][1] + ROUNDING
        and math.dist(bounds[inner], bounds[outer]) > ROUNDING
        and scores[inner].counts.hypothesis
        and scores[outer].decision.decided < scores[outer].decision.classes
    )
