"""Each measure, declared once as a ratio of linear functions of the counts."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from roughevalkit.errors import OptionError

Linear = tuple[int, int, int, int]
"""The coefficients of matches, hypothesis items and reference items, and a constant."""


@dataclass(frozen=True)
class Measure:
    name: str
    numerator: Linear
    denominator: Linear
    higher_is_better: bool = True


MEASURE_NAMES = ("precision", "recall", "f", "jaccard", "error", "accuracy")


def measures(alpha: float, universe: int | None) -> dict[str, Measure]:
    # The decimal that the user typed, not the binary fraction next to it.
    share, whole = Fraction(str(alpha)).as_integer_ratio()
    if whole > 10**100:
        raise OptionError(f"alpha is {alpha}; for a weight of almost 0, read the recall")
    declared = [
        Measure("precision", (1, 0, 0, 0), (0, 1, 0, 0)),
        Measure("recall", (1, 0, 0, 0), (0, 0, 1, 0)),
        Measure("f", (whole, 0, 0, 0), (0, share, whole - share, 0)),
        Measure("jaccard", (1, 0, 0, 0), (-1, 1, 1, 0)),
    ]
    if universe is not None:
        declared += [
            Measure("error", (-2, 1, 1, 0), (0, 0, 0, universe), higher_is_better=False),
            Measure("accuracy", (2, -1, -1, universe), (0, 0, 0, universe)),
        ]
    return {measure.name: measure for measure in declared}


def measure_named(name: str, alpha: float, universe: int | None) -> Measure:
    known = measures(alpha, universe)
    if name in MEASURE_NAMES and name not in known:
        raise OptionError(f"the measure {name} needs --universe, the number of possible items")
    if name not in known:
        raise OptionError(f"measure is {name!r}; use one of {', '.join(MEASURE_NAMES)}")
    return known[name]
