"""The contents of a columns file, and how they meet those of another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from roughevalkit.annotations import Codes, Contents, Layer, Spans, Text
from roughevalkit.annotations.contents import layers_moved_down
from roughevalkit.annotations.layer import all_certain
from roughevalkit.arrays import Ints, count, filled, joined, number_sequences, owners, ranges
from roughevalkit.problems import Log, quote


class Unscored(NamedTuple):
    """The columns that are neither the token nor scored, with a row per token as written."""

    columns: Mapping[int, Codes]
    with_spans: frozenset[int]
    """Those of them that hold span tags."""
    scored: Sequence[Codes]
    text: Text
    lines: Ints


@dataclass(frozen=True, eq=False)
class Tagged(Contents):
    as_plain_tags: Mapping[str, Layer] = field(default_factory=dict)
    """The layer `tag` of a file that was read as spans, but holds only bare letters such as O."""
    unscored: Unscored | None = None
    lacks_weights: bool = False
    """Whether `--weighted` found no weight in the file, or in its folder."""
    has_lists: bool = False
    token_lines: Ints | None = None
    """By token of the text."""

    def moved_down(self, lines: int, sentences: int) -> Self:
        return replace(
            super().moved_down(lines, sentences),
            as_plain_tags=layers_moved_down(self.as_plain_tags, lines),
            unscored=self.unscored and self.unscored._replace(lines=self.unscored.lines + lines),
            token_lines=None if self.token_lines is None else self.token_lines + lines,
        )

    def lines_at(self, positions: Ints) -> Ints:
        assert self.text is not None
        if self.token_lines is None:
            return super().lines_at(positions)
        return self.token_lines[self.text.in_tokens(Spans(positions, positions)).start]

    def word_columns(self) -> dict[str, Layer]:
        text, own, lines = self.text, self.unscored, self.token_lines
        if text is None or own is None or lines is None:
            return {}
        # An n-best list writes its tokens once for each entry. The first one stands for all.
        written, sentence = np.searchsorted(own.lines, lines), owners(np.diff(text.first_tokens))
        places = (text.token_spans,), lines, all_certain(len(lines))
        return {
            f"column{number}": Layer(sentence, column.take(written), *places)
            for number, column in own.columns.items()
        }


def warn_of_no_weights(files: list[Contents], log: Log) -> None:
    if all(isinstance(file, Tagged) and file.lacks_weights for file in files):
        message = "no cell has a weight, as in B-PER:0.9|O:0.1, so --weighted is not used"
        log.warn(files[-1].source, message)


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
        if not (own and wanted and (own.columns or wanted.columns)):
            continue
        tokens, there = _same_tokens(own.text, wanted.text)
        if own.columns.keys() != wanted.columns.keys():
            # With no counterpart to compare, a column is suspect if it looks like the scored ones.
            # A system's copy of a column of the reference is not.
            given = [column.take(there) for column in (*wanted.columns.values(), *wanted.scored)]
            if not own.with_spans and not any(_has_labels_of(x, wanted.scored) for x in own.scored):
                # What is scored looks like no tag of the reference, so this may be no copy.
                given = given[: len(wanted.columns)]
            for number, column in own.columns.items():
                is_suspect = number in own.with_spans or _has_labels_of(column, wanted.scored)
                if is_suspect and not any(_are_equal(column.take(tokens), x) for x in given):
                    _warn_of_column(file, number, log)
            for number, column in wanted.columns.items():
                if _has_labels_of(column, own.scored):
                    _warn_of_column(reference, number, log)
            continue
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


def _has_labels_of(column: Codes, others: Sequence[Codes]) -> bool:
    """Whether most of the tags or span types in a column, O aside, are in the others too."""

    def labels(own: Codes) -> set[str]:
        return {re.sub("^[BIESLUM][-_]", "", cell) for cell in own.values} - {"O", "*", "_", "-"}

    own = labels(column)
    return 2 * len(own & {label for other in others for label in labels(other)}) > len(own)


def _are_equal(own: Codes, other: Codes) -> bool:
    own, other = Codes.shared([own, other])
    return np.array_equal(own.codes, other.codes)


def _warn_of_column(file: Contents, number: int, log: Log) -> None:
    message = f"column {number} holds tags like those that are scored, but is not scored"
    log.warn(file.source, f"{message}; name the column to score with --column")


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
