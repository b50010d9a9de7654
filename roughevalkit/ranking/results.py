"""What `rank_score` and `rank_consensus` give, as typed values and as JSON."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from roughevalkit.arrays import Ints, Mask, ints
from roughevalkit.display import Displayed
from roughevalkit.errors import OptionError
from roughevalkit.ranking.measures import Agreement, MeanAgreement, agreement
from roughevalkit.ranking.order import PartialOrder
from roughevalkit.ranking.preferences import Preferences, evenly_chosen
from roughevalkit.ranking.sign_test import SignTest

Query = str | None
"""None stands for the one order of a file with no `query` column."""

SCHEMA = 1
# The float nearest to 5/9 lies above it, and must still admit 5 votes of 9.
ROUNDING = Fraction(1, 10**12)


@dataclass(frozen=True)
class RankingInput:
    """How one input was read."""

    source: str
    format: str
    layout: dict[str, str | int]


class Support(NamedTuple):
    """The votes on one ordered pair."""

    better: Hashable
    worse: Hashable
    support: float
    votes: int
    against: int
    edge: bool
    """Whether no item lies between the two."""


@dataclass(frozen=True, eq=False)
class Consensus:
    """The consensus of one query's votes.

    A pair is kept if its share of the votes reaches a threshold. α* is the lowest threshold at
    which the kept pairs have no cycle.
    """

    preferences: Preferences
    voters: int
    threshold: float
    """The one that was asked for, or else α*."""
    votes_needed: int

    @property
    def alpha_star(self) -> float:
        return self.preferences.threshold

    @property
    def fewest_votes(self) -> int:
        """α* as a number of votes."""
        return round(self.alpha_star * self.voters)

    @cached_property
    def order(self) -> PartialOrder:
        return self.preferences.order(self.votes_needed / self.voters)

    def pairs(self) -> Iterator[Support]:
        """Every ordered pair, the best items first."""
        return self._supports(self.order.matrix())

    def edges(self) -> Iterator[Support]:
        """The pairs of the Hasse diagram."""
        return self._supports(self._is_edge)

    def opposed(self) -> Iterator[Support]:
        """The ordered pairs with more votes against than for."""
        return self._supports(self.order.matrix() & (self._votes < self._votes.T))

    def evidence(self, pair: Support) -> dict[str, Any]:
        """`direct`: whether the pair's own votes order it. If not, it follows from other pairs."""
        return {"direct": pair.votes >= self.votes_needed}

    @cached_property
    def _votes(self) -> Ints:
        return ints(np.rint(self.preferences.matrix() * self.voters))

    @cached_property
    def _is_edge(self) -> Mask:
        edges = np.zeros(self._votes.shape, dtype=bool)
        for better, below in enumerate(self.order._relation.covers):
            edges[better, below] = True
        return edges

    def _supports(self, chosen: Mask) -> Iterator[Support]:
        items, votes = self.order.items, self._votes
        best_first = np.argsort(-self.order.matrix().sum(axis=1), kind="stable")
        for a in best_first.tolist():
            for b in best_first[chosen[a, best_first]].tolist():
                counts = int(votes[a, b]), int(votes[b, a])
                edge = bool(self._is_edge[a, b])
                yield Support(items[a], items[b], counts[0] / self.voters, *counts, edge)


@dataclass(frozen=True, eq=False)
class SignTestConsensus(Consensus):
    """A pair is kept if a sign test on its own votes reaches `threshold`.

    That is the confidence, or the next level at which the kept pairs have no cycle. No number of
    votes is enough in itself, so `votes_needed` is 0.
    """

    test: SignTest
    meetings: Ints
    """For each pair, the votes that ordered it or tied it."""

    @classmethod
    def of(
        cls, preferences: Preferences, voters: int, meetings: Ints, confidence: float
    ) -> SignTestConsensus:
        test = SignTest.of(ints(preferences._votes), preferences.items, confidence)
        level = 1 - test.largest_p if test.cut.any() else confidence
        return cls(preferences, voters, level, 0, test, meetings)

    @cached_property
    def order(self) -> PartialOrder:
        return PartialOrder.from_matrix(self.test.direct, self.preferences.items)

    def unordered(self) -> Iterator[Support]:
        """The pairs that met and are not ordered, each with the item that has more votes first."""
        votes, ordered = self._votes, self.order.matrix()
        leads = (votes > votes.T) | np.triu(votes == votes.T)
        return self._supports(leads & (self.meetings > 0) & ~ordered & ~ordered.T)

    def evidence(self, pair: Support) -> dict[str, Any]:
        """Adds the pair's `ties`, which the test leaves out, and its two-sided `p_value`."""
        at = self.preferences._position[pair.better], self.preferences._position[pair.worse]
        return {
            "direct": bool(self.test.direct[at]),
            "ties": int(self.meetings[at]) - pair.votes - pair.against,
            "p_value": float(self.test.p_values[at]),
        }


@dataclass(frozen=True, eq=False)
class RankConsensus(Displayed):
    queries: Mapping[Query, Consensus]
    signature: str
    warnings: Sequence[str]
    inputs: Sequence[RankingInput] = ()

    @property
    def only(self) -> Consensus:
        """The consensus of a file with one query."""
        if len(self.queries) > 1:
            raise OptionError(f"there are {len(self.queries)} queries; take one from `queries`")
        return next(iter(self.queries.values()))

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        rows = {query: _consensus_data(own) for query, own in self.queries.items()}
        first = next(iter(rows.values()))
        return {
            **_heading(self),
            **(first if len(rows) == 1 else dict.fromkeys(first)),
            "queries": [{"query": query, **row} for query, row in rows.items() if query],
        }


@dataclass(frozen=True, eq=False)
class QueryScore:
    agreement: Agreement
    predicted: PartialOrder
    truth: PartialOrder
    consensus: Consensus | None = None
    """Where the prediction comes from votes."""


@dataclass(frozen=True, eq=False)
class RankScore(Displayed):
    """With many queries, `cr` and `cp` are means and the counts are sums. Undefined is NaN."""

    cr: float
    cp: float
    concordant: int
    discordant: int
    comparable: int
    undefined_cr: int
    undefined_cp: int
    queries: Mapping[Query, QueryScore] = field(repr=False)
    signature: str
    warnings: Sequence[str]
    unranked: str
    inputs: Sequence[RankingInput] = ()

    @property
    def is_consensus(self) -> bool:
        return any(own.consensus for own in self.queries.values())

    def tradeoff(self, most: int = 101) -> dict[float, MeanAgreement]:
        """CR and CP at up to `most` thresholds. No query goes below its own α*."""
        voted = [own.consensus for own in self.queries.values() if own.consensus]
        if not voted:
            raise OptionError("the prediction is one order, and only votes have a trade-off")
        levels = {own.alpha_star for own in voted}
        for own in voted:
            levels.update(np.unique(own._votes[own._votes > own.fewest_votes]) / own.voters)
        chosen = evenly_chosen(sorted(map(float, levels)), most)
        curves = {query: self._curve(own, chosen) for query, own in self.queries.items()}
        return {
            level: MeanAgreement({query: curve[n] for query, curve in curves.items()})
            for n, level in enumerate(chosen)
        }

    def _curve(self, query: QueryScore, levels: list[float]) -> list[Agreement]:
        own, truth = query.consensus, query.truth
        if own is None:
            return [query.agreement] * len(levels)
        needed = [max(votes_needed(Fraction(x), own.voters), own.fewest_votes) for x in levels]
        orders = ((n, own.preferences.order(n / own.voters)) for n in set(needed))
        found = {n: compare_orders(order, truth, self.unranked) for n, order in orders}
        return [found[n] for n in needed]

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        first, *others = self.queries.values()
        counts = ("concordant", "discordant", "comparable", "undefined_cr", "undefined_cp")
        return {
            **_heading(self),
            **_measures(self.cr, self.cp),
            **{name: getattr(self, name) for name in counts},
            **_vote_data(None if others else first.consensus),
            "queries": [
                {"query": query, **agreement_data(own.agreement), **_vote_data(own.consensus)}
                for query, own in self.queries.items()
                if query
            ],
        }


def compare_orders(own: PartialOrder, truth: PartialOrder, unranked: str) -> Agreement:
    """The agreement of two orders that may list different items."""
    if unranked == "last" or own.items == truth.items:
        return agreement(own.over(truth.items, unranked), truth)
    # Only pairs of shared items can agree or disagree. Leaving out the rest lets a few predicted
    # pairs be compared with a million true scores, with no table of all pairs.
    listed = set(own.items)
    shared = [item for item in truth.items if item in listed]
    found = agreement(own.over(shared, unranked), truth.over(shared, unranked))
    return replace(found, comparable=truth.pair_count)


def votes_needed(share: Fraction, voters: int) -> int:
    return math.ceil(share * voters * (1 - ROUNDING))


def _heading(result: RankScore | RankConsensus) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "signature": result.signature,
        "inputs": list(map(asdict, result.inputs)),
        "warnings": list(result.warnings),
    }


def _measures(cr: float, cp: float) -> dict[str, float | None]:
    return {"cr": None if math.isnan(cr) else cr, "cp": None if math.isnan(cp) else cp}


def agreement_data(found: Agreement) -> dict[str, Any]:
    return _measures(found.cr, found.cp) | asdict(found)


def _vote_data(own: Consensus | None) -> dict[str, Any]:
    names = ("threshold", "alpha_star", "voters", "votes_needed")
    return {name: getattr(own, name) if own else None for name in names}


def _consensus_data(own: Consensus) -> dict[str, Any]:
    pairs = list(own.pairs())
    found = {
        **_vote_data(own),
        "items": list(own.order.items),
        "pairs": [[pair.better, pair.worse] for pair in pairs],
        "support": [pair._asdict() | own.evidence(pair) for pair in pairs],
    }
    if isinstance(own, SignTestConsensus):
        found |= {
            "votes_needed": None,
            "confidence": own.test.confidence,
            "largest_p_value": own.test.largest_p,
            "unordered": [pair._asdict() | own.evidence(pair) for pair in own.unordered()],
        }
    return found
