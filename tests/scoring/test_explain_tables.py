"""Filters, breakdowns, sets of labels and examples."""

import json
from dataclasses import asdict

import pytest
from lxml import html

import roughevalkit
from roughevalkit.explanations.excerpts import Excerpt
from roughevalkit.explanations.selection import STATUSES
from roughevalkit.render.excerpts import in_context
from roughevalkit.render.html.environment import environment
from roughevalkit.saved import open_saved
from roughevalkit.scoring import blocks

CASES = {
    "french": ("french/cautious.xml", "french/reference.xml", {}),
    "uncertain": (
        "french/hasty.xml",
        "french/cautious.xml",
        {"ref_alternatives": "uncertain", "layers": "relation"},
    ),
    "overlap": ("entities/hasty.conll", "entities/alternatives.conll", {"match": "overlap"}),
    "trees": ("trees/first.conllu", "trees/reference.conllu", {"layers": ["upos", "las"]}),
    "n-best": ("trees/n-best.conllu", "trees/reference.conllu", {"layers": "las"}),
    "readings": ("readings/grammar.cg", "readings/reference.cg", {"layers": "pos"}),
    "export": ("project/hasty.jsonl", "project/export.json", {}),
    "table": ("table/hypothesis.csv", "table/reference.csv", {}),
}


@pytest.fixture
def explain(corpora):
    def run(name):
        hyp, ref, options = CASES[name]
        return roughevalkit.explain(corpora / hyp, corpora / ref, **options)

    return run


def rows(frame, *columns):
    return frame[list(columns)].values.tolist()


@pytest.mark.parametrize("name", ["uncertain", "overlap", "n-best", "table"])
def test_every_table_adds_up_to_its_layer(explain, name):
    found = explain(name)
    counts = found.counts.set_index("layer")
    listed = found.items.groupby(["layer", "status"]).size().to_dict()
    assert {key: n for key, n in counts.stack().items() if n} == listed
    breakdowns = [by for by in found._breakdowns(counts.index) if by != "rule"]
    assert breakdowns
    for by in breakdowns:
        sums = found.by(by).groupby("layer")[list(STATUSES)].sum()
        assert len(sums)
        assert sums.equals(counts.loc[sums.index])
    assert found.faults["count"].sum() == found.confusions["count"].sum()
    widest, sets = found.widest(1000), found.label_sets
    assert sets["count"].sum() == len(widest)
    assert sets["width"].sum() == pytest.approx(widest["width"].sum())


def test_the_rows_of_each_breakdown(explain):
    trees = explain("trees").where(layer="las")
    # "binoculars" is 5 words from its head, and was attached to a word at 2.
    assert rows(
        trees.where(sentence="1", status=["wrong", "missed"]).by("distance"),
        "arc_distance",
        "wrong",
        "missed",
    ) == [["2", 1, 0], ["4-6", 0, 1]]
    assert rows(trees.by("distance").tail(1), "arc_distance", "matched") == [["no head", 4]]
    assert rows(trees.by("word").head(3), "word", "wrong") == [
        ["binoculars", 1],
        ["duck", 1],
        ["her", 1],
    ]
    (only,) = trees.by("length").to_dict("records")
    assert only["sentence_length"] == "1-10"
    assert only["f"] == pytest.approx(trees.result.layers["las"].f.best)
    with pytest.raises(roughevalkit.OptionError, match="layer of spans"):
        trees.by("span-length")


def test_a_match_counts_where_the_reference_has_it(write):
    file = write("both.conll", "New B-LOC O\nYork I-LOC B-LOC\nis O O\nbig O B-PER\n")
    found = roughevalkit.explain(file, match="overlap")
    assert rows(found.by("span-length"), "span_length", "matched", "wrong") == [
        ["1", 0, 1],
        ["2", 1, 0],
    ]
    assert rows(found.by("word"), "word", "matched") == [["big", 0], ["new york", 1]]


def test_no_rate_is_given_that_the_counts_do_not_settle(explain):
    by_word = explain("readings").by("word")
    assert by_word["f"].isna().tolist() == (by_word["undecided"] > 0).tolist()
    assert explain("trees").where(status="wrong").by("length")["precision"].isna().all()


def test_filters_narrow_every_table(explain):
    whole = explain("french")
    found = whole.where(sentence="E10", layer="relation")
    assert rows(found.counts, *STATUSES) == [[3, 1, 1, 2]]
    assert rows(found.confusions, "reference", "hypothesis") == [["COD-V", "CPL-V"]]
    for table in (found.items, found.picks, found.widest(), found.label_sets):
        assert set(table["sentence"]) == {"E10"}
    assert [own.sentence for own in found.examples()] == ["E10", "E10"]

    for narrow in (found.where(label="COD-V"), found.where(status="missed")):
        assert rows(narrow.items, "status", "label") == [["missed", "COD-V"]]
        assert narrow.confusions.equals(found.confusions)
        assert (len(narrow.picks), len(narrow.widest()), len(narrow.label_sets)) == (0, 0, 0)
    narrow = found.where(word="Demain")
    assert rows(narrow.counts, *STATUSES) == [[0, 0, 0, 2]]
    assert (len(narrow.confusions), len(narrow.picks), len(narrow.widest())) == (0, 1, 1)
    assert len(found.where(word="revenir").items) == 2


def test_a_filter_that_fits_nothing_is_reported(explain):
    found = explain("overlap").where(label=["ORG", "NP"], word="north", sentence="1")
    assert found.warnings == ["no item has the label 'NP'", "no item stands on the word 'north'"]
    assert "For more" in str(found)
    for wrong in ({"status": "right"}, {"layer": "las"}, {"sentence": 3}):
        with pytest.raises(roughevalkit.OptionError):
            found.where(**wrong)
    with pytest.raises(roughevalkit.OptionError, match="before `where`"):
        found.resolution("best")


def test_choices_are_grouped_by_their_labels(explain):
    sets = explain("french").where(layer="relation").label_sets
    assert rows(sets.head(1), "labels", "count") == [["CPL-V | MOD-N", 6]]
    assert "(nothing) | group" in explain("table").label_sets["labels"].tolist()


def test_examples_show_both_analyses(explain):
    def shown(own):
        return in_context(own), own.right.text, own.given[0].text

    assert shown(explain("trees").where(layer="las", sentence="1").examples(1)[0]) == (
        "The guard watched a hiker with «binoculars» .",
        "obl [binoculars → watched]",
        "nmod [binoculars → hiker]",
    )
    assert shown(explain("table").examples(1)[0]) == (
        "",
        "place [5:6]",
        "open: person | place [5:6]",
    )
    label = explain("export").where(layer="item").examples(1)[0]
    assert shown(label) == ("The marathon starts at Corn Square on 12 May.", "sport", "business")


def test_an_excerpt_is_saved_and_shown_as_html(explain):
    (own,) = explain("trees").where(layer="las", sentence="1").examples(1)
    assert open_saved(Excerpt, json.loads(json.dumps(asdict(own))), "explain") == own
    macro = environment().get_template("excerpts.html.jinja").module.side_by_side
    sides = html.fromstring(macro(own)).find_class("analysis")
    marks = [[mark.text for mark in side.iter("mark")] for side in sides]
    assert marks == [["watched", "binoculars"], ["hiker", "binoculars"]]


def test_blocks_change_nothing(explain, monkeypatch):
    def tables():
        found = explain("n-best").where(sentence=["1", "4"])
        return [
            x.to_json() for x in (found.by("length"), found.by("distance"), found.label_sets)
        ], found.examples(9)

    whole = tables()
    monkeypatch.setattr(blocks, "ROWS_PER_BLOCK", 8)
    monkeypatch.setattr(blocks, "_ROWS_PER_LABEL", 0)
    assert tables() == whole
    assert whole[1]
