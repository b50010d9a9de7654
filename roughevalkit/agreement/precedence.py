"""The order in which files lend their text: the longest first, and then by a hash of the words.

So not even a name decides between two files that cut a text differently. The order is that of the
whole files, and can be found from one portion after the other.
"""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from roughevalkit.annotations import Contents, Text
from roughevalkit.arrays import Ints, filled, joined, offsets


@dataclass(frozen=True, eq=False)
class Words:
    """What decides the place of a file, or of a portion of it."""

    annotator: str
    characters: int
    tokens: bytes
    """As Python lists them, without the brackets."""
    sizes: Ints
    """The tokens of each sentence."""
    inventory: Mapping[str, int]

    @classmethod
    def of_each(cls, files: Sequence[Contents]) -> list[Words]:
        # The annotators of one export share its text.
        @cache
        def listed(text: Text) -> bytes:
            return repr(text.tokens.texts())[1:-1].encode(errors="replace")

        def of(file: Contents) -> Words:
            text, name = file.text, file.annotator or ""
            if text is None or len(files) == 1:
                return cls(name, 0, b"", filled(0, 0), {})
            sizes = np.diff(text.first_tokens)
            return cls(name, int(text.token_bounds[-1]), listed(text), sizes, file.inventory)

        return list(map(of, files))

    def are_like(self, other: Words) -> bool:
        is_alike = self.tokens == other.tokens and self.inventory == other.inventory
        return is_alike and np.array_equal(self.sizes, other.sizes)


@dataclass(eq=False)
class _File:
    annotator: str
    characters: int = 0
    digest: Any = field(default_factory=lambda: hashlib.sha256(b"(["))
    has_tokens: bool = False
    sizes: list[Ints] = field(default_factory=list)
    inventory: Counter[str] = field(default_factory=Counter)

    def add(self, words: Words) -> None:
        self.characters += words.characters
        self.digest.update(b", " * (self.has_tokens and bool(words.tokens)) + words.tokens)
        self.has_tokens |= bool(words.tokens)
        self.sizes.append(words.sizes)
        self.inventory.update(words.inventory)

    def key(self) -> tuple[int, bytes, str]:
        digest = self.digest.copy()
        digest.update(
            f"], {offsets(joined(self.sizes)).tolist()}, {dict(self.inventory)})".encode()
        )
        return -self.characters, digest.digest(), self.annotator


class Precedence:
    def __init__(self) -> None:
        self._files: list[_File] = []

    def add(self, portions: Sequence[Words]) -> Precedence:
        """Take in the next portion of each file."""
        self._files = self._files or [_File(own.annotator) for own in portions]
        for file, words in zip(self._files, portions, strict=True):
            file.add(words)
        return self

    def order(self) -> tuple[int, ...]:
        """The places of the files, with that of the first to lend first."""
        return tuple(sorted(range(len(self._files)), key=lambda n: self._files[n].key()))
