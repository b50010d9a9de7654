"""From the records of an export to its contents."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Codes, Contents, Layer, LayerRules, Sentences, Spans
from roughevalkit.annotations.codes import nfc
from roughevalkit.annotations.contents import Raters
from roughevalkit.annotations.layer import GAPS
from roughevalkit.arrays import Ints, Mask, count, ints, marked, number_rows, offsets, owners
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.gaps import name_gaps
from roughevalkit.formats.documents.offsets import Fragments, checked_offsets
from roughevalkit.formats.documents.passages import Passages
from roughevalkit.formats.documents.records import Choice, Export, Item, Label, Relation, Span
from roughevalkit.formats.documents.work import Work, sort_out
from roughevalkit.formats.marks import Marks, loose_weights, read_marks
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

_USUAL: dict[str, type[Item]] = {"span": Span, "relation": Relation, "item": Label}
_RULES = {
    Span: LayerRules(),
    Relation: LayerRules(has_dependent=True),
    Label: LayerRules(rates="document"),
}
_UNMARKED = Choice()
_RIVAL_LABELS = "(labels)"


@dataclass(eq=False)
class _Rows:
    """The items of one layer."""

    kind: type[Item]
    items: list[Item] = field(default_factory=list)
    record: list[int] = field(default_factory=list)
    line: list[int] = field(default_factory=list)
    roles: tuple[list[Fragments], list[Fragments]] = field(default_factory=lambda: ([], []))


Tracer = Callable[[str, Sequence[Item], Layer, Mask], None]
"""Is told of each layer: its name, the item behind each row, the rows, and which are kept."""


def contents_of(
    source: str, export: Export, options: ReadOptions, log: Log, trace: Tracer | None = None
) -> Contents:
    work = sort_out(export.documents, source, log)
    collected = _collect(work, source, log)
    for name in export.layers:
        collected.setdefault(name, _Rows(_USUAL.get(name, Span)))
    names = [*(n for n in _USUAL if n in collected), *sorted(collected.keys() - _USUAL.keys())]
    marks = _marks([collected[name] for name in names], options)
    alternative, alternatives = read_marks(marks, source, log)
    log.stop_on_error()

    places, layers, annotators, first = _Places(work), {}, {}, 0
    for name in names:
        rows = collected[name]
        own, record = slice(first, first + len(rows.items)), ints(rows.record)
        first = own.stop
        written = Codes.of(item.label for item in rows.items).map(lambda text: nfc(text).strip())
        spans, gaps = places.of(rows)
        layer = Layer(
            sentence=work.document[record],
            label=written.map(lambda text: text and options.renamed(text)),
            spans=spans,
            line=ints(rows.line),
            alternative=alternative[own],
            alternatives=alternatives,
            attributes=gaps,
            weight=loose_weights(marks.weight[own], alternative[own]),
            written_label=written.codes if options.label_map or options.ignore_case else None,
            rules=_RULES[rows.kind],
        )
        kept = _is_an_item(layer, name, written, source, options, log)
        if trace:
            trace(name, rows.items, layer, kept)
        layers[name], annotators[name] = layer.keep(kept).as_read(), work.annotator[record[kept]]

    documents, seen = work.documents, marked(len(work.documents), work.document)
    raters = Raters(work.names, annotators, (work.annotator, work.document))
    return Documents(
        source,
        export.format,
        Sentences([own.id for own in documents], ints([own.line for own in documents])),
        layers,
        places.passages.text,
        log,
        inventory={"annotators": len(work.names)} if work.names else {},
        layout=export.layout,
        raters=raters if work.names else None,
        seen=None if work.names or seen.all() else seen,
        passages=places.passages,
        multi_label=export.multi_label,
        controls=export.controls,
        needs_label=export.needs_label,
        shows_no_layer=export.shows_no_layer and not any(map(len, layers.values())),
    )


def _collect(work: Work, source: str, log: Log) -> dict[str, _Rows]:
    layers: dict[str, _Rows] = {}
    for number, record in enumerate(work.records):
        fragments = checked_offsets(record, record.source or source, log)
        for item in record.items():
            rows = layers.get(item.layer) or layers.setdefault(item.layer, _Rows(type(item)))
            line = record.line if isinstance(item, Label) else item.line or record.line
            if rows.kind is not type(item):
                message = "layer mixes spans, relations or labels; give each kind its own name"
                log.error(source, message, line, quote(item.layer))
            rows.items.append(item)
            rows.record.append(number)
            rows.line.append(line)
            if isinstance(item, Span):
                rows.roles[0].append(fragments[item])
            elif isinstance(item, Relation):
                rows.roles[0].append(fragments[item.dependent])
                rows.roles[1].append(fragments[item.head])
    return layers


def _marks(layers: Sequence[_Rows], options: ReadOptions) -> Marks:
    """Of all layers at once, since one alternative may hold a span and its relation."""
    choices: list[Choice] = []
    for rows in layers:
        own = [item.choice or _UNMARKED for item in rows.items]
        if options.sets == "rivals" and rows.kind is Label:
            free, record = np.flatnonzero([not x.name for x in own]), ints(rows.record)
            group, _ = number_rows(record[free])
            for row in free[count(group, 0)[group] > 1].tolist():
                own[row] = replace(own[row], name=f"{_RIVAL_LABELS} {rows.items[row].layer}")
        choices += own
    return Marks(
        ints([number for rows in layers for number in rows.record]),
        Codes.of(choice.name for choice in choices),
        Codes.of(choice.alternative for choice in choices),
        np.array([math.nan if x.weight is None else x.weight for x in choices], dtype=np.float64),
        np.zeros(len(choices), dtype=bool),
        ints([line for rows in layers for line in rows.line]),
    )


def _is_an_item(
    layer: Layer, name: str, written: Codes, source: str, options: ReadOptions, log: Log
) -> Mask:
    """A blank label in a choice is its alternative "nothing here"."""
    is_label = layer.rules.rates == "document"
    is_nothing = written.equals("") & ((layer.alternative != CERTAIN) | is_label)
    is_empty = np.any([spans.start >= spans.end for spans in layer.spans], axis=0) & ~is_nothing
    what = "has an end that covers" if layer.rules.has_dependent else "covers"
    message = f"{name} {what} nothing but white space, and is left out"
    log.each("warning", source, message, layer.line[is_empty], layers=[name])
    if options.label_map and not is_label:
        # As in a BIO file, a label map removes a type by renaming it to O.
        outside = "o" if options.ignore_case else "O"
        is_nothing |= layer.label.equals(outside) & ~written.where(lambda text: text in ("O", "o"))
    kept: Mask = ~is_nothing & ~is_empty
    return kept


class _Places:
    """Turns the offsets of records into positions in the text of the file."""

    def __init__(self, work: Work) -> None:
        texts = [document.text for document in work.documents]
        self.passages = self._as_counted = Passages(texts)
        self._document = self._own_text = work.document
        # An annotator's copy of a text may differ in its white space, and so in its offsets.
        if any(x.text != texts[n] for x, n in zip(work.records, work.document, strict=True)):
            copies = Codes.of(record.text for record in work.records)
            self._as_counted, self._own_text = Passages(copies.values), copies.codes

    def of(self, rows: _Rows) -> tuple[tuple[Spans, ...], dict[str, Codes]]:
        """The spans of each role, and the attributes that name their gaps."""
        record = ints(rows.record)
        if rows.kind is Label:
            return (self.passages.text.sentence_spans.take(self._document[record]),), {}
        roles = [self._extents(record, x) for x in rows.roles[: 1 + (rows.kind is Relation)]]
        gaps = {name: own for name, (_, own) in zip(GAPS, roles, strict=False)}
        return tuple(spans for spans, _ in roles), gaps

    def _extents(self, record: Ints, fragments: Sequence[Fragments]) -> tuple[Spans, Codes]:
        sizes = ints([len(own) for own in fragments])
        flat = ints([pair for own in fragments for pair in own]).reshape(-1, 2)
        record, text = record[owners(sizes)], self.passages.text
        own = self._as_counted.positions(self._own_text[record], Spans(flat[:, 0], flat[:, 1]))
        shift = text.sentence_bounds[self._document[record]]
        shift = shift - self._as_counted.text.sentence_bounds[self._own_text[record]]
        parts, first = Spans(own.start + shift, own.end + shift), offsets(sizes)
        extents, gaps = parts.take(first[:-1]), [""] * len(sizes)
        for row in np.flatnonzero(sizes > 1).tolist():
            some = parts.take(slice(first[row], first[row + 1]))
            pairs = zip(some.start.tolist(), some.end.tolist(), strict=True)
            if full := sorted((start, end) for start, end in pairs if start < end):
                extents.start[row], extents.end[row] = full[0][0], max(end for _, end in full)
                gaps[row] = name_gaps(text.string, full)
        return extents, Codes.of(gaps)
