"""Cuts several files of one text into portions, at places where all start the same sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from roughevalkit.arrays import Ints, filled, offsets, ranges
from roughevalkit.formats.portions import Frame, NotInPortions, Skim
from roughevalkit.inputs import large_files
from roughevalkit.inputs.large_files import LargeFile

ANCHOR = 32
"""The bytes of text on each side of a cut that must be the same in all files."""
MOST_HELD = 32 << 20
"""With so many bytes of a file and still no cut, the files are taken to differ in their order."""
_TRIES = 300


class _Window:
    """The sentences that have been read of a file, and not yet given out. An n-best list is one."""

    def __init__(self, skim: Skim) -> None:
        self._skim, ids = skim, skim.ids()
        self._entries = np.arange(len(skim.starts))
        if ids:
            repeats = [n for n, (a, b) in enumerate(pairwise(ids), 1) if a == b and a]
            self._entries = np.delete(self._entries, repeats)
        self.starts = skim.starts[self._entries]
        self.sizes = None if skim.sizes is None else skim.sizes[self._entries]

    def __len__(self) -> int:
        return len(self.starts)

    def may_cut_before(self, sentence: int) -> bool:
        """The last sentence may be cut off, and so may hide that it is one with the one before."""
        return 0 < sentence < len(self) - 1 and self._skim.may_cut_before(self._entries[sentence])

    @cached_property
    def text(self) -> tuple[bytes, Ints]:
        found = self._skim.text()
        if found is None:
            return b"", filled(len(self) + 1, 0)
        text, bounds = found
        if len(self._entries) == len(bounds) - 1:
            return found
        sizes = np.diff(bounds)[self._entries]
        return np.frombuffer(text, np.uint8)[
            ranges(bounds[self._entries], sizes)
        ].tobytes(), offsets(sizes)

    def sentence_after(self, before: bytes, after: bytes, near: int) -> int:
        """The sentence that starts between two texts, or else 0.

        A corpus may repeat itself, so only the nearest place with these texts will do.
        """
        (text, bounds), anchor, start = self.text, before + after, near - len(before)
        found = text.find(anchor, start), text.rfind(anchor, 0, start + len(anchor))
        places = [own + len(before) for own in found if own >= 0]
        if not places:
            return 0
        place = min(places, key=lambda own: abs(own - near))
        sentence = int(np.searchsorted(bounds, place))
        return sentence if bounds[sentence] == place else 0


class _Feed:
    def __init__(self, file: LargeFile, frame: Frame, heft: int) -> None:
        self._file, self._frame, self._chunks = file, frame, file.text()
        self._data, self._lines, self._is_first = b"", 0, True
        self.wanted, self.is_spent = large_files.portion_size(file.rules, heft), False

    def fill(self) -> None:
        parts, size = [self._data], len(self._data)
        while size < self.wanted and not self.is_spent:
            chunk = next(self._chunks, None)
            self.is_spent = chunk is None
            parts.append(chunk or b"")
            size += len(parts[-1])
        self._data = b"".join(parts)

    def window(self) -> _Window:
        return _Window(self._file.rules.skim(self._data, self._frame, self._is_first))

    def take(self, end: int | None) -> tuple[bytes, int]:
        """The bytes up to `end` as a file of their own, and how far down its lines really are."""
        opening = b"" if self._is_first else self._frame.opening
        taken = self._data[:end]
        lines = self._lines - opening.count(b"\n")
        self._lines += int(np.count_nonzero(np.frombuffer(taken, np.uint8) == ord("\n")))
        self._data, self._is_first = self._data[len(taken) :], False
        return b"".join([opening, taken, b"" if end is None else self._frame.closing]), lines


Cut = Sequence[tuple[bytes, int, int]]
"""For each file: a portion's bytes, how far down its lines are, and its number of sentences."""


def cut(files: Sequence[LargeFile], frames: Sequence[Frame], heft: int) -> Iterator[Cut]:
    feeds = [_Feed(file, frame, heft) for file, frame in zip(files, frames, strict=True)]
    size = feeds[0].wanted
    while True:
        for feed in feeds:
            feed.fill()
        if all(feed.is_spent for feed in feeds):
            yield [(*feed.take(None), 0) for feed in feeds]
            return
        windows = [feed.window() for feed in feeds]
        sentences = _by_position(windows) or _by_text(windows)
        if sentences is None:
            for feed in feeds:
                feed.wanted *= 2
            if any(feed.wanted > 2 * MOST_HELD and not feed.is_spent for feed in feeds):
                raise NotInPortions
            continue
        ends = [int(own.starts[n]) for own, n in zip(windows, sentences, strict=True)]
        del windows
        # One file may spend far more bytes on the same text, as an n-best list does.
        for feed, end in zip(feeds, ends, strict=True):
            feed.wanted = 1 + size * end // max(ends) + size // 100 * (end < max(ends))
        yield [(*x.take(end), n) for x, end, n in zip(feeds, ends, sentences, strict=True)]


def _by_position(windows: Sequence[_Window]) -> list[int] | None:
    """After as many sentences, where they have as many tokens. That spares a look at the text."""
    first, *others = windows
    last = min(map(len, windows)) - 2
    for own in others:
        if own.sizes is None or first.sizes is None:
            return None
        if not np.array_equal(own.sizes[: max(last, 0) + 1], first.sizes[: max(last, 0) + 1]):
            return None
    for sentence in range(last, max(last - _TRIES, 0), -1):
        if all(own.may_cut_before(sentence) for own in windows):
            return [sentence] * len(windows)
    return None


def _by_text(windows: Sequence[_Window]) -> list[int] | None:
    shortest = min(windows, key=lambda own: len(own.text[0]))
    text, bounds = shortest.text
    last = int(np.searchsorted(bounds, len(text) - ANCHOR, side="right")) - 1
    for sentence in range(last, max(last - _TRIES, 0), -1):
        at = int(bounds[sentence])
        around = text[max(at - ANCHOR, 0) : at], text[at : at + ANCHOR]
        found = [own.sentence_after(*around, at) for own in windows]
        if all(own.may_cut_before(n) for own, n in zip(windows, found, strict=True)):
            return found
    return None
