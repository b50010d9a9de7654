"""The paired sign-flip test of systems that have a score on each of the same tasks.

If two systems are equally good, their scores on a task could as well have been swapped, which flips
the sign of their difference there. A flip swaps them on some set of tasks. It shrinks A's lead
exactly when A leads on that set. The support of A against B is the share of the flips that shrink
A's lead, which is 1 less the one-sided p-value.

A missing score lies between `low` and `high`. Taking A's low and B's high scores gives the least
support that any values could give.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from roughevalkit.arrays import Floats, Mask

MOST_EXACT_TASKS = 16
"""Up to here every flip is tried."""
_FEWEST_TASKS = 6
_CELLS_PER_BATCH = 1_000_000
ROUNDING = 1e-13
"""Sums that are equal as written may differ by this share of their terms."""


def needed_support(test: str, confidence: float) -> float:
    """Under `simultaneous`, this is for the `joint_support`."""
    return (1 + confidence) / 2 if test == "two-sided" else confidence


def fewest_tasks(test: str, confidence: float) -> int:
    """With fewer, not even a lead on every task gives a verdict. `confidence` is below 1."""
    tail = (1 - confidence) / (1 if test == "one-sided" else 2)
    return max(_FEWEST_TASKS, math.ceil(-math.log2(tail) - 1e-9))


def flips(tasks: int, resamples: int, seed: int, batch: int) -> Iterator[Mask]:
    """Batches of rows that are True at the swapped tasks: all of them, or else random ones.

    The first row swaps nothing. Counting it keeps a test on random flips valid.
    """
    if tasks <= MOST_EXACT_TASKS:
        for start in range(0, 2**tasks, batch):
            numbers = np.arange(start, min(start + batch, 2**tasks))
            yield (numbers[:, None] >> np.arange(tasks)) % 2 == 1
        return
    rng = np.random.default_rng(seed)
    yield np.zeros((1, tasks), dtype=bool)
    for start in range(0, resamples, batch):
        yield rng.random((min(batch, resamples - start), tasks)) < 0.5


def supports(low: Floats, high: Floats, resamples: int, seed: int, joint: bool = False) -> Floats:
    """At [a, b], the support of system a against b. Rows are systems, and higher is better.

    With `joint`, a flip counts only if it leaves no pair at all with as large a lead, each lead
    measured in standard errors of that flip's own differences.
    """
    systems, tasks = low.shape
    noise = ROUNDING * np.maximum(abs(low), abs(high)).max(axis=0)
    if joint:
        # A flip keeps the squares of the differences. So lead / sqrt(sum of squares) rises with
        # the t statistic in the same way for every pair and flip, and can stand in for it.
        size = np.array([np.hypot.reduce(own - high, axis=1) for own in low])
        size[size <= np.hypot.reduce(noise)] = np.inf
        lead = low.sum(axis=1)[:, None] - high.sum(axis=1)
    batch = max(_CELLS_PER_BATCH // max(systems**2, tasks), 1)
    shrunk, total, largest = np.zeros((systems, systems)), 0, []
    for swapped in flips(tasks, resamples, seed, batch):
        lead_there = (swapped @ low.T)[:, :, None] - (swapped @ high.T)[:, None]
        shrunk += (lead_there > (swapped @ noise)[:, None, None]).sum(axis=0)
        total += len(swapped)
        if joint:
            leads = abs(lead - 2 * lead_there) / size
            largest.append(leads[:, ~np.eye(systems, dtype=bool)].max(axis=1, initial=0))
    if not joint:
        return shrunk / total
    smaller = np.searchsorted(np.sort(np.concatenate(largest)), (lead - 4 * noise.sum()) / size)
    # Random flips are not quite symmetric, and must not make this test milder than `two-sided`.
    return np.asarray(np.minimum(smaller, 2 * shrunk - total).clip(0) / total)


def separated(
    scores: Floats, test: str, confidence: float = 0.95, resamples: int = 1000, seed: int = 0
) -> Mask:
    """True at [a, b] where a is ahead of b, in a table with a row per system and no gap."""
    found = supports(scores, scores, resamples, seed, joint=test == "simultaneous")
    enough = scores.shape[1] >= fewest_tasks(test, confidence)
    return np.asarray(enough & (found >= needed_support(test, confidence) - ROUNDING))
