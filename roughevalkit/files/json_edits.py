"""Writes changed JSON values into the text of their file, and keeps all else as it is written.

A caller never changes a parsed value, but builds a new one that shares the parts which stay.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from roughevalkit.files.json_records import Record

_GAP = re.compile(r"[\s,:]*")
_COLON = re.compile(r'"\s*:( ?)')
_INDENTED = re.compile(r"[\[{]\n([ \t]*)")
_DECODER = json.JSONDecoder()


class _Written(NamedTuple):
    """A value in the text."""

    value: Any
    start: int
    end: int
    before: str = ""
    """The comma and the white space before it, or before its key."""
    key: str = ""
    """In an object: its key as it is written, with the colon."""


class Manner(NamedTuple):
    """What a text shows of how its values are written."""

    is_ascii: bool
    has_escapes: bool
    space: str | None
    """After the first colon."""
    step: str | None
    """The indentation of the first record's members."""

    @classmethod
    def of(cls, text: str, first: Record) -> Manner:
        colon, indented = _COLON.search(text), _INDENTED.match(text, first.start)
        step = indented and indented[1].removeprefix(_margin(text, first))
        return cls(text.isascii(), "\\u" in text, colon and colon[1], step)

    def then(self, later: Manner) -> Manner:
        """Of one text with another after it."""
        space = later.space if self.space is None else self.space
        has_escapes = self.has_escapes or later.has_escapes
        return Manner(self.is_ascii and later.is_ascii, has_escapes, space, self.step)

    def effect(self) -> tuple[bool, str, str | None]:
        """Whether to escape all but ASCII, the space after a colon, and the indentation."""
        return (
            self.is_ascii and self.has_escapes,
            " " if self.space is None else self.space,
            self.step,
        )


def _margin(text: str, record: Record) -> str:
    start = record.start
    while start and text[start - 1] in " \t":
        start -= 1
    return text[start : record.start]


class JsonText:
    def __init__(self, text: str, records: Sequence[Record], manner: Manner | None = None) -> None:
        """`manner` is for a text that is only a part of its file."""
        self._text, self._records = text, records
        self._members_at: dict[int, dict[Any, _Written]] = {}
        self._is_ascii, self._space, self._step = (manner or Manner.of(text, records[0])).effect()

    def rewritten(self, values: Iterable[tuple[int | None, Any]]) -> bytes:
        """The file with these records. Each has the number of the one that it replaces, if any."""
        pieces: list[str] = []
        first, last = self._records[0], self._records[-1]
        before: Record | None = None
        for number, value in values:
            model = last if number is None else self._records[number]
            if before is None:
                is_alike = model.in_array == first.in_array
                pieces.append(self._text[: first.start] if is_alike else "[" * model.in_array)
            else:
                pieces.append(self._between(before, number))
            written = _Written(model.value, model.start, model.end)
            pieces.append(self._like(value, written, _margin(self._text, model)))
            if number is not None:
                self._members_at.clear()
            before = model
        if before is not None:
            is_alike = before.in_array == last.in_array
            pieces.append(self._text[last.end :] if is_alike else "]" * before.in_array + "\n")
        return encoded("".join(pieces))

    def _between(self, before: Record, number: int | None) -> str:
        number = len(self._records) - 1 if number is None else number
        own, earlier = self._records[number], self._records[number - 1]
        if number and earlier.in_array == before.in_array:
            return self._text[earlier.end : own.start]
        if before.in_array and own.in_array:
            return "," + (self._text[: own.start].rpartition("[")[2] or self._space)
        return "]" * before.in_array + "\n" + "[" * own.in_array

    def _like(self, value: Any, model: _Written | None, margin: str) -> str:
        """A value in the layout of a `model`, whose own text serves where the two are equal."""
        if model is None or type(value) is not type(model.value):
            return self._anew(value, margin)
        if value is model.value or (not isinstance(value, dict | list) and value == model.value):
            return self._text[model.start : model.end]
        if not value and value == model.value:
            return self._text[model.start : model.end]
        if not (isinstance(value, dict | list) and value and model.value):
            return self._anew(value, margin)
        members = self._members(model)
        known = list(members.values())
        opening = known[0].before
        usual = known[-1].before if known[1:] else "," + (opening or self._space)
        pairs = (
            ((key, own, members.get(key)) for key, own in value.items())
            if isinstance(value, dict)
            else _with_models(value, known)
        )
        pieces = [self._text[model.start]]
        for number, (key, own, old) in enumerate(pairs):
            gap = opening if not number else old.before if old and "," in old.before else usual
            name = old.key if old else "" if key is None else f"{self._anew(key, '')}:{self._space}"
            inner = gap.rpartition("\n")[2].strip(",") if "\n" in gap else margin
            pieces += [gap, name, self._like(own, old, inner)]
        return "".join(pieces) + self._text[known[-1].end : model.end]

    def _members(self, container: _Written) -> dict[Any, _Written]:
        """By key, or by their number in a list."""
        if container.start not in self._members_at:
            text, at, value = self._text, container.start + 1, container.value
            found = self._members_at[container.start] = {}
            for key in value if isinstance(value, dict) else range(len(value)):
                start = name = self._after_gap(at)
                if isinstance(value, dict):
                    start = self._after_gap(_DECODER.raw_decode(text, name)[1])
                end = _DECODER.raw_decode(text, start)[1]
                found[key] = _Written(value[key], start, end, text[at:name], text[name:start])
                at = end
        return self._members_at[container.start]

    def _after_gap(self, at: int) -> int:
        gap = _GAP.match(self._text, at)
        return gap.end() if gap else at

    def _anew(self, value: Any, margin: str) -> str:
        separators = "," + self._space * (self._step is None), ":" + self._space
        text = json.dumps(
            value, ensure_ascii=self._is_ascii, indent=self._step, separators=separators
        )
        return text.replace("\n", "\n" + margin)


def _with_models(
    values: list[Any], known: Sequence[_Written]
) -> Iterator[tuple[None, Any, _Written]]:
    """Each member of a list with itself as it was, or else with an old one of its shape."""

    def shape(value: Any) -> object:
        return tuple(value) if isinstance(value, dict) else type(value)

    staying, same = {id(own) for own in values}, {id(own.value): own for own in known}
    alike = {shape(own.value): own for own in known}
    replaced = defaultdict[object, deque[_Written]](deque)
    for old in known:
        if id(old.value) not in staying:
            replaced[shape(old.value)].append(old)
    for own in values:
        if id(own) in same:
            yield None, own, same[id(own)]
        elif queue := replaced[shape(own)]:
            yield None, own, queue.popleft()
        else:
            yield None, own, alike.get(shape(own), known[0])


def encoded(text: str) -> bytes:
    """Half of a surrogate pair, which only an escape can have given, becomes that escape again."""
    return text.encode(errors="backslashreplace")
