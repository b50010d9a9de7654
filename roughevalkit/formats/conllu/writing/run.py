"""Puts the output together from the lines of each part's lender."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import count
from typing import cast

import numpy as np

from roughevalkit.annotations.item_choices import TIE
from roughevalkit.arrays import ints
from roughevalkit.formats.conllu.header import Columns
from roughevalkit.formats.conllu.mending.run import Mended
from roughevalkit.formats.conllu.writing.blocks import Blocks
from roughevalkit.formats.conllu.writing.enhanced import follow_the_arc
from roughevalkit.formats.conllu.writing.patch import Changes, OpenChoice, Patch
from roughevalkit.formats.conllu.writing.sheet import Cells, Sheet
from roughevalkit.formats.conllu.writing.spelling import renamed
from roughevalkit.formats.draft import Draft
from roughevalkit.formats.patches import check_loose_comments
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing


def write(draft: Draft, log: Log) -> bytes:
    sheet_of = cache(lambda file: Sheet(draft.originals[file]))
    first, *others = cast("Sequence[Mended]", draft.parts)
    original = draft.originals[first.contents.serial]
    draft.whole.note_ids(lambda: first.contents.sentences.ids)
    writer = _Writer(first, sheet_of, None, draft.whole, log)
    data = writer.text()
    check_loose_comments(original.data, writer.has_lists, draft.whole)
    for part in others:
        columns = sheet_of(first.contents.serial).sections[-1].columns
        added = _Writer(part, sheet_of, columns, draft.whole, log).text()
        data += b"\n" * (not data.endswith(b"\n\n")) + added
    if not others and not original.data.endswith(b"\n"):
        data = data.removesuffix(b"\n")
    return original.restored(data)


class _Writer:
    def __init__(
        self,
        part: Mended,
        sheet_of: Callable[[int], Sheet],
        columns: Columns | None,
        whole: WholeFile,
        log: Log,
    ) -> None:
        """`columns` are those of the file to whose end the part is added, if it is."""
        self._part, self._columns, self._whole, self._log = part, columns, whole, log
        self.has_lists = bool(part.entries.is_listed.any())
        self._sheet, self._patch = sheet_of(part.contents.serial), Patch(part, sheet_of)
        self._blocks = Blocks(self._sheet)
        self._is_kept = self._blocks.kept(part, columns is not None, whole)
        self._changes = self._patch.closed()
        self._stale, self._left_out = set[int](), set[str]()

    def text(self) -> bytes:
        sheet, lists = self._sheet, self._write_open_choices()
        self.has_lists |= bool(lists)
        lines: Iterable[int] = self._changes
        if sheet.options.label_map or self._is_converted():
            lines = self._blocks.annotated_lines()
        texts = {n: self._line(n, self._changes.get(n, {})) for n in lines if self._is_kept[n - 1]}
        self._is_kept[ints([line for line, text in texts.items() if text is None]) - 1] = False
        for sentence, choices in lists.items():
            entry = int(self._part.entries.taken[sentence])
            self._is_kept[ints(self._blocks.weights.get(entry, [])) - 1] = False
            own = [line for line in self._blocks.lines(entry) if self._is_kept[line - 1]]
            texts[own[0]] = "\n".join(self._list(sentence, own, choices))
            self._is_kept[ints(own[1:]) - 1] = False
        self._warn()
        return sheet.joined(self._is_kept, {n: x for n, x in texts.items() if x is not None})

    def _is_converted(self) -> bool:
        return any(self._columns not in (None, own.columns) for own in self._sheet.sections)

    def _write_open_choices(self) -> dict[int, list[OpenChoice]]:
        """With bars. Those that an n-best list says better are given back, by sentence."""
        options, lender = self._sheet.options, self._part.contents
        by_sentence = isinstance(options, Options) and options.alt_unit == "sentence"
        lists, unweighted = {}, dict[str, list[int]]()
        for sentence, choices in sorted(self._patch.open_choices().items()):
            is_one_a_layer = len({choice.layer for choice in choices}) == len(choices)
            if is_one_a_layer and (by_sentence or any(own.spans_words for own in choices)):
                lists[sentence] = choices
                continue
            for choice in choices:
                _add(self._changes, self._patch.changes(choice, range(len(choice.weights))))
                unweighted.setdefault(choice.layer, []).append(sentence)
        for layer, sentences in unweighted.items():
            message = f"{layer}: choice stays open without its weights, which bars cannot hold"
            lender.sentences.warn(ints(sentences), lender.source, message, self._log)
        return lists

    def _line(self, line: int, changes: Cells) -> str | None:
        """None for a range or an empty node that has no place in the output's columns."""
        sheet, cells = self._sheet, self._sheet.cells(line)
        # The reader gives no meaning to the other cells of a range.
        if sheet.options.label_map and "-" not in cells.get("ID", ""):
            cells = {name: renamed(name, cell, sheet.renaming) for name, cell in cells.items()}
        new = cells | changes
        enhanced = follow_the_arc(cells, new, sheet.options.subtypes) if "HEAD" in changes else None
        if enhanced is not None:
            new["DEPS"] = enhanced
            self._stale.add(line)
        if self._columns is None or self._columns == sheet.columns(line):
            return sheet.patched(line, new)
        lacking = {name for name in cells if name not in self._columns and new[name] != "_"}
        self._left_out |= lacking - {"ID"}
        word = int(np.searchsorted(sheet.rows.line, line))
        if line in sheet.rows.line[word : word + 1]:
            new.setdefault("ID", str(sheet.rows.position[word] + 1))
        elif "ID" in lacking:
            self._left_out.add("ID")
            return None
        return "\t".join(new.get(name, "_") for name in self._columns)

    def _list(
        self, sentence: int, lines: Sequence[int], choices: Sequence[OpenChoice]
    ) -> Iterator[str]:
        blocks, sheet = self._blocks, self._sheet
        opens = next(n for n, line in enumerate(lines) if not blocks.is_comment(line))
        name = [] if self._part.contents.sentences.ids[sentence] else [self._new_id(sentence)]
        for number, (weight, alternatives) in enumerate(_entries(choices)):
            changes = {line: dict(self._changes.get(line, {})) for line in lines}
            for choice, alternative in zip(choices, alternatives, strict=True):
                _add(changes, self._patch.changes(choice, [alternative]))
            if number:
                yield ""
            for position, line in enumerate(lines):
                if position == opens:
                    yield from (*name, f"# weight = {weight!r}")
                if not blocks.is_comment(line):
                    yield cast("str", self._line(line, changes[line]))
                elif not number or blocks.key(line) in ("sent_id", "text"):
                    yield sheet.text(line)

    @cached_property
    def _ids(self) -> set[str]:
        return set(self._part.contents.sentences.ids)

    def _new_id(self, sentence: int) -> str:
        """The entries of a list are tied together by an id, which no other sentence may have."""
        number = self._part.contents.sentences.name(sentence)
        names = (f"{number}{'.' + str(n) if n else ''}" for n in count())
        name = next(name for name in names if name not in self._ids)
        self._whole.claim_ids([name])
        return f"# sent_id = {name}"

    def _warn(self) -> None:
        source = self._sheet.source
        message = (
            "the arc of a word with enhanced dependencies has changed; its copy in DEPS follows, "
            "but other enhanced arcs and empty nodes are kept, and may no longer fit"
        )
        stale = ints(sorted(self._stale)) + self._sheet.lines_before
        self._log.each("warning", source, message, stale)
        if self._left_out:
            names = listing(sorted(self._left_out))
            message = f"the sentences that are added lose {names}, which the first file lacks"
            self._log.warn(source, message)


def _add(changes: Changes, more: Changes) -> None:
    for line, cells in more.items():
        changes.setdefault(line, {}).update(cells)


def _entries(choices: Sequence[OpenChoice]) -> Iterator[tuple[float, list[int]]]:
    """The weight of each entry, and its alternative of each choice.

    Each choice's shares are laid end to end, and an entry lasts until any alternative ends. So
    every layer reads back with its own shares, from far fewer entries than all combinations.
    """
    left, at = [list(choice.weights) for choice in choices], [0] * len(choices)
    while True:
        going = [n for n, own in enumerate(left) if at[n] < len(own) - 1]
        weight = min(left[n][at[n]] for n in going or range(len(left)))
        # Rounding may have used up a last alternative that is tiny, which must still be written.
        yield (weight if weight > 0 else min(own.weights[-1] for own in choices)), list(at)
        if not going:
            return
        for n, own in enumerate(left):
            own[at[n]] -= weight
            at[n] += n in going and own[at[n]] <= choices[n].weights[at[n]] * TIE
