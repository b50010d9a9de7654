"""Writes a file or a folder whole or not at all, and a device, pipe or open descriptor in place."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from roughevalkit.errors import RoughEvalError
from roughevalkit.files.source import StrPath

_DESCRIPTOR = re.compile(r"(?:/dev|/proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d{1,9})")
_MOST_LINKS = 40


def write_file(path: StrPath, content: str | bytes | Iterable[str | bytes]) -> None:
    """Replace a file in one step, so that a failure leaves the earlier one as it was.

    A long text may come in pieces, which are then never in memory together.
    """
    pieces = [content] if isinstance(content, str | bytes) else content
    data = (x.encode(errors="backslashreplace") if isinstance(x, str) else x for x in pieces)
    try:
        if descriptor := _descriptor_behind(os.fspath(path)):
            _write_to_descriptor(descriptor, data)
        elif Path(path).exists() and not Path(path).is_file():
            # A device or a pipe cannot be replaced, and has nothing to lose.
            _write_chunks(Path(path), data)
        else:
            _replace(Path(path).resolve(), data)
    except BrokenPipeError:
        raise
    except OSError as fault:
        raise _unwritable(path, fault) from None


def write_folder(path: StrPath, files: Mapping[str, Iterable[bytes]]) -> None:
    """Make a new folder, or fill an empty one, in one step. `files` goes by the path inside."""
    target = Path(path).resolve()
    draft = _draft_of(target)
    try:
        draft.mkdir()
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            _write_chunks(draft / name, data)
        draft.replace(target)
    except OSError as fault:
        raise _unwritable(path, fault) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _write_chunks(path: Path, data: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(data)


def _unwritable(path: StrPath, fault: OSError) -> RoughEvalError:
    reason = (fault.strerror or str(fault)).lower()
    return RoughEvalError(f"{os.fspath(path)}: cannot be written: {reason}")


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{os.getpid()}.part")


def _descriptor_behind(path: str) -> re.Match[str] | None:
    """Follow links one by one: the last would lead past a descriptor to the file that it holds."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        path = os.path.join(os.path.realpath(folder), name)
        if (found := _DESCRIPTOR.fullmatch(path)) or not os.path.islink(path):
            return found
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


def _write_to_descriptor(descriptor: re.Match[str], data: Iterable[bytes]) -> None:
    """Opening it anew by name would lose its position, and the `>>` that it was opened with."""
    if descriptor["process"] not in (None, str(os.getpid())):
        with open(descriptor[0], "ab") as file:
            file.writelines(data)
        return
    number = int(descriptor["number"])
    # What the caller has printed comes first.
    if (stream := {1: sys.stdout, 2: sys.stderr}.get(number)) and not stream.closed:
        stream.flush()
    with open(number, "wb", closefd=False) as file:
        file.writelines(data)


def _replace(target: Path, data: Iterable[bytes]) -> None:
    draft = _draft_of(target)
    try:
        with draft.open("wb") as file:
            file.writelines(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
