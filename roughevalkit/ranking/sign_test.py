"""Orders each pair by an exact sign test among the votes that compared it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.arrays import Floats, Ints, Mask
from roughevalkit.ranking.preferences import Preferences

# Equal p-values must be cut together, however each was rounded.
_DIGITS = 9


@dataclass(frozen=True, eq=False)
class SignTest:
    confidence: float
    """The one that was asked for."""
    p_values: Floats
    """Two-sided, so the same for a pair and its reverse."""
    direct: Mask
    """The pairs that their own votes order. They form no cycle."""
    cut: Mask
    """The pairs that reach the confidence, and were dropped by raising the level."""

    @classmethod
    def of(cls, votes: Ints, items: Sequence[Hashable], confidence: float) -> SignTest:
        """`votes` counts at [a, b] those that put a above b."""
        from scipy.stats import binom

        leads = votes > votes.T
        against, decisive = votes.T[leads], (votes + votes.T)[leads]
        p_values = np.ones(votes.shape)
        p_values[leads] = found = np.minimum(2 * binom.cdf(against, decisive, 0.5), 1)
        # A p-value too small for a float is ranked by its largest term.
        log_p = binom.logpmf(against, decisive, 0.5)
        np.log(found, out=log_p, where=found > 0)
        evidence = np.zeros(votes.shape)
        evidence[leads] = -log_p.round(_DIGITS)
        reaching = evidence >= round(-math.log1p(-confidence), _DIGITS)
        direct = _without_cycles(evidence * reaching, items)
        return cls(confidence, np.minimum(p_values, p_values.T), direct, reaching & ~direct)

    @property
    def largest_p(self) -> float:
        """A pair is direct if its p-value is at most this."""
        if self.cut.any():
            return float(self.p_values[self.direct].max(initial=0))
        return round(1 - self.confidence, 15)


def _without_cycles(evidence: Floats, items: Sequence[Hashable]) -> Mask:
    """The pairs from the lowest level of evidence at which they form no cycle."""
    # The diagonal is 0, so the pairs with no evidence get the rank 0.
    ranks = np.unique(evidence, return_inverse=True)[1].reshape(evidence.shape)
    # A level above all ranks gives the empty cut, for a cycle of equally strong pairs.
    levels = Preferences.from_matrix(ranks, items, voters=int(ranks.max()) + 1)
    return levels.cut(levels.threshold)
