"""Scores one system, and keeps what resampling needs of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import Contents
from roughevalkit.campaigns.campaign import WideChoice
from roughevalkit.campaigns.settings import Settings
from roughevalkit.errors import InputError
from roughevalkit.explanations.choices import widest_rows
from roughevalkit.explanations.picks import pick
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.rough.classes import ratio
from roughevalkit.scoring.comparison import Comparison, each_layer, outcomes_of
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import Run
from roughevalkit.scoring.layers import LayerComparison
from roughevalkit.scoring.result import Result
from roughevalkit.scoring.summary import summarise

WIDEST_SHOWN = 5


@dataclass(frozen=True, eq=False)
class SentenceOutcomes:
    """One file's outcomes on the chosen layer, a row per sentence."""

    outcomes: Outcomes
    extra_ids: Sequence[str]
    """The last rows: a table's sentences in which the main reference has no item."""


@dataclass(frozen=True, eq=False)
class Entry:
    result: Result
    files: Mapping[str, SentenceOutcomes]
    covered: frozenset[tuple[str, bytes]]
    """For each file of which the system has something, a byte per sentence: 1 if it has it."""
    grain: float | None
    widest: tuple[WideChoice, ...]


def enter(
    files: Iterable[tuple[str, Sequence[Contents], Sequence[Contents]]],
    subcorpus: Mapping[str, str],
    options: Options,
    settings: Settings,
    signature: str,
    log: Log,
) -> Entry:
    """`subcorpus` names the one that each file belongs to, if there are several."""
    comparisons: dict[str, list[Comparison]] = {}
    runs: list[tuple[str, LayerComparison, Run]] = []
    rows, covered = {}, set()
    for name, hyps, refs in files:
        comparison = Comparison({})
        for layer in each_layer(hyps, refs, options, comparison):
            run = layer.by_sentence()
            comparison.layers[layer.name] = outcomes_of(layer, run.outcomes, arguments=False)
            if layer.aligned.covered.any():
                covered.add((name, layer.aligned.covered.tobytes()))
            if layer.name == settings.layer:
                extra = layer.aligned.sentences.ids[len(refs[0].sentences) :]
                rows[name] = SentenceOutcomes(run.outcomes, extra)
                runs.append((name, layer, run))
        if settings.layer in comparison.left_out:
            message = f"has no layer {settings.layer!r}; rank by another with --layer"
            raise InputError(message, hyps[0].source)
        comparisons.setdefault(subcorpus.get(name, ""), []).append(comparison)
    if not runs:
        raise InputError(f"none of its files is scored on the layer {settings.layer!r}")

    parts = {name: Comparison.add(own) for name, own in comparisons.items()}
    whole = Comparison.add([Comparison({}, log), *parts.values()])
    measure = measure_named(settings.measure, options.alpha, options.universe)
    widest = (
        WideChoice(
            row["file"], row["sentence"], row["width"], row["best_items"], row["worst_items"]
        )
        for row in widest_rows(pick(runs, measure), WIDEST_SHOWN)
    )
    sizes = np.concatenate([layer.hyp.sizes for _, layer, _ in runs])
    return Entry(
        summarise(whole, parts if subcorpus else {}, options, signature),
        rows,
        frozenset(covered),
        ratio(int(sizes.sum()), int(np.count_nonzero(sizes))),
        tuple(widest),
    )
