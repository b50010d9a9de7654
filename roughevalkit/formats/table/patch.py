"""Writes the picks into the first table, and leaves the rest of it as it is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from roughevalkit.annotations import CERTAIN, Layer
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import Ints, filled, marked, number_rows, sort_rows
from roughevalkit.files.delimited import Header, Table, rows_as_written
from roughevalkit.formats.draft import Draft, Offers, Original, Part
from roughevalkit.formats.open_choices import Mark
from roughevalkit.formats.table.cells import DELIMITERS, extension, joined_rows
from roughevalkit.formats.table.layout import Cells, Layout
from roughevalkit.formats.table.rows import (
    empty_alternatives,
    labels_of,
    mark_cells,
    sentence_ids,
    table_marks,
    table_rows,
    warn_of_lost_sentences,
)
from roughevalkit.problems import Log


class Patch:
    """Rows are known by their first line."""

    def __init__(self, draft: Draft, original: Original, header: Header, table: Table) -> None:
        self._draft, self._original, self._header, self._table = draft, original, header, table
        self._rows = rows_as_written(table.source, original.data, header)
        self._end = int(table.lines.max(initial=header.line))
        self._is_kept = ~marked(max(self._rows) + 1, table.lines)
        self._changed = defaultdict[int, Cells](dict)
        self._before = defaultdict[int, list[Cells]](list)
        self._after = defaultdict[int, list[Cells]](list)
        self._had_choices = not table.column("choice").equals("").all()

    def add(self, part: Part, log: Log) -> None:
        is_own = part.contents.serial == self._original.contents.serial
        ids, named = sentence_ids(part), Counter[int]()
        last = part.contents.sentences.lines * is_own
        for own in part.own.values() if is_own else ():
            np.maximum.at(last, own.sentence, own.line)
            self._had_choices |= bool((own.alternative != CERTAIN).any())
        picks = {name: self._draft.picked(part, name) for name in part.layers}
        at_the_end: list[tuple[int, Cells]] = []
        for name, picked in picks.items():
            items, marks = picked.items, table_marks(part, picked, named, log)
            own = part.own[name] if is_own and name in part.own else items.emptied()
            new = self._keep(name, own, picked, marks)
            frame = table_rows(self._draft, part, name, picked, new, log).fillna("")
            added = defaultdict[int, list[Cells]](list)
            for row, *texts in frame.itertuples(name=None):
                cells = dict(zip(frame.columns, texts, strict=True))
                added[row].append(cells | (mark_cells(marks[row]) if row in marks else {}))
            for row, cells in empty_alternatives(marks, items.sentence).items():
                added[row].append(cells | {"layer": name})
            rows = np.array(sorted(added), dtype=np.int64)
            for row, line in zip(
                rows.tolist(), _neighbours(own, items.take(rows), last), strict=True
            ):
                sentence = int(items.sentence[row])
                for cells in added[row]:
                    cells["sentence"] = ids[sentence]
                    if line:
                        (self._after if line > 0 else self._before)[abs(line)].append(cells)
                    else:
                        at_the_end.append((sentence, cells))
        self._after[self._end] += (cells for _, cells in sorted(at_the_end, key=lambda x: x[0]))
        warn_of_lost_sentences(part, list(picks.values()), log)

    def _keep(self, name: str, own: Layer, picked: Offers, marks: Mapping[int, Mark]) -> Ints:
        """Keep the table's rows that hold picks. Gives the picks that it has no row for."""
        item, first = number_rows(*stack([own, picked.items]).identity())
        mine, theirs = item[: len(own)], item[len(own) :]
        is_certain = picked.items.alternative == CERTAIN
        # All the certain rows of an item stay, since they may differ in an ignored column.
        stays = (own.alternative == CERTAIN) & marked(len(first), theirs[is_certain])[mine]
        self._is_kept[own.line[stays]] = True
        spare = np.flatnonzero(~stays & marked(len(first), theirs)[mine])
        weight = np.append(own.alternatives.weight, np.inf)[own.alternative[spare]]
        lines = defaultdict[int, list[int]](list)
        for row in spare[np.argsort(-weight, kind="stable")][::-1].tolist():
            lines[int(mine[row])].append(int(own.line[row]))
        new = []
        for row in np.flatnonzero(~is_certain | ~marked(len(first), mine[stays])[theirs]).tolist():
            if not (free := lines.get(int(theirs[row]))):
                new.append(row)
                continue
            self._is_kept[line := free.pop()] = True
            if row in marks:
                self._changed[line] |= mark_cells(marks[row])
        if len(own) and self._original.options.label_map:
            self._rename(name)
        return np.array(new, dtype=np.int64)

    def _rename(self, layer: str) -> None:
        lines = self._original.contents.layers[layer].line
        old = self._table.column("label").take(np.searchsorted(self._table.lines, lines)).texts()
        new = labels_of(self._original, layer).texts()
        for line, before, after in zip(lines.tolist(), old, new, strict=True):
            if before != after:
                self._changed[line]["label"] = after

    def data(self) -> bytes:
        own, wanted = (extension(name) for name in (self._table.source, self._draft.name))
        delimiter = self._header.delimiter
        delimiter = DELIMITERS.get(wanted, delimiter) if wanted != own else delimiter
        data = joined_rows(self._lines(delimiter), delimiter, self._draft.name)
        return data if self._original.data.endswith(b"\n") else data[:-1]

    def _lines(self, delimiter: str) -> Iterator[str]:
        new = [cells for own in (self._before, self._after) for x in own.values() for cells in x]
        every = [*new, *self._changed.values()]
        layout = Layout(self._header, self._table, self._rows, delimiter, every, self._had_choices)
        is_kept, is_item = self._is_kept.tolist(), marked(len(self._is_kept), self._table.lines)
        for line, row in self._rows.items():
            if line in self._before:
                yield from map(layout.new_row, self._before[line])
            if line < self._header.line:
                yield from layout.title(row)
            elif is_kept[line] and not layout.changes_all and line not in self._changed:
                yield row
            elif is_kept[line]:
                yield (
                    layout.row(row, self._changed.get(line, {}))
                    if is_item[line]
                    else layout.other(row)
                )
            if line in self._after:
                yield from map(layout.new_row, self._after[line])


def _neighbours(own: Layer, new: Layer, last: Ints) -> list[int]:
    """For each new item, the line to follow, or the negated line to precede, or 0 for the end."""
    order = sort_rows(own.spans[0].start, own.line)
    following = np.searchsorted(own.spans[0].start[order], new.spans[0].start, side="right")
    sentence, line = (np.append(x[order], filled(1, -1)) for x in (own.sentence, own.line))
    found = np.where(sentence[following] == new.sentence, -line[following], last[new.sentence])
    found = np.where(sentence[following - 1] == new.sentence, line[following - 1], found)
    return list(found.tolist())
