"""Plain tags, such as parts of speech: one item per token."""

from __future__ import annotations

import re

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Layer, Spans
from roughevalkit.arrays import count, filled, ints, offsets, owners, ranges
from roughevalkit.formats.columns.column import Column, Offered, Written
from roughevalkit.limits import MOST_ALTERNATIVES
from roughevalkit.options import ReadOptions

_SPAN_LIKE = re.compile(r"[BI][-_:.].+|[bi][-_].+|.+[-_][BI]")


def plain_layer(column: Column, options: ReadOptions) -> Layer:
    offered = column.offered or _in_cells(column, options)
    token = offered.token
    sizes = count(token, len(column.codes))
    message = f"cell has over {MOST_ALTERNATIVES:,} tags, the limit"
    column.report("error", message, np.flatnonzero(sizes > MOST_ALTERNATIVES))
    column.log.stop_on_error()
    is_open = sizes[token] > 1
    choice = owners(sizes[sizes > 1])
    alternative = filled(len(token), CERTAIN)
    alternative[is_open] = np.arange(len(choice))
    known = Alternatives(choice, offered.weight[is_open])
    label = offered.tag.map(options.renamed)
    return column.layer(Spans(token, token + 1), label, alternative, known)


def _in_cells(column: Column, options: ReadOptions) -> Offered:
    offered = [plain_tags(cell, options.separator) for cell in column.cells]
    column.report(
        "error",
        "a tag is blank; write one on each side of the separator",
        column.tokens_with(["" in tags for tags in offered]),
    )
    per_cell = ints([len(tags) for tags in offered])
    sizes = per_cell[column.codes]
    labels = Codes.of(tag for tags in offered for tag in tags)
    label = labels.take(ranges(offsets(per_cell)[column.codes], sizes))
    return Offered(owners(sizes), label, np.ones(len(label)))


def plain_tags(cell: Written, separator: str | None) -> tuple[str, ...]:
    return tuple(sorted(tags_in_order(cell, separator)))


def tags_in_order(cell: Written, separator: str | None) -> list[str]:
    if isinstance(cell, tuple):
        return list(cell)
    # The separator alone is a tag, as the comma is in the Penn tagset.
    parts = cell.split(separator) if separator and cell != separator else [cell]
    return list(dict.fromkeys(part.strip() for part in parts))


def warn_of_doubtful_tags(column: Column, outside: str | None) -> None:
    """Scores by token flatter an entity tagger, so a column that may mean spans is pointed out."""
    texts = [cell if isinstance(cell, str) else "".join(cell[:1]) for cell in column.cells]
    if outside:
        message = (
            "the tags have no prefix as in B-PER, so each token is an item, even if tagged "
            f"{outside}; "
            + "rename it to O, or ids to their tags, with --map; "
            * (outside != "O")
            + "give --notation io if runs of a type are spans, --notation raw if O is no item, or "
            "--notation plain"
        )
        column.report("warning", message, column.tokens_with([t != outside for t in texts])[:1])
        column.log.give_once(column.source, column.worded(message))
    else:
        column.report(
            "warning",
            "is read as a plain tag; spans need tags such as B-PER, I-PER and O (see --notation)",
            column.tokens_with([bool(_SPAN_LIKE.fullmatch(text)) for text in texts]),
        )
    message = "all tags are blank; --column picks another column"
    if texts == ["_"]:
        column.report("warning", message, filled(1, 0))
        column.log.give_once(column.source, column.worded(message))
    else:
        column.log.rule_out(column.source, column.worded(message))
