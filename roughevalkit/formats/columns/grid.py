"""Cuts a file into sentences, token lines and fields, with array operations."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.annotations.codes import nfc
from roughevalkit.arrays import Ints, Mask, count, filled, ints, marked
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import unquote
from roughevalkit.files.lines import Lines
from roughevalkit.formats.columns.sign import BOUNDARIES, COMMENT, TAG_HEADINGS, TOKEN_HEADINGS
from roughevalkit.problems import Log, quote


class Grid:
    """One row per token. `width` is the usual number of fields, which no row falls short of."""

    def __init__(self, source: str, data: bytes, log: Log) -> None:
        self._source, self._log = source, log
        self._file = file = Lines(source, data)
        is_gap = (file.bytes == ord(" ")) | (file.bytes == ord("\t")) | (file.bytes == ord("\n"))
        edges = np.flatnonzero(np.diff(is_gap, prepend=True))
        self._start, self._end = edges[::2], edges[1::2]
        # By line until the token lines are known, and by token from then on.
        self._first, self._sizes = self._fields_of(np.arange(len(file)))
        is_break = (self._sizes == 0) | self._boundaries()
        is_break[self._header()] = True
        comments = self._comments(is_break)
        is_break[comments] = True
        self._rows = rows = np.flatnonzero(~is_break)
        if not len(rows):
            raise InputError("has no token; check that the program that wrote it finished", source)
        self.lines: Ints = rows + 1
        opens = np.flatnonzero(np.append(True, np.diff(rows) > 1))
        self.first_tokens: Ints = np.append(opens, len(rows))
        sentence = np.searchsorted(rows[opens], comments).tolist()
        self.comments = [
            (number, row + 1, file.text(row))
            for number, row in zip(sentence, comments.tolist(), strict=True)
        ]
        self._first, self._sizes = self._first[rows], self._sizes[rows]
        self._lacks_token = np.zeros(len(rows), dtype=bool)
        if (self._sizes != self._sizes[0]).any():
            self._cut_at_tabs()
        self.width = _usual(self._sizes)
        self._check_widths()

    def _fields_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """The first field of each line, and its number of fields."""
        first = np.searchsorted(self._start, np.append(self._file.start, len(self._file.bytes)))
        return first[rows], np.diff(first)[rows]

    def _boundaries(self) -> Mask:
        file = self._file
        rows = np.flatnonzero(self._sizes > 0)
        rows = rows[file.bytes[self._start[self._first[rows]]] == ord("-")]
        word = file.fields(self._start[self._first[rows]], self._end[self._first[rows]])
        return marked(len(file), rows[word.where(BOUNDARIES.__contains__)])

    def _header(self) -> list[int]:
        """The first line, if it names the columns. With plain tags it would count as a match."""
        row = int(np.argmax(self._sizes > 0))
        names = self._file.text(row).lower().split()
        if len(names) < 2 or names[0] not in TOKEN_HEADINGS or names[-1] not in TAG_HEADINGS:
            return []
        self._log.warn(self._source, "header is skipped", row + 1, quote(self._file.text(row)))
        return [row]

    def _comments(self, is_break: Mask) -> Ints:
        file = self._file
        rows = np.flatnonzero(file.bytes[file.start] == ord("#"))
        # A break stands above the first line.
        may_precede = np.append(True, is_break)
        for row in rows.tolist():
            may_precede[row + 1] = may_precede[row] and bool(COMMENT.match(file.text(row)))
        return ints(rows[may_precede[rows + 1]])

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
            opens[self._first] = True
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
            lambda n: quote(self._file.text(self._rows[short[n]])),
        )
        long = np.flatnonzero(self._sizes > self.width)
        self._log.each(
            "warning",
            self._source,
            f"line has more than the usual {self.width} fields; check that its tag is read right",
            self.lines[long],
            lambda n: quote(self._file.text(self._rows[long[n]])),
        )
        self._log.stop_on_error()

    def column(self, number: int) -> Codes:
        """From 1, or from the end if negative."""
        field = self._first + (number - 1 if number > 0 else self._sizes + number)
        cells = self._file.fields(self._start[field], self._end[field])
        return _unquoted(cells).map(lambda cell: nfc(cell).strip())

    def tokens(self, with_extra_fields: bool) -> Codes:
        """Where tags are counted from the end, a line's extra fields are words of its token."""
        extra = self._sizes - self.width if with_extra_fields else filled(len(self._rows), 0)
        line_start = self._file.start[self._rows]
        start = np.where(self._lacks_token, line_start, self._start[self._first])
        end = np.where(self._lacks_token, line_start, self._end[self._first + extra])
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
