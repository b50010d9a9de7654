"""Folders are added up as they are read."""

import weakref

import pandas as pd
import pytest

from roughevalkit import OptionError, explain, score
from roughevalkit.api import scoring
from roughevalkit.scoring import running_total


def test_it_makes_no_difference_how_often_the_files_are_added_up(folders, monkeypatch):
    whole = score(*folders)
    monkeypatch.setattr(running_total, "_size", lambda _: 0)
    for files in (1, 2, 3, 5):
        monkeypatch.setattr(running_total, "FILES_PER_SUM", files)
        found = score(*folders)
        for by in (None, "label"):
            pd.testing.assert_frame_equal(
                found.to_frame(by), whole.to_frame(by), rtol=1e-14, atol=0
            )
        assert found.warnings == whole.warnings
        assert score(*folders, by="file").layers == found.layers
        assert explain(*folders).result == found


def test_adding_up_leaves_each_files_rows_alone(folders):
    assert score(*folders, by="file").files["0.csv"] == score("hyp/0.csv", "ref/0.csv").layers


def test_outcomes_of_earlier_files_are_let_go(folders, monkeypatch):
    monkeypatch.setattr(running_total, "FILES_PER_SUM", 2)
    monkeypatch.setattr(running_total, "_size", lambda _: 0)
    alive, sizes, compare = weakref.WeakSet(), [], scoring._totals

    def watched(*arguments, **options):
        found = compare(*arguments, **options)
        alive.update(found.layers.values())
        sizes.append(len(alive))
        return found

    monkeypatch.setattr(scoring, "_totals", watched)
    score(*folders)
    assert len(sizes) == 9
    assert max(sizes) <= 3


def test_one_kind_of_warning_is_counted_across_files(folders, write):
    write("hyp/more.csv", "junk")
    stray, lacking, twice = score(*folders).warnings
    assert stray == (
        "hyp: has no file of its name in ref, and is left out "
        "(2 files: hyp/more.csv; hyp/stray.csv)"
    )
    assert "counts as missed ('7.csv')" in lacking
    assert twice.startswith("ref: item is listed twice, and counts once (9 files: ref/0.csv:8 ")
    assert twice.count(".csv") == 3


def test_a_warning_that_names_the_other_file_is_still_one_kind(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number in range(5):
        write(f"a/{number}.bio", "Ann B-PER\nran O\n")
        write(f"b/a/{number}.txt", "Ann B-PER\nran O\n\nBob B-PER\n\nCy B-PER\n")
    (warning,) = score("a", "b/a").warnings
    assert warning.startswith("b/a: sentence is not in a, and counts as missed")
    assert "(10 times in 5 files: b/a/0.txt:4 " in warning


def test_progress_counts_the_files(folders):
    calls = []
    score(*folders, progress=lambda *call: calls.append(call))
    assert calls == [("scoring", done, 9) for done in range(10)]


@pytest.mark.parametrize(
    "files",
    [
        ("french/hedging.xml", "french/reference.xml"),
        ("trees/n-best.conllu", "trees/reference.conllu"),
    ],
)
def test_a_layer_alone_has_the_same_figures(corpora, files):
    files = [corpora / name for name in files]
    for name, layer in score(*files, by="arguments").layers.items():
        assert score(*files, by="arguments", layers=name).layers == {name: layer}


def test_an_unknown_layer_is_wrong_usage(run, corpora):
    files = corpora / "french/hasty.xml", corpora / "french/reference.xml"
    ran = run("score", *files, "--layer", "chunk", "--layer", "chunks")
    assert ran.exit_code == 2
    assert "no layer 'chunks' to score; there are 'chunk', 'relation'" in ran.stderr
    with pytest.raises(OptionError, match="layers is 3"):
        score(*files, layers=3)


def test_a_layer_may_be_in_some_tables_only(run, write, tmp_path):
    for name in "xy":
        write(f"both/{name}.csv", f"sentence,layer,label\n1,{name},A\n")
    folder = tmp_path / "both"
    assert list(score(folder, folder, layers="y").layers) == ["y"]
    assert "y.csv" in run("score", folder, folder, "--layer", "y", "--by", "file").stdout


def test_a_layer_that_one_file_lacks_is_not_scored_on_the_rest(write, tmp_path):
    write("hyp/a.conllu", "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n")
    write("hyp/b.conllu", "# global.columns = ID FORM UPOS\n1\tGo\tVERB\n\n")
    for name in "ab":
        write(f"ref/{name}.conllu", "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n")
    with pytest.raises(OptionError, match="'las' to score, as some file lacks it") as caught:
        score(tmp_path / "hyp", tmp_path / "ref", layers="las")
    assert "'upos'" in str(caught.value)
    assert "'uas'" not in str(caught.value)
