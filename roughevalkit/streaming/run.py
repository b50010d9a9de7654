"""Runs a job on pairs of inputs, whatever their size and number."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from roughevalkit.inputs.large_files import may_be_large, stands_alone
from roughevalkit.inputs.pairing import Pair
from roughevalkit.parallel.workers import SERIAL, Workers
from roughevalkit.streaming.job import Job, Progress

Done = TypeVar("Done")


def each_pair(
    pairs: Sequence[Pair], job: Job[Done], workers: Workers, tell: Progress
) -> Iterator[Done]:
    """A result for each pair. The workers share the small pairs, and the portions of a large one.

    Give workers that are `kept`, or they are started anew for each large pair.
    """
    for is_large, some in groupby(pairs, is_large_pair):
        if is_large:
            from roughevalkit.streaming.portions import in_portions

            yield from (in_portions(pair, job, workers, tell) for pair in some)
        elif len(pairs) == 1 or workers == SERIAL:
            # There is nothing to share, and the bytes need not be kept during the work.
            yield from map(job.work, some)
        else:
            with workers.results(job.work, map(Pair.opened, some)) as results:
                yield from results


def is_large_pair(pair: Pair) -> bool:
    inputs = [*pair.refs[pair.holds_both :], *pair.hyps]
    return any(map(may_be_large, inputs)) and all(map(stands_alone, inputs))
