"""Cuts a stream of units into sentences."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from roughevalkit.annotations import Sentences
from roughevalkit.arrays import Ints, Mask, ints
from roughevalkit.formats.comments import read_comments
from roughevalkit.formats.nbest import EntryWeights


def has_ids(comments: Sequence[tuple[int, str]]) -> bool:
    return any(read_comments([(0, *comment)], 1)[0][0] for comment in comments)


def cut_sentences(
    line: Ints, is_end: Mask, comments: Sequence[tuple[int, str]]
) -> tuple[Ints, Sentences, EntryWeights]:
    """The first unit of each sentence as written, their ids and lines, and their weights."""
    next_unit = np.searchsorted(line, ints([number for number, _ in comments])).tolist()
    rows = ((unit, *comment) for unit, comment in zip(next_unit, comments, strict=True))
    ids, weights = read_comments(rows, len(line))
    named = sorted({unit for unit in next_unit if unit < len(line) and ids[unit]})
    opens = np.append(True, is_end[:-1])
    names = ["", *(ids[unit] for unit in named), ""]
    for n, (start, end) in enumerate(zip(named, [*named[1:], len(line)], strict=False)):
        # An entry of an n-best list stays whole, also with a `sent` tag inside it.
        if ids[start] in (names[n], names[n + 2]):
            opens[start:end] = False
        opens[start] = True
    first = np.flatnonzero(opens)
    entry = np.cumsum(opens) - 1
    return first, Sentences([ids[n] for n in first.tolist()], line[first]), weights.moved(entry)
