"""Cycles and closures of relations given as boolean matrices."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from roughevalkit.arrays import Ints, Mask, ints, joined
from roughevalkit.errors import InputError
from roughevalkit.limits import MOST_RELATED_ITEMS

_LONGEST_CYCLE_SHOWN = 20


class CycleError(InputError):
    """An order was given pairs that lead from an item back to itself."""

    cycle: tuple[Hashable, ...] = ()
    """Each of these items precedes the next, and the last precedes the first."""

    @classmethod
    def among(cls, items: Sequence[Hashable]) -> CycleError:
        names = [str(item) for item in items[:_LONGEST_CYCLE_SHOWN]]
        names += ["..."] * (len(items) > len(names))
        shown = " > ".join([*names, names[0]])
        fault = cls(f"the order has a cycle, {shown}; remove one of these pairs")
        fault.cycle = tuple(items)
        return fault


def check_size(items: int) -> None:
    if items > MOST_RELATED_ITEMS:
        raise InputError(
            f"{items:,} items are too many for a table of all pairs (the limit is "
            f"{MOST_RELATED_ITEMS:,}); give scores, or split the items into queries"
        )


def no_edges(items: int) -> Mask:
    """A matrix of all pairs to fill in."""
    check_size(items)
    return np.zeros((items, items), dtype=bool)


def topological_order(edges: Mask) -> Ints:
    """Nodes in topological order. Those on or below a cycle are missing."""
    above = edges.sum(axis=0, dtype=np.int32)
    found = []
    while len(free := np.flatnonzero(above == 0)):
        found.append(free)
        above -= edges[free[0]] if len(free) == 1 else edges[free].sum(axis=0, dtype=np.int32)
        above[free] = -1
    return joined(found)


def find_cycle(edges: Mask, ordered: Ints) -> list[int]:
    """A cycle among the nodes that `topological_order` left out, from its lowest node on.

    Each of those has a parent among them, so going from parent to parent must repeat a node.
    """
    left = np.ones(len(edges), dtype=bool)
    left[ordered] = False
    path: dict[int, int] = {}
    node = int(left.argmax())
    while node not in path:
        path[node] = len(path)
        node = int((edges[:, node] & left).argmax())
    cycle = list(path)[path[node] :][::-1]
    first = cycle.index(min(cycle))
    return cycle[first:] + cycle[:first]


def close(edges: Mask, order: Ints) -> tuple[Mask, list[Ints]]:
    """The transitive closure of an acyclic relation, and each node's covers.

    A node covers those right below it: with a > b > c, a covers b but not c. Each row becomes an
    integer with a bit per node, in the topological `order`. Its lowest bit is then a cover, and all
    the nodes below that cover can be cleared from the row at once.
    """
    size = len(order)
    packed = np.packbits(edges.take(order, axis=0).take(order, axis=1), axis=1, bitorder="little")
    below = [int.from_bytes(row, "little") for row in packed]
    covers: list[Ints] = [order] * size
    for node in reversed(range(size)):
        rest, reached, nearest = below[node], 0, []
        while rest:
            bit = rest & -rest
            nearest.append(bit.bit_length() - 1)
            reached |= below[nearest[-1]] | bit
            rest &= ~reached
        below[node] = reached
        covers[order[node]] = np.sort(order[ints(nearest)])
    width = packed.shape[1]
    rows = np.frombuffer(b"".join(row.to_bytes(width, "little") for row in below), np.uint8)
    closed = np.unpackbits(rows.reshape(size, width), axis=1, count=size, bitorder="little")
    back = np.argsort(order)
    return closed.view(bool).take(back, axis=0).take(back, axis=1), covers
