"""An input of `resolve`, read again so that each pick can be traced to what the file wrote."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from roughevalkit.annotations import Layer, Text
from roughevalkit.annotations.addresses import without_address
from roughevalkit.annotations.codes import nfc
from roughevalkit.annotations.layer import GAPS
from roughevalkit.arrays import Mask
from roughevalkit.files.source import Source
from roughevalkit.formats.documents import DocumentFormat
from roughevalkit.formats.documents.build import contents_of
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.gaps import fragments_of
from roughevalkit.formats.documents.records import Document, Item
from roughevalkit.formats.documents.work import sort_out
from roughevalkit.formats.draft import Original
from roughevalkit.formats.registry import format_named
from roughevalkit.problems import Log

Stretch = tuple[tuple[int, int], ...]
"""The fragments of a span, as positions from the start of its document. So white space is no part
of it, and two spans that match have the same stretch."""


class Key(NamedTuple):
    """What an annotation of a document says, however it is written."""

    layer: str
    label: str
    ends: tuple[Stretch, ...] = ()
    """None for a label of the document, one for a span, and a relation's dependent and head."""


def keys_of(name: str, layer: Layer, text: Text) -> Iterator[Key | None]:
    """By row. None for an item that does not lie within its document."""
    labels, bounds = layer.label.texts(), text.sentence_bounds
    if layer.rules.rates == "document":
        yield from (Key(name, label) for label in labels)
        return

    def stretch(start: int, end: int, gaps: str, first: int, last: int) -> Stretch:
        if not first <= start < end <= last:
            return ()
        if not gaps:
            return ((start - first, end - first),)
        try:
            parts = fragments_of(text.string[start:end], 0, end - start, gaps)
        except ValueError:
            # The span comes from a file that spells the words in its gap otherwise.
            return ()
        return tuple((start - first + a, start - first + b) for a, b in parts)

    limits = bounds[layer.sentence].tolist(), bounds[layer.sentence + 1].tolist()
    roles = []
    for spans, attribute in zip(layer.spans, GAPS, strict=False):
        gaps = own.texts() if (own := layer.attributes.get(attribute)) else [""] * len(layer)
        roles.append(map(stretch, spans.start.tolist(), spans.end.tolist(), gaps, *limits))
    for label, *ends in zip(labels, *roles, strict=True):
        yield Key(name, label, tuple(ends)) if all(ends) else None


class Traced:
    """`file` is the export as it met the others, which may have renamed its layers."""

    def __init__(self, original: Original, file: Documents) -> None:
        self.original, self.options = original, replace(original.options)
        rules = cast("DocumentFormat", format_named(file.format))
        source = cast("Source", original.source)
        self.export, self.parsed = rules.reread(source, self.options, original.survey)
        new_names = {control: name for name, control in file.controls.items()}
        self.layer_names = {old: new_names[own] for old, own in self.export.controls.items()}

        self.rows: dict[str, list[Item]] = {}
        """By layer, the item behind each row."""
        self.keys: dict[Item, Key] = {}
        """An item that covers nothing but white space has none."""
        told: list[tuple[str, Sequence[Item], Layer, Mask]] = []
        again = contents_of(
            file.source, self.export, self.options, Log(), lambda *x: told.append(x)
        )
        for old, items, layer, kept in told:
            name = self.layer_names.get(old, old)
            self.rows[name] = [
                x for x, is_kept in zip(items, kept.tolist(), strict=True) if is_kept
            ]
            keys = zip(items, keys_of(name, layer, cast("Text", again.text)), strict=True)
            self.keys |= {item: key for item, key in keys if key}

        work = sort_out(self.export.documents, file.source, Log())
        self.copies = defaultdict[int, list[Document]](list)
        """By document, all its records."""
        for number, record in zip(work.document_of_all, self.export.documents, strict=True):
            self.copies[number].append(record)
        self._counting = dict(zip(work.document.tolist()[::-1], work.records[::-1], strict=True))
        self.homes = {item: x for x in work.records for item in x.items()}
        """By item, its record."""

    def base(self, document: int) -> Document:
        """The record to patch: the first annotator's that counts, or else the last of all."""
        return self._counting.get(document) or self.copies[document][-1]

    def compared(self, label: str) -> str:
        """A label of the file as its key has it."""
        return self.options.renamed(nfc(label).strip())

    def spelled(self, label: str) -> str:
        """A label of the file as it is to be written. `--ignore-case` changes no spelling."""
        plain = nfc(label).strip()
        return label if (new := self.original.renaming(plain)) == plain else new


def holds_address(value: object) -> bool:
    text = repr(value)
    return without_address(text) != text
