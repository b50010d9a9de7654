"""An axis of shares, which the figures and the HTML bars have in common."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

# In thousandths. Each divides 1, so an axis never runs past 100%.
_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 250, 500, 1000)


@dataclass(frozen=True)
class Scale:
    ticks: tuple[float, ...]

    @classmethod
    def around(cls, values: Iterable[float], most_steps: int = 5) -> Scale:
        """The narrowest axis with round ticks that holds the values. One value gets 0 to 1."""
        known = sorted(round(1000 * value, 6) for value in values)
        low, high = (known[0], known[-1]) if known and known[0] < known[-1] else (0, 1000)
        for step in _STEPS:
            first, last = math.floor(low / step), math.ceil(high / step)
            if last - first <= most_steps:
                break
        return cls(tuple(number * step / 1000 for number in range(first, last + 1)))

    @property
    def labels(self) -> list[str]:
        return [f"{100 * tick:g}" for tick in self.ticks]

    def limits(self, margin: float = 0.05) -> tuple[float, float]:
        """The ends, with room for a mark that sits on one."""
        room = margin * (self.ticks[-1] - self.ticks[0])
        return self.ticks[0] - room, self.ticks[-1] + room

    def position(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
