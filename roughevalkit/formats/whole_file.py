"""What a writer needs to know of a whole file, when it is given only a portion.

A writer goes by the habits of its file: how it indents, say, or which ids it has used. So each
portion tells what it shows, and is answered with what all have shown so far. After the last, the
answers are checked. If one was wrong, the file is written again with what has been learnt.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from operator import or_
from typing import IO, Any, TypeVar

import numpy as np

from roughevalkit.arrays import Ints, joined
from roughevalkit.files.stream import CHUNK
from roughevalkit.formats.portions import NotInPortions

Fact = TypeVar("Fact")


def _itself(fact: Any) -> Any:
    return fact


class WholeFile:
    """For one pass over a file. A file that is not cut is its only portion, and so always right."""

    def __init__(self, ids: IO[bytes] | None = None, earlier: WholeFile | None = None) -> None:
        """A file that is cut needs a temporary file for its `ids`, which are too many to hold."""
        self._ids, self._learnt = ids, earlier._facts if earlier else {}
        self._facts: dict[Hashable, Any] = {}
        self._answers: dict[Hashable, tuple[Callable[[Any], object], list[object]]] = {}
        self._claims: list[Ints] = []
        self.is_cut, self.is_first = ids is not None, True
        self.counts = Counter[str]()
        """For numbers that count on from one portion to the next."""
        self.drops_space = False
        """Set by a writer for which the white space before this portion is to go."""

    def next_portion(self) -> None:
        self.is_first = self.drops_space = False

    def need_at_once(self) -> None:
        """For what cannot be written a portion at a time."""
        if self.is_cut:
            raise NotInPortions

    def tell(
        self,
        topic: Hashable,
        own: Fact,
        merge: Callable[[Fact, Fact], Fact],
        effect: Callable[[Fact], object] = _itself,
    ) -> Callable[[], Fact]:
        """Add what this portion shows, as every portion must. Gives what to call for the answer.

        An answer was right if it had the same `effect` as the last. So ask only where it matters.
        """
        self._facts[topic] = merge(self._facts[topic], own) if topic in self._facts else own
        return partial(self._answer, topic, effect)

    def has(self, topic: Hashable, is_here: bool) -> Callable[[], bool]:
        """Whether any portion has something."""
        return self.tell(topic, is_here, or_)

    def has_both(self, topic: Hashable, one: bool, other: bool) -> Callable[[], bool]:
        """Whether any portion has one thing, and any has the other."""
        found = self.tell(topic, one + 2 * other, or_, lambda bits: bits == 3)
        return lambda: found() == 3

    def _answer(self, topic: Hashable, effect: Callable[[Any], object]) -> Any:
        fact = self._learnt.get(topic, self._facts[topic])
        if self.is_cut:
            _, given = self._answers.setdefault(topic, (effect, []))
            if (own := effect(fact)) not in given:
                given.append(own)
        return fact

    def was_right(self) -> bool:
        """For after the last portion."""
        answers = self._answers.items()
        return all(given == [effect(self._facts[topic])] for topic, (effect, given) in answers)

    def note_ids(self, ids: Callable[[], Iterable[Hashable]]) -> None:
        """Those that this portion has. They are not even listed for a file that is not cut."""
        if self._ids:
            self._ids.write(_hashes(ids()).tobytes())

    def claim_ids(self, ids: Iterable[Hashable]) -> None:
        """Those that no portion may have noted, and no other may claim."""
        if self._ids:
            self._claims.append(_hashes(ids))

    def check_ids(self) -> None:
        """For after the last portion. Only with the whole file can a writer avoid a clash."""
        claims = np.sort(joined(self._claims))
        if self._ids is None or not len(claims):
            return
        if (claims[1:] == claims[:-1]).any():
            raise NotInPortions
        self._ids.seek(0)
        while len(noted := np.frombuffer(self._ids.read(claims.itemsize * CHUNK), np.int64)):
            if (claims.take(np.searchsorted(claims, noted), mode="clip") == noted).any():
                raise NotInPortions


def _hashes(ids: Iterable[Hashable]) -> Ints:
    return np.fromiter(map(hash, ids), np.int64)


def in_order_met(one: Iterable[Fact], other: Iterable[Fact]) -> list[Fact]:
    """A `merge` that keeps the first of equal things."""
    return list(dict.fromkeys([*one, *other]))
