"""The command `consistency`: tables, output formats, and the public data."""

import csv
import io
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import roughevalkit
from roughevalkit.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["consistency", *map(str, arguments)], catch_exceptions=False)


def table_figures(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)["layers"]["table"]


def test_the_public_data(shared):
    cases = json.loads((shared / "data/expected.json").read_text())["consistency"]
    assert len(cases) >= 5
    for case in cases:
        ran = run(shared / "data" / case.pop("file"), *case.pop("options"), "--format", "json")
        (found,) = json.loads(ran.stdout)["layers"].values()
        del case["source"]
        assert {key: found[key] for key in case} == case


def test_all_reducts_of_mushroom(shared):
    path = shared / "data/ranking/instance/mushroom.csv"
    assert len(table_figures(path, "--decision", "class", "--reducts")["reducts"]) == 292


def test_a_table_as_a_spreadsheet_saves_it(write):
    text = 'My title\r\n"Size, cm";Colour;Kind\r\n1;red;a\r\n1;red;b\r\n?;red;a\r\n2;blue;\r\n'
    path = write("a.csv", text.encode("utf-16"))
    found = table_figures(path, "--decision", "kind", "--given", '"size, cm",COLOUR')
    assert found["given"] == ["Size, cm", "Colour"]
    assert [x["places"][0]["line"] for x in found["slips"][0]["labels"]] == [3, 4]
    warnings = run(path, "--decision", "kind").stderr
    assert "name it with --na" in warnings
    assert "decision is missing" in warnings
    loose = table_figures(path, "--decision", "kind", "--na", "?", "--missing-values", "any")
    assert (found["positive"], loose["positive"]) == (2, 1)
    assert not {"classes", "conflicts", "majority", "ceiling", "slips"} & loose.keys()


def test_an_identifier_is_pointed_out(write):
    path = write("a.csv", "id,size,kind\n" + "".join(f"{n},1,{n % 2}\n" for n in range(6)))
    assert "column 'id' differs in every row" in run(path, "--decision", "kind").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--decision", "risen"], 2, "has 'flour', 'proof', 'oven', 'steam', 'rose'"),
        (["--decision", "rose", "--given", "salt"], 2, "unknown attribute 'salt'"),
        (["--decision", "rose", "--column", "2"], 2, "--column is for annotations"),
        ([], 1, "name its decision with --decision"),
    ],
)
def test_refusals(corpora, arguments, status, message):
    ran = run(corpora / "audit/loaves.csv", *arguments)
    assert (ran.exit_code, message in ran.stderr) == (status, True), ran.stderr


def test_tables_of_a_folder_must_have_the_same_columns(write):
    write("rows/1.csv", "a,d\n1,x\n")
    folder = write("rows/2.csv", "d,a\ny,1\n").parent
    assert table_figures(folder, "--decision", "d")["conflicts"] == 1
    write("rows/3.csv", "b,d\n1,x\n")
    assert "3.csv:1: has other columns" in run(folder, "--decision", "d").stderr


@pytest.mark.parametrize("kind", ["terminal", "markdown", "latex", "html", "csv", "json"])
def test_every_format_lists_the_slip(corpora, kind):
    text = " ".join(run(corpora / "audit/entities.conll", "--format", kind).stdout.split())
    assert "Rain reached" in text
    assert "26" in text


def test_the_page_shows_markup_as_text(write):
    page = run(write("a.conll", "<i>\tB-X\n\n<i>\tO\n"), "--format", "html").stdout
    assert "&lt;i&gt;" in page
    assert "<i>" not in page


def test_csv_has_a_row_for_each_place_with_all(write):
    path = write("a.conll", "a\tNN\n\n" * 5 + "a\tVB\n")
    for more, places in ([], 4), (["--all"], 6), (["--top", "0"], 0):
        rows = csv.DictReader(io.StringIO(run(path, "--format", "csv", *more).stdout))
        assert sum(row["row"] == "place" for row in rows) == places


def test_a_saved_result_opens_whole():
    data = json.loads((Path(__file__).parents[1] / "saved/consistency-1.json").read_text())
    found = roughevalkit.Consistency.from_dict(data)
    assert found.to_dict() == data
    assert "They put «up» a fence" in str(found)
