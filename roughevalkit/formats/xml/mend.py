"""Picks the chunks that picked relations point at, though the vote on chunks went another way."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import Index, Ints, Mask, marked, number_rows
from roughevalkit.formats.draft import Draft, Offers, Part
from roughevalkit.formats.xml.places import Place, places
from roughevalkit.problems import Log


def with_needed_chunks(part: Part, draft: Draft, log: Log) -> Part:
    """What a person or a bound has settled wins, and otherwise the layer `draft.layer`.

    A relation that loses is moved when it is written.
    """
    chunks, relations = part.layers["chunk"], part.layers["relation"]
    is_firm = _is_settled(relations)
    wins = _is_kept(relations) & (is_firm | (draft.layer == "relation"))
    arguments, offered = places(relations.items), places(chunks.items)[:, 0]
    relation, role = np.nonzero(wins[:, None] & (arguments[..., 0] >= 0) & (arguments[..., 3] == 0))
    needed = arguments[relation, role]
    number, first = number_rows(*np.concatenate([offered, needed]).T)
    there, wanted = number[: len(offered)], number[len(offered) :]
    is_lacking = marked(len(first), there) & ~marked(len(first), there[_is_kept(chunks)])
    sentence, size = relations.items.sentence[relation], len(part.written)
    if not is_lacking[wanted].any():
        return part

    chunking = _Chunking(chunks, offered)
    chunks_of, needs_of = Index(chunks.items.sentence, size), Index(sentence, size)
    mended = []
    for own in np.unique(sentence[is_lacking[wanted]]).tolist():
        rows = needs_of.rows_of(own)
        every, firm = (
            {Place(*x) for x in needed[r].tolist()} for r in (rows, rows[is_firm[relation[rows]]])
        )
        if chunking.provide(chunks_of.rows_of(own).tolist(), every, firm):
            mended.append(own)
    message = "chunk: pick is mended, since a picked relation points at another chunk"
    message += "; --layer chunk lets the chunks win" * (
        draft.layer == "relation" and draft.pick == "top"
    )
    part.contents.sentences.warn(
        np.array(mended, dtype=np.int64), part.contents.source, message, log
    )
    return replace(part, layers={**part.layers, "chunk": chunking.offers()})


def _is_kept(offers: Offers) -> Mask:
    return np.append(offers.kept, True)[offers.items.alternative]


def _is_settled(offers: Offers) -> Mask:
    by_alternative = offers.is_settled[offers.items.alternatives.choice]
    return np.append(by_alternative, False)[offers.items.alternative]


class _Chunking:
    """The picks among the chunks, while they are being changed."""

    def __init__(self, chunks: Offers, offered: Ints) -> None:
        self._chunks, self._places = chunks, offered
        self._kept, self._alternative = chunks.kept.copy(), chunks.items.alternative.copy()
        self._is_dropped = np.zeros(len(offered), dtype=bool)

    def offers(self) -> Offers:
        items = replace(self._chunks.items, alternative=self._alternative)
        return replace(self._chunks, items=items, kept=self._kept).take(~self._is_dropped)

    def provide(self, rows: list[int], needed: set[Place], firm: set[Place]) -> bool:
        """For the rows of one sentence. The `firm` places are owed even against a settled pick."""
        chunks = self._chunks
        there: set[Place] = set()
        by_choice = defaultdict[int, dict[int, dict[int, Place]]](dict)
        for row in rows:
            place, alternative = Place(*self._places[row].tolist()), int(self._alternative[row])
            choice = (
                CERTAIN
                if alternative == CERTAIN
                else int(chunks.items.alternatives.choice[alternative])
            )
            if choice == CERTAIN or (chunks.is_open[choice] and self._kept[alternative]):
                there.add(place)
            else:
                by_choice[choice].setdefault(alternative, {})[row] = place
        is_changed = False
        for choice, offered in by_choice.items():
            # Whatever another choice gives need not come from this one.
            given = there.union(
                *(self._picked(x).values() for n, x in by_choice.items() if n != choice)
            )
            is_free = not (chunks.is_settled[choice] or chunks.is_open[choice])
            owed = (needed if is_free else firm) - given
            lacking = owed - set(self._picked(offered).values())
            if any(lacking.intersection(own.values()) for own in offered.values()):
                is_changed = True
                if is_free:
                    self._switch(choice, offered, owed)
                there |= self._add(offered, owed, may_drop=is_free)
        return is_changed

    def _picked(self, offered: dict[int, dict[int, Place]]) -> dict[int, Place]:
        picked = (own for alternative, own in offered.items() if self._kept[alternative])
        return {row: x for own in picked for row, x in own.items() if not self._is_dropped[row]}

    def _switch(self, choice: int, offered: dict[int, dict[int, Place]], owed: set[Place]) -> None:
        """To the heaviest of the alternatives that have the most of what is owed."""
        first, end = np.searchsorted(self._chunks.items.alternatives.choice, [choice, choice + 1])
        best = max(sorted(offered), key=lambda own: len(owed.intersection(offered[own].values())))
        self._kept[first:end] = False
        self._kept[best] = True

    def _add(
        self, offered: dict[int, dict[int, Place]], owed: set[Place], may_drop: bool
    ) -> set[Place]:
        """What no one alternative has is taken from several, in place of its rivals."""
        picked, added = self._picked(offered), set[Place]()
        for _, own in sorted(offered.items()):
            for row, place in own.items():
                if place in owed and place not in added and place not in picked.values():
                    added.add(place)
                    self._alternative[row] = CERTAIN
                    for other, rival in picked.items() if may_drop else ():
                        is_rival = rival.overlap(place) and rival not in own.values()
                        self._is_dropped[other] |= bool(is_rival) and rival not in owed
        return added
