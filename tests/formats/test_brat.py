import json
from random import Random

import pytest
from click.testing import CliRunner
from robustness import trials
from robustness.mutants import mutants

from roughevalkit import InputError, campaign, explain, read, score, validate
from roughevalkit.cli import main
from roughevalkit.options import CHOICES

TEXT = "Kim sold north and south Riga to anti-Obama Lee.\nShe left."
FULL = """T1\tPER 0 3\tKim
T2\tSale 4 8\tsold
T3\tLOC 9 14;25 29\tnorth Riga
T4\tLOC 19 29\tsouth Riga
T5\tPER 38 43\tObama
T6\tPER 49 52\tShe
T7\tMove 53 57\tleft
E1\tSale:T2 Seller:T1 Theme:T3 Theme2:T4
E2\tMove:T7 Cause:E1
R1\tAgainst Arg1:T1 Arg2:T5\t
*\tSame T6 T1
A1\tNegated E2
M1\tCertainty T5 high
N1\tReference T4 Wiki:12\tRiga
#1\tAnnotatorNotes T1\tno idea
"""


@pytest.fixture
def brat(write):
    def save(name, ann, text=TEXT):
        write(f"{name}.txt", text)
        return write(f"{name}.ann", ann)

    return save


def counts(result, layer="span"):
    own = result.layers[layer].counts
    return own.matched, own.hypothesis, own.reference


def said(path, layer):
    return read(path).items(layer)[["label", "words"]].to_numpy().tolist()


def test_every_kind_of_line(brat):
    path = brat("a", FULL)
    assert validate(path) == []
    assert read(path).items("span").iloc[4][["start", "end", "words"]].tolist() == [38, 43, "Obama"]
    assert said(path, "relation") == [
        ["Against", "Obama → Kim"],
        ["Seller", "Kim → sold"],
        ["Theme", "north … Riga → sold"],
        ["Theme", "south Riga → sold"],
        ["Cause", "sold → left"],
        ["Same", "She → Kim"],
    ]
    assert said(path, "attribute") == [
        ["Negated", "left"],
        ["Certainty=high", "Obama"],
        ["Reference=Wiki:12", "south Riga"],
    ]
    assert read(path.with_suffix(".txt")).items().equals(read(path).items())


def test_equivalences_have_no_order(brat):
    spans = "T1\tX 0 3\tKim\nT2\tX 44 47\tLee\nT3\tX 49 52\tShe\n"
    hyp = brat("h", spans + "*\tSame T3 T2\n*\tSame T1 T3\n")
    assert counts(score(hyp, brat("r", spans + "*\tSame T1 T2 T3\n")), "relation") == (3, 3, 3)


@pytest.mark.parametrize(
    ("offsets", "matched"), [("25 29;9 14", 1), ("9 29", 0), ("9 18;25 29", 0), ("9 15;24 29", 1)]
)
def test_fragments_must_all_agree(brat, offsets, matched):
    result = score(brat("h", f"T1\tLOC {offsets}\t\n"), brat("r", "T1\tLOC 9 14;25 29\tnorth Riga"))
    assert counts(result) == (matched, 1, 1)


@pytest.mark.parametrize(
    ("text", "offsets", "says"),
    [
        ("a\r\nb\r\nKim c", "6 9", None),
        ("e\u0301e\u0301 Kim c", "5 8", None),
        ("\ufeffa Kim c", "3 6", None),
        ("a\r\nb\r\nKim c", "4 7", "CRLF"),
        ("a\nb\nKim", "6 9", "CRLF"),
        ("😀😀 Kim", "5 8", "UTF-16"),
        ("\ufeffa Kim c", "2 5", "byte-order mark"),
    ],
)
def test_offsets_count_the_text_as_it_is_or_are_mended(brat, text, offsets, says):
    found = read(brat("a", f"T1\tPER {offsets}\tKim\r\n", text))
    start = text.index("Kim")
    assert found.items()[["start", "end", "words"]].iloc[0].tolist() == [start, start + 3, "Kim"]
    assert [says in warning for warning in found.warnings] == ([True] if says else [])


@pytest.mark.parametrize(
    ("line", "severity", "says"),
    [
        ("T2\tPER 50 99\tx", "error", "outside the text"),
        ("T2\tPER 8 4\tsold", "error", "ends before"),
        ("T2\tPER 4 x\tsold", "error", "malformed"),
        ("sold", "error", "no brat annotation"),
        ("T2\tPER 4 8\tbought", "warning", "quotes other words"),
        ("T2\tPER 3 4\t ", "warning", "white space"),
        ("R1\tOwns Arg1:T1 Arg2:T9", "warning", "'T9'"),
        ("A1\tNegated E4", "warning", "'E4'"),
    ],
)
def test_a_fault_has_its_file_and_line(brat, line, severity, says):
    path = brat("a", f"T1\tPER 0 3\tKim\n{line}\n")
    (problem,) = validate(path)
    assert (problem.severity, problem.source, problem.line) == (severity, str(path), 2)
    assert says in problem.message


def test_a_quote_may_hold_a_line_break(brat):
    assert said(brat("a", "T1\tX 44 52\tLee.\nShe\n"), "span") == [["X", "Lee. She"]]


def test_a_missing_text_is_an_error(write):
    with pytest.raises(InputError, match=r"a\.ann:1: has no a\.txt"):
        read(write("a.ann", FULL))


def test_columns_may_still_end_in_ann(write):
    write("a.txt", "Kim left")
    assert read(write("a.ann", "Kim\tB-PER\nleft\tO\n")).format == "columns"


@pytest.fixture
def project(brat, write, tmp_path):
    for name, second in (("ref", FULL), ("hyp", "")):
        brat(f"{name}/a", "T1\tPER 0 3\tAna\n", "Ana sings in the bath.")
        brat(f"{name}/b", second)
        write(f"{name}/annotation.conf", "[entities]\nPER\n")
    return tmp_path / "hyp", tmp_path / "ref"


@pytest.mark.parametrize("jobs", [None, 2])
def test_an_empty_file_has_missed_every_layer(project, jobs):
    result = score(*project, jobs=jobs)
    assert [counts(result, name) for name in result.layers] == [(1, 1, 8), (0, 0, 6), (0, 0, 3)]
    assert not [warning for warning in result.warnings if str(project[0].parent) in warning]


def test_a_text_with_no_annotations_was_not_seen(project):
    hyp, ref = project
    (hyp / "b.ann").unlink()
    result = score(ref, hyp, alt_ref=ref)
    assert counts(result) == (8, 8, 8)
    assert any("no .ann beside it" in warning for warning in result.warnings)


@pytest.mark.parametrize("match", CHOICES["match"])
def test_every_command_and_rule(project, match):
    hyp, ref = project
    assert campaign([hyp, ref], ref, match=match, resamples=5).to_dict()["leaderboard"][0] == "ref"
    items = explain(hyp, ref, match=match, layers="span").items
    assert "Obama" in items["words"][items["status"] == "missed"].tolist()
    assert CliRunner().invoke(main, ["validate", str(hyp)]).exit_code == 0


def test_a_folder_against_one_file(project, write):
    hyp, ref = project
    bio = write("all.bio", "Ana B-PER\nsings O\nin O\nthe O\nbath O\n. O\n")
    assert counts(score(bio, ref)) == (1, 1, 8)
    assert counts(score(ref, bio)) == (1, 1, 1)
    found = campaign([bio, hyp], ref, resamples=5)
    assert [counts(own) for own in found.systems.values()] == [(1, 1, 8)] * 2


def test_every_label_counts(brat):
    ref = brat("r", FULL)
    for label in ("PER", "LOC", "Seller", "Against", "Same", "Negated", "high", "Wiki"):
        result = score(brat("h", FULL.replace(label, "Other", 1)), ref)
        assert min(layer.f.best for layer in result.layers.values()) < 1, label


def test_mutants(brat):
    random, ref = Random(0), brat("r", FULL)
    for edits, mutant in mutants(FULL.encode(), random, 12):
        print(edits)
        path = brat("mutant", mutant)
        trials.try_reading(path)
        trials.try_scoring(path, ref, ref, random)


def test_a_tagger_whose_copy_lost_characters(shared):
    folder = shared / "data/projects"
    wanted = json.loads((folder / "expected.json").read_text())["score"]
    (wanted,) = [wanted] if isinstance(wanted, dict) else wanted
    matched, *sizes = counts(score(folder / wanted["hyp"], folder / wanted["ref"]))
    assert sizes == [wanted["hypothesis"], wanted["reference"]]
    assert matched >= wanted["matched_at_least"]


@pytest.mark.parametrize("name", ["brat-four/Lisa", "brat-four/Max", "brat-protocols/relations"])
def test_real_projects_get_no_warning(shared, name):
    folder = shared / "data/projects" / name
    assert list(score(folder, folder).warnings) == []
