"""Columns of text, stored as integer codes into a list of distinct values."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughevalkit.arrays import Ints, Mask, count, ints, joined, marked


class Coder(dict[str, int]):
    """Gives each new text the next code."""

    def __missing__(self, text: str) -> int:
        code = self[text] = len(self)
        return code

    def codes(self, texts: Iterable[str]) -> Ints:
        # Each text is offered the next code, with no call into Python as `__missing__` makes.
        return np.fromiter(map(self.setdefault, texts, map(len, repeat(self))), dtype=np.int64)

    def recode(self, column: Codes) -> Ints:
        codes = self.codes(column.values)
        return column.codes if np.array_equal(codes, np.arange(len(codes))) else codes[column.codes]

    def column(self, codes: Any) -> Codes:
        return Codes(ints(codes), list(self))


@dataclass(frozen=True, eq=False)
class Codes:
    """A column of text. Work on its text is done once per distinct value."""

    codes: Ints
    values: Sequence[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Codes:
        coder = Coder()
        return coder.column(coder.codes(texts))

    @classmethod
    def constant(cls, text: str, size: int) -> Codes:
        return cls(np.broadcast_to(np.int64(0), size), [text])

    @classmethod
    def concat(cls, columns: Sequence[Codes]) -> Codes:
        parts = cls.shared(columns)
        return cls(joined([part.codes for part in parts]), parts[0].values)

    @classmethod
    def shared(cls, columns: Sequence[Codes]) -> list[Codes]:
        """The columns with one list of values. The first keeps its codes."""
        first, *others = columns
        if all(column.values is first.values for column in others):
            return list(columns)
        coder = Coder(zip(first.values, range(len(first.values)), strict=True))
        codes = [first.codes, *(coder.recode(column) for column in others)]
        values = list(coder)
        return [cls(own, values) for own in codes]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return self.values[int(self.codes[row])]

    def take(self, rows: NDArray[Any] | slice) -> Codes:
        return Codes(self.codes[rows], self.values)

    def map(self, change: Callable[[str], str]) -> Codes:
        """Change every value. Values that become equal get one code."""
        return self._with(list(map(change, self.values)))

    def map_lines(self, change: Callable[[str], str]) -> Codes:
        """`map` in one call, for values with no line feed and a change that keeps lines apart."""
        whole = "\n".join(self.values)
        changed = change(whole)
        return self if changed == whole else self._with(changed.split("\n"))

    def map_some(self, change: Callable[[str], str], matters: Callable[[str], bool]) -> Codes:
        """`map`, for a change that keeps every value with no character that `matters`."""
        letters = np.frombuffer(
            "".join(self.values).encode("utf-32-le", "surrogatepass"), np.uint32
        )
        is_wanted = marked(int(letters.max(initial=0)) + 1, letters)
        used = np.flatnonzero(is_wanted)
        is_wanted[used] = list(map(matters, map(chr, used.tolist())))
        hits = np.flatnonzero(is_wanted[letters])
        if not len(hits):
            return self
        ends = np.cumsum(np.fromiter(map(len, self.values), np.int64, len(self.values)))
        changed = list(self.values)
        for code in set(np.searchsorted(ends, hits, side="right").tolist()):
            changed[code] = change(changed[code])
        return self._with(changed)

    def _with(self, changed: list[str]) -> Codes:
        if changed == self.values:
            return self
        if len(set(changed)) == len(changed):
            return Codes(self.codes, changed)
        coder = Coder()
        return coder.column(coder.codes(changed)[self.codes])

    def where(self, test: Callable[[str], object]) -> Mask:
        passed = np.fromiter(map(bool, map(test, self.values)), bool, len(self.values))
        return passed[self.codes]

    def equals(self, text: str) -> Mask:
        code = self.values.index(text) if text in self.values else -1
        return np.equal(self.codes, code)

    def numbers(self, measure: Callable[[str], int]) -> Ints:
        return np.fromiter(map(measure, self.values), np.int64, len(self.values))[self.codes]

    def used(self) -> list[str]:
        """The values that some row has."""
        return [self.values[code] for code in np.flatnonzero(count(self.codes, 0)).tolist()]

    def sorted(self) -> Codes:
        """The same column, with no unused value and with codes in the order of the values."""
        values = sorted(self.used())
        rank = {value: code for code, value in enumerate(values)}
        return Codes(self.numbers(lambda value: rank.get(value, -1)), values)

    def texts(self) -> list[str]:
        if len(self.codes) < len(self.values):
            return [self.values[code] for code in self.codes.tolist()]
        texts: list[str] = np.array(self.values, dtype=object)[self.codes].tolist()
        return texts


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def is_nfc(texts: Iterable[str]) -> bool:
    """One look at many texts is much quicker than one at each."""
    return unicodedata.is_normalized("NFC", "\n".join(texts))
