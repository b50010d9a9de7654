"""What a campaign finds: all that its report shows, as typed values and as JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from roughevalkit.campaigns.checks import first_fault
from roughevalkit.campaigns.settings import Settings
from roughevalkit.errors import InputError, RoughEvalError
from roughevalkit.ranking import Agreement, PartialOrder
from roughevalkit.scoring.result import Range, Result, Scores, flatten

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
Verdict = Literal["ahead", "implied", "ambiguity", "data", "equal", "coverage"]
_Record = TypeVar("_Record")


@dataclass(frozen=True)
class File:
    source: str
    sha256: str | None
    """Of the content, unpacked. None for what was given in memory."""


@dataclass(frozen=True)
class WideChoice:
    file: str
    sentence: str
    width: float
    best_items: str
    worst_items: str


@dataclass(frozen=True, kw_only=True)
class Details:
    """What is known of a system beside its scores."""

    source: str
    sha256: str | None
    coverage: float | None
    """The share of the reference's sentences that the system has."""
    grain: float | None
    """The mean number of undecided items in an alternative. None with no choice."""
    pooled: float
    """The measure of the pooled counts."""
    intervals: Mapping[str, tuple[float, float]]
    """Sampling intervals of `worst`, `expected`, `top`, `best` and `pooled`."""
    widest: tuple[WideChoice, ...]


@dataclass(frozen=True)
class Duel:
    """Two systems. If one is ahead, it is the first; otherwise that is the one listed higher."""

    first: str
    second: str
    support: float
    against: float
    """The shares of the resamples that put the first ahead, and the second."""
    verdict: Verdict
    """`ahead`: the support reaches the threshold. `implied`: ahead only through other systems.
    Not separated: by `ambiguity`, for too little `data`, because the scores are `equal`, or
    because their `coverage` differs under `missing="skip"`."""


@dataclass(frozen=True)
class Nesting:
    """The bounds of `inner` lie within those of `outer`."""

    inner: str
    outer: str
    more_decided: float
    """The inner system's share of decided items, less the outer's."""
    right_lost: int
    """The right items that the outer system offers, less those of the inner."""


@dataclass(frozen=True, kw_only=True)
class Campaign:
    signature: str
    settings: Settings
    references: tuple[File, ...]
    sentences: int
    warnings: tuple[str, ...]
    systems: Mapping[str, Result]
    """The leaderboard, from the top. With folders, each result's `files` are the subcorpora."""
    details: Mapping[str, Details]
    failures: Mapping[str, str]
    """The systems that could not be scored, with their errors."""
    certain: PartialOrder
    confident: PartialOrder
    threshold: float
    """The larger of α* and the confidence."""
    duels: tuple[Duel, ...]
    nested: tuple[Nesting, ...]
    subcorpora: Mapping[str, Agreement] = field(default_factory=dict)
    """The confident order against each subcorpus's order by expected score."""
    given_order: Agreement | None = None

    def __repr__(self) -> str:
        return f"<Campaign of {len(self.systems)} systems on {self.settings.layer}>"

    def scores(self, system: str) -> Scores:
        """A system's figures on the chosen layer."""
        return self.systems[system].layers[self.settings.layer]

    def range(self, system: str) -> Range:
        """A system's bounds on the chosen layer and measure."""
        return self.scores(system).measures[self.settings.measure]

    @cached_property
    def _support(self) -> dict[tuple[str, str], float]:
        forward = {(duel.first, duel.second): duel.support for duel in self.duels}
        return forward | {(duel.second, duel.first): duel.against for duel in self.duels}

    def support(self, better: str, worse: str) -> float:
        """The share of the resamples that put one system ahead of another."""
        return self._support[better, worse]

    def to_frame(self) -> pd.DataFrame:
        """The leaderboard, with one row per system."""
        import pandas as pd

        return pd.DataFrame([leaderboard_row(self, name) for name in self.systems])

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        orders = {"certain": self.certain, "confident": self.confident}
        return {
            "schema": SCHEMA,
            "signature": self.signature,
            **asdict(self.settings),
            "references": list(map(asdict, self.references)),
            "sentences": self.sentences,
            "warnings": list(self.warnings),
            "failures": dict(self.failures),
            "order": {
                **{name: list(map(list, order.pairs())) for name, order in orders.items()},
                "threshold": self.threshold,
            },
            "duels": list(map(asdict, self.duels)),
            "nested": list(map(asdict, self.nested)),
            "subcorpora": {name: _agreement(found) for name, found in self.subcorpora.items()},
            "given_order": self.given_order and _agreement(self.given_order),
            "leaderboard": list(self.systems),
            "systems": {name: result.to_dict() for name, result in self.systems.items()},
            "details": {name: _details(details) for name, details in self.details.items()},
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Campaign:
        """Open a saved campaign."""
        try:
            if data["schema"] != SCHEMA:
                raise InputError(f"campaign has schema {data['schema']!r}; upgrade roughevalkit")
            names, order, given = data["leaderboard"], data["order"], data["given_order"]
            found = cls(
                signature=data["signature"],
                settings=_parse(Settings, data),
                references=tuple(_parse(File, file) for file in data["references"]),
                sentences=data["sentences"],
                warnings=tuple(data["warnings"]),
                systems={name: Result.from_dict(data["systems"][name]) for name in names},
                details={name: _parse_details(data["details"][name]) for name in names},
                failures=dict(data["failures"]),
                certain=PartialOrder.from_pairs(order["certain"], names),
                confident=PartialOrder.from_pairs(order["confident"], names),
                threshold=order["threshold"],
                duels=tuple(_parse(Duel, duel) for duel in data["duels"]),
                nested=tuple(_parse(Nesting, pair) for pair in data["nested"]),
                subcorpora={n: _parse(Agreement, x) for n, x in data["subcorpora"].items()},
                given_order=None if given is None else _parse(Agreement, given),
            )
        except RoughEvalError as fault:
            raise InputError(getattr(fault, "message", str(fault))) from None
        except (KeyError, TypeError, AttributeError, ValueError) as fault:
            raise InputError(f"not a saved result of `campaign`: {fault!r}") from None
        if damage := first_fault(found):
            raise InputError(f"saved campaign is damaged: {damage}; run the campaign again")
        return found


def leaderboard_row(campaign: Campaign, name: str) -> dict[str, Any]:
    details, order = campaign.details[name], campaign.confident
    low, high = details.intervals[campaign.settings.score]
    return {
        "system": name,
        "layer": campaign.settings.layer,
        "ahead_of": sum(order.precedes(name, other) for other in campaign.systems),
        "behind": sum(order.precedes(other, name) for other in campaign.systems),
        **asdict(campaign.range(name)),
        "pooled": details.pooled,
        "sampling_low": low,
        "sampling_high": high,
        "sentence_coverage": details.coverage,
        **flatten(campaign.scores(name)),
    }


def _agreement(found: Agreement) -> dict[str, Any]:
    measures = {"cr": found.cr, "cp": found.cp}
    return {name: x if x == x else None for name, x in measures.items()} | asdict(found)


def _details(details: Details) -> dict[str, Any]:
    intervals = {name: list(ends) for name, ends in details.intervals.items()}
    return asdict(details) | {"intervals": intervals, "widest": list(map(asdict, details.widest))}


def _parse_details(data: Mapping[str, Any]) -> Details:
    intervals = {name: (low, high) for name, (low, high) in data["intervals"].items()}
    widest = tuple(_parse(WideChoice, choice) for choice in data["widest"])
    return _parse(Details, {**data, "intervals": intervals, "widest": widest})


def _parse(kind: type[_Record], data: Mapping[str, Any]) -> _Record:
    """Keys that a later version adds are passed over."""
    return kind(**{own.name: data[own.name] for own in fields(kind)})  # type: ignore[arg-type]
