"""Files of rankings: chains, tables of pairs or of scores, and PrefLib's votes."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from roughevalkit.errors import InputError, check_choice
from roughevalkit.files.delimited import find_header, frame_table, read_table
from roughevalkit.files.source import Source, StrPath, check_line_lengths
from roughevalkit.formats.rankings.chains import (
    is_mostly_chains,
    looks_like_chains,
    numbered_lines,
    read_chains,
)
from roughevalkit.formats.rankings.preflib import (
    is_mostly_preflib,
    looks_like_preflib,
    read_preflib,
)
from roughevalkit.formats.rankings.tables import table_kinds, table_rankings
from roughevalkit.formats.rankings.votes import RankingFile, Rankings
from roughevalkit.problems import Log, listing, quote
from roughevalkit.ranking import PartialOrder

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "FORMATS",
    "RankingFile",
    "Rankings",
    "read_frame",
    "read_order",
    "read_rankings",
    "warn_of_lookalikes",
]

FORMATS = ("chains", "pairs", "scores", "preflib")
_HEAD = 1 << 16


def read_rankings(
    path: StrPath, encoding: str | None, log: Log, input_format: str | None = None
) -> RankingFile:
    if input_format is not None:
        check_choice("input_format", input_format, FORMATS)
    # A log of its own keeps another file's errors from stopping this one.
    own = Log()
    found = read_source(Source.open(path), encoding, own, input_format)
    log.absorb(own)
    return found


def read_source(
    source: Source, encoding: str | None, log: Log, input_format: str | None
) -> RankingFile:
    found = _read(source.name, source.utf8(encoding, log), input_format, log)
    _warn_of_lookalikes(found, log)
    return found


def holds_rankings(data: bytes) -> bool:
    """Whether a text that might as well hold tokens and tags is a file of rankings."""
    head = data[:_HEAD].decode(errors="ignore")
    has_header = find_header(data, lambda names: bool(table_kinds(names))) is not None
    return has_header or is_mostly_preflib(head) or is_mostly_chains(head)


def read_frame(name: str, frame: pd.DataFrame, log: Log, input_format: str | None) -> RankingFile:
    found = table_rankings(frame_table(name, frame, log), input_format, None)
    _warn_of_lookalikes(found, log)
    return found


def read_order(path: StrPath, encoding: str | None, log: Log) -> PartialOrder:
    """The transitive closure of a file that holds one order."""
    file = read_rankings(path, encoding, log)
    if len(file.queries) > 1:
        queries = listing(map(str, file.queries), most=3)
        raise InputError(f"holds the queries {queries}; give a single order", file.source)
    (rankings,) = file.queries.values()
    order = rankings.closure()
    file.warn_of_merged_rankers(log)
    listed = set(order.items)
    for item in rankings.items:
        if item not in listed:
            log.warn(file.source, "item is in no ranking, so incomparable", None, quote(str(item)))
    return order.over(rankings.items, unranked="incomparable")


def _warn_of_lookalikes(file: RankingFile, log: Log) -> None:
    for rankings in file.queries.values():
        warn_of_lookalikes(file.source, map(str, rankings.items), "items", log)


def warn_of_lookalikes(source: str, names: Iterable[str], plural: str, log: Log) -> None:
    """A slip in typing a name makes a second item, which takes pairs or scores from the first."""
    first: dict[str, str] = {}
    for name in names:
        plain = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
        if first.setdefault(plain, name) != name:
            message = f"names that look alike are different {plural}"
            log.warn(source, message, None, listing([first[plain], name]))


def _read(source: str, data: bytes, wanted: str | None, log: Log) -> RankingFile:
    check_line_lengths(source, data)
    head = data[:_HEAD].decode(errors="ignore")
    if header := find_header(data, lambda names: bool(table_kinds(names, wanted))):
        return table_rankings(read_table(source, data, header, log), wanted, header.line)
    if wanted == "preflib" or (not wanted and looks_like_preflib(head)):
        return read_preflib(source, data.decode(), log)
    if wanted == "chains" or (not wanted and looks_like_chains(head)):
        return read_chains(source, data.decode(), log)
    line, start = next(numbered_lines(head), (1, ""))
    remedy = {
        "pairs": "a table of pairs needs the header better,worse",
        "scores": "a table of scores needs the header item,score or item,rank",
        None: "give chains such as a > b > c, a PrefLib file, or a table with the header "
        "better,worse or item,score or item,rank; --input-format names the format",
    }[wanted]
    raise InputError(f"starts with {quote(start)}; {remedy}", source, line)
