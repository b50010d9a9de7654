"""The speed of `agree`: alpha beside nltk's, and a crowd. docs/speed.md gives the method.

python benchmarks/agreement_speed.py [--ratings N] [--workers N] [--repeats N]
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from processes import Measured, measure, program

LABELS = 100
ANNOTATORS = 5
RATINGS_PER_WORKER = 100
CROWD_SECONDS = 10

NLTK = """
import csv, sys
from nltk.metrics.agreement import AnnotationTask

with open(sys.argv[1], newline="") as file:
    rows = csv.reader(file)
    next(rows)
    task = AnnotationTask((annotator, item, label) for item, annotator, label in rows)
print(task.alpha())
"""


def write_ratings(path: Path, items: np.ndarray, annotators: np.ndarray) -> Path:
    """An annotator gives an item's own label seven times in ten, and any label otherwise."""
    random = np.random.default_rng(0)
    own = random.integers(LABELS, size=items.max() + 1)[items]
    labels = np.where(random.random(len(own)) < 0.7, own, random.integers(LABELS, size=len(own)))
    with path.open("w") as file:
        file.write("sentence,annotator,label\n")
        file.writelines(map("s{},a{},L{}\n".format, items, annotators, labels))
    return path


def compare(path: Path, repeats: int) -> tuple[Measured, Measured]:
    ours = measure([program("roughevalkit"), "agree", path, "--format", "json"], repeats)
    peer = measure([sys.executable, "-c", NLTK, path], repeats)
    alpha = json.loads(ours.output)["layers"]["item"]["alpha"]
    if any(abs(alpha[bound] - float(peer.output)) > 1e-9 for bound in ("worst", "best")):
        raise SystemExit(f"{path.stem}: alpha is {alpha}, but nltk gives {peer.output}")
    return ours, peer


def works(folder: Path, ratings: int, workers: int, repeats: int) -> Iterator[tuple[str, bool]]:
    """Each row of the table up to its last cell, and whether its target is met."""
    items, annotators = np.divmod(np.arange(ratings), ANNOTATORS)
    ours, peer = compare(write_ratings(folder / "panel.csv", items, annotators), repeats)
    speed = peer.seconds / ours.seconds
    yield (
        f"{ratings:,} ratings | {ours} | {peer} | {speed:.1f} times faster | 5; 400 MB",
        speed >= 5 and ours.megabytes < 400,
    )

    random = np.random.default_rng(1)
    annotators = np.arange(workers).repeat(RATINGS_PER_WORKER)
    for pool in (100 * RATINGS_PER_WORKER, RATINGS_PER_WORKER):
        chosen = [random.choice(pool, RATINGS_PER_WORKER, replace=False) for _ in range(workers)]
        path = write_ratings(folder / "crowd.csv", np.concatenate(chosen), annotators)
        ours, peer = compare(path, repeats)
        yield (
            f"{workers:,} workers, {pool:,} items | {ours} | {peer} | | {CROWD_SECONDS} s",
            ours.seconds < CROWD_SECONDS,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=1_000_000)
    parser.add_argument("--workers", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=2, help="the quickest run counts")
    given = parser.parse_args()
    print("| Work | roughevalkit | nltk | Ratio | Target | Met |")
    print("| --- | --- | --- | --- | --- | --- |")
    all_met = True
    with tempfile.TemporaryDirectory() as folder:
        for row, met in works(Path(folder), given.ratings, given.workers, given.repeats):
            print(f"| {row} | {'yes' if met else 'no'} |", flush=True)
            all_met &= met
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
