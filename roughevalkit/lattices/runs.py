"""The runs of a lattice: stretches of tokens whose spans depend on no tag outside them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from roughevalkit.annotations import Spans
from roughevalkit.annotations.item_choices import TIE
from roughevalkit.annotations.lattice import ROLES, Grammar, Lattice
from roughevalkit.annotations.pruning import kept
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    changes,
    count,
    dense,
    filled,
    marked,
    offsets,
    owners,
    ranges,
)
from roughevalkit.combinations import combinations
from roughevalkit.options import Options


@dataclass(frozen=True, eq=False)
class Runs:
    """Some runs. A place is one of their tokens, and places are numbered run after run."""

    lattice: Lattice
    tokens: Spans
    grammar: Ints
    """By run, a position in the lattice's grammars."""
    tags: Ints
    """By place, the number of its rows."""
    role: Ints
    type: Ints
    chance: Floats
    top_chance: Floats
    """By row, place after place. The top tags of a place share it equally."""

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def sizes(self) -> Ints:
        return self.tokens.end - self.tokens.start

    @cached_property
    def first_place(self) -> Ints:
        return offsets(self.sizes)

    @cached_property
    def first_row(self) -> Ints:
        return offsets(self.tags)

    @cached_property
    def run(self) -> Ints:
        """By place."""
        return owners(self.sizes)

    @cached_property
    def token(self) -> Ints:
        """By place."""
        return ranges(self.tokens.start, self.sizes)

    @cached_property
    def sequences(self) -> Ints:
        """By run, the ways to take a tag at each place. Past 2**32, that number."""
        return combinations(self.tags, self.run, len(self))

    def places_of(self, runs: Ints) -> Ints:
        return ranges(self.first_place[runs], self.sizes[runs])

    def take(self, runs: Ints) -> Runs:
        places = self.places_of(runs)
        rows = ranges(self.first_row[places], self.tags[places])
        columns = self.role[rows], self.type[rows], self.chance[rows], self.top_chance[rows]
        tokens, grammar = self.tokens.take(runs), self.grammar[runs]
        return Runs(self.lattice, tokens, grammar, self.tags[places], *columns)


def pruned(lattice: Lattice, options: Options) -> Lattice:
    """With the tags that --threshold, --top-k and --mass keep at each token."""
    if lattice.runs or (options.threshold, options.top_k, options.mass) == (None, None, None):
        return lattice
    rank = np.arange(len(lattice.token)) if lattice.is_ranked else None
    return _keeping(lattice, kept(lattice.token, lattice.weight, options, rank))


def with_top_tags(lattice: Lattice) -> Lattice:
    return _keeping(lattice, _chances(lattice)[2] > 0)


def _keeping(lattice: Lattice, rows: Mask) -> Lattice:
    names = ("token", "role", "type", "weight")
    return replace(lattice, **{name: getattr(lattice, name)[rows] for name in names})


def open_runs(lattice: Lattice, first_tokens: Ints) -> Runs:
    """The runs in which some token has several tags. `first_tokens` are those of the sentences."""
    tags, chance, top_chance = _chances(lattice)
    if lattice.runs:
        tokens, grammar = lattice.runs
    else:
        is_tied = _is_tied(lattice, lattice.grammars[0]) & ~marked(len(tags) + 1, first_tokens)[:-1]
        start = np.flatnonzero(~is_tied)
        tokens, grammar = Spans(start, np.append(start[1:], len(tags))), filled(len(start), 0)
    runs = Runs(lattice, tokens, grammar, tags, lattice.role, lattice.type, chance, top_chance)
    is_open = runs.sequences > 1
    return runs if is_open.all() else runs.take(np.flatnonzero(is_open))


def _chances(lattice: Lattice) -> tuple[Ints, Floats, Floats]:
    """The number of rows of each token that has any, and by row its chance and its top chance."""
    is_first = changes(lattice.token)
    first = np.flatnonzero(is_first)
    tags = np.diff(first, append=len(is_first))

    def shares(weight: Floats) -> Floats:
        total: Floats = np.repeat(np.add.reduceat(weight, first), tags)
        return weight / total

    weight = lattice.weight / np.repeat(np.maximum.reduceat(lattice.weight, first), tags)
    is_top = is_first if lattice.is_ranked else weight >= 1 - TIE
    return tags, shares(weight), shares(is_top.astype(np.float64))


def _is_tied(lattice: Lattice, grammar: Grammar) -> Mask:
    """By token: whether it must be read together with the token before."""
    tokens, types = len(lattice.lines), len(lattice.label_of_type)

    def roles_of(group: Ints, groups: int) -> Ints:
        """A bit for each role that a group of rows has."""
        roles = filled(groups, 0)
        for role in np.flatnonzero(count(lattice.role, 0)).tolist():
            roles[group[lattice.role == role]] |= 1 << role
        return roles

    has_role = np.arange(2 ** len(ROLES))[:, None] >> np.arange(len(ROLES)) & 1
    other, same = (has_role @ grammar.ties[:, :, n] @ has_role.T > 0 for n in (0, 1))
    key = lattice.token * types + lattice.type
    pair, first = dense(key)
    key, roles = key[first], roles_of(pair, len(first))
    before = np.searchsorted(key, key - types)
    is_tied = marked(
        tokens, key[(key[before] == key - types) & same[roles[before], roles]] // types
    )
    if other.any():
        roles = roles_of(lattice.token, tokens)
        is_tied[1:] |= other[roles[:-1], roles[1:]]
    return is_tied
