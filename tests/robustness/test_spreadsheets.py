"""Ranking tables and label maps, as spreadsheets save them."""

import pytest

from roughevalkit import InputError, rank_consensus
from roughevalkit.files.label_map import read_label_map

TABLES = {
    "pairs": "better,worse\nthé,café\ncafé,eau\n",
    "scores": "item,score\nthé,10.25\ncafé,9.5\neau,3\n",
    "ranks": "ranker,item,rank\nx,thé,1\nx,café,2.5\nx,eau,3\n",
}
LABEL_MAP = "entité,nom propre\nold label,LOC\n"


def quoted(text):
    return "\n".join(",".join(f'"{c}"' for c in row.split(",")) for row in text.splitlines())


SAVED = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "quotes": quoted,
    "spaces": lambda text: text.replace(",", " , "),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n,\n\n"),
    "empty rows of semicolons": lambda text: text.replace("\n", "\n,\n").replace(",", ";"),
    "empty columns": lambda text: text.replace("\n", ",,\n"),
    "utf-16": lambda text: text.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
}
WITH_A_HEADER = {
    "title": lambda text: "Tasting, May,,\n\n" + text,
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "header case and spaces": lambda text: " {} \n{}".format(
        text.split("\n")[0].upper(), text.split("\n", 1)[1]
    ),
    "whole numbers as floats": lambda text: text.replace(",3", ",3.0"),
}


def pairs(path, **options):
    return set(rank_consensus(path, **options).only.order.pairs())


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("saved", [*SAVED, *WITH_A_HEADER])
def test_a_ranking_reads_like_the_clean_file(write, table, saved):
    found = pairs(write("saved.csv", (SAVED | WITH_A_HEADER)[saved](TABLES[table])))
    assert found == {("thé", "café"), ("café", "eau"), ("thé", "eau")}


@pytest.mark.parametrize("saved", SAVED)
def test_a_label_map_reads_like_the_clean_file(write, saved):
    found = read_label_map(write("map.csv", SAVED[saved](LABEL_MAP)), None)
    assert found == {"entité": "nom propre", "old label": "LOC"}


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_label_map, LABEL_MAP), *((pairs, table) for table in TABLES.values())],
)
def test_windows_1252_is_refused_until_it_is_named(write, read, text):
    path = write("old.csv", text.encode("cp1252"))
    with pytest.raises(InputError, match=r"old\.csv:\d: .*--encoding"):
        read(path, encoding=None)
    assert read(path, encoding="windows-1252") == read(write("clean.csv", text), encoding=None)


def test_a_score_that_may_be_thousands_is_refused(write):
    with pytest.raises(InputError, match="decimals or thousands"):
        pairs(write("t.csv", "item;score\na;1.500\nb;900\n"))


@pytest.mark.parametrize(
    ("text", "renamed"),
    [
        ("A, B,\n", {"A": "B"}),
        ('"a, b",c\n', {"a, b": "c"}),
        ("a,b;c\nd;e\n", {"a,b": "c", "d": "e"}),
        (", PUNCT\nCOMMA ,\n", {",": "PUNCT", "COMMA": ","}),
        ('$,\tPUNCT\n"\tQUOTE\n,\t;\n', {"$,": "PUNCT", '"': "QUOTE", ",": ";"}),
    ],
)
def test_a_label_map_is_split_where_its_author_meant(write, text, renamed):
    assert read_label_map(write("map", text), None) == renamed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("NN NOUN\n$, PUNCT\n", ":2: .* can be split in two ways"),
        ("A,B\nold label,\n", ":2: .* write an old label"),
        ("A\tB\nold label\t\n", ":2: .* write an old label"),
        ('{" ": "A"}', ": a blank label is renamed"),
        ('{"A": " "}', ": 'A' is not given a label"),
        ('{"A": "B", "A ": "C"}', ": 'A' is renamed twice"),
        ("Label map,,\nA,B,\n", ":1: .* write an old label"),
    ],
)
def test_an_unclear_label_map_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_label_map(write("map", text), None)
