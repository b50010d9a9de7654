"""The offers of one layer, word by word, since a column holds one value for each word.

Only a word that is in some choice gets objects here. The others stay in arrays.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Spans
from roughevalkit.arrays import Ints, Mask, filled, ints, joined, number_rows, owners
from roughevalkit.formats.conllu.cells import NO_HEAD, ROOT
from roughevalkit.formats.conllu.mending.entries import Entries
from roughevalkit.formats.draft import Offers, Part

NOTHING = -1
"""The row of the offer to leave a word without an arc."""
_Rivals = list[tuple[float, list[int]]]
"""A choice that stays open: the weight and the rows of each alternative."""


@dataclass(eq=False, slots=True)
class Offer:
    """One item for one word."""

    row: int
    head: int
    label: str
    file: int
    """The place among the inputs of the first that has it."""
    share: float = 0
    """Of all the alternatives that have it."""


@dataclass(eq=False, slots=True)
class Slot:
    """One word in one layer."""

    offers: list[Offer] = field(default_factory=list)
    """The heaviest first."""
    allowed: list[Offer] = field(default_factory=list)
    """Those that agree with all that is settled."""
    chosen: list[Offer] = field(default_factory=list)
    """Several while a choice is open."""
    settled_by: tuple[str, ...] = ()
    """The layers whose settled picks bear on it."""


@dataclass(eq=False, slots=True)
class Way:
    """An alternative, by word."""

    share: float
    is_kept: bool
    offers: dict[int, Offer] = field(default_factory=dict)
    is_whole: bool = True
    """False if it is on other words than those that are written."""


@dataclass(eq=False, slots=True)
class Choice:
    ways: list[Way]
    is_settled: bool
    sentence: int
    words: list[int] = field(default_factory=list)
    taken: list[Way] = field(default_factory=list)
    """The ways that are written whole."""


class Slots:
    def __init__(self, part: Part, name: str, entries: Entries, wanted: Mask) -> None:
        """Only the `wanted` choices are looked into."""
        self.name, self.offers, self._entries = name, part.layers[name], entries
        items = self.offers.items
        self.word, *heads = (entries.rows(spans.start) for spans in items.spans)
        self.head = heads[0] if heads else filled(len(items), ROOT)
        self._has_place = entries.has_place(self.word, self.head)
        self._files = {file.serial: place for place, file in enumerate(part.files)}
        self._wanted, is_certain = wanted, items.alternative == CERTAIN
        self.lost = set(items.sentence[is_certain & ~self._has_place].tolist())
        """The sentences with a pick that has no place among the words that are written."""
        self.broken = set[int]()
        """Those where that pick is a settled one."""
        self.certain = filled(len(entries.is_written), NOTHING)
        """By word, the row of its certain item."""
        rows = np.flatnonzero(is_certain & self._has_place)[::-1]
        self.certain[self.word[rows]] = rows
        self.by_word: dict[int, Slot] = {}
        self.choices = self._read_choices()
        self._note_picks()

    def _offer(self, row: int) -> Offer:
        file = self._files[int(self.offers.file[row])]
        return Offer(row, int(self.head[row]), self.offers.items.label[row], file)

    def at(self, word: int) -> Slot:
        if word not in self.by_word:
            row = int(self.certain[word])
            own = [] if row == NOTHING else [replace(self._offer(row), share=1)]
            self.by_word[word] = Slot(own, list(own), list(own))
        return self.by_word[word]

    def _read_choices(self) -> list[Choice]:
        items, known = self.offers.items, self.offers.items.alternatives
        rows = np.flatnonzero(np.append(self._wanted[known.choice], False)[items.alternative])
        rows = rows[np.argsort(items.alternative[rows], kind="stable")]
        item, _ = number_rows(*items.take(rows).identity())
        ways = list(map(Way, known.weight.tolist(), self.offers.kept.tolist()))
        offers: dict[int, Offer] = {}
        columns = (rows, item, items.alternative[rows], self.word[rows], self._has_place[rows])
        for row, number, alternative, word, fits in zip(
            *(x.tolist() for x in columns), strict=True
        ):
            way = ways[alternative]
            if not fits or word in way.offers:
                way.is_whole = False
                continue
            if number not in offers:
                offers[number] = self._offer(row)
                self.at(word).offers.append(offers[number])
            way.offers[word] = offers[number]
            offers[number].share += way.share
        sentence = filled(known.choices, -1)
        sentence[known.choice[items.alternative[rows]]] = items.sentence[rows]
        bounds = np.searchsorted(known.choice, np.arange(known.choices + 1)).tolist()
        return [
            self._choice(ways[bounds[n] : bounds[n + 1]], n, int(sentence[n]))
            for n in np.flatnonzero(sentence >= 0).tolist()
        ]

    def _choice(self, ways: list[Way], number: int, sentence: int) -> Choice:
        words = sorted({word for way in ways for word in way.offers})
        nothing: dict[int, Offer] = {}
        for way in (way for way in ways if len(way.offers) < len(words)):
            # A word can do without an arc, but not without a tag.
            way.is_whole &= self.offers.items.rules.has_dependent
            for word in (word for word in words if way.is_whole and word not in way.offers):
                if word not in nothing:
                    nothing[word] = Offer(NOTHING, NO_HEAD, "_", len(self._files))
                    self.by_word[word].offers.append(nothing[word])
                way.offers[word] = nothing[word]
        return Choice(ways, bool(self.offers.is_settled[number]), sentence, words)

    def _note_picks(self) -> None:
        for slot in self.by_word.values():
            slot.offers.sort(key=lambda offer: (-round(offer.share, 12), offer.file))
            slot.allowed = slot.offers
        for choice in self.choices:
            kept = [way for way in choice.ways if way.is_kept]
            if choice.is_settled and not all(way.is_whole for way in kept):
                self.broken.add(choice.sentence)
            for word in choice.words:
                slot = self.by_word[word]
                picks = list({way.offers[word]: None for way in kept if word in way.offers})
                # Against a reference that is cut otherwise, two choices may reach one word.
                if any(offer.row != NOTHING for offer in slot.chosen):
                    if any(offer.row not in (NOTHING, slot.chosen[0].row) for offer in picks):
                        self.broken.add(choice.sentence)
                elif picks:
                    slot.chosen = picks
                if choice.is_settled and slot.chosen:
                    slot.allowed, slot.settled_by = slot.chosen, (self.name,)

    def allows(self, way: Way) -> bool:
        return way.is_whole and all(x in self.by_word[w].allowed for w, x in way.offers.items())

    def take(self, choice: Choice, ways: list[Way]) -> None:
        choice.taken = ways
        for word in choice.words:
            self.by_word[word].chosen = list({way.offers[word]: None for way in ways})

    def choose(self) -> None:
        """Replace the picks that cannot be written, or that go against what is settled."""
        for choice in self.choices:
            kept = [way for way in choice.ways if way.is_kept]
            usable = list(filter(self.allows, kept))
            is_overruled = not usable and any(self.by_word[w].settled_by for w in choice.words)
            if is_overruled and not choice.is_settled:
                # A whole analysis that agrees is better than a mixture of several.
                usable = list(filter(self.allows, choice.ways))[:1]
            if not (is_overruled and usable) and not all(way.is_whole for way in kept):
                self.lost.add(choice.sentence)
            if usable:
                self.take(choice, usable)
                continue
            for slot in map(self.by_word.__getitem__, choice.words):
                slot.chosen = ([x for x in slot.chosen if x in slot.allowed] or slot.allowed)[:1]

    def first_picks(self) -> Ints:
        """By word, the row of its heaviest pick."""
        rows = self.certain.copy()
        chosen = {word: slot.chosen[0].row for word, slot in self.by_word.items() if slot.chosen}
        rows[ints(list(chosen))] = ints(list(chosen.values()))
        return rows

    def _open_choices(self) -> Iterator[tuple[list[int], _Rivals]]:
        """Each with its words. Those that were not looked into stay as they are."""
        items, known = self.offers.items, self.offers.items.alternatives
        left: dict[int, dict[int, list[int]]] = {}
        is_left = ~self._wanted[known.choice] & self.offers.kept
        for alternative in np.flatnonzero(is_left).tolist():
            left.setdefault(int(known.choice[alternative]), {})[alternative] = []
        for row in np.flatnonzero(np.append(is_left, False)[items.alternative]).tolist():
            alternative = int(items.alternative[row])
            left[int(known.choice[alternative])][alternative].append(row)
        for own in left.values():
            yield [], [(float(known.weight[n]), rows) for n, rows in own.items()]
        done = set()
        for choice in (choice for choice in self.choices if len(choice.taken) > 1):
            done.update(choice.words)
            ways = choice.taken
            yield choice.words, [(x.share, [o.row for o in x.offers.values()]) for x in ways]
        for word, slot in self.by_word.items():
            if len(slot.chosen) > 1 and word not in done:
                yield [word], [(1, [offer.row]) for offer in slot.chosen]

    def mended(self) -> Offers:
        """The picks alone, on the lender's rows of words."""
        closed, choices = self.first_picks(), list[_Rivals]()
        for words, rivals in self._open_choices():
            closed[words] = NOTHING
            choices.append(rivals)
        ways = [way for rivals in choices for way in rivals]
        rows = joined([closed, ints([row for _, own in ways for row in own])])
        alternative = owners(ints([len(own) for _, own in ways]))
        alternative = joined([filled(len(closed), CERTAIN), alternative])[rows != NOTHING]
        rows = rows[rows != NOTHING]
        order = np.argsort(self.word[rows], kind="stable")
        rows, alternative = rows[order], alternative[order]
        taken = self.offers.take(rows)
        ends = (self.word[rows], self.head[rows])[: len(taken.items.spans)]
        items = replace(
            taken.items,
            spans=tuple(Spans(own, own + 1) for own in ends),
            alternative=alternative,
            alternatives=_alternatives(choices),
        )
        kept, is_settled = np.ones(len(ways), dtype=bool), np.zeros(len(choices), dtype=bool)
        return Offers(items, taken.file, taken.row, kept, is_settled)


def _alternatives(choices: Sequence[_Rivals]) -> Alternatives:
    choice = owners(ints(list(map(len, choices))))
    weight = np.array([weight for rivals in choices for weight, _ in rivals], dtype=float)
    total = np.bincount(choice, weight)[choice]
    # Shares that add up already are not divided, which would only blur their last digit.
    return Alternatives(choice, np.where(np.isclose(total, 1, 0, 1e-12), weight, weight / total))
