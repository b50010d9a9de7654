"""What `resolve` picks, and where it writes, whatever the format."""

import gzip
import json
import os

import pytest
from click.testing import CliRunner

import roughevalkit
from roughevalkit import OptionError, RoughEvalError
from roughevalkit.cli import main


def table(*labels):
    return "sentence,label\n" + "".join(f"{n},{x}\n" for n, x in enumerate(labels, 1))


@pytest.fixture
def files(write):
    return [write(f"{n}.csv", table(*x)) for n, x in zip("zyx", ["ab", "bb", "cc"], strict=True)]


def test_a_tie_goes_to_the_first_file_and_not_the_first_name(files, tmp_path):
    out = tmp_path / "out.csv"
    done = roughevalkit.resolve(files, out)
    assert out.read_text() == table("a", "b")
    assert done.annotators == ("z", "y", "x")
    assert done.warnings == (f"{files[0]}: item: tie goes to the first file (line 2 '1')",)
    roughevalkit.resolve(files[::-1], out)
    assert out.read_text() == table("c", "b")


def test_weights_follow_the_order_given(files, tmp_path):
    out = tmp_path / "out.csv"
    assert roughevalkit.resolve(files, out, alt_weights=[1, 1, 3]).warnings == ()
    assert out.read_text() == table("c", "c")


def test_weights_that_tie_only_as_decimals(write, tmp_path):
    files = [write(f"{n}.csv", table(label)) for n, label in enumerate("abb")]
    done = roughevalkit.resolve(files, tmp_path / "out.csv", alt_weights=[0.3, 0.1, 0.2])
    assert done.layers["item"].ties == 1
    assert (tmp_path / "out.csv").read_text() == table("a")


@pytest.mark.parametrize(("share", "left"), [(0.3, 0), (1 / 3, 0), (0.5, 1), (2 / 3, 1), (0.7, 2)])
def test_decide_at_leaves_open_what_has_less(files, tmp_path, share, left):
    done = roughevalkit.resolve(files, tmp_path / "out.csv", decide_at=share)
    assert done.layers["item"].open == left


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pick": "best"}, "needs the reference"),
        ({"ref": "r.csv"}, "a vote needs no reference"),
        ({"pick": "best", "ref": "r.csv", "decide_at": 1}, "makes every pick itself"),
        ({"decide_at": 75}, "give a share"),
        ({"decide_at": float("nan")}, "give a share"),
        ({"measure": "recall"}, "a vote reaches no bound"),
        ({"layer": "las"}, "there are 'item'"),
        ({"match": "overlap"}, "a vote compares exactly"),
        ({"alt_weights": [1, 2]}, "one for each of 'z', 'y', 'x'"),
    ],
)
def test_options_that_make_no_sense(files, tmp_path, options, message):
    with pytest.raises(OptionError, match=message):
        roughevalkit.resolve(files, tmp_path / "out.csv", **options)


def test_no_input_is_overwritten(files, write, tmp_path):
    ref, renaming = write("ref.csv", table("a", "c")), write("map.csv", "a,b\n")
    (tmp_path / "link.csv").symlink_to(files[1])
    for out in (files[2], ref, renaming, tmp_path / "link.csv"):
        with pytest.raises(OptionError, match="would overwrite an input"):
            roughevalkit.resolve(files, out, pick="best", ref=ref, label_map=renaming)
    with pytest.raises(OptionError, match="would overwrite an input"):
        roughevalkit.resolve([roughevalkit.read(own) for own in files], files[0])


def test_another_format_is_not_written_under_its_name(files, tmp_path):
    with pytest.raises(OptionError, match="another format"):
        roughevalkit.resolve(files, tmp_path / "out.conllu")


def test_compression(files, tmp_path):
    roughevalkit.resolve(files, tmp_path / "out.csv.gz")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).decode() == table("a", "b")


@pytest.fixture
def project(write, tmp_path):
    for who, label in zip(("ann", "bo", "cy"), "abb", strict=True):
        write(f"project/{who}/news/1.csv", table(label))
    write("project/bo/2.csv", "sentence,label\n7,x\n")
    return tmp_path / "project"


def test_folders_give_a_folder_with_the_files_of_all(project, tmp_path):
    for out, given in (("one", project), ("two", sorted(project.iterdir()))):
        assert roughevalkit.resolve(given, tmp_path / out).files == 2
        assert (tmp_path / out / "news/1.csv").read_text() == table("b")
        assert (tmp_path / out / "2.csv").read_text() == "sentence,label\n7,x\n"


def test_a_lone_folder_is_a_corpus_or_a_file_per_annotator(files, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    roughevalkit.resolve(files[0].parent, out / "copy")
    assert [(out / "copy" / x.name).read_bytes() for x in files] == [x.read_bytes() for x in files]
    assert roughevalkit.resolve(files[0].parent, out / "vote.csv").annotators == ("x", "y", "z")


def test_the_oracle_of_folders(project, write, tmp_path):
    write("ref/news/1.csv", table("a"))
    done = roughevalkit.resolve(project, tmp_path / "out", pick="best", ref=tmp_path / "ref")
    assert done.bound == ("item", "f", 1)
    assert (tmp_path / "out/news/1.csv").read_text() == table("a")
    assert (tmp_path / "out/2.csv").exists()


def test_the_oracle_counts_a_folders_warnings_once(write, tmp_path):
    for name in "ab":
        write(f"ref/{name}.bio", f"The B-PER\ncat I-PER\n\nA B-PER\n{name} I-PER\n")
        write(f"hyp/{name}.bio", f"The B-PER\ncat I-PER|O\n\nA B-PER\n{name} I-LOC\n")
    hyp, ref = tmp_path / "hyp", tmp_path / "ref"
    done = roughevalkit.resolve(hyp, tmp_path / "out", pick="best", ref=ref)
    (warning,) = [own for own in done.warnings if "ill-formed" in own]
    assert "(2 files: " in warning
    assert warning in roughevalkit.score(hyp, ref).warnings


def test_a_folder_in_use_is_left_alone(project, write, tmp_path):
    write("out/notes.txt", "mine")
    with pytest.raises(OptionError, match="exists already"):
        roughevalkit.resolve(project, tmp_path / "out")
    with pytest.raises(OptionError, match="lies in the input"):
        roughevalkit.resolve(project, project / "gold")


def test_a_folder_appears_whole_or_not_at_all(project, tmp_path, monkeypatch):
    written = []

    def fill_the_disk(path, data):
        if written:
            raise OSError(28, os.strerror(28))
        written.append(path.touch())

    monkeypatch.setattr("roughevalkit.files.output._write_chunks", fill_the_disk)
    with pytest.raises(RoughEvalError, match="no space left"):
        roughevalkit.resolve(project, tmp_path / "out")
    assert written
    assert os.listdir(tmp_path) == ["project"]


def test_the_command_prints_a_summary(files, tmp_path):
    out = str(tmp_path / "out.csv")
    ran = CliRunner().invoke(main, ["resolve", *map(str, files), "-o", out, "--format", "json"])
    counts = {"items": 2, "choices": 2, "ties": 1, "picked": 2, "decided": 0, "open": 0}
    assert json.loads(ran.stdout)["layers"] == {"item": counts}
    assert "tie goes to the first file" in ran.stderr


def test_an_item_that_counts_twice_in_an_open_choice_gets_a_warning(write, tmp_path):
    rows = "1,a,c1\n1,b,c1\n1,a,c2\n1,c,c2\n"
    files = [write("one.csv", "sentence,label,choice\n" + rows), write("two.csv", table("b"))]
    done = roughevalkit.resolve(files, tmp_path / "out.csv", decide_at=1)
    assert any("written once, but `score` counts both" in own for own in done.warnings)


def test_a_vote_on_a_layer_that_is_not_written_gets_a_warning(corpora, tmp_path):
    done = roughevalkit.resolve(corpora / "trees/n-best.conllu", tmp_path / "o.conllu", layer="uas")
    assert any("--layer uas is ignored" in own for own in done.warnings)


def test_a_share_just_under_a_rounded_one_gets_a_warning(files, tmp_path):
    def run(share):
        words = ["resolve", *map(str, files), "-o", str(tmp_path / "o.csv"), "--format", "json"]
        return CliRunner().invoke(main, [*words, "--decide-at", share])

    for share, left, warns in (("0.67", 2, True), ("2/3", 1, False), ("0.7", 2, False)):
        ran = run(share)
        assert json.loads(ran.stdout)["layers"]["item"]["open"] == left
        assert ("--decide-at 2/3 settles it (line 3 '2')" in ran.stderr) == warns
    assert "is no share" in run("2/0").stderr


@pytest.mark.parametrize(
    ("name", "message"), [("", "is blank"), ("new/", "is a folder"), ("a.xlsx", "another format")]
)
def test_a_name_that_promises_something_else(files, tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(OptionError, match=message):
        roughevalkit.resolve(files, name)


def test_a_file_is_not_written_into_an_input_folder(files):
    with pytest.raises(OptionError, match="lies in the input"):
        roughevalkit.resolve(files[0].parent, files[0].with_name("gold.csv"))


def test_the_summary_counts_the_items_that_are_written(write, tmp_path):
    line = "{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t_\n"
    whole, cut = line.format(1, "ab", 0), line.format(1, "a", 0) + line.format(2, "b", 1)
    files = [write(f"{n}.conllu", f"{own}\n") for n, own in enumerate([whole, cut, cut])]
    done = roughevalkit.resolve(files, tmp_path / "out.conllu")
    assert {own.items for own in done.layers.values()} == {1}


def test_a_sentence_numbered_as_its_file_keeps_both_names(write, tmp_path):
    write("in/1.conll", "a B-X\n\nb B-X\n")
    roughevalkit.resolve({"ann": tmp_path / "in"}, tmp_path / "out.csv")
    rows = (tmp_path / "out.csv").read_text().splitlines()[1:]
    assert [row.split(",")[0] for row in rows] == ["1:1", "1:2"]


def test_a_readme_in_a_folder_is_left_out(write, tmp_path):
    write("corpus/README.md", "# My data\n\nSome words about it.\n")
    folder = write("corpus/news.conll", "Kim B-PER\n").parent
    done = roughevalkit.resolve(folder, tmp_path / "out")
    assert [own.name for own in (tmp_path / "out").iterdir()] == ["news.conll"]
    assert done.warnings == (f"{folder / 'README.md'}: is a README, and is left out",)
