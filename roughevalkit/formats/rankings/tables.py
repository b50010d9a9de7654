"""Tables of pairs, of scores or of ranks, which may have `query` and `ranker` columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Floats, Ints, Mask, changes, dense, number_rows, sort_rows
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import Table
from roughevalkit.files.formulas import FORMULA_START
from roughevalkit.formats.rankings.matches import as_pairs, sides_of
from roughevalkit.formats.rankings.votes import PairVotes, RankingFile, Rankings, Vote, Votes
from roughevalkit.problems import listing, quote
from roughevalkit.ranking import PartialOrder

_GROUPS = ("query", "ranker")
_OF_A_CONSENSUS = {"support", "votes", "against", "edge"}
_OF_A_SIGN_TEST = {"direct", "ties", "p_value"}
_FORMULA_GUARD = re.compile(f"^'(?={FORMULA_START})")
# A float holds this many digits of any number.
_SAFE_DIGITS = 15


def table_kinds(names: set[str], wanted: str | None = None) -> list[str]:
    """What a table with these columns can be read as."""
    fits = {
        "pairs": {"better", "worse"} <= names or bool(sides_of(names)),
        "scores": "item" in names and bool({"score", "rank"} & names),
    }
    return [kind for kind, fit in fits.items() if fit and wanted in (None, kind)]


def table_rankings(table: Table, wanted: str | None, header_line: int | None) -> RankingFile:
    kinds = table_kinds(set(table.columns), wanted)
    if len(kinds) != 1:
        raise InputError(
            f"has the columns {listing(table.columns)}; give either better and worse, or item "
            "with score or rank",
            table.source,
            header_line,
        )
    if not len(table):
        raise InputError("has no row; check that the file is whole", table.source, header_line)
    own = ("better", "worse") if kinds == ["pairs"] else ("item", "score", "rank")
    tied = np.zeros(len(table), dtype=bool)
    layout = {}
    if kinds == ["pairs"] and (sides := sides_of(table.columns.keys())):
        table, tied = as_pairs(table, sides)
        layout["sides"] = " and ".join(sides)
    if table.columns.keys() >= _OF_A_CONSENSUS:
        table = _as_before_saving(table)
    for name, column in table.columns.items():
        if name in (*own, *_GROUPS):
            table.refuse(column.equals(""), f"{name} is blank; fill it in, or drop the row")
        else:
            table.log.warn(table.source, "column is ignored", None, quote(name))
    table.log.stop_on_error()
    build = _pair_rankings(table, tied) if kinds == ["pairs"] else _score_rankings(table)
    queries = _split(table, "query", np.arange(len(table)))
    found = {query: build(rows) for query, rows in queries}
    if kinds == ["scores"]:
        layout["best"] = "highest score" if "score" in table.columns else "lowest rank"
    if groups := [name for name in _GROUPS if name in table.columns]:
        layout["grouped_by"] = " and ".join(groups)
    return RankingFile(table.source, kinds[0], found, "ranker" in table.columns, layout)


def _as_before_saving(table: Table) -> Table:
    """Our own CSV has more columns, and a quote before each name that looks like a formula."""
    columns = {
        name: column.map(lambda cell: _FORMULA_GUARD.sub("", cell))
        for name, column in table.columns.items()
        if name not in _OF_A_CONSENSUS | _OF_A_SIGN_TEST
    }
    return replace(table, columns=columns)


def _split(table: Table, name: str, rows: Ints) -> Iterator[tuple[str | None, Ints]]:
    """Some rows by their value in a column, in the order of the file."""
    if name not in table.columns:
        yield None, rows
        return
    column = table.columns[name]
    grouped = rows[sort_rows(column.codes[rows])]
    groups = np.split(grouped, np.flatnonzero(changes(column.codes[grouped]))[1:])
    for group in sorted(groups, key=lambda group: int(group[0])):
        yield column[group[0]], group


def _pair_rankings(table: Table, tied: Mask) -> Callable[[Ints], Rankings]:
    both = Codes.concat([table.columns["better"], table.columns["worse"]])
    ends = both.codes.reshape(2, -1).T
    table.refuse(ends[:, 0] == ends[:, 1], "is also the worse item; drop the row", "better")
    table.log.stop_on_error()

    def pairs(rows: Ints) -> PairVotes:
        codes = ends[rows].ravel()
        positions, first = dense(codes)
        items = tuple(Codes(codes[first], both.values).texts())
        better, worse = positions[::2], positions[1::2]
        return PairVotes(table.source, items, better, worse, table.lines[rows], tied[rows])

    def votes(rows: Ints) -> Votes:
        rankers = (own for _, own in _split(table, "ranker", rows))
        found = [Vote(int(table.lines[own[0]]), pairs(own).closure()) for own in rankers]
        return Votes(table.source, found, from_pairs=True)

    return votes if "ranker" in table.columns else pairs


def _score_rankings(table: Table) -> Callable[[Ints], Rankings]:
    name = "score" if "score" in table.columns else "rank"
    scores = _as_scores(table, name)
    ranking = number_rows(*(table.column(group).codes for group in _GROUPS))[0]
    _refuse_repeats(table, ranking, name, scores)
    if name == "score" and "rank" in table.columns:
        _check_ranks(table, ranking, scores)

    def vote(rows: Ints) -> Vote:
        order = PartialOrder.from_scores(scores[rows], table.columns["item"].take(rows).texts())
        return Vote(int(table.lines[rows[0]]), order)

    return lambda rows: Votes(table.source, [vote(own) for _, own in _split(table, "ranker", rows)])


def _as_scores(table: Table, name: str) -> Floats:
    """A column's numbers, turned so that higher is better."""
    values = table.numbers(name)
    table.log.stop_on_error()
    _warn_of_lost_digits(table, name, values)
    return values if name == "score" else -values


def _warn_of_lost_digits(table: Table, name: str, values: Floats) -> None:
    """Numbers that differ as written can be the same float."""
    column = table.columns[name]
    rows = dense(column.codes)[1]
    rows = rows[np.argsort(values[rows])]
    for n in np.flatnonzero(~changes(values[rows])).tolist():
        texts = column[rows[n - 1]], column[rows[n]]
        if len({Decimal(text.replace(",", ".").replace("−", "-")) for text in texts}) > 1:
            message = f"{name}s that a float of {_SAFE_DIGITS} digits cannot tell apart are tied"
            table.log.warn(table.source, message, int(table.lines[rows[n]]), listing(texts))


def _refuse_repeats(table: Table, ranking: Ints, name: str, scores: Floats) -> None:
    items, cells = table.columns["item"], table.columns[name]
    entry, first = number_rows(ranking, items.codes)
    for row in np.flatnonzero(first[entry] != np.arange(len(table))).tolist():
        earlier = first[entry[row]]
        fault = "is twice in one ranking, here and"
        if scores[row] != scores[earlier]:
            fault = f"has the {name} {quote(cells[row])} here and {quote(cells[earlier])}"
        table.log.error(
            table.source,
            f"{quote(items[row])} {fault} on line {table.lines[earlier]}; keep one row, or tell "
            "the rankings apart with a ranker or query column",
            int(table.lines[row]),
        )
    table.log.stop_on_error()


def _check_ranks(table: Table, ranking: Ints, scores: Floats) -> None:
    """Ranks that run against the scores suggest that a lower score is the better one."""
    ranks = _as_scores(table, "rank")
    rows = np.lexsort((ranks, scores, ranking))
    against = ~changes(ranking[rows])[1:] & (np.diff(ranks[rows]) < 0)
    if against.any():
        lower, higher = rows[against.argmax() :][:2]
        raise InputError(
            f"has a higher score than line {table.lines[lower]}, but a worse rank; keep one of "
            "the two columns",
            table.source,
            int(table.lines[higher]),
        )
    table.log.warn(table.source, "column is ignored", None, quote("rank"))
