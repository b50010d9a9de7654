"""Writes the picks into the first file. Only the sentences that they change are taken apart."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from roughevalkit.annotations import CERTAIN
from roughevalkit.annotations.layer import stack
from roughevalkit.arrays import Index, ints, joined, marked, number_rows
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.formats.open_choices import marks_of
from roughevalkit.formats.xml.borrowed import (
    bare_entry,
    can_be_copied,
    with_unused_ids,
    with_wrappers,
)
from roughevalkit.formats.xml.chunks import Chunks
from roughevalkit.formats.xml.document import NOT_MARKUP
from roughevalkit.formats.xml.house_style import HouseStyle, names_in
from roughevalkit.formats.xml.markup import Entry, Markup
from roughevalkit.formats.xml.nodes import parse
from roughevalkit.formats.xml.picks import Pick
from roughevalkit.formats.xml.places import Place, places
from roughevalkit.formats.xml.relations import Relations, rename
from roughevalkit.problems import Log

_LAYERS = ("chunk", "relation")
_END_TAG = re.compile(NOT_MARKUP + rb"|(</[^>]*>)", re.DOTALL)


def write(draft: Draft, log: Log) -> bytes:
    first, *others = draft.parts
    writer = _Writer(draft, log)
    data = writer.patched(first)
    added = [text for part in others for text in writer.borrowed(part)]
    if added:
        data = _with_sentences(data, "".join(f"{text}\n" for text in added).encode(), writer.first)
    return draft.originals[first.contents.serial].restored(writer.style.with_xlink(data))


def _with_sentences(data: bytes, added: bytes, first: Markup) -> bytes:
    """Before the end tag of the root, which no edit has moved away from the end of the file."""
    last = first.start_of(-1)
    ends = [own.start() for own in _END_TAG.finditer(first.data, last) if own[1]]
    if not ends:
        root, end = parse(data, last)
        root.insert(0, ["\n", added.decode()])
        return data[:last] + str(root).encode() + data[end:]
    end = len(data) - len(first.data) + ends[-1]
    return data[:end] + added + data[end:]


class _LayerPicks:
    """The picks of one layer of a part, beside the lender's own items."""

    def __init__(
        self, draft: Draft, part: Part, name: str, lender: Markup, named: Counter[int]
    ) -> None:
        self.name, self.picked, own = name, draft.picked(part, name), part.own[name]
        items, size = self.picked.items, len(part.written)
        item, first = number_rows(*stack([own, items]).identity())
        self.own_item, self.item = item[: len(own)], item[len(own) :]
        self.element = lender.contents.layers[name].line
        self.own_entry, self.own_is_certain = (
            lender.entry_of(self.element),
            own.alternative == CERTAIN,
        )
        self.is_picked = marked(len(first), self.item)[self.own_item]
        is_new = ~marked(len(first), self.own_item)[self.item] | (items.alternative != CERTAIN)
        differs = ~self.is_picked | ~self.own_is_certain
        self.changed = joined([own.sentence[differs], items.sentence[is_new]])
        self.own_rows, self.rows = Index(own.sentence, size), Index(items.sentence, size)
        self.marks, self.places = marks_of(items, named), places(items)

    def fit(self, sentence: int) -> Counter[int]:
        """By entry, the picks that it has, less its other items."""
        rows = self.own_rows.rows_of(sentence)
        columns = (own[rows].tolist() for own in (self.own_entry, self.own_item, self.is_picked))
        found = Counter[int]()
        for entry, _, is_picked in set(zip(*columns, strict=True)):
            found[entry] += 1 if is_picked else -1
        return found


class _Writer:
    def __init__(self, draft: Draft, log: Log) -> None:
        self._draft, self._log = draft, log
        self._markup = cache(lambda file: Markup(draft.originals[file]))
        self._source = lru_cache(64)(Markup.entry)
        self.first = self._markup(draft.parts[0].contents.serial)
        self.style = HouseStyle(self.first, draft.whole)
        self._overlapping: list[int] = []

    def _layers(self, part: Part) -> list[_LayerPicks]:
        lender, named = self._markup(part.contents.serial), Counter[int]()
        return [_LayerPicks(self._draft, part, name, lender, named) for name in _LAYERS]

    def patched(self, part: Part) -> bytes:
        markup, layers = self.first, self._layers(part)
        entries = [markup.renamed_entries()]
        whole, frame = self._draft.whole, self._draft.originals[part.contents.serial].frame
        is_here = markup.has_choices or any((~own.own_is_certain).any() for own in layers)
        has_choices = whole.has("choices", is_here)
        if len(with_marks := markup.marked_entries()) and has_choices():
            entries.append(with_marks)
        changed = joined([*(own.changed for own in layers), markup.lists.sentence[joined(entries)]])
        pieces, done = [], 0
        for sentence in np.unique(changed).tolist():
            best = self._best_entry(markup, sentence, layers)
            for number in markup.entries_of(sentence):
                root, start, end = markup.stretch_of(number)
                before, done = markup.data[done:start], end
                if number == best:
                    entry = markup.entry(number, root)
                    self._rewrite(entry, markup, sentence, layers)
                    pieces += [before, str(root).encode()]
                else:
                    pieces.append(before.rstrip())
                    whole.drops_space |= frame is not None and start == len(frame.opening)
        self._warn_of_overlaps(part)
        return b"".join([*pieces, markup.data[done:]])

    def borrowed(self, part: Part) -> Iterator[str]:
        markup, layers, style = self._markup(part.contents.serial), self._layers(part), self.style
        taken, rebuilt = set(style.used), []
        # A new id must clash with none that is yet to be copied.
        own_names = names_in(markup.data)
        for sentence in np.flatnonzero(part.written).tolist():
            entry = markup.entry(self._best_entry(markup, sentence, layers))
            if can_be_copied(entry.root, style):
                style.used.update(own_names)
                own_names = set()
            else:
                entry = bare_entry(markup, sentence, style)
                rebuilt.append(sentence)
            self._rewrite(entry, markup, sentence, layers)
            with_unused_ids(entry.root, taken, style)
            with_wrappers(entry.root, style)
            yield style.encodable(str(entry.root))
        message = (
            "sentence is written anew in the first file's format, with its words, chunks and "
            "relations alone"
        )
        part.contents.sentences.warn(ints(rebuilt), part.contents.source, message, self._log)
        self._warn_of_overlaps(part)

    def _warn_of_overlaps(self, part: Part) -> None:
        message = (
            "chunk: picks overlap, so one names its words by `from` and `to`, which the campaigns' "
            "DTDs do not have"
        )
        sentences, self._overlapping = ints(self._overlapping), []
        part.contents.sentences.warn(sentences, part.contents.source, message, self._log)

    def _best_entry(self, markup: Markup, sentence: int, layers: list[_LayerPicks]) -> int:
        """The entry of an n-best list that needs the fewest changes, in the leading layer first."""
        entries = markup.entries_of(sentence)
        if len(entries) == 1:
            return entries[0]
        ranked = sorted(layers, key=lambda own: own.name != self._draft.layer)
        fits = [own.fit(sentence) for own in ranked]
        return max(entries, key=lambda entry: [own[entry] for own in fits])

    def _rewrite(
        self, entry: Entry, markup: Markup, sentence: int, layers: list[_LayerPicks]
    ) -> None:
        for key in entry.root.attributes():
            if key.lower() in ("weight", "logprob"):
                entry.root.set(key, None)
        chunks = Chunks(entry, self.style)
        relations = Relations(entry, chunks, self.style)
        for node, written in entry.types.items():
            if written in markup.renamed:
                rename(node, written, markup.renamed[written], self.style)
        chunks.write(self._picks(entry, sentence, layers[0]))
        relations.write(self._picks(entry, sentence, layers[1]), self._source_of)
        _without_lost_ids(entry)
        if chunks.overlaps:
            self._overlapping.append(sentence)

    def _source_of(self, pick: Pick) -> Entry:
        return self._source(pick.markup, int(pick.markup.entry_of(ints([pick.element]))[0]))

    def _picks(self, entry: Entry, sentence: int, layer: _LayerPicks) -> list[Pick]:
        free = defaultdict[int, dict[int, bool]](dict)
        rows = layer.own_rows.rows_of(sentence)
        columns = (
            own[rows].tolist() for own in (layer.own_item, layer.element, layer.own_is_certain)
        )
        for item, element, is_certain in zip(*columns, strict=True):
            if element in entry.elements:
                free[item][element] = is_certain
        picks = []
        for row in sorted(layer.rows.rows_of(sentence).tolist(), key=layer.marks.__contains__):
            own, mark = free[int(layer.item[row])], layer.marks.get(row)
            # An item that the file lists twice stays so.
            elements = [x for x, is_certain in own.items() if is_certain and not mark] or list(own)[
                :1
            ]
            for element in elements:
                del own[element]
            source = self._markup(int(layer.picked.file[row]))
            element = int(source.contents.layers[layer.name].line[layer.picked.row[row]])
            roles = [Place(*place) for place in layer.places[row].tolist()]
            picks.append(Pick(roles, mark, [entry.elements[x] for x in elements], source, element))
        return picks


def _without_lost_ids(entry: Entry) -> None:
    """PASSAGE's `NE` and `M` may list a chunk that is gone. They get its words in its place."""
    lists = [own for own in entry.root.elements() if own.name in ("NE", "M")]
    lost = {own.get("id"): own for own in entry.elements.values() if lists and own.parent is None}

    def instead(name: re.Match[str]) -> str:
        if name[0] not in lost:
            return name[0]
        first, last = entry.chunks.get(lost[name[0]], (0, -1))
        return " ".join(word.get("id") or "" for word in entry.words[first : last + 1])

    for node in lists:
        for key in ("lst", "objs"):
            if value := node.get(key):
                node.set(key, re.sub(r"\S+", instead, value).strip() or None)
