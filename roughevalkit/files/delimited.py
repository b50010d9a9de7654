"""Tables with a header, from CSV and TSV as spreadsheets save them, or from a DataFrame."""

from __future__ import annotations

import contextlib
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.annotations.codes import nfc
from roughevalkit.arrays import Floats, Ints, Mask, ints
from roughevalkit.errors import InputError
from roughevalkit.files.numbers import MarksSeen, may_be_thousands, parse_number
from roughevalkit.files.source import check_line_lengths
from roughevalkit.limits import LONGEST_LINE
from roughevalkit.problems import Log, quote

if TYPE_CHECKING:
    import pandas as pd

_DELIMITERS = ",\t;"
_TITLE_LINES = 20
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_SEP_LINE = re.compile(r'"?sep=([\t!#-/:-@^|~])"?\1* *', re.IGNORECASE)

HeaderTest = Callable[[set[str]], bool]
_Record = tuple[int, list[str]]
"""A row's first line, and its cells."""


@dataclass(frozen=True)
class Header:
    line: int
    """0 for a DataFrame."""
    delimiter: str
    names: list[str]
    titles: list[str]
    """The names with their capitals."""
    written: list[str]
    """The names before any renaming."""
    breaks: int = field(default=0, kw_only=True)
    """The line breaks inside its quoted cells."""

    @property
    def last_line(self) -> int:
        return self.line + self.breaks

    @classmethod
    def of(cls, cells: Iterable[object], line: int = 0, delimiter: str = ",") -> Header:
        titles = [_title(str(cell)) for cell in cells]
        names = [title.lower() for title in titles]
        return cls(line, delimiter, names, titles, names)


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    columns: dict[str, Codes]
    """By lower-case name. A missing value is a blank text."""
    lines: Ints
    log: Log
    delimiter: str = ","
    marks: Mapping[str, MarksSeen] = field(default_factory=dict)
    """By column, what the other files of the table's folder show of its decimal mark."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """By column, its name with its capitals."""

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Ints) -> Table:
        return self.remade({name: own.take(rows) for name, own in self.columns.items()}, rows)

    def remade(self, columns: dict[str, Codes], rows: Ints) -> Table:
        """Other columns, whose cells come from these rows."""
        return replace(self, columns=columns, lines=self.lines[rows])

    def column(self, name: str) -> Codes:
        return self.columns[name] if name in self.columns else Codes.constant("", len(self))

    def refuse(self, rows: Mask, message: str, shown: str | None = None) -> None:
        """Log an error for some rows, showing their cell in the column `shown`."""
        found = np.flatnonzero(rows)
        self.log.each(
            "error",
            self.source,
            message,
            self.lines[found],
            lambda n: f"{shown} {quote(self.column(shown)[found[n]])}" if shown else "",
        )

    def numbers(self, name: str) -> Floats:
        """NaN for a blank cell. Any other cell that is no number is logged as an error."""
        if name not in self.columns:
            return np.broadcast_to(np.nan, len(self))
        return self.numbers_by_code(name)[self.columns[name].codes]

    def marks_seen(self, name: str) -> MarksSeen:
        return MarksSeen.of(self.column(name).values) + self.marks.get(name, MarksSeen())

    def numbers_by_code(self, name: str) -> Floats:
        """The number for each distinct value of a column, whose decimal mark is decided once.

        A cell that stays unclear, or is no number, is logged as an error.
        """
        column = self.column(name)
        decimal = self.marks_seen(name).decimal(self.delimiter)
        values = np.array([parse_number(value, decimal) for value in column.values])
        wrong = np.isnan(values)[column.codes] & ~column.equals("")
        if wrong.any():
            unclear = column.where(lambda value: may_be_thousands(value, decimal))
            self.refuse(unclear, "may be decimals or thousands; use no thousands separator", name)
            self.refuse(wrong & ~unclear, "not a number; write it in digits", name)
        return np.asarray(values, dtype=np.float64)


def declared_delimiter(line: str) -> str | None:
    """The sign in a line such as `sep=;`, which tells Excel how to split the lines below."""
    return match[1] if (match := _SEP_LINE.fullmatch(line.rstrip("\n"))) else None


def find_header(data: bytes, is_header: HeaderTest) -> Header | None:
    """The first line whose cells pass the test. A title may stand above it."""
    declared = ""
    head = io.BytesIO(data := data[:1_000_000])
    for number, raw in enumerate(islice(head, _TITLE_LINES), 1):
        line = raw.decode(errors="replace").rstrip("\n")
        declared = declared or declared_delimiter(line) or ""
        for delimiter in (*declared, *sorted(_DELIMITERS, key=line.count, reverse=True)):
            try:
                cells, breaks = _first_row(line, data[head.tell() :], delimiter)
            except csv.Error:
                continue
            header = replace(Header.of(cells, number, delimiter), breaks=breaks)
            if is_header(set(header.names)):
                return header
    return None


def _first_row(line: str, below: bytes, delimiter: str) -> tuple[list[str], int]:
    """A row's cells, and the line breaks in them. A quote that is never closed is a stray."""
    lines = chain([line + "\n"], (own.decode(errors="replace") for own in io.BytesIO(below)))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num - 1
    except csv.Error:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []), 0


def rows_by_line(data: bytes, header: Header) -> Iterator[dict[str, str]]:
    """The cells of each line below the header, by column. Empty for a line that is no full row."""
    for line in islice(io.BytesIO(data), header.last_line, None):
        rows = csv.reader(
            [line.decode()], delimiter=header.delimiter, skipinitialspace=True, strict=True
        )
        try:
            yield dict(zip(header.names, map(str.strip, next(rows, [])), strict=True))
        except (csv.Error, ValueError):
            yield {}


def read_table(
    source: str, data: bytes, header: Header, log: Log, of_cells: Log | None = None
) -> Table:
    """`of_cells` takes what is said of cells and columns, and leaves `log` the damaged rows."""
    check_line_lengths(source, data)
    stream = io.BytesIO(data)
    for number, raw in enumerate(islice(stream, header.last_line), 1):
        title = raw.decode().strip(f'{header.delimiter}" \n')
        if number < header.line and title and not declared_delimiter(raw.decode()):
            log.warn(source, "line above the header is skipped", number, quote(title))
    body = stream.tell()
    columns, lines = _read_regular(data, body, header) or _read_any(source, data, body, header, log)
    return tidy_table(source, header, columns, lines, of_cells or log)


def rows_as_written(source: str, data: bytes, header: Header) -> dict[int, str]:
    """The text of every row, even a blank one or a title, by its first line."""
    lines = data.decode().removesuffix("\n").split("\n")
    body = len("\n".join(lines[: header.last_line]).encode()) + 1
    if data.find(b'"', body) < 0 or _read_regular(data, body, header):
        if not header.breaks:
            return dict(enumerate(lines, 1))
        below = list(range(header.last_line + 1, len(lines) + 1))
    else:
        below = [n for n, _ in _records(source, data[body:].decode().removesuffix("\n"), header)]
    starts = [*range(1, header.line + 1), *below, len(lines) + 1]
    return {start: "\n".join(lines[start - 1 : end - 1]) for start, end in pairwise(starts)}


def frame_table(source: str, frame: pd.DataFrame, log: Log, header: Header | None = None) -> Table:
    """A DataFrame's rows are numbered from 1 in place of lines."""
    import pandas as pd

    columns = []
    for position, name in enumerate(frame.columns):
        try:
            codes, values = pd.factorize(frame.iloc[:, position])
        except TypeError:
            raise InputError(
                f"column {name!r} holds lists or sets; give one row to each of their members",
                source,
            ) from None
        texts = [*map(_cell_text, values.tolist()), ""]
        columns.append(Codes(Codes.of(texts).codes[codes], list(dict.fromkeys(texts))))
    header = header or Header.of(frame.columns)
    return tidy_table(source, header, columns, np.arange(1, len(frame) + 1), log)


def _cell_text(value: Any) -> str:
    """pandas turns whole numbers into floats as soon as one is missing."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _title(cell: str) -> str:
    title = nfc(cell).strip()
    return "" if re.fullmatch(r"(?i)unnamed: \d+", title) else title


def unquote(cell: str) -> str:
    """Quotes in a TSV cell are data, unless they wrap it as a spreadsheet's do."""
    return match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell


def _read_regular(data: bytes, body: int, header: Header) -> tuple[list[Codes], Ints] | None:
    """The fast way, for a table with one full row on each line. None for any other table."""
    import pyarrow as pa
    import pyarrow.csv as arrow_csv

    from roughevalkit.files.arrow import dictionary_codes

    quoting = header.delimiter != "\t" and data.find(b'"', body) >= 0
    if quoting and (data.count(b'"', body) % 2 or f'{header.delimiter} "'.encode() in data):
        return None
    names = [str(position) for position in range(len(header.names))]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(memoryview(data)[body:]),
            arrow_csv.ReadOptions(
                column_names=names, use_threads=False, block_size=2 * LONGEST_LINE
            ),
            arrow_csv.ParseOptions(
                delimiter=header.delimiter, quote_char='"' if quoting else False
            ),
            arrow_csv.ConvertOptions(
                # A column of plain strings holds only 2 GiB of text.
                column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.large_string())),
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    lines = np.arange(header.last_line + 1, header.last_line + 1 + table.num_rows)
    if data.count(b"\n", body, -1) + (len(data) > body) != table.num_rows:
        ends = np.flatnonzero(np.frombuffer(data, np.uint8, offset=body) == ord("\n"))
        lengths = np.diff(ends, prepend=-1, append=len(data) - body)
        lines = header.last_line + 1 + np.flatnonzero(lengths > 1)
    if len(lines) != table.num_rows:
        return None
    columns = [dictionary_codes(column.chunks, np.int32) for column in table.columns]
    del table
    pa.default_memory_pool().release_unused()
    if header.delimiter == "\t" and data.find(b'"', body) >= 0:
        columns = [column.map(unquote) for column in columns]
    return columns, lines


def _read_any(
    source: str, data: bytes, body: int, header: Header, log: Log
) -> tuple[list[Codes], Ints]:
    """The slow way, for rows that are too short or too long, or that run over several lines."""
    width = len(header.names)
    rows, lines = [], []
    for line, cells in _records(source, data[body:].decode(), header):
        if not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[width:])):
            message = f"the header has {width}; quote any cell that holds {header.delimiter!r}"
            log.error(source, message, line, f"{len(cells)} cells")
            continue
        if any("\n" in cell and header.delimiter in cell for cell in cells):
            message = "quoted cell runs over lines that look like rows; check for a stray quote"
            log.warn(source, message, line)
        if any(header.names[len(cells) :]):
            log.warn(source, "row is shorter than the header; the rest is taken as blank", line)
        rows.append(cells[:width] + [""] * (width - len(cells)))
        lines.append(line)
    return [Codes.of(row[position] for row in rows) for position in range(width)], ints(lines)


def _records(source: str, text: str, header: Header) -> list[_Record]:
    if header.delimiter != "\t":
        return _quoted_records(source, text, header)
    plain = list(enumerate((row.split("\t") for row in text.split("\n")), header.last_line + 1))

    def are_full(records: list[_Record]) -> bool:
        return all(len(cells) == len(header.names) for _, cells in records if any(cells))

    # In TSV a quote is usually data, as in the token `"`. It is read as quoting a tab or a line
    # break only if that, and not the plain reading, gives every row the header's width.
    if '"' in text and not are_full(plain):
        with contextlib.suppress(InputError):
            if are_full(quoted := _quoted_records(source, text, header)):
                return quoted
    return [(line, list(map(unquote, cells))) for line, cells in plain] if '"' in text else plain


def _quoted_records(source: str, text: str, header: Header) -> list[_Record]:
    stream = io.StringIO(text, newline="\n")
    reader = csv.reader(stream, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    line = header.last_line + 1
    records = []
    # The limit is the whole process's, so restoring it could cut short another thread's cell.
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    try:
        for cells in reader:
            records.append((line, cells))
            line = header.last_line + 1 + reader.line_num
    except csv.Error as fault:
        raise InputError(
            f'broken quoting ({fault}); close the quote, and write a quote in a cell as ""',
            source,
            line,
        ) from None
    return records


def tidy_table(source: str, header: Header, columns: list[Codes], lines: Ints, log: Log) -> Table:
    """Name the columns, trim the cells, and drop the empty rows and the unnamed columns."""
    names, line = header.names, header.line or None
    named: dict[str, Codes] = {}
    for position, (name, column) in enumerate(zip(names, columns, strict=True), 1):
        if name in named:
            raise InputError(f"two columns are named {quote(name)}; rename one", source, line)
        trimmed = column.map(str.strip)
        if not name:
            if any(trimmed.used()):
                log.warn(source, "column with no name is ignored", line, f"column {position}")
            continue
        if trimmed is not column:
            padded = column.where(lambda cell: cell.strip() not in ("", cell))
            message = f"spaces around a cell of {quote(name)} are dropped"
            log.each("warning", source, message, lines[padded])
        named[name] = trimmed if "".join(trimmed.values).isascii() else trimmed.map(nfc)
    blank = _rows_where(named, len(lines), lambda _, column: column.equals(""))
    # Files joined with `cat` carry their headers along.
    written = dict(zip(names, header.written, strict=True))
    headers = _rows_where(
        named, len(lines), lambda name, column: column.where(lambda x: x.lower() == written[name])
    )
    headers &= ~blank
    log.each("warning", source, "repeated header is skipped", lines[headers])
    dropped = blank | headers
    kept = np.flatnonzero(~dropped) if dropped.any() else slice(None)
    tidy = {name: column.take(kept) for name, column in named.items()}
    titles = dict(zip(names, header.titles, strict=True))
    return Table(source, tidy, lines[kept], log, header.delimiter, titles=titles)


def _rows_where(columns: dict[str, Codes], size: int, test: Callable[[str, Codes], Mask]) -> Mask:
    """The rows that pass a test in every column."""
    rows = np.ones(size, dtype=bool)
    # Columns of few values are the quickest to rule every row out.
    for name, column in sorted(columns.items(), key=lambda pair: len(pair[1].values)):
        if rows.any():
            rows &= test(name, column)
    return rows
