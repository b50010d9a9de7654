"""The rules that say when a hypothesis item matches a reference item."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import Codes, Layer, Spans, Text
from roughevalkit.annotations.spans import overlapping_pairs
from roughevalkit.arrays import Index, Ints, Mask, filled, joined, marked, number_rows
from roughevalkit.errors import InputError
from roughevalkit.formats.record import Arguments, RoleTest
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


def _graph_with_wildcard(key: Ints, column: Codes, wildcard: str, hyp: Ints, ref: Ints) -> Graph:
    """Items match on their key and on a column, unless the reference has the wildcard there."""
    is_open = column.equals(wildcard)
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
    arguments: Arguments | None
    source: str

    def by_identity(self, items: Layer) -> bool:
        """Whether each item matches itself and nothing else."""
        plain = self._is_exact(items) and not self.options.unlabelled
        if plain and (wildcard := items.rules.wildcard):
            plain = not _compared(items)[wildcard[0]].equals(wildcard[1]).any()
        return plain and not self.arguments and not items.format_columns

    def _is_exact(self, items: Layer) -> bool:
        """Aligned words are either the same or apart, so that no rule relaxes their match."""
        return self.options.match == "exact" or items.rules.by_word

    def graph(self, items: Layer, hyp: Ints, ref: Ints, part: Ints | None = None) -> Graph:
        """Link distinct items: those in `hyp` to those in `ref`, within one `part` if given."""
        variants = self.arguments and self.arguments.variants(items, self._check_size)
        if not variants:
            return self._graph(items, hyp, ref, part)
        rows, item = variants
        hyp, ref = (np.flatnonzero(marked(len(items), side)[item]) for side in (hyp, ref))
        graph = self._graph(rows, hyp, ref, None if part is None else part[item])
        if len(item) == len(items):
            return graph
        left, right = graph.edges(graph.hyp_rows(hyp), graph.ref_rows(ref))
        hyp, ref = item[hyp[left]], item[ref[right]]
        _, distinct = number_rows(hyp, ref)
        return Graph.of_edges(hyp[distinct], ref[distinct], len(items), len(items))

    def _graph(self, items: Layer, hyp: Ints, ref: Ints, part: Ints | None) -> Graph:
        columns = dict(items.attributes) if self.options.unlabelled else _compared(items)
        name, wildcard = items.rules.wildcard or ("", "")
        open_column = columns.pop(name, None)
        kind = [column.codes for column in columns.values()] + ([] if part is None else [part])
        wider = self.arguments and self.arguments.wider_test(items, ref, self._agree)
        if self._is_exact(items) and not wider:
            key, first = number_rows(*(c for spans in items.spans for c in spans.columns()), *kind)
            if open_column is not None:
                return _graph_with_wildcard(key, open_column, wildcard, hyp, ref)
            return Graph.of_keys(key, len(first))

        def as_written(role: int, hyp: Ints, ref: Ints) -> Mask:
            return self._agree(items.spans[role].take(hyp), items.spans[role].take(ref))

        reach, test = wider or (items.spans[0].take(ref), as_written)
        same, _ = number_rows(filled(len(items), 0), *kind)
        return Graph.of_edges(
            *self._edges(items, hyp, ref, same, reach, test), len(items), len(items)
        )

    def _edges(
        self, items: Layer, hyp: Ints, ref: Ints, kind: Ints, reach: Spans, test: RoleTest
    ) -> tuple[Ints, Ints]:
        """Among the pairs of one kind that overlap, those that pass the test in every role."""
        found_hyp, found_ref, seen = [], [], 0
        for left, right in overlapping_pairs(items.spans[0].take(hyp), reach, kind[hyp], kind[ref]):
            left, right = hyp[left], ref[right]
            self._check_size(items, left, seen)
            seen += len(left)
            for role in range(len(items.spans)):
                agrees = test(role, left, right)
                left, right = left[agrees], right[agrees]
            found_hyp.append(left)
            found_ref.append(right)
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

    def _check_size(self, items: Layer, paired: Ints, earlier: int = 0) -> None:
        if earlier + len(paired) > MOST_PAIRS + 10 * len(items):
            raise InputError(
                f"more than {MOST_PAIRS:,} pairs of items overlap, which is the limit; "
                "use --match exact and --arguments as-written, or check the positions",
                self.source,
                int(items.line[paired[0]]),
            )
