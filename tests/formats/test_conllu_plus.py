import pytest
from treebanks import LAYERS, counts

from roughevalkit import InputError, OptionError, score

USUAL = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
WORDS = [
    "1 #dogs dog NOUN NNS Number=Plur 2 nsubj _ _ *",
    "2 bark bark VERB VBP Tense=Pres 0 root _ _ 1:VID",
]


def plus(columns, header=True):
    rows = [dict(zip([*USUAL.split(), "PARSEME:MWE"], x.split(), strict=True)) for x in WORDS]
    lines = ["\t".join(row[name] for name in columns.upper().split()) for row in rows]
    return f"# global.columns = {columns}\n" * header + "\n".join(lines) + "\n\n"


@pytest.mark.parametrize(
    ("columns", "layers"),
    [
        (USUAL + " PARSEME:MWE", LAYERS),
        (" ".join(reversed(USUAL.split())), LAYERS),
        ("form upos", ["upos"]),
        ("ID FORM HEAD", ["uas"]),
        ("ID FORM LEMMA DEPREL", ["lemmas"]),
        ("FORM UPOS HEAD DEPREL", ["upos", "uas", "las", "clas"]),
    ],
)
def test_just_the_layers_whose_columns_are_there_are_scored(write, columns, layers):
    hyp = write("hyp.conllup", plus(columns))
    expected = dict.fromkeys(["tokens", "words", *layers], (2, 2, 2)) | {"sentences": (1, 1, 1)}
    assert counts(score(hyp, write("ref.conllu", plus(USUAL, header=False)))) == expected
    alone = score(hyp, hyp)
    assert (counts(alone), alone.warnings) == (expected, ())
    assert alone.inputs[0].layout == {"columns": columns.upper()}


def test_each_header_of_joined_files_holds_until_the_next(write):
    hyp = write("hyp", plus(USUAL, False) + plus("ID FORM XPOS UPOS") + plus("UPOS FORM"))
    result = score(hyp, write("ref", plus(USUAL) * 3))
    assert counts(result)["upos"] == (6, 6, 6)
    assert "xpos" not in result.layers
    assert "some global.columns lines lack" in result.warnings[0]


def test_a_difference_in_a_column_that_is_not_scored_is_told(write):
    text = plus(USUAL + " PARSEME:MWE")
    hyp, ref = write("hyp/a.cupt", text.replace("1:VID", "*")), write("ref/a.conllup", text)
    (warning,) = score(hyp.parent, ref.parent).warnings
    assert "'PARSEME:MWE' differs" in warning and "line 3" in warning
    assert score(hyp, ref, layers=["las"]).warnings == ()


def test_a_column_that_one_pair_of_a_folder_lacks_is_scored_in_none(write):
    for side in ("hyp", "ref"):
        write(f"{side}/a", plus(USUAL, header=False))
        folder = write(f"{side}/b", plus("ID FORM UPOS")).parent
    assert list(score(folder.parent / "hyp", folder).layers)[3:] == ["upos"]
    with pytest.raises(OptionError, match="some file lacks it"):
        score(folder.parent / "hyp", folder, layers=["las"])


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("FORM UPOS", "FORM UPOS UPOS", 1, "'UPOS' twice"),
        ("\tVERB", "", 3, "2 columns: global.columns names 3"),
        ("\tVERB", "\tVERB\tx", 3, "4 columns: global.columns names 3"),
    ],
)
def test_lines_that_do_not_fit_their_header_are_refused(write, old, new, line, message):
    path = write("bad", plus("ID FORM UPOS").replace(old, new))
    with pytest.raises(InputError, match=message) as error:
        score(path, path)
    assert error.value.line == line
