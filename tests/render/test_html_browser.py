"""The report in the system's Chromium."""

import csv
import xml.etree.ElementTree as ET

import pytest
from render_browser import PAPER, PHONE, assert_loads_alone, each, visit
from render_campaigns import crowd, tagged

import roughevalkit
from roughevalkit.render.html import campaign_html

SYSTEM, LABEL = "</svg><script>a_b&c</script>", '"><img src=x>&amp;'


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    labels = [LABEL, "<script>", "a_b&c"]
    (folder / "<i>&lt.csv").write_text("sentence,start,end,label\n1,<u>,2,A\n")
    tagged(30, 2, 8, labels).to_csv(folder / "<s>&gt.csv", index=False)
    systems = {
        SYSTEM: folder / "<s>&gt.csv",
        "Қазақ系统" * 12: tagged(5, 35, 0, labels),
        "<script>": folder / "<i>&lt.csv",
    }
    campaigns = {
        "markup": roughevalkit.campaign(
            systems, tagged(40, labels=labels), resamples=50, title=LABEL
        ),
        "crowd": crowd(ambiguous=12),
    }
    for name, campaign in campaigns.items():
        (folder / f"{name}.html").write_text(campaign_html(campaign), encoding="utf-8")
    return {name: (folder / f"{name}.html").as_uri() for name in campaigns}


@pytest.mark.parametrize("name", ["markup", "crowd"])
def test_loads_with_no_error_and_no_request(browser, pages, name):
    assert_loads_alone(browser, pages[name])


def test_markup_in_the_inputs_stays_text(browser, pages):
    visit(browser, pages["markup"])
    assert each(browser, "script, img, u, s", "e.outerHTML") == []
    for selector, shown in [
        (".headline", SYSTEM),
        ("#order svg", SYSTEM),
        ("#breakdowns", LABEL),
        ("#choices", LABEL),
        ("#examples", SYSTEM),
        ("h1", LABEL),
        ("#choices", "<script>"),
        ("#inputs", "<s>&gt.csv"),
        (".failed", "<i>&lt.csv"),
        (".failed", "<u>"),
    ]:
        assert shown in each(browser, selector, "e.textContent")[0]


@pytest.mark.parametrize("name", ["markup", "crowd"])
@pytest.mark.parametrize(("width", "media"), [(PHONE, "screen"), (PAPER, "print")])
def test_the_page_fits_a_phone_and_paper(browser, pages, name, width, media):
    visit(browser, pages[name], width, media)
    assert each(browser, "html", "e.scrollWidth")[0] <= width
    if media == "print":
        assert not any(each(browser, ".scroll", "e.scrollWidth > e.clientWidth + 1"))
        assert all(
            each(browser, "main :is(p, table, svg):not(.on-screen *)", "e.checkVisibility()")
        )


def test_a_wide_table_scrolls_past_its_first_column(browser, pages):
    visit(browser, pages["crowd"], PHONE)
    cell = ".support tbody tr:first-child th"
    before = each(browser, cell, "e.getBoundingClientRect().left")
    assert each(browser, ".scroll:has(.support)", "(e.scrollLeft = 200, e.scrollLeft)") == [200]
    assert each(browser, cell, "e.getBoundingClientRect().left") == before


def test_a_table_says_when_it_scrolls_and_keeps_its_header(browser, pages):
    visit(browser, pages["crowd"], PHONE)
    facts = "[e.scrollWidth > e.clientWidth + 1, e.querySelector('.hint').offsetHeight > 10]"
    assert set(map(tuple, each(browser, ".scroll", facts))) == {(True, True), (False, False)}
    top = "e.querySelector('thead th').getBoundingClientRect().top - e.getBoundingClientRect().top"
    scrolled = f"(e.scrollTop = 80, [e.scrollTop, {top}])"
    assert each(browser, "#leaderboard .scroll", scrolled)[0] == [80, pytest.approx(0, abs=1)]


def test_analyses_stand_side_by_side_and_stack_on_a_phone(browser, pages):
    for width, columns in ((1100, 2), (PHONE, 1)):
        visit(browser, pages["markup"], width)
        lefts = each(browser, ".excerpt .analysis", "e.getBoundingClientRect().left")
        assert len(set(lefts)) == columns


def test_a_click_saves_a_table_and_a_figure(browser, pages, tmp_path):
    from selenium.webdriver.support.wait import WebDriverWait

    visit(browser, pages["markup"])
    assert (
        each(browser, "figure, .table:not(.on-paper *)", "!e.querySelector('.save')").count(True)
        == 0
    )
    allow = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", allow)
    figure, table = tmp_path / "leaderboard.svg", tmp_path / "f-of-item-in-percent.csv"
    for file in (figure, table):
        browser.find_element("css selector", f"a[download='{file.name}']").click()
        WebDriverWait(browser, 60, 0.05).until(lambda _, file=file: file.exists())
    assert {LABEL, SYSTEM} <= set(ET.parse(figure).getroot().itertext())
    shown = each(
        browser, "#leaderboard table", "[...e.rows].map(r => [...r.cells].map(c => c.textContent))"
    )
    assert list(csv.reader(table.read_text(encoding="utf-8").splitlines())) == shown[0]
