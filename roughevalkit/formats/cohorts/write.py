"""Writes a resolution by patching the units of the first file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from roughevalkit.annotations import Spans
from roughevalkit.arrays import Mask, ints, joined, largest, marked, owners, smallest
from roughevalkit.formats.cohorts.editor import Editor
from roughevalkit.formats.cohorts.stretches import Stretches
from roughevalkit.formats.cohorts.transcript import Transcript
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.formats.patches import (
    after_an_empty_line,
    as_list,
    new_id,
    patched,
    without_weights,
)
from roughevalkit.formats.sentence_picks import Picks, grouped, unshared
from roughevalkit.problems import Log, quote


def write(draft: Draft, log: Log) -> bytes:
    aligned = {file.serial: file for file in draft.parts[0].files}
    read = cache(lambda file: Transcript(draft.originals[file], aligned[file]))
    serial = draft.parts[0].contents.serial
    editor = Editor(read(serial), read)
    first, *others = lenders = [_Lender(part, draft, editor, read) for part in draft.parts]
    text = patched(editor.first.text, first.edits())
    ids = {name for part in draft.parts for name in part.contents.sentences.ids}
    added: list[str] = []
    for lender in others:
        added += lender.added(ids, len(editor.first.ids) + len(added))
    for lender in lenders:
        lender.warn(log)
    return draft.originals[serial].restored(after_an_empty_line(text, added).encode())


class _Lender:
    def __init__(
        self, part: Part, draft: Draft, editor: Editor, read: Callable[[int], Transcript]
    ) -> None:
        self._part, self._editor, self._file = part, editor, read(part.contents.serial)
        files = [file.serial for file in part.files]
        self._stretches = Stretches(part.contents.serial, files, editor, read)
        self._picked, self._lists = draft.picked(part, "reading"), list[int]()

    def edits(self) -> Iterator[tuple[int, int, str]]:
        file = self._file
        yield from self._edits_outside_lists()
        for sentence, picks in self._by_sentence(file.is_listed):
            text = self._sentence(sentence, file.head(sentence), file.ids[sentence], picks)
            yield file.blocks.start[sentence], file.blocks.end[sentence], text

    def _edits_outside_lists(self) -> Iterator[tuple[int, int, str]]:
        """A region is a word with its picks, or the words that picks join or cut otherwise."""
        file, words, own = self._file, self._file.words, self._part.own["reading"]
        spans, lists = self._picked.items.spans[0], words.sentence_spans.take(file.is_listed)
        picked = self._picked.take((spans.end <= words.token_bounds[-1]) & ~spans.touch(lists))
        region, regions = Spans.concat([words.token_spans, picked.items.spans[0]]).regions()
        of_word, of_pick = np.split(region, [len(words.tokens)])
        lost, gained = unshared(own, picked.items)
        losing = of_word[words.in_tokens(own.spans[0].take(lost)).start]
        is_due = marked(regions, joined([losing, of_pick[gained], of_word[self._renamed()]]))
        is_due[of_word[file.is_listed[owners(np.diff(words.first_tokens))]]] = False
        picks, due = grouped(picked, of_pick, is_due), np.flatnonzero(is_due)
        numbers = np.arange(len(of_word))
        first, last = (end(of_word, numbers, regions)[due] for end in (smallest, largest))
        places = file.places.start[file.units[first]], file.places.end[file.units[last]]
        for n, a, b, start, end in zip(
            *(x.tolist() for x in (due, first, last, *places)), strict=True
        ):
            yield start, end, self._stretches.text(a, b + 1, picks[n].by_preference())

    def _renamed(self) -> Mask:
        """By word: whether `--map` changes one of its tags, also in a removed reading."""
        file, stream = self._file, self._file.stream
        if not file.options.label_map:
            return np.zeros(len(file.units), dtype=bool)
        changes = stream.pieces.where(lambda x: file.dialect.retagged(x, self._editor.renamed) != x)
        before = np.append(0, np.cumsum(changes))
        is_changed: Mask = before[stream.extent.end] > before[stream.extent.start]
        return is_changed[file.units]

    def _by_sentence(self, wanted: Mask) -> Iterator[tuple[int, Picks]]:
        picks = grouped(self._picked, self._picked.items.sentence, wanted)
        return ((sentence, picks[sentence]) for sentence in np.flatnonzero(wanted).tolist())

    def _sentence(self, sentence: int, head: str, name: str, picks: Picks) -> str:
        """Only a list stays a list: a new one would repeat the text for the programs to read."""
        first, last = self._file.words.first_tokens[sentence : sentence + 2].tolist()
        if name and self._file.is_listed[sentence] and picks.choices and picks.fits_a_list:
            self._lists.append(sentence)
            ways = [(x.share, self._stretches.text(first, last, x.picks)) for x in picks.ways()]
            return as_list(head, name, ways)
        return without_weights(head) + self._stretches.text(first, last, picks.by_preference())

    def added(self, ids: set[str], before: int) -> list[str]:
        """The sentences that the first file lacks. `before` are written already.

        Ids decide where sentences end, so these have one only if that file has some.
        """
        added: list[str] = []
        for sentence, picks in self._by_sentence(self._part.written):
            name = self._file.ids[sentence] or new_id(before + len(added) + 1, ids)
            name *= self._editor.first.has_ids
            added.append(self._sentence(sentence, name and f"# sent_id = {name}\n", name, picks))
        return added

    def warn(self, log: Log) -> None:
        file, contents = self._file, self._part.contents
        words = ints(sorted(self._stretches.recut))
        message = "unit is replaced by those of a file that cuts the text differently"
        lines = file.stream.line[file.units[words]]
        log.each(
            "warning", contents.source, message, lines, lambda n: quote(file.words.tokens[words[n]])
        )
        message = "sentence stays open as an n-best list, which does hold the weights"
        contents.sentences.warn(ints(self._lists), contents.source, message, log)
