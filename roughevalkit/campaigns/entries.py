"""Scores one system, and keeps what resampling needs of it."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from roughevalkit.campaigns.annotators import Annotators
from roughevalkit.campaigns.baseline import LeaveOneOut
from roughevalkit.campaigns.campaign import WideChoice
from roughevalkit.campaigns.mistakes import Mistakes
from roughevalkit.campaigns.one_reference.dependence import Dependence, dependence_of
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.errors import InputError
from roughevalkit.explanations.picks import LayerPicks
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.rough.classes import ratio
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.file_means import FileMeans
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.result import Result
from roughevalkit.scoring.summary import layer_warnings, summarise
from roughevalkit.scoring.totals import Totals, collect

WIDEST_SHOWN = 5


@dataclass(frozen=True, eq=False)
class SentenceOutcomes:
    """One file's outcomes on the chosen layer, a row per sentence."""

    outcomes: Outcomes
    extra_ids: Sequence[str]
    """The last rows: sentences that are known by their ids, and that the reference lacks."""
    dependence: Sequence[Dependence]
    """By block, how the outcomes depend on the resolution of the reference."""
    undecided: int
    alternatives: int
    """The items in choices, and the alternatives that have any."""
    is_abridged: bool
    """Whether a few alternatives stand for a long run of tags, and so show no grain."""

    @classmethod
    def of(cls, pipeline: Pipeline, block: MatchedBlock) -> SentenceOutcomes:
        known = len(pipeline.aligned.covered) - block.sentences.before
        return cls(
            block.solved.outcomes,
            block.sentences.ids[max(known, 0) :],
            [dependence_of(block)],
            len(block.hyp.item),
            int(np.count_nonzero(block.hyp.sizes)),
            bool(block.unsettled("hypothesis").any()),
        )

    @classmethod
    def concat(cls, parts: Sequence[SentenceOutcomes]) -> SentenceOutcomes:
        """Of the blocks or the portions of one file, in order."""
        return cls(
            Outcomes.concat([own.outcomes for own in parts]),
            [name for own in parts for name in own.extra_ids],
            [block for own in parts for block in own.dependence],
            sum(own.undecided for own in parts),
            sum(own.alternatives for own in parts),
            any(own.is_abridged for own in parts),
        )


@dataclass(frozen=True, eq=False)
class Entry:
    result: Result
    files: Mapping[str, SentenceOutcomes]
    covered: frozenset[tuple[str, bytes]]
    """For each file of which the system has something, a byte per sentence: 1 if it has it."""
    other_layer_warnings: tuple[str, ...]
    unused_entries: frozenset[str]
    """The labels in the label map that neither this system nor the reference has."""
    widest: tuple[WideChoice, ...] = ()
    against_others: LeaveOneOut | None = None
    mistakes: Mistakes | None = None

    @property
    def grain(self) -> float | None:
        files = self.files.values()
        if any(own.is_abridged for own in files):
            return None
        return ratio(sum(own.undecided for own in files), sum(own.alternatives for own in files))


class SystemTotals:
    """Adds up one system's files, by subcorpus and as a whole."""

    def __init__(
        self, subcorpus: Mapping[str, str], options: Options, average: str, log: Log
    ) -> None:
        """`subcorpus` names the one that each file belongs to, if there are several."""
        self._subcorpus, self._options, self._log = subcorpus, options, log
        self._means = FileMeans(options) if average == "files" else None
        self._files: dict[str, list[Totals]] = {}
        self._covered: set[tuple[str, bytes]] = set()

    def add(self, file: str, totals: Totals, covered: bytes) -> None:
        self._files.setdefault(self._subcorpus.get(file, ""), []).append(totals)
        if self._means:
            self._means.add(file, totals)
        if totals.layers and 1 in covered:
            self._covered.add((file, covered))

    @cached_property
    def _parts(self) -> dict[str, Totals]:
        return {name: Totals.add(own) for name, own in self._files.items()}

    @cached_property
    def whole(self) -> Totals:
        """For when all the files have been added."""
        return Totals.add([Totals({}, self._log), *self._parts.values()])

    def entry(self, layer: str, signature: str) -> Entry:
        """With no `files` yet."""
        whole, parts = self.whole, self._parts if self._subcorpus else {}
        if layer not in whole.layers:
            raise InputError(f"none of its files is scored on the layer {layer!r}")
        # Another system may use an entry of the label map, so the campaign warns of the unused.
        result = summarise(replace(whole, unused_entries=None), parts, self._options, signature)
        on_layer = set(layer_warnings(whole, result.layers, [layer]))
        elsewhere = tuple(warning for warning in result.warnings if warning not in on_layer)
        if self._means:
            result = self._means.applied_to(result, self._subcorpus)
        unused = whole.unused_entries or frozenset()
        return Entry(result, {}, frozenset(self._covered), elsewhere, unused)


def enter(
    files: Iterable[Pipeline],
    subcorpus: Mapping[str, str],
    options: Options,
    settings: CampaignSettings,
    signature: str,
    log: Log,
    annotators: Annotators | None,
    mistakes: Mistakes | None = None,
) -> Entry:
    layer, is_mean = settings.layer, settings.average == "files"
    measure = measure_named(settings.measure, options.alpha, options.universe)
    # In a mean, each file reaches its own bounds, and so has its own picks.
    picks: dict[str, LayerPicks] = defaultdict(lambda: LayerPicks(layer, measure))
    against_others = LeaveOneOut(annotators) if annotators else None
    by_block: list[SentenceOutcomes] = []

    def add_block(pipeline: Pipeline, block: MatchedBlock) -> None:
        if block.name == layer:
            picks[pipeline.name if is_mean else ""].add(pipeline, block)
            by_block.append(SentenceOutcomes.of(pipeline, block))
            if against_others:
                against_others.add(pipeline, block)
            if mistakes:
                mistakes.add(pipeline, block)

    totals, rows = SystemTotals(subcorpus, options, settings.average, log), {}
    for pipeline in files:
        # A campaign takes every layer, and a fault in another must not cost a system its place.
        pipeline.leave_out_faulty(needed=layer)
        name, aligned = pipeline.name, pipeline.aligned
        if layer in aligned.left_out:
            message = f"has no layer {layer!r}; rank by another with --layer"
            raise InputError(message, pipeline.hyps[0].source)
        totals.add(name, collect(pipeline, add_block, shown=[layer]), aligned.covered.tobytes())
        if by_block:
            rows[name] = SentenceOutcomes.concat(by_block)
            by_block.clear()

    entry = totals.entry(layer, signature)
    mean = entry.result.layers[layer].file_mean
    widest = _widest(picks.values(), max(mean.files, 1) if mean else 1)
    return replace(
        entry, files=rows, widest=widest, against_others=against_others, mistakes=mistakes
    )


def _widest(picks: Iterable[LayerPicks], files: int) -> tuple[WideChoice, ...]:
    """A choice that moves the score of one of `files` moves their mean by its share of that."""
    if not (open_picks := [own for own in picks if own.open_pipelines]):
        return ()
    # Wording the choices takes pandas, which a system that decides everything can do without.
    from roughevalkit.explanations.choices import widest_rows

    names = [field.name for field in fields(WideChoice)]
    rows = (row for own in open_picks for row in widest_rows(own, WIDEST_SHOWN))
    widest = heapq.nlargest(WIDEST_SHOWN, rows, key=lambda row: round(row["width"], 14))
    found = (WideChoice(*(row[name] for name in names)) for row in widest)
    return tuple(replace(own, width=own.width / files) for own in found)
