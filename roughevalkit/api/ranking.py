"""`rank_consensus` and `rank_score`: the `rank` commands as functions."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from roughevalkit.api.ranking_results import (
    ROUNDING,
    Consensus,
    Query,
    QueryScore,
    RankConsensus,
    RankScore,
    compare_orders,
    votes_needed,
)
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.source import StrPath
from roughevalkit.formats.rankings import RankingFile, read_frame, read_rankings
from roughevalkit.formats.rankings.votes import blaming
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing, quote
from roughevalkit.ranking import MeanAgreement, PartialOrder
from roughevalkit.ranking.inputs import is_pandas
from roughevalkit.ranking.order import UNRANKED
from roughevalkit.version import __version__

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "StrPath | pd.DataFrame"
Threshold = float | Fraction | str | None
_SHARE = re.compile(r"\d{1,20}/0*[1-9]\d{0,20}|(\d{1,20}\.?|\.\d)\d{0,40}(e-?\d{1,2})?", re.ASCII)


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
            needed = votes_needed(share, votes.voters)
            found[query] = Consensus(preferences, votes.voters, float(share), needed)
        query, strictest = max(found.items(), key=lambda pair: pair[1].alpha_star)
        if strictest.threshold < strictest.alpha_star * (1 - ROUNDING):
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
        return QueryScore(compare_orders(own, wanted, self.unranked), own, wanted, voted)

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


def _share(text: str) -> Fraction:
    if not _SHARE.fullmatch(text) or not 0 < Fraction(text) <= 1:
        raise OptionError(
            f"threshold is {quote(text)}; give a share above 0 and at most 1, as in 0.8 or 5/9"
        )
    return Fraction(text)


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
