"""A block with its items judged and the selection applied, from which every table is made."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Ints, Mask, marked
from roughevalkit.explanations.picks import Picked
from roughevalkit.explanations.selection import STATUSES, Selection
from roughevalkit.explanations.statuses import UNDECIDED, Verdicts, judge
from roughevalkit.explanations.wording import own_words
from roughevalkit.scoring.matched_block import SIDES


class View:
    def __init__(self, picked: Picked, number: int, selection: Selection) -> None:
        """`number` counts the blocks of the layer, through all files."""
        self.picked, self.block, self.number = picked, picked.block, number
        self.selection = selection
        self.met: set[tuple[str, str]] = set()
        """The kinds and values of the selection that some item has been seen to fit."""

    @cached_property
    def verdicts(self) -> tuple[Verdicts, Verdicts]:
        """Of all items, by side. A mistake is paired before it is selected."""
        return judge(self.picked)

    @cached_property
    def selected(self) -> list[Verdicts]:
        sides = zip(SIDES, self.verdicts, strict=True)
        return [own.keep(self.selects(side, own.item, own.status)) for side, own in sides]

    def choices(self, side: str) -> Mask:
        """By choice: whether one of its items is selected."""
        own = self.block.choices(side)
        item, choice = own.pooled
        return marked(own.choices, choice[self.selects(side, item, UNDECIDED)])

    def selects(self, side: str, items: Ints, status: Ints | int) -> Mask:
        kept = np.ones(len(items), dtype=bool)
        for kind, values in self.selection.tests:
            if kind == "status":
                kept &= np.isin(status, [STATUSES.index(value) for value in values])
                continue
            column, fits = self._column(kind, side, items), np.zeros(len(items), dtype=bool)
            for value in values:
                own = self._fits(kind, column, value)
                fits |= own
                if own.any():
                    self.met.add((kind, value))
            kept &= fits
        return kept

    def _column(self, kind: str, side: str, items: Ints) -> Codes:
        block = self.block
        if kind == "label":
            return block.label.take(items)
        if kind == "word":
            return Codes.of(own_words(block, side, items))
        names = Codes.of(map(block.sentences.name, range(len(block.sentences))))
        return names.take(block.sentence[items])

    def _fits(self, kind: str, column: Codes, value: str) -> Mask:
        if kind == "word":
            return column.where(lambda words: f" {value.lower()} " in f" {words} ")
        if kind == "sentence":
            return column.where(lambda name: value in (name, f"{self.picked.file} {name}"))
        return column.equals(value)
