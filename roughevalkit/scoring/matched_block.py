"""One layer of some sentences, with its items numbered and their possible matches found."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, FileLayer, Layer, Sentences, Spans
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.layer import stack
from roughevalkit.annotations.listings import item_choices
from roughevalkit.arrays import (
    Ints,
    Mask,
    filled,
    joined,
    marked,
    number_rows,
    offsets,
    owners,
    rank_in_group,
    smallest,
)
from roughevalkit.problems import Log
from roughevalkit.scoring.align.aligned import Aligned
from roughevalkit.scoring.engine.graph import Graph
from roughevalkit.scoring.engine.run import Run, run
from roughevalkit.scoring.match import Matcher
from roughevalkit.scoring.merge import merge
from roughevalkit.scoring.offered import first_entries, pruned

SIDES = ("hypothesis", "reference")


class MatchedBlock:
    """Equal rows, in whichever files, are one item. Items are numbered from 0 in each block.

    `sources` leads from an item back to its file and its source row there.
    """

    def __init__(
        self,
        name: str,
        aligned: Aligned,
        sentences: Sentences,
        files: Sequence[FileLayer],
        resolved: Sequence[bool],
        matcher: Matcher,
        log: Log,
    ) -> None:
        """`files` has the references first.

        `resolved` says, for the hypothesis and the reference, whether its files are the parts of
        one resolution rather than rivals.
        """
        self.name, self.sentences, self.matcher = name, sentences, matcher
        self.options, self._aligned = matcher.options, aligned
        self._rows = stack([file.layer for file in files])
        item, self._example = number_rows(*self._rows.identity())
        listed = np.split(item, offsets(np.array([len(file.layer) for file in files]))[1:-1])
        self.ref_layers: Sequence[FileLayer] = files[: aligned.refs]
        self.hyp_layers: Sequence[FileLayer] = files[aligned.refs :]
        self._listed = dict(
            zip(SIDES, (listed[aligned.refs :], listed[: aligned.refs]), strict=True)
        )
        self.sentence = self._rows.sentence[self._example]
        self.label, self.rules = self._rows.label.take(self._example), self._rows.rules
        self.sets = 0
        """The hypothesis's decided items and open choices, before any is pruned."""
        self.hyp = self._hypothesis(resolved[0], log)
        self.ref = self._merged("reference", self._said("reference", log), resolved[1], log)
        if self.options.ref_alternatives == "vote":
            # Taken here, once: a vote within each label's row would have other winners.
            self.ref = self.ref.voted()
        if matcher.by_identity(self._rows):
            self.graph = Graph.of_keys(np.arange(len(self._example)), len(self._example))
        else:
            self.graph = matcher.graph(self.items, *self.in_use)

    def _hypothesis(self, is_resolved: bool, log: Log) -> ItemChoices:
        whole = self._merged("hypothesis", self._said("hypothesis", log), is_resolved, log)
        self.sets = len(whole.decided) + whole.choices
        # Like the reference's vote, this must come before a choice is split by label.
        return pruned(whole, self.hyp_layers, self.name, self.options)

    def _said(self, side: str, log: Log) -> list[ItemChoices]:
        """By file, its own items and choices."""
        files, listed = self.layers(side), self._listed[side]
        is_hyp, name = side == "hypothesis", self.name
        kept = first_entries(files[0], name, self.options) if is_hyp and len(files) == 1 else None
        said = [
            item_choices(file.layer, item, file.contents.source, name, log, self.sentences, kept)
            for file, item in zip(files, listed, strict=True)
        ]
        return [own.ranked() for own in said] if is_hyp and self.options.ranked else said

    def _merged(
        self, side: str, said: Sequence[ItemChoices], is_resolved: bool, log: Log
    ) -> ItemChoices:
        if len(said) == 1:
            return said[0]
        if is_resolved:
            return ItemChoices.certain(joined([own.decided for own in said]))
        files, listed = self.layers(side), self._listed[side]
        if said[0].is_ranked:
            # The files are the entries of one n-best list.
            first = slice(self.options.top_k)
            files, listed, said = files[first], listed[first], said[first]
        sentence = self.sentence if self.options.alt_unit == "sentence" else None
        return merge(files, listed, said, self.extent, sentence, self.name, log)

    def listed(self, side: str) -> Sequence[Ints]:
        """By file, the item on each of its rows."""
        return self._listed[side]

    def unsettled(self, side: str) -> Mask:
        """By item: whether a choice bears on it that has more alternatives than the block holds."""
        return np.zeros(len(self._example), dtype=bool)

    def as_layer(self, own: ItemChoices) -> Layer:
        """The rows that one file would need in order to offer these items and choices."""
        # An item that is decided twice counts twice, so its repeat gets a choice of its own.
        repeats = np.flatnonzero(rank_in_group(own.decided) > 0)
        of_decided = filled(len(own.decided), CERTAIN)
        of_decided[repeats] = len(own.choice) + np.arange(len(repeats))
        choice = joined([own.choice, own.choices + np.arange(len(repeats))])
        return replace(
            self.take(joined([own.decided, own.item])).as_read(),
            alternative=joined([of_decided, own.alternative]),
            alternatives=Alternatives(choice, np.append(own.weight, np.ones(len(repeats)))),
        )

    def layers(self, side: str) -> Sequence[FileLayer]:
        return self.hyp_layers if side == "hypothesis" else self.ref_layers

    def choices(self, side: str) -> ItemChoices:
        return self.hyp if side == "hypothesis" else self.ref

    @cached_property
    def items(self) -> Layer:
        """A row for each item."""
        return self.take(slice(None))

    def take(self, items: Ints | slice) -> Layer:
        return self._rows.take(self._example[items])

    @property
    def extent(self) -> Spans:
        """By item, where it stands."""
        return self._aligned.extent(self._rows).take(self._example)

    def in_words(self, spans: Spans) -> Spans:
        """Spans of items in the reference's own words, where the layer goes by aligned words."""
        words = self._aligned.word_extents
        if not self.rules.by_word or words is None:
            return spans
        return words.take(spans.start).where(spans.start >= 0, spans)

    def characters(self, spans: Spans) -> Spans:
        """Where spans of items lie in the reference's text."""
        return self.ref_layers[0].contents.characters(self._rows, self.in_words(spans))

    @cached_property
    def in_use(self) -> tuple[Ints, Ints]:
        """The items that the hypothesis offers, and those that the reference does."""
        size = len(self._example)
        hyp, ref = (np.flatnonzero(marked(size, side.everything)) for side in (self.hyp, self.ref))
        return hyp, ref

    def sources(self, side: str, items: Ints) -> tuple[Ints, Ints]:
        """For each item, the first file of a side that has it, and its source row there."""
        file = owners(np.array([len(own) for own in self._listed[side]]))
        first = self.listed_values(side, np.arange(len(file)))[items]
        return file[first], joined([own.layer.source_rows() for own in self.layers(side)])[first]

    def listed_values(self, side: str, by_row: Ints) -> Ints:
        """By item, the least of the values that a side's rows, file after file, have for it."""
        return smallest(joined(self._listed[side]), by_row, len(self._example))

    def can_match(self, hyp: Ints, ref: Ints) -> tuple[Mask, Mask]:
        """For some items of each side, whether one of the others matches them."""
        return self.graph.matchable(self.graph.hyp_rows(hyp), self.graph.ref_rows(ref))

    def pairs(self, hyp: Ints, ref: Ints) -> tuple[Ints, Ints]:
        """A largest one-to-one matching of some items, as positions in `hyp` and in `ref`."""
        return self.graph.pairs(self.graph.hyp_rows(hyp), self.graph.ref_rows(ref))

    def unlabelled_graph(self, hyp: Ints, ref: Ints) -> Graph:
        """Which of some items would match if their labels were dropped."""
        matcher = replace(self.matcher, options=replace(self.options, unlabelled=True))
        return matcher.graph(self.items, np.unique(hyp), np.unique(ref))

    @property
    def accepts(self) -> bool:
        """Whether every alternative of the reference is acceptable."""
        return self.options.ref_alternatives == "accept"

    @cached_property
    def solved(self) -> Run:
        """What the engine finds, with a row of outcomes per sentence."""
        return run(self.graph, self.hyp, self.ref, self.sentence, len(self.sentences), self.accepts)
