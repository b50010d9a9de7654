"""The columns of a table, from files and from DataFrames."""

import numpy as np
import pandas as pd
import pytest

from roughevalkit import Counts, InputError, OptionError, Range, read, score, validate

MARKED = "sentence,label,start,end,choice,alternative,weight\n"


@pytest.fixture
def scored(write):
    return lambda hyp, ref, **options: score(write("h.csv", hyp), write("r.csv", ref), **options)


def test_labels_stay_as_typed(scored):
    result = scored(
        "sentence,label\n1,NA\n1,None\n1,007\n1,nan\n1,1.0\n", "sentence,label\n1,NA\n1,7\n1,1\n"
    )
    layer = result.layers["item"]
    assert set(layer.labels) == {"NA", "None", "007", "nan", "1.0", "7", "1"}
    assert layer.counts == Counts(1, 5, 3)


def test_items_match_only_within_their_sentence(scored):
    result = scored("sentence,label\na,X\n01,Y\nb,Z\n", "sentence,label\na,X\n1,Y\nc,Z\n")
    assert result.layers["item"].counts == Counts(1, 3, 3)


def test_no_sentence_in_common_is_a_warning(scored):
    result = scored("sentence,label\na,X\n", "sentence,label\nb,X\n")
    assert "no sentence id in common" in result.warnings[0]


def test_a_header_alone_says_nothing(scored):
    layer = scored("sentence,label\n", MARKED + "1,A,0,1,,,\n1,A,1,2,,,\n").layers["item"]
    assert layer.counts == Counts(0, 0, 2)
    assert layer.decision.value is None


def test_missing_skip_leaves_out_sentences_with_no_row(scored):
    result = scored("sentence,label\n1,A\n", "sentence,label\n1,A\n2,A\n", missing="skip")
    assert result.layers["item"].counts == Counts(1, 1, 1)
    assert "line 3 '2'" in result.warnings[0]


def test_a_blank_layer_is_the_default_one(write):
    assert read(write("t.csv", "sentence,layer,label\n1,,A\n1,pos,B\n")).layers == ("item", "pos")


def test_choices_belong_to_their_sentence_and_blank_alternatives_stand_alone(scored):
    hyp = "sentence,label,choice\n1,A,c\n2,A,c\n1,B,c\n2,B,c\n"
    layer = scored(hyp, "sentence,label\n1,A\n2,B\n").layers["item"]
    assert layer.decision.classes == 2
    assert layer.recall == Range(0, 0.5, 0.5, 1)


@pytest.mark.parametrize("named", ["", "pos", "elsewhere"])
def test_the_empty_alternative_is_in_every_layer_of_its_choice(scored, named):
    hyp = (
        "sentence,layer,label,choice,alternative,weight\n"
        f"1,pos,N,c,a,3\n1,chunk,GN,c,a,3\n1,{named},,c,,1\n"
    )
    layers = scored(hyp, "sentence,layer,label\n1,pos,N\n1,chunk,GN\n").layers
    assert {name: layer.recall for name, layer in layers.items()} == {
        "pos": Range(0, 0.75, 1, 1),
        "chunk": Range(0, 0.75, 1, 1),
    }


def test_other_columns_must_agree_unless_ignored(scored):
    hyp, ref = "sentence,label,Head\n1,A,2\n1,B,3\n", "sentence,head,label\n1,2,A\n1,4,B\n"
    assert scored(hyp, ref).layers["item"].counts.matched == 1
    ignoring = scored(hyp, ref, ignore="HEAD")
    assert (ignoring.layers["item"].counts.matched, ignoring.warnings) == (2, ())
    with pytest.raises(OptionError, match="'haed'"):
        scored(hyp, ref, ignore="haed")


def test_a_column_of_one_file_is_ignored_with_a_warning(scored):
    result = scored("sentence,label,note\n1,A,x\n", "sentence,label\n1,A\n")
    assert result.layers["item"].f.best == 1
    assert "h.csv: column 'note' is not in every file" in result.warnings[0]


def test_a_column_that_spoils_every_match_is_named(scored):
    result = scored("sentence,label,id\n1,A,h1\n", "sentence,label,id\n1,A,r1\n")
    assert result.layers["item"].f.best == 0
    assert "column 'id' has no value in common" in result.warnings[0]


def test_positions_can_be_ignored(scored):
    hyp, ref = MARKED + "1,A,0,1,,,\n", MARKED + "1,A,4,6,,,\n"
    assert scored(hyp, ref).layers["item"].f.best == 0
    assert scored(hyp, ref, ignore="start,end").layers["item"].f.best == 1


def test_an_item_with_no_position_overlaps_no_placed_one(scored):
    result = scored(
        MARKED + "1,A,,,,,\n1,B,0,1,,,\n", MARKED + "1,A,0,9,,,\n1,B,0,2,,,\n", match="overlap"
    )
    assert result.layers["item"].counts == Counts(1, 2, 2)


def test_a_start_alone_is_one_word(scored):
    result = scored("sentence,label,start\n1,A,3\n", MARKED + "1,A,3,4,,,\n")
    assert result.layers["item"].f.best == 1
    assert "taken as one word" in result.warnings[0]


def test_a_whole_number_saved_as_a_float_equals_the_other_files(scored):
    result = scored(
        "sentence,label,head\n1.0,A,3.0\n2.0,A,10.0\n", "sentence,label,head\n1,A,3\n2,A,10\n"
    )
    assert result.layers["item"].counts == Counts(2, 2, 2)
    assert [w.count("is read as the whole number") for w in result.warnings] == [1, 1]


def test_a_file_with_both_spellings_keeps_them_apart(scored):
    result = scored("sentence,label\n1.0,A\n", "sentence,label\n1,A\n1.0,B\n")
    assert result.layers["item"].counts == Counts(0, 1, 2)


BAD_ROWS = {
    ",A,0,1,,,": "sentence is blank",
    "1,,0,1,,,": "label is blank",
    "1,A,x,1,,,": "start 'x': not a number",
    "1,A,-1,1,,,": "start '-1': not a word position",
    "1,A,0,1.5,,,": "end '1.5': not a word position",
    "1,A,0,1e12,,,": "not a word position",
    "1,A,3,3,,,": "must be above start",
    "1,A,3,,,,": "only one of start and end",
    "1,A,0,1,,a,": "has no choice",
    "1,A,0,1,c,,0": "weight must be above 0",
    "1,A,0,1,c,,-2": "weight must be above 0",
    "1,A,0,1,c,,nan": "weight 'nan'",
    "1,A,0,1,c,,inf": "weight 'inf'",
    '1,A,0,1,c,,"1,500"': "decimals or thousands",
    "1,B,0,1,k,a,2": "two weights",
    "1,A,0,1,,,,more": "8 cells",
}


@pytest.mark.parametrize(("row", "message"), [*BAD_ROWS.items(), ('1,"A,0,1,,,', "broken quoting")])
def test_a_bad_row_is_refused_at_its_line(write, row, message):
    path = write("t.csv", f"Title\n{MARKED}1,A,0,1,k,a,1\n\n{row}\n1,Z,0,1,,,\n")
    with pytest.raises(InputError, match=message) as caught:
        read(path)
    assert (caught.value.source, caught.value.line) == (str(path), 5)


def test_lines_are_counted_through_a_cell_with_a_line_break(write):
    with pytest.raises(InputError) as caught:
        read(write("t.csv", 'sentence,label,note\n1,A,"two\nlines"\n2,,\n'))
    assert caught.value.line == 4


def test_validate_lists_every_problem(write):
    problems = validate(write("t.csv", MARKED + "1,A,0,1,k,a,1\n" + "\n".join(BAD_ROWS)))
    assert [(p.severity, p.line) for p in problems] == [
        ("error", line) for line in range(3, 3 + len(BAD_ROWS))
    ]
    assert all(words in p.message for p, words in zip(problems, BAD_ROWS.values(), strict=True))


def test_validate_reports_a_repeat(write):
    (problem,) = validate(write("t.csv", "sentence,label\n1,A\n1,A\n"))
    assert (problem.severity, problem.line) == ("warning", 3)


def test_validate_takes_no_item_of_another_sentence_for_a_repeat(write):
    assert validate(write("t.csv", "sentence,label\n1,A\n2,A\n")) == []


@pytest.mark.parametrize(
    ("header", "message"),
    [("sentence,tag", "`sentence` and `label`"), ("sentence,label,Label", "two columns")],
)
def test_a_bad_header_is_refused(write, header, message):
    with pytest.raises(InputError, match=message):
        read(write("t.csv", header + "\n1,A\n"))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,A,0,1,c,a,\n1,,,,c,a,\n", "row with no label is ignored"),
        ("1,A,0,1,c,,0.7\n1,B,0,1,c,,\n", "blank weight counts as 1"),
        ("1,A,0,1,,,\n1,B,0,1,,,0.5\n", "weight outside a choice"),
        ("1,A,0,1,,,\n1,B,0,1\n", "shorter than the header"),
        ('1,A,0,1,,,\n1,",0,1,,,\n1,",1,2,,,\n', "stray quote"),
    ],
)
def test_what_is_guessed_is_a_warning(scored, rows, message):
    warnings = scored(MARKED + rows, MARKED + "1,A,0,1,,,\n").warnings
    assert any(message in warning and "line 3" in warning for warning in warnings)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.astype("category"),
        lambda frame: frame.astype(object),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        lambda frame: frame.set_axis([7] * len(frame)).rename(columns=str.upper),
    ],
)
def test_a_dataframe_scores_like_its_file_and_is_not_changed(corpora, convert):
    hyp, ref = corpora / "table/hypothesis.csv", corpora / "table/reference.csv"
    frame = convert(pd.read_csv(hyp))
    before = frame.copy(deep=True)
    assert score(frame, ref, ignore_case=True) == score(hyp, ref, ignore_case=True)
    pd.testing.assert_frame_equal(frame, before)


def test_whole_floats_of_a_dataframe_are_whole_numbers():
    hyp = pd.DataFrame({"sentence": [1.0, 1.0], "label": [3, np.nan], "choice": [0, 0]})
    layer = score(hyp, pd.DataFrame({"sentence": [1], "label": ["3"]})).layers["item"]
    assert layer.recall == Range(0, 0.5, 0.5, 1)


def test_what_was_read_does_not_follow_later_changes_to_the_frame():
    frame = pd.DataFrame({"sentence": [1], "label": ["a"]})
    annotations, ref = read(frame), frame.copy()
    frame.loc[0, "label"] = "b"
    assert score(annotations, ref, ignore_case=True).layers["item"].f.best == 1


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["A", None], "hypothesis DataFrame:2: the label is blank"),
        ([{"A"}, {"B"}], "lists or sets"),
    ],
)
def test_a_bad_dataframe_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        score(
            pd.DataFrame({"sentence": [1, 2], "label": labels}),
            pd.DataFrame({"sentence": [1], "label": ["A"]}),
        )
