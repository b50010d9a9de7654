"""Pairs the words of two cuttings of one text, with the results of the official UD scorer.

Plain words are paired when they cover the same characters. Around multiword tokens, words are
paired by the longest common subsequence of their lower-cased forms.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roughevalkit.arrays import Ints, Mask, filled, offsets, ranges
from roughevalkit.limits import LONGEST_TOKEN_CHAIN

UNPAIRED = -1


class ChainTooLongError(Exception):
    """Multiword tokens overlap for too many words, from the character `start` of the text."""

    def __init__(self, start: int) -> None:
        super().__init__(start)
        self.start = start


@dataclass(frozen=True, eq=False)
class Cutting:
    """One way to cut a text into words, which come in the order of the text."""

    start: Ints
    end: Ints
    shares_token: Mask
    form: Ints
    """Codes of the lower-cased forms, the same in both cuttings."""

    def __len__(self) -> int:
        return len(self.start)

    def take(self, rows: Ints | slice) -> Cutting:
        return Cutting(self.start[rows], self.end[rows], self.shares_token[rows], self.form[rows])


def pair_words(own: Cutting, ref: Cutting) -> Ints:
    """For each word, its partner in the reference, or UNPAIRED."""
    if not len(own) or not len(ref):
        return filled(len(own), UNPAIRED)
    partner = _twins(own, ref)
    if not (own.shares_token.any() or ref.shares_token.any()):
        return partner
    # Twins, words whose token is the same in both cuttings, are paired already. The official
    # scorer goes through both word by word, and is at the same place in both after any twin. So
    # only a gap between twins needs that slow walk, and only if a multiword token lies in it or
    # right after it, since such a token may take in the unpaired words before it.
    twins = np.flatnonzero(partner != UNPAIRED)
    starts = []
    is_gap = has_multiword = np.zeros(len(twins) + 1, dtype=bool)
    for rows, cutting in ((twins, own), (partner[twins], ref)):
        start, end = np.append(0, rows + 1), np.append(rows, len(cutting))
        multiwords = offsets(np.append(cutting.shares_token, False))
        is_gap = is_gap | (start < end)
        has_multiword = has_multiword | (multiwords[end + 1] > multiwords[start])
        starts.append(start)
    walk = _Walk(own, ref, partner)
    for at, ref_at in np.stack(starts, axis=1)[is_gap & has_multiword].tolist():
        if at >= walk.at and ref_at >= walk.ref_at:
            walk.until_in_step(at, ref_at)
    return walk.partner


def _twins(own: Cutting, ref: Cutting) -> Ints:
    """The partners of the words whose token both cuttings have, with the same words in it."""
    first = np.flatnonzero(np.diff(own.start, prepend=-1))
    sizes = np.diff(first, append=len(own))
    there = np.minimum(np.searchsorted(ref.start, own.start[first]), len(ref) - 1)
    same = (ref.start[there] == own.start[first]) & (ref.end[there] == own.end[first])
    same &= ref.shares_token[there] == own.shares_token[first]
    partner = filled(len(own), UNPAIRED)
    partner[first[same]] = there[same]

    shared = np.flatnonzero(same & own.shares_token[first])
    first, there, sizes = first[shared], there[shared], sizes[shared]
    partner[first] = UNPAIRED
    fits = np.searchsorted(ref.start, ref.start[there], side="right") - there == sizes
    rows, ref_rows = ranges(first[fits], sizes[fits]), ranges(there[fits], sizes[fits])
    differing = own.start[rows[own.form[rows] != ref.form[ref_rows]]]
    alike = ~np.isin(own.start[rows], differing)
    partner[rows[alike]] = ref_rows[alike]
    return partner


class _View:
    """A cutting whose values come as Python numbers, without converting whole columns."""

    def __init__(self, cutting: Cutting) -> None:
        self.size = len(cutting)
        self.start, self.end, self.shares_token, self.form = (
            np.ascontiguousarray(column).data
            for column in (cutting.start, cutting.end, cutting.shares_token, cutting.form)
        )

    def reaches_into(self, word: int, end: int) -> bool:
        """Whether a word belongs to a stretch of multiword tokens that goes up to `end`."""
        if word >= self.size:
            return False
        return self.start[word] < end if self.shares_token[word] else self.end[word] <= end


class _Walk:
    def __init__(self, own: Cutting, ref: Cutting, twins: Ints) -> None:
        self._own, self._ref, self._twins = _View(own), _View(ref), twins.data
        self.partner = twins.copy()
        self.at = self.ref_at = 0

    def until_in_step(self, at: int, ref_at: int) -> None:
        """Go on to the next twins. A stretch may swallow a plain word that has a twin."""
        own, ref, partner = self._own, self._ref, self.partner.data
        while at < own.size and ref_at < ref.size and self._twins[at] != ref_at:
            if own.shares_token[at] or ref.shares_token[ref_at]:
                words, ref_words = self._stretch(at, ref_at)
                if max(len(words), len(ref_words)) > LONGEST_TOKEN_CHAIN:
                    raise ChainTooLongError(ref.start[ref_at])
                for word in range(at, words.stop):
                    partner[word] = UNPAIRED
                forms = own.form[words.start : words.stop].tolist()
                ref_forms = ref.form[ref_words.start : ref_words.stop].tolist()
                for word, ref_word in _common_subsequence(forms, ref_forms):
                    partner[words[word]] = ref_words[ref_word]
                at, ref_at = words.stop, ref_words.stop
            elif ref.start[ref_at] <= own.start[at]:
                ref_at += 1
            else:
                partner[at] = UNPAIRED
                at += 1
        if ref_at >= ref.size:
            self.partner[at:] = UNPAIRED
        self.at, self.ref_at = at, ref_at

    def _stretch(self, at: int, ref_at: int) -> tuple[range, range]:
        """The words of both sides under multiword tokens that overlap one another."""
        own, ref = self._own, self._ref
        if ref.shares_token[ref_at]:
            end = ref.end[ref_at]
            at += not own.shares_token[at] and own.start[at] < ref.start[ref_at]
        else:
            end = own.end[at]
            ref_at += ref.start[ref_at] < own.start[at]
        first, ref_first = at, ref_at
        while own.reaches_into(at, end) or ref.reaches_into(ref_at, end):
            if ref_at < ref.size and (at >= own.size or ref.start[ref_at] <= own.start[at]):
                end = max(end, ref.end[ref_at] * ref.shares_token[ref_at])
                ref_at += 1
            else:
                end = max(end, own.end[at] * own.shares_token[at])
                at += 1
        return range(first, at), range(ref_first, ref_at)


def _common_subsequence(forms: list[int], ref_forms: list[int]) -> list[tuple[int, int]]:
    """Pairs of positions. Where it loses nothing, the reference's word is the one passed over.

    The table of lengths is kept as one integer per reference word, with a bit per word of the
    other side (Allison and Dix 1986), so that a long chain of tokens stays cheap.
    """
    size = len(forms)
    places: dict[int, int] = {}
    for bit, form in enumerate(reversed(forms)):
        places[form] = places.get(form, 0) | 1 << bit
    if places.keys().isdisjoint(ref_forms):
        return []
    every = (1 << size) - 1
    idle = [every]
    for form in reversed(ref_forms):
        hits = idle[-1] & places.get(form, 0)
        idle.append(((idle[-1] + hits) | (idle[-1] - hits)) & every)
    idle.reverse()

    pairs, word, ref_word = [], 0, 0
    while word < size and ref_word < len(ref_forms):
        rest = every >> word
        if forms[word] == ref_forms[ref_word]:
            pairs.append((word, ref_word))
            word, ref_word = word + 1, ref_word + 1
        elif (idle[ref_word] & rest).bit_count() == (idle[ref_word + 1] & rest).bit_count():
            ref_word += 1
        else:
            word += 1
    return pairs
