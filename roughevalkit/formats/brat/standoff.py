"""The lines of a `.ann` file, as https://brat.nlplab.org/standoff.html describes them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, cast

from roughevalkit.formats.documents.records import Document, Relation, Span
from roughevalkit.problems import Log, quote

MOST_EQUIVALENTS = 1000
"""In one set, of which every two make a relation."""

_LINE = re.compile(r"([TREAMN]\S*(?=\t)|[TREAMN]\d+|#\S*|\*)[\t ]+([^\t]*)\t?(.*)", re.DOTALL)
_OFFSETS = r"-?[0-9]{1,15} +-?[0-9]{1,15}"
_SPAN = re.compile(rf"(\S.*?) +({_OFFSETS}(?: *; *{_OFFSETS})*)")
_ROLE = r"\S+:[^\s:]+"
_ATTRIBUTE = re.compile(r"\S+ +\S+( .+)?"), "A1<tab>Negated T1"
_SHAPES = {
    "T": (_SPAN, "T1<tab>PER 0 3<tab>Kim"),
    "R": (re.compile(rf"\S+ +{_ROLE} +{_ROLE}"), "R1<tab>Owns Arg1:T1 Arg2:T2"),
    "E": (re.compile(rf"{_ROLE}( +{_ROLE})*"), "E1<tab>Sale:T1 Buyer:T2"),
    "*": (re.compile(r"\S+( +\S+)+"), "*<tab>Equiv T1 T2"),
    "A": _ATTRIBUTE,
    "M": _ATTRIBUTE,
    "N": (re.compile(r"\S+ +\S+ .+"), "N1<tab>Reference T1 Wikipedia:534366"),
}
"""By the first letter of a line: what follows the id, and an example."""


class Line(NamedTuple):
    number: int
    id: str
    fields: str
    words: str
    last: int
    """The number of the line on which its quote ends."""


def parse_standoff(source: str, written: str, text: str, log: Log) -> Document:
    lines = list(_lines(source, written, text, log))
    log.stop_on_error()
    found = _Annotations(source, lines, log)
    document = Document(text, 1, spans=[*found.spans], entry=lines)
    # Two events on one trigger often share an argument or an attribute. That is no slip.
    of_events: dict[tuple[str, Span, Span], Relation] = {}
    attributes: dict[tuple[object, ...], Span] = {}
    for line in lines:
        if line.id[0] == "R":
            document.relations += found.relation(line)
        elif line.id[0] == "E":
            for own in found.arguments(line):
                of_events.setdefault((own.label, own.head, own.dependent), own)
        elif line.id[0] in "AMN" and (span := found.attribute(line)):
            attributes.setdefault((span.label, *span.fragments), span)
    document.relations += [*of_events.values(), *found.equivalences()]
    document.spans += attributes.values()
    return document


def _lines(source: str, written: str, text: str, log: Log) -> Iterator[Line]:
    """The well-formed lines, without the notes."""
    numbered = list(enumerate(written.split("\n" if "\n" in written else "\r"), 1))[::-1]
    while numbered:
        number, line = numbered.pop()
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not (parts := _LINE.match(line.lstrip("\ufeff "))):
            message = "is no brat annotation, which starts with an id such as T1 and a tab"
            log.error(source, message, number, quote(line))
            continue
        name, fields, words = parts[1], parts[2].strip(), parts[3].strip()
        shape, example = _SHAPES[name[0]]
        if not shape.fullmatch(fields):
            log.error(source, f"line is malformed; write it like {example}", number, quote(line))
            continue
        last = number
        # Some programs quote a span across a line break with that break.
        while name[0] == "T" and numbered and not _LINE.match(more := numbered[-1][1]):
            covered = "".join(text[start:end] for start, end in label_and_offsets(fields)[1])
            if "\n" not in covered or more.strip() not in covered:
                break
            last, _ = numbered.pop()
            words += " " + more
        yield Line(number, name, fields, words, last)


def label_and_offsets(fields: str) -> tuple[str, list[tuple[int, int]]]:
    label, offsets = cast("re.Match[str]", _SPAN.fullmatch(fields)).groups()
    numbers = list(map(int, offsets.replace(";", " ").split()))
    return label, list(zip(numbers[::2], numbers[1::2], strict=True))


class _Annotations:
    """Follows ids to the spans that they stand for. An event stands at its trigger."""

    def __init__(self, source: str, lines: list[Line], log: Log) -> None:
        self._source, self._lines, self._log = source, lines, log
        self.spans: list[Span] = []
        self._by_id: dict[str, Line] = {}
        self._spans: dict[str, Span] = {}
        for line in lines:
            if line.id[0] in "TER" and self._by_id.setdefault(line.id, line).fields != line.fields:
                message = "id is given twice; the first is the one that other lines refer to"
                log.warn(source, message, line.number, quote(line.id))
            if line.id[0] == "T":
                quoted = line.words or None
                self.spans.append(
                    Span(*label_and_offsets(line.fields), quoted, line=line.number, entry=line)
                )
                self._spans.setdefault(line.id, self.spans[-1])

    def _span_of(self, name: str, line: Line, layer: str = "relation") -> Span | None:
        if name.startswith("E") and name in self._by_id:
            name = roles_of(self._by_id[name].fields.split())[0][1]
        if name not in self._spans:
            message = f"{layer} refers to an id that is no span or event here, and is left out"
            self._log.warn(self._source, message, line.number, quote(name), [layer])
        return self._spans.get(name)

    def relation(self, line: Line) -> Iterator[Relation]:
        label, *fields = line.fields.split()
        roles = roles_of(fields)
        if [role for role, _ in roles] == ["Arg2", "Arg1"]:
            roles.reverse()
        head, dependent = (self._span_of(name, line) for _, name in roles)
        if head and dependent:
            yield Relation(label, head, dependent, line=line.number, entry=line)

    def arguments(self, line: Line) -> Iterator[Relation]:
        (_, name), *roles = roles_of(line.fields.split())
        trigger = self._span_of(name, line)
        for role, name in roles if trigger else ():
            if trigger and (argument := self._span_of(name, line)):
                label = label_of_role(role, roles)
                yield Relation(label, trigger, argument, line=line.number, entry=line)

    def attribute(self, line: Line) -> Span | None:
        """On a relation, it covers both ends."""
        name, target, *value = line.fields.split(maxsplit=2)
        names = [target]
        if target.startswith("R") and target in self._by_id:
            names = [own for _, own in roles_of(self._by_id[target].fields.split()[1:])]
        spans = [span for own in names if (span := self._span_of(own, line, "attribute"))]
        if len(spans) < len(names):
            return None
        fragments = [pair for span in spans for pair in span.fragments]
        return Span("=".join([name, *value]), fragments, None, "attribute", line.number, entry=line)

    def equivalences(self) -> Iterator[Relation]:
        """They are symmetric and transitive: every two of a set are related, in text order."""
        sets: dict[tuple[str, Span], dict[Span, int]] = {}
        lines = {line.number: line for line in self._lines if line.id == "*"}
        for line in lines.values():
            label, *names = line.fields.split()
            members: dict[Span, int] = {}
            for span in filter(None, (self._span_of(name, line) for name in names)):
                members |= sets.get((label, span), {span: line.number})
            if len(members) > MOST_EQUIVALENTS:
                message = f"set of equivalents has over {MOST_EQUIVALENTS:,} members, the limit"
                self._log.error(self._source, message, line.number)
                return
            sets |= {(label, span): members for span in members}
        for (label, span), members in sets.items():
            if span is next(iter(members)):
                for a, b in combinations(sorted(members, key=lambda x: sorted(x.fragments)), 2):
                    number = max(members[a], members[b])
                    yield Relation(label, a, b, line=number, entry=lines[number])


def roles_of(fields: list[str]) -> list[tuple[str, str]]:
    return [(role, name) for role, _, name in (field.rpartition(":") for field in fields)]


def label_of_role(role: str, roles: list[tuple[str, str]]) -> str:
    """Arg1 and Arg2 are two roles, but Theme2 beside Theme is a second theme, in no fixed order."""
    stem = role.rstrip("0123456789")
    return stem if any(other == stem for other, _ in roles) else role
