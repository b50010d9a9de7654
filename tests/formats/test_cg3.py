"""The rules of the Constraint Grammar stream."""

import pytest

import roughevalkit
from roughevalkit import InputError


@pytest.fixture
def read(write):
    return lambda text: roughevalkit.read(write("stream.cg", text), input_format="cg3")


def labels(annotations, layer="reading"):
    return annotations.items(layer)["label"].tolist()


@pytest.mark.parametrize("indent", ["\t", " ", "    "])
def test_a_deeper_line_is_a_part_and_no_rival(read, indent):
    found = read('"<x>"\n_"a" n sg\n__"b" v\n___"c" q\n_"d" adj\n'.replace("_", indent))
    assert labels(found) == ["a<n><sg>+b<v>+c<q>", "d<adj>"]
    assert labels(found, "lemma") == ["a+b+c", "d"]
    assert labels(found, "pos") == ["n+v+q", "adj"]
    assert found.items("pos")["choice"].nunique() == 1
    assert found.warnings == ()


@pytest.mark.parametrize(
    ("lines", "readings"),
    [
        (';\t"a" n\n;\t\t"b" v REMOVE:2\n\t"c" n', ["c<n>"]),
        ('\t"a" n\n;\t\t"b" v\n\t"c" n', ["a<n>", "c<n>"]),
        ('; "a" n\n\t"c" n', ["c<n>"]),
        (';"a" n\n\t"c" n', ["c<n>"]),
        ('\t;"a" n\n\t"c" n', ["c<n>"]),
        (';\t"<b>" n\n\t"c" n', ["c<n>"]),
    ],
)
def test_a_semicolon_removes_its_line(read, lines, readings):
    found = read(f'"<z>"\n\t"z" n\n"<x>"\n{lines}\n')
    assert labels(found)[1:] == readings
    assert found.warnings == ()


@pytest.mark.parametrize(
    "trace",
    [
        "SELECT:12",
        "SELECT:12:my-rule",
        "SELECT:my-rule",
        "REMOVE:2 IFF:3 MAP:4:m ADD:5 SUBSTITUTE:6 APPEND:7 COPY:8 REPLACE:9 UNMAP:1",
        "SETPARENT:8 SETCHILD:9 ADDRELATION(obj):9:r SETRELATIONS(a,b):10 REMRELATION(a):2",
        "ADDCOHORT-AFTER:3 MOVE-BEFORE:4 SWITCH:5 SPLITCOHORT:6 MERGECOHORTS:7 PROTECT:8",
    ],
)
def test_traces_are_no_part_of_a_reading(read, trace):
    found = read(f'"<a>"\n\t"a" n {trace} Sem:1 ADD @SUBJ <vdic>\n')
    assert labels(found) == ["a<n><Sem:1><ADD><<vdic>><@SUBJ>"]
    assert found.warnings == ()


@pytest.mark.parametrize(
    ("written", "word"),
    [('"', '"'), ('\\"', '"'), ("a b", "a b"), ("*", "*"), (";", ";"), ("#", "#"), ("a/b", "a/b")],
)
def test_words_may_hold_the_signs_of_the_format(read, written, word):
    found = read(f'"<{written}>"\n\t"{written}" sym\n')
    assert found.items("lemma")[["words", "label"]].values.tolist() == [[word, word]]
    assert found.warnings == ()


def test_text_between_cohorts_is_skipped(read):
    found = read('<p>\n"<a>"\n\t"a" n\n: \n# remark\n\n<STREAMCMD:FLUSH>\n"<b>"\n\n\t"*b"\n</p>')
    assert labels(found) == ["a<n>"]
    assert found.inventory == {"units": 2, "readings": 2, "ambiguous_units": 0, "unknown_units": 1}
    assert found.warnings == ()


@pytest.mark.parametrize(
    ("text", "message", "line", "readings"),
    [
        ('"<a>"\n\t"a" n #1->2 ID:1 R:obj:2', "dependency", 4, ["a<n>"]),
        ('"<a>"\n\t"a" n <W:0.5>', "weight tags", 4, ["a<n>"]),
        ('"<a>"\n\t"a" <Azo>', "secondary", 3, ["a<<Azo>>"]),
        ('"<a>" static\n\t"a" n', "line of a form", 3, ["a<n>"]),
        ('"<a>"\n\t"a" n SELECT:1\n\t"a" n SELECT:2', "listed twice", 3, ["a<n>"]),
        ('"<a>"', "no reading", 3, []),
        ('"<a>"\n;\t"a" n', "no reading", 3, []),
        ('; "<a>"\n;\t"a" n REMCOHORT:3', "removed cohort", 3, []),
        ('"<a>"\n;\t"a" n\n\t\t"b" v\n\t"c" n', "of a removed reading", 3, ["c<n>"]),
        ('"<a>"\n\t"a" n\n\t\t"b" v\n\t\t"c" v', "one depth", 3, ["a<n>+b<v>+c<v>"]),
        ('"<a>"\n\t"a" n\n \t"b" v', "tabs and spaces", 3, ["a<n>+b<v>"]),
        ('"<a>"\n\t"a" n\n\t"b v', "skipped as text", 5, ["a<n>"]),
        ('"<a>"\n\t"a" n\n"<b>', "form is not closed", 5, ["a<n>"]),
        ('"<a>"\n\t"a" n\n"b" v', "skipped as text", 5, ["a<n>"]),
        ('"<a>"\n\t"a" n\n\tb" v', "skipped as text", 5, ["a<n>"]),
        ('<a>"\n\t"a" n', "form before it", 3, ["a<n>"]),
        (' "<a>"\n\t"a" n', "indented form", 3, ["a<n>"]),
    ],
)
def test_a_repair_is_a_warning_with_its_line(read, text, message, line, readings):
    found = read(f'"<z>"\n\t"z" n\n{text}\n')
    assert labels(found)[1:] == readings
    [warning] = found.warnings
    assert message in warning
    assert f"line {line}" in warning


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ('\t"a" n\n"<a>"\n\t"a" n', "before any form", 1),
        ('"<a>"\n\t"a" n\n"<b>"\n\t"b\0" n', "NUL", 4),
        ('"<a>"\n\t"a" n' + "".join(f" @{n}" for n in range(257)), "the limit", 1),
        ("plain text", "holds no", 1),
    ],
)
def test_what_cannot_be_read_is_an_error_with_its_line(read, text, message, line):
    with pytest.raises(InputError, match=message) as caught:
        read(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("lines", "readings"),
    [
        ('"a" n @X @Y MAP:3', ["a<n><@X>", "a<n><@Y>"]),
        ('"a" @X n @X sg', ["a<n><sg><@X>"]),
        ('"a" n @X @Y\n\t\t"b" v @Z', ["a<n><@X>+b<v><@Z>", "a<n><@Y>+b<v><@Z>"]),
        ('"a" n\n\t\t"b" v @X @Y', ["a<n>+b<v><@X>", "a<n>+b<v><@Y>"]),
        ('"a" ? <guess> @X @Y', []),
        ('"a" n ?', ["a<n><?>"]),
        ('"?" CLB', ["?<CLB>"]),
    ],
)
def test_mapping_tags_and_question_marks(read, lines, readings):
    found = read(f'"<z>"\n\t"z" n\n"<a>"\n\t{lines}\n')
    assert labels(found)[1:] == readings
    assert found.inventory["ambiguous_units"] == (len(readings) > 1)
    assert found.inventory["unknown_units"] == (not readings)
    assert found.warnings == ()


WORD = '"<a>"\n\t"a" n\n'


@pytest.mark.parametrize(
    ("text", "sentences", "warning"),
    [
        ((WORD * 2 + "\n") * 3, 3, None),
        ((WORD * 2 + "<STREAMCMD:FLUSH>\n\0") * 3, 3, None),
        ((WORD * 2 + "\n") * 3 + '"<.>"\n\t"." sent\n', 1, None),
        ("# sent_id = 1\n" + (WORD * 2 + "\n") * 3, 1, None),
        ((WORD + '\n\t"b" v\n') * 3, 1, None),
        (((WORD + "\n") * 10 + "\n") * 3, 3, None),
        ((WORD + "\n") * 30, 30, "nearly every cohort"),
        (WORD * 300, 1, "nothing to resample"),
    ],
    ids=range(8),
)
def test_where_sentences_end(read, text, sentences, warning):
    found = read(text)
    assert found.sentences == sentences
    assert [warning in own for own in found.warnings] == [True] * bool(warning)


def test_a_warning_is_shown_only_for_the_layers_that_it_bears_on(write):
    path = write("a.cg", '"<a>"\n\t"a" n #1->0\n')
    assert roughevalkit.score(path, path, layers=["pos"]).warnings == ()
    assert "dependency" in roughevalkit.score(path, path, layers=["reading"]).warnings[0]


def test_a_trace_scores_as_the_output_without_it(write):
    plain = '"<a b>"\n\t"a b" n\n'
    traced = '; "<a>"\n;\t"a" n MERGECOHORTS:1\n; "<b>"\n;\t"b" n MERGECOHORTS:1\n' + plain
    result = roughevalkit.score(write("traced.cg", traced), write("plain.cg", plain))
    assert result.layers["reading"].f.worst == 1
