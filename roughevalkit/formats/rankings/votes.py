"""What a file says of one query, read as one order or as votes."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from roughevalkit.arrays import Ints, Mask, count, ints
from roughevalkit.errors import InputError
from roughevalkit.problems import Log, listing, quote
from roughevalkit.ranking import CycleError, PartialOrder, Preferences
from roughevalkit.ranking.graphs import check_size, no_edges
from roughevalkit.ranking.inputs import positions

_STEPS_SHOWN = 20
_SHORT_VOTE = (
    "ranking leaves out items, which are incomparable in it; --unranked last puts them below "
    "the listed ones"
)


@dataclass(frozen=True, eq=False)
class Vote:
    line: int
    order: PartialOrder
    """On the items that the vote lists."""
    voters: int = 1


@dataclass(frozen=True, eq=False)
class Votes:
    """Rankings that each have a line, or a ranker, of their own."""

    source: str
    votes: Sequence[Vote]
    declared: Sequence[Hashable] = ()
    """Items that a header names, whether or not a vote lists them."""
    from_pairs: bool = False
    """Whether each vote was made from a ranker's rows of pairs."""

    @property
    def voters(self) -> int:
        return sum(vote.voters for vote in self.votes)

    @cached_property
    def _listed(self) -> Sequence[Hashable]:
        if len(self.votes) == 1:
            return self.votes[0].order.items
        return tuple(dict.fromkeys(item for vote in self.votes for item in vote.order.items))

    @property
    def items(self) -> Sequence[Hashable]:
        return self.declared or self._listed

    @property
    def are_pairwise(self) -> bool:
        return self.from_pairs or all(len(vote.order.items) == 2 for vote in self.votes)

    def meetings(self) -> Ints:
        """For each pair, the votes that ordered it or tied it."""
        position = positions(self.items)
        found = np.zeros((len(position), len(position)), dtype=np.int64)
        for vote in self.votes:
            order = vote.order
            own = ints([position[item] for item in order.items])
            # Two items in different rows of a ranker's pairs may never have met.
            met = order.matrix() | order.matrix().T if self.from_pairs else True
            found[np.ix_(own, own)] += vote.voters * met
        np.fill_diagonal(found, 0)
        return found

    def closure(self) -> PartialOrder:
        """The order that all lines make together, on the items that they list."""
        if len(self.votes) == 1:
            return self.votes[0].order
        position = positions(self._listed)
        with naming_file(self.source):
            edges = no_edges(len(position))
        for vote in self.votes:
            own = ints([position[item] for item in vote.order.items])
            edges[np.ix_(own, own)] |= vote.order.matrix()
        return _close(self.source, edges, self._listed, self._line_of)

    def _line_of(self, better: Hashable, worse: Hashable) -> int:
        return next(
            vote.line
            for vote in self.votes
            if {better, worse} <= set(vote.order.items) and vote.order.precedes(better, worse)
        )

    def preferences(self, unranked: str) -> Preferences:
        with naming_file(self.source):
            return Preferences.from_rankings(
                [vote.order for vote in self.votes],
                self.items,
                counts=[vote.voters for vote in self.votes],
                unranked=unranked,
            )

    def warn_of_short_votes(self, log: Log) -> None:
        short = [vote for vote in self.votes if len(vote.order.items) < len(self.items)]
        lines = ints([vote.line for vote in short])
        log.each("warning", self.source, _SHORT_VOTE, lines, lambda n: self._lacks(short[n]))

    def _lacks(self, vote: Vote) -> str:
        own = set(vote.order.items)
        return "lacks " + listing((str(item) for item in self.items if item not in own), most=2)


@dataclass(frozen=True, eq=False)
class PairVotes:
    """Rows that each put one item above another. Items are known by their positions."""

    source: str
    items: Sequence[Hashable]
    better: Ints
    worse: Ints
    lines: Ints
    tied: Mask
    """The rows whose two items are equally good."""
    are_pairwise = True

    @property
    def voters(self) -> int:
        return len(self.lines)

    def closure(self) -> PartialOrder:
        with naming_file(self.source):
            edges = no_edges(len(self.items))
        edges[self.better[~self.tied], self.worse[~self.tied]] = True
        return _close(self.source, edges, self.items, self._line_of)

    def _line_of(self, better: Hashable, worse: Hashable) -> int:
        rows = (self.better == self.items.index(better)) & (self.worse == self.items.index(worse))
        return int(self.lines[(rows & ~self.tied).argmax()])

    def _counts(self, rows: Mask | slice) -> Ints:
        size = len(self.items)
        with naming_file(self.source):
            check_size(size)
        return count((self.better * size + self.worse)[rows], size * size).reshape(size, size)

    def meetings(self) -> Ints:
        """For each pair, the rows that name both its items."""
        rows = self._counts(slice(None))
        return rows + rows.T

    def preferences(self, unranked: str) -> Preferences:
        votes = self._counts(~self.tied)
        if unranked == "last":
            # The row `a > b` now ranks all other items below a and b. So x beats y in every row
            # that names x and not y.
            meetings = self.meetings()
            votes += meetings.sum(axis=1)[:, None] - meetings
        return Preferences.from_matrix(votes, self.items, voters=self.voters)

    def warn_of_short_votes(self, log: Log) -> None:
        if len(self.items) > 2:
            log.each("warning", self.source, _SHORT_VOTE, self.lines)


Rankings = Votes | PairVotes


@dataclass(frozen=True, eq=False)
class RankingFile:
    source: str
    format: str
    queries: dict[str | None, Rankings]
    """A file with no `query` column has the one key None."""
    names_voters: bool = False
    """Whether the file itself says that its lines are votes."""
    layout: Mapping[str, str | int] = field(default_factory=dict)
    """What the reader had to decide."""

    @property
    def has_several_rankers(self) -> bool:
        return self.names_voters and any(own.voters > 1 for own in self.queries.values())

    @property
    def inventory(self) -> dict[str, int]:
        parts = self.queries.values()
        items = {item for own in parts for item in own.items}
        return {"items": len(items), "rankings": sum(own.voters for own in parts)}

    def with_query_named(self, name: str | None) -> RankingFile:
        (only,) = self.queries.values()
        return replace(self, queries={name: only})

    def warn_of_merged_rankers(self, log: Log) -> None:
        """For a file that is read as orders, and not as votes."""
        if self.has_several_rankers:
            log.warn(self.source, "the rankings of several voters are merged into one order")


@contextlib.contextmanager
def naming_file(source: str) -> Iterator[None]:
    """Name the file in the errors of `ranking`, which knows no files."""
    try:
        yield
    except InputError as fault:
        raise InputError(fault.message, fault.source or source, fault.line) from None


@contextlib.contextmanager
def noting_error(log: Log) -> Iterator[None]:
    """Log the error of one line and go on, so that one run lists all of a file's errors."""
    try:
        yield
    except InputError as fault:
        log.error(fault.source or "input", fault.message, fault.line)


def _close(
    source: str,
    edges: Mask,
    items: Sequence[Hashable],
    line_of: Callable[[Hashable, Hashable], int],
) -> PartialOrder:
    """The transitive closure. A cycle is reported with the lines that make it."""
    try:
        return PartialOrder.from_matrix(edges, items)
    except CycleError as fault:
        cycle = fault.cycle
    walk = [*cycle, cycle[0]][: _STEPS_SHOWN + 1]
    lines = sorted(set(map(line_of, walk, walk[1:])))
    shown = " > ".join(_name(item) for item in walk) + " > ..." * (len(cycle) > _STEPS_SHOWN)
    located = CycleError(
        f"the order has a cycle, {shown} (lines {', '.join(map(str, lines))}); correct one of "
        "them or, if they are separate votes, take their consensus",
        source,
        lines[-1],
    )
    located.cycle = cycle
    raise located


def _name(item: Hashable) -> str:
    shown = quote(str(item))
    return shown if ">" in shown else shown[1:-1]
