"""Which lines of a lender belong to each entry, and which of them are kept."""

from __future__ import annotations

import numpy as np

from roughevalkit.arrays import Mask, ints, marked, ranges
from roughevalkit.formats.conllu.fields import blank_lines, comment_lines
from roughevalkit.formats.conllu.mending.run import Mended
from roughevalkit.formats.conllu.writing.sheet import Sheet
from roughevalkit.formats.whole_file import WholeFile


class Blocks:
    """An entry's block has its comments, its words and the blank lines after them."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, rows = sheet, sheet.rows
        self._is_blank = blank_lines(sheet.lines)
        self._is_comment = comment_lines(sheet.lines, sheet.sections)
        after_blank = np.flatnonzero(self._is_blank[:-1] & ~self._is_blank[1:]) + 2
        ends = np.append(after_blank, len(sheet.lines) + 1)
        last_word = rows.line[rows.first_words[1:] - 1]
        first = self._is_blank.argmin() + 1
        self._starts = np.append(first, ends[np.searchsorted(ends, last_word, side="right")])
        self.weights: dict[int, list[int]] = {}
        """By entry, the lines that say how good it is."""
        given = rows.weights
        noted = [(n, line) for own in (given.weight, given.logprob) for n, (_, line) in own.items()]
        for entry, line in (*noted, *((n, line) for n, _, line in given.unused)):
            self.weights.setdefault(entry, []).append(line)

    def lines(self, entry: int) -> list[int]:
        """Without the blank ones."""
        every = range(self._starts[entry], self._starts[entry + 1])
        return [line for line in every if not self._is_blank[line - 1]]

    def is_comment(self, line: int) -> bool:
        return bool(self._is_comment[line - 1])

    def key(self, line: int) -> str:
        """What a comment is about, as `sent_id` or `newpar`."""
        return self._sheet.text(line)[1:].partition("=")[0].strip().lower()

    def annotated_lines(self) -> list[int]:
        """Words, ranges and empty nodes."""
        return [int(row) + 1 for row in np.flatnonzero(~self._is_blank & ~self._is_comment)]

    def kept(self, part: Mended, is_added: bool, whole: WholeFile) -> Mask:
        """By line, from 0. Of a file whose sentences are added to another, only those are kept."""
        entries, sentence = part.entries, part.entries.sentence
        stays = marked(len(sentence), entries.taken) | part.keeps_list[sentence]
        stays &= part.written[sentence]
        is_kept = np.full(len(self._is_blank), not is_added)
        sizes = np.diff(self._starts)
        is_kept[ranges(self._starts[:-1] - 1, sizes)] = np.repeat(stays, sizes)
        # What opens a list, such as `# newdoc`, is often written on its first entry alone.
        firsts = np.searchsorted(sentence, np.arange(len(entries.taken)))
        for own in np.flatnonzero(~stays[firsts] & part.written).tolist():
            said = {self.key(n) for n in self.lines(entries.taken[own]) if self.is_comment(n)}
            for line in filter(self.is_comment, self.lines(firsts[own])):
                is_kept[line - 1] = self.key(line) not in said
        has_lists = whole.has("lists", bool(entries.is_listed.any()))
        if self.weights and has_lists():
            for entry, lines in self.weights.items():
                is_kept[ints(lines) - 1] &= part.keeps_list[sentence[entry]]
        is_kept[self._sheet.header_lines() - 1] = not is_added
        return is_kept
