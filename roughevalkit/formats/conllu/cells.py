"""The values that each word offers in UPOS, HEAD and DEPREL, where a bar separates rivals."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes
from roughevalkit.annotations.layer import all_certain
from roughevalkit.arrays import Ints, filled, ints, offsets, owners, ranges
from roughevalkit.formats.conllu.rows import Rows
from roughevalkit.limits import MOST_ALTERNATIVES

_HEAD = re.compile(r" *\+?([0-9]{1,9}) *")
ROOT, NO_HEAD, _BAD_HEAD = -1, -2, -3


@dataclass(frozen=True, eq=False)
class Offers:
    """One row per word, or per alternative where a word has several."""

    word: Ints | slice
    alternative: Ints
    alternatives: Alternatives
    values: dict[str, Codes]


def offers(rows: Rows, *columns: str) -> Offers:
    """The values of the columns, paired by position. A single value goes with all."""
    cells = {name: rows.cells[name] for name in columns}
    if not any("|" in value for column in cells.values() for value in column.used()):
        return Offers(slice(None), all_certain(len(rows)), Alternatives.none(), cells)
    sizes = {name: c.numbers(lambda value: value.count("|") + 1) for name, c in cells.items()}
    most: Ints = np.maximum.reduce(list(sizes.values()))
    for name, column in cells.items():
        for wrong, message in (
            (
                (sizes[name] > 1) & (sizes[name] < most),
                "give HEAD and DEPREL as many values, or one",
            ),
            (column.where(lambda cell: "|" in cell and "" in cell.split("|")), "a value is blank"),
            (sizes[name] > MOST_ALTERNATIVES, f"over {MOST_ALTERNATIVES:,} values, the limit"),
        ):
            rows.refuse(np.flatnonzero(wrong), message, name)
    rows.log.stop_on_error()

    word, rank = owners(most), ranges(0, most)
    values = {}
    for name, column in cells.items():
        parts = [value.split("|") for value in column.values]
        first = offsets(ints(list(map(len, parts))))[column.codes]
        every = Codes.of(part for own in parts for part in own)
        values[name] = every.take(first[word] + np.minimum(rank, sizes[name][word] - 1))
    is_open = most[word] > 1
    alternative = filled(len(word), CERTAIN)
    alternative[is_open] = np.arange(is_open.sum())
    choice = owners(most[most > 1])
    return Offers(word, alternative, Alternatives(choice, np.ones(len(choice))), values)


def heads(rows: Rows, arcs: Offers) -> Ints:
    """For each arc, the row of its head word, or ROOT, or NO_HEAD."""
    head = arcs.values["head"].numbers(parse_head)
    entry = rows.entry[arcs.word]
    outside = (head == _BAD_HEAD) | (head >= np.diff(rows.first_words)[entry])
    words = np.arange(len(rows))[arcs.word]
    rows.refuse(np.unique(words[outside]), "give 0 or a word of the same sentence", "head")
    rows.log.stop_on_error()
    return np.where(head < 0, head, head + rows.first_words[entry])


def parse_head(text: str) -> int:
    """The position of the head in its sentence, from 0, or ROOT, or NO_HEAD."""
    if match := _HEAD.fullmatch(text):
        return int(match[1]) - 1
    return NO_HEAD if text == "_" else _BAD_HEAD
