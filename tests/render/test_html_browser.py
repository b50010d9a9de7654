"""The report in the system's Chromium."""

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
        "markup": roughevalkit.campaign(systems, tagged(40, labels=labels), resamples=50),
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
        assert all(each(browser, "main :is(p, table, svg)", "e.checkVisibility()"))


def test_a_wide_table_scrolls_past_its_first_column(browser, pages):
    visit(browser, pages["crowd"], PHONE)
    cell = ".support tbody tr:first-child th"
    before = each(browser, cell, "e.getBoundingClientRect().left")
    assert each(browser, ".scroll:has(.support)", "(e.scrollLeft = 200, e.scrollLeft)") == [200]
    assert each(browser, cell, "e.getBoundingClientRect().left") == before
