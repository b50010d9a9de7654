"""Draws resamples, and lets each vote on the pairs of systems.

A system's merit is its score, negated for a measure such as error so that higher is always better.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

import numpy as np

from roughevalkit.arrays import Floats, Ints, Mask, count, filled
from roughevalkit.campaigns.resampling import FIGURES, CommonTable, Reweigher, batch_size, draws
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.measures import Measure
from roughevalkit.scoring.engine.outcomes import Outcomes

Proof = Callable[[Ints, Floats, Ints], Mask]
"""Given rows of sentence weights, and the merits and numbers of some systems: True at [a, b, row]
where the a-th of them is known to be ahead of the b-th."""

# Means that are equal may differ in their last digits. So may bounds that are means of files.
ROUNDING = 1e-12
# A difference that is the same in every sentence has no standard error, but for rounding.
_LEAST_ERROR = 1e-8


def voting_figures(order_by: str) -> list[int]:
    """Of FIGURES, the one that a system leads with and the one that it is overtaken at."""
    return [
        FIGURES.index(x) for x in (("worst", "best") if order_by == "bounds" else [order_by] * 2)
    ]


def leads(merit: Floats, order_by: str) -> Floats:
    """At [a, b], by how much system a beats b: by "bounds", a's worst less b's best.

    `merit` has the systems on its first axis and FIGURES on its last. An axis of resamples between
    them comes last in the result.
    """
    low, high = voting_figures(order_by)
    return np.subtract(merit[:, None, ..., low], merit[None, ..., high])


def beats(merit: Floats, order_by: str) -> Mask:
    """True where `leads` has a lead."""
    return leads(merit, order_by) > ROUNDING


class Poll:
    """The votes of the resamples drawn so far. Matrices are about a system a against a system b.

    All systems get the same draws, and those depend on the seed alone. Given each sentence's
    `file`, sentences are drawn within each file, and the files are averaged.
    """

    def __init__(
        self,
        systems: Sequence[Outcomes],
        measure: Measure,
        settings: CampaignSettings,
        file: Ints | None = None,
        proof: Proof | None = None,
    ) -> None:
        self.settings, self._file, self._proof = settings, file, proof
        self._systems = [Reweigher(own, measure, file) for own in systems]
        self._table = CommonTable(self._systems)
        self._sentences, self._sign = systems[0].rows, 1 if measure.higher_is_better else -1
        self._rng = np.random.default_rng(settings.seed)
        self._merits: list[list[Floats]] = [[] for _ in systems]
        self._largest: list[Floats] = []

        size = len(systems), len(systems)
        self.votes = np.zeros(size, dtype=np.int64)
        self.resamples = np.zeros(size, dtype=np.int64)
        self.needed_proof = np.zeros(size, dtype=bool)
        """True where some vote came from `proof` alone, so that `leads` understates the lead."""

        once, everyone = filled(self._sentences, 1)[None], np.arange(len(systems))
        merit, errors = self._rescore(once, everyone)
        self.lead = leads(merit, settings.order_by)[..., 0]
        self.error = errors[..., 0]
        """The lead on the corpus itself, and its standard error if the test needs that."""
        self.apart = self._vote(once, merit, everyone)[..., 0]
        """The vote of the corpus itself."""

    def draw(self, resamples: int, pairs: Mask, family: Mask) -> Iterator[int]:
        """Let more resamples vote on `pairs`, which may only shrink from call to call.

        `family` has those of them that `largest_luck` is about. It yields the number done after
        each batch. The first call rescores every system, since each needs its intervals.
        """
        is_first = not self._merits[0]
        among = np.flatnonzero(pairs.any(axis=0) | is_first)
        block, done = np.ix_(among, among), 0
        cells = max(own.cells for own in self._systems)
        if self.settings.test == "simultaneous":
            cells = max(cells, len(among) * self._sentences // 4)
        batch = batch_size(max(cells, len(among) ** 2))
        for weights in draws(self._sentences, resamples, self._rng, batch, self._file):
            merit, errors = self._rescore(weights, among)
            for system, own in zip(among, merit, strict=True):
                self._merits[system].append(own)
            self.votes[block] += self._vote(weights, merit, among).sum(axis=2) * pairs[block]
            if self.settings.test == "simultaneous":
                luck = leads(merit, self.settings.order_by) - self.lead[block][..., None]
                self._largest.append((luck / errors)[family[block]].max(axis=0, initial=0))
            done += len(weights)
            yield done
        self.resamples += resamples * pairs

    def _vote(self, weights: Ints, merit: Floats, among: Ints) -> Mask:
        """True at [a, b, resample] where it puts a ahead of b. Every vote is made here."""
        ahead = beats(merit, self.settings.order_by)
        if self._proof is None:
            return ahead
        block = np.ix_(among, among)
        proven = self._proof(weights, merit, among)
        self.needed_proof[block] |= (proven & ~ahead).any(axis=2)
        return ahead | proven

    def _rescore(self, weights: Ints, among: Ints) -> tuple[Floats, Floats]:
        """The merits by system, resample and figure, and the standard errors of their `leads`."""
        times = weights.astype(np.float64)
        systems = [self._systems[n] for n in among]
        each = map(Reweigher.reweigh, systems, repeat(times), self._table.sums(times, among))
        if self.settings.test != "simultaneous":
            return self._sign * np.stack([own.figures for own in each]), np.ones((1, 1, 1))
        ends = voting_figures(self.settings.order_by)
        if ends[0] == ends[1] or not any(own.is_open for own in systems):
            del ends[1]
        # A variance is the sum of the squared influences of the drawn sentences. So it follows, for
        # every difference of two figures, from the products of their influences.
        merit = np.empty((len(systems), len(times), len(FIGURES)))
        influences, root = np.empty((len(ends), len(systems), *times.shape)), np.sqrt(times)
        for number, (own, reweighed) in enumerate(zip(systems, each, strict=True)):
            merit[number] = self._sign * reweighed.figures
            for end, figure in enumerate(ends):
                np.multiply(own.influence(reweighed, figure), root, out=influences[end, number])
        squares = np.einsum("eans,eans->ean", influences, influences)
        products = influences[0].transpose(1, 0, 2) @ influences[-1].transpose(1, 2, 0)
        variance = squares[0][:, None] + squares[-1] - 2 * products.transpose(1, 2, 0)
        return merit, np.sqrt(variance.clip(_LEAST_ERROR**2))

    def figures(self, system: int) -> Floats:
        """A row of FIGURES for each resample that the system took part in."""
        return self._sign * self._merit(system)

    def _merit(self, system: int) -> Floats:
        if len(self._merits[system]) > 1:
            self._merits[system] = [np.concatenate(self._merits[system])]
        return self._merits[system][0]

    def leads_of(self, a: int, b: int) -> Floats:
        """a's lead over b in each of the resamples that voted on them."""
        low, high = voting_figures(self.settings.order_by)
        used = self.resamples[a, b]
        return np.subtract(self._merit(a)[:used, low], self._merit(b)[:used, high])

    def largest_luck(self) -> Floats:
        """Sorted, by resample: the most standard errors by which any lead exceeds the corpus's."""
        return np.sort(np.concatenate(self._largest))

    def differing(self) -> Ints:
        """The sentences that a and b score differently, and that a resample can leave out."""
        shares = np.stack([own.shares(self.settings.order_by) for own in self._systems])
        if self._file is not None:
            shares = shares[:, count(self._file, 0)[self._file] > 1]
        return np.array([(abs(shares - own) > ROUNDING).any(axis=2).sum(axis=1) for own in shares])
