"""The explanation of a score, whose tables are built when they are first asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from roughevalkit.display import Displayed
from roughevalkit.errors import OptionError, RoughEvalError
from roughevalkit.explanations.picks import BOUNDS, LayerPicks, Picked
from roughevalkit.explanations.resolution import resolve
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.matched_block import SIDES, MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.result import Result
from roughevalkit.scoring.running_total import RunningTotal
from roughevalkit.scoring.summary import summarise
from roughevalkit.scoring.totals import collect

if TYPE_CHECKING:
    import pandas as pd


class Explanation(Displayed):
    """What `explain` finds. docs/explain.md describes the columns of its tables."""

    def __init__(
        self, result: Result, measure: str, picks: dict[str, LayerPicks], files: Sequence[Pipeline]
    ) -> None:
        self.result = result
        self.measure = measure
        self._picks, self._files = picks, files

    def __repr__(self) -> str:
        return f"<Explanation of {self.measure} on {', '.join(self._picks)}>"

    def _blocks(self, only_ambiguous: bool = False) -> Iterator[Picked]:
        for name, picks in self._picks.items():
            if self.result.layers[name].ambiguous or not only_ambiguous:
                yield from picks.picked(x for x in self._files if name in x.aligned.names)

    @cached_property
    def items(self) -> pd.DataFrame:
        """Each item with its words, as matched, wrong, missed or undecided."""
        from roughevalkit.explanations import statuses

        return _together(map(statuses.items_frame, self._blocks()), statuses.COLUMNS)

    @cached_property
    def picks(self) -> pd.DataFrame:
        """For each choice, the alternatives picked to reach the best and the worst value."""
        from roughevalkit.explanations.choices import PICK_COLUMNS, picks_frame

        blocks = self._blocks(only_ambiguous=True)
        frames = (picks_frame(x, side) for x in blocks for side in filter(x.has_picks, SIDES))
        return _together(frames, PICK_COLUMNS)

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """The kinds of mistake among the decided items, the most frequent first."""
        from roughevalkit.explanations.confusions import COLUMNS, count_confusions, mistakes_frame

        return count_confusions(_together(map(mistakes_frame, self._blocks()), COLUMNS))

    def widest(self, most: int = 10) -> pd.DataFrame:
        """In each layer, the choices that widen the bounds most."""
        import pandas as pd

        from roughevalkit.explanations.choices import WIDEST_COLUMNS, widest_rows

        if not isinstance(most, int) or most < 0:
            raise OptionError(f"most is {most}; give the number of rows wanted")
        rows = [row for picks in self._picks.values() for row in widest_rows(picks, most)]
        return pd.DataFrame(rows, columns=list(WIDEST_COLUMNS))

    def resolution(self, bound: str, side: str = "hypothesis") -> Annotations:
        """One side with the picks of `"best"` or `"worst"` made. Scoring it gives that bound.

        `"top"` picks the heaviest alternatives. A tie goes to the first file, or the first written.
        """
        known = (*BOUNDS, "top")
        if bound not in known or side not in SIDES:
            raise OptionError(f"bound is one of {listing(known)}, and side of {listing(SIDES)}")
        files = [file for file in self._files if self._picks.keys() & file.aligned.names]
        if len(files) != 1:
            raise OptionError("a resolution is that of one file with items; for folders, see picks")
        options = files[0].options
        if side == "reference" and options.ref_alternatives == "accept" and bound != "top":
            raise OptionError(
                "an accepted reference needs no resolution; score against it as it is"
            )
        unsolved = [name for name, layer in self.result.layers.items() if not layer.exact]
        if unsolved and bound != "top":
            raise RoughEvalError(
                f"layer {listing(unsolved)} has outer bounds, which no resolution may reach; "
                "choose the others with `layers`"
            )
        own = files[0].hyps if side == "hypothesis" else files[0].refs
        return Annotations(resolve(own, self._blocks(), side, bound), None, options.reading())


def _together(frames: Iterable[pd.DataFrame], columns: Sequence[str]) -> pd.DataFrame:
    import pandas as pd

    filled = [frame for frame in frames if len(frame)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=list(columns))


def explain_files(
    files: Iterable[Pipeline],
    options: Options,
    wanted: Sequence[str],
    measure: str,
    signature: str,
    log: Log,
) -> Explanation:
    chosen = measure_named(measure, options.alpha, options.universe)
    picks: dict[str, LayerPicks] = {}

    def add_picks(pipeline: Pipeline, block: MatchedBlock) -> None:
        picks.setdefault(block.name, LayerPicks(block.name, chosen)).add(pipeline, block)

    running, seen = RunningTotal(log), []
    for pipeline in files:
        running.add(collect(pipeline, add_picks, wanted=wanted))
        seen.append(pipeline)
    whole = running.total()
    whole.check_layers(wanted)
    result = summarise(whole, {}, options, signature, wanted)
    return Explanation(result, measure, {name: picks[name] for name in whole.layers}, seen)
