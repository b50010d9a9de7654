"""The explanation of a score, whose tables are built when they are first asked for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import pandas as pd

from roughevalkit.annotations import Annotations, Contents
from roughevalkit.errors import OptionError, RoughEvalError
from roughevalkit.explanations import choices, confusions, statuses
from roughevalkit.explanations.picks import BOUNDS, SIDES, Picked, pick
from roughevalkit.explanations.resolution import resolve
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.comparison import Comparison, each_layer, outcomes_of
from roughevalkit.scoring.engine.run import Run
from roughevalkit.scoring.layers import LayerComparison
from roughevalkit.scoring.result import Result
from roughevalkit.scoring.summary import summarise


class Explanation:
    """What `explain` finds. docs/explain.md describes the columns of its tables."""

    def __init__(self, result: Result, measure: str, layers: dict[str, list[Picked]]) -> None:
        self.result = result
        self.measure = measure
        self._layers = layers
        self._parts = [part for parts in layers.values() for part in parts]

    def __repr__(self) -> str:
        return f"<Explanation of {self.measure} on {', '.join(self._layers)}>"

    @cached_property
    def _verdicts(self) -> list[tuple[statuses.Verdicts, statuses.Verdicts]]:
        return [statuses.judge(part) for part in self._parts]

    @cached_property
    def items(self) -> pd.DataFrame:
        """Each item with its words, as matched, wrong, missed or undecided."""
        return _together(map(statuses.items_frame, self._parts, self._verdicts), statuses.COLUMNS)

    @cached_property
    def picks(self) -> pd.DataFrame:
        """For each choice, the alternatives picked to reach the best and the worst value."""
        return _together(map(choices.picks_frame, self._parts), choices.PICK_COLUMNS)

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """The kinds of mistake among the decided items, the most frequent first."""
        mistakes = map(confusions.mistakes_frame, self._parts, self._verdicts)
        return confusions.count_confusions(_together(mistakes, confusions.COLUMNS))

    def widest(self, most: int = 10) -> pd.DataFrame:
        """In each layer, the choices that widen the bounds most."""
        if not isinstance(most, int) or most < 0:
            raise OptionError(f"most is {most}; give the number of rows wanted")
        rows = [row for parts in self._layers.values() for row in choices.widest_rows(parts, most)]
        return pd.DataFrame(rows, columns=list(choices.WIDEST_COLUMNS))

    def resolution(self, bound: str, side: str = "hypothesis") -> Annotations:
        """One side with the picks of `"best"` or `"worst"` made. Scoring it gives that bound."""
        if bound not in BOUNDS or side not in SIDES:
            raise OptionError(f"bound is one of {listing(BOUNDS)}, and side of {listing(SIDES)}")
        if len({part.file for part in self._parts}) != 1:
            raise OptionError("a resolution is that of one file with items; for folders, see picks")
        if not self._parts[0].has_picks(side):
            raise OptionError(
                "an accepted reference needs no resolution; score against it as it is"
            )
        if unsolved := [name for name, layer in self.result.layers.items() if not layer.exact]:
            raise RoughEvalError(
                f"layer {listing(unsolved)} has outer bounds, which no resolution may reach; "
                "choose the others with `layers`"
            )
        contents = resolve(self._parts, side, bound)
        return Annotations(contents, contents, self._parts[0].layer.options.reading())


def _together(frames: Iterable[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    filled = [frame for frame in frames if len(frame)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=list(columns))


def explain_files(
    files: Iterable[tuple[str, Sequence[Contents], Sequence[Contents]]],
    options: Options,
    names: Sequence[str],
    measure: str,
    signature: str,
    log: Log,
) -> Explanation:
    chosen = measure_named(measure, options.alpha, options.universe)
    runs: dict[str, list[tuple[str, LayerComparison, Run]]] = {}
    comparisons = [Comparison({}, log)]
    offered: dict[str, None] = {}
    for file, hyps, refs in files:
        comparison = Comparison({})
        offered |= {name: None for own in (*refs, *hyps) for name in own.layers}
        for layer in each_layer(hyps, refs, options, comparison, names):
            run = layer.by_sentence()
            comparison.layers[layer.name] = outcomes_of(layer, run.outcomes, arguments=False)
            runs.setdefault(layer.name, []).append((file, layer, run))
        comparisons.append(comparison)
    whole = Comparison.add(comparisons)
    if unknown := [name for name in names if name not in whole.layers]:
        others = [name for name in offered if name not in unknown]
        raise OptionError(f"no layer {listing(unknown)} to score; there are {listing(others, 20)}")
    result = summarise(whole, {}, options, signature)
    return Explanation(result, measure, {name: pick(runs[name], chosen) for name in whole.layers})
