"""Warns of arcs that make no tree. The official scorer refuses those; they are scored here."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.arrays import Ints, changes, count, filled
from roughevalkit.formats.conllu.cells import NO_HEAD, ROOT, Offers
from roughevalkit.formats.conllu.needs import layers_with
from roughevalkit.formats.conllu.rows import Rows


def check_trees(rows: Rows, arcs: Offers, head: Ints) -> None:
    layers = layers_with("head")
    is_certain = arcs.alternative == CERTAIN
    word, head = np.arange(len(rows))[arcs.word][is_certain], head[is_certain]
    rows.warn(
        "word has no head, so it has no arc to score", rows.line[word[head == NO_HEAD]], layers
    )
    roots = count(rows.entry[word[head == ROOT]], len(rows.entries))
    rows.warn("sentence has several roots", rows.entries.lines[roots > 1], layers)

    on_cycle = words_on_cycles(word, head, len(rows), int(np.diff(rows.first_words).max()))
    rows.warn("heads form a cycle", rows.line[on_cycle[changes(rows.entry[on_cycle])]], layers)


def words_on_cycles(word: Ints, head: Ints, words: int, longest_sentence: int) -> Ints:
    """For each word whose heads lead into a cycle, some word of that cycle."""
    # Each round doubles how far up a word points. The last entry is above every root.
    above = filled(words + 1, ROOT)
    above[word] = np.maximum(head, ROOT)
    climbing = np.flatnonzero(above != ROOT)
    for _ in range(longest_sentence.bit_length()):
        above[climbing] = higher = above[above[climbing]]
        climbing = climbing[higher != ROOT]
    return above[climbing]
