"""The settings of `agree`, beside the options that it shares with `score`."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral, Real

from roughevalkit.agreement import LEVELS
from roughevalkit.errors import OptionError, check_choice

MOST_RESAMPLES = 100_000


@dataclass(frozen=True, kw_only=True)
class AgreementSettings:
    level: str = "nominal"
    confidence: float = 0.95
    resamples: int = 1000
    """With 0 there are no intervals."""
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("level", self.level, LEVELS)
        if not (isinstance(self.confidence, Real) and 0.5 < self.confidence < 1):
            raise OptionError(f"confidence is {self.confidence}; give a share such as 0.95")
        if not (isinstance(self.resamples, Integral) and 0 <= self.resamples <= MOST_RESAMPLES):
            raise OptionError(f"resamples is {self.resamples}; give 0 to {MOST_RESAMPLES:,}")
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise OptionError(f"seed is {self.seed}; give a whole number from 0")
        for name, kind in (("confidence", float), ("resamples", int), ("seed", int)):
            object.__setattr__(self, name, kind(getattr(self, name)))

    def signature(self) -> str:
        return "|".join(f"{name}:{value}" for name, value in vars(self).items())
