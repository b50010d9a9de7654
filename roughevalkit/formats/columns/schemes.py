"""Span tags, and what each tagging scheme allows them to stand next to.

The tag `B-PER` has the role B and the type PER. Some roles need a neighbour of their type: in IOB2,
`I-PER` needs `B-PER` or `I-PER` before it. Such a pair of neighbours is linked.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Set
from typing import NamedTuple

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
    needs_before: str
    """The roles that need a token of their type before them."""
    needs_after: str
    """The roles that need one after them."""
    marks_only_touching: bool = False
    """Whether B or E is written only where two spans of one type touch, as in IOB1."""

    @property
    def roles(self) -> str:
        return "".join(ROLES[letter] for letter in self.letters)

    def can_link(self, before: Tag, after: Tag) -> bool:
        """Whether two neighbouring tags meet any need that either has for the other."""
        return before.type == after.type if self.marks_only_touching else after.continues(before)

    def links(self, before: Cell, after: Cell) -> list[tuple[Tag, Tag]]:
        """The pairs of a tag from each of two neighbouring cells that can be linked."""
        offered = set(after)
        pairs = ((a, b) for a in before for b in same_type_tags(a) if b in offered)
        return [(a, b) for a, b in pairs if self.can_link(a, b)]

    def allowed(self, before: Cell, after: Cell) -> tuple[set[Tag], set[Tag]]:
        """The tags of each cell that need nothing of the other cell, or find there what they need.

        In IOB2, `B-PER` before `I-PER|I-LOC|O` allows `I-PER` and `O`, but not `I-LOC`.
        """
        links = self.links(before, after)
        return (
            {tag for tag in before if tag.role not in self.needs_after} | {a for a, _ in links},
            {tag for tag in after if tag.role not in self.needs_before} | {b for _, b in links},
        )


def same_type_tags(tag: Tag) -> list[Tag]:
    """B, I, E and S of a tag's type. Looking these up spares trying all pairs of two cells."""
    return [Tag(role, tag.type) for role in "BIES"] if tag.type else []


# When the tags fit several schemes equally well, the first is taken.
SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("IOB2", "OBI", "IE", ""),
        Scheme("IOB1", "OBI", "B", "", marks_only_touching=True),
        Scheme("IOE2", "OIE", "", "BI"),
        Scheme("IOE1", "OIE", "", "E", marks_only_touching=True),
        Scheme("IOBES", "OBIES", "IE", "BI"),
        Scheme("BILOU", "OBILU", "IE", "BI"),
        Scheme("BMES", "OBMES", "IE", "BI"),
    )
}
# Lets any tag follow any other, for tags that fit no scheme.
ANY_ORDER = Scheme("", "OBIES", "", "")


def _pattern(before: Cell, after: Cell) -> tuple[Cell, Cell]:
    """Two cells with their types numbered. A scheme asks only which types are equal, so hundreds
    of pairs come down to a few patterns."""
    numbers = {"": ""}

    def numbered(cell: Cell) -> Cell:
        return tuple(Tag(t.role, numbers.setdefault(t.type, str(len(numbers)))) for t in cell)

    return numbered(before), numbered(after)


def likeliest_scheme(
    pairs: Mapping[tuple[Cell, Cell], int], letters: Set[str], needed: Set[str] = frozenset()
) -> Scheme:
    """The scheme that the fewest tags break, given how often each pair of cells is adjacent.

    It is one of those that have the `needed` roles.
    """
    patterns = Counter[tuple[Cell, Cell]]()
    for (before, after), uses in pairs.items():
        patterns[_pattern(before, after)] += uses

    def faults(scheme: Scheme) -> int:
        total, roles = 0, scheme.roles
        for (before, after), uses in patterns.items():
            last_tags, first_tags = scheme.allowed(before, after)
            well_formed = len(last_tags) + sum(tag.role in roles for tag in first_tags)
            total += uses * (len(before) + len(after) - well_formed)
        return total

    found = min((own for own in SCHEMES.values() if needed <= set(own.roles)), key=faults)
    if found.name != "IOBES":
        return found
    # Three schemes differ in their letters alone.
    return SCHEMES["BILOU" if letters & {"L", "U"} else "BMES" if "M" in letters else "IOBES"]
