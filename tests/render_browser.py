"""Drives a report in the browser."""

import json

PHONE, PAPER = 375, 695  # A4 within the page's margins, in CSS pixels


def visit(browser, url, width=1100, media="screen"):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width == PHONE}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
    browser.get(url)


def each(browser, selector, expression):
    script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
    return browser.execute_script(script, selector)


def assert_loads_alone(browser, url):
    """With no error, and no request beside the page itself."""
    browser.get("about:blank")
    for log in ("browser", "performance"):
        browser.get_log(log)
    visit(browser, url)
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [
        x["params"]["request"]["url"] for x in events if x["method"] == "Network.requestWillBeSent"
    ]
    assert [own for own in asked if own != "data:,"] == [url]
    assert browser.get_log("browser") == []
