"""Scores in the table's own unit, as people read them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.render.plots.scale import Scale

_DIGITS, _MOST_DIGITS = 4, 12
_LARGEST_PLAIN, _SMALLEST_PLAIN = 1e9, 1e-5


def number_style(campaign: TableCampaign) -> Callable[[float], str]:
    """Four digits of the largest mean, or more where the means would all look alike."""
    means = [own.expected for own in campaign.systems.values()]
    largest, spread = max(map(abs, means)) or 1, max(means) - min(means)
    digits = max(_DIGITS, _power(largest) - _power(spread or largest) + 2)
    digits = min(digits, _MOST_DIGITS)
    style = f"z.{digits}g"
    if _SMALLEST_PLAIN <= largest < _LARGEST_PLAIN:
        style = f"z.{max(digits - 1 - _power(largest), 0)}f"
    return lambda value: format(value, style)


def _power(size: float) -> int:
    return math.floor(math.log10(size))


class ScoreScale(Scale):
    """An axis of any numbers, where `Scale` is one of shares."""

    @classmethod
    def around(cls, values: Iterable[float], most_steps: int = 5) -> ScoreScale:
        from matplotlib.ticker import MaxNLocator

        known = sorted(values)
        locator = MaxNLocator(most_steps, steps=[1, 2, 2.5, 5, 10])
        ends = locator.nonsingular(known[0], known[-1])
        return cls(tuple(map(float, locator.tick_values(*ends))))

    @property
    def labels(self) -> list[str]:
        # Rounding to the step's size drops the error that adding up steps leaves.
        decimals = 2 - _power(self.ticks[1] - self.ticks[0])
        return [f"{round(tick, decimals):z.{_MOST_DIGITS}g}" for tick in self.ticks]
