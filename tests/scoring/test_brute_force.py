"""The engine against a brute force, on every route that it can take."""

import json
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import as_frame, assert_agrees, brute_force
from seeds import SCALE

import roughevalkit
from roughevalkit.scoring.engine import hull, solve

RULES = ["exact", "fuzzy", "include", "overlap", "barycenter"]


def random_side(rng, choices, sentences, layers, extras, width):
    def item(sentence):
        start = rng.randrange(width)
        end = start + rng.choice([1, 1, 1, 2, 3, 8])
        return sentence, rng.choice(layers), rng.choice("AAB"), start, end, rng.choice(extras)

    side = [[({item(rng.choice(sentences))}, 1)] for _ in range(rng.randrange(5))]
    for _ in range(choices):
        sentence = rng.choice(sentences)
        sizes = rng.choice([[0, 1], [1], [0, 1, 2], [1, 2, 3], [3, 4]])
        side.append(
            [
                ({item(sentence) for _ in range(rng.choice(sizes))}, rng.randint(1, 3))
                for _ in range(rng.choice([2, 2, 3]))
            ]
        )
    return side


@st.composite
def cases(draw):
    rng = random.Random(draw(st.integers(0, 2**32)))
    shape = (
        rng.choice([["s1"], ["s1"], ["s1", "s2"]]),
        rng.choice([["chunk"], ["chunk"], ["chunk", "other"]]),
        rng.choice([["x"], ["x"], ["x", "y"]]),
        rng.choice([1, 3, 6]),
    )
    hyp_choices = rng.randrange(5)
    hyp = random_side(rng, hyp_choices, *shape)
    ref = random_side(rng, rng.randrange(6 - hyp_choices), *shape)
    options = {
        "match": rng.choice(RULES),
        "unlabelled": rng.random() < 0.3,
        "ref_alternatives": rng.choice(["accept", "uncertain"]),
        "alpha": rng.choice([0.5, 0.2, 0.85, 0.123456789012]),
        "universe": rng.choice([None, 100]),
    }
    return hyp, ref, options


def scored_and_true(hyp, ref, options):
    """Each layer and each label row, with what the brute force says of it."""
    layers = roughevalkit.score(as_frame(hyp), as_frame(ref), **options).to_dict()["layers"]
    items = [item for choice in hyp + ref for items, _ in choice for item in items]
    assert set(layers) == {item[1] for item in items}
    for name, layer in layers.items():
        yield layer, brute_force(hyp, ref, lambda item, name=name: item[1] == name, **options)
        labels = set() if options["unlabelled"] else {i[2] for i in items if i[1] == name}
        assert set(layer["labels"]) == labels
        for label in labels:
            part = name, label
            truth = brute_force(hyp, ref, lambda item, part=part: item[1:3] == part, **options)
            yield layer["labels"][label], truth


@settings(max_examples=100 * SCALE)
@given(cases())
def test_scores_equal_the_brute_force(case):
    for found, truth in scored_and_true(*case):
        assert found["exact"]
        assert_agrees(found, truth)


@settings(max_examples=70 * SCALE)
@given(cases())
def test_cutting_at_large_choices_equals_the_brute_force(case):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solve, "_FEW_RESOLUTIONS", 1)
        patch.setattr(hull, "_FEW_POINTS", 2)
        for found, truth in scored_and_true(*case):
            assert found["exact"]
            assert_agrees(found, truth)


@settings(max_examples=100 * SCALE)
@given(cases(), st.sampled_from([1, 3, 6, 12, 30]))
def test_past_the_limit_bounds_contain_the_true_ones(case, limit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solve, "_FEW_RESOLUTIONS", 1)
        patch.setattr(solve, "MOST_RESOLUTIONS", limit)
        for found, truth in scored_and_true(*case):
            if found["exact"]:
                assert_agrees(found, truth)
                continue
            for name in ("precision", "recall", "f", "jaccard"):
                own = found[name]
                assert 0 <= own["worst"] <= truth[name]["worst"] + 1e-12
                assert truth[name]["best"] - 1e-12 <= own["best"] <= 1
                assert own["worst"] <= own["expected"] <= own["best"]
            pooled, decision = found["counts"], found["decision"]
            if decision["decided"]:
                assert found["precision"]["best"] <= pooled["matched"] / decision["decided"]
            if not found["reference_choices"]:
                assert found["precision"]["worst"] >= decision["matched"] / pooled["hypothesis"]
                assert found["recall"]["best"] <= pooled["matched"] / pooled["reference"]


@settings(max_examples=50 * SCALE)
@given(cases(), st.randoms(use_true_random=False), st.sampled_from([4, 20_000]))
def test_shuffling_rows_and_renaming_ids_changes_nothing(case, rng, limit):
    hyp, ref, options = case
    frames = [as_frame(hyp), as_frame(ref)]
    changed = []
    for frame in frames:
        frame = frame.sample(frac=1, random_state=rng.randrange(1000))
        for column in ("sentence", "choice", "alternative"):
            frame[column] = [f"{9 - int(name[1:])}z" for name in frame[column]]
        changed.append(frame)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solve, "MOST_RESOLUTIONS", limit)
        before, after = (roughevalkit.score(*pair, **options).layers for pair in (frames, changed))
    assert before == after


@settings(max_examples=50 * SCALE)
@given(cases(), st.sampled_from(["precision", "recall", "f", "jaccard"]), st.sampled_from([1, 64]))
def test_the_resolution_that_explain_gives_reaches_the_bound(case, measure, few):
    hyp, ref, options = case
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solve, "_FEW_RESOLUTIONS", few)
        explained = roughevalkit.explain(as_frame(hyp), as_frame(ref), measure=measure, **options)
    for bound in ("worst", "best") if explained.result.layers else ():
        answer = as_frame(ref)
        if options["ref_alternatives"] == "uncertain":
            answer = explained.resolution(bound, side="reference")
        again = roughevalkit.score(explained.resolution(bound), answer, **options).layers
        for name, layer in explained.result.layers.items():
            reached = again[name].measures[measure]
            assert reached.worst == reached.best
            assert math.isclose(reached.best, getattr(layer.measures[measure], bound))
            assert again[name].decision.decided == again[name].decision.classes


def test_the_public_cases(shared, write):
    lines = (shared / "cases" / "bounds.jsonl").read_text().splitlines()
    assert len(lines) == 204
    for case in map(json.loads, lines):
        flags = case["options"]
        result = roughevalkit.score(
            write("hyp.csv", case["hyp"]),
            write("ref.csv", case["ref"]),
            match=flags[1] if flags[0] == "--match" else "exact",
            unlabelled="--unlabelled" in flags,
            ref_alternatives=flags[-1],
        )
        assert_agrees(result.to_dict()["layers"]["chunk"], case["expected"], case["name"])
