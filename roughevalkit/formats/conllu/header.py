"""The columns of a file: the usual ten, or those that `# global.columns` names in CoNLL-U Plus."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from roughevalkit.errors import InputError
from roughevalkit.problems import quote

Columns = tuple[str, ...]

USUAL: Columns = tuple("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split())
ANNOTATIONS = USUAL[2:9]
"""The columns that some layer scores."""

_OLDER_NAMES = {"UPOSTAG": "UPOS", "CPOSTAG": "UPOS", "XPOSTAG": "XPOS", "POSTAG": "XPOS"}
_HEADER = re.compile(rb"#[ \t]*(?i:global\.columns)[ \t]*=(.*)")
_RANGE_LINE = re.compile(rb"\n[0-9]+-[0-9]+\t")
_ROW = re.compile(rb"(?m)^[^#\s].*")


@dataclass(frozen=True)
class Section:
    """The bytes that one header governs. Files joined with `cat` have a header each."""

    start: int
    end: int
    columns: Columns
    is_declared: bool


@dataclass(frozen=True)
class Survey:
    """What is decided once for all the files of a folder."""

    declared: frozenset[Columns]
    has_heads: bool
    has_ranges: bool
    has_deps: bool
    is_settled: bool = False
    """Whether a portion is read by this alone, with no look for headers or DEPS of its own."""

    def __add__(self, other: Survey) -> Survey:
        return Survey(
            self.declared | other.declared,
            self.has_heads or other.has_heads,
            self.has_ranges or other.has_ranges,
            self.has_deps or other.has_deps,
        )


def is_plus(head: bytes) -> bool:
    """Other files borrow the header too, such as named entities with only a token and a tag."""
    names = {name for _, columns in headers(head) for name in columns}
    row = _ROW.search(head)
    return "FORM" in names and not names.isdisjoint(ANNOTATIONS) and (not row or b"\t" in row[0])


def has_numbered_words(head: bytes) -> bool:
    """Ten columns of tags may have a token `1`, but most of their lines start with no number."""
    if not re.search(rb"(?m)^1(-\d+)?(\t[^\t\n]*){9}", head):
        return False
    rows = [row[0] for row in islice(_ROW.finditer(head), 50) if row[0].count(b"\t") >= 9]
    return 2 * sum(row[:1].isdigit() for row in rows) >= len(rows)


def fits_a_header(data: bytes, declared: frozenset[Columns]) -> bool:
    row = _ROW.search(data)
    return bool(row and any(len(own) == row[0].count(b"\t") + 1 > 1 for own in declared))


def survey(source: str, data: bytes) -> Survey:
    own = sections(source, data, frozenset())
    return Survey(
        frozenset(section.columns for section in own if section.is_declared),
        any(_has_heads(data, section) for section in own),
        bool(_RANGE_LINE.search(data) or _RANGE_LINE.match(b"\n" + data[:32])),
        has_deps(data, own),
    )


def sections(source: str, data: bytes, in_folder: frozenset[Columns]) -> list[Section]:
    """A file that was cut off its header takes the one of its folder, if that fits its lines."""
    named = headers(data)
    edges = [*(start for start, _ in named), len(data)]
    found = []
    if (row := _ROW.search(data, 0, edges[0])) or not named:
        fitting = [own for own in in_folder if row and len(own) == row[0].count(b"\t") + 1]
        found.append(Section(0, edges[0], fitting[0] if len(fitting) == 1 else USUAL, False))
    for (start, columns), end in zip(named, edges[1:], strict=True):
        twice = next((name for name in columns if columns.count(name) > 1), None)
        if twice or "FORM" not in columns:
            fault = f"names {quote(twice)} twice" if twice else "lacks FORM"
            message = f"global.columns {fault}; name each column once, and FORM among them"
            raise InputError(message, source, data.count(b"\n", 0, start) + 1)
        found.append(Section(start if found else 0, end, columns, True))
    return found


def headers(data: bytes) -> list[tuple[int, Columns]]:
    """Where each `global.columns` line starts, and what it names."""
    return [
        (match.start(), tuple(_OLDER_NAMES.get(name, name) for name in names))
        for match in _HEADER.finditer(data)
        if data[max(match.start() - 1, 0) : match.start()] in (b"", b"\n")
        for names in [match[1].decode(errors="replace").upper().split()]
    ]


def has_deps(data: bytes, parts: Sequence[Section]) -> bool:
    """Whether some DEPS holds an edge. CoNLL-X has a bare number in that column, which is none."""
    for part in (part for part in parts if "DEPS" in part.columns):
        column = part.columns.index("DEPS")
        # Looking for colons is far quicker than cutting every line. The last cell, MISC, may have
        # one on each line, and is passed over by asking for more to follow.
        follows = rb"[^\t\n:]*+[\t:]" * (column < len(part.columns) - 1)
        for hit in re.compile(rb":(?<=[0-9]:)%b.*" % follows).finditer(data, part.start, part.end):
            line = data[data.rfind(b"\n", 0, hit.start()) + 1 : hit.end()]
            cell = b"".join(line.split(b"\t")[column : column + 1])
            if not line.startswith(b"# ") and re.search(rb"[0-9]:", cell):
                return True
    return False


def _has_heads(data: bytes, section: Section) -> bool:
    if "HEAD" not in section.columns:
        return False
    head = re.compile(rb"(?m)^(?!#)(?:[^\t\n]*+\t){%d} *\+?[0-9]" % section.columns.index("HEAD"))
    return bool(head.search(data, section.start, section.end))
