"""Words the disputes of files that were not kept in memory, by reading them again."""

from __future__ import annotations

import contextlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from roughevalkit.agreement.disputes import Bundle, Disputes, Leads
from roughevalkit.agreement.streamed.work import HEFT, Stretch, Work
from roughevalkit.errors import InputError
from roughevalkit.files.source import partner_name
from roughevalkit.inputs.pairing import Pair
from roughevalkit.parallel.workers import Workers
from roughevalkit.streaming.job import Job, Progress
from roughevalkit.streaming.run import each_pair

Stamps = Mapping[str, tuple[int, int] | None]
"""By path, a file's size and the time of its last change."""


def stamps_of(pairs: Iterable[Pair]) -> Stamps:
    paths = [os.fspath(x) for pair in pairs for x in pair.refs if isinstance(x, str | os.PathLike)]
    return {path: _stamp(path) for path in (*paths, *filter(None, map(partner_name, paths)))}


def _stamp(path: str) -> tuple[int, int] | None:
    with contextlib.suppress(OSError, ValueError):
        found = os.stat(path)
        return found.st_size, found.st_mtime_ns
    return None


@dataclass(frozen=True, eq=False)
class DisputesInFiles(Disputes):
    work: Work
    pairs: Sequence[Pair]
    stretches: Sequence[Sequence[Stretch]]
    """By pair."""
    stamps: Stamps

    def leads(self, layer: str) -> list[Leads]:
        return [own.leads.get(layer, {}) for pair in self.stretches for own in pair]

    def bundles(
        self, quotas: Sequence[Mapping[str, int]], workers: Workers, tell: Progress
    ) -> list[Bundle]:
        self._check_unchanged()
        left, wanted = iter(quotas), []
        for pair, stretches in zip(self.pairs, self.stretches, strict=True):
            if own := {x.start: quota for x in stretches if (quota := next(left))}:
                ids = Counter(name for x in stretches for name in x.ids())
                repeated = {name for name, times in ids.items() if times > 1}
                wanted.append(_Wanted(**vars(pair), quotas=own, repeated=repeated))
        job, found = (
            Job(self.work.team.options, partial(_word, self.work), _in_a_row, heft=HEFT),
            [],
        )
        with workers.kept() as workers:
            tell("disputes", 0, len(wanted))
            for done, bundles in enumerate(each_pair(wanted, job, workers, tell), 1):
                found += bundles
                tell("disputes", done, len(wanted))
        self._check_unchanged()
        return found

    def _check_unchanged(self) -> None:
        for path, stamp in self.stamps.items():
            if _stamp(path) != stamp:
                raise InputError(
                    "has changed or moved since its agreement was measured, and its disputes are "
                    "read from it; run `agree` again",
                    path,
                )


@dataclass(frozen=True, eq=False, kw_only=True)
class _Wanted(Pair):
    """Files, with what is wanted of them. So a worker is not sent what is wanted of all others."""

    quotas: Mapping[int | None, Mapping[str, int]]
    repeated: set[str]
    """The ids that several sentences have."""


def _word(work: Work, pair: Pair) -> list[Bundle]:
    assert isinstance(pair, _Wanted)
    return work.disputes(pair.quotas, pair.repeated, pair)


def _in_a_row(parts: Iterator[list[Bundle]]) -> list[Bundle]:
    return [bundle for own in parts for bundle in own]
