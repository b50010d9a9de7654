"""The figures of `agree` that need no chance model, against their definitions by brute force."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import pandas as pd
import pytest

from roughevalkit import agree, score
from roughevalkit.agreement import against_others, matching, pair_counts
from roughevalkit.agreement.panel import Panel

COLUMNS = ["sentence", "label", "start", "end", "choice", "alternative"]


def random_project(rng, kind):
    """By annotator and sentence seen, a list of choices, each a list of sets of items."""

    def item():
        start = rng.randrange(4) * (kind != "ratings")
        return rng.choice("ABC"), start, start + (rng.randint(1, 2) if kind != "ratings" else 1)

    def work():
        if kind == "ratings":
            return [[{item()}]]
        certain = {item() for _ in range(rng.randint(1, 3))}
        choices = [[{own}] for own in sorted(certain)]
        if kind == "open" and rng.random() < 0.4:
            rivals = sorted({item() for _ in range(3)} - certain)
            choices.append([{own} for own in rivals] + [set()] * rng.randint(0, 1))
        return [choice for choice in choices if any(choice)]

    names = "abcde"[: rng.randint(2, 5)]
    return {name: {s: work() for s in range(4) if s == 0 or rng.random() < 0.7} for name in names}


def frame(work):
    rows = [
        (
            sentence,
            *item,
            f"c{c}" if len(choice) > 1 else None,
            f"a{a}" if len(choice) > 1 else None,
        )
        for sentence, choices in work.items()
        for c, choice in enumerate(choices)
        for a, items in enumerate(choice)
        for item in items or [(None, None, None)]
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def resolutions(choices):
    return [frozenset().union(*picks) for picks in product(*choices)]


def regions(items):
    found = []
    for item in sorted(items, key=lambda item: item[1:]):
        if found and item[1] < max(end for *_, end in found[-1]):
            found[-1].add(item)
        else:
            found.append({item})
    return found


def votes(ballots):
    """For each region, the weight of everything that is said there."""
    for region in regions({item for own in ballots for way in own for item in way}):
        weights = Counter()
        for ways in ballots:
            for way in ways:
                weights[way & region] += Fraction(1, len(ways))
        yield weights


def f_against_the_rest(project, name):
    matched = items = 0
    for sentence, choices in project[name].items():
        rest = [resolutions(x[sentence]) for n, x in project.items() if n != name and sentence in x]
        if rest:
            own = resolutions(choices)
            items += Fraction(sum(map(len, own)), len(own))
            for weights in votes(rest):
                top = [said for said, n in weights.items() if n == max(weights.values())]
                items += Fraction(sum(map(len, top)), len(top))
                matched += Fraction(sum(len(a & b) for a in own for b in top), len(own) * len(top))
    return 2 * matched / items


def run(project, **options):
    return agree(
        {name: frame(work) for name, work in project.items()},
        absent="unseen",
        resamples=0,
        **options,
    )


@pytest.mark.parametrize("kind", ["ratings", "spans", "open"])
@pytest.mark.parametrize("seed", range(12))
def test_figures_follow_their_definitions(kind, seed, monkeypatch):
    monkeypatch.setattr(matching, "_ROWS_PER_BATCH", 30)
    project = random_project(random.Random(seed), kind)
    result = run(project)
    layer = result.layers["item"]
    lower, upper, disputes = Counter(), Counter(), []
    for sentence in range(4):
        ballots = [resolutions(own[sentence]) for own in project.values() if sentence in own]
        if len(ballots) > 1:
            ways = [way for own in ballots for way in own]
            lower.update(label for label, *_ in frozenset.intersection(*ways))
            upper.update(label for label, *_ in frozenset.union(*ways))
            disputes += [max(own.values()) / len(ballots) for own in votes(ballots) if len(own) > 1]
    assert {n: (x.lower, x.upper) for n, x in layer.labels.items()} == {
        n: (lower[n], upper[n]) for n in upper
    }
    assert [own.readings[0].share for own in result.disputes()] == pytest.approx(sorted(disputes))
    assert (
        len({own.id for own in result.disputes()}) == len(disputes) == result.count_disputes("item")
    )
    for name in project:
        assert layer.annotators[name].against_others == pytest.approx(
            f_against_the_rest(project, name)
        )
        assert result.coverage[name] == len(project[name]) / len(set().union(*project.values()))


@pytest.mark.parametrize(
    "options", [{}, {"match": "overlap"}, {"match": "fuzzy", "unlabelled": True}]
)
@pytest.mark.parametrize("seed", range(6))
def test_a_pairs_f_is_their_score_on_what_both_saw(options, seed, monkeypatch):
    monkeypatch.setattr(pair_counts, "_DENSE_CELLS", 1000 * (seed < 3))
    project = random_project(random.Random(seed), ["spans", "open"][seed % 2])
    pairs = run(project, **options).layers["item"].pairs
    assert [pair.annotators for pair in pairs] == list(combinations(project, 2))
    for pair in pairs:
        shared = set.intersection(*(set(project[name]) for name in pair.annotators))
        for names in permutations(pair.annotators):
            sides = (frame({s: project[name][s] for s in shared}) for name in names)
            f = score(*sides, ref_alternatives="uncertain", **options).layers["item"].f
            assert (pair.f.worst, pair.f.best) == pytest.approx((f.worst, f.best))


@pytest.mark.parametrize("seed", range(10))
def test_counting_gives_what_the_engine_gives(seed, monkeypatch):
    """Here some annotators say nothing about a word that others mark."""
    rng = random.Random(seed)
    project = {
        name: {
            s: [[{(rng.choice("AB"), n, n + 1)}] for n in rng.sample(range(4), 2)] for s in range(5)
        }
        for name in "abcdef"[: rng.randint(2, 6)]
    }
    calls, counting = [], against_others._by_counting
    monkeypatch.setattr(against_others, "_by_counting", lambda x: calls.append(x) or counting(x))
    quick = run(project).layers["item"]
    monkeypatch.setattr(Panel, "matches_by_identity", False)
    slow = run(project).layers["item"]
    assert len(calls) == 1
    assert list(quick.pairs) == list(slow.pairs)
    assert quick.documents.f == pytest.approx(slow.documents.f)
    for name, own in quick.annotators.items():
        assert own.against_others == pytest.approx(slow.annotators[name].against_others)


def test_confusions_count_pairs_of_annotators():
    def work(*items):
        return {0: [[{item}] for item in (*items, ("X", 9, 10))]}

    project = {
        "a": work(("PER", 0, 2), ("LOC", 4, 5)),
        "b": work(("PER", 0, 2), ("ORG", 0, 2)),
        "c": work(("ORG", 0, 2), ("LOC", 4, 6)),
    }
    assert set(run(project).layers["item"].confusions) == {
        ("ORG", "PER", 1),
        ("LOC", "(other span)", 2),
        ("LOC", "(nothing)", 2),
    }
