"""A span in several fragments is its whole extent, and an attribute that names its gaps.

The attribute holds the characters of each gap and not their position, so it stays the same where
two files place the span differently. `0:and` is the first "and" of the extent.
"""

from __future__ import annotations

from collections.abc import Sequence


def name_gaps(text: str, fragments: Sequence[tuple[int, int]]) -> str:
    """`fragments` are sorted positions in `text`."""
    gaps, (cursor, reach) = [], fragments[0]
    for start, end in fragments[1:]:
        if start > reach:
            gap, earlier = text[reach:start], 0
            while (found := text.index(gap, cursor)) < reach:
                earlier, cursor = earlier + 1, found + 1
            gaps.append(f"{earlier}:{gap}")
            cursor = start
        reach = max(reach, end)
    return " ".join(gaps)


def fragments_of(text: str, start: int, end: int, gaps: str) -> list[tuple[int, int]]:
    fragments = []
    for earlier, _, gap in (named.partition(":") for named in gaps.split()):
        found = start - 1
        for _ in range(int(earlier) + 1):
            found = text.index(gap, found + 1)
        fragments.append((start, found))
        start = found + len(gap)
    return [*fragments, (start, end)]
