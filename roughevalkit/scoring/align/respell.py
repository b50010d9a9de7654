"""Maps the words of a stretch onto a reference stretch that is spelled a little differently."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from rapidfuzz.distance import LCSseq, Levenshtein

_SHORTEST_ANCHOR = 4
"""An anchor is a word that each text has just once, so that the two must be partners."""
_LONGEST_SEARCHED = 1500
"""In a longer text, the search for extra words would take too long."""
_SPARE_EDITS = 2
"""The extra edits that it may cost to keep words whole."""


def map_words(words: list[str], reference: list[str]) -> list[tuple[int, int]]:
    """For each word, the characters that it covers in the reference, spaces not counted.

    The words `colour of it` against `color of it` give (0, 5), (5, 7) and (7, 9). A word that the
    reference lacks covers none. The results never overlap or go back.
    """
    # Spaces take part in the comparison, so that edges of words prefer to meet.
    spaced, wanted = " ".join(words), " ".join(reference)
    partner = _partners(spaced, wanted, _anchors(words, wanted))
    # For each word, the stretch of `wanted` from its first letter with a partner to its last.
    matched = []
    position = 0
    for word in words:
        met = [other for other in partner[position : position + len(word)] if other is not None]
        matched.append(_trimmed_to_word(word, met[0], met[-1] + 1, wanted) if met else None)
        position += len(word) + 1

    # A word may grow up to where the next matched word starts.
    limits = [len(wanted)] * (len(words) + 1)
    for number in reversed(range(len(words))):
        limits[number] = match[0] if (match := matched[number]) else limits[number + 1]
    letters = [0, *accumulate(letter != " " for letter in wanted)]
    spans, done = [], 0
    for match, limit in zip(matched, limits[1:], strict=True):
        start = end = done
        if match:
            # Letters of the reference with no partner go with the rest of their word.
            start = max(wanted.rfind(" ", 0, match[0]) + 1, done)
            end = max(min((wanted + " ").find(" ", match[1]), limit), match[1])
        spans.append((letters[start], letters[end]))
        done = end
    return spans


def differences(
    words: list[str], reference: list[str], spans: list[tuple[int, int]]
) -> Iterator[tuple[int, str, str]]:
    """Each difference that `map_words` bridged: where it is in the words, and both spellings."""
    edges = {edge: n for n, edge in enumerate([0, *accumulate(map(len, reference))])}
    starts = [0, *accumulate(map(len, words))]
    cuts = [(0, 0)]
    for number, (start, end) in enumerate(spans):
        cuts += [
            (n, edges[edge]) for n, edge in ((number, start), (number + 1, end)) if edge in edges
        ]
    for (first, start), (last, end) in pairwise([*cuts, (len(words), len(reference))]):
        if "".join(words[first:last]) != "".join(reference[start:end]):
            yield starts[first], " ".join(words[first:last]), " ".join(reference[start:end])


def _anchors(words: list[str], wanted: str) -> list[tuple[int, int]]:
    """The start and the end of each anchor, as pairs of a position in each text with its spaces.

    Anchors that are out of order are left out. Without anchors, edit distance may pair a word's
    letters with letters scattered over the words before it, which the other text lacks.
    """
    own, other, padded = "".join(words), wanted.replace(" ", ""), f" {wanted} "
    places = [position for position, letter in enumerate(wanted) if letter != " "]
    found, position = [], 0
    for word in words:
        if len(word) >= _SHORTEST_ANCHOR and other.count(word) == 1 == own.count(word):
            at = other.index(word)
            start, end = places[at], places[at + len(word) - 1] + 1
            # "grand" is not in "gran dame", though it is in "grand_père" and in "gr and".
            if end - start == len(word) or padded[start] == padded[end + 1] == " ":
                found.append((position, position + len(word), start, end))
        position += len(word) + 1
    starts = [anchor[2] for anchor in found]
    cuts, done = [], 0
    for block in LCSseq.editops(starts, sorted(starts)).as_matching_blocks():
        for first, last, start, end in found[block.a : block.a + block.size]:
            if start >= done:
                cuts += [(first, start), (last, end)]
                done = end
    return cuts


def _partners(spaced: str, wanted: str, anchors: list[tuple[int, int]]) -> list[int | None]:
    """For each character of `spaced`, its partner: the position in `wanted` that it stands for.

    The texts are aligned between the anchors, unless that costs too many more edits than aligning
    them whole.
    """
    cuts = [(0, 0), *anchors, (len(spaced), len(wanted))]
    parts = [(a, b, spaced[a:c], wanted[b:d]) for (a, b), (c, d) in pairwise(cuts)]
    cost = sum(_distance(own, other) for _, _, own, other in parts if own != other)
    if cost > _distance(spaced, wanted) + _SPARE_EDITS:
        parts = [(0, 0, spaced, wanted)]
    partner: list[int | None] = [None] * len(spaced)
    for first, start, own, other in parts:
        if own == other:
            partner[first : first + len(own)] = range(start, start + len(own))
            continue
        here, there = _without_extra_words(own, other), _without_extra_words(other, own)
        for edit in Levenshtein.opcodes([own[n] for n in here], [other[n] for n in there]):
            if edit.tag in ("equal", "replace"):
                letters = here[edit.src_start : edit.src_end]
                for a, b in zip(letters, there[edit.dest_start : edit.dest_end], strict=True):
                    if own[a] != " " and other[b] != " ":
                        partner[first + a] = start + b
    return partner


def _without_extra_words(text: str, other: str) -> list[int]:
    """The positions of a text, less the run of whole words that best explains its extra length.

    For "the very old dog" against "the dog", those of "very old " are left out.
    """
    kept = list(range(len(text)))
    words = text.split(" ")
    letters = [0, *accumulate(map(len, words))]
    surplus = letters[-1] - len(other.replace(" ", ""))
    runs = [
        (_distance("".join(words[:first] + words[last:]), other), first, last)
        for first in range(len(words) if surplus > 1 and len(text) <= _LONGEST_SEARCHED else 0)
        for last in range(
            bisect_left(letters, letters[first] + max(surplus - _SPARE_EDITS, 1)),
            bisect_right(letters, letters[first] + surplus + _SPARE_EDITS),
        )
    ]
    if runs:
        rest, first, last = min(runs)
        size = letters[last] - letters[first]
        # A long run may cost a little more; a short one could as well be a typo.
        if rest + size <= _distance(text, other) + min(size // 4, 2 * _SPARE_EDITS):
            del kept[letters[first] + first : letters[last] + last]
    return kept


def _distance(text: str, other: str) -> int:
    return Levenshtein.distance(text.replace(" ", ""), other.replace(" ", ""))


def _trimmed_to_word(word: str, start: int, end: int, wanted: str) -> tuple[int, int]:
    """Narrow a stretch of several words to its last or first, if that one is `word` itself.

    The "l" of "lampe" may have been paired with that of "la" in "la lampe".
    """
    parts = wanted[start:end].split(" ")
    if len(parts) > 1 and "".join(parts) != word:
        last = wanted.rfind(" ", 0, end) + 1
        if (wanted + " ").startswith(word + " ", last):
            return last, min(end, last + len(word))
        first_end = wanted.find(" ", start)
        if (" " + wanted).endswith(" " + word, 0, first_end + 1):
            return start, first_end
    return start, end
