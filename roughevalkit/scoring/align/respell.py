"""Maps the words of a stretch onto a reference stretch that is spelled a little differently."""

from __future__ import annotations

from itertools import accumulate

from rapidfuzz.distance import Levenshtein


def map_words(words: list[str], reference: list[str]) -> list[tuple[int, int]]:
    """For each word, the characters that it covers in the joined reference words.

    A word that the reference lacks covers none. The results never overlap or go back.
    """
    # Spaces take part in the comparison, so that edges of words prefer to meet.
    spaced, wanted = " ".join(words), " ".join(reference)
    partner: list[int | None] = [None] * len(spaced)
    for edit in Levenshtein.opcodes(spaced, wanted):
        if edit.tag in ("equal", "replace"):
            for own, other in zip(
                range(edit.src_start, edit.src_end),
                range(edit.dest_start, edit.dest_end),
                strict=False,
            ):
                if spaced[own] != " " and wanted[other] != " ":
                    partner[own] = other
    cores = []
    position = 0
    for word in words:
        met = [other for other in partner[position : position + len(word)] if other is not None]
        cores.append(_snap(word, met[0], met[-1] + 1, wanted) if met else None)
        position += len(word) + 1

    limits = [len(wanted)] * (len(words) + 1)
    for number in reversed(range(len(words))):
        limits[number] = core[0] if (core := cores[number]) else limits[number + 1]
    letters = [0, *accumulate(letter != " " for letter in wanted)]
    spans, done = [], 0
    for core, limit in zip(cores, limits[1:], strict=True):
        start = end = done
        if core:
            # Letters that no word met go to the word that shares their reference word.
            start = max(wanted.rfind(" ", 0, core[0]) + 1, done)
            end = max(min((wanted + " ").find(" ", core[1]), limit), core[1])
        spans.append((letters[start], letters[end]))
        done = end
    return spans


def _snap(word: str, start: int, end: int, wanted: str) -> tuple[int, int]:
    """A word may meet letters of a dropped neighbour, as "lampe" those of "la lampe"."""
    parts = wanted[start:end].split(" ")
    if len(parts) > 1 and "".join(parts) != word:
        last = wanted.rfind(" ", 0, end) + 1
        if (wanted + " ").startswith(word + " ", last):
            return last, min(end, last + len(word))
        first_end = wanted.find(" ", start)
        if (" " + wanted).endswith(" " + word, 0, first_end + 1):
            return start, first_end
    return start, end
