"""The contents of a columns file, and how they meet those of another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from roughevalkit.annotations import Codes, Contents, Layer, Text
from roughevalkit.arrays import Ints, count, filled, joined, number_sequences, ranges
from roughevalkit.problems import Log, quote


class Unscored(NamedTuple):
    """The columns that are neither the token nor scored, with a row per token as written."""

    columns: Mapping[int, Codes]
    text: Text
    lines: Ints


@dataclass(frozen=True, eq=False)
class Tagged(Contents):
    as_plain_tags: Mapping[str, Layer] = field(default_factory=dict)
    """The layer `tag` of a file that was read as spans, but holds only bare letters such as O."""
    unscored: Unscored | None = None


def with_a_shared_layer(files: list[Contents]) -> list[Contents]:
    """Bare letters are plain tags after all, if another file has plain tags."""
    if set.intersection(*(set(file.layers) for file in files)):
        return files
    return [_as_plain(x) if isinstance(x, Tagged) and x.as_plain_tags else x for x in files]


def _as_plain(file: Tagged) -> Tagged:
    facts = ((key, own) for key, own in file.layout.items() if key != "notation")
    layout = {key.replace("span", "tag"): own for key, own in facts}
    return replace(file, layers=file.as_plain_tags, layout=layout)


def warn_of_unscored_differences(files: list[Contents], log: Log) -> None:
    """A system's work may be in another column than the one that is scored."""
    found = [(x, x.unscored) for x in files if isinstance(x, Tagged) and not x.is_absent]
    (reference, wanted), *others = found
    for file, own in others:
        if not (own and wanted and own.columns.keys() == wanted.columns.keys()):
            continue
        tokens, there = _same_tokens(own.text, wanted.text)
        for number, column in own.columns.items():
            mine, theirs = Codes.shared([column.take(tokens), wanted.columns[number].take(there)])
            rows = np.flatnonzero(mine.codes != theirs.codes)
            log.each(
                "warning",
                file.source,
                f"column {number} differs from that of {reference.source} but is not scored; name "
                "the column to score with --column",
                own.lines[tokens[rows]],
                partial(_difference, mine.take(rows), theirs.take(rows)),
            )


def _difference(mine: Codes, theirs: Codes, row: int) -> str:
    return f"{quote(mine[row])} for {quote(theirs[row])}"


def _same_tokens(own: Text, other: Text) -> tuple[Ints, Ints]:
    """Pairs of tokens: by position, or else in the sentences that both files have just once."""
    if np.array_equal(own.first_tokens, other.first_tokens):
        return np.arange(len(own.tokens)), np.arange(len(own.tokens))
    sizes = np.diff(own.first_tokens)
    words = Codes.concat([own.squeezed, other.squeezed]).codes
    wording, first = number_sequences(words, joined([sizes, np.diff(other.first_tokens)]))
    mine, theirs = wording[: len(sizes)], wording[len(sizes) :]
    place = filled(len(first), 0)
    place[theirs] = other.first_tokens[:-1]
    once = ((count(mine, len(first)) == 1) & (count(theirs, len(first)) == 1))[mine]
    return ranges(own.first_tokens[:-1][once], sizes[once]), ranges(place[mine[once]], sizes[once])
