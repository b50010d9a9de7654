"""The statistics of set-valued classification."""

import pandas as pd
import pytest

from roughevalkit import score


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
    assert statistics(hyp, sets("AAAA")) == {
        "coverage": 2 / 4,
        "mean_set_size": 6 / 4,
        "empty_set_share": 1 / 4,
    }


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
