"""Puts changes in words. That is slow, so it is done on demand, and only for the parts needed."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

from roughevalkit.comparisons.changes import FileChanges
from roughevalkit.comparisons.packing import Packed
from roughevalkit.comparisons.parts import Part, Reading
from roughevalkit.comparisons.result import Change, Comparison
from roughevalkit.parallel.workers import SERIAL, Workers
from roughevalkit.streaming.job import Progress

Wanted = Mapping[str, Mapping[str, int | None]]
"""By layer and kind, how many changes at most."""


@dataclass(frozen=True, eq=False)
class Lister:
    """Does the work of `Comparison.changes`."""

    parts: Sequence[Part]
    only_top: Mapping[str, bool]
    workers: Workers = SERIAL
    progress: Progress | None = None

    def __call__(
        self, layers: Sequence[str], kinds: Sequence[str], most: int | None, repeats: bool
    ) -> list[Change]:
        found: dict[str, dict[str, list[Change]]] = {x: {k: [] for k in kinds} for x in layers}

        def wanted_of(part: Part) -> Wanted:
            wanted: dict[str, dict[str, int | None]] = {}
            for layer in (layer for layer in layers if layer in part.changed):
                for kind, own in found[layer].items():
                    if kind in part.changed[layer].kinds and len(own) != most:
                        wanted.setdefault(layer, {})[kind] = most and most - len(own)
            return wanted

        due = list(filter(wanted_of, self.parts))
        tasks = ((part.reading, wanted) for part in due if (wanted := wanted_of(part)))
        # With `most`, what a part must give depends on those before it, and few are needed.
        is_long = most is None and len(due) > 1
        work = partial(_in_words, only_top=self.only_top, repeats=repeats)
        with (self.workers if is_long else SERIAL).results(work, tasks) as results:
            for done, changes in enumerate(results, 1):
                for change in changes:
                    found[change.layer][change.kind].append(change)
                if is_long and self.progress:
                    self.progress("listing changes", done, len(due))
        return [change for by_kind in found.values() for own in by_kind.values() for change in own]


def _in_words(
    task: tuple[Packed[Reading], Wanted], only_top: Mapping[str, bool], repeats: bool
) -> list[Change]:
    reading, found = task[0].unpacked(), list[Change]()
    pipelines = reading.pipelines()
    for layer, kinds in task[1].items():
        changes = FileChanges(reading.file, pipelines, layer, only_top[layer])
        for kind, most in kinds.items():
            found += changes.listed(kind, most, repeats)
    return found


@contextlib.contextmanager
def listing_with(
    found: Comparison,
    progress: Progress | None,
    executor: Executor | None = None,
    jobs: int | None = None,
) -> Iterator[Comparison]:
    """The same comparison, whose long lists of changes are shared among workers for a while."""
    with Workers(executor, jobs).kept() as workers:
        yield replace(found, _lister=replace(found._lister, workers=workers, progress=progress))
