"""What a campaign finds: all that its report shows, as typed values and as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any, Literal, Self

from roughevalkit.campaigns.checks import in_order, result_faults
from roughevalkit.campaigns.humans import HumanBaseline, ReferenceAgreement, baseline_faults
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.display import Displayed
from roughevalkit.errors import InputError
from roughevalkit.explanations.excerpts import Excerpt
from roughevalkit.problems import quote
from roughevalkit.ranking import Agreement, PartialOrder
from roughevalkit.ranking.results import agreement_data
from roughevalkit.saved import damaged, open_saved
from roughevalkit.scoring.inputs_read import InputRead
from roughevalkit.scoring.result import Range, Result, Scores, flatten

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
Verdict = Literal["ahead", "implied", "ambiguity", "unproven", "data", "equal", "coverage", "few"]


@dataclass(frozen=True)
class InputFile:
    """An input, with the hash that lets others check that they have the same one."""

    source: str
    sha256: str | None
    """Of the content, unpacked. None for what was given in memory."""


@dataclass(frozen=True)
class Member(InputFile):
    """One input of an ensemble."""

    system: str | None = None
    """Its name on the leaderboard, if it also takes part alone."""


@dataclass(frozen=True)
class WideChoice:
    """An open choice, and by how much (`width`) a bound moves if it alone goes the other way."""

    file: str
    sentence: str
    width: float
    best_items: str
    worst_items: str


@dataclass(frozen=True, kw_only=True)
class SystemDetails:
    """What is known of a system beside its scores."""

    source: str
    sha256: str | None
    coverage: float | None
    """The share of the reference's sentences that the system has."""
    grain: float | None
    """The mean number of undecided items in an alternative. None with no choice."""
    pooled: float
    """The measure when the items of all alternatives are counted at once."""
    intervals: Mapping[str, tuple[float, float]]
    """Sampling intervals of `worst`, `expected`, `top`, `best` and `pooled`."""
    widest: tuple[WideChoice, ...]
    members: tuple[Member, ...] = ()
    """The inputs of an ensemble. Empty for any other system."""

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        return {"members": (), **data}


@dataclass(frozen=True)
class Duel:
    """Two systems. If one is ahead, it is the first; otherwise that is the one listed higher."""

    first: str
    second: str
    support: float | None
    against: float | None
    """The shares of the resamples that put the first ahead, and the second. None for a pair that
    was never compared."""
    verdict: Verdict
    """`ahead`: the support reaches the threshold. `implied`: ahead only through other systems.
    Not separated: by `ambiguity`, for too little `data`, because the scores are `equal`, or
    because their `coverage` differs under `missing="skip"`. `ambiguity` is said only where some
    resolution ties or reverses the pair. It is `unproven` where none was found, and yet the first
    was not proven to be ahead under all. `few`: they differ on too few units for any verdict."""
    difference: float | None = None
    """The first's score less the second's, by the score that lists the systems."""
    interval: tuple[float, float] | None = None
    """The paired sampling interval of the difference, which lies on one side of 0 if the verdict
    is `ahead`, or ends at 0 if that took a proof under one reference.
    Where bounds vote, it takes in every resolution. None with too `few` units."""
    p: float | None = None
    """Two-sided. Under the `simultaneous` test, it allows for the number of pairs."""
    borderline: bool = False
    """Another seed may well give the other verdict, even with the resamples that were added."""
    resamples: int | None = None
    """The number that judged this pair: more than was asked for, if the verdict was close."""
    differing: int | None = None
    """The units (sentences or tasks) on which the two score differently. With under
    `Campaign.units_needed`, no result could reach the confidence, and the verdict is `few`."""

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        defaults = {own.name: own.default for own in fields(Duel) if own.default is not MISSING}
        # Earlier versions saved a support of 0 for a pair that they never compared.
        uncompared = ("support", "against") if data["verdict"] == "coverage" else ()
        return {**defaults, **data, **{key: data[key] or None for key in uncompared}}


@dataclass(frozen=True)
class Nesting:
    """The bounds of `inner` lie within those of `outer`."""

    inner: str
    outer: str
    more_decided: float
    """The inner system's share of decided items, less the outer's."""
    right_lost: int
    """The right items that the outer system offers, less those of the inner."""


class Standings(Displayed):
    """What a campaign has, whether it scores annotations or reads a table of scores."""

    signature: str
    systems: Mapping[str, Any]
    confident: PartialOrder
    threshold: float
    duels: tuple[Duel, ...]
    units_needed: int | None
    title: str | None
    unit = "sentence"
    """What the test samples."""

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Open a saved campaign."""
        found = open_saved(cls, data, "campaign")
        if fault := next(found._faults(), None):
            raise damaged("campaign", fault)
        return found

    def _faults(self) -> Iterator[str]:
        """What a saved campaign says that no run can have found."""
        raise NotImplementedError

    @cached_property
    def _duels(self) -> dict[frozenset[str], Duel]:
        return {frozenset((duel.first, duel.second)): duel for duel in self.duels}

    def duel(self, one: str, other: str) -> Duel:
        """The verdict on two systems, given in either order."""
        return self._duels[frozenset((one, other))]

    def support(self, better: str, worse: str) -> float:
        """The share of the resamples that put one ahead of the other. NaN if never compared."""
        duel = self.duel(better, worse)
        found = duel.support if duel.first == better else duel.against
        return math.nan if found is None else found

    @cached_property
    def places(self) -> dict[str, tuple[int, int]]:
        """Each system's best and worst place in any ranking that keeps the confident order."""
        ahead = self.confident.over(self.systems).matrix()
        best, worst = 1 + ahead.sum(axis=0), len(ahead) - ahead.sum(axis=1)
        return dict(zip(self.systems, zip(best.tolist(), worst.tolist(), strict=True), strict=True))


@dataclass(frozen=True)
class Examples:
    """Some places where a system is wrong and its `rival` right."""

    rival: str
    """The system listed first or, for that one, the second."""
    excerpts: tuple[Excerpt, ...]
    command: str | None
    """Lists all their differences. None for an ensemble, and for inputs that are no files."""


@dataclass(frozen=True, kw_only=True)
class Campaign(Standings):
    """What `campaign` finds."""

    signature: str
    settings: CampaignSettings
    references: tuple[InputFile, ...]
    sentences: int
    warnings: tuple[str, ...]
    systems: Mapping[str, Result]
    """The leaderboard, from the top. With folders, each result's `files` are the subcorpora."""
    details: Mapping[str, SystemDetails]
    failures: Mapping[str, str]
    """The systems that could not be scored, with their errors."""
    certain: PartialOrder
    """On this corpus, a system is ahead if it is proven to be so under every resolution."""
    confident: PartialOrder
    """A system is ahead if it is so in enough of the resamples: see `threshold`."""
    threshold: float
    """The support that puts a system ahead: `settings.support_needed`, or more if that gave a
    cycle. The `simultaneous` test asks for more than support."""
    duels: tuple[Duel, ...]
    nested: tuple[Nesting, ...]
    subcorpora: Mapping[str, Agreement] = field(default_factory=dict)
    """The confident order against each subcorpus's order by expected score."""
    given_order: Agreement | None = None
    other_layer_warnings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Those of each system's warnings that do not bear on the ranked layer."""
    agreement: ReferenceAgreement | None = None
    human_baseline: HumanBaseline | None = None
    """Both are for a reference with several annotators."""
    units_needed: int | None = None
    """The fewest units that two systems must differ on to get a verdict. None if `one-sided`."""
    title: str | None = None
    examples: Mapping[str, Examples] = field(default_factory=dict)
    secret: bool = False
    """Whether all that quotes the test set is left out, as `examples=0` asks."""

    def __repr__(self) -> str:
        return f"<Campaign of {len(self.systems)} systems on {self.settings.layer}>"

    def scores(self, system: str) -> Scores:
        """A system's figures on the chosen layer."""
        return self.systems[system].layers[self.settings.layer]

    def range(self, system: str) -> Range:
        """A system's bounds on the chosen layer and measure."""
        return self.scores(system).measures[self.settings.measure]

    @property
    def resamples_used(self) -> int:
        """The most that any pair got."""
        return (
            max((duel.resamples or 0 for duel in self.duels), default=0) or self.settings.resamples
        )

    def to_frame(self) -> pd.DataFrame:
        """The leaderboard, with one row per system."""
        import pandas as pd

        return pd.DataFrame([leaderboard_row(self, name) for name in self.systems])

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        orders = {"certain": self.certain, "confident": self.confident}
        return {
            "schema": SCHEMA,
            "title": self.title,
            "secret": self.secret,
            "signature": self.signature,
            **asdict(self.settings),
            "references": list(map(asdict, self.references)),
            "sentences": self.sentences,
            "inputs": [{"system": name, **asdict(own)} for name, own in inputs_read(self)],
            "warnings": list(self.warnings),
            "other_layer_warnings": {
                name: list(own) for name, own in self.other_layer_warnings.items()
            },
            "failures": dict(self.failures),
            "order": {
                **{name: list(map(list, order.pairs())) for name, order in orders.items()},
                "threshold": self.threshold,
            },
            "duels": list(map(_as_data, self.duels)),
            "places": {name: list(own) for name, own in self.places.items()},
            "resamples_used": self.resamples_used,
            "units_needed": self.units_needed,
            "nested": list(map(asdict, self.nested)),
            "subcorpora": {name: agreement_data(found) for name, found in self.subcorpora.items()},
            "given_order": self.given_order and agreement_data(self.given_order),
            "agreement": _as_data(self.agreement),
            "human_baseline": _as_data(self.human_baseline),
            "leaderboard": list(self.systems),
            "systems": {name: result.to_dict() for name, result in self.systems.items()},
            "details": {name: _details(details) for name, details in self.details.items()},
            "examples": {name: _as_data(own) for name, own in self.examples.items()},
        }

    def _faults(self) -> Iterator[str]:
        return _contradictions(self)

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        data = {"average": "items", "test": "one-sided", "units_needed": None, **data}
        return {
            "other_layer_warnings": {},
            "agreement": None,
            "human_baseline": None,
            "title": None,
            "examples": {},
            "secret": False,
            **saved_ranking(data, SCHEMA, CampaignSettings, ("systems", "details")),
        }


def saved_ranking(
    data: Mapping[str, Any], schema: int, settings: Any, by_system: Iterable[str]
) -> dict[str, Any]:
    """The fields of a saved campaign of either kind. Those `by_system` get the systems' order."""
    if data["schema"] != schema:
        raise InputError(f"campaign has schema {data['schema']!r}; upgrade roughevalkit")
    names, order = data["leaderboard"], data["order"]
    return {
        **data,
        **{key: {name: data[key][name] for name in names} for key in by_system},
        **{key: PartialOrder.from_pairs(order[key], names) for key in ("certain", "confident")},
        "threshold": order["threshold"],
        # Settings check themselves, and a seed may be larger than any count.
        "settings": settings(**{own.name: data[own.name] for own in fields(settings)}),
    }


def _contradictions(campaign: Campaign) -> Iterator[str]:
    """What a saved campaign says that no run can have found."""
    names = list(campaign.systems)
    if not names or campaign.sentences < 0:
        yield "there is no system or no sentence"
    for name in names:
        own = campaign.details[name]
        for fault in result_faults(campaign.systems[name], campaign.settings):
            yield f"{quote(name)} {fault}"
        if campaign.settings.score not in own.intervals:
            yield f"{quote(name)} lacks its sampling interval"
        shares = [*own.intervals.values(), (own.pooled,), (own.coverage or 0,)]
        if not all(in_order(0, *ends, 1) for ends in shares):
            yield f"{quote(name)} has an impossible interval, pooled score or coverage"
        if any(
            member.system not in (None, *names) or member.system == name for member in own.members
        ):
            yield f"a member of {quote(name)} is no other system on the leaderboard"
    for name, shown in campaign.examples.items():
        if len({name, shown.rival} & set(names)) != 2:
            yield f"the examples of {quote(name)} are not about two systems on the leaderboard"
        if any(len(own.given) != 1 for own in shown.excerpts):
            yield f"an example of {quote(name)} has not exactly one given analysis"
    if campaign.human_baseline:
        yield from baseline_faults(campaign.human_baseline, names)
    yield from order_faults(campaign, campaign.settings.support_needed)
    if any({pair.inner, pair.outer} - set(names) for pair in campaign.nested):
        yield "nested bounds name a system that is not on the leaderboard"
    for found in (*campaign.subcorpora.values(), campaign.given_order or Agreement(0, 0, 0)):
        if not (0 <= found.discordant <= found.concordant + found.discordant <= found.comparable):
            yield "an agreement has impossible counts"


def order_faults(campaign: Standings, support_needed: float) -> Iterator[str]:
    """Where a saved campaign's duels and its order contradict each other."""
    names = list(campaign.systems)
    if campaign.threshold < support_needed:
        yield "the threshold is below the confidence"
    pairs = sorted(sorted((duel.first, duel.second)) for duel in campaign.duels)
    if pairs != sorted(map(sorted, combinations(names, 2))):
        yield "the duels are not those of the systems on the leaderboard"
    ahead = {(d.first, d.second) for d in campaign.duels if d.verdict in ("ahead", "implied")}
    if ahead != set(campaign.confident.pairs()):
        yield "the confident order differs from the verdicts of the duels"
    for duel in campaign.duels:
        pair = f"{quote(duel.first)} against {quote(duel.second)}"
        needed = campaign.threshold if duel.verdict == "ahead" else 0
        support, against = duel.support or 0, duel.against or 0
        if not (in_order(needed, support, 1 - against) and against >= 0):
            yield f"the support of {pair} is impossible"
        if not (in_order(0, duel.p or 0, 1) and in_order(*duel.interval or (0, 0))):
            yield f"the p or the interval of {pair} is impossible"


def inputs_read(campaign: Campaign) -> list[tuple[str | None, InputRead]]:
    """How the references were read, under the name None, and then each system."""
    read = [(name, own) for name, result in campaign.systems.items() for own in result.inputs]
    references: dict[str, InputRead] = {}
    for own in (own for _, own in read if own.side == "reference"):
        # A system that skips files is compared with only a part of the reference.
        key = repr((own.source, own.annotator, own.format, own.layout))
        references[key] = max(references.get(key, own), own, key=lambda x: x.sentences)
    return [
        *((None, own) for own in references.values()),
        *((name, own) for name, own in read if own.side != "reference"),
    ]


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
        **_beside_baseline(campaign.human_baseline, name),
        **dict(zip(("best_place", "worst_place"), campaign.places[name], strict=True)),
    }


def _beside_baseline(baseline: HumanBaseline | None, name: str) -> dict[str, float | None]:
    if baseline is None:
        return {}
    own = baseline.systems[name]
    return {
        "same_test_score": own.score if own else None,
        "human_baseline": own.baseline if own else None,
    }


def _details(details: SystemDetails) -> dict[str, Any]:
    """Only an ensemble has the key `members`."""
    return {key: own for key, own in _as_data(details).items() if own or key != "members"}


def _as_data(
    record: Examples | Duel | SystemDetails | ReferenceAgreement | HumanBaseline | None,
) -> Any:
    """With lists in place of tuples, as JSON has them."""
    return record and json.loads(json.dumps(asdict(record)))
