"""Turns the picked arcs of each sentence into the heaviest tree that the offers allow."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from roughevalkit.arrays import Ints, Mask, count, ints, marked
from roughevalkit.formats.conllu.cells import NO_HEAD, ROOT
from roughevalkit.formats.conllu.mending.arborescence import Arc, heaviest_tree
from roughevalkit.formats.conllu.mending.entries import Entries
from roughevalkit.formats.conllu.mending.slots import NOTHING, Choice, Offer, Slots
from roughevalkit.formats.conllu.trees import words_on_cycles

# Shares are added as fractions, so that three thirds tie with a whole.
_FINEST_SHARE = 10**9


class Trees:
    def __init__(self, arcs: Slots, entries: Entries) -> None:
        self._arcs, self._word = arcs, np.flatnonzero(entries.is_written)
        self._sentence = entries.words.sentence[self._word]
        self._sizes = count(self._sentence, len(entries.taken))
        self._first_word = self._word[np.unique(self._sentence, return_index=True)[1]]
        self._choices: dict[int, list[Choice]] = {}
        for choice in arcs.choices:
            self._choices.setdefault(choice.sentence, []).append(choice)
        chosen = entries.words.sentence[ints([w for own in arcs.choices for w in own.words])]
        self._has_choice = marked(len(self._sizes), chosen)

    def _picked(self) -> tuple[Ints, Ints]:
        """For each word that is written, the row of its arc, and its head."""
        rows = self._arcs.first_picks()[self._word]
        return rows, np.append(self._arcs.head, NO_HEAD)[rows]

    def _with_a_choice(self, wanted: Mask) -> list[int]:
        return [int(n) for n in np.flatnonzero(wanted & self._has_choice)]

    def faulty(self) -> list[int]:
        """The sentences with a choice whose heaviest picks are no tree."""
        (_, head), size = self._picked(), len(self._sizes)
        cycles = words_on_cycles(self._word, head, self._word[-1] + 1, int(self._sizes.max()))
        is_faulty = count(self._sentence[head == ROOT], size) != 1
        is_faulty[self._sentence[np.searchsorted(self._word, cycles)]] = True
        is_faulty[self._sentence[head == NO_HEAD]] = True
        return self._with_a_choice(is_faulty)

    def with_false_roots(self) -> list[int]:
        """The sentences with a choice in which a word that has a head is labelled `root`."""
        rows, head = self._picked()
        says_root = np.append(self._arcs.offers.items.label.equals("root"), False)[rows]
        is_odd = marked(len(self._sizes), self._sentence[says_root & (head != ROOT)])
        return self._with_a_choice(is_odd)

    def _words(self, sentence: int) -> range:
        first = int(self._first_word[sentence])
        return range(first, first + int(self._sizes[sentence]))

    def is_open_to_a_tree(self, sentence: int) -> bool:
        """Whether the choices that stay open can still be resolved to a tree."""
        chosen = {word: self._arcs.at(word).chosen for word in self._words(sentence)}
        return any(len(own) > 1 for own in chosen.values()) and _heaviest(chosen) is not None

    def mend(self, sentence: int) -> bool:
        """False, with no change, if there is no tree. What is open stays open."""
        arcs = self._arcs
        slots = {word: arcs.at(word) for word in self._words(sentence)}
        voted = [choice for choice in self._choices.get(sentence, ()) if not choice.is_settled]
        if len(voted) == 1 and len(voted[0].taken) < 2:
            # The alternatives are whole analyses, and one of them is better than a mixture.
            chosen = {word: slot.chosen for word, slot in slots.items()}
            for way in filter(arcs.allows, voted[0].ways):
                if _heaviest(chosen | {word: [offer] for word, offer in way.offers.items()}):
                    arcs.take(voted[0], [way])
                    return True
        tree = _heaviest({w: x.chosen if x.chosen[1:] else x.allowed for w, x in slots.items()})
        for word, offer in (tree or {}).items():
            if len(slots[word].chosen) < 2:
                slots[word].chosen = [offer]
        return tree is not None


def _heaviest(offers: Mapping[int, Sequence[Offer]]) -> dict[int, Offer] | None:
    """Of equally heavy trees, the one with the most arcs of the first file, then of the second."""
    first, size = min(offers), len(offers)
    found = [
        (word, rank, offer, Fraction(offer.share).limit_denominator(_FINEST_SHARE))
        for word, own in offers.items()
        for rank, offer in enumerate(own)
        if offer.row != NOTHING
    ]
    denominator = math.lcm(*(share.denominator for *_, share in found))
    files = sorted({offer.file for _, _, offer, _ in found}, reverse=True)
    most = max(map(len, offers.values()))
    # The criteria are the digits of one number, in a base so large that no sum carries over.
    base, arcs = size * most + 1, []
    for word, rank, offer, share in found:
        weight = int(share * denominator) * base ** len(files) + base ** files.index(offer.file)
        head = ROOT if offer.head == ROOT else offer.head - first
        arcs.append(Arc(word - first, head, weight * base + most - rank))
    tree = heaviest_tree(size, arcs)
    return None if tree is None else {found[n][0]: found[n][2] for n in tree}
