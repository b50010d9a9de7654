"""The lines and cells of an input file, and the changes to them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from roughevalkit.arrays import Ints, Mask
from roughevalkit.files.lines import Lines
from roughevalkit.formats.conllu.header import Columns, headers, sections
from roughevalkit.formats.conllu.rows import Rows, read_rows
from roughevalkit.formats.draft import Original
from roughevalkit.problems import Log

Cells = dict[str, str]
"""By the name of a column, in capitals."""


class Sheet:
    """Lines are numbered from 1. Those of items are greater by `lines_before`."""

    def __init__(self, original: Original) -> None:
        self.source, self.options = original.contents.source, original.options
        self.renaming, self.lines_before = original.renaming, original.lines_before
        self.contents, self._data = original.contents, original.data
        self.lines = Lines(self.source, self._data)
        declared = original.survey.declared if original.survey else frozenset()
        self.sections = sections(self.source, self._data, declared)
        starts = [section.start for section in self.sections]
        self._first_lines: list[int] = (np.searchsorted(self.lines.start, starts) + 1).tolist()

    @cached_property
    def rows(self) -> Rows:
        return read_rows(self.source, self._data, self.sections, Log())

    def header_lines(self) -> Ints:
        return np.searchsorted(self.lines.start, [start for start, _ in headers(self._data)]) + 1

    def text(self, line: int) -> str:
        return self.lines.text(line - 1)

    def columns(self, line: int) -> Columns:
        return self.sections[bisect_right(self._first_lines, line) - 1].columns

    def cells(self, line: int) -> Cells:
        return dict(zip(self.columns(line), self.text(line).split("\t"), strict=False))

    def patched(self, line: int, changes: Cells) -> str:
        """A column that the line lacks is passed over."""
        columns, cells = self.columns(line), self.text(line).split("\t")
        for number, name in enumerate(columns):
            cells[number] = changes.get(name, cells[number])
        return "\t".join(cells)

    def joined(self, is_kept: Mask, texts: Mapping[int, str]) -> bytes:
        """The kept lines, some with new texts. `is_kept` counts from 0."""
        is_copied = is_kept.copy()
        is_copied[np.fromiter(texts, np.int64) - 1] = False
        edges = np.flatnonzero(np.diff(is_copied, prepend=False, append=False)).reshape(-1, 2)
        start, end = self.lines.start[edges[:, 0]], self.lines.end[edges[:, 1] - 1] + 1
        runs = zip(edges[:, 0].tolist(), start.tolist(), end.tolist(), strict=True)
        pieces = {row + 1: self.lines.data[start:end] for row, start, end in runs}
        pieces |= {line: f"{text}\n".encode() for line, text in texts.items() if is_kept[line - 1]}
        return b"".join(pieces[line] for line in sorted(pieces))
