"""Turns unmarked rival items into choices, by Pawlak's indiscernibility."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Contents, Layer
from roughevalkit.annotations.layer import STAND_IN
from roughevalkit.arrays import Ints, joined, largest, number_rows
from roughevalkit.errors import OptionError
from roughevalkit.problems import Log, listing
from roughevalkit.rough.classes import decided


def compete(
    hyps: Sequence[Contents], refs: Sequence[Contents], names: Sequence[str], log: Log
) -> list[Contents]:
    """The hypotheses, with certain items that agree on the named attributes made rivals."""
    # Weights on certain items serve only to weigh rivals, and the reference is given none.
    for file in refs if names else (*hyps, *refs):
        _warn_of_weights(file, (), "weight outside a choice is ignored", log)
    if not names:
        return list(hyps)
    layers = [layer for file in hyps for layer in file.layers.values()]
    # A file with no item, as some in a folder are, cannot show that a name is wrong.
    offered = [_attributes(layer) for layer in layers] if any(map(len, layers)) else []
    if any(file.folder_placed for file in hyps):
        offered = [own | {"start": [], "end": []} for own in offered]
    if offered and not any(set(names) <= set(attributes) for attributes in offered):
        known = sorted({name for attributes in offered for name in attributes})
        raise OptionError(
            f"--compete {','.join(names)}: no layer of {hyps[0].source} has these attributes; "
            f"its layers offer {listing(known, most=20)}"
        )
    for file in hyps:
        _warn_of_weights(file, names, "weight is ignored, as --compete passes over its item", log)
    for file in refs:
        for name, layer in file.layers.items():
            rows, _, _ = _rivals(layer, names, layer.identity())
            message = f"{name} has a rival under --compete, though the reference holds both"
            log.each("warning", file.source, message, layer.line[rows], layers=[name])
    return [
        replace(file, layers={n: _with_choices(layer, names) for n, layer in file.layers.items()})
        for file in hyps
    ]


def _warn_of_weights(file: Contents, names: Sequence[str], message: str, log: Log) -> None:
    """Warn of the weights on certain items that cannot compete on these attributes."""
    lines = {}
    for name, layer in file.layers.items():
        if layer.weight is not None:
            unused = ~np.isnan(layer.weight) & (layer.weight != 1)
            if names:
                unused &= np.min(_named_columns(layer, names), axis=0) < 0
            if unused.any():
                lines[name] = layer.line[unused]
    if lines:
        every = np.sort(joined(list(lines.values())))
        log.each("warning", file.source, message, every, layers=lines)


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


def _named_columns(layer: Layer, names: Sequence[str]) -> list[Ints]:
    attributes = _attributes(layer)
    return [column for name in names for column in attributes.get(name, [layer.sentence * 0 - 1])]


def _rivals(layer: Layer, names: Sequence[str], identity: list[Ints]) -> tuple[Ints, Ints, Ints]:
    """The rows that have rivals, with a number for the item and one for its class."""
    columns = _named_columns(layer, names)
    rows = np.flatnonzero((layer.alternative == CERTAIN) & (np.min(columns, axis=0) >= 0))
    item, first = number_rows(layer.sentence[rows], *(column[rows] for column in identity))
    classes, _ = number_rows(*(column[rows[first]] for column in (layer.sentence, *columns)))
    has_rival = ~decided(classes)[item]
    return rows[has_rival], item[has_rival], classes[item[has_rival]]


def _with_choices(layer: Layer, names: Sequence[str]) -> Layer:
    # Rivals that renaming made equal stay two alternatives here, so that fusing adds their weights.
    written = [] if layer.written_label is None else [layer.written_label]
    rows, item, classes = _rivals(layer, names, layer.identity() + written)
    if not len(rows):
        return layer
    number, first = number_rows(item)
    # In the order in which they are written, since the first wins a tie.
    number, first = number_rows(first[number])
    weight = np.ones(len(first))
    if layer.weight is not None:
        weight = largest(number, np.nan_to_num(layer.weight[rows], nan=1.0), len(first))
    alternative = layer.alternative.copy()
    alternative[rows] = len(layer.alternatives) + number
    rivals = Alternatives(number_rows(classes[first])[0], weight)
    return replace(layer, alternative=alternative, alternatives=layer.alternatives.extended(rivals))
