"""Brings exports onto one list of documents: those that any of the references has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Contents, Layer, Sentences, Spans
from roughevalkit.annotations.contents import Raters
from roughevalkit.arrays import Ints, filled, ints, marked
from roughevalkit.errors import InputError
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.pairing import Known, pair_documents
from roughevalkit.formats.documents.passages import Passages, bare
from roughevalkit.problems import Log, quote


def on_one_list(files: Sequence[Contents], refs: int, log: Log) -> list[Contents]:
    """The first `refs` files are references. A file has not `seen` the documents that it lacks.

    A BIO file, or an export that is cut into other documents, stays as it is, to be aligned by its
    text alone. So do all files if the main reference is a BIO file.
    """
    main = files[0]
    if not isinstance(main, Documents):
        return [replace(file, in_step=False) for file in files]
    # The annotators of one export share its passages, and are paired once.
    listed: list[Known] = []
    places: dict[Passages, tuple[Documents, Ints | None]] = {}
    for number, file in enumerate(files):
        if isinstance(file, Documents) and file.passages not in places:
            places[file.passages] = file, _join(file, listed, main, number < refs, log)

    ids, written = [x.id for x in listed], [x.written for x in listed]
    common = main.passages if written == main.passages.written else Passages(written)
    moves = {
        passages: _Move(file, there, ids, common)
        for passages, (file, there) in places.items()
        if there is not None
    }
    return [
        moves[file.passages].of(file)
        if isinstance(file, Documents) and file.passages in moves
        else replace(file, in_step=False)
        for file in files
    ]


def _join(
    file: Documents, listed: list[Known], main: Documents, is_ref: bool, log: Log
) -> Ints | None:
    """By document, its number in the list, to which a reference adds its own. Else -1."""
    texts = zip(file.sentences.ids, file.passages.written, strict=True)
    own = [Known(name, bare(text), text) for name, text in texts]
    there = filled(len(own), -1)
    if own and listed:
        paired = pair_documents(own, listed, is_annotator=is_ref)
        if paired.is_cut_differently:
            return None
        if not paired.there and not is_ref:
            raise InputError(
                f"shares no document with {main.source}, by id or by text: one starts "
                f"{_shown(own[0])}, the other {_shown(listed[0])}; check that they annotate "
                "one corpus, and if so give each document one id in both",
                file.source,
                int(file.sentences.lines[0]),
            )
        for mine, other in paired.there.items():
            there[mine] = other
            if not listed[other].text:
                listed[other] = replace(own[mine], id=listed[other].id)
        message = "document has another text under this id in another file, so the two do not pair"
        file.sentences.warn(ints(paired.contradicted), file.source, message, log)
        message = (
            "document resembles one in another file, but has neither its id nor its text, so the "
            "two do not pair; if they are the same, give them one id"
        )
        file.sentences.warn(ints(paired.lookalikes), file.source, message, log)
        message = "document has neither text nor id, and is paired by its place in the file"
        nameless = ints([n for n in paired.there if not own[n].id and not own[n].text])
        file.sentences.warn(nameless, file.source, message, log)
    extra = np.flatnonzero(there < 0)
    if is_ref:
        there[extra] = len(listed) + np.arange(len(extra))
        listed += [own[n] for n in extra.tolist()]
    else:
        message = "document is not in the reference, and is left out"
        file.sentences.warn(extra, file.source, message, log)
    return there


def only_documents(file: Documents, rows: Sequence[int]) -> Documents:
    """The file as if it held just these documents."""
    there = filled(len(file.sentences), -1)
    there[ints(rows)] = np.arange(len(rows))
    ids, written = file.sentences.ids, file.passages.written
    move = _Move(file, there, [ids[n] for n in rows], Passages([written[n] for n in rows]))
    return replace(move.of(file), in_step=False)


def _shown(document: Known) -> str:
    return quote(document.written.strip() or document.id)


class _Move:
    """From the documents of a file to the list. Those that it lacks take the list's text."""

    def __init__(self, file: Documents, there: Ints, ids: Sequence[str], common: Passages) -> None:
        self._there, self._has = there, np.flatnonzero(there >= 0)
        written, lines = list(common.written), filled(len(ids), 0)
        for text, number in zip(file.passages.written, there.tolist(), strict=True):
            if number >= 0 and text != written[number] and bare(text):
                written[number] = text
        lines[there[self._has]] = file.sentences.lines[self._has]
        own_numbers = filled(len(ids), -1)
        own_numbers[there[self._has]] = file.sentences.in_file()[self._has]
        self._sentences = Sentences(
            ids, lines, own_numbers=own_numbers, earlier=file.sentences.earlier
        )
        same = (known for known in (common, file.passages) if known.written == written)
        self._passages = next(same, None) or Passages(written)
        before = file.passages.text.sentence_bounds[:-1]
        self._shift = self._passages.text.sentence_bounds[there] - before

    def of(self, file: Documents) -> Documents:
        there, size = self._there, len(self._sentences)
        saw = self._has if file.seen is None else self._has[file.seen[self._has]]
        seen = marked(size, there[saw])
        return replace(
            file,
            sentences=self._sentences,
            passages=self._passages,
            text=self._passages.text,
            layers={name: self._layer(layer) for name, layer in file.layers.items()},
            raters=file.raters and self._raters(file, file.raters),
            seen=None if file.seen is None and seen.all() else seen,
            in_step=True,
        )

    def _layer(self, layer: Layer) -> Layer:
        layer = layer.keep(self._there[layer.sentence] >= 0).as_read()
        sentence, shift = self._there[layer.sentence], self._shift[layer.sentence]
        spans = tuple(Spans(own.start + shift, own.end + shift) for own in layer.spans)
        if layer.rules.rates == "document":
            spans = (self._passages.text.sentence_spans.take(sentence),)
        return replace(layer, sentence=sentence, spans=spans)

    def _raters(self, file: Documents, raters: Raters) -> Raters:
        there, (annotator, saw) = self._there, raters.seen
        of_items = {
            name: raters.of_items[name][there[layer.sentence] >= 0]
            for name, layer in file.layers.items()
        }
        kept = there[saw] >= 0
        return Raters(raters.names, of_items, (annotator[kept], there[saw[kept]]))
