"""Recomputes the figures on sentences drawn with replacement, with no second matching.

A sentence's outcomes are the counts that its resolutions can reach. They add up over sentences, so
a resample only changes how many times each sentence counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    add_up_steadily,
    count,
    filled,
    ints,
    joined,
    marked,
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

FIGURES = ("worst", "expected", "top", "best", "pooled")
_THIN = 12
_CELLS_PER_BATCH = 2_000_000
"""A batch holds several arrays of this size at once. The size does not change any figure."""


def by_sentence(entries: Sequence[Entry], sizes: Mapping[str, int]) -> list[Outcomes]:
    """Every system's outcomes on the same rows, so that one draw of rows serves them all.

    There is a row for each sentence of the reference, whose files have `sizes` sentences, and then
    for each sentence that only some system has.
    """
    rows, size = sentence_rows(entries, sizes)
    return [
        Outcomes.concat([own.outcomes for own in entry.files.values()]).regroup(row, size)
        for entry, row in zip(entries, rows, strict=True)
    ]


def sentence_rows(entries: Sequence[Entry], sizes: Mapping[str, int]) -> tuple[list[Ints], int]:
    """For each system, the rows of its files' sentences in `by_sentence`. And the rows in all."""
    extra = _extra_sentences(entries)
    first = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
    extra_row = {key: sum(sizes.values()) + n for n, key in enumerate(extra)}
    found = []
    for entry in entries:
        rows = []
        for file, own in entry.files.items():
            rows.append(first[file] + np.arange(sizes[file]))
            rows.append(ints([extra_row[file, name] for name in own.extra_ids]))
        found.append(joined(rows))
    return found, sum(sizes.values()) + len(extra)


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


@dataclass(frozen=True, eq=False)
class Reweighed:
    """One system in a batch of resamples."""

    figures: Floats
    """A row of FIGURES for each resample."""
    values: Floats
    totals: tuple[Ints | Floats, ...]
    file_weight: Floats
    """By file in each resample: its FIGURES, the counts behind each, and its weight in the mean."""
    drawn: Outcomes
    entry: Ints
    taken: Mapping[str, Ints]
    """For each entry of `drawn`: its number in the `Reweigher`, and its outcome at each bound."""


def _product(table: Floats, columns: Floats) -> Floats:
    """`@` would start threads, which make so thin a product far slower on a busy machine."""
    return np.asarray(np.einsum("cs,sn->cn", table, columns))


class CommonTable:
    """The counts of many systems, of which each distinct row is summed once.

    All have the reference's counts, and with no choice the pooled counts are the fixed ones.
    """

    def __init__(self, systems: Sequence[Reweigher]) -> None:
        numbers: dict[bytes, int] = {}
        tables = [() if own.table is None else own.table for own in systems]
        self._rows = [
            ints([numbers.setdefault(x.tobytes(), len(numbers)) for x in own]) for own in tables
        ]
        self._distinct = np.array([np.frombuffer(row) for row in numbers])

    def sums(self, weights: Floats, among: Ints) -> Sequence[Floats | None]:
        """For some of the systems, what their `reweigh` takes."""
        if not len(self._distinct):
            return [None] * len(among)
        sums = np.empty((len(self._distinct), len(weights)))
        used = np.unique(joined([self._rows[n] for n in among]))
        table = self._distinct if len(used) == len(sums) else self._distinct[used]
        # For many rows, the library's product is several times faster, threads or not.
        sums[used] = table @ weights.T if len(used) > _THIN else _product(table, weights.T)
        return [sums[self._rows[n]] for n in among]


class Reweigher:
    """One system's figures when each sentence counts some number of times.

    Given each sentence's `file`, they are the means of the files' figures.
    """

    def __init__(self, outcomes: Outcomes, measure: Measure, file: Ints | None = None) -> None:
        from scipy.sparse import csr_array

        self._outcomes, self._measure, self._is_mean = outcomes, measure, file is not None
        file = filled(outcomes.rows, 0) if file is None else file
        self._files = int(file.max(initial=0)) + 1
        self._file_sizes = np.maximum(count(file, self._files), 1)
        # The measure's whole coefficients can be huge, and only their proportions matter here.
        ratio = np.array([measure.numerator, measure.denominator], dtype=np.float64)
        self._ratio = ratio / abs(ratio[:, :3]).max()

        def by_file(*tables: np.ndarray, is_whole: bool = True) -> csr_array | Floats:
            """Times the sentences' weights, it gives each file's sums of the tables' columns."""
            table = np.hstack(tables, dtype=np.float64)
            # Dense products are quicker. But only sparse ones add fractions in a fixed order, so
            # that one seed gives the same digits anywhere.
            if is_whole and self._files == 1:
                return np.ascontiguousarray(table.T)
            row, column = np.nonzero(table)
            place = file[row] * table.shape[1] + column, row
            size = self._files * table.shape[1], outcomes.rows
            return csr_array((table[row, column], place), shape=size)

        pooled, ones = outcomes.tallies[:, : Tally.DECIDED], np.ones((outcomes.rows, 1))
        self._counts = by_file(outcomes.fixed, pooled, ones)
        self.table = self._counts if isinstance(self._counts, np.ndarray) else None
        """Unless files are averaged: a row for each count, with a column for each sentence."""
        self.is_open = bool(len(outcomes.row))
        """If not, the system's worst, expected, top and best are one figure."""
        if self.is_open:
            self._means = by_file(outcomes.expected, outcomes.top, is_whole=False)
        entry, first = number_rows(file[outcomes.row], outcomes.shape)
        self._entry_file, self._entry_shape = file[outcomes.row[first]], outcomes.shape[first]
        self._times = csr_array(
            (outcomes.times, (entry, outcomes.row)), shape=(len(first), outcomes.rows)
        )
        listed = int(outcomes.shape_sizes[self._entry_shape].sum())
        self.cells = max(outcomes.rows, 4 * listed, 7 * self._files)
        """The size of the largest array that one row of weights needs."""

    def figures(self, weights: Ints | Floats) -> Floats:
        """A row of FIGURES for each row of `weights`, which says how often each sentence counts."""
        return self.reweigh(weights).figures

    def reweigh(self, weights: Ints | Floats, sums: Floats | None = None) -> Reweighed:
        """`sums` are those that a `CommonTable` gives for this system."""
        columns, files, measure = np.asarray(weights.T, np.float64), self._files, self._measure
        # From here on, a row is one file in one resample.
        if sums is None:
            sums = self._counts @ columns if self.table is None else _product(self.table, columns)
        fixed, pooled, _ = np.hsplit(ints(sums.T).reshape(-1, 7), [3, 6])
        expected = top = np.zeros(fixed.shape)
        times = np.zeros((len(weights), 0), dtype=np.int64)
        if self.is_open:
            columns = np.ascontiguousarray(columns)
            expected, top = np.hsplit((self._means @ columns).T.reshape(-1, 6), 2)
            times = ints((self._times @ columns).T)
        draw, entry = np.nonzero(times)
        # The same shapes in new rows. Only the fields that the bounds depend on are renewed.
        drawn = replace(
            self._outcomes,
            fixed=fixed,
            row=draw * files + self._entry_file[entry],
            shape=self._entry_shape[entry],
            times=times[draw, entry],
        )
        space = Space.of(drawn)
        worst = space.worst(measure)
        best = space.best(measure) if self.is_open else worst
        totals = worst.counts, fixed + expected, fixed + top, best.counts, pooled
        means = (value_at(measure, own) for own in totals[1:3])
        values = np.stack([worst.value, *means, best.value, value_at(measure, pooled)], axis=1)
        values = found = values.clip(0, 1)
        file_weight = np.ones(len(values))
        if self._is_mean:
            # As in `FileMeans`, a file counts if the reference has an item in it.
            counted = np.flatnonzero(pooled[:, Tally.REFERENCE])
            number = np.maximum(count(counted // files, len(weights)), 1)
            found = add_up_steadily(counted // files, values[counted], len(weights))
            found = found / number[:, None]
            file_weight = marked(len(values), counted) / np.repeat(number, files)
        taken = {"worst": worst.taken, "best": best.taken}
        return Reweighed(found, values, totals, file_weight, drawn, entry, taken)

    def influence(self, reweighed: Reweighed, figure: int) -> Floats:
        """By resample, how far a figure moves if a sentence replaces an average one of its file.

        The measure N/D is linearised: its gradient in the counts is (N' - value * D') / D. A bound
        moves as the score of the resolution that reaches it does.
        """
        name, resamples = FIGURES[figure], len(reweighed.figures)
        totals, (above, below) = reweighed.totals[figure], self._ratio
        denominator = totals @ below[:3] + below[3]
        scale = reweighed.file_weight / np.where(denominator == 0, np.inf, denominator)
        slope = (above[:3] - reweighed.values[:, figure, None] * below[:3]) * scale[:, None]
        average = (slope * totals).sum(axis=1) / np.tile(self._file_sizes, resamples)

        # The factors of each table's columns, in the order in which `by_file` got them.
        none = np.zeros(slope.shape)
        factors = [*((none, slope) if name == "pooled" else (slope, none)), -average[:, None]]
        moved: Floats = np.hstack(factors).reshape(resamples, -1) @ self._counts
        if self.is_open and name in ("expected", "top"):
            factors = [none, slope] if name == "top" else [slope, none]
            moved += np.hstack(factors).reshape(resamples, -1) @ self._means
        elif self.is_open and name in reweighed.taken:
            drawn, sizes = reweighed.drawn, reweighed.drawn.shape_sizes
            members = ranges(offsets(sizes)[drawn.shape], sizes[drawn.shape])
            counts = drawn.shape_counts[members[reweighed.taken[name]]]
            by_entry = np.zeros((resamples, len(self._entry_shape)))
            by_entry[drawn.row // self._files, reweighed.entry] = (counts * slope[drawn.row]).sum(1)
            moved += by_entry @ self._times
        return moved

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
