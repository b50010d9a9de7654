"""The cells that the picks change in a lender's lines."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import numpy as np

from roughevalkit.annotations import CERTAIN, Contents, Spans
from roughevalkit.arrays import Index, count, filled, marked, number_rows, offsets
from roughevalkit.formats.conllu.cells import NO_HEAD, ROOT
from roughevalkit.formats.conllu.mending.run import Mended
from roughevalkit.formats.conllu.words import Treebank
from roughevalkit.formats.conllu.writing.sheet import Cells, Sheet
from roughevalkit.formats.conllu.writing.spelling import COLUMNS, head_cell, spelled
from roughevalkit.formats.draft import Offers

Changes = dict[int, Cells]
"""By line."""
NO_ITEM = -1


@dataclass(frozen=True, eq=False)
class OpenChoice:
    layer: str
    weights: Sequence[float]
    rows: Mapping[int, Sequence[int]]
    """By word and alternative, the row of the item, or NO_ITEM. Equal items have one row."""

    @property
    def spans_words(self) -> bool:
        """Whether its alternatives differ in more than one word."""
        return sum(len(set(own)) > 1 for own in self.rows.values()) > 1


class Patch:
    def __init__(self, part: Mended, sheet_of: Callable[[int], Sheet]) -> None:
        self._part, self._sheet_of = part, sheet_of
        self._sheet, self._entries = sheet_of(part.contents.serial), part.entries
        self._rows = rows = self._sheet.rows
        self._words = part.entries.words
        self._first_word = rows.first_words[part.entries.taken]

    def closed(self) -> Changes:
        """For the items that are in no choice."""
        part, rows, entries = self._part, self._rows, self._entries
        sentence = entries.sentence[rows.entry]
        is_taken = entries.taken[sentence] == rows.entry
        is_patched = part.written[sentence] & (is_taken | part.keeps_list[sentence])
        is_patched &= entries.is_written[entries.word]
        changes: Changes = {}
        for layer, offers in part.layers.items():
            items = offers.items
            is_certain, word = items.alternative == CERTAIN, items.spans[0].start
            row = filled(len(entries.is_written), NO_ITEM)
            row[word[is_certain]] = np.flatnonzero(is_certain)
            row = row[entries.word]
            line_here = items.line - self._sheet.lines_before
            own_line = np.where(offers.file == part.contents.serial, line_here, 0)
            is_as_written = np.append(own_line, 0)[row] == rows.line
            for name in {"upos": ["upos"], "las": ["head", "deprel"]}.get(layer, []):
                is_as_written &= ~rows.cells[name].where(lambda cell: "|" in cell)
            is_open = marked(len(entries.is_written), word[~is_certain])[entries.word]
            is_as_written |= (row == NO_ITEM) & (layer != "las" or rows.cells["head"].equals("_"))
            wanted = is_patched & ~is_as_written & ~is_open
            for line, own in zip(rows.line[wanted].tolist(), row[wanted].tolist(), strict=True):
                changes.setdefault(line, {}).update(self._cells(layer, line, [own]))
        return changes

    def open_choices(self) -> dict[int, list[OpenChoice]]:
        """By sentence, but not those of a list that is kept as it is."""
        found: dict[int, list[OpenChoice]] = {}
        for layer, offers in self._part.layers.items():
            for sentence, choice in _open_choices(layer, offers):
                if not self._part.keeps_list[sentence]:
                    found.setdefault(sentence, []).append(choice)
        return found

    def changes(self, choice: OpenChoice, alternatives: Iterable[int]) -> Changes:
        """For some alternatives of a choice, with bars where they differ."""
        wanted, words, found = list(alternatives), self._words, {}
        for word, rows in choice.rows.items():
            line = int(
                self._rows.line[self._first_word[words.sentence[word]] + words.position[word]]
            )
            found[line] = self._cells(choice.layer, line, [rows[n] for n in wanted])
        return found

    def _cells(self, layer: str, line: int, rows: Sequence[int]) -> Cells:
        own = self._sheet.cells(line)
        rivals = dict.fromkeys(self._value(layer, own, row) for row in rows)
        heads, labels = [head_cell(head) for head, _ in rivals], [label for _, label in rivals]
        cells = {COLUMNS[layer]: _with_bars(labels)}
        return cells | {"HEAD": _with_bars(heads)} if layer == "las" else cells

    def _value(self, layer: str, own: Cells, row: int) -> tuple[int, str]:
        """As the line to be written has the item, or else as the first file that has it does."""
        if row == NO_ITEM:
            return NO_HEAD, "_"
        offers = self._part.layers[layer]
        label = offers.items.label[row]
        head = _head(self._part.contents, offers.items.spans[1:], row)
        written = spelled(layer, own, head, label, self._sheet)
        if written is None:
            giver = self._sheet_of(int(offers.file[row]))
            there = _head(giver.contents, giver.contents.layers[layer].spans[1:], offers.row[row])
            cells = giver.cells(int(offers.items.line[row]) - giver.lines_before)
            written = spelled(layer, cells, there, label, giver)
        return head, label if written is None else written


def _head(contents: Contents, heads: Sequence[Spans], row: int) -> int:
    """The position of an item's head. `heads` is empty for a tag."""
    if not heads:
        return NO_HEAD
    head = heads[0].start[row]
    return ROOT if head == ROOT else int(cast("Treebank", contents).words.position[head])


def _with_bars(rivals: Sequence[str]) -> str:
    return "|".join(rivals) if len(set(rivals)) > 1 else rivals[0]


def _open_choices(layer: str, offers: Offers) -> Iterator[tuple[int, OpenChoice]]:
    items, known = offers.items, offers.items.alternatives
    rows = np.flatnonzero(items.alternative != CERTAIN)
    by_choice = Index(known.choice[items.alternative[rows]], known.choices)
    item, first_row = number_rows(*items.take(rows).identity())
    same_row = dict(zip(rows.tolist(), rows[first_row[item]].tolist(), strict=True))
    bounds = offsets(count(known.choice, 0)).tolist()
    for choice, (first, stop) in enumerate(pairwise(bounds)):
        own, by_word = rows[by_choice.rows_of(choice)], dict[int, list[int]]()
        for row in own.tolist():
            word = by_word.setdefault(int(items.spans[0].start[row]), [NO_ITEM] * (stop - first))
            word[items.alternative[row] - first] = same_row[row]
        weights = known.weight[first:stop].tolist()
        yield int(items.sentence[own[0]]), OpenChoice(layer, weights, by_word)
