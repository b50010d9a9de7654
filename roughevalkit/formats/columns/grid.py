"""Cuts a file into sentences, token lines and fields, with array operations."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import Codes, Spans
from roughevalkit.annotations.codes import nfc
from roughevalkit.arrays import Ints, Mask, changes, count, ints, marked, offsets
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import unquote
from roughevalkit.files.lines import Lines
from roughevalkit.formats.columns.sign import (
    BOUNDARIES,
    COMMENT,
    TOKEN_HEADINGS,
    is_header,
    is_span_cell,
)
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.problems import Log, quote

_SAMPLED_LINES = 200
_WIDE = 6
"""With fewer fields than this, a sentence of short lines has more likely lost its tags."""
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=", re.IGNORECASE)


class Habits(NamedTuple):
    """What the start of a file shows, and each of its portions must keep to."""

    first_line: str
    """The first that is no comment. It may name the columns."""
    width: int
    is_ragged: bool
    has_tabs: bool

    @property
    def header(self) -> str:
        return self.first_line if is_header(self.first_line.lower().split()) else ""


class Grid:
    """One row per token. `width` is the usual number of fields, which no row falls short of.

    `doubtful` lists the tokens that may be comments or a header instead, which only their tags
    can show: `# id 7` is a token with the tag 7 among plain tags, but a comment among span tags.
    """

    def __init__(self, source: str, data: bytes, log: Log, habits: Habits | None = None) -> None:
        self._source, self._log = source, log
        self._file = file = Lines(source, data)
        self._columns: dict[int, Codes] = {}
        is_gap = (file.bytes == ord(" ")) | (file.bytes == ord("\t")) | (file.bytes == ord("\n"))
        edges = np.flatnonzero(np.diff(is_gap, prepend=True))
        self._start, self._end = edges[::2], edges[1::2]
        # By line until the token lines are known, and by token from then on.
        self._first, self._sizes = self._regular_fields() or self._fields_of(np.arange(len(file)))
        self._is_break = (self._sizes == 0) | self._boundaries()
        is_hashed = file.bytes[file.start] == ord("#")
        self._is_comment = self._sure_comments(is_hashed)
        first = int(np.argmax(~self._is_break & ~self._is_comment))
        first_line = habits.first_line if habits else file.text(first)
        may_be_header = self._skip_headers(first_line)
        self._set_rows(np.flatnonzero(~self._is_break & ~self._is_comment))
        rows = self._rows
        self.doubtful = np.flatnonzero((is_hashed | may_be_header)[rows])
        self._first, self._sizes = self._first[rows], self._sizes[rows]
        self._lacks_token = np.zeros(len(rows), dtype=bool)
        if (self._sizes != self._sizes[0]).any():
            self._cut_at_tabs()
        self.is_ragged = self._widens_by_sentence()
        self.width = int(self._sizes.min()) if self.is_ragged else _usual(self._sizes)
        sample = rows[:: len(rows) // _SAMPLED_LINES + 1]
        has_tabs = 2 * sum("\t" in file.text(row) for row in sample) > len(sample)
        self.habits = Habits(first_line, self.width, self.is_ragged, has_tabs)
        if habits not in (None, self.habits):
            raise NotInPortions
        if not self.is_ragged:
            self._check_widths()

    def _widens_by_sentence(self) -> bool:
        """In CoNLL-2005 to CoNLL-2012, each predicate of a sentence adds a column to its lines."""
        if (
            self._sizes.min() < _WIDE
            or not (steps := np.flatnonzero(np.diff(self._sizes)) + 1).size
        ):
            return False
        return bool(np.isin(steps, self.first_tokens).all())

    def _set_rows(self, rows: Ints) -> None:
        if not len(rows):
            message = "has no token; check that the program that wrote it finished"
            raise InputError(message, self._source)
        self._rows = rows
        self.lines: Ints = rows + 1
        opens = np.flatnonzero(changes(np.cumsum(self._is_break)[rows]))
        self.first_tokens: Ints = np.append(opens, len(rows))

    @property
    def comments(self) -> list[tuple[int, int, str]]:
        """The sentence, the line and the text of each comment that stands before a sentence."""
        rows = np.flatnonzero(self._is_comment)
        token = np.searchsorted(self._rows, rows)
        sentence = np.searchsorted(self.first_tokens, token)
        is_before = self.first_tokens[sentence] == token
        # `# key = value` is plainly a comment, but another line amid tokens may be a faulty one.
        amid = ints([row for row in rows[~is_before] if not COMMENT.match(self._file.text(row))])
        self._warn("line inside a sentence is skipped as a comment", amid)
        found = zip(sentence[is_before].tolist(), rows[is_before].tolist(), strict=True)
        return [(number, row + 1, self._file.text(row)) for number, row in found]

    def drop(self, tokens: Ints) -> None:
        """Some doubtful tokens turn out to be comments, or a header."""
        rows, kept = self._rows[tokens], ~marked(len(self._rows), tokens)
        is_hashed = self._file.bytes[self._file.start[rows]] == ord("#")
        self._warn("header is skipped", rows[~is_hashed])
        words = ints([row for row in rows[is_hashed] if self._file.text(row)[1:2].isalnum()])
        self._warn("line has no span tag, and is skipped as a comment", words)
        self._is_comment[rows[is_hashed]] = True
        self._set_rows(self._rows[kept])
        self._first, self._sizes = self._first[kept], self._sizes[kept]
        self._lacks_token = self._lacks_token[kept]
        self._columns = {number: own.take(kept).sorted() for number, own in self._columns.items()}

    def _warn(self, message: str, rows: Ints) -> None:
        self._log.each(
            "warning",
            self._source,
            message,
            rows + 1,
            lambda n: quote(self._file.text(int(rows[n]))),
        )

    def _regular_fields(self) -> tuple[Ints, Ints] | None:
        """`_fields_of` all lines with no search, if each is empty or has as many as the others."""
        is_filled = self._file.end > self._file.start
        width, rest = divmod(len(self._start), int(is_filled.sum()) or 1)
        if (
            rest
            or not width
            or not np.array_equal(self._start[::width], self._file.start[is_filled])
        ):
            return None
        sizes = is_filled * width
        return offsets(sizes)[:-1], sizes

    def _fields_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """The first field of each line, and its number of fields."""
        first = np.searchsorted(self._start, np.append(self._file.start, len(self._file.bytes)))
        return first[rows], np.diff(first)[rows]

    def _boundaries(self) -> Mask:
        file = self._file
        rows = np.flatnonzero(self._sizes > 0)
        rows = rows[file.bytes[self._start[self._first[rows]]] == ord("-")]
        word = file.fields(self._start[self._first[rows]], self._end[self._first[rows]])
        rows = rows[word.where(BOUNDARIES.__contains__)]
        tagged = [
            row for row in rows if any("-" in x and is_span_cell(x) for x in file.text(row).split())
        ]
        message = "document boundary has a span tag, which is skipped; conlleval.pl would count it"
        self._warn(message, ints(tagged))
        return marked(len(file), rows)

    def _sure_comments(self, is_hashed: Mask) -> Mask:
        """`# key = value` before a sentence, and a # line that lacks a token line's fields."""
        file, rows = self._file, np.flatnonzero(is_hashed)
        is_comment = np.zeros(len(file), dtype=bool)
        if not len(rows):
            return is_comment
        plain = np.flatnonzero(~is_hashed & ~self._is_break)
        width = _usual(self._sizes[plain]) if len(plain) else 0
        # A tab file's fields may hold spaces, so its tabs are counted, on a sample of lines.
        sample = plain[:: len(plain) // _SAMPLED_LINES + 1]
        tabs = _usual(ints([0, *(file.text(row).strip().count("\t") for row in sample)]))
        texts = file.fields(file.start[rows], file.end[rows])
        fits = (self._sizes[rows] == width) | (not width)
        if tabs:
            fits &= texts.where(lambda text: is_span_cell(text.split()[-1]))
            fits |= texts.where(lambda text: text.strip().count("\t") == tabs)
        is_named = texts.where(_SENTENCE_ID.match)
        self._is_break[rows[is_named]] = True
        is_comment[rows] = is_named | ~fits
        for row in rows[texts.where(COMMENT.match)].tolist():
            is_comment[row] |= not row or self._is_break[row - 1] or is_comment[row - 1]
        return is_comment

    def _skip_headers(self, text: str) -> Mask:
        """The first line may name the columns, and with plain tags would count as a match.

        Gives the lines that are a header only if the file has span tags and they have none.
        """
        file = self._file
        names = text.lower().split()
        if len(names) < 2 or TOKEN_HEADINGS.isdisjoint(names[:3]):
            return np.zeros(len(file), dtype=bool)
        # Files joined with `cat` carry their headers along.
        alike = np.flatnonzero(file.end - file.start == len(text.encode()))
        rows = ints([row for row in alike if file.text(row) == text])
        if not is_header(names):
            return marked(len(file), rows)
        self._warn("header is skipped", rows)
        self._is_break[rows] = True
        return np.zeros(len(file), dtype=bool)

    def _cut_at_tabs(self) -> None:
        """Where the lines differ in width and most hold tabs, a space is part of its field."""
        file, tabs = self._file, self._file.find("\t")
        has_tab = marked(len(file), np.searchsorted(file.end, tabs))
        if 2 * has_tab[self._rows].sum() <= len(self._rows):
            return
        after_tab = marked(len(self._start) + 1, np.searchsorted(self._start, tabs))[:-1]
        next_tab = np.append(tabs, len(file.bytes))[np.searchsorted(tabs, file.start[self._rows])]
        is_indented = next_tab < self._start[self._first]
        if np.ptp(self._sizes + is_indented) > 0:
            opens = after_tab | ~has_tab[np.searchsorted(file.end, self._start)]
            # The file's first field may be on a line with no token, such as a header.
            opens[0] = opens[self._first] = True
            opens[(self._first + self._sizes)[self._first + self._sizes < len(opens)]] = True
            self._start, self._end = self._start[opens], self._end[np.append(opens[1:], True)]
            self._first, self._sizes = self._fields_of(self._rows)
        full = self._sizes if is_indented.all() else self._sizes[~is_indented]
        self._lacks_token = is_indented & (self._sizes == _usual(full) - 1)
        self._first, self._sizes = self._first - self._lacks_token, self._sizes + self._lacks_token

    def _check_widths(self) -> None:
        short = np.flatnonzero(self._sizes < self.width)
        self._log.each(
            "error",
            self._source,
            f"line has fewer than the usual {self.width} fields; give each token all its columns",
            self.lines[short],
            lambda n: quote(self._file.text(int(self._rows[short[n]]))),
        )
        message = (
            f"line has more than the usual {self.width} fields; check that its tag is read right"
        )
        self._warn(message, self._rows[self._sizes > self.width])
        self._log.stop_on_error()

    def counted_safely(self, number: int) -> int:
        """A column from 1 as `column` should count it: from the end, past a token of two words."""
        from_start = number < self.width and (number == 1 or self.is_ragged)
        return number if from_start else number - self.width - 1

    def column(self, number: int) -> Codes:
        """From 1, or from the end if negative."""
        if number > 1 and (self._sizes == self.width).all():
            # The survey has read the same column from the end.
            number -= self.width + 1
        if number not in self._columns:
            places = self.places(number)
            self._columns[number] = _unquoted(self._file.fields(places.start, places.end))
        return self._columns[number]

    def places(self, number: int) -> Spans:
        """The bytes of each field of a `column`."""
        field: Ints | slice = slice(
            (number - 1 if number > 0 else number) % self.width, None, self.width
        )
        if not self._holds_only_tokens:
            field = self._first + (number - 1 if number > 0 else self._sizes + number)
        start, end = self._start[field], self._end[field]
        if number == 1 and self._lacks_token.any():
            start, end = (
                np.where(self._lacks_token, self._file.start[self._rows], x) for x in (start, end)
            )
        return Spans(start, end)

    @property
    def _holds_only_tokens(self) -> bool:
        """Whether every field of the file is one of `width` on a token line."""
        is_full = len(self._start) == self.width * len(self._rows) and not self._lacks_token.any()
        return is_full and bool((self._sizes == self.width).all())

    def line_places(self) -> Spans:
        """The bytes of each token line, without its line feed."""
        return Spans(self._file.start[self._rows], self._file.end[self._rows])

    def is_quoted(self, number: int) -> bool:
        """Whether quotes wrap every field of a column, counted from 1."""
        if (
            b'"'
            not in self._file.data[self._file.start[self._rows[0]] : self._file.end[self._rows[0]]]
        ):
            return False
        places = self.places(self.counted_safely(number))
        if (self._file.bytes[places.start] != ord('"')).any():
            return False
        written = self._file.fields(places.start, places.end)
        return _unquoted(written) is not written

    def tags(self, number: int) -> Codes:
        return self.column(number).map(lambda cell: nfc(cell).strip())

    def tokens(self, number: int, with_extra_fields: bool) -> Codes:
        """The column `number`. A line's extra fields may be taken as more words of its token."""
        extra = self._sizes - self.width
        if self.is_ragged or not (with_extra_fields and extra.any()):
            return self.column(number if extra.any() else self.counted_safely(number))
        first, line_start = self._first + number - 1, self._file.start[self._rows]
        is_blank = self._lacks_token & (number == 1)
        start = np.where(is_blank, line_start, self._start[first])
        end = np.where(is_blank, line_start, self._end[first + extra])
        return _unquoted(self._file.fields(start, end))


def _unquoted(column: Codes) -> Codes:
    """Quotes are data, unless they wrap every field, as R and spreadsheets can write them."""
    if all(len(text) > 2 and unquote(text) != text for text in column.values):
        return column.map(unquote)
    return column


def _usual(sizes: Ints) -> int:
    """The commonest size. A tie goes to the larger, which makes the other lines errors."""
    lines = count(sizes, 0)
    return len(lines) - 1 - int(lines[::-1].argmax())
