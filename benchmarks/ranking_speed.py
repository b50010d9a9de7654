"""Times consensus beside networkx, and CR and CP beside scipy, in one process.

python benchmarks/ranking_speed.py
"""

from __future__ import annotations

import math
import sys
import tracemalloc
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
from scipy.stats import kendalltau
from timing import report, timed

from roughevalkit.ranking import PartialOrder, Preferences, agreement

ALTERNATIVES, RANKINGS, SCORED_ITEMS = 2000, 10, 1_000_000


def peak_bytes(job: Callable[[], Any]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def our_consensus(scores: np.ndarray) -> tuple[float, PartialOrder]:
    preferences = Preferences.from_rankings(map(PartialOrder.from_scores, scores))
    return preferences.threshold, preferences.order()


def networkx_consensus(scores: np.ndarray) -> tuple[float, Any]:
    """The same bisection and one closure, with networkx's routines for acyclic graphs."""
    votes = sum(row[:, None] > row for row in scores)
    graphs: dict[int, Any] = {}

    def is_acyclic(level: int) -> bool:
        graph = nx.DiGraph(np.argwhere(votes >= level).tolist())
        if acyclic := nx.is_directed_acyclic_graph(graph):
            graphs.clear()
            graphs[level] = graph
        return bool(acyclic)

    level = 1 + bisect_left(range(1, len(scores) + 1), True, key=is_acyclic)
    return level / len(scores), nx.transitive_closure_dag(graphs[level])


def compare_consensus(rng: np.random.Generator) -> bool:
    scores = rng.normal(size=ALTERNATIVES) + rng.normal(0, 0.5, (RANKINGS, ALTERNATIVES))
    ours, (threshold, order) = timed(partial(our_consensus, scores), 5)
    theirs, (peer_threshold, graph) = timed(partial(networkx_consensus, scores), 1)
    if threshold != peer_threshold or set(order.pairs()) != set(graph.edges):
        sys.exit("the consensus differs from that of networkx")
    figure = f"{theirs / ours:.0f} times faster than networkx ({ours:.3f} s, {theirs:.1f} s)"
    work = f"Consensus of {RANKINGS} rankings of {ALTERNATIVES:,}"
    return report(work, figure, "100 times", theirs >= 100 * ours)


def compare_agreement(name: str, predicted: np.ndarray, truth: np.ndarray) -> bool:
    ours, found = timed(partial(agreement, predicted, truth), 5)
    theirs, peer = timed(partial(kendalltau, predicted, truth), 5)
    untied = PartialOrder.from_scores(predicted).pair_count
    tau = (found.concordant - found.discordant) / math.sqrt(untied * found.comparable)
    if not math.isclose(tau, peer.statistic):
        sys.exit("the counts differ from scipy's tau")
    tenth = len(truth) // 10
    growth = peak_bytes(partial(agreement, predicted, truth)) / peak_bytes(
        partial(agreement, predicted[:tenth], truth[:tenth])
    )
    figure = (
        f"{ours / theirs:.2f} times `kendalltau` ({ours:.2f} s, {theirs:.2f} s); "
        f"{growth:.1f} times the memory of a tenth"
    )
    met = ours <= 2 * theirs and growth <= 12
    return report(f"CR and CP of {len(truth):,} scores, {name}", figure, "2 times; linear", met)


def main() -> None:
    rng = np.random.default_rng(0)
    truth = rng.normal(size=SCORED_ITEMS)
    predicted = truth + rng.normal(size=SCORED_ITEMS)
    print("| Work | Measured | Target | Met |\n| --- | --- | --- | --- |")
    met = [
        compare_agreement("no ties", predicted, truth),
        compare_agreement("two classes", predicted, (truth > 0).astype(int)),
        compare_agreement("ties on both sides", predicted.round(2), truth.round()),
        compare_consensus(rng),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
