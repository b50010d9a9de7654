"""The words and tables of a consensus that tests each pair on its own votes."""

from __future__ import annotations

from collections.abc import Iterable

from roughevalkit.ranking.results import SignTestConsensus, Support
from roughevalkit.render.blocks import Table
from roughevalkit.render.figures import counted

NOTE = (
    "p is the chance of so uneven a split, either way, between equally good items. Ties are left "
    "out of it. The confidence holds for each direct pair alone, with no correction for the many "
    "pairs, and not for an implied one. --format csv lists every ordered pair with its votes."
)


def rule(voted: SignTestConsensus) -> str:
    test, direct = voted.test, int(voted.test.direct.sum())
    text = (
        f"Direct, by a sign test on their own votes: {direct}. "
        f"Implied by those: {voted.order.pair_count - direct}. "
    )
    asked = f"A confidence of {test.confidence:.10g} needs p ≤ {1 - test.confidence:.6g}"
    if not test.cut.any():
        return f"{text}{asked}."
    raised = (
        f"The level was raised to p ≤ {test.largest_p:.2g}" if direct else "So does every level"
    )
    dropped = counted(int(test.cut.sum()), "pair")
    return f"{text}{asked}, which gives a cycle. {raised}, which drops {dropped}."


def pair_table(voted: SignTestConsensus, pairs: Iterable[Support], title: str) -> Table:
    rows = []
    for pair in pairs:
        own = voted.evidence(pair)
        cells = pair.better, pair.worse, pair.votes, pair.against, own["ties"]
        kind = "direct" if own["direct"] else "implied"
        rows.append([*map(str, cells), f"{own['p_value']:.2g}", kind])
    headers = ["better", "worse", "for", "against", "ties", "p", "order"]
    return Table(headers, rows, {2, 3, 4, 5}, title)
