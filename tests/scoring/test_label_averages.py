"""Macro and weighted averages against seqeval, scikit-learn and a brute force."""

import json
import random
from dataclasses import astuple

import pytest
from oracle import as_frame, largest_matching, resolutions, restrict, spans_agree
from seqeval.metrics import classification_report
from sklearn.metrics import precision_recall_fscore_support

from roughevalkit import Result, campaign, score, score_sets, score_tags
from roughevalkit.render.campaign_tables import breakdowns
from roughevalkit.render.scores import score_report
from roughevalkit.scoring.engine import solve

KINDS, MEASURES = ("macro", "weighted"), ("precision", "recall", "f")


def figures(layer, kind, figure="top"):
    return [getattr(getattr(getattr(layer.averages, kind), name), figure) for name in MEASURES]


@pytest.mark.parametrize("strict", [None, "IOB2"])
def test_plain_tags_equal_seqeval(strict):
    from seqeval.scheme import IOB2

    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    for rng in map(random.Random, range(15)):
        hyp, ref = (
            [["B-A", *rng.choices(tags, k=4)] for _ in range(3)]
            for tags in (["O", "B-A", "I-A", "B-B", "I-X"], ["O", "I-A", "B-B", "I-B", "B-C"])
        )
        report = classification_report(ref, hyp, output_dict=True, zero_division=0, **mode)
        layer = score_tags(hyp=hyp, ref=ref, strict=strict).layers["span"]
        for kind in KINDS:
            wanted = [report[f"{kind} avg"][key] for key in ("precision", "recall", "f1-score")]
            assert getattr(layer.averages, kind).exact
            for figure in ("worst", "expected", "top", "best"):
                assert figures(layer, kind, figure) == pytest.approx(wanted, abs=1e-12)


def test_top_equals_scikit_learn_on_the_heaviest_labels():
    for rng in map(random.Random, range(20)):
        ref = rng.choices("ABC", k=8)
        hyp = [{label: rng.random() + 0.1 for label in "ABCDE"} | {"Z": 0.01} for _ in ref]
        picked = [max(own, key=own.get) for own in hyp]
        alpha, beta = rng.choice([(0.5, 1), (0.2, 2)])
        layer = score_sets(hyp=hyp, ref=ref, alpha=alpha).layers["item"]
        for kind in KINDS:
            *wanted, _ = precision_recall_fscore_support(
                ref, picked, average=kind, beta=beta, zero_division=0
            )
            assert figures(layer, kind) == pytest.approx(wanted, abs=1e-12)


def test_worst_counts_an_offered_label_and_best_leaves_it_out():
    layer = score_sets(hyp=["A", {"B": 2, "X": 1}], ref=["A", "B"]).layers["item"]
    macro = layer.averages.macro
    assert (macro.f.worst, macro.f.top, macro.f.best) == (1 / 3, 1, 1)
    assert not macro.exact
    assert not macro.expected_is_estimate
    unavoidable = score_sets(hyp=["A", "X", {"B", "X"}], ref=["A", "A", "B"]).layers["item"]
    assert unavoidable.averages.macro.precision.best == 2 / 3


def random_side(rng, choices):
    def items(size):
        starts = rng.choices(range(3), k=size)
        return {("s", "x", rng.choice("AABCD"), n, n + rng.randint(1, 2), "") for n in starts}

    certain = [[({item}, 1)] for item in items(rng.randint(1, 3))]
    return certain + [
        [(items(rng.randrange(3)), rng.randint(1, 3)) for _ in range(rng.randint(2, 3))]
        for _ in range(choices)
    ]


def label_counts(hyp, ref, match):
    def agree(one, other):
        return spans_agree(match, one[3:5], other[3:5])

    sides = ([[x for x in side if x[2] == label] for side in (hyp, ref)] for label in "ABCD")
    return [(largest_matching(own, other, agree), len(own), len(other)) for own, other in sides]


def averages_of(rows, kind):
    rows = [row for row in rows if any(row)]
    weights = [1 if kind == "macro" else r for _, _, r in rows]
    values = [(tp / (h or 1), tp / (r or 1), 2 * tp / (h + r)) for tp, h, r in rows]
    total = sum(weights) or 1
    return [sum(x[n] * w for x, w in zip(values, weights, strict=True)) / total for n in range(3)]


def outcomes(hyp, ref, options, top=False):
    """The counts by label of every resolution, with its chance."""
    rule = options["ref_alternatives"]
    refs = list(resolutions(restrict(ref, bool), top=rule == "vote"))
    for own, chance in resolutions(restrict(hyp, bool), top):
        answers = [(label_counts(own, other, options["match"]), share) for other, share in refs]
        if rule == "accept":
            by_label = zip(*(rows for rows, _ in answers), strict=True)
            answers = [([min(x, key=lambda n: (n[2] - 2 * n[0], -n[0])) for x in by_label], 1)]
        yield from ((rows, chance * share) for rows, share in answers)


def check_against_brute_force(seed):
    rng = random.Random(seed)
    hyp, ref = random_side(rng, rng.randrange(4)), random_side(rng, rng.randrange(3))
    options = {
        "match": rng.choice(["exact", "overlap"]),
        "ref_alternatives": rng.choice(["accept", "uncertain", "uncertain", "vote"]),
    }
    layer = score(as_frame(hyp), as_frame(ref), **options).layers["x"]
    every, heaviest = (list(outcomes(hyp, ref, options, top)) for top in (False, True))
    for kind in KINDS:
        average = getattr(layer.averages, kind)
        true = zip(*(averages_of(rows, kind) for rows, _ in every), strict=True)
        for name, values in zip(MEASURES, true, strict=True):
            worst, expected, top, best = astuple(getattr(average, name))
            assert worst - 1e-12 <= min(values) <= max(values) <= best + 1e-12, seed
            assert not average.exact or worst == best, seed
            assert average.expected_is_estimate or worst <= expected <= best, seed
            assert average.expected_is_estimate or worst <= top <= best, seed
        for figure, found in {"expected": every, "top": heaviest}.items():
            means = [[sum(x[k][n] * p for x, p in found) for n in range(3)] for k in range(4)]
            wanted = pytest.approx(averages_of(means, kind), abs=1e-9)
            assert average.expected_is_estimate or figures(layer, kind, figure) == wanted, seed
    return layer.averages.macro


def test_the_bounds_hold_every_resolution_and_the_means_are_right():
    found = list(map(check_against_brute_force, range(40)))
    assert {own.exact for own in found} == {True, False}


def test_they_hold_where_the_rows_have_outer_bounds(monkeypatch):
    monkeypatch.setattr(solve, "MOST_RESOLUTIONS", 1)
    found = list(map(check_against_brute_force, range(100, 125)))
    assert any(own.expected_is_estimate for own in found)


def test_a_saved_result_without_averages_gets_them_only_if_its_rows_tell():
    for hyp, is_derived in ((["A", "B", "X"], True), (["A", "B", {"A", "X"}], False)):
        result = score_sets(hyp=hyp, ref=["A", "A", "B"])
        data = json.loads(json.dumps(result.to_dict()))
        assert Result.from_dict(data) == result
        del data["layers"]["item"]["averages"]
        opened = Result.from_dict(data)
        wanted = result.layers["item"].averages if is_derived else None
        assert opened.layers["item"].averages == wanted
        assert ("macro_f1" in opened.to_metrics()) == is_derived


def test_no_label_rows_give_no_averages():
    assert score_sets(hyp=["A"], ref=["A"], unlabelled=True).layers["item"].averages is None


def test_wnut_equals_seqeval(shared):
    for case in json.loads((shared / "data/expected.json").read_text())["averages"]:
        layer = score(shared / "data" / case["hyp"], shared / "data" / case["ref"]).layers["span"]
        for kind in KINDS:
            assert figures(layer, kind) == pytest.approx(
                list(map(case[kind].get, MEASURES)), abs=1e-9
            )


@pytest.mark.parametrize("output_format", ["terminal", "markdown", "latex", "csv", "json"])
def test_every_output_shows_them_with_the_labels(output_format):
    result = score_sets(hyp=["A", {"B": 2, "X": 1}], ref=["A", "B"])
    text = score_report(result, ["label"]).text(output_format)
    is_data = output_format in ("csv", "json")
    assert all(word in text for word in ("macro", "weighted", str(1 / 3) if is_data else "33.33"))
    assert is_data or "outer bounds" in text


def test_a_campaign_shows_them_beside_the_labels(corpora):
    hyp, ref = (corpora / f"french/{name}.xml" for name in ("cautious", "reference"))
    found = campaign([hyp], ref, resamples=1)
    table = breakdowns(found, "label")[0]
    macro = found.scores("cautious").averages.macro.f
    cell = dict(zip(table.headers, table.rows[-1], strict=True))["macro avg"]
    assert cell == f"{100 * macro.worst:.2f}-{100 * macro.best:.2f}*"
    assert "outer bounds" in table.title
