"""Properties of tables, on seeded random ones."""

import random
from itertools import pairwise

import pandas as pd
import pyarrow as pa
import pytest
from seeds import seeds

from roughevalkit import read, score
from roughevalkit.files import arrow

OPTIONAL = (("start", "end"), ("layer",), ("lemma",), ("weight",))


def random_columns(rng):
    names = ["sentence", "label", *(n for own in OPTIONAL if rng.random() < 0.6 for n in own)]
    return rng.sample(names, len(names))


def random_row(rng, sentence, placed):
    start = rng.randrange(2)
    return {
        "sentence": f"s{sentence}",
        "label": rng.choice("AB"),
        "start": str(start) if placed else "",
        "end": str(start + 1) if placed else "",
        "layer": rng.choice(["one", "two"]),
        "lemma": rng.choice(["", "be"]),
        "weight": rng.choice(["1,500", "2"]),
    }


def table(rows, columns, delimiter):
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    quoted = ([f'"{x}"' if delimiter in x else x for x in line] for line in lines)
    return "".join(delimiter.join(line) + "\n" for line in quoted)


@pytest.mark.parametrize("seed", seeds(20))
def test_folders_score_as_their_concatenation(write, seed):
    rng, size = random.Random(seed), 6
    shared = random_columns(rng)
    cuts = list(pairwise([0, *sorted(rng.choices(range(size + 1), k=4)), size]))
    whole, folders = [], []
    for name in ("hyp", "ref", "second")[: rng.choice([2, 3])]:
        columns = shared if rng.random() < 0.6 else random_columns(rng)
        delimiter, share_placed = rng.choice(",;\t"), rng.choice([0, 0.2, 1])
        numbers = sorted(rng.choices(range(size), k=8))
        rows = [(n, random_row(rng, n, rng.random() < share_placed)) for n in numbers]
        # Only this row shows that 1,500 has a decimal comma.
        rng.choice(rows)[1]["weight"] = "0,5"
        whole.append(write(f"{name}.csv", table([row for _, row in rows], columns, delimiter)))
        for part, (start, end) in enumerate(cuts):
            own = [row for n, row in rows if start <= n < end]
            if own or name != "hyp" or rng.random() < 0.5:
                path = write(f"{name}/{part}.csv", table(own, columns, delimiter))
        folders.append(path.parent)
    options = {"compete": rng.choice([(), "sentence"]), "absent": rng.choice([None, "unseen"])}
    one, cut = (score(*own[:2], alt_ref=own[2:], **options) for own in (whole, folders))
    for by in (None, "label"):
        frames = (x.to_frame(by).set_index(["layer", by] if by else "layer") for x in (one, cut))
        pd.testing.assert_frame_equal(*frames, check_like=True, rtol=1e-12)
    assert [(x.layout, x.coverage) for x in one.inputs] == [
        (x.layout, x.coverage) for x in cut.inputs
    ]


@pytest.mark.parametrize("seed", range(12))
def test_changing_a_scored_cell_changes_the_counts(write, seed):
    rng = random.Random(seed)
    columns, delimiter = random_columns(rng), rng.choice(",;\t")
    rows = [random_row(rng, n, rng.random() < 0.7) | {"weight": "2"} for n in range(4)]
    above = rng.choice(["", "My results\n", f"sep={delimiter}\n"])
    as_folder = rng.random() < 0.5

    def saved(name, own):
        if not as_folder:
            return write(f"{name}.csv", above + table(own, columns, delimiter))
        write(f"{name}/a.csv", above + table(own[:1], columns, delimiter))
        return write(f"{name}/b.csv", above + table(own[1:], columns, delimiter)).parent

    def matched(own):
        return sum(x.counts.matched for x in score(saved("hyp", own), ref).layers.values())

    ref = saved("ref", rows)
    assert matched(rows) == len(rows)
    for name in {"label", "lemma", "layer"}.intersection(columns):
        for number, row in enumerate(rows):
            changed = [*rows[:number], row | {name: "other"}, *rows[number + 1 :]]
            assert matched(changed) == len(rows) - 1


def test_a_column_that_a_file_lacks_is_blank_there(write):
    write("hyp/a.csv", "sentence,label,lemma\n1,A,be\n")
    write("ref/a.csv", "sentence,label,lemma\n1,A,be\n")
    hyp = write("hyp/b.csv", "sentence,label\n1,A\n").parent
    result = score(hyp, write("ref/b.csv", "sentence,label,lemma\n1,A,be\n").parent)
    assert result.layers["item"].counts.matched == 1
    assert "b.csv: has no column 'lemma'" in result.warnings[0]
    assert [own.layout for own in result.inputs] == [{"matched_on": "label + lemma"}] * 2


def test_the_blocks_of_a_column_are_joined_with_64_bit_offsets(write, monkeypatch):
    """With 32 bits, joining them fails once the column has 2 GiB of text."""
    joined, join = [], arrow.dictionary_codes
    monkeypatch.setattr("roughevalkit.files.delimited.LONGEST_LINE", 32)
    monkeypatch.setattr(
        arrow, "dictionary_codes", lambda x, kind: joined.append(x) or join(x, kind)
    )
    labels = [f"label {n}" for n in range(100)]
    path = write("a.csv", "sentence,label\n" + "".join(f"1,{label}\n" for label in labels))
    assert read(path).items()["label"].tolist() == labels
    assert len(joined[1]) > 1
    assert {block.type.value_type for block in joined[1]} == {pa.large_string()}
