"""Keeps output in a temporary file until all of it is known to be right."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from roughevalkit.errors import RoughEvalError
from roughevalkit.files.stream import CHUNK

_HELD = 1 << 22


class _ScratchFile(tempfile.SpooledTemporaryFile[bytes]):
    def write(self, data: Any) -> int:
        try:
            size = super().write(data)
            self.flush()
        except OSError as fault:
            # Closing it later would try to write the rest, and fail once more.
            with contextlib.suppress(OSError):
                self.close()
            reason = (fault.strerror or str(fault)).lower()
            raise RoughEvalError(
                f"a temporary file cannot be written: {reason}; set TMPDIR to a folder with room"
            ) from None
        return size


def scratch_file() -> IO[bytes]:
    """A small one stays in memory. A large one has no name, so nothing is ever left behind."""
    return _ScratchFile(_HELD)


def spooled(file: IO[bytes], chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Add the chunks to the end of a file now, and read them from there when they are wanted."""
    start = file.seek(0, os.SEEK_END)
    for chunk in chunks:
        file.write(chunk)
    return stretch_of(file, start, file.tell())


def stretch_of(file: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    for at in range(start, end, CHUNK):
        file.seek(at)
        yield file.read(min(CHUNK, end - at))
