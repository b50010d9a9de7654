"""Where words stand in the text. A PASSAGE word may list any tokens, in any order."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations import Codes, Spans, Text
from roughevalkit.arrays import Ints, count, marked


def text_of_words(tokens: Codes, words: Ints, first_tokens: Ints) -> tuple[Text, Spans]:
    """The text and the span of each word, from each word's first and last token.

    The tokens of one word, such as "pomme", "de" and "terre", become one token, as EASy writes
    them, since `--match` counts in words. They stay apart where another word starts or ends.
    """
    start, end = words[:, 0], words[:, 1] + 1
    first_tokens = np.append(first_tokens, len(tokens))
    edges = len(tokens) + 1
    if (end - start > 1).any():
        inside = np.cumsum(count(start + 1, edges) - count(end, edges)) > 0
        is_edge = ~inside | marked(edges, start) | marked(edges, end)
        tokens = _joined(tokens, np.flatnonzero(is_edge))
        number = np.cumsum(is_edge) - 1
        start, end, first_tokens = number[start], number[end], number[first_tokens]
    text = Text.of(tokens, first_tokens)
    return text, Spans(text.token_bounds[start], text.token_bounds[end])


def _joined(tokens: Codes, edges: Ints) -> Codes:
    """One token for each stretch from one of `edges` to the next."""
    compounds = np.flatnonzero(np.diff(edges) > 1)
    parts = tokens.texts()
    bounds = zip(edges[compounds].tolist(), edges[compounds + 1].tolist(), strict=True)
    forms = Codes.of([" ".join(parts[start:end]) for start, end in bounds])
    rows = edges[:-1].copy()
    rows[compounds] = len(tokens) + np.arange(len(compounds))
    return Codes.concat([tokens, forms]).take(rows)


def extents(words: Spans, first: Ints, last: Ints) -> Spans:
    """The text from each `first` word to its `last`, even if words are not listed in text order."""
    start, end = words.start[first], words.end[last]
    steps_back = np.cumsum(
        (np.diff(words.start, prepend=0) < 0) | (np.diff(words.end, prepend=0) < 0)
    )
    for run in np.flatnonzero(steps_back[last] > steps_back[first]).tolist():
        own = words.take(slice(first[run], last[run] + 1))
        start[run], end[run] = own.start.min(), own.end.max()
    return Spans(start, end)
