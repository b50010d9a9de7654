"""The words to be written: the lender's, and of each n-best list those of one entry."""

from __future__ import annotations

from typing import cast

import numpy as np

from roughevalkit.annotations import NOWHERE, Layer
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    changes,
    count,
    filled,
    ints,
    marked,
    number_rows,
)
from roughevalkit.formats.conllu.cells import ROOT
from roughevalkit.formats.conllu.words import Treebank
from roughevalkit.formats.draft import Draft, Offers, Part

STRAY = -4
"""In place of a row of `Words`, for a word that the lender does not have."""


class Entries:
    """An entry is a sentence as written. Entries of a list that are cut alike share their words."""

    def __init__(self, part: Part, draft: Draft) -> None:
        self._part, self.words = part, cast("Treebank", part.contents).words
        listed = part.contents.layers["words"]
        self.word, self._line = listed.spans[0].start, listed.line
        """By word as written, its row in `words`."""
        opens = self.words.position[self.word] == 0
        self._entry, self.sentence = np.cumsum(opens) - 1, listed.sentence[opens]
        self.is_listed = count(self.sentence, 0) > 1
        """By sentence: whether it is an n-best list."""
        self.taken = np.arange(len(self.sentence))
        """By sentence, the entry that is written."""
        if self.is_listed.any():
            weight = np.append(listed.alternatives.weight, 1)[listed.alternative[opens]]
            self.taken = self._best_fitting(draft.layer, weight)
        is_taken = marked(len(self.sentence), self.taken)[self._entry]
        self.is_written = marked(len(self.words.line), self.word[is_taken])
        """By row of `words`."""

        number = part.own["words"].spans[0].start
        self._row = filled(int(number.max()) + 2, STRAY)
        self._row[number] = self.word
        self._row[number[is_taken]] = self.word[is_taken]

    def rows(self, numbers: Ints) -> Ints:
        """From the shared word numbers to rows of `words`, or to ROOT or STRAY."""
        found = self._row[np.minimum(numbers, len(self._row) - 1)]
        return np.where(numbers == NOWHERE, ROOT, found)

    def has_place(self, word: Ints, head: Ints) -> Mask:
        """Whether an item on these rows can be written. One with no head is given ROOT."""
        sentence = np.where(self.is_written, self.words.sentence, -1)
        own, other = (np.where(x < 0, -1, sentence[np.maximum(x, 0)]) for x in (word, head))
        return cast("Mask", (own >= 0) & ((head == ROOT) | (other == own)))

    def has_items(self, layer: str) -> Mask:
        """By offered item: whether the entry that is written has it."""
        own, offered = self._numbered(layer)
        entry = self._entry_of(self._part.own[layer])
        return np.isin(offered, own[np.isin(entry, self.taken)])

    def _entry_of(self, layer: Layer) -> Ints:
        # The line of a range, or of a sentence, is at or before that of its first word.
        return ints(self._entry[np.searchsorted(self._line, layer.line)])

    def _numbered(self, layer: str) -> list[Ints]:
        """Numbers the lender's items and the offered ones alike."""
        own, offered = self._part.own[layer], self._part.layers[layer].items
        number, _ = number_rows(*stack([own, offered]).identity())
        return np.split(number, [len(own)])

    def _best_fitting(self, leading: str, weight: Floats) -> Ints:
        """By what is settled, then by the leading layer, by the others, and by weight."""
        part, size = self._part, len(self.sentence)
        settled, fits = filled(size, 0), []
        for name in sorted(part.layers, key=lambda name: (name != leading, name != "las")):
            if name not in part.own:
                continue
            (own, offered), entry = self._numbered(name), self._entry_of(part.own[name])
            _, distinct = number_rows(entry, own)
            own, entry = own[distinct], entry[distinct]
            is_picked, is_settled = _picks(part.layers[name])
            # An item that is not picked counts against its entry.
            gain = np.where(np.isin(own, offered[is_picked]), 1, -1)
            fits.append(-np.bincount(entry, gain, size))
            if part.layers[name].is_settled.any():
                wanted, at_stake = offered[is_picked & is_settled], offered[is_settled]
                settled += count(entry[np.isin(own, at_stake)], size)
                settled -= 2 * count(entry[np.isin(own, wanted)], size)
        order = np.lexsort([-weight, *reversed(fits), settled, self.sentence])
        return order[changes(self.sentence[order])]


def _picks(offers: Offers) -> tuple[Mask, Mask]:
    """By item: whether it is picked, and whether it is in a settled choice."""
    alternative, choice = offers.items.alternative, offers.items.alternatives.choice
    is_settled = np.append(offers.is_settled[choice], False)
    return np.append(offers.kept, True)[alternative], is_settled[alternative]
