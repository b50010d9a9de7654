"""Recomputes the figures on sentences drawn with replacement, with no second matching.

A sentence's outcomes are the counts that its resolutions can reach. They add up over sentences, so
a resample only changes how many times each sentence counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.arrays import Floats, Ints, count, ints, joined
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
    extra = sorted(
        {(f, name) for x in entries for f, own in x.files.items() for name in own.extra_ids}
    )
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


def draws(sentences: int, resamples: int, seed: int, batch: int) -> Iterator[Ints]:
    """Batches of rows that say how often each sentence is drawn."""
    rng = np.random.default_rng(seed)
    for start in range(0, resamples, batch):
        rows = range(min(batch, resamples - start))
        yield np.stack([count(rng.integers(sentences, size=sentences), sentences) for _ in rows])


class Reweigher:
    """One system's figures when each sentence counts some number of times."""

    def __init__(self, outcomes: Outcomes, measure: Measure) -> None:
        from scipy.sparse import csr_array

        self._outcomes, self._measure = outcomes, measure
        pooled = outcomes.tallies[:, : Tally.DECIDED]
        # Sparse products add in a fixed order, so that one seed gives the same digits anywhere.
        self._counts = csr_array(np.hstack([outcomes.fixed, pooled]).T)
        self._means = csr_array(np.hstack([outcomes.expected, outcomes.top]).T)
        self._shapes = csr_array(
            (outcomes.times, (outcomes.shape, outcomes.row)),
            shape=(len(outcomes.shape_sizes), outcomes.rows),
        )

    def figures(self, weights: Ints) -> Floats:
        """A row of FIGURES for each row of `weights`, which says how often each sentence counts."""
        columns = np.ascontiguousarray(weights.T)
        fixed, pooled = np.hsplit((self._counts @ columns).T, 2)
        expected, top = np.hsplit((self._means @ columns).T, 2)
        times = (self._shapes @ columns).T
        row, shape = np.nonzero(times)
        # The same shapes in new rows. Only the fields that the bounds depend on are renewed.
        drawn = replace(self._outcomes, fixed=fixed, row=row, shape=shape, times=times[row, shape])
        space, measure = Space.of(drawn), self._measure
        means = (value_at(measure, fixed + mean) for mean in (expected, top))
        worst, best = space.worst(measure).value, space.best(measure).value
        return np.stack([worst, *means, best, value_at(measure, pooled)], axis=1).clip(0, 1)


def resample(
    systems: Sequence[Outcomes], measure: Measure, resamples: int, seed: int
) -> Iterator[Floats]:
    """Batches of figures, by system, resample and figure. All systems get the same draws."""
    reweighers = [Reweigher(outcomes, measure) for outcomes in systems]
    largest = max(max(x.rows, 4 * len(x.shape_counts)) for x in systems)
    for weights in draws(systems[0].rows, resamples, seed, max(_CELLS_PER_BATCH // largest, 1)):
        yield np.stack([reweigher.figures(weights) for reweigher in reweighers])
