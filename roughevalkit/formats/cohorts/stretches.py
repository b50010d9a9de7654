"""Rewrites a stretch of the lender's units, which the picks may cut in other places."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from roughevalkit.annotations.text import squeeze
from roughevalkit.formats.cohorts.editor import Editor
from roughevalkit.formats.cohorts.transcript import Transcript
from roughevalkit.formats.sentence_picks import Pick


class _Slot(NamedTuple):
    """A unit of the output."""

    start: int
    end: int
    picks: list[Pick]


class Stretches:
    def __init__(
        self, lender: int, files: Sequence[int], editor: Editor, read: Callable[[int], Transcript]
    ) -> None:
        self._lender, self._editor, self._read = read(lender), editor, read
        self._files = [file for file in files if file != lender]
        self._bounds: list[int] = self._lender.words.token_bounds.tolist()
        self.recut: set[int] = set()
        """The lender's words that were joined or split."""

    def text(self, first: int, last: int, picks: Sequence[Pick]) -> str:
        """What stands for the words from `first` up to `last`. The earlier of two picks that
        cut the text differently wins."""
        bounds, lender, pieces = self._bounds, self._lender, []
        for slot in self._slots(bounds[first], bounds[last], picks):
            words = range(bisect_right(bounds, slot.start) - 1, bisect_left(bounds, slot.end))
            if len(words) == 1 and (slot.start, slot.end) == (bounds[words[0]], bounds[words.stop]):
                pieces.append(self._in_place(int(lender.units[words[0]]), slot))
            else:
                self.recut.update(words)
                pieces += [self._in_new_unit(slot, words), *self._swallowed(slot, words)]
            if slot.end < bounds[last]:
                pieces.append(self._gap(words[-1], slot.end))
        return "".join(pieces)

    def _slots(self, start: int, end: int, picks: Sequence[Pick]) -> Iterator[_Slot]:
        slots: list[_Slot] = []
        for pick in picks:
            at = bisect_left(slots, pick.start, key=lambda slot: slot.start)
            if at < len(slots) and slots[at][:2] == pick[:2]:
                if all(pick.label != other.label for other in slots[at].picks):
                    slots[at].picks.append(pick)
                continue
            is_free = (slots[at - 1].end if at else start) <= pick.start
            if is_free and pick.end <= (slots[at].start if at < len(slots) else end):
                slots.insert(at, _Slot(pick.start, pick.end, [pick]))
        for slot in [*slots, _Slot(end, end, [])]:
            while start < slot.start:
                stop = self._end_of_nothing(start, slot.start)
                yield _Slot(start, stop, [])
                start = stop
            if slot.picks:
                yield slot
            start = slot.end

    def _end_of_nothing(self, start: int, limit: int) -> int:
        """Where nothing is picked, the text is cut as in a file that has no reading there."""
        word = bisect_right(self._bounds, start) - 1
        lender, end = self._lender, min(self._bounds[word + 1], limit)
        if lender.parsed(lender.units[word]).readings:
            for file in map(self._read, self._files):
                if (unit := file.without_readings.get(start)) is not None:
                    form = squeeze(file.parsed(unit).form)
                    if lender.words.string.startswith(form, start, limit):
                        return start + len(form)
        return end

    def _model_of_nothing(self, slot: _Slot) -> tuple[Transcript, int] | None:
        """The unit of a file that voted for nothing: an unknown word, or one with no reading."""
        form = self._lender.words.string[slot.start : slot.end]
        for key in (slot.start, form):
            for file in (self._lender, *map(self._read, self._files)):
                unit = file.without_readings.get(key)
                if unit is not None and squeeze(file.parsed(unit).form) == form:
                    return file, unit
        return None

    def _in_place(self, unit: int, slot: _Slot) -> str:
        if slot.picks or not self._lender.parsed(unit).readings:
            return self._editor.unit(self._lender, unit, slot.picks)
        model = self._model_of_nothing(slot)
        is_unknown = model is None or model[0].parsed(model[1]).is_unknown
        return self._editor.emptied(self._lender, unit, is_unknown)

    def _in_new_unit(self, slot: _Slot, words: range) -> str:
        """The winning file's unit, unless that would change the lender's text."""
        form = " ".join(self._piece(word, slot.start, slot.end).strip() for word in words)
        if slot.picks:
            file = self._read(slot.picks[0].file)
            model: tuple[Transcript, int] | None = file, file.unit_of(slot.picks[0].row)
        else:
            model = self._model_of_nothing(slot)
        if model and squeeze(model[0].parsed(model[1]).form) == squeeze(form):
            return self._editor.unit(*model, slot.picks)
        return self._editor.under(form, slot.picks)

    def _piece(self, word: int, start: int, end: int) -> str:
        """The characters of a word's form between two positions, and the spaces after them."""
        form, at = self._lender.words.tokens[word], self._bounds[word]
        counted = [n for n, sign in enumerate(form) if not sign.isspace() and sign != "_"]
        cuts = [0, *counted[1:], len(form)]
        return form[cuts[max(start - at, 0)] : cuts[min(end - at, len(cuts) - 1)]]

    def _swallowed(self, slot: _Slot, words: range) -> Iterator[str]:
        """Comments, superblanks and text that stood in or between the units now replaced."""
        lender, editor = self._lender, self._editor
        for word in words if editor.is_native(lender) else ():
            if self._bounds[word + 1] <= slot.end:
                yield editor.notes(lender, int(lender.units[word]))
            if word != words[-1] and (between := lender.after(lender.units[word])).strip():
                yield between.removesuffix("\n") if editor.dialect.name == "cg3" else between

    def _gap(self, word: int, position: int) -> str:
        lender, first = self._lender, self._editor.first
        is_edge = position == self._bounds[word + 1]
        if is_edge and lender.dialect.name == first.dialect.name:
            return lender.after(lender.units[word])
        if first.dialect.name == "cg3" or first.has_a_unit_a_line:
            return "\n"
        return " " * (is_edge or self._piece(word, 0, position)[-1].isspace())
