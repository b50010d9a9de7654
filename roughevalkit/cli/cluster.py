"""Connects to the Dask cluster that `--scheduler` names."""

from __future__ import annotations

import contextlib
import importlib
import logging
import warnings
from collections.abc import Iterator
from typing import Any

from roughevalkit.errors import OptionError, RoughEvalError

CONNECT_SECONDS = 5


@contextlib.contextmanager
def workers(scheduler: str | None, jobs: int | None) -> Iterator[dict[str, Any]]:
    """Gives the library's `executor` and `jobs`."""
    if scheduler is None:
        yield {"jobs": jobs}
        return
    distributed = _import_dask()
    with _dask_silenced(), contextlib.closing(_connect(distributed, scheduler)) as client:
        threads = sum(client.nthreads().values())
        yield {"executor": client.get_executor(), "jobs": jobs or threads or None}


def _import_dask() -> Any:
    try:
        return importlib.import_module("distributed")
    except ImportError:
        raise RoughEvalError("--scheduler needs Dask: pip install 'roughevalkit[dask]'") from None


def _connect(distributed: Any, address: str) -> Any:
    try:
        # A client that is given a malformed address hangs, and then prints a traceback.
        distributed.comm.get_address_host_port(address)
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as fault:
        raise OptionError(
            f"scheduler is {address!r} ({fault}); give an address such as tcp://HOST:8786"
        ) from None
    except Exception as fault:
        reason = "" if isinstance(fault, OSError) else f" ({type(fault).__name__}: {fault})"
        raise RoughEvalError(
            f"no Dask scheduler answers at {address}{reason}; check the address, and that it runs"
        ) from None


@contextlib.contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs with a traceback what we report in one line, and warns of every large file."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield
    finally:
        logging.disable(before)
