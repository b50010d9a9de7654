import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import lxml.html
import pandas as pd
import pytest
from render_campaigns import COLUMNS, campaign_of, tagged

import roughevalkit
from roughevalkit.render import wide_tables
from roughevalkit.render.blocks import Table
from roughevalkit.render.html import campaign_html

SYSTEMS = {"strong": (38, 2, 0), "hedging": (20, 0, 20), "weak": (8, 32, 0)}


def page_of(campaign):
    return lxml.html.fromstring(campaign_html(campaign))


def text(page, section):
    return " ".join(page.get_element_by_id(section).text_content().split())


@pytest.fixture(scope="module")
def campaign():
    return replace(campaign_of(SYSTEMS), failures={"late": "late.csv:2: no label"})


@pytest.fixture(scope="module")
def page(campaign):
    return page_of(campaign)


def test_findings_come_first_and_name_failures(page):
    sections = "findings leaderboard order nested pps breakdowns examples choices inputs"
    assert page.xpath("//section/@id") == sections.split()
    findings = text(page, "findings")
    assert "no system is ahead of strong or hedging" in findings
    assert "late: late.csv:2: no label" in findings
    assert (
        "1-2 strong examples is ahead of weak cannot be separated from hedging depends on the"
        in findings
    )
    assert "3 weak examples is behind strong and hedging" in findings


def test_bars_lie_where_the_axis_says(page):
    def numbers(element):
        return [float(x) for x in re.findall(r"[\d.]+", element.get("style"))]

    ticks = [float(tick.text) for tick in page.xpath("//*[@class='row axis']/span/span")]
    (bar,) = page.xpath("//*[@class='row']//i[@class='bounds']")
    left, width = numbers(bar)
    ends = [ticks[0] + (ticks[-1] - ticks[0]) * x / 100 for x in (left, left + width)]
    assert ends == pytest.approx([50, 100], abs=0.02)


def test_implied_pairs_are_marked(campaign, page):
    duels = [replace(x, verdict="implied") if x.second == "weak" else x for x in campaign.duels]
    marked = page_of(replace(campaign, duels=tuple(duels))).xpath("//td[contains(., '†')]")
    assert len(marked) == 2
    assert "†" not in text(page, "order")


def test_ids_are_unique_and_every_link_stays_in_the_page():
    page = page_of(campaign_of({f"s{n}": (38 - 10 * n, 10 * n, 2) for n in range(4)}))
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    links = page.xpath("//body//@*[contains(name(), 'href') or name() = 'clip-path']")
    links = [link for link in links if not link.startswith("data:")]
    assert {re.sub(r"^(url\()?#|\)$", "", link) for link in links} <= set(ids)
    assert len(page.xpath("//svg")) == len(page.xpath("//svg[@role='img'][@aria-label]")) == 5


def test_one_unambiguous_system_gets_a_plain_page():
    page = page_of(campaign_of({"only": (30, 10, 0)}))
    assert page.xpath("//section/@id") == "findings leaderboard breakdowns inputs".split()
    words = " ".join(page.xpath("//body//text()"))
    assert not re.search(r"worst|ambiguity|alpha_tp|open choice|\bD\b", words)


def test_error_and_another_score_are_named():
    page = page_of(campaign_of(SYSTEMS, measure="error", universe=120, order_by="pooled"))
    assert "lower is better" in text(page, "leaderboard")
    assert "sampling interval of the pooled score" in text(page, "leaderboard")
    assert "width:-" not in " ".join(page.xpath("//i/@style"))


def test_outer_bounds_and_undefined_figures_are_told():
    rows = [(1, n + k, n + k + 1, "A", f"c{n}") for n in range(60) for k in range(3)]
    ref = pd.DataFrame([(1, n, n + 1, "A", None) for n in range(62)], columns=COLUMNS)
    systems = {"tangled": pd.DataFrame(rows, columns=COLUMNS), "silent": tagged(0)}
    page = page_of(roughevalkit.campaign(systems, ref, resamples=5))
    assert "tangled *" in text(page, "leaderboard")
    assert "These are outer bounds" in text(page, "leaderboard")
    assert "silent (no item)" in text(page, "pps")


def test_controls_in_names_are_shown_as_escapes():
    html = campaign_html(campaign_of({"a\u202eb\x00\udc80\uffff": (38, 2, 0), "c": (5, 35, 0)}))
    assert rb"a\u202eb\x00\udc80" in html.encode()
    assert "\u202e" not in html


def test_a_wide_table_is_cut_without_losing_a_cell():
    rows = [[f"s{r}", *(f"{r}.00-{c}.00" for c in range(30))] for r in range(25)]
    table = wide_tables.upright(Table(["system", *map(str, range(30))], rows), "label")
    parts = wide_tables.parts(table)
    cells = {
        (system, row[0]): cell
        for part in parts
        for row in part.rows
        for system, cell in zip(part.headers[1:], row[1:], strict=True)
    }
    assert len(parts) > 1
    assert cells == {(f"s{r}", str(c)): f"{r}.00-{c}.00" for r in range(25) for c in range(30)}


def test_same_bytes_twice_and_from_json_in_another_process(campaign, write):
    html = campaign_html(campaign)
    assert campaign_html(campaign) == html
    saved = write("campaign.json", json.dumps(campaign.to_dict()))
    code = (
        "import sys; from roughevalkit.campaigns.given import load_campaign;"
        "from roughevalkit.render.html import campaign_html;"
        "sys.stdout.buffer.write(campaign_html(load_campaign(sys.argv[1])).encode())"
    )
    other_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    env = os.environ | {"PYTHONHASHSEED": other_seed}
    assert subprocess.check_output([sys.executable, "-c", code, saved], env=env) == html.encode()
