"""How the systems of a table of scores are ordered."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar

from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.errors import OptionError, check_choice
from roughevalkit.limits import LARGEST_SCORE
from roughevalkit.options import CHOICES


@dataclass(frozen=True, kw_only=True)
class TableSettings:
    lower_is_better: bool = False
    score_range: tuple[float, float] | None = None
    """Where a missing score may lie. With None, between the lowest and highest on its task."""
    missing: str = "count"
    order_by: str = "bounds"
    test: str = "two-sided"
    confidence: float = 0.95
    resamples: int = 1000
    seed: int = 0
    score: ClassVar[str] = "expected"
    """The mean by which systems are listed."""

    def __post_init__(self) -> None:
        check_choice("missing", self.missing, CHOICES["missing"])
        check_choice("order_by", self.order_by, ("bounds", "expected"))
        if self.lower_is_better not in (True, False):
            raise OptionError(f"lower_is_better is {self.lower_is_better!r}; use True or False")
        object.__setattr__(self, "lower_is_better", bool(self.lower_is_better))
        for name in ("confidence", "resamples", "seed"):
            object.__setattr__(self, name, getattr(self._as_campaign, name))
        if self.confidence == 1:
            raise OptionError("confidence is 1, which no test on tasks can reach; give less")
        if self.score_range is not None:
            object.__setattr__(self, "score_range", _ends(self.score_range))
            if self.missing == "skip":
                raise OptionError("--range bounds the missing scores that --missing skip drops")

    @cached_property
    def _as_campaign(self) -> CampaignSettings:
        """It checks the settings that all campaigns have."""
        return CampaignSettings(
            layer="",
            test=self.test,
            confidence=self.confidence,
            resamples=self.resamples,
            seed=self.seed,
        )

    @property
    def support_needed(self) -> float:
        return self._as_campaign.support_needed

    @property
    def sign(self) -> int:
        """Times a score, it gives a merit, for which higher is better."""
        return -1 if self.lower_is_better else 1


def _ends(given: Any) -> tuple[float, float]:
    ends = list(given) if isinstance(given, tuple | list) else []
    are_numbers = all(isinstance(x, Real) and abs(float(x)) <= LARGEST_SCORE for x in ends)
    if len(ends) != 2 or not are_numbers or ends[0] >= ends[1]:
        raise OptionError(
            f"score_range is {given!r}; give the lowest and then the highest score, as in 0,100"
        )
    return float(ends[0]), float(ends[1])
