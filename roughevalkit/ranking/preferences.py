"""Degrees of preference, and the largest partial order that they support."""

from __future__ import annotations

import math
import warnings
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Floats, Mask, is_pandas
from roughevalkit.errors import InputError, OptionError
from roughevalkit.ranking import inputs
from roughevalkit.ranking.graphs import check_size, no_edges, topological_order
from roughevalkit.ranking.inputs import Items
from roughevalkit.ranking.measures import Agreement, agreement, as_order
from roughevalkit.ranking.order import Names, PartialOrder
from roughevalkit.ranking.relations import are_scores, dense_ranks

Value = TypeVar("Value")

# A threshold typed as 0.3 must admit 3 votes of 10, however either was rounded.
_ROUNDING = 1e-12
_MOST_VOTERS = 10**11


class Preferences:
    """For each pair, the support P(a, b) for a preceding b. Build one with a `from_` method."""

    _items: Items
    _votes: NDArray[Any]
    """Whole numbers of votes, which add up exactly, or else the degrees that were given."""
    _voters: int | None

    def __init__(self) -> None:
        raise TypeError("build Preferences with from_rankings or from_matrix")

    @classmethod
    def _of(cls, items: Items, votes: NDArray[Any], voters: int | None) -> Preferences:
        preferences = object.__new__(cls)
        np.fill_diagonal(votes, 0)
        preferences._items, preferences._votes, preferences._voters = items, votes, voters
        return preferences

    @classmethod
    def from_rankings(
        cls,
        rankings: Iterable[Any],
        items: Names = None,
        *,
        counts: Iterable[int] | None = None,
        unranked: str | None = None,
    ) -> Preferences:
        """One vote from each ranking, or `counts` of them. A tie gives no vote to either item.

        A ranking is a PartialOrder, a chain (best first), or a mapping from items to scores.
        Items that one leaves out are `"incomparable"` there, or `"last"`; if `unranked` is not
        given they are incomparable, with a warning.
        """
        orders = list(map(_as_ranking, rankings))
        times = [1] * len(orders) if counts is None else list(counts)
        if not orders or len(times) != len(orders) or any(n < 1 or n % 1 for n in times):
            raise InputError(
                "give at least one ranking and, if any counts, one of 1 or more for each"
            )
        voters = sum(map(int, times))
        if voters > _MOST_VOTERS:
            raise InputError(f"the counts add up to over {_MOST_VOTERS:,}, the limit")
        seen = dict.fromkeys(item for order in orders for item in order._items)
        names = inputs.item_list(seen if items is None else items)
        if unknown := seen.keys() - set(names):
            raise InputError(f"{min(unknown, key=repr)!r} is not among `items`; add it")
        if unranked is None and (short := sum(len(x._items) < len(names) for x in orders)):
            warnings.warn(
                f"{short} rankings leave out items, which get no vote there", stacklevel=2
            )
        check_size(len(names))
        votes = np.zeros((len(names), len(names)), dtype=np.min_scalar_type(voters))
        for order, count in zip(orders, times, strict=True):
            precedes = _matrix(order.over(names, unranked or "incomparable"))
            votes += precedes.view(np.uint8) if count == 1 else precedes * votes.dtype.type(count)
        return cls._of(names, votes, voters)

    @classmethod
    def from_matrix(
        cls, matrix: Any, items: Names = None, *, voters: int | None = None
    ) -> Preferences:
        """From degrees between 0 and 1, or with `voters`, from whole numbers of votes."""
        array, names = inputs.square(matrix, items)
        check_size(len(names))
        if voters is None:
            if (array < 0).any() or (array > 1 + _ROUNDING).any():
                raise InputError("degrees lie between 0 and 1; for numbers of votes, give `voters`")
            return cls._of(names, np.minimum(array, 1).astype(np.float64), None)
        if voters < 1 or voters % 1 or ((array < 0) | (array > voters) | (array % 1 != 0)).any():
            raise InputError("votes must be whole numbers from 0 to `voters`")
        return cls._of(names, array.astype(np.int64), int(voters))

    def __repr__(self) -> str:
        return f"<Preferences on {len(self._items)} items>"

    @property
    def items(self) -> tuple[Hashable, ...]:
        return tuple(self._items)

    @property
    def voters(self) -> int | None:
        """None if the degrees were given as such."""
        return self._voters

    def matrix(self) -> Floats:
        """P, with rows and columns in the order of `items`."""
        return np.asarray(self._votes / (self._voters or 1))

    @cached_property
    def _position(self) -> dict[Hashable, int]:
        return inputs.positions(self._items)

    def support(self, better: Hashable, worse: Hashable) -> float:
        if unknown := [item for item in (better, worse) if item not in self._position]:
            raise InputError(f"{unknown[0]!r} is not an item of these preferences")
        votes = self._votes[self._position[better], self._position[worse]]
        return float(votes) / (self._voters or 1)

    def cut(self, alpha: float) -> Mask:
        """The α-cut: True where P is at least `alpha`. It may have cycles, or not be transitive."""
        if not 0 < alpha <= 1:
            raise OptionError(f"threshold is {alpha}; it must be above 0 and at most 1")
        least = float(alpha) * (1 - _ROUNDING)
        return self._votes >= (least if self._voters is None else math.ceil(least * self._voters))

    def closure(self) -> Preferences:
        """The max-min closure: each pair gets the support of the weakest step on its best path."""
        votes = self._votes.copy()
        for middle in range(len(votes)):
            np.maximum(votes, np.minimum(votes[:, middle, None], votes[middle]), out=votes)
        return self._of(self._items, votes, self._voters)

    @cached_property
    def threshold(self) -> float:
        """α*, the lowest level whose cut has no cycle. NaN if there is none."""
        levels: Sequence[Any] = range(1, (self._voters or 0) + 1)
        if self._voters is None:
            levels = np.unique(self._votes[self._votes > 0]).tolist()

        def is_acyclic(level: float) -> bool:
            edges = self.cut(level / (self._voters or 1))
            return len(topological_order(edges)) == len(edges)

        found = bisect_left(levels, True, key=is_acyclic)
        return float(levels[found] / (self._voters or 1)) if found < len(levels) else math.nan

    def order(self, threshold: float | None = None) -> PartialOrder:
        """The transitive closure of the cut at α*, or at a stricter threshold."""
        lowest, voters = self.threshold, self._voters
        # Cutting comes first, so that a threshold out of range is refused even with no α*.
        edges = None if threshold is None else self.cut(threshold)
        if math.isnan(lowest):
            return PartialOrder._closing(self._items, no_edges(len(self._items)))
        acyclic = self.cut(lowest)
        if edges is not None and (edges > acyclic).any():
            votes = f" ({round(lowest * voters)}/{voters})" if voters else ""
            raise OptionError(
                f"threshold is {threshold}, whose cut has a cycle; the lowest with none is "
                f"{lowest:.6g}{votes}"
            )
        return PartialOrder._closing(self._items, acyclic if edges is None else edges)

    def tradeoff(self, truth: Any, most: int = 101) -> dict[float, Agreement]:
        """By threshold from α* up, the agreement with a truth; at no more than `most` of them."""
        if math.isnan(self.threshold):
            return {}
        degrees = np.unique(self._votes[self.cut(self.threshold)]) / (self._voters or 1)
        levels = evenly_chosen(np.unique(np.append(degrees, self.threshold)).tolist(), most)
        wanted = as_order(truth)
        return {level: agreement(self.order(level), wanted) for level in levels}


def consensus(
    rankings: Iterable[Any], threshold: float | None = None, **options: Any
) -> PartialOrder:
    """The order of some rankings at α* or above. Options are as in `Preferences.from_rankings`."""
    return Preferences.from_rankings(rankings, **options).order(threshold)


def evenly_chosen(values: Sequence[Value], most: int) -> list[Value]:
    """Up to `most` values, and at least one, at even steps from the first to the last."""
    chosen = np.linspace(0, len(values) - 1, max(most, 1)).round().astype(int)
    return [values[n] for n in np.unique(chosen)]


def _as_ranking(given: Any) -> PartialOrder:
    if isinstance(given, PartialOrder | Mapping) or is_pandas(given, "Series"):
        return as_order(given)
    if isinstance(given, np.ndarray) and given.dtype.kind == "f":
        raise InputError("a ranking lists items; for scores, give PartialOrder.from_scores(row)")
    return PartialOrder.from_chains([given])


def _matrix(order: PartialOrder) -> Mask:
    """`order.matrix()`, but by way of ranks, which compare several times faster than floats."""
    own = order._relation
    if are_scores(own) and len(own.low) > 200 and own.ranked.all():
        ranks = dense_ranks(own.low)
        return np.asarray(ranks[:, None] > ranks)
    return order.matrix()
