"""Inputs with far too many resolutions to list."""

import random
from dataclasses import asdict
from math import comb

import pytest
from oracle import as_frame, assert_agrees, brute_force

from roughevalkit import Range, score
from roughevalkit.scoring.engine import closest, graph, solve


def item(label, start, length=1, sentence="s"):
    return sentence, "x", label, start, start + length, "-"


def certain(items):
    return [[({own}, 1)] for own in items]


def parse(labels):
    return {item(label, word) for word, label in enumerate(labels)}


def word_by_word(offers):
    return [[({item(label, word)}, 1) for label in labels] for word, labels in enumerate(offers)]


def scored(hyp, ref, **options):
    return score(as_frame(hyp), as_frame(ref), **options).layers["x"]


def figures(hyp, ref, **options):
    return score(as_frame(hyp), as_frame(ref), **options).to_dict()["layers"]["x"]


def test_ten_thousand_three_way_choices():
    # Outcomes (tp, h). Which is best depends on the rest of the corpus.
    kinds = {((0, 0), (1, 2), (2, 5)): 6000, ((1, 1), (2, 3), (0, 2)): 4000}
    hyp, ref = [], []
    for sentence, outcomes in enumerate(kind for kind, n in kinds.items() for _ in range(n)):
        right, wrong = ([item(x, w, 1, f"s{sentence}") for w in range(3)] for x in "AB")
        hyp.append([({*right[:tp], *wrong[: h - tp]}, 1) for tp, h in outcomes])
        ref += certain(right[:2])
    layer = scored(hyp, ref)
    # A ratio of linear functions is extreme at a corner, where equal choices pick alike.
    first, second = kinds
    corners = [(6000 * a + 4000 * c, 6000 * b + 4000 * d) for a, b in first for c, d in second]
    assert layer.exact
    for found, measure in (
        (layer.precision, lambda tp, h: tp / h),
        (layer.f, lambda tp, h: 2 * tp / (h + 20_000)),
    ):
        values, mean = [measure(*corner) for corner in corners], measure(10_000, 22_000)
        assert_agrees(asdict(found), asdict(Range(min(values), mean, mean, max(values))))


@pytest.mark.parametrize(
    ("list_is_hypothesis", "reading"), [(True, "accept"), (True, "uncertain"), (False, "uncertain")]
)
def test_an_n_best_list_against_forty_open_words(list_is_hypothesis, reading):
    rng = random.Random(0)
    parses = [rng.choices("ABC", k=40) for _ in range(30)]
    offers = [rng.sample("ABC", 2) for _ in range(40)]
    sides = [[(parse(labels), 1) for labels in parses]], word_by_word(offers)
    layer = scored(*(sides if list_is_hypothesis else sides[::-1]), ref_alternatives=reading)
    shares = [sum(a in b for a, b in zip(labels, offers, strict=True)) / 40 for labels in parses]
    worst, mean = (min(shares), sum(shares) / 30) if reading == "accept" else (0, sum(shares) / 60)
    assert layer.exact
    assert_agrees(asdict(layer.f), asdict(Range(worst, mean, mean, max(shares))))


def test_forty_open_words_against_two_accepted_parses():
    layer = scored(word_by_word(["AB"] * 40), [[(parse("A" * 40), 1), (parse("B" * 40), 1)]])
    mean = sum(comb(40, n) * max(n, 40 - n) for n in range(41)) / 2**40 / 40
    assert layer.exact
    assert_agrees(asdict(layer.f), asdict(Range(0.5, mean, mean, 1)))


def test_forty_open_words_against_five_accepted_parses():
    rng = random.Random(1)
    base = rng.choices("ABC", k=40)
    parses = [[rng.choice("ABC") if rng.random() < 0.3 else x for x in base] for _ in range(5)]
    offers = [rng.sample("ABC", 2) for _ in range(40)]
    layer = scored(word_by_word(offers), [[(parse(labels), 1) for labels in parses]])
    assert layer.exact
    assert layer.f.best == max(sum(map(list.__contains__, offers, p)) for p in parses) / 40


def small_choices_against_a_list(rng):
    def items(words, least):
        found = (item(rng.choice("AAB"), 3 * w, rng.randint(1, 2)) for w in words for _ in "12")
        return {own for n, own in enumerate(found) if n < least or rng.random() < 0.6}

    hyp = [[(items([w], n), rng.randint(1, 3)) for n in (1, 0)] for w in range(5)]
    ref = [[(items(range(5), 2), 1) for _ in range(rng.randint(2, 3))]]
    ref.append([(items([rng.randrange(5)], n), 1) for n in (1, 0)])
    return hyp + certain(items([1], 0)), ref + certain(items([2], 0))


@pytest.mark.parametrize("states", [1000, 0])
def test_the_closest_of_a_list_agrees_with_the_brute_force(monkeypatch, states):
    solved = []

    def watched(*arguments):
        solved.append(closest.solve_against_large_choice(*arguments))
        return solved[-1]

    monkeypatch.setattr(solve, "solve_against_large_choice", watched)
    monkeypatch.setattr(solve, "MOST_RESOLUTIONS", 12)
    monkeypatch.setattr(closest, "_STATES_PER_RESOLUTION", states)
    monkeypatch.setattr(closest, "_LARGEST_KEY", 200)
    for rng in map(random.Random, range(14)):
        hyp, ref = small_choices_against_a_list(rng)
        match = rng.choice(["exact", "overlap", "include"])
        found, truth = figures(hyp, ref, match=match), brute_force(hyp, ref, bool, match=match)
        if found["exact"]:
            assert_agrees(found, truth)
        for name in ("precision", "recall", "f", "jaccard"):
            assert 0 <= found[name]["worst"] <= truth[name]["worst"] + 1e-12
            assert truth[name]["best"] - 1e-12 <= found[name]["best"] <= 1
    assert sum(part.exact[0] == bool(states) for part in solved if part) >= 8


def chain(length, sentence="s"):
    """Optional items, each of which overlaps two of the reference."""
    hyp = [[({item("A", 2 * n, 2, sentence)}, 1), (set(), 1)] for n in range(length)]
    return hyp, certain(item("A", 2 * n + 1, 2, sentence) for n in range(length))


def test_a_component_within_the_limit_is_exact():
    layer = scored(*chain(14), match="overlap")
    assert layer.exact
    assert layer.recall == Range(0, 0.5, 0.5, 1)


@pytest.mark.parametrize(("length", "sentences"), [(3000, 1), (30, 100)])
def test_a_longer_chain_gets_outer_bounds_and_names_its_sentence(length, sentences):
    hyp, ref = chain(2, "easy")
    for number in range(sentences):
        more_hyp, more_ref = chain(length, f"hard{number}")
        hyp, ref = hyp + more_hyp, ref + more_ref
    result = score(as_frame(hyp), as_frame(ref), match="overlap")
    layer = result.to_dict()["layers"]["x"]
    assert (layer["exact"], layer["expected_is_estimate"]) == (False, True)
    assert (layer["recall"]["worst"], layer["recall"]["best"]) == (0, 1)
    (warning,) = result.warnings
    assert "outer bounds" in warning and "'hard0'" in warning and "easy" not in warning


def test_thousands_of_equal_items_that_overlap_others():
    left, right = item("A", 0, 2), item("A", 2, 2)
    hyp = certain([left] * 1000 + [right] * 3000)
    ref = certain([item("A", 0)] * 3000 + [item("A", 1, 2)] * 2000)
    assert scored(hyp, ref, match="overlap").counts.matched == 1000 + 2000


def test_matching_repeats_by_flow_agrees_with_the_brute_force(monkeypatch):
    monkeypatch.setattr(graph, "_FEW_ROWS", 0)
    for rng in map(random.Random, range(12)):
        offered = [item("A", start, 2) for start in range(4)]
        hyp, ref = (
            [[({rng.choice(offered)}, 1) for _ in range(n)] for n in (1, 1, 1, 1, 2, 2)]
            for _ in "hr"
        )
        options = {"match": "overlap", "ref_alternatives": rng.choice(["accept", "uncertain"])}
        assert_agrees(figures(hyp, ref, **options), brute_force(hyp, ref, bool, **options))


def test_matches_count_towards_the_limit_on_work():
    nested = certain(item("A", start, 200) for start in range(400))
    layer = scored(nested + chain(12)[0], nested, match="overlap")
    assert not layer.exact
    assert layer.precision.worst <= 400 / 412 and layer.precision.best == 1


def test_one_huge_choice_on_each_side():
    choice = [[({item(f"L{n}", 0)}, 1) for n in range(20_000)]]
    assert scored(choice, choice, unlabelled=True).f == Range(1, 1, 1, 1)
