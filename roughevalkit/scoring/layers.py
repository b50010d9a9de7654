"""Compares the two sides on one layer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from roughevalkit.annotations import CERTAIN, Contents, Layer, Spans
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import Ints, Mask, count, joined, marked, number_rows, offsets
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.scoring.align.aligned import Aligned, Voice
from roughevalkit.scoring.engine.contest import Components
from roughevalkit.scoring.engine.graph import Graph
from roughevalkit.scoring.engine.maybes import count_maybes
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import Run, run
from roughevalkit.scoring.engine.solve import MOST_RESOLUTIONS
from roughevalkit.scoring.match import Matcher
from roughevalkit.scoring.merge import merge

ARGUMENT_KINDS = ("with a word", "chunks only")


class LayerComparison:
    """Numbers the distinct items of all files, and reduces each side to those numbers."""

    def __init__(
        self,
        aligned: Aligned,
        name: str,
        sides: tuple[list[Voice], list[Voice]],
        options: Options,
        log: Log,
    ) -> None:
        self.name, self.aligned, self.options, self._log = name, aligned, options, log
        self.hyp_voices, self.ref_voices = sides
        voices = [*self.ref_voices, *self.hyp_voices]
        self._rows = stack([voice.layer for voice in voices])
        item, self._example = number_rows(*self._rows.identity())
        by_voice = np.split(item, offsets(np.array([len(v.layer) for v in voices]))[1:-1])
        self.ref_items = by_voice[: len(self.ref_voices)]
        self.hyp_items = by_voice[len(self.ref_voices) :]
        self.sentence = self._rows.sentence[self._example]
        self.label = self._rows.label.take(self._example)
        self.hyp = self._side(self.hyp_voices, self.hyp_items)
        self.ref = self._side(self.ref_voices, self.ref_items)
        self._matcher = Matcher(
            options, aligned.text, self._chunks(), self.hyp_voices[0].contents.source
        )
        size = len(self._example)
        if self._matcher.by_identity(self._rows):
            self.graph = Graph.of_keys(np.arange(size), size)
        else:
            self.graph = self._matcher.graph(self.items, *self._in_use)

    @cached_property
    def items(self) -> Layer:
        """The distinct items."""
        return self._rows.take(self._example)

    @property
    def extent(self) -> Spans:
        """By item, where it stands."""
        return self.aligned.extent(self._rows).take(self._example)

    def unlabelled_graph(self, hyp: Ints, ref: Ints) -> Graph:
        """Which of some items would match if their labels were dropped."""
        matcher = replace(self._matcher, options=replace(self.options, unlabelled=True))
        return matcher.graph(self.items, np.unique(hyp), np.unique(ref))

    @cached_property
    def _in_use(self) -> tuple[Ints, Ints]:
        size = len(self._example)
        hyp, ref = (np.flatnonzero(marked(size, side.everything)) for side in (self.hyp, self.ref))
        return hyp, ref

    @property
    def has_label_rows(self) -> bool:
        return self._rows.has_label_rows and not self.options.unlabelled

    @property
    def has_arguments(self) -> bool:
        return bool(self._rows.is_word)

    def _chunks(self) -> Spans:
        if not self.has_arguments or self.options.arguments == "as-written":
            return Spans.nowhere(0)
        layers = [voice.layer for voice in self.aligned.voices("chunk")[1]]
        chunks = Spans.concat([layer.spans[0] for layer in layers])
        chunk, first = number_rows(*chunks.columns())
        if len(layers) > 1 or len(layers[0].alternatives):
            is_certain = np.concatenate([layer.alternative == CERTAIN for layer in layers])
            self._warn_of_rivals(
                chunks.take(first[count(chunk[is_certain], len(first)) < len(layers)])
            )
        return chunks.take(first)

    def _warn_of_rivals(self, chunks: Spans) -> None:
        """Layers are scored alone, so a choice of chunks makes no choice of relations."""
        voices = self.ref_voices + (self.hyp_voices if self.options.arguments == "chunk" else [])
        for voice in voices:
            roles = zip(voice.layer.spans, voice.layer.is_word, strict=True)
            inside = np.logical_or.reduce(
                [is_word & spans.touch(chunks) for spans, is_word in roles]
            )
            self._log.each(
                "warning",
                voice.contents.source,
                "relation has a word whose chunk the reference leaves open; any of them is "
                "accepted, even for the worst value (--arguments as-written uses no chunk)",
                voice.layer.line[inside],
            )

    def _side(self, voices: Sequence[Voice], items: Sequence[Ints]) -> ItemChoices:
        sides = [self._own_side(voice, item) for voice, item in zip(voices, items, strict=True)]
        if len(sides) == 1:
            return sides[0]
        if voices[0].contents.additions:
            return ItemChoices.certain(joined([side.decided for side in sides]))
        sentence = self.sentence if self.options.alt_unit == "sentence" else None
        return merge(voices, items, sides, self.extent, sentence)

    def _own_side(self, voice: Voice, item: Ints) -> ItemChoices:
        layer, alternative = voice.layer, voice.layer.alternative
        if count(item, 1).max() > 1:
            first = _first_listings(voice.contents.source, self.name, layer, item, self._log)
            item, alternative = item[first], alternative[first]
        if not len(layer.alternatives):
            return ItemChoices.certain(item)
        is_open: Mask = alternative != CERTAIN
        known = layer.alternatives
        return ItemChoices(
            item[~is_open],
            item[is_open],
            alternative[is_open],
            known.choice,
            known.weight,
            np.arange(len(known)),
        ).simplified()

    def _run(
        self, graph: Graph, hyp: ItemChoices, ref: ItemChoices, group: Ints, groups: int
    ) -> Run:
        return run(graph, hyp, ref, group, groups, self.options.ref_alternatives == "accept")

    def by_sentence(self) -> Run:
        sentences = self.aligned.sentences
        found = self._run(self.graph, self.hyp, self.ref, self.sentence, len(sentences))
        hard = np.flatnonzero(found.outcomes.inexact)
        self._log.each(
            "warning",
            self.ref_voices[0].contents.source,
            f"{self.name} choices are tied together in over {MOST_RESOLUTIONS:,} ways, so worst "
            "and best are outer bounds, and expected is an estimate",
            sentences.lines[hard],
            lambda n: f"sentence {quote(sentences.name(int(hard[n])))}",
        )
        return found

    def against(self, hyp: Ints) -> Components:
        """What each way of resolving the reference gives against some certain items."""
        groups = len(self.aligned.sentences)
        return run(
            self.graph, ItemChoices.certain(hyp), self.ref, self.sentence, groups, False
        ).components

    def by_label(self) -> Outcomes:
        return self._by_part(self.graph, self.label.codes, len(self.label.values))

    def by_arguments(self) -> Outcomes:
        """Rows as in ARGUMENT_KINDS. A right relation goes where the reference has it."""
        hyp, ref = self._in_use
        size = len(self._example)
        written = (~np.logical_or.reduce(self.items.is_word)).astype(np.int64)
        rows = self.graph.hyp_rows(hyp)
        finds = np.array(
            [
                self.graph.matchable(rows, self.graph.ref_rows(ref[written[ref] == kind]))[0]
                for kind in (0, 1)
            ]
        )
        part = written.copy()
        part[hyp] = np.where(finds[0] != finds[1], finds[1], written[hyp])
        # An item in both files finds itself, so it keeps its kind on both sides.
        part[ref] = written[ref]
        graph = self._matcher.graph(self.items, hyp, ref, part) if size else self.graph
        return self._by_part(graph, part, len(ARGUMENT_KINDS))

    def _by_part(self, graph: Graph, part: Ints, parts: int) -> Outcomes:
        hyp, found = self.hyp, []
        if hyp.choices:
            maybes, hyp = count_maybes(graph, hyp, self.ref, part, parts)
            found.append(maybes)
        found.append(
            self._run(graph, hyp.split_by(part), self.ref.split_by(part), part, parts).outcomes
        )
        return Outcomes.concat(found).regroup(np.tile(np.arange(parts), len(found)), parts)

    def warn_of_case(self) -> None:
        """Report the misses that --ignore-case would turn into matches."""
        if self.options.unlabelled or self.options.ignore_case:
            return
        values = self.label.values
        if len(set(map(str.casefold, values))) == len(values):
            return
        hyp, ref = self._in_use
        hyp_can, ref_can = self.graph.matchable(self.graph.hyp_rows(hyp), self.graph.ref_rows(ref))
        hyp, ref = hyp[~hyp_can], ref[~ref_can]
        misses = self._rows.take(self._example[np.append(hyp, ref)])
        folded = replace(misses, label=misses.label.map(str.casefold))
        own, other = np.arange(len(hyp)), len(hyp) + np.arange(len(ref))
        graph = self._matcher.graph(folded, own, other)
        rows = own[graph.matchable(graph.hyp_rows(own), graph.ref_rows(other))[0]]
        self._log.each(
            "warning",
            self.hyp_voices[0].contents.source,
            f"{self.name} differs from the reference only by case; --ignore-case would accept it",
            misses.line[rows],
            lambda n: quote(misses.label[rows[n]]),
        )


def warn_of_repeats(contents: Contents, log: Log) -> None:
    for name, layer in contents.layers.items():
        item, _ = number_rows(layer.sentence, *layer.identity())
        _first_listings(contents.source, name, layer, item, log)


def _first_listings(source: str, name: str, layer: Layer, item: Ints, log: Log) -> Mask:
    """The rows that do not repeat an item of the same alternative, or a certain one."""
    first = marked(len(item), number_rows(layer.alternative, item)[1])
    repeated = np.flatnonzero(~first)
    message = f"{name} is listed twice, and counts once"
    log.each(
        "warning", source, message, layer.line[repeated], lambda n: quote(layer.label[repeated[n]])
    )
    return first
