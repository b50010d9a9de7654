"""With no ambiguity, counts equal the official scorer's."""

import json
import random

import pytest
from treebanks import LAYERS, counts, official_counts, random_tokens, random_treebank, retokenised

import roughevalkit

ALPHABETS = {
    "latin": "abAB",
    "odd forms": '#_"-1.',
    "no spaces": "的是不了人",
    "combining marks": "ae\u0301\u00e9\u1100\u1161\uac00",
    "special casing": "İiΣσß",
}


@pytest.mark.parametrize("multiword_share", [0, 0.15, 0.5, 0.95])
@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_generated_retokenisations(write, alphabet, multiword_share):
    for seed in range(8):
        rng = random.Random(f"{alphabet} {multiword_share} {seed}")
        text = "".join(rng.choices(ALPHABETS[alphabet], k=rng.choice([6, 60, 1200])))
        tokens = random_tokens(rng, text, 0.4, multiword_share)
        other = retokenised(
            rng, tokens, rng.choice([0.1, 0.5, 1]), rng.choice([multiword_share, 0.1])
        )
        hyp, ref = (
            write("hyp", random_treebank(rng, other)),
            write("ref", random_treebank(rng, tokens)),
        )
        for pair in ((hyp, ref), (ref, hyp)):
            assert counts(roughevalkit.score(*pair)) == official_counts(*pair), seed


@pytest.mark.parametrize("pair", range(12))
def test_real_submissions(shared, pair):
    case = json.loads((shared / "data/expected.json").read_text())["ud"][pair]
    result = roughevalkit.score(shared / "data" / case["hyp"], shared / "data" / case["ref"])
    has_deps = case["hyp"] == case["ref"] == "ud/en_ewt-r2.16/gold.conllu"
    assert list(result.layers) == LAYERS + ["elas", "eulas"] * has_deps
    layers = result.to_dict()["layers"]
    assert {name: layers[name]["counts"] for name in LAYERS} == case["counts"]
    for name, (matched, hyp, ref) in counts(result).items():
        layer = result.layers[name]
        assert layer.f.worst == layer.f.best == 2 * matched / (hyp + ref)
        if layer.labels:
            assert sum(row.counts.matched for row in layer.labels.values()) == matched


def test_five_real_parsers_as_one_hypothesis(shared):
    case = json.loads((shared / "data/expected.json").read_text())["alternatives"][0]
    hyp, *others = (shared / "data" / name for name in case["hyps"])
    result = roughevalkit.score(hyp, shared / "data" / case["ref"], alt_hyp=others)
    for name, wanted in case["layers"].items():
        layer = result.layers[name]
        assert (layer.decision.decided, layer.decision.classes) == (
            wanted["decided"],
            wanted["words"],
        )
        assert layer.f.worst == wanted["worst_right"] / wanted["words"]
        assert layer.f.best == wanted["best_right"] / wanted["words"]


@pytest.mark.parametrize("unit", ["region", "sentence"])
@pytest.mark.parametrize("treebank", ["fr_sequoia", "pt_bosque"])
def test_bounds_of_real_parsers_with_other_tokens_contain_each(shared, treebank, unit):
    folder = shared / "data/ud" / treebank
    ref = roughevalkit.read(folder / "gold.conllu")
    hyps = [roughevalkit.read(p) for p in sorted(folder.glob("*.conllu")) if p.stem != "gold"]
    together = roughevalkit.score(hyps[0], ref, alt_hyp=hyps[1:], alt_unit=unit).layers
    assert len(hyps) == 5
    assert list(together) == LAYERS
    for hyp in hyps:
        for name, layer in roughevalkit.score(hyp, ref).layers.items():
            assert together[name].exact
            for measure, own in layer.measures.items():
                bounds = together[name].measures[measure]
                assert bounds.worst <= own.best <= bounds.best
