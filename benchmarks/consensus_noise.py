"""The share of the pairs that a consensus orders when every ranking is random."""

from __future__ import annotations

import math

import numpy as np

from roughevalkit.ranking import PartialOrder, Preferences
from roughevalkit.ranking.sign_test import SignTest

ITEMS, RUNS = 10, 500


def ordered_pairs(rankings: int, rng: np.random.Generator) -> tuple[int, int, int]:
    """At α*, directly by the sign test, and by it with the implied pairs."""
    scores = rng.random((rankings, ITEMS))
    votes = (scores[:, :, None] > scores[:, None]).sum(axis=0)
    direct = SignTest.of(votes, range(ITEMS), 0.95).direct
    at_alpha = Preferences.from_matrix(votes, voters=rankings).order()
    return at_alpha.pair_count, int(direct.sum()), PartialOrder.from_matrix(direct).pair_count


def main() -> None:
    rng = np.random.default_rng(0)
    print("| Rankings | At α* | Direct at 0.95 | With the implied ones |")
    for rankings in (10, 100, 1000):
        found = np.mean([ordered_pairs(rankings, rng) for _ in range(RUNS)], axis=0)
        shares = (f"{pairs / math.comb(ITEMS, 2):.1%}" for pairs in found)
        print(f"| {rankings:,} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
