"""How the systems of a campaign are ordered."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

from roughevalkit.campaigns import ORDER_BY, TESTS
from roughevalkit.errors import InputError, OptionError, check_choice
from roughevalkit.options import AVERAGES
from roughevalkit.problems import listing

MOST_RESAMPLES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class CampaignSettings:
    layer: str
    measure: str = "f"
    order_by: str = "bounds"
    confidence: float = 0.95
    resamples: int = 1000
    seed: int = 0
    average: str = "items"
    test: str = "two-sided"
    """How often equal systems are separated, at a confidence of 0.95. `two-sided`: 5% of the
    pairs. `simultaneous`: any pair in 5% of the campaigns. `one-sided`: 10% of the pairs."""

    def __post_init__(self) -> None:
        check_choice("order_by", self.order_by, ORDER_BY)
        check_choice("average", self.average, AVERAGES)
        check_choice("test", self.test, TESTS)
        if not (isinstance(self.confidence, Real) and 0.5 < self.confidence <= 1):
            raise OptionError(
                f"confidence is {self.confidence}; give a share above 0.5, as in 0.95"
            )
        if not (isinstance(self.resamples, Integral) and 1 <= self.resamples <= MOST_RESAMPLES):
            raise OptionError(f"resamples is {self.resamples}; give 1 to {MOST_RESAMPLES:,}")
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise OptionError(f"seed is {self.seed}; give a whole number from 0")
        for name, kind in (("confidence", float), ("resamples", int), ("seed", int)):
            object.__setattr__(self, name, kind(getattr(self, name)))

    @property
    def score(self) -> str:
        """The single score by which systems are listed."""
        return "expected" if self.order_by == "bounds" else self.order_by

    @property
    def support_needed(self) -> float:
        """A test in both directions leaves each of them half of the risk."""
        return self.confidence if self.test == "one-sided" else round((1 + self.confidence) / 2, 15)

    def signature(self) -> str:
        """What a campaign adds to its results' signature, which has the average."""
        own = {name: value for name, value in vars(self).items() if name != "average"}
        return "|".join(f"{name.replace('_', '-')}:{value}" for name, value in own.items())


def choose_layer(
    wanted: str | None, offered: Collection[str], usual: Collection[str], reference: str
) -> str:
    if not offered:
        raise InputError("has no item, so no system can be ahead of another", reference)
    if wanted is None:
        return next((name for name in usual if name in offered), next(iter(offered)))
    if wanted not in offered:
        raise OptionError(f"layer is {wanted!r}; the reference has {listing(offered, 20)}")
    return wanted
