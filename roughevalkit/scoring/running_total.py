"""Adds up the totals of many files as they come."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.problems import Log
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.totals import Totals

FILES_PER_FOLD = 32
# Means are summed as whole multiples of 1 / _SCALE, so that no fold rounds anything.
_SCALE = 2**80

_Row = tuple[str, str, str]
"""A layer, a breakdown, and the name of a row in it."""


class RunningTotal:
    """The total is the same to the last bit, wherever the folds fall."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._folded = Totals({})
        self._pending: list[Totals] = []
        self._pending_size = 0
        self._means: dict[_Row, list[int]] = {}

    def add(self, part: Totals) -> None:
        self._log.absorb(part.log)
        self._add_means(part)
        self._pending.append(replace(part, log=Log()))
        self._pending_size += _size(part)
        # A fold copies the total. Waiting for as much new matter keeps the time linear.
        if len(self._pending) >= FILES_PER_FOLD and self._pending_size >= _size(self._folded):
            self._fold()

    def total(self) -> Totals:
        self._fold()
        for rows, outcomes in _tables(self._folded):
            for number, row in enumerate(rows):
                if row in self._means:
                    means = [mean / _SCALE for mean in self._means[row]]
                    outcomes.expected[number], outcomes.top[number] = np.reshape(means, (2, -1))
        return replace(self._folded, log=self._log)

    def _fold(self) -> None:
        self._folded = Totals.add([self._folded, *self._pending])
        self._pending, self._pending_size = [], 0

    def _add_means(self, part: Totals) -> None:
        for rows, outcomes in _tables(part):
            means = np.hstack([outcomes.expected, outcomes.top]) * float(_SCALE)
            for number in np.flatnonzero(means.any(axis=1)):
                sums = self._means.setdefault(rows[number], [0] * means.shape[1])
                sums[:] = (a + int(b) for a, b in zip(sums, means[number].tolist(), strict=True))


def _outcomes(totals: Totals) -> Iterator[tuple[str, str, Sequence[str], Outcomes]]:
    for name, layer in totals.layers.items():
        yield name, "whole", [""], layer.whole
        for kind, breakdown in (("labels", layer.labels), ("arguments", layer.arguments)):
            if breakdown is not None:
                yield name, kind, breakdown.names, breakdown.outcomes


def _tables(totals: Totals) -> Iterator[tuple[list[_Row], Outcomes]]:
    for layer, kind, names, outcomes in _outcomes(totals):
        yield [(layer, kind, name) for name in names], outcomes


def _size(totals: Totals) -> int:
    return sum(own.rows + len(own.row) + len(own.shape_counts) for *_, own in _outcomes(totals))
