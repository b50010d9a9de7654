"""Chooses the places of a layer that are shown in their sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from roughevalkit.arrays import Index, Ints, joined
from roughevalkit.explanations.confusions import KIND
from roughevalkit.explanations.excerpts import Excerpt, excerpt, items_beside, quote
from roughevalkit.explanations.statuses import UNDECIDED
from roughevalkit.explanations.view import View
from roughevalkit.scoring.matched_block import SIDES

_Place = tuple[Ints, Ints]
"""The items in question, of the hypothesis and of the reference. One side may have none."""


def examples(views: Iterable[View], mistakes: pd.DataFrame, most: int) -> list[Excerpt]:
    """One of each confusion, the commonest first, then a second of each, and so on.

    Undecided places take the room that is left.
    """
    chosen = mistakes.iloc[_chosen(mistakes, most)]
    block, pairs = (chosen[x].to_numpy(dtype=np.int64) for x in ("block", ["wrong", "missed"]))
    shown: dict[int, Excerpt] = {}
    undecided: list[Excerpt] = []
    for view in views:
        rows = np.flatnonzero(block == view.number)
        places = [(own[own >= 0], other[other >= 0]) for own, other in pairs[rows, :, None]]
        shown |= zip(rows.tolist(), _excerpts(view, places), strict=True)
        if room := most - len(chosen) - len(undecided):
            undecided += _excerpts(view, _undecided(view, room))
    # Two mistakes at one place look the same.
    return list(dict.fromkeys([*(shown[n] for n in sorted(shown)), *undecided]))


def _chosen(mistakes: pd.DataFrame, most: int) -> list[int]:
    """Rows of the mistakes. The first of each confusion is in a new sentence, if it can be."""
    sentences = list(zip(mistakes["block"], mistakes["sentence"], strict=True))
    kinds = [np.asarray(rows).tolist() for rows in mistakes.groupby(list(KIND)).indices.values()]
    kinds = sorted(kinds, key=lambda rows: (-len(rows), rows[0]))[:most]
    used = set[tuple[int, int]]()
    for rows in kinds:
        fresh = next((n for n, row in enumerate(rows) if sentences[row] not in used), 0)
        rows.insert(0, rows.pop(fresh))
        used.add(sentences[rows[0]])
    turns = [(turn, n, row) for n, rows in enumerate(kinds) for turn, row in enumerate(rows[:most])]
    return [row for _, _, row in sorted(turns)[:most]]


def _undecided(view: View, most: int) -> list[_Place]:
    """The first open choices of the hypothesis, and then those of an uncertain reference."""
    places: list[_Place] = []
    for side, verdicts in zip(SIDES, view.selected, strict=True):
        choices = view.block.choices(side)
        item, rows = choices.pooled[0], Index(choices.pooled[1], choices.choices)
        listed = verdicts.choice[(verdicts.status == UNDECIDED) & (verdicts.choice >= 0)]
        for number in np.unique(listed)[: most - len(places)].tolist():
            own = item[rows.rows_of(number)]
            places.append((own, own[:0]) if side == "hypothesis" else (own[:0], own))
    return places


def _excerpts(view: View, places: Sequence[_Place]) -> list[Excerpt]:
    """Each side shows its own items, and whatever else it has where the items stand."""
    if not places:
        return []
    block, said = view.block, []
    for n, side in enumerate(SIDES):
        anchors = [place[n] if len(place[n]) else place[1 - n] for place in places]
        beside = iter(items_beside(block, side, joined(anchors)))
        groups = []
        for place, own in zip(places, anchors, strict=True):
            there = joined(list(islice(beside, len(own))))
            # The items in question come first, since a long list is cut short.
            groups.append(joined([place[n], np.setdiff1d(there, place[n])]))
        said.append(quote(block, side, groups))
    sides = zip(*said, strict=True)
    return [excerpt(block, view.picked.file, right, {SIDES[0]: given}) for given, right in sides]
