"""Figures that keep users' text as text, and give the same bytes every time."""

from __future__ import annotations

import contextlib
import io
import os
import textwrap
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from roughevalkit.errors import OptionError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FIGURE_FORMATS = ("svg", "pdf", "png")
INK, MUTED, GRID = "#1c2430", "#5b6675", "#e3e7ec"
BLUE, PALE_BLUE, ORANGE = "#1f5fa8", "#e8f0fa", "#b8500f"
FONT_SIZE = 9

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "font.size": FONT_SIZE,
    "grid.color": GRID,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "roughevalkit",
    "text.color": INK,
    "text.parse_math": False,
    "text.usetex": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}
_NO_DATE: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
    "png": {},
}


@contextlib.contextmanager
def styled() -> Iterator[None]:
    import matplotlib

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # For a letter that our font lacks, SVG uses the viewer's fonts, and PDF and PNG show a box.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@contextlib.contextmanager
def new_figure(width: float, height: float, layout: Any = "constrained") -> Iterator[Figure]:
    """A figure that pyplot does not know, and so needs no display. Sizes are in inches."""
    from matplotlib.figure import Figure

    with styled():
        yield Figure((width, height), layout=layout)


def printable(text: object) -> str:
    """On one line, with an escape for each character that cannot be shown."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))


def label(text: object, longest: int = 40) -> str:
    """A name on one line. A long one keeps its end, where similar names differ."""
    shown = printable(text)
    half = (longest - 1) // 2
    return shown if len(shown) <= longest else f"{shown[:half]}…{shown[-half:]}"


def labels(texts: Iterable[object], longest: int = 40) -> list[str]:
    """Like `label`, but names that shortening would make alike keep the part that differs."""
    whole = list(map(printable, texts))
    alike: dict[str, list[str]] = {}
    for name in whole:
        alike.setdefault(label(name, longest), []).append(name)
    shown: dict[str, str] = {}
    for short, names in alike.items():
        differing = (n for n, chars in enumerate(zip_longest(*names)) if len(set(chars)) > 1)
        start = max(0, next(differing, 0) - longest // 4)
        middles = [f"…{name[start : start + longest - 2]}…" for name in names]
        distinct = middles if len(set(middles)) == len(names) else names
        shown.update(zip(names, distinct if len(names) > 1 else [short], strict=True))
    return [shown[name] for name in whole]


def text_width(text: str) -> float:
    """In inches, at the usual size."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=FONT_SIZE)
    with styled():
        points = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
    # Our font lacks East Asian letters, which the viewer's font draws a full em wide.
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return max(float(points), FONT_SIZE * (wide + (len(text) - wide) * 0.6) if wide else 0) / 72


def add_axes(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """In inches from the top left. Unlike a layout engine, this never moves between saves."""
    across, down = figure.get_size_inches()
    box = (left / across, 1 - (top + height) / down, width / across, height / down)
    return figure.add_axes(box)


def write(figure: Figure, left: float, top: float, text: str, **style: Any) -> None:
    """Text centred on a height, in inches from the top left."""
    across, down = figure.get_size_inches()
    figure.text(left / across, 1 - top / down, text, va="center", **style)


def with_title(figure: Figure, title: str | None) -> Figure:
    """Add room above a finished figure, whose parts keep their sizes, and write a title there."""
    if not title:
        return figure
    across, down = figure.get_size_inches()
    lines = textwrap.wrap(printable(title), max(int(across * 9), 40))
    # Bold letters of this size are wider than those that `text_width` measures.
    width = max([across, *(1.45 * text_width(line) + 0.2 for line in lines)])
    height = down + 0.24 * len(lines) + 0.1
    shrink = across / width, down / height
    for axes in figure.axes:
        left, bottom, wide, high = axes.get_position().bounds
        axes.set_position(
            (left * shrink[0], bottom * shrink[1], wide * shrink[0], high * shrink[1])
        )
    for text in figure.texts:
        x, y = text.get_position()
        text.set_position((x * shrink[0], y * shrink[1]))
    for legend in figure.legends:
        x, y = figure.transFigure.inverted().transform(legend.get_bbox_to_anchor().p0)
        legend.set_bbox_to_anchor((x * shrink[0], y * shrink[1]))
    figure.set_size_inches(width, height)
    with styled():
        for number, line in enumerate(lines):
            write(figure, 0.1, 0.2 + 0.24 * number, line, weight="bold", size=11)
    return figure


def figure_format(path: str | os.PathLike[str]) -> str:
    extension = PurePath(path).suffix.lower().removeprefix(".")
    if extension not in FIGURE_FORMATS:
        raise OptionError(f"{os.fspath(path)}: a figure's name must end in .svg, .pdf or .png")
    return extension


def figure_bytes(figure: Figure, extension: str) -> bytes:
    saved = io.BytesIO()
    dots = min(160, 8000 / max(figure.get_size_inches()))
    with styled():
        figure.savefig(saved, format=extension, dpi=dots, metadata=_NO_DATE[extension])
    return saved.getvalue()


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    from roughevalkit.files.output import write_file

    write_file(path, figure_bytes(figure, figure_format(path)))
