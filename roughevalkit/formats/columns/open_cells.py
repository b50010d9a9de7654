"""Writes a sentence's open choices into its cells, and checks what those would be read as.

Cells combine freely, so they may say more than was meant. `B-PER|O I-PER|O` is a person of two
tokens or nobody, but also a person of one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from roughevalkit.formats.columns.cells import span_cell
from roughevalkit.formats.columns.runs import Run, SpanSet
from roughevalkit.formats.columns.schemes import ANY_ORDER, Cell
from roughevalkit.formats.columns.style import Prefixes, Style
from roughevalkit.formats.sentence_picks import Pick, Picks

_Span = tuple[int, int, str]
_Choice = frozenset[frozenset[_Span]]
_MOST_SEQUENCES = 10_000
"""A run with more is not written out, and is taken to say more than was picked."""


class OpenCells:
    def __init__(self, style: Style) -> None:
        self._style = style
        self._tags, self._span_sets = cache(self._read_cell), cache(self._read_run)

    def tagged(self, picks: Picks) -> dict[int, str]:
        """By token. A style whose cells hold no alternatives gets the preferred ones."""
        style = self._style
        if not style.separator or not picks.choices:
            return style.tagged(picks.certain + [x for own in picks.choices for x in own[0].picks])
        offered = {token: {cell: None} for token, cell in style.tagged(picks.certain).items()}
        around = style.edges(picks.certain)
        for ways in picks.choices:
            tagged = [style.tagged(way.picks, around) for way in ways]
            for token in {token for own in tagged for token in own}:
                cells = filter(None, (own.get(token, style.outside) for own in tagged))
                offered.setdefault(token, {}).update(dict.fromkeys(cells))
        return {token: style.separator.join(cells) for token, cells in offered.items()}

    def hold(self, picks: Picks) -> bool:
        """Whether the cells would be read as just these choices."""
        style = self._style
        if not picks.choices or not style.separator:
            return not picks.choices

        def spans(own: Iterable[Pick]) -> frozenset[_Span]:
            return frozenset((x.start, x.end, style.options.renamed(x.label)) for x in own)

        meant = [frozenset(spans(way.picks) for way in ways) for ways in picks.choices]
        meant.append(frozenset([spans(style.fitting(picks.certain))]))
        return _simplified(meant) == _simplified(self._read(self.tagged(picks)))

    def _read(self, cells: dict[int, str]) -> Iterator[_Choice]:
        style = self._style
        if not isinstance(style, Prefixes):
            for n, cell in cells.items():
                yield frozenset(
                    frozenset([(n, n + 1, style.options.renamed(tag))] * (tag != style.outside))
                    for tag in style.parts(cell)
                )
            return

        def tags(token: int) -> Cell:
            return self._tags(cells.get(token, style.outside))

        tokens = sorted(cells)
        cuts = [n for n, x in enumerate(tokens) if not ANY_ORDER.links(tags(x - 1), tags(x))]
        for first, end in pairwise([*cuts, len(tokens)]):
            at = tokens[first]
            run = tuple(map(tags, range(at - 1, tokens[end - 1] + 2)))
            span_sets = self._span_sets(run)
            yield frozenset(frozenset((at + a, at + b, x) for a, b, x in own) for own in span_sets)

    def _read_cell(self, cell: str) -> Cell:
        style = self._style
        return span_cell(cell, style.notation.name, style.options).tags

    def _read_run(self, cells: tuple[Cell, ...]) -> list[SpanSet]:
        style = self._style
        assert isinstance(style, Prefixes)
        run = Run(cells, style.scheme)
        if run.sequences > _MOST_SEQUENCES:
            return [()]
        return run.write_out(bool(style.options.strict))


def _simplified(choices: Iterable[_Choice]) -> tuple[set[_Span], Counter[_Choice]]:
    """What all the alternatives of a choice share is certain."""
    certain, left = set[_Span](), Counter[_Choice]()
    for choice in choices:
        shared = frozenset.intersection(*choice)
        certain |= shared
        if len(choice) > 1:
            left[frozenset(way - shared for way in choice)] += 1
    return certain, left
