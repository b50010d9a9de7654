"""Recomputes the figures on sentences drawn with replacement, with no second matching.

A sentence's outcomes are the counts that its resolutions can reach. They add up over sentences, so
a resample only changes how many times each sentence counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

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
)
from roughevalkit.campaigns.entries import Entry
from roughevalkit.measures import Measure
from roughevalkit.scoring.bounds import Space, value_at
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.tally import Tally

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


def draws(
    sentences: int, resamples: int, seed: int, batch: int, file: Ints | None = None
) -> Iterator[Ints]:
    """Batches of rows that say how often each sentence is drawn.

    Given each sentence's `file`, every file gets as many draws from its own sentences as it has.
    """
    rng = np.random.default_rng(seed)
    if file is not None:
        order, sizes = np.argsort(file, kind="stable"), count(file, 0)
        first, size = offsets(sizes)[file], sizes[file]

    def draw() -> Ints:
        if file is None:
            return rng.integers(sentences, size=sentences)
        return order.take(first + rng.integers(size))

    for start in range(0, resamples, batch):
        yield np.stack([count(draw(), sentences) for _ in range(min(batch, resamples - start))])


class Reweigher:
    """One system's figures when each sentence counts some number of times.

    Given each sentence's `file`, they are the means of the files' figures.
    """

    def __init__(self, outcomes: Outcomes, measure: Measure, file: Ints | None = None) -> None:
        from scipy.sparse import csr_array

        self._outcomes, self._measure, self._is_mean = outcomes, measure, file is not None
        file = filled(outcomes.rows, 0) if file is None else file
        self._files = int(file.max(initial=0)) + 1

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
        means = (value_at(measure, fixed + mean) for mean in (expected, top))
        worst, best = space.worst(measure).value, space.best(measure).value
        found: Floats = np.stack([worst, *means, best, value_at(measure, pooled)], axis=1).clip(
            0, 1
        )
        if not self._is_mean:
            return found
        # As in `FileMeans`, a file counts if the reference has an item in it.
        counted = np.flatnonzero(pooled[:, Tally.REFERENCE])
        sums = add_up_steadily(counted // files, found[counted], len(weights))
        return sums / np.maximum(count(counted // files, len(weights)), 1)[:, None]


def resample(
    systems: Sequence[Outcomes],
    measure: Measure,
    resamples: int,
    seed: int,
    file: Ints | None = None,
) -> Iterator[Floats]:
    """Batches of figures, by system, resample and figure. All systems get the same draws.

    Given each sentence's `file`, sentences are drawn within each file, and the files are averaged.
    """
    reweighers = [Reweigher(outcomes, measure, file) for outcomes in systems]
    batch = max(_CELLS_PER_BATCH // max(own.cells for own in reweighers), 1)
    for weights in draws(systems[0].rows, resamples, seed, batch, file):
        yield np.stack([reweigher.figures(weights) for reweigher in reweighers])
