"""The report's figures, as SVG that can stand beside other SVG in one page."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from lxml import etree
from markupsafe import Markup

from roughevalkit import drawing
from roughevalkit.campaigns.campaign import Standings
from roughevalkit.errors import InputError
from roughevalkit.ranking.hasse_plot import plot_hasse
from roughevalkit.render.plots.panels import plot_panel
from roughevalkit.render.plots.plane import fits_one_plane, plot_plane
from roughevalkit.render.plots.triangle import Triangle
from roughevalkit.render.text import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SVG, _XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_FONT_FAMILY = re.compile(r"font-family: [^;]*;? ?")
_PIXELS_PER_INCH = 112


def hasse(campaign: Standings) -> Markup | None:
    """None if there is no arrow to draw, or too many."""
    if not campaign.confident.pair_count:
        return None
    try:
        figure = plot_hasse(campaign.confident)
    except InputError:
        return None
    steps = "; ".join(f"{a} is ahead of {b}" for a, b in campaign.confident.hasse())
    return inline_svg(figure, "hasse", f"Diagram of the confident order: {steps}.")


def plane(triangles: Mapping[str, Triangle]) -> Markup | None:
    if not fits_one_plane(triangles):
        return None
    said = "; ".join(f"{name}: {own.summary}" for name, own in triangles.items())
    return inline_svg(plot_plane(triangles), "plane", f"Precision against decision. {said}.")


def panels(triangles: Mapping[str, Triangle]) -> dict[str, Markup]:
    """A picture for each system, so that the page can fit as many in a row as it has room for."""
    if fits_one_plane(triangles):
        return {}
    return {
        name: inline_svg(plot_panel(own, triangles.values()), f"panel{n}", f"{name}: {own.summary}")
        for n, (name, own) in enumerate(triangles.items())
    }


def inline_svg(figure: Figure, prefix: str, alternative: str) -> Markup:
    """`prefix` makes the ids unique in the page."""
    # With no background, the figure does not hide the shadow that shows its box can scroll.
    figure.patch.set_visible(False)
    root = etree.fromstring(drawing.figure_bytes(figure, "svg"))
    # A style sheet would apply to the whole page.
    etree.strip_elements(root, f"{_SVG}style", f"{_SVG}metadata")
    renamed: dict[str, str] = {}
    for element in root.iter(f"{_SVG}*"):
        if (own := element.get("id")) is not None:
            del element.attrib["id"]
            if element.tag != f"{_SVG}g":
                element.set("id", renamed.setdefault(own, f"{prefix}-{len(renamed)}"))
    for element in root.iter(f"{_SVG}*"):
        if target := element.get(f"{_XLINK}href"):
            element.set(f"{_XLINK}href", f"#{renamed[target[1:]]}")
        if clip := element.get("clip-path"):
            element.set("clip-path", f"url(#{renamed[clip.removeprefix('url(#')[:-1]]})")
        if style := element.get("style"):
            element.set("style", _FONT_FAMILY.sub("", style))
    del root.attrib["width"], root.attrib["height"]
    root.set("style", f"--width: {figure.get_figwidth() * _PIXELS_PER_INCH:.0f}px")
    root.set("role", "img")
    # XML refuses two characters that `visible` lets through.
    root.set("aria-label", re.sub("[\ufffe\uffff]", "\ufffd", visible(alternative)))
    return Markup(re.sub(r">\s+<", "><", etree.tostring(root, encoding="unicode")))
