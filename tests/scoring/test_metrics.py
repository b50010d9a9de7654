"""`Result.to_metrics`."""

import json

import pandas as pd
import pytest
from seqeval.metrics import classification_report

from roughevalkit import OptionError, score, score_sets, score_tags

REF = [["B-PER", "I-PER", "O", "B-LOC"], ["B-ORG", "O", "B-PER"]]
HYP = [["B-PER", "I-PER", "O", "B-LOC"], ["B-LOC", "B-MISC", "O"]]


def test_it_has_the_figures_of_seqevals_report():
    metrics = score_tags(hyp=HYP, ref=REF).to_metrics()
    report = classification_report(REF, HYP, output_dict=True, zero_division=0)
    prefixes = {"micro avg": "", "macro avg": "macro_", "weighted avg": "weighted_"}
    prefixes |= {label: f"label_{label}_" for label in ("PER", "LOC", "ORG")}
    for row, prefix in prefixes.items():
        for key, name in (("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")):
            assert metrics[prefix + key] == pytest.approx(report[row][name])


@pytest.mark.parametrize("ref", [REF, [["O"] * 4, ["O"] * 3]], ids=["spans", "no span"])
def test_every_step_has_the_same_keys_and_only_floats(ref):
    silent, unsure = [["O"] * 4, ["O"] * 3], [HYP[0], [{"B-ORG", "B-NEW"}, "O", "O"]]
    steps = [score_tags(hyp=hyp, ref=ref).to_metrics() for hyp in (silent, HYP, unsure, REF)]
    assert len({tuple(step) for step in steps}) == 1
    assert {type(value) for step in steps for value in step.values()} == {float}
    assert json.loads(json.dumps(steps, allow_nan=False)) == steps


def test_label_sets_keep_their_keys_whatever_the_sizes():
    hyps = [set(), set()], ["A", "B"], [{"A", "B", "C"}, {"B": 0.7, "D": 0.3}]
    assert len({tuple(score_sets(hyp=hyp, ref=["A", "B"]).to_metrics()) for hyp in hyps}) == 1


def test_a_label_is_scored_in_the_top_pick_even_with_under_half_the_weight():
    metrics = score_sets(hyp=[{"A": 0.4, "B": 0.3, "C": 0.3}], ref=["A"]).to_metrics()
    assert [metrics[key] for key in ("f1", "macro_f1", "label_A_f1")] == [1, 1, 1]
    assert [metrics[f"f1_{key}"] for key in ("worst", "expected", "best")] == pytest.approx(
        [0, 0.4, 1]
    )


def test_several_layers_of_the_reference_name_their_keys():
    both = pd.DataFrame({"sentence": 1, "layer": ["pos", "topic"], "label": ["N", "law"]})
    result = score(both[:1], both)
    assert (result.to_metrics()["pos_f1"], result.to_metrics()["topic_f1"]) == (1, 0)
    assert result.to_metrics("pos")["f1"] == score(both, both[:1]).to_metrics()["f1"] == 1
    with pytest.raises(OptionError, match="the result has 'pos', 'topic'"):
        result.to_metrics("las")


def test_another_alpha_is_not_called_f1():
    result = score_tags(hyp=HYP, ref=REF, alpha=0.2)
    assert result.to_metrics()["f"] == result.layers["span"].f.top
    assert not any("f1" in key for key in result.to_metrics())
