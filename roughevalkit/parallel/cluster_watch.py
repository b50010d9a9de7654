"""Notices when a Dask cluster cannot finish its tasks, for which Dask would wait for ever."""

from __future__ import annotations

import contextlib
import sys
import time
from concurrent.futures import Executor
from typing import Any

from roughevalkit.errors import RoughEvalError

SECONDS_WITHOUT_WORKER = 60
_SECONDS_TO_ANSWER = 2


class ClusterWatch:
    """Does nothing for an executor that is not Dask's."""

    def __init__(self, executor: Executor | None) -> None:
        client: Any = getattr(executor, "_client", None)
        self._client = client if hasattr(client, "status") else None
        self._had_worker = False
        self._empty_since: float | None = None

    def check(self) -> None:
        if self._client is None:
            return
        # If the scheduler goes while a result is fetched, Dask never finishes that future.
        if self._client.status == "closed":
            raise RoughEvalError("the connection to the Dask scheduler is lost; check that it runs")
        try:
            has_worker = bool(self._client.nthreads(callback_timeout=_SECONDS_TO_ANSWER))
        except Exception:
            # The scheduler is busy or gone. If gone, the client closes, and a later check sees it.
            return
        if has_worker:
            self._had_worker, self._empty_since = True, None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            # With none yet there is no limit: a cluster may queue for its workers once it has work.
            _warn(
                f"the Dask cluster has lost its last worker; waiting {SECONDS_WITHOUT_WORKER} "
                "seconds for another"
                if self._had_worker
                else "the Dask cluster has no worker yet; waiting for one"
            )
        elif self._had_worker and time.monotonic() - self._empty_since >= SECONDS_WITHOUT_WORKER:
            raise RoughEvalError(
                f"the Dask cluster has had no worker for {SECONDS_WITHOUT_WORKER} seconds; see the "
                "workers' logs for why they ended, start them, and run this again"
            )

    def note_result(self) -> None:
        """A worker may come, work and die between two checks."""
        if not self._had_worker:
            self._had_worker, self._empty_since = True, None


def _warn(message: str) -> None:
    """Said at once, since a result's warnings come only when the wait is over."""
    if sys.stderr is not None:
        with contextlib.suppress(OSError):
            print(f"warning: {message}", file=sys.stderr, flush=True)
