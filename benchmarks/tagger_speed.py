"""Times `score_tags` on probabilities and on plain lists, beside seqeval, in one process.

python benchmarks/tagger_speed.py [--tokens N]
"""

from __future__ import annotations

import argparse
import math
import sys
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import softmax
from seqeval.metrics import classification_report
from timing import report, timed

from roughevalkit import Result, score_tags

TYPES = ("PER", "LOC", "ORG", "MISC", "DATE", "EVENT", "WORK", "PRODUCT")
TAGS = ["O", *(f"{prefix}-{kind}" for kind in TYPES for prefix in "BI")]
REPEATS = 3


@dataclass(frozen=True)
class Corpus:
    reference: list[list[str]]
    probabilities: list[np.ndarray]
    argmax: list[list[str]]


def reference_ids(length: int, rng: np.random.Generator) -> list[int]:
    """Outside a span, one of 1 to 3 tokens starts at every eighth token on average."""
    ids: list[int] = []
    while len(ids) < length:
        if rng.random() < 1 / 8:
            begin = 1 + 2 * int(rng.integers(len(TYPES)))
            ids += [begin] + [begin + 1] * int(rng.integers(3))
        else:
            ids.append(0)
    return ids[:length]


def seeded_corpus(tokens: int) -> Corpus:
    """Sentences of 5 to 45 tokens, with a softmax of noise that favours the right tag."""
    rng = np.random.default_rng(0)
    corpus = Corpus([], [], [])
    while tokens:
        length = min(tokens, int(rng.integers(5, 46)))
        tokens -= length
        ids = reference_ids(length, rng)
        logits = rng.normal(size=(length, len(TAGS))) + 4 * np.eye(len(TAGS))[ids]
        corpus.reference.append([TAGS[i] for i in ids])
        corpus.probabilities.append(softmax(logits, axis=1))
        corpus.argmax.append([TAGS[i] for i in logits.argmax(axis=1)])
    return corpus


def time_probabilities(corpus: Corpus, repeats: int) -> tuple[float, Result]:
    job = partial(score_tags, hyp=corpus.probabilities, ref=corpus.reference, classes=TAGS)
    seconds, result = timed(job, repeats)
    span = result.layers["span"]
    if not span.exact or (span.f.worst, span.f.best) != (0, 1):
        sys.exit("with every tag offered, the bounds must be exactly 0 and 1")
    return seconds, result


def require_equal(result: Result, peer: dict[str, dict[str, float]]) -> None:
    metrics = result.to_metrics()
    rows = {"f1": "micro avg", "macro_f1": "macro avg", "weighted_f1": "weighted avg"}
    for key, row in rows.items():
        if not math.isclose(metrics[key], peer[row]["f1-score"], abs_tol=1e-9):
            sys.exit(f"{key} differs from seqeval's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=50_000, help="the targets are for 50,000")
    tokens = parser.parse_args().tokens
    corpus = seeded_corpus(tokens)

    peer_job = partial(classification_report, corpus.reference, corpus.argmax, output_dict=True)
    theirs, peer = timed(peer_job, REPEATS)
    plain, plain_result = timed(
        partial(score_tags, hyp=corpus.argmax, ref=corpus.reference), REPEATS
    )
    before, weighted_result = time_probabilities(corpus, REPEATS)
    tenfold, _ = time_probabilities(seeded_corpus(10 * tokens), 1)
    after, _ = time_probabilities(corpus, REPEATS)
    require_equal(plain_result, peer)
    require_equal(weighted_result, peer)
    growth = tenfold / ((before + after) / 2)

    print("| Work | Measured | Target | Met |\n| --- | --- | --- | --- |")
    met = [
        report(
            f"{tokens:,} tokens, with all {len(TAGS)} tags offered",
            f"{before / theirs:.1f} times `classification_report` ({before:.2f} s, {theirs:.2f} s)",
            "20 times",
            before <= 20 * theirs,
        ),
        report(
            "Ten times the tokens",
            f"{growth:.1f} times the time "
            f"({tenfold:.1f} s; {before:.2f} s before, {after:.2f} s after)",
            "12 times",
            growth <= 12,
        ),
        report(
            f"Plain lists of {tokens:,} tags",
            f"{theirs / plain:.1f} times faster than that report ({plain:.3f} s, {theirs:.2f} s)",
            "5 times",
            theirs >= 5 * plain,
        ),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
