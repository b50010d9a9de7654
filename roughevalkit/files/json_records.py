"""The records of a JSON file with their lines: JSON Lines, an array, or indented objects."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from roughevalkit.errors import InputError
from roughevalkit.limits import DEEPEST_JSON
from roughevalkit.problems import Log

_SPACE = re.compile(r"[ \t\n]*")
_NEXT_LINE = re.compile(r"\n\s*(?<=\n)(?=[{\[])")
_MOST_BROKEN_LINES = 100
"""Each takes a pass over the file to describe."""
_TOO_DEEP = f"record is nested deeper than the limit of {DEEPEST_JSON} levels; flatten it"


class Record(NamedTuple):
    line: int
    value: Any
    start: int = 0
    end: int = 0
    """Where it stands in the text of its file."""
    in_array: bool = False


def json_records(
    source: str, data: bytes, log: Log, is_one_record: Callable[[list[Any]], bool]
) -> list[Record]:
    """An array at the top holds records, unless `is_one_record` says that it is one itself.

    Broken records are left out, and the caller stops at the errors in the log once it has checked
    the others. No message quotes the file, since the broken part may hold an e-mail address.
    """
    scanner, found, broken = _Scanner(source, data.decode()), list[Record](), 0
    while scanner.skip_space() and broken < _MOST_BROKEN_LINES:
        start, line = scanner.at, scanner.line
        try:
            if not scanner.take("["):
                found.append(scanner.record(in_array=False))
                continue
            members = scanner.members()
            values = [member.value for member in members]
            found += [Record(line, values, start, scanner.at)] if is_one_record(values) else members
        except (json.JSONDecodeError, InputError) as fault:
            broken += 1
            following = scanner.next_json_line(start)
            if isinstance(fault, InputError):
                log.error(source, fault.message, fault.line)
            elif following is not None and fault.pos >= following:
                log.error(source, "not valid JSON: the line ends too early; write it again", line)
            else:
                cause = f"{fault.msg.removesuffix(' at').lower()} at column {fault.colno}"
                log.error(source, f"not valid JSON: {cause}; correct it", fault.lineno)
            if following is None:
                break
            scanner.at, scanner.line = start, line
            scanner.move(following)
    if not found or broken == _MOST_BROKEN_LINES:
        log.stop_on_error()
    return found


class _Scanner:
    """A place in the text. The standard library parses the record that starts there."""

    def __init__(self, source: str, text: str) -> None:
        self.source, self.text, self.at, self.line = source, text, 0, 1

    def move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def skip_space(self) -> bool:
        """Whether any text is left."""
        space = _SPACE.match(self.text, self.at)
        self.move(space.end() if space else self.at)
        return self.at < len(self.text)

    def take(self, sign: str) -> bool:
        self.skip_space()
        found = self.text.startswith(sign, self.at)
        self.at += found
        return found

    def members(self) -> list[Record]:
        """The rest of an array that has been opened."""
        found: list[Record] = []
        while not self.take("]"):
            if found and not self.take(","):
                raise json.JSONDecodeError("expecting ',' or ']'", self.text, self.at)
            self.skip_space()
            found.append(self.record(in_array=True))
        return found

    def record(self, in_array: bool) -> Record:
        start, line = self.at, self.line
        try:
            value, end = _DECODER.raw_decode(self.text, start)
        except RecursionError:
            raise InputError(_TOO_DEEP, self.source, line) from None
        except InputError as fault:
            raise InputError(fault.message, self.source, line) from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            message = "record holds a number with thousands of digits; write it as a text"
            raise InputError(message, self.source, line) from None
        brackets = sum(self.text.count(sign, start, end) for sign in "[{")
        if brackets > DEEPEST_JSON and _is_too_deep(value):
            raise InputError(_TOO_DEEP, self.source, line)
        self.move(end)
        return Record(line, value, start, end, in_array)

    def next_json_line(self, start: int) -> int | None:
        """Where the next record starts, if the broken one at `start` is a line of JSON Lines."""
        end = self.text.find("\n", start)
        following = _NEXT_LINE.match(self.text, end) if end >= 0 else None
        if following is None:
            return None
        # An array may hold a record on each line too.
        own = self.text[start:end].strip()
        opens_array = own == "[" or (own.startswith("[") and own.endswith(","))
        return None if opens_array else following.end()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise InputError(
            "record has an object that gives one key twice; keep one of the two values"
        )
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST_JSON):
        inside = (own.values() if isinstance(own, dict) else own for own in level)
        level = [own for members in inside for own in members if isinstance(own, (dict, list))]
        if not level or isinstance(value, str):
            return False
    return True
