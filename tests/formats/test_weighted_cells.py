"""Cells such as `B-PER:0.9|O:0.1`, and ranked ones."""

import pytest

from roughevalkit import InputError, read, resolve, score, score_tags, validate

REF = "Ana B-X\nSilva I-X\nleft O\n"
HYP = "Ana B-X:0.75|O:0.25\nSilva O:4|B-X:1|I-X:3\nleft O:1|B-X:0\n"
DICTS = [[{"B-X": 3, "O": 1}, {"O": 4, "B-X": 1, "I-X": 3}, "O"]]


def f_of(result):
    (layer,) = result.layers.values()
    return list(vars(layer.f).values())


@pytest.mark.parametrize("notation", [None, "plain"])
@pytest.mark.parametrize(
    ("hyp", "options"),
    [
        (HYP, {}),
        (HYP.replace("|", ","), {}),
        (HYP.replace("|", ";"), {"separator": ";"}),
        (HYP.replace("O:1|B-X:0", "O").replace("0.75", "7.5e-1"), {}),
        ("# a comment\n" + HYP, {}),
    ],
)
def test_cells_are_read_as_dicts_are(write, hyp, options, notation):
    if notation:
        hyp = hyp.removeprefix("# a comment\n")
    found = score(write("h", hyp), write("r", REF), weighted=True, notation=notation, **options)
    wanted = score_tags(hyp=DICTS, ref=[["B-X", "I-X", "O"]], notation=notation)
    assert (f_of(found), found.warnings) == (pytest.approx(f_of(wanted)), ())
    assert [own.layout.get("cells") for own in found.inputs] == ["weighted", None]


def test_one_file_for_both_sides(write):
    lines = zip(REF.splitlines(), HYP.splitlines(), strict=True)
    both = write("both", "".join(f"{ref} {hyp.split()[1]}\n" for ref, hyp in lines))
    apart = score(write("h", HYP), write("r", REF), weighted=True)
    assert f_of(score(both, weighted=True)) == f_of(apart)


def test_the_files_of_a_folder_are_read_alike(write):
    """Alone, the second file would offer only its well-formed sequences."""
    hyps = HYP, "Ana B-X|O\nSilva I-X\nleft O\n"
    for name, hyp in zip("ab", hyps, strict=True):
        folders = write(f"h/{name}", hyp).parent, write(f"r/{name}", REF).parent
    joined = write("hyp", "\n".join(hyps)), write("ref", f"{REF}\n{REF}")
    assert f_of(score(*folders, weighted=True)) == pytest.approx(
        f_of(score(*joined, weighted=True))
    )


def test_tags_that_hold_a_colon(write):
    hyp = write("h", "a nmod:poss:0.6|obj:0.4\nb ::0.9|,:0.1\nc verb:inf\nd N|V\ne num:2:1\n")
    items = read(hyp, weighted=True).items()
    assert list(items["label"]) == ["nmod:poss", "obj", ":", ",", "verb:inf", "N", "V", "num:2"]
    ref = write("r", "a obj\nb :\nc verb:inf\nd N\ne num:2\n")
    assert "part of the tag" in score(hyp, ref, weighted=True).warnings[0]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("B-X:0.9|O", "only some tags have a weight"),
        ("B-X:0,9|O:0,1", "only some tags have a weight"),
        ("B-X:nan|O:nan", "finite number"),
        ("B-X:-0.1|O:-2.3", "not negative"),
        ("B-X:0|O:0", "offers no tag"),
        ("O:0.5|O:0.5", "twice"),
        ("O:0.9|PAD:0.1", "not a span tag"),
    ],
)
def test_bad_cells(write, cell, message):
    (problem,) = validate(write("h", f"{HYP}x {cell}\n"), weighted=True)
    assert (problem.severity, problem.line, message in problem.message) == ("error", 4, True)


@pytest.mark.parametrize(
    "hyp", [HYP, "Ana B-X:0.9|B-Y:0.1\nSilva I-X\nleft O\n", "a N:0.9|V:0.1\n"]
)
def test_weights_need_the_option(write, hyp):
    with pytest.raises(InputError, match=r"h:1: .* give --weighted"):
        read(write("h", hyp))
    assert "--weighted" in read(write("h", hyp), notation="plain").warnings[0]


def test_a_lone_weight_and_an_idle_option_are_warned_of(write):
    assert "--weighted" in read(write("h", "Ana B-X:0.9\nleft O\n")).warnings[0]
    assert "not used" in score(write("r", REF), write("r", REF), weighted=True).warnings[0]


@pytest.mark.parametrize("options", [{}, {"notation": "plain", "separator": "|"}])
def test_ranked_cells(write, options):
    ref = write("r", "Ana B-Y\n")
    for cell, top in (("B-Y|B-X", 1), ("B-X|B-Y", 0)):
        assert f_of(score(write("h", f"Ana {cell}\n"), ref, ranked=True, **options))[2] == top


def test_the_reference_is_not_ranked(write):
    """Its ill-formed sequence `B-X I-Y` is not accepted."""
    hyp, ref = write("h", "a B-X\nb B-Y\n"), write("r", "a B-X|B-Y\nb I-X|I-Y\n")
    both = write("both", "a B-X|B-Y B-X\nb I-X|I-Y B-Y\n")
    assert f_of(score(hyp, ref, ranked=True)) == f_of(score(both, ranked=True)) == [0] * 4


@pytest.mark.parametrize(
    ("options", "tags"),
    [
        ({}, "B-X O O"),
        ({"notation": "plain"}, "B-X O O"),
        ({"pick": "best"}, "B-X I-X O"),
        ({"pick": "best", "notation": "plain", "ignore_case": True}, "B-X I-X O"),
    ],
)
def test_resolve_writes_the_picks_with_no_weight(write, tmp_path, options, tags):
    ref = {"ref": write("r", REF)} if "pick" in options else {}
    resolve(write("h", HYP), tmp_path / "out.conll", weighted=True, **ref, **options)
    assert (tmp_path / "out.conll").read_text().split()[1::2] == tags.split()


def test_resolve_keeps_a_number_that_is_part_of_a_tag(write, tmp_path):
    found = resolve(write("h", "a ARG:2:0.6|V:0.4\n"), tmp_path / "out.conll", weighted=True)
    assert ((tmp_path / "out.conll").read_text(), found.warnings) == ("a ARG:2\n", ())
