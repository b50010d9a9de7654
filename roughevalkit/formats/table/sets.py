"""Several labels for one item: a cell that `--separator` splits, or several rows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN, UNPLACED, Alternatives, Codes, Layer
from roughevalkit.arrays import Ints, count, ints, marked, number_rows, offsets, owners, ranges
from roughevalkit.files.delimited import Table
from roughevalkit.options import ReadOptions
from roughevalkit.problems import quote


def split_cells(table: Table, separator: str | None) -> tuple[Table, Ints | None]:
    """A row for each label of a cell. Also gives each row's cell, if any was split."""
    label = table.column("label")
    if not separator or not any(separator in text for text in label.values):
        return table, None
    # A cell that is the sign alone is a label, as a comma is among tags.
    pieces = [
        list(dict.fromkeys(filter(None, map(str.strip, text.split(separator))))) or [text]
        for text in label.values
    ]
    sizes = ints(list(map(len, pieces)))
    per_cell = sizes[label.codes]
    message = "holds several labels, but is in a choice already; give each its own row"
    table.refuse((per_cell > 1) & ~table.column("choice").equals(""), message, "label")
    cell = owners(per_cell)
    labels = Codes.of(piece for own in pieces for piece in own)
    table = table.take(cell)
    label = labels.take(ranges(offsets(sizes)[label.codes], per_cell))
    return replace(table, columns=table.columns | {"label": label}), cell


def with_rivals(
    items: Layer, table: Table, unit: Ints, cell: Ints | None, options: ReadOptions, is_split: bool
) -> Layer:
    """The items of a table's rows, with each set of rivals made a choice.

    `unit` numbers the rows so that those of one annotator, sentence and layer share a number.
    """
    by_rows = options.sets == "rivals" or (is_split and options.sets is None)
    if options.sets == "all" or (cell is None and not by_rows):
        return items
    if cell is None and count(unit, 1).max() < 2:
        return items
    cell = np.arange(len(items)) if cell is None else cell
    together = (items.spans[0].start == UNPLACED) & by_rows
    group = np.where(together, unit, len(items) + cell)
    rows = np.flatnonzero(items.alternative == CERTAIN)
    rows = rows[count(group[rows], 0)[group[rows]] > 1]
    written = table.column("label").codes
    _, first = number_rows(group[rows], written[rows], *items.take(rows).identity())
    members = count(group[rows[first]], 0)
    # A row that is merely repeated has no rival.
    rows = rows[members[group[rows]] > 1]
    if not len(rows):
        return items
    member, first = number_rows(group[rows], written[rows], *items.take(rows).identity())
    # In the order in which they are written, since the first wins a tie.
    member, first = number_rows(group[rows], first[member])
    choice, _ = number_rows(group[rows[first]])
    if options.sets is None:
        _warn_of_several_rows(table, rows, choice[member], cell[rows])
    weight, loose = np.ones(len(first)), items.weight
    if loose is not None:
        weight = np.nan_to_num(loose[rows[first]], nan=1.0)
        loose = np.where(marked(len(items), rows), np.nan, loose)
    alternative = items.alternative.copy()
    alternative[rows] = len(items.alternatives) + member
    alternatives = items.alternatives.extended(Alternatives(choice, weight))
    return replace(items, alternative=alternative, alternatives=alternatives, weight=loose)


def _warn_of_several_rows(table: Table, rows: Ints, choice: Ints, cell: Ints) -> None:
    cells = count(choice[number_rows(choice, cell)[1]], 0)
    shown = np.sort(rows[number_rows(choice)[1]][cells > 1])
    table.log.each(
        "warning",
        table.source,
        "an annotator's several rows for one item are taken as rivals, of which one holds; pass "
        "--sets rivals, or --sets all if all hold",
        table.lines[shown],
        lambda n: quote(table.column("sentence")[shown[n]]),
    )
