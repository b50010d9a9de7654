from dataclasses import replace

import roughevalkit
from roughevalkit.render import score_notes as notes
from roughevalkit.render.blocks import Paragraph, Table
from roughevalkit.render.scores import score_blocks, score_records
from roughevalkit.render.terminal import to_terminal
from roughevalkit.render.text import width


def table(blocks, title):
    return next(b for b in blocks if isinstance(b, Table) and b.title.startswith(title))


def test_inexact_figures_are_marked(inexact):
    blocks = score_blocks(inexact, "label")
    assert [cell[0] for cell in table(blocks, "Scores").rows[0][2:]] == list("*~~*")
    assert [cell[0] for cell in table(blocks, "item by label").rows[0][1:5]] == list("***~")
    shown = " ".join(to_terminal(blocks).split())
    assert "* marks outer bounds" in shown
    assert "exact bounds" not in shown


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
    assert "Nobody knows" in score_blocks(uncertain)[-3].text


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
    assert len(lines) <= 13 * 4 + 40 + 45


def test_records_hold_the_columns_of_the_data_frame(label_sets):
    (record,) = score_records(label_sets)
    (row,) = label_sets.to_frame().to_dict("records")
    assert record == row | {"signature": label_sets.signature}
