"""Scores files that have been read and aligned once under each setting of a pruning option."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import chain
from typing import Any

from roughevalkit.arrays import count
from roughevalkit.errors import OptionError
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.rough.classes import ratio
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.result import Result, Scores
from roughevalkit.scoring.running_total import PortionTotal, RunningTotal
from roughevalkit.scoring.summary import summarise
from roughevalkit.scoring.sweep_result import Over, Sweep, SweepRow
from roughevalkit.scoring.totals import Totals, collect
from roughevalkit.scoring.walked_block import WalkedBlock

# Each runs from the least that can be kept to everything.
_USUAL_SETTINGS: dict[str, tuple[float, ...]] = {
    "threshold": (0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.001, 0),
    "top-k": (1, 2, 3, 4, 5, 10, 20, 50, 100, MOST_ALTERNATIVES),
    "mass": (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 1),
}


@dataclass(frozen=True)
class Plan:
    over: Over
    settings: tuple[float, ...]
    is_usual: bool
    """Whether the settings are ours, so that those past what the data has can be left out."""
    options: Options
    wanted: Sequence[str]

    @classmethod
    def of(
        cls, over: Over, at: Iterable[Any] | None, options: Options, wanted: Sequence[str]
    ) -> Plan:
        plan = cls(over, _USUAL_SETTINGS[over], at is None, options, wanted)
        if getattr(options, plan.option) is not None:
            raise OptionError(f"{plan.option} is what the sweep varies; list its values with --at")
        given = list(plan.settings if at is None else at)
        if not given or any(value is None for value in given):
            raise OptionError(f"at is {given}; give one number or more")
        checked = (getattr(plan.options_at(value), plan.option) for value in given)
        return replace(plan, settings=tuple(dict.fromkeys(checked)))

    @property
    def option(self) -> str:
        return self.over.replace("-", "_")

    def options_at(self, setting: float) -> Options:
        return replace(self.options, **dict[str, Any]({self.option: setting}))


@dataclass(frozen=True)
class SetSizes:
    """What a layer's mean set size is counted from. It adds up over blocks and files."""

    rivals: int = 0
    """The alternatives that are kept, but for one in each choice."""
    items: int = 0
    """The decided items and the choices, before pruning."""
    sentences: int = 0
    has_lists: int = 0
    by_token: int = 0
    """Above 0 where each token gets one item."""
    tags: int = 0
    tokens: int = 0
    """Where tags are offered token by token: those that are kept, O included, and the tokens."""

    @classmethod
    def of(cls, pipeline: Pipeline, block: MatchedBlock) -> SetSizes:
        here = slice(block.sentences.before, block.sentences.before + len(block.sentences))
        layers = [file.layers[block.name] for file in pipeline.hyps if block.name in file.layers]
        has_lists = len(pipeline.hyps) == 1 and any(x.alternatives.has_lists for x in layers)
        rivals = len(block.hyp.choice) - block.hyp.choices
        sentences = int(pipeline.aligned.scored[here].sum())
        tags = block.tags_and_tokens() if isinstance(block, WalkedBlock) else (0, 0)
        return cls(rivals, block.sets, sentences, has_lists, block.rules.rates == "word", *tags)

    def __add__(self, other: SetSizes) -> SetSizes:
        return SetSizes(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def mean(self, scores: Scores) -> tuple[float | None, str]:
        """Also gives what it is the mean over."""
        if "mean_set_size" in scores.statistics:
            return scores.statistics["mean_set_size"], "example"
        if self.tokens:
            return ratio(self.tags, self.tokens), "token"
        if self.has_lists:
            return ratio(self.sentences + self.rivals, self.sentences), "sentence"
        unit = "token" if self.by_token else "annotation"
        return ratio(self.items + self.rivals, self.items), unit


Swept = list[tuple[Totals, dict[str, SetSizes]]]
"""By setting, what one pair of files adds."""


def sweep_file(pipeline: Pipeline, plan: Plan) -> Swept:
    """What is kept only grows, so a setting that keeps as much as the widest equals it."""
    *narrower, widest = sorted(plan.settings, reverse=plan.over == "threshold")
    everything = _collected(pipeline.pruning(plan.option, widest), plan.wanted)
    depth = _deepest_list(pipeline) if plan.over == "top-k" else 0
    found = {}
    for setting in narrower:
        found[setting] = _collected(pipeline.pruning(plan.option, setting), plan.wanted)
        # A later entry of a list may add no alternative, and still add weight to one.
        if found[setting][1] == everything[1] and setting >= depth:
            break
    return [found.get(setting, everything) for setting in plan.settings]


def _deepest_list(pipeline: Pipeline) -> int:
    """At least the entries of the longest n-best list, which may be one of files."""
    known = (layer.alternatives for file in pipeline.hyps for layer in file.layers.values())
    lists = (count(own.choice, 1).max() for own in known if own.has_lists)
    return int(max([len(pipeline.hyps), *lists]))


def _collected(pipeline: Pipeline, wanted: Sequence[str]) -> tuple[Totals, dict[str, SetSizes]]:
    sizes: dict[str, SetSizes] = {}

    def add(pipeline: Pipeline, block: MatchedBlock) -> None:
        sizes[block.name] = sizes.get(block.name, SetSizes()) + SetSizes.of(pipeline, block)

    return collect(pipeline, add, wanted=wanted), sizes


def _added(
    parts: Iterable[Swept], running: Sequence[RunningTotal | PortionTotal]
) -> list[dict[str, SetSizes]]:
    sizes: list[dict[str, SetSizes]] = [{} for _ in running]
    for part in parts:
        for total, known, (totals, own_sizes) in zip(running, sizes, part, strict=True):
            total.add(totals)
            known |= {name: known.get(name, SetSizes()) + x for name, x in own_sizes.items()}
    return sizes


def add_swept_portions(parts: Iterator[Swept]) -> Swept:
    first = next(parts)
    running = [PortionTotal() for _ in first]
    sizes = _added(chain([first], parts), running)
    return [(own.total(), known) for own, known in zip(running, sizes, strict=True)]


def conclude(files: Iterable[Swept], plan: Plan, measure: str, signature: str, log: Log) -> Sweep:
    logs = [Log() for _ in plan.settings]
    for own in logs:
        own.absorb(log)
    running = list(map(RunningTotal, logs))
    sizes = _added(files, running)

    rows: list[SweepRow] = []
    results: dict[float, Result] = {}
    for setting, total, known in zip(plan.settings, running, sizes, strict=True):
        whole = total.total()
        whole.check_layers(plan.wanted)
        result = results[setting] = summarise(whole, {}, plan.options_at(setting), "", plan.wanted)
        means = {name: known[name].mean(scores) for name, scores in result.layers.items()}
        rows.append(SweepRow(setting, {name: x[0] for name, x in means.items()}, result.layers))
    while (
        plan.is_usual and len(rows) > 1 and replace(rows[-1], setting=rows[-2].setting) == rows[-2]
    ):
        rows.pop()
    # Warnings are those of the setting that keeps most, since the others see only a part of that.
    widest = results[min(results) if plan.over == "threshold" else max(results)]
    return Sweep(
        signature=f"{signature}|over:{plan.over}",
        over=plan.over,
        measure=measure,
        set_units={name: unit for name, (_, unit) in means.items()},
        rows=tuple(rows),
        warnings=widest.warnings,
        notes=widest.notes,
        settings=widest.settings,
        inputs=widest.inputs,
    )
