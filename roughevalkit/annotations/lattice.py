"""Tags that are offered token by token, whose sequences are too many to list as alternatives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from roughevalkit.annotations.spans import Spans
from roughevalkit.arrays import Floats, Ints, Mask

ROLES = "OBIES"
"""A tag's role is a position in this text."""
OUTSIDE = 0
"""The role, the type and the state of an O. Every run is read as if an O stood on either side."""
FORBIDDEN = -1
NO_LABEL = -1


@dataclass(frozen=True, eq=False)
class Grammar:
    """A finite automaton that reads tags, and says where their spans start and end.

    The tables go by the state, the role of the next tag, and whether that tag has the type of the
    one before (1) or not (0). No table depends on the types themselves.
    """

    target: Ints
    """The next state, or FORBIDDEN."""
    starts: Mask
    """Whether a span starts at the tag."""
    keeps: Mask
    """Whether a span ended just before the tag, and counts."""
    in_span: Mask
    """By state: whether a span has started, which may still count."""
    ties: Mask
    """By two neighbouring roles, and whether their types are equal: whether they are read otherwise
    than with a sentence border between them."""
    forbids: bool
    """Whether some sequences are no resolution."""


@dataclass(frozen=True, eq=False)
class Lattice:
    """A row for each tag that a token is offered, sorted by token and then in the order given."""

    token: Ints
    role: Ints
    type: Ints
    weight: Floats
    label_of_type: Ints
    """A position in `labels`, or NO_LABEL for O and for a type that was renamed to it."""
    labels: Sequence[str]
    lines: Ints
    """By token of the file."""
    grammars: Sequence[Grammar]
    is_ranked: bool = False
    runs: tuple[Spans, Ints] | None = None
    """Under the rule of well-formed sequences, the runs that have rows here, with their grammars.

    Otherwise every token has rows, and the runs depend on what is pruned.
    """
