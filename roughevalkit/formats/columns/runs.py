"""The span sets that a run of cells with alternatives stands for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from roughevalkit.formats.columns.schemes import ANY_ORDER, Cell, Scheme, Tag, kin
from roughevalkit.limits import MOST_ALTERNATIVES

SpanSet = tuple[tuple[int, int, str], ...]
"""The start, the end and the type of each span, counting from the start of the run."""


class Run:
    """Counts the tag sequences at once, and writes them out only when asked.

    `cells` holds the run between its two neighbours, on which a B of IOB1 or an E of IOE1 leans.
    """

    def __init__(self, cells: Sequence[Cell], scheme: Scheme) -> None:
        self._cells, self._scheme = cells[1:-1], scheme
        self._openers = scheme.supported(cells[0], cells[1])[1]
        self._closers = scheme.supported(cells[-2], cells[-1])[0]
        self._order = scheme
        self._ways = self._count(self._openers, self._closers)
        self.is_ill_formed = not self._ways[0]
        if self.is_ill_formed:
            self._order = ANY_ORDER
            self._ways = self._count(set(cells[1]), set(cells[-2]))
        self.sequences = sum(self._ways[0].values())
        """Exact up to the limit on alternatives."""

    def __len__(self) -> int:
        return len(self._cells)

    def _count(self, openers: set[Tag], closers: set[Tag]) -> list[dict[Tag, int]]:
        """By position, the tags from which the end can be reached, and in how many ways."""
        order = self._order
        ways = [{tag: 1 for tag in self._cells[-1] if tag in closers}]
        for cell in reversed(self._cells[:-1]):
            after = ways[-1]
            free = sum(n for tag, n in after.items() if tag.role not in order.leans_back)
            counts = {
                tag: free * (tag.role not in order.leans_forward)
                + sum(after[other] for other in self._bound(tag, after))
                for tag in cell
            }
            ways.append({tag: min(n, MOST_ALTERNATIVES + 1) for tag, n in counts.items() if n})
        ways[-1] = {tag: n for tag, n in ways[-1].items() if tag in openers}
        return ways[::-1]

    def _bound(self, tag: Tag, after: dict[Tag, int]) -> list[Tag]:
        """The tags that can follow only because they are of this one's type."""
        order = self._order
        leans = tag.role in order.leans_forward
        return [
            other
            for other in kin(tag)
            if other in after
            and (leans or other.role in order.leans_back)
            and order.holds(tag, other)
        ]

    def _steps(self) -> list[dict[Tag, list[Tag]]]:
        """By position but the last, the tags that some sequence has there and what can follow."""
        steps, reached = [], list(self._ways[0])
        for after in self._ways[1:]:
            free = [tag for tag in after if tag.role not in self._order.leans_back]
            step = {
                tag: self._bound(tag, after) + free * (tag.role not in self._order.leans_forward)
                for tag in reached
            }
            steps.append(step)
            reached = sorted({tag for tags in step.values() for tag in tags})
        return steps

    def _tag_sequences(self) -> Iterator[list[Tag]]:
        steps = self._steps()
        sequence: list[Tag] = []
        waiting = [(0, tag) for tag in self._ways[0]]
        while waiting:
            position, tag = waiting.pop()
            sequence[position:] = [tag]
            if position == len(steps):
                yield sequence
            else:
                waiting += [(position + 1, other) for other in steps[position][tag]]

    def write_out(self, strict: bool) -> tuple[list[SpanSet], list[int]]:
        """The distinct span sets, and the positions that offer a tag which none of them uses."""
        used: set[tuple[int, Tag]] = set()
        found = set()
        for tags in self._tag_sequences():
            used.update(enumerate(tags))
            cuts = [n for n in range(1, len(tags)) if not tags[n].continues(tags[n - 1])]
            spans = [(a, b, tags[a].type) for a, b in pairwise([0, *cuts, len(tags)])]
            if strict and self.is_ill_formed:
                spans = [span for span in spans if self._is_sound(tags, span[0], span[1])]
            found.add(tuple(span for span in spans if span[2]))
        idle = [n for n, cell in enumerate(self._cells) if any((n, t) not in used for t in cell)]
        return sorted(found), idle

    def _is_sound(self, tags: list[Tag], start: int, end: int) -> bool:
        first, last, supported = tags[start], tags[end - 1], self._scheme.supported
        openers = supported((tags[start - 1],), (first,))[1] if start else self._openers
        closers = supported((last,), (tags[end],))[0] if end < len(tags) else self._closers
        return first in openers and last in closers
