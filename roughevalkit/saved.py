"""Rebuilds dataclasses from saved JSON, which may have been edited or damaged.

Each field is read from the key of its name and checked against its type hint. Other keys are
passed over, since a later version may add some. A class whose JSON has another shape than its
fields has a static method `_saved_fields`, which takes the JSON and gives a value for each field.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from roughevalkit.errors import InputError, RoughEvalError
from roughevalkit.problems import quote

_Saved = TypeVar("_Saved")
_LARGEST = 2**63
_NAMES = {str: "a text", bool: "true or false", int: "a whole number", float: "a number"}
_fields = cache(get_type_hints)


def open_saved(kind: type[_Saved], data: object, command: str) -> _Saved:
    """`command` is the one that saves a `kind`, for messages."""
    try:
        found: _Saved = _restore(kind, data, command)
    except RoughEvalError as fault:
        raise InputError(getattr(fault, "message", str(fault))) from None
    except (KeyError, TypeError, AttributeError, ValueError) as fault:
        raise InputError(f"not a saved result of `{command}`: {fault!r}") from None
    return found


def damaged(command: str, fault: str) -> InputError:
    return InputError(f"saved {command} is damaged: {fault}; run the {command} again")


def _restore(hint: Any, value: Any, place: str) -> Any:
    """`place` is the path to the value, which starts with the command: `campaign.duels[0]`."""
    origin, parts = get_origin(hint), get_args(hint)
    if hint is Any:
        return value
    if origin in (UnionType, Union):
        # The only unions are `X | None`.
        return None if value is None else _restore(parts[0], value, place)
    if origin is tuple:
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        members = enumerate(zip(kinds, value, strict=True))
        return tuple(_restore(kind, own, f"{place}[{n}]") for n, (kind, own) in members)
    if origin is Mapping:
        named = ((_restore(str, key, f"{place}.keys"), own) for key, own in value.items())
        return {key: _restore(parts[1], own, f"{place}[{quote(key)}]") for key, own in named}
    if isinstance(hint, type) and is_dataclass(hint) and isinstance(value, Mapping):
        data, hints = getattr(hint, "_saved_fields", dict)(value), _fields(hint).items()
        return hint(**{key: _restore(kind, data[key], f"{place}.{key}") for key, kind in hints})
    if value in parts if origin is Literal else _fits(value, hint):
        return value
    wanted = f"one of {', '.join(parts)}" if parts else _NAMES.get(hint, "a record")
    raise damaged(place.partition(".")[0], f"{place} is not {wanted}")


def _fits(value: Any, kind: type) -> bool:
    if kind in (int, float):
        return type(value) is not bool and isinstance(value, (int, kind)) and abs(value) < _LARGEST
    return isinstance(value, kind)
