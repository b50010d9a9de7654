"""The paired sign-flip test of systems that have a score on each of the same tasks.

If two systems are equally good, their scores on a task could as well have been swapped, which flips
the sign of their difference there. A flip swaps them on some set of tasks. It shrinks A's lead
exactly when A leads on that set. The support of A against B is the share of the flips that shrink
A's lead, which is 1 less the one-sided p-value.

A missing score lies between `low` and `high`. Taking A's low and B's high scores gives the least
support that any values could give. Rows are systems, higher is better, and a square matrix is about
a system a against a system b.
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from roughevalkit.arrays import Floats, Ints, Mask, batches, filled
from roughevalkit.campaigns.score_tables.settings import TableSettings
from roughevalkit.campaigns.significance import is_close, most_resamples

MOST_EXACT_TASKS = 16
"""Up to here every flip is tried."""
# No test gives a verdict on fewer, not even the milder `one-sided`.
_FEWEST_TASKS = 6
_CELLS_PER_BATCH = 1_000_000
# Sums that are equal as written may differ by this share of their terms.
_ROUNDING = 1e-13


def tasks_needed(settings: TableSettings) -> int:
    """Two systems that differ on fewer get no verdict, even if one wins them all."""
    risk = (1 - settings.confidence) / (1 if settings.test == "one-sided" else 2)
    return max(_FEWEST_TASKS, math.ceil(-math.log2(risk) - 1e-9))


class SignFlips:
    """Tests every pair. Random flips are doubled while some verdict is close, up to a cap."""

    def __init__(self, low: Floats, high: Floats, settings: TableSettings) -> None:
        self._low, self._high, self._settings = low, high, settings
        systems, tasks = low.shape
        self._noise = _ROUNDING * np.maximum(abs(low), abs(high)).max(axis=0)
        self.lead = low.sum(axis=1)[:, None] - high.sum(axis=1)
        self.apart = self.compare(low, high)
        unequal = (
            np.maximum(a - low, high - b) > self._noise for a, b in zip(high, low, strict=True)
        )
        self.differing: Ints = np.array([own.sum(axis=1) for own in unequal])
        self._tested = self.apart & (self.differing >= tasks_needed(settings))

        self.votes = np.zeros((systems, systems), dtype=np.int64)
        """The flips that shrink a's lead."""
        self.flips = 0
        self._batches: list[tuple[Floats, Floats, Ints]] = []
        self._largest_leads: list[Floats] = []
        self.is_exact = tasks <= MOST_EXACT_TASKS
        if self.is_exact:
            self._count((np.arange(2**tasks)[:, None] >> np.arange(tasks)) % 2 == 1)
            return
        # Counting the table as it is among the flips keeps a test on random ones valid.
        self._count(np.zeros((1, tasks), dtype=bool))
        rng = np.random.default_rng(settings.seed)
        self._draw(settings.resamples, rng)
        while 2 * self.resamples <= most_resamples(settings.resamples) and self.close().any():
            self._draw(self.resamples, rng)

    def compare(self, low: Floats, high: Floats) -> Mask:
        """a is ahead on these tasks, whatever the missing scores are. This tests nothing."""
        return np.asarray(low.sum(axis=1)[:, None] - high.sum(axis=1) > self._noise.sum())

    @property
    def resamples(self) -> int:
        """All the flips there are, or else the random ones."""
        return self.flips - (not self.is_exact)

    def _draw(self, flips: int, rng: np.random.Generator) -> None:
        tasks = self._low.shape[1]
        for batch in batches(filled(flips, tasks), _CELLS_PER_BATCH):
            self._count(rng.random((batch.stop - batch.start, tasks)) < 0.5)

    def _count(self, swapped: Mask) -> None:
        """Each row is a flip, True at the tasks that it swaps."""
        low, high, noise = self._low @ swapped.T, self._high @ swapped.T, swapped @ self._noise
        self._batches.append((low, high, swapped.sum(axis=1)))
        self.flips += len(swapped)
        largest = np.zeros(len(swapped))
        for a, own in enumerate(low):
            lead_there = own - high
            self.votes[a] += np.count_nonzero(lead_there > noise, axis=1)
            if self._settings.test == "simultaneous":
                leads = abs(self.lead[a, :, None] - 2 * lead_there) / self._sizes[a, :, None]
                largest = np.maximum(largest, leads.max(axis=0))
        self._largest_leads.append(largest)

    @cached_property
    def _sizes(self) -> Floats:
        """The root of the sum of the squared differences, which no flip changes.

        So a lead divided by it rises with the lead in that flip's own standard errors, and in the
        same way for every pair: the two give the same test.
        """
        sizes = np.array([np.hypot.reduce(abs(own - self._high), axis=1) for own in self._low])
        sizes[sizes <= np.hypot.reduce(self._noise)] = np.inf
        np.fill_diagonal(sizes, np.inf)
        return sizes

    def _hurdles(self) -> list[tuple[Ints, float]]:
        """Numbers of flips in a's favour, each with the share that it must reach."""
        hurdles = [(self.votes, self._settings.support_needed)]
        if self._settings.test == "simultaneous":
            # In a's favour is a flip that leaves no pair at all with as large a lead as a has.
            largest = np.sort(np.concatenate(self._largest_leads))
            smaller = np.searchsorted(largest, (self.lead - self._noise.sum()) / self._sizes)
            hurdles.append((smaller, self._settings.confidence))
        return hurdles

    def _enough(self, share: float) -> int:
        return math.ceil(share * (1 - _ROUNDING) * self.flips)

    def passes(self) -> Mask:
        """a is ahead of b. These pairs form no cycle, since each has the higher mean."""
        reached = [votes >= self._enough(share) for votes, share in self._hurdles()]
        return np.asarray(self._tested & np.all(reached, axis=0))

    def close(self) -> Mask:
        """True both ways where other random flips may well give the other verdict."""
        return is_close(self._hurdles(), self.flips, self._tested & (not self.is_exact))

    def p(self) -> Floats:
        """Two-sided, and the same both ways. The simultaneous test's allows for all the pairs."""
        (votes, _), *joint = self._hurdles()
        against = np.max([2 * (self.flips - votes), *(self.flips - x for x, _ in joint)], axis=0)
        return np.asarray(np.minimum(against, against.T).clip(max=self.flips) / self.flips)

    @cached_property
    def _means(self) -> tuple[Floats, Floats]:
        """By system and flip, the low and the high mean on the swapped tasks, if there are any."""
        low, high, sizes = (np.hstack(parts) for parts in zip(*self._batches, strict=True))
        return low[:, sizes > 0] / sizes[sizes > 0], high[:, sizes > 0] / sizes[sizes > 0]

    def _least(self, means: Floats, share: float) -> Floats:
        """For each row, the most that could be taken off every task with `share` of the flips
        still above 0. Inverting the test like this gives an end of an interval, or NaN."""
        enough = self._enough(share)
        if enough > means.shape[1]:
            return np.full(len(means), np.nan)
        return np.partition(means, -enough, axis=1)[:, -enough].copy()

    def least_leads(self) -> Floats:
        """The lower end of the interval of a's mean lead. That of b's gives the upper end."""
        low, high = self._means
        return np.array([self._least(own - high, self._settings.support_needed) for own in low])

    def intervals(self) -> Floats:
        """For each system, the ends of an interval of its mean, with each gap at its middle."""
        middle, share = np.add(*self._means) / 2, (1 + self._settings.confidence) / 2
        return np.stack([self._least(middle, share), -self._least(-middle, share)], axis=1)
