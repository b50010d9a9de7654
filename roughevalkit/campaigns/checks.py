"""Checks a campaign that comes from a file, which may have been edited or damaged."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from functools import cache
from itertools import combinations
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints

from roughevalkit.campaigns.settings import Settings
from roughevalkit.problems import quote
from roughevalkit.ranking import Agreement
from roughevalkit.scoring.result import Scores

if TYPE_CHECKING:
    from roughevalkit.campaigns.campaign import Campaign

_ROUNDING = 1e-9
_LARGEST = 2**63
_NAMES = {str: "a text", bool: "true or false", int: "a whole number", float: "a number"}


def first_fault(campaign: Campaign) -> str | None:
    """What `campaign` cannot have written. Values are compared only once their types are right."""
    mistyped = _mistyped(campaign, type(campaign), "campaign")
    return next(mistyped, None) or next(_contradictions(campaign), None)


@cache
def _fields(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _mistyped(value: Any, hint: Any, place: str) -> Iterator[str]:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is UnionType:
        if value is not None:
            (kind,) = set(parts) - {NoneType}
            yield from _mistyped(value, kind, place)
    elif origin is Literal:
        if value not in parts:
            yield f"{place} is not one of {', '.join(parts)}"
    elif origin is tuple:
        for number, member in enumerate(value):
            yield from _mistyped(member, parts[0], f"{place}[{number}]")
    elif origin is Mapping:
        for key, member in value.items():
            yield from _mistyped(key, parts[0], f"a name in {place}")
            yield from _mistyped(member, parts[1], f"{place}[{quote(str(key))}]")
    elif not _fits(value, hint):
        yield f"{place} is not {_NAMES.get(hint, 'a record')}"
    # Settings check themselves, and a seed may be larger than any count.
    elif is_dataclass(value) and hint is not Settings:
        for name, kind in _fields(hint).items():
            yield from _mistyped(getattr(value, name), kind, f"{place}.{name}")


def _fits(value: Any, kind: type) -> bool:
    if kind is int:
        return type(value) is int and abs(value) < _LARGEST
    if kind is float:
        return type(value) is not bool and isinstance(value, int | float) and abs(value) < _LARGEST
    return isinstance(value, kind)


def _in_order(*values: float) -> bool:
    return all(a <= b + _ROUNDING for a, b in combinations(values, 2))


def _contradictions(campaign: Campaign) -> Iterator[str]:
    names = list(campaign.systems)
    if not names or campaign.sentences < 0:
        yield "there is no system or no sentence"
    for name in names:
        for fault in _system_faults(campaign, name):
            yield f"{quote(name)} {fault}"
    if campaign.threshold < campaign.settings.confidence:
        yield "the threshold is below the confidence"
    pairs = sorted(sorted((duel.first, duel.second)) for duel in campaign.duels)
    if pairs != sorted(map(sorted, combinations(names, 2))):
        yield "the duels are not those of the systems on the leaderboard"
    ahead = {(d.first, d.second) for d in campaign.duels if d.verdict in ("ahead", "implied")}
    if ahead != set(campaign.confident.pairs()):
        yield "the confident order differs from the verdicts of the duels"
    for duel in campaign.duels:
        needed = campaign.threshold if duel.verdict == "ahead" else 0
        if not (_in_order(needed, duel.support, 1 - duel.against) and duel.against >= 0):
            yield f"the support of {quote(duel.first)} against {quote(duel.second)} is impossible"
    if any({pair.inner, pair.outer} - set(names) for pair in campaign.nested):
        yield "nested bounds name a system that is not on the leaderboard"
    for found in (*campaign.subcorpora.values(), campaign.given_order or Agreement(0, 0, 0)):
        if not (0 <= found.discordant <= found.concordant + found.discordant <= found.comparable):
            yield "an agreement has impossible counts"


def _system_faults(campaign: Campaign, name: str) -> Iterator[str]:
    result, details, settings = campaign.systems[name], campaign.details[name], campaign.settings
    if not isinstance(settings.layer, str) or settings.layer not in result.layers:
        yield f"has no layer {quote(str(settings.layer))}"
    for layers in (result.layers, *result.files.values()):
        for layer_name, layer in layers.items():
            for scores in (layer, *layer.labels.values(), *layer.arguments.values()):
                if not isinstance(settings.measure, str) or settings.measure not in scores.measures:
                    yield f"has no measure {quote(str(settings.measure))}"
                if not _is_possible(scores):
                    yield f"has impossible figures in the layer {quote(layer_name)}"
    if settings.score not in details.intervals:
        yield "lacks its sampling interval"
    shares = [*details.intervals.values(), (details.pooled,), (details.coverage or 0,)]
    if not all(_in_order(0, *own, 1) for own in shares):
        yield "has an impossible interval, pooled score or coverage"


def _is_possible(scores: Scores) -> bool:
    counts, decision, alpha_tp = scores.counts, scores.decision, scores.alpha_tp
    for name, found in scores.measures.items():
        low, high = (found.best, found.worst) if name == "error" else (found.worst, found.best)
        ends = (low, high) if scores.exact else (0, 1)
        middles = (_in_order(ends[0], x, ends[1]) for x in (found.expected, found.top))
        if not (_in_order(0, low, high, 1) and all(middles)):
            return False
    return (
        0 <= counts.matched <= min(counts.hypothesis, counts.reference)
        and 0 <= decision.matched <= decision.decided <= min(decision.classes, counts.hypothesis)
        and 0 <= alpha_tp.lower <= alpha_tp.upper
    )
