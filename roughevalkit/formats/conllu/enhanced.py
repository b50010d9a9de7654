"""The edges of the enhanced graph. DEPS lists those into a word, as in `2:nsubj|4:nsubj:xsubj`."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import (
    Ints,
    Mask,
    ints,
    marked,
    number_rows,
    offsets,
    owners,
    ranges,
    rank_in_group,
)
from roughevalkit.formats.conllu import keys
from roughevalkit.formats.conllu.cells import ROOT
from roughevalkit.formats.conllu.needs import ENHANCED_LAYERS
from roughevalkit.formats.conllu.rows import Rows
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, quote

_EDGE = re.compile(r" *\+?([0-9]{1,9})(\.[0-9]{1,9})?:(.+)")


@dataclass(frozen=True, eq=False)
class Edges:
    """One row per edge between two words, or from the root."""

    word: Ints
    head: Ints
    """Rows of words. A head may be ROOT."""
    labels: dict[str, Codes]
    occurrences: dict[str, Codes]
    """By layer. Blank for the first of a word's equal edges, then 2, 3 and so on. That makes each
    an item of its own, which the other side matches only if it has the edge as often."""


def read_edges(rows: Rows, options: ReadOptions) -> Edges:
    """A treebank has few distinct cells, so each is parsed once and then spread over its words."""
    cells, log = rows.cells["deps"], rows.log.if_compared(ENHANCED_LAYERS)
    parsed = [[] if text in ("_", "") else text.split("|") for text in cells.values]
    matches = [list(map(_EDGE.fullmatch, own)) for own in parsed]
    kept = [[(int(x[1]), x[3]) for x in own if x and not x[2]] for own in matches]
    sizes = ints(list(map(len, kept)))
    cell, of_word = owners(sizes), sizes[cells.codes]
    word, edge = owners(of_word), ranges(offsets(sizes)[cells.codes], of_word)
    position = ints([head - 1 for own in kept for head, _ in own])

    head, entry = position[edge], rows.entry[word]
    is_outside = head >= np.diff(rows.first_words)[entry]
    is_malformed = ~np.array(list(map(all, matches)))[cells.codes]
    _refuse(rows, is_malformed | marked(len(rows), word[is_outside]), log)
    under_empty_node = np.array([any(x and x[2] for x in own) for own in matches])[cells.codes]
    log.each(
        "warning",
        rows.source,
        "like the official scorer, elas and eulas leave out empty nodes and their edges",
        np.union1d(rows.empty_node_line, rows.line[under_empty_node]),
        layers=ENHANCED_LAYERS,
    )
    if is_outside.any():
        word, edge, head, entry = (own[~is_outside] for own in (word, edge, head, entry))

    written = Codes.of(label for own in kept for _, label in own)
    whole = written.map(lambda label: keys.path(label, options))
    labels = {"elas": whole, "eulas": whole.map(keys.without_subtypes)}
    return Edges(
        word,
        np.where(head == ROOT, ROOT, head + rows.first_words[entry]),
        {name: own.take(edge) for name, own in labels.items()},
        {name: _occurrences(cell, position, own.codes, edge) for name, own in labels.items()},
    )


def _occurrences(cell: Ints, head: Ints, label: Ints, edge: Ints) -> Codes:
    """The first three columns go by the edges of the distinct cells, of which `edge` picks."""
    rank = rank_in_group(number_rows(cell, head, label)[0])
    if not rank.any():
        return Codes.constant("", len(edge))
    return Codes(rank[edge], ["", *map(str, range(2, rank.max() + 2))])


def _refuse(rows: Rows, is_wrong: Mask, log: Log) -> None:
    cells = rows.cells["deps"].take(is_wrong)
    log.each(
        "error",
        rows.source,
        "elas and eulas need _, or edges such as 2:nsubj|4:obj whose heads are 0 or in the same "
        "sentence; --layer scores the other layers without them",
        rows.line[is_wrong],
        lambda n: f"DEPS {quote(cells[n])}",
    )
