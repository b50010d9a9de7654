"""Which rules of a grammar have left a unit with no right reading."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from roughevalkit.annotations import Layer, Spans
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import Ints, Mask, joined, marked
from roughevalkit.errors import OptionError
from roughevalkit.explanations.view import View
from roughevalkit.explanations.wording import items_in_words, with_label
from roughevalkit.formats.trace import Removal, Trace
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline

COLUMNS = ("layer", "rule", "removed", "right_removed", "file", "sentence", "example")
FATES = ("kept", "removed", "never_offered", "unknown")


@dataclass(frozen=True, eq=False)
class Rules:
    rules: pd.DataFrame
    units: dict[str, int]
    shows_removals: bool
    """Whether the hypothesis lists any removed reading. If not, it may well hide them."""
    removed_cohorts: int


def count_rules(views: Iterable[View]) -> Rules:
    """`views` are those of one layer."""
    tally = _Tally()
    for view in views:
        tally.add(view)
    return tally.total()


class _Tally:
    def __init__(self) -> None:
        self._removed, self._lost, self._units = Counter[str](), Counter[str](), Counter[str]()
        self._examples: dict[str, tuple[str, str, str]] = {}
        self._layer, self._shows_removals, self._removed_cohorts = "", False, 0
        self._current: tuple[Pipeline, Trace] | None = None

    def add(self, view: View) -> None:
        block, trace, self._layer = view.block, self._trace(view), view.block.name
        ref = np.unique(block.ref.everything)
        places = block.extent.take(ref)
        unit, units = places.regions()
        is_selected = np.ones(len(ref), dtype=bool)
        if view.selection:
            selected = block.extent.take(joined([own.item for own in view.selected]))
            is_selected = places.touch(selected)
            removals = np.flatnonzero(trace.places.touch(selected)).tolist()
        else:
            # Also where the reference has nothing to judge by. One block counts for its file.
            removals = [] if block.sentences.before else list(range(len(trace.removals)))
        self._removed.update(trace.removals[n].rule for n in removals)

        def any_of(rows: Mask | Ints) -> Mask:
            return marked(units, unit[rows])

        wanted = any_of(is_selected)
        kept = any_of(_links(block, block.hyp_layers[0].layer, ref)[1])
        right: dict[int, list[tuple[Removal, int]]] = defaultdict(list)
        for row, n in zip(*(own.tolist() for own in _links(block, trace.items, ref)), strict=True):
            if wanted[unit[n]] and not kept[unit[n]]:
                right[int(unit[n])].append((trace.removals[trace.removal[row]], int(ref[n])))
        self._blame(view, [right[n] for n in sorted(right)])

        lacking = wanted & ~kept
        lacking[list(right)] = False
        unknown = any_of(places.touch(trace.rewritten)) | ~any_of(places.touch(trace.units))
        counts = wanted & kept, lacking & ~unknown, lacking & unknown
        for fate, own in zip(("kept", "never_offered", "unknown"), counts, strict=True):
            self._units[fate] += int(own.sum())

    def _blame(self, view: View, units: Sequence[Sequence[tuple[Removal, int]]]) -> None:
        """For each lost unit, its right removed readings, each with the reference's item."""
        block, items = view.block, np.array([own[0][1] for own in units], dtype=np.int64)
        said = items_in_words(block, "reference", items)
        for own, item, label, words in zip(units, items, said["label"], said["words"], strict=True):
            rule = _last_to_remove([removal for removal, _ in own])
            sentence = block.sentences.name(int(block.sentence[item]))
            self._lost[rule] += 1
            self._examples.setdefault(rule, (view.picked.file, sentence, with_label(label, words)))

    def _trace(self, view: View) -> Trace:
        """In the reference's positions. It is read once for all the blocks of a file."""
        pipeline = view.picked.pipeline
        if self._current is None or self._current[0] is not pipeline:
            file, options = pipeline.hyps[0], pipeline.options
            trace = pipeline.format.trace(file, pipeline.refs[0], view.block.name, options)
            if len(pipeline.hyps) > 1:
                raise OptionError("--by rule reads the trace of one grammar; leave out --alt-hyp")
            placement = pipeline.aligned.placements[-1]

            def moved(spans: Spans) -> Spans:
                return placement.move(spans)[0]

            self._current = (
                pipeline,
                replace(
                    trace,
                    places=moved(trace.places),
                    items=replace(trace.items, spans=(moved(trace.items.spans[0]),)),
                    units=moved(trace.units),
                    rewritten=moved(trace.rewritten),
                ),
            )
            self._shows_removals |= bool(trace.removals)
            self._removed_cohorts += trace.removed_units
        return self._current[1]

    def total(self) -> Rules:
        lost, removed = self._lost, self._removed
        units = {fate: self._units[fate] for fate in FATES} | {"removed": lost.total()}
        if not self._shows_removals:
            units |= {"never_offered": 0, "unknown": units["unknown"] + units["never_offered"]}
        rows = [
            (self._layer, rule, removed[rule], lost[rule], *self._examples.get(rule, [None] * 3))
            for rule in sorted({*removed, *lost}, key=lambda x: (-lost[x], -removed[x], x))
        ]
        frame = pd.DataFrame(rows, columns=list(COLUMNS))
        return Rules(frame, units, self._shows_removals, self._removed_cohorts)


def _links(block: MatchedBlock, offered: Layer, ref: Ints) -> tuple[Ints, Ints]:
    """The pairs of a row of `offered` and a position in `ref` that match, under the options."""
    own, other = np.arange(len(offered)), len(offered) + np.arange(len(ref))
    graph = block.matcher.graph(stack([offered, block.take(ref)]), own, other)
    return graph.edges(graph.hyp_rows(own), graph.ref_rows(other))


def _last_to_remove(removals: Sequence[Removal]) -> str:
    """Of the rules that removed a unit's right readings, the one that took the last.

    A trace shows their order only where a reading has survived a rule. Otherwise all are named.
    """
    rules = {removal.rule for removal in removals}
    outlived = {rule for removal in removals for rule in removal.survived}
    return " or ".join(sorted(rules - outlived or rules))
