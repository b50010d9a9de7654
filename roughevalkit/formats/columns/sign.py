"""Tells columns from other text, and their token lines from the lines around them."""

from __future__ import annotations

import re
from collections import Counter

BOUNDARIES = ("-DOCSTART-", "-X-")
# A token may be `#`, `#tag` or `#a=b`, so a comment needs a space or a key that is known.
COMMENT = re.compile(
    r"#(?: +[^\s=]+(?: [^\s=]+)? *=|[^\s=]+ +=(?: |$)|(?:sent_id|weight|logprob|text)="
    r"| new(?:doc|par) *$)"
)
TOKEN_HEADINGS = {"token", "tokens", "word", "words", "form"}
TAG_HEADINGS = {
    *("tag", "tags", "label", "labels", "pos", "upos", "xpos", "ner", "ner_tags", "chunk"),
    *("gold", "reference", "hypothesis", "pred", "predicted", "prediction"),
}

_LINES = 200
_FEW_LINES = 5
_SPAN_CELL = re.compile(r"[OBIESLUM](-\S+)?")
_TABLE_HEADINGS = {"sentence", "label", "labels", "layer", "start", "end", "class", "tag"}
_JSON = re.compile(r'[\[{][\[{\s]*"')
_PROSE_WORD = re.compile(r"[^\W\d_][^\WA-Z\d_]+\W*")
_CONLLU_WIDTH = 8


def looks_like_columns(head: bytes) -> bool:
    text = head.decode(errors="replace")
    lines = [line for line in text.split("\n") if not COMMENT.match(line)]
    rows = [row for row in map(str.split, lines) if row and row[0] not in BOUNDARIES][:_LINES]
    if not rows:
        return False
    names = [name.strip('",;').lower() for name in rows[0]]
    if names[0] not in TOKEN_HEADINGS and _is_header(names):
        return False
    tagged = sum(any(map(_is_span_cell, row[1:][-3:] or row)) for row in rows)
    if 2 * tagged > len(rows):
        return True
    if _JSON.match(text.lstrip()) or 2 * sum(_is_csv_cell(row[0]) for row in rows) > len(rows):
        return False
    tabbed = [line.strip().split("\t") for line in lines if "\t" in line][:_LINES]
    has_tabs = 2 * len(tabbed) > len(rows)
    widths = Counter(map(len, tabbed if has_tabs else rows))
    width, usual = widths.most_common(1)[0]
    # CoNLL-U that has lost a column or its tabs would be scored on its last column, mostly `_`.
    if width < 2 or (width >= _CONLLU_WIDTH and re.fullmatch(r"1(-\d+)?", rows[0][0])):
        return False
    if has_tabs or not any(_PROSE_WORD.fullmatch(row[-1]) for row in rows):
        return 2 * usual >= widths.total()
    return len(rows) >= _FEW_LINES and usual >= 0.8 * len(rows)


def _is_header(names: list[str]) -> bool:
    return names[-1] in _TABLE_HEADINGS or (
        not _is_span_cell(names[-1].upper()) and not _TABLE_HEADINGS.isdisjoint(names[2:])
    )


def _is_span_cell(field: str) -> bool:
    return all(map(_SPAN_CELL.fullmatch, re.split("[|,]", field)))


def _is_csv_cell(field: str) -> bool:
    return len(field) > 1 and field[-1] in ",;"
