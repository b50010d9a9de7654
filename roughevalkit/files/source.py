"""The bytes of a file, whether plain, compressed or piped, and their encoding."""

from __future__ import annotations

import codecs
import contextlib
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from roughevalkit.errors import InputError
from roughevalkit.limits import LARGEST_EXPANSION, LONGEST_LINE
from roughevalkit.problems import Log

StrPath = str | os.PathLike[str]

GZIP = b"\x1f\x8b"
_CHUNK = 1 << 20
# One emoji makes Python widen all the text around it, which is slow in a long text.
_DECODED_AT_ONCE = 1 << 14
_SMALL_ENOUGH = 64 << 20
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_OTHER_FILES = {
    b"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet; save the sheet as CSV",
    b"BZh9": "compressed with bzip2; unpack it, or use gzip",
    b"\xfd7zXZ": "compressed with xz; unpack it, or use gzip",
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    raw: bytes
    partner: Source | None = None
    """The `.txt` beside a `.ann`, or the reverse. It travels along, as a worker has no paths."""
    members: tuple[Source, ...] = ()
    """The files of a folder that is read as one input."""

    @classmethod
    def open(cls, path: StrPath) -> Source:
        own, other = cls._open_alone(os.fspath(path)), partner_name(os.fspath(path))
        if other and os.path.isfile(other):
            return replace(own, partner=cls._open_alone(other))
        return own

    @classmethod
    def _open_alone(cls, name: str) -> Source:
        with opened(name) as (name, file):
            raw = file.read()
        return cls(name, b"".join(unpacked(name, io.BytesIO(raw))) if raw.startswith(GZIP) else raw)

    def all_bytes(self) -> bytes:
        """All the bytes that are read with this file, for a hash."""
        others = (self.partner, *self.members)
        return b"".join([self.raw, *(other.all_bytes() for other in others if other)])

    def as_written(self, encoding: str | None, log: Log) -> str:
        """The text with its own line breaks and UTF-8's byte-order mark, which offsets count."""
        mark = "\ufeff" * self.raw.startswith(codecs.BOM_UTF8)
        return mark + self._recoded(encoding, log, lambda _: False).decode(errors="replace")

    def utf8(
        self, encoding: str | None, log: Log, allows_nul: Callable[[bytes], bool] = lambda _: False
    ) -> bytes:
        """The text in UTF-8, with no byte-order mark and with line feeds alone.

        `encoding` serves only a file that neither declares its own nor is valid UTF-8, so that
        one option can go with a hypothesis and a reference that were saved differently.
        `allows_nul` tells whether a text is in a format in which NUL bytes have a meaning.
        """
        data = self._recoded(encoding, log, allows_nul)
        if b"\0" in data and not allows_nul(data.decode(errors="replace").encode()):
            raise holds_nul(self.name, data.count(b"\n", 0, data.index(b"\0")) + 1)
        data = with_line_feeds(data)
        if not data or data.isspace():
            raise InputError(
                "is empty; check that the program that wrote it finished", self.name, 1
            )
        return data

    def codec(self, encoding: str | None) -> tuple[bytes, str]:
        """The byte-order mark, if any, and the encoding by which the rest is read."""
        if marked := self.marked_codec():
            return marked
        return b"", self._unmarked_codec(encoding, Log(), lambda _: False) or "utf-8"

    def marked_codec(self) -> tuple[bytes, str] | None:
        return next((own for own in _MARKS if self.raw.startswith(own[0])), None)

    def _recoded(
        self, encoding: str | None, log: Log, allows_nul: Callable[[bytes], bool]
    ) -> bytes:
        raw = self.raw
        for start, description in _OTHER_FILES.items():
            if raw.startswith(start):
                raise InputError(f"is {description}", self.name, 1)
        if marked := self.marked_codec():
            return self._convert(marked[1], len(marked[0]))
        codec = self._unmarked_codec(encoding, log, allows_nul)
        return self._convert(codec) if codec else raw

    def _unmarked_codec(
        self, encoding: str | None, log: Log, allows_nul: Callable[[bytes], bool]
    ) -> str | None:
        """None where the bytes are to be taken as they are."""
        raw = self.raw
        if b"\0" in raw[:4096] and not allows_nul(raw.decode(errors="replace").encode()):
            wide = encoding if encoding and b"\0" in "\n".encode(encoding) else _guess_utf16(raw)
            if wide and wide != encoding:
                log.warn(self.name, f"has no byte-order mark, and was read as {wide}")
            return wide
        declared = declared_encoding(raw)
        if is_utf8([raw]):
            if declared and not raw.isascii():
                log.warn(self.name, f"declares {declared}, but is UTF-8 and was read as such", 1)
            return None
        return declared or encoding or "utf-8"

    def _convert(self, encoding: str, mark_size: int = 0) -> bytes:
        try:
            return self.raw[mark_size:].decode(encoding).encode()
        except LookupError:
            raise InputError(
                f"declares the unknown encoding {encoding!r}; correct the declaration", self.name, 1
            ) from None
        except UnicodeError as fault:
            # The decoder counts from after a byte-order mark.
            seen = getattr(fault, "object", self.raw)
            start = getattr(fault, "start", 0) + len(self.raw) - len(seen)
            line = self.raw.count(b"\n", 0, start) + 1
            raise not_text(self.name, encoding, self.raw[start], line) from None


def holds_nul(name: str, line: int) -> InputError:
    return InputError(
        "holds a NUL byte, so it is binary, or UTF-16 with no mark; "
        "give a text file, or name its encoding with --encoding",
        name,
        line,
    )


def not_text(name: str, encoding: str, byte: int, line: int) -> InputError:
    return InputError(
        f"is not {encoding} text (byte 0x{byte:02x}); "
        "save it as UTF-8, or name its encoding, as in --encoding windows-1252",
        name,
        line,
    )


@contextlib.contextmanager
def opened(name: str) -> Iterator[tuple[str, IO[bytes]]]:
    """A file or standard input, and what messages call it."""
    try:
        if name == "-":
            name = "<stdin>"
            yield name, sys.stdin.buffer if sys.stdin else io.BytesIO()
        else:
            with open(name, "rb") as file:
                yield name, file
    except IsADirectoryError:
        raise InputError("is a folder; give a file here, or folders throughout", name) from None
    except (OSError, ValueError) as fault:
        reason = getattr(fault, "strerror", None) or str(fault)
        raise InputError(f"cannot be read: {reason.lower()}; check the path", name) from None


def with_line_feeds(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    # Files joined with `cat` carry their byte-order marks along. One byte is the quicker to find.
    return data.replace(b"\n" + codecs.BOM_UTF8, b"\n") if codecs.BOM_UTF8[:1] in data else data


def is_ann(name: str) -> bool:
    return name.endswith((".ann", ".ann.gz"))


def partner_name(name: str) -> str | None:
    """Where the text of a file of standoff annotations would be, or the annotations of a text."""
    parts = re.fullmatch(r"(.*)\.(ann|txt)(\.gz)?", name, re.DOTALL)
    return parts and f"{parts[1]}.{'txt' if parts[2] == 'ann' else 'ann'}{parts[3] or ''}"


def check_line_lengths(name: str, data: bytes) -> None:
    start = 0
    while len(data) - start > LONGEST_LINE:
        end = data.rfind(b"\n", start, start + LONGEST_LINE + 1)
        if end < 0:
            raise InputError(
                f"line is longer than the limit of {LONGEST_LINE:,} bytes; break it up",
                name,
                data.count(b"\n", 0, start) + 1,
            )
        start = end + 1


def declared_encoding(raw: bytes) -> str | None:
    """What an XML declaration names, unless that is Unicode, which shows in the bytes."""
    declared = match[1].decode() if (match := _DECLARATION.match(raw, 0, 200)) else ""
    return None if re.match("$|utf|ucs|unicode", declared, re.IGNORECASE) else declared


def is_utf8(chunks: Iterable[bytes]) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for chunk in chunks:
            if not chunk.isascii() or decoder.getstate()[0]:
                for start in range(0, len(chunk), _DECODED_AT_ONCE):
                    decoder.decode(memoryview(chunk)[start : start + _DECODED_AT_ONCE])
        decoder.decode(b"", True)
    except UnicodeDecodeError:
        return False
    return True


def _guess_utf16(raw: bytes) -> str | None:
    """Separators and markup are ASCII, so in UTF-16 many even bytes, or many odd ones, are NUL."""
    even, odd = raw[0:4096:2], raw[1:4096:2]
    for name, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > len(high) / 4 and low.count(0) < len(low) / 50:
            return name
    return None


def unpacked(name: str, packed: IO[bytes]) -> Iterator[bytes]:
    """What a gzip file holds, a chunk at a time."""
    import gzip

    try:
        with gzip.GzipFile(fileobj=packed, mode="rb") as file:
            while chunk := file.read(_CHUNK):
                if file.tell() > max(_SMALL_ENOUGH, LARGEST_EXPANSION * packed.tell()):
                    raise InputError(
                        f"unpacks to over {LARGEST_EXPANSION} times its size, which is the limit; "
                        "if it is sound, unpack it first",
                        name,
                    )
                yield chunk
    except (OSError, EOFError, zlib.error) as fault:
        raise InputError(f"is a damaged gzip file ({fault}); compress it again", name) from None
