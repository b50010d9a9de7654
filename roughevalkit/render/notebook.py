"""Blocks as a piece of HTML, which a notebook shows in its own style."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from roughevalkit.render.blocks import Block, Heading, Table
from roughevalkit.render.text import visible


def to_notebook(blocks: Iterable[Block]) -> str:
    # Without these classes, Jupyter sets what lies between two tags such as PRP$ as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_block, blocks))}</div>'


def _block(block: Block) -> str:
    if not isinstance(block, Table):
        return _element("h4" if isinstance(block, Heading) else "p", block.text)
    head = _row("th", block.headers, block)
    body = "".join(_row("td", cells, block) for cells in block.rows)
    caption = _element("caption", block.title) if block.title else ""
    return f"<table>{caption}<thead>{head}</thead><tbody>{body}</tbody></table>\n"


def _row(tag: str, cells: list[str], table: Table) -> str:
    own = (_element(tag, x, "right" if n in table.numeric else "left") for n, x in enumerate(cells))
    return f"<tr>{''.join(own)}</tr>\n"


def _element(tag: str, text: str, align: str = "left") -> str:
    return f'<{tag} style="text-align:{align}">{escape(visible(text))}</{tag}>'
