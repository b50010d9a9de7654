"""The MASI and Jaccard levels of alpha, whose values are sets of categories."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from roughevalkit.agreement.chance.bootstrap import Bootstrap
from roughevalkit.agreement.chance.distances import PAIRS_AT_ONCE, Disagreement, observed_by_unit
from roughevalkit.agreement.chance.tally import Tally, Units
from roughevalkit.arrays import Floats, Ints, batches, ints, offsets

MOST_TABLED_SETS = 1500


class _Sets:
    """A distance is one less the likeness, which is 0 unless two sets share a category."""

    def __init__(self, values: Sequence[tuple[str, ...]], masi: bool) -> None:
        from scipy.sparse import csr_array

        # The empty set gets a category of its own, so that it is like itself and nothing else.
        sets = [dict.fromkeys(own or [None]) for own in values]
        numbers: dict[str | None, int] = {}
        member = [numbers.setdefault(category, len(numbers)) for own in sets for category in own]
        self.sizes = ints([len(own) for own in sets])
        self.members = csr_array((np.ones(len(member)), member, offsets(self.sizes)))
        self.masi = masi

    def distance(self, left: Ints, right: Ints) -> Floats:
        shared = (self.members[left] * self.members[right]).sum(axis=1)
        return 1 - self._likeness(left, right, shared)

    def likeness_rows(self) -> Iterator[Any]:
        """The sparse matrix of all likenesses, some rows at a time."""
        holders = self.members.T.tocsr()
        for batch in batches(self.members @ holders.sum(axis=1), PAIRS_AT_ONCE):
            rows = (self.members[batch] @ holders).tocoo()
            rows.data = self._likeness(rows.row + batch.start, rows.col, rows.data)
            yield rows

    def _likeness(self, left: Ints, right: Ints, shared: Floats) -> Floats:
        a, b = self.sizes[left], self.sizes[right]
        jaccard: Floats = shared / (a + b - shared)
        # MASI weighs by a third, and by a third more for each set that lies within the other.
        return jaccard * (1.0 + (shared == a) + (shared == b)) / 3 if self.masi else jaccard


def between_sets(
    units: Units, bootstrap: Bootstrap, values: Sequence[tuple[str, ...]], masi: bool
) -> Disagreement:
    used = np.flatnonzero(units.totals)
    sets = _Sets([values[own] for own in used.tolist()], masi)

    def distance(left: Ints, right: Ints) -> Floats:
        return sets.distance(np.searchsorted(used, left), np.searchsorted(used, right))

    def by_group(tally: Tally, own: Bootstrap) -> tuple[Floats, Floats, Any]:
        table = own.table(tally.unit, np.searchsorted(used, tally.value), tally.times, len(used))
        return own.sums(observed_by_unit(tally, distance)), own.sums(tally.size), table

    observed, ratings, table = bootstrap.add_up(units, by_group)
    if len(used) <= MOST_TABLED_SETS:
        distances = 1 - np.concatenate([rows.toarray() for rows in sets.likeness_rows()])

        def of(drawn: Floats) -> tuple[Floats, Floats]:
            totals = drawn @ table
            return drawn @ observed, (totals @ distances * totals).sum(axis=1)

        return Disagreement(of, len(used))

    # Comparing all sets again for each sample would take too long. The mean distance of a sample
    # is taken to first order in its shares of the sets, which is exact for the data itself.
    share = units.totals[used] / units.ratings
    to_the_rest = 1 - np.concatenate([(rows @ share).ravel() for rows in sets.likeness_rows()])
    mean, apart = share @ to_the_rest, table @ to_the_rest

    def to_first_order(drawn: Floats) -> tuple[Floats, Floats]:
        n = drawn @ ratings
        return drawn @ observed, n * (2 * drawn @ apart - n * mean)

    return Disagreement(to_first_order, 1)
