"""The values of a record, checked for their types. A message names a value's type, never it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from typing import Any

from roughevalkit.annotations.addresses import without_address
from roughevalkit.limits import LARGEST_POSITION
from roughevalkit.problems import Log, quote

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Unreadable(Exception):
    """A fault of one record. The others are still read, so that `validate` can list them all."""


@dataclass
class Place:
    """The record that is being read."""

    source: str
    log: Log
    line: int
    name: str = ""
    """Tells apart the records of a file that is all one line."""
    record: int = 0
    """Its number in the file, from 0."""

    def warn(self, message: str, found: str = "") -> None:
        self.log.warn(self.source, message, self.line, f"{self.name} {found}".strip())

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as fault:
            self.log.error(self.source, str(fault), self.line, self.name)

    def text(self, value: Any, what: str) -> str:
        if not isinstance(value, str):
            raise wrong(value, what, "a text")
        # A text that was cut inside an emoji has these, and they cannot be written out again.
        if not value.isascii() and _HALF_CHARACTER.search(value):
            self.warn("half of a surrogate pair is no character, and is read as U+FFFD")
            return _HALF_CHARACTER.sub("\ufffd", value)
        return str(value)

    def word(self, value: Any, what: str) -> str:
        """A label, a name or an id, any of which may be written as a whole number."""
        if isinstance(value, bool):
            return str(int(value))
        if not isinstance(value, str) and is_whole(value):
            return str(int(value))
        if not isinstance(value, str) or not value.strip():
            raise wrong(value, what, "a text or a whole number")
        return self.text(value, what).strip()

    def identity(self, value: Any, what: str) -> str | None:
        """The name of an annotator or a document, if there is one."""
        return None if value is None or value == "" else without_address(self.word(value, what))


def as_written(word: str) -> str | int:
    """A label or an id for a writer: a number, if `Place.word` reads that as this word."""
    return int(word) if re.fullmatch("0|[1-9][0-9]{0,14}", word) else word


def key_name(key: object) -> str:
    return quote(without_address(str(key)))


def is_whole(value: Any) -> bool:
    """pandas writes 3 as 3.0 in a column that has gaps."""
    if isinstance(value, bool) or not isinstance(value, int | Real):
        return False
    return _is_moderate(value) and float(value).is_integer()


def _is_moderate(value: Any) -> bool:
    """False for NaN, and for a number too large to become a float."""
    return bool(abs(value) < 10**30)


def offset(value: Any, what: str) -> int:
    if not is_whole(value):
        raise wrong(value, what, "a whole number")
    if not 0 <= value <= LARGEST_POSITION:
        raise Unreadable(f"{what} is outside the text; count characters from 0")
    return int(value)


def number(value: Any, what: str) -> float:
    if not isinstance(value, Real) or not _is_moderate(value):
        raise wrong(value, what, "a finite number")
    return float(value)


def is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple))


def listed(value: Any, what: str) -> list[Any]:
    """A list. Tools that fill in the keys which a record lacks write null for an empty one."""
    if value is None:
        return []
    if not is_list(value):
        raise wrong(value, what, "a list")
    return list(value)


def keyed(value: Any, what: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise wrong(value, what, "an object with keys")
    return value


def first_key(record: Mapping[str, Any], *keys: str) -> str | None:
    return next((key for key in keys if record.get(key) is not None), None)


def wrong(value: Any, what: str, wanted: str) -> Unreadable:
    return Unreadable(f"{what} is {_kind(value)}; give {wanted}")


def _kind(value: Any) -> str:
    if value is None:
        return "missing"
    if isinstance(value, str):
        return "a text" if value.strip() else "blank"
    if isinstance(value, bool | float):
        return str(value).lower()
    if isinstance(value, int):
        return "a number" if is_whole(value) else "a huge number"
    if isinstance(value, Mapping):
        return "an object"
    return "a list" if is_list(value) else f"a {type(value).__name__}"
