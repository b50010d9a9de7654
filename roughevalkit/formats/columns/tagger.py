"""Turns the picks into the cells of the output's columns, sentence by sentence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from roughevalkit.annotations import Spans, Text
from roughevalkit.annotations.item_choices import TIE
from roughevalkit.arrays import Mask
from roughevalkit.errors import OptionError
from roughevalkit.formats.columns.open_cells import OpenCells
from roughevalkit.formats.columns.sheet import Sheet
from roughevalkit.formats.columns.spelling import Spelling
from roughevalkit.formats.columns.style import Style
from roughevalkit.formats.draft import Draft, Offers, Part
from roughevalkit.formats.sentence_picks import Pick, Picks, Way, grouped

Tags = dict[str, dict[int, str]]
"""By layer and by token of the text, the cell. A token with no item is left out."""


class Tagger:
    """The first file's layout decides the layers, and how each is spelled."""

    def __init__(self, draft: Draft) -> None:
        self._draft, first = draft, draft.parts[0]
        self.sheet = cache(lambda file: Sheet(draft.originals[file]))
        self.first: Sheet = self.sheet(first.contents.serial)
        self._files = {file.serial: draft.originals[file.serial] for file in first.files}
        self._options = draft.originals[first.contents.serial].options
        self.renaming = draft.originals[first.contents.serial].renaming
        self.styles = {layer: self._style(layer) for layer in first.contents.layers}
        self._cells = {layer: OpenCells(style) for layer, style in self.styles.items()}

    def _style(self, layer: str) -> Style:
        """A file that marks no span shows no notation, so the next one that does lends its own."""
        column = self.first.column(layer)
        is_blank = set(column.cells.values) <= {"O", "*"}
        if layer == "span" and is_blank and not column.notation.has_types:
            if len(self._files) > 1:
                self._draft.whole.need_at_once()
            for number, file in self._files.items():
                is_columns = file.source and file.contents.format == "columns"
                if is_columns and len(file.contents.layers.get(layer, ())):
                    other = self.sheet(number).column(layer)
                    if other.notation.fits(column.cells.values[0], self._options):
                        column = other
                        break
        return Style.of_whole_file(
            column.notation,
            column.cells.values,
            self._options,
            self._draft.whole,
            lambda one, other: sorted({*one, *other}),
        )

    @cached_property
    def _spellings(self) -> dict[str, Spelling]:
        given = self._files, self.sheet, self.renaming, self._draft.whole
        return {layer: Spelling(layer, *given) for layer in self.styles}

    def in_tokens(self, part: Part, layer: str, text: Text) -> Offers:
        """The picks, each on the whole tokens that it touches in its sentence."""
        picked = self._draft.picked(part, layer)
        tokens, sentence = text.in_tokens(picked.items.spans[0]), picked.items.sentence
        tokens = Spans(
            np.maximum(tokens.start, text.first_tokens[sentence]),
            np.minimum(tokens.end, text.first_tokens[sentence + 1]),
        )
        picked = replace(picked, items=replace(picked.items, spans=(tokens,)))
        return picked.take(tokens.start < tokens.end)

    def by_sentence(self, layer: str, picked: Offers, wanted: Mask) -> defaultdict[int, Picks]:
        picked = picked.take(wanted[picked.items.sentence])
        if self._options.ignore_case:
            picked = replace(picked, items=self._spellings[layer].restored(picked))
        return grouped(picked, picked.items.sentence, wanted)

    def needs_list(self, picks: Mapping[str, Picks], was_list: bool) -> bool:
        """Whether a sentence is to be an n-best list."""
        if not any(own.choices for own in picks.values()):
            return False
        fits = all(own.fits_a_list for own in picks.values())
        if was_list and fits:
            return True
        if "tag" in picks and picks["tag"].choices and not self.styles["tag"].separator:
            raise OptionError(
                "plain tags stay open only with a sign between them; give one that no tag holds, "
                "as in --separator '|', here and when the output is read"
            )
        return fits and not all(self._cells[layer].hold(own) for layer, own in picks.items())

    def tags(self, picks: Mapping[str, Picks]) -> Tags:
        return {layer: self._cells[layer].tagged(own) for layer, own in picks.items()}

    def entries(self, picks: Mapping[str, Picks]) -> Iterator[tuple[float, Tags]]:
        """The weight and the tags of each entry of an n-best list."""
        for weight, entry in _side_by_side([own.ways() for own in picks.values()]):
            layers = zip(picks, entry, strict=True)
            yield weight, {layer: self.styles[layer].tagged(own) for layer, own in layers}


def _side_by_side(layers: Sequence[list[Way]]) -> Iterator[tuple[float, list[list[Pick]]]]:
    """Entries in which each layer's ways have their shares.

    Each layer of a list is read by itself, so the ways need not be combined: a way is repeated
    beside those of the other layer until its share is used up.
    """
    at, left = [0] * len(layers), [ways[0].share for ways in layers]
    while True:
        going_on = [n for n, ways in enumerate(layers) if at[n] + 1 < len(ways)]
        weight = min(left[n] for n in going_on) if going_on else min(left)
        yield weight, [ways[n].picks for ways, n in zip(layers, at, strict=True)]
        if not going_on:
            return
        for n, ways in enumerate(layers):
            rest = left[n] - weight
            if rest > TIE * ways[at[n]].share:
                left[n] = rest
            elif n in going_on:
                at[n] += 1
                left[n] = ways[at[n]].share
