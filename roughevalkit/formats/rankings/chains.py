"""Chains in text, one a line: `a > b = c > d`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from roughevalkit.annotations.codes import nfc
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import unquote
from roughevalkit.formats.rankings.votes import RankingFile, Vote, Votes, noting_error
from roughevalkit.problems import Log, quote
from roughevalkit.ranking import PartialOrder

# A name, in quotes or bare, and the sign after it. A `#` between spaces starts a comment.
_STEP = re.compile(
    r"""\s*+(?: (?P<quoted>"(?:[^"]|"")*+") \s*+ | (?P<bare>(?:(?!(?<=\s)\#(?:\s|$))[^>≻=])*+) )
    (?: (?P<sign>[>≻=]) | (?:\#.*)?$ )""",
    re.VERBOSE,
)
# Taken as part of a name, these would hide what the line means.
_OTHER_SIGN = re.compile(r"[<≺≤≥⩽⩾⪯⪰≼≽→←＞＜＝\t]")
_SEPARATOR = re.compile(r"[,;{}~≈∼]|:\s")
_SIGN = re.compile("[>≻=]")
# A sign between two names. A bare `=` is no evidence: tags hold it too, as in `Case=Nom`.
_LINK = re.compile(r"[^\s>] *+[>≻] *+\S|\S += +\S")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, trimmed."""
    lines = enumerate(map(str.strip, nfc(text).split("\n")), 1)
    return ((number, line) for number, line in lines if line)


def looks_like_chains(head: str) -> bool:
    lines = [line for _, line in numbered_lines(head) if not line.startswith("#")]
    return any(map(_SIGN.search, lines)) and not lines[0].startswith("<")


def is_mostly_chains(head: str) -> bool:
    """Stricter than `looks_like_chains`, since `>` and `=` are also tokens of annotated text."""
    lines = [line for _, line in numbered_lines(head) if not line.startswith("#")]
    links = [bool(_LINK.search(x)) and "\t" not in x and not re.search("<.*>", x) for x in lines]
    # A line of one word may be a vote for one item, and speaks for neither.
    others = sum(
        len(line.split()) > 1 and not link for line, link in zip(lines, links, strict=True)
    )
    return sum(links) >= max(others, 1)


def read_chains(source: str, text: str, log: Log) -> RankingFile:
    votes = []
    orders: dict[str, PartialOrder] = {}
    for number, line in numbered_lines(text):
        if line.startswith("#"):
            if line[1:2].isalnum() and _SIGN.search(line):
                message = "line is skipped as a comment; put a name that starts with # in quotes"
                log.warn(source, message, number)
            continue
        # Ballots repeat, and one order serves all the copies.
        if line not in orders:
            with noting_error(log):
                orders[line] = chain_order(source, number, _tiers(source, number, line, log))
        if line not in orders:
            continue
        if len(orders[line].items) == 1:
            log.warn(source, "line has no > or =, and is read as one item", number, quote(line))
        votes.append(Vote(number, orders[line]))
    log.stop_on_error()
    if not votes:
        raise InputError("holds only comments; write a chain such as a > b > c", source, 1)
    return RankingFile(source, "chains", {None: Votes(source, votes)})


def chain_order(source: str, line: int, tiers: list[list[str]]) -> PartialOrder:
    ranks = {name: rank for rank, tier in enumerate(tiers) for name in tier}
    if len(ranks) < sum(map(len, tiers)):
        twice = Counter(name for tier in tiers for name in tier).most_common(1)[0][0]
        raise InputError(f"{quote(twice)} is twice in this ranking; keep one place", source, line)
    return PartialOrder.from_scores(ranks, higher_is_better=False)


def _tiers(source: str, number: int, line: str, log: Log) -> list[list[str]]:
    tiers: list[list[str]] = [[]]
    for step in _STEP.finditer(line):
        name = unquote(step["quoted"]) if step["quoted"] else step["bare"].strip()
        if fault := _fault(name, step):
            raise InputError(f"{quote(line)} {fault}", source, number)
        if step["bare"] and _SEPARATOR.search(name):
            message = "name is read as one item; write a tie with =, or put the name in quotes"
            log.warn(source, message, number, quote(name))
        tiers[-1].append(name)
        if not step["sign"]:
            break
        if step["sign"] != "=":
            tiers.append([])
    return tiers


def _fault(name: str, step: re.Match[str]) -> str | None:
    if not name:
        return "lacks a name beside a sign; put one > or = between two names"
    if step["quoted"]:
        return None
    if name.startswith('"') and name.count('"') % 2:
        return 'has an open quote; close it, and write a quote in a name as ""'
    other = _OTHER_SIGN.search(name)
    if other or (step["bare"].endswith("-") and step["sign"] == ">"):
        return (
            f"holds {quote(other[0] if other else '->')}; write the best first, with > and = "
            "alone, or put the name in quotes"
        )
    return None
