"""Tells `(word, tag)` pairs, as NLTK gives them, from tuples of alternative tags."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain
from operator import eq
from typing import Any

from roughevalkit.errors import InputError
from roughevalkit.inputs.values import label_text, members, shown
from roughevalkit.problems import Log

_SPAN_TAG = re.compile("O|[BIESLUM]-.+")
_ADVICE = (
    "give the tags alone, as in `[[token[-1] for token in sentence] for sentence in sentences]`, "
    "or give alternative tags as sets"
)


def check_for_words(source: str, own: Sequence[Any], other: Sequence[Any], log: Log) -> None:
    """Refuse tuples that evidently start with a word, and warn of those that may.

    `own` and `other` hold the positions of all sentences of a side.
    """
    if not _are_tuples(own):
        return
    firsts = [position[0] for position in own]
    tags = set(chain.from_iterable(position[1:] for position in own))
    if _are_tuples(other):
        other_firsts = [position[0] for position in other]
        # Both sides would have the same words.
        if 2 * sum(map(eq, firsts, other_firsts)) <= len(own):
            return
        tags.update(chain.from_iterable(position[1:] for position in other))
    else:
        tags.update(filter(None, map(label_text, chain.from_iterable(map(members, other)))))
    shapes = set(map(_shape, tags))
    strange = [first for first in firsts if first not in tags and _shape(first) != "span"]
    if 2 * len(strange) < len(own):
        return
    example = shown(own[firsts.index(strange[0])])
    unlike_tags = sum(_shape(first) not in shapes for first in strange)
    if 2 * unlike_tags >= len(strange) or len(set(strange)) > 2 * len(tags):
        raise InputError(f"holds words beside its tags, as in {example}; {_ADVICE}", source)
    log.warn(source, f"{example} is read as alternative tags; if it starts with a word, {_ADVICE}")


def _are_tuples(positions: Sequence[Any]) -> bool:
    """Whether every position holds the same number of texts, in order."""
    return (
        all(isinstance(position, list | tuple) and len(position) > 1 for position in positions)
        and len(set(map(len, positions))) == 1
        and all(isinstance(text, str) for text in chain.from_iterable(positions))
    )


def _shape(text: str) -> str:
    if _SPAN_TAG.fullmatch(text):
        return "span"
    if text.isupper():
        return "capitals"
    return "word" if any(map(str.isalnum, text)) else "signs"
