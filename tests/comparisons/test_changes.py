"""Fixed, broken and wrong items, against a listing of all largest matchings."""

import itertools
import json
import os
import random
from collections import Counter

import pandas as pd
import pytest
from oracle import as_frame, classes, restrict, spans_agree

import roughevalkit
from roughevalkit import InputError, OptionError
from roughevalkit.comparisons import KINDS
from roughevalkit.scoring import blocks

SEEDS = range(int(os.environ.get("ROUGHEVALKIT_SEEDS", 12)))
QUICK = {"resamples": 5, "test": "one-sided"}


def counts(own):
    return tuple(getattr(own, kind) for kind in KINDS)


def table(*rows, header="sentence,label,start,end"):
    return pd.DataFrame([row.split(",") for row in rows], columns=header.split(","))


def random_side(rng, is_open, sentences):
    def item(sentence):
        start = rng.randrange(5)
        return sentence, "item", rng.choice("AAAB"), start, start + rng.randint(1, 3), "x"

    side = [[([item("s0")], 1)]]
    for sentence in sentences:
        for _ in range(rng.randint(1, 3)):
            several = is_open and rng.random() < 0.4
            side.append([([item(sentence)], 1) for _ in range(1 + several)])
    return side


def pooled(side):
    return [item for items, _, _ in classes(restrict(side, bool)) for item in items]


def largest_matchings(hyp, ref, rule):
    """For each, the reference items that it finds, and the hypothesis items that it leaves."""

    def matchings(n, free):
        if n == len(hyp):
            yield ()
            return
        yield from matchings(n + 1, free)
        for r in free:
            if hyp[n][:3] == ref[r][:3] and spans_agree(rule, hyp[n][3:5], ref[r][3:5]):
                yield from (((n, r), *rest) for rest in matchings(n + 1, free - {r}))

    every = list(matchings(0, frozenset(range(len(ref)))))
    return [
        (Counter(ref[r] for _, r in own), Counter(hyp) - Counter(hyp[h] for h, _ in own))
        for own in every
        if len(own) == max(map(len, every))
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_matchings_differ_least(seed, monkeypatch):
    rng = random.Random(seed)
    rule = rng.choice(["exact", "overlap", "overlap", "fuzzy", "include"])
    if seed % 2:
        monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 3)
        monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 0)
    names = [f"s{n}" for n in range(8)]
    ref = random_side(rng, seed % 3 == 0, names[:6])
    # Both have sentences that the reference lacks, and in another order.
    old, new = (random_side(rng, seed % 4 == 0, own) for own in (names, names[::-1]))
    new += rng.sample(old, 6)
    found = roughevalkit.compare(
        *map(as_frame, (old, new, ref)), match=rule, ref_alternatives="uncertain", **QUICK
    )
    least = Counter()
    for name in names:
        *hyps, right = ([x for x in pooled(side) if x[0] == name] for side in (old, new, ref))
        pairs = itertools.product(*(largest_matchings(hyp, right, rule) for hyp in hyps))
        ways = [
            [own.total() for own in (a[0] - b[0], b[0] - a[0], b[1] - a[1], a[1] - b[1])]
            for a, b in pairs
        ]
        least.update(dict(zip(KINDS, min(ways), strict=True)))
    layer = found.layers["item"]
    assert counts(layer) == tuple(least[kind] for kind in KINDS)
    assert Counter(own.kind for own in found.changes()) == +least
    assert tuple(map(sum, zip(*map(counts, layer.labels.values()), strict=True))) == counts(layer)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_fixed_less_broken_is_the_change_in_matches(seed):
    rng = random.Random(seed)
    options = {
        "match": rng.choice(["exact", "overlap", "barycenter"]),
        "ref_alternatives": rng.choice(["accept", "accept", "vote", "uncertain"]),
        "unlabelled": rng.random() < 0.3,
    }
    old, new, ref, other = (as_frame(random_side(rng, True, "abcd")) for _ in range(4))
    options["alt_ref"] = [other] * (seed % 4 == 0)
    layer = roughevalkit.compare(old, new, ref, **options, **QUICK).layers["item"]
    before, after = (
        roughevalkit.score(x, ref, **options).layers["item"].counts for x in (old, new)
    )
    assert (layer.old_matched, layer.new_matched) == (before.matched, after.matched)
    assert layer.fixed - layer.broken == after.matched - before.matched
    wrong = [own.hypothesis - own.matched for own in (before, after)]
    assert layer.wrong_added - layer.wrong_removed == wrong[1] - wrong[0]


def test_a_span_that_could_match_either_item_changes_nothing():
    ref, wide = table("1,A,0,1", "1,A,2,3"), table("1,A,0,3")
    for narrow in (table("1,A,0,1"), table("1,A,2,3")):
        found = roughevalkit.compare(narrow, wide, ref, match="overlap", **QUICK)
        assert counts(found.layers["item"]) == (0, 0, 0, 0)


@pytest.mark.parametrize(("kind", "changed"), [("accept", 0), ("uncertain", 1)])
def test_another_acceptable_answer_breaks_nothing(kind, changed):
    ref = table("1,A,0,1,c", "1,B,3,4,c", header="sentence,label,start,end,choice")
    found = roughevalkit.compare(
        table("1,A,0,1"), table("1,B,3,4"), ref, ref_alternatives=kind, **QUICK
    )
    assert counts(found.layers["item"]) == (changed, changed, 0, 0)


def test_a_gain_elsewhere_in_one_choice_hides_no_loss():
    rows = "1,A,0,1,c,x", "1,A,2,3,c,x", "1,B,0,1,c,y", "1,B,2,3,c,y"
    ref = table(*rows, header="sentence,label,start,end,choice,alternative")
    found = roughevalkit.compare(table("1,A,0,1"), table("1,B,2,3"), ref, **QUICK)
    assert counts(found.layers["item"]) == (1, 1, 0, 0)


def test_each_change_is_in_its_sentence():
    tokens = [["Ann", "left", "New", "York"], ["So", "did", "Bo"]]
    ref = [["B-PER", "O", "B-LOC", "I-LOC"], ["O", "O", "B-PER"]]
    old = [["B-PER", "O", "O", "B-LOC"], ["O", "O", "B-PER"]]
    new = [["B-ORG", "O", "B-LOC", "I-LOC"], ["B-PER", "O", "B-PER"]]
    found = roughevalkit.compare(old, new, ref, tokens=tokens, **QUICK)
    columns = ["kind", "item", "sentence", "reference_says", "old_says", "new_says", "repeat"]
    assert found.to_frame("item")[columns].values.tolist() == [
        ["broken", "PER [Ann]", "1", "PER [Ann]", "PER [Ann]", "ORG [Ann]", False],
        ["fixed", "LOC [New York]", "1", "LOC [New York]", "LOC [York]", "LOC [New York]", False],
        ["wrong_added", "ORG [Ann]", "1", "PER [Ann]", "PER [Ann]", "ORG [Ann]", True],
        ["wrong_added", "PER [So]", "2", "(nothing)", "(nothing)", "PER [So]", False],
        [
            "wrong_removed",
            "LOC [York]",
            "1",
            "LOC [New York]",
            "LOC [York]",
            "LOC [New York]",
            True,
        ],
    ]
    (only,) = found.changes("span", "wrong_added", most=1, repeats=False)
    assert (only.excerpt.passage, only.excerpt.start, only.excerpt.end) == ("So did Bo", 0, 2)
    assert {x: counts(own) for x, own in found.layers["span"].labels.items()} == {
        "LOC": (0, 1, 0, 1),
        "ORG": (0, 0, 1, 0),
        "PER": (1, 0, 1, 0),
    }


def conllu(*words):
    rows = (own.split() for own in words)
    lines = (
        f"{n}\t{w}\t{w}\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, t, h, r) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


def test_the_systems_may_cut_words_differently(write):
    ref = write("ref.conllu", conllu("I PRON 3 nsubj", "cannot AUX 3 aux", "go VERB 0 root"))
    old, same, other = (
        write(f"{n}.conllu", conllu(*first, f"{a} AUX 4 aux", f"{b} PART 4 aux", "go X 0 root"))
        for n, (first, a, b) in enumerate(
            [
                (["I PRON 4 nsubj"], "can", "not"),
                (["I X 4 obj"], "can", "not"),
                (["I PRON 4 nsubj"], "cann", "ot"),
            ]
        )
    )

    def changed(new):
        found = roughevalkit.compare(old, new, ref, layers="upos", **QUICK)
        return [f"{own.kind} {own.item}" for own in found.changes()]

    assert changed(same) == ["broken PRON [I]", "wrong_added X [I]"]
    assert changed(other) == [
        *("wrong_added AUX [cann]", "wrong_added PART [ot]"),
        *("wrong_removed AUX [can]", "wrong_removed PART [not]"),
    ]
    assert changed(ref)[:2] == ["fixed AUX [cannot]", "fixed VERB [go]"]


def test_a_softmax_is_taken_at_its_top_pick():
    def softmax(*tags):
        return [[{x: 0.6 if x == tag else 0.1 for x in ("O", "B-A", "I-A", "B-B")} for tag in tags]]

    rest = ["O"] * 12
    ref = [["B-A", "I-A", "O", "B-B", *rest]]
    old, new = softmax("B-A", "I-A", "O", "O", *rest), softmax("B-A", "O", "O", "B-B", *rest)
    found = roughevalkit.compare(old, new, ref, **QUICK)
    layer = found.layers["span"]
    assert (layer.order_by, layer.items, counts(layer)) == ("top", "top", (1, 1, 1, 0))
    assert (layer.old, layer.new, found.warnings[:-1]) == (pytest.approx(2 / 3), 0.5, ())
    assert "by their top pick" in " ".join(str(found).split())

    # Pooled, the run is too long to list. What it matches is known all the same.
    found = roughevalkit.compare([["O"] * 16], new, ref, order_by="pooled", **QUICK)
    assert counts(found.layers["span"]) == (0, 2, 0, 0)
    assert [own.label for own in found.changes()] == ["A", "B"]
    assert "wrong items added and removed are not counted in 1" in "".join(found.warnings)


@pytest.mark.parametrize(
    ("options", "order_by", "expected"),
    [
        ({}, "pooled", (0, 0, 0, 1)),
        ({"ranked": True}, "top", (1, 0, 1, 0)),
        ({"ranked": True, "order_by": "pooled"}, "pooled", (0, 0, 0, 1)),
        ({"order_by": "bounds"}, "bounds", (0, 0, 0, 1)),
    ],
)
def test_open_choices_are_pooled_unless_ranked(options, order_by, expected):
    old, new = [["cat", "dog", "fox"]], [["dog", "cat"]]
    found = roughevalkit.compare(old, new, ["cat"], read_as="sets", **options, **QUICK)
    (layer,) = found.layers.values()
    assert (layer.order_by, counts(layer)) == (order_by, expected)


def test_an_unweighted_list_is_not_weighted_by_its_repeats(corpora):
    for hyp, ref in (
        ("readings/analyser.txt", "readings/reference.txt"),
        ("entities/alternatives.conll", "entities/reference.conll"),
    ):
        assert roughevalkit.score(corpora / hyp, corpora / ref).weighted_layers == ()


def test_folders(write, tmp_path):
    for name, text in {
        "ref/a": "x B-A\n", "old/a": "x B-A\n", "new/a": "x O\n",
        "ref/b": "y B-A\n", "new/b": "y B-A\n",
    }.items():  # fmt: skip
        write(f"{name}.conll", text)
    folders = [tmp_path / name for name in ("old", "new", "ref")]
    for missing, verdict in (("count", "equal"), ("skip", "coverage")):
        found = roughevalkit.compare(*folders, missing=missing, measure="recall", **QUICK)
        assert [(own.kind, own.excerpt.file) for own in found.changes()] == [
            ("broken", "a.conll"),
            ("fixed", "b.conll"),
        ]
        assert found.layers["span"].verdict == verdict


def test_a_lost_layer_is_an_error_and_not_a_pass_on_another(write):
    ref = write("ref.conllu", conllu("I PRON 2 nsubj", "go VERB 0 root"))
    tags = write("tags.conllu", conllu("I X _ _", "go VERB _ _"))
    with pytest.raises(InputError, match=r"tags\.conllu: has no layer 'las' to compare"):
        roughevalkit.compare(ref, tags, ref)
    found = roughevalkit.compare(tags, tags, ref, **QUICK)
    assert found.main_layers == ("upos",)
    assert "neither system has its layer 'las'" in "".join(found.warnings)
    with pytest.raises(OptionError, match="layer is 'lass'; the reference has"):
        roughevalkit.compare(ref, ref, ref, layers="lass")


def test_a_system_that_cannot_be_read_is_an_error():
    with pytest.raises(InputError, match=r"^new"):
        roughevalkit.compare([["O", "B-A"]], [["O"]], [["O", "B-A"]])


def test_public_values(shared):
    for case in json.loads((shared / "data/expected.json").read_text())["compare"]:
        files = (shared / "data" / case[name] for name in ("old", "new", "ref"))
        layer = roughevalkit.compare(*files, layers=case["layer"], **QUICK).layers[case["layer"]]
        assert (layer.fixed, layer.broken) == (case["fixed"], case["broken"])


def test_a_wrong_span_over_words_that_the_reference_lacks_is_the_same_in_both(write):
    start, rest = "Ann B-PER\nleft O\n", "for O\nRome B-LOC\ntoday O\n\nSo O\ndid O\nBo B-PER\n"
    added = start + "Xyzzy B-LOC\n"
    ref, old = write("ref.conll", start + rest), write("old.conll", added + rest)
    longer = added + rest.replace("did O\n", "did O\nQq O\n")
    found = roughevalkit.compare(old, write("new.conll", longer), ref, **QUICK)
    assert (found.results["old"].layers["span"].counts.hypothesis, found.changes()) == (4, [])
    found = roughevalkit.compare(old, write("new.conll", longer.replace("Xy", "Wy")), ref, **QUICK)
    assert [own.item for own in found.changes()] == ["LOC [Wyzzy]", "LOC [Xyzzy]"]


def test_a_root_does_not_stretch_its_passage_to_the_start_of_the_file(write):
    first = conllu("Yes INTJ 0 root")
    ref = write("ref.conllu", first + conllu("I PRON 2 nsubj", "go VERB 0 root"))
    new = write("new.conllu", first + conllu("I PRON 0 root", "go VERB 1 acl"))
    found = roughevalkit.compare(ref, new, ref, layers="las", **QUICK)
    assert {own.excerpt.passage for own in found.changes()} == {"I go"}
