"""Counts and lists the ways to pick one alternative in each of several choices."""

from __future__ import annotations

import numpy as np

from roughevalkit.arrays import Floats, Index, Ints, filled

_COUNTLESS = 2**32


def combinations(choice_sizes: Ints, group: Ints, groups: int) -> Ints:
    """By group, the product of its choices' numbers of alternatives.

    It is capped at 2**32, far above every limit, so that it cannot overflow.
    """
    doublings = np.bincount(group, np.log2(choice_sizes), groups)
    return np.rint(np.exp2(np.minimum(doublings, np.log2(_COUNTLESS)))).astype(np.int64)


class Combinations:
    """Numbers the ways to pick in the choices of each group, like the digits of a number.

    A group with a choice of 2 alternatives and one of 3 has the combinations 0 to 5. Number 5
    picks alternative 5 % 2 = 1 of the first, and 5 // 2 % 3 = 2 of the second.
    """

    def __init__(
        self, choice_sizes: Ints, first_alternative: Ints, group: Ints, groups: int
    ) -> None:
        """The arrays are by choice. Within a group, a choice listed earlier varies faster."""
        self._choice_sizes, self._first = choice_sizes, first_alternative
        self._choices = Index(group, groups)
        self.sizes = filled(groups, 1)
        self.stride = filled(len(choice_sizes), 1)
        members = np.flatnonzero(self._choices.sizes)
        digit = 0
        while len(members):
            choice = self._choices.order[self._choices.starts[members] + digit]
            self.stride[choice] = self.sizes[members]
            self.sizes[members] *= choice_sizes[choice]
            digit += 1
            members = members[self._choices.sizes[members] > digit]

    def picks(self, group: Ints, number: Ints) -> tuple[Ints, Ints]:
        """The picks of some combinations, each given by its group and its number there.

        Gives pairs of a position in `group` and an alternative picked in that combination.
        """
        position, choice = self._choices.join(group)
        digit = number[position] // self.stride[choice] % self._choice_sizes[choice]
        return position, self._first[choice] + digit


def product_by(position: Ints, factors: Floats, size: int) -> Floats:
    """The product of the factors at each position, sorted so that no order changes its rounding."""
    order = np.lexsort((factors, position))
    result = np.ones(size)
    np.multiply.at(result, position[order], factors[order])
    return result
