"""What a campaign finds about the annotators of its reference."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from roughevalkit.agreement.figures import Bounds, Coefficient
from roughevalkit.campaigns.checks import in_order


@dataclass(frozen=True, kw_only=True)
class ReferenceAgreement:
    """The main figures of `agree` for the reference's annotators, on the ranked layer."""

    annotators: tuple[str, ...]
    unit: str
    units: int
    """The documents or words that two or more annotators saw."""
    match: str
    f: Bounds
    alpha: Bounds
    fleiss: Coefficient
    ac1: Coefficient


@dataclass(frozen=True)
class SameTest:
    """A system in the place of each annotator in turn, against the vote of the others."""

    score: float
    baseline: float
    """The annotators' mean on the very same test. It differs from the campaign's only where the
    system is scored on less, such as fewer sentences under `missing="skip"`."""


@dataclass(frozen=True, kw_only=True)
class HumanBaseline:
    """In the campaign's measure. It is no ceiling: a system can exceed it."""

    value: float
    """The mean of `annotators`."""
    annotators: Mapping[str, float | None]
    """Each one's score against the vote of the rest. None where neither has an item."""
    systems: Mapping[str, SameTest | None]
    """None for a system that is scored on nothing that two annotators saw."""


def baseline_faults(baseline: HumanBaseline, systems: list[str]) -> Iterator[str]:
    """What a saved baseline says that no run can have found."""
    if set(baseline.systems) != set(systems):
        yield "the human baseline lists other systems than the leaderboard"
    known = [value for value in baseline.annotators.values() if value is not None]
    tests = (x for own in baseline.systems.values() if own for x in (own.score, own.baseline))
    if not all(in_order(0, value, 1) for value in (*known, *tests)):
        yield "the human baseline has an impossible score"
    if not known or not in_order(baseline.value, sum(known) / len(known), baseline.value):
        yield "the human baseline is not the mean of its annotators"
