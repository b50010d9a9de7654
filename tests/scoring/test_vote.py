"""`--ref-alternatives vote`, and the resolution `top`."""

import json
from collections import Counter
from random import Random

import pandas as pd
import pytest
from oracle import as_frame, assert_agrees, brute_force, restrict

import roughevalkit
from roughevalkit import Result, campaign, explain, read, score

VOTE = {"ref_alternatives": "vote"}


def random_side(random, choices=3):
    def items(sentence):
        starts = random.sample(range(3), random.randint(0, 2))
        return [
            (sentence, "item", random.choice("AB"), n, n + random.randint(1, 2), "") for n in starts
        ]

    side = [[([("s1", "item", "A", 7, 8, "")], 1)]]
    for sentence in random.choices(["s1", "s2"], k=choices):
        offered = [items(sentence) for _ in range(random.randint(1, 3))]
        side.append([(random.choice(offered), random.randint(1, 2)) for _ in range(4)])
    return side


def voted(side):
    fused = restrict(side, lambda _: True)
    return [[(list(x), 1) for x in own if own[x] == max(own.values())] for own in fused]


@pytest.mark.parametrize("seed", range(15))
def test_a_vote_scores_as_the_brute_force_does_in_the_layer_and_each_label(seed):
    random = Random(seed)
    hyp, ref, match = (
        random_side(random, 2),
        random_side(random),
        random.choice(["exact", "overlap"]),
    )
    found = score(as_frame(hyp), as_frame(ref), match=match, **VOTE).to_dict()["layers"]["item"]
    rules = {"match": match, "ref_alternatives": "uncertain"}
    assert_agrees(found, brute_force(hyp, voted(ref), lambda _: True, **rules))
    for label, row in found["labels"].items():
        assert_agrees(row, brute_force(hyp, voted(ref), lambda x, own=label: x[2] == own, **rules))


def labels(*own):
    return pd.DataFrame({"sentence": range(len(own)), "label": own})


def ratings(*by_item):
    rows = [(n, who, label) for n, own in enumerate(by_item) for who, label in enumerate(own)]
    return pd.DataFrame(rows, columns=["sentence", "annotator", "label"])


def test_a_label_that_wins_without_a_majority_wins_in_every_job():
    """In the row of A alone, "nothing" would outvote A by three to two."""
    hyp, ref = labels("A", "B"), ratings("AABCD", "AAABB")
    result = score(hyp, ref, **VOTE)
    layer = result.layers["item"]
    assert (layer.f.worst, layer.f.best, layer.reference_choices) == (0.5, 0.5, 0)
    assert {name: own.counts.reference for name, own in layer.labels.items()} == {"A": 2, "B": 0}
    assert layer.statistics["coverage"] == 0.5
    items = explain(hyp, ref, **VOTE).items
    assert sorted(zip(items.status, items.label, strict=True)) == [
        ("matched", "A"),
        ("missed", "A"),
        ("wrong", "B"),
    ]
    assert campaign({"own": hyp}, ref, resamples=5, **VOTE).scores("own") == layer
    assert Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result


def test_a_tie_stays_open_unless_weights_break_it():
    hyp, ref = labels("A"), ratings("AABBC")
    result = score(hyp, ref, **VOTE)
    assert vars(result.layers["item"].f) == {"worst": 0, "expected": 0.5, "top": 0.5, "best": 1}
    assert "ties of its vote" in str(result)
    assert score(hyp, ref, alt_weights=[1, 1, 1, 1, 3], **VOTE).layers["item"].f.best == 0
    assert (
        score(hyp, ref, alt_weights=[0.1, 0.2, 0.15, 0.15, 0.1], **VOTE).layers["item"].f.top == 0.5
    )


def test_only_the_reference_is_split_however_it_is_given(write):
    table = ratings("AAB", "BBA")
    path = write("ref/part.csv", table.to_csv(index=False))
    own = write("hyp/part.csv", labels("A", "B").to_csv(index=False))
    named = read(table.rename(columns={"annotator": "who"}), annotators="who")
    for hyp, ref in [(own, path), (own, read(path)), (own, named), (own.parent, path.parent)]:
        assert score(hyp, ref, **VOTE).layers["item"].f.worst == 1
    result = score(table, labels("A", "B"), **VOTE)
    assert any("ordinary attribute" in warning for warning in result.warnings)


def test_the_functions_for_lists_take_the_vote():
    found = roughevalkit.score_sets(hyp=["A", "B"], ref=[["A", "A", "B"], {"A": 2, "B": 1}], **VOTE)
    assert (found.layers["item"].f.worst, found.layers["item"].f.best) == (0.5, 0.5)
    tied = roughevalkit.score_tags(hyp=[["N", "V"]], ref=[["N", {"N", "V"}]], **VOTE)
    assert (tied.layers["tag"].f.worst, tied.layers["tag"].f.best) == (0.5, 1)


def test_the_gold_of_bluebirds_against_its_workers(shared):
    folder = shared / "data/projects"
    expected = json.loads((folder / "expected.json").read_text())
    cases = (own for part in expected.values() if isinstance(part, list) for own in part)
    (vote,) = (own["vote_against_gold"] for own in cases if "vote_against_gold" in own)
    files = folder / "ratings/bluebirds-gold.csv", folder / "ratings/bluebirds-long.csv"
    names = {"image": "sentence", "worker": "annotator", "answer": "label"}

    def f(**options):
        return score(*files, rename=names, **options).layers["item"].f

    assert list(vars(f(**VOTE)).values()) == pytest.approx([vote] * 4, abs=1e-12)
    assert f(annotators="annotator").worst == 1
    assert round(f(annotators="annotator", ref_alternatives="uncertain").expected, 3) == 0.636


def kept(resolution):
    rows = resolution.items("item")
    return Counter(zip(rows.sentence, rows.label, rows.start, rows.end, strict=True))


@pytest.mark.parametrize("seed", range(8))
def test_top_takes_the_first_written_of_the_heaviest(seed):
    random = Random(seed)
    hyp = [[x for x in own if x[0]] for own in random_side(random)]
    hyp = [own for own in hyp if own]
    # Each choice has the same names for its alternatives, in another order.
    frame = as_frame(hyp)
    names = {choice: random.sample("wxyz", 4) for choice in frame.choice.unique()}
    marks = zip(frame.choice, frame.alternative, strict=True)
    frame["alternative"] = [names[choice][int(name[1])] for choice, name in marks]
    picks = (max(own, key=own.get) for own in restrict(hyp, lambda _: True))
    wanted = Counter((x[0], *x[2:5]) for pick in picks for x in pick)
    plain = as_frame(random_side(random, 0))
    assert kept(explain(frame, plain).resolution("top")) == wanted
    for how in ("accept", "vote"):
        assert (
            kept(explain(plain, frame, ref_alternatives=how).resolution("top", "reference"))
            == wanted
        )


@pytest.mark.parametrize(
    ("files", "weights", "wanted"),
    [
        (["B", "A"], (), "B"),
        (["C", "B", "A", "A", "B"], (), "B"),
        (["C", "A", "A"], (), "A"),
        (["C", "A", "A"], (0.3, 0.1, 0.2), "C"),
    ],
)
def test_a_tie_among_files_goes_to_the_first(files, weights, wanted):
    first, *others = map(labels, files)
    found = explain(first, labels("A"), alt_hyp=others, alt_weights=weights, separator="|")
    assert found.resolution("top").items().label.tolist() == [wanted]


@pytest.mark.parametrize(
    ("text", "layer", "wanted"),
    [
        # A cell of a columns file is a set, whose tags are read in sorted order.
        ("a N\nb V|N\nc N|V\n", "tag", ["N", "N", "N"]),
        ("sentence,label\n1,N\n2,V|N\n3,N|V\n", "item", ["N", "V", "N"]),
        ("^a/a<n>$ ^b/b<v>/b<n>$ ^c/c<n>/c<v>$\n", "pos", ["n", "v", "n"]),
    ],
)
def test_a_tie_within_a_cell_goes_to_the_first_read(write, text, layer, wanted):
    path = write("own.txt", text)
    found = explain(path, path, separator="|").resolution("top")
    assert found.items(layer).label.tolist() == wanted


def test_top_needs_no_exact_bounds():
    def span(label, start):
        return [("s", "item", label, start, start + 4, "")]

    hyp = [[(span("A", 2 * n), 2), (span("B", 2 * n), 1)] for n in range(40)]
    ref = [[(span(label, 2 * n + 1), 1)] for n in range(0, 40) for label in "AB"]
    found = explain(as_frame(hyp), as_frame(ref), match="overlap")
    with pytest.raises(roughevalkit.RoughEvalError, match="outer bounds"):
        found.resolution("best")
    assert found.resolution("top").items().label.tolist() == ["A"] * 40
