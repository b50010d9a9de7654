"""Checks that the portions were read and paired as the whole files would have been.

Each portion gives `Evidence`, and a `Ledger` adds it up. Three things can go wrong:

- The files are not in step: one has a gap, or another order. They must be read whole.
- A reader decided something by one portion that does not hold for another. The same applies.
- The survey of a file's start was misleading, or the skim miscounted its sentences. Then a second
  pass, with what the first has learnt, is right.
"""

from __future__ import annotations

import zlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from roughevalkit.annotations import Codes, Contents, Text
from roughevalkit.arrays import Ints, joined
from roughevalkit.formats.portions import NotInPortions, Portions, Reading
from roughevalkit.formats.record import Format
from roughevalkit.problems import Log
from roughevalkit.scoring.align.by_text import place_quietly

_BY_POSITION, _BY_TEXT, _OTHER_IDS = "by position", "by text", "other ids"


@dataclass(frozen=True, eq=False)
class Evidence:
    """Of one file's portion."""

    survey: Any
    traits: Hashable
    marks: frozenset[str]
    keys: Ints
    sentences: int
    id_surplus: int
    """The sum of the hashes of its ids, less that of the first file's."""
    outer_ids: Sequence[str]
    """Of its first and its last sentence."""


def evidence_of(readings: Sequence[Reading], known: Format, rules: Portions) -> list[Evidence]:
    """The main reference comes first. Raises `NotInPortions` unless the others are in step."""
    files = [own.files[0] for own in readings]
    in_step = rules.are_in_step(files)
    if in_step is False:
        raise NotInPortions
    found = []
    for reading, file in zip(readings, files, strict=True):
        marks, surplus = set(reading.marks), 0
        if in_step is None and file is not files[0]:
            marks |= _pairing(file, files[0], known)
            if file.sentences.ids != files[0].sentences.ids:
                marks.add(_OTHER_IDS)
                surplus = _hash_sum(file.sentences.ids) - _hash_sum(files[0].sentences.ids)
                if not surplus:
                    raise NotInPortions
        names = tuple(file.raters.names) if file.raters else None
        layouts = [(own.format, *own.layout.items()) for own in reading.files]
        traits = reading.traits, names, *layouts
        size, ids = len(file.sentences), file.sentences.ids
        outer = [*ids[:1], *ids[-1:]]
        found.append(
            Evidence(reading.survey, traits, frozenset(marks), reading.keys, size, surplus, outer)
        )
    return found


def _hash_sum(ids: Sequence[str]) -> int:
    return len(ids) + sum(map(zlib.crc32, map(str.encode, ids)))


def _pairing(file: Contents, reference: Contents, known: Format) -> set[str]:
    """Tokens pair by position only if the sentences have equal lengths all through the files."""
    own, text = cast(Text, file.text), cast(Text, reference.text)
    if known.pairs_by_position and np.array_equal(own.first_tokens, text.first_tokens):
        mine, theirs = Codes.shared([own.squeezed, text.squeezed])
        return set() if np.array_equal(mine.codes, theirs.codes) else {_BY_POSITION}
    if not own.spells(text):
        reference, file = known.restore_texts([reference, file], place_quietly, Log())
        texts = cast(Text, file.text), cast(Text, reference.text)
        if not place_quietly(file, texts[0], reference, texts[1]).is_complete:
            raise NotInPortions
    return {_BY_TEXT}


class Ledger:
    """Of one file's portions so far."""

    def __init__(self, rules: Portions) -> None:
        self._clashes = (*rules.clashes, frozenset({_BY_POSITION, _BY_TEXT}))
        self._traits, self._marks = set[Hashable](), set[str]()
        self._keys: list[Ints] = []
        self._id_surplus, self._last_id = 0, ""
        self.survey: Any = None
        self.sentences: list[int] = []

    def add(self, own: Evidence) -> None:
        if own.outer_ids:
            # The skim missed an id, and may have cut through an n-best list.
            if own.outer_ids[0] == self._last_id != "":
                raise NotInPortions
            self._last_id = own.outer_ids[-1]
        self._traits.add(own.traits)
        self._marks |= own.marks
        self._keys.append(np.unique(own.keys) if len(own.keys) else own.keys)
        self._id_surplus += own.id_surplus
        self.survey = own.survey if self.survey is None else self.survey + own.survey
        self.sentences.append(own.sentences)
        if any(clash <= self._marks for clash in self._clashes):
            raise NotInPortions

    def check_whole(self) -> None:
        """For a pass that went by the right survey."""
        keys = np.sort(joined(self._keys))
        # The same ids in another order tell apart sentences that have one text.
        is_shuffled = _OTHER_IDS in self._marks and not self._id_surplus
        if len(self._traits) > 1 or (keys[1:] == keys[:-1]).any() or is_shuffled:
            raise NotInPortions
