"""Links that save a table or a figure. Each holds its file, so it needs no script or network."""

from __future__ import annotations

import base64
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from roughevalkit import drawing
from roughevalkit.render.blocks import Table
from roughevalkit.render.records import rows_to_csv
from roughevalkit.render.text import visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Download:
    title: str
    extension: str
    url: str

    @property
    def file_name(self) -> str:
        stem = "-".join(re.findall(r"\w+", self.title.lower()))[:_LONGEST_NAME].strip("-")
        return f"{stem or 'table'}.{self.extension}"


def of_table(table: Table) -> Download:
    """The cells as the page shows them."""
    rows = [list(map(visible, row)) for row in (table.headers, *table.rows)]
    return of_csv(table.title.partition(" (")[0], rows_to_csv(rows))


def of_csv(title: str, text: str) -> Download:
    content = text.encode(errors="backslashreplace")
    return Download(title, "csv", _url("text/csv;charset=utf-8", content))


def of_figure(title: str, figure: Figure) -> Download:
    return Download(title, "svg", _url("image/svg+xml", drawing.figure_bytes(figure, "svg")))


def _url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
