"""From files or DataFrames of rankings to the results of `rank_consensus` and `rank_score`."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Sequence
from dataclasses import asdict
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from roughevalkit.arrays import is_pandas
from roughevalkit.errors import InputError, OptionError
from roughevalkit.formats.rankings import RankingFile, Rankings, read_frame, read_rankings
from roughevalkit.formats.rankings.exposure import warn_of_left_out
from roughevalkit.formats.rankings.votes import naming_file
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing, quote
from roughevalkit.ranking import MeanAgreement, PartialOrder, results
from roughevalkit.ranking.inputs import check_unranked
from roughevalkit.ranking.results import Consensus, Query, QueryScore, RankConsensus, RankScore
from roughevalkit.version import __version__

Threshold = float | Fraction | str | None
# A fraction or a decimal, with so few digits that `Fraction` reads it at once.
_SHARE = re.compile(r"\d{1,20}/0*[1-9]\d{0,20}|(\d{1,20}\.?|\.\d)\d{0,40}(e-?\d{1,2})?", re.ASCII)


class RankJob:
    """The checked options of one call, and its warnings."""

    def __init__(
        self, threshold: Threshold, unranked: str, encoding: str | None, input_format: str | None
    ) -> None:
        check_unranked(unranked)
        self.typed = "".join(str(threshold).split())
        self.share = None if threshold is None else _share(self.typed)
        self.unranked, self.input_format = unranked, input_format
        self.encoding = ReadOptions(encoding=encoding).encoding
        self.log = Log()
        self.signature = f"roughevalkit:{__version__}|unranked:{unranked}"
        self.signature += f"|threshold:{self.typed}" * (threshold is not None)

    def consensus(self, source: object, confidence: float | None = None) -> RankConsensus:
        if confidence is not None:
            return self._tested_consensus(source, confidence)
        votes = self._read(source, "DataFrame")
        queries = self._consensuses(votes, list(votes.queries))
        return RankConsensus(queries, self.signature, self.log.warnings(), _as_read(votes))

    def _tested_consensus(self, source: object, confidence: float) -> RankConsensus:
        if not (isinstance(confidence, Real) and 0.5 < confidence < 1):
            raise OptionError(
                f"confidence is {confidence!r}; give a share above 0.5 and below 1, as in 0.95"
            )
        if self.share:
            raise OptionError("--threshold and --confidence are two rules for a pair; give one")
        file = self._read(source, "DataFrame")
        queries = {x: self._tested(own, float(confidence)) for x, own in file.queries.items()}
        signature = f"{self.signature}|confidence:{confidence}"
        return RankConsensus(queries, signature, self.log.warnings(), _as_read(file))

    def _tested(self, votes: Rankings, confidence: float) -> Consensus:
        preferences = votes.preferences(self.unranked)
        if self.unranked != "last":
            meetings = votes.meetings()
            if not votes.are_pairwise:
                votes.warn_of_short_votes(self.log)
        elif votes.are_pairwise:
            raise OptionError(
                f"--unranked last would count each pair in {votes.source} as a win over all other "
                "items; drop it, since --confidence tests the votes that compared a pair"
            )
        else:
            meetings = votes.voters * (1 - np.eye(len(votes.items), dtype=np.int64))
        return results.SignTestConsensus.of(preferences, votes.voters, meetings, confidence)

    def score(self, predicted: object, true: object) -> RankScore:
        if all(isinstance(x, str | os.PathLike) and os.fspath(x) == "-" for x in (predicted, true)):
            raise OptionError("standard input can stand for one file only")
        files = self._read(predicted, "predicted DataFrame"), self._read(true, "true DataFrame")
        pred, truth = _with_paired_queries(*files, self.log)
        voted = {}
        if self.share or pred.has_several_rankers:
            voted = self._consensuses(pred, [x for x in truth.queries if x in pred.queries])
        queries = {x: self._score_query(x, pred, truth, voted.get(x)) for x in truth.queries}
        truth.warn_of_merged_rankers(self.log)
        mean = MeanAgreement({name: found.agreement for name, found in queries.items()})
        return RankScore(
            cr=mean.cr,
            cp=mean.cp,
            **asdict(mean.pooled),
            undefined_cr=mean.undefined_cr,
            undefined_cp=mean.undefined_cp,
            queries=queries,
            signature=self.signature,
            warnings=self.log.warnings(),
            unranked=self.unranked,
            inputs=_as_read(*files),
        )

    def _read(self, source: Any, frame_name: str) -> RankingFile:
        if isinstance(source, str | os.PathLike):
            return read_rankings(source, self.encoding, self.log, self.input_format)
        if is_pandas(source, "DataFrame"):
            return read_frame(frame_name, source, self.log, self.input_format)
        raise OptionError(
            f"cannot read a {type(source).__name__}; give a path or a DataFrame, or use "
            "roughevalkit.ranking for orders in memory"
        )

    def _consensuses(self, file: RankingFile, queries: list[Query]) -> dict[Query, Consensus]:
        found = {}
        for query in queries:
            votes = file.queries[query]
            preferences = votes.preferences(self.unranked)
            warn_of_left_out(votes, self.unranked, _in_query(query), self.log)
            share = self.share or Fraction(preferences.threshold)
            needed = results.votes_needed(share, votes.voters)
            found[query] = Consensus(preferences, votes.voters, float(share), needed)
        query, strictest = max(found.items(), key=lambda pair: pair[1].alpha_star)
        if strictest.threshold < strictest.alpha_star * (1 - results.ROUNDING):
            lowest = f"{strictest.fewest_votes}/{strictest.voters}"
            raise OptionError(
                f"threshold is {self.typed}, below α* = {lowest}{_in_query(query)}, the lowest "
                f"share of the votes that leaves no cycle; give {lowest} or more"
            )
        return found

    def _score_query(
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
            with naming_file(pred.source):
                own = own.over(items, unranked="last")
            with naming_file(truth.source):
                wanted = wanted.over(items, unranked="last")
        return QueryScore(results.compare_orders(own, wanted, self.unranked), own, wanted, voted)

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


def _as_read(*files: RankingFile) -> tuple[results.RankingInput, ...]:
    return tuple(results.RankingInput(x.source, x.format, dict(x.layout)) for x in files)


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
    """Check that the files speak of the same things, and warn of queries that only one has."""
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
    named = [(pred.queries[query].items, truth.queries[query].items) for query in both]
    if all(set(own).isdisjoint(due) for own, due in named):
        raise _nothing_shared("item", pred, truth, *named[0])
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
