"""The counts that two systems can reach together, when the reference is resolved once for both.

The question is always whether the first system leads. So in each case the first keeps only the
outcomes that can be its worst, and the second those that can be its best. A joint outcome has six
counts: (tp, h, r) of the first, and then of the second.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    add_up,
    connect,
    count,
    dense,
    filled,
    largest,
    marked,
    offsets,
    owners,
    pack,
    ranges,
    smallest,
    sort_rows,
)
from roughevalkit.campaigns.one_reference import cases
from roughevalkit.campaigns.one_reference.dependence import Knots, as_components
from roughevalkit.combinations import Combinations, combinations
from roughevalkit.scoring.engine.components import HYP, TP, Components
from roughevalkit.scoring.engine.hull import sum_by_group
from roughevalkit.scoring.engine.outcomes import Outcomes


def joint_outcomes(first: Knots, second: Knots, rows: int, for_proofs: bool) -> Outcomes:
    """A component for each group of knots that share choices.

    A group may have too many cases, or lie in two rows, which a resample draws apart. For proofs,
    each of its knots then has a reference of its own. Otherwise only the SAMPLES are taken.
    """
    knots = Knots.concat([first, second])
    groups = _Groups.of(knots)
    if for_proofs and (apart := groups.is_sampled[groups.of_knot][owners(knots.choices)]).any():
        own = knots.choice.max() + 1 + np.arange(len(apart))
        groups = _Groups.of(replace(knots, choice=np.where(apart, own, knots.choice)))

    group, case, knot, own_case = groups.cases(knots)
    starts, is_second = offsets(knots.outcomes), knot >= len(first.row)
    sides = []
    for side, sign in ((~is_second, -1), (is_second, 1)):
        sizes = knots.outcomes[own_case[side]]
        terms = as_components(
            case[side], sizes, knots.counts[ranges(starts[own_case[side]], sizes)]
        )
        sides.append(_front(*_sums(terms, len(group)), sign))
    (left_case, left), (right_case, right) = sides
    one, other = Index(right_case, len(group)).join(left_case)
    sizes = count(group[left_case[one]], len(groups.row))
    parts = as_components(groups.row, sizes, np.hstack([left[one], right[other]]))
    return Outcomes.of(np.zeros((rows, 6), np.int64), parts, np.zeros((rows, 0), np.int64))


def _sums(terms: Components, size: int) -> tuple[Ints, Ints]:
    """Terms with one outcome, which are all that a decided system has, are added up at once."""
    is_single = terms.sizes == 1
    fixed = add_up(terms.group[is_single], terms.keeping(is_single).counts, size)
    case, counts, _, _ = sum_by_group(terms.keeping(~is_single), size)
    return case, counts + fixed[case]


def _front(case: Ints, counts: Ints, sign: int) -> tuple[Ints, Ints]:
    """In the order of the cases, the outcomes that none beats in both right and wrong items.

    With `sign` -1, those that none is worse than. Within a case, r is the same for all.
    """
    right, wrong = sign * counts[:, TP], sign * (counts[:, HYP] - counts[:, TP])
    order = sort_rows(case, -right, wrong)
    merit = pack(case, -wrong)[order]
    kept = order[np.diff(np.maximum.accumulate(merit), prepend=-1) > 0]
    return case[kept], counts[kept]


@dataclass(frozen=True, eq=False)
class _Groups:
    of_knot: Ints
    choice: Ints
    """By choice of a knot, its number among the distinct ones."""
    of_choice: Ints
    alternatives: Ints
    """By distinct choice."""
    row: Ints
    is_sampled: Mask
    """By group."""

    @classmethod
    def of(cls, knots: Knots) -> _Groups:
        choice, example = dense(knots.choice)
        knot, alternatives = owners(knots.choices), knots.alternatives[example]
        of_knot, of_choice, size = connect(knot, choice, len(knots.row), len(example))
        row = smallest(of_knot, knots.row, size)
        few = cases.are_few(combinations(alternatives, of_choice, size), count(of_choice, size))
        is_sampled = ~few | (row < largest(of_knot, knots.row, size))
        is_sampled |= marked(size, of_knot[knots.is_sampled])
        return cls(of_knot, choice, of_choice, alternatives, row, is_sampled)

    def cases(self, knots: Knots) -> tuple[Ints, Ints, Ints, Ints]:
        """The group of each joint case. Then triples: such a case, a knot, and its case there."""
        groups, is_listed = len(self.row), ~self.is_sampled[self.of_choice]
        listed = Combinations(
            np.where(is_listed, self.alternatives, 1), 0 * self.of_choice, self.of_choice, groups
        )
        sizes = np.where(self.is_sampled, len(cases.SAMPLES), listed.sizes)
        group, number = owners(sizes), ranges(0, sizes)
        case, knot = Index(self.of_knot, groups).join(group)

        # A knot numbers its cases by its own choices, so each pick is a digit of that number.
        knot_of = owners(knots.choices)
        own = Combinations(
            np.where(knots.is_sampled[knot_of], 1, knots.alternatives),
            filled(len(knot_of), 0),
            knot_of,
            len(knots.row),
        )
        triple = owners(knots.choices[knot])
        member = ranges(offsets(knots.choices)[knot], knots.choices[knot])
        choice, joint = self.choice[member], number[case[triple]]
        pick = np.where(
            is_listed[choice],
            joint // listed.stride[choice],
            np.take(cases.SAMPLES, joint, mode="clip"),
        )
        digits = pick % self.alternatives[choice] * own.stride[member]
        inner = np.where(knots.is_sampled[knot], number[case], add_up(triple, digits, len(knot)))
        return group, case, knot, offsets(knots.cases)[knot] + inner
