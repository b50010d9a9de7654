"""The layer that a column of tags gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from roughevalkit.annotations import Layer, LayerRules
from roughevalkit.errors import OptionError
from roughevalkit.formats.columns.brackets import bracket_layer
from roughevalkit.formats.columns.cells import SpanCell, span_cell
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.notation import Notation, notation_of
from roughevalkit.formats.columns.offered_spans import lattice_of_all_sequences
from roughevalkit.formats.columns.plain import plain_layer, warn_of_doubtful_tags
from roughevalkit.formats.columns.schemes import SCHEMES, Scheme
from roughevalkit.formats.columns.spans import span_layer
from roughevalkit.formats.columns.survey import ColumnSurvey
from roughevalkit.options import ReadOptions

Layers = dict[str, Layer]


def own_notation(column: Column, options: ReadOptions) -> Notation:
    """The notation of a column that is a whole corpus."""
    # A copy of the options, since looking at the tags is no use of the label map.
    options, opens = replace(options), column.text.first_tokens[:-1]
    survey = ColumnSurvey.of_tags(column.codes, column.cells, opens, options)
    if column.offered:
        survey = replace(survey, offered=frozenset(column.offered.tag.used()))
    return notation_of(survey, options, options.notation)


def tag_layers(column: Column, notation: Notation, options: ReadOptions) -> tuple[Layers, Layers]:
    """The layer `span` or `tag`, and the other reading where bare letters allow both."""
    if options.sequences and not notation.scheme:
        message = "--sequences is ignored, since it is for span tags such as B-PER"
        column.log.warn(column.source, message, layers=column.layers)
    if notation.layer == "tag":
        tags = plain_layer(column, options)
        if notation.name == "raw":
            tags = tags.keep(~tags.label.equals("o" if options.ignore_case else "O")).as_read()
            return {"tag": tags}, {}
        if not options.notation:
            warn_of_doubtful_tags(column, notation.outside)
        return {"tag": replace(tags, rules=LayerRules(rates="word"))}, {}
    if notation.scheme:
        spans = _spans_of_tags(column, notation.name, notation.scheme, options)
    else:
        spans = bracket_layer(column, options)
        if options.strict:
            column.log.warn(column.source, "--strict is ignored, since brackets have no scheme")
    return {"span": spans}, {} if notation.has_types else {"tag": plain_layer(column, options)}


def _spans_of_tags(column: Column, spelling: str, scheme: Scheme, options: ReadOptions) -> Layer:
    cells = every = [span_cell(cell, spelling, options) for cell in column.cells]
    checked, lattice = column, None
    if offered := column.offered:
        if options.sequences == "well-formed":
            raise OptionError(
                f"{column.source} has weighted or ranked tags, which always take all sequences; "
                "leave out --sequences"
            )
        tags, lines = offered.tag, column.lines[offered.token]
        checked = replace(column, codes=tags.codes, cells=tags.values, lines=lines)
        every = [span_cell(tag, spelling, options) for tag in tags.values]
    _check_span_tags(checked, every, options.strict)
    if offered or (options.sequences == "all" and any(len(cell.tags) > 1 for cell in cells)):
        lattice = lattice_of_all_sequences(column, every, scheme, options)
    return span_layer(column, cells, scheme, options, lattice)


def _check_span_tags(column: Column, cells: Sequence[SpanCell], strict: str | None) -> None:
    column.report(
        "error",
        "not a span tag; write O, or a prefix and a type as in B-PER, with | between alternatives. "
        "--map can rename it, and --notation plain reads the column as plain tags",
        column.tokens_with([not cell.is_sound for cell in cells]),
    )
    if strict:
        letters = SCHEMES[strict].letters
        column.report(
            "error",
            f"{strict} has only the prefixes {', '.join(letters)}; name the right scheme",
            column.tokens_with([not cell.letters <= set(letters) for cell in cells]),
        )
    empty = column.tokens_with([cell == () for cell in column.cells])
    column.report("warning", "empty set of tags is read as O", empty)
    column.log.stop_on_error()
