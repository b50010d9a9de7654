"""Finds which documents of two files are the same: by id, by text, and at last by similar text."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from operator import eq

from rapidfuzz.distance import Indel

from roughevalkit.formats.documents.passages import Passages

_SIMILAR = 0.6
"""How alike two texts must be for their common id to be believed."""
_COMPARED = 2000
"""The characters at each end of a long text that are compared for that."""
_MOST = 0.5
_NEARLY_ALL = 0.9
"""How much of a text must be found in another for it to be a piece of that one."""


@dataclass(frozen=True, slots=True)
class Known:
    """What a document is known by. Its id or its text may be blank."""

    id: str
    text: str
    """As `bare` gives it."""
    written: str = field(compare=False)


@dataclass(frozen=True)
class Paired:
    there: dict[int, int]
    """From a document of the file to its number in the list."""
    contradicted: list[int]
    """The file's documents whose id belongs to another text in the list."""
    is_cut_differently: bool
    """Whether a document on one side is several on the other, so that they cannot pair."""
    lookalikes: list[int]
    """The file's documents that resemble one in the list, which is too little to pair them."""


def pair_documents(own: Sequence[Known], listed: Sequence[Known], is_annotator: bool) -> Paired:
    """A system was given the documents of the list, so one that resembles them is a respelled copy.

    That does not hold if the two have different ids, nor for an annotator, who may have been given
    other documents.
    """
    there: dict[int, int] = {}

    def left() -> tuple[list[int], list[int]]:
        taken = set(there.values())
        free = [n for n in range(len(listed)) if n not in taken]
        return [n for n in range(len(own)) if n not in there], free

    def pair_by(
        key: Callable[[Known], Hashable], fits: Callable[[Known, Known], object] = lambda *_: True
    ) -> None:
        """Documents with one key, unless that is blank, pair in their order."""
        waiting, free = left()
        queues = defaultdict[Hashable, deque[int]](deque)
        for number in free if waiting else ():
            queues[key(listed[number])].append(number)
        for number in waiting:
            queue = queues.get(value) if (value := key(own[number])) else None
            if queue and fits(own[number], listed[queue[0]]):
                there[number] = queue.popleft()

    own_ids, listed_ids = ({x.id for x in side if x.id} for side in (own, listed))
    shared_ids = own_ids & listed_ids
    trusts_ids = _ids_agree_with_texts(own, listed, shared_ids)
    if trusts_ids:
        pair_by(lambda x: x.id and x)
    ids_are_common = bool(there)

    def is_elsewhere(x: Known) -> bool:
        """Where both files go by the same ids, one that the other lacks is a document it lacks."""
        return ids_are_common and bool(x.id) and x.id not in shared_ids

    pair_by(lambda x: not is_elsewhere(x) and x.text)
    pair_by(lambda x: x.text, lambda a, b: not (is_elsewhere(a) and is_elsewhere(b)))
    if trusts_ids:
        pair_by(lambda x: x.id, lambda a, b: are_similar(a.text, b.text))
    pair_by(lambda x: not (x.id or x.text))
    if not is_annotator and len(there) < len(own) and _are_in_one_order(own, listed, there):
        there |= {n: n for n in range(len(own)) if n not in there}

    waiting, free = left()
    if not (any(not own[n].id for n in waiting) or any(not listed[n].id for n in free)):
        waiting = [n for n in waiting if not is_elsewhere(own[n])]
    waiting, free = [n for n in waiting if own[n].text], [n for n in free if listed[n].text]
    is_cut_differently, lookalikes = False, []
    if waiting and free:
        rest = [own[n] for n in waiting], [listed[n] for n in free]

        def may_pair(a: int, b: int) -> bool:
            one, other = rest[0][a].id, rest[1][b].id
            return not is_annotator and (one == other or not one or not other)

        similar, is_cut_differently = _pair_similar(*rest, may_pair, is_last_hope=not there)
        there |= {waiting[a]: free[b] for a, b in similar if may_pair(a, b)}
        lookalikes = [waiting[a] for a, b in similar if not may_pair(a, b)]
    contradicted = [
        n for n, x in enumerate(own) if x.id in shared_ids and n not in there and trusts_ids
    ]
    return Paired(there, contradicted, is_cut_differently, lookalikes)


def _ids_agree_with_texts(own: Sequence[Known], listed: Sequence[Known], shared: set[str]) -> bool:
    """Two exports may both count from 1, and mean different documents by each number."""
    copies, known = Counter(x.text for x in listed), set(listed)
    votes = [x in known for x in own if x.id in shared and x.text and copies[x.text] == 1]
    return 2 * sum(votes) >= len(votes)


def _are_in_one_order(own: Sequence[Known], listed: Sequence[Known], there: dict[int, int]) -> bool:
    """Whether the documents that are left are respelled copies of those in their places."""
    if len(own) != len(listed) or any(n not in there for n in there.values()):
        return False
    same = total = 0
    for mine, other in (
        pair for n, pair in enumerate(zip(own, listed, strict=True)) if n not in there
    ):
        words, wanted = mine.written.split(), other.written.split()
        if len(words) != len(wanted) or (mine.id and other.id and mine.id != other.id):
            return False
        same, total = same + sum(map(eq, words, wanted)), total + len(words)
    return same > _MOST * total


def are_similar(one: str, other: str) -> bool:
    ends = slice(_COMPARED), slice(-_COMPARED, None)
    return (
        one in other
        or other in one
        or any(Indel.normalized_similarity(one[end], other[end]) >= _SIMILAR for end in ends)
    )


def _pair_similar(
    own: Sequence[Known],
    listed: Sequence[Known],
    may_pair: Callable[[int, int], bool],
    is_last_hope: bool,
) -> tuple[list[tuple[int, int]], bool]:
    """Pairs of documents that share most of their text, and whether the two are cut differently.

    `is_last_hope`: nothing else has paired, so a part of a document may pass for that document.
    """
    from roughevalkit.annotations.locate import shared_characters

    shared = shared_characters(
        *(Passages([x.written for x in side]).text for side in (own, listed))
    )
    least = {(a, b): min(len(own[a].text), len(listed[b].text)) for a, b in shared}
    links = {pair: size for pair, size in shared.items() if size > _MOST * least[pair]}
    of_own, of_listed = Counter(a for a, _ in links), Counter(b for _, b in links)
    single = [(a, b) for a, b in links if of_own[a] == of_listed[b] == 1]
    in_several = sum(
        size
        for (a, b), size in links.items()
        if of_own[a] > 1 or of_listed[b] > 1
        if may_pair(a, b) or size >= _NEARLY_ALL * least[a, b]
    )
    shorter = min(sum(len(x.text) for x in side) for side in (own, listed))
    pairs = [
        (a, b)
        for a, b in single
        if is_last_hope or links[a, b] > _MOST * max(len(own[a].text), len(listed[b].text))
    ]
    return pairs, in_several > _MOST * shorter
