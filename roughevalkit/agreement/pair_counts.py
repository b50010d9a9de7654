"""The counts behind each pair's F, on the sentences that both annotators saw."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roughevalkit.agreement.matching import compare, neighbouring_seats
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.votes import Copies
from roughevalkit.arrays import (
    Floats,
    Ints,
    add_up,
    add_up_steadily,
    count,
    filled,
    ints,
    joined,
    number_rows,
)
from roughevalkit.scoring.engine.components import HYP, REF, TP, Components, outcome_columns
from roughevalkit.scoring.engine.outcomes import Outcomes

_DENSE_CELLS = 4_000_000
"""Up to this size a full table is quicker than a sparse one, and spares importing scipy."""


@dataclass(frozen=True, eq=False)
class PairCounts:
    pair: Ints
    """For each pair that shares a sentence: first * annotators + second, sorted."""
    units: Ints
    outcomes: Outcomes
    """A row per pair."""
    twice_matched: Floats
    compared: Floats
    """By sentence, over all its pairs: the numerator and the denominator of F, on average."""


def pair_counts(panel: Panel) -> PairCounts:
    size, seats = panel.annotators, (panel.seat_annotator, panel.seat_sentence)
    shared = _together(size, len(panel.viewers), seats, seats)
    row, column = shared.nonzero()
    pair = np.sort((ints(row) * size + column)[row < column])
    first, second = np.divmod(pair, size)
    annotator = panel.seat_annotator[panel.entry_seat]
    if panel.rates == "word":
        word = panel.place[0][panel.entry_item]
        rated = number_rows(word, annotator)[1]
        words = annotator[rated], word[rated]
        shared = _together(size, len(panel.place[1]), words, words)
    units = _at(shared, first, second)
    if not (panel.is_certain and panel.matches_by_identity):
        return PairCounts(pair, units, *_by_engine(panel, pair))

    entries, sentence = (annotator, panel.entry_item), panel.items.sentence
    matched = _at(_together(size, len(sentence), entries, entries), first, second)
    given = _together(size, len(panel.viewers), (annotator, sentence[panel.entry_item]), seats)
    counts = outcome_columns(matched, _at(given, first, second), _at(given, second, first))
    givers, sentences = count(panel.entry_item, len(sentence)), len(panel.viewers)
    return PairCounts(
        pair,
        units,
        Outcomes.of(counts, Components.concat([]), np.zeros((len(pair), 1), dtype=np.int64)),
        add_up(sentence, givers * (givers - 1), sentences).astype(np.float64),
        (add_up(sentence, givers, sentences) * (panel.viewers - 1)).astype(np.float64),
    )


def _together(
    annotators: int, things: int, own: tuple[Ints, Ints], other: tuple[Ints, Ints]
) -> Any:
    """From two lists of an annotator and a thing: how often each two annotators share a thing."""

    def table(rows: tuple[Ints, Ints]) -> Any:
        if annotators * things <= _DENSE_CELLS:
            cells = count(rows[0] * things + rows[1], annotators * things)
            return cells.reshape(annotators, things).astype(np.float64)
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(rows[0])), rows), shape=(annotators, things))

    left = table(own)
    return left @ (left if other is own else table(other)).T


def _at(table: Any, row: Ints, column: Ints) -> Ints:
    if hasattr(table, "sort_indices"):
        table.sort_indices()
    return ints(table[row, column]).ravel() if len(row) else filled(0, 0)


def _by_engine(panel: Panel, pairs: Ints) -> tuple[Outcomes, Floats, Floats]:
    found, rows = [], []
    means = np.zeros((len(panel.viewers), 3))
    for own, other in neighbouring_seats(panel):
        own, other = own[own < other], other[own < other]
        key = panel.seat_annotator[own] * panel.annotators + panel.seat_annotator[other]
        pair = np.searchsorted(pairs, key)
        hyp, ref = Copies.of(panel, pair, own), Copies.of(panel, pair, other)
        outcomes = compare(panel, hyp, ref, ref.choices, joined([hyp.listed, ref.listed]), len(own))
        means += add_up_steadily(
            panel.seat_sentence[own], outcomes.fixed + outcomes.expected, len(means)
        )
        number, first = number_rows(pair)
        found.append(replace(outcomes, tallies=outcomes.tallies[:, :1]).regroup(number, len(first)))
        rows.append(pair[first])
    by_pair = Outcomes.concat(found).regroup(joined(rows), len(pairs))
    return by_pair, 2 * means[:, TP], means[:, HYP] + means[:, REF]
