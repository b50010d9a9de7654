"""One pass over all layers, for what a summary needs of those that it does not show in full."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from roughevalkit.arrays import count
from roughevalkit.explanations.breakdowns import suitable_breakdowns
from roughevalkit.explanations.selection import STATUSES
from roughevalkit.explanations.view import View


@dataclass(frozen=True, eq=False)
class Survey:
    counts: pd.DataFrame
    met: set[tuple[str, str]]
    """The kinds and values of the selection that some item fits."""
    breakdowns: dict[str, set[str]]
    """By layer, those that suit it."""

    @classmethod
    def of(cls, layers: Sequence[str], views: Iterable[View]) -> Survey:
        counts = {name: np.zeros(len(STATUSES), dtype=np.int64) for name in layers}
        met, breakdowns = set[tuple[str, str]](), {name: set[str]() for name in layers}
        for view in views:
            counts[view.block.name] += sum(count(x.status, len(STATUSES)) for x in view.selected)
            met |= view.met
            breakdowns[view.block.name] |= suitable_breakdowns(view.block)
        rows = [(name, *own.tolist()) for name, own in counts.items()]
        return cls(pd.DataFrame(rows, columns=["layer", *STATUSES]), met, breakdowns)
