"""The rules that say when a hypothesis item matches a reference item."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.annotations import Codes, Layer, Spans, Text
from roughevalkit.annotations.layer import ANYTHING
from roughevalkit.annotations.spans import overlapping_pairs
from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    filled,
    joined,
    marked,
    number_rows,
)
from roughevalkit.errors import InputError
from roughevalkit.options import Options
from roughevalkit.scoring.engine.graph import Graph

MOST_PAIRS = 30_000_000
"""Overlapping pairs of items in one layer, besides a few for each item."""


def _fuzzy(hyp: Spans, ref: Spans) -> Mask:
    near: Mask = (np.abs(hyp.start - ref.start) <= 1) & (np.abs(hyp.end - ref.end) <= 1)
    return near


def _barycenter(hyp: Spans, ref: Spans) -> Mask:
    common = np.minimum(hyp.end, ref.end) - np.maximum(hyp.start, ref.start)
    enough: Mask = 8 * common > hyp.end - hyp.start + ref.end - ref.start
    return enough


_RULES_IN_WORDS: dict[str, Callable[[Spans, Spans], Mask]] = {
    "fuzzy": _fuzzy,
    "barycenter": _barycenter,
}


def _compared(items: Layer) -> dict[str, Codes]:
    return {**items.attributes, **items.label_details, "label": items.label}


def _lenient_graph(key: Ints, column: Codes, hyp: Ints, ref: Ints) -> Graph:
    """Items match on their key and on a column, unless the reference leaves that column open."""
    is_open = column.equals(ANYTHING)
    accepts_all = marked(len(key), key[ref[is_open[ref]]])
    if not accepts_all[key[ref[~is_open[ref]]]].any():
        key, first = number_rows(key, np.where(accepts_all[key], -1, column.codes))
        return Graph.of_keys(key, len(first))
    left, right = Index(key[ref], len(key)).join(key[hyp])
    hyp, ref = hyp[left], ref[right]
    agree = is_open[ref] | (column.codes[hyp] == column.codes[ref])
    return Graph.of_edges(hyp[agree], ref[agree], len(key), len(key))


@dataclass(frozen=True, eq=False)
class Matcher:
    options: Options
    text: Text | None
    chunks: Spans
    """The reference's chunks, to which the words in relations are widened."""
    source: str

    def by_identity(self, items: Layer) -> bool:
        """Whether each item matches itself and nothing else."""
        plain = self._is_exact(items) and not self.options.unlabelled
        if plain and items.lenient:
            plain = not _compared(items)[items.lenient].equals(ANYTHING).any()
        return plain and not items.is_word and items.variant is None

    def _is_exact(self, items: Layer) -> bool:
        """Aligned words are either the same or apart, so that no rule relaxes their match."""
        return self.options.match == "exact" or items.by_word

    def graph(self, items: Layer, hyp: Ints, ref: Ints, part: Ints | None = None) -> Graph:
        """Link distinct items: those in `hyp` to those in `ref`, within one `part` if given."""
        if items.is_word and self.options.arguments == "chunk":
            return self._widened_graph(items, hyp, ref, part)
        columns = dict(items.attributes) if self.options.unlabelled else _compared(items)
        lenient = columns.pop(items.lenient, None) if items.lenient else None
        kind = [column.codes for column in columns.values()]
        kind += [column for column in (items.key, part) if column is not None]
        arguments = self.options.arguments if items.is_word else "as-written"
        if self._is_exact(items) and arguments != "within":
            key, first = number_rows(*(c for spans in items.spans for c in spans.columns()), *kind)
            if lenient is not None:
                return _lenient_graph(key, lenient, hyp, ref)
            return Graph.of_keys(key, len(first))
        edges = self._edges(
            items, hyp, ref, number_rows(filled(len(items), 0), *kind)[0], arguments
        )
        return Graph.of_edges(*edges, len(items), len(items))

    def _edges(
        self, items: Layer, hyp: Ints, ref: Ints, kind: Ints, arguments: str
    ) -> tuple[Ints, Ints]:
        reach = items.spans[0].take(ref)
        around = []
        if arguments == "within":
            around = [
                self._around(spans.take(ref), is_word[ref])
                for spans, is_word in zip(items.spans, items.is_word, strict=True)
            ]
            np.minimum.at(reach.start, around[0][0], around[0][1].start)
            np.maximum.at(reach.end, around[0][0], around[0][1].end)
        choices = [(Index(word, len(ref)), chunks) for word, chunks in around]
        found_hyp, found_ref, seen = [], [], 0
        for left, right in overlapping_pairs(items.spans[0].take(hyp), reach, kind[hyp], kind[ref]):
            seen += len(left)
            self._check_size(seen, items, int(hyp[left[0]]) if len(left) else 0)
            for role, spans in enumerate(items.spans):
                own, other = spans.take(hyp[left]), spans.take(ref[right])
                agree = self._agree(own, other)
                if choices:
                    own_word, other_word = (items.is_word[role][n] for n in (hyp[left], ref[right]))
                    agree |= own_word & ~other_word & other.contain(own)
                    index, chunks = choices[role]
                    widened = np.flatnonzero(~own_word & (index.sizes[right] > 0))
                    pair, chunk = index.join(right[widened])
                    pair = widened[pair]
                    agree[widened] = False
                    agree[pair[self._agree(own.take(pair), chunks.take(chunk))]] = True
                left, right = left[agree], right[agree]
            found_hyp.append(hyp[left])
            found_ref.append(ref[right])
        return joined(found_hyp), joined(found_ref)

    def _agree(self, hyp: Spans, ref: Spans) -> Mask:
        """Equal spans agree under every rule, and so an empty argument matches an empty one."""
        equal: Mask = (hyp.start == ref.start) & (hyp.end == ref.end)
        rule = self.options.match
        if rule == "exact":
            return equal
        close = (
            ref.contain(hyp) if rule == "include" else (hyp.start < ref.end) & (ref.start < hyp.end)
        )
        if rule in _RULES_IN_WORDS:
            if self.text is not None:
                hyp, ref = self.text.in_tokens(hyp), self.text.in_tokens(ref)
            close &= _RULES_IN_WORDS[rule](hyp, ref)
        return equal | close

    def _around(self, spans: Spans, is_word: Mask) -> tuple[Ints, Spans]:
        """Pairs of a row that is a word and a reference chunk that contains it."""
        words = np.flatnonzero(is_word)
        pairs = list(overlapping_pairs(spans.take(words), self.chunks))
        row = words[joined([left for left, _ in pairs])]
        chunks = self.chunks.take(joined([right for _, right in pairs]))
        inside = chunks.contain(spans.take(row))
        return row[inside], chunks.take(inside)

    def _widened_graph(self, items: Layer, hyp: Ints, ref: Ints, part: Ints | None) -> Graph:
        """Each word becomes the chunk around it. If several are, the item takes each in turn."""
        wide, item = replace(items, is_word=()), np.arange(len(items))
        for role, is_word in enumerate(items.is_word):
            row, chunks = self._around(wide.spans[role], is_word[item])
            self._check_size(len(row), items, int(item[row[0]]) if len(row) else 0)
            plain = np.flatnonzero(~marked(len(item), row))
            spans = Spans.concat([wide.spans[role].take(plain), chunks])
            order = np.argsort(rows := joined([plain, row]), kind="stable")
            wide, item = wide.take(rows[order]), item[rows[order]]
            wide = replace(
                wide, spans=(*wide.spans[:role], spans.take(order), *wide.spans[role + 1 :])
            )
        hyp, ref = (np.flatnonzero(marked(len(items), side)[item]) for side in (hyp, ref))
        graph = self.graph(wide, hyp, ref, None if part is None else part[item])
        if len(item) == len(items):
            return graph
        left, right = graph.edges(graph.hyp_rows(hyp), graph.ref_rows(ref))
        hyp, ref = item[hyp[left]], item[ref[right]]
        _, distinct = number_rows(hyp, ref)
        return Graph.of_edges(hyp[distinct], ref[distinct], len(items), len(items))

    def _check_size(self, pairs: int, items: Layer, example: int) -> None:
        if pairs > MOST_PAIRS + 10 * len(items):
            raise InputError(
                f"more than {MOST_PAIRS:,} pairs of items overlap, which is the limit; "
                "use --match exact and --arguments as-written, or check the positions",
                self.source,
                int(items.line[example]),
            )
