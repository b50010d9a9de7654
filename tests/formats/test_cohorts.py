"""Scoring Apertium and CG files, against their own format and against each other."""

import pytest
from click.testing import CliRunner

import roughevalkit
from roughevalkit.cli import main


def apertium(*units):
    return "".join(f"^{unit}$\n" for unit in units)


def cg3(*units):
    lines = []
    for form, *readings in (unit.split("/") for unit in units):
        lines.append(f'"<{form}>"')
        for reading in readings:
            for depth, part in enumerate(reading.split("+"), 1):
                lemma, *tags = part.replace(">", "").split("<")
                lines.append("\t" * depth + " ".join([f'"{lemma}"', *tags]))
    return "".join(f"{line}\n" for line in lines)


@pytest.fixture(params=[apertium, cg3])
def spell(request):
    return request.param


@pytest.fixture
def file(spell, write):
    return lambda name, *units: write(name, spell(*units))


def bounds(measure):
    return measure.worst, measure.best


def test_each_unit_is_a_choice_in_each_layer(file):
    hyp = file("hyp", "saw/see<v><past>/saw<v><inf>/saw<n><sg>", "it/it<prn>")
    layers = roughevalkit.score(hyp, file("ref", "saw/see<v><past>", "it/it<prn>")).layers
    assert {name: bounds(layer.f) for name, layer in layers.items()} == dict.fromkeys(
        ["reading", "lemma", "pos"], (0.5, 1)
    )
    assert [layer.f.expected for layer in layers.values()] == pytest.approx([2 / 3, 2 / 3, 5 / 6])
    assert [list(layer.labels) for layer in layers.values()] == [[], [], ["n", "prn", "v"]]


def test_unknown_words_are_left_out_only_if_the_reference_has_them(file):
    hyp = file("hyp", "a/a<n>", "b/*b", "c/c<n>", "d/d<v>/d<adj>", "e/*e")
    ref = file("ref", "a/*a", "b/b<n>", "c/c<n>", "d/d<n>", "e/*e")
    layers = roughevalkit.score(hyp, ref).layers
    assert (layers["pos"].precision.best, layers["pos"].recall.best) == (1 / 2, 1 / 3)
    assert layers["pos"].statistics == {"lexical_coverage": 3 / 5, "no_right_reading": 1 / 2}
    assert layers["lemma"].statistics == {"lexical_coverage": 3 / 5, "no_right_reading": 0}


def test_a_unit_with_no_reading_is_not_covered_and_is_not_left_out(write):
    bare, full = write("bare", cg3("a", "b/b<n>")), write("full", cg3("a/a<n>", "b/b<n>"))
    assert roughevalkit.score(bare, full).layers["pos"].statistics["lexical_coverage"] == 0.5
    assert roughevalkit.score(full, bare).layers["pos"].precision.best == 0.5


def test_statistics_add_up_across_folders(file, tmp_path):
    file("hyp/1", "a/a<v>", "b/*b")
    file("ref/1", "a/a<n>", "b/b<n>")
    for side in ("hyp", "ref"):
        file(f"{side}/2", "a/a<n>", "b/b<n>", "c/c<n>")
    file("ref/3", "z/z<n>")
    layer = roughevalkit.score(tmp_path / "hyp", tmp_path / "ref").layers["reading"]
    assert layer.statistics == {"lexical_coverage": 4 / 5, "no_right_reading": 1 / 4}
    assert layer.recall.best == 3 / 6


JOINED = ("in front/in front<adv>", "runs/run<v>", "Ada/Ada<np>")
SPLIT = ("in/in<pr>", "front/front<n>", "runs/run<v>/run<n>", "Ada/*Ada")


def test_units_that_are_split_differently_shift_nothing(file):
    result = roughevalkit.score(file("hyp", *SPLIT), file("ref", *JOINED))
    assert bounds(result.layers["reading"].precision) == (0, 1 / 3)
    assert bounds(result.layers["reading"].recall) == (0, 1 / 3)


def test_several_hypotheses_offer_all_their_readings(file):
    ref, split = file("ref", *JOINED), file("split", *SPLIT)
    other = file("other", "in front/in front<adv>", "runs/run<adj>", "Ada/Ada<n>")
    layer = roughevalkit.score(split, ref, alt_hyp=other).layers["reading"]
    assert bounds(layer.recall) == (0, 2 / 3)
    assert layer.precision.best == 1
    assert layer.statistics == {"lexical_coverage": 6 / 7, "no_right_reading": 1 / 3}


def test_any_annotator_s_reading_is_accepted_but_not_their_unknown_word(file):
    other = file("other", "in/in<pr>", "front/front<n>", "runs/run<n>", "Ada/*Ada")
    result = roughevalkit.score(file("hyp", *SPLIT), file("ref", *JOINED), alt_ref=other)
    assert bounds(result.layers["reading"].precision) == (1, 1)
    assert bounds(result.layers["reading"].recall) == (3 / 4, 3 / 4)


def test_explain_gives_resolutions_that_reach_the_bounds(file):
    hyp, ref = file("hyp", *SPLIT), file("ref", *JOINED)
    explanation = roughevalkit.explain(hyp, ref)
    scores = [
        roughevalkit.score(explanation.resolution(bound), ref).layers["reading"].f.expected
        for bound in ("worst", "best")
    ]
    assert scores == [0, 1 / 3]
    shown = CliRunner().invoke(main, ["explain", str(hyp), str(ref), "--format", "csv"]).stdout
    assert any("missed" in row and "in front<adv>" in row for row in shown.splitlines())


def test_validate_shows_the_inventory(file):
    shown = CliRunner().invoke(main, ["validate", str(file("hyp", *SPLIT))]).stdout
    assert "4 units, 5 readings, 1 ambiguous unit, 1 unknown unit, 0 errors" in shown


@pytest.mark.parametrize(
    "label_map", [{"pri": "pres", "vaux": "v"}, {"<pri>": "<pres>", "v": "vaux"}]
)
def test_a_map_renames_tags_and_no_lemma(file, label_map):
    hyp = file("hyp", "a/a<vaux><pri>+b<vaux>/a<v><pres>+b<v>", "c/pri<n>")
    ref = file("ref", "a/a<v><pres>+b<v>", "c/pres<n>")
    result = roughevalkit.score(hyp, ref, label_map=label_map)
    assert [bounds(layer.f) for layer in result.layers.values()] == [(0.5, 0.5), (0.5, 0.5), (1, 1)]
    assert result.warnings == ()


def test_ignoring_case_folds_lemmas_and_tags(file):
    hyp, ref = file("hyp", "The/The<DET>"), file("ref", "The/the<det>")
    assert roughevalkit.score(hyp, ref).layers["reading"].f.best == 0
    folded = roughevalkit.score(hyp, ref, ignore_case=True)
    assert [layer.f.worst for layer in folded.layers.values()] == [1, 1, 1]


def test_sentences_with_one_id_are_an_n_best_list(spell, write, file):
    def entry(weight, *readings):
        units = (f"a/{readings[0]}", ":/:<sent>", f"b/{readings[1]}")
        return f"# sent_id = 1\n# weight = {weight}\n" + spell(*units)

    listed = write("listed", entry(3, "a<n>", "b<v>") + entry(1, "a<v>", "b<n>"))
    ref = file("ref", "a/a<n>", ":/:<sent>", "b/b<n>")
    assert roughevalkit.read(listed).sentences == 1
    assert bounds(roughevalkit.score(listed, ref).layers["pos"].f) == (2 / 3, 2 / 3)
    ref = file("ref", "a/a<n>", ":/:<sent>", "b/b<v>")
    assert roughevalkit.score(listed, ref).layers["pos"].f.expected == pytest.approx(5 / 6)
    # Only what no entry knows is left out.
    listed = write("listed", entry(1, "*a", "*b") + entry(1, "*a", "b<v>"))
    assert roughevalkit.score(ref, listed).layers["pos"].counts.hypothesis == 2


IN_ORDER = ("du/de<pr>+le<det>", "x/do# up<v>+it<prn>/x<n>")
BOTTOM_UP = ("du/le<det>+de<pr>", "x/it# up<prn>+do<v>/x<n>")


@pytest.mark.parametrize(("units", "warnings"), [(IN_ORDER, 0), (BOTTOM_UP, 1)])
def test_sub_readings_match_joins_from_either_end(write, units, warnings):
    grammar = write("a.cg", cg3(*units))
    stream = write("a.txt", apertium("du/de<pr>+le<det>", "x/do<v>+it<prn># up"))
    result = roughevalkit.score(grammar, stream)
    assert [bounds(layer.f) for layer in result.layers.values()] == [(0.5, 1)] * 3
    assert sum("bottom up" in warning for warning in result.warnings) == warnings
    assert roughevalkit.score(stream, grammar).layers["reading"].f.worst == 1
    worst = roughevalkit.explain(grammar, stream).resolution("worst")
    assert bounds(roughevalkit.score(worst, stream).layers["reading"].f) == (0.5, 0.5)


def test_the_order_of_parts_counts_within_one_format(file, spell):
    result = roughevalkit.score(file("hyp", BOTTOM_UP[0]), file("ref", IN_ORDER[0]))
    assert [layer.f.best for layer in result.layers.values()] == [0, 0, 0]
    assert any("the other way" in warning for warning in result.warnings) == (spell is cg3)


def test_the_two_sample_references_are_the_same(corpora):
    result = roughevalkit.score(*(corpora / f"readings/reference.{end}" for end in ("cg", "txt")))
    assert [layer.f.worst for layer in result.layers.values()] == [1, 1, 1]
    assert result.warnings == ()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("^sentence/sentence<n>$ ^label/label<n>$\n", "apertium"),
        ("[<html>\n<p>]^Oban/*Oban$[</p>]", "apertium"),
        ('A title\n"^a/a<n>$"\n', "apertium"),
        ('# sentence, label\n"<a>"\n\t"a" n\n', "cg3"),
        ('^a/a<n>$\n"<a>"\n  "a" n\n', "cg3"),
        ("sentence,label\n1,^a/a<n>$\n", "table"),
        ("label\tsentence\n^a/a<n>$\t1\n", "table"),
        ('^ O\n$ O\n"<x>" O\n" O\n^a/a<n>$ B-X\n^_^/*$\tO\n', "columns"),
    ],
)
def test_the_format_is_recognised(write, text, name):
    assert roughevalkit.read(write("file", text)).format == name
