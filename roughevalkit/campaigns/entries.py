"""Scores one system, and keeps what resampling needs of it."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace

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
from roughevalkit.scoring.totals import Collector, Totals, collect

WIDEST_SHOWN = 5


@dataclass(frozen=True, eq=False)
class SentenceOutcomes:
    """One file's outcomes on the chosen layer, a row per sentence."""

    outcomes: Outcomes
    extra_ids: Sequence[str]
    """The last rows: sentences that are known by their ids, and that the reference lacks."""
    dependence: Sequence[Dependence]
    """By block, how the outcomes depend on the resolution of the reference."""


@dataclass(frozen=True, eq=False)
class Entry:
    result: Result
    files: Mapping[str, SentenceOutcomes]
    covered: frozenset[tuple[str, bytes]]
    """For each file of which the system has something, a byte per sentence: 1 if it has it."""
    grain: float | None
    widest: tuple[WideChoice, ...]
    other_layer_warnings: tuple[str, ...]
    unused_entries: frozenset[str]
    """The labels in the label map that neither this system nor the reference has."""
    against_others: LeaveOneOut | None
    mistakes: Mistakes | None = None


def enter(
    files: Iterable[Pipeline],
    subcorpus: Mapping[str, str],
    options: Options,
    settings: CampaignSettings,
    signature: str,
    log: Log,
    annotators: Annotators | None,
    mistakes: Mistakes | None = None,
    others: Sequence[Collector] = (),
) -> Entry:
    """`subcorpus` names the one that each file belongs to, if there are several."""
    layer = settings.layer
    measure = measure_named(settings.measure, options.alpha, options.universe)
    means = FileMeans(options) if settings.average == "files" else None
    # In a mean, each file reaches its own bounds, and so has its own picks.
    picks: dict[str, LayerPicks] = defaultdict(lambda: LayerPicks(layer, measure))
    against_others = LeaveOneOut(annotators) if annotators else None
    by_block: list[Outcomes] = []
    dependence: list[Dependence] = []
    sizes = np.zeros(2, dtype=np.int64)  # The undecided items, and the alternatives with any.
    is_abridged: list[bool] = []  # The few alternatives that stand for a long run show no grain.

    def add_block(pipeline: Pipeline, block: MatchedBlock) -> None:
        if block.name == layer:
            picks[pipeline.name if means else ""].add(pipeline, block)
            by_block.append(block.solved.outcomes)
            dependence.append(dependence_of(block))
            sizes[:] += len(block.hyp.item), int(np.count_nonzero(block.hyp.sizes))
            is_abridged.append(bool(block.unsettled("hypothesis").any()))
            if against_others:
                against_others.add(pipeline, block)
            if mistakes:
                mistakes.add(pipeline, block)

    totals: dict[str, list[Totals]] = {}
    rows, covered = {}, set()
    for pipeline in files:
        # A campaign takes every layer, and a fault in another must not cost a system its place.
        pipeline.leave_out_faulty(needed=layer)
        name, aligned = pipeline.name, pipeline.aligned
        if layer in aligned.left_out:
            message = f"has no layer {layer!r}; rank by another with --layer"
            raise InputError(message, pipeline.hyps[0].source)
        own_totals = collect(pipeline, add_block, *others, shown=() if others else [layer])
        totals.setdefault(subcorpus.get(name, ""), []).append(own_totals)
        if means:
            means.add(name, own_totals)
        if aligned.names and aligned.covered.any():
            covered.add((name, aligned.covered.tobytes()))
        if by_block:
            extra = aligned.sentences.ids[len(aligned.covered) :]
            rows[name] = SentenceOutcomes(Outcomes.concat(by_block), extra, tuple(dependence))
            by_block.clear()
            dependence.clear()
    if not rows:
        raise InputError(f"none of its files is scored on the layer {layer!r}")

    parts = {name: Totals.add(own) for name, own in totals.items()}
    whole = Totals.add([Totals({}, log), *parts.values()])
    # Another system may use an entry of the label map, so the campaign warns of the unused ones.
    result = summarise(
        replace(whole, unused_entries=None), parts if subcorpus else {}, options, signature
    )
    on_layer = set(layer_warnings(whole, result.layers, [layer]))
    elsewhere = tuple(warning for warning in result.warnings if warning not in on_layer)
    if means:
        result = means.applied_to(result, subcorpus)
    mean = result.layers[layer].file_mean
    return Entry(
        result,
        rows,
        frozenset(covered),
        None if any(is_abridged) else ratio(*sizes.tolist()),
        _widest(picks.values(), max(mean.files, 1) if mean else 1),
        elsewhere,
        whole.unused_entries or frozenset(),
        against_others,
        mistakes=mistakes,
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
