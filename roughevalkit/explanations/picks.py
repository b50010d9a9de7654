"""The alternatives that reach a layer's bounds, and how much each component widens them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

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
from roughevalkit.problems import Log
from roughevalkit.scoring.bounds import Space, value_at
from roughevalkit.scoring.engine.closest_picks import closest_picks
from roughevalkit.scoring.engine.components import Components
from roughevalkit.scoring.engine.run import choice_groups
from roughevalkit.scoring.matched_block import SIDES, MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline

BOUNDS = ("best", "worst")
_Share = tuple[Components, dict[str, Ints], Floats]
"""The last three fields of `Picked`."""


class LayerPicks:
    """Collects the components of one layer, and finds the picks once it has them all.

    The best pick in one block depends on the totals of all, so it is known only after the last.
    To save memory only the components are kept till then, and the pipeline makes each block again
    when its picks are to be put in words.
    """

    def __init__(self, layer: str, measure: Measure) -> None:
        self._layer, self._measure = layer, measure
        self._fixed = np.zeros((1, 3), dtype=np.int64)
        self._components: dict[tuple[Pipeline, int], Components] = {}

    def add(self, pipeline: Pipeline, block: MatchedBlock) -> None:
        self._fixed += block.solved.outcomes.fixed.sum(axis=0)
        if len(block.solved.components.sizes):
            self._components[pipeline, block.sentences.before] = block.solved.components

    @property
    def open_pipelines(self) -> list[Pipeline]:
        """Those in which some choice can move a count."""
        return list({pipeline: None for pipeline, _ in self._components})

    def picked(self, pipelines: Iterable[Pipeline]) -> Iterator[Picked]:
        nothing = Components.concat([]), dict.fromkeys(BOUNDS, filled(0, 0)), np.zeros(0)
        for pipeline in pipelines:
            before = dict.fromkeys(SIDES, 0)
            for block in pipeline.blocks(self._layer, Log()):
                share = self._shares.get((pipeline, block.sentences.before), nothing)
                yield Picked(pipeline, block, before, *share)
                before = {side: before[side] + block.choices(side).choices for side in SIDES}

    @cached_property
    def _shares(self) -> dict[tuple[Pipeline, int], _Share]:
        together, measure = Components.concat(list(self._components.values())), self._measure
        sizes, counts = together.sizes, together.counts
        space = Space(self._fixed, filled(len(sizes), 0), sizes, counts)
        extremes = {"best": space.best(measure), "worst": space.worst(measure)}

        component, width = owners(sizes), np.zeros(len(sizes))
        for bound in extremes.values():
            instead = value_at(measure, bound.counts + counts - counts[bound.taken[component]])
            np.maximum.at(width, component, np.abs(instead - value_at(measure, bound.counts)))

        shares, start, first_outcome = {}, 0, offsets(sizes)
        for key, own in self._components.items():
            rows = slice(start, start + len(own.sizes))
            taken = {name: x.taken[rows] - first_outcome[start] for name, x in extremes.items()}
            shares[key], start = (own, taken, width[rows]), rows.stop
        return shares


@dataclass(frozen=True, eq=False)
class Picked:
    """One block, with its part in the bounds of the whole corpus."""

    pipeline: Pipeline
    block: MatchedBlock
    choices_before: dict[str, int]
    """By side, the number of choices in the file's earlier blocks."""
    components: Components
    taken: dict[str, Ints]
    """By bound, the outcome that each component takes."""
    width: Floats
    """By component, how far a bound moves, at most, if that one alone goes another way."""

    @property
    def file(self) -> str:
        return self.pipeline.name

    def has_picks(self, side: str) -> bool:
        """An accepted reference follows the hypothesis, and is not ours to pick."""
        return side == "hypothesis" or not self.block.accepts

    def own_picks(self, side: str) -> tuple[Ints, Ints]:
        """Pairs of an outcome and an alternative of one side that leads to it."""
        pick = self.components.pick - (0 if side == "hypothesis" else len(self.block.hyp.choice))
        own = (pick >= 0) & (pick < len(self.block.choices(side).choice))
        return self.components.pick_outcome[own], pick[own]

    def alternatives(self, side: str, bound: str) -> Ints:
        """By choice, its pick. Where the pick makes no difference, it is the heaviest."""
        if bound == "top":
            return self.block.choices(side).top_picks()
        return _chosen(self.block.choices(side), *self.own_picks(side), self.taken[bound])

    @cached_property
    def closest_reference(self) -> Ints:
        """By choice of an accepted reference, its answer to the hypothesis's best resolution."""
        block, ref = self.block, self.block.ref
        if not ref.choices:
            return filled(0, 0)
        grouping = block.sentence, len(block.sentences)
        sentence = choice_groups(block.graph, block.hyp, ref, *grouping)
        exact = ~np.isin(sentence, self.unsolved_sentences())
        best = self.kept_items("hypothesis", "best")
        return closest_picks(block.graph, best, ref, *grouping, exact)

    def kept_rows(self, side: str, bound: str) -> Mask:
        """Which of a side's items in choices the picks keep."""
        own = self.block.choices(side)
        return marked(len(own.choice), self.alternatives(side, bound))[own.alternative]

    def kept_items(self, side: str, bound: str) -> Ints:
        own = self.block.choices(side)
        return joined([own.decided, own.item[self.kept_rows(side, bound)]])

    def unsolved_sentences(self) -> Ints:
        return self.components.group[~self.components.exact]


def _chosen(own: ItemChoices, outcome: Ints, pick: Ints, taken: Ints) -> Ints:
    chosen = first_largest(
        own.choice, own.weight if own.top_goes_by_weight else own.top_chances(), own.choices
    )
    pick = pick[np.isin(outcome, taken)]
    chosen[own.choice[pick]] = pick
    return chosen
