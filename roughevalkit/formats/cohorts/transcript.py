"""An Apertium or CG file as it is written: where its units and its sentences stand."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from roughevalkit.annotations import Contents, Spans
from roughevalkit.arrays import count, offsets, ranges
from roughevalkit.formats.cohorts import apertium, cg3
from roughevalkit.formats.cohorts.build import placed_units
from roughevalkit.formats.cohorts.dialects import ApertiumDialect, Dialect, GrammarDialect
from roughevalkit.formats.cohorts.joins import is_bottom_up
from roughevalkit.formats.cohorts.survey import Survey, usual_indent
from roughevalkit.formats.cohorts.units import Unit
from roughevalkit.formats.draft import Original
from roughevalkit.formats.patches import data_of
from roughevalkit.problems import Log


class Transcript:
    """Units are numbered as they are written, through all the entries of an n-best list."""

    def __init__(self, original: Original, aligned: Contents) -> None:
        source, data, survey = aligned.source, data_of(original), original.survey
        self.options, self.is_bottom_up = original.options, is_bottom_up(aligned)
        self.renaming = original.renaming
        self.text, self._items = data.decode(), original.contents.layers["reading"]
        self.dialect: Dialect = ApertiumDialect()
        if by_line := original.contents.format == "cg3":
            stream = cg3.read(source, data, Log(), survey and survey.indents)
            self.dialect = GrammarDialect(usual_indent((survey or stream).indents))
        else:
            stream = apertium.read(source, data, Log())
        survey = survey or Survey.of(stream, self.options)
        self.stream, self.has_ids = stream, survey.has_ids
        first, lists, self._spans = placed_units(source, self.dialect.name, stream, survey, Log())
        self.words, self.ids = lists.text, lists.sentences.ids

        bounds, pieces = offsets(stream.pieces.numbers(len) + by_line), stream.pieces
        # NUL bytes before a form, and what follows a unit that is not closed, are not the unit's.
        before = pieces.numbers(lambda x: len(x) - len(x.lstrip("\0")))[stream.extent.start]
        length = pieces.numbers(len if by_line else _length_of_unit)[stream.extent.end - 1]
        self.places = Spans(
            bounds[stream.extent.start] + before, bounds[stream.extent.end - 1] + length
        )
        """By unit, its characters in `text`."""
        entries = count(lists.sentence, 0)
        self.is_listed, first_entry = entries > 1, offsets(entries)
        self.units = ranges(first[first_entry[:-1]], np.diff(self.words.first_tokens))
        """By word of the text, its unit. That is in the first entry of an n-best list."""
        ends = self.places.end[first[first_entry[1:]] - 1]
        self.blocks = Spans(np.append(0, ends[:-1]), ends)
        """By sentence, from the end of the one before to the end of its last entry."""

    def parsed(self, unit: int) -> Unit:
        return self.stream.distinct[int(self.stream.unit[unit])]

    def written(self, unit: int) -> str:
        return self.text[self.places.start[unit] : self.places.end[unit]]

    def after(self, unit: int) -> str:
        """What stands between a unit and the next."""
        return self.text[self.places.end[unit] : self.places.start[unit + 1]]

    def head(self, sentence: int) -> str:
        unit = self.units[self.words.first_tokens[sentence]]
        return self.text[self.blocks.start[sentence] : self.places.start[unit]]

    def unit_of(self, row: int) -> int:
        """The unit that gives an item of the layer `reading`."""
        return int(self._unit_of_row[row])

    @cached_property
    def _unit_of_row(self) -> np.ndarray:
        width, items = int(self._spans.end.max()), self._items
        places = self.stream.line * width + self._spans.start
        return np.searchsorted(places, items.line * width + items.spans[0].start)

    @cached_property
    def without_readings(self) -> dict[int | str, int]:
        """Unknown words and units with no reading: by position, and by their squeezed form."""
        stream = self.stream
        is_bare = np.array([not unit.readings for unit in stream.distinct])[stream.unit]
        found: dict[int | str, int] = {}
        for unit in np.flatnonzero(is_bare).tolist():
            start, end = int(self._spans.start[unit]), int(self._spans.end[unit])
            found.setdefault(start, unit)
            found.setdefault(self.words.string[start:end], unit)
        return found

    @cached_property
    def has_a_unit_a_line(self) -> bool:
        return bool(2 * len(np.unique(self.stream.line)) > len(self.stream.line) + 1)


def _length_of_unit(piece: str) -> int:
    return len(piece if piece.endswith("$") else piece.partition("\n")[0].rstrip())
