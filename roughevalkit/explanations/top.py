"""The heaviest alternative of each choice, with ties settled by the order of the input."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, partial

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Layer
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.listings import item_choices
from roughevalkit.arrays import Index, Ints, count, smallest
from roughevalkit.problems import Log
from roughevalkit.scoring.matched_block import MatchedBlock


def top_picks(block: MatchedBlock, side: str) -> Ints:
    """By choice, its pick. A tie goes to the first file, and there to the first written."""
    own, files = block.choices(side), block.layers(side)
    if not own.choices:
        return own.choice

    def said(file: int) -> ItemChoices:
        names = files[file].contents.layers[block.name].alternatives.names
        layer = files[file].layer if names is None else _in_written_order(files[file].layer)
        return item_choices(layer, block.listed[side][file], "", block.name, Log())

    if len(files) == 1:
        # Only the origins change, since fused alternatives are sorted by what they hold.
        own = said(0).voted() if block.is_voted(side) else said(0)
    top = np.flatnonzero(own.is_top())
    # An origin is the number of a file, or with one file that of the alternative in it.
    first = smallest(own.choice[top], own.origin[top], own.choices)
    top = top[own.origin[top] == first[own.choice[top]]]
    picks = smallest(own.choice[top], top, own.choices)
    tied = np.flatnonzero(count(own.choice[top], own.choices) > 1)
    if len(tied):
        # One of several files has a choice of its own here, and merging has lost its order.
        merged = _Lookup(own, len(block.sentence))
        file = cache(lambda number: _Lookup(said(number), len(block.sentence)))
        rivals = Index(own.choice[top], own.choices)
        for choice in tied.tolist():
            ways = {way: merged.items(way) for way in top[rivals.rows_of(choice)].tolist()}
            place = partial(file(own.origin[picks[choice]]).written_at, set().union(*ways.values()))
            picks[choice] = min((place(items), way) for way, items in ways.items())[1]
    return picks


def _in_written_order(layer: Layer) -> Layer:
    """Alternatives that have names are numbered by those, and not by where they stand."""
    known, rows = layer.alternatives, np.flatnonzero(layer.alternative != CERTAIN)
    used, first = np.unique(layer.alternative[rows], return_index=True)
    # An empty alternative has no row, and keeps its number.
    old = used[np.lexsort((first, layer.line[rows[first]], known.choice[used]))]
    new = used[np.argsort(known.choice[used], kind="stable")]
    number, weight = np.arange(len(known)), known.weight.copy()
    number[old], weight[new] = new, known.weight[old]
    alternative = layer.alternative.copy()
    alternative[rows] = number[alternative[rows]]
    return replace(layer, alternative=alternative, alternatives=Alternatives(known.choice, weight))


class _Lookup:
    def __init__(self, own: ItemChoices, items: int) -> None:
        self._own, self._by_item = own, Index(own.item, items)
        self._by_alternative = Index(own.alternative, len(own.choice))
        self._by_choice = Index(own.choice, own.choices)

    def items(self, alternative: int) -> set[int]:
        return set(self._own.item[self._by_alternative.rows_of(alternative)].tolist())

    def written_at(self, at_stake: set[int], kept: set[int]) -> list[float]:
        """For each choice with items at stake, its first alternative that gives just those kept."""
        own, found = self._own, []
        _, rows = self._by_item.join(np.array(sorted(at_stake)))
        for choice in np.unique(own.choice[own.alternative[rows]]).tolist():
            given = {
                int(own.origin[n]): self.items(n) & at_stake
                for n in self._by_choice.rows_of(choice).tolist()
            }
            wanted = kept & set().union(*given.values())
            found.append(min((n for n, items in given.items() if items == wanted), default=np.inf))
        return found
