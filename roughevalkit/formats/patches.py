"""Edits to the text of a line-based file, and to the comments of its n-best lists."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set
from typing import AnyStr

from roughevalkit.errors import OptionError
from roughevalkit.formats.draft import Original
from roughevalkit.formats.nbest import is_score
from roughevalkit.formats.whole_file import WholeFile

_LONG_LINE = 1 << 16
_SETTING = re.compile(r"(?<![^\n\0])#[ \t]*([\w.-]+)[ \t]*=[^\n\0]*\n?")


def data_of(original: Original) -> bytes:
    if original.source is None:
        raise OptionError(
            f"{original.contents.source} is no file, so it has no lines to write; "
            "end the name after -o in .csv"
        )
    return original.data


def patched(text: AnyStr, edits: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """Each edit is a start, an end, and what is to stand between them. They must not overlap."""
    pieces: list[AnyStr] = []
    done = 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    pieces.append(text[done:])
    return text[:0].join(pieces)


def without_weights(head: str) -> str:
    """`head` is what stands before a sentence, after the one before."""
    return _SETTING.sub(lambda match: "" if is_score(match[1]) else match[0], head)


def as_list(head: str, name: str, entries: Sequence[tuple[float, str]]) -> str:
    """A sentence's head, and then its n-best list. Each entry is a weight and a text."""
    head, named = without_weights(head), f"# sent_id = {name}\n"
    ids = (x.end() for x in _SETTING.finditer(head) if x[1].lower() == "sent_id")
    if not (cut := max(ids, default=0)):
        head += named
        cut = len(head)
    (weight, text), *others = entries
    later = (f"\n\n{named}# weight = {weight!r}\n{text}" for weight, text in others)
    return f"{head[:cut]}# weight = {weight!r}\n{head[cut:]}{text}{''.join(later)}"


def check_loose_comments(data: bytes, has_lists: bool, whole: WholeFile) -> None:
    """Comments before a blank line are cut off from their sentence, whose list may rewrite them."""
    last = data[-_LONG_LINE:].rstrip().rpartition(b"\n")[2]
    if whole.has_both("loose comments", last.startswith(b"#") and b"\t" not in last, has_lists)():
        whole.need_at_once()


def new_id(number: int, taken: Set[str]) -> str:
    """An id for a sentence that has none."""
    name = str(number)
    while name in taken:
        name += "+"
    return name


def after_an_empty_line(text: str, added: Sequence[str]) -> str:
    """The text and then more sentences, ending as the text did."""
    if not added:
        return text
    body = text.rstrip("\n")
    return "\n\n".join([body, *added]) + (text[len(body) :] or "\n")
