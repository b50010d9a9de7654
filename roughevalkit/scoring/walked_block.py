"""The block of a layer whose hypothesis had a lattice.

A walked run's alternatives are enough for its bounds and its picks, but not for its mean counts or
its pooled items. Those are the engine's for the block without such runs, plus the walk's.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from roughevalkit.annotations import CERTAIN, Coder
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.listings import item_choices
from roughevalkit.arrays import Floats, Ints, Mask, add_up, changes, count, filled, joined, marked
from roughevalkit.lattices.corners import Corners
from roughevalkit.lattices.walk import Figure
from roughevalkit.problems import Log
from roughevalkit.scoring.engine.components import HYP, REF, TP, Components, outcome_columns
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.run import Run, run
from roughevalkit.scoring.engine.tally import Tally
from roughevalkit.scoring.lattice_plan import Fate, FilePlan, Plan
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.offered import pruned

Score = Callable[[ItemChoices, ItemChoices], Outcomes]


class _Units(NamedTuple):
    """The walked runs of a file, or their parts, each with the row in which it counts."""

    row: Ints
    figures: Floats
    corners: Corners
    is_bounded: Mask

    @property
    def standing(self) -> Floats:
        """The right spans and all spans of the top set, where that stands in for the run."""
        return self.figures[:, [Figure.PICKED_RIGHT, Figure.PICKED]] * self.is_bounded[:, None]


class WalkedBlock(MatchedBlock):
    def __init__(self, plan: Plan, *arguments: Any) -> None:
        self.plan = plan
        super().__init__(*arguments)

    def _hypothesis(self, is_resolved: bool, log: Log) -> ItemChoices:
        """Tags have been pruned token by token, so the sets that they make are not pruned again."""
        said = []
        for n, own in enumerate(self._said("hypothesis", log)):
            if (plan := self.plan.files.get(n)) and plan.takes_all_sequences:
                top = plan.top_chance[own.origin]
                rank = np.argsort(np.argsort(-top, kind="stable")) if own.is_ranked else None
                said.append(replace(own, rank=rank, top_weight=top))
            else:
                said.append(pruned(own, [self.hyp_layers[n]], self.name, self.options))
        self.sets = sum(len(own.decided) + own.choices for own in said)
        return self._merged("hypothesis", said, is_resolved, log)

    def _without_walked(self, by_top_chance: bool) -> ItemChoices:
        if len(self.hyp_layers) > 1:
            return self.hyp
        plan, file = self.plan.files[0], self.hyp_layers[0]
        layer, kept = file.layer, np.isin(plan.fate, (Fate.WRITTEN, Fate.BOUNDED))
        if by_top_chance:
            kept &= plan.top_chance > 0
            layer = replace(layer, alternatives=replace(layer.alternatives, weight=plan.top_chance))
        own = item_choices(layer, self.listed("hypothesis")[0], "", self.name, Log(), None, kept)
        return own if plan.takes_all_sequences else pruned(own, [file], self.name, self.options)

    @cached_property
    def _rest(self) -> ItemChoices:
        """The hypothesis without its walked runs. The bounded ones are their top sets."""
        return self._without_walked(by_top_chance=False)

    @cached_property
    def _top_rest(self) -> ItemChoices | None:
        """The same, if `top` is to be its mean when each token takes one of its top tags."""
        is_own = len(self.hyp_layers) == 1 and self.plan.files[0].takes_all_sequences
        return self._without_walked(by_top_chance=True) if is_own and self._rest.choices else None

    def _items_of(self, *fates: Fate) -> Mask:
        found = []
        for n, plan in self.plan.files.items():
            alternative = self.hyp_layers[n].layer.alternative
            rows = np.flatnonzero(alternative != CERTAIN)
            found.append(
                self.listed("hypothesis")[n][rows[np.isin(plan.fate[alternative[rows]], fates)]]
            )
        return marked(len(self.sentence), joined(found))

    @cached_property
    def _is_bounded(self) -> Mask:
        """By item."""
        return self.extent.touch(self.plan.areas) | self._items_of(Fate.BOUNDED)

    @cached_property
    def has_bounded(self) -> bool:
        return any(plan.is_bounded.any() for plan in self.plan.files.values())

    def unsettled(self, side: str) -> Mask:
        if side == "hypothesis":
            return self._items_of(Fate.WALKED, Fate.BOUNDED)
        return self.in_reach | self._is_bounded

    @property
    def in_reach(self) -> Mask:
        """By item of the reference: whether some sequence of a walked run matches it."""
        rows = zip(self.listed("reference"), self.plan.rows_in_reach, strict=True)
        return marked(len(self.sentence), joined([item[own] for item, own in rows]))

    def _split(self, own: ItemChoices) -> tuple[ItemChoices, Ints, Ints]:
        """A side outside the bounded areas, the alternatives that it keeps, and what is inside."""
        is_bounded, (item, choice) = self._is_bounded, own.pooled
        dropped = marked(own.choices, choice[is_bounded[item]])
        outside = replace(own.without(dropped), decided=own.decided[~is_bounded[own.decided]])
        inside = joined([own.decided[is_bounded[own.decided]], item[dropped[choice]]])
        return outside, np.flatnonzero(~dropped[own.choice]), inside

    def outside_areas(self, ref: ItemChoices) -> tuple[ItemChoices, ItemChoices, Ints, Components]:
        """Both sides outside the bounded areas, and the alternatives that `ref` keeps there.

        Last come the outer bounds of the areas, by sentence.
        """
        units = [_runs_of(plan) for plan in self.plan.files.values()]
        row = self.plan.sentences(self.extent, self.sentence)
        areas = self._outer_bounds(row, len(self.sentences), units)
        return self._split(self.hyp)[0], *self._split(ref)[:2], areas

    def _outer_bounds(self, row: Ints, rows: int, units: list[_Units]) -> Components:
        """For each row with something in a bounded area, two made-up outcomes, as in outer.py.

        There the worst has no match and a span on every token, and the best no wrong span.
        """
        hyp, ref = (self._split(own)[2] for own in (self._rest, self.ref))
        most = count(row[hyp], rows)
        for own in units:
            spans = own.figures[:, Figure.TOKENS]
            if len(self.hyp_layers) == 1:
                spans = spans - own.figures[:, Figure.PICKED]
            most += add_up(own.row[own.is_bounded], spans[own.is_bounded], rows)
        wanted = count(row[ref], rows)
        sure = count(row[self.ref.decided[self._is_bounded[self.ref.decided]]], rows)
        matches = np.minimum(most, wanted)
        worst = outcome_columns(filled(rows, 0), most, wanted)
        best = outcome_columns(matches, matches, np.maximum(matches, sure))
        group = np.flatnonzero(most + wanted)
        counts = np.stack([worst[group], best[group]], axis=1).reshape(-1, 3)
        return _components(group, filled(len(group), 2), counts, is_exact=False)

    def _mean(
        self, hyp: ItemChoices, score: Score, units: list[_Units], first: Figure, by_top: bool
    ) -> Floats:
        """By row, the mean counts of `hyp`, plus those of the walks in two columns from `first`."""

        def engine(hyp: ItemChoices, ref: ItemChoices) -> Floats:
            found = score(hyp, ref)
            return found.fixed + (found.top if by_top else found.expected)

        mean = engine(hyp, self.ref)
        walked, guessed = np.zeros((2, *mean.shape))
        for own in units:
            # The top set of a bounded run is in `hyp`. The walk tells how far off that is.
            added = (own.figures[:, first : first + 2] - own.standing) / len(self.hyp_layers)
            for sums, rows in ((walked, ~own.is_bounded), (guessed, own.is_bounded)):
                np.add.at(sums[:, :REF], own.row[rows], added[rows])
        if (rows := guessed.any(axis=1)).any():
            # An estimate must be possible in the bounded areas, or it could lie past the bounds.
            outside = engine(self._split(hyp)[0], self._split(self.ref)[0])[rows]
            inside = mean[rows] - outside + guessed[rows]
            inside[:, HYP] = np.maximum(inside[:, HYP], 0)
            inside[:, TP] = np.maximum(inside.min(axis=1), 0)
            mean[rows] = outside + inside
        total: Floats = mean + walked
        return total

    def _with_figures(self, outcomes: Outcomes, score: Score, units: list[_Units]) -> Outcomes:
        """`outcomes` with the mean counts and the tallies of the rest and the walks together."""
        rest, top_rest = self._rest, self._top_rest
        expected = self._mean(rest, score, units, Figure.EXPECTED_RIGHT, by_top=False)
        top = self._mean(top_rest or rest, score, units, Figure.TOP_RIGHT, by_top=not top_rest)
        tallies = score(rest, self.ref).tallies
        for own in units:
            tallies = tallies + add_up(own.row, _tallies(own), outcomes.rows)
            guessed = own.row[own.is_bounded]
            tallies[guessed] = _made_possible(tallies[guessed])
        fixed = outcomes.fixed
        return replace(outcomes, expected=expected - fixed, top=top - fixed, tallies=tallies)

    @cached_property
    def solved(self) -> Run:
        rows = len(self.sentences)

        def engine(hyp: ItemChoices, ref: ItemChoices) -> Run:
            return run(self.graph, hyp, ref, self.sentence, rows, self.accepts)

        units = [_runs_of(plan) for plan in self.plan.files.values()]
        if self.has_bounded:
            hyp, ref, other, areas = self.outside_areas(self.ref)
            found = engine(hyp, ref)
            number = joined([self._split(self.hyp)[1], len(self.hyp.choice) + other])
            exact = replace(found.components, pick=number[found.components.pick])
            parts = Components.concat([exact, areas])
            found = Run(Outcomes.of(found.outcomes.fixed, parts, found.outcomes.tallies), parts)
        else:
            found = engine(self.hyp, self.ref)
        score = cache(lambda hyp, ref: engine(hyp, ref).outcomes)
        return Run(self._with_figures(found.outcomes, score, units), found.components)

    def label_names(self) -> list[str]:
        """Those of the items first. A label may be offered, and be in no alternative."""
        offered = (name for plan in self.plan.files.values() for name in plan.lattice.labels)
        return list(dict.fromkeys([*self.label.values, *offered]))

    def by_label(self, score: Score) -> tuple[Outcomes, Floats]:
        """A row for each of `label_names`, and its mean counts in the layer's top pick."""
        coder = Coder((name, code) for code, name in enumerate(self.label_names()))
        units, rows = [_parts_of(plan, coder) for plan in self.plan.files.values()], len(coder)
        score = cache(score)
        rest = outside = score(self._rest, self.ref)
        parts = list(map(_corner_components, units))
        if self.has_bounded:
            outside = score(self._split(self._rest)[0], self._split(self.ref)[0])
            parts.append(self._outer_bounds(self.label.codes, rows, units))
        added = Outcomes.of(0 * rest.fixed, Components.concat(parts), 0 * rest.tallies)
        together = Outcomes.concat([outside, added]).regroup(np.tile(np.arange(rows), 2), rows)
        outcomes = self._with_figures(together, score, units)
        if self._top_rest or not self._rest.choices:
            return outcomes, outcomes.fixed + outcomes.top
        return outcomes, self._mean(
            self._rest.voted(), score, units, Figure.TOP_RIGHT, by_top=False
        )

    def tags_and_tokens(self) -> tuple[int, int]:
        lattices = [plan.lattice for plan in self.plan.files.values() if plan.takes_all_sequences]
        return sum(len(own.token) for own in lattices), sum(len(own.lines) for own in lattices)

    def warn_of_long_runs(self, log: Log) -> Ints:
        """Gives the sentences that the warning accounts for."""
        for n, plan in self.plan.files.items():
            log.each(
                "warning",
                self.hyp_layers[n].contents.source,
                "run of tags has too many sequences to list, so worst and best are outer bounds, "
                "and expected, D and the counts are estimates; offer fewer tags, as --threshold "
                "does. Runs of any length are exact for one hypothesis file under --match exact, "
                "where the reference has the same text and no choice",
                plan.line[plan.is_bounded],
            )
            log.each(
                "warning",
                self.hyp_layers[n].contents.source,
                "run of tags is too long to list, so the items show only the spans of its top "
                "sequence and of those that reach a bound; the scores count them all",
                plan.line[plan.is_abridged & self.plan.shows_all],
            )
        return joined([plan.sentence[plan.is_bounded] for plan in self.plan.files.values()])


def _runs_of(plan: FilePlan) -> _Units:
    walk, runs = plan.walk, len(plan.sentence)
    figures = np.zeros((runs, len(Figure)))
    np.add.at(figures, walk.part_run, walk.figures)
    # A token holds one span at most, however many labels it is offered.
    figures[:, Figure.TOKENS] = np.minimum(figures[:, Figure.TOKENS], plan.tokens)
    return _Units(plan.sentence, figures, walk.corners, plan.is_bounded)


def _parts_of(plan: FilePlan, coder: Coder) -> _Units:
    walk = plan.walk
    row = coder.codes(plan.lattice.labels)[walk.part_label]
    return _Units(row, walk.figures, walk.part_corners, plan.is_bounded[walk.part_run])


def _components(group: Ints, sizes: Ints, counts: Ints, is_exact: bool) -> Components:
    no_mean, no_pick = np.zeros((len(group), 3)), filled(0, 0)
    exact = np.full(len(group), is_exact)
    return Components(group, exact, no_mean, no_mean, sizes, counts, no_pick, no_pick)


def _corner_components(units: _Units) -> Components:
    unit, right, wrong = (own[~units.is_bounded[units.corners.run]] for own in units.corners)
    first = np.flatnonzero(changes(unit))
    counts = outcome_columns(right, right + wrong, filled(len(unit), 0))
    return _components(units.row[unit[first]], np.diff(first, append=len(unit)), counts, True)


def _tallies(units: _Units) -> Ints:
    """What each unit adds as one class of undecided items, less the certain ones that stand in."""
    pooled, right, matched = units.figures[:, : Figure.EXPECTED_RIGHT].T
    can_be_empty = marked(len(pooled), units.corners.run[units.corners.right == 0])
    table, standing = np.zeros((len(pooled), len(Tally))), units.standing
    table[:, Tally.MATCHED], table[:, Tally.HYPOTHESIS] = matched, pooled
    table[:, Tally.CLASSES] = pooled > 0
    table[:, Tally.LOWER] = pooled * ((right == pooled) & ~can_be_empty)
    table[:, Tally.UPPER] = pooled * (right > 0)
    table[:, [Tally.MATCHED, Tally.DECIDED_MATCHED, Tally.LOWER, Tally.UPPER]] -= standing[:, [TP]]
    table[:, [Tally.HYPOTHESIS, Tally.DECIDED, Tally.CLASSES]] -= standing[:, [HYP]]
    return table.astype(np.int64)


def _made_possible(tallies: Ints) -> Ints:
    """Estimates, changed as little as it takes for no count to exceed one that includes it."""
    found = np.maximum(tallies, 0)
    found[:, Tally.CLASSES] = np.maximum(found[:, Tally.CLASSES], found[:, Tally.DECIDED] + 1)
    for part, *wholes in (
        (Tally.MATCHED, Tally.HYPOTHESIS, Tally.REFERENCE),
        (Tally.DECIDED_MATCHED, Tally.DECIDED, Tally.MATCHED),
        (Tally.UPPER, Tally.HYPOTHESIS),
        (Tally.LOWER, Tally.UPPER),
    ):
        found[:, part] = found[:, [part, *wholes]].min(axis=1)
    return found
