"""Keeps the input files, and numbers their rows so that a pick can be traced back to one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from roughevalkit.agreement.annotators import Batch, load_file
from roughevalkit.annotations import Contents, Layer, Side
from roughevalkit.arrays import Ints, ints
from roughevalkit.files.source import Source
from roughevalkit.formats.columns.tagged import Tagged
from roughevalkit.formats.draft import Original
from roughevalkit.formats.registry import format_named
from roughevalkit.formats.renaming import Renaming
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.large_files import Portion
from roughevalkit.inputs.loading import options_for, original
from roughevalkit.inputs.parsing import Folder
from roughevalkit.lattices.choices import has_lattice
from roughevalkit.options import Options


class Shelf:
    def __init__(self, label_map: Mapping[str, str], piped: Mapping[str, Source]) -> None:
        """`label_map` has its labels as the caller spelled them. `piped` goes by path."""
        self._label_map, self._piped = label_map, piped
        self.originals: list[Original] = []
        self.places: list[int] = []
        """By file, the place of its input in the caller's order."""
        self._numbers: dict[object, int] = {}
        self._first_serials, self._layer_file = [0], list[int]()

    def load(
        self, place: int, given: Any, options: Options, frame_name: str, folder: Folder | None
    ) -> Contents:
        """A `Loader`. A path is opened once, so that the bytes kept are those that were read."""
        opened = given
        if isinstance(given, str | os.PathLike):
            opened = self._piped.get(os.fspath(given)) or original(given)
        contents = load_file(place, opened, options, frame_name, folder)
        source = opened._original if isinstance(opened, Annotations) else opened
        source = source if isinstance(source, Source) else None
        survey = folder and folder.surveys.get(format_named(contents.format).names[0])
        own = options_for(given, options)
        renaming = Renaming(own, self._label_map)
        return self._add(place, given, Original(contents, source, own, survey, renaming))

    def add_portion(
        self, place: int, path: Any, options: Options, read: Side, portion: Portion
    ) -> Contents:
        source, renaming = Source(portion.source, portion.data), Renaming(options, self._label_map)
        own = Original(
            read.files[0], source, options, portion.survey, renaming, portion.frame, portion.lines
        )
        return self._add(place, path, own)

    def _add(self, place: int, given: Any, file: Original) -> Contents:
        number = self._numbers[place, _key(given)] = len(self.originals)
        contents = file.contents
        contents = replace(contents, layers=self._numbered(contents.layers, number), serial=number)
        if isinstance(contents, Tagged):
            spare = self._numbered(contents.as_plain_tags, number)
            contents = replace(contents, as_plain_tags=spare)
        self.originals.append(replace(file, contents=contents))
        self.places.append(place)
        return contents

    def renew(self, contents: Contents) -> Contents:
        """Takes a file back, and numbers it anew, once choices have replaced its lattice."""
        number = contents.serial
        contents = replace(contents, layers=self._numbered(contents.layers, number))
        self.originals[number] = replace(self.originals[number], contents=contents)
        return contents

    def renewed(self, batch: Batch) -> Batch:
        """The batch with the layers that `renew` was given."""

        def now(file: Contents) -> Contents:
            own = self.originals[file.serial].contents
            return replace(file, layers=own.layers) if has_lattice(file) else file

        return replace(batch, files=list(map(now, batch.files)))

    def _numbered(self, layers: Mapping[str, Layer], file: int) -> dict[str, Layer]:
        numbered = {}
        for name, layer in layers.items():
            start = self._first_serials[-1]
            numbered[name] = replace(layer, serial=np.arange(start, start + len(layer)))
            self._first_serials.append(start + len(layer))
            self._layer_file.append(file)
        return numbered

    def contents_of(self, place: int, given: Any) -> Contents | None:
        """None for a file that was not read, as one that is unlike the others in its folder."""
        number = self._numbers.get((place, _key(given)))
        return None if number is None else self.originals[number].contents

    def trace(self, serials: Ints) -> tuple[Ints, Ints]:
        """For each row's serial number, its file and its row in that file's layer."""
        starts = ints(self._first_serials)
        layer = np.searchsorted(starts, serials, side="right") - 1
        return ints(self._layer_file)[layer], serials - starts[layer]


def _key(given: Any) -> object:
    return os.fspath(given) if isinstance(given, str | os.PathLike) else None
