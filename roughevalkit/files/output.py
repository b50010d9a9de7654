"""Writes a file whole or not at all."""

from __future__ import annotations

import contextlib
import os
import shutil
from pathlib import Path

from roughevalkit.errors import RoughEvalError
from roughevalkit.files.source import StrPath


def write_file(path: StrPath, content: str | bytes) -> None:
    """Replace a file in one step, so that a failure leaves the earlier one as it was."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe cannot be replaced, and has nothing to lose.
            Path(path).write_bytes(data)
        else:
            _replace(Path(path).resolve(), data)
    except BrokenPipeError:
        raise
    except OSError as fault:
        reason = (fault.strerror or str(fault)).lower()
        raise RoughEvalError(f"{os.fspath(path)}: cannot be written: {reason}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
