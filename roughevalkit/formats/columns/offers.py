"""Gives a column its weighted or ranked tags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from math import inf

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import first_largest, ints, offsets, owners, ranges
from roughevalkit.formats.columns.cells import alternatives_in
from roughevalkit.formats.columns.column import Column, Offered, Written
from roughevalkit.formats.columns.notation import Notation
from roughevalkit.formats.columns.plain import tags_in_order
from roughevalkit.formats.columns.weights import (
    WeightedCell,
    ends_in_a_share,
    has_several_weights,
    weighted_cell,
)
from roughevalkit.options import ReadOptions
from roughevalkit.problems import quote


def with_offers(column: Column, offered: Offered, ranked: bool) -> Column:
    """The column with each token's top tag as its cell: the first, or the first of the heaviest."""
    size = len(column.lines)
    rows = first_largest(offered.token, offered.weight, size)
    if ranked:
        heaviest, rows = rows, np.searchsorted(offered.token, np.arange(size))
        message = "the first tag is not the heaviest, but is taken as the top one under --ranked"
        column.log.each("warning", column.source, message, column.lines[heaviest != rows])
    top = offered.tag.take(rows).sorted()
    return replace(column, codes=top.codes, cells=top.values, offered=offered)


def offers_in_cells(column: Column, notation: Notation, options: ReadOptions) -> Column:
    """The column with the weights or the order that its cells hold, if the options ask for them.

    A column with no weight at all, such as the reference's, is read as without `--weighted`.
    """
    if not column.offered:
        column = _read_cells(column, notation, options)
    if (offered := column.offered) and notation.scheme:
        rows = np.flatnonzero(offered.tag.where(lambda x: len(alternatives_in(x, options)) > 1))
        message = "holds alternatives where one tag must stand; give each its own weight or place"
        lines = column.lines[offered.token[rows]]
        column.log.each(
            "error", column.source, message, lines, lambda n: quote(offered.tag[rows[n]])
        )
        column.log.stop_on_error()
    return column


def _read_cells(column: Column, notation: Notation, options: ReadOptions) -> Column:
    if not options.weighted:
        _check_for_weights(column, options)
    if not (notation.is_weighted or options.ranked):
        return column
    written = [
        weighted_cell(cell, options.separator) if options.weighted else None
        for cell in column.cells
    ]
    cells = [
        own or _equally_weighted(cell, notation, options)
        for cell, own in zip(column.cells, written, strict=True)
    ]
    if not notation.is_weighted and all(len(cell.tags) <= 1 for cell in cells):
        return column
    _check_cells(column, cells, notation)
    _warn_of_whole_numbers(column, written)
    per_cell = ints([len(cell.tags) for cell in cells])
    sizes = per_cell[column.codes]
    rows = ranges(offsets(per_cell)[column.codes], sizes)
    weight = np.fromiter(chain.from_iterable(cell.weights for cell in cells), np.float64)[rows]
    tag = Codes.of(chain.from_iterable(cell.tags for cell in cells)).take(rows[weight > 0])
    offered = Offered(owners(sizes)[weight > 0], tag.sorted(), weight[weight > 0])
    return with_offers(column, offered, options.ranked)


def _equally_weighted(cell: Written, notation: Notation, options: ReadOptions) -> WeightedCell:
    if notation.scheme:
        tags = list(dict.fromkeys(alternatives_in(cell, options)))
    else:
        # Beside `A:0.9|B:0.1`, the bar of `A|B` must separate tags too.
        tags = tags_in_order(cell, options.separator or ("|" if notation.is_weighted else None))
    return WeightedCell(tags, [1.0] * len(tags))


def _check_cells(column: Column, cells: Sequence[WeightedCell], notation: Notation) -> None:
    def fault(cell: WeightedCell) -> str | None:
        if notation.name == "brackets":
            return "brackets take no alternatives or weights; write an n-best list" * (
                len(cell.tags) > 1
            )
        if len(cell.weights) < len(cell.tags):
            return (
                "only some tags have a weight; give each a number, as in B-PER:0.9|O:0.1, and if "
                "a tag holds a bar, name another --separator"
            )
        if not all(0 <= weight < inf for weight in cell.weights):
            return "a weight must be a finite number, and not negative"
        if not any(cell.weights):
            return "offers no tag; give at least one, with a weight above 0"
        if "" in cell.tags:
            return "a tag is blank; write one on each side of the separator"
        return "names a tag twice; give it one weight" * (len(set(cell.tags)) < len(cell.tags))

    faults = list(map(fault, cells))
    for message in filter(None, dict.fromkeys(faults)):
        column.report("error", message, column.tokens_with([own == message for own in faults]))
    column.log.stop_on_error()


def _warn_of_whole_numbers(column: Column, written: Sequence[WeightedCell | None]) -> None:
    """A reference with tags such as `ARG:1` is read under `--weighted` too."""
    found = list(filter(None, written))
    message = (
        "the number is read as a weight; if it is part of the tag, add a weight, as in ARG:2:1"
    )
    if not all(len(own.tags) == 1 and own.weights[0].is_integer() for own in found):
        column.log.rule_out(column.source, column.worded(message))
    elif None in written:
        column.report("warning", message, column.tokens_with(list(map(bool, written))))


def _check_for_weights(column: Column, options: ReadOptions) -> None:
    """Without `--weighted`, each weight would make a tag of its own."""
    if not any(":" in cell for cell in column.cells):
        return
    message = "seems to hold weights; give --weighted to read them"
    if not options.notation:
        several = [has_several_weights(cell, options.separator) for cell in column.cells]
        advice = ", or --notation if the numbers are part of the tags"
        column.report("error", message + advice, column.tokens_with(several)[:1])
        column.log.stop_on_error()
    doubtful = [
        ends_in_a_share(cell) or has_several_weights(cell, options.separator)
        for cell in column.cells
    ]
    column.report("warning", message, column.tokens_with(doubtful))
