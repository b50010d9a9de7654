"""Shows that no document can pair across files, from hashes of those that an annotator lacks."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from roughevalkit.agreement.namesakes import Namesakes
from roughevalkit.arrays import Ints, filled, joined

_Folders = frozenset[int]


@dataclass(frozen=True, eq=False)
class LoneDocuments:
    """Of the files with one name."""

    keys: Mapping[_Folders, Ints]
    """By the folders that have a document, the hashes of its texts and its ids."""

    @classmethod
    def of(cls, group: Namesakes, folders: int) -> LoneDocuments:
        if folders < 2:
            return cls({})
        # Imported late, since only folders need it, and it is slow to import.
        from roughevalkit.agreement.across_files import documents_of

        digests = defaultdict[_Folders, bytearray](bytearray)
        for own, copies in documents_of(group):
            if len(own) < folders:
                for key in {key for x in copies for key in (x.text, x.id) if key}:
                    data = key.encode(errors="replace")
                    digests[own] += hashlib.blake2b(data, digest_size=8).digest()
        return cls({own: np.frombuffer(data, np.int64) for own, data in digests.items()})

    @classmethod
    def joined(cls, parts: Sequence[LoneDocuments]) -> LoneDocuments:
        kinds = {own for part in parts for own in part.keys}
        return cls({own: joined([x.keys[own] for x in parts if own in x.keys]) for own in kinds})


def may_pair(groups: Sequence[LoneDocuments]) -> bool:
    """Whether one text or id is in files of two names, in each with an annotator the other lacks.

    `pair_across_files` unites no other documents, and warns of none.
    """
    rows = [(home, own, x) for home, group in enumerate(groups) for own, x in group.keys.items()]
    if len({own for _, own, _ in rows}) < 2:
        return False
    keys, times = np.unique(joined([np.unique(x) for _, _, x in rows]), return_counts=True)
    recurring = np.append(keys[times > 1], filled(1, np.iinfo(np.int64).max))
    holders = defaultdict[int, defaultdict[int, set[_Folders]]](lambda: defaultdict(set))
    for home, own, hashes in rows:
        for key in hashes[recurring[np.searchsorted(recurring, hashes)] == hashes].tolist():
            holders[key][home].add(own)
    return any(_complement_each_other(list(own.values())) for own in holders.values())


def _complement_each_other(homes: Sequence[set[_Folders]]) -> bool:
    """A text may recur within files, whose copies pair otherwise than those of their portions."""
    kinds = defaultdict[tuple[_Folders, _Folders], int](int)
    for own in homes:
        kinds[frozenset().union(*own), frozenset.intersection(*own)] += 1
    return any(
        one[0] - other[1] and other[0] - one[1] and (one != other or kinds[one] > 1)
        for one, other in combinations_with_replacement(kinds, 2)
    )
