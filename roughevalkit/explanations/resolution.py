"""A resolution: the source rows of a side's files that remain when every choice is made."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Contents, Layer, Side
from roughevalkit.arrays import Ints, filled, joined, rank_in_group
from roughevalkit.explanations.picks import Picked
from roughevalkit.problems import Log


@dataclass(frozen=True, eq=False)
class Resolution:
    name: str
    files: Sequence[Contents]
    rows: Sequence[Mapping[str, list[Ints]]]
    """By file and layer, the source rows, a block at a time. Each item stays in a file that has
    it, since the files may cut the text differently."""

    @classmethod
    def of(
        cls, files: Sequence[Contents], blocks: Iterable[Picked], side: str, bound: str
    ) -> Resolution:
        rows: list[dict[str, list[Ints]]] = [{} for _ in files]
        for picked in blocks:
            file, row = picked.block.sources(side, np.sort(picked.kept_items(side, bound)))
            for number, own in enumerate(rows):
                own.setdefault(picked.block.name, []).append(row[file == number])
        return cls(f"{bound} resolution", files, rows)

    def as_side(self) -> Side:
        """The selected rows, ready to be scored."""
        selected = []
        for file, rows in zip(self.files, self.rows, strict=True):
            layers = {n: _certain(x, joined(rows.get(n, []))) for n, x in file.layers.items()}
            source = f"{file.source} ({self.name})"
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
