"""Small campaigns for the tests of the figures and of the HTML report."""

import random
from functools import cache

import pandas as pd

import roughevalkit

COLUMNS = ["sentence", "start", "end", "label", "choice"]
LABELS = ["NOUN", "VERB", "ADJ"]


def tagged(right, wrong=0, hedged=0, labels=LABELS):
    """One word per sentence. A hedged word offers the right label and a wrong one."""
    rows = []
    for n in range(right + wrong + hedged):
        true, false = labels[n % len(labels)], labels[(n + 1) % len(labels)]
        offered = [true] if n < right else [false] if n < right + wrong else [true, false]
        rows += [(n, 0, 1, label, "c" if len(offered) > 1 else None) for label in offered]
    return pd.DataFrame(rows, columns=COLUMNS)


def campaign_of(systems, words=40, **options):
    """`systems` maps names to the numbers of right, wrong and hedged words."""
    frames = {name: tagged(*counts) for name, counts in systems.items()}
    return roughevalkit.campaign(frames, tagged(words), resamples=50, **options)


@cache
def crowd(ambiguous):
    """25 systems, many of them tied, of which the first few hedge."""
    draw = random.Random(0)
    systems = {}
    for n in range(25):
        wrong, hedged = draw.choice([1, 2, 2, 3, 20]), draw.randint(1, 9) * (n < ambiguous)
        systems[f"team-{n}" + "-with-a-very-long-name" * 3 * (n == 7)] = (
            40 - wrong - hedged,
            wrong,
            hedged,
        )
    return campaign_of(systems)
