"""Gives a picked label back the case that `--ignore-case` took from it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from roughevalkit.annotations import Codes, Layer
from roughevalkit.arrays import Ints
from roughevalkit.formats.columns.sheet import Sheet
from roughevalkit.formats.columns.style import Style
from roughevalkit.formats.draft import Offers, Original
from roughevalkit.formats.registry import format_named
from roughevalkit.formats.renaming import Renaming
from roughevalkit.problems import Log


class Spelling:
    """Of one layer, in some files."""

    def __init__(
        self,
        layer: str,
        files: dict[int, Original],
        sheet: Callable[[int], Sheet],
        renaming: Renaming,
    ) -> None:
        self._layer, self._sheet, self._renaming = layer, sheet, renaming
        self._files = {n: x for n, x in files.items() if x.source and layer in _layers(x)}
        self._in_cells = cache(self._spellings_by_cell)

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
        sheet = self._sheet(file)
        return sheet.column(self._layer).cells.codes[np.searchsorted(sheet.grid.lines, lines)]

    def _spellings_by_cell(self, file: int) -> list[dict[str, str]]:
        column = self._sheet(file).column(self._layer)
        style = Style.of(column.notation, column.cells.values, self._files[file].options)
        return [
            _by_folded([label for label in style.labels(cell) if label not in self._renaming])
            for cell in column.cells.values
        ]

    @cached_property
    def _known(self) -> dict[str, str]:
        labels: list[str] = []
        for file, original in self._files.items():
            if original.contents.format == "columns":
                labels += [label for own in self._in_cells(file) for label in own.values()]
            else:
                labels += _labels_of_export(original)
        return _by_folded(labels)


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
