"""Turns unmarked rival items into choices, by Pawlak's indiscernibility."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Contents, Layer
from roughevalkit.annotations.layer import STAND_IN
from roughevalkit.arrays import Ints, largest, number_rows
from roughevalkit.errors import OptionError
from roughevalkit.problems import Log, listing
from roughevalkit.rough.classes import decided


def compete(
    hyps: Sequence[Contents], refs: Sequence[Contents], names: Sequence[str], log: Log
) -> list[Contents]:
    """The hypotheses, with certain items that agree on the named attributes made rivals."""
    # Weights on certain items serve only to weigh rivals, and the reference is given none.
    for file in refs if names else (*hyps, *refs):
        for layer in file.layers.values():
            if layer.weight is not None:
                lines = layer.line[~np.isnan(layer.weight) & (layer.weight != 1)]
                log.each("warning", file.source, "weight outside a choice is ignored", lines)
    if not names:
        return list(hyps)
    layers = [layer for file in hyps for layer in file.layers.values()]
    # A file with no item, as some in a folder are, cannot show that a name is wrong.
    offered = [_attributes(layer) for layer in layers] if any(map(len, layers)) else []
    if offered and not any(set(names) <= set(attributes) for attributes in offered):
        known = sorted({name for attributes in offered for name in attributes})
        raise OptionError(
            f"--compete {','.join(names)}: no layer of {hyps[0].source} has these attributes; "
            f"its layers offer {listing(known, most=20)}"
        )
    for file in refs:
        for name, layer in file.layers.items():
            rows, _, _ = _rivals(layer, names)
            message = f"{name} has a rival under --compete, though the reference holds both"
            log.each("warning", file.source, message, layer.line[rows], layers=[name])
    return [
        replace(file, layers={n: _with_choices(layer, names) for n, layer in file.layers.items()})
        for file in hyps
    ]


def _attributes(layer: Layer) -> dict[str, list[Ints]]:
    """The columns behind each attribute. A negative value means that an item lacks it."""

    def filled_in(column: Codes) -> list[Ints]:
        return [np.where(column.equals(""), -1, column.codes)]

    anchor = layer.spans[0]
    found = {"label": [layer.label.codes], "sentence": [layer.sentence], "layer": [layer.sentence]}
    if layer.rules.has_dependent:
        stands_in = layer.attributes.get(STAND_IN)
        start = (
            anchor.start if stands_in is None else np.where(stands_in.equals(""), anchor.start, -1)
        )
        found["dependent"] = [start, anchor.end]
    elif not len(layer) or (anchor.start >= 0).any():
        found |= {"start": [anchor.start], "end": [anchor.end]}
    own = {n: filled_in(column) for n, column in layer.attributes.items() if n != STAND_IN}
    return found | own


def _rivals(layer: Layer, names: Sequence[str]) -> tuple[Ints, Ints, Ints]:
    """The rows that have rivals, with a number for the item and one for its class."""
    attributes = _attributes(layer)
    columns = [
        column for name in names for column in attributes.get(name, [layer.sentence * 0 - 1])
    ]
    rows = np.flatnonzero((layer.alternative == CERTAIN) & (np.min(columns, axis=0) >= 0))
    item, first = number_rows(layer.sentence[rows], *(column[rows] for column in layer.identity()))
    classes, _ = number_rows(*(column[rows[first]] for column in (layer.sentence, *columns)))
    has_rival = ~decided(classes)[item]
    return rows[has_rival], item[has_rival], classes[item[has_rival]]


def _with_choices(layer: Layer, names: Sequence[str]) -> Layer:
    rows, item, classes = _rivals(layer, names)
    if not len(rows):
        return layer
    number, first = number_rows(item)
    weight = np.ones(len(first))
    if layer.weight is not None:
        weight = largest(number, np.nan_to_num(layer.weight[rows], nan=1.0), len(first))
    alternative = layer.alternative.copy()
    alternative[rows] = len(layer.alternatives) + number
    rivals = Alternatives(number_rows(classes[first])[0], weight)
    return replace(layer, alternative=alternative, alternatives=layer.alternatives.extended(rivals))
