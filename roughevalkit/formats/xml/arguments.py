"""`--arguments`: references point at chunks where parsers point at words, so words are widened."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Codes, FileLayer, Layer, Spans
from roughevalkit.annotations.spans import overlapping_pairs
from roughevalkit.arrays import Index, Ints, Mask, count, ints, joined, marked, number_rows
from roughevalkit.formats.record import AlignedFiles, RoleTest, SpanTest
from roughevalkit.formats.xml.scheme import IS_WORD
from roughevalkit.problems import Log


class ChunkArguments:
    def __init__(self, files: AlignedFiles, mode: str, log: Log) -> None:
        self._mode = mode
        if mode == "as-written":
            return
        layers = [own.layer for own in files.ref_layers("chunk")]
        chunks = Spans.concat([layer.spans[0] for layer in layers])
        chunk, first = number_rows(*chunks.columns())
        self._chunks = chunks.take(first)
        is_certain = np.concatenate([layer.alternative == CERTAIN for layer in layers])
        if (is_open := count(chunk[is_certain], len(first)) < len(layers)).any():
            hyps = files.hyp_layers("relation") if mode == "chunk" else []
            for own in files.ref_layers("relation") + hyps:
                _warn_of_rivals(own, self._chunks.take(is_open), log)

    def kinds(self, items: Layer) -> Codes:
        return Codes(ints(~np.logical_or.reduce(_are_words(items))), ["with a word", "chunks only"])

    def variants(
        self, items: Layer, check: Callable[[Layer, Ints], None]
    ) -> tuple[Layer, Ints] | None:
        """`chunk`: each word becomes the chunk around it. If several are, it takes each in turn."""
        if self._mode != "chunk":
            return None
        wide, item = items, np.arange(len(items))
        for role, is_word in enumerate(_are_words(items)):
            row, chunks = self._around(wide.spans[role], is_word[item])
            check(items, item[row])
            plain = np.flatnonzero(~marked(len(item), row))
            order = np.argsort(rows := joined([plain, row]), kind="stable")
            spans = Spans.concat([wide.spans[role].take(plain), chunks]).take(order)
            wide, item = wide.take(rows[order]), item[rows[order]]
            wide = replace(wide, spans=(*wide.spans[:role], spans, *wide.spans[role + 1 :]))
        return wide, item

    def wider_test(self, items: Layer, ref: Ints, agree: SpanTest) -> tuple[Spans, RoleTest] | None:
        """`within`: a hypothesis word matches a reference chunk that contains it, and a
        hypothesis chunk is compared with the chunks around a reference word."""
        if self._mode != "within":
            return None
        are_words, in_ref = _are_words(items), marked(len(items), ref)
        roles = zip(items.spans, are_words, strict=True)
        around = [self._around(spans, is_word & in_ref) for spans, is_word in roles]
        by_item = [Index(word, len(items)) for word, _ in around]
        reach = items.spans[0].take(np.arange(len(items)))
        np.minimum.at(reach.start, around[0][0], around[0][1].start)
        np.maximum.at(reach.end, around[0][0], around[0][1].end)

        def test(role: int, hyp: Ints, ref: Ints) -> Mask:
            own, other, is_word = (
                items.spans[role].take(hyp),
                items.spans[role].take(ref),
                are_words[role],
            )
            agrees = agree(own, other) | (is_word[hyp] & ~is_word[ref] & other.contain(own))
            widened = np.flatnonzero(~is_word[hyp] & (by_item[role].sizes[ref] > 0))
            pair, chunk = by_item[role].join(ref[widened])
            pair = widened[pair]
            agrees[widened] = False
            agrees[pair[agree(own.take(pair), around[role][1].take(chunk))]] = True
            return agrees

        return reach.take(ref), test

    def _around(self, spans: Spans, is_word: Mask) -> tuple[Ints, Spans]:
        """Pairs of a row that is a word and a reference chunk that contains it."""
        words = np.flatnonzero(is_word)
        pairs = list(overlapping_pairs(spans.take(words), self._chunks))
        row = words[joined([left for left, _ in pairs])]
        chunks = self._chunks.take(joined([right for _, right in pairs]))
        inside = chunks.contain(spans.take(row))
        return row[inside], chunks.take(inside)


def _are_words(relations: Layer) -> list[Mask]:
    return [relations.format_columns[name] for name in IS_WORD]


def _warn_of_rivals(own: FileLayer, open_chunks: Spans, log: Log) -> None:
    """Layers are scored alone, so a choice of chunks makes no choice of relations."""
    roles = zip(own.layer.spans, _are_words(own.layer), strict=True)
    inside = np.logical_or.reduce([is_word & spans.touch(open_chunks) for spans, is_word in roles])
    log.each(
        "warning",
        own.contents.source,
        "relation has a word whose chunk the reference leaves open; any of them is "
        "accepted, even for the worst value (--arguments as-written uses no chunk)",
        own.layer.line[inside],
    )
