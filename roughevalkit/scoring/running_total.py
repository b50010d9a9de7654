"""Adds up the totals of many files as they come."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from roughevalkit.problems import Log
from roughevalkit.scoring.totals import Totals

FILES_PER_SUM = 32


class RunningTotal:
    """Files come in one order whatever the workers, so the sums round alike in every run."""

    def __init__(self, log: Log) -> None:
        self._log, self._sum = log, Totals({})
        self._pending: list[Totals] = []
        self._pending_size = 0

    def add(self, part: Totals) -> None:
        self._log.absorb(part.log)
        if part.unused_entries is None and not part.layers:
            # A file that was scored together with others brings only its warnings.
            return
        self._pending.append(replace(part, log=Log()))
        self._pending_size += _size(part)
        # Adding copies the sum so far. Waiting for as much that is new keeps the time linear.
        if len(self._pending) >= FILES_PER_SUM and self._pending_size >= _size(self._sum):
            self.total()

    def total(self) -> Totals:
        self._sum = Totals.add([self._sum, *self._pending])
        self._pending, self._pending_size = [], 0
        return replace(self._sum, log=self._log)


class PortionTotal:
    """Adds up the totals of the portions of one pair of files."""

    def __init__(self) -> None:
        self._log, self._running = Log(), RunningTotal(Log())

    def add(self, part: Totals) -> None:
        self._log.go_on_with(part.log)
        self._running.add(replace(part, log=Log()))

    def total(self) -> Totals:
        whole = self._running.total()
        return replace(whole, log=self._log, inputs=[replace(x, files=1) for x in whole.inputs])


def add_portions(parts: Iterable[Totals]) -> Totals:
    running = PortionTotal()
    for part in parts:
        running.add(part)
    return running.total()


def _size(totals: Totals) -> int:
    layers = totals.layers.values()
    tables = [x.whole for x in layers] + [x.labels.outcomes for x in layers if x.labels]
    return sum(own.rows + len(own.row) + len(own.shape_counts) for own in tables)
