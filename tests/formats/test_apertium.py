"""The rules of the Apertium stream."""

import pytest

import roughevalkit
from roughevalkit import InputError
from roughevalkit.limits import MOST_ALTERNATIVES


@pytest.fixture
def read(write):
    return lambda text, **options: roughevalkit.read(
        write("stream.txt", text), input_format="apertium", **options
    )


def rows(annotations, layer="reading"):
    items = annotations.items(layer)
    return list(zip(items["words"], items["label"], strict=True))


@pytest.mark.parametrize(
    ("unit", "form", "reading", "lemma", "pos"),
    [
        ("^cats/cat<n><pl>$", "cats", "cat<n><pl>", "cat", "n"),
        ("^du/de<pr>+le<det><m>$", "du", "de<pr>+le<det><m>", "de+le", "pr+det"),
        ("^ran off/run<v><past># off$", "ran off", "run# off<v><past>", "run# off", "v"),
        ("^ran off/run# off<v><past>$", "ran off", "run# off<v><past>", "run# off", "v"),
        ("^x/do<v>+it<prn># up$", "x", "do# up<v>+it<prn>", "do# up+it", "v+prn"),
        ("^x/do<v># up+it<prn>$", "x", "do# up<v>+it<prn>", "do# up+it", "v+prn"),
        ("^x/do<v>+it# up<prn>$", "x", "do# up<v>+it<prn>", "do# up+it", "v+prn"),
        (r"^a\/b/a\/b<n>$", "a/b", "a/b<n>", "a/b", "n"),
        (r"^\^\$\\/\^\$\\<sym>$", "^$\\", r"^$\\<sym>", r"^$\\", "sym"),
        (r"^\<b\>/\<b\><sym>$", "<b>", r"\<b\><sym>", r"\<b\>", "sym"),
        ("^C++/C++<np>$", "C++", r"C\+\+<np>", r"C\+\+", "np"),
        ("^C#/C#<np>$", "C#", "C#<np>", "C#", "np"),
        ("^*/*<sym>$", "*", "*<sym>", "*", "sym"),
        ("^$/$<mon>$", "$", "$<mon>", "$", "mon"),
        ("^^/^<sym>$", "^", "^<sym>", "^", "sym"),
        ("^[/[<lpar>$", "[", "[<lpar>", "[", "lpar"),
        ("^¬/¬<sym>$", "¬", "¬<sym>", "¬", "sym"),
        ("^e\u0301/e\u0301<n>$", "é", "é<n>", "é", "n"),
        ("^a/a<n><@SUBJ><SELECT:3>/¬a<v><SELECT:3>$", "a", "a<n><@SUBJ>", "a", "n"),
    ],
)
def test_a_unit_gives_its_three_labels(read, unit, form, reading, lemma, pos):
    found = read(unit)
    assert [rows(found, layer) for layer in found.layers] == [
        [(form, label)] for label in (reading, lemma, pos)
    ]
    assert found.warnings == ()


@pytest.mark.parametrize(
    ("unit", "form", "readings"),
    [
        ("^///<sent>$", "/", ["/<sent>"]),
        ("^///<sent>//<sym>$", "/", ["/<sent>", "/<sym>"]),
        ("^and/or/and/or<cnjcoo>$", "and/or", ["and/or<cnjcoo>"]),
        ("^I/Os/I/O<n><pl>/I/O<v>$", "I/Os", ["I/O<n><pl>", "I/O<v>"]),
        ("^km/h/kilometre per hour<n>$", "km/h", ["kilometre per hour<n>"]),
        ("^kmh/km/h<n>$", "kmh", ["km/h<n>"]),
        ("^http://a.b/c/http://a.b/c<url>$", "http://a.b/c", ["http://a.b/c<url>"]),
    ],
)
def test_an_unescaped_slash_stays_in_its_word(read, unit, form, readings):
    found = read(f"^a/a<n>$\n{unit} ^b/b<n>$")
    assert rows(found) == [("a", "a<n>"), *((form, r) for r in readings), ("b", "b<n>")]
    [warning] = found.warnings
    assert "slash" in warning
    assert "line 2" in warning


@pytest.mark.parametrize(
    "unit", ["^Oban/*Oban$", "^*+*/*+*$", "^*/**$", "^a/b/*a/b$", "^//*/$", "^x/*x<@SUBJ>$"]
)
def test_an_unknown_word_gives_no_item(read, unit):
    found = read(f"{unit} ^b/b<n>$")
    assert rows(found) == [("b", "b<n>")]
    assert found.inventory == {"units": 2, "readings": 2, "ambiguous_units": 0, "unknown_units": 1}


def test_blanks_are_skipped_and_lines_still_count(read):
    found = read(
        '[<p class="a">\n\\]\n]^a/a<n>$ "text" \\^ \\[ \\$\n'
        "[[t:b:x1]]^b/b<n>$[[/]] # a remark\n# text = c [ ^\n^c/c<n>$[]"
    )
    assert found.items("pos")[["words", "line"]].values.tolist() == [["a", 3], ["b", 4], ["c", 6]]
    assert found.warnings == ()


@pytest.mark.parametrize(
    ("text", "message", "readings"),
    [
        ("^a/a<n>\n^b/b<n>$", "not closed", ["a<n>", "b<n>"]),
        ("^a/a<n> ^b/b<n>$", "not closed", ["a<n>", "b<n>"]),
        ("^a/a<n>", "not closed", ["a<n>"]),
        ("a/a<n>$", "closes no unit", []),
        ("[ ^a/a<n>$ ]", "units inside", []),
        ("^$", "is empty", []),
        ("^/a<n>$", "empty form", []),
        ("^a/$", "no reading", []),
        ("^a/a$", "no tag", ["a"]),
        ("^a/<n>$", "no lemma", ["<n>"]),
        ("^a/a<n>/$", "empty reading", ["a<n>"]),
        ("^a/a<n>//a<v>$", "empty reading", ["a<n>", "a<v>"]),
        ("^a/a<n>/a<n>$", "listed twice", ["a<n>"]),
        ("^a/*a/a<n>$", "marked as unknown", ["a<n>"]),
        ("^a/a<n> <sg>$", "space around", ["a<n><sg>"]),
        ("^a/ a<n>$", "space around", ["a<n>"]),
        ("^a b/a\nb<n>$", "line break", ["a b<n>"]),
        ("^a/a<n>sg$", "text after a tag", ["a<n><sg>"]),
        ("^a/a<n<sg>$", "part of the lemma", [r"a\<n<sg>"]),
        ("^a/a<n><#1->2>$", "dependency", ["a<n>"]),
        ("^a/a<n><#1→2>$", "dependency", ["a<n>"]),
    ],
)
def test_a_repair_is_a_warning_with_its_line(read, text, message, readings):
    found = read(f"^z/z<n>$\n{text}")
    assert [label for _, label in rows(found)[1:]] == readings
    [warning] = found.warnings
    assert message in warning
    assert "line 2" in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("^cat<n><pl>$", "apertium-tagger -g -p"),
        ("^cat<n>/cat<v>$", "apertium-tagger -g -p"),
        ("^*Oban$", "apertium-tagger -g -p"),
        ("^a/a<n><s", "not closed"),
        ("[<p>\n^a/a<n>$", "never closed"),
        pytest.param("^a" + "/a<n>" * (MOST_ALTERNATIVES + 1) + "$", "the limit", id="many"),
    ],
)
def test_what_cannot_be_read_is_an_error_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read(f"^z/z<n>$\n{text}")
    assert caught.value.line == 2


def test_tagger_output_without_forms_is_recognised_and_refused(write):
    with pytest.raises(InputError, match="aligned by their forms"):
        roughevalkit.read(write("tagged.txt", "^the<det>$ ^cat<n><pl>$\n"))


def test_a_text_with_no_unit_is_an_error(read):
    with pytest.raises(InputError, match="holds no"):
        read("plain text\n")


def test_a_sentence_ends_after_sent_or_with_the_file(read):
    found = read("^a/a<n>$\n\n^b/b<n>$^./.<sent>$ ^c/c<n>$^:/:<sent>/:<cm>$ ^d/d<n>$")
    assert found.items("lemma")["sentence"].tolist() == list("1112223")


@pytest.mark.parametrize("piece", ["[", "^", "/", "<", "<#1-", "\\", "[^a", "+a<n>"])
def test_long_runs_of_one_sign_end_in_a_report(write, piece):
    path = write("runs.txt", "^a/a<n>$ ^b/" + piece * 50_000 + " ^")
    problems = roughevalkit.validate(path, input_format="apertium")
    assert any(problem.severity == "error" for problem in problems)


def test_a_unit_that_only_some_entries_know_gets_a_warning(read):
    def listed(*readings):
        return read("".join(f"# sent_id = 1\n^cat/{x}$^./.<sent>$\n" for x in readings)).warnings

    assert "only some entries of an n-best list" in listed("cat<n>", "*cat")[0]
    assert listed("*cat", "*cat") == ()
