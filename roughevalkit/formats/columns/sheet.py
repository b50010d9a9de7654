"""A columns file as it is written: where its sentences and its tags stand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from roughevalkit.annotations import Codes, Spans
from roughevalkit.arrays import Mask, count, offsets, ranges
from roughevalkit.files.delimited import unquote
from roughevalkit.formats.columns.build import open_file
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.grid import Grid
from roughevalkit.formats.columns.notation import Notation
from roughevalkit.formats.columns.offers import offers_in_cells
from roughevalkit.formats.columns.tokenless import blank_text
from roughevalkit.formats.draft import Original
from roughevalkit.formats.patches import data_of, patched
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

Edit = tuple[int, int, bytes]
"""Two positions in the file, and what is to stand between them."""


@dataclass(frozen=True, eq=False)
class TagColumn:
    """With a row for each token line, also in the later entries of an n-best list."""

    number: int
    notation: Notation
    cells: Codes
    """Of weighted or ranked tags only the top one. The others are among the unused values."""
    places: Spans
    """In bytes."""
    has_more: Mask
    """By row, whether the file has more in the cell than that top tag, which is to go."""

    @classmethod
    def of(cls, number: int, notation: Notation, grid: Grid, options: ReadOptions) -> TagColumn:
        asked = options.column or grid.counted_safely(number)
        cells = written = grid.tags(asked)
        text = blank_text(grid.first_tokens)
        column = Column("", written.codes, written.values, grid.lines, text, Log())
        if (read := offers_in_cells(column, notation, options)).offered:
            top = Codes(read.codes, cast("Sequence[str]", read.cells))
            cells = Codes.shared([read.offered.tag, top])[1]
        own, as_written = Codes.shared([cells, written])
        return cls(number, notation, cells, grid.places(asked), own.codes != as_written.codes)


class Sheet:
    def __init__(self, original: Original) -> None:
        self.source, self.data = original.contents.source, data_of(original)
        options = replace(original.options)
        habits = original.frame.facts[0] if original.frame else None
        grid = Grid(self.source, self.data, Log(), habits)
        file = open_file(self.source, grid, options, Log(), original.survey)
        self.grid, self.layout = grid, layout = file.grid, file.layout
        self.ids = file.lists.sentences.ids
        self.columns: dict[str, TagColumn] = {}
        """By layer."""
        for number, notation in layout.scored.items():
            self.columns[notation.layer] = TagColumn.of(number, notation, grid, options)
        self.is_quoted = [grid.is_quoted(number) for number in range(1, grid.width + 1)]
        self._lines = grid.line_places()
        self.gap = "\t" if b"\t" in self.data[self._lines.start[0] : self._lines.end[0]] else " "

        entries = count(file.lists.sentence, 0)
        self.is_listed = entries > 1
        first_entry = offsets(entries)
        start, end = (grid.first_tokens[first_entry[:-1] + n] for n in (0, 1))
        self.rows = ranges(start, end - start)
        """By token of the text, its row. That is in the first entry of an n-best list."""
        self.first_tokens = offsets(end - start)
        self.bodies = Spans(self._lines.start[start], self._lines.end[end - 1])
        """By sentence, the bytes from its first token line to the last of its first entry."""
        ends = self._lines.end[grid.first_tokens[first_entry[1:]] - 1]
        self.blocks = Spans(np.append(0, ends[:-1]), ends)
        """By sentence, the bytes from the end of the one before to the end of its last entry."""

    def column(self, layer: str) -> TagColumn:
        """Bare letters such as O are read as spans, but are plain tags beside plain tags."""
        return self.columns.get(layer) or replace(self.columns["span"], notation=Notation("plain"))

    def head(self, sentence: int) -> str:
        return self.data[self.blocks.start[sentence] : self.bodies.start[sentence]].decode()

    def field(self, number: int, text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if self.is_quoted[number - 1] else text

    def edits(self, layer: str, tokens: Sequence[int], cells: Sequence[str]) -> Iterator[Edit]:
        column = self.column(layer)
        places = column.places.take(self.rows[list(tokens)])
        fields = (self.field(column.number, cell).encode() for cell in cells)
        return zip(places.start.tolist(), places.end.tolist(), fields, strict=True)

    def body(self, sentence: int, cells: Mapping[str, Sequence[str]]) -> str:
        """The token lines of a sentence, with these tags in each layer."""
        tokens = range(*self.first_tokens[sentence : sentence + 2])
        start, end = self.bodies.start[sentence], self.bodies.end[sentence]
        edits = (x for layer, own in cells.items() for x in self.edits(layer, tokens, own))
        moved = ((a - start, b - start, new) for a, b, new in edits)
        return patched(self.data[start:end], moved).decode()

    def is_laid_out_like(self, other: Sheet) -> bool:
        def shape(own: Sheet) -> object:
            return (
                own.layout.token,
                own.gap,
                own.is_quoted,
                {x.number for x in own.columns.values()},
            )

        return shape(self) == shape(other)

    def new_body(self, tokens: Sequence[str], cells: Mapping[str, Sequence[str]]) -> str:
        """Lines in this layout. An index is filled in, and any other column gets `_`."""
        columns = {self.column(layer).number: own for layer, own in cells.items()}
        token = self.layout.token or 0
        columns[token] = ["_".join(word.split()) or "_" for word in tokens]
        first_line = self.data[self._lines.start[0] : self._lines.end[0]].decode().split()
        for number, cell in enumerate(map(unquote, first_line[: max(token - 1, 0)]), 1):
            if cell in ("0", "1"):
                columns.setdefault(number, [str(int(cell) + n) for n in range(len(tokens))])
        fields = (
            [self.field(number, cell) for cell in columns.get(number, ["_"] * len(tokens))]
            for number in range(1, self.grid.width + 1)
        )
        return "\n".join(map(self.gap.join, zip(*fields, strict=True)))
