"""Krippendorff's alpha: 1 - (n - 1) * observed / expected, for n ratings.

`observed` sums the distances of the ordered pairs of ratings in each unit, over its size less one.
`expected` sums the distances of all ordered pairs of ratings, whatever their units.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from roughevalkit.agreement.chance import distances, numeric, reasons, sets
from roughevalkit.agreement.chance.bootstrap import Bootstrap, divide
from roughevalkit.agreement.chance.bounds import alpha_bounds
from roughevalkit.agreement.chance.resolutions import OpenRatings
from roughevalkit.agreement.chance.tally import Units
from roughevalkit.agreement.figures import Bounds
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.arrays import Floats


def alpha(
    units: Units,
    values: Sequence[tuple[str, ...]],
    numbers: Floats | None,
    settings: AgreementSettings,
) -> Bounds:
    """Of units with two ratings or more. A numeric level needs `numbers`, by value."""
    if not units.ratings:
        return Bounds(None, None, reason=reasons.NO_PAIRS)
    if units.is_open:
        if settings.level != "nominal":
            return Bounds(None, None, reason=reasons.OPEN)
        return alpha_bounds(OpenRatings.of(units))
    if np.count_nonzero(units.totals) < 2:
        return Bounds(None, None, reason=reasons.ONE_CATEGORY)

    bootstrap = Bootstrap(units.sentences, settings)
    if numbers is not None:
        disagreement = numeric.NUMERIC_LEVELS[settings.level](units, bootstrap, numbers)
    elif settings.level == "nominal":
        disagreement = distances.nominal(units, bootstrap)
    else:
        disagreement = sets.between_sets(units, bootstrap, values, settings.level == "masi")
    ratings: Floats = bootstrap.add_up(units, lambda tally, own: [own.sums(tally.size)])[0]

    def statistic(drawn: Floats) -> Floats:
        observed, expected = disagreement.of(drawn)
        return 1 - (drawn @ ratings - 1) * divide(observed, expected)

    value = bootstrap.whole(statistic).item()
    return Bounds(value, value, interval=bootstrap.intervals(statistic, disagreement.width)[0])
