"""What lies between each token and the next, worked out once per distinct pair of cells."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from roughevalkit.arrays import Ints, Mask, count, joined, marked, number_rows
from roughevalkit.formats.columns.schemes import OUTSIDE, SCHEMES, Cell, Scheme, kin


class Joints:
    """A sentence has an O on each side."""

    def __init__(self, codes: Ints, cells: Sequence[Cell], first_tokens: Ints) -> None:
        self.cells = [*cells, (OUTSIDE,)]
        is_edge = marked(len(codes) + 1, first_tokens)
        self.cell_before = np.where(is_edge[:-1], len(cells), np.roll(codes, 1))
        self.cell_after = np.where(is_edge[1:], len(cells), np.roll(codes, -1))
        last = np.flatnonzero(is_edge[1:])
        left, right = (
            joined([self.cell_before, codes[last]]),
            joined([codes, self.cell_after[last]]),
        )
        pair, first = number_rows(left, right)
        self._pairs = [
            (self.cells[a], self.cells[b])
            for a, b in zip(left[first].tolist(), right[first].tolist(), strict=True)
        ]
        self._uses: list[int] = count(pair, len(first)).tolist()
        self._before = pair[: len(codes)]
        self._after = np.roll(self._before, -1)
        self._after[last] = pair[len(codes) :]

    def _test(self, test: Callable[[Cell, Cell], bool]) -> Mask:
        return np.array([test(*pair) for pair in self._pairs], dtype=bool)

    def continued(self) -> Mask:
        """By token: whether some offered span runs into it from the token before."""

        def test(before: Cell, after: Cell) -> bool:
            offered = set(after)
            return any(b in offered and b.continues(a) for a in before for b in kin(a))

        return self._test(test)[self._before]

    def supported(self, scheme: Scheme, first: Ints, last: Ints) -> tuple[Mask, Mask]:
        """Whether the scheme lets spans start at some tokens, and end at others."""
        found = [scheme.supported(*pair) for pair in self._pairs]
        closes, opens = (np.array([bool(tags[n]) for tags in found], dtype=bool) for n in (0, 1))
        return opens[self._before[first]], closes[self._after[last]]

    def touches_kin(self, tokens: Ints) -> Mask:
        """Whether the token before each of these is offered a tag of its type."""
        shared = self._test(lambda a, b: bool({t.type for t in a} & {t.type for t in b} - {""}))
        return shared[self._before[tokens]]

    def likeliest_scheme(self) -> Scheme:
        """The scheme that the fewest offered tags break."""

        def faults(scheme: Scheme) -> int:
            total, roles = 0, scheme.roles
            for (before, after), uses in zip(self._pairs, self._uses, strict=True):
                closers, openers = scheme.supported(before, after)
                sound = len(closers) + sum(tag.role in roles for tag in openers)
                total += uses * (len(before) + len(after) - sound)
            return total

        return min(SCHEMES.values(), key=faults)
