"""A file that is read a portion at a time: its format, its survey, and its portions."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

from roughevalkit.errors import InputError
from roughevalkit.files.source import GZIP, Source, partner_name
from roughevalkit.files.stream import Stream
from roughevalkit.formats.portions import Frame, NotInPortions, Portions, Reading
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.parsing import Folder, as_read, format_of, warn_of_idle_options
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

SMALL = 2 << 20
"""No format cuts a file of fewer bytes."""
SAMPLE = 1 << 17
"""The bytes at the start of a file that are enough to guess its layout by, most of the time."""
_USUAL_PACKING = 1000
"""gzip shrinks nothing more than this."""


def portion_size(rules: Portions, heft: int = 1) -> int:
    return rules.size // heft


def may_be_large(given: object) -> bool:
    """A quick look. A file that is packed or piped may turn out to be small after all."""
    if isinstance(given, Source):
        return len(given.raw) > SMALL
    if not isinstance(given, str | os.PathLike):
        return False
    if given == "-" or not os.path.isfile(given):
        return given == "-" or (os.path.exists(given) and not os.path.isdir(given))
    size = os.path.getsize(given)
    if not SMALL // _USUAL_PACKING < size <= SMALL:
        return size > SMALL
    with contextlib.suppress(OSError), open(given, "rb") as file:
        if file.read(len(GZIP)) == GZIP:
            # Its last four bytes give the unpacked size.
            file.seek(-4, os.SEEK_END)
            return int.from_bytes(file.read(), "little") > SMALL
    return False


def stands_alone(given: object) -> bool:
    """Whether an input is the bytes of one file, and needs no other beside it."""
    if isinstance(given, Source):
        return not (given.partner or given.members)
    if not isinstance(given, str | os.PathLike) or os.path.isdir(given):
        return False
    partner = partner_name(os.fspath(given))
    return not (partner and os.path.isfile(partner))


@dataclass(frozen=True, eq=False)
class Portion:
    """All that a worker needs to read some sentences of a file."""

    source: str
    format: str
    data: bytes
    survey: Any
    frame: Frame
    lines: int
    sentences: int
    """Those of the file that come before."""

    def read(self, options: ReadOptions, both: bool, folder: Folder | None) -> Reading:
        """With the lines and the names of sentences that the whole file has."""
        # A copy, which has looked up nothing in the label map yet.
        options, log, rules = replace(options), Log(), format_named(self.format).portions()
        assert rules is not None
        try:
            found = rules.read(self.source, self.data, options, log, self.survey, self.frame, both)
            log.stop_on_error()
        except InputError as fault:
            raise self._moved(fault) from None
        if not both:
            warn_of_idle_options(found.files[0], options, log)
        log.move_down(self.lines)
        files = (file.moved_down(self.lines, self.sentences) for file in found.files)
        return replace(found, files=[as_read(file, options, folder) for file in files])

    def _moved(self, fault: InputError) -> InputError:
        message = fault.message
        if message.startswith("not well-formed XML"):
            message = re.sub(r"(?<= line )\d+", lambda x: str(int(x[0]) + self.lines), message)
        return InputError(message, fault.source, fault.line and fault.line + self.lines)


class LargeFile:
    def __init__(self, stream: Stream, options: ReadOptions, folder: Folder | None) -> None:
        """Raises `NotInPortions` for a format or an encoding that has to be read whole."""
        self.stream, self._options = stream, options
        codec = stream.codec(options.encoding)
        if codec is None:
            raise NotInPortions
        self._codec, head = codec, b""
        # Reading whole gives the better message for a file that is no text at all.
        with contextlib.suppress(InputError):
            for chunk in self.text():
                if len(head := head + chunk) > SAMPLE:
                    break
        known = format_of(head, options, folder) if head.strip() else None
        rules = known.portions() if known else None
        if known is None or rules is None or not rules.can_be_cut(head):
            raise NotInPortions
        self.format, self.rules = known, rules
        end = head.rfind(rules.gap, 0, SAMPLE) if known.guesses_layout else -1
        self.head = head if end < 0 else head[: end + len(rules.gap)]
        self.is_cut_short = end < 0 and known.guesses_layout

    def text(self) -> Iterator[bytes]:
        return self.stream.text(*self._codec)

    def first_survey(self) -> Any:
        """Of the file's start."""
        if not self.format.guesses_layout:
            return None
        if self.is_cut_short:
            raise NotInPortions
        return self.format.survey(self.stream.name, self.head, self._options)

    def survey(self) -> Any:
        """Of the whole file. What cannot be read has no say, and gets its error in its turn."""
        found = (own for own in map(self._survey_of, self.pieces()) if own is not None)
        return (first := next(found, None)) and reduce(add, found, first)

    def _survey_of(self, data: bytes) -> Any:
        with contextlib.suppress(InputError):
            return self.format.survey(self.stream.name, data, self._options)
        return None

    def pieces(self) -> Iterator[bytes]:
        """The file in pieces that can be surveyed, which is less than a portion must be."""
        if not self.format.guesses_layout:
            yield self.head
            return
        opening = self.rules.frame(self.head, self.first_survey(), self._options, False).opening
        held, size, gap = list[bytes](), 0, self.rules.gap
        for chunk in self.text():
            size += len(chunk)
            if size < portion_size(self.rules) or (end := chunk.rfind(gap)) < 0:
                held.append(chunk)
                continue
            yield b"".join([*held, chunk[: end + len(gap)]])
            held, size = [opening, chunk[end + len(gap) :]], 0
        yield b"".join(held)
