"""A layer as one row for each place at which it says something."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from roughevalkit.annotations.codes import Codes
from roughevalkit.annotations.layer import CERTAIN, Layer, all_certain
from roughevalkit.annotations.listings import item_choices
from roughevalkit.arrays import (
    Ints,
    Mask,
    count,
    marked,
    number_rows,
    number_sequences,
    offsets,
    ranges,
)
from roughevalkit.problems import Log


@dataclass(frozen=True, eq=False)
class Places:
    layer: Layer
    """A row for each place. Labels that all hold there are joined by +, and rivals by |."""
    is_open: Mask
    """By place: whether its labels depend on a choice."""
    choices: int

    @classmethod
    def of(cls, layer: Layer) -> Places:
        label = _whole_labels(layer)
        spans = [column for own in layer.spans for column in own.columns()]
        place, first = number_rows(layer.sentence, *spans, *_attributes(layer))
        is_open, choices = np.zeros(len(first), dtype=bool), 0
        if len(first) == len(layer) and (layer.alternative == CERTAIN).all():
            return cls(replace(layer, label=label, label_details={}), is_open, choices)
        label = label.sorted()
        item, example = number_rows(place, label.codes)
        own = item_choices(layer, item, "", "", Log())
        # An item that is certain anyway is not opened by an alternative that repeats it.
        undecided = marked(len(example), own.item) & ~marked(len(example), own.decided)
        is_open, choices = marked(len(first), place[example[undecided]]), own.choices
        labels, sizes = label.take(example), count(place[example], len(first))
        both = Codes.concat([joined_texts(labels, sizes, sign) for sign in (" + ", " | ")])
        label = both.take(np.arange(len(first)) + len(first) * is_open)
        rows = replace(layer.take(first), alternative=all_certain(len(first)), label_details={})
        return cls(replace(rows, label=label), is_open, choices)


def _attributes(layer: Layer) -> list[Ints]:
    return [column.codes for column in layer.attributes.values()]


def _whole_labels(layer: Layer) -> Codes:
    if not layer.label_details:
        return layer.label
    columns = [layer.label, *layer.label_details.values()]
    number, first = number_rows(*(column.codes for column in columns))
    parts = zip(*(column.take(first).texts() for column in columns), strict=True)
    return Codes.of(" ".join(filter(None, own)) for own in parts).take(number)


def joined_texts(parts: Codes, sizes: Ints, sign: str) -> Codes:
    """One text for each run of parts. Python sees only the distinct runs."""
    if (sizes == 1).all():
        return parts
    number, first = number_sequences(parts.codes, sizes)
    texts = parts.take(ranges(offsets(sizes)[first], sizes[first])).texts()
    runs = pairwise(offsets(sizes[first]).tolist())
    return Codes.of(sign.join(texts[start:end]) for start, end in runs).take(number)
