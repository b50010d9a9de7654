"""Outcomes, and the list of them that the solver gives for each component."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.arrays import Floats, Ints, Mask, joined

TP, HYP, REF = 0, 1, 2
"""The columns of an outcome: matches, hypothesis items and reference items."""


def outcome_columns(tp: Ints, hyp: Ints, ref: Ints) -> Ints:
    """One outcome per row. They are stored column by column, as they are mostly read that way."""
    return np.stack([tp, hyp, ref]).T


def errors_then_misses(counts: Ints) -> Ints:
    """A key that is smallest for the closest reference: fewest errors, then most matches.

    One error outweighs any difference in matches. Keys from different calls do not compare.
    """
    errors = counts[..., HYP] + counts[..., REF] - 2 * counts[..., TP]
    key: Ints = errors * (int(counts[..., TP].max(initial=0)) + 1) - counts[..., TP]
    return key


@dataclass(frozen=True, eq=False)
class Components:
    """What each component can add to the counts.

    Components share no choice and no possible match. So the counts of a resolution are the fixed
    counts plus one outcome of each component, and any such selection is some resolution's.
    Outcomes that can never be extreme may be left out (hull.py).
    """

    group: Ints
    exact: Mask
    """False if the outcomes are outer bounds, which no resolution need reach."""
    expected: Floats
    top: Floats
    """By component, the mean counts: by weight, and among the heaviest alternatives."""
    sizes: Ints
    """By component, the number of its outcomes."""
    counts: Ints
    """By outcome, one component after the other: matches, hypothesis items, reference items."""
    pick_outcome: Ints
    pick: Ints
    """Pairs of an outcome and an alternative to pick for it. In other choices, any pick will do."""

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

    def moved_to(self, new_group: Ints) -> Components:
        """The same components, with those of each group g in `new_group[g]`."""
        return replace(self, group=new_group[self.group])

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
