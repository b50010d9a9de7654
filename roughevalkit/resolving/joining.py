"""Joins the written portions of a file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO

from roughevalkit.files.rewriting import like_the_stream
from roughevalkit.files.spool import stretch_of
from roughevalkit.files.stream import Stream
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.inputs.large_files import Portion


class Joined:
    def __init__(self, file: IO[bytes]) -> None:
        """`file` is an empty temporary one."""
        self._file, self._is_changed = file, False
        self._last: bytes | None = None
        """Held back, since only the next portion shows that its closing is the frame's."""

    def add(self, written: bytes, read: Portion, drops_space: bool) -> None:
        self._is_changed |= written != read.data
        if self._last is not None:
            opening, closing = read.frame.opening, read.frame.closing
            if not (written.startswith(opening) and self._last.endswith(closing)):
                raise NotInPortions
            last, written = self._last.removesuffix(closing), written.removeprefix(opening)
            self._file.write(last.rstrip() if drops_space else last)
        self._last = written

    def like(self, original: Stream, encoding: str | None) -> Iterator[bytes]:
        """With the original's encoding and line ends. If nothing was changed, it is that file."""
        if not self._is_changed:
            return original.raw()
        self._file.write(self._last or b"")
        return like_the_stream(stretch_of(self._file, 0, self._file.tell()), original, encoding)
