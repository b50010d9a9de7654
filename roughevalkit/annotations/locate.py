"""Finds each sentence of the reference in another file's text.

That file may order, cut and spell its sentences differently, lack some, and hold many more. A piece
is a sentence of the reference, or part of a long one. To place a piece is to claim a stretch of the
other text for it, and no character is claimed twice. The evidence is, in turn:

- the same id with the same text;
- the same text, as a whole sentence or anywhere;
- similar text, near the id's sentence, the previous piece or a seed (see `_SEED_LENGTH`);
- the gap that is left between two placed neighbours.

So a sentence gets its exact copy before a nearly equal sentence can take it. Long sentences are
placed before short ones, which only their neighbours tell apart.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

from roughevalkit.annotations import Contents, Text
from roughevalkit.arrays import Ints

DISTINCTIVE_LENGTH = 20
"""A shorter text, such as "Oui.", recurs by chance and is placed by its neighbours first."""
_LONGEST_PIECE = 400
_SHORTEST_PIECE = 40
"""A piece of a long sentence that is not found is cut again: the other text may have part of it."""
_SEED_LENGTH = 10
"""A seed is so many characters of a piece. Where the other text has them too, it has a hit."""
_SEEDS_TRIED = 4
_HITS_PER_SEED = 6
_SIMILAR_ANYWHERE = 0.8
"""Similarity is 1 minus the edit distance over the longer length."""
_SIMILAR_BEFORE_CUTTING = 0.95
"""Asked of a part that can still be cut into shorter ones, which may fit better."""
_SIMILAR_IN_PLACE = 0.6
"""Enough where the id or the neighbours already point to the place."""
_END_LENGTH = 12
"""The characters at each end of a piece that are compared, or by which that end may be off."""


@dataclass
class Piece:
    """A sentence of the reference, or part of a long one, and where the other text has it."""

    start: int
    end: int
    sentence: int
    found: tuple[int, int] | None = None
    is_part: bool = False

    @property
    def size(self) -> int:
        return self.end - self.start


_Method = Callable[[Piece, int], bool]
"""Tries to place a piece, given the cursor: where the last placed piece before it ends."""


def locate(other: Contents, other_text: Text, reference: Contents, text: Text) -> list[Piece]:
    """The pieces of the reference in its order, whether they are found or not."""
    return locate_text(other_text, text, other.sentences.ids, reference.sentences.ids)


def shared_characters(other_text: Text, text: Text) -> dict[tuple[int, int], int]:
    """For a sentence of each text, how many characters of the first stand for the second."""
    shared, bounds = defaultdict[tuple[int, int], int](int), other_text.sentence_bounds.tolist()
    for piece in locate_text(other_text, text):
        start, end = piece.found or (0, 0)
        for own in range(bisect_right(bounds, start) - 1, bisect_left(bounds, end)):
            shared[own, piece.sentence] += min(end, bounds[own + 1]) - max(start, bounds[own])
    return shared


def locate_text(
    other_text: Text, text: Text, other_ids: Sequence[str] = (), ids: Sequence[str] = ()
) -> list[Piece]:
    """`locate`, for texts whose sentences may have no ids."""
    other_ids = other_ids or [""] * (len(other_text.first_tokens) - 1)
    ids = ids or [""] * (len(text.first_tokens) - 1)
    search = _Search(other_text, text)
    bounds = text.sentence_bounds.tolist()
    pieces = [Piece(a, b, n) for n, (a, b) in enumerate(pairwise(bounds))]
    pieces = [piece for piece in pieces if piece.start < piece.end]
    if not other_text.string:
        return pieces
    search.place_by_id(pieces, other_ids, ids)
    search.sweep(pieces, search.place_whole, DISTINCTIVE_LENGTH)
    for length in (_LONGEST_PIECE, _SHORTEST_PIECE):
        pieces = [part for piece in pieces for part in search.cut(piece, length)]
        for method in (search.place_by_seed, search.place_similar):
            search.sweep(pieces, method, DISTINCTIVE_LENGTH, only_parts=length == _SHORTEST_PIECE)
    for method in (search.place_whole, search.place_similar):
        search.sweep(pieces, method, shortest=0)
    search.fill_gaps(pieces)
    return [piece for piece in pieces if piece.start < piece.end]


class _Search:
    def __init__(self, other: Text, reference: Text) -> None:
        self._other, self._wanted = other.string, reference.string
        self._claimed = bytearray(len(self._other))
        self._tokens: list[int] = other.token_bounds.tolist()
        self._sentences: list[int] = other.sentence_bounds.tolist()
        self._wanted_tokens: list[int] = reference.token_bounds.tolist()
        self._by_text: dict[str, deque[int]] = defaultdict(deque)
        self._same_id: dict[int, tuple[int, int]] = {}

    def _text(self, piece: Piece) -> str:
        return self._wanted[piece.start : piece.end]

    def _is_free(self, start: int, end: int) -> bool:
        return 0 <= start < end <= len(self._other) and self._claimed.find(1, start, end) < 0

    def _claim(self, piece: Piece, start: int, end: int) -> bool:
        self._claimed[start:end] = b"\1" * (end - start)
        piece.found = start, end
        return True

    def _claim_if_equal(self, piece: Piece, start: int) -> bool:
        """A short piece must also start and end with a token: "a" is not in "cat"."""
        end = start + piece.size
        return (
            self._is_free(start, end)
            and self._other.startswith(self._text(piece), start)
            and (piece.size >= DISTINCTIVE_LENGTH or (self._is_edge(start) and self._is_edge(end)))
            and self._claim(piece, start, end)
        )

    def _is_edge(self, position: int) -> bool:
        return self._tokens[bisect_left(self._tokens, position)] == position

    def place_by_id(
        self, pieces: list[Piece], other_ids: Sequence[str], ids: Sequence[str]
    ) -> None:
        """Place the pieces whose id and text both agree, if most ids of unique texts do agree.

        Where only the id agrees, that sentence is remembered for `place_similar`.
        """
        spans = {}
        confirmed: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for name, start, end in zip(other_ids, self._sentences, self._sentences[1:], strict=False):
            text = self._other[start:end]
            self._by_text[text].append(start)
            if name:
                spans[name] = start, end
                confirmed[name, text].append(start)
        names = [ids[piece.sentence] for piece in pieces]
        votes = [
            (name, text) in confirmed
            for name, text in zip(names, map(self._text, pieces), strict=True)
            if name in spans and len(self._by_text.get(text, ())) == 1
        ]
        # Where the files are numbered differently, a repeated text confirms an id by chance.
        if 2 * sum(votes) < len(votes):
            return
        for name, piece in zip(names, pieces, strict=True):
            if starts := confirmed.get((name, self._text(piece))):
                self._claim_if_equal(piece, starts.popleft())
            elif name in spans:
                self._same_id[piece.sentence] = spans[name]

    def sweep(
        self, pieces: list[Piece], method: _Method, shortest: int, only_parts: bool = False
    ) -> None:
        """Try each piece right after the one before, then by `method`, then before the next.

        `method` is tried only on pieces of at least `shortest` characters.
        """
        cursor = 0
        for piece in pieces:
            is_sought = not piece.found and (piece.is_part or not only_parts)
            if is_sought and not self._claim_if_equal(piece, cursor) and piece.size >= shortest:
                method(piece, cursor)
            if piece.found:
                cursor = piece.found[1]
        cursor = len(self._other)
        for piece in reversed(pieces):
            if not piece.found:
                self._claim_if_equal(piece, cursor - piece.size)
            if piece.found:
                cursor = piece.found[0]

    def place_whole(self, piece: Piece, cursor: int) -> bool:
        """A sentence with the same text: the next one if there is one, or else any."""
        starts = self._by_text.get(self._text(piece), deque())
        while starts:
            position = bisect_left(starts, cursor) % len(starts)
            start = starts[position]
            del starts[position]
            if self._claim_if_equal(piece, start):
                return True
        return False

    def cut(self, piece: Piece, length: int) -> Iterator[Piece]:
        """An unplaced piece in parts of about `length` characters, mostly whole tokens.

        Short pieces keep the approximate search linear, even if a file is one sentence. Only parts
        are cut to the shorter length.
        """
        start = piece.start
        if piece.found or (length < _LONGEST_PIECE and not piece.is_part):
            yield piece
            return
        while piece.end - start > 1.5 * length:
            end = self._wanted_tokens[bisect_left(self._wanted_tokens, start + length)]
            end = end if end - start < 1.5 * length else start + length
            yield Piece(start, end, piece.sentence, is_part=True)
            start = end
        yield Piece(start, piece.end, piece.sentence, is_part=piece.is_part or start > piece.start)

    def place_by_seed(self, piece: Piece, cursor: int) -> bool:
        """The same text anywhere, even across the other file's sentence breaks."""
        return any(self._claim_if_equal(piece, start) for start in self._hits(piece, cursor))

    @cached_property
    def _seeds(self) -> tuple[Ints, Ints]:
        """The sorted hashes of the seeds in the text that is still free, and their positions."""
        hashes = _hashes(self._other)
        free = np.flatnonzero(np.frombuffer(self._claimed, np.uint8)[: len(hashes)] == 0)
        order = free[np.argsort(hashes[free], kind="stable")]
        return hashes[order], order

    def _hits(self, piece: Piece, cursor: int) -> list[int]:
        """Where the piece would start, going by its rarest seeds. Those after the cursor lead."""
        hashes, positions = self._seeds
        seeds = _hashes(self._text(piece))
        first, last = np.searchsorted(hashes, seeds), np.searchsorted(hashes, seeds, side="right")
        starts: set[int] = set()
        for stretch in np.array_split(np.flatnonzero(last > first), _SEEDS_TRIED):
            if len(stretch):
                seed = stretch[(last - first)[stretch].argmin()]
                hits = positions[first[seed] : last[seed]]
                near = min(int(np.searchsorted(hits, cursor)), max(len(hits) - _HITS_PER_SEED, 0))
                starts.update((hits[near : near + _HITS_PER_SEED] - seed).tolist())
        return sorted(starts, key=lambda start: (start < cursor - _END_LENGTH, abs(start - cursor)))

    def place_similar(self, piece: Piece, cursor: int) -> bool:
        """The most similar free stretch, or else the sentence with the piece's id."""
        text = self._text(piece)
        named = None if piece.is_part else self._same_id.get(piece.sentence)
        guesses = [*(named[:1] if named else ()), cursor, *self._hits(piece, cursor)]
        windows = [self._window(text, start) for start in dict.fromkeys(guesses)]
        similarity, start, end = max(windows, key=lambda window: window[0])
        if piece.is_part:
            is_long = len(text) > 1.5 * _SHORTEST_PIECE
            wanted = _SIMILAR_BEFORE_CUTTING if is_long else _SIMILAR_ANYWHERE
            return similarity >= wanted and self._claim(piece, start, end)
        if similarity >= _SIMILAR_ANYWHERE:
            return self._claim(piece, *self._snapped_to_sentences(text, start, end))
        return bool(named and self._is_free(*named) and self._claim_if_similar(piece, *named))

    def _window(self, text: str, guess: int) -> tuple[float, int, int]:
        """The similarity, start and end of the free run of tokens near `guess` most like `text`."""
        middle = min(max(guess + len(text) // 2, 0), len(self._other) - 1)
        rough = self._other[max(guess, 0) : max(guess + len(text), 0)]
        if self._claimed[middle] or Levenshtein.normalized_similarity(text, rough) < 0.45:
            return 0, 0, 0
        slack = len(text) // 5 + _END_LENGTH
        low, high = self._free_around(middle, guess - slack, guess + len(text) + slack)

        def edges(near: int, first: int, last: int) -> list[int]:
            first, last = max(first, near - slack), min(last, near + slack)
            within = slice(bisect_left(self._tokens, first), bisect_right(self._tokens, last))
            return self._tokens[within] or [min(max(near, low), high)]

        def distance(start: int, end: int) -> tuple[int, int]:
            # Equal ends earn a bonus. Otherwise "we left" would stop short in "we very soon left",
            # since dropping "left" costs fewer edits than taking in the extra words.
            other = self._other[start:end]
            ends = (min(affix.similarity(text, other), _END_LENGTH) for affix in (Prefix, Postfix))
            return Indel.distance(text, other) - 2 * sum(ends), start - end

        end = min(max(guess + len(text), middle + 1), high)
        start = min(edges(guess, low, middle), key=lambda start: distance(start, end))
        end = min(edges(guess + len(text), middle + 1, high), key=lambda end: distance(start, end))
        return Levenshtein.normalized_similarity(text, self._other[start:end]), start, end

    def _free_around(self, position: int, low: int, high: int) -> tuple[int, int]:
        """The unclaimed stretch around a position, from `low` to `high` at most."""
        low, high = max(min(low, position), 0), min(max(high, position + 1), len(self._other))
        taken = self._claimed.find(1, position, high)
        return max(low, self._claimed.rfind(1, low, position) + 1), high if taken < 0 else taken

    def _snapped_to_sentences(self, text: str, start: int, end: int) -> tuple[int, int]:
        """Move each end of a found stretch to a near edge of a sentence that fits better.

        An end that does not fit at all also moves out to a very near edge: it is probably spelled
        differently, as "..." for "…".
        """
        reach = len(text) // 3 + _END_LENGTH

        def best(now: int, outward: int, fit: Callable[[int], int]) -> int:
            place = bisect_left(self._sentences, now)
            if self._sentences[place] == now:
                return now
            inner, outer = self._sentences[place - 1 : place + 1][::outward]
            if start < inner < end and abs(inner - now) <= reach and fit(inner) > fit(now):
                return inner
            if abs(outer - now) > reach or not self._is_free(*sorted((now, outer))):
                return now
            is_respelled = not fit(now) and abs(outer - now) <= _END_LENGTH
            return outer if is_respelled or fit(outer) > fit(now) else now

        start = best(start, -1, lambda edge: Prefix.similarity(text, self._other[edge:end]))
        return start, best(end, 1, lambda edge: Postfix.similarity(text, self._other[start:edge]))

    def _claim_if_similar(self, piece: Piece, start: int, end: int) -> bool:
        """For a place that an id or the neighbours point to. Its text may also be cut short."""
        if end - start > 2 * piece.size:
            return False
        text, other = self._text(piece), self._other[start:end]
        cut_short = len(other) >= _SEED_LENGTH and other in text
        similar = Levenshtein.normalized_similarity(text, other) >= _SIMILAR_IN_PLACE
        return (cut_short or similar) and self._claim(piece, start, end)

    def fill_gaps(self, pieces: list[Piece]) -> None:
        """Give the pieces between two placed neighbours the free text between theirs."""
        before, last = Piece(0, 0, -1, (0, 0)), Piece(0, 0, -2, (len(self._other), 0))
        waiting: list[Piece] = []
        for piece in (*pieces, last):
            if not piece.found:
                waiting.append(piece)
                continue
            start, end = before.found[1] if before.found else 0, piece.found[0]
            if before.sentence == piece.sentence and end - start <= _LONGEST_PIECE:
                self._absorb_gap(waiting, piece, start, end)
            elif waiting and self._is_free(start, end):
                self._pair_in_order(waiting, start, end)
            before, waiting = piece, []

    def _absorb_gap(self, waiting: list[Piece], after: Piece, start: int, end: int) -> None:
        """Inside one sentence, what lies between two found pieces goes with the later one."""
        first = waiting[0].start if waiting else after.start
        if after.found and after.start - first <= _LONGEST_PIECE and self._is_free(start, end):
            for piece in waiting:
                piece.end = piece.start
            after.start = first
            self._claim(after, start, after.found[1])

    def _pair_in_order(self, pieces: list[Piece], start: int, end: int) -> None:
        """Pair the pieces with the sentences of a stretch, if there are as many."""
        inner = slice(bisect_right(self._sentences, start), bisect_left(self._sentences, end))
        edges = [start, *(self._sentences[inner] if len(pieces) > 1 else ()), end]
        if len(edges) == len(pieces) + 1:
            for piece, span in zip(pieces, pairwise(edges), strict=True):
                self._claim_if_similar(piece, *span)


def _hashes(text: str) -> Ints:
    """A hash of each run of `_SEED_LENGTH` characters. A collision only costs a wasted try."""
    letters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    size = max(len(letters) - _SEED_LENGTH + 1, 0)
    hashes = np.zeros(size, dtype=np.int64)
    for shift in range(_SEED_LENGTH):
        hashes *= 1_000_003
        hashes += letters[shift : shift + size]
    return hashes
