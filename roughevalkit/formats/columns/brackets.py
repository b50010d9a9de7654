"""Spans that are written with brackets, as in the CoNLL-2005 and CoNLL-2012 files."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations import Codes, Layer, Spans
from roughevalkit.annotations.layer import all_certain
from roughevalkit.arrays import filled, ints
from roughevalkit.formats.columns.cells import bracket_cell
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.spans import renamed_spans
from roughevalkit.options import ReadOptions


def bracket_layer(column: Column, options: ReadOptions) -> Layer:
    """Spans may nest, and each closes in the sentence where it opens."""
    cells = [bracket_cell(cell, options) for cell in column.cells]
    message = "not a bracket tag; write (PER*, *, *) or (PER), or rename it with --map"
    column.report("error", message, column.tokens_with([not cell for cell in cells]))
    column.log.stop_on_error()
    signs = [(x["opened"].split("(")[1:], len(x["closed"])) for x in filter(None, cells)]
    tokens = column.tokens_with([any(own) for own in signs])
    sentences = np.searchsorted(column.text.first_tokens, tokens, side="right")

    spans, types, unpaired = [], [], []
    still_open: list[tuple[int, str]] = []
    for token, is_last in zip(tokens.tolist(), np.diff(sentences, append=-1) != 0, strict=True):
        opened, closed = signs[column.codes[token]]
        still_open += [(token, name) for name in opened]
        unpaired += [token] * (closed > len(still_open))
        for _ in range(min(closed, len(still_open))):
            start, name = still_open.pop()
            spans.append((start, token + 1))
            types.append(name)
        if is_last:
            unpaired += [start for start, _ in still_open]
            still_open = []
    message = "bracket has no partner in its sentence; close each span where it ends"
    column.report("error", message, np.unique(ints(unpaired)))
    column.log.stop_on_error()
    found = Spans(*ints(spans).reshape(-1, 2).T)
    return renamed_spans(
        column, found, Codes.of(types), all_certain(len(found)), filled(0, 0), options
    )
