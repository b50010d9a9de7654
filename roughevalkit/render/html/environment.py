"""Loads the pages' templates, which show users' text as text."""

from __future__ import annotations

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from roughevalkit.render.figures import counted, percent
from roughevalkit.render.html import downloads, passages
from roughevalkit.render.text import visible


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("roughevalkit.render.html"),
        autoescape=True,
        finalize=_as_visible,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.globals["counted"] = counted
    made.globals["passages"] = passages
    made.globals["downloads"] = downloads
    made.filters["percent"] = percent
    return made


def _as_visible(value: object) -> object:
    """HTML escaping keeps direction overrides, which reverse text, and unencodable surrogates."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
