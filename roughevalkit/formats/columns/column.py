"""A column of tags, from a file or from lists, and the items that it stands for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.annotations import Alternatives, Codes, Layer, Spans, Text
from roughevalkit.arrays import Floats, Ints, Mask, owners
from roughevalkit.problems import Log, Severity, quote

Written = str | tuple[str, ...]
"""A cell's text, or the tags of a set."""


@dataclass(frozen=True, eq=False)
class Offered:
    """Weighted or ranked tags: a row for each that a token is offered, sorted by token.

    A token's rows are in the order in which they were given, and it has at least one.
    """

    token: Ints
    tag: Codes
    weight: Floats
    """Above 0. Those of a token need not add up to 1."""


@dataclass(frozen=True, eq=False)
class Column:
    """One row per token. Work on the tags is done once per distinct cell."""

    source: str
    codes: Ints
    cells: Sequence[Written]
    lines: Ints
    text: Text
    log: Log
    side: str = ""
    """Heads each message where two columns share a file, so that neither hides the other."""
    layers: tuple[str, ...] = ()
    """Where another column gives a layer too, the one that this column's warnings bear on."""
    offered: Offered | None = None
    """With this, `cells` has only each token's top tag."""

    def tokens_with(self, chosen: Sequence[bool]) -> Ints:
        """The tokens of the chosen distinct cells."""
        mask: Mask = np.array(chosen, dtype=bool)
        return np.flatnonzero(mask[self.codes] if mask.any() else mask)

    def report(self, severity: Severity, message: str, tokens: Ints) -> None:
        def shown(position: int) -> str:
            cell = self.cells[int(self.codes[tokens[position]])]
            return quote(cell if isinstance(cell, str) else "|".join(cell))

        lines = self.lines[tokens]
        self.log.each(severity, self.source, self.worded(message), lines, shown, self.layers)

    def worded(self, message: str) -> str:
        return f"{self.side} column: {message}" if self.side else message

    def layer(self, tokens: Spans, label: Codes, alternative: Ints, known: Alternatives) -> Layer:
        """Items from spans that count tokens."""
        bounds = self.text.token_bounds
        return Layer(
            sentence=owners(np.diff(self.text.first_tokens))[tokens.start],
            label=label,
            spans=(Spans(bounds[tokens.start], bounds[tokens.end]),),
            line=self.lines[tokens.start],
            alternative=alternative,
            alternatives=known,
        )
