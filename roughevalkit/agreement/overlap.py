"""Finds the few sentences that two annotators share, where their texts are otherwise unrelated.

A project often has a tenth of its corpus annotated twice. Among so much other text, a sentence that
is merely similar is more likely another one, so only equal sentences are paired.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

from roughevalkit.annotations import Text
from roughevalkit.annotations.locate import DISTINCTIVE_LENGTH
from roughevalkit.annotations.placement import Placement
from roughevalkit.arrays import ints, marked


def shared_sentences(
    own: Text, own_ids: Sequence[str], text: Text, ids: Sequence[str], astray: int
) -> Placement:
    """Places `own` on `text`. A short sentence needs an equal id, or a paired neighbour."""
    mine, theirs = _sentences(own), _sentences(text)
    pairs: dict[int, int] = {}
    taken: set[int] = set()

    def pair(one: int, other: int) -> bool:
        is_free = one not in pairs and other not in taken
        is_there = 0 <= one < len(mine) and 0 <= other < len(theirs)
        if not (is_free and is_there and mine[one] and mine[one] == theirs[other]):
            return False
        pairs[one] = other
        taken.add(other)
        return True

    by_id = _by_key(own_ids, mine), _by_key(ids, theirs)
    by_text = _by_key(_long(mine), mine), _by_key(_long(theirs), theirs)
    # A text that recurs comes last, so that its neighbours have said which copy is meant.
    for (left, right), may_recur in ((by_id, False), (by_text, False), (by_text, True)):
        for key, numbers in left.items():
            others = right.get(key, [])
            if may_recur or len(numbers) == len(others) == 1:
                free = [n for n in numbers if n not in pairs], [n for n in others if n not in taken]
                for one, other in zip(*free, strict=False):
                    pair(one, other)
        for step in (1, -1):
            for one, other in sorted(pairs.items()):
                while pair(one := one + step, other := other + step):
                    pass

    here = ints(sorted(pairs))
    there = ints([pairs[n] for n in here.tolist()])
    stretches = own.sentence_spans.take(here), text.sentence_spans.take(there)
    return Placement(*stretches, ~marked(len(theirs), there), astray)


def _sentences(text: Text) -> list[str]:
    return [text.string[start:end] for start, end in pairwise(text.sentence_bounds.tolist())]


def _long(sentences: Sequence[str]) -> list[bool]:
    return [len(own) >= DISTINCTIVE_LENGTH for own in sentences]


def _by_key(marks: Sequence[Hashable], sentences: Sequence[str]) -> dict[Hashable, list[int]]:
    """The numbers of the sentences that have a mark, by that mark and their text."""
    found = defaultdict[Hashable, list[int]](list)
    for number, (mark, sentence) in enumerate(zip(marks, sentences, strict=True)):
        if mark:
            found[mark, sentence].append(number)
    return found
