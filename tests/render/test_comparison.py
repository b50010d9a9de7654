"""The reports of `compare`, and its page in the system's Chromium."""

import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest
from render_browser import PHONE, assert_loads_alone, each, visit

import roughevalkit
from roughevalkit.render.comparison import comparison_report
from roughevalkit.render.comparison_tables import Wishes
from roughevalkit.render.html import comparison_page

SAVED = Path(__file__).parent.parent / "saved/comparison-1.json"
MARKUP = "<img/src=x>&amp;"


@pytest.fixture(scope="module")
def found():
    """130 items are broken, in two groups of one label, and 2 are fixed."""
    ref = [["B-PER", "O", "B-LOC"]] * 132
    old = [["B-PER", "O", "B-LOC"]] * 130 + [["O", "O", "B-LOC"]] * 2
    new = [["B-PER", "O", "B-ORG"]] * 130 + [["B-PER", "B-ORG", "B-LOC"]] * 2
    tokens = [["Ann", MARKUP, f"Rome{n}"] for n in range(132)]
    return roughevalkit.compare(old, new, ref, tokens=tokens, resamples=200)


def test_the_text_leads_with_the_answer_and_can_list_all(found):
    brief = comparison_report(found).text("terminal")
    assert brief.startswith("NEW is behind OLD on span. F goes from 99.62 to 50.57, by -49.05")
    assert "Broken on span: the first 3 of 130" in brief
    assert len(brief.splitlines()) < 60
    whole = comparison_report(found, Wishes(everything=True)).text("markdown")
    assert all(f"«Rome{n}»" in whole for n in range(130))
    assert (whole.count("«"), "Other wrong items added on span" in whole) == (134, True)
    only = comparison_report(found, Wishes(["wrong_added"], changes=1)).text("latex")
    assert "Wrong items added on span: the first 1 of 132" in only
    assert "Broken on" not in only


def test_json_and_csv_are_complete(found):
    report, kinds = comparison_report(found), {"broken": 130, "fixed": 2, "wrong_added": 132}
    data = json.loads(report.text("json"))
    assert Counter(own["kind"] for own in data["changes"]) == kinds
    assert kinds.items() <= data["layers"]["span"].items()
    rows = list(csv.DictReader(io.StringIO(report.text("csv"))))
    assert Counter(row["kind"] or row["row"] for row in rows) == {"layer": 1, "label": 3, **kinds}
    assert (rows[0]["verdict"], rows[4]["new_says"]) == ("behind", "ORG [Rome0]")
    assert str(roughevalkit.Comparison.from_dict(data)) == str(found)


def test_a_saved_comparison_opens():
    data = json.loads(SAVED.read_text())
    saved = roughevalkit.Comparison.from_dict(data)
    assert [own.item for own in saved.changes(kinds="broken")] == [
        "ORG [Washington]",
        "PER [Jordan]",
    ]
    opened = saved.to_dict()
    assert {key: opened[key] for key in data} == data
    assert "NEW fixes 4 items and breaks 2." in comparison_report(saved).text("html")
    with pytest.raises(roughevalkit.InputError, match="has schema 2"):
        roughevalkit.Comparison.from_dict(data | {"schema": 2})


def test_a_page_that_is_cut_says_so(found, monkeypatch):
    monkeypatch.setattr(comparison_page, "_MOST_CHANGES", 20)
    for everything, shown in ((False, 24), (True, 134)):
        page = comparison_report(found, Wishes(everything=everything)).text("html")
        assert (page.count("<article"), "There are more" in page) == (shown, not everything)


def test_the_page_in_a_browser(found, browser, tmp_path):
    path = tmp_path / "changes.html"
    roughevalkit.write_report(found, path)
    assert_loads_alone(browser, path.as_uri())
    assert each(browser, ".headline", "e.innerText") == ["NEW is behind OLD on span."]
    assert each(browser, "#broken summary", "e.innerText") == [
        "LOC, sentences 1 to 100 100",
        "LOC, sentences 101 to 130 30",
    ]
    assert each(browser, "img", "1") == []
    for width, columns in ((1100, 3), (PHONE, 1)):
        visit(browser, path.as_uri(), width)
        # Only the few changes that stand outside a group are laid out.
        assert sum(each(browser, "article", "e.checkVisibility()")) == 4
        each(browser, "#broken details:last-of-type summary", "e.click()")
        assert sum(each(browser, "article", "e.checkVisibility()")) == 34
        first = "#broken details[open] article:first-of-type"
        assert each(browser, f"{first} mark small", "e.textContent") == ["LOC", "LOC", "ORG"]
        assert each(browser, f"{first} .passage", "e.textContent")[0] == f"Ann {MARKUP} Rome100LOC"
        assert len(set(each(browser, f"{first} .analysis", "e.offsetLeft"))) == columns
        assert each(browser, "html", "e.scrollWidth")[0] <= width
