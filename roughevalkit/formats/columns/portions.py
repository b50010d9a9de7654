"""Reads a columns file a portion at a time."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.arrays import Ints
from roughevalkit.formats.columns import build
from roughevalkit.formats.columns.grid import Grid, Habits
from roughevalkit.formats.columns.layout import Layout
from roughevalkit.formats.columns.sign import BOUNDARIES, COMMENT, TOKEN_HEADINGS
from roughevalkit.formats.columns.survey import Survey
from roughevalkit.formats.portions import (
    Frame,
    Joinable,
    LineSkim,
    NotInPortions,
    Portions,
    Reading,
    Skim,
)
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log


class ColumnPortions(Portions):
    size = 2 << 20
    clashes = (frozenset({"lists", "lattice"}),)

    def frame(self, head: bytes, survey: Survey, options: ReadOptions, both: bool) -> Frame:
        habits = Grid("", head, Log()).habits
        # If some part has fewer columns, those may be the usual ones, and a short line no error.
        if habits.is_ragged or habits.width != min(survey.by_width):
            raise NotInPortions
        return Frame(facts=(habits, _layout(survey, habits.width, options, both).token))

    def skim(self, data: bytes, frame: Frame, is_first: bool) -> Skim:
        habits, token = frame.facts
        return _Skim(data, token, habits.header)

    def read(
        self,
        source: str,
        data: bytes,
        options: ReadOptions,
        log: Log,
        survey: Survey,
        frame: Frame,
        both: bool,
    ) -> Reading:
        habits: Habits = frame.facts[0]
        grid = Grid(source, data, log, habits)
        own = Survey.of(grid, replace(options))
        reading = source, grid, options, log, survey
        files = build.read_both(*reading) if both else [build.read(*reading)]
        marks = {"lists"} if files[0].has_lists else set()
        marks |= {"lattice" for file in files for layer in file.layers.values() if layer.lattice}
        quoted = tuple(map(grid.is_quoted, range(1, grid.width + 1)))
        return Reading(files, own, quoted, frozenset(marks))

    def joinable(self, data: bytes) -> Joinable | None:
        """Only a regular grid will do, with no header and no quoted column."""
        lines = [line for line in data.split(b"\n") if line.strip()]
        rows = [x for x in lines if not (x.startswith(b"#") and COMMENT.match(x.decode()))]
        shapes = {(len(row.split()), row.count(b"\t")) for row in rows}
        if len(shapes) != 1:
            return None
        for row in map(bytes.decode, rows):
            fields = row.lower().split()
            is_quoted = any(len(field) > 2 and field.startswith('"') for field in fields)
            if is_quoted or not TOKEN_HEADINGS.isdisjoint(fields[:3]):
                return None
            # A boundary or a comment may stand before the header, or before the first token.
            if not row.lstrip().startswith(("#", *BOUNDARIES)):
                break
        return Joinable(shapes.pop(), data + b"\n\n")

    def is_read_as_apart(self, data: bytes, reading: Reading) -> bool:
        return "lists" not in reading.marks

    def decisions(self, survey: Survey, options: ReadOptions, both: bool) -> object:
        wide_enough = (
            width for width in survey.by_width if width >= abs(options.column or 1 + both)
        )
        layouts = (_layout(survey, width, options, both) for width in wide_enough)
        return [
            (
                x.width,
                x.token,
                x.scored,
                x.other_spans,
                x.ends_in_scores,
                x.ends_in_tags_with_scores,
            )
            for x in layouts
        ]


def _layout(survey: Survey, width: int, options: ReadOptions, both: bool) -> Layout:
    asked = [-2, -1] if both else [options.column or -1]
    if any(abs(column) > width for column in asked):
        raise NotInPortions
    return Layout(survey, width, replace(options), asked)


class _Skim(LineSkim):
    def __init__(self, data: bytes, token_column: int | None, header: str) -> None:
        super().__init__(data)
        self._token_column, lines = token_column, self._lines
        is_break, is_comment = self._blank(), np.zeros(len(lines), dtype=bool)
        hashed = np.flatnonzero(self._first_byte == ord("#"))
        is_comment[hashed] = lines.fields(lines.start[hashed], lines.end[hashed]).where(
            COMMENT.match
        )
        dashes = np.flatnonzero(self._first_byte == ord("-"))
        for row in dashes[np.isin(lines.bytes[lines.start[dashes] + 1], list(b"DX"))].tolist():
            is_break[row] = lines.text(row).split()[0] in BOUNDARIES
        if header:
            for row in np.flatnonzero(lines.end - lines.start == len(header.encode())).tolist():
                is_break[row] |= lines.text(row) == header
        self._find_entries(~is_break & ~is_comment, is_break)
        self.sizes = np.diff(self._first)

    def text(self) -> tuple[bytes, Ints] | None:
        if self._token_column is None:
            return None
        lines = self._lines
        edges = np.flatnonzero(np.diff(lines.bytes <= ord(" "), prepend=True, append=True))
        field = np.searchsorted(edges[::2], lines.start[self._rows]) + self._token_column - 1
        start, end = (own.take(field, mode="clip") for own in (edges[::2], edges[1::2]))
        return self._spelled(start, np.minimum(end, lines.end[self._rows]))
