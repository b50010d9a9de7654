"""Writes rows in the manner of the first table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from roughevalkit.files.delimited import Header, Table, declared_delimiter
from roughevalkit.formats.table.cells import cell_text, split_row, written_cell
from roughevalkit.formats.table.headers import NUMERIC
from roughevalkit.formats.table.rows import MARKS

Cells = dict[str, str]
"""By column."""


class Layout:
    """The columns, the delimiter, the quoting and the decimal mark of the output."""

    def __init__(
        self,
        header: Header,
        table: Table,
        rows: Mapping[int, str],
        delimiter: str,
        news: list[Cells],
        had_choices: bool,
    ) -> None:
        self._header, self._delimiter = header, delimiter
        filled_in = {name: None for cells in news for name, text in cells.items() if text}
        if all(cells.get("layer", "item") == "item" for cells in news):
            filled_in.pop("layer", None)
        if "start" in header.names and all(map(_is_one_word, news)):
            filled_in.pop("end", None)
        order = [
            "layer",
            "start",
            "end",
            *(name for name in filled_in if name not in MARKS),
            *MARKS,
        ]
        self._added = [n for n in dict.fromkeys(order) if n in filled_in and n not in header.names]
        self._names = [*header.names, *self._added]
        self._cleared = dict.fromkeys(MARKS if had_choices else (), "")
        dropped = () if "choice" in filled_in else self._cleared
        self._shown = [n for n, name in enumerate(self._names) if name not in dropped]
        # One quoted tab or line break makes every quote of a TSV file count.
        self._requotes = delimiter != header.delimiter or (
            delimiter == "\t" and any("\t" in x or "\n" in x for own in news for x in own.values())
        )
        self.changes_all = bool(self._added or self._cleared or self._requotes)
        has_commas = any(table.marks_seen(name).comma for name in NUMERIC)
        has_commas |= table.marks_seen("weight").decimal(delimiter) == ","
        self._decimal = "," if has_commas and delimiter == header.delimiter else "."
        model = self._split(rows[int(table.lines[0]) if len(table) else header.line])
        quoted = [
            x.startswith('"') and x[1:-1] == written_cell(self._text(x), header.delimiter)
            for x in model
        ]
        self._quoted = {name for name, own in zip(header.names, quoted, strict=False) if own}
        self._names_default_layer = "item" in table.column("layer").values or "layer" in self._added

    def _split(self, row: str) -> list[str]:
        return split_row(row, self._header.delimiter, len(self._header.names))

    def _text(self, cell: str) -> str:
        return cell_text(cell, self._header.delimiter)

    def _cells(self, row: str) -> list[str]:
        width = len(self._header.names)
        cells = self._split(row)[:width]
        if self._requotes:
            cells = [written_cell(self._text(cell), self._delimiter) for cell in cells]
        return cells + [""] * (len(self._names) - len(cells))

    def _joined(self, cells: list[str], changes: Cells) -> str:
        for name, text in changes.items():
            if name in self._names:
                own = text.replace(".", self._decimal) if name == "weight" else text
                is_quoted = bool(own) and name in self._quoted
                cells[self._names.index(name)] = written_cell(own, self._delimiter, is_quoted)
        return self._delimiter.join([cells[n] for n in self._shown])

    def row(self, row: str, changes: Cells) -> str:
        cells, own = self._cells(row), dict[str, str]()
        if self._delimiter != self._header.delimiter or "end" in self._added:
            texts = dict(zip(self._header.names, map(self._text, self._split(row)), strict=False))
            # What `1,500` means depends on the delimiter.
            own = {x: texts[x].strip().replace(",", ".") for x in NUMERIC if x in texts}
            if "end" in self._added and own.get("start"):
                own["end"] = str(int(float(own["start"])) + 1)
        if "layer" in self._added:
            own["layer"] = "item"
        return self._joined(cells, own | self._cleared | changes)

    def new_row(self, cells: Cells) -> str:
        if cells["layer"] == "item" and not self._names_default_layer:
            cells = cells | {"layer": ""}
        return self._joined([""] * len(self._names), cells)

    def other(self, row: str) -> str:
        """A header, or a row that is read as blank."""
        if not row.strip():
            return row
        cells = self._cells(row)
        if self._text(cells[self._names.index("label")]).strip():
            cells[len(self._header.names) :] = self._added
        return self._joined(cells, {})

    def title(self, row: str) -> Iterator[str]:
        if self._delimiter == self._header.delimiter:
            yield row
        elif not declared_delimiter(row):
            texts = map(self._text, self._split(row))
            yield self._delimiter.join(written_cell(text, self._delimiter) for text in texts)


def _is_one_word(cells: Cells) -> bool:
    return not cells.get("end") or int(cells["end"]) == int(cells["start"]) + 1
