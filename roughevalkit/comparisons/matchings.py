"""Of all the largest matchings of two systems, a pair that differs least.

A span that overlaps two reference spans may match either. Were each system matched alone, two
equal ones could seem to fix one item and break the other. Both steps below turn the question into
one larger matching, and rely on this: growing a matching never uncovers a node.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from roughevalkit.arrays import Ints, Mask, connect, count, filled, joined, marked
from roughevalkit.scoring.engine.matching import largest_matching

Pairs = tuple[Ints, Ints]


class Matchable(NamedTuple):
    """One system: its numbers of rows on each side, and the pairs of them that can match."""

    hyps: int
    refs: int
    edges: Pairs


class Differences(NamedTuple):
    """Rows of the system that has each: OLD for the first two, and NEW for the others."""

    broken: Ints
    wrong_removed: Ints
    fixed: Ints
    wrong_added: Ints
    matched: tuple[int, int]


def least_differences(
    old: Matchable, new: Matchable, same_ref: Pairs, as_good: Pairs, same_hyp: Pairs
) -> Differences:
    """The pairs are of a row of OLD and a row of NEW.

    `same_ref` and `same_hyp` are equal items. `as_good` are reference items of which it makes no
    difference which is found.
    """
    kept_old, kept_new = _found_by_both(old, new, same_ref, as_good)
    of_old = _grown(old.edges, kept_old, old.hyps, old.refs)
    of_new = _grown(new.edges, kept_new, new.hyps, new.refs)
    removed, added = _wrong_in_one(old, new, of_old, of_new, same_hyp)

    def only(size: int, whole: Pairs, kept: Pairs) -> Ints:
        return np.flatnonzero(marked(size, whole[1]) & ~marked(size, kept[1]))

    broken, fixed = only(old.refs, of_old, kept_old), only(new.refs, of_new, kept_new)
    return Differences(broken, removed, fixed, added, (len(of_old[0]), len(of_new[0])))


def _found_by_both(
    old: Matchable, new: Matchable, same: Pairs, as_good: Pairs
) -> tuple[Pairs, Pairs]:
    """A matching of each system, so that the two cover as many linked reference rows as can be.

    That is the most disjoint paths from a row of OLD's hypothesis, through a reference row of each
    system, to a row of NEW's. A reference row is a node on each side, and the two are matched to
    each other unless a path runs through it.
    """
    refs = np.arange(old.refs + new.refs)
    # On the left, OLD's hypothesis follows the reference rows, and on the right, NEW's.
    sizes = len(refs) + old.hyps, len(refs) + new.hyps
    ends = [
        (len(refs) + old.edges[0], old.edges[1]),
        (old.refs + new.edges[1], len(refs) + new.edges[0]),
    ]
    found, edges = (refs, refs), _together((refs, refs), *ends)
    # Equal items come first, so that a rival is linked only where that spares a change.
    for own, other in (links for links in (same, as_good) if len(links[0])):
        edges = _together(edges, (own, old.refs + other))
        found = _grown(edges, found, *sizes)
    left, right = found
    starts, stops = left >= len(refs), right >= len(refs)
    return (
        (left[starts] - len(refs), right[starts]),
        (right[stops] - len(refs), left[stops] - old.refs),
    )


def _wrong_in_one(
    old: Matchable, new: Matchable, of_old: Pairs, of_new: Pairs, same: Pairs
) -> Pairs:
    """The hypothesis rows of OLD, and of NEW, that are wrong and have no wrong twin in the other.

    Here a row is matched to a reference row or to its twin. The covered reference rows stay
    covered and can be no more, so all that the matching gains is twins.
    """

    def as_one(own: Pairs, other: Pairs) -> Pairs:
        # On the left are OLD's hypothesis and NEW's reference, and on the right the other two.
        return _together((own[0], new.hyps + own[1]), (old.hyps + other[1], other[0]))

    edges = _together(as_one(old.edges, new.edges), same)
    sizes = old.hyps + new.refs, new.hyps + old.refs
    left, right = _grown(edges, as_one(of_old, of_new), *sizes)
    is_left, is_right = ~marked(sizes[0], left), ~marked(sizes[1], right)
    return np.flatnonzero(is_left[: old.hyps]), np.flatnonzero(is_right[: new.hyps])


def _grown(edges: Pairs, start: Pairs, lefts: int, rights: int) -> Pairs:
    """A largest matching that covers every node which `start` covers.

    Laid over any largest matching, `start` makes paths and cycles. It gives way on the paths where
    the other has one edge more, and those have all of its own nodes inside.
    """
    largest = largest_matching(*edges, lefts, rights)
    if len(largest[0]) == len(start[0]):
        return start
    path, _, paths = connect(*_together(start, largest), lefts, rights)
    gains: Mask = count(path[largest[0]], paths) > count(path[start[0]], paths)
    stays, comes = ~gains[path[start[0]]], gains[path[largest[0]]]
    return _together((start[0][stays], start[1][stays]), (largest[0][comes], largest[1][comes]))


def _together(*parts: Pairs) -> Pairs:
    return joined([own[0] for own in parts]), joined([own[1] for own in parts])


def no_pairs() -> Pairs:
    return filled(0, 0), filled(0, 0)
