"""What a file shows of its columns. The surveys of several files add up to that of the whole."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.arrays import Ints, count, count_pairs, marked
from roughevalkit.formats.columns.cells import span_cell
from roughevalkit.formats.columns.column import Written
from roughevalkit.formats.columns.grid import Grid
from roughevalkit.formats.columns.weights import weighted_cell
from roughevalkit.options import ReadOptions

_CELLS_KEPT = 300
"""The commonest cells are enough to tell tags by, and a column of words has far more."""
_LEADING_COLUMNS = 4
"""So many columns may stand before the token: a document, a part, a sentence and an index."""
# Some tools write the sentence's number before the token's, as in 12-3.
_INDEX = re.compile(r"(?:[0-9]{1,9}[-._])?([0-9]{1,9})")


@dataclass(frozen=True)
class ColumnSurvey:
    cells: Counter[Written] = field(default_factory=Counter)
    pairs: Counter[tuple[Written, Written]] = field(default_factory=Counter)
    """Adjacent cells, with () at the edge of a sentence. Only if all could be span tags."""
    counting: int = 0
    """The cells that hold a number which starts a sentence, or is 1 above the one before."""
    restarting: int = 0
    """The sentences that start with the number 0 or 1."""
    repeating: int = 0
    """The cells that equal the one before in their sentence."""
    offered: frozenset[str] = frozenset()
    """All weighted or ranked tags. The other fields then count each token's top tag."""

    @classmethod
    def of_tags(
        cls, codes: Ints, cells: Sequence[Written], opens: Ints, options: ReadOptions
    ) -> ColumnSurvey:
        """`opens` is the first token of each sentence."""
        if options.weighted:
            read = [weighted_cell(cell, options.separator) for cell in cells]
            if any(read):
                tops = [own.top if own else cell for own, cell in zip(read, cells, strict=True)]
                top = Codes.of(tops).take(codes)  # type: ignore[arg-type]
                bare = cls.of_tags(top.codes, top.values, opens, replace(options, weighted=False))
                offered = (compress(own.tags, own.weights) for own in read if own)
                return replace(bare, offered=frozenset(chain.from_iterable(offered)))
        uses = count(codes, len(cells))
        kept = np.argsort(-uses, kind="stable")[: min(_CELLS_KEPT, np.count_nonzero(uses))]
        common = Counter({cells[n]: int(uses[n]) for n in kept.tolist()})
        if not any(
            all(span_cell(cell, spelling, options).is_sound for cell in common)
            for spelling in ("prefix", "suffix")
        ):
            return cls(common)
        spaced, named = np.append(np.insert(codes, opens, len(cells)), len(cells)), [*cells, ()]
        _, pairs = count_pairs(spaced[:-1], spaced[1:], len(named))
        return cls(common, Counter({(named[a], named[b]): times for a, b, times in pairs}))

    def share(self, pattern: re.Pattern[str]) -> float:
        """The share of the cells that fit a pattern."""
        fitting = (n for cell, n in self.cells.items() if pattern.fullmatch(str(cell)))
        return sum(fitting) / self.cells.total()

    def __add__(self, other: ColumnSurvey) -> ColumnSurvey:
        return ColumnSurvey(
            Counter(dict((self.cells + other.cells).most_common(_CELLS_KEPT))),
            self.pairs + other.pairs,
            self.counting + other.counting,
            self.restarting + other.restarting,
            self.repeating + other.repeating,
            self.offered | other.offered,
        )


@dataclass(frozen=True)
class WidthSurvey:
    """The files that have one number of columns."""

    tokens: int
    sentences: int
    columns: Sequence[ColumnSurvey]

    def __add__(self, other: WidthSurvey) -> WidthSurvey:
        columns = [a + b for a, b in zip(self.columns, other.columns, strict=True)]
        return WidthSurvey(self.tokens + other.tokens, self.sentences + other.sentences, columns)


@dataclass(frozen=True, eq=False)
class Survey:
    by_width: dict[int, WidthSurvey]

    @classmethod
    def of(cls, grid: Grid, options: ReadOptions) -> Survey:
        """Lines that may be comments or a header have no say in what they are."""
        is_sure = ~marked(len(grid.lines), grid.doubtful)
        sure = np.flatnonzero(is_sure) if len(grid.doubtful) and is_sure.any() else slice(None)
        sentence = np.repeat(np.arange(len(grid.first_tokens) - 1), np.diff(grid.first_tokens))[
            sure
        ]
        opens = np.flatnonzero(np.diff(sentence, prepend=-1))
        columns = []
        for number in range(1, grid.width + 1):
            cells = grid.column(grid.counted_safely(number)).take(sure)
            own = ColumnSurvey.of_tags(cells.codes, cells.values, opens, options)
            if number <= min(_LEADING_COLUMNS, grid.width - 1):
                own += _as_numbering(cells, opens, own)
            columns.append(own)
        return cls({grid.width: WidthSurvey(len(sentence), len(opens), columns)})

    def __add__(self, other: Survey) -> Survey:
        both = self.by_width.keys() & other.by_width.keys()
        added = {width: self.by_width[width] + other.by_width[width] for width in both}
        return Survey(self.by_width | other.by_width | added)


def _as_numbering(cells: Codes, opens: Ints, seen: ColumnSurvey) -> ColumnSurvey:
    starts = marked(len(cells), opens)
    repeating = int((~starts[1:] & (cells.codes[1:] == cells.codes[:-1])).sum())
    if seen.share(_INDEX) < 0.5:
        return ColumnSurvey(repeating=repeating)
    number = cells.numbers(lambda cell: int(m[1]) if (m := _INDEX.fullmatch(cell)) else -2)
    counts_up = (number >= 0) & (starts | (np.diff(number, prepend=0) == 1))
    return ColumnSurvey(
        counting=int(counts_up.sum()),
        restarting=int(np.isin(number[opens], (0, 1)).sum()),
        repeating=repeating,
    )
