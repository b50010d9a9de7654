"""Scores both systems on a part of the corpus: one file, or one portion of a large file.

Two things depend on the whole corpus: which layers are the main ones, and whether a layer's open
choices are pooled or taken at their top pick. A part goes by what it shows itself. Where that turns
out wrong, which is rare, its changes are found again from the `Reading` that it keeps.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from roughevalkit.annotations import Side
from roughevalkit.campaigns.corpus import (
    count_sentences,
    count_voters,
    read_references,
    real_files,
    with_layers_named,
)
from roughevalkit.campaigns.entries import SentenceOutcomes
from roughevalkit.campaigns.hashes import Digests, opened_and_hashed
from roughevalkit.campaigns.settings import choose_layer
from roughevalkit.campaigns.weights import Weights
from roughevalkit.comparisons.changes import SYSTEMS, FileChanges
from roughevalkit.comparisons.packing import Packed, Spool
from roughevalkit.comparisons.verdicts import LabelOutcomes
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.pairing import Pair
from roughevalkit.options import Options
from roughevalkit.scoring.engine.tally import Tally
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.running_total import PortionTotal
from roughevalkit.scoring.totals import Totals, collect


@dataclass(frozen=True)
class Asked:
    options: Options
    layers: Sequence[str]
    order_by: str | None
    old_members: int
    """How many hypotheses of a pair are OLD's. They come first."""


@dataclass(frozen=True, eq=False)
class Reading:
    """What was read of a part."""

    file: str
    systems: Mapping[str, tuple[Side, Side, Options]]
    """Each one's hypothesis, reference and options. `--missing skip` may leave one out."""

    def pipelines(self) -> dict[str, Pipeline]:
        return {name: Pipeline(self.file, *own) for name, own in self.systems.items()}


@dataclass(frozen=True, eq=False)
class Counted:
    """The changes of one layer, which add up over the parts."""

    changes: Counter[tuple[str, str]]
    """By kind and label."""
    matched: tuple[int, int]
    unlisted: int
    label_sentences: Counter[str]


@dataclass(frozen=True, eq=False)
class Changed:
    """One layer of a part."""

    only_top: bool | None
    """How its open choices were taken. None if it has none."""
    is_main: bool
    kinds: frozenset[str]
    counted: Packed[Counted]
    labels: Packed[LabelOutcomes] | None
    """Only a main layer's labels are tested."""

    @classmethod
    def of(
        cls,
        file: str,
        pipelines: Mapping[str, Pipeline],
        layer: str,
        order_by: str | None,
        only_top: bool,
        is_main: bool,
    ) -> Changed:
        changes = FileChanges(file, pipelines, layer, only_top)
        counts, labels = changes.counts(), None
        if is_main and changes.has_labels:
            labels = LabelOutcomes.of(changes, only_top and order_by in (None, "top"))
        sizes = labels.sizes() if labels else Counter()
        return cls(
            only_top if changes.has_choices else None,
            is_main,
            frozenset(kind for kind, _ in counts),
            Packed(Counted(counts, changes.matched, len(changes.unlisted), sizes)),
            Packed(labels) if labels else None,
        )


@dataclass(frozen=True, eq=False)
class Part:
    file: str
    reading: Packed[Reading]
    outcomes: Mapping[str, Mapping[str, Packed[SentenceOutcomes]]]
    """By system and layer."""
    changed: Mapping[str, Changed]

    def move_to(self, spool: Spool) -> None:
        self.reading.move_to(spool)
        for by_layer in self.outcomes.values():
            for outcomes in by_layer.values():
                outcomes.move_to(spool)
        for own in self.changed.values():
            own.counted.move_to(spool)
            if own.labels:
                own.labels.move_to(spool)


@dataclass(frozen=True, eq=False)
class ScoredPair:
    parts: Sequence[Part]
    totals: Mapping[str, Totals]
    covered: Mapping[str, bytes]
    """By system, unless `--missing skip` leaves the file out for it."""
    sentences: int
    layers: Sequence[str]
    usual_layers: Sequence[str]
    """The last three are the reference's."""
    weights: Weights
    digests: Digests
    """Of the references, and then of the hypotheses."""


def score_pair(pair: Pair, asked: Asked) -> ScoredPair:
    reading, scored = _read(pair, asked)
    packed, pipelines = Packed(reading), reading.pipelines()
    lacked = [own.aligned.left_out for own in pipelines.values()]
    main = asked.layers
    if not main and scored.layers:
        main = [usual_main_layer(scored.layers, scored.usual_layers, lacked, "")]
    totals, outcomes = {}, {}
    for name, pipeline in pipelines.items():
        if asked.layers:
            pipeline.keep_only(asked.layers)
        else:
            pipeline.leave_out_faulty(needed=main[0] if main else "")
        totals[name], outcomes[name] = _score(pipeline)

    changed, left_out = {}, {layer for own in totals.values() for layer in own.left_out}
    for layer in {x: None for own in totals.values() for x in own.layers if x not in left_out}:
        only_top = how_to_take(layer, totals.values(), asked.order_by)[1] == "top"
        taken = asked.order_by, only_top, layer in main
        changed[layer] = Changed.of(pair.name, pipelines, layer, *taken)
    return replace(
        scored,
        parts=[Part(pair.name, packed, outcomes, changed)],
        totals=totals,
        covered={name: own.aligned.covered.tobytes() for name, own in pipelines.items()},
    )


def _read(pair: Pair, asked: Asked) -> tuple[Reading, ScoredPair]:
    """With all that is known of the pair before it is scored. Its bytes are let go on return."""
    options, size = asked.options, len(pair.refs)
    inputs, digests = opened_and_hashed([*pair.refs, *pair.hyps])
    refs = read_references(replace(pair, refs=inputs[:size]), options)
    refs = with_layers_named({pair.name: refs})[pair.name]
    places = slice(size, size + asked.old_members), slice(size + asked.old_members, None)
    ensembles = [len(inputs[own]) for own in places if len(inputs[own]) > 1]
    weights, systems = Weights.of(options, ensembles, count_voters(refs)), {}
    for name, place in zip(SYSTEMS, places, strict=True):
        hyps, folders = inputs[place], [*pair.folders[:size], *pair.folders[place]]
        if not (folders and options.missing == "skip" and all(own is None for own in hyps)):
            hyp, ref = Pair(pair.name, hyps, refs, folders).load(options)
            systems[name] = hyp, ref, weights.for_system(options, len(hyps) > 1, len(hyp.files))
    files = real_files(refs)
    layers = list(files[0].layers), format_named(files[0].format).default_layers
    known = ScoredPair([], {}, {}, count_sentences(files), *layers, weights, digests)
    return Reading(pair.name, systems), known


def _score(pipeline: Pipeline) -> tuple[Totals, dict[str, Packed[SentenceOutcomes]]]:
    by_layer: dict[str, list[SentenceOutcomes]] = defaultdict(list)

    def add_block(pipeline: Pipeline, block: MatchedBlock) -> None:
        by_layer[block.name].append(SentenceOutcomes.of(pipeline, block))

    totals = collect(pipeline, add_block)
    return totals, {name: Packed(SentenceOutcomes.concat(own)) for name, own in by_layer.items()}


def add_portions(portions: Iterator[ScoredPair], spool: Spool) -> ScoredPair:
    """The digests are left to the caller, who has the whole files."""
    running, seen = {name: PortionTotal() for name in SYSTEMS}, []
    for own in portions:
        own.parts[0].move_to(spool)
        for name, totals in own.totals.items():
            running[name].add(totals)
        seen.append(replace(own, totals={}))
    parts, whole = [own.parts[0] for own in seen], {x: own.total() for x, own in running.items()}
    if any(whole[x].layers.keys() - part.outcomes[x].keys() for part in parts for x in SYSTEMS):
        # A layer that only some portions show has no outcomes for the sentences of the others.
        raise NotInPortions
    return replace(
        seen[0],
        parts=parts,
        totals=whole,
        covered={name: b"".join(own.covered[name] for own in seen) for name in SYSTEMS},
        sentences=sum(own.sentences for own in seen),
        layers=list({layer: None for own in seen for layer in own.layers}),
    )


def wrong_guesses(part: Part, only_top: Mapping[str, bool], main: Collection[str]) -> list[str]:
    """Of the layers in `only_top`, those that the whole corpus takes otherwise than a part did."""
    return [
        layer
        for layer, wanted in only_top.items()
        if (own := part.changed.get(layer))
        and (own.only_top not in (None, wanted) or (layer in main and not own.is_main))
    ]


def corrected(
    part: Part, order_by: str | None, only_top: Mapping[str, bool], main: Collection[str]
) -> Part:
    pipelines = part.reading.unpacked().pipelines()
    again = {
        layer: Changed.of(part.file, pipelines, layer, order_by, only_top[layer], layer in main)
        for layer in wrong_guesses(part, only_top, main)
    }
    return replace(part, changed={**part.changed, **again})


def usual_main_layer(
    layers: Collection[str], usual: Sequence[str], lacked: Sequence[Collection[str]], source: str
) -> str:
    """Of the reference's `layers`. One that every system lacks gives way to another."""
    offered = [name for name in layers if not all(name in own for own in lacked)]
    return choose_layer(None, offered or layers, usual, source)


def how_to_take(
    layer: str, systems: Collection[Totals], order_by: str | None
) -> tuple[str, Literal["pooled", "top"]]:
    """What the test goes by, and which items are counted.

    Bounds would never separate a grammar from one that removes more readings, as they nest. And
    pooling would tell nothing of a softmax, which offers everything.
    """
    tallies = {own: own.layers[layer].whole.tallies[0] for own in systems if layer in own.layers}
    is_open = [own for own, sums in tallies.items() if sums[Tally.DECIDED] < sums[Tally.CLASSES]]
    is_weighted = any(layer in own.order.weighted_layers for own in is_open)
    order_by = order_by or ("top" if is_weighted else "pooled" if is_open else "bounds")
    takes_top = order_by == "top" or (is_weighted and order_by != "pooled")
    return order_by, "top" if takes_top else "pooled"
