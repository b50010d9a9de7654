"""How often a campaign separates equal systems, and how often it finds a better one.

python benchmarks/calibration.py [--runs N] [--only sentences|tasks] [--jobs N]

Each run makes up new data, and tries every test on them, with the default settings.

Sentences. There are 200, of about 18 tokens. A token is tagged right with a chance whose log-odds
are 1.5, plus a normal effect of the sentence that all systems share, plus one that is the system's
own. So the errors within a sentence go together. A system leaves a third of its errors untagged,
so that F is a true ratio. A better system has 0.25 more, which is about 3 points of F.

Tasks. There are 20. A score is the task's level, plus noise whose spread differs between tasks.
A better system has 2 points more.

To save time, the sentences' counts go straight to the campaign's test. The first runs also go
through `roughevalkit.campaign` as tables of tokens, and must give the same order there.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

import roughevalkit
from roughevalkit.arrays import Floats, Ints, Mask, filled, owners, rank_in_group
from roughevalkit.campaigns import TESTS
from roughevalkit.campaigns.orders import confident_order
from roughevalkit.campaigns.significance import judge
from roughevalkit.campaigns.voting import Poll
from roughevalkit.measures import measure_named
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.engine.tally import Tally

SENTENCES, TASKS = 200, 20
TARGET = 0.065
CHECKED_RUNS = 2


def made_up_sentences(rng: np.random.Generator, systems: int, is_better: bool) -> Ints:
    """By system and sentence: the right tokens, the tagged ones, and all of them."""
    length = np.ceil(rng.lognormal(2.7, 0.55, SENTENCES)).astype(int)
    odds = 1.5 + rng.normal(0, 0.8, SENTENCES) + rng.normal(0, 0.6, (systems, SENTENCES))
    odds[0] += 0.25 * is_better
    right = rng.binomial(length, expit(odds))
    tagged = length - rng.binomial(length - right, 1 / 3)
    return np.stack(np.broadcast_arrays(right, tagged, length), axis=2)


def made_up_tasks(rng: np.random.Generator, systems: int, is_better: bool) -> Floats:
    spread = rng.lognormal(0.7, 0.5, TASKS)
    scores = rng.uniform(40, 90, TASKS) + spread * rng.normal(size=(systems, TASKS))
    scores[0] += 2 * is_better
    return scores


def order_of_sentences(counts: Ints, test: str, seed: int) -> Mask:
    names = [str(n) for n in range(len(counts))]
    settings = roughevalkit.CampaignSettings(layer="item", test=test, seed=seed)
    poll = Poll(list(map(_outcomes, counts)), measure_named("f", 0.5, None), settings)
    found = judge(poll, np.ones((len(names), len(names)), dtype=bool), lambda *_: None)
    order = confident_order(names, found, settings)[0]
    if seed < CHECKED_RUNS:
        systems = {name: _tokens(*own.T[:2]) for name, own in zip(names, counts, strict=True)}
        length = counts[0, :, 2]
        whole = roughevalkit.campaign(systems, _tokens(length, length), test=test, seed=seed)
        supports = found.votes / np.maximum(found.resamples, 1)
        if set(whole.confident.pairs()) != set(order.pairs()) or any(
            duel.support != supports[int(duel.first), int(duel.second)] for duel in whole.duels
        ):
            raise SystemExit(f"run {seed} differs from the whole campaign, under {test}")
    return order.matrix()


def _outcomes(counts: Ints) -> Outcomes:
    """Those of a system that leaves no choice open."""
    no_mean, none, tallies = np.zeros(counts.shape), filled(0, 0), np.zeros((SENTENCES, len(Tally)))
    tallies[:, : Tally.DECIDED] = counts
    shapes = none, none.reshape(0, 3)
    inexact = filled(SENTENCES, 0)
    return Outcomes(counts, no_mean, no_mean, inexact, tallies.astype(int), *shapes, *[none] * 3)


def _tokens(right: Ints, tagged: Ints) -> pd.DataFrame:
    sentence = owners(tagged)
    start = rank_in_group(sentence)
    label = np.where(start < right[sentence], "right", "wrong")
    return pd.DataFrame({"sentence": sentence, "start": start, "end": start + 1, "label": label})


def order_of_tasks(scores: Floats, test: str, seed: int) -> Mask:
    names = [str(n) for n in range(len(scores))]
    table = pd.DataFrame(scores, columns=[f"task {n}" for n in range(TASKS)])
    table.insert(0, "system", names)
    found = roughevalkit.campaign_from_scores(table, wide=True, test=test, seed=seed)
    return found.confident.over(names).matrix()


@dataclass(frozen=True)
class Kind:
    title: str
    make_up: Callable[[np.random.Generator, int, bool], np.ndarray]
    order: Callable[[np.ndarray, str, int], Mask]


KINDS = {
    "sentences": Kind(f"{SENTENCES} sentences", made_up_sentences, order_of_sentences),
    "tasks": Kind(f"{TASKS} tasks", made_up_tasks, order_of_tasks),
}


def run(kind: Kind, systems: int, seed: int) -> list[list[float]]:
    """By test: the share of equal pairs that are separated, whether any is, and the power."""
    rng = np.random.default_rng([systems, seed])
    equal, unequal = kind.make_up(rng, systems, False), kind.make_up(rng, systems, True)
    found = []
    for test in TESTS:
        false, true = kind.order(equal, test, seed), kind.order(unequal, test, seed)
        found.append([false.sum() / (systems * (systems - 1) / 2), false.any(), true[0, 1:].mean()])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--only", choices=KINDS)
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()

    print("| Data | Systems | Test | Equal pairs separated | Any of them | Power | Target met |")
    print("| --- " * 7 + "|")
    missed = False
    with ProcessPoolExecutor(given.jobs) as pool:
        for kind in [KINDS[given.only]] if given.only else KINDS.values():
            for systems in (2, 10):
                runs = pool.map(partial(run, kind, systems), range(given.runs), chunksize=20)
                for test, rates in zip(TESTS, np.mean(list(runs), axis=0), strict=True):
                    promised = {"two-sided": rates[0], "simultaneous": rates[1]}.get(test)
                    met = "" if promised is None else "yes" if promised <= TARGET else "no"
                    missed |= met == "no"
                    cells = kind.title, systems, f"`{test}`", *(f"{x:.1%}" for x in rates), met
                    print("|", " | ".join(map(str, cells)), "|", flush=True)
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
