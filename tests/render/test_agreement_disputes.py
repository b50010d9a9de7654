"""The disputes file."""

import csv
import io

import pytest
from render_agreements import agreement, dispute, layer

from roughevalkit.agreement.figures import Reading
from roughevalkit.render.agreement_disputes import disputes_csv, holds_decisions


def written(*disputes):
    return disputes_csv(agreement({"span": layer()}, disputes))


def rows(*disputes):
    return list(csv.DictReader(io.StringIO(written(*disputes).removeprefix("\ufeff"))))


def test_a_dispute_is_one_row():
    assert rows(dispute()) == [
        {
            "id": "x0",
            "layer": "span",
            "document": "d0",
            "context": "Ask [[Ana Silva]] now.",
            "decision": "",
            "alternative A": "A: (nothing)",
            "voters A": "b; c",
            "alternative B": "B: PER [Ana Silva]",
            "voters B": "a",
            "format": "disputes-1",
        }
    ]


def test_with_no_dispute_there_is_still_a_header():
    assert written() == "\ufeffid,layer,document,context,decision,format\n"


def test_letters_go_on_after_z():
    readings = tuple(Reading(str(n), (f"w{n}",), 0.9 if n == 0 else 0.001, ()) for n in range(28))
    narrow, wide = rows(dispute(), dispute()._replace(readings=readings))
    assert (narrow["alternative AB"], wide["alternative AB"]) == ("", "AB: 27")
    assert list(wide)[-2:] == ["voters AB", "format"]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1"])
def test_no_cell_is_a_formula(text):
    own = dispute([text, text + "x"], text, text)
    (row,) = rows(own._replace(layer=text, document=text, passage=text, start=-1, end=-1))
    assert [cell for cell in row.values() if cell.lstrip().startswith(tuple("=+-@"))] == []
    assert row["document"] == f"'{text}"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("decision", ["", "B"])
def test_decisions_are_seen_however_a_spreadsheet_saved_them(write, encoding, delimiter, decision):
    text = f'id,context,decision\r\nx0,"é\r\nb",\r\nx1,c,{decision}\r\n'.replace(",", delimiter)
    assert holds_decisions(write("saved.csv", text.encode(encoding))) == bool(decision)
