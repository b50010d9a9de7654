"""Recomputes the figures on sentences drawn with replacement, with no second matching.

A sentence's outcomes are the counts that its resolutions can reach. They add up over sentences, so
a resample only changes how many times each sentence counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    add_up_steadily,
    count,
    filled,
    ints,
    joined,
    number_rows,
    offsets,
    owners,
    ranges,
)
from roughevalkit.campaigns.entries import Entry
from roughevalkit.measures import Measure
from roughevalkit.scoring.bounds import Space, value_at
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.tally import Tally

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FIGURES = ("worst", "expected", "top", "best", "pooled")
_CELLS_PER_BATCH = 500_000
"""A batch holds several arrays of this size at once. The size does not change any figure."""


def by_sentence(entries: Sequence[Entry], sizes: Mapping[str, int]) -> list[Outcomes]:
    """Every system's outcomes on the same rows, so that one draw of rows serves them all.

    There is a row for each sentence of the reference, whose files have `sizes` sentences, and then
    for each sentence that only some system has.
    """
    extra = _extra_sentences(entries)
    first = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
    extra_row = {key: sum(sizes.values()) + n for n, key in enumerate(extra)}
    found = []
    for entry in entries:
        rows = []
        for file, own in entry.files.items():
            rows.append(first[file] + np.arange(sizes[file]))
            rows.append(ints([extra_row[file, name] for name in own.extra_ids]))
        together = Outcomes.concat([own.outcomes for own in entry.files.values()])
        found.append(together.regroup(joined(rows), sum(sizes.values()) + len(extra)))
    return found


def files_of_rows(entries: Sequence[Entry], sizes: Mapping[str, int]) -> Ints:
    """The number of the file that each row of `by_sentence` lies in."""
    number = {file: n for n, file in enumerate(sizes)}
    extra = ints([number[file] for file, _ in _extra_sentences(entries)])
    return joined([owners(ints(list(sizes.values()))), extra])


def _extra_sentences(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    return sorted(
        {(f, name) for x in entries for f, own in x.files.items() for name in own.extra_ids}
    )


def batch_size(cells: int) -> int:
    """How many resamples to take at once, if each needs arrays of that many cells."""
    return max(_CELLS_PER_BATCH // max(cells, 1), 1)


def draws(
    sentences: int,
    resamples: int,
    seed: int | np.random.Generator,
    batch: int,
    file: Ints | None = None,
) -> Iterator[Ints]:
    """Batches of rows that say how often each sentence is drawn.

    Given each sentence's `file`, every file gets as many draws from its own sentences as it has.
    """
    rng = np.random.default_rng(seed)
    if file is not None:
        order, sizes = np.argsort(file, kind="stable"), count(file, 0)
        first, size = offsets(sizes)[file], sizes[file]

    for start in range(0, resamples, batch):
        shape = min(batch, resamples - start), sentences
        if file is None:
            drawn = rng.integers(sentences, size=shape)
        else:
            drawn = order.take(first + rng.integers(size, size=shape))
        drawn += sentences * np.arange(len(drawn))[:, None]
        yield count(drawn.ravel(), drawn.size).reshape(shape)


class Reweigher:
    """One system's figures when each sentence counts some number of times.

    Given each sentence's `file`, they are the means of the files' figures.
    """

    def __init__(self, outcomes: Outcomes, measure: Measure, file: Ints | None = None) -> None:
        from scipy.sparse import csr_array

        self._outcomes, self._measure, self._is_mean = outcomes, measure, file is not None
        file = filled(outcomes.rows, 0) if file is None else file
        self._file, self._files = file, int(file.max(initial=0)) + 1
        # The measure's whole coefficients can be huge, and only their proportions matter here.
        ratio = np.array([measure.numerator, measure.denominator], dtype=np.float64)
        self._ratio = ratio / abs(ratio[:, :3]).max()

        def by_file(*tables: np.ndarray) -> csr_array:
            """Times the sentences' weights, it gives each file's sums of the tables' columns."""
            table = np.hstack(tables)
            row, column = np.nonzero(table)
            place = file[row] * table.shape[1] + column, row
            size = self._files * table.shape[1], outcomes.rows
            return csr_array((table[row, column], place), shape=size)

        # Sparse products add in a fixed order, so that one seed gives the same digits anywhere.
        self._counts = by_file(outcomes.fixed, outcomes.tallies[:, : Tally.DECIDED])
        self._means = by_file(outcomes.expected, outcomes.top)
        entry, first = number_rows(file[outcomes.row], outcomes.shape)
        self._entry_file, self._entry_shape = file[outcomes.row[first]], outcomes.shape[first]
        self._times = csr_array(
            (outcomes.times, (entry, outcomes.row)), shape=(len(first), outcomes.rows)
        )
        listed = int(outcomes.shape_sizes[self._entry_shape].sum())
        self.cells = max(outcomes.rows, 4 * listed, 6 * self._files)
        """The size of the largest array that one row of weights needs."""

    def figures(self, weights: Ints) -> Floats:
        """A row of FIGURES for each row of `weights`, which says how often each sentence counts."""
        return self.linearised(weights, ())[0]

    def linearised(self, weights: Ints, wanted: Sequence[int]) -> tuple[Floats, list[Floats]]:
        """The `figures`, and for each `wanted` one the influence of each sentence in each resample.

        That is how far the figure moves when the sentence takes the place of an average one of its
        file, to first order. A bound moves as the score of the resolution that reaches it does.
        """
        columns, files = np.ascontiguousarray(weights.T), self._files
        # From here on, a row is one file in one resample.
        fixed, pooled = np.hsplit((self._counts @ columns).T.reshape(-1, 6), 2)
        expected, top = np.hsplit((self._means @ columns).T.reshape(-1, 6), 2)
        times = (self._times @ columns).T
        draw, entry = np.nonzero(times)
        # The same shapes in new rows. Only the fields that the bounds depend on are renewed.
        drawn = replace(
            self._outcomes,
            fixed=fixed,
            row=draw * files + self._entry_file[entry],
            shape=self._entry_shape[entry],
            times=times[draw, entry],
        )
        space, measure = Space.of(drawn), self._measure
        worst, best = space.worst(measure), space.best(measure)
        totals = worst.counts, fixed + expected, fixed + top, best.counts, pooled
        means = (value_at(measure, own) for own in totals[1:3])
        found: Floats = np.stack([worst.value, *means, best.value, value_at(measure, pooled)], 1)
        found = found.clip(0, 1)
        # As in `FileMeans`, a file counts if the reference has an item in it.
        is_counted = (pooled[:, Tally.REFERENCE] > 0) | (not self._is_mean)
        counted = np.flatnonzero(is_counted)
        counted_files = np.maximum(count(counted // files, len(weights)), 1)

        def influence(figure: int) -> Floats:
            name = FIGURES[figure]
            slope = self._slope(totals[figure], found[:, figure])
            slope *= (is_counted / np.repeat(counted_files, files))[:, None]

            def spread(table: csr_array, half: int) -> Floats:
                """The slope times each sentence's counts, in one half of a table's columns."""
                padded = np.zeros((len(slope), 2, 3))
                padded[:, half] = slope
                return np.asarray(table.T @ padded.reshape(len(weights), -1).T)

            moved = spread(self._counts, int(name == "pooled"))
            if name in ("expected", "top"):
                moved += spread(self._means, int(name == "top"))
            elif name != "pooled" and len(entry):
                taken = (worst if name == "worst" else best).taken
                sizes = drawn.shape_sizes
                members = ranges(offsets(sizes)[drawn.shape], sizes[drawn.shape])
                by_entry = np.zeros(times.shape[::-1])
                by_entry[entry, draw] = (drawn.shape_counts[members[taken]] * slope[drawn.row]).sum(
                    1
                )
                moved += self._times.T @ by_entry
            in_all = (slope * totals[figure]).sum(axis=1).reshape(-1, files)
            average = in_all / np.maximum(count(self._file, files), 1)
            return np.asarray(moved.T - average[:, self._file])

        influences = list(map(influence, wanted))
        if self._is_mean:
            sums = add_up_steadily(counted // files, found[counted], len(weights))
            found = sums / counted_files[:, None]
        return found, influences

    def _slope(self, counts: Floats | Ints, value: Floats) -> Floats:
        """The gradient of the measure N/D in the counts, which is (N' - value * D') / D."""
        above, below = self._ratio
        denominator = (counts * below[:3]).sum(axis=1) + below[3]
        denominator[denominator == 0] = np.inf
        return np.asarray((above[:3] - value[:, None] * below[:3]) / denominator[:, None])

    def shares(self, order_by: str) -> Floats:
        """By sentence, what it adds above and below the measure's fraction bar.

        By "bounds", a row has the least and the most of both.
        """
        own, ratio = self._outcomes, self._ratio[:, :3].T
        if order_by == "pooled":
            return np.asarray(own.tallies[:, : Tally.DECIDED] @ ratio)
        if order_by != "bounds":
            return np.asarray(
                (own.fixed + (own.top if order_by == "top" else own.expected)) @ ratio
            )
        ends = [own.fixed @ ratio, own.fixed @ ratio]
        for end, extreme in zip(ends, (np.minimum, np.maximum), strict=True):
            by_shape = extreme.reduceat(own.shape_counts @ ratio, offsets(own.shape_sizes)[:-1])
            np.add.at(end, own.row, by_shape[own.shape] * own.times[:, None])
        return np.hstack(ends)
