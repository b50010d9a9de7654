"""Finds the sentence ids that pair with nothing, where they may be a mistake."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import Sentences
from roughevalkit.arrays import Mask, filled
from roughevalkit.problems import Log, quote

_LEADING_ZEROS = re.compile(r"(?<![0-9])0+(?=[0-9])")
_FEWEST = 5
# Many is over the first share on one side, or over the second on both. A sentence with no entity
# has no row, so where items have positions, correct files leave far more ids unpaired.
_MANY_UNPLACED = 0.25, 0.1
_MANY_PLACED = 0.8, 0.5


def warn_of_alike_ids(
    source: str, sentences: Sentences, own: Mask, others: Mask, whose: str, log: Log
) -> None:
    """`own` marks the sentences of a file, and `others` those that it should pair with."""
    lonely, wanted = (np.flatnonzero(x).tolist() for x in (own & ~others, others & ~own))
    if not lonely or not wanted:
        return
    ids = sentences.ids
    by_look = {_look(ids[row]): ids[row] for row in wanted}
    alike = [(ids[row], other) for row in lonely if (other := by_look.get(_look(ids[row])))]
    log.each(
        "warning",
        source,
        f"sentence id pairs with nothing, but differs from {whose} only by zeros, case or spaces; "
        "write them alike",
        filled(len(alike), 0),
        lambda n: " for ".join(map(quote, alike[n])),
    )


def _look(name: str) -> str:
    # NFKC also makes full-width digits plain.
    return _LEADING_ZEROS.sub("", "".join(unicodedata.normalize("NFKC", name).split())).casefold()


@dataclass(frozen=True)
class SideIds:
    source: str = ""
    total: int = 0
    unpaired: int = 0
    example: str = ""
    """An unpaired id if there is one, and else any."""

    @classmethod
    def of(cls, source: str, sentences: Sentences, own: Mask, others: Mask) -> SideIds:
        lonely = own & ~others
        shown = np.flatnonzero(lonely if lonely.any() else own)
        example = sentences.ids[shown[0]] if len(shown) else ""
        return cls(source, int(own.sum()), int(lonely.sum()), example)

    def __add__(self, other: SideIds) -> SideIds:
        shown = max(self, other, key=lambda x: (x.unpaired > 0, x.total > 0, bool(x.source)))
        total, unpaired = self.total + other.total, self.unpaired + other.unpaired
        return SideIds(shown.source, total, unpaired, shown.example)

    def __str__(self) -> str:
        lead = "such as" if self.unpaired else "whose ids are like"
        example = f", {lead} {quote(self.example)}" if self.example else ""
        return f"{self.unpaired} of {self.total} in {self.source}{example}"


@dataclass(frozen=True)
class UnpairedIds:
    """Adds up over the files of folders, since a small file cannot show what is many."""

    hyp: SideIds = SideIds()
    ref: SideIds = SideIds()
    placed: bool = False

    def __add__(self, other: UnpairedIds) -> UnpairedIds:
        return UnpairedIds(self.hyp + other.hyp, self.ref + other.ref, self.placed or other.placed)

    def warnings(self) -> list[str]:
        sides = self.hyp, self.ref
        of_one, of_both = _MANY_PLACED if self.placed else _MANY_UNPLACED
        on_one = any(x.unpaired >= _FEWEST and x.unpaired > of_one * x.total for x in sides)
        on_both = all(x.unpaired > of_both * x.total for x in sides)
        if not (on_one or (on_both and self.hyp.unpaired + self.ref.unpaired >= _FEWEST)):
            return []
        return [
            f"many sentence ids pair with nothing ({self.hyp}; {self.ref}); their items count as "
            "wrong or missed, so check that both sides name the same sentences"
        ]
