"""The worst and best nominal alpha over all resolutions of open ratings."""

from __future__ import annotations

from roughevalkit.agreement.chance.exact import MOST_STEPS, exact_ratios
from roughevalkit.agreement.chance.outer import outer_ratios
from roughevalkit.agreement.chance.resolutions import OpenRatings, Ways
from roughevalkit.agreement.figures import Bounds


def alpha_bounds(open_ratings: OpenRatings, steps: int = MOST_STEPS) -> Bounds:
    ways, crowded = Ways.of(open_ratings)
    exact = None if crowded else exact_ratios(open_ratings, ways, steps)
    ratios = exact or outer_ratios(open_ratings, ways, crowded)
    # Rounding may leave a disagreement of 0 slightly negative.
    best, worst = (1 - (open_ratings.ratings - 1) * max(float(ratio), 0) for ratio in ratios)
    return Bounds(worst, best, exact=exact is not None)
