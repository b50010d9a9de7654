"""The walk against a listing of all sequences."""

import json
from collections import Counter
from itertools import chain, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from seeds import seeds
from seqeval import metrics
from seqeval import scheme as seqeval_schemes
from tag_sequences import (
    MEASURES,
    assert_same,
    brute_force,
    decoded,
    figures_of,
    random_case,
    tags_of,
    weighted_file,
)

from roughevalkit import score, score_tags
from roughevalkit.formats.columns import notation, spans
from roughevalkit.formats.columns.schemes import SCHEMES
from roughevalkit.lattices import corners

SEEDS = seeds(1)
MERGED = {"A": "X", "B": "X", "D": "O"}


def layer(hyp, ref, **options):
    return score_tags(hyp=hyp, ref=ref, notation="prefix", **options).layers["span"]


def assert_ranges(found, expected):
    for name in MEASURES:
        assert vars(getattr(found, name)) == pytest.approx(expected[name], abs=1e-9)


def test_the_recorded_cases():
    lines = Path(__file__).with_name("cases.jsonl").read_text().splitlines()
    assert len(lines) == 80
    for case in map(json.loads, lines):
        assert_ranges(layer(case["hyp"], case["ref"]), case["expected"])


def test_the_votes_of_the_wnut_submissions(shared):
    def tags(path):
        blocks = path.read_text().replace("\r", "").replace("\n\t\n", "\n\n").strip().split("\n\n")
        return [[line.split()[-1] for line in block.splitlines()] for block in blocks]

    folder = shared / "data/wnut17"
    teams = [
        tags(x) for x in folder.glob("*.conll") if x.stem not in ("gold", "crowd-alternatives")
    ]
    hyp = [[Counter(x) for x in zip(*own, strict=True)] for own in zip(*teams, strict=True)]
    for row in json.loads((shared / "data/expected.json").read_text())["weighted_tags"]["rows"]:
        assert_ranges(layer(hyp, tags(folder / "gold.conll"), threshold=row["threshold"]), row)


@pytest.mark.parametrize("is_strict", [False, True])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_all_sequences(scheme, is_strict):
    variants = [("AB", {}), ("ABCD", {"label_map": MERGED}), ("ABC", {"unlabelled": True})]
    for seed, (types, options) in product(SEEDS, variants):
        hyp, ref = random_case(Random(f"{scheme} {seed}"), scheme, types=types)
        options = options | {"strict": scheme if is_strict else None}
        wanted = decoded(ref, strict=options["strict"], label_map=options.get("label_map", {}))
        found = layer(hyp, ref, **options)
        assert found.exact
        assert_same(figures_of(found), brute_force(hyp, wanted, **options))


@pytest.mark.parametrize("rule", ["repair", "strict", "other letters"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_well_formed_sequences_score_the_same_walked_as_written_out(scheme, rule, monkeypatch):
    monkeypatch.setattr(notation, "likeliest_scheme", lambda *_: SCHEMES[scheme])

    def scored(is_long):
        monkeypatch.setattr(
            spans, "_are_long", lambda runs, _: np.array([*map(is_long, runs)], bool)
        )
        result = score_tags(hyp=sets, ref=ref, strict=scheme if rule == "strict" else None)
        return figures_of(result.layers["span"]), result.warnings

    for seed in SEEDS:
        letters = "IOBES" if rule == "other letters" else scheme
        hyp, ref = random_case(Random(f"{scheme} {seed}"), letters, sentences=6, longest=6, most=4)
        sets = [list(map(set, cells)) for cells in hyp]
        expected, warnings = scored(lambda run: False)
        if rule != "other letters":
            found, _ = scored(lambda run: run.sequences > 1 and not run.is_ill_formed)
            # A written label's `top` is its own heaviest alternative, though the layer's all tie.
            assert_same(found, expected, but=("top",))
        # Where two sequences have the same spans, a walk weighs both, and a listing only one.
        for row, name in product(expected.values(), product(MEASURES, ("top", "expected"))):
            del row[" ".join(name)]
        found, own_warnings = scored(lambda run: run.sequences > 1)
        assert_same(found, expected)
        assert own_warnings == warnings


def brackets(size, found):
    opened = [sorted((x for x in found if x[0] == n), key=lambda x: -x[1]) for n in range(size)]
    closed = Counter(x[1] - 1 for x in found)
    cells = (
        "".join(f"({x[2]}" for x in own) + "*" + ")" * closed[n] for n, own in enumerate(opened)
    )
    return "".join(f"w {cell}\n" for cell in cells)


@pytest.mark.parametrize("unlabelled", [False, True])
def test_a_reference_whose_spans_nest(write, unlabelled):
    for seed in range(2 * len(SEEDS)):
        rng = Random(seed)
        hyp = [[{x: rng.randint(1, 3) for x in rng.sample(tags_of("IOB2"), 3)} for _ in range(6)]]
        wanted = {(0, 6, "A")}
        for _ in range(8):
            a, b = sorted(rng.sample(range(7), 2))
            if not any(a < c < b < d or c < a < d < b for c, d, _ in wanted):
                wanted.add((a, b, rng.choice("AB")))
        paths = write("hyp", weighted_file(hyp)), write("ref", brackets(6, wanted))
        found = score(*paths, weighted=True, unlabelled=unlabelled).layers["span"]
        assert_same(figures_of(found), brute_force(hyp, [wanted], unlabelled))


@pytest.mark.parametrize("scheme", ["IOB1", "IOB2", "IOE1", "IOE2", "IOBES", "BILOU"])
def test_top_is_what_seqeval_gives_for_the_argmax(scheme):
    rng, tags = np.random.default_rng(0), np.array(tags_of(scheme))
    ids = rng.integers(len(tags), size=(20, 12))
    chances = rng.random((20, 12, len(tags))) + 0.6 * np.eye(len(tags))[ids]
    chances /= chances.sum(axis=-1, keepdims=True)
    ref, argmax = tags[ids].tolist(), tags[chances.argmax(axis=-1)].tolist()
    modes = {scheme: {"mode": "strict", "scheme": getattr(seqeval_schemes, scheme)}}
    for strict, mode in (modes | ({} if scheme == "BILOU" else {None: {}})).items():
        found = layer(chances, ref, classes=tags.tolist(), strict=strict)
        report = metrics.classification_report(ref, argmax, output_dict=True, **mode)
        rows = {"micro avg": found, "macro avg": found.averages.macro, **found.labels}
        for name, row in rows.items():
            assert row.f.top == pytest.approx(report[name]["f1-score"], abs=1e-12)


def test_bounds_nest_as_the_threshold_falls():
    hyp, ref = random_case(Random(0), "IOB2", 30, 15, 5, weights=range(1, 1000))
    ranges = [layer(hyp, ref, threshold=x).f for x in (1, 0.4, 0.3, 0.2, 0.1, 0)]
    assert [x.worst for x in ranges] == sorted({x.worst for x in ranges}, reverse=True)
    assert [x.best for x in ranges] == sorted({x.best for x in ranges})
    assert len({x.top for x in ranges}) == 1


def test_a_long_run_is_the_sum_of_its_stretches():
    """The faint tags of type C tie the stretches into one run, and bear on no span of type B."""
    hyp, ref = random_case(Random(1), "IOB2", 100, 8, 4)
    hyp = [[{"B-A": 1, "I-C": 1e-45}, *cells, {"O": 1, "B-C": 1e-45}] for cells in hyp]
    ref = [["B-A", *tags, "O"] for tags in ref]
    whole = layer([list(chain(*hyp))], [list(chain(*ref))])
    apart = layer(hyp, ref)
    assert whole.f.expected == pytest.approx(apart.f.expected, abs=1e-12)
    assert vars(whole.labels["B"].f) == pytest.approx(vars(apart.labels["B"].f))
    assert (whole.f.best, whole.f.top) == pytest.approx((apart.f.best, apart.f.top))


def test_tiny_chances_stay_possible():
    hyp = [[{"O": 1, "B-A": 1e-45}, *[{"O": 1, "I-A": 1e-45}] * 300]]
    found = layer(hyp, [["B-A", *["I-A"] * 300]])
    assert (found.f.top, found.f.best, found.counts.hypothesis) == (0, 1, 301 * 302 // 2)


def test_well_formed_sequences_may_be_a_share_too_small_for_a_float():
    """Spans of one or two tokens. Far from the ends, a share 1/sqrt(5) has a span to itself."""
    size = 2000
    cell = {f"{role}-A" for role in "BES"}
    found = layer([[cell] * size], [["S-A"] * size], strict="IOBES")
    assert (found.f.worst, found.f.best, found.exact) == (0, 1, True)
    assert found.recall.expected == pytest.approx(5**-0.5, abs=1e-3)


def test_counts_too_large_for_floats_are_walked_as_integers(monkeypatch):
    hyp, ref = random_case(Random(2), "IOB2", 5, 8, 3)
    expected = figures_of(layer(hyp, ref))
    monkeypatch.setattr(corners, "_EXACT_UP_TO", {})
    assert figures_of(layer(hyp, ref)) == expected
