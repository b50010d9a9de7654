"""Case, label maps, the warnings about labels, the signature and bad options."""

from dataclasses import fields

import pandas as pd
import pytest

from roughevalkit import Counts, InputError, OptionError, __version__, read, score
from roughevalkit.options import Options


def labels(*names):
    return pd.DataFrame({"sentence": range(len(names)), "label": names})


def matched(hyp, ref, **options):
    return score(hyp, ref, **options).layers["item"].counts.matched


def test_case_counts_unless_ignored():
    hyp, ref = labels("per", "STRASSE", "loc"), labels("PER", "straße", "ORG")
    assert "only by case; --ignore-case would accept it (2 times" in score(hyp, ref).warnings[0]
    assert (matched(hyp, ref), matched(hyp, ref, ignore_case=True)) == (0, 2)


def test_no_case_warning_where_folding_would_change_nothing():
    assert score(labels("a", "A"), labels("a", "A")).warnings == ()


def test_labels_of_one_side_are_named():
    assert score(labels("A", "B"), labels("A", "C")).warnings == (
        "item: only the hypothesis uses the label 'B'",
        "item: only the reference uses the label 'C'",
    )


def test_a_map_renames_once_on_both_sides():
    result = score(labels("A", "B", "C"), labels("A", "C", "A"), label_map={"A": "B", "B": "C"})
    assert {name: row.counts for name, row in result.layers["item"].labels.items()} == {
        "B": Counts(1, 1, 2),
        "C": Counts(1, 2, 1),
    }


def test_a_map_is_spelled_like_the_labels():
    assert matched(labels("é", 1), labels("E", "one"), label_map={"e\u0301": "E", 1: "one"}) == 2
    assert matched(labels("Per"), labels("person"), label_map={"PER": "Person"}, ignore_case=True)


def test_alternatives_that_a_map_makes_equal_are_decided():
    hyp = pd.DataFrame({"sentence": 0, "label": ["A", "B"], "choice": "c"})
    assert score(hyp, labels("A"), label_map={"B": "A"}).layers["item"].decision.value == 1


@pytest.mark.parametrize(
    "text",
    [
        "PER\tperson\n#\tSYM\n",
        "# old, and then new\n\nPER,person\r\n#,SYM",
        '"PER";"person"\n"#";"SYM"\n',
        "PER  person\n# SYM\n",
        '{"PER": "person", "#": "SYM"}',
    ],
)
def test_a_map_in_a_file_equals_the_dict(write, text):
    pair = labels("PER", "#"), labels("person", "SYM")
    result = score(*pair, label_map=write("map", text))
    assert result == score(*pair, label_map={"#": "SYM", "PER": "person"})
    assert result.layers["item"].f.best == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B\nC\n", ":2: 'C': write an old label"),
        ("A,B\nA,C\n", ":2: 'A' is renamed twice"),
        ('{"A": "B", "A": "C"}', "renamed twice"),
        ('{"A": "B"', ":1: is broken JSON"),
        ('{"A": null}', "not given a label"),
    ],
)
def test_a_bad_map_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        score(labels("A"), labels("A"), label_map=write("map", text))


@pytest.mark.parametrize("options", [{"ignore_case": True}, {"label_map": {"A": "B"}}])
def test_renaming_at_reading_reaches_the_other_side(options):
    hyp, ref = labels("A"), labels("A")
    assert score(read(read(hyp, **options)), ref) == score(hyp, ref, **options)
    assert score(hyp, read(ref, **options)) == score(hyp, ref, **options)


def test_inputs_read_with_different_maps_are_refused():
    hyp, ref = (read(labels("A"), label_map={"A": new}) for new in "BC")
    with pytest.raises(OptionError, match="different label maps"):
        score(hyp, ref)


@pytest.mark.parametrize(
    ("choice", "alternative", "items", "warned"),
    [
        ([None, None], None, 1, True),
        (["c", "c"], "a", 1, True),
        (["c", "d"], None, 2, False),
        (["c", None], None, 2, False),
    ],
)
def test_a_repeat_counts_once_only_in_one_place(choice, alternative, items, warned):
    hyp = pd.DataFrame({"sentence": 0, "label": "A", "choice": choice, "alternative": alternative})
    result = score(hyp, labels("A"))
    assert result.layers["item"].counts == Counts(1, items, 1)
    assert ["listed twice" in warning for warning in result.warnings] == [True] * warned


def test_every_setting_shows_in_the_signature():
    changes = {
        "threshold": 0, "top_k": 2, "mass": 0.9, "ranked": True,
        "weighted": True, "sequences": "all", "subtypes": True, "punctuation": "skip",
        "column": 2,
        "strict": "IOB2",
        "separator": "/",
        "input_format": "table", "encoding": "cp1252", "ignore_case": True,
        "label_map": {"A": "B"}, "match": "fuzzy", "unlabelled": True,
        "ref_alternatives": "uncertain", "arguments": "chunk", "alpha": 0.3, "universe": 9,
        "compete": "sentence", "ignore": "start", "alt_unit": "sentence", "alt_weights": (2, 1),
        "missing": "skip", "absent": "unseen", "notation": "io",
        "wide": True, "na": "NA", "rename": {"id": "sentence"}, "annotators": "who", "sets": "all",
    }  # fmt: skip
    assert set(changes) == {option.name for option in fields(Options)}
    table = labels("A")
    variants = [{}, {"label_map": {"A": "C"}}, *({name: value} for name, value in changes.items())]
    signatures = {score(table, table, alt_hyp=table, **v).signature for v in variants}
    signatures.add(score(table, table).signature)
    assert len(signatures) == len(variants) + 1
    assert all(s.startswith(f"roughevalkit:{__version__}|") for s in signatures)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mach": "exact"}, "unknown option 'mach'"),
        ({"match": "loose"}, "use one of exact"),
        ({"by": "sentence"}, "use one of label"),
        ({"alpha": 1}, "between 0 and 1"),
        ({"alpha": float("nan")}, "between 0 and 1"),
        ({"alpha": "half"}, "wrong type"),
        ({"universe": 2.5}, "whole number"),
        ({"universe": 1}, "can hold 2"),
        ({"unlabelled": "no"}, "True or False"),
        ({"encoding": "base64"}, "not a text encoding"),
        ({"label_map": {"A": ""}}, "label on both sides"),
        ({"label_map": {"A": None}}, "label on both sides"),
        ({"label_map": ["A"]}, "wrong type"),
        ({"label_map": {"a": "b", "A": "c"}, "ignore_case": True}, "in two ways"),
        ({"alt_weights": (1, 2)}, "2 weights for 1"),
        ({"alt_hyp": labels("A"), "alt_weights": "12"}, "1 weights for 2"),
        ({"alt_hyp": labels("A"), "alt_weights": (1, 0)}, "positive"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(OptionError, match=message):
        score(labels("A"), labels("B"), **options)
