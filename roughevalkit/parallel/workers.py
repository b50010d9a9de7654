"""Shares tasks among workers, and gives their results and errors as a serial run would."""

from __future__ import annotations

import contextlib
import os
import pickle
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, TypeVar

from roughevalkit.errors import OptionError, RoughEvalError
from roughevalkit.parallel.cluster_watch import ClusterWatch
from roughevalkit.version import __version__

Task = TypeVar("Task")
Done = TypeVar("Done")

# One task runs, and the next is on its way.
_UNFINISHED_PER_JOB = 2
# Results are small, so many can wait behind a slow task while the workers go on.
_WAITING_PER_JOB = 64
_SECONDS_BETWEEN_CHECKS = 1


@dataclass(frozen=True)
class Workers:
    executor: Executor | None
    jobs: int | None

    def __post_init__(self) -> None:
        jobs: object = self.jobs
        is_count = isinstance(jobs, Integral) and not isinstance(jobs, bool) and int(jobs) >= 1
        if jobs is not None and not is_count:
            raise OptionError(f"jobs is {jobs!r}; give a whole number from 1")
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise OptionError(
                f"executor is a {type(self.executor).__name__}; give a concurrent.futures.Executor,"
                " such as a Dask client's get_executor()"
            )

    @cached_property
    def _watch(self) -> ClusterWatch:
        """One for all the stages of a run, since the last worker may die between two."""
        return ClusterWatch(self.executor)

    @contextlib.contextmanager
    def kept(self, common: Sequence[object] = ()) -> Iterator[Workers]:
        """Workers whose processes last for several calls of `results`. Each starts on demand.

        `common` are large objects that many tasks hold. Each of our own processes gets them once.
        """
        if self.executor is not None or self.jobs in (None, 1):
            yield self if self.executor else SERIAL
            return
        from roughevalkit.parallel.processes import Processes

        with Processes(int(self.jobs or 1), common) as processes:
            yield Workers(processes, self.jobs)

    @contextlib.contextmanager
    def results(
        self, work: Callable[[Task], Done], tasks: Iterable[Task]
    ) -> Iterator[Iterator[Done]]:
        """`work(task)` for each task, in order. Only a few tasks are submitted ahead."""
        if self.executor is not None:
            self._watch.check()
            jobs = int(self.jobs or os.cpu_count() or 1)
            yield _in_order(self.executor, jobs, work, tasks, self._watch)
        elif self.jobs is None or self.jobs == 1:
            yield map(work, tasks)
        else:
            with self.kept() as own, own.results(work, tasks) as results:
                yield results


SERIAL = Workers(None, None)


def _in_order(
    executor: Executor,
    jobs: int,
    work: Callable[[Task], Done],
    tasks: Iterable[Task],
    watch: ClusterWatch,
) -> Iterator[Done]:
    # After an error the few tasks in flight are left to finish: cancelling makes both Dask and
    # `ProcessPoolExecutor` print tracebacks of their own now and then.
    waiting: deque[Future[bytes]] = deque()
    unfinished: list[Future[bytes]] = []
    for future in _submitted(executor, work, tasks):
        waiting.append(future)
        unfinished = [own for own in (*unfinished, future) if not own.done()]
        if len(unfinished) >= _UNFINISHED_PER_JOB * jobs:
            _wait_for_one(unfinished, watch)
        while waiting and (waiting[0].done() or len(waiting) >= _WAITING_PER_JOB * jobs):
            yield _result(waiting.popleft(), watch)
    while waiting:
        yield _result(waiting.popleft(), watch)


def _submitted(
    executor: Executor, work: Callable[[Task], Done], tasks: Iterable[Task]
) -> Iterator[Future[bytes]]:
    pickled = getattr(executor, "pickled", pickle.dumps)
    try:
        for task in tasks:
            yield executor.submit(perform, __version__, pickled((work, task)), uuid.uuid4().hex)
    except Exception as fault:
        # The error waits behind the earlier tasks: a serial run would raise theirs first.
        failed: Future[bytes] = Future()
        failed.set_exception(fault)
        yield failed


def perform(version: str, pickled: bytes, _unique_key: str) -> bytes:
    """Runs on the worker. Every version must keep this name and these arguments.

    The work and its task are unpickled only once the versions agree. The unique key keeps Dask from
    taking two equal calls for one. Gives a pickled pair of a result and an error.
    """
    if version != __version__:
        raise RoughEvalError(
            f"a worker has roughevalkit {__version__}, but this is {version}; "
            "install the same version everywhere"
        )
    work, task = pickle.loads(pickled)
    try:
        return pickle.dumps((work(task), None))
    except RoughEvalError as fault:
        # Raised here, bad input would fill a cluster's logs with tracebacks and the file's bytes.
        return pickle.dumps((None, fault))


def _wait_for_one(futures: Sequence[Future[bytes]], watch: ClusterWatch) -> None:
    while not any(future.done() for future in futures):
        wait(futures, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
        if not any(future.done() for future in futures):
            watch.check()


def _result(future: Future[bytes], watch: ClusterWatch) -> Any:
    _wait_for_one([future], watch)
    try:
        answer = future.result()
    except (RoughEvalError, MemoryError):
        raise
    except Exception as fault:
        raise RoughEvalError(_failure(fault)) from fault
    watch.note_result()
    value, refusal = pickle.loads(answer)
    if refusal is not None:
        raise refusal
    return value


def _failure(fault: Exception) -> str:
    kind, reason = type(fault).__name__, " ".join(str(fault).split())[:300]
    if isinstance(fault, BrokenExecutor) or kind == "KilledWorker":
        return f"a worker died ({reason}); if memory ran out, use fewer jobs or smaller files"
    return (
        f"the workers failed ({f'{kind}: {reason}' if reason else kind}); check that they are "
        f"running, with roughevalkit {__version__} installed"
    )
