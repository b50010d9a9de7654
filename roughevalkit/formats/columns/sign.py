"""Tells columns from other text, and their token lines from the lines around them.

Almost any text is fields on lines, so a file counts as columns only on evidence: a span tag on most
lines, or else a last column that looks like a set of tags.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from roughevalkit.formats.columns.weights import weighted_cell

BOUNDARIES = ("-DOCSTART-", "-X-")
# A token may be `#`, `#tag` or `#a=b`, so a comment needs a space or a key that is known.
COMMENT = re.compile(
    r"#(?: +[^\s=]+(?: [^\s=]+)? *=|[^\s=]+ +=(?: |$)|(?i:sent_id|weight|logprob|score|text)="
    r"| new(?:doc|par) *$)"
)
TOKEN_HEADINGS = {"token", "tokens", "word", "words", "form"}
_TAG_HEADINGS = {
    *("tag", "tags", "label", "labels", "pos", "upos", "xpos", "ner", "ner_tags", "chunk"),
    *("gold", "reference", "hypothesis", "pred", "predicted", "prediction", "misc", "lemma"),
}

_LINES = 200
_FEW_LINES = 5
_ENOUGH_LINES = 20
_SPAN_TAG = re.compile(r"O|[BIESLUM][-_]\S+|\S+[-_][BIESLUM]|(\([^\s()*]+)*\*\)*|\([^\s()*]+\)")
_BARE_PREFIX = re.compile("[BIESLUM]")
_TABLE_HEADINGS = {"sentence", "label", "labels", "layer", "start", "end", "class", "tag"}
_JSON = re.compile(r'[\[{][\[{\s]*"')
_STANDOFF = re.compile(r"T\d+\t\S+ \d+ \d+|[RENAM#]\d+\t\S+ \S*[TE]\d+|\*\t\S+ T\d+")
_PROSE_WORD = re.compile(r"[^\W\d_][^\WA-Z\d_]+\W*")
_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+(e[-+]?\d+)?|[\d:.,-]{8,}")
_WORD_WITH_TAG = re.compile(r"\S+[/_|][^\sa-z]+|\(\S+|\S+\)")
_WEIGHTED = re.compile(r"(?<!\S)[^\s\d]\S*:[-+.\deEna]+(?!\S)")
_CONLLU_WIDTH = 8

_Rows = Sequence[Sequence[str]]


@lru_cache(maxsize=1024)
def is_span_cell(field: str) -> bool:
    return all(map(_SPAN_TAG.fullmatch, re.split("[|,]", field)))


def is_header(names: Sequence[str]) -> bool:
    """Whether the fields of a line, in lower case, name a token and a tag."""
    return not (TOKEN_HEADINGS.isdisjoint(names[:3]) or _TAG_HEADINGS.isdisjoint(names[1:]))


def looks_like_columns(head: bytes) -> bool:
    text = head.decode(errors="replace")
    lines = [line for line in text.split("\n") if line.strip() and not COMMENT.match(line)]
    lines = [line for line in lines if line.split()[0] not in BOUNDARIES]
    lines = ([line for line in lines if line[0] != "#"] or lines)[:_LINES]
    lines = [_without_weights(line) if ":" in line else line for line in lines]
    rows = [line.split() for line in lines]
    if (
        not rows
        or _JSON.match(text.lstrip())
        or 2 * sum(map(bool, map(_STANDOFF.match, lines))) > len(lines)
    ):
        return False
    names = [name.strip('",;').lower() for name in rows[0]]
    if TOKEN_HEADINGS.isdisjoint(names[:3]) and _is_table_header(names):
        return False
    if is_header(names) and len(rows) > 1:
        lines, rows = lines[1:], rows[1:]
    if _most(rows, _has_span_tag):
        return True
    if _most(rows, lambda row: len(row[0]) > 1 and row[0][-1] in ",;"):
        return False
    has_tabs = 2 * sum("\t" in line for line in lines) > len(lines)
    if has_tabs:
        rows = [line.strip().split("\t") for line in lines if "\t" in line]
    width, usual = Counter(map(len, rows)).most_common(1)[0]
    # CoNLL-U that has lost a column or its tabs would be scored on its last column, mostly `_`.
    if width < 2 or (width >= _CONLLU_WIDTH and re.fullmatch(r"1(-\d+)?", rows[0][0])):
        return False
    lasts = {row[-1] for row in rows}
    is_prose = not has_tabs and "O" not in lasts and any(map(_PROSE_WORD.fullmatch, lasts))
    if is_prose and len(rows) < _FEW_LINES:
        return False
    least = 0.8 if is_prose or len(rows) >= _ENOUGH_LINES else 0.5
    return usual >= least * len(rows) and _ends_in_tags([row for row in rows if len(row) == width])


def _without_weights(line: str) -> str:
    """Weighted cells all differ, and only their top tags look like a set of tags."""
    return _WEIGHTED.sub(lambda x: own.top if (own := weighted_cell(x[0], None)) else x[0], line)


def _most(rows: _Rows, test: Callable[[Sequence[str]], object]) -> bool:
    return 2 * sum(map(bool, map(test, rows))) > len(rows)


def _has_span_tag(row: Sequence[str]) -> bool:
    """A bare prefix counts only near the end of a line, since "I" is a word too."""
    if is_span_cell(row[-1]):
        return True
    cells = [cell.strip('"') for cell in row]
    parts = (re.split("[|,]", cell) for cell in cells[1:][-3:] or cells)
    is_bare = any(all(_BARE_PREFIX.fullmatch(x) or x == "O" for x in own) for own in parts)
    return is_bare or any(map(is_span_cell, cells))


def _is_table_header(names: list[str]) -> bool:
    return names[-1] in _TABLE_HEADINGS or (
        not _has_span_tag(["", names[-1].upper()]) and not _TABLE_HEADINGS.isdisjoint(names[2:])
    )


def _ends_in_tags(rows: _Rows) -> bool:
    """Whether the last fields are plain tags, and not text, numbers or the words themselves."""
    if (
        _most(rows, lambda row: " " in row[-1].strip() or _DECIMAL.fullmatch(row[-1]))
        or _most(
            rows, lambda row: all(map(_WORD_WITH_TAG.fullmatch, row)) or row[0] == row[-1] == "|"
        )
        or _has_offsets(rows)
    ):
        return False
    # A lemma starts like its word, and may be as varied.
    if _most(rows, lambda row: any(row[-1][:2].lower() == x[:2].lower() for x in row[:-1])):
        return True
    words = [row[1] if row[0].isdigit() and len(row) > 2 else row[0] for row in rows]
    firsts, lasts = len(set(words)), len({row[-1] for row in rows})
    # Tags repeat, and more often than words do. Letters and a sentence's id are no words.
    are_words = firsts > 1 and not all(len(word) == 1 or word[-1].isdigit() for word in words)
    if len(rows) >= _ENOUGH_LINES and (
        lasts > 0.9 * len(rows) or (are_words and lasts > 2 * firsts)
    ):
        return False
    tag_is_first = _most(
        rows, lambda row: row[0].isupper() and len(row[0]) > 1 and not row[-1].isupper()
    )
    return not (tag_is_first and lasts >= firsts)


def _has_offsets(rows: _Rows) -> bool:
    """A start and an end on every line make a list of spans, unless they are the token's own."""
    for column in range(len(rows[0]) - 1):
        places = [row[column : column + 2] for row in rows]
        if all(x.isdecimal() and len(x) < 12 for own in places for x in own):
            lengths = [int(end) - int(start) for start, end in places]
            of_tokens = sum(len(row[0]) == n for row, n in zip(rows, lengths, strict=True))
            if min(lengths) > 0 and 2 * of_tokens <= len(rows):
                return True
    return False
