"""The results of the `rank` commands as blocks, records, DOT and figures."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from roughevalkit import ranking
from roughevalkit.errors import InputError, OptionError
from roughevalkit.ranking import Agreement, PartialOrder
from roughevalkit.ranking.curve_plots import two_classes
from roughevalkit.ranking.results import (
    Consensus,
    RankConsensus,
    RankScore,
    SignTestConsensus,
    Support,
)
from roughevalkit.render import sign_test
from roughevalkit.render.blocks import Block, Heading, Paragraph, Table
from roughevalkit.render.figures import UNDEFINED, counted, decimal, percent
from roughevalkit.render.formats import Report
from roughevalkit.render.inputs_read import read_as
from roughevalkit.render.records import to_csv
from roughevalkit.render.text import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OPPOSED_SHOWN = 20
_MEASURES = (
    "Correctness CR is (right - wrong) / (right + wrong), from -1 to 1. Completeness CP is the "
    "share of the truth's pairs that the prediction orders, rightly or not."
)
_SUPPORT = "Support is the share of all votes that put the better item first."
_ALPHA_STAR = "α* is the lowest share of the votes at which the pairs that reach it form no cycle."


def rank_score_report(result: RankScore) -> Report:
    blocks, records = partial(_score_blocks, result), partial(_score_records, result)
    return Report(blocks=blocks, data=result.to_dict, records=records)


def consensus_report(result: RankConsensus) -> Report:
    own = {"csv": partial(_consensus_csv, result), "dot": partial(_consensus_dot, result)}
    return Report(blocks=partial(_consensus_blocks, result), data=result.to_dict, own=own)


def _score_blocks(result: RankScore) -> Iterator[Block]:
    whole = Agreement(result.concordant, result.discordant, result.comparable)
    headers = ["CR", "CP", "true pairs", "right", "wrong", "abstained"]
    total = [decimal(result.cr), decimal(result.cp), *_counts(whole)]
    if len(result.queries) == 1:
        yield Table.numbers(headers, [total], "", keys=0)
        yield Paragraph(_MEASURES)
        if math.isnan(result.cr):
            side = "the truth orders no pair" if not whole.comparable else "no true pair is ordered"
            yield Paragraph(f"{UNDEFINED}: undefined, since {side}.")
        if voted := next(iter(result.queries.values())).consensus:
            source = f"The prediction is the consensus of {counted(voted.voters, 'vote')}."
            yield Paragraph(f"{source} {_rule(voted)} {_ALPHA_STAR}")
    else:
        yield from _many_queries(result, headers, total)
    yield from _closing(result)


def _closing(result: RankScore | RankConsensus) -> Iterator[Block]:
    by_reading: dict[str, dict[str, None]] = {}
    for own in result.inputs:
        by_reading.setdefault(read_as(own.format, own.layout), {})[own.source] = None
    if said := [f"Read as {how}: {', '.join(sources)}." for how, sources in by_reading.items()]:
        yield Paragraph(" ".join(said))
    yield Paragraph(f"Signature: {result.signature}")


def _many_queries(result: RankScore, headers: list[str], total: list[str]) -> Iterator[Block]:
    rows = [
        [str(query), decimal(own.agreement.cr), decimal(own.agreement.cp)]
        + _counts(own.agreement)
        + [_needed(own.consensus)] * result.is_consensus
        for query, own in result.queries.items()
    ]
    rows.append(["(all)", *total] + [""] * result.is_consensus)
    headers = ["query", *headers] + ["votes needed"] * result.is_consensus
    yield Table.numbers(headers, rows, "")
    yield Paragraph(_MEASURES)
    means = f"The last row has the means of {len(result.queries)} queries, and the summed counts."
    if result.undefined_cr:
        means += (
            f" Undefined values ({UNDEFINED}) are left out of the means: {result.undefined_cr} of "
            f"CR, where no true pair is ordered, and {result.undefined_cp} of CP, where the "
            "truth orders no pair."
        )
    yield Paragraph(means)
    if result.is_consensus:
        yield Paragraph(
            "Each prediction is a consensus: the pairs that get the votes needed, and those that "
            "follow from them."
        )


def _counts(found: Agreement) -> list[str]:
    abstained = found.comparable - found.concordant - found.discordant
    return list(map(str, (found.comparable, found.concordant, found.discordant, abstained)))


def _needed(voted: Consensus | None) -> str:
    return f"{voted.votes_needed}/{voted.voters}" if voted else ""


def _rule(voted: Consensus) -> str:
    return (
        f"A pair is ordered if it gets at least {counted(voted.votes_needed, 'vote')} "
        f"(α* = {voted.fewest_votes}/{voted.voters}), or follows from such pairs."
    )


def _score_records(result: RankScore) -> list[dict[str, Any]]:
    """A row for the whole, and then one for each query."""
    data = result.to_dict()
    rows = [{"scope": "query", **row} for row in data.pop("queries")]
    heading = ("schema", "signature", "inputs", "warnings")
    whole = {key: data[key] for key in data if key not in heading}
    return [{"scope": "all", "query": None, **whole}, *rows]


def _consensus_blocks(result: RankConsensus) -> Iterator[Block]:
    for query, voted in result.queries.items():
        if query:
            yield Heading(f"Query {query}")
        yield from _consensus(voted)
    yield Paragraph(sign_test.NOTE if _is_tested(result) else f"{_SUPPORT} {_ALPHA_STAR}")
    yield from _closing(result)


def _is_tested(result: RankConsensus) -> bool:
    return any(isinstance(own, SignTestConsensus) for own in result.queries.values())


def _consensus(voted: Consensus) -> Iterator[Block]:
    items, edges = voted.order.items, list(voted.edges())
    table: Callable[[Iterable[Support], str], Table]
    if isinstance(voted, SignTestConsensus):
        rule, table = sign_test.rule(voted), partial(sign_test.pair_table, voted)
    else:
        rule, table = _rule(voted), _pair_table
    yield Paragraph(
        f"The consensus of {counted(voted.voters, 'vote')} on {counted(len(items), 'item')} orders "
        f"{voted.order.pair_count} of {counted(math.comb(len(items), 2), 'pair')}. {rule}"
    )
    if edges:
        yield table(edges, "Pairs with no item between them; the others follow from these")
    placed = {item for edge in edges for item in (edge.better, edge.worse)}
    if apart := [str(item) for item in items if item not in placed]:
        yield Paragraph(f"Comparable with no other item: {', '.join(apart)}.")
    opposed = voted.opposed()
    if shown := list(islice(opposed, _OPPOSED_SHOWN)):
        yield table(shown, "Caution: these pairs follow, though more votes are against them")
    if more := sum(1 for _ in opposed):
        yield Paragraph(f"So do {more} more; --format csv lists every pair with its votes.")


def _pair_table(pairs: Iterable[Support], title: str) -> Table:
    rows = [
        [str(x.better), str(x.worse), str(x.votes), str(x.against), percent(x.support)]
        for x in pairs
    ]
    return Table(["better", "worse", "for", "against", "support %"], rows, {2, 3, 4}, title)


def _consensus_csv(result: RankConsensus) -> str:
    """A row for each ordered pair."""
    names = ["query"] * (None not in result.queries) + list(Support._fields)
    names += ["direct", "ties", "p_value"] * (tested := _is_tested(result))
    records: list[dict[str, Any]] = [
        {**({"query": query} if query else {}), **pair._asdict()}
        | (voted.evidence(pair) if tested else {})
        for query, voted in result.queries.items()
        for pair in voted.pairs()
    ]
    return to_csv(records, names)


def _consensus_dot(result: RankConsensus) -> str:
    """A graph for each query."""
    return "".join(
        (f'// query "{visible(query)}"\n' if query else "") + voted.order.to_dot()
        for query, voted in result.queries.items()
    )


def consensus_figure(result: RankConsensus) -> Figure:
    _check_one_query(len(result.queries))
    return ranking.plot_hasse(result.only.order)


def score_figure(result: RankScore) -> Figure:
    if result.is_consensus:
        return ranking.plot_tradeoff(result.tradeoff())
    _check_one_query(len(result.queries))
    (only,) = result.queries.values()
    if _has_two_classes(only.truth):
        return ranking.plot_chain_rocs(only.predicted, only.truth)
    return ranking.plot_hasse(only.predicted)


def _has_two_classes(truth: PartialOrder) -> bool:
    try:
        return bool(two_classes(truth))
    except InputError:
        return False


def _check_one_query(queries: int) -> None:
    if queries > 1:
        raise OptionError(f"--plot draws one order, and there are {queries} queries; give only one")
