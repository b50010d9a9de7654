"""The worker processes behind `jobs=N`. Each is a fresh interpreter with a pipe each way.

No library's pool does this job as well. `ProcessPoolExecutor` needs a `__main__` guard in the
caller's script, and can hang or print tracebacks when a worker is killed. loky 3.7 needs no guard,
but takes three times as long to start, and after Ctrl-C some of its processes are still there when
the command has ended.
"""

from __future__ import annotations

import contextlib
import io
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from typing import IO, Any, cast

from roughevalkit.tuning import tune_process

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_BROKEN_PIPE = (OSError, EOFError, pickle.UnpicklingError)
_COMMON: list[object] = []
"""In a worker."""


class Processes(Executor):
    """Each thread of a pool starts one process when it first needs it, and waits on its calls."""

    def __init__(self, size: int, common: Sequence[object] = ()) -> None:
        """Each process gets the `common` objects once, and `pickled` only refers to them."""
        self._common, self._places = common, {id(own): n for n, own in enumerate(common)}
        self._threads = ThreadPoolExecutor(size)
        self._workers: dict[int, _Worker] = {}
        self._lock = threading.Lock()
        self._is_shut = False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._threads.submit(lambda: self._own_worker().call((fn, args, kwargs)))

    def pickled(self, value: object) -> bytes:
        places, written = self._places, io.BytesIO()

        class Pickler(pickle.Pickler):
            def reducer_override(self, own: object) -> Any:
                return (_common_object, (places[id(own)],)) if id(own) in places else NotImplemented

        Pickler(written).dump(value)
        return written.getvalue()

    def _own_worker(self) -> _Worker:
        thread = threading.get_ident()
        with self._lock:
            if self._is_shut:
                raise BrokenExecutor("the processes have been ended")
            if thread in self._workers:
                return self._workers[thread]
            worker = self._workers[thread] = _Worker()
        if self._common:
            worker.call((_receive, (self._common,), {}))
        return worker

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the workers at once: by now, nobody wants what they still work on."""
        with self._lock:
            self._is_shut = True
            for worker in self._workers.values():
                worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            # This closes its pipes, and waits until it is gone.
            worker.process.communicate()


class _Worker:
    def __init__(self) -> None:
        # In a process group of its own, the worker never sees Ctrl-C, not even while it starts.
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._answers = cast(IO[bytes], self.process.stdout)

    def call(self, request: object) -> Any:
        try:
            pickle.dump(request, self._requests, pickle.HIGHEST_PROTOCOL)
            self._requests.flush()
            value, fault = pickle.load(self._answers)
        except _BROKEN_PIPE:
            self.process.kill()
            raise BrokenExecutor(f"it ended with status {self.process.wait()}") from None
        if fault is not None:
            raise fault
        return value


def _receive(common: Sequence[object]) -> None:
    _COMMON[:] = common


def _common_object(place: int) -> object:
    return _COMMON[place]


def serve() -> None:
    """Answer calls until the pipe closes, so that a worker does not outlive a killed caller."""
    tune_process()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # A stray print must not land among the answers.
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
    with contextlib.suppress(*_BROKEN_PIPE), answers:
        while True:
            pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


def _answer(fn: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, Exception | None]:
    try:
        return fn(*args, **kwargs), None
    except Exception as fault:
        return None, fault
