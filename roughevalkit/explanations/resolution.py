"""The files of one side with every choice made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Contents, Layer
from roughevalkit.arrays import Ints, filled, joined, rank_in_group
from roughevalkit.explanations.picks import Picked
from roughevalkit.explanations.wording import Wording
from roughevalkit.problems import Log


def resolve(layers: Sequence[Picked], side: str, bound: str) -> Contents:
    """Each item stays in a file that has it, since the files may cut the text differently."""
    files = [voice.contents for voice in Wording(layers[0].layer, side).voices]
    kept = [{name: layer.emptied() for name, layer in file.layers.items()} for file in files]
    for picked in layers:
        own, name = picked.side(side), picked.layer.name
        items = np.sort(joined([own.decided, own.item[picked.kept_rows(side, bound)]]))
        file, row = Wording(picked.layer, side).places(items)
        for number in np.unique(file).tolist():
            kept[number][name] = _certain(files[number].layers[name], row[file == number])
    first, *others = (
        replace(file, source=f"{file.source} ({bound} resolution)", layers=own, log=Log())
        for file, own in zip(files, kept, strict=True)
    )
    return replace(first, additions=tuple(others))


def _certain(layer: Layer, rows: Ints) -> Layer:
    """An item that came by two routes counts twice, so its repeat gets a choice of its own."""
    repeats = np.flatnonzero(rank_in_group(rows) > 0)
    alternative = filled(len(rows), CERTAIN)
    alternative[repeats] = np.arange(len(repeats))
    return replace(
        layer.take(rows).as_read(),
        alternative=alternative,
        alternatives=Alternatives(np.arange(len(repeats)), np.ones(len(repeats))),
        weight=None,
    )
