"""The statistics of set-valued classification."""

import random
from dataclasses import astuple
from itertools import product

import pandas as pd
import pytest

from roughevalkit import Result, score, score_sets


def sets(examples, as_choice=False):
    """Each letter is a label, and `-` the empty alternative."""
    rows = [
        (number, label.strip("-"), "c" if as_choice else None)
        for number, labels in enumerate(examples)
        for label in labels
    ]
    return pd.DataFrame(rows, columns=["sentence", "label", "choice"])


def statistics(hyp, ref, **options):
    return score(hyp, ref, **options).layers["item"].statistics


@pytest.mark.parametrize("hyp", [sets(["A", "ABC", "BC", ""]), sets(["A", "ABC", "BC", "-"], True)])
def test_coverage_size_and_empty_sets(hyp):
    wanted = {"coverage": 2 / 4, "mean_set_size": 6 / 4, "empty_set_share": 1 / 4}
    assert statistics(hyp, sets("AAAA")).items() >= wanted.items()


def test_examples_outside_the_reference_are_not_counted():
    assert statistics(sets(["A", "ABC"]), sets("A"))["mean_set_size"] == 1


def test_a_set_covers_all_true_labels_or_any_accepted_one():
    hyp, truth = sets(["A", "ABC", "C"]), ["AB", "AB", "AB"]
    assert statistics(hyp, sets(truth))["coverage"] == 1 / 3
    assert statistics(hyp, sets(truth, as_choice=True))["coverage"] == 2 / 3


def test_the_set_of_an_ensemble_is_all_that_it_offers():
    found = statistics(sets("AB"), sets("AC"), alt_hyp=sets("AC"))
    assert (found["coverage"], found["mean_set_size"]) == (1, 3 / 2)


def test_spans_are_no_label_sets(corpora):
    assert statistics(corpora / "table/hypothesis.csv", corpora / "table/reference.csv") == {}


@pytest.mark.parametrize("rule", ["accept", "uncertain", "vote"])
def test_coverage_and_utilities_follow_their_definitions(rule):
    worth = {
        "coverage": lambda size: 1,
        "u65": lambda size: 1.6 / size - 0.6 / size**2,
        "u80": lambda size: 2.2 / size - 1.2 / size**2,
    }
    for rng in map(random.Random, range(12)):
        hyp = [set(rng.sample("ABCD", rng.randrange(5))) for _ in range(5)]
        ref = [rng.sample("ABCD", rng.randint(1, 2)) for _ in hyp]
        layer = score_sets(hyp=hyp, ref=ref, ref_alternatives=rule).layers["item"]
        hits = [[label in own for label in true] for own, true in zip(hyp, ref, strict=True)]
        worlds = [list(map(any, hits))] if rule == "accept" else list(product(*hits))
        for name, earned in worth.items():
            means = [
                sum(earned(len(own)) for own, hit in zip(hyp, world, strict=True) if hit) / 5
                for world in worlds
            ]
            found = layer.statistics[f"{name}_worst"], layer.statistics[name]
            assert found == pytest.approx((min(means), max(means)))
        assert [own.size for own in layer.coverage_by_size] == sorted(set(map(len, hyp)))
        for own in layer.coverage_by_size:
            members = [n for n in range(5) if len(hyp[n]) == own.size]
            shares = [sum(world[n] for n in members) / len(members) for world in worlds]
            assert astuple(own)[1:] == (len(members), max(shares), min(shares))


def test_many_sizes_share_the_last_line_of_their_table():
    hyp = [set(range(size)) for size in range(1, 14)]
    result = score_sets(hyp=hyp, ref=[{0, 11}] * 13, ref_alternatives="uncertain")
    assert "10-13 4 50.00-100.00" in " ".join(str(result).split())
    assert Result.from_dict(result.to_dict()) == result
