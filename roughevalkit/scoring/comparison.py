"""Compares the files of two sides, and keeps only what the scores are computed from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from roughevalkit.annotations import Coder, Contents
from roughevalkit.arrays import joined
from roughevalkit.errors import OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.scoring.align import Aligned, align
from roughevalkit.scoring.blocks import blocks
from roughevalkit.scoring.compete import compete
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.layers import ARGUMENT_KINDS, LayerComparison
from roughevalkit.scoring.statistics import Ratio, statistics


@dataclass(frozen=True, eq=False)
class Breakdown:
    names: Sequence[str]
    outcomes: Outcomes

    @classmethod
    def add(cls, parts: Sequence[Breakdown]) -> Breakdown:
        coder = Coder()
        row = joined([coder.codes(part.names) for part in parts])
        together = Outcomes.concat([part.outcomes for part in parts])
        return cls(list(coder), together.regroup(row, len(coder)))


@dataclass(frozen=True, eq=False)
class LayerOutcomes:
    whole: Outcomes
    labels: Breakdown | None
    arguments: Breakdown | None
    statistics: dict[str, Ratio]

    @classmethod
    def add(cls, parts: Sequence[LayerOutcomes]) -> LayerOutcomes:
        labels = [part.labels for part in parts if part.labels]
        arguments = [part.arguments for part in parts if part.arguments]
        ratios: dict[str, Ratio] = {}
        for part in parts:
            for name, ratio in part.statistics.items():
                total = np.add(ratios.get(name, (0, 0)), ratio).tolist()
                ratios[name] = total[0], total[1]
        return cls(
            Outcomes.concat([part.whole for part in parts]).total(),
            Breakdown.add(labels) if labels else None,
            Breakdown.add(arguments) if arguments else None,
            ratios,
        )


@dataclass(frozen=True, eq=False)
class Comparison:
    """Small enough to send between processes, and to keep for each of many files."""

    layers: dict[str, LayerOutcomes]
    log: Log = field(default_factory=Log)
    left_out: set[str] = field(default_factory=set)
    """Layers that some file lacks. A score over the other files alone would mislead."""
    unwanted: list[str] = field(default_factory=list)
    """Layers that could have been scored, but were not asked for."""

    @classmethod
    def add(cls, parts: Sequence[Comparison]) -> Comparison:
        log = Log()
        by_name: dict[str, list[LayerOutcomes]] = {}
        for part in parts:
            log.absorb(part.log)
            for name, layer in part.layers.items():
                by_name.setdefault(name, []).append(layer)
        left_out = set().union(*(part.left_out for part in parts))
        layers = {n: LayerOutcomes.add(found) for n, found in by_name.items() if n not in left_out}
        unwanted = {n: None for part in parts for n in part.unwanted if n not in left_out}
        return cls(layers, log, left_out, list(unwanted))


def _align(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, into: Comparison
) -> Aligned:
    hyps, refs, log = _with_additions(hyps), _with_additions(refs), into.log
    for file in (*hyps, *refs):
        log.absorb(file.log)
    aligned = align(compete(hyps, refs, options.compete, log), refs, options, log)
    into.left_out.update(aligned.left_out)
    return aligned


def each_layer(
    hyps: Sequence[Contents],
    refs: Sequence[Contents],
    options: Options,
    into: Comparison,
    wanted: Sequence[str] = (),
) -> Iterator[LayerComparison]:
    """The layers that the files share, or those of them that are `wanted`, each as a whole."""
    aligned = _align(hyps, refs, options, into)
    for name in aligned.names:
        if name in wanted or not wanted:
            yield LayerComparison(aligned, name, aligned.voices(name), options, into.log)


def _with_additions(files: Sequence[Contents]) -> Sequence[Contents]:
    if not any(file.additions for file in files):
        return files
    if len(files) > 1:
        raise OptionError("the resolution of several files takes no alternative files beside it")
    return [files[0], *files[0].additions]


def outcomes_of(layer: LayerComparison, by_sentence: Outcomes, arguments: bool) -> LayerOutcomes:
    layer.warn_of_case()
    return LayerOutcomes(
        by_sentence.total(),
        Breakdown(layer.label.values, layer.by_label()) if layer.has_label_rows else None,
        Breakdown(ARGUMENT_KINDS, layer.by_arguments())
        if arguments and layer.has_arguments
        else None,
        statistics(layer),
    )


def compare(
    hyps: Sequence[Contents],
    refs: Sequence[Contents],
    options: Options,
    arguments: bool = False,
    wanted: Sequence[str] = (),
) -> Comparison:
    result = Comparison({})
    aligned = _align(hyps, refs, options, result)
    for name in aligned.names:
        if wanted and name not in wanted:
            result.unwanted.append(name)
            continue
        parts = (
            LayerComparison(own, name, sides, options, result.log)
            for own, sides in blocks(aligned, name)
        )
        result.layers[name] = LayerOutcomes.add(
            [outcomes_of(part, part.by_sentence().outcomes, arguments) for part in parts]
        )
    return result
