"""Ctrl-C ends a command with one line, whenever it comes."""

from __future__ import annotations

import contextlib
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from types import FrameType

# As a shell reports a program that SIGINT has ended.
INTERRUPTED = 130
_RETRY_SECONDS = 0.005


@contextlib.contextmanager
def ending_on_ctrl_c() -> Iterator[None]:
    try:
        with _letting_imports_finish():
            yield
    except KeyboardInterrupt:
        if sys.stderr is not None:
            with contextlib.suppress(OSError):
                print("error: interrupted", file=sys.stderr, flush=True)
        raise SystemExit(INTERRUPTED) from None


@contextlib.contextmanager
def _letting_imports_finish() -> Iterator[None]:
    """Hold a first Ctrl-C back until an import is over.

    numpy and pandas turn an interrupt of their import into an ImportError, or lose it.
    """
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    is_held = False

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal is_held
        is_second = is_held and number == signal.SIGINT
        is_held = not is_second and _is_importing(frame)
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, _RETRY_SECONDS * is_held)
        if not is_held:
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if is_held:
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            raise KeyboardInterrupt


def _is_importing(frame: FrameType | None) -> bool:
    callers = traceback.walk_stack(frame) if frame else ()
    return any(own.f_code.co_filename.startswith("<frozen importlib") for own, _ in callers)
