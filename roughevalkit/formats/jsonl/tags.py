"""Tags such as B-PER on pieces of a text. The columns format's code turns them into spans."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from roughevalkit.annotations import CERTAIN, Layer
from roughevalkit.arrays import ints, offsets
from roughevalkit.formats.columns.column import Column, Written
from roughevalkit.formats.columns.layers import tag_layers
from roughevalkit.formats.columns.notation import notation_of
from roughevalkit.formats.columns.survey import ColumnSurvey
from roughevalkit.formats.columns.tokenless import blank_text
from roughevalkit.formats.documents.records import Choice, Document, Span
from roughevalkit.formats.jsonl import fields
from roughevalkit.formats.jsonl.fields import Place, Unreadable
from roughevalkit.formats.jsonl.items import extent, nothing
from roughevalkit.lattices.choices import written_out
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_ID = re.compile(r"(?i)-?\d+|LABEL_\d+")


@dataclass(eq=False)
class Tagging:
    """The tagged pieces of one document."""

    document: Document
    extents: list[tuple[int, int]] = field(default_factory=list)
    tags: list[Written] = field(default_factory=list)


def of_tokens(document: Document, tokens: list[Any], tags: list[Any], place: Place) -> Tagging:
    """Gives the document a text too: its tokens, with spaces between."""
    if len(tokens) != len(tags):
        raise Unreadable(f"{len(tokens)} tokens have {len(tags)} tags; give one tag per token")
    words, found, at = [place.text(token, "a token") for token in tokens], Tagging(document), 0
    document.text = " ".join(words)
    for word, tag in zip(words, tags, strict=True):
        found.extents.append((at, at + len(word)))
        at += len(word) + 1
        if fields.is_list(tag) and all(isinstance(own, str) for own in tag):
            found.tags.append(tuple(sorted({place.word(own, "a tag") for own in tag})))
        else:
            found.tags.append(place.word(tag, "a tag"))
    return found


def of_pipeline(document: Document, pieces: list[Mapping[str, Any]], place: Place) -> Tagging:
    """A pipeline that does not aggregate lists each piece of a word whose tag is not O."""
    found, last_index = Tagging(document), None
    for piece in pieces:
        (start, end), index = extent(piece), fields.offset(piece["index"], "an `index`")
        if last_index is not None and index <= last_index:
            raise Unreadable("the `index` of the pieces does not rise; give one text's, in order")
        if last_index is not None and index > last_index + 1:
            found.extents.append((start, start))
            found.tags.append("O")
        found.extents.append((start, end))
        found.tags.append(place.word(piece["entity"], "an `entity`"))
        last_index = index
    return found


def column_of(source: str, taggings: Sequence[Tagging], options: ReadOptions, log: Log) -> Column:
    """All the tags as one column, with ids turned into their names."""
    tags = [tag for own in taggings for tag in own.tags]
    distinct = {tag: code for code, tag in enumerate(dict.fromkeys(tags))}
    sizes = ints([len(own.tags) for own in taggings])
    lines = np.repeat(ints([own.document.line for own in taggings]), sizes)
    cells = [_renamed(tag, options) for tag in distinct]
    codes = ints([distinct[tag] for tag in tags])
    return Column(source, codes, cells, lines, blank_text(offsets(sizes)), log)


def _renamed(cell: Written, options: ReadOptions) -> Written:
    """Applies the map's entries for whole tags. Those for types apply later, to the spans."""
    if isinstance(cell, tuple):
        return tuple(str(_renamed(tag, options)) for tag in cell)
    if options.notation in ("io", "raw", "plain") and not _ID.fullmatch(cell):
        return cell
    signs = re.escape(options.separator) if options.separator else "[|,]"
    return "".join(map(options.renamed, re.split(f"({signs})", cell)))


def survey_of(column: Column, options: ReadOptions) -> ColumnSurvey:
    opens, plain = column.text.first_tokens[:-1], replace(options, label_map={})
    return ColumnSurvey.of_tags(column.codes, column.cells, opens, plain)


def decode(
    column: Column, taggings: Sequence[Tagging], survey: ColumnSurvey, options: ReadOptions
) -> tuple[str, dict[str, str]]:
    """Adds the spans to their documents. Gives their layer, and how the tags were understood."""
    options = replace(options, label_map={})
    are_ids = [bool(_ID.fullmatch(str(cell))) for cell in column.cells]
    if options.notation != "plain" and any(are_ids):
        column.report(
            "error",
            "a tag is an id, which says nothing of spans; name the ids with --map, as in the "
            "lines 0,O and 1,B-PER, or with label_map={0: 'O', 1: 'B-PER'}",
            column.tokens_with(are_ids),
        )
        column.log.stop_on_error()
    notation = notation_of(survey, options, options.notation)
    if notation.layer == "tag" and not options.notation:
        message = (
            "the tags are no span tags such as B-PER; --notation io reads them as the types of "
            "spans, and --notation plain scores them token by token"
        )
        column.log.error(column.source, message, int(column.lines[0]))
        column.log.stop_on_error()
    layer = tag_layers(column, notation, replace(options, sequences=None))[0][notation.layer]
    layer = written_out(layer, column.text, column.source, "a JSON file")
    if options.ranked and notation.scheme:
        message = "--ranked cannot rank the span tags of a JSON file; use columns, or score_tags"
        column.log.each("warning", column.source, message, layer.line[layer.alternative != CERTAIN])
    _add_spans(layer, notation.layer, taggings)
    return notation.layer, notation.facts()


def _add_spans(layer: Layer, name: str, taggings: Sequence[Tagging]) -> None:
    extents = [own for tagging in taggings for own in tagging.extents]
    choices = layer.alternatives.choice.tolist()
    marks = [Choice(f"#{choice + 1}", f"#{n + 1}") for n, choice in enumerate(choices)]
    homes: dict[int, Document] = {}
    columns = (layer.sentence, layer.spans[0].start, layer.spans[0].end, layer.alternative)
    rows = zip(layer.label.texts(), *(own.tolist() for own in columns), strict=True)
    for label, sentence, start, end, alternative in rows:
        document, mark = taggings[sentence].document, None
        if alternative != CERTAIN:
            mark, homes[choices[alternative]] = marks[alternative], document
        fragment = extents[start][0], extents[end - 1][1]
        document.spans.append(Span(label, [fragment], layer=name, choice=mark))
    for empty in sorted(set(range(len(marks))) - set(layer.alternative.tolist())):
        homes[choices[empty]].spans.append(nothing(marks[empty], name))
