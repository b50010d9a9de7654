"""Cuts a large layer into runs of sentences that can be scored apart.

The arrays of one block stay in the processor's cache and are reused for the next, which keeps
time linear and memory low.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from roughevalkit.annotations import (
    CERTAIN,
    Alternatives,
    Codes,
    FileLayer,
    Layer,
    Sentences,
    Spans,
)
from roughevalkit.arrays import Ints, Mask, count, filled, number_rows, offsets, owners, ranges

ROWS_PER_BLOCK = 100_000
# Some work is done once per distinct label in every block, so many labels need larger blocks.
_ROWS_PER_LABEL = 4


class Placed(Protocol):
    """Files that have been aligned."""

    @property
    def sentences(self) -> Sentences: ...

    def extent(self, layer: Layer) -> Spans: ...


def cut_into_blocks(
    aligned: Placed, files: Sequence[FileLayer]
) -> Iterator[tuple[Sentences, Sequence[FileLayer]]]:
    """Each block's sentences, and what each file says in them."""
    sentences, layers = aligned.sentences, [file.layer for file in files]
    cuts = _cuts(aligned, layers)
    if len(cuts) <= 2:
        yield sentences, files
        return
    parts = [_parts(layer, cuts) for layer in _with_shared_codes(layers)]
    for (start, end), *own in zip(pairwise(cuts.tolist()), *parts, strict=True):
        yield (
            Sentences(
                sentences.ids[start:end], sentences.lines[start:end], start, None, sentences.earlier
            ),
            [replace(file, layer=layer) for file, layer in zip(files, own, strict=True)],
        )


def _cuts(aligned: Placed, layers: Sequence[Layer]) -> Ints:
    """The first sentence of each block, and then the number of sentences."""
    sentences, labels = len(aligned.sentences), max(len(layer.label.values) for layer in layers)
    size = max(ROWS_PER_BLOCK, _ROWS_PER_LABEL * labels)
    if sum(map(len, layers)) < 2 * size:
        return filled(0, 0)
    rows_before = offsets(np.sum([count(layer.sentence, sentences) for layer in layers], axis=0))
    free = np.flatnonzero(_can_cut_before(aligned, layers))
    _, first = np.unique(rows_before[free] // size, return_index=True)
    return np.append(free[first], sentences)


def _can_cut_before(aligned: Placed, layers: Sequence[Layer]) -> Mask:
    """By sentence: whether no span and no choice reaches from an earlier one to it or past it."""
    sentences = len(aligned.sentences)
    start, end = filled(sentences, np.iinfo(np.int64).max), filled(sentences, 0)
    reach = np.arange(sentences)
    for whole in layers:
        known = whole.alternatives
        home = filled(known.choices, -1)
        for row in range(0, len(whole), ROWS_PER_BLOCK):
            layer = whole.take(slice(row, row + ROWS_PER_BLOCK))
            extent = aligned.extent(layer)
            np.minimum.at(start, layer.sentence, extent.start)
            np.maximum.at(end, layer.sentence, extent.end)
            if len(known):
                is_open = layer.alternative != CERTAIN
                choice, sentence = known.choice[layer.alternative[is_open]], layer.sentence[is_open]
                # No cut may come between a choice's row and its home, where it was first seen.
                home[choice] = np.where(home[choice] < 0, sentence, home[choice])
                ends = home[choice], sentence
                np.maximum.at(reach, np.minimum(*ends), np.maximum(*ends))
    apart = np.maximum.accumulate(end)[:-1] <= np.minimum.accumulate(start[::-1])[::-1][1:]
    return np.append(True, apart & (np.maximum.accumulate(reach)[:-1] < np.arange(1, sentences)))


def _with_shared_codes(layers: Sequence[Layer]) -> list[Layer]:
    """Done once here, the blocks need not compare their lists of values."""
    labels = Codes.shared([layer.label for layer in layers])
    attributes, details = (
        {name: Codes.shared([own[name] for own in columns]) for name in columns[0]}
        for columns in ([x.attributes for x in layers], [x.label_details for x in layers])
    )
    return [
        replace(
            layer,
            label=labels[n],
            attributes={name: columns[n] for name, columns in attributes.items()},
            label_details={name: columns[n] for name, columns in details.items()},
        )
        for n, layer in enumerate(layers)
    ]


def _parts(layer: Layer, cuts: Ints) -> Iterator[Layer]:
    if (layer.sentence[1:] < layer.sentence[:-1]).any():
        layer = layer.take(np.argsort(layer.sentence, kind="stable"))
    rows = np.searchsorted(layer.sentence, cuts).tolist()
    known = layer.alternatives
    is_sorted = (known.choice[1:] >= known.choice[:-1]).all()
    order = None if is_sorted else np.argsort(known.choice, kind="stable")
    by_choice = offsets(count(known.choice, 0)), order, np.empty(len(known), dtype=np.int32)
    for first, (start, end) in zip(cuts.tolist(), pairwise(rows), strict=False):
        part = layer.take(slice(start, end))
        part = replace(part, sentence=part.sentence - first)
        if len(known):
            part = _with_own_choices(part, *by_choice)
        yield part


def _with_own_choices(part: Layer, starts: Ints, order: Ints | None, number: NDArray[Any]) -> Layer:
    """A block with only the choices that it uses, numbered anew.

    `order` sorts the layer's alternatives by choice, unless they are sorted, and `starts` says
    where each choice begins in that order. `number` is working space that the blocks share.
    """
    known, is_open = part.alternatives, part.alternative != CERTAIN
    used = known.choice[part.alternative[is_open]]
    used = used[number_rows(used)[1]]
    sizes = starts[used + 1] - starts[used]
    kept = ranges(starts[used], sizes)
    kept = kept if order is None else order[kept]
    number[kept] = np.arange(len(kept))
    alternative = filled(len(part), CERTAIN)
    alternative[is_open] = number[part.alternative[is_open]]
    own = Alternatives(owners(sizes), known.weight[kept], row=kept)
    return replace(part, alternative=alternative, alternatives=own)
