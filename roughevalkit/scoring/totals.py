"""Collects from the pipeline what the scores are computed from, and nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from roughevalkit.errors import OptionError
from roughevalkit.formats.record import Ratio
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.align.unpaired_ids import UnpairedIds
from roughevalkit.scoring.block_warnings import log_case, warn_of_case, warn_of_outer_bounds
from roughevalkit.scoring.breakdowns import Breakdown, by_arguments, by_label
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.inputs_read import InputRead, add_up_inputs
from roughevalkit.scoring.matched_block import SIDES, MatchedBlock
from roughevalkit.scoring.order import Order
from roughevalkit.scoring.pipeline import Pipeline

Collector = Callable[[Pipeline, MatchedBlock], None]
"""Takes what a job needs from a block, which is let go afterwards."""


@dataclass(frozen=True, eq=False)
class LayerOutcomes:
    whole: Outcomes
    labels: Breakdown | None
    arguments: Breakdown | None
    statistics: dict[str, Ratio]

    @classmethod
    def add(cls, parts: Sequence[LayerOutcomes]) -> LayerOutcomes:
        if len(parts) == 1:
            return parts[0]
        labels = [part.labels for part in parts if part.labels]
        arguments = [part.arguments for part in parts if part.arguments]
        ratios: dict[str, Ratio] = {}
        for part in parts:
            for name, (above, below) in part.statistics.items():
                before = ratios.get(name, (0, 0))
                ratios[name] = before[0] + above, before[1] + below
        return cls(
            Outcomes.concat([part.whole for part in parts]).total(),
            Breakdown.add(labels) if labels else None,
            Breakdown.add(arguments) if arguments else None,
            ratios,
        )


@dataclass(frozen=True, eq=False)
class Totals:
    """Small enough to send between processes, and to keep for each of many files."""

    layers: dict[str, LayerOutcomes]
    log: Log = field(default_factory=Log)
    left_out: set[str] = field(default_factory=set)
    """Layers that some file lacks. A score over the other files alone would mislead."""
    unwanted: list[str] = field(default_factory=list)
    """Layers that could have been scored, but were not asked for."""
    inputs: list[InputRead] = field(default_factory=list)
    unused_entries: frozenset[str] | None = None
    """The labels in the label map that no file has. None until there is a file."""
    scored_sentences: int = 0
    unpaired: UnpairedIds = field(default_factory=UnpairedIds)
    order: Order = field(default_factory=Order)

    @classmethod
    def add(cls, parts: Sequence[Totals]) -> Totals:
        log = Log()
        by_name: dict[str, list[LayerOutcomes]] = {}
        for part in parts:
            log.absorb(part.log)
            for name, layer in part.layers.items():
                by_name.setdefault(name, []).append(layer)
        left_out = set().union(*(part.left_out for part in parts))
        layers = {n: LayerOutcomes.add(found) for n, found in by_name.items() if n not in left_out}
        unwanted = {n: None for part in parts for n in part.unwanted if n not in left_out}
        scored = sum(part.scored_sentences for part in parts)
        inputs = add_up_inputs((part.inputs for part in parts), scored)
        unpaired = sum((part.unpaired for part in parts), UnpairedIds())
        unused = [part.unused_entries for part in parts if part.unused_entries is not None]
        in_none = frozenset.intersection(*unused) if unused else None
        order = sum((part.order for part in parts), Order())
        return cls(layers, log, left_out, list(unwanted), inputs, in_none, scored, unpaired, order)

    def check_layers(self, wanted: Sequence[str]) -> None:
        """For the totals of all files, since only the last can show that none has a layer."""
        if unknown := [name for name in wanted if name not in self.layers]:
            why = ", as some file lacks it" if self.left_out.issuperset(unknown) else ""
            others = listing([*self.layers, *self.unwanted], 20) or "none"
            raise OptionError(f"no layer {listing(unknown)} to score{why}; there are {others}")


def collect(
    pipeline: Pipeline,
    *others: Collector,
    wanted: Sequence[str] = (),
    shown: Sequence[str] = (),
    arguments: bool = False,
) -> Totals:
    """The totals of the `wanted` layers, or of all.

    `others` are given each block of the layers `shown`, or of all.
    """

    def outcomes(block: MatchedBlock, log: Log) -> LayerOutcomes:
        warn_of_outer_bounds(block, log)
        warn_of_case(block, log)
        for collector in others if block.name in shown or not shown else ():
            collector(pipeline, block)
        return LayerOutcomes(
            block.solved.outcomes.total(),
            by_label(block),
            by_arguments(block) if arguments else None,
            pipeline.format.statistics(block),
        )

    names, layers = pipeline.aligned.names, {}
    for name in (name for name in names if name in wanted or not wanted):
        log = pipeline.log.fresh()
        needs_blocks = others and (name in shown or not shown)
        plain = None if needs_blocks else _plain_outcomes(pipeline, name, log)
        layers[name] = plain or LayerOutcomes.add(
            list(map(partial(outcomes, log=log), pipeline.blocks(name, log)))
        )
        pipeline.log.absorb(log, layers=[name])
    aligned = pipeline.aligned
    has_annotators = aligned.refs > 1 or any(x.annotator for x in (*pipeline.hyps, *pipeline.refs))
    if pipeline.options.absent and (not has_annotators or aligned.text is not None):
        message = "--absent is ignored: it is for several reference tables, as with --alt-ref"
        pipeline.log.warn(pipeline.refs[0].source, message)
    scored = int(aligned.scored.sum())
    return Totals(
        layers,
        pipeline.log,
        set(pipeline.aligned.left_out),
        [name for name in names if name not in layers],
        add_up_inputs([_inputs(pipeline)], scored),
        frozenset.intersection(*(x.unused_entries for x in (*pipeline.hyps, *pipeline.refs))),
        scored,
        aligned.unpaired,
        Order.of(pipeline.offering, len(pipeline.refs), list(layers), pipeline.options),
    )


def _plain_outcomes(pipeline: Pipeline, name: str, log: Log) -> LayerOutcomes | None:
    found = pipeline.plain_match(name, log)
    if found is None:
        return None
    (match, hyp), labels = found, None
    if not pipeline.options.unlabelled:
        if not pipeline.options.ignore_case:
            log_case(name, pipeline.hyps[0].source, hyp, match.wrong_by_case(), log)
        if hyp.rules.has_label_rows:
            names, rows = match.by_label()
            labels = Breakdown(names, rows, rows.fixed + rows.expected)
    return LayerOutcomes(match.whole(), labels, None, {})


def _inputs(pipeline: Pipeline) -> Iterator[InputRead]:
    aligned = pipeline.aligned
    for side, files, first in zip(
        SIDES, (pipeline.hyps, pipeline.refs), (aligned.refs, 0), strict=True
    ):
        for number, file in enumerate(files, first):
            if not file.is_absent:
                covered = int((aligned.has_say[number] & aligned.scored).sum())
                decided = aligned.layouts.get(number, {})
                # Another file of the folder may hold other annotators.
                has_rivals = len(files) > 1 or (file.annotator and file.folder)
                yield InputRead.of(side, file, decided, covered if has_rivals else None)
