from dataclasses import replace

import pytest

import roughevalkit
from roughevalkit.render import score_notes as notes
from roughevalkit.render.blocks import Paragraph, Table
from roughevalkit.render.scores import score_blocks, score_records
from roughevalkit.render.terminal import to_terminal
from roughevalkit.render.text import width


def table(blocks, title):
    return next(b for b in blocks if isinstance(b, Table) and b.title.startswith(title))


def shown(result, by=()):
    return " ".join(to_terminal(score_blocks(result, by)).split())


def terms(blocks):
    tables = [b for b in blocks if isinstance(b, Table) and b.headers == ["term", "meaning"]]
    return [row[0] for own in tables for row in own.rows]


@pytest.fixture
def sample(corpora):
    return lambda hyp, ref, **options: roughevalkit.score(corpora / hyp, corpora / ref, **options)


@pytest.mark.parametrize(
    "files",
    [
        ("trees/first.conllu", "trees/reference.conllu"),
        ("entities/careful.conll", "entities/reference.conll"),
        ("french/decisive.xml", "french/reference.xml"),
    ],
)
def test_with_no_ambiguity_there_is_only_the_familiar_table(sample, files):
    first, read, signature = score_blocks(sample(*files))
    assert first.headers[:4] == ["layer", "precision", "recall", "F"]
    assert read.text.startswith("Read as")
    assert signature.text.startswith("Signature")


def test_the_range_of_the_main_layer_comes_first(sample):
    result = sample("trees/n-best.conllu", "trees/reference.conllu")
    headline, ranges, plain, *_ = score_blocks(result)
    assert headline.text == (
        "las: F is between 93.10% and 100.00%, depending on how the open choices are resolved "
        "(2 in the hypothesis). The hypothesis's top picks score 96.55%."
    )
    assert ranges.rows[1] == ["las", "precision = recall = F", "93.10", "97.22", "96.55", "100.00"]
    assert plain.rows[0][0] == "tokens"
    saved_without_inputs = replace(result, inputs=())
    assert score_blocks(saved_without_inputs)[0].text.startswith("uas: F is between")


def test_an_accepted_reference_gives_one_score_and_no_glossary(sample):
    files = "entities/careful.conll", "entities/alternatives.conll"
    blocks = score_blocks(sample(*files), "label")
    assert blocks[0].rows == [["span", "91.67", "91.67", "91.67", "16"]]
    assert table(blocks, "span by label").rows[0] == ["LOC", "83.33", "100.00", "90.91", "8"]
    assert terms(blocks) == []
    blocks = score_blocks(sample(*files, ref_alternatives="uncertain"))
    assert blocks[0].text.endswith("(4 in the reference).")
    assert terms(blocks) == ["worst, best", "expected", "top"]


def test_choices_that_move_no_score_are_still_counted():
    result = roughevalkit.score_tags(hyp=[["X", {"A", "B"}]], ref=[["X", "C"]])
    blocks = score_blocks(result)
    assert "the same however" in blocks[0].title
    assert blocks[0].rows[0][1:4] == ["50.00"] * 3
    assert terms(blocks) == ["D", "decided", "right", "alpha_tp"]


def test_label_sets_lead_with_their_size_and_coverage():
    blocks = score_blocks(roughevalkit.score_sets(hyp=[{"a", "b"}, {"a"}], ref=["a", "b"]))
    assert blocks[0].text.endswith("1.50 labels on average, and 50.00% hold every true label.")
    assert {"coverage", "u65, u80"} <= set(terms(blocks))


def test_single_labels_get_the_figures_of_sets_only_where_those_differ(score_tables):
    hyp = "sentence,label\n1,a\n2,b\n"
    assert "coverage" not in shown(score_tables(hyp, "sentence,label\n1,a\n2,a\n"))
    assert "coverage" in shown(score_tables(hyp, "sentence,label\n1,a\n1,b\n2,b\n"))


def test_the_figures_of_an_analyser_are_explained_with_no_choice_open(sample):
    blocks = score_blocks(sample("readings/reference.txt", "readings/reference.cg"))
    assert terms(blocks) == ["lexical coverage", "no right reading"]


def test_inexact_figures_are_marked(inexact):
    blocks = score_blocks(inexact, "label")
    assert [cell[0] for cell in table(blocks, "Scores").rows[0][2:]] == list("*~~*")
    assert [cell[0] for cell in table(blocks, "item by label").rows[0][1:5]] == list("***~")
    assert "* marks outer bounds" in shown(inexact, "label")
    assert "exact bounds" not in shown(inexact, "label")
    assert blocks[0].text.startswith("item: F is at least ")


def test_statistics_are_shown_by_name(label_sets):
    layer = label_sets.layers["item"]
    more = replace(layer, statistics={**layer.statistics, "no_right_reading": None})
    found = table(score_blocks(replace(label_sets, layers={"item": more})), "Other")
    assert dict(zip(found.headers, *found.rows, strict=True)) == {
        "layer": "item",
        "coverage (%)": "33.33",
        "mean set size": "1.00",
        "empty set share (%)": "33.33",
        "u65 (%)": "21.67",
        "u80 (%)": "26.67",
        "no right reading (%)": "n/a",
    }


def test_only_an_ambiguous_reference_brings_the_note_on_label_rows(score_tables):
    certain, choice = "sentence,label\n1,a\n", "sentence,label,choice\n1,a,c\n1,b,c\n"
    note = Paragraph(notes.LABELS_DO_NOT_ADD_UP)
    assert note in score_blocks(score_tables(certain, choice), "label")
    assert note not in score_blocks(score_tables(choice, certain), "label")
    uncertain = score_tables(certain, choice, ref_alternatives="uncertain")
    assert "Nobody knows" in shown(uncertain)


def test_a_layer_with_open_labels_is_named(label_sets):
    layer = label_sets.layers["item"]
    result = replace(label_sets, layers={"upos": layer, "lemmas": replace(layer, labels={})})
    assert Paragraph(notes.no_label_rows(["lemmas"])) in score_blocks(result, "label")


def test_many_layers_and_labels_stay_compact(corpora):
    result = roughevalkit.score(corpora / "french/hedging.xml", corpora / "french/reference.xml")
    layer = result.layers["relation"]
    labels = {f"label{number}": layer.labels["MOD-N"] for number in range(40)}
    layers = {f"layer{number}": replace(layer, labels={}) for number in range(12)}
    result = replace(result, layers={**layers, "las": replace(layer, labels=labels)})
    lines = to_terminal(score_blocks(result, "label")).splitlines()
    assert max(map(width, lines)) <= 80
    assert len(lines) <= 13 * 4 + 40 + 45 + 3  # The headline takes three.


def test_records_hold_the_columns_of_the_data_frame(label_sets):
    (record,) = score_records(label_sets)
    (row,) = label_sets.to_frame().to_dict("records")
    assert record == row | {"signature": label_sets.signature}
