"""Paroubek and Tannier's band for precision under a relaxed equality."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from roughevalkit.arrays import Ints, Mask, count
from roughevalkit.rough.classes import approximations


@dataclass(frozen=True, kw_only=True)
class PrecisionBand:
    """The band p(1 - α) ≤ p≈ ≤ p(1 + α) beside the true p≈, which may fall outside it.

    With an empty hypothesis both precisions are 0, and α and all that rests on it are None.
    """

    precision: float
    """p: the share of the hypothesis that is in the reference."""
    relaxed_precision: float
    """p≈: the share that can be paired, one to one, with an indiscernible reference object."""
    alpha: float | None
    """α: the accuracy of approximation of the hypothesis H, in the universe H ∪ R."""
    low: float | None
    """p(1 - α)."""
    high: float | None
    """p(1 + α), which can exceed 1."""
    holds: bool | None
    """Whether low ≤ p≈ ≤ high."""


def precision_band(classes: Ints, hypothesis: Mask, reference: Mask) -> PrecisionBand:
    """The band for two masks over the same objects. Objects in neither play no part."""
    size = int(hypothesis.sum())
    if not size:
        return PrecisionBand(
            precision=0.0, relaxed_precision=0.0, alpha=None, low=None, high=None, holds=None
        )
    universe = hypothesis | reference
    lower, upper = approximations(classes[universe], hypothesis[universe])
    # Fractions, because p≈ often sits exactly on the edge, where rounding would decide `holds`.
    alpha = Fraction(int(lower.sum()), int(upper.sum()))
    strict = Fraction(int((hypothesis & reference).sum()), size)
    # A class with 3 objects of the hypothesis and 2 of the reference gives 2 pairs.
    members = (count(classes[side], int(classes.max()) + 1) for side in (hypothesis, reference))
    relaxed = Fraction(int(np.minimum(*members).sum()), size)
    low, high = strict * (1 - alpha), strict * (1 + alpha)
    return PrecisionBand(
        precision=float(strict),
        relaxed_precision=float(relaxed),
        alpha=float(alpha),
        low=float(low),
        high=float(high),
        holds=low <= relaxed <= high,
    )
