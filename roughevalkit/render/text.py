"""Users' text on a screen: what must be made visible, how wide it is, and where it breaks."""

from __future__ import annotations

import re
import unicodedata

# Controls, direction overrides and other invisible marks, stray surrogates, line separators.
_HIDDEN = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Persian, Indic scripts and emoji are spelt with these.
_JOINERS = "\u200c\u200d"
_WORD = re.compile(r"( *)([^ ]+)")
_PIECE = re.compile(r"[^|/]*[|/]|[^|/]+")


def visible(text: str) -> str:
    """The text on one line, with whatever a terminal would obey written as an escape."""
    if text.isprintable():
        return text
    return "".join(
        char.encode("unicode_escape").decode()
        if unicodedata.category(char) in _HIDDEN and char not in _JOINERS
        else char
        for char in text
    )


def width(text: str) -> int:
    """The columns that visible text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def shortened(text: str, most: int) -> str:
    """About so many characters at most, cut at a space if one is near."""
    if len(text) <= most:
        return text
    space = text.rfind(" ", most // 2, most)
    return text[: most if space < 0 else space + 1] + "…"


def pad(text: str, room: int, right: bool) -> str:
    spaces = " " * (room - width(text))
    return spaces + text if right else text + spaces


def wrap(text: str, room: int) -> list[str]:
    """Break at spaces; a word too long for a line, after `|` or `/`; failing that, anywhere."""
    if width(text) <= room:
        return [text]
    lines = [""]
    for gap, word in _WORD.findall(text):
        for piece in _pieces(word, room):
            if not lines[-1]:
                lines[-1] = piece
            elif width(longer := lines[-1] + gap + piece) <= room:
                lines[-1] = longer
            else:
                lines.append(piece)
            gap = ""
    return lines


def _pieces(word: str, room: int) -> list[str]:
    if width(word) <= room:
        return [word]
    parts: list[str] = _PIECE.findall(word)
    return [piece for part in parts for piece in ([part] if width(part) <= room else part)]
