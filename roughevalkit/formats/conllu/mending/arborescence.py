"""The heaviest tree in a directed graph, by the algorithm of Chu, Liu and Edmonds.

SciPy has spanning trees only for graphs with no directions.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from roughevalkit.formats.conllu.cells import ROOT


class Arc(NamedTuple):
    word: int
    head: int
    weight: int


def heaviest_tree(words: int, arcs: Sequence[Arc]) -> list[int] | None:
    """The positions of one arc for each word, just one of them from ROOT. None if none will do.

    Words are numbered from 0, and no weight is negative.
    """
    # A further root costs more than all arcs can gain, so the tree has as few as it can.
    cost = 1 + sum(arc.weight for arc in arcs)
    charged = [Arc(word, head, weight - cost * (head == ROOT)) for word, head, weight in arcs]
    tree = _heaviest_forest(words, dict(enumerate(charged)))
    return tree if tree and sum(arcs[n].head == ROOT for n in tree) == 1 else None


def _heaviest_forest(nodes: int, arcs: Mapping[int, Arc]) -> list[int] | None:
    """Each node takes its heaviest arc. A cycle then shrinks to one node, which chooses again."""
    rounds = []
    while True:
        arcs = {n: arc for n, arc in arcs.items() if arc.word != arc.head}
        best: dict[int, int] = {}
        for n, arc in arcs.items():
            if arc.word not in best or arc.weight > arcs[best[arc.word]].weight:
                best[arc.word] = n
        if len(best) < nodes:
            return None
        rounds.append((arcs, best))
        shrunk = dict(_cycles({node: arcs[n].head for node, n in best.items()}))
        if not shrunk:
            break
        nodes -= len(shrunk) - len(set(shrunk.values()))
        # An arc into a cycle is worth what it gains over the arc that it would replace.
        arcs = {
            n: Arc(shrunk.get(word, word), shrunk.get(head, head), weight - arcs[best[word]].weight)
            for n, (word, head, weight) in arcs.items()
        }
    tree: list[int] = []
    for arcs, best in reversed(rounds):
        tree = list((best | {arcs[n].word: n for n in tree}).values())
    return tree


def _cycles(heads: Mapping[int, int]) -> Iterator[tuple[int, int]]:
    """Each node on a cycle, with the one node that stands for that cycle."""
    reached_from = {ROOT: ROOT}
    for start in heads:
        node, path = start, []
        while node not in reached_from:
            reached_from[node] = start
            path.append(node)
            node = heads[node]
        if node in path:
            yield from ((member, node) for member in path[path.index(node) :])
