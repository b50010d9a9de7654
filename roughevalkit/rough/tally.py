"""Which labels occur among the objects that are indiscernible from each object.

A decision table is a matrix of codes here: a row per attribute, and a column per object. Under
Kryszkiewicz's tolerance relation, `MISSING` matches every value. That relation is not transitive,
so each group of equal objects has its own neighbours, where Pawlak's has just its own members.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    add_up,
    count,
    filled,
    joined,
    largest,
    marked,
    number_rows,
    number_scattered,
    pack,
)

MISSING = -1
_CELLS_PER_BATCH = 4_000_000
# What one join costs, in comparisons of two objects: to set it up, and for each of its objects.
_JOIN, _JOIN_PER_OBJECT = 5000, 30

_Entries = tuple[Ints, Ints, Ints, Ints]
"""The fields of a `Tally` from `owner` on."""


@dataclass(frozen=True, eq=False)
class Tally:
    group: Ints
    """By object. Objects with the same values, and the same ones missing, share a group."""
    owner: Ints
    """By entry, in order. A group has an entry for each label among its neighbours."""
    label: Ints
    size: Ints
    """How many neighbours have that label."""
    example: Ints
    """One of them."""

    @classmethod
    def of(cls, values: Ints, labels: Ints, tolerant: bool = False) -> Tally:
        group, first = _numbered(values)
        entry, example = number_scattered(pack(group, labels))
        own = cls(group, group[example], labels[example], count(entry, 0), example)
        if not tolerant or not (values == MISSING).any():
            return own
        return cls(group, *_added(list(_tolerated(values[:, first], own))))

    @cached_property
    def members(self) -> Ints:
        """By group, its own objects."""
        return count(self.group, 0)

    @cached_property
    def neighbours(self) -> Ints:
        """By group."""
        return add_up(self.owner, self.size, len(self.members))

    @cached_property
    def most(self) -> Ints:
        """By group, the neighbours that have the commonest label."""
        return largest(self.owner, self.size, len(self.members))

    # A quotient rounds to the same float as the decimal that equals it, so 7/10 >= 0.7 holds.
    def in_lower(self, beta: float) -> Mask:
        """By entry: whether the group is in the lower approximation of the label."""
        return self.size / self.neighbours[self.owner] >= beta

    def in_upper(self, beta: float) -> Mask:
        """By entry: whether the other labels together stay below `beta`."""
        whole = self.neighbours[self.owner]
        return (whole - self.size) / whole < beta

    def objects(self, entries: Mask) -> Mask:
        """By object: whether its group has one of these entries."""
        return marked(len(self.members), self.owner[entries])[self.group]

    def positive(self, beta: float = 1) -> Mask:
        """By object: whether it is in the lower approximation of some label."""
        return self.objects(self.in_lower(beta))

    def by_label(self, entries: Mask, labels: int) -> Ints:
        """For each label, the objects in the groups of these entries."""
        return add_up(self.label[entries], self.members[self.owner[entries]], labels)

    def conflicts(self, beta: float = 1) -> Ints:
        """The groups outside the positive region, the likeliest slips first.

        They go by the share of their rarest label, then by size, and then by their first object.
        """
        groups = len(self.members)
        found = np.flatnonzero(~marked(groups, self.owner[self.in_lower(beta)]))
        rarest, first = self.neighbours.copy(), filled(groups, len(self.group))
        np.minimum.at(rarest, self.owner, self.size)
        np.minimum.at(first, self.owner, self.example)
        sizes = self.neighbours[found]
        return found[np.lexsort((first[found], -sizes, rarest[found] / sizes))]


def _numbered(values: Ints) -> tuple[Ints, Ints]:
    """With no attribute at all, the objects are all alike."""
    return number_rows(filled(values.shape[1], 0), *values)


def _added(parts: list[_Entries]) -> _Entries:
    owner, label, size, example = (joined(list(column)) for column in zip(*parts, strict=True))
    entry, first = number_rows(owner, label)
    return owner[first], label[first], add_up(entry, size, len(first)), example[first]


def _tolerated(values: Ints, own: Tally) -> Iterator[_Entries]:
    """Parts of the entries under tolerance. `values` has a column for each group.

    Groups that miss the same attributes have one pattern. Between two patterns, tolerance is
    equality on the attributes that both have, which a join finds in linear time. For a rare
    pattern it is quicker to compare its groups with every other.
    """
    known = values != MISSING
    pattern, example = _numbered(known.astype(np.int64))
    groups, entries = Index(pattern, len(example)), Index(pattern[own.owner], len(example))
    size = len(own.owner)
    is_rare = groups.sizes * size < len(example) * _JOIN + size * _JOIN_PER_OBJECT
    yield from _compared(values, np.flatnonzero(is_rare[pattern]), own)
    for left in np.flatnonzero(~is_rare).tolist():
        parts = []
        for right in range(len(example)):
            shared = np.flatnonzero(known[:, example[left]] & known[:, example[right]])
            asking, offered = groups.rows_of(left), entries.rows_of(right)
            key, keys = _numbered(values[np.ix_(shared, np.append(asking, own.owner[offered]))])
            found, *rest = _added([_entries(key[len(asking) :], offered, own)])
            position, row = Index(found, len(keys)).join(key[: len(asking)])
            parts.append((asking[position], rest[0][row], rest[1][row], rest[2][row]))
        yield _added(parts)


def _compared(values: Ints, groups: Ints, own: Tally) -> Iterator[_Entries]:
    step = max(1, _CELLS_PER_BATCH // len(own.owner))
    for some in (groups[start : start + step] for start in range(0, len(groups), step)):
        alike = np.ones((len(some), len(own.owner)), dtype=bool)
        for attribute in values:
            left, right = attribute[some, None], attribute[own.owner]
            alike &= (left == right) | (left == MISSING) | (right == MISSING)
        position, entry = np.nonzero(alike)
        yield _added([_entries(some[position], entry, own)])


def _entries(owner: Ints, entry: Ints, own: Tally) -> _Entries:
    return owner, own.label[entry], own.size[entry], own.example[entry]
