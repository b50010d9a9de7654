"""`--threshold`, `--top-k`, `--mass` and `--ranked`, against their plain definitions."""

import json
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import pytest
from oracle import as_frame, assert_agrees, brute_force, restrict
from ranked_inputs import LISTS, conllu, random_lists, random_side

import roughevalkit
from roughevalkit import OptionError, campaign, explain, read, resolve, score, score_sets
from roughevalkit.annotations.pruning import kept
from roughevalkit.options import Options
from roughevalkit.scoring import blocks
from roughevalkit.scoring.order import FILES_ARE_RANKED, NOTHING_TO_PRUNE_BY, ORDER_NOT_USED


def plainly_kept(weights, threshold=None, top_k=None, mass=None, ranked=False):
    shares = [Fraction(weight) / sum(weights) for weight in weights]

    def stays(n):
        ahead = shares[:n] if ranked else [share for share in shares if share > shares[n]]
        return not ahead or (
            (threshold is None or shares[n] >= Fraction(str(threshold)))
            and (top_k is None or len(ahead) < top_k)
            and (mass is None or sum(ahead) < Fraction(str(mass)))
        )

    return [stays(n) for n in range(len(weights))]


def random_pruning(random):
    every = {"threshold": [0, 0.1, 0.25, 0.3, 1], "top_k": [1, 2, 3], "mass": [0.3, 0.5, 0.8, 1]}
    names = random.sample(sorted(every), random.choice([1, 1, 2]))
    return {name: random.choice(every[name]) for name in names}


def test_the_rule_is_its_definition():
    random = Random(0)
    for _ in range(400):
        choices = [random.choices(range(1, 5), k=random.randint(1, 6)) for _ in range(4)]
        options, ranked = random_pruning(random), random.random() < 0.3
        choice = np.repeat(np.arange(4), list(map(len, choices)))
        weight = np.concatenate(choices) * random.choice([0.1, 1.0, 1e-200, 7e300])
        order = np.array(random.sample(range(len(choice)), len(choice)))
        found = kept(choice[order], weight[order], Options(**options), order if ranked else None)
        wanted = [x for own in choices for x in plainly_kept(own, ranked=ranked, **options)]
        assert found.tolist() == np.array(wanted)[order].tolist(), (choices, options, ranked)


def plainly_pruned(side, **options):
    return [
        [
            (list(x), own[x])
            for x, stays in zip(own, plainly_kept(list(own.values()), **options), strict=True)
            if stays
        ]
        for own in restrict(side, lambda _: True)
    ]


@pytest.mark.parametrize("seed", range(16))
def test_the_layer_and_each_label_score_as_the_pruned_choices_do(seed, monkeypatch):
    monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 100 if seed % 3 else 1)
    monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 1)
    random = Random(seed)
    hyp, ref = random_side(random, 3), random_side(random, 1)
    options = random_pruning(random) | {"ranked": seed % 2 == 1}
    found = score(as_frame(hyp), as_frame(ref), **options).to_dict()["layers"]["item"]
    left = plainly_pruned(hyp, **options)
    for label, row in [(None, found), *found["labels"].items()]:

        def wanted(item, label=label):
            return label in (None, item[2])

        right = brute_force(left, ref, wanted)
        if options["ranked"]:
            first = brute_force([own[:1] for own in hyp], ref, wanted)
            for measure in ("precision", "recall", "f", "jaccard"):
                right[measure]["top"] = first[measure]["top"]
        assert_agrees(row, right)


@pytest.fixture(params=LISTS)
def saved(request, write):
    def save(name, lists):
        text = LISTS[request.param]([entry for own in lists for entry in own])
        return write(f"{name}.{request.param}", text)

    return save


def test_top_k_scores_a_list_as_if_it_had_only_k_entries(saved):
    lists = random_lists(Random(0), [2, 3, 4, 5])
    hyp, ref = saved("hyp", lists), saved("ref", [own[2:3] for own in lists])
    heaviest = [sorted(own, key=lambda entry: -entry[2]) for own in lists]
    for top_k, more in ((1, {}), (2, {"threshold": 0.4}), (3, {"ranked": True})):
        short = saved("short", [own[:top_k] for own in (lists if top_k == 3 else heaviest)])
        assert score(hyp, ref, top_k=top_k, **more).layers == score(short, ref, **more).layers


def tops(result):
    return {
        (name, label): row.f.top
        for name, layer in result.layers.items()
        for label, row in [("", layer), *layer.labels.items()]
        if row.counts.reference
    } | {name: x.averages.macro.f.top for name, x in result.layers.items() if x.averages}


@pytest.mark.parametrize(
    ("saved", "weights"),
    [*((name, [1, 2, 3, 4]) for name in LISTS), ("conll", [None] * 4), ("xml", [None] * 4)],
    indirect=["saved"],
)
def test_ranked_takes_the_first_entry_everywhere(saved, weights):
    lists = random_lists(Random(5), weights)
    hyp, ref = saved("hyp", lists), saved("ref", [own[2:3] for own in lists])
    first = saved("first", [own[:1] for own in lists])
    wanted, unranked, ranked = (
        tops(score(first, ref)),
        score(hyp, ref),
        score(hyp, ref, ranked=True),
    )
    assert tops(ranked) == wanted != tops(unranked)
    assert [x.f.expected for x in ranked.layers.values()] == [
        x.f.expected for x in unranked.layers.values()
    ]
    assert score(read(hyp, ranked=True), ref) == ranked
    assert tops(score(explain(hyp, ref, ranked=True).resolution("top"), ref)) == wanted
    written = resolve(hyp, hyp.with_stem("out"), ranked=True)
    assert {x.f.worst for x in score(written.output, first).layers.values() if x.labels} == {1}
    assert not [warning for warning in written.warnings if "tie" in warning]
    if not weights[0]:
        found = campaign({"a": hyp}, ref, ranked=True, order_by="top", resamples=10)
        assert tops(found.systems["a"]) == wanted
    assert unranked.notes == (() if weights[0] else (ORDER_NOT_USED,))
    assert not ranked.notes
    assert unranked.warnings == ranked.warnings


def test_the_choices_inside_an_entry_do_not_count_as_entries(write):
    entries = [("s", ["N|P", "N"], None), ("s", ["P", "P"], None), ("s", ["V", "V"], None)]
    hyp, ref = (write(x, LISTS["conllu"](own)) for x, own in (("h", entries), ("r", entries[1:2])))
    found = [score(hyp, ref, top_k=k, ranked=True).layers["upos"] for k in (1, 2)]
    assert [(x.f.top, x.f.best, x.counts.hypothesis) for x in found] == [(0, 0.5, 3), (0, 1, 4)]


CHOICES = {
    "cells": ("w\tV|N|A\n", "w\t{}\n", {"separator": "|", "input_format": "columns"}),
    "span cells": ("w\tB-V|B-N|B-A\n", "w\tB-{}\n", {}),
    "conllu": (conllu(["V|N|A"]), "1\tw0\t_\t{}\t_\t_\t0\troot\t_\t_\n\n", {"layers": "upos"}),
    "readings": ("^w/w<V>/w<N>/w<A>$\n", "^w/w<{}>$\n", {"layers": "pos"}),
    "marks": ("sentence,label,choice\ns,V,c\ns,N,c\ns,A,c\n", "sentence,label\ns,{}\n", {}),
    "rivals": (
        "sentence,label\ns,V\ns,N\ns,A\n",
        "sentence,label\ns,{}\n",
        {"compete": "sentence"},
    ),
    "a cell": ("sentence,label\ns,V|N|A\n", "sentence,label\ns,{}\n", {"separator": "|"}),
    "json": (
        json.dumps(
            {
                "text": "w",
                "spans": [{"start": 0, "end": 1, "label": x, "choice": "c"} for x in "VNA"],
            }
        ),
        '{{"text": "w", "spans": [{{"start": 0, "end": 1, "label": "{}"}}]}}\n',
        {},
    ),
}


@pytest.mark.parametrize("kind", CHOICES)
def test_every_kind_of_choice_is_ranked_as_written(kind, write):
    text, pattern, options = CHOICES[kind]
    hyp = write("hyp", text)
    for right, wanted in zip("VNA", [(1, 1), (0, 1), (0, 0)], strict=True):
        ref = write("ref", pattern.format(right))
        (layer,) = score(hyp, ref, ranked=True, top_k=2, **options).layers.values()
        assert (layer.f.top, layer.f.best) == wanted
    assert score(hyp, ref, **options).notes == ()
    assert score(hyp, ref, top_k=1, **options).notes == (NOTHING_TO_PRUNE_BY,)
    out = resolve(
        hyp,
        hyp.with_name("out"),
        ranked=True,
        **{k: x for k, x in options.items() if k != "layers"},
    ).output
    (layer,) = score(out, write("ref", pattern.format("V")), **options).layers.values()
    assert layer.f.worst == 1


def table(labels):
    return pd.DataFrame({"sentence": "s", "label": list(labels), "choice": "c"})


def of_files(files, right, **options):
    found = score(table(files[0]), table(right), alt_hyp=list(map(table, files[1:])), **options)
    return found.layers["item"]


def test_several_files_are_pruned_by_their_votes():
    assert [of_files("ABBCCC", x, top_k=2).f.best for x in "ABC"] == [0, 1, 1]
    assert [of_files("ABBCCC", x, threshold=0.5).f.best for x in "ABC"] == [0, 0, 1]


def test_ranked_files_are_the_entries_of_a_list():
    files = ["DA", "D", "BC", "B", "B"]
    assert of_files(files, "B").f.top == of_files(files, "D", ranked=True).f.top == 1
    for top_k, left in enumerate(["AD", "AD", "ABCD"], 1):
        found = of_files(files, "D", ranked=True, top_k=top_k)
        assert found == of_files(files[:top_k], "D", ranked=True)
        assert "".join(found.labels) == left
        assert found.labels["D"].f.top == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_top_of_ranked_files_is_the_first_pick_of_the_first(seed, tmp_path):
    random = Random(seed)
    hyp, ref, *others = (
        [*random_side(random, 3), [([("s2", "item", "A", 7, 8, "")], 1)]] for _ in range(4)
    )
    # An item that two choices give counts twice, and a written file holds it once.
    hyp = [
        [([(*x[:3], x[3] + 3 * n, x[4] + 3 * n, "") for x in items], w) for items, w in own]
        for n, own in enumerate(hyp)
    ]
    files, ref = [as_frame(x) for x in (hyp, *others)], as_frame([x[:1] for x in hyp + ref])
    wanted = tops(score(as_frame([own[:1] for own in hyp]), ref))
    found = explain(files[0], ref, alt_hyp=files[1:], ranked=True)
    assert tops(found.result) == pytest.approx(wanted)
    assert found.result.notes == (FILES_ARE_RANKED,)
    assert tops(score(found.resolution("top"), ref)) == wanted
    out = resolve(dict(zip("zyx", files, strict=True)), tmp_path / "out.csv", ranked=True).output
    assert tops(score(out, ref)) == wanted


def test_a_campaign_does_not_call_ranked_files_a_vote():
    systems = {"both": [table("A"), table("B")]}
    found = campaign(systems, table("A"), ranked=True, order_by="top", resamples=10)
    assert found.systems["both"].layers["item"].f.top == 1
    assert "It has no vote to test" in " ".join(str(found).split())


def test_the_reference_is_neither_pruned_nor_ranked():
    ref = table("AB").assign(weight=[1, 9])
    assert score(table("A"), ref, top_k=1).layers["item"].f.best == 1
    assert score(table("B"), ref, ranked=True, ref_alternatives="vote").layers["item"].f.top == 1


def test_the_statistics_of_label_sets_follow_the_pruning():
    hyp = [{"a": 0.7, "b": 0.2, "c": 0.1}, {"a": 0.5, "b": 0.5}]
    found = score_sets(hyp=hyp, ref=["c", "b"], mass=0.9).layers["item"].statistics
    assert (found["mean_set_size"], found["coverage"]) == (2, 0.5)


def test_python_lists_are_ranked_or_get_a_note():
    lists, ref = [["b", "a"], ("c", "a")], ["b", "c"]
    assert score_sets(hyp=lists, ref=ref, ranked=True).layers["item"].f.top == 1
    found = score_sets(hyp=lists, ref=ref)
    assert found.to_dict()["notes"] == [ORDER_NOT_USED]
    assert "order is not used" in " ".join(str(found).split())
    for unordered in ([{"a", "b"}, {"c"}], [["a", "a", "b"], ["c"]], [["a"], ["c"]]):
        assert not score_sets(hyp=unordered, ref=lists).notes


@pytest.mark.parametrize("hyp", [[{"a", "b"}], np.array([[1, 1]])])
def test_what_has_no_order_cannot_be_ranked(hyp):
    with pytest.raises(roughevalkit.RoughEvalError, match="order"):
        score_sets(hyp=hyp, ref=["a"], classes=["a", "b"], ranked=True)


def test_the_order_of_classes_is_no_ranking():
    found = score_sets(hyp=np.array([[0.2, 0.8]]), ref=["b"], classes=["a", "b"], ranked=True)
    assert found.layers["item"].f.top == 1


def test_explain_and_campaign_heed_the_pruning(corpora):
    hyp, ref = corpora / "table/hypothesis.csv", corpora / "table/reference.csv"
    wanted = score(hyp, ref, threshold=0.45).layers
    found = explain(hyp, ref, threshold=0.45)
    assert found.result.layers == wanted != score(hyp, ref).layers
    assert score(found.resolution("best"), ref).layers["item"].f.best == wanted["item"].f.best
    assert campaign({"a": hyp}, ref, threshold=0.45, resamples=10).systems["a"].layers == wanted


@pytest.mark.parametrize(
    "options",
    [
        *({"threshold": x} for x in (-0.1, 1.5, float("nan"), "0.1", True)),
        *({"top_k": x} for x in (0, 1.5, float("inf"))),
        *({"mass": x} for x in (0, 90)),
    ],
)
def test_a_bad_setting_is_refused(options):
    with pytest.raises(OptionError, match=f"{next(iter(options))} is .*; give a"):
        Options(**options)


def test_an_option_that_would_be_idle_is_refused(tmp_path):
    out = tmp_path / "out.csv"
    with pytest.raises(OptionError, match="takes no --threshold"):
        resolve(table("AB"), out, top_k=1)
    with pytest.raises(OptionError, match="--decide-at goes by weight"):
        resolve(table("AB"), out, ranked=True, decide_at=0.6)
    with pytest.raises(OptionError, match="ranked has no meaning"):
        roughevalkit.agree({"x": table("A"), "y": table("B")}, ranked=True)
