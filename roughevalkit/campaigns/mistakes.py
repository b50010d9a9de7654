"""Where a system is wrong, and where it may be, with a sample of its mistakes in words.

Who leads is known only when all systems are scored and their files are let go. So each keeps the
places of all its mistakes, which are a few integers each, but the words of only some.
"""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import Spans
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, Mask, joined, marked
from roughevalkit.explanations.excerpts import Excerpt, Quote, excerpt, items_beside, quote
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline

# Multiplying by this prime near 2**32 / 1.618 scatters numbers that lie close together.
_SCATTER, _LOTS = 2654435761, 2**32


class Sampled(NamedTuple):
    lot: int
    """Mistakes are drawn in the order of this number, which depends on their place alone."""
    file: str
    place: Spans
    excerpt: Excerpt


@dataclass(eq=False)
class Mistakes:
    """Collects from the blocks of one layer.

    A system with weights is taken at its top pick, as `compare` takes it. A place is in characters
    of the reference's text or, where there is no text, a whole sentence.
    """

    most: int
    """The size of the sample, which has at most one mistake of a sentence."""
    rival: Mapping[str, Spans] | None = None
    """Another system's `doubts`. If given, only mistakes outside those are sampled."""
    sample: list[Sampled] = field(default_factory=list)
    wrong: dict[str, Spans] = field(default_factory=dict)
    """By file, where the system is wrong however the choices are resolved."""
    doubts: dict[str, Spans] = field(default_factory=dict)
    """By file, where it is not sure to be right."""

    def add(self, pipeline: Pipeline, block: MatchedBlock) -> None:
        aligned, file, hyp = pipeline.aligned, pipeline.name, block.hyp.voted()
        sentence, places = block.sentences.before + block.sentence, _places(pipeline, block)
        # A table may have sentences that the reference lacks, which no other system shares.
        is_known = sentence < len(aligned.covered)
        wrong, doubted = (own[is_known[own]] for own in _faults(block, hyp, places))
        if file not in self.doubts:
            self.doubts[file] = _whole(pipeline, np.flatnonzero(~aligned.scored))
        _extend(self.doubts, file, places.take(doubted))
        _extend(self.wrong, file, places.take(wrong))

        if self.rival is not None:
            wrong = wrong[is_right(self.rival, file, places.take(wrong))]
        lot = (places.start[wrong] + zlib.crc32(ascii(file).encode())) % _LOTS * _SCATTER % _LOTS
        # A sentence that the system lacks shows nothing of how it works, and so comes last.
        lot += _LOTS * ~aligned.covered[sentence[wrong]]
        order = np.argsort(lot, kind="stable")
        order = order[np.sort(np.unique(sentence[wrong[order]], return_index=True)[1])][: self.most]
        if len(self.sample) == self.most:
            order = order[lot[order] < self.sample[-1].lot]
        if len(order):
            shown = zip(order, _excerpts(block, file, hyp, wrong[order]), strict=True)
            self.sample += [
                Sampled(int(lot[n]), file, places.take(wrong[[n]]), x) for n, x in shown
            ]
            self.sample = sorted(self.sample, key=lambda own: own.lot)[: self.most]


def is_right(doubts: Mapping[str, Spans], file: str, places: Spans) -> Mask:
    """Whether the system that has these doubts is sure to be right at each place."""
    return ~places.touch(doubts[file]) if file in doubts else np.zeros(len(places), dtype=bool)


def _faults(block: MatchedBlock, hyp: ItemChoices, places: Spans) -> tuple[Ints, Ints]:
    """The items that show a sure mistake, and those that are not sure to be right or found."""
    ref, items = block.ref, len(block.sentence)
    is_unsettled = block.unsettled("hypothesis") | block.unsettled("reference")
    if block.hyp.rank is not None or block.hyp.top_weight is not None:
        # A long run of tags does not list all its alternatives, but it does list its top pick.
        is_unsettled = np.zeros(items, dtype=bool)
    extra = hyp.decided[~block.can_match(hyp.decided, ref.everything)[0]]
    missed = ref.decided[~block.can_match(hyp.everything, ref.decided)[1]]
    # A wrong item in the place of a missed one is the same mistake.
    wrong = joined([missed, extra[~places.take(extra).touch(places.take(missed))]])

    given, found = block.pairs(hyp.decided, ref.decided)
    unpaired = np.delete(hyp.decided, given), np.delete(ref.decided, found)
    doubted = joined([*unpaired, hyp.item, ref.item, np.flatnonzero(is_unsettled)])
    # Where the reference accepts several answers, only the engine knows that one was given.
    outcomes = block.solved.outcomes
    counts = outcomes.fixed + outcomes.top
    is_flawless = (np.ptp(counts, axis=1) < 1e-9) & (outcomes.inexact == 0)
    return wrong[~is_unsettled[wrong]], doubted[~is_flawless[block.sentence[doubted]]]


def _places(pipeline: Pipeline, block: MatchedBlock) -> Spans:
    """By item. One that is nowhere in the reference's text takes its whole sentence."""
    whole, text = _whole(pipeline, block.sentences.before + block.sentence), pipeline.aligned.text
    if text is None:
        return whole
    own = block.characters(block.items.spans[0])
    return own.where(
        (own.start >= 0) & (own.start < own.end) & (own.end <= text.token_bounds[-1]), whole
    )


def _whole(pipeline: Pipeline, sentences: Ints) -> Spans:
    if (text := pipeline.aligned.text) is None:
        return Spans(sentences, sentences + 1)
    start, end = (text.sentence_bounds.take(sentences + n, mode="clip") for n in (0, 1))
    return Spans(start, np.maximum(end, start + 1))


def _extend(by_file: dict[str, Spans], file: str, more: Spans) -> None:
    own = by_file.get(file, more.take(slice(0)))
    by_file[file] = Spans(joined([own.start, more.start]), joined([own.end, more.end]))


def _excerpts(block: MatchedBlock, file: str, hyp: ItemChoices, anchors: Ints) -> list[Excerpt]:
    right = quote(block, "reference", items_beside(block, "reference", anchors))
    groups = items_beside(block, "hypothesis", anchors, among=hyp.everything)
    is_decided = marked(len(block.sentence), hyp.decided)

    def as_picked(items: Ints, quotes: list[Quote]) -> list[Quote]:
        return [x._replace(is_open=not is_decided[n]) for n, x in zip(items, quotes, strict=True)]

    given = map(as_picked, groups, quote(block, "hypothesis", groups))
    return [excerpt(block, file, a, {"": b}) for a, b in zip(right, given, strict=True)]
