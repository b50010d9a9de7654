import os
import shutil

import pytest

import roughevalkit

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    driver = shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not both on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    for flag in [*FLAGS, profile, *["--no-sandbox"] * is_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running


@pytest.fixture
def score_tables(write):
    def score(hyp, ref, **options):
        return roughevalkit.score(write("hyp.csv", hyp), write("ref.csv", ref), **options)

    return score


@pytest.fixture
def label_sets(score_tables):
    """Set-valued classification: one right set of two, one wrong label, one empty set."""
    hyp = "sentence,label,choice\n1,cat,c\n1,dog,c\n2,cat,\n"
    return score_tables(hyp, "sentence,label\n1,cat\n2,dog\n3,dog\n")


@pytest.fixture
def inexact(score_tables):
    """A chain of choices, each of which shares a reference item with the next."""
    header = "sentence,start,end,label,choice\n"
    hyp = "".join(f"1,{n + k},{n + k + 1},A,c{n}\n" for n in range(60) for k in range(3))
    ref = "".join(f"1,{n},{n + 1},A,\n" for n in range(62))
    result = score_tables(header + hyp, header + ref, universe=70)
    assert not result.layers["item"].exact
    return result
