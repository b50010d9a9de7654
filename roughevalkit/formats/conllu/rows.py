"""Cuts a CoNLL-U file into columns, and checks its ids."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import Codes, Sentences, Text
from roughevalkit.annotations.codes import is_nfc, nfc
from roughevalkit.arrays import Ints, Mask, changes, count, ints, marked, offsets, ranges
from roughevalkit.errors import InputError
from roughevalkit.files.lines import Lines
from roughevalkit.formats.comments import read_comments
from roughevalkit.formats.conllu.fields import blank_lines, comment_lines, read_fields
from roughevalkit.formats.conllu.header import Section
from roughevalkit.formats.conllu.keys import decomposed, without_spaces
from roughevalkit.formats.nbest import EntryWeights
from roughevalkit.problems import Log, quote

_ID = re.compile(r" *([0-9]{1,9})(?:([-.])([0-9]{1,9}))? *")
_TEXT = np.frombuffer(b"# text", np.uint8)
_SENT_ID = np.frombuffer(b"# sent_id = ", np.uint8)
_WORD, _RANGE, _EMPTY_NODE, _BAD = range(4)


@dataclass(frozen=True, eq=False)
class Rows:
    """A file's words. An entry is a sentence as written, perhaps one of an n-best list."""

    source: str
    log: Log
    entries: Sentences
    weights: EntryWeights
    text: Text
    token_line: Ints
    empty_node_line: Ints
    first_words: Ints
    """By entry, and then the number of words."""

    entry: Ints
    position: Ints
    token: Ints
    shares_token: Mask
    line: Ints
    cells: dict[str, Codes]
    spelling: Codes
    """The forms without their spaces."""

    def __len__(self) -> int:
        return len(self.entry)

    def refuse(self, words: Ints, message: str, column: str) -> None:
        cells = self.cells[column].take(words)
        _refuse(self.source, self.log, message, self.line[words], column, cells)

    def warn(self, message: str, lines: Ints, layers: Iterable[str]) -> None:
        self.log.each("warning", self.source, message, lines, layers=layers)


def _refuse(source: str, log: Log, message: str, lines: Ints, column: str, cells: Codes) -> None:
    log.each("error", source, message, lines, lambda n: f"{column.upper()} {quote(cells[n])}")


def read_rows(
    source: str, data: bytes, sections: Sequence[Section], log: Log, with_deps: bool = False
) -> Rows:
    lines = Lines(source, data)
    is_blank, is_comment = blank_lines(lines), comment_lines(lines, sections)
    row = np.flatnonzero(~is_blank & ~is_comment)
    cells = read_fields(source, lines, row, is_blank, sections, with_deps, log)

    def refuse(wrong: Mask, message: str, column: str = "id") -> None:
        found = np.flatnonzero(wrong)
        _refuse(source, log, message, row[found] + 1, column, cells[column].take(found))

    parsed = ints([_parse_id(text) for text in cells["id"].values]).reshape(-1, 3).T.copy()
    kind = parsed[0][cells["id"].codes]
    refuse(kind == _BAD, "write a word's number, a range as 3-4, or an empty node as 3.1")
    log.stop_on_error()
    on_words = kind == _WORD
    of_words = {
        name: cells.pop(name).take(on_words) for name in list(cells) if name not in ("id", "form")
    }
    empty_node_line = row[kind == _EMPTY_NODE] + 1
    if len(empty_node_line):
        kept = kind != _EMPTY_NODE
        row, kind, cells = row[kept], kind[kept], {n: c.take(kept) for n, c in cells.items()}
    if not len(row):
        raise InputError("holds no word; check that the program that wrote it finished", source, 1)

    opens = changes(np.cumsum(is_blank)[row])
    entry, is_word = np.cumsum(opens) - 1, kind == _WORD
    first_words = offsets(count(entry[is_word], int(entry[-1]) + 1))
    word = np.cumsum(is_word) - is_word
    position = word - first_words[entry]
    first, last = parsed[1][cells["id"].codes], parsed[2][cells["id"].codes]
    wrong = np.flatnonzero(first != position + 1)
    refuse(
        marked(len(row), wrong[changes(entry[wrong])]),
        "out of order; number each sentence's words from 1, and end it with a blank line",
    )
    multi = np.flatnonzero(~is_word)
    sizes = last[multi] - first[multi] + 1
    ends = word[multi] + sizes
    limit = np.minimum(np.append(word[multi[1:]], ends[-1:]), first_words[entry[multi] + 1])
    refuse(
        marked(len(row), multi[(sizes < 1) | (ends > limit)]),
        "a range must be followed by all its words, before another range or the sentence's end",
    )
    log.stop_on_error()

    words = np.flatnonzero(is_word) if len(multi) else slice(None)
    shares_token = marked(int(first_words[-1]), ranges(word[multi], sizes))
    is_token = ~is_word
    is_token[words] = ~shares_token
    tokens = cells["form"].take(is_token)
    spelling = cells["form"].map_lines(without_spaces)
    squeezed = spelling.map_lines(decomposed)
    refuse(squeezed.equals("") & is_token, "is blank; give the token's text", "form")
    log.stop_on_error()

    ids, weights = _comments(lines, np.flatnonzero(is_comment), row, entry)
    return Rows(
        source=source,
        log=log,
        entries=Sentences(ids, row[opens] + 1),
        weights=weights,
        text=Text(tokens, squeezed.take(is_token), offsets(count(entry[is_token], len(ids)))),
        token_line=row[is_token] + 1,
        empty_node_line=empty_node_line,
        first_words=first_words,
        entry=entry[words],
        position=position[words],
        token=(np.cumsum(is_token) - 1)[words],
        shares_token=shares_token,
        line=row[words] + 1,
        cells={"form": cells["form"].take(words), **of_words},
        spelling=spelling.take(words),
    )


def _comments(
    lines: Lines, comments: Ints, row: Ints, entry: Ints
) -> tuple[list[str], EntryWeights]:
    """Nearly all comments are the text, which is not needed, or an id that is written as usual."""
    opening = lines.bytes.take(lines.start[comments, None] + np.arange(len(_SENT_ID)), mode="clip")
    is_id, is_text = ((opening[:, : len(own)] == own).all(axis=1) for own in (_SENT_ID, _TEXT))
    entries = int(entry[-1]) + 1
    owner = np.append(entry, entries)[np.searchsorted(row, comments)]

    def read(wanted: Mask) -> tuple[list[str], EntryWeights]:
        rows = comments[wanted]
        texts = lines.texts(lines.start[rows], lines.end[rows])
        return read_comments(
            zip(owner[wanted].tolist(), (rows + 1).tolist(), texts, strict=True), entries
        )

    ids, weights = read(~is_id & ~is_text)
    if any(ids):
        return read(~is_text)
    named = comments[is_id & (owner < entries)]
    names = lines.texts(lines.start[named] + len(_SENT_ID), lines.end[named])
    for number, name in zip(owner[is_id].tolist(), map(str.strip, names), strict=False):
        ids[number] = name
    return ids if is_nfc(ids) else list(map(nfc, ids)), weights


def _parse_id(text: str) -> tuple[int, int, int]:
    """The kind of a line, and its first and last word."""
    match = _ID.fullmatch(text)
    if not match:
        return _BAD, 0, 0
    kind = {None: _WORD, "-": _RANGE, ".": _EMPTY_NODE}[match[2]]
    return kind, int(match[1]), int(match[3] or match[1])
