"""The contents of a columns file."""

from __future__ import annotations

from dataclasses import replace

from roughevalkit.annotations import Contents, Layer, Sentences, Text
from roughevalkit.errors import InputError
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.grid import Grid
from roughevalkit.formats.columns.layers import Tagged, tag_layers
from roughevalkit.formats.columns.tokenless import blank_text
from roughevalkit.formats.comments import read_comments
from roughevalkit.formats.nbest import Lists
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_TOKEN_AND_TWO_TAGS = 3


def read(source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
    grid, number = Grid(source, data, log), options.column or -1
    if abs(number) > grid.width:
        message = f"has {grid.width} columns, so there is no column {number}; give another --column"
        raise InputError(message, source, int(grid.lines[0]))
    has_tokens = number not in (1, -grid.width)
    text = blank_text(grid.first_tokens)
    if has_tokens:
        text = Text.of(grid.tokens(with_extra_fields=number < 0), grid.first_tokens)
    return _File(source, grid, text, log).contents(number, options)


def read_both(
    source: str, data: bytes, options: ReadOptions, log: Log
) -> tuple[Contents, Contents]:
    """The hypothesis in the last column, and the reference in the one before."""
    grid = Grid(source, data, log)
    if grid.width < _TOKEN_AND_TWO_TAGS:
        raise InputError(
            "has too few columns to be scored alone, which takes a token, a reference tag and a "
            "hypothesis tag; give the reference as a second file",
            source,
            int(grid.lines[0]),
        )
    file = _File(source, grid, Text.of(grid.tokens(with_extra_fields=True), grid.first_tokens), log)
    hyp, ref = file.contents(-1, options, "hypothesis"), file.contents(-2, options, "reference")
    if {*hyp.layers, *hyp.as_plain_tags}.isdisjoint({*ref.layers, *ref.as_plain_tags}):
        raise InputError(
            "of its last two columns only one holds span tags, so they are no reference and "
            "hypothesis; give the reference as a second file",
            source,
            int(grid.lines[0]),
        )
    return hyp, ref


class _File:
    """What the columns of one file share."""

    def __init__(self, source: str, grid: Grid, written: Text, log: Log) -> None:
        self._source, self._grid, self._written, self._log = source, grid, written, log
        ids, weights = read_comments(grid.comments, len(grid.first_tokens) - 1)
        entries = Sentences(ids, grid.lines[grid.first_tokens[:-1]])
        self._lists = Lists(source, written, entries, weights, log)

    def contents(self, number: int, options: ReadOptions, side: str = "") -> Tagged:
        cells, lists = self._grid.column(number), self._lists
        column = Column(
            self._source,
            cells.codes,
            cells.values,
            self._grid.lines,
            self._written,
            self._log,
            side,
        )
        layers, spare = (
            {name: self._folded(layer) for name, layer in found.items()}
            for found in tag_layers(column, options)
        )
        return Tagged(
            self._source,
            "columns",
            lists.sentences,
            layers,
            lists.text,
            self._log,
            as_plain_tags=spare,
            inventory={"tokens": len(lists.text.tokens)},
        )

    def _folded(self, layer: Layer) -> Layer:
        spans = self._lists.moved(layer.spans[0], layer.sentence)
        return self._lists.fold(replace(layer, spans=(spans,)))
