"""Reproduce Tables 1 and 2 of "Predicting Partial Orders: Ranking with Abstention".

The data lie in data/ranking of the folder named by ROUGHEVALKIT_SHARED. Prints Markdown tables.
The exit status is 1 if a figure lies outside its tolerance.
"""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from paper_figures import PUBLISHED, TABLE_1, TABLE_2, tolerances
from paper_protocol import Measured, instance_task, label_task, measure

HEADER = (
    "| Set | CR | paper | Single CR | paper | Bagged CR | CP | Concordant / comparable "
    "| paper's CP | Check |\n"
    "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |"
)
TABLES = [
    ("Table 1: instance ranking (CP is not checked)", TABLE_1, instance_task),
    ("Table 2: label ranking", TABLE_2, label_task),
]


def misses(name: str, ours: Measured) -> list[str]:
    """The figures outside their tolerance. NaN is outside."""
    return [
        f"{figure} is not within {allowed:g}"
        for figure, allowed in tolerances(name).items()
        if not abs(getattr(ours, figure) - getattr(PUBLISHED[name], figure)) <= allowed
    ]


def table_row(name: str, ours: Measured) -> str:
    paper = PUBLISHED[name]
    shown = ours.cr, paper.cr, ours.single_cr, paper.single_cr, ours.bagged_cr
    completeness = ours.cp, ours.concordant, paper.cp
    check = f"FAILS: {', '.join(missed)}" if (missed := misses(name, ours)) else "ok"
    if ours.undefined:
        check += f" ({ours.undefined} undefined CR left out)"
    figures = " | ".join(f"{figure:.3f}" for figure in (*shown, *completeness))
    return f"| {name} | {figures} | {check} |"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"of {', '.join(PUBLISHED)}")
    parser.add_argument("--jobs", type=int, default=1, help="processes; they change no figure")
    parser.add_argument("--seed", type=int, default=0, help="of the folds and the bootstrap")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.sets if name not in PUBLISHED]:
        parser.error(f"{unknown[0]} is none of {', '.join(PUBLISHED)}")
    if options.jobs < 1 or not 0 <= options.seed < 2**32:
        parser.error("--jobs must be 1 or more, and --seed from 0 to 2**32 - 1")
    shared = os.environ.get("ROUGHEVALKIT_SHARED")
    if not shared or not (folder := Path(shared, "data", "ranking")).is_dir():
        parser.error("ROUGHEVALKIT_SHARED must name a folder that holds data/ranking")

    passed = []
    for title, table, load in TABLES:
        if names := [name for name in table if name in options.sets or not options.sets]:
            print(f"{title}\n\n{HEADER}", flush=True)
            for name in names:
                ours = measure(load(folder, name), options.seed, options.jobs)
                passed.append(not misses(name, ours))
                print(table_row(name, ours), flush=True)
            print()
    print(f"{sum(passed)} of {len(passed)} sets are within tolerance (seed {options.seed}).")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
