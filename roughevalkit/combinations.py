"""Counts and lists the ways to pick one option in each of several choices."""

from __future__ import annotations

import numpy as np

from roughevalkit.arrays import Floats, Index, Ints, filled

_COUNTLESS = 2**32


def combinations(options: Ints, group: Ints, groups: int) -> Ints:
    """The product of the options in each group, capped far above every limit."""
    doublings = np.bincount(group, np.log2(options), groups)
    return np.rint(np.exp2(np.minimum(doublings, np.log2(_COUNTLESS)))).astype(np.int64)


class Combinations:
    """Numbers the ways to pick in some choices of each group, like the digits of a number."""

    def __init__(self, options: Ints, first_option: Ints, group: Ints, groups: int) -> None:
        """Within a group, a choice listed earlier varies faster."""
        self._options, self._first = options, first_option
        self._choices = Index(group, groups)
        self.sizes = filled(groups, 1)
        self._stride = filled(len(options), 1)
        members = np.flatnonzero(self._choices.sizes)
        digit = 0
        while len(members):
            choice = self._choices.order[self._choices.starts[members] + digit]
            self._stride[choice] = self.sizes[members]
            self.sizes[members] *= options[choice]
            digit += 1
            members = members[self._choices.sizes[members] > digit]

    def picks(self, group: Ints, number: Ints) -> tuple[Ints, Ints]:
        """Pairs of a position among the given combinations and an option picked there."""
        position, choice = self._choices.join(group)
        digit = number[position] // self._stride[choice] % self._options[choice]
        return position, self._first[choice] + digit


def product_by(position: Ints, factors: Floats, size: int) -> Floats:
    """Products by position. Factors are sorted, so that rounding ignores the order of input."""
    order = np.lexsort((factors, position))
    result = np.ones(size)
    np.multiply.at(result, position[order], factors[order])
    return result
