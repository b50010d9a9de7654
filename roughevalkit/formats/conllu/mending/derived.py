"""Makes the written layers agree with what is settled in a layer that follows from them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import cast

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import count, marked
from roughevalkit.errors import InputError
from roughevalkit.formats.conllu.keys import is_content, is_function
from roughevalkit.formats.conllu.mending.entries import Entries
from roughevalkit.formats.conllu.mending.slots import NOTHING, Offer, Slot, Slots
from roughevalkit.formats.conllu.words import FUNCTION_WORDS, ListNames
from roughevalkit.formats.draft import Part
from roughevalkit.problems import quote

_Test = Callable[[Offer], bool]
_Demands = dict[tuple[str, int], _Test]
"""By a written layer and a word, what the offer that is taken there must pass."""

_SEGMENTS = ("tokens", "sentences", "words")
_LAYER_OF_ATTRIBUTE = {"upos": "upos", "xpos": "xpos", "feats": "ufeats", "lemma": "lemmas"}


class Derived:
    def __init__(
        self, part: Part, entries: Entries, written: Mapping[str, Slots], by_hand: bool
    ) -> None:
        """Picks that were made `by_hand` are decisions, and must not contradict each other."""
        self._part, self._entries, self._written, self._by_hand = part, entries, written, by_hand
        self._left_open: list[tuple[Slot, list[_Test]]] = []
        self._could_depend: dict[int, set[int]] = {}
        """By head, the words for which it is offered."""
        if "mlas" in part.layers and "las" in written:
            for word, slot in written["las"].by_word.items():
                for offer in slot.offers:
                    self._could_depend.setdefault(offer.head, set()).add(word)

    def demand(self, name: str) -> set[int]:
        """Narrow what the written layers allow. Gives the sentences where that cannot be done."""
        if name in _SEGMENTS:
            return self._cut_otherwise(name)
        own = Slots(self._part, name, self._entries, self._part.layers[name].is_settled)
        settled = [(word, slot) for word, slot in own.by_word.items() if slot.settled_by]
        # Where a bound is indifferent it picks what comes first, so a later file's item has more
        # reason to be there. That matters for `mlas`, whose picks may exclude each other.
        for word, slot in sorted(settled, key=lambda pair: _urgency(pair[1].chosen[0])):
            if not self._meet(name, [dict(self._demands(own, word, x)) for x in slot.chosen]):
                own.broken.add(int(self._entries.words.sentence[word]))
        return own.broken

    def reopen(self) -> None:
        """Once the picks are chosen, add one for each further alternative that a decision keeps."""
        for slot, tests in self._left_open:
            for test in tests:
                if not any(map(test, slot.chosen)):
                    slot.chosen = [*slot.chosen, *list(filter(test, slot.allowed))[:1]]

    def _demands(
        self, own: Slots, word: int, pick: Offer
    ) -> Iterator[tuple[tuple[str, int], _Test]]:
        if own.name == "uas":
            yield ("las", word), lambda offer: offer.head == pick.head
            return
        if pick.row == NOTHING:
            yield ("las", word), lambda offer: not is_content(offer.label)
            return
        if own.name == "alltags":
            yield ("upos", word), _has(pick.label)
        else:
            yield ("las", word), _has(pick.label, pick.head)
        items = own.offers.items
        for name, column in {**items.attributes, **items.label_details}.items():
            if name != FUNCTION_WORDS:
                yield (_LAYER_OF_ATTRIBUTE[name], word), _has(column[pick.row])
                continue
            members = cast("ListNames", column.values).members(column.codes[pick.row])
            children = self._entries.rows(np.fromiter(members, np.int64)).tolist()
            for child, tag in zip(children, members.values(), strict=True):
                relation, upos, feats = tag.split("\t")
                yield ("las", child), _has(relation, word)
                yield ("upos", child), _has(upos)
                yield ("ufeats", child), _has(feats)
            for other in sorted(self._could_depend.get(word, set()) - {word, *children}):
                yield ("las", other), lambda x: x.head != word or not is_function(x.label)

    def _meet(self, name: str, rivals: Sequence[_Demands]) -> bool:
        """Allow only offers that some of the rivals allow. False, with no change, if none can."""
        narrowed = []
        for layer, word in (place for place in rivals[0] if all(place in x for x in rivals)):
            if layer not in self._written or word < 0 or not self._entries.is_written[word]:
                return False
            slot, tests = self._written[layer].at(word), [own[layer, word] for own in rivals]
            fitting = [offer for offer in slot.offers if any(test(offer) for test in tests)]
            allowed = [offer for offer in slot.allowed if offer in fitting]
            if fitting and not allowed and self._by_hand:
                raise self._contradiction(name, slot.settled_by, word)
            if not allowed:
                return False
            narrowed.append((slot, allowed, tests))
        for slot, allowed, tests in narrowed:
            slot.allowed, slot.settled_by = allowed, (*slot.settled_by, name)
            if len(tests) > 1:
                self._left_open.append((slot, tests))
        return True

    def _contradiction(self, name: str, earlier: Sequence[str], word: int) -> InputError:
        words, layers = self._entries.words, " and ".join(dict.fromkeys([*earlier, name]))
        return InputError(
            f"the decisions on {layers} contradict each other at {quote(words.form[word])}; "
            "make them agree, or leave one blank",
            self._part.contents.source,
            int(words.line[word]),
        )

    def _cut_otherwise(self, name: str) -> set[int]:
        """The sentences with a settled choice that goes against how the written entry is cut."""
        offers = self._part.layers[name]
        known, rows = offers.items.alternatives, offers.items.alternative != CERTAIN
        alternative, is_own = offers.items.alternative[rows], self._entries.has_items(name)[rows]
        choice = known.choice[alternative]
        is_met = np.where(
            count(alternative, len(known)) > 0,
            ~marked(len(known), alternative[~is_own]),
            ~marked(known.choices, choice[is_own])[known.choice],
        )
        is_unmet = offers.is_settled & ~marked(known.choices, known.choice[is_met & offers.kept])
        return set(offers.items.sentence[rows][is_unmet[choice]].tolist())


def _has(label: str, head: int | None = None) -> _Test:
    return lambda offer: offer.label == label and head in (None, offer.head)


def _urgency(pick: Offer) -> tuple[bool, int]:
    return pick.row == NOTHING, -pick.file
