"""The page of a table of scores, in a browser."""

import pandas as pd
from render_browser import PHONE, assert_loads_alone, each, visit

import roughevalkit


def test_the_page_of_a_table_of_scores(browser, tmp_path):
    tasks = {f"task {n}": [80 + n, 70 + n] for n in range(8)}
    table = pd.DataFrame({"system": ["large", "small"], **tasks})
    path = tmp_path / "page.html"
    roughevalkit.write_report(roughevalkit.campaign_from_scores(table, wide=True), path)
    assert_loads_alone(browser, path.as_uri())
    assert "large is ahead" in each(browser, "body", "e.innerText")[0]
    visit(browser, path.as_uri(), PHONE)
    assert each(browser, "html", "e.scrollWidth")[0] <= PHONE
