"""Decides how each run of a hypothesis's lattices is scored, and puts choices in its place.

That depends on where its tokens lie in the reference. So the files are first aligned with a probe,
an item on each token, and whatever alignment does to a file it does to the probes. The choices that
take the place of the runs are then aligned like those of any file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import cast

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Contents, Layer, Spans, Text
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.lattice import Lattice
from roughevalkit.arrays import Floats, Ints, Mask, count, filled, joined, largest, marked, smallest
from roughevalkit.combinations import combinations
from roughevalkit.lattices.choices import with_rows, with_sets
from roughevalkit.lattices.grid import ANY_LABEL, Targets
from roughevalkit.lattices.runs import Runs, open_runs, pruned
from roughevalkit.lattices.sequences import SpanSets, all_sets
from roughevalkit.lattices.walk import Walk, walk, without_decided
from roughevalkit.options import Options
from roughevalkit.scoring.matched_block import MatchedBlock

MOST_WRITTEN = 10_000
"""The sequences of a run that cannot be walked, and is to be written out."""
MOST_SHOWN = 256
"""The sequences of a walked run whose items `explain` lists in full."""
_TAGS_IN_ALL, _TAGS_PER_TOKEN = 2_000_000, 20
_NOWHERE = -1


class Fate(IntEnum):
    UNSCORED = 0
    """No token of the run is in a part of the reference that counts."""
    WRITTEN = 1
    """All its span sets are alternatives, which the engine scores."""
    WALKED = 2
    """Its figures come from the walk. Its alternatives are the sets that reach a bound or `top`."""
    SHOWN = 3
    """Walked, but with all its span sets as alternatives."""
    BOUNDED = 4
    """Too long to write out, and not fit for a walk. Its top set stands in for it."""


class Probed:
    """One file's lattice, pruned and cut into runs."""

    def __init__(self, layer: Layer, text: Text, options: Options) -> None:
        self._layer, self._text = layer, text
        self.lattice = pruned(cast("Lattice", layer.lattice), options)
        self.runs = open_runs(self.lattice, text.first_tokens)

    @classmethod
    def of(cls, file: Contents, name: str, options: Options) -> Probed | None:
        layer = file.layers.get(name)
        has_lattice = layer is not None and layer.lattice is not None
        return cls(file.layers[name], cast("Text", file.text), options) if has_lattice else None

    def probes(self) -> Layer:
        """A probe's serial number is its place in the runs. Other items have none."""
        runs, size = self.runs, len(self.runs.token)
        tokens, label = Spans(runs.token, runs.token + 1), Codes.constant("probe", size)
        certain = filled(size, CERTAIN), Alternatives.none()
        layer = with_rows(self._layer, self._text, runs, tokens, label, *certain)
        place = filled(len(self.lattice.lines), _NOWHERE)
        place[runs.token] = np.arange(size)
        return replace(layer, serial=place[self._text.in_tokens(layer.spans[0]).start])

    def with_sets(self, sets: SpanSets, weight: Floats, certain: SpanSets) -> Layer:
        return with_sets(self._layer, self._text, self.runs, sets, weight, certain)


class _Placed:
    """Where the tokens of some runs lie in the reference, as their probes show."""

    def __init__(self, runs: Runs, moved: Layer, text: Text) -> None:
        self.runs, serial = runs, cast("Ints", moved.serial)
        probes = moved.take(serial != _NOWHERE)
        place, spans = serial[serial != _NOWHERE], probes.spans[0]
        self.attributes = {name: own[0] for name, own in probes.attributes.items() if len(own)}
        self.is_scored = marked(len(runs), runs.run[place])
        self.sentence = smallest(runs.run[place], probes.sentence, len(runs))
        is_there = spans.end <= text.token_bounds[-1]
        self.place, self.spans = place[is_there], spans.take(is_there)
        self.extent = _extents(runs.run[self.place], self.spans, len(runs))
        region, _ = self.spans.regions()
        start = filled(len(runs.run), _NOWHERE)
        is_alone = count(region, 0)[region] == 1
        start[self.place[is_alone]] = self.spans.start[is_alone]
        is_odd = start == _NOWHERE
        is_odd[1:] |= (start[1:] < start[:-1]) & (runs.run[1:] == runs.run[:-1])
        self.is_regular = ~marked(len(runs), runs.run[is_odd])
        """Whether each token has a stretch of the reference to itself, and these are in order."""

    def _places_at(self, own: Ints, wanted: Ints) -> Ints:
        order = np.argsort(own, kind="stable")
        at = np.searchsorted(own[order], wanted)
        is_found = np.append(own[order], _NOWHERE)[at] == wanted
        return np.where(is_found, np.append(self.place[order], _NOWHERE)[at], _NOWHERE)

    def targets(self, block: MatchedBlock, chosen: Ints) -> tuple[Targets, Ints, Ints]:
        """Those of the chosen runs. Also gives the reference's items behind them, and of which."""
        runs, item = self.runs, block.ref.everything
        items = block.take(item)
        first = self._places_at(self.spans.start, items.spans[0].start)
        last = self._places_at(self.spans.end, items.spans[0].end)
        number = filled(len(runs), _NOWHERE)
        number[chosen] = np.arange(len(chosen))
        run_of = np.append(number[runs.run], _NOWHERE)
        fits = (run_of[first] != _NOWHERE) & (run_of[first] == run_of[last]) & (first <= last)
        for name, value in self.attributes.items():
            fits &= items.attributes[name].equals(value)
        label = filled(len(item), ANY_LABEL)
        if not block.options.unlabelled:
            codes = {name: code for code, name in enumerate(runs.lattice.labels)}
            label = items.label.numbers(lambda name: codes.get(name, _NOWHERE))
            fits &= label != _NOWHERE
        first, last = first[fits], last[fits]
        before = runs.first_place[runs.run[first]]
        found, target = Targets.of(run_of[first], first - before, last + 1 - before, label[fits])
        return found, item[fits], target


def _extents(group: Ints, spans: Spans, groups: int) -> Spans:
    """From the first start to the last end of each group. One with no span gets an empty one."""
    is_used = marked(groups, group)
    start, end = smallest(group, spans.start, groups), largest(group, spans.end, groups)
    return Spans(start, end).where(is_used, Spans.nowhere(groups))


@dataclass(frozen=True, eq=False)
class FilePlan:
    layer: Layer
    """With no lattice."""
    lattice: Lattice
    fate: Ints
    top_chance: Floats
    """By alternative of `layer`. Those that it had before count as written."""
    walk: Walk
    is_bounded: Mask
    is_abridged: Mask
    sentence: Ints
    line: Ints
    tokens: Ints
    """These go by the runs of the walk, which also gives the estimates for bounded runs."""

    @property
    def takes_all_sequences(self) -> bool:
        return self.lattice.runs is None


class Plan:
    """For one layer. `probed` goes by hypothesis file, and `block` has their probes."""

    def __init__(
        self,
        probed: Sequence[Probed | None],
        block: MatchedBlock,
        text: Text,
        options: Options,
        shows_all: bool,
    ) -> None:
        self._block, self._text, self._options = block, text, options
        self.shows_all = shows_all
        self._placed = {
            n: _Placed(own.runs, file.layer, text)
            for n, (own, file) in enumerate(zip(probed, block.hyp_layers, strict=True))
            if own
        }
        fates = {n: self._fates(n, shows_all) for n in self._placed}
        self.areas = self._bounded_areas(fates)
        """The stretches of the reference that get outer bounds as a whole, in order."""
        self._in_reach = np.zeros(len(block.sentence), dtype=bool)
        self.files = {n: self._file(cast("Probed", probed[n]), n, own) for n, own in fates.items()}
        self.rows_in_reach = [self._in_reach[own] for own in block.listed("reference")]
        """By reference file and row: whether some sequence of a walked run matches the item."""
        del self._block, self._placed

    @cached_property
    def _regions(self) -> tuple[dict[int, Ints], Spans]:
        """Stretches that no item, run or choice reaches out of: that of each run, and all."""
        block, text = self._block, self._text
        extent = block.extent
        is_there = extent.end <= text.token_bounds[-1]

        def of_choices(own: ItemChoices) -> Spans:
            rows = is_there[own.item]
            choice = own.choice[own.alternative[rows]]
            return _extents(choice, extent.take(own.item[rows]), own.choices)

        parts = [own.extent for own in self._placed.values()]
        parts += [extent.take(is_there), of_choices(block.hyp), of_choices(block.ref)]
        if len(block.hyp_layers) > 1 and block.options.alt_unit == "sentence":
            parts.append(text.sentence_spans)
        spans = Spans.concat(parts)
        region, regions = spans.regions()
        by_part = np.split(region, np.cumsum([len(part) for part in parts]))
        return dict(zip(self._placed, by_part, strict=False)), _extents(region, spans, regions)

    def _fates(self, file: int, shows_all: bool) -> Ints:
        block, placed = self._block, self._placed[file]
        runs, is_alone = placed.runs, len(block.hyp_layers) == 1
        can_walk = placed.is_regular & (is_alone and self._options.match == "exact")
        can_walk &= ~placed.extent.touch(block.extent.take(block.ref.item))
        # Among several files, all the choices that one has in a region are written out together.
        group = np.arange(len(runs)) if is_alone else self._regions[0][file]
        is_short = _are_short(runs, group, placed.is_scored & ~can_walk, MOST_WRITTEN)
        fate = np.where(can_walk, Fate.WALKED, np.where(is_short, Fate.WRITTEN, Fate.BOUNDED))
        if shows_all:
            fate[_are_short(runs, group, can_walk, MOST_SHOWN)] = Fate.SHOWN
        return np.where(placed.is_scored, fate, Fate.UNSCORED)

    def _bounded_areas(self, fates: dict[int, Ints]) -> Spans:
        """Also makes every run in such an area a bounded one."""
        if not any((fate == Fate.BOUNDED).any() for fate in fates.values()):
            return Spans.nowhere(0)
        region, extents = self._regions
        bounded = joined([region[n][fate == Fate.BOUNDED] for n, fate in fates.items()])
        is_bounded = marked(len(extents), bounded) & (extents.start != _NOWHERE)
        for n, fate in fates.items():
            fate[is_bounded[region[n]]] = Fate.BOUNDED
        return extents.take(is_bounded)

    def sentences(self, spans: Spans, sentence: Ints) -> Ints:
        """What lies in an area counts in the first sentence of that, and all else in its own."""
        area = np.searchsorted(self.areas.start, spans.start, side="right") - 1
        of_area = np.append(self._text.sentence_at(self.areas.start), _NOWHERE)
        return np.where(spans.touch(self.areas), of_area[area], sentence)

    def _file(self, probed: Probed, file: int, fate: Ints) -> FilePlan:
        runs, placed = probed.runs, self._placed[file]
        chosen = np.flatnonzero(fate >= Fate.WALKED)
        targets, item, target = placed.targets(self._block, chosen)
        found = walk(runs.take(chosen), targets, by_label=not self._block.options.unlabelled)
        self._in_reach[item[marked(len(targets.run), found.offered_targets)[target]]] = True

        def of_fate(sets: SpanSets, *wanted: Fate) -> SpanSets:
            sets = sets.moved_to(chosen)
            return sets.take(np.flatnonzero(np.isin(fate[sets.run], wanted)))

        listed = np.flatnonzero((fate == Fate.WRITTEN) | (fate == Fate.SHOWN))
        sets = SpanSets.concat(
            [
                without_decided(all_sets(runs.take(listed)).moved_to(listed), found.decided),
                of_fate(found.top, Fate.WALKED, Fate.BOUNDED),
                of_fate(found.witnesses, Fate.WALKED),
            ]
        ).fused()
        # Well-formed sequences all tie, and so must the few that stand for them.
        ties = (fate[sets.run] == Fate.WALKED) & (probed.lattice.runs is not None)
        layer = probed.with_sets(sets, np.where(ties, 1, sets.chance), found.decided)
        earlier = len(layer.alternatives) - len(sets.run)
        return FilePlan(
            layer,
            probed.lattice,
            joined([filled(earlier, Fate.WRITTEN), fate[sets.run]]),
            np.append(np.ones(earlier), sets.top_chance),
            found,
            fate[chosen] == Fate.BOUNDED,
            fate[chosen] != Fate.SHOWN,
            self.sentences(placed.extent, placed.sentence)[chosen],
            probed.lattice.lines[runs.tokens.start[chosen]],
            runs.sizes[chosen],
        )


def _are_short(runs: Runs, group: Ints, wanted: Mask, most: int) -> Mask:
    """The wanted runs whose group has few sequences. The cheapest come first, up to a budget."""
    groups = int(group.max(initial=-1)) + 1
    sequences = combinations(runs.sequences[wanted], group[wanted], groups)
    cost = np.where(sequences <= most, sequences * count(group[runs.run], groups), np.inf)
    cost[~marked(groups, group[wanted])] = np.inf
    order = np.argsort(cost, kind="stable")
    budget = _TAGS_IN_ALL + _TAGS_PER_TOKEN * len(runs.lattice.lines)
    return wanted & marked(groups, order[np.cumsum(cost[order]) <= budget])[group]
