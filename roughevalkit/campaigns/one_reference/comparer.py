"""Answers the two questions of a campaign: is a ahead under every resolution, and if not, why?"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from roughevalkit.arrays import Floats, Ints, Mask, batches, filled, joined, number_rows, offsets
from roughevalkit.campaigns.entries import Entry
from roughevalkit.campaigns.one_reference.dependence import Knots, Reach
from roughevalkit.campaigns.one_reference.identity import number_choices
from roughevalkit.campaigns.one_reference.joint import joint_outcomes
from roughevalkit.campaigns.one_reference.proof import Contest, Search
from roughevalkit.campaigns.resampling import batch_size, sentence_rows
from roughevalkit.campaigns.voting import ROUNDING, beats, voting_figures
from roughevalkit.measures import Measure
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.tally import Tally

Overlap = Literal["ambiguity", "equal", "unproven"]
# Two systems are equal if neither can ever trail by this much.
_NO_DIFFERENCE = 10 * ROUNDING


class _Part:
    """Outcomes that are ready to be reweighed. Each fixed count is a shape of one outcome."""

    def __init__(self, outcomes: Outcomes, file: Ints) -> None:
        from scipy.sparse import csr_array

        width, shapes = outcomes.fixed.shape[1], len(outcomes.shape_sizes)
        self.sizes = np.append(outcomes.shape_sizes, filled(width, 1))
        self.counts = np.vstack([outcomes.shape_counts, np.eye(width, dtype=np.int64)])
        row, column = np.nonzero(outcomes.fixed)
        times = joined([outcomes.times, outcomes.fixed[row, column]])
        row, shape = joined([outcomes.row, row]), joined([outcomes.shape, shapes + column])
        size = (int(file.max(initial=0)) + 1) * len(self.sizes), outcomes.rows
        self._times = csr_array((times, (file[row] * len(self.sizes) + shape, row)), shape=size)

    def times(self, weights: Ints) -> Ints:
        """The components of each shape, with a row for each file of each resample."""
        return np.asarray(self._times @ weights.T).T.reshape(-1, len(self.sizes))


class _System:
    """One system's blocks together, on the rows and with the choices that all systems share."""

    def __init__(
        self, blocks: Sequence[Reach], choices: Sequence[Ints], row: Ints, file: Ints
    ) -> None:
        """`choices` goes by block, and `row` by the sentences of one block after the other."""
        rest = Outcomes.concat([own.rest for own in blocks]).regroup(row, len(file))
        self.rest, self.reference_items = _Part(rest, file), rest.tallies[:, Tally.REFERENCE]
        before = np.cumsum([0, *(own.rest.rows for own in blocks)])
        self.knots = Knots.concat(
            [
                replace(own.knots, row=row[start + own.knots.row], choice=number[own.knots.choice])
                for own, number, start in zip(blocks, choices, before, strict=False)
            ]
        )


class _Pair:
    """Whether the first of two systems leads the second, in resamples or on the corpus."""

    def __init__(self, systems: Sequence[_System], knots: _Part, measure: Measure) -> None:
        first, second = (own.rest for own in systems)
        self._parts, self._measure = (first, second, knots), measure
        self.sizes = joined([own.sizes for own in self._parts])
        padded = np.pad(first.counts, ((0, 0), (0, 3))), np.pad(second.counts, ((0, 0), (3, 0)))
        self._counts = np.vstack([*padded, knots.counts])

    def search(self, weights: Ints, is_counted: Mask, bounds: Floats | None = None) -> Search:
        """`is_counted` says, by resample and file, which files the mean is taken over."""
        times = np.hstack([own.times(weights) for own in self._parts])[is_counted.ravel()]
        contest = Contest(self._measure, self.sizes, self._counts, times)
        return Search(contest, np.nonzero(is_counted)[0], len(weights), bounds)


class Comparer:
    """Systems are known by their places in `entries`, and `merit` is as in `orders.py`.

    `paired` is True for two systems that were scored on the same sentences. Given each sentence's
    `file`, the files are averaged.
    """

    def __init__(
        self,
        entries: Sequence[Entry],
        sizes: Mapping[str, int],
        measure: Measure,
        merit: Floats,
        paired: Mask,
        file: Ints | None,
    ) -> None:
        self._merit, self._paired, self._is_mean = merit, paired, file is not None
        self._rows, sentences = sentence_rows(entries, sizes)
        self._file = filled(sentences, 0) if file is None else file
        self._files, self._once = int(self._file.max(initial=0)) + 1, filled(sentences, 1)[None]
        negated = tuple(-factor for factor in measure.numerator)
        numerator = measure.numerator if measure.higher_is_better else negated
        self._measure = replace(measure, numerator=numerator, higher_is_better=True)  # type: ignore[arg-type]

        self._blocks = [[x for own in e.files.values() for x in own.dependence] for e in entries]
        number = {name: n for n, name in enumerate(sizes)}
        files = [number[n] for e in entries for n, own in e.files.items() for _ in own.dependence]
        keys = [own.keys for blocks in self._blocks for own in blocks]
        ends = offsets(np.array([len(own.sizes) for own in keys]))
        by_block = iter(np.split(number_choices(keys, files), ends[1:-1]))
        self._choices = [[next(by_block) for _ in blocks] for blocks in self._blocks]
        self._has_choices = np.array([any(map(len, own)) for own in self._choices])
        self._systems: dict[tuple[int, bool], _System] = {}
        self._resampled: dict[tuple[int, int], _Pair] = {}

    @cached_property
    def certain(self) -> Mask:
        """True at [a, b] where a is proven ahead on the corpus, by itself or through others."""
        ahead = beats(self._merit, "bounds") & self._paired
        for a, b, _ in self._in_doubt(self._merit[:, None], np.arange(len(ahead))):
            ahead[a, b] = self._on_corpus(a, b, for_proofs=True).proves()[0]
        for middle in range(len(ahead)):
            ahead |= np.outer(ahead[:, middle], ahead[middle])
        return ahead

    def proven(self, weights: Ints, merit: Floats, among: Ints) -> Mask:
        """The leads that the separate bounds miss, by two systems of `among` and a resample.

        `merit` has the figures of those systems under each row of `weights`.
        """
        ahead = np.zeros((len(among), len(among), len(weights)), dtype=bool)
        worst, best = voting_figures("bounds")
        for i, j, draws in self._in_doubt(merit, among):
            a, b = int(among[i]), int(among[j])
            if (a, b) not in self._resampled:
                self._resampled[a, b] = self._pair(a, b, for_proofs=True, by_sentence=True)
            pair = self._resampled[a, b]
            for batch in batches(filled(len(draws), 1), batch_size(self._files * len(pair.sizes))):
                own = draws[batch]
                bounds = np.stack([merit[i, own, worst], merit[j, own, best]], axis=1)
                known = None if self._is_mean else bounds
                search = pair.search(weights[own], self._counted(a, weights[own]), known)
                ahead[i, j, own] = search.proves()
        return ahead

    def overlap(self, a: int, b: int) -> Overlap:
        """Why neither of two systems is in `certain`.

        It is `ambiguity` only with two resolutions in hand that differ in the lead: one where a
        does not lead, and one where b does not.
        """
        worst, best = self._merit[[a, b]][:, voting_figures("bounds")].T
        if (best <= worst).all():
            return "equal"
        blocks = [*self._blocks[a], *self._blocks[b]]
        if not self._has_choices[[a, b]].any() and all(x.reached is x.covering for x in blocks):
            # The systems are resolved apart, so one's worst and the other's best can both happen.
            return "ambiguity"
        both_ways = (a, b), (b, a)
        if all(own.reached for own in blocks) and self._resolve_alike(a, b):
            least = [self._on_corpus(*own, for_proofs=False).seek()[0] for own in both_ways]
            if max(least) <= ROUNDING and sum(least) < -ROUNDING:
                return "ambiguity"
        searches = (self._on_corpus(*own, for_proofs=True) for own in both_ways)
        return "equal" if all(own.proves(-_NO_DIFFERENCE)[0] for own in searches) else "unproven"

    def _in_doubt(self, merit: Floats, among: Ints) -> Iterator[tuple[int, int, Ints]]:
        """The places in `among` of two systems, and the resamples where a proof could order them.

        A system that always leads has the higher worst, and the higher best.
        """
        is_open = (self._paired & np.outer(self._has_choices, self._has_choices))[among][:, among]
        if is_open.any():
            may_lead = beats(merit, "worst") & beats(merit, "best") & ~beats(merit, "bounds")
            for i, j in np.argwhere(may_lead.any(axis=2) & is_open).tolist():
                yield i, j, np.flatnonzero(may_lead[i, j])

    def _resolve_alike(self, a: int, b: int) -> bool:
        """If each has choices that the other lacks, they may be one choice under two keys."""
        one, other = (joined(self._choices[own]) for own in (a, b))
        return len(number_rows(joined([one, other]))[1]) == max(len(one), len(other))

    def _system(self, number: int, for_proofs: bool) -> _System:
        blocks = self._blocks[number]
        key = number, for_proofs or all(own.reached is own.covering for own in blocks)
        if key not in self._systems:
            reaches = [own.covering if for_proofs else own.reached for own in blocks]
            known = [own for own in reaches if own]
            row = self._rows[number]
            self._systems[key] = _System(known, self._choices[number], row, self._file)
        return self._systems[key]

    def _pair(self, a: int, b: int, for_proofs: bool, by_sentence: bool) -> _Pair:
        systems = [self._system(own, for_proofs) for own in (a, b)]
        first, second = (own.knots for own in systems)
        file = self._file
        if not by_sentence:
            # No sentence is drawn apart from another, so all of a file count in its first.
            home = np.unique(file, return_index=True)
            first, second = (
                replace(own, row=home[1][np.searchsorted(home[0], file[own.row])])
                for own in (first, second)
            )
        knots = _Part(joint_outcomes(first, second, len(file), for_proofs), file)
        return _Pair(systems, knots, self._measure)

    def _on_corpus(self, a: int, b: int, for_proofs: bool) -> Search:
        pair = self._pair(a, b, for_proofs, by_sentence=False)
        return pair.search(self._once, self._counted(a, self._once))

    def _counted(self, system: int, weights: Ints) -> Mask:
        """By resample and file. As in `FileMeans`, one counts if the reference has an item."""
        is_counted = np.full((len(weights), self._files), not self._is_mean)
        if self._is_mean:
            draw, row = np.nonzero(weights * self._system(system, True).reference_items)
            is_counted[draw, self._file[row]] = True
        return is_counted
