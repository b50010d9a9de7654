"""Chooses the places of a layer that are shown in their sentences."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from roughevalkit.arrays import Ints, filled, ints, joined, number_rows
from roughevalkit.explanations.confusions import KIND
from roughevalkit.explanations.excerpts import Excerpt, excerpt, items_beside, quote
from roughevalkit.explanations.statuses import UNDECIDED
from roughevalkit.explanations.view import View
from roughevalkit.scoring.matched_block import SIDES


def examples(views: Iterable[View], mistakes: pd.DataFrame, most: int) -> list[Excerpt]:
    """One of each confusion, the commonest first, then a second of each, and so on.

    Undecided places take the room that is left.
    """
    chosen = mistakes.iloc[_chosen(mistakes, most)]
    block, wrong, missed = (
        chosen[x].to_numpy(dtype=np.int64) for x in ("block", "wrong", "missed")
    )
    shown: dict[int, Excerpt] = {}
    undecided: list[Excerpt] = []
    for view in views:
        rows = np.flatnonzero(block == view.number)
        shown |= zip(rows.tolist(), _excerpts(view, wrong[rows], missed[rows]), strict=True)
        if room := most - len(chosen) - len(undecided):
            undecided += _excerpts(view, *(own[:room] for own in _undecided(view)))
    # Two mistakes at one place look the same.
    return list(dict.fromkeys([*(shown[n] for n in sorted(shown)), *undecided]))


def _chosen(mistakes: pd.DataFrame, most: int) -> list[int]:
    """Rows of the mistakes. The first of each confusion is in a new sentence, if it can be."""
    sentences = list(zip(mistakes["block"], mistakes["sentence"], strict=True))
    kinds = [rows.tolist() for rows in mistakes.groupby(list(KIND)).indices.values()]
    kinds = sorted(kinds, key=lambda rows: (-len(rows), rows[0]))[:most]
    used = set[tuple[int, int]]()
    for rows in kinds:
        fresh = next((n for n, row in enumerate(rows) if sentences[row] not in used), 0)
        rows.insert(0, rows.pop(fresh))
        used.add(sentences[rows[0]])
    turns = [(turn, n, row) for n, rows in enumerate(kinds) for turn, row in enumerate(rows[:most])]
    return [row for _, _, row in sorted(turns)[:most]]


def _undecided(view: View) -> tuple[Ints, Ints]:
    """One undecided item for each place, in the order of the text, as `_excerpts` takes them."""
    hyp, ref = (own.with_status(UNDECIDED) for own in view.selected)
    extent = view.block.extent.take(joined([hyp, ref]))
    first = number_rows(*extent.columns())[1]
    first = first[np.argsort(extent.start[first], kind="stable")]
    return joined([hyp, filled(len(ref), -1)])[first], joined([filled(len(hyp), -1), ref])[first]


def _excerpts(view: View, hyp: Ints, ref: Ints) -> list[Excerpt]:
    """For each place, an item of each side, or -1 for one of them."""
    if not len(hyp):
        return []
    block, said = view.block, []
    for side, own, other in zip(SIDES, (hyp, ref), (ref, hyp), strict=True):
        there = items_beside(block, side, np.where(own >= 0, own, other))
        # The item in question comes first, since a long list is cut short.
        groups = [
            joined([ints([item] * (item >= 0)), rest[rest != item]])
            for item, rest in zip(own.tolist(), there, strict=True)
        ]
        said.append(quote(block, side, groups))
    file = view.picked.file
    return [
        excerpt(block, file, right, {SIDES[0]: given}) for given, right in zip(*said, strict=True)
    ]
