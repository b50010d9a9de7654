"""A resolution: the source rows of a side's files that remain when every choice is made."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Contents, Layer, Side
from roughevalkit.arrays import Ints, filled, joined, rank_in_group
from roughevalkit.explanations.picks import Picked
from roughevalkit.problems import Log


def resolve(files: Sequence[Contents], blocks: Iterable[Picked], side: str, bound: str) -> Side:
    """Each item stays in a file that has it, since the files may cut the text differently."""
    # By file and layer, the source rows, a block at a time.
    rows: list[dict[str, list[Ints]]] = [{} for _ in files]
    for picked in blocks:
        number, row = picked.block.sources(side, np.sort(picked.kept_items(side, bound)))
        for n, own in enumerate(rows):
            own.setdefault(picked.block.name, []).append(row[number == n])
    selected = []
    for file, own in zip(files, rows, strict=True):
        layers = {name: _certain(x, joined(own.get(name, []))) for name, x in file.layers.items()}
        source = f"{file.source} ({bound} resolution)"
        selected.append(replace(file, source=source, layers=layers, log=Log()))
    return Side(selected, is_resolved=True)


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
