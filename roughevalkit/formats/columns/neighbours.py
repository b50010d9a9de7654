"""How each token's tags fit those of the token before it and the token after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from roughevalkit.arrays import Ints, Mask, count_pairs, joined, marked
from roughevalkit.formats.columns.schemes import ANY_ORDER, OUTSIDE, Cell, Scheme


class Neighbours:
    """The pairs of neighbouring cells in a column. A cell is the tags that a token is offered.

    A million tokens have only a few hundred distinct pairs, so each question is answered once per
    pair. `codes` gives each token's position in `cells`. Every sentence is taken to have an O
    before its first token and after its last.
    """

    def __init__(self, codes: Ints, cells: Sequence[Cell], first_tokens: Ints) -> None:
        self.cells = [*cells, (OUTSIDE,)]
        is_edge = marked(len(codes) + 1, first_tokens)
        self.cell_before = np.where(is_edge[:-1], len(cells), np.roll(codes, 1))
        self.cell_after = np.where(is_edge[1:], len(cells), np.roll(codes, -1))
        last = np.flatnonzero(is_edge[1:])
        # The pair that ends at each token, and then the pair that follows each sentence.
        left = joined([self.cell_before, codes[last]])
        right = joined([codes, self.cell_after[last]])
        pair, distinct = count_pairs(left, right, len(self.cells))
        self._pairs = [(self.cells[a], self.cells[b]) for a, b, _ in distinct]
        self._before = pair[: len(codes)]
        self._after = np.roll(self._before, -1)
        self._after[last] = pair[len(codes) :]

    def _test(self, test: Callable[[Cell, Cell], object]) -> Mask:
        return np.array([bool(test(*pair)) for pair in self._pairs], dtype=bool)

    def continued(self) -> Mask:
        """By token: whether some offered span runs into it from the token before."""
        return self._test(ANY_ORDER.links)[self._before]

    def allowed(self, scheme: Scheme, first: Ints, last: Ints) -> tuple[Mask, Mask]:
        """Whether the scheme lets spans start at the tokens `first`, and end at `last`."""
        found = [scheme.allowed(*pair) for pair in self._pairs]
        closes, opens = (np.array([bool(tags[n]) for tags in found], dtype=bool) for n in (0, 1))
        return opens[self._before[first]], closes[self._after[last]]

    def follows_same_type(self, tokens: Ints) -> Mask:
        """Whether the token before each of these is offered a tag of its type."""
        shared = self._test(lambda a, b: {t.type for t in a} & {t.type for t in b} - {""})
        return shared[self._before[tokens]]
