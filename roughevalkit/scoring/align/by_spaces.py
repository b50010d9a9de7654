"""Pairs the words of two texts by position, where white space cuts both into as many parts.

An export that was made from a file of tokens shows those tokens only by its spaces. A system may
have respelled them beyond recognition, and they still pair as they would in such a file.
"""

from __future__ import annotations

from itertools import pairwise
from operator import eq

import numpy as np

from roughevalkit.annotations import Codes, Text
from roughevalkit.arrays import Ints

Words = list[str]


def _part_bounds(text: Text) -> Ints:
    spaced = np.ones(len(text.tokens), dtype=bool) if text.spaced is None else text.spaced
    bounds: Ints = text.token_bounds[np.append(spaced, True)]
    return bounds


def are_spaced_alike(own: Text, text: Text) -> bool:
    """Whether all sentences have as many parts in both texts, and most parts are the same."""
    if own.spaced is None and text.spaced is None:
        return False
    bounds = _part_bounds(own), _part_bounds(text)
    firsts = np.searchsorted(bounds[0], own.sentence_bounds)
    if not np.array_equal(firsts, np.searchsorted(bounds[1], text.sentence_bounds)):
        return False
    mine, theirs = (
        Codes.of(x.string[start:end] for start, end in pairwise(b.tolist()))
        for b, x in zip(bounds, (own, text), strict=True)
    )
    mine, theirs = Codes.shared([mine, theirs])
    return bool(2 * (mine.codes == theirs.codes).sum() >= len(mine))


def parts(text: Text, start: int, words: Words) -> list[Words]:
    """Some words of a text, from the position `start`, in groups with no white space inside."""
    first = int(np.searchsorted(text.token_bounds, start, side="right")) - 1
    groups: list[Words] = []
    for token, word in enumerate(words, first):
        if not groups or text.spaced is None or text.spaced[token]:
            groups.append([])
        groups[-1].append(word)
    return groups


def map_parts(own: list[Words], wanted: list[Words]) -> list[tuple[int, int]] | None:
    """As `map_words`, part by part. None if a part was added or lost, which shifts the others."""
    from rapidfuzz.distance import LCSseq

    from roughevalkit.scoring.align.respell import map_words

    mine, theirs = (["".join(part) for part in side] for side in (own, wanted))
    # One part may equal another elsewhere by chance.
    if len(own) != len(wanted) or LCSseq.similarity(mine, theirs) > sum(map(eq, mine, theirs)) + 1:
        return None
    spans, at = [], 0
    for words, other in zip(own, wanted, strict=True):
        size = sum(map(len, other))
        inner = [(at + start, at + end) for start, end in map_words(words, other)]
        inner[0] = at, inner[0][1]
        inner[-1] = inner[-1][0], at + size
        spans += inner
        at += size
    return spans
