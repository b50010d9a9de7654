"""A shortcut for the usual case: no choice on either side, and at most one item at each place.

An item can then match only the one that starts where it does. So no item needs a number and no
matching is searched for, and the outcomes follow from three counts.
"""

from __future__ import annotations

from dataclasses import dataclass
from operator import eq

import numpy as np

from roughevalkit.annotations import Codes, Layer, Spans
from roughevalkit.arrays import Ints, Mask, count, filled, ints
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.tally import Tally


@dataclass(frozen=True, eq=False)
class Partners:
    """For each item of the hypothesis, the one of the reference that stands at its place."""

    hyp: Spans
    ref: Spans
    row: Ints
    """Some other item, where there is none."""
    found: Mask

    @classmethod
    def of(cls, hyp: Spans, ref: Spans) -> Partners | None:
        """None unless each side has items, and each starts after the one before."""
        if not all(len(own) and (own.start[1:] > own.start[:-1]).all() for own in (hyp, ref)):
            return None
        row = _partners(hyp.start, ref.start)
        return cls(hyp, ref, row, (hyp.start == ref.start[row]) & (hyp.end == ref.end[row]))


@dataclass(frozen=True, eq=False)
class PlainMatch:
    """Exact matching of two plain layers. Masks go by the hypothesis's items."""

    hyp_label: Codes
    ref_label: Codes
    """With the same values."""
    partner: Ints
    """The reference's item that starts at the same place, or some other if there is none."""
    alike: Mask
    """Whether the two agree in all but the label."""
    right: Mask

    @classmethod
    def of(cls, hyp: Layer, ref: Layer, partners: Partners, unlabelled: bool) -> PlainMatch:
        partner, alike = partners.row, partners.found.copy()
        for own, other in zip(hyp.spans[1:], ref.spans[1:], strict=True):
            alike &= own.start == other.start[partner]
            if not ref.rules.by_word:
                alike &= own.end == other.end[partner]
        wild_column, wildcard = ref.rules.wildcard or ("", "")

        def agree(name: str, own: Codes, other: Codes) -> Mask:
            own, other = Codes.shared([own, other])
            if len(own.values) == 1:
                return np.ones(len(own), dtype=bool)
            equal: Mask = own.codes == other.codes[partner]
            return equal | other.equals(wildcard)[partner] if name == wild_column else equal

        details = {} if unlabelled else ref.label_details
        for name, column in {**ref.attributes, **details}.items():
            alike &= agree(name, {**hyp.attributes, **hyp.label_details}[name], column)
        ref_label, hyp_label = Codes.shared([ref.label, hyp.label])
        right = alike if unlabelled else alike & agree("label", hyp_label, ref_label)
        return cls(hyp_label, ref_label, partner, alike, right)

    def whole(self) -> Outcomes:
        counts = np.count_nonzero(self.right), len(self.hyp_label), len(self.ref_label)
        return _outcomes(np.array([counts]))

    def by_label(self) -> tuple[list[str], Outcomes]:
        """The labels that are in use, and a row for each."""
        hyp, names = self.hyp_label.codes, self.ref_label.values
        sides = hyp[self.right], hyp, self.ref_label.codes
        counts = np.stack([count(own, len(names)) for own in sides], axis=1)
        used = np.flatnonzero(counts.any(axis=1))
        return [names[code] for code in used.tolist()], _outcomes(counts[used])

    def wrong_by_case(self) -> Ints:
        """The hypothesis's items that would be right if the case of labels were ignored."""
        rows = np.flatnonzero(self.alike & ~self.right)
        own, other = self.hyp_label.take(rows), self.ref_label.take(self.partner[rows])
        if len(own.values) < len(rows):
            folded = Codes.of(map(str.casefold, own.values)).codes
            return ints(rows[folded[own.codes] == folded[other.codes]])
        pairs = (map(str.casefold, side.texts()) for side in (own, other))
        return ints(rows[np.fromiter(map(eq, *pairs), bool, len(rows))])


def _partners(own: Ints, other: Ints) -> Ints:
    low, size = min(own[0], other[0]), int(max(own[-1], other[-1]) - min(own[0], other[0])) + 1
    if size > 8 * len(other):
        return np.minimum(np.searchsorted(other, own), len(other) - 1)
    # Where places are dense, as those of words are, a table is quicker than a search.
    table = np.zeros(size, dtype=np.int64)
    table[other - low] = np.arange(len(other))
    return ints(table[own - low])


def _outcomes(counts: Ints) -> Outcomes:
    """Each item is decided, and a class of its own."""
    tallies = np.zeros((len(counts), len(Tally)), dtype=np.int64)
    tallies[:, : Tally.DECIDED] = counts
    tallies[:, [Tally.DECIDED, Tally.CLASSES]] = counts[:, [Tally.HYPOTHESIS]]
    tallies[:, [Tally.DECIDED_MATCHED, Tally.LOWER, Tally.UPPER]] = counts[:, [Tally.MATCHED]]
    none, means = filled(0, 0), np.zeros(counts.shape)
    shapes = none, np.zeros((0, 3), dtype=np.int64)
    return Outcomes(
        counts, means, means, filled(len(counts), 0), tallies, *shapes, none, none, none
    )
