"""Reads a CoNLL-U file a portion at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.arrays import Ints, ranges
from roughevalkit.formats.conllu import header
from roughevalkit.formats.conllu.layers import read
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

_LONGEST_SKIMMED_RANGE = 20


class ConlluPortions(Portions):
    size, is_quick_to_survey = 6 << 20, True

    def frame(self, head: bytes, survey: header.Survey, options: ReadOptions, both: bool) -> Frame:
        first = header.sections("", head, survey.declared)[0]
        if both or survey.declared - {first.columns} or first.columns[0] != "ID":
            raise NotInPortions
        line = f"# global.columns = {' '.join(first.columns)}\n" * first.is_declared
        if survey.declared and not first.is_declared:
            raise NotInPortions
        return Frame(line.encode(), facts=first.columns.index("FORM"))

    def skim(self, data: bytes, frame: Frame, is_first: bool) -> Skim:
        return _Skim(data, frame.facts)

    def read(
        self,
        source: str,
        data: bytes,
        options: ReadOptions,
        log: Log,
        survey: header.Survey,
        frame: Frame,
        both: bool,
    ) -> Reading:
        return Reading([read(source, data, options, log, survey)])

    def joinable(self, data: bytes) -> Joinable | None:
        return None if header.headers(data) else Joinable(None, data + b"\n\n")

    def together(self, surveys: Sequence[header.Survey]) -> Sequence[header.Survey]:
        """The enhanced layers are left out if any file lacks them, so none need read them then."""
        has_deps = all(own.has_deps for own in surveys)
        return [replace(own, has_deps=has_deps, is_settled=True) for own in surveys]


class _Skim(LineSkim):
    def __init__(self, data: bytes, form_column: int) -> None:
        super().__init__(data)
        self._form_column, is_blank = form_column, self._blank()
        self._find_entries(~is_blank & (self._first_byte != ord("#")), is_blank)

    def text(self) -> tuple[bytes, Ints]:
        lines, start = self._lines, self._lines.start[self._rows]
        tabs = np.append(lines.find("\t"), np.full(self._form_column + 1, len(lines.bytes)))
        # Usually all lines have as many tabs, and the first of each needs no search.
        first = np.arange(len(start)) * ((len(tabs) - self._form_column - 1) // max(len(start), 1))
        if (tabs[first] < start).any() or (tabs[first[1:] - 1] > start[1:]).any():
            first = np.searchsorted(tabs, start)
        form, end = tabs[first + self._form_column - 1] + 1, tabs[first + self._form_column]
        end = np.minimum(end, lines.end[self._rows])
        # The words of a range, such as 2-3, and empty nodes, such as 2.1, are no part of the text.
        id_end = np.minimum(tabs[first], lines.end[self._rows])
        marks = [lines.bytes.take(start + n, mode="clip") * (start + n < id_end) for n in (1, 2, 3)]
        end[np.any([own == ord(".") for own in marks], axis=0)] = 0
        is_range = np.any([own == ord("-") for own in marks], axis=0)
        multi = np.flatnonzero(is_range)
        covered = ranges(multi + 1, lines.fields(start[multi], id_end[multi]).numbers(_words_in))
        end[covered[covered < len(end)]] = 0
        return self._spelled(form, end)


def _words_in(written: str) -> int:
    first, _, last = written[:_LONGEST_SKIMMED_RANGE].partition("-")
    size = int(last) - int(first) + 1 if first.isdecimal() and last.isdecimal() else 0
    return min(max(size, 0), _LONGEST_SKIMMED_RANGE)
