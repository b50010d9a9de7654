"""Columns files: their lines and fields, and how they are told from other text."""

import re

import pytest

from roughevalkit import InputError, read, score, validate

CLEAN = "# O\nAda B-PER\nLee I-PER\n\n, O\nRome B-LOC\n"


def items(path, **options):
    found = read(path, **options).items()
    return list(zip(found.sentence, found.start, found.words, found.label, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n\n", "\n\n\n"),
        CLEAN.replace("\n\n", "\n \t\n"),
        CLEAN.replace(" ", " \t  "),
        CLEAN.replace(" ", "\t", 2),
        CLEAN.replace("\n", " \r\n").rstrip(),
        CLEAN.replace("\n", "\n\t").replace(" ", "\t"),
        CLEAN.replace(" ", " NNP x "),
        CLEAN.replace("\n\n", "\n-X- O\n"),
        "\ufeff\n-DOCSTART- -X- -X- O\n\n" + CLEAN,
        re.sub(r"(\S+) (\S+)", r'"\1"\t"\2"', CLEAN),
        "# newdoc\n# text = a, sentence, label, b\n" + CLEAN,
    ],
)
def test_layouts_that_mean_the_same(write, text):
    path = write("file", text)
    assert items(path) == [("1", 1, "Ada Lee", "PER"), ("2", 1, "Rome", "LOC")]
    assert read(path).warnings == ()


def test_a_doubled_blank_line_shifts_nothing(write):
    result = score(write("hyp", CLEAN.replace("\n\n", "\n\n\n")), write("ref", CLEAN))
    assert (result.layers["span"].f.worst, result.warnings) == (1, ())


def test_tokens_that_look_like_something_else(write):
    tokens = ["#a=b", "#", "sentence,label", "_", '"', "=", "-", "\u00a0"]
    path = write("file", "".join(f"{token}\tB-X\n\n" for token in tokens))
    assert [words for _, _, words, _ in items(path)] == tokens


def test_tab_files_may_hold_spaces_and_blank_tokens(write):
    path = write("file", "New York\tNew York\tB-LOC\n \t_\tB-X\nis\tbe\tO\nit it O\n")
    assert items(path) == items(path, column=3) == [("1", 0, "New York", "LOC"), ("1", 1, "∅", "X")]
    assert read(path).warnings == ()


def test_fewer_fields_are_an_error_and_more_a_warning(write):
    problems = validate(write("file", "a O\nO\nb O\nNew York B-LOC\nc O\n"))
    assert [(p.severity, p.line) for p in problems] == [("error", 2), ("warning", 4)]
    assert items(write("file", "a O\nb O\nNew York B-LOC\n")) == [("1", 2, "New York", "LOC")]
    assert [p.line for p in validate(write("file", "a\tN\nb\t\nc\tV\n"))] == [2]


def test_column(write):
    path = write("file", "Rome NNP B-NP B-LOC\n")
    assert [items(path, column=n)[0][3] for n in (2, 3, -2, -1)] == ["NNP", "NP", "NP", "LOC"]
    with pytest.raises(InputError, match="has 4 columns, so there is no column 5"):
        read(path, column=5)


def test_a_header_is_no_token(write):
    found = read(write("file", "Word\tTag\ndog\tN\n"))
    assert found.inventory == {"tokens": 1}
    assert "header is skipped" in found.warnings[0]


def test_other_tokens_are_paired_by_position(write):
    result = score(write("hyp", CLEAN.replace("Rome", "<unk>")), write("ref", CLEAN))
    assert result.layers["span"].f.worst == 1
    assert "line 6 '<unk>' for 'Rome'" in result.warnings[0]


def test_tags_alone_are_paired_by_position_or_refused(write):
    bare, ref = write("bare", "O\nB-PER\nI-PER\n\nO\nO\n"), write("ref", CLEAN)
    for pair, wanted in (
        ((bare, ref), (1, 1, 2)),
        ((ref, bare), (1, 2, 1)),
        ((bare,) * 2, (1, 1, 1)),
    ):
        result = score(*pair)
        assert tuple(vars(result.layers["span"].counts).values()) == wanted
        assert not any("token" in warning.split(": ")[1] for warning in result.warnings)
    with pytest.raises(InputError, match=r"short:5: sentence 2 has 1 tags, but 2"):
        score(write("short", "O\nB-PER\nI-PER\n\nO\n"), ref)


@pytest.mark.parametrize(
    "text",
    [
        "It was a dark night.\nThe rain fell in torrents.\n",
        "id,tag\n1,PER\n2,O\n",
        "id, type\n1, PER\n2, LOC\n",
        "sent\tlabel\n1\tPER\n2\tLOC\n",
        "id\tlabel\tstart\tend\n1\tPER\t0\t1\n",
        "1 Go go VERB _ _ 0 root _ _\n2 on on ADV _ _ 1 advmod _ _\n",
    ],
)
def test_other_text_is_not_taken_for_columns(write, text):
    with pytest.raises(InputError, match="no known format"):
        read(write("file", text))


def test_json_is_not_taken_for_columns(write):
    assert read(write("tags", '{"tokens": ["a"], "tags": ["O"]}\n' * 6)).format == "jsonl"
    with pytest.raises(InputError, match="no record has a key with annotations"):
        read(write("other", '[\n  {\n    "a": 1,\n    "b": 2\n  }\n]\n'))


@pytest.mark.parametrize(
    "text", ["dog NOUN\n", "dog\tn\n", "dog n\nruns v\n" * 3, "[ O\n", "label O\n", "{ PUNCT\n"]
)
def test_small_files_are_recognised(write, text):
    assert read(write("file", text)).format == "columns"


def test_a_file_with_no_token(write):
    with pytest.raises(InputError, match="has no token"):
        read(write("file", "-DOCSTART- O\n"), input_format="columns")


@pytest.mark.parametrize("opening", ["word\tlabel\n", "-DOCSTART-\tO\n\n", "#\ta\tnote\n"])
def test_a_token_with_a_space_below_a_first_line_that_is_no_token(write, opening):
    path = write("tags.tsv", opening + "New York\tB-LOC\nis\tO\nbig\tO\n")
    assert read(path).items()[["label", "words"]].to_numpy().tolist() == [["LOC", "New York"]]
