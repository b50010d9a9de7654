"""The figures of agreement. docs/agreement.md defines them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from roughevalkit.arrays import Floats, Ints
from roughevalkit.explanations.passages import Mark
from roughevalkit.rough.classes import ratio

Interval = tuple[float, float]
DISPUTES_VERSION = "disputes-1"


@dataclass(frozen=True)
class Coefficient:
    value: float | None
    interval: Interval | None = None
    reason: str | None = None
    """Why the value is undefined, if it is."""


@dataclass(frozen=True)
class Bounds:
    """A figure over all the ways to resolve open choices. With none, worst equals best."""

    worst: float | None
    best: float | None
    exact: bool = True
    """If False, these are outer bounds."""
    interval: Interval | None = None
    """Sampling error, which is another thing than the bounds."""
    reason: str | None = None
    """Why the figure is undefined, if it is."""


@dataclass(frozen=True)
class Approximation:
    """The items that all who saw their unit surely give, and those that any may give."""

    lower: int
    upper: int
    interval: Interval | None = None

    @property
    def accuracy(self) -> float | None:
        return ratio(self.lower, self.upper)


@dataclass(frozen=True)
class LabelAgreement:
    lower: int
    upper: int
    alpha: Bounds
    """Of this label against the rest."""

    @property
    def accuracy(self) -> float | None:
        return ratio(self.lower, self.upper)


@dataclass(frozen=True)
class AnnotatorAgreement:
    units: int
    """The units that this annotator and another saw."""
    items: int
    """Their pooled items there."""
    against_others: float | None
    """F against the vote of the rest. None where neither has an item."""


class PairAgreement(NamedTuple):
    annotators: tuple[str, str]
    units: int
    f: Bounds
    kappa: float | None
    kappa_reason: str | None


@dataclass(frozen=True, eq=False)
class Pairs(Sequence[PairAgreement]):
    """The pairs that share a unit, sorted. They are kept in columns, as a crowd has very many."""

    names: Sequence[str]
    first: Ints
    second: Ints
    units: Ints
    worst: Floats
    best: Floats
    """NaN where neither annotator has an item."""
    exact: Any
    kappa: Floats
    """NaN where it is undefined."""
    kappa_reason: str
    """Why, for those."""

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, index: Any) -> Any:
        rows = list(self._rows(np.atleast_1d(np.arange(len(self))[index])))
        return rows if isinstance(index, slice) else rows[0]

    def __iter__(self) -> Iterator[PairAgreement]:
        return self._rows(slice(None))

    def at(self, positions: Ints) -> list[PairAgreement]:
        return list(self._rows(positions))

    def _rows(self, rows: Any) -> Iterator[PairAgreement]:
        columns = self.first, self.second, self.units, self.worst, self.best, self.exact, self.kappa
        for a, b, units, worst, best, exact, kappa in zip(
            *(x[rows].tolist() for x in columns), strict=True
        ):
            f = Bounds(worst, best, exact) if worst == worst else _NO_ITEMS
            defined = (kappa, None) if kappa == kappa else (None, self.kappa_reason)
            yield PairAgreement((self.names[a], self.names[b]), units, f, *defined)


_NO_ITEMS = Bounds(None, None, reason="neither annotator has an item on the units that both saw")


class Confusion(NamedTuple):
    """Where one annotator has the label `first`, another has `second`."""

    first: str
    second: str
    """A label, or "(nothing)", "(other span)", "(other head)" or "(other details)"."""
    times: int
    """Counted once for each pair of annotators."""


@dataclass(frozen=True, eq=False)
class Documents:
    """In columns, the documents or sentences that two or more annotators saw."""

    file: Sequence[str]
    name: Sequence[str]
    annotators: Ints
    lower: Ints
    upper: Ints
    f: Floats
    """Over all pairs of annotators, at a random pick where choices are open. NaN with no item."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LayerAgreement:
    unit: str
    """What `units` counts: "document", or "word" where each word gets a rating."""
    units: int
    """Those that two or more annotators saw."""
    f: Bounds
    """F of the counts of all pairs together."""
    approximation: Approximation
    alpha: Bounds
    fleiss: Coefficient
    ac1: Coefficient
    pairs: Pairs
    labels: Mapping[str, LabelAgreement]
    annotators: Mapping[str, AnnotatorAgreement]
    confusions: Sequence[Confusion]
    """The commonest first."""
    documents: Documents


class Reading(NamedTuple):
    """One alternative of a dispute."""

    text: str
    """Its items in words, such as `PER [Ana Silva]`, or "(nothing)"."""
    voters: tuple[str, ...]
    share: float
    """Of the votes. An annotator who leaves a choice open shares their vote out."""
    marks: tuple[Mark, ...]


class Dispute(NamedTuple):
    id: str
    """The same whenever these annotations are read, in whichever order."""
    layer: str
    file: str
    document: str
    passage: str
    """The disputed words and some around them. Blank for a table, which has no words."""
    start: int
    end: int
    """The disputed characters of the passage."""
    readings: tuple[Reading, ...]
    """The heaviest first."""


def letters() -> Iterator[str]:
    """The names of a dispute's alternatives: A to Z, then AA, AB and so on."""
    return ("".join(own) for length in count(1) for own in product(ascii_uppercase, repeat=length))
