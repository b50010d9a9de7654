"""A campaign's systems as they are typed: PATH, NAME=PATH, or NAME=A,B for an ensemble."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator, Sequence

from roughevalkit.errors import OptionError

_SIGNS = ",+"


def paths_within(argument: str) -> Iterator[str]:
    """Every path that an argument may stand for."""
    for text in (argument, argument.partition("=")[2]):
        yield from filter(None, [text, *(part for sign in _SIGNS for part in text.split(sign))])


def read_systems(arguments: Sequence[str]) -> dict[str, list[str]]:
    """Each system's paths. A member of an ensemble is a path, or else another system's name."""
    from roughevalkit.campaigns.given import by_name
    from roughevalkit.inputs.names import stem

    typed = [
        (name, text, stem(text) if name is None else name)
        for name, text in map(split_name, arguments)
    ]
    alone = {name: text for _, text, name in typed if _exists(text)}
    pairs, systems = [], {}
    for given, text, name in typed:
        parts = _parts(text, alone)
        if len(parts) > 1:
            if given is None:
                name = "+".join(part if part in alone else stem(part) for part in parts)
            parts = [part if _exists(part) else alone.get(part, part) for part in parts]
        pairs.append((name, text))
        systems[name] = parts
    return {name: systems[name] for name in by_name(pairs)}


def split_name(argument: str) -> tuple[str | None, str]:
    name, sign, text = argument.partition("=")
    return (name, text) if sign and not os.path.exists(argument) else (None, argument)


def _exists(path: str) -> bool:
    return path == "-" or os.path.exists(path)


def _parts(text: str, names: Container[str]) -> list[str]:
    """A path that exists as written is never split."""
    if _exists(text):
        return [text]
    splits = [text.split(sign) for sign in _SIGNS if sign in text]
    known = [[_exists(part) or part in names for part in parts] for parts in splits]
    whole = [parts for parts, own in zip(splits, known, strict=True) if all(own)]
    if len(whole) > 1:
        raise OptionError(f"{text} can be split at its commas and at its plus signs; rename a file")
    # Where only some members are there, the error then names one that is not.
    partly = (parts for parts, own in zip(splits, known, strict=True) if any(own))
    parts = whole[0] if whole else next(partly, [text])
    if len(parts) > 1 and "" in parts:
        raise OptionError(f"the ensemble {text} has a blank member; write NAME=PATH,PATH")
    return parts
