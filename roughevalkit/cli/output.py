"""Where results and messages go."""

from __future__ import annotations

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, TextIO

from roughevalkit.errors import InputError, RoughEvalError
from roughevalkit.render.text import visible


def emit(text: str, path: str | None) -> None:
    """Write a whole result to a file in UTF-8, or with no path to standard output."""
    if path is not None and path != "-":
        from roughevalkit.files.output import write_file

        write_file(path, text)
        return
    if sys.stdout is None:
        raise RoughEvalError("standard output is closed; name a file with -o")
    if sys.stdout.isatty():
        # CSV keeps control characters as data, which a terminal would obey.
        text = "\n".join(map(visible, text.split("\n")))
    try:
        _write(sys.stdout, text)
    except BrokenPipeError:
        raise
    except OSError as fault:
        abandon(sys.stdout)
        reason = (fault.strerror or str(fault)).lower()
        raise RoughEvalError(f"standard output cannot be written: {reason}") from None


def redirect_in_utf8() -> None:
    """For output that a program will read, which would take an escape for the text itself."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")


def draw(make: Callable[[], Any], path: str | None) -> None:
    """Save the figure that `make` gives, if `--plot` has named a file."""
    if path is not None:
        from roughevalkit.drawing import save_figure

        try:
            figure = make()
        except InputError as fault:
            raise InputError(f"cannot be drawn: {fault.message}", path) from None
        save_figure(figure, path)


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")


def show_notes(notes: Iterable[str]) -> None:
    """For an output format that has no place for them."""
    for note in notes:
        say(f"note: {note}")


def say(message: str) -> None:
    """One line on standard error. If that is broken, the result must still get out."""
    if sys.stderr is not None:
        try:
            _write(sys.stderr, visible(message) + "\n")
        except OSError:
            abandon(sys.stderr)


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    if isinstance(getattr(stream, "buffer", None), io.FileIO):
        # Under PYTHONUNBUFFERED, Python takes a write that a full disk cut short for a whole one.
        with open(stream.fileno(), "w", encoding=encoding, closefd=False) as buffered:
            buffered.write(text)
    else:
        stream.write(text)
        stream.flush()


def abandon(stream: TextIO | None) -> None:
    """Point a broken stream at nothing, or Python would report it again when it flushes at exit."""
    if stream is not None:
        with contextlib.suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
