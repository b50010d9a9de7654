"""`compare` says what a campaign of the two systems says."""

import os
import random

import pytest

import roughevalkit

SEEDS = range(int(os.environ.get("ROUGHEVALKIT_SEEDS", 6)))
HEADER = "sentence,layer,label,start,end,choice\n"


def side(rng, skill, openness):
    rows = []
    for sentence in range(20):
        for layer in ("span", "other"):
            labels = ["A" if rng.random() < skill else "B"] + ["C"] * (rng.random() < openness)
            rows += [f"{sentence},{layer},{label},0,1,{layer}\n" for label in labels]
    return HEADER + "".join(rows)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_campaign_of_the_two_agrees(seed, write, tmp_path):
    rng = random.Random(seed)
    skills = dict(zip(("old", "new"), rng.sample([0.2, 0.6, 0.65, 0.95], 2), strict=True), ref=1)
    for name, skill in skills.items():
        openness = 0.3 * (seed % 2 if name == "ref" else seed % 3 == 0)
        for file in "ab":
            write(f"{name}/{file}.csv", side(rng, skill, openness))
    old, new, ref = (tmp_path / name for name in skills)
    options = {
        "test": ["two-sided", "simultaneous", "one-sided"][seed // 2 % 3],
        "average": rng.choice(["items", "files"]),
        "ref_alternatives": rng.choice(["accept", "uncertain", "uncertain"]),
        "resamples": 200,
        "seed": seed,
    }
    if seed % 5 == 4:
        options |= {"measure": "error", "universe": 500, "average": "items"}
    found = roughevalkit.compare(old, new, ref, **options)
    name = rng.choice(["span", "other"])
    layer = found.layers[name]
    assert layer.order_by == ("bounds" if seed % 3 else "pooled")
    campaign = roughevalkit.campaign(
        [old, new], ref, layer=name, order_by=layer.order_by, **options
    )
    (duel,) = campaign.duels
    sign = 1 if duel.first == "new" else -1
    assert layer.verdict == (
        "behind" if campaign.confident.precedes("old", "new") else duel.verdict
    )
    assert (layer.p, layer.difference) == (duel.p, sign * duel.difference)
    assert layer.interval == (duel.interval and tuple(sorted(sign * x for x in duel.interval)))
    assert layer.new - layer.old == pytest.approx(layer.difference)


def test_each_label_has_its_own_verdict():
    ref = [["B-A", "B-B", "B-C", "B-D"]] * 30
    old = [["O", "B-B", "B-C", "B-D"]] * 20 + [["B-A", "B-B", "B-C", "B-D"]] * 10
    new = [["B-A", "O", "B-C", "B-D"]] * 20 + [["B-A", "B-B", "O", "B-D"]] * 2 + ref[:8]
    layer = roughevalkit.compare(old, new, ref, resamples=200).layers["span"]
    verdicts = {name: own.verdict for name, own in layer.labels.items()}
    assert (layer.verdict, verdicts) == (
        "few",
        {"A": "ahead", "B": "behind", "C": "few", "D": None},
    )
    first = layer.labels["A"]
    assert (first.old, first.new, first.difference) == (0.5, 1, 0.5)
    assert 0.25 < first.interval[0] < 0.5 < first.interval[1] < 0.8


def test_a_lower_error_is_ahead():
    ref, options = ["a"] * 30, {"read_as": "sets", "measure": "error", "universe": 100}
    found = roughevalkit.compare(["b"] * 20 + ref[:10], ref, ref, resamples=200, **options)
    (layer,) = found.layers.values()
    assert (layer.verdict, layer.difference, layer.labels["a"].verdict) == ("ahead", -0.4, "ahead")
    assert "lower is better" in str(found)


def test_a_label_is_tested_in_the_top_pick_of_its_layer():
    ref = ["a"] * 12
    old = [{"a": 0.3, "b": 0.3, "c": 0.3, "d": 0.1}] * 12
    layers = roughevalkit.compare(old, ref, ref, read_as="sets", resamples=200).layers
    own = next(iter(layers.values())).labels["a"]
    assert (own.old, own.new, own.verdict) == (pytest.approx(0.5), 1, "ahead")
