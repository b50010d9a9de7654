"""All that is kept of a comparison: enough for bounds, breakdowns and resampling."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    add_up,
    add_up_steadily,
    count,
    filled,
    joined,
    number_rows,
    number_sequences,
    offsets,
    owners,
    ranges,
)
from roughevalkit.scoring.engine.components import Components

# With no more distinct outcomes than this, a set of them fits in the bits of one integer.
_FEW_OUTCOMES = 62


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Outcomes by row, where a row is a sentence, a label, a file or a whole corpus.

    A shape is a set of outcomes. Every choice between a right and a wrong tag has the shape
    {(1, 1, 0), (0, 1, 0)}. Millions of components have only a few shapes, so a row keeps just how
    many it has of each.
    """

    fixed: Ints
    expected: Floats
    top: Floats
    """By row: the counts that no choice changes, and the mean counts of the rest."""
    inexact: Ints
    """By row: the components that have outer bounds only."""
    tallies: Ints
    """By row, in the columns that `Tally` names."""

    shape_sizes: Ints
    shape_counts: Ints
    """The number of outcomes of each shape, and their (tp, h, r), one shape after the other."""

    row: Ints
    shape: Ints
    times: Ints
    """By entry: the row `row` has `times` components of the shape `shape`."""

    @classmethod
    def of(cls, fixed: Ints, parts: Components, tallies: Ints) -> Outcomes:
        """Reduce components to their shapes. Each group becomes a row."""
        rows = len(fixed)
        outcome, example = number_rows(*parts.counts.T)
        if 0 < len(example) <= _FEW_OUTCOMES:
            sets = np.bitwise_or.reduceat(1 << outcome, offsets(parts.sizes)[:-1])
            shape, first = number_rows(sets)
            owner, members = np.nonzero(sets[first, None] >> np.arange(len(example)) & 1)
            shape_sizes = count(owner, 0)
        else:
            component = owners(parts.sizes)
            _, distinct = number_rows(component, outcome)
            sizes = count(component[distinct], len(parts.sizes))
            shape, first = number_sequences(outcome[distinct], sizes)
            members = outcome[distinct[ranges(offsets(sizes)[first], sizes[first])]]
            shape_sizes = sizes[first]
        entry, first_entry = number_rows(parts.group, shape)
        return cls(
            fixed,
            add_up_steadily(parts.group, parts.expected, rows),
            add_up_steadily(parts.group, parts.top, rows),
            count(parts.group[~parts.exact], rows),
            tallies,
            shape_sizes,
            parts.counts[example[members]],
            parts.group[first_entry],
            shape[first_entry],
            count(entry, 0),
        )

    @classmethod
    def concat(cls, parts: Sequence[Outcomes]) -> Outcomes:
        """The rows of all parts, one after the other."""
        if len(parts) == 1:
            return parts[0]
        sizes = joined([part.shape_sizes for part in parts])
        counts = np.concatenate([part.shape_counts for part in parts])
        shape, first = number_sequences(number_rows(*counts.T)[0], sizes)
        rows_before = np.cumsum([0] + [part.rows for part in parts])
        shapes_before = np.cumsum([0] + [len(part.shape_sizes) for part in parts])
        return cls(
            np.concatenate([part.fixed for part in parts]),
            np.concatenate([part.expected for part in parts]),
            np.concatenate([part.top for part in parts]),
            joined([part.inexact for part in parts]),
            np.concatenate([part.tallies for part in parts]),
            sizes[first],
            counts[ranges(offsets(sizes)[first], sizes[first])],
            joined([part.row + n for part, n in zip(parts, rows_before, strict=False)]),
            shape[joined([part.shape + n for part, n in zip(parts, shapes_before, strict=False)])],
            joined([part.times for part in parts]),
        )

    @property
    def rows(self) -> int:
        return len(self.fixed)

    def regroup(self, new_row: Ints, rows: int) -> Outcomes:
        """Add rows together: each row n goes into the row `new_row[n]`, of `rows` in all."""
        entry, first = number_rows(new_row[self.row], self.shape)
        return Outcomes(
            add_up(new_row, self.fixed, rows),
            add_up_steadily(new_row, self.expected, rows),
            add_up_steadily(new_row, self.top, rows),
            add_up(new_row, self.inexact, rows),
            add_up(new_row, self.tallies, rows),
            self.shape_sizes,
            self.shape_counts,
            new_row[self.row[first]],
            self.shape[first],
            add_up(entry, self.times, len(first)),
        )

    def total(self) -> Outcomes:
        return self if self.rows == 1 else self.regroup(filled(self.rows, 0), 1)
