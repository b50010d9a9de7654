"""The pages of `compare` and of a table of scores, in a browser, and a saved comparison."""

import json

import pandas as pd
import pytest
from render_browser import PHONE, assert_loads_alone, each, visit

import roughevalkit


@pytest.fixture
def comparison(write):
    tags = {"old": ("B-PER", "O"), "new": ("O", "B-LOC"), "ref": ("B-PER", "B-LOC")}
    text = "Ana {}\nleft O\n<b>Riga</b> {}\n"
    return roughevalkit.compare(*(write(f"{n}.conll", text.format(*x)) for n, x in tags.items()))


def saved_page(found, tmp_path):
    roughevalkit.write_report(found, tmp_path / "page.html")
    return (tmp_path / "page.html").as_uri()


def fits_a_phone(browser, url):
    visit(browser, url, PHONE)
    return each(browser, "html", "e.scrollWidth")[0] <= PHONE


def test_each_change_stands_in_its_sentence(browser, comparison, tmp_path):
    url = saved_page(comparison, tmp_path)
    assert_loads_alone(browser, url)
    each(browser, "details", "e.open = true")
    (text,) = each(browser, "body", "e.innerText")
    broken, fixed = text.rpartition("OLD has these items")[2].split("NEW has these items")
    assert "left <b>Riga</b>" in broken
    assert "PER" in broken
    assert "LOC" in fixed
    assert fits_a_phone(browser, url)


def test_the_page_of_a_table_of_scores(browser, tmp_path):
    tasks = {f"task {n}": [80 + n, 70 + n] for n in range(8)}
    table = pd.DataFrame({"system": ["large", "small"], **tasks})
    url = saved_page(roughevalkit.campaign_from_scores(table, wide=True), tmp_path)
    assert_loads_alone(browser, url)
    assert "large is ahead" in each(browser, "body", "e.innerText")[0]
    assert fits_a_phone(browser, url)


def test_a_saved_comparison_opens_whole(corpora):
    stored = json.loads((corpora.parent / "tests/saved/comparison-1.json").read_text())
    opened = json.loads(json.dumps(roughevalkit.Comparison.from_dict(stored).to_dict()))
    assert {key: opened[key] for key in stored} == stored
