"""The counts that the figures need of a panel, which can then be let go."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.agreement.against_others import against_others
from roughevalkit.agreement.confusions import Confused
from roughevalkit.agreement.pair_counts import PairCounts, pair_counts
from roughevalkit.agreement.panel import Panel
from roughevalkit.arrays import Floats, Ints, Mask, count


@dataclass(frozen=True, eq=False)
class PanelCounts:
    """Of the sentences that two or more annotators saw. Nothing here goes by word or by item."""

    names: Sequence[str]
    viewers: Ints
    lower: Ints
    upper: Ints
    """By sentence."""
    pairs: PairCounts
    labels: Mapping[str, tuple[int, int]]
    """The items in the lower and in the upper approximation."""
    confused: Confused
    seen: Ints
    items: Ints
    against_others: Floats
    """By annotator."""

    @classmethod
    def of(cls, panel: Panel) -> PanelCounts:
        shared, pairs = np.flatnonzero(panel.viewers > 1), pair_counts(panel)
        bounds = _approximations(panel)
        lower, upper = (count(panel.items.sentence[x], len(panel.viewers))[shared] for x in bounds)
        is_shared = panel.viewers[panel.seat_sentence] > 1
        entries = panel.entry_seat[is_shared[panel.entry_seat]]
        return cls(
            list(map(panel.sentences.name, shared.tolist())),
            panel.viewers[shared],
            lower,
            upper,
            replace(
                pairs, twice_matched=pairs.twice_matched[shared], compared=pairs.compared[shared]
            ),
            _by_label(panel, bounds) if panel.items.rules.has_label_rows else {},
            Confused.of(panel),
            count(panel.seat_annotator[is_shared], panel.annotators),
            count(panel.seat_annotator[entries], panel.annotators),
            against_others(panel),
        )


def _approximations(panel: Panel) -> tuple[Mask, Mask]:
    """By item: whether it is in the lower approximation, and in the upper."""
    viewers = panel.viewers[panel.items.sentence]
    sure = count(panel.entry_item[panel.is_decided], len(viewers))
    return (sure == viewers) & (viewers > 1), viewers > 1


def _by_label(panel: Panel, bounds: tuple[Mask, Mask]) -> dict[str, tuple[int, int]]:
    label = panel.items.label
    lower, upper = (count(label.codes[own], len(label.values)).tolist() for own in bounds)
    rows = zip(label.values, lower, upper, strict=True)
    return {name: (low, high) for name, low, high in rows if high}
