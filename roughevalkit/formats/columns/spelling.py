"""Gives a picked label back the case that `--ignore-case` took from it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from operator import or_

import numpy as np

from roughevalkit.annotations import Codes, Layer
from roughevalkit.arrays import Ints
from roughevalkit.formats.columns.sheet import Sheet
from roughevalkit.formats.columns.style import Style
from roughevalkit.formats.draft import Offers, Original
from roughevalkit.formats.registry import format_named
from roughevalkit.formats.renaming import Renaming
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.problems import Log

_Spelled = tuple[int, str, int, str]
"""A label after what it is ranked by: its file, and then its cell or its place in an export."""


class Spelling:
    """Of one layer, in some files."""

    def __init__(
        self,
        layer: str,
        files: dict[int, Original],
        sheet: Callable[[int], Sheet],
        renaming: Renaming,
        whole: WholeFile,
    ) -> None:
        self._layer, self._sheet, self._renaming = layer, sheet, renaming
        self._files = {n: x for n, x in files.items() if x.source and layer in _layers(x)}
        self._in_cells = cache(self._spellings_by_cell)
        self._known = _first_spellings(
            whole.tell(("spellings", layer), self._spellings(), or_, _first_spellings)()
        )

    def restored(self, picked: Offers) -> Layer:
        """Each item as its own cell spells it, or else as the map or the first file does."""
        items = picked.items
        labels = items.label.texts()
        spelled = [self._renaming.spelled(x, otherwise=self._known.get(x)) for x in labels]
        for file, original in self._files.items():
            if original.contents.format == "columns":
                rows = np.flatnonzero(picked.file == file)
                for row, cell in zip(rows, self._cells(file, items.line[rows]), strict=True):
                    spelled[row] = self._in_cells(file)[cell].get(labels[row], spelled[row])
        return replace(items, label=Codes.of(spelled))

    def _cells(self, file: int, lines: Ints) -> Ints:
        sheet, lines = self._sheet(file), lines - self._files[file].lines_before
        return sheet.column(self._layer).cells.codes[np.searchsorted(sheet.grid.lines, lines)]

    def _spellings_by_cell(self, file: int) -> list[dict[str, str]]:
        column = self._sheet(file).column(self._layer)
        style = Style.of(column.notation, column.cells.values, self._files[file].options)
        return [
            _by_folded([label for label in style.labels(cell) if label not in self._renaming])
            for cell in column.cells.values
        ]

    def _spellings(self) -> set[_Spelled]:
        found = set[_Spelled]()
        for place, (file, original) in enumerate(self._files.items()):
            if original.contents.format == "columns":
                cells = self._sheet(file).column(self._layer).cells.values
                for cell, own in zip(cells, self._in_cells(file), strict=True):
                    found |= {(place, cell, 0, label) for label in own.values()}
            else:
                found |= {(place, "", *own) for own in enumerate(_labels_of_export(original))}
        return found


def _first_spellings(found: set[_Spelled]) -> dict[str, str]:
    return _by_folded([label for *_, label in sorted(found)])


def _layers(original: Original) -> set[str]:
    contents = original.contents
    if contents.format != "columns":
        return {"span"}
    return {*contents.layers, *getattr(contents, "as_plain_tags", ())}


def _by_folded(labels: Sequence[str]) -> dict[str, str]:
    return {label.casefold(): label for label in reversed(labels)}


def _labels_of_export(original: Original) -> list[str]:
    rules, source = format_named(original.contents.format), original.source
    options = replace(original.options, ignore_case=False, label_map={})
    if source and rules.takes_pair(source, options):
        contents = rules.read_pair(source, options, Log())
    else:
        contents = rules.read(original.contents.source, original.data, options, Log())
    return [label for layer in contents.layers.values() for label in layer.label.used()]
