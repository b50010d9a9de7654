"""A file as a table of items, and as an information system."""

import random

import pandas as pd
import pytest
from oracle import as_frame

from roughevalkit import OptionError, read, score


def test_the_posters_example_decides_two_classes_of_four(corpora):
    system = read(corpora / "poster/hypothesis.xml").information_system("chunk")
    assert [list(system.table.loc[members, "words"]) for members in system.partition("class")] == [
        ["Léa"],
        ["porte"],
        ["une robe", "bleue"],
        ["à pois", "à pois .", "pois ."],
    ]
    assert system.decision("class") == 2 / 4
    right = system.table["words"].isin(["Léa", "porte", "une robe", "bleue", "à pois"])
    assert system.accuracy(right, "class") == 4 / 7


def test_items_give_word_positions_and_lines(corpora):
    path = corpora / "poster/hypothesis.xml"
    row = read(path).items().iloc[2]
    assert list(row[["sentence", "label", "start", "end", "choice"]]) == ["E1", "GN", 2, 4, "c1"]
    assert 'id="E1G3"' in path.read_text().splitlines()[row["line"] - 1]


def test_the_items_of_a_table_score_like_the_table(corpora):
    hyp, ref = corpora / "table/hypothesis.csv", corpora / "table/reference.csv"
    assert score(read(hyp).items().drop(columns="line"), ref) == score(hyp, ref)


def test_a_tables_columns_do_not_hide_ours():
    table = pd.DataFrame({"sentence": [1, 2], "label": "A", "class": "x", "line": "y"})
    found = read(table).information_system().table
    assert list(found.loc[1, ["class (column)", "line (column)", "line"]]) == ["x", "y", 2]
    assert found["class"].nunique() == 2


def test_no_item_and_no_such_layer(write):
    empty = read(write("t.csv", "sentence,label\n"))
    assert empty.items().empty
    assert empty.information_system().decision("class") is None
    with pytest.raises(OptionError, match="no layer 'chunk'"):
        empty.items("chunk")


def assert_decision_is_the_engines(annotations):
    layers = score(annotations, annotations).layers
    for name, layer in layers.items():
        system = annotations.information_system(name)
        assert system.decision("class") == layer.decision.value
        assert system.table["label"].notna().sum() == layer.counts.hypothesis
    classes = sum(layer.decision.classes for layer in layers.values())
    assert len(annotations.information_system().partition("class")) == classes


@pytest.mark.parametrize("name", ["cautious", "hedging", "hasty"])
def test_the_decision_of_a_corpus_is_the_engines(corpora, name):
    assert_decision_is_the_engines(read(corpora / f"french/{name}.xml"))


@pytest.mark.parametrize("seed", range(25))
def test_the_decision_of_a_random_table_is_the_engines(seed):
    rng = random.Random(seed)

    def items(sentence, least):
        size = rng.randint(least, 3)
        return [(sentence, rng.choice("xxy"), rng.choice("AB"), 0, 1, "-") for _ in range(size)]

    frame = as_frame(
        [
            [(items(sentence, least), 1) for least in (1, 0, 0)[: rng.randint(1, 3)]]
            for sentence in rng.choices("st", k=7)
        ]
    )
    frame.loc[frame["choice"].isin(["c0", "c1"]), ["choice", "alternative"]] = None
    assert_decision_is_the_engines(read(frame.dropna(subset=["label", "choice"], how="all")))
