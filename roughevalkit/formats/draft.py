"""What `resolve` hands to a format's writer: the files as they were read, and the picks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Contents, Layer
from roughevalkit.arrays import Ints, Mask, count, joined, number_rows, rank_in_group
from roughevalkit.files.rewriting import like_the_original
from roughevalkit.files.source import Source
from roughevalkit.formats.portions import Frame
from roughevalkit.formats.record import Format
from roughevalkit.formats.renaming import Renaming
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log


@dataclass(frozen=True, eq=False)
class Original:
    """An input file, or a portion of one."""

    contents: Contents
    """As it was read, with all its annotators."""
    source: Source | None
    """None if it was given in memory, as a DataFrame is."""
    options: ReadOptions
    survey: Any
    """What its folder showed of the layout, as given to `Format.read_part`. None if alone.
    For a portion, what its whole file or folder showed."""
    renaming: Renaming
    frame: Frame | None = None
    """For a portion, whose `source` is in UTF-8 with line feeds."""
    lines_before: int = 0
    """What the lines of `contents`, which are those of the whole file, add to those of `data`."""

    @cached_property
    def data(self) -> bytes:
        """What its reader was given: UTF-8 with line feeds."""
        return (
            self.source.utf8(self.options.encoding, Log(), lambda _: True) if self.source else b""
        )

    def restored(self, data: bytes) -> bytes:
        """An edited `data` with this file's encoding and line ends. Unedited, it is the file."""
        if self.source is None or self.frame:
            return data
        if data == self.data:
            return self.source.raw
        return like_the_original(data, self.source, self.options.encoding)


@dataclass(frozen=True, eq=False)
class Offers:
    """All that the inputs offer in one layer, and which of it is picked.

    Equal items of several files are one. The alternatives of a choice are adjacent, and the
    preferred one is first: the heaviest, or in a tie the first file's. Weights are shares.
    """

    items: Layer
    file: Ints
    row: Ints
    """By item: the first of `Draft.originals` that has it, and its row in that file's layer.
    The item's `line` is in that file too. Both are -1 for an item that `mend` made up."""
    kept: Mask
    """By alternative. A choice keeps one, or several if it stays open."""
    is_settled: Mask
    """By choice: whether a person or a bound made the pick, which mending must then respect."""

    @cached_property
    def is_open(self) -> Mask:
        """By choice."""
        known = self.items.alternatives
        return count(known.choice[self.kept], known.choices) > 1

    def take(self, rows: Ints | Mask) -> Offers:
        items = self.items.take(rows).as_read()
        return replace(self, items=items, file=self.file[rows], row=self.row[rows])

    def kept_items(self) -> Offers:
        """The certain items, and those of the alternatives that are kept."""
        return self.take(np.append(self.kept, True)[self.items.alternative])

    def picked(self, keeps_repeats: bool = False) -> Offers:
        """What is to be written: certain items, and those choices that stay open.

        An item that two picks give counts twice when it is scored. With `keeps_repeats` its repeat
        stays, in a choice that has no other alternative.
        """
        known = self.items.alternatives
        stays = self.kept & self.is_open[known.choice]
        number = np.append(np.where(stays, np.cumsum(stays) - 1, CERTAIN), CERTAIN)
        own = self.kept_items()
        alternative = number[own.items.alternative]
        choice, weight = (np.cumsum(self.is_open) - 1)[known.choice[stays]], known.weight[stays]
        item, _ = number_rows(alternative, *own.items.identity())
        is_repeat = rank_in_group(item) > 0
        repeats = np.flatnonzero(is_repeat & (alternative == CERTAIN) & keeps_repeats)
        alternative[repeats], is_repeat[repeats] = len(choice) + np.arange(len(repeats)), False
        choice = joined([choice, int(self.is_open.sum()) + np.arange(len(repeats))])
        left = Alternatives(choice, np.append(weight, np.ones(len(repeats))))
        items = replace(own.items, alternative=alternative, alternatives=left)
        is_settled = np.append(self.is_settled[self.is_open], np.ones(len(repeats), dtype=bool))
        kept = np.ones(len(choice), dtype=bool)
        return Offers(items, own.file, own.row, kept, is_settled).take(~is_repeat)


@dataclass(frozen=True, eq=False)
class Part:
    """Some sentences of the output, all in the words and positions of one file: the lender.

    The first part is lent by the first file. Others follow only if that lacks some sentences.
    Tables and exports are first brought onto one list of sentences, which the first part has.
    """

    name: str
    """That of the file within the inputs' folders. Blank if they are no folders."""
    contents: Contents
    """The lender after alignment. Its `serial` is its place among `Draft.originals`."""
    files: Sequence[Contents]
    """All that were aligned, the lender first. Where they are `in_step` with it, their
    `sentences.in_file()` says where they have each sentence."""
    written: Mask
    """By sentence: whether it is to be written from this part."""
    layers: Mapping[str, Offers]
    own: Mapping[str, Layer]
    """The lender's layers, in the same positions as the offers. Those differ from its own for
    tables, and for layers that go `by_word` until they are mended."""


@dataclass(frozen=True, eq=False)
class Draft:
    """One output file, or a portion of one."""

    format: str
    """The name of the format to write: that of the first lender, or else `table` or `jsonl`."""
    name: str
    """The path to be written."""
    parts: Sequence[Part]
    originals: Sequence[Original]
    pick: str
    """`top`, `best` or `worst`."""
    layer: str
    """The layer whose picks win where those of two layers cannot both be written."""
    rules: Format
    """The record of `format`."""
    whole: WholeFile

    def picked(self, part: Part, layer: str) -> Offers:
        """What is to be written of a layer."""
        return part.layers[layer].picked(self.rules.keeps_repeats(self.format, layer))
