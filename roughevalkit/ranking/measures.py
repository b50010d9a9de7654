"""Correctness and completeness of a predicted order, and the measures that they generalise."""

from __future__ import annotations

import math
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from roughevalkit.arrays import is_pandas
from roughevalkit.errors import InputError
from roughevalkit.ranking.concordance import count_pairs
from roughevalkit.ranking.order import PartialOrder
from roughevalkit.ranking.relations import Intervals


@dataclass(frozen=True)
class Agreement:
    """Counts of the pairs that the truth orders."""

    concordant: int
    discordant: int
    comparable: int

    @property
    def cr(self) -> float:
        """Correctness, from -1 to 1. NaN if the prediction compares none of these pairs."""
        return _ratio(self.concordant - self.discordant, self.concordant + self.discordant)

    @property
    def cp(self) -> float:
        """Completeness: the share of them that it compares. NaN if the truth orders no pair."""
        return _ratio(self.concordant + self.discordant, self.comparable)


@dataclass(frozen=True)
class MeanAgreement:
    """Means over many queries. An undefined value is left out of its mean, and counted."""

    queries: Mapping[Hashable, Agreement]

    @property
    def cr(self) -> float:
        return _mean([query.cr for query in self.queries.values()])

    @property
    def cp(self) -> float:
        return _mean([query.cp for query in self.queries.values()])

    @property
    def undefined_cr(self) -> int:
        return sum(math.isnan(query.cr) for query in self.queries.values())

    @property
    def undefined_cp(self) -> int:
        return sum(math.isnan(query.cp) for query in self.queries.values())

    @property
    def pooled(self) -> Agreement:
        """The counts of all queries, added."""
        counts = [(x.concordant, x.discordant, x.comparable) for x in self.queries.values()]
        return Agreement(*map(sum, zip((0, 0, 0), *counts, strict=True)))


def agreement(predicted: Any, truth: Any) -> Agreement:
    """Compare two orders. Each is a PartialOrder, or scores where higher is better."""
    return _count(*_on_the_same_items(predicted, truth))


def mean_agreement(predicted: Any, truths: Any) -> MeanAgreement:
    """Compare many orders: two sequences of them, or two mappings with the same queries."""
    own, wanted = _by_query(predicted), _by_query(truths)
    if unpaired := [query for query in (*own, *wanted) if query not in own or query not in wanted]:
        raise InputError(f"query {unpaired[0]!r} has only a prediction or only a truth; give both")
    return MeanAgreement({query: agreement(own[query], wanted[query]) for query in wanted})


def kendall_tau(predicted: Any, truth: Any) -> float:
    """CR, for total orders. With ties or abstentions it is tau-b."""
    own, wanted = _on_the_same_items(predicted, truth)
    found = _count(own, wanted)
    return _ratio(found.concordant - found.discordant, math.sqrt(own.pair_count * found.comparable))


def c_index(predicted: Any, classes: Any) -> float:
    """The share of the pairs from different classes that is ordered rightly. A tie counts half."""
    found = agreement(predicted, classes)
    return (1 + _ratio(found.concordant - found.discordant, found.comparable)) / 2


def auc(predicted: Any, classes: Any) -> float:
    """The C-index for two classes, the higher being the positive one. Without ties, (1 + CR)/2."""
    truth = as_order(classes)
    if isinstance(truth._relation, Intervals) and len(np.unique(truth._relation.low)) > 2:
        raise InputError("AUC needs two classes; for more, use c_index")
    return c_index(predicted, truth)


def as_order(given: Any) -> PartialOrder:
    return given if isinstance(given, PartialOrder) else PartialOrder.from_scores(given)


def _by_query(given: Any) -> Mapping[Hashable, Any]:
    """The rows of a sequence or a DataFrame are the queries 0, 1, 2 and so on."""
    rows = given.to_numpy() if hasattr(given, "columns") else given
    return rows if isinstance(rows, Mapping) else dict(enumerate(rows))


def _on_the_same_items(predicted: Any, truth: Any) -> tuple[PartialOrder, PartialOrder]:
    own, wanted = as_order(predicted), as_order(truth)
    if own._items == wanted._items:
        return own, wanted
    if isinstance(own._items, range) and isinstance(wanted._items, range):
        raise InputError(f"{len(own._items)} predicted items for {len(wanted._items)} true ones")
    for series, named, other in ((predicted, own, wanted), (truth, wanted, own)):
        by_position = isinstance(other._items, range)
        if by_position and is_pandas(series, "Series") and named.items != other.items:
            raise InputError(
                "a Series names its items by its index, and the other order has only positions; "
                "give both the same index, or pass the Series's to_numpy()"
            )
    shared = len(own._position.keys() & wanted._items)
    lacking, extra = len(wanted._items) - shared, len(own._items) - shared
    if lacking and extra and not shared:
        raise InputError("the prediction and the truth have no item in common; name them alike")
    if lacking or extra:
        warnings.warn(
            f"{lacking} items of the truth are not predicted, and count as abstentions; "
            f"{extra} predicted items are not in the truth, and are left out",
            stacklevel=3,
        )
    return own.over(wanted._items), wanted


def _count(predicted: PartialOrder, truth: PartialOrder) -> Agreement:
    counts = count_pairs(predicted._relation, truth._relation, len(truth._items))
    return Agreement(*counts, truth.pair_count)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def _mean(values: list[float]) -> float:
    defined = [value for value in values if not math.isnan(value)]
    return _ratio(math.fsum(defined), len(defined))
