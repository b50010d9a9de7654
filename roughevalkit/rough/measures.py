"""The six classical measures of a hypothesis set H against a reference set R."""

from __future__ import annotations

from collections.abc import Hashable, Set
from numbers import Integral, Real

from roughevalkit.errors import InputError, OptionError
from roughevalkit.rough.classes import ratio
from roughevalkit.rough.messages import some_of


def precision(hypothesis: Set[Hashable], reference: Set[Hashable]) -> float:
    """|H ∩ R| / |H|, or 0 when H is empty."""
    return ratio(_count_shared(hypothesis, reference), len(hypothesis)) or 0.0


def recall(hypothesis: Set[Hashable], reference: Set[Hashable]) -> float:
    """|H ∩ R| / |R|, or 0 when R is empty."""
    return ratio(_count_shared(hypothesis, reference), len(reference)) or 0.0


def f_measure(hypothesis: Set[Hashable], reference: Set[Hashable], *, alpha: float = 0.5) -> float:
    """The harmonic mean of precision, weighted by `alpha`, and recall; 0 with nothing shared."""
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise OptionError(f"alpha must be a number strictly between 0 and 1, not {alpha!r}")
    shared = _count_shared(hypothesis, reference)
    if not shared:
        return 0.0
    return float(shared / (alpha * len(hypothesis) + (1 - alpha) * len(reference)))


def jaccard(hypothesis: Set[Hashable], reference: Set[Hashable]) -> float:
    """|H ∩ R| / |H ∪ R|, or 0 when both are empty."""
    shared = _count_shared(hypothesis, reference)
    return ratio(shared, len(hypothesis) + len(reference) - shared) or 0.0


def error(
    hypothesis: Set[Hashable], reference: Set[Hashable], *, universe: Set[Hashable] | int
) -> float:
    """The share of the universe that is in only one of H and R; 0 when it is empty.

    `universe` is the set of all possible items, or their number.
    """
    wrong, possible = _count_wrong_and_possible(hypothesis, reference, universe)
    return ratio(wrong, possible) or 0.0


def accuracy(
    hypothesis: Set[Hashable], reference: Set[Hashable], *, universe: Set[Hashable] | int
) -> float:
    """The share of the universe that is in both H and R, or in neither; 0 when it is empty.

    `universe` is the set of all possible items, or their number.
    """
    wrong, possible = _count_wrong_and_possible(hypothesis, reference, universe)
    return ratio(possible - wrong, possible) or 0.0


def _count_shared(hypothesis: Set[Hashable], reference: Set[Hashable]) -> int:
    # A list is not converted: its repeats would vanish from the score unnoticed.
    for side, items in (("hypothesis", hypothesis), ("reference", reference)):
        if not isinstance(items, Set):
            raise InputError(
                f"the {side} must be a set, not {type(items).__name__}; wrap its items in set(...)"
            )
    return len(hypothesis & reference)


def _count_wrong_and_possible(
    hypothesis: Set[Hashable], reference: Set[Hashable], universe: object
) -> tuple[int, int]:
    shared = _count_shared(hypothesis, reference)
    seen = hypothesis | reference
    return len(seen) - shared, _universe_size(universe, seen)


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
