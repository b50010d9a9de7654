"""Finds the other occurrences of marked word sequences: the name marked here and missed there."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations import Spans
from roughevalkit.arrays import Ints, Mask, joined, marked, number_rows


def occurrences(word: Ints, run: Ints, wanted: Spans) -> Spans:
    """Every stretch of one run that has the words of some `wanted` stretch.

    All stretches grow word by word together. One is dropped once no wanted one starts like it.
    """
    wanted = wanted.take(run[wanted.start] == run[wanted.end - 1])
    at, prefix = np.arange(len(word)), word
    starts, ends, size = [], [], 0
    while len(wanted):
        size += 1
        own, prefixes = prefix[np.searchsorted(at, wanted.start)], int(prefix.max()) + 1
        is_complete = wanted.end - wanted.start == size
        starts.append(at[marked(prefixes, own[is_complete])[prefix]])
        ends.append(starts[-1] + size)
        goes_on = marked(prefixes, own[~is_complete])[prefix] & (at + size < len(word))
        goes_on[goes_on] = run[at[goes_on] + size] == run[at[goes_on]]
        at, wanted = at[goes_on], wanted.take(~is_complete)
        prefix, _ = number_rows(prefix[goes_on], word[at + size])
    found = Spans(joined(starts), joined(ends))
    return found.take(np.argsort(found.start, kind="stable"))


def lie_inside(inner: Spans, outer: Spans) -> Mask:
    """Whether any one of the outer spans contains each inner one."""
    order = np.argsort(outer.start, kind="stable")
    reach = np.append(-1, np.maximum.accumulate(outer.end[order]))
    return reach[np.searchsorted(outer.start[order], inner.start, side="right")] >= inner.end
