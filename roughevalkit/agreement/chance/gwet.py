"""Fleiss' kappa and AC1, in Gwet's forms, which allow missing ratings."""

from __future__ import annotations

from typing import Any

import numpy as np

from roughevalkit.agreement.chance import reasons
from roughevalkit.agreement.chance.bootstrap import Bootstrap, divide
from roughevalkit.agreement.chance.tally import Tally, Units
from roughevalkit.agreement.figures import Coefficient
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.arrays import Floats


def fleiss_and_ac1(units: Units, settings: AgreementSettings) -> tuple[Coefficient, Coefficient]:
    categories = np.count_nonzero(units.totals)
    if units.largest < 2:
        return _undefined(reasons.NO_PAIRS)
    if units.is_open:
        return _undefined(reasons.OPEN)
    if categories < 2:
        return _undefined(reasons.ONE_CATEGORY)

    bootstrap = Bootstrap(units.sentences, settings)
    paired, unequal, shares = bootstrap.add_up(units, _by_group)

    def both(drawn: Floats) -> Floats:
        observed = divide(drawn @ unequal, drawn @ paired)
        share = drawn @ shares
        share /= share.sum(axis=1, keepdims=True)
        # The chance that two ratings differ, if drawn by the shares of the categories.
        spread = (share * (1 - share)).sum(axis=1)
        expected = spread, 1 - spread / (categories - 1)
        return np.stack([1 - divide(observed, own) for own in expected], axis=1)

    fleiss, ac1 = bootstrap.whole(both).tolist()
    if np.count_nonzero(paired) < 2:
        return Coefficient(fleiss), Coefficient(ac1)
    intervals = bootstrap.intervals(both, units.values, figures=2)
    return Coefficient(fleiss, intervals[0]), Coefficient(ac1, intervals[1])


def _by_group(tally: Tally, bootstrap: Bootstrap) -> tuple[Floats, Floats, Any]:
    """The units with two ratings, their shares of pairs that differ, and each value's shares."""
    size = tally.size
    return (
        bootstrap.sums(size > 1),
        bootstrap.sums(tally.unequal_pairs() / np.maximum(size * (size - 1), 1)),
        bootstrap.table(tally.unit, tally.value, tally.times / size[tally.unit], tally.values),
    )


def _undefined(reason: str) -> tuple[Coefficient, Coefficient]:
    return Coefficient(None, reason=reason), Coefficient(None, reason=reason)
