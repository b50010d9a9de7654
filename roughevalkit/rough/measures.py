"""The six classical measures of a hypothesis set H against a reference set R."""

from __future__ import annotations

from collections.abc import Hashable, Set
from numbers import Integral, Real
from operator import mul

from roughevalkit.errors import InputError, OptionError
from roughevalkit.measures import declare
from roughevalkit.rough.messages import some_of


def precision(hypothesis: Set[Hashable], reference: Set[Hashable]) -> float:
    """|H ∩ R| / |H|, or 0 when H is empty."""
    return _value("precision", hypothesis, reference)


def recall(hypothesis: Set[Hashable], reference: Set[Hashable]) -> float:
    """|H ∩ R| / |R|, or 0 when R is empty."""
    return _value("recall", hypothesis, reference)


def f_measure(hypothesis: Set[Hashable], reference: Set[Hashable], *, alpha: float = 0.5) -> float:
    """The harmonic mean of precision, weighted by `alpha`, and recall; 0 with nothing shared."""
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise OptionError(f"alpha must be a number strictly between 0 and 1, not {alpha!r}")
    return _value("f", hypothesis, reference, alpha=alpha)


def jaccard(hypothesis: Set[Hashable], reference: Set[Hashable]) -> float:
    """|H ∩ R| / |H ∪ R|, or 0 when both are empty."""
    return _value("jaccard", hypothesis, reference)


def error(
    hypothesis: Set[Hashable], reference: Set[Hashable], *, universe: Set[Hashable] | int
) -> float:
    """The share of the universe that is in only one of H and R; 0 when it is empty.

    `universe` is the set of all possible items, or their number.
    """
    return _value("error", hypothesis, reference, universe)


def accuracy(
    hypothesis: Set[Hashable], reference: Set[Hashable], *, universe: Set[Hashable] | int
) -> float:
    """The share of the universe that is in both H and R, or in neither; 0 when it is empty.

    `universe` is the set of all possible items, or their number.
    """
    return _value("accuracy", hypothesis, reference, universe)


def _value(
    name: str,
    hypothesis: Set[Hashable],
    reference: Set[Hashable],
    universe: object = None,
    alpha: float = 0.5,
) -> float:
    # A list is not converted: its repeats would vanish from the score unnoticed.
    for side, items in (("hypothesis", hypothesis), ("reference", reference)):
        if not isinstance(items, Set):
            raise InputError(
                f"the {side} must be a set, not {type(items).__name__}; wrap its items in set(...)"
            )
    size = _universe_size(universe, hypothesis | reference) if declare()[name].needs_universe else 0
    measure = declare(alpha, size)[name]
    counts = (len(hypothesis & reference), len(hypothesis), len(reference), 1)
    above, below = (sum(map(mul, own, counts)) for own in (measure.numerator, measure.denominator))
    return float(above / below) if above else 0.0


def _universe_size(universe: object, seen: Set[Hashable]) -> int:
    if isinstance(universe, Set):
        if outside := seen - universe:
            raise OptionError(
                "the universe must hold every item of the hypothesis and the reference, "
                f"but lacks {some_of(sorted(outside, key=repr))}"
            )
        return len(universe)
    if isinstance(universe, bool) or not isinstance(universe, Integral):
        raise OptionError(
            "the universe must be the set of possible items or their whole number, "
            f"not {type(universe).__name__}"
        )
    if int(universe) < len(seen):
        raise OptionError(
            f"a universe of {universe} is too small: "
            f"the hypothesis and the reference hold {len(seen)} different items"
        )
    return int(universe)
