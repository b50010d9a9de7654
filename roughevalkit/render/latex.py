"""Blocks as LaTeX to `\\input` or paste into a document that loads booktabs."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from roughevalkit.render.blocks import Block, Command, Heading, Paragraph, Table
from roughevalkit.render.text import visible

_COMMANDS = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar\allowbreak{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    # At the start of a row, these would be taken for arguments of the `\\` before it.
    "[": "{[}",
    "*": "{*}",
    "«": r"\ensuremath{\ll}",
    "»": r"\ensuremath{\gg}",
    "α": r"\ensuremath{\alpha}",
}
# What pdflatex sets with no package: these, and Latin letters with one of the accents below.
_KNOWN = frozenset("ßæÆœŒøØłŁı¡¿§°±×÷£€–—‘’“”…→←\xa0")
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_LAST_LATIN = "ž"
_LIGATURE = re.compile(r"([-',])(?=\1)")
_PACKAGES = "% Needs \\usepackage{booktabs}\n"
_UNICODE = r"""% pdflatex shows a character that it lacks as its code; XeLaTeX and LuaLaTeX set it.
\providecommand{\unichr}[1]{\ifdefined\Umathcode\symbol{"#1}\else[U+#1]\allowbreak\fi}
"""
# A tabular neither breaks across pages nor wraps by itself. These suit the article class.
_ROWS_PER_PAGE = 40
_CHARACTERS_PER_LINE = 78
_NARROWEST_TEXT = 12


def to_latex(blocks: Iterable[Block]) -> str:
    body = "".join(f"\n{_block(block)}\n" for block in blocks)
    return _PACKAGES + _UNICODE * ("\\unichr{" in body) + body


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"\\subsection*{{\\raggedright {_escape(text)}}}"
        case Command(text):
            line = _escape(text).replace("/", r"/\allowbreak{}").replace("'", r"\textquotesingle{}")
            return f"\\begin{{flushleft}}\\ttfamily\\small\n{line}\n\\end{{flushleft}}"
        case Paragraph(text):
            return f"\\begin{{flushleft}}\n{_escape(text)}\n\\end{{flushleft}}"
        case Table():
            return _table(block)


def _escape(text: str) -> str:
    escaped = "".join(map(_character, unicodedata.normalize("NFC", visible(text))))
    return _LIGATURE.sub(r"\1{}", escaped)


def _character(char: str) -> str:
    if char in _COMMANDS:
        return _COMMANDS[char]
    if char.isascii() or char in _KNOWN:
        return char
    base, *marks = list(unicodedata.normalize("NFD", char))
    if char <= _LAST_LATIN and base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return char
    return f"\\unichr{{{ord(char):04X}}}"


def _table(table: Table) -> str:
    start = f"\\begin{{tabular}}{{@{{}}{_column_types(table)}@{{}}}}"
    pages = []
    for first in range(0, len(table.rows) or 1, _ROWS_PER_PAGE):
        title = [f"\\textbf{{{_escape(table.title)}}}\\par\\nopagebreak\\smallskip"]
        lines = [
            r"\begin{flushleft}\footnotesize\setlength{\tabcolsep}{4pt}",
            *(title if table.title else []),
            start,
            r"\toprule",
            _row(table.headers),
            r"\midrule",
            *map(_row, table.rows[first : first + _ROWS_PER_PAGE]),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{flushleft}",
        ]
        pages.append("\n".join(lines))
    return "\n\n".join(pages)


def _row(cells: list[str]) -> str:
    line = " & ".join(map(_escape, cells)) + r" \\"
    # booktabs' rules look ahead for a parenthesis.
    return "{}" + line if line.lstrip().startswith("(") else line


def _column_types(table: Table) -> str:
    """Long text columns share what the others leave of the line."""
    sizes = [max(map(len, cells)) + 2 for cells in zip(table.headers, *table.rows, strict=True)]
    types = ["r" if index in table.numeric else "l" for index in range(len(sizes))]
    texts = sorted((i for i, kind in enumerate(types) if kind == "l"), key=sizes.__getitem__)
    room = _CHARACTERS_PER_LINE - sum(sizes) + sum(sizes[index] for index in texts)
    for done, index in enumerate(texts):
        share = max(room // (len(texts) - done), _NARROWEST_TEXT)
        if sizes[index] > share:
            types[index] = f"p{{{(share - 2) / _CHARACTERS_PER_LINE:.2f}\\linewidth}}"
        room -= min(sizes[index], share)
    return "".join(types)
