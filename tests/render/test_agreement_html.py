"""The page on agreement, as text and in the system's Chromium."""

import pytest
from lxml import html
from render_agreements import NO_ALPHA, agreement, crowd, dispute, layer
from render_browser import PAPER, PHONE, assert_loads_alone, each, visit

from roughevalkit.agreement.figures import Bounds, Reading
from roughevalkit.explanations.passages import Mark
from roughevalkit.render.html import agreement_html

NAME, LABEL, WORDS = "<script>a_b&c</script>", '"><img src=x>&amp;', "</mark><u>" + "系统" * 90


def lines(own):
    page = html.fromstring(agreement_html(agreement({"span": layer()}, [own])))
    return page.find_class("reading")


def test_annotators_who_agree_share_a_line():
    nothing, marked = lines(dispute())
    assert nothing.text_content().split()[:5] == ["A", "67%", "by", "b,", "c"]
    assert "(nothing)" in nothing.text_content()
    assert nothing.findall(".//mark") == []
    assert [mark.text_content() for mark in marked.iter("mark")] == ["Ana SilvaPER"]


def test_what_a_mark_cannot_show_is_said():
    span = dispute().readings[1]
    arc = span._replace(text="PER [Ana Silva → Ask]")
    plain, headed = lines(dispute()._replace(readings=(span, arc)))
    assert plain.find_class("said") == []
    assert headed.find_class("said")[0].text == arc.text


def test_in_sets_of_labels_the_disputed_ones_stand_out():
    readings = tuple(
        Reading("; ".join(own), (own,), 0.5, tuple(Mark(label, -1, -1) for label in own))
        for own in ("yx", "x")
    )
    said = [line.find_class("said")[0] for line in lines(dispute()._replace(readings=readings))]
    assert [own.text_content() for own in said] == ["x; y", "x"]
    assert [own.xpath("b/text()") for own in said] == [["y"], []]


def test_nested_and_crossing_marks_keep_the_text_whole():
    marks = Mark("A", 4, 13), Mark("B", 4, 7), Mark("C", 8, 17)
    (line,) = lines(dispute()._replace(readings=(Reading("", ("a",), 1, marks),)))
    assert line.find_class("passage")[0].text_content() == "Ask AnaB SilvaA nowC."
    assert [mark.text for mark in line.find_class("deep")] == ["Ana", "Silva"]


def test_a_crowds_page_is_small_and_says_what_it_leaves_out():
    page = agreement_html(crowd())
    assert len(page) < 100_000
    for said in (
        "the lowest 20 of 300 (--by annotator lists all)",
        "the lowest 10 of 44,850 (--by pair lists all)",
        "the lowest 20 of 100 (--by label lists all)",
        "<code>--disputes</code> also lists the other 19,940",
        "worker004 and 295 more",
    ):
        assert said in page
    assert ">worker150<" not in page
    assert ">worker150<" in agreement_html(crowd(), ["annotator"])


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("pages"), [NAME, "Қазақ系统" * 12, "c"]
    layers = {
        "<s>": layer(names, Bounds(-0.1, 0.7, False, (-0.2, 0.8)), [LABEL]),
        "span": layer(names, NO_ALPHA, [LABEL]),
    }
    results = {
        "markup": agreement(layers, [dispute(names, LABEL, WORDS)], ("<u>care",)),
        "crowd": crowd(),
        "layers": agreement({f"layer{n}": layer() for n in range(13)}),
    }
    for name, result in results.items():
        (folder / f"{name}.html").write_text(agreement_html(result), encoding="utf-8")
    return {name: (folder / f"{name}.html").as_uri() for name in results}


@pytest.mark.parametrize("name", ["markup", "crowd"])
def test_loads_with_no_error_and_no_request(browser, pages, name):
    assert_loads_alone(browser, pages[name])


def test_markup_in_the_inputs_stays_text(browser, pages):
    visit(browser, pages["markup"])
    assert each(browser, "script, img, u, s", "e.outerHTML") == []
    for selector, shown in [
        (".headline", "<s>"),
        (".alert", "<u>care"),
        ("#annotators", NAME),
        ("#labels", LABEL),
        ("mark", WORDS + LABEL),
        ("#inputs", NAME),
    ]:
        assert shown in each(browser, selector, "e.textContent")[0]


def test_alpha_is_drawn_where_it_lies(browser, pages):
    visit(browser, pages["markup"])
    ends = "[e.offsetLeft, e.offsetLeft + e.offsetWidth].map(x => x / e.parentNode.offsetWidth)"
    # The axis runs from -0.25 to 1.
    assert each(browser, ".zones .bounds", ends) == [pytest.approx([0.12, 0.76], abs=0.005)]
    assert each(browser, ".zones .sampling", ends) == [pytest.approx([0.04, 0.84], abs=0.005)]


@pytest.mark.parametrize("name", ["markup", "crowd", "layers"])
@pytest.mark.parametrize(("width", "media"), [(PHONE, "screen"), (PAPER, "print")])
def test_the_page_fits_a_phone_and_paper(browser, pages, name, width, media):
    visit(browser, pages[name], width, media)
    assert each(browser, "html", "e.scrollWidth")[0] <= width
    if media == "print":
        assert not any(each(browser, ".scroll", "e.scrollWidth > e.clientWidth + 1"))
        assert all(each(browser, "main :is(p, table)", "e.checkVisibility()"))
