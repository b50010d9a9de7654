"""Span tags, and what each tagging scheme allows them to stand next to."""

from __future__ import annotations

import re
from typing import NamedTuple

SPAN_TAG = re.compile(r"O|([BIESLUM])(?:-(.*))?")
NO_TYPE = "_"
# BILOU and BMES spell with other letters what IOBES says.
ROLES = {"O": "O", "B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S", "M": "I"}


class Tag(NamedTuple):
    role: str
    """O, B, I, E or S."""
    type: str

    def continues(self, before: Tag) -> bool:
        """Whether the two tokens are in one span. Well-formed or not, every scheme agrees."""
        return self.type == before.type and before.role in "BI" and self.role in "IE"


OUTSIDE = Tag("O", "")
Cell = tuple[Tag, ...]
"""The distinct tags that one token is offered."""


class Scheme(NamedTuple):
    name: str
    letters: str
    leans_back: str
    """The roles that need a token of their type before them."""
    leans_forward: str
    is_sparing: bool = False
    """Whether B or E is written only where two spans of one type touch."""

    @property
    def roles(self) -> str:
        return "".join(ROLES[letter] for letter in self.letters)

    def holds(self, before: Tag, after: Tag) -> bool:
        """Whether each of two neighbours is something that the other can lean on."""
        return before.type == after.type if self.is_sparing else after.continues(before)

    def supported(self, before: Cell, after: Cell) -> tuple[set[Tag], set[Tag]]:
        """The tags of each of two neighbouring cells that do not lean on thin air."""
        offered = set(after)
        held = [(a, b) for a in before for b in kin(a) if b in offered and self.holds(a, b)]
        return (
            {tag for tag in before if tag.role not in self.leans_forward} | {a for a, _ in held},
            {tag for tag in after if tag.role not in self.leans_back} | {b for _, b in held},
        )


def kin(tag: Tag) -> list[Tag]:
    """The tags of the same type. Looking these up spares trying every pair of two cells."""
    return [Tag(role, tag.type) for role in "BIES"] if tag.type else []


# When the tags fit several schemes equally well, the first is taken.
SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("IOB2", "OBI", "IE", ""),
        Scheme("IOB1", "OBI", "B", "", is_sparing=True),
        Scheme("IOE2", "OIE", "", "BI"),
        Scheme("IOE1", "OIE", "", "E", is_sparing=True),
        Scheme("IOBES", "OBIES", "IE", "BI"),
        Scheme("BILOU", "OBILU", "IE", "BI"),
    )
}
ANY_ORDER = Scheme("", "OBIES", "", "")
