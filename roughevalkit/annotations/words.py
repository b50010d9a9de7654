"""Syntactic words, of which one token may hold several, as French "du" holds "de" and "le"."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations.codes import Codes
from roughevalkit.annotations.spans import Spans
from roughevalkit.arrays import Ints, Mask, filled


@dataclass(frozen=True, eq=False)
class Words:
    """One row per word. The spans of a layer that goes `by_word` count these rows.

    First come the words of the text. After them come those of any entry of an n-best list that
    cuts its sentence differently.
    """

    start: Ints
    end: Ints
    """The characters of the word's token."""
    shares_token: Mask
    """Whether the token is written as a multiword token."""
    form: Codes
    spelling: Codes
    """The form as it is compared, case apart."""
    sentence: Ints
    position: Ints
    """In its sentence, from 0."""
    cuts: Ints
    """The row where each other cutting of a sentence starts, and then the number of rows."""
    companions: Companions | None = None

    @classmethod
    def none(cls) -> Words:
        nothing = filled(0, 0)
        no_mask = np.zeros(0, dtype=bool)
        no_text, cuts = Codes.of([]), filled(1, 0)
        companions = Companions(nothing, nothing, no_text)
        return cls(nothing, nothing, no_mask, no_text, no_text, nothing, nothing, cuts, companions)

    @property
    def in_text(self) -> int:
        return int(self.cuts[0])

    def phrases(self, spans: Spans) -> list[str]:
        forms = zip(self.form.take(spans.start).texts(), spans.start.tolist(), strict=True)
        return [form if row >= 0 else "(root)" for form, row in forms]


@dataclass(frozen=True, eq=False)
class Companions:
    """Lists of other words, each with a tag, that must agree too for an item to match.

    A layer's `key` gives the number of each item's list.
    """

    sizes: Ints
    word: Ints
    tag: Codes
