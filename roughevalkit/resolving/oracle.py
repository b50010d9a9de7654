"""The picks that reach the best or the worst score against a reference.

A measure is a ratio, so the best pick in one sentence depends on the totals of all. A first pass
counts the shapes of the components, and finds the outcome that each shape takes at the bound. A
second makes those picks. Here a shape is a component's outcomes in their order, which breaks ties.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from roughevalkit.annotations import Side
from roughevalkit.arrays import Ints, filled, ints, joined, marked, offsets
from roughevalkit.errors import RoughEvalError
from roughevalkit.explanations.picks import Picked
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.resolving.overrides import Override
from roughevalkit.resolving.pieces import Piece
from roughevalkit.resolving.plan import Plan
from roughevalkit.scoring.bounds import Space
from roughevalkit.scoring.engine.components import Components
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.running_total import PortionTotal, RunningTotal
from roughevalkit.scoring.summary import summarise
from roughevalkit.scoring.totals import Totals, collect

_Shape = bytes
"""The counts of some outcomes, one after the other."""


class Comparison:
    """A piece beside its reference."""

    def __init__(self, piece: Piece, layer: str, options: Options) -> None:
        self._layer, self._pipelines = layer, list(_pipelines(piece, options))
        self.is_portion = piece.portion is not None
        self._components: dict[tuple[Pipeline, int], Components] = {}
        self.totals = [collect(own, self._keep, wanted=[layer]) for own in self._pipelines]
        """By pair of files."""

    def _keep(self, pipeline: Pipeline, block: MatchedBlock) -> None:
        self._components[pipeline, block.sentences.before] = block.solved.components

    def shapes(self) -> Counter[_Shape]:
        return Counter(shape for own in self._components.values() for shape in _shapes(own))

    def override(self, bound: Bound) -> Override:
        found = []
        for pipeline in (own for own in self._pipelines if self._layer in own.aligned.names):
            for block in pipeline.blocks(self._layer, Log()):
                own = self._components[pipeline, block.sentences.before]
                taken = {bound.name: bound.outcomes_of(own)}
                found.append(_override(Picked(pipeline, block, {}, own, taken, np.zeros(0)), bound))
        return Override.concat(found)


@dataclass(frozen=True, eq=False)
class Bound:
    name: str
    """`best` or `worst`."""
    value: float
    taken: Mapping[_Shape, int]
    """The place of the outcome that each shape takes."""

    def outcomes_of(self, components: Components) -> Ints:
        shapes = _shapes(components)
        if not self.taken.keys() >= set(shapes):
            # The file was cut otherwise in the first pass, and that has made a difference.
            raise NotInPortions
        return offsets(components.sizes)[:-1] + ints([self.taken[shape] for shape in shapes])


Counted = tuple[Sequence[Totals], Counter[_Shape]]


def count_file(comparisons: Iterator[Comparison]) -> Counted:
    """From its portions, or from a piece that has one or more whole files."""
    portions, shapes = PortionTotal(), Counter[_Shape]()
    for own in comparisons:
        if not own.is_portion:
            return own.totals, own.shapes()
        portions.add(*own.totals)
        shapes += own.shapes()
        del own
    return [portions.total()], shapes


def add_up_files(files: Iterator[Counted]) -> tuple[Totals, Counter[_Shape]]:
    running, shapes = RunningTotal(Log()), Counter[_Shape]()
    for totals, own in files:
        shapes += own
        for part in totals:
            running.add(part)
    return running.total(), shapes


def find_bound(whole: Totals, shapes: Counter[_Shape], plan: Plan, log: Log) -> Bound:
    layer, options, name, measure = (
        plan.layer,
        plan.options,
        plan.settings.pick,
        plan.settings.measure,
    )
    whole.check_layers([layer])
    log.absorb(whole.log)
    scores = summarise(whole, {}, options, "", [layer]).layers[layer]
    if not scores.exact:
        raise RoughEvalError(
            f"layer {quote(layer)} has outer bounds, which no resolution may reach; "
            "`roughevalkit score` names the sentences"
        )
    # Components of one shape all take the same outcome, and so are one entry.
    counts = [np.frombuffer(own, np.int64).reshape(-1, 3) * times for own, times in shapes.items()]
    sizes, fixed = ints(list(map(len, counts))), whole.layers[layer].whole.fixed
    every = np.concatenate([np.zeros((0, 3), np.int64), *counts])
    space = Space(fixed, filled(len(sizes), 0), sizes, every)
    extreme = getattr(space, name)(measure_named(measure, options.alpha, options.universe))
    taken = dict(zip(shapes, (extreme.taken - offsets(sizes)[:-1]).tolist(), strict=True))
    return Bound(name, getattr(getattr(scores, measure), name), taken)


def _shapes(components: Components) -> list[_Shape]:
    counts = components.counts.astype(np.int64)
    data, ends = counts.tobytes(), offsets(components.sizes) * counts.itemsize * 3
    return [data[start:end] for start, end in pairwise(ends.tolist())]


def _pipelines(piece: Piece, options: Options) -> Iterator[Pipeline]:
    """As `score` makes them, but from the files that have been read and numbered."""
    shelf = piece.shelf
    for pair in piece.scored():
        read = [
            own if own is None else shelf.contents_of(n, own) for n, own in enumerate(pair.hyps)
        ]
        sides: list[Any] = [contents and Side([contents]) for contents in read]
        yield Pipeline(
            pair.name, *replace(pair, hyps=sides).load(options), options, renumber=shelf.renew
        )


def _override(picked: Picked, bound: Bound) -> Override:
    block, own = picked.block, picked.block.hyp
    touched = joined([_serials(file.layer.serial) for file in block.hyp_layers])
    serials = block.listed_values("hypothesis", touched)
    choices = replace(own, decided=serials[own.decided], item=serials[own.item])
    return Override(
        touched, choices, marked(len(own.choice), picked.alternatives("hypothesis", bound.name))
    )


def _serials(serial: Ints | None) -> Ints:
    """A layer that stands in for a missing one has no rows, and so no numbers."""
    return joined([]) if serial is None else serial
