"""The command `consistency`: tables, output formats, and the public data."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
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


def test_a_row_of_data_does_not_pass_for_the_header(write):
    rows = "sunny,hot,no\nrain,cold,yes\nrain,hot,no\n"
    ran = run(write("a.csv", "outlook,heat,play\n" + rows), "--decision", "yes")
    assert (ran.exit_code, "has 'outlook', 'heat', 'play'" in ran.stderr) == (2, True)
    assert "if this line is no header" in run(write("b.csv", rows), "--decision", "no").stderr
    titled = write("c.csv", "Weather, 2020\noutlook,heat,play\n" + rows)
    assert table_figures(titled, "--decision", "play")["objects"] == 3


def test_values_that_differ_only_in_case_are_pointed_out(write):
    path = write("a.csv", "flour,rose\nrye,yes\nRye,no\n")
    assert "has both 'rye' and 'Rye'" in run(path, "--decision", "rose").stderr
    assert not run(path, "--decision", "rose", "--ignore-case").stderr


def test_the_glossary_follows_the_settings(corpora):
    def said(*options):
        return " ".join(run(corpora / "audit/entities.conll", *options).stdout.split())

    loose = said("--beta", "0.7")
    assert "a share of 0.7 or more, and of more than 0.3" in loose
    assert "surely" not in loose
    assert "have different labels" not in loose
    assert "conflict" not in said("--missing-values", "any")


def test_the_page_opens_at_a_layer_with_conflicts(corpora):
    layers = "--layer", "xpos", "--layer", "upos"
    page = run(corpora / "audit/treebank.conllu", *layers, "--format", "html").stdout
    assert '"layer"><summary><bdi>xpos' in page
    assert 'open><summary><bdi>upos</bdi> <span class="muted">(2 conflicts)' in page


def test_the_page_has_every_label_with_all(write):
    path = write("a.csv", "a,d\n" + "".join(f"{n},x{n}\n" for n in range(501)))
    page = run(path, "--decision", "d", "--all", "--format", "html").stdout
    assert "table: labels, the roughest first" in page


def test_a_data_frame_has_rows_and_no_lines():
    found = roughevalkit.consistency(pd.DataFrame({"a": [1, 1], "d": ["x", "y"]}), decision="d")
    assert "row 2" in str(found)
