"""The output formats, and the one way from a report to its text in any of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from roughevalkit.errors import check_choice
from roughevalkit.render.blocks import Block
from roughevalkit.render.latex import to_latex
from roughevalkit.render.markdown import to_markdown
from roughevalkit.render.records import to_csv, to_json
from roughevalkit.render.terminal import to_terminal


class Format(NamedTuple):
    extensions: tuple[str, ...]
    part: str = ""
    """The field of `Report` that it shows. With none, each report writes this format itself."""
    write: Callable[[Any], str] = str


FORMATS = {
    "terminal": Format((), "blocks", to_terminal),
    "json": Format((".json",), "data", to_json),
    "csv": Format((".csv",), "records", to_csv),
    "markdown": Format((".md",), "blocks", to_markdown),
    "latex": Format((".tex",), "blocks", to_latex),
    "html": Format((".html", ".htm")),
    "dot": Format((".dot",)),
}
COMMON_FORMATS = tuple(name for name, own in FORMATS.items() if own.part)
"""What a report with blocks, data and records can be written as."""


def format_of(path: str) -> str | None:
    """The format that a file's extension stands for, if any."""
    extension = PurePath(path).suffix.lower()
    return next((name for name, own in FORMATS.items() if extension in own.extensions), None)


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a command has to say. Each part is a function, so only the one wanted is built."""

    blocks: Callable[[], Iterable[Block]] | None = None
    """Headings, paragraphs and tables, for people."""
    data: Callable[[], object] | None = None
    """The content of the JSON."""
    records: Callable[[], Sequence[Mapping[str, Any]]] | None = None
    """The rows of the CSV."""
    own: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    """By format, the text that this report writes in its own way, such as an HTML page."""

    @property
    def formats(self) -> list[str]:
        return [n for n, x in FORMATS.items() if n in self.own or getattr(self, x.part, None)]

    def text(self, output_format: str) -> str:
        check_choice("format", output_format, self.formats)
        if output_format in self.own:
            return self.own[output_format]()
        chosen = FORMATS[output_format]
        return chosen.write(getattr(self, chosen.part)())
