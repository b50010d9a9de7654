"""Turns the lists collected from an XML file into its two layers."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import CERTAIN, Codes, Contents, Layer, LayerRules, Sentences, Spans
from roughevalkit.annotations.codes import nfc
from roughevalkit.annotations.layer import STAND_IN
from roughevalkit.arrays import Ints, Mask, filled, ints, marked, number_rows, owners, rank_in_group
from roughevalkit.files.numbers import parse_number
from roughevalkit.formats.marks import Marks, loose_weights, read_marks
from roughevalkit.formats.nbest import Lists
from roughevalkit.formats.xml.document import Document
from roughevalkit.formats.xml.scheme import (
    CHUNK_TYPES,
    IS_WORD,
    MOST_SHARERS,
    RELATION_ROLES,
    type_name,
)
from roughevalkit.formats.xml.walk import Walk
from roughevalkit.formats.xml.words import extents, text_of_words
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

_OPTIONAL = {"": False, "false": False, "0": False, "true": True, "1": True}


class Reading(NamedTuple):
    """The contents, and what a writer needs to find them in the file."""

    contents: Contents
    walk: Walk
    lists: Lists
    words: Spans
    """In the text of all the entries."""


def read(source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
    return read_document(source, Document(source, data, log), options, log).contents


def read_document(source: str, document: Document, options: ReadOptions, log: Log) -> Reading:
    walk = Walk(source, document.lines, log)
    for sentence, number in document.sentences(walk):
        walk.sentence(sentence, number)
    entries = ints(walk.entries).reshape(-1, 4)
    chunks, relations = ints(walk.chunks).reshape(-1, 4), ints(walk.relations).reshape(-1, 6)
    labels = {
        "chunk": _labels(walk, chunks, CHUNK_TYPES | {"EMPTY"}, "chunk", options),
        "relation": _labels(walk, relations, RELATION_ROLES, "relation", options),
    }
    marks = _marks(walk)
    alternative, alternatives = read_marks(marks, source, log)
    log.stop_on_error()

    tokens = walk.forms.column(walk.tokens).map(lambda form: " ".join(form.split()))
    written, words = text_of_words(tokens, ints(walk.words).reshape(-1, 2), entries[:, 1])
    sentences = Sentences(walk.entry_ids, walk.lines[entries[:, 0]])
    lists = Lists(source, written, sentences, walk.entry_weights, log)
    targets, variants = _targets(words, chunks)

    def layer(name: str, table: Ints, firsts: Ints, arguments: list[Ints]) -> Layer:
        entry = owners(np.diff(firsts, append=len(table)))
        own = [n for n, mark in enumerate(walk.marks) if mark.layer == name]
        rows = [walk.marks[n].row for n in own]
        chosen, weight = filled(len(table), CERTAIN), np.full(len(table), np.nan)
        chosen[rows], weight[rows] = alternative[own], marks.weight[own]
        variant = filled(len(table), 0)
        for argument in arguments:
            variant = variant * MOST_SHARERS**2 + variants[argument]
        return Layer(
            sentence=entry,
            label=labels[name],
            spans=tuple(lists.moved(targets.take(argument), entry) for argument in arguments),
            line=walk.lines[table[:, 1]],
            alternative=chosen,
            alternatives=alternatives,
            format_columns={"variant": variant} if variant.any() else {},
            weight=loose_weights(weight, chosen),
            written_label=table[:, 0] if options.label_map or options.ignore_case else None,
        )

    chunk = layer("chunk", chunks, entries[:, 2], [-2 - np.arange(len(chunks))])
    relation = layer("relation", relations, entries[:, 3], list(relations[:, 3:].T))
    details = {"s-o": walk.targets.column(relations[:, 2])}
    relation = replace(relation, label_details=details, rules=LayerRules(has_dependent=True))
    relation = _anchored(
        relation,
        tuple(relations[:, 3:].T >= 0),
        lists.text.sentence_spans.take(lists.sentence[relation.sentence]),
    )
    layers = {}
    for name, found in (("chunk", chunk), ("relation", relation)):
        is_empty = found.spans[0].start >= found.spans[0].end
        lines = found.line[is_empty & (found.alternative == CERTAIN)]
        # An argument that names a chunk with no word is empty too.
        is_named = (
            name == "chunk" and np.isin(-2 - np.flatnonzero(is_empty), relations[:, 3:]).any()
        )
        bears_on = [name, "relation"] if is_named else [name]
        log.each("warning", source, f"{name} has no word, and is ignored", lines, layers=bears_on)
        layers[name] = lists.fold(found.keep(~is_empty).as_read())
    contents = Contents(source, document.format, lists.sentences, layers, lists.text, log)
    return Reading(contents, walk, lists, words)


def label_of(written: str, options: ReadOptions) -> str:
    """A map may name a type as the file writes it, or with the hyphen that it is read with."""
    return type_name(options.label_map.get(written) or options.renamed(nfc(type_name(written))))


def _labels(
    walk: Walk, table: Ints, known: Collection[str], name: str, options: ReadOptions
) -> Codes:
    written = walk.types.column(table[:, 0])
    label = written.map(lambda text: label_of(text, options))
    lines = walk.lines[table[:, 1]]
    has_words = table[:, 2] <= table[:, 3] if name == "chunk" else True
    untyped = written.where(lambda text: not text.strip())
    walk.log.each(
        "error", walk.source, f"{name} has no type; give it one", lines[untyped & has_words]
    )
    familiar = {*known, *map(options.renamed, known)}
    strange = np.flatnonzero(label.where(lambda text: text not in familiar) & ~untyped)
    message = f"{name} type is not one of the scheme's; it is scored like the others"
    walk.log.each(
        "warning", walk.source, message, lines[strange], lambda n: quote(label[strange[n]]), [name]
    )
    return label


def _marks(walk: Walk) -> Marks:
    def column(name: str) -> list[str]:
        return [mark.attributes.get(name, "").strip() for mark in walk.marks]

    weights, optional = column("weight"), column("optional")
    weight = [parse_number(text) for text in weights]
    for row, mark in enumerate(walk.marks):
        if weights[row] and math.isnan(weight[row]):
            walk.refuse("weight is not a number", mark.element, weights[row])
        if optional[row].lower() not in _OPTIONAL:
            walk.refuse("optional must be true or false", mark.element, optional[row])
    return Marks(
        ints([mark.entry for mark in walk.marks]),
        Codes.of(column("choice")),
        Codes.of(column("alternative")),
        np.array(weight, dtype=np.float64),
        np.array([_OPTIONAL.get(text.lower(), False) for text in optional], dtype=bool),
        walk.lines[ints([mark.element for mark in walk.marks])],
    )


def _targets(word: Spans, chunks: Ints) -> tuple[Spans, Ints]:
    """The span and the variant of everything that an argument can point to.

    An argument is a word's number, -1 if it is empty, or -2 - n for chunk n. So the words come
    first here, and the chunks last and backwards, where negative indexes find them. Words that
    share a token, as "de" and "le" share "du", have one span: their variants keep them apart.
    """
    sharer = np.minimum(rank_in_group(number_rows(*word.columns())[0]), MOST_SHARERS - 1)
    chunks = chunks[::-1]
    full = np.flatnonzero(chunks[:, 2] <= chunks[:, 3])
    first, last = chunks[full, 2], chunks[full, 3]
    chunk, variant = Spans.nowhere(len(chunks) + 1), filled(len(chunks) + 1, 0)
    extent = extents(word, first, last)
    chunk.start[full], chunk.end[full] = extent.start, extent.end
    variant[full] = sharer[first] * MOST_SHARERS + sharer[last]
    return Spans.concat([word, chunk]), np.append(sharer, variant)


def _anchored(relation: Layer, are_words: tuple[Mask, ...], sentence: Spans) -> Layer:
    """A relation with no dependent stands at its next argument, or else at its sentence."""
    anchor, is_word = relation.spans[0], are_words[0]
    stand_in = marked(len(relation), anchor.start < 0)
    words = (*are_words[1:], np.zeros(len(relation), dtype=bool))
    for spans, word in zip((*relation.spans[1:], sentence), words, strict=True):
        placed = anchor.start >= 0
        anchor, is_word = anchor.where(placed, spans), np.where(placed, is_word, word)
    marks = dict(zip(IS_WORD, (is_word, *are_words[1:]), strict=True))
    return replace(
        relation,
        spans=(anchor, *relation.spans[1:]),
        format_columns={**marks, **relation.format_columns},
        attributes={STAND_IN: Codes(ints(stand_in), ["", "yes"])},
    )
