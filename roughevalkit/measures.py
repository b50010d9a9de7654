"""Each measure, declared once as a ratio of linear functions of the counts.

One more line in `declare` gives a measure its bounds, its place in every output and saved file,
and its name in `--measure`. Its value must lie from 0 to 1, and its denominator may be 0 only
where its numerator is: 0/0 counts as 0.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from roughevalkit.errors import OptionError

Linear = tuple[int, int, int, int]
"""The coefficients of matches, hypothesis items and reference items, and a constant.

For example, (-1, 1, 1, 0) is hypothesis + reference - matches: the items on either side.
"""


@dataclass(frozen=True)
class Measure:
    name: str
    numerator: Linear
    denominator: Linear
    higher_is_better: bool = True
    needs_universe: bool = False


def declare(alpha: Any = 0.5, n: int = 0) -> dict[str, Measure]:
    """`alpha` is the weight of precision, as any kind of number. `n` is the universe's size."""
    declared = [
        Measure("precision", (1, 0, 0, 0), (0, 1, 0, 0)),
        Measure("recall", (1, 0, 0, 0), (0, 0, 1, 0)),
        Measure("f", (1, 0, 0, 0), (0, alpha, 1 - alpha, 0)),
        Measure("jaccard", (1, 0, 0, 0), (-1, 1, 1, 0)),
        Measure("error", (-2, 1, 1, 0), (0, 0, 0, n), higher_is_better=False, needs_universe=True),
        Measure("accuracy", (2, -1, -1, n), (0, 0, 0, n), needs_universe=True),
    ]
    return {measure.name: measure for measure in declared}


MEASURE_NAMES = tuple(declare())
LOWER_IS_BETTER = frozenset(name for name, own in declare().items() if not own.higher_is_better)


@lru_cache(maxsize=16)
def measures(alpha: float, universe: int | None) -> Mapping[str, Measure]:
    """Those that these settings allow, with the whole coefficients that exact bounds need."""
    # The decimal that the user typed, not the binary fraction next to it.
    weight = Fraction(str(alpha))
    if weight.denominator > 10**100:
        raise OptionError(f"alpha is {alpha}; for a weight of almost 0, read the recall")
    declared = declare(weight, universe or 0).values()
    return {m.name: _without_fractions(m) for m in declared if universe or not m.needs_universe}


def _without_fractions(measure: Measure) -> Measure:
    """The same ratio: with alpha 3/10, F becomes 10 matches / (3 hypothesis + 7 reference)."""
    both = (*measure.numerator, *measure.denominator)
    scale = math.lcm(*(Fraction(value).denominator for value in both))
    whole: Any = tuple(int(value * scale) for value in both)
    return replace(measure, numerator=whole[:4], denominator=whole[4:])


def measure_named(name: str, alpha: float, universe: int | None) -> Measure:
    known = measures(alpha, universe)
    if name in MEASURE_NAMES and name not in known:
        raise OptionError(f"the measure {name} needs --universe, the number of possible items")
    if name not in known:
        raise OptionError(f"measure is {name!r}; use one of {', '.join(MEASURE_NAMES)}")
    return known[name]
