"""Folders, paired file by file."""

import gzip
import random

import pandas as pd
import pytest
from oracle import as_frame

from roughevalkit import Counts, InputError, score

TWO = "sentence,label,start,end,head\n1,A,0,1,5\n1,A,1,2,5\n"


@pytest.fixture
def folder(write, tmp_path):
    def fill(name, files):
        for file, content in files.items():
            write(f"{name}/{file}", content)
        return tmp_path / name

    return fill


def random_table(rng):
    def items(least):
        starts = [rng.randrange(3) for _ in range(rng.randint(least, 2))]
        return {("s", "x", rng.choice("AB"), start, start + 1, "-") for start in starts}

    return as_frame([[(items(1), 1), (items(0), rng.randint(1, 3))] for _ in range(3)])


@pytest.mark.parametrize("seed", range(6))
def test_folders_score_like_the_joined_corpus(folder, seed):
    rng = random.Random(seed)
    names = ["a.csv", "b.csv", "sub/a.csv"]
    sides = [{name: random_table(rng) for name in names} for _ in range(3)]
    options = {"ref_alternatives": rng.choice(["accept", "uncertain"])}
    hyp, ref, other = (
        folder(str(n), {name: table.to_csv(index=False) for name, table in side.items()})
        for n, side in enumerate(sides)
    )
    result = score(hyp, ref, alt_hyp=[other] * (seed % 2), by="file", **options)
    joined = [pd.concat(t.assign(sentence=name) for name, t in side.items()) for side in sides]
    whole = score(*joined[:2], alt_hyp=joined[2:] * (seed % 2), **options)
    for by in (None, "label"):
        pd.testing.assert_frame_equal(result.to_frame(by), whole.to_frame(by), rtol=1e-12)
    assert result.files == {
        name: score(hyp / name, ref / name, alt_hyp=[other / name] * (seed % 2), **options).layers
        for name in names
    }


@pytest.mark.parametrize("options", [{}, {"compete": "start"}, {"compete": "p", "ignore": "p"}])
def test_a_lacking_file_counts_as_missed_in_full(folder, options):
    hyp = folder("hyp", {"a.csv": "sentence,label,start,end,head,p\n1,A,0,1,5,x\n1,A,1,2,5,y\n"})
    result = score(hyp, folder("ref", {"a.csv": TWO, "b.csv": TWO}), **options)
    assert result.layers["item"].counts == Counts(2, 2, 4)
    assert "counts as missed ('b.csv')" in result.warnings[0]
    assert not any("b.csv" in warning for warning in result.warnings[1:])


def test_a_lacking_file_can_be_skipped(folder):
    hyp, ref = folder("hyp", {"a.csv": TWO}), folder("ref", {"a.csv": TWO, "b.csv": TWO})
    result = score(hyp, ref, missing="skip", by="file")
    assert (result.layers["item"].counts, list(result.files)) == (Counts(2, 2, 2), ["a.csv"])
    assert "is left out ('b.csv')" in result.warnings[0]


def test_a_lacking_xml_file_counts_as_missed(folder, corpora):
    text = (corpora / "poster/reference.xml").read_bytes()
    result = score(folder("hyp", {"a.xml": text}), folder("ref", {"a.xml": text, "b.xml": text}))
    assert result.layers["chunk"].counts == Counts(5, 5, 10)


def test_names_may_differ_by_their_format_alone(folder):
    hyp = {"a.tsv.gz": gzip.compress(TWO.encode()), "part.1": TWO, ".hidden": "junk"}
    result = score(folder("hyp", hyp), folder("ref", {"a.csv": TWO, "part.2": TWO}))
    assert result.layers["item"].counts == Counts(2, 2, 4)
    assert "part.1: has no file of its name" in result.warnings[0]


def test_label_set_statistics_add_up(folder):
    hyp = folder("hyp", {"a": "sentence,label\n1,A\n1,B\n", "b": "sentence,label\n1,B\n"})
    ref = folder("ref", {"a": "sentence,label\n1,A\n", "b": "sentence,label\n1,A\n2,A\n3,A\n"})
    found = list(score(hyp, ref).layers["item"].statistics.values())
    assert found == [1 / 4, 3 / 4, 2 / 4, 0.65 / 4, 0.8 / 4, 1 / 4, 0.65 / 4, 0.8 / 4]


def test_folders_that_cannot_be_paired_are_refused(folder):
    ref = folder("ref", {"a.csv": TWO, "b.csv": TWO})
    with pytest.raises(InputError, match="no file named like"):
        score(folder("other", {"c.csv": TWO}), ref)
    with pytest.raises(InputError, match="folder with no file"):
        score(folder("empty", {".hidden": ""}), ref)
    with pytest.raises(InputError, match="folders throughout"):
        score(ref / "a.csv", ref)
    with pytest.raises(InputError, match="no file named like"):
        score(ref, ref, alt_ref=folder("annotator", {"c.csv": TWO}))
    (ref / "loop").symlink_to(ref)
    with pytest.raises(InputError, match="link to a folder that holds it"):
        score(ref, ref)
