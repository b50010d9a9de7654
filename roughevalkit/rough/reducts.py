"""The core and the reducts of a decision table: which attributes keep its positive region.

A set of attributes keeps it exactly when it tells each object of that region from every object
with another label. So each such pair gives a *clause*, the attributes on which the two differ, and
the reducts are the minimal sets that meet every clause.

Listing the pairs would take quadratic time. We keep the minimal sets that meet the clauses found so
far, and try each on the table. One that keeps the region is a reduct, since no smaller set meets
even those clauses. One that fails shows pairs that it confuses, and so new clauses.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from roughevalkit.arrays import Ints, Mask, ints, marked, number_rows
from roughevalkit.limits import MOST_REDUCT_CANDIDATES, MOST_REDUCT_WORK
from roughevalkit.rough.tally import MISSING, Tally

_PAIRS_SEEN, _CLAUSES_TAKEN = 2000, 8

TOO_MANY = "finding all reducts is past the limit, so a greedy search gave just one"


@dataclass(frozen=True)
class Reducts:
    """Attributes go by their numbers."""

    core: list[int]
    sets: list[list[int]]
    complete: bool
    """If not, there is one set, which is a reduct but need not be the smallest."""


class Search:
    def __init__(self, values: Ints, labels: Ints, tolerant: bool) -> None:
        _, distinct = number_rows(labels, *values)
        self._values, self._labels = values[:, distinct], labels[distinct]
        self._tolerant, self._attributes = tolerant, len(values)
        self._positive = Tally.of(self._values, self._labels, tolerant).positive()

    def core(self) -> list[int]:
        """The attributes that every reduct has: those that all the others cannot replace."""
        every = np.arange(self._attributes)
        # Any one reduct holds them all, and in a wide table has far fewer attributes to try.
        some = np.flatnonzero(self._greedy(np.zeros(self._attributes, dtype=bool)))
        return [own for own in some.tolist() if len(self._clauses(every != own))]

    def reducts(self) -> Reducts:
        core = self.core()
        start = marked(self._attributes, ints(core))
        found = self._all(start)
        sets = [self._greedy(start)] if found is None else list(found)
        return Reducts(
            core, sorted(np.flatnonzero(own).tolist() for own in sets), found is not None
        )

    def _clauses(self, chosen: Mask) -> Mask:
        """A row for each of some pairs that these attributes confuse, if there are any."""
        tally = Tally.of(self._values[chosen], self._labels, self._tolerant)
        lost = np.flatnonzero(self._positive & ~tally.positive())
        lost = lost[:: 1 + len(lost) // _PAIRS_SEEN]
        # Their groups have two labels at least, so one of the first two is not the object's own.
        entry = np.searchsorted(tally.owner, tally.group[lost])
        other = tally.example[entry + (tally.label[entry] == self._labels[lost])]
        left, right = self._values[:, lost], self._values[:, other]
        differs: Mask = left != right
        if self._tolerant:
            differs &= (left != MISSING) & (right != MISSING)
        return differs.T

    def _all(self, core: Mask) -> Mask | None:
        """A row for each reduct, or None past the limits."""
        sets, is_reduct = core[None], np.zeros(1, dtype=bool)
        for _ in range(MOST_REDUCT_WORK // max(len(self._labels), MOST_REDUCT_CANDIDATES)):
            if is_reduct.all():
                break
            tried = int(np.argmin(is_reduct))
            clauses = self._clauses(sets[tried])
            is_reduct[tried] = not len(clauses)
            # The shortest clauses rule out the most.
            for clause in clauses[np.argsort(clauses.sum(axis=1), kind="stable")[:_CLAUSES_TAKEN]]:
                meets = sets[:, clause].any(axis=1)
                parts, held = [sets[meets]], int(meets.sum())
                for larger in _extended(sets[~meets], clause, parts[0]):
                    parts.append(larger)
                    held += len(larger)
                    if held > MOST_REDUCT_CANDIDATES:
                        return None
                sets = np.concatenate(parts)
                is_reduct = marked(len(sets), np.flatnonzero(is_reduct[meets]))
        return sets if is_reduct.all() else None

    def _greedy(self, core: Mask) -> Mask:
        """Add the attribute that tells most pairs apart. Then drop those that became needless."""
        chosen = core.copy()
        while len(clauses := self._clauses(chosen)):
            chosen[clauses.sum(axis=0).argmax()] = True
        for attribute in np.flatnonzero(chosen & ~core):
            chosen[attribute] = False
            chosen[attribute] = bool(len(self._clauses(chosen)))
        return chosen


def _extended(sets: Mask, clause: Mask, others: Mask) -> Iterator[Mask]:
    """Each set with one attribute of the clause, unless it then holds one of the `others`."""
    for attribute in np.flatnonzero(clause) if len(sets) else ():
        larger = sets.copy()
        larger[:, attribute] = True
        rivals = others[others[:, attribute]].T.astype(np.float32)
        # The product counts the attributes of a rival that the larger set lacks.
        yield larger[((~larger).astype(np.float32) @ rivals).all(axis=1)]
