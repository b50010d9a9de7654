"""The counts of a layer by the length of the sentence, of the span or of the arc, or by word."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from roughevalkit.annotations import Spans
from roughevalkit.annotations.layer import STAND_IN
from roughevalkit.arrays import Ints
from roughevalkit.errors import OptionError
from roughevalkit.explanations.selection import STATUSES
from roughevalkit.explanations.view import View
from roughevalkit.explanations.wording import own_words
from roughevalkit.rough.classes import ratio
from roughevalkit.scoring.matched_block import SIDES, MatchedBlock

_NO_HEAD, _UNPLACED = -1, -2


class _Bins:
    def __init__(self, *least: int) -> None:
        """The least value of each bin."""
        self._least = least
        closed = (f"{a}-{b - 1}" if b - a > 1 else str(a) for a, b in pairwise(least))
        self.names = [*closed, f"{least[-1]}+", "unplaced", "no head"]

    def of(self, values: Ints) -> list[str]:
        """`_NO_HEAD` and `_UNPLACED` count from the end of the names."""
        number = np.maximum(np.searchsorted(self._least, values, side="right") - 1, 0)
        return [self.names[n] for n in np.where(values < 0, values, number).tolist()]


_SENTENCES = _Bins(1, 11, 21, 31, 41, 51)
_SPANS = _Bins(1, 2, 3, 4, 5, 7, 11)
_ARCS = _Bins(0, 1, 2, 3, 4, 7, 11)


def _sentence_lengths(block: MatchedBlock, side: str, items: Ints) -> list[str]:
    assert block.matcher.text is not None
    first, sentence = (
        block.matcher.text.first_tokens,
        block.sentences.before + block.sentence[items],
    )
    return _SENTENCES.of(first[sentence + 1] - first[sentence])


def _span_lengths(block: MatchedBlock, side: str, items: Ints) -> list[str]:
    """As the item's own file counts them."""
    file, row = block.sources(side, items)
    lengths = np.zeros(len(items), dtype=np.int64)
    for number in np.unique(file).tolist():
        contents = block.layers(side)[number].contents
        layer = contents.layers[block.name].take(row[file == number])
        own = contents.positions(layer, layer.spans[0])
        lengths[file == number] = np.where(layer.spans[0].start < 0, _UNPLACED, own.end - own.start)
    return _SPANS.of(lengths)


def _distances(block: MatchedBlock, side: str, items: Ints) -> list[str]:
    """In the reference's words, between the nearest ends. Neighbours are at 1."""
    text, ends = block.matcher.text, block.take(items).spans[:2]
    assert text is not None
    in_words: Callable[[Spans], Spans] = block.in_words if block.rules.by_word else text.in_tokens
    dependent, head = map(in_words, ends)
    gap = np.maximum(head.start - dependent.end, dependent.start - head.end)
    distance = np.maximum(gap + 1, 0)
    if not block.rules.by_word:
        distance[np.maximum(ends[0].end, ends[1].end) > text.token_bounds[-1]] = _UNPLACED
        if stand_in := block.take(items).attributes.get(STAND_IN):
            distance[~stand_in.equals("")] = _UNPLACED
    return _ARCS.of(np.where(ends[1].start < 0, _NO_HEAD, distance))


def _has_text(block: MatchedBlock) -> bool:
    return block.matcher.text is not None


def _has_spans(block: MatchedBlock) -> bool:
    return not (block.rules.by_word or block.rules.rates or block.rules.has_dependent)


class _Breakdown(NamedTuple):
    column: str
    rows_of: Callable[[MatchedBlock, str, Ints], list[str]]
    order: Sequence[str] | None
    """With none, the rows with most mistakes come first."""
    applies: Callable[[MatchedBlock], bool]
    needs: str


_BREAKDOWNS = {
    "length": _Breakdown(
        "sentence_length", _sentence_lengths, _SENTENCES.names, _has_text, "files with a text"
    ),
    "span-length": _Breakdown(
        "span_length", _span_lengths, _SPANS.names, _has_spans, "a layer of spans"
    ),
    "distance": _Breakdown(
        "arc_distance",
        _distances,
        _ARCS.names,
        lambda block: _has_text(block) and block.rules.has_dependent,
        "a layer of arcs or relations in a text",
    ),
    "word": _Breakdown(
        "word",
        own_words,
        None,
        lambda block: _has_text(block) and block.rules.rates != "document",
        "a layer whose items stand on the words of a text",
    ),
}


def suitable_breakdowns(block: MatchedBlock) -> set[str]:
    return {name for name, own in _BREAKDOWNS.items() if own.applies(block)}


def breakdown_frame(views: Iterable[View], name: str) -> pd.DataFrame:
    """Each selected item counts in one row. A matched one goes where the reference has it."""
    chosen, has_rates = _BREAKDOWNS[name], True
    tallies: dict[str, dict[str, Counter[int]]] = {}
    for view in views:
        if not chosen.applies(view.block):
            continue
        has_rates = not view.selection.has("status")
        tally = tallies.setdefault(view.block.name, defaultdict(Counter))
        for side, own in zip(SIDES, view.selected, strict=True):
            is_matched = own.partner >= 0
            for source, items, statuses in (
                ("reference", own.partner[is_matched], own.status[is_matched]),
                (side, own.item[~is_matched], own.status[~is_matched]),
            ):
                rows = chosen.rows_of(view.block, source, items)
                for row, status in zip(rows, statuses.tolist(), strict=True):
                    tally[row][status] += 1
    if not tallies:
        raise OptionError(f"--by {name} needs {chosen.needs}, and there is none here")
    found = [
        (layer, key, *counts, *_rates(*counts, known=has_rates))
        for layer, tally in tallies.items()
        for key, counts in _in_order(tally, chosen.order)
    ]
    rates = ["precision", "recall", "f"]
    frame = pd.DataFrame(found, columns=["layer", chosen.column, *STATUSES, *rates])
    return frame.astype(dict.fromkeys(rates, float))


def _in_order(
    tally: dict[str, Counter[int]], order: Sequence[str] | None
) -> list[tuple[str, list[int]]]:
    def rank(row: tuple[str, list[int]]) -> Any:
        key, (_, wrong, missed, undecided) = row
        return order.index(key) if order else (-wrong - missed, -undecided, key)

    return sorted(
        ((k, [own[n] for n in range(len(STATUSES))]) for k, own in tally.items()), key=rank
    )


def _rates(
    matched: int, wrong: int, missed: int, undecided: int, *, known: bool
) -> tuple[float | None, ...]:
    """A row with undecided items has bounds, which its counts alone do not give."""
    if undecided or not known:
        return None, None, None
    f = ratio(2 * matched, 2 * matched + wrong + missed)
    return ratio(matched, matched + wrong), ratio(matched, matched + missed), f
