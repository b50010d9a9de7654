"""An immutable strict partial order."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from roughevalkit.arrays import Ints, Mask, ints
from roughevalkit.drawing import printable
from roughevalkit.errors import InputError
from roughevalkit.ranking import inputs
from roughevalkit.ranking.concordance import count_pairs
from roughevalkit.ranking.graphs import (
    CycleError,
    check_size,
    close,
    find_cycle,
    no_edges,
    topological_order,
)
from roughevalkit.ranking.inputs import Items
from roughevalkit.ranking.relations import Closed, Intervals, Relation, are_scores, row_blocks

Names = Iterable[Hashable] | None


class PartialOrder:
    """Items, of which some precede others: they are better. Build one with a `from_` method."""

    _items: Items
    _relation: Relation

    def __init__(self) -> None:
        raise TypeError("build a PartialOrder with from_pairs, from_scores or another from_ method")

    @classmethod
    def _of(cls, items: Items, relation: Relation) -> PartialOrder:
        order = object.__new__(cls)
        vars(order).update(_items=items, _relation=relation)
        return order

    @classmethod
    def _closing(cls, items: Items, edges: Mask) -> PartialOrder:
        order = topological_order(edges)
        if len(order) < len(items):
            raise CycleError.among([items[node] for node in find_cycle(edges, order)])
        return cls._of(items, Closed(*close(edges, order)))

    @classmethod
    def from_pairs(cls, pairs: Iterable[Sequence[Hashable]], items: Names = None) -> PartialOrder:
        """The transitive closure of (better, worse) pairs. `items` may add some with no pair."""
        listed = [tuple(pair) if not isinstance(pair, str) else () for pair in pairs]
        if any(len(pair) != 2 for pair in listed):
            raise InputError("each pair must hold two items, the better one first")
        names, position = _all_items((item for pair in listed for item in pair), items)
        edges = no_edges(len(names))
        better, worse = ints([position[item] for pair in listed for item in pair]).reshape(-1, 2).T
        edges[better, worse] = True
        return cls._closing(names, edges)

    @classmethod
    def from_chains(cls, chains: Iterable[Iterable[Any]], items: Names = None) -> PartialOrder:
        """The closure of chains, best first. A set is a tie: `["a", {"b", "c"}, "d"]`."""
        listed = list(map(inputs.tiers, chains))
        names, position = _all_items((x for chain in listed for tier in chain for x in tier), items)
        placed = [[[position[item] for item in tier] for tier in chain] for chain in listed]
        if len(placed) == 1:
            scores = np.full(len(names), np.nan)
            ranks = {item: -rank for rank, tier in enumerate(placed[0]) for item in tier}
            scores[list(ranks)] = list(ranks.values())
            return cls._of(names, Intervals(scores, scores))
        edges = no_edges(len(names))
        for upper, lower in (step for chain in placed for step in pairwise(chain)):
            edges[ints(upper)[:, None], lower] = True
        return cls._closing(names, edges)

    @classmethod
    def from_scores(
        cls, scores: Any, items: Names = None, *, higher_is_better: bool = True
    ) -> PartialOrder:
        """From a mapping, a Series or a sequence of numbers. Items that tie are incomparable."""
        values, names = inputs.named_values(scores, items)
        array = inputs.numbers(values, "the scores")
        if not higher_is_better:
            array = -array if array.dtype.kind == "f" else ~array
        return cls._of(names, Intervals(array, array))

    @classmethod
    def from_classes(
        cls, labels: Any, items: Names = None, *, best_first: Iterable[Hashable] | None = None
    ) -> PartialOrder:
        """Items of a higher class precede those of a lower. Classes other than numbers need
        `best_first`, the list of them all."""
        values, names = inputs.named_values(labels, items)
        if best_first is None:
            if any(isinstance(value, str) for value in values[:1]):
                raise InputError("the classes are no numbers; list them in `best_first`")
            return cls.from_scores(values, names)
        rank = {label: -n for n, label in enumerate(inputs.item_list(best_first))}
        if unknown := [label for label in values if label not in rank]:
            raise InputError(f"class {unknown[0]!r} is not in `best_first`; add it")
        return cls.from_scores([rank[label] for label in values], names)

    @classmethod
    def from_intervals(cls, intervals: Any, items: Names = None) -> PartialOrder:
        """From (low, high) pairs. An item precedes those that lie wholly below it."""
        values, names = inputs.named_values(intervals, items)
        ends = inputs.numbers(list(values) or np.zeros((0, 2)), "the intervals", dimensions=2)
        if ends.shape[1] != 2 or (ends[:, 0] > ends[:, 1]).any():
            raise InputError("each interval must be a low end and then a high end")
        return cls._of(names, Intervals(ends[:, 0], ends[:, 1]))

    @classmethod
    def from_matrix(cls, matrix: Any, items: Names = None) -> PartialOrder:
        """The closure of a matrix of 0 and 1, with 1 where the row precedes the column."""
        array, names = inputs.square(matrix, items)
        check_size(len(names))
        if ((array != 0) & (array != 1)).any():
            raise InputError("the matrix must hold 0 and 1; for degrees, use Preferences")
        return cls._closing(names, array == 1)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a PartialOrder cannot be changed")

    def __repr__(self) -> str:
        return f"<PartialOrder of {len(self._items)} items with {self.pair_count} pairs>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PartialOrder):
            return NotImplemented
        if set(self._items) != set(other._items) or self.pair_count != other.pair_count:
            return False
        own = self.over(other._items)._relation
        return count_pairs(own, other._relation, len(self._items))[0] == self.pair_count

    def __hash__(self) -> int:
        return hash((frozenset(self._items), self.pair_count))

    @cached_property
    def items(self) -> tuple[Hashable, ...]:
        return tuple(self._items)

    @property
    def pair_count(self) -> int:
        """The number of comparable pairs."""
        return self._relation.pairs

    @property
    def is_total(self) -> bool:
        return 2 * self.pair_count == len(self._items) * (len(self._items) - 1)

    @cached_property
    def _position(self) -> dict[Hashable, int]:
        return inputs.positions(self._items)

    def _find(self, item: Hashable) -> Ints:
        if item not in self._position:
            raise InputError(f"{item!r} is not an item of this order")
        return ints([self._position[item]])

    def precedes(self, better: Hashable, worse: Hashable) -> bool:
        return bool(self._relation.block(self._find(better), self._find(worse))[0, 0])

    def comparable(self, one: Hashable, other: Hashable) -> bool:
        return self.precedes(one, other) or self.precedes(other, one)

    def pairs(self) -> Iterator[tuple[Hashable, Hashable]]:
        """Every (better, worse) pair, lazily."""
        items, every = self._items, np.arange(len(self._items))
        for rows in row_blocks(len(items)):
            for row, below in zip(rows.tolist(), self._relation.block(rows, every), strict=True):
                yield from ((items[row], items[n]) for n in np.flatnonzero(below).tolist())

    def matrix(self) -> Mask:
        """True where the row's item precedes the column's, in the order of `items`."""
        check_size(len(self._items))
        every = np.arange(len(self._items))
        return self._relation.block(every, every)

    def over(self, items: Iterable[Hashable], unranked: str = "incomparable") -> PartialOrder:
        """The order on other items. New ones are incomparable, or with `"last"` below the rest."""
        inputs.check_unranked(unranked)
        names = inputs.item_list(items)
        if names == self._items:
            return self
        positions = ints([self._position.get(item, -1) for item in names])
        relation, is_new = self._relation.take(positions), positions < 0
        if unranked == "incomparable" or not is_new.any():
            return self._of(names, relation)
        if are_scores(relation) and relation.ranked[~is_new].all():
            ranks = np.where(is_new, -1, np.unique(relation.low, return_inverse=True)[1])
            return self._of(names, Intervals(ranks, ranks))
        kept = self._of(names, relation).matrix()
        return self._of(names, Closed(kept | np.outer(~is_new, is_new)))

    def hasse(self) -> list[tuple[Hashable, Hashable]]:
        """The edges of the Hasse diagram: the pairs with no item between them."""
        items, covers = self._items, self._relation.covers
        return [(items[n], items[low]) for n, below in enumerate(covers) for low in below.tolist()]

    @cached_property
    def _tops(self) -> list[int]:
        is_top = np.ones(len(self._items), dtype=bool)
        # Tied items share one array of covers, which need be marked only once.
        for below in {id(own): own for own in self._relation.covers}.values():
            is_top[below] = False
        return list(np.flatnonzero(is_top).tolist())

    def maximal_chains(self) -> Iterator[tuple[Hashable, ...]]:
        """Each totally ordered set that no item can join, best first. Lazy: they may be many."""
        items, covers = self._items, self._relation.covers
        chain: list[int] = []
        untried = [iter(self._tops)]
        while untried:
            node = next(untried[-1], None)
            if node is None:
                untried.pop()
                del chain[-1:]
            elif len(covers[node]):
                chain.append(node)
                untried.append(iter(covers[node].tolist()))
            else:
                yield tuple(items[n] for n in (*chain, node))

    def to_dot(self) -> str:
        """The Hasse diagram for Graphviz."""
        nodes = (f'  n{n} [label="{_dot_text(str(item))}"];' for n, item in enumerate(self._items))
        covers = enumerate(self._relation.covers)
        edges = (f"  n{n} -> n{low};" for n, below in covers for low in below.tolist())
        return "\n".join(["digraph order {", "  node [shape=box];", *nodes, *edges, "}", ""])


def _dot_text(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _all_items(used: Iterable[Hashable], items: Names) -> tuple[Items, dict[Hashable, int]]:
    seen = tuple(dict.fromkeys(used))
    names = seen if items is None else inputs.item_list(items)
    position = inputs.positions(names)
    if unknown := [item for item in seen if item not in position]:
        raise InputError(f"{unknown[0]!r} is not among `items`; add it")
    return names, position
