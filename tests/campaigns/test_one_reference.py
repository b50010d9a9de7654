"""Two systems under the same resolution of the reference, against a listing of all resolutions."""

import json
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from oracle import as_frame, largest_matching, resolutions, restrict, spans_agree
from tag_sequences import decoded, random_case, weighted_file

from roughevalkit import Campaign, campaign
from roughevalkit.campaigns import entries, resampling
from roughevalkit.campaigns.one_reference import cases
from roughevalkit.scoring import blocks, lattice_plan, totals
from roughevalkit.scoring.engine import solve

# A larger number makes the seeded tests a long sweep. With -s they print what was proven.
SEEDS = int(os.environ.get("ROUGHEVALKIT_SEEDS", "1"))
CASES = list(map(json.loads, Path(__file__).with_name("shared-reference.jsonl").open()))
ONE_ROUND = {"resamples": 20, "confidence": 1, "ref_alternatives": "uncertain"}
MEASURES = ["f", "precision", "recall", "jaccard", "error", "accuracy"]
# No small corpus reaches this confidence, so each verdict says why a pair is not separated.
QUICK = {"resamples": 1, "confidence": 1 - 1e-15, "ref_alternatives": "uncertain"}


@pytest.fixture(autouse=True)
def without_details(monkeypatch):
    """No order needs the widest choices or the rows by label, which take most of the time."""
    monkeypatch.setattr(entries, "_widest", lambda *_: ())
    monkeypatch.setattr(totals, "by_label", lambda _: None)


def verdicts(found):
    return {(duel.first, duel.second): duel.verdict for duel in found.duels}


def merit(counts, measure="f", alpha=0.5, **_):
    (tp, h, r), alpha = counts, Fraction(str(alpha))
    if measure in ("error", "accuracy"):
        return 2 * tp - h - r
    below = {"precision": h, "recall": r, "f": alpha * h + (1 - alpha) * r, "jaccard": h + r - tp}
    return Fraction(tp) / below[measure] if tp else 0


def least_leads(systems, ref, match="exact", ref_alternatives="uncertain", **options):
    """By pair of names, the smallest lead of the first under any resolution of all three."""

    def agree(h, r):
        return (h[0], h[2]) == (r[0], r[2]) and spans_agree(match, h[3:5], r[3:5])

    def listed(side, top=False):
        return [items for items, _ in resolutions(restrict(side, bool), top)]

    def score(own, truths):
        answers = ((largest_matching(own, x, agree), len(own), len(x)) for x in truths)
        return merit(min(answers, key=lambda n: (n[2] - 2 * n[0], -n[0])), **options)

    truths, offered = listed(ref, ref_alternatives == "vote"), map(listed, systems.values())
    worlds = [truths] if ref_alternatives == "accept" else [[own] for own in truths]
    scores = {
        name: [[score(own, world) for own in hyps] for world in worlds]
        for name, hyps in zip(systems, offered, strict=True)
    }
    return {
        (a, b): min(min(x) - max(y) for x, y in zip(scores[a], scores[b], strict=True))
        for a, b in permutations(systems, 2)
    }


def check(found, least, tally):
    """No claim is false. The tally has what could have been said, and was not."""
    certain = set(found.certain.pairs())
    assert certain <= {pair for pair, lead in least.items() if lead > 0}
    sign = -1 if found.settings.measure == "error" else 1
    for a, b in least:
        is_apart = sign * (found.range(a).worst - found.range(b).best) > 1e-12
        assert (a, b) in certain or not is_apart
        tally.update(true=least[a, b] > 0, proven=(a, b) in certain, by_bounds=is_apart)
    for (a, b), verdict in verdicts(found).items():
        leads = least[a, b], least[b, a]
        truth = "ordered" if max(leads) > 0 else "ambiguity" if any(leads) else "equal"
        if verdict in ("ambiguity", "equal"):
            assert verdict == truth
        if not certain & {(a, b), (b, a)}:
            tally[verdict] += 1


def random_campaign(rng, sentences=("s1", "s2", "s3"), open_choices=2, width=4):
    """The systems copy from the reference, and so are close to it and to each other."""

    def item(sentence):
        start = rng.randrange(width)
        return sentence, "chunk", rng.choice("AAB"), start, start + rng.choice([1, 1, 2, 3]), "x"

    def choice(make):
        sentence, sizes = rng.choice(sentences), rng.choice([[0, 1], [1], [0, 1, 2], [1, 2]])
        return [
            ({make(sentence) for _ in range(rng.choice(sizes))}, rng.randint(1, 2))
            for _ in range(rng.choice([2, 2, 3]))
        ]

    ref = [[({item(own)}, 1)] for own in (*sentences, *rng.choices(sentences, k=3))]
    ref += [choice(item) for _ in range(rng.randint(1, 4))]
    pool = sorted({x for own in ref for items, _ in own for x in items})

    def copied(sentence):
        return rng.choice([item(sentence), *(x for x in pool if x[0] == sentence)])

    def system():
        own = [[({x}, 1)] for x in pool if rng.random() < 0.6]
        own += [[({item(rng.choice(sentences))}, 1)] for _ in range(rng.randint(1, 2))]
        return own + [choice(copied) for _ in range(rng.randint(0, open_choices))]

    return {name: system() for name in "abc"}, ref


def random_options(rng, seed):
    return {
        "measure": MEASURES[seed % len(MEASURES)],
        "match": rng.choice(["exact", "exact", "fuzzy", "include", "overlap", "barycenter"]),
        "alpha": rng.choice([0.5, 0.2, 0.123456789012]),
        "ref_alternatives": rng.choice(["uncertain"] * 4 + ["vote", "accept"]),
    }


def run(systems, ref, **options):
    frames = {name: as_frame(own) for name, own in systems.items()}
    return campaign(frames, as_frame(ref), universe=100, **QUICK | options)


def test_the_orders_found_by_brute_force(write):
    assert len(CASES) == 30
    for case in CASES:
        systems = {name: write(f"{name}.csv", own) for name, own in case["systems"].items()}
        found = campaign(systems, write("ref.csv", case["ref"]), **QUICK)
        assert sorted(map(list, found.certain.pairs())) == sorted(case["certain"]), case["name"]
        assert "unproven" not in verdicts(found).values()


def test_the_crowd_reference_of_wnut(shared):
    expected = json.loads((shared / "data/expected.json").read_text())["shared_reference"]
    names = {name for pair in expected["certain"] for name in pair}
    systems = [shared / f"data/wnut17/{name}.conll" for name in sorted(names)]
    found = campaign(systems, shared / "data" / expected["ref"], **ONE_ROUND)
    assert sorted(map(list, found.certain.pairs())) == sorted(expected["certain"])
    assert Counter(verdicts(found).values())["ambiguity"] == 11


def test_no_claim_is_false_and_nearly_every_true_pair_is_proven():
    tally = Counter()
    for seed in range(12 * SEEDS):
        rng = Random(seed)
        case, options = random_campaign(rng), random_options(rng, seed)
        check(run(*case, **options), least_leads(*case, **options), tally)
    print(tally)
    assert tally["by_bounds"] < 0.99 * tally["true"] <= tally["proven"]
    assert tally["unproven"] <= 0.01 * tally["ambiguity"]


@pytest.mark.parametrize("limit", ["cases", "resolutions"])
def test_no_claim_is_false_beyond_the_limits(limit, monkeypatch):
    monkeypatch.setattr(cases, "MOST_CASES", 2)
    if limit == "resolutions":
        monkeypatch.setattr(solve, "MOST_RESOLUTIONS", 1)
        monkeypatch.setattr(solve, "MOST_WORK", 30)
    tally = Counter()
    for seed in range(5 * SEEDS):
        rng = Random(seed)
        case = random_campaign(rng, sentences=("s1", "s2"), open_choices=3)
        options = random_options(rng, seed)
        found = run(*case, **options)
        check(found, least_leads(*case, **options), tally)
        tally["outer"] += not all(found.scores(name).exact for name in found.systems)
    print(tally)
    assert tally["ambiguity"] > tally["unproven"]
    assert bool(tally["outer"]) == (limit == "resolutions")


def test_the_mean_of_files(tmp_path):
    tally = Counter()
    for seed in range(3 * SEEDS):
        rng, folder = Random(seed), tmp_path / str(seed)
        options = random_options(rng, seed % 4) | {"ref_alternatives": "uncertain"}
        files = [random_campaign(rng, open_choices=1) for _ in range(2)]
        for number, (systems, ref) in enumerate(files):
            for name, own in (*systems.items(), ("ref", ref)):
                (folder / name).mkdir(parents=True, exist_ok=True)
                as_frame(own).to_csv(folder / name / f"{number}.csv", index=False)
        paths = [folder / name for name in "abc"]
        found = campaign(paths, folder / "ref", average="files", **QUICK | options)
        leads = [least_leads(*own, **options) for own in files]
        check(found, {pair: sum(own[pair] for own in leads) for pair in leads[0]}, tally)
    print(tally)
    assert tally["by_bounds"] < 0.95 * tally["true"] <= tally["proven"]


def renamed(side, sentence, name):
    return [
        [({(name, *x[1:]) for x in items}, weight) for items, weight in choice]
        for choice in side
        if any(x[0] == sentence for items, _ in choice for x in items)
    ]


def test_a_resample_votes_as_the_certain_order_of_its_sentences():
    names, tally = ("s1", "s2", "s3"), Counter()
    for seed in range(SEEDS):
        rng = Random(seed)
        systems, ref = random_campaign(rng, names, open_choices=1)
        options = random_options(rng, seed) | {"ref_alternatives": "uncertain"}
        found, votes = run(systems, ref, resamples=4, **options), Counter()
        for times in next(resampling.draws(3, 4, 0, 4)):
            drawn = np.repeat(names, times)

            def copy(side, drawn=drawn):
                return [x for n, own in enumerate(drawn) for x in renamed(side, own, f"d{n}")]

            afresh = run({name: copy(own) for name, own in systems.items()}, copy(ref), **options)
            votes.update(afresh.certain.pairs())
        assert {x: 4 * found.support(*x) for x in permutations("abc", 2)} == {
            x: votes[x] for x in permutations("abc", 2)
        }
        tally += votes
    assert tally


@pytest.mark.parametrize("most_written", [10_000, 1])
def test_runs_of_weighted_tags(write, monkeypatch, most_written):
    """With a limit of 1, each run that meets a choice of the reference gets outer bounds."""
    monkeypatch.setattr(lattice_plan, "MOST_WRITTEN", most_written)

    def side(sentences):
        def spans(number, cells):
            found = decoded(list(product(*cells)))
            return [({(number, "span", x[2], *x[:2]) for x in own}, 1) for own in set(found)]

        return [spans(number, cells) for number, cells in enumerate(sentences)]

    tally = Counter()
    for seed in range(3 * SEEDS):
        rng = Random(seed)
        offered, tags = random_case(rng, "IOB2", sentences=4, longest=2, most=2)

        def cells(share, offered=offered, tags=tags, rng=rng):
            def cell(own, tag):
                return own if rng.random() < share else {rng.choice([tag, *own]): 1}

            return [list(map(cell, *own)) for own in zip(offered, tags, strict=True)]

        ref, systems = cells(0.7), {name: cells(0.3) for name in "abc"}
        paths = {name: write(name, weighted_file(own)) for name, own in systems.items()}
        if not any(items for choice in side(ref) for items, _ in choice):
            continue
        found = campaign(paths, write("ref", weighted_file(ref)), weighted=True, **QUICK)
        check(found, least_leads({n: side(own) for n, own in systems.items()}, side(ref)), tally)
        tally["outer"] += not all(found.scores(name).exact for name in found.systems)
    print(tally)
    assert tally["ambiguity"]
    assert bool(tally["outer"]) == (most_written == 1)


def labels(text, **more):
    """A sentence for each word, whose letters are the alternatives of its label."""
    rows = [
        (number, label, f"c{number}" if len(word) > 1 else None, label if len(word) > 1 else None)
        for number, word in enumerate(text.split())
        for label in word
    ]
    return pd.DataFrame(rows, columns=["sentence", "label", "choice", "alternative"]).assign(**more)


GOLD = labels("A " * 20 + "AB " * 40)
CLOSE = {"good": labels("A " * 60), "poor": labels("C " * 15 + "A " * 45)}


@pytest.mark.parametrize("test", ["two-sided", "simultaneous", "one-sided"])
def test_a_lead_that_no_choice_touches_is_confident(test):
    found = campaign(CLOSE, GOLD, ref_alternatives="uncertain", test=test, resamples=300)
    assert found.range("good").worst < found.range("poor").best
    assert [*found.certain.pairs()] == [*found.confident.pairs()] == [("good", "poor")]
    assert Campaign.from_dict(found.to_dict()).duels == found.duels


def test_a_single_score_votes_as_before_beside_the_same_certain_order():
    systems = CLOSE | {"other": labels("A " * 20 + "B " * 40)}
    found = campaign(systems, GOLD, **ONE_ROUND, order_by="expected")
    assert [*found.certain.pairs()] == [("good", "poor")]
    assert verdicts(found)["good", "other"] == "equal"
    assert verdicts(campaign(systems, GOLD, **ONE_ROUND))["good", "other"] == "ambiguity"


def test_a_decided_system_equals_its_copy_under_every_resolution():
    found = campaign(dict.fromkeys("ab", CLOSE["good"]), GOLD, **ONE_ROUND)
    assert verdicts(found) == {("a", "b"): "equal"}


def test_annotators_blocks_and_processes_keep_the_choices_the_same(monkeypatch):
    first, second = labels("A " * 60), labels("A " * 20 + "B " * 40)
    # Its rows come in another order, and it has more of them, so its blocks are cut elsewhere.
    poor = pd.concat([labels("C " * 15 + "A " * 45), labels("D " * 9)]).iloc[::-1]
    systems = {"good": first.copy(), "poor": poor}
    options = ONE_ROUND | {"alt_ref": second, "ref_alternatives": "vote"}
    found = campaign(systems, first, **options)
    assert [*found.certain.pairs()] == [("good", "poor")]
    with ProcessPoolExecutor(1) as pool:
        assert campaign(systems, first, executor=pool, **options).duels == found.duels
    monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 20)
    assert campaign(systems, first, **options).duels == found.duels


def test_choices_that_two_systems_read_differently_are_not_taken_as_one():
    ref = labels("A AB", case=["x", "x", "x"], number=["x", "x", "x"])
    ref = pd.concat([ref, ref[2:].assign(alternative="C", case="y")])
    ref = pd.concat([ref, ref[2:3].assign(alternative="D", number="y")])
    systems = {"a": labels("A A", case="x"), "b": labels("C A", number="x")}
    # a is always ahead. But each lacks a column, and so fuses other alternatives.
    assert verdicts(campaign(systems, ref, **ONE_ROUND)) == {("a", "b"): "unproven"}


def test_a_choice_across_sentences_is_shared_on_the_corpus():
    poor = CLOSE["poor"].copy()
    spanning = pd.DataFrame({"sentence": [0, 59, 0, 59], "label": list("DADA"), "choice": "c"})
    spanning = spanning.assign(alternative=list("xxyy"), label=list("DAEB"))
    found = campaign(
        {"good": labels("A " * 60), "poor": pd.concat([poor[:59], spanning])}, GOLD, **ONE_ROUND
    )
    assert [*found.certain.pairs()] == [("good", "poor")]
