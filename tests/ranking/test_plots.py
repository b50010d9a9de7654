from itertools import combinations

import numpy as np
import pytest
from lxml import etree

from roughevalkit import InputError, drawing
from roughevalkit.ranking import (
    PartialOrder,
    Preferences,
    plot_chain_rocs,
    plot_hasse,
    plot_tradeoff,
)


@pytest.mark.parametrize("width", [0.5, 4, 100])
def test_boxes_stay_apart_and_arrows_lead_one_way(width):
    lows = np.random.default_rng(0).random(25) * 10
    order = PartialOrder.from_intervals({f"system {n}": (x, x + width) for n, x in enumerate(lows)})
    (axes,) = plot_hasse(order).axes
    boxes = [patch.get_bbox() for patch in axes.patches]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    place = {text.get_text(): text.get_position() for text in axes.texts}
    assert len(axes.collections[0].get_segments()) == len(order.hasse())
    assert any(all(place[a][axis] < place[b][axis] for a, b in order.pairs()) for axis in (0, 1))


def test_names_stay_text_and_bytes_repeat():
    names = ["<script>", "$a_b&c$", "名"]
    order = PartialOrder.from_chains([names])
    svg = drawing.figure_bytes(plot_hasse(order), "svg")
    assert [node.text for node in etree.fromstring(svg).iter("{*}text")] == names
    for extension in drawing.FIGURE_FORMATS:
        assert len({drawing.figure_bytes(plot_hasse(order), extension) for _ in range(2)}) == 1


def test_the_tradeoff_has_a_point_per_threshold():
    curve = Preferences.from_rankings(map(list, ["abc", "abc", "acb"])).tradeoff(
        {"a": 3, "c": 2, "b": 1}
    )
    points = plot_tradeoff(curve).axes[0].lines[0].get_xydata().tolist()
    assert points == [[2 / 3, 1], [1, 1 / 3]]


def test_each_chain_with_both_classes_has_its_roc_curve():
    order = PartialOrder.from_chains([["p", "n", "q"], ["q", "m"], ["p", "r"]])
    truth = {"p": 1, "q": 1, "r": 1, "n": 0, "m": 0}
    figure = plot_chain_rocs(order, truth, total={"p": 3, "q": 2, "n": 2, "r": 1, "m": 0})
    _, chain, total = (line.get_xydata().tolist() for line in figure.axes[0].lines)
    assert chain == [[0, 0], [0, 0.5], [0.5, 0.5], [0.5, 1], [1, 1]]
    assert total == [[0, 0], [0, 1 / 3], [0.5, 2 / 3], [0.5, 1], [1, 1]]
    assert "1 more lack a class" in figure.legends[0].texts[0].get_text()


def test_of_countless_chains_a_few_are_drawn():
    order = PartialOrder.from_scores(np.arange(200) // 2)
    assert len(plot_chain_rocs(order, np.arange(200) % 3 == 0, most=5).axes[0].lines) == 6


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(InputError, match="two classes"):
        plot_chain_rocs(PartialOrder.from_scores([1, 2, 3]), [1, 2, 3])
    with pytest.raises(InputError, match="DOT"):
        plot_hasse(PartialOrder.from_scores(np.arange(1000)))
