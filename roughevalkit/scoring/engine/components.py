"""Outcomes, and the list of them that the solver gives for each component."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.arrays import Floats, Ints, Mask, joined

TP, HYP, REF = 0, 1, 2
"""The columns of an outcome: matches, hypothesis items and reference items."""


def outcome_columns(tp: Ints, hyp: Ints, ref: Ints) -> Ints:
    """Stored column by column, as they are mostly read."""
    return np.stack([tp, hyp, ref]).T


def errors_then_misses(counts: Ints) -> Ints:
    """A key that is smallest for the closest reference: fewest errors, then most matches."""
    errors = counts[..., HYP] + counts[..., REF] - 2 * counts[..., TP]
    key: Ints = errors * (int(counts[..., TP].max(initial=0)) + 1) - counts[..., TP]
    return key


@dataclass(frozen=True, eq=False)
class Components:
    """What each component can add to the counts."""

    group: Ints
    exact: Mask
    expected: Floats
    top: Floats
    sizes: Ints
    """By component, the number of its outcomes."""
    counts: Ints
    """By outcome: matches, hypothesis items, reference items."""
    pick_outcome: Ints
    pick: Ints
    """Alternatives that lead to an outcome. A choice that is not listed makes no difference."""

    @classmethod
    def concat(cls, parts: list[Components]) -> Components:
        if len(parts) == 1:
            return parts[0]
        before = np.cumsum([0] + [len(part.counts) for part in parts])
        return cls(
            joined([part.group for part in parts]),
            np.concatenate([np.zeros(0, dtype=bool), *(part.exact for part in parts)]),
            np.concatenate([np.zeros((0, 3)), *(part.expected for part in parts)]),
            np.concatenate([np.zeros((0, 3)), *(part.top for part in parts)]),
            joined([part.sizes for part in parts]),
            np.concatenate([np.zeros((0, 3), dtype=np.int64), *(part.counts for part in parts)]),
            joined([part.pick_outcome + n for part, n in zip(parts, before, strict=False)]),
            joined([part.pick for part in parts]),
        )

    def moved_to(self, home: Ints) -> Components:
        return replace(self, group=home[self.group])

    def keeping(self, kept: Mask) -> Components:
        outcomes = np.repeat(kept, self.sizes)
        picks = outcomes[self.pick_outcome]
        return Components(
            self.group[kept],
            self.exact[kept],
            self.expected[kept],
            self.top[kept],
            self.sizes[kept],
            self.counts[outcomes],
            (np.cumsum(outcomes) - 1)[self.pick_outcome[picks]],
            self.pick[picks],
        )
