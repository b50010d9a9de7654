"""Excerpts as a table: each place in its sentence, and the analyses side by side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from roughevalkit.audits.result import Place
from roughevalkit.explanations.excerpts import Excerpt
from roughevalkit.render.blocks import Block, Paragraph, Table
from roughevalkit.render.text import shortened

_WORDS_AROUND = 5
_LONGEST_ID = 16


def in_context(excerpt: Excerpt | Place, around: int = _WORDS_AROUND) -> str:
    """The passage with its place between « and », and at most `around` words on each side."""
    text, start, end = excerpt.passage, excerpt.start, excerpt.end
    if start < 0:
        return _first_words(text, 2 * around + 1)
    before = _first_words(text[:start][::-1], around)[::-1]
    return (
        f"{before}«{_first_words(text[start:end], 4 * around)}»{_first_words(text[end:], around)}"
    )


def _first_words(text: str, most: int) -> str:
    # The first part is what touches the place, and is blank if a space does.
    parts = text.split(" ")
    return text if len(parts) <= most + 2 else " ".join([*parts[: most + 1], "…"])


def where(excerpt: Excerpt, show_file: bool) -> str:
    """The sentence as `explain --sentence` takes it."""
    return f"{excerpt.file} {excerpt.sentence}" if show_file else excerpt.sentence


def excerpts_table(excerpts: Sequence[Excerpt], title: str, show_file: bool = False) -> Table:
    """There must be one at least, and all must have the same systems."""
    first = excerpts[0]
    has_text = any(own.passage for own in excerpts)
    headers = ["sentence", *["text"] * has_text, *(own.name for own in (first.right, *first.given))]
    rows = [
        [
            where(own, show_file),
            *[in_context(own)] * has_text,
            *(analysis.text for analysis in (own.right, *own.given)),
        ]
        for own in excerpts
    ]
    return Table(headers, rows, title=title)


def excerpt_blocks(
    excerpts: Sequence[Excerpt], title: str, show_file: bool, longest: int
) -> Iterator[Block]:
    """One table or, where long ids would be broken up in it, a small one for each excerpt.

    An analysis is cut to `longest` characters.
    """
    table = excerpts_table(excerpts, title, show_file)
    keys = len(table.headers) - len(excerpts[0].given) - 1
    rows = [
        [row[0], *(shortened(x, 2 * longest) for x in row[1:keys])]
        + [shortened(x, longest) for x in row[keys:]]
        for row in table.rows
    ]
    if keys == 1 or all(len(row[0]) <= _LONGEST_ID for row in rows):
        yield replace(table, rows=rows)
        return
    yield Paragraph(title)
    for row in rows:
        yield Table(table.headers[keys:], [row[keys:]], title=": ".join(row[:keys]))
