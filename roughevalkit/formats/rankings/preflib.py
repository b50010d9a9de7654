"""PrefLib's files of votes, with today's header or the older one of bare numbers.

The line `12: 3,{1,2},4` says that 12 voters put 3 first, tie 1 with 2, and put 4 last. The types
soc, soi, toc and toi are strict (s) or tied (t) orders, complete (c) or incomplete (i).
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from roughevalkit.errors import InputError
from roughevalkit.formats.rankings.chains import chain_order, numbered_lines
from roughevalkit.formats.rankings.votes import RankingFile, Vote, Votes, noting_error
from roughevalkit.limits import MOST_RELATED_ITEMS
from roughevalkit.problems import Log, quote

_NUMBER = "[0-9]{1,15}"
_TYPES = ("soc", "soi", "toc", "toi")
_TIER = rf"(?:{_NUMBER}|\{{\s*+(?:{_NUMBER}(?:\s*+,\s*+{_NUMBER})*+\s*+)?\}})"
_ORDER = rf"\s*+(?P<order>(?:{_TIER}(?:\s*+,\s*+{_TIER})*+)?)(?:(?<=[0-9}}])\s*+,)?"
_VOTE = re.compile(rf"(?P<voters>{_NUMBER})\s*:{_ORDER}")
_OLD_VOTE = re.compile(rf"(?P<voters>{_NUMBER})\s*(?:,|$){_ORDER}")
_OLD_NAME = re.compile(rf"({_NUMBER})\s*,(.*)")
_OLD_TOTALS = re.compile(rf"{_NUMBER}\s*,\s*({_NUMBER})\s*,\s*({_NUMBER})")
_OLD_START = re.compile(rf"\s*{_NUMBER}[ \t]*\n\s*[01] *,")
_NAME = re.compile(rf"ALTERNATIVE NAME ({_NUMBER})")
_SIGN = re.compile(r"(?im)^#\s*(?:ALTERNATIVE NAME \d+|NUMBER ALTERNATIVES)\s*:")
_ALTERNATIVES, _VOTERS, _ORDERS = "NUMBER ALTERNATIVES", "NUMBER VOTERS", "NUMBER UNIQUE ORDERS"

_Line = tuple[int, str]


@dataclass
class _Header:
    source: str
    fields: dict[str, _Line] = field(default_factory=dict)
    names: dict[int, _Line] = field(default_factory=dict)

    def name(self, alternative: int, line: int, name: str) -> None:
        name = name.strip() or str(alternative)
        first, known = self.names.setdefault(alternative, (line, name))
        if known != name:
            message = f"alternative {alternative} has another name on line {first}; keep one"
            raise InputError(message, self.source, line)

    def number(self, key: str) -> int | None:
        if key not in self.fields:
            return None
        line, text = self.fields[key]
        if not re.fullmatch(_NUMBER, text):
            raise InputError(f"{key} is {quote(text)}; give a whole number", self.source, line)
        return int(text)

    @property
    def data_type(self) -> str:
        """With no type stated, the one that allows the most."""
        line, text = self.fields.get("DATA TYPE", (0, ""))
        if text and text.lower() not in _TYPES:
            message = f"holds PrefLib data of type {quote(text)}; give {', '.join(_TYPES)}"
            raise InputError(message, self.source, line)
        return text.lower() or "toi"


def looks_like_preflib(head: str) -> bool:
    first = next((line for _, line in numbered_lines(head) if not line.startswith("#")), "")
    return bool(_SIGN.search(head) or _OLD_START.match(head) or _VOTE.fullmatch(first))


def is_mostly_preflib(head: str) -> bool:
    """Stricter than `looks_like_preflib`: with no header, one line like `10:30` is not enough."""
    lines = [line for _, line in numbered_lines(head) if not line.startswith("#")]
    votes = sum(bool(_VOTE.fullmatch(line)) for line in lines)
    return looks_like_preflib(head) and bool(
        _SIGN.search(head) or _OLD_START.match(head) or 2 * votes >= len(lines)
    )


def read_preflib(source: str, text: str, log: Log) -> RankingFile:
    is_old = bool(_OLD_START.match(text))
    header, lines = (_old_header if is_old else _header)(source, list(numbered_lines(text)))
    data_type = header.data_type
    ballots = {}
    for numbered in lines:
        with noting_error(log):
            ballots[numbered[0]] = _ballot(source, numbered, is_old)
    names = _names(
        header, {n for _, tiers in ballots.values() for tier in tiers for n in tier}, log
    )
    votes = []
    for line, (voters, tiers) in ballots.items():
        if unknown := [n for tier in tiers for n in tier if n not in names]:
            message = f"alternative {unknown[0]} is not in the header; correct it, or add it there"
            log.error(source, message, line)
            continue
        order = None
        with noting_error(log):
            order = chain_order(source, line, [[names[n] for n in tier] for tier in tiers])
        if order is None:
            continue
        if data_type.startswith("s") and any(len(tier) > 1 for tier in tiers):
            log.warn(source, f"ranking has a tie, though the type is {data_type}", line)
        if data_type.endswith("c") and len(order.items) < len(names):
            log.warn(source, f"ranking is incomplete, though the type is {data_type}", line)
        if voters:
            votes.append(Vote(line, order, voters))
        else:
            log.warn(source, "ranking with a count of 0 is skipped", line)
    log.stop_on_error()
    if not votes:
        raise InputError("holds no vote; check that the file is whole", source, 1)
    found = Votes(source, votes, tuple(names.values()))
    sizes = {_ALTERNATIVES: len(names), _VOTERS: found.voters, _ORDERS: len(lines)}
    for key, size in sizes.items():
        if (stated := header.number(key)) not in (None, size):
            message = f"{key} is {stated} in the header, but the file holds {size}"
            log.warn(source, message, header.fields[key][0])
    layout = {
        "type": data_type,
        "header": "old" if is_old else "new" if header.fields or header.names else "none",
    }
    return RankingFile(source, "preflib", {None: found}, names_voters=True, layout=layout)


def _header(source: str, lines: list[_Line]) -> tuple[_Header, list[_Line]]:
    """The header, and the lines of votes."""
    header = _Header(source)
    for number, line in lines:
        if line.startswith("#"):
            key, _, value = line[1:].partition(":")
            key = " ".join(key.upper().split())
            if named := _NAME.fullmatch(key):
                header.name(int(named[1]), number, value)
            else:
                header.fields.setdefault(key, (number, value.strip()))
    return header, [line for line in lines if not line[1].startswith("#")]


def _old_header(source: str, lines: list[_Line]) -> tuple[_Header, list[_Line]]:
    """The number of alternatives, a line for each, and a line of totals."""
    header, size = _Header(source, {_ALTERNATIVES: lines[0]}), int(lines[0][1])
    for number, line in lines[1 : size + 1]:
        if not (named := _OLD_NAME.fullmatch(line)):
            raise InputError(f"{quote(line)} names no alternative; write 1,name", source, number)
        header.name(int(named[1]), number, named[2])
    number, line = lines[min(size + 1, len(lines) - 1)]
    if not (totals := _OLD_TOTALS.fullmatch(line)):
        raise InputError(
            f"found {quote(line)}; after {size} alternatives must come the numbers of voters, "
            "of votes and of distinct orders",
            source,
            number,
        )
    header.fields |= {_VOTERS: (number, totals[1]), _ORDERS: (number, totals[2])}
    return header, lines[size + 2 :]


def _ballot(source: str, line: _Line, is_old: bool) -> tuple[int, list[list[int]]]:
    """The number of voters, and their tiers of alternatives."""
    if not (vote := (_OLD_VOTE if is_old else _VOTE).fullmatch(line[1])):
        example = "12,3,{1,2},4" if is_old else "12: 3,{1,2},4"
        message = f"{quote(line[1])} is no vote; write a count and an order, as in {example}"
        raise InputError(message, source, line[0])
    tiers = re.findall(_TIER, vote["order"])
    return int(vote["voters"]), [list(map(int, re.findall(_NUMBER, tier))) for tier in tiers]


def _names(header: _Header, used: set[int], log: Log) -> dict[int, str]:
    """Distinct names. Where the header has none, the numbers serve."""
    if not header.names:
        size = header.number(_ALTERNATIVES)
        if size is None:
            return {n: str(n) for n in sorted(used)}
        if size > MOST_RELATED_ITEMS:
            message = f"{size:,} alternatives are over the limit of {MOST_RELATED_ITEMS:,}"
            raise InputError(message, header.source, header.fields[_ALTERNATIVES][0])
        first = 0 if 0 in used else 1
        return {n: str(n) for n in range(first, first + size)}
    times = Counter(name for _, name in header.names.values())
    taken, names = set(times), {}
    for alternative, (line, name) in header.names.items():
        if times[name] > 1:
            while name in taken:
                name = f"{name} ({alternative})"
            taken.add(name)
            message = "alternatives share a name, so each gets its number"
            log.warn(header.source, message, line, quote(name))
        names[alternative] = name
    return names
