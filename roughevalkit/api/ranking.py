"""`rank_consensus` and `rank_score`: the `rank` commands as functions."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from roughevalkit.arrays import Ints, Mask, ints
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.source import StrPath
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing, quote
from roughevalkit.ranking import Agreement, MeanAgreement, PartialOrder, Preferences, agreement
from roughevalkit.ranking.inputs import is_pandas
from roughevalkit.ranking.order import UNRANKED
from roughevalkit.readers.rankings import RankingFile, read_frame, read_rankings
from roughevalkit.readers.rankings.votes import blaming
from roughevalkit.version import __version__

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "StrPath | pd.DataFrame"
Threshold = float | Fraction | str | None
Query = str | None
"""None stands for the one order of a file with no `query` column."""

SCHEMA = 1
_SHARE = re.compile(r"\d{1,20}/0*[1-9]\d{0,20}|(\d{1,20}\.?|\.\d)\d{0,40}(e-?\d{1,2})?", re.ASCII)
# The float nearest to 5/9 lies above it, and must still admit 5 votes of 9.
_ROUNDING = Fraction(1, 10**12)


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
    """The consensus of one query's votes."""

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

    @cached_property
    def _votes(self) -> Ints:
        return ints(np.rint(self.preferences.matrix() * self.voters))

    @cached_property
    def _is_edge(self) -> Mask:
        position = {item: n for n, item in enumerate(self.order.items)}
        edges = np.zeros((len(position), len(position)), dtype=bool)
        for better, worse in self.order.hasse():
            edges[position[better], position[worse]] = True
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
class RankConsensus:
    queries: Mapping[Query, Consensus]
    signature: str
    warnings: Sequence[str]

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
            **_heading(self.signature, self.warnings),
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
class RankScore:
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
        spread = np.linspace(0, len(levels) - 1, max(most, 1)).round().astype(int)
        chosen = np.unique(np.sort(list(levels))[spread]).tolist()
        curves = {query: self._curve(own, chosen) for query, own in self.queries.items()}
        return {
            level: MeanAgreement({query: curve[n] for query, curve in curves.items()})
            for n, level in enumerate(chosen)
        }

    def _curve(self, query: QueryScore, levels: list[float]) -> list[Agreement]:
        own, truth = query.consensus, query.truth
        if own is None:
            return [query.agreement] * len(levels)
        needed = [max(_votes_needed(Fraction(x), own.voters), own.fewest_votes) for x in levels]
        orders = ((n, own.preferences.order(n / own.voters)) for n in set(needed))
        found = {n: _compare(order, truth, self.unranked) for n, order in orders}
        return [found[n] for n in needed]

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        first, *others = self.queries.values()
        return {
            **_heading(self.signature, self.warnings),
            **_measures(self.cr, self.cp),
            "concordant": self.concordant,
            "discordant": self.discordant,
            "comparable": self.comparable,
            "undefined_cr": self.undefined_cr,
            "undefined_cp": self.undefined_cp,
            **_vote_data(None if others else first.consensus),
            "queries": [
                {
                    "query": query,
                    **_measures(own.agreement.cr, own.agreement.cp),
                    **asdict(own.agreement),
                    **_vote_data(own.consensus),
                }
                for query, own in self.queries.items()
                if query
            ],
        }


def rank_consensus(
    file: Input,
    *,
    threshold: Threshold = None,
    unranked: str = "incomparable",
    encoding: str | None = None,
    input_format: str | None = None,
) -> RankConsensus:
    """The partial order that the votes of a file or DataFrame support, at α* or above."""
    run = _Run(threshold, unranked, encoding, input_format)
    votes = run.read(file, "DataFrame")
    queries = run.consensuses(votes, list(votes.queries))
    return RankConsensus(queries, run.signature, run.log.warnings())


def rank_score(
    pred: Input,
    truth: Input,
    *,
    threshold: Threshold = None,
    unranked: str = "incomparable",
    encoding: str | None = None,
    input_format: str | None = None,
) -> RankScore:
    """Correctness and completeness of a predicted order, from files or DataFrames.

    Each side is the transitive closure of its lines. If `pred` has several rankers, or if
    `threshold` is given, it is the consensus of its votes.
    """
    run = _Run(threshold, unranked, encoding, input_format)
    if all(
        isinstance(side, str | os.PathLike) and os.fspath(side) == "-" for side in (pred, truth)
    ):
        raise OptionError("standard input can stand for one file only")
    own, wanted = run.read(pred, "predicted DataFrame"), run.read(truth, "true DataFrame")
    own, wanted = _with_paired_queries(own, wanted, run.log)
    voted = {}
    if threshold is not None or own.has_several_rankers:
        voted = run.consensuses(own, [query for query in wanted.queries if query in own.queries])
    queries = {query: run.score(query, own, wanted, voted.get(query)) for query in wanted.queries}
    wanted.warn_of_merged_rankers(run.log)
    mean = MeanAgreement({query: found.agreement for query, found in queries.items()})
    return RankScore(
        cr=mean.cr,
        cp=mean.cp,
        **asdict(mean.pooled),
        undefined_cr=mean.undefined_cr,
        undefined_cp=mean.undefined_cp,
        queries=queries,
        signature=run.signature,
        warnings=run.log.warnings(),
        unranked=unranked,
    )


class _Run:
    """The checked options of one call, and its warnings."""

    def __init__(
        self, threshold: Threshold, unranked: str, encoding: str | None, input_format: str | None
    ) -> None:
        if unranked not in UNRANKED:
            raise OptionError(f"unranked is {unranked!r}; use one of {', '.join(UNRANKED)}")
        self.typed = "".join(str(threshold).split())
        self.share = None if threshold is None else _share(self.typed)
        self.unranked, self.input_format = unranked, input_format
        self.encoding = ReadOptions(encoding=encoding).encoding
        self.log = Log()
        self.signature = f"roughevalkit:{__version__}|unranked:{unranked}"
        self.signature += f"|threshold:{self.typed}" * (threshold is not None)

    def read(self, source: Any, frame_name: str) -> RankingFile:
        if isinstance(source, str | os.PathLike):
            return read_rankings(source, self.encoding, self.log, self.input_format)
        if is_pandas(source, "DataFrame"):
            return read_frame(frame_name, source, self.log, self.input_format)
        raise OptionError(
            f"cannot read a {type(source).__name__}; give a path or a DataFrame, or use "
            "roughevalkit.ranking for orders in memory"
        )

    def consensuses(self, file: RankingFile, queries: list[Query]) -> dict[Query, Consensus]:
        found = {}
        for query in queries:
            votes = file.queries[query]
            preferences = votes.preferences(self.unranked, self.log)
            share = self.share or Fraction(preferences.threshold)
            needed = _votes_needed(share, votes.voters)
            found[query] = Consensus(preferences, votes.voters, float(share), needed)
        query, strictest = max(found.items(), key=lambda pair: pair[1].alpha_star)
        if strictest.threshold < strictest.alpha_star * (1 - _ROUNDING):
            lowest = f"{strictest.fewest_votes}/{strictest.voters}"
            raise OptionError(
                f"threshold is {self.typed}, below α* = {lowest}{_in_query(query)}, the lowest "
                f"share of the votes that leaves no cycle; give {lowest} or more"
            )
        return found

    def score(
        self, query: Query, pred: RankingFile, truth: RankingFile, voted: Consensus | None
    ) -> QueryScore:
        votes, due = pred.queries.get(query), truth.queries[query]
        wanted = due.closure()
        if votes is None:
            own, items = PartialOrder.from_scores({}), due.items
        else:
            own = voted.order if voted else votes.closure()
            items = tuple(dict.fromkeys((*due.items, *votes.items)))
            self._warn_of_left_out(pred.source, query, own, items)
        self._warn_of_left_out(truth.source, query, wanted, items)
        if self.unranked == "last":
            with blaming(pred.source):
                own = own.over(items, unranked="last")
            with blaming(truth.source):
                wanted = wanted.over(items, unranked="last")
        return QueryScore(_compare(own, wanted, self.unranked), own, wanted, voted)

    def _warn_of_left_out(
        self, source: str, query: Query, order: PartialOrder, items: Sequence[Hashable]
    ) -> None:
        if len(order.items) == len(items):
            return
        listed = set(order.items)
        lacking = [item for item in items if item not in listed]
        fate = "incomparable; --unranked last puts it" if self.unranked != "last" else "put"
        self.log.each(
            "warning",
            source,
            f"an item that it leaves out is {fate} below the listed ones",
            np.zeros(len(lacking), dtype=np.int64),
            lambda n: quote(str(lacking[n])) + _in_query(query),
        )


def _compare(own: PartialOrder, truth: PartialOrder, unranked: str) -> Agreement:
    if unranked == "last" or own.items == truth.items:
        return agreement(own.over(truth.items, unranked), truth)
    # On the shared items alone, a few pairs can meet a million scores with no table of all pairs.
    listed = set(own.items)
    shared = [item for item in truth.items if item in listed]
    found = agreement(own.over(shared, unranked), truth.over(shared, unranked))
    return replace(found, comparable=truth.pair_count)


def _share(text: str) -> Fraction:
    if not _SHARE.fullmatch(text) or not 0 < Fraction(text) <= 1:
        raise OptionError(
            f"threshold is {quote(text)}; give a share above 0 and at most 1, as in 0.8 or 5/9"
        )
    return Fraction(text)


def _votes_needed(share: Fraction, voters: int) -> int:
    return math.ceil(share * voters * (1 - _ROUNDING))


def _in_query(query: Query) -> str:
    return f" in query {quote(query)}" if query else ""


def _with_paired_queries(
    pred: RankingFile, truth: RankingFile, log: Log
) -> tuple[RankingFile, RankingFile]:
    """Check that the files speak of the same things, and warn of queries on one side only."""
    for plain, other in ((pred, truth), (truth, pred)):
        if None in plain.queries and len(other.queries) > 1:
            raise InputError(
                f"holds one order, but {other.source} has {len(other.queries)} queries; give both "
                "a query column",
                plain.source,
            )
    if None in pred.queries or None in truth.queries:
        (name,) = (pred.queries.keys() | truth.queries.keys()) - {None} or {None}
        pred, truth = pred.with_query_named(name), truth.with_query_named(name)
    both = [query for query in truth.queries if query in pred.queries]
    if not both:
        raise _nothing_shared("query", pred, truth, list(pred.queries), list(truth.queries))
    sides = [(pred.queries[query].items, truth.queries[query].items) for query in both]
    if all(set(own).isdisjoint(due) for own, due in sides):
        raise _nothing_shared("item", pred, truth, *sides[0])
    for file, other, fate in (
        (pred, truth, "has no truth, and is not scored"),
        (truth, pred, "has no prediction, and counts as an abstention with CP 0"),
    ):
        for query in file.queries:
            if query not in other.queries:
                log.warn(file.source, f"query {fate}", None, quote(str(query)))
    return pred, truth


def _nothing_shared(
    noun: str, pred: RankingFile, truth: RankingFile, own: Sequence[object], due: Sequence[object]
) -> InputError:
    return InputError(
        f"has no {noun} in common with {truth.source} ({listing(map(str, own), 2)} against "
        f"{listing(map(str, due), 2)}); name them alike",
        pred.source,
    )


def _heading(signature: str, warnings: Sequence[str]) -> dict[str, Any]:
    return {"schema": SCHEMA, "signature": signature, "warnings": list(warnings)}


def _measures(cr: float, cp: float) -> dict[str, float | None]:
    return {"cr": None if math.isnan(cr) else cr, "cp": None if math.isnan(cp) else cp}


def _vote_data(own: Consensus | None) -> dict[str, Any]:
    names = ("threshold", "alpha_star", "voters", "votes_needed")
    return {name: getattr(own, name) if own else None for name in names}


def _consensus_data(own: Consensus) -> dict[str, Any]:
    pairs = list(own.pairs())
    return {
        **_vote_data(own),
        "items": list(own.order.items),
        "pairs": [[pair.better, pair.worse] for pair in pairs],
        "support": [pair._asdict() for pair in pairs],
    }
