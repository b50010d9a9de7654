"""What a format must tell for its files to be read a portion at a time.

A portion is some whole sentences of a file, which the format's reader takes as if they were all of
it. To cut a file, it is only skimmed. A skim may be wrong about an odd line: `streaming/` checks
afterwards that the portions were read and paired as the whole files would be.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from roughevalkit.annotations import Contents
from roughevalkit.arrays import Ints, Mask, filled, offsets, ranges
from roughevalkit.errors import RoughEvalError
from roughevalkit.files.lines import Lines
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_SENTENCE_ID = re.compile(rb"sent_id[ \t]*=[ \t]*(.*)")


class NotInPortions(RoughEvalError):
    """These files must be read whole. It is never shown to a user."""


@dataclass(frozen=True)
class Frame:
    """What the start of a file means for its later portions."""

    opening: bytes = b""
    closing: bytes = b""
    """What makes a file of its own of a portion that lacks the file's start, or its end."""
    facts: Any = None
    """Anything else that the format keeps of the start."""


class Joinable(NamedTuple):
    kind: Hashable
    """Only files of one kind are joined."""
    body: bytes
    """With the lines of the file, and a line feed at its end."""
    opening: bytes = b""
    closing: bytes = b""
    """Those of the first file go around all the bodies. The opening has no line feed."""


class Skim(ABC):
    """The entries that start in some bytes. The last may be cut off."""

    starts: Ints
    """Where each begins, with the comments before it."""
    sizes: Ints | None = None
    """If files are paired by position when these agree: the tokens of each."""

    @abstractmethod
    def ids(self) -> Sequence[bytes] | None:
        """Blank for an entry with none, or None for all. Those of an n-best list are equal."""

    @abstractmethod
    def text(self) -> tuple[bytes, Ints] | None:
        """The tokens end to end, and where each entry starts in them. Then comes their length."""

    def may_cut_before(self, entry: int) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Reading:
    files: Sequence[Contents]
    """One, or the hypothesis and the reference of a file that holds both."""
    survey: Any = None
    """What this portion shows by itself, unless the file has been surveyed before."""
    traits: Hashable = None
    """What the reader decided by this portion alone. All portions must agree on it."""
    marks: frozenset[str] = frozenset()
    """What this portion has, of the things named in `Portions.clashes`."""
    keys: Ints = field(default_factory=lambda: filled(0, 0))
    """Hashes of the records that would be merged with any equal one in another portion."""


class Portions(ABC):
    """A format's rules for them."""

    size: int
    """The bytes of a portion. Reading and scoring one should take some 100 MB."""
    is_quick_to_survey = False
    """If not, the portions are read by a survey of the file's start, and again if that misled."""
    gap = b"\n\n"
    """For a survey, the file may be cut after these bytes."""
    clashes: Sequence[frozenset[str]] = ()
    """Marks that change how the whole file is read if it has them all, in any portions."""

    def can_be_cut(self, head: bytes) -> bool:
        """Asked before the file's start is surveyed, since a cut could look like a fault there."""
        return True

    def frame(self, head: bytes, survey: Any, options: ReadOptions, both: bool) -> Frame:
        """`head` is the first few sentences. Any of these methods may raise `NotInPortions`."""
        return Frame()

    @abstractmethod
    def skim(self, data: bytes, frame: Frame, is_first: bool) -> Skim:
        """`data` starts with the file or with an entry."""

    @abstractmethod
    def read(
        self,
        source: str,
        data: bytes,
        options: ReadOptions,
        log: Log,
        survey: Any,
        frame: Frame,
        both: bool,
    ) -> Reading: ...

    def joinable(self, data: bytes) -> Joinable | None:
        """How a small file can be joined to others, if it is then read just as it is alone."""
        return None

    def together(self, surveys: Sequence[Any]) -> Sequence[Any]:
        """The surveys to read by, from those of all the files that are compared."""
        return surveys

    def is_read_as_apart(self, data: bytes, reading: Reading) -> bool:
        """Whether joined files turned out to be read as each would be alone."""
        return True

    def decisions(self, survey: Any, options: ReadOptions, both: bool) -> object:
        """All that `read` takes from a survey."""
        return survey

    def are_in_step(self, files: Sequence[Contents]) -> bool | None:
        """Whether portions of some files hold the same sentences. None leaves it to their texts."""
        return None


class LineSkim(Skim):
    """For formats with a token on each line, and a blank line after each sentence."""

    def __init__(self, data: bytes) -> None:
        self._lines = Lines("", data, whole_only=True)
        self._first_byte = self._lines.bytes[self._lines.start]

    def _find_entries(self, is_token: Mask, is_break: Mask) -> None:
        self._rows = np.flatnonzero(is_token)
        breaks = np.flatnonzero(is_break)
        # An entry starts after the last break before its first token.
        after = np.append(0, breaks + 1)
        first = np.searchsorted(self._rows, np.append(after, len(is_token)))
        has_tokens = first[1:] > first[:-1]
        self.starts = self._lines.start[after[has_tokens]]
        self._first = np.append(first[:-1][has_tokens], len(self._rows))

    def _blank(self) -> Mask:
        is_blank: Mask = self._first_byte == ord("\n")
        for row in np.flatnonzero(
            (self._first_byte == ord(" ")) | (self._first_byte == ord("\t"))
        ).tolist():
            is_blank[row] = self._line(row).isspace()
        return is_blank

    def _line(self, row: int) -> bytes:
        return self._lines.data[self._lines.start[row] : self._lines.end[row]]

    def ids(self) -> Sequence[bytes] | None:
        data, first_tokens = self._lines.data, self._lines.start[self._rows[self._first[:-1]]]
        if not (first_tokens > self.starts).any():
            return None
        comments = zip(self.starts.tolist(), first_tokens.tolist(), strict=True)
        return [x[1] if (x := _SENTENCE_ID.search(data, *own)) else b"" for own in comments]

    def _spelled(self, start: Ints, end: Ints) -> tuple[bytes, Ints]:
        """From the bytes of the token on each token line."""
        sizes = np.maximum(end - start, 0)
        return without_gaps(
            self._lines.bytes[ranges(start, sizes)].tobytes(), offsets(sizes)[self._first]
        )


def without_gaps(text: bytes, bounds: Ints) -> tuple[bytes, Ints]:
    """Producers differ in the spaces and underscores that they write inside a token."""
    letters = np.frombuffer(text, np.uint8)
    gaps = np.flatnonzero((letters <= ord(" ")) | (letters == ord("_")))
    return np.delete(letters, gaps).tobytes(), bounds - np.searchsorted(gaps, bounds)
