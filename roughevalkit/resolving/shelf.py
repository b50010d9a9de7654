"""Keeps the input files, and numbers their rows so that a pick can be traced back to one."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Any

import numpy as np

from roughevalkit.agreement.annotators import load_file
from roughevalkit.annotations import Contents
from roughevalkit.arrays import Ints, ints
from roughevalkit.files.source import Source
from roughevalkit.formats.draft import Original
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.loading import options_for, original
from roughevalkit.inputs.parsing import Folder
from roughevalkit.options import Options


class Shelf:
    def __init__(self) -> None:
        self.originals: list[Original] = []
        self.places: list[int] = []
        """By file, the place of its input in the caller's order."""
        self._numbers: dict[object, int] = {}
        self._first_serials, self._layer_file = [0], list[int]()

    def load(
        self, place: int, given: Any, options: Options, frame_name: str, folder: Folder | None
    ) -> Contents:
        """A `Loader`. A path is opened once, so that the bytes kept are those that were read."""
        number = self._numbers[place, _key(given)] = len(self.originals)
        opened = original(given) if isinstance(given, str | os.PathLike) else given
        contents = load_file(place, opened, options, frame_name, folder)
        layers = {}
        for name, layer in contents.layers.items():
            start = self._first_serials[-1]
            layers[name] = replace(layer, serial=np.arange(start, start + len(layer)))
            self._first_serials.append(start + len(layer))
            self._layer_file.append(number)
        contents = replace(contents, layers=layers, serial=number)
        source = opened._original if isinstance(opened, Annotations) else opened
        source = source if isinstance(source, Source) else None
        survey = folder and folder.surveys.get(format_named(contents.format).names[0])
        self.originals.append(Original(contents, source, options_for(given, options), survey))
        self.places.append(place)
        return contents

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
