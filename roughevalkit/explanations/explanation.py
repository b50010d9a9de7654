"""The explanation of a score, whose tables are built when they are first asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from roughevalkit.display import Displayed
from roughevalkit.errors import OptionError, RoughEvalError, check_choice
from roughevalkit.explanations.picks import BOUNDS, LayerPicks, Picked
from roughevalkit.explanations.resolution import resolve
from roughevalkit.explanations.selection import BREAKDOWNS, EVERYTHING, Names, Selection, as_tuple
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

    from roughevalkit.explanations.excerpts import Excerpt
    from roughevalkit.explanations.rules import Rules
    from roughevalkit.explanations.survey import Survey
    from roughevalkit.explanations.view import View


class Explanation(Displayed):
    """What `explain` finds. docs/explain.md describes the columns of its tables."""

    def __init__(
        self,
        result: Result,
        measure: str,
        picks: dict[str, LayerPicks],
        files: Sequence[Pipeline],
        selection: Selection,
    ) -> None:
        self.result = result
        self.measure = measure
        self._picks, self._files, self._selection = picks, files, selection
        self._by: dict[str, pd.DataFrame] = {}

    def __repr__(self) -> str:
        return f"<Explanation of {self.measure} on {', '.join(self._picks)}>"

    def where(
        self,
        *,
        layer: Names = (),
        status: Names = (),
        sentence: Names = (),
        label: Names = (),
        word: Names = (),
    ) -> Explanation:
        """The same, with every table narrowed to some items. `result` stays whole.

        An item must fit every keyword, and one of the values of each.
        """
        names = as_tuple("layer", layer)
        for name in names:
            check_choice("layer", name, list(self._picks))
        picks = {name: own for name, own in self._picks.items() if name in names or not names}
        selection = self._selection.narrowed(
            status=status, sentence=sentence, label=label, word=word
        )
        return Explanation(self.result, self.measure, picks, self._files, selection)

    def _blocks(self) -> Iterator[Picked]:
        return (view.picked for view in self._views(self._picks))

    def _views(self, layers: Iterable[str]) -> Iterator[View]:
        from roughevalkit.explanations.view import View

        for name in layers:
            blocks = self._picks[name].picked(x for x in self._files if name in x.aligned.names)
            yield from (View(own, n, self._selection) for n, own in enumerate(blocks))

    @property
    def _open_layers(self) -> list[str]:
        return [name for name in self._picks if self.result.layers[name].ambiguous]

    @cached_property
    def _survey(self) -> Survey:
        from roughevalkit.explanations.survey import Survey

        return Survey.of(list(self._picks), self._views(self._picks))

    @property
    def counts(self) -> pd.DataFrame:
        """By layer, how many items are matched, wrong, missed and undecided."""
        return self._survey.counts

    @property
    def warnings(self) -> list[str]:
        """Of the values given to `where` that no item has."""
        return self._selection.warnings(self._survey.met) if self._selection else []

    @cached_property
    def items(self) -> pd.DataFrame:
        """Each item with its words, as matched, wrong, missed or undecided."""
        from roughevalkit.explanations.statuses import COLUMNS, items_frame

        frames = (items_frame(view.picked, view.selected) for view in self._views(self._picks))
        return _together(frames, COLUMNS)

    @cached_property
    def picks(self) -> pd.DataFrame:
        """For each choice, the alternatives picked to reach the best and the worst value."""
        from roughevalkit.explanations.choices import PICK_COLUMNS, picks_frame

        views = self._views(self._open_layers)
        frames = (picks_frame(x, side) for x in views for side in filter(x.picked.has_picks, SIDES))
        return _together(frames, PICK_COLUMNS)

    @cached_property
    def _mistakes(self) -> pd.DataFrame:
        from roughevalkit.explanations.confusions import MISTAKE_COLUMNS, mistakes_frame

        return _together(map(mistakes_frame, self._views(self._picks)), MISTAKE_COLUMNS)

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """The mistakes among the decided items by their labels, the most frequent first."""
        from roughevalkit.explanations.confusions import KIND, count_mistakes

        return count_mistakes(self._mistakes, KIND)

    @cached_property
    def faults(self) -> pd.DataFrame:
        """The same mistakes by what is wrong, whatever their labels."""
        from roughevalkit.explanations.confusions import count_mistakes

        return count_mistakes(self._mistakes, ("layer", "fault"))

    def examples(self, most: int = 5) -> list[Excerpt]:
        """In each layer, the commonest mistakes in their sentences, and then open choices."""
        from roughevalkit.explanations.examples import examples

        _check_most(most)
        own = ((x, self._mistakes[self._mistakes["layer"] == x]) for x in self._picks if most)
        return [x for name, mistakes in own for x in examples(self._views([name]), mistakes, most)]

    def widest(self, most: int = 10) -> pd.DataFrame:
        """In each layer, the choices that widen the bounds most."""
        import pandas as pd

        from roughevalkit.explanations.choices import WIDEST_COLUMNS, widest_rows

        _check_most(most)
        rows = [
            row for own in self._picks.values() for row in widest_rows(own, most, self._selection)
        ]
        return pd.DataFrame(rows, columns=list(WIDEST_COLUMNS))

    @cached_property
    def label_sets(self) -> pd.DataFrame:
        """The choices that widen the bounds, grouped by the labels that they offer."""
        from roughevalkit.explanations.choices import LABEL_SET_COLUMNS, label_sets_frame

        frames = (label_sets_frame(self._views([name])) for name in self._open_layers)
        return _together(frames, LABEL_SET_COLUMNS)

    def by(self, breakdown: str) -> pd.DataFrame:
        """The counts by `"length"` of the sentence, `"span-length"`, `"distance"` or `"word"`.

        `"rule"` gives what each rule of a Constraint Grammar has removed.
        """
        from roughevalkit.explanations.breakdowns import breakdown_frame

        check_choice("by", breakdown, BREAKDOWNS)
        if breakdown == "rule":
            return self._rules.rules
        if breakdown not in self._by:
            self._by[breakdown] = breakdown_frame(self._views(self._picks), breakdown)
        return self._by[breakdown]

    def _breakdowns(self, layers: Iterable[str]) -> list[str]:
        """Those that suit one of the layers."""
        suitable = {own for name in layers for own in self._survey.breakdowns[name]}
        is_traced = self._files[0].format.has_traces
        return ["rule"] * is_traced + [x for x in BREAKDOWNS if x in suitable]

    @property
    def rule_units(self) -> dict[str, int]:
        """The reference's units by what a grammar has done with their right reading."""
        return self._rules.units

    @cached_property
    def _rules(self) -> Rules:
        from roughevalkit.explanations.rules import count_rules

        return count_rules(self._views(self._main_first(list(self._picks))[:1]))

    def _main_first(self, layers: Sequence[str]) -> list[str]:
        """Some layers, led by the one that their format's users look at first."""
        usual = [name for file in self._files[:1] for name in file.format.default_layers]
        return list(dict.fromkeys([*(name for name in usual if name in layers), *layers]))

    def resolution(self, bound: str, side: str = "hypothesis") -> Annotations:
        """One side with the picks of `"best"` or `"worst"` made. Scoring it gives that bound.

        `"top"` picks the heaviest alternatives. A tie goes to the first file, or the first written.
        """
        known = (*BOUNDS, "top")
        if bound not in known or side not in SIDES:
            raise OptionError(f"bound is one of {listing(known)}, and side of {listing(SIDES)}")
        if self._selection or self._picks.keys() != self.result.layers.keys():
            raise OptionError("a resolution is that of all items; ask for it before `where`")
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


def _check_most(most: int) -> None:
    if not isinstance(most, int) or most < 0:
        raise OptionError(f"most is {most}; give the number of rows wanted")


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
    layers = {name: picks[name] for name in whole.layers}
    return Explanation(result, measure, layers, seen, EVERYTHING)
