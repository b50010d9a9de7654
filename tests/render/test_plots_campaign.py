import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from render_campaigns import campaign_of, crowd, tagged

import roughevalkit
from roughevalkit import drawing
from roughevalkit.ranking.layout import lay_out
from roughevalkit.render.plots import campaign_figures, plot_triangle
from roughevalkit.render.plots.scale import Scale


def assert_legible(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    boxes = [(own.get_text(), own.get_window_extent(renderer)) for own in texts if own.get_text()]
    assert boxes
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
    inside = figure.bbox.contains
    assert [text for text, box in boxes if not (inside(*box.p0) and inside(*box.p1))] == []


def said(figure):
    return " ".join(text.get_text() for text in figure.texts)


def test_triangle_joins_the_decisions_made_to_worst_and_best():
    (axes,) = plot_triangle(roughevalkit.score(tagged(6, 2, 2), tagged(10))).axes
    (triangle,) = axes.patches
    assert triangle.get_xy()[:3] == pytest.approx(np.array([(0.8, 6 / 8), (1, 0.6), (1, 0.8)]))


def test_with_nothing_decided_there_is_no_apex():
    figure = plot_triangle(roughevalkit.score(tagged(0, 0, 4), tagged(4)))
    (edge,) = figure.axes[0].lines
    assert edge.get_xydata().tolist() == [[1, 0], [1, 1]]
    assert "only a right edge" in said(figure)


def test_with_no_item_no_precision_is_drawn():
    figure = plot_triangle(roughevalkit.score(tagged(0), tagged(4)))
    assert not figure.axes[0].lines
    assert "no item" in said(figure)


@pytest.mark.parametrize("layers", [0, 1, 2, 13])
def test_each_layer_has_a_panel_on_the_same_axes(layers):
    result = roughevalkit.score(tagged(6, 2, 2), tagged(10))
    kinds = [result.layers["item"], roughevalkit.score(tagged(9, 1), tagged(10)).layers["item"]]
    figure = plot_triangle(replace(result, layers={f"l{n}": kinds[n % 2] for n in range(layers)}))
    assert len(figure.axes) == layers
    assert len({(axes.get_xlim(), axes.get_ylim()) for axes in figure.axes}) <= 1
    assert_legible(figure)


@pytest.mark.parametrize(("ambiguous", "panels"), [(0, 1), (3, 1), (12, 25)])
def test_the_names_of_25_systems_do_not_collide(ambiguous, panels):
    figures = campaign_figures(crowd(ambiguous=ambiguous))
    assert list(figures) == ["leaderboard", "order", "pps"]
    assert len(figures["pps"].axes) == panels
    for figure in figures.values():
        assert_legible(figure)


def test_bounds_and_sampling_interval_are_drawn_and_named_apart():
    campaign = campaign_of({"a": (24, 8, 8)})
    figure = campaign_figures(campaign)["leaderboard"]
    lines = {line.get_gid(): line for line in figure.axes[0].lines}
    assert lines["bounds-0"].get_xdata() == pytest.approx([0.6, 0.8])
    assert lines["expected-0"].get_xdata() == pytest.approx([0.7])
    assert tuple(lines["sampling-0"].get_xdata()) == campaign.details["a"].intervals["expected"]
    assert lines["bounds-0"].get_ydata()[0] != lines["sampling-0"].get_ydata()[0]
    legend = " ".join(text.get_text() for text in figure.legends[0].get_texts())
    assert "ambiguity bounds" in legend
    assert "95% sampling interval" in legend


@pytest.mark.parametrize("extension", drawing.FIGURE_FORMATS)
def test_same_bytes_twice_whatever_the_names(extension):
    campaign = campaign_of({r"$\broken{$": (30, 2, 8), "系统\x00<b>": (10, 30, 0)})
    first, second = (
        [drawing.figure_bytes(own, extension) for own in campaign_figures(campaign).values()]
        for _ in range(2)
    )
    assert first == second


def test_shortened_names_stay_distinct():
    names = [f"{'a' * 30}{middle}{'z' * 30}" for middle in ("1", "2")]
    shown = drawing.labels([*names, "short"], longest=20)
    assert len(set(shown)) == 3
    assert max(map(len, shown)) <= 20


def test_long_edges_share_a_trunk_only_with_those_of_the_same_item():
    chain = [(0, 1), (1, 2), (1, 3)]
    *_, to_2, to_3, other = lay_out([*chain, (4, 2), (4, 3), (5, 2)], [1] * 6, gap=0.1).routes
    assert to_2[1] == to_3[1] != other[1]


@pytest.mark.parametrize("values", [[0, 1], [0.5], [0.99991, 0.99999], [0.263, 0.4186], []])
def test_a_scale_holds_its_values_within_0_and_1(values):
    scale = Scale.around(values)
    assert 0 <= scale.ticks[0] < scale.ticks[-1] <= 1
    assert all(0 <= scale.position(value) <= 1 for value in values)


def test_matplotlib_loads_only_to_draw():
    code = "import sys, roughevalkit.render.plots; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
