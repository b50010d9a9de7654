"""A file that is too large to hold, as chunks of text that can be read again from the start."""

from __future__ import annotations

import codecs
import contextlib
import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from roughevalkit.files.source import (
    GZIP,
    Source,
    StrPath,
    declared_encoding,
    holds_nul,
    is_utf8,
    not_text,
    opened,
    unpacked,
    with_line_feeds,
)

CHUNK = 1 << 18
_SPOOLED = 1 << 24
_UNPRINTABLE = bytes([*range(ord(" ")), *range(ord("~") + 1, 256)])


class Stream:
    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name, self._file = name, file
        self.size = file.seek(0, os.SEEK_END)

    @classmethod
    def open(cls, given: StrPath | Source, closing: contextlib.ExitStack) -> Stream:
        """A pipe can be read only once, so it is copied to a temporary file."""
        if isinstance(given, Source):
            return cls(given.name, io.BytesIO(given.raw))
        with opened(os.fspath(given)) as (name, file):
            if given != "-" and os.path.isfile(given):
                return cls(name, closing.enter_context(os.fdopen(os.dup(file.fileno()), "rb")))
            copy = closing.enter_context(tempfile.SpooledTemporaryFile(_SPOOLED))  # noqa: SIM115
            shutil.copyfileobj(file, copy)
        return cls(name, copy)

    @property
    def position(self) -> int:
        """How much of `size` has been read."""
        return self._file.tell()

    def whole(self) -> Source:
        return Source(self.name, b"".join(self.raw()))

    def raw(self) -> Iterator[bytes]:
        """The bytes from the start, unpacked."""
        self._file.seek(0)
        is_packed = self._file.read(len(GZIP)) == GZIP
        self._file.seek(0)
        return (
            unpacked(self.name, self._file)
            if is_packed
            else iter(partial(self._file.read, CHUNK), b"")
        )

    def codec(self, encoding: str | None) -> tuple[int, str] | None:
        """The length of the byte-order mark, and the encoding of the rest.

        None for the odd cases, which `Source` reads whole and describes.
        """
        head = next(self.raw(), b"")
        if marked := Source(self.name, head).marked_codec():
            return len(marked[0]), marked[1]
        declared = declared_encoding(head)
        if b"\0" in head:
            return None
        if not (declared or encoding) or (not declared and is_utf8(self.raw())):
            return 0, "utf-8"
        if is_utf8(self.raw()):
            return (0, "utf-8") if all(chunk.isascii() for chunk in self.raw()) else None
        try:
            return 0, codecs.lookup(declared or encoding or "").name
        except LookupError:
            return None

    def text(self, mark: int, codec: str) -> Iterator[bytes]:
        """What `Source.utf8` gives. A fault in the bytes is raised with its line."""
        raw = self.raw()
        raw = chain([next(raw, b"")[mark:]], raw)
        held = b""
        for chunk in chain(raw if codec == "utf-8" else self._recoded(raw, codec), [b""]):
            # Cut after a plain character, so that no line break or longer character is split.
            data = held + chunk
            end = len(data.rstrip(_UNPRINTABLE)) if chunk else len(data)
            data, held = with_line_feeds(data[:end]), data[end:]
            if b"\0" in data or not is_utf8([data]):
                self._refuse(mark, codec)
            yield data

    def _recoded(self, raw: Iterator[bytes], codec: str) -> Iterator[bytes]:
        lines = 1
        try:
            for text in codecs.iterdecode(raw, codec):
                lines += text.count("\n")
                yield text.encode()
        except UnicodeDecodeError as fault:
            lines += fault.object[: fault.start].decode(codec, "ignore").count("\n")
            raise not_text(self.name, codec, fault.object[fault.start], lines) from None

    def _refuse(self, mark: int, codec: str) -> None:
        """Count the lines only now that there is a fault, by reading up to it again."""
        raw, lines = self.raw(), 1
        raw = chain([next(raw, b"")[mark:]], raw)
        for chunk in self._recoded(raw, codec):
            if b"\0" in chunk:
                raise holds_nul(self.name, lines + chunk.count(b"\n", 0, chunk.index(b"\0")))
            lines += chunk.count(b"\n")
