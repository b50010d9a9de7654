"""From the systems' figures to their orders, and why each pair is separated or not.

`merit` holds each system's FIGURES, negated for a measure such as error, so that higher is always
better.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from roughevalkit.arrays import Floats, Mask
from roughevalkit.campaigns.campaign import Duel, Nesting, Verdict
from roughevalkit.campaigns.resampling import FIGURES
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.significance import Findings
from roughevalkit.campaigns.voting import ROUNDING
from roughevalkit.ranking import PartialOrder, Preferences
from roughevalkit.scoring.result import Scores

WORST, BEST = FIGURES.index("worst"), FIGURES.index("best")


def confident_order(
    names: Sequence[str], found: Findings, settings: CampaignSettings
) -> tuple[PartialOrder, float, Mask]:
    """The consensus of the pairs that pass the test, its threshold, and its direct edges."""
    # Each pair's number of resamples divides the largest, so the votes stay whole.
    voters = max(int(found.resamples.max()), settings.resamples)
    votes = found.votes * (voters // np.maximum(found.resamples, 1))
    preferences = Preferences.from_matrix(votes, names, voters=voters)
    threshold = max(preferences.threshold, settings.support_needed)
    direct = preferences.cut(threshold) & found.passes
    edges = [(names[a], names[b]) for a, b in np.argwhere(direct).tolist()]
    return PartialOrder.from_pairs(edges, names), threshold, direct


def duels(
    names: Sequence[str],
    merit: Floats,
    sign: int,
    settings: CampaignSettings,
    found: Findings,
    direct: Mask,
    order: PartialOrder,
    overlap: Callable[[int, int], Verdict],
) -> tuple[Duel, ...]:
    """Each pair of systems, with its votes and the reason why `order` separates it or does not.

    `sign` turns a merit back into a score. `overlap` says why the bounds put neither of two ahead.
    """
    score = merit[:, FIGURES.index(settings.score)]

    def difference(lead: float) -> float:
        return round(sign * float(lead), 12) + 0.0  # Adding 0 turns -0.0 into 0.0.

    listed = []
    for a, b in combinations(range(len(names)), 2):
        if order.precedes(names[b], names[a]):
            a, b = b, a
        if not (resamples := int(found.resamples[a, b])):
            listed.append(Duel(names[a], names[b], None, None, "coverage"))
            continue
        differing, is_apart = int(found.differing[a, b]), found.apart[a, b] or found.apart[b, a]
        is_few = differing < (found.units_needed or 0)
        verdict: Verdict = "equal"
        if order.precedes(names[a], names[b]):
            verdict = "ahead" if direct[a, b] else "implied"
        elif is_apart:
            verdict = "few" if is_few else "data"
        elif settings.order_by == "bounds":
            verdict = overlap(a, b)
        low, high = sorted(map(difference, (found.least_lead[a, b], -found.least_lead[b, a])))
        duel = Duel(
            names[a],
            names[b],
            support=int(found.votes[a, b]) / resamples,
            against=int(found.votes[b, a]) / resamples,
            verdict=verdict,
            difference=difference(score[a] - score[b]),
            interval=None if is_few and (differing or is_apart) else (low, high),
            p=float(found.p[a, b]),
            borderline=bool(found.borderline[a, b]),
            resamples=resamples,
            differing=differing,
        )
        listed.append(duel)
    return tuple(listed)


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
