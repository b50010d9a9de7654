"""The sets of spans that a run of cells with alternatives stands for.

A run is a stretch of tokens that some offered span may join. In IOB2 the cells `B-PER` and
`I-PER|O` are a run with two well-formed tag sequences, and so with two sets of spans: a PER of two
tokens, or a PER of one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from roughevalkit.formats.columns.schemes import ANY_ORDER, Cell, Scheme, Tag, same_type_tags
from roughevalkit.limits import MOST_ALTERNATIVES

SpanSet = tuple[tuple[int, int, str], ...]
"""The start, the end and the type of each span, counting from the start of the run."""


class Run:
    """Counts the tag sequences at once, and writes them out only when asked.

    `cells` also holds the cell before the run and the cell after it, since a B of IOB1 and an E of
    IOE1 need a neighbour outside their span. If no sequence is well-formed, all count.
    """

    def __init__(self, cells: Sequence[Cell], scheme: Scheme) -> None:
        self._cells, self._scheme = cells[1:-1], scheme
        self._first_tags = scheme.allowed(cells[0], cells[1])[1]
        self._last_tags = scheme.allowed(cells[-2], cells[-1])[0]
        self._order = scheme
        self._ways = self._count(self._first_tags, self._last_tags)
        self.is_ill_formed = not self._ways[0]
        if self.is_ill_formed:
            self._order = ANY_ORDER
            self._ways = self._count(set(cells[1]), set(cells[-2]))
        self.sequences = sum(self._ways[0].values())
        """How many there are. Past the limit on alternatives, this is only some larger number."""

    def __len__(self) -> int:
        return len(self._cells)

    def _count(self, first_tags: set[Tag], last_tags: set[Tag]) -> list[dict[Tag, int]]:
        """By position, the tags from which the end can be reached, and in how many ways."""
        order = self._order
        ways = [{tag: 1 for tag in self._cells[-1] if tag in last_tags}]
        for cell in reversed(self._cells[:-1]):
            after = ways[-1]
            # Sequences that start with a tag which needs nothing before it.
            free = sum(n for tag, n in after.items() if tag.role not in order.needs_before)
            counts = {
                tag: free * (tag.role not in order.needs_after)
                + sum(after[other] for other in self._linked(tag, after))
                for tag in cell
            }
            ways.append({tag: min(n, MOST_ALTERNATIVES + 1) for tag, n in counts.items() if n})
        ways[-1] = {tag: n for tag, n in ways[-1].items() if tag in first_tags}
        return ways[::-1]

    def _linked(self, tag: Tag, after: dict[Tag, int]) -> list[Tag]:
        """The tags of `after` that can follow `tag` by a link: one of the two needs the other."""
        order = self._order
        needs_next = tag.role in order.needs_after
        return [
            other
            for other in same_type_tags(tag)
            if other in after
            and (needs_next or other.role in order.needs_before)
            and order.can_link(tag, other)
        ]

    def _steps(self) -> list[dict[Tag, list[Tag]]]:
        """By position, the tags that some sequence has there, and what may follow each."""
        steps, reached = [], list(self._ways[0])
        for after in self._ways[1:]:
            free = [tag for tag in after if tag.role not in self._order.needs_before]
            step = {
                tag: self._linked(tag, after) + free * (tag.role not in self._order.needs_after)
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

    def unused_positions(self) -> list[int]:
        """Those that offer a tag which is in no sequence."""
        order, reached = self._order, set(self._ways[0])
        sizes = [len(reached)]
        for after in self._ways[1:]:
            can_end = any(tag.role not in order.needs_after for tag in reached)
            reached = {other for tag in reached for other in self._linked(tag, after)}
            reached |= {tag for tag in after if can_end and tag.role not in order.needs_before}
            sizes.append(len(reached))
        return [n for n, cell in enumerate(self._cells) if sizes[n] < len(cell)]

    def cells_alone(self) -> list[Cell]:
        """The cells, to be read with an O on either side.

        A B of IOB1 or an E of IOE1 whose neighbour outside the run has its type becomes an I.
        """
        cells, scheme = list(self._cells), self._scheme
        for at, served, needy in (
            (0, self._first_tags, scheme.needs_before),
            (-1, self._last_tags, scheme.needs_after),
        ):
            cells[at] = tuple(
                dict.fromkeys(
                    Tag("I", tag.type) if tag.role in needy and tag in served else tag
                    for tag in cells[at]
                )
            )
        return cells

    def write_out(self, strict: bool) -> list[SpanSet]:
        """The distinct span sets."""
        found = set()
        for tags in self._tag_sequences():
            cuts = [n for n in range(1, len(tags)) if not tags[n].continues(tags[n - 1])]
            spans = [(a, b, tags[a].type) for a, b in pairwise([0, *cuts, len(tags)])]
            if strict and self.is_ill_formed:
                spans = [span for span in spans if self._is_well_formed(tags, span[0], span[1])]
            found.add(tuple(span for span in spans if span[2]))
        return sorted(found)

    def _is_well_formed(self, tags: list[Tag], start: int, end: int) -> bool:
        first, last, allowed = tags[start], tags[end - 1], self._scheme.allowed
        first_tags = allowed((tags[start - 1],), (first,))[1] if start else self._first_tags
        last_tags = allowed((last,), (tags[end],))[0] if end < len(tags) else self._last_tags
        return first in first_tags and last in last_tags
