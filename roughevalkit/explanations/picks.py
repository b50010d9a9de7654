"""The alternatives that reach a layer's bounds, and how much each component widens them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    filled,
    first_largest,
    joined,
    marked,
    offsets,
    owners,
)
from roughevalkit.measures import Measure
from roughevalkit.scoring.bounds import Space, value_at
from roughevalkit.scoring.engine.contest import Components, errors_then_misses
from roughevalkit.scoring.engine.run import Run
from roughevalkit.scoring.layers import LayerComparison

BOUNDS = ("best", "worst")
SIDES = ("hypothesis", "reference")


@dataclass(frozen=True, eq=False)
class Picked:
    """One layer of one file, with its part in the bounds of the whole corpus."""

    file: str
    layer: LayerComparison
    components: Components
    taken: dict[str, Ints]
    """By bound, the outcome that each component takes."""
    width: Floats
    """By component, how far a bound moves, at most, if that one alone goes another way."""

    def side(self, name: str) -> ItemChoices:
        return self.layer.hyp if name == "hypothesis" else self.layer.ref

    def has_picks(self, side: str) -> bool:
        """An accepted reference follows the hypothesis, and is not ours to pick."""
        return side == "hypothesis" or self.layer.options.ref_alternatives == "uncertain"

    def own_picks(self, side: str) -> tuple[Ints, Ints]:
        """Pairs of an outcome and an alternative of one side that leads to it."""
        pick = self.components.pick - (0 if side == "hypothesis" else len(self.layer.hyp.choice))
        own = (pick >= 0) & (pick < len(self.side(side).choice))
        return self.components.pick_outcome[own], pick[own]

    def alternatives(self, side: str, bound: str) -> Ints:
        """By choice, its pick. Where the pick makes no difference, it is the heaviest."""
        return _chosen(self.side(side), *self.own_picks(side), self.taken[bound])

    def closest_reference(self) -> Ints:
        """By choice of an accepted reference, its answer to the hypothesis's best resolution."""
        hyp, ref = self.layer.hyp, self.layer.ref
        if not ref.choices:
            return filled(0, 0)
        parts = self.layer.against(
            joined([hyp.decided, hyp.item[self.kept_rows("hypothesis", "best")]])
        )
        taken = first_largest(
            owners(parts.sizes), -errors_then_misses(parts.counts), len(parts.sizes)
        )
        return _chosen(ref, parts.pick_outcome, parts.pick, taken)

    def kept_rows(self, side: str, bound: str) -> Mask:
        """Which of a side's items in choices the picks keep."""
        own = self.side(side)
        return marked(len(own.choice), self.alternatives(side, bound))[own.alternative]

    def unsolved_sentences(self) -> Ints:
        return self.components.group[~self.components.exact]


def _chosen(side: ItemChoices, outcome: Ints, pick: Ints, taken: Ints) -> Ints:
    chosen = first_largest(side.choice, side.weight, side.choices)
    pick = pick[np.isin(outcome, taken)]
    chosen[side.choice[pick]] = pick
    return chosen


def pick(files: Sequence[tuple[str, LayerComparison, Run]], measure: Measure) -> list[Picked]:
    """Files are solved together, since the best pick in one depends on the totals of all."""
    runs = [run for _, _, run in files]
    fixed = np.sum([run.outcomes.fixed.sum(axis=0) for run in runs], axis=0)[None]
    sizes = joined([run.components.sizes for run in runs])
    counts = np.concatenate([run.components.counts for run in runs])
    space = Space(fixed, filled(len(sizes), 0), sizes, counts)
    extremes = {"best": space.best(measure), "worst": space.worst(measure)}

    component, width = owners(sizes), np.zeros(len(sizes))
    for bound in extremes.values():
        instead = value_at(measure, bound.counts + counts - counts[bound.taken[component]])
        np.maximum.at(width, component, np.abs(instead - value_at(measure, bound.counts)))

    edges = offsets(np.array([len(run.components.sizes) for run in runs]))
    before = offsets(sizes)[edges]
    return [
        Picked(
            name,
            layer,
            run.components,
            {b: found.taken[edges[n] : edges[n + 1]] - before[n] for b, found in extremes.items()},
            width[edges[n] : edges[n + 1]],
        )
        for n, (name, layer, run) in enumerate(files)
    ]
