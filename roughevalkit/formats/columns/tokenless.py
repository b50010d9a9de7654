"""Tags that come without tokens, and so can be paired by position only."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Codes, Contents, Layer, Spans, Text
from roughevalkit.arrays import Ints
from roughevalkit.errors import InputError

# No field of a file is a space, and it squeezes to one character, so positions count tokens.
_NO_TOKEN = " "


def blank_text(first_tokens: Ints) -> Text:
    return Text.of(Codes.constant(_NO_TOKEN, int(first_tokens[-1])), first_tokens)


def lend_tokens(files: Sequence[Contents]) -> list[Contents]:
    """Give the files that hold tags alone the tokens of the first that has some."""
    texts = [(file, file.text) for file in files if file.text and len(file.text.tokens)]
    bare = {file: text for file, text in texts if text.tokens.values == [_NO_TOKEN]}
    if not bare:
        return list(files)
    lender, text = next((pair for pair in texts if pair[0] not in bare), texts[0])
    for file, own in bare.items():
        _check_lengths(file, own, lender, text)

    def moved(layers: Mapping[str, Layer]) -> dict[str, Layer]:
        at = text.token_bounds
        return {
            name: replace(layer, spans=tuple(Spans(at[s.start], at[s.end]) for s in layer.spans))
            for name, layer in layers.items()
        }

    return [
        replace(file, text=text, layers=moved(file.layers)) if file in bare else file
        for file in files
    ]


def _check_lengths(file: Contents, own: Text, other: Contents, text: Text) -> None:
    if np.array_equal(own.first_tokens, text.first_tokens):
        return
    sizes, wanted = np.diff(own.first_tokens), np.diff(text.first_tokens)
    shared = min(len(sizes), len(wanted))
    found, line = f"has {len(sizes)} sentences, but {other.source} has {len(wanted)}", None
    if len(odd := np.flatnonzero(sizes[:shared] != wanted[:shared])):
        at = int(odd[0])
        number = file.sentences.earlier + at + 1
        found = f"sentence {number} has {sizes[at]} tags, but {wanted[at]} in {other.source}"
        line = int(file.sentences.lines[at])
    raise InputError(f"{found}; with no tokens to align, the lengths must agree", file.source, line)
