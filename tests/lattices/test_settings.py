"""Offered tags in the other settings and commands."""

import json
from itertools import product
from random import Random

import pytest
from seeds import seeds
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

import roughevalkit
from roughevalkit import InputError, OptionError, explain, read, resolve, score, score_tags
from roughevalkit.scoring import lattice_plan

SEEDS = seeds(1)


def plain_file(sentences):
    return "\n".join("".join(f"w {tag}\n" for tag in tags) for tags in sentences)


def argmax(hyp):
    return [[max(cell, key=cell.get) for cell in cells] for cells in hyp]


def untied(seed, **sizes):
    return random_case(Random(seed), "IOB2", weights=range(1, 10**6), **sizes)


def every_tag(seed, sentences=3, size=14):
    rng, tags = Random(seed), tags_of("IOB2")
    hyp = [[{x: rng.random() for x in tags} for _ in range(size)] for _ in range(sentences)]
    return hyp, [[rng.choice(tags) for _ in range(size)] for _ in range(sentences)]


def span(*paths, **options):
    return score(*paths, weighted=True, notation="prefix", **options).layers["span"]


@pytest.fixture
def settings(write):
    """Those that no walk serves, for a hypothesis and a reference of some sizes."""

    def make(hyp, ref, seed):
        rng = Random(seed)
        other = [[rng.choice([x, x, *tags_of("IOB2")]) for x in tags] for tags in ref]
        other = write("other", plain_file(other))
        return [
            {"match": "overlap"},
            {"match": "fuzzy", "unlabelled": True},
            *({"alt_ref": other, "ref_alternatives": x} for x in ("accept", "uncertain")),
            *({"alt_hyp": other, "alt_unit": x} for x in ("region", "sentence")),
        ]

    return make


def test_short_runs_are_exact_and_long_ones_get_bounds_around_that(write, settings, monkeypatch):
    for seed in SEEDS:
        hyp, ref = untied(10 + seed, sentences=4)
        paths = write("hyp", weighted_file(hyp)), write("ref", plain_file(ref))
        for options in settings(hyp, ref, seed):
            exact = span(*paths, **options)
            assert exact.exact
            with monkeypatch.context() as patch:
                patch.setattr(lattice_plan, "MOST_WRITTEN", 3)
                outer = span(*paths, **options)
            assert outer.labels.keys() == exact.labels.keys()
            rows = [(outer, exact), *((outer.labels[x], exact.labels[x]) for x in exact.labels)]
            for (wide, narrow), name in product(rows, MEASURES):
                wide, narrow = getattr(wide, name), getattr(narrow, name)
                assert wide.worst <= narrow.worst <= narrow.best <= wide.best
                assert wide.worst <= wide.expected <= wide.best
            if "alt_hyp" not in options:
                top = span(write("top", plain_file(argmax(hyp))), paths[1], **options)
                assert (exact.f.top, outer.f.top) == pytest.approx((top.f.top,) * 2)


def test_written_runs_give_the_figures_of_the_walk():
    """Between spans of single tokens, `include` is exact matching, but takes the other way."""
    for seed in SEEDS:
        hyp, ref = random_case(Random(seed), "IOBES", most=4)
        ref = [[tag if tag == "O" else f"S{tag[1:]}" for tag in tags] for tags in ref]
        found = score_tags(hyp=hyp, ref=ref, match="include", strict="IOBES").layers["span"]
        assert_same(figures_of(found), brute_force(hyp, decoded(ref), strict="IOBES"))


def test_long_runs_are_never_refused(write, settings):
    hyp, ref = every_tag(0)
    paths = write("hyp", weighted_file(hyp)), write("ref", plain_file(ref))
    for options in settings(hyp, ref, 0):
        result = score(*paths, weighted=True, **options)
        assert not result.layers["span"].exact
        assert [
            "hyp: run of tags" in x and "line 1" in x
            for x in result.warnings
            if "outer bounds" in x
        ] == [True]
    top = span(write("top", plain_file(argmax(hyp))), paths[1])
    assert span(*paths, alt_hyp=paths[0]).f.top == pytest.approx(top.f.top)


def test_a_choice_in_the_reference_costs_only_its_own_run(write):
    hyp, ref = every_tag(1)
    hyp, ref = [*hyp, [{"B-A": 1, "O": 2}]], [*ref, ["B-A|B-B"]]
    found = span(write("hyp", weighted_file(hyp)), write("ref", plain_file(ref)))
    assert (found.exact, found.f.best) == (True, 1)


def test_a_reference_with_other_tokens(write):
    hyp = "New B-L:3|O:1\nYork I-L:1|O:2\n's O:1|I-L:1\nport O:3|B-L:1\n"
    found = span(write("hyp", hyp), write("ref", "NewYork B-L\n' O\nsport B-L\n"))
    assert (found.exact, found.recall.best) == (True, 0.5)
    assert found.recall.expected == pytest.approx(3 / 4 * 1 / 3 * 1 / 2 / 2)


def test_an_export_whose_spans_cross(write):
    hyp = [[{tag: 1 + n for n, tag in enumerate(tags_of("IOB2"))}] * 5]
    wanted = {(0, 2, "A"), (1, 4, "A"), (1, 3, "B"), (3, 5, "B")}
    record = {"text": "w w w w w", "label": [[2 * a, 2 * b - 1, x] for a, b, x in wanted]}
    found = span(write("hyp", weighted_file(hyp)), write("ref.jsonl", json.dumps(record)))
    assert_same(figures_of(found), brute_force(hyp, [wanted]))


def test_sentences_that_the_reference_lacks_are_left_out(write):
    def sentence(words, cell):
        return "".join(f"{word} {cell}\n" for word in words.split()) + "\n"

    first, second = "one two three four five six seven eight nine ten", "Something else is said ."
    hyp = write("hyp", sentence(first, "B-A:1|I-A:2|O:1") + sentence(second, "B-B:1|I-B:2"))
    found = span(hyp, write("ref", sentence(first, "I-A")))
    assert (found.exact, list(found.labels), found.counts.hypothesis) == (True, ["A"], 55)


def test_all_sequences_of_sets_and_of_rankings():
    hyp, ref = untied(0, sentences=5)
    equal = [[dict.fromkeys(cell, 1) for cell in cells] for cells in hyp]
    sets = [list(map(set, cells)) for cells in hyp]
    found = score_tags(hyp=sets, ref=ref, sequences="all")
    assert "sequences:all" in found.signature
    assert_same(figures_of(found.layers["span"]), brute_force(equal, decoded(ref)))

    lists = [list(map(list, cells)) for cells in hyp]
    ranked = score_tags(hyp=lists, ref=ref, ranked=True, top_k=2).layers["span"]
    two = [[dict.fromkeys(cell[:2], 1) for cell in cells] for cells in lists]
    first = score_tags(hyp=[[cell[0] for cell in cells] for cells in lists], ref=ref).layers["span"]
    expected = brute_force(two, decoded(ref))[None] | {"f top": first.f.top}
    assert vars(ranked.f) == pytest.approx({x: expected[f"f {x}"] for x in vars(ranked.f)})


def test_options_that_cannot_be_heeded_say_so():
    values = {"hyp": [[{"B-A": 1, "O": 2}]], "ref": [["B-A"]]}
    with pytest.raises(OptionError, match="always take all sequences"):
        score_tags(**values, sequences="well-formed")
    with pytest.raises(OptionError, match="--compete"):
        score_tags(**values, compete="label")
    with pytest.raises(InputError, match="IOB2 has only the prefixes"):
        score_tags(hyp=[[{"S-A": 1, "O": 2}]], ref=[["B-A"]], strict="IOB2")
    assert (
        "--sequences is ignored"
        in score_tags(hyp=[["N"]], ref=[["N"]], sequences="all").warnings[0]
    )
    assert score_tags(**values, threshold=0.5).notes == ()


def test_a_sweep_counts_the_tags_of_each_token(write):
    hyp, ref = every_tag(2)
    paths = write("hyp", weighted_file(hyp)), write("ref", plain_file(ref))
    found = roughevalkit.sweep(*paths, weighted=True, over="top-k", at=[1, 2, 5])
    assert found.set_units == {"span": "token"}
    for row in found.rows:
        assert row.mean_set_size == {"span": row.setting}
        assert row.layers["span"] == span(*paths, top_k=row.setting)


@pytest.mark.parametrize("case", [untied(3, sentences=8), every_tag(3), untied(4, longest=25)])
def test_each_bound_and_top_is_reached_by_a_resolution(write, tmp_path, case):
    paths = write("hyp", weighted_file(case[0])), write("ref", plain_file(case[1]))
    found, out = explain(*paths, weighted=True), tmp_path / "out.conll"
    assert figures_of(found.result.layers["span"]) == figures_of(span(*paths))
    for bound in ("worst", "top", "best"):
        wanted = getattr(found.result.layers["span"].f, bound)
        assert score(found.resolution(bound), paths[1]).layers["span"].f.best == wanted
        resolve(paths[0], out, pick=bound, ref=None if bound == "top" else paths[1], weighted=True)
        assert score(out, paths[1]).layers["span"].f.best == wanted


def test_explain_calls_no_item_of_a_long_run_wrong_or_missed_that_need_not_be():
    short, long = [{"B-A": 2, "B-B": 1, "B-C": 1}], [{"I-A": 2, "I-B": 1}] * 12
    ref = [["B-A"], ["B-A", "I-A", "B-A", "B-C", *"OOOOOOOO"]]
    found = explain([short, long], ref)
    items = found.items
    assert "too long to list" in found.result.warnings[1]
    assert sorted(items[items.sentence == "1"].label) == ["A", "B", "C"]
    assert items[items.status != "undecided"][["status", "label"]].values.tolist() == [
        ["missed", "C"]
    ]


def test_a_campaign_keeps_the_figures_of_each_system(write):
    (hyp, ref), other = every_tag(4), every_tag(5)[0]
    systems = {x: write(x, weighted_file(own)) for x, own in (("a", hyp), ("b", other))}
    ref = write("ref", plain_file(ref))
    found = roughevalkit.campaign(systems, ref=ref, weighted=True, resamples=20)
    assert found.systems["a"].layers["span"] == span(systems["a"], ref)


def test_those_that_list_runs_get_the_short_ones_and_refuse_the_long(write, tmp_path):
    short = write("short", "a B-A:3|O:1\nb I-A:1|O:1\n")
    long = write("long", weighted_file(every_tag(6)[0]))
    items = read(short, weighted=True).items()
    assert sorted(items.weight) == [1 / 8, 1 / 8, 3 / 8, 3 / 8]
    certain = write("certain", "a B-A\nb O\n")
    assert span(certain, short, ref_alternatives="uncertain").precision.expected == 3 / 8
    for name, call in {
        "items": lambda path: read(path, weighted=True).items(),
        "information_system": lambda path: read(path, weighted=True).information_system(),
        "a reference": lambda path: span(path, path),
        "agreement": lambda path: roughevalkit.agree({"a": path, "b": path}, weighted=True),
        "--decide-at": lambda path: resolve(path, tmp_path / "o.csv", weighted=True, decide_at=0.9),
    }.items():
        call(short)
        with pytest.raises(InputError, match=f"long:1: {name}.* written out"):
            call(long)


def test_weights_inside_an_n_best_list(write):
    entry = "# sent_id = s\n# weight = {}\nw {}\n\n".format
    hyp = write("hyp", entry(3, "B-A:1|O:2") + entry(1, "B-B:1"))
    result = score(hyp, write("ref", "w B-A\n"), weighted=True)
    assert result.layers["span"].recall.expected == pytest.approx(1 / 4)
    assert "not token by token" in result.warnings[0]


def test_a_vote_takes_the_heaviest_tags_and_one_of_the_well_formed_sequences(write, tmp_path):
    """The heaviest span is an A, with 0.6, but the heaviest tag is O."""
    out = tmp_path / "out.conll"
    done = resolve(write("hyp", "a B-A:3|I-A:3|O:4\n\nb B-B:1|O:1\n"), out, weighted=True)
    assert out.read_text() == "a O\n\nb B-B\n"
    assert [x for x in done.warnings if "tie" in x and "line 3" in x]
    resolve(write("sets", "a B-A\n" + "b B-A|I-A\n" * 20), out)
    assert out.read_text() == "a B-A\n" + "b I-A\n" * 20


def test_runs_with_no_span_or_no_token():
    hyp, ref = [[], [{"O": 1, "B-D": 1}, {"I-D": 1}], []], [[], ["B-A", "O"], []]
    found = score_tags(hyp=hyp, ref=ref, label_map={"D": "O"}).layers["span"]
    assert (found.f.best, found.counts.hypothesis, found.decision.classes) == (0, 0, 0)


def test_words_that_only_the_hypothesis_has(write):
    words = "one two three four five six seven eight nine ten".split()
    ref = write("ref", "".join(f"{word} I-A\n" for word in words))
    for cell, is_exact in (("B-A:1|I-A:2", True), ("B-A:1|I-A:2|O:1", False)):
        found = span(write("hyp", "".join(f"{word} {cell}\n" for word in [*words, "'"])), ref)
        assert (found.exact, found.recall.worst, found.recall.best) == (is_exact, 0, 1)
