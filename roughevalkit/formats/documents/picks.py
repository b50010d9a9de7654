"""The picks of `resolve`, document by document, in the terms in which exports are written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import or_
from typing import cast

import numpy as np

from roughevalkit.annotations import CERTAIN, Contents, Spans, Text
from roughevalkit.arrays import Mask, ints, marked
from roughevalkit.errors import OptionError
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.offsets import Fragments, way_of_counting
from roughevalkit.formats.documents.passages import Passages, bare
from roughevalkit.formats.documents.records import Choice, Document, Item
from roughevalkit.formats.documents.traces import Key, Stretch, Traced, keys_of
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.problems import Log, quote


@dataclass(frozen=True, eq=False)
class Pick:
    key: Key
    label: str
    """As it is to be spelled. Blank for the alternative "nothing here"."""
    choice: Choice | None = None
    """Where the choice stays open."""
    item: Item | None = None
    file: Traced | None = None
    """What it was read from, if that is an export."""

    def entry_in(self, format_name: str) -> object:
        """What its file wrote for it, if that is in this format."""
        is_alike = self.file is not None and self.file.export.format == format_name
        return self.item.entry if self.item and is_alike else None


@dataclass(eq=False)
class Resolved:
    """A document of the output."""

    part: Part
    sentence: int
    id: str
    text: str
    is_seen: bool
    file: Traced | None
    """The first export that has it. None if only a BIO file does."""
    number: int
    """Its number in that file."""
    picks: list[Pick] = field(default_factory=list)
    offsets: dict[Stretch, Fragments] = field(default_factory=dict)
    """For the ends of the picks, in code points of the text."""

    @cached_property
    def base(self) -> Document | None:
        return self.file.base(self.number) if self.file else None

    @cached_property
    def counted(self) -> Sequence[int]:
        """From code points to the offsets of its record, which may count UTF-16 units, say."""
        if self.file is None or self.base is None or self.base.text != self.text:
            return range(len(self.text) + 1)
        return way_of_counting(self.base, self.file.copies[self.number])

    def warn(self, message: str, log: Log) -> None:
        file = self.part.contents
        line = int(file.sentences.lines[self.sentence]) or None
        log.warn(file.source, message, line, quote(file.sentences.name(self.sentence)))


class Picks:
    def __init__(self, draft: Draft, log: Log) -> None:
        self.draft, self._log = draft, log
        self._traced: dict[int, Traced | None] = {}
        self._files = {file.serial: file for part in draft.parts for file in part.files}
        self._spellings: dict[tuple[int, str], str] = {}
        self.documents = [own for part in draft.parts for own in self._of_part(part)]

    @cached_property
    def lender(self) -> Traced:
        """The file whose text is patched."""
        first = self.draft.parts[0].contents
        if (found := self.traced(first.serial)) is None:
            raise OptionError(f"{first.source} is no file to patch; end the name after -o in .csv")
        return found

    @cached_property
    def is_merged(self) -> bool:
        """Whether the inputs name several annotators, so that none is the author of the output."""
        names = set[str]()
        for file in (original.contents for original in self.draft.originals):
            if file.raters or file.seen is None or file.seen.any():
                names.update(file.raters.names if file.raters else [""])
        # Each install of a tool calls its only user 1, so files that disagree may share a name.
        # The files of a folder must all be treated alike, and that cannot be seen from one.
        parts = (part for part in self.draft.parts if len(part.files) > 1 and not part.name)
        disagree = any(len(x.is_settled) for part in parts for x in part.layers.values())
        whole = self.draft.whole
        names, disagrees = whole.tell("authors", names, or_)(), whole.has("disagree", disagree)
        return len(names) > 1 or (names != {""} and disagrees())

    def used_files(self) -> list[Traced]:
        """The exports that give a document or a pick."""
        return [own for own in self._traced.values() if own]

    def every_file(self) -> list[Traced]:
        """The exports, which all count as used from now on."""
        return list(filter(None, map(self.traced, self._files)))

    def traced(self, serial: int) -> Traced | None:
        if serial not in self._traced:
            original, file = self.draft.originals[serial], self._files[serial]
            can_be_read = isinstance(file, Documents) and original.source
            self._traced[serial] = (
                Traced(original, cast("Documents", file)) if can_be_read else None
            )
        return self._traced[serial]

    def in_lenders_order(self, documents: Sequence[Resolved]) -> list[tuple[int, Resolved | None]]:
        """The lender's records that stay, each with the document that it is to hold, if any.

        Of one annotator, the records that do not count stay too: a first attempt, say.
        """
        slots: dict[int, Resolved | None] = {}
        for own in documents:
            if own.file is self.lender and own.base:
                copies = [copy.record for copy in self.lender.copies[own.number]]
                if not self.is_merged:
                    slots |= dict.fromkeys(copies)
                slots[copies[0] if self.is_merged else own.base.record] = own
        return sorted(slots.items())

    def warn_of_lost_ratings(self, documents: Sequence[Resolved]) -> None:
        """For an output that shows a layer to be multi-label only by a document with several."""
        for layer in self.unshown_multi_label(documents):
            message = (
                f"{layer}: document is rated as having no label, which will read as no rating, "
                "since no document keeps several labels; score the output with --sets all"
            )
            for own in documents:
                if own.is_seen and all(pick.key.layer != layer for pick in own.picks):
                    own.warn(message, self._log)

    def unshown_multi_label(self, documents: Sequence[Resolved]) -> list[str]:
        exports = (file for file in self._files.values() if isinstance(file, Documents))
        layers = {name for file in exports for name in file.multi_label}
        shown = set[str]()
        for own in documents if layers else ():
            certain = [pick.key.layer for pick in own.picks if not pick.choice]
            shown |= {name for name in layers if certain.count(name) > 1}
        return sorted(layers - self.draft.whole.tell("several labels", shown, or_)())

    def _of_part(self, part: Part) -> list[Resolved]:
        lender = part.contents
        in_step = [lender, *(x for x in part.files[1:] if x.in_step and lender.in_step)]
        others = [x for x in part.files[1:] if not (x.in_step and lender.in_step)]
        is_seen = np.any([_seen(file) for file in in_step], axis=0).tolist()
        numbers = {file.serial: file.sentences.in_file().tolist() for file in in_step}
        found: dict[int, Resolved] = {}
        for n, text in enumerate(_texts(lender)):
            if part.written[n]:
                serial = next(serial for serial, own in numbers.items() if own[n] >= 0)
                saw = is_seen[n] or any(_has_seen(file, text) for file in others)
                name, number = lender.sentences.ids[n], numbers[serial][n]
                own = found[n] = Resolved(part, n, name, text, saw, self.traced(serial), number)
                if own.base and bare(own.base.text) == bare(text):
                    own.text = own.base.text
        for layer in part.layers:
            for sentence, pick in self._picks(part, layer):
                if pick is None:
                    message = f"{layer}: annotation does not lie within this text, and is left out"
                    found[sentence].warn(message, self._log)
                else:
                    found[sentence].picks.append(pick)
                    found[sentence].is_seen = True
        _find_offsets(list(found.values()))
        return list(found.values())

    def _picks(self, part: Part, name: str) -> Iterator[tuple[int, Pick | None]]:
        offers = self.draft.picked(part, name)
        items, known = offers.items, offers.items.alternatives
        choices, weights = known.choice.tolist(), known.weight.tolist()
        first = np.searchsorted(known.choice, known.choice).tolist()
        # Choices are numbered anew in each document.
        homes: dict[int, tuple[int, int, Key]] = {}
        sizes: dict[int, int] = {}
        filled = set[int]()

        def mark(alternative: int) -> Choice:
            number, rank = homes[choices[alternative]][1], alternative - first[alternative] + 1
            return Choice(f"{name} {number}", str(rank), weights[alternative])

        columns = (items.sentence, items.alternative, offers.file, offers.row)
        keys = keys_of(name, items, cast("Text", part.contents.text))
        for key, sentence, alternative, serial, row in zip(
            keys, *(own.tolist() for own in columns), strict=True
        ):
            if key is None:
                yield sentence, None
                continue
            if alternative != CERTAIN and choices[alternative] not in homes:
                sizes[sentence] = sizes.get(sentence, 0) + 1
                homes[choices[alternative]] = sentence, sizes[sentence], key
            filled.add(alternative)
            file = self.traced(serial)
            item = file.rows[name][row] if file else None
            label = file.spelled(item.label) if file and item else key.label
            if (item is None or item.entry is None) and key.ends:
                label = self._as_in_tags(serial, label)
            choice = None if alternative == CERTAIN else mark(alternative)
            yield sentence, Pick(key, label, choice, item, file)
        for alternative, number in enumerate(choices):
            if alternative not in filled and number in homes:
                sentence, _, key = homes[number]
                yield sentence, Pick(key._replace(label=""), "", mark(alternative))

    def _as_in_tags(self, serial: int, label: str) -> str:
        """Under `--ignore-case`, tags are decoded in lower case. The map or file spells them."""
        original = self.draft.originals[serial]
        if not original.options.ignore_case:
            return label
        self.draft.whole.need_at_once()
        if (serial, label) not in self._spellings:
            name = re.escape(label)
            tag = rf"(?i)(?<=\b[BIESLUM][-_]){name}\b|\b{name}(?=[-_][BIESLUM]\b)"
            text = original.data.decode()
            found = re.search(tag, text) or re.search(rf"(?i)\b{name}\b", text)
            self._spellings[serial, label] = found[0] if found else label
        return original.renaming.spelled(label.casefold(), self._spellings[serial, label])


def _texts(file: Contents) -> Sequence[str]:
    if isinstance(file, Documents):
        return file.passages.written
    text = cast("Text", file.text)
    tokens = [token if bare(token) else "_" for token in text.tokens.texts()]
    return [" ".join(tokens[start:end]) for start, end in pairwise(text.first_tokens.tolist())]


def _seen(file: Contents) -> Mask:
    if file.raters:
        return marked(len(file.sentences), file.raters.seen[1])
    return np.ones(len(file.sentences), dtype=bool) if file.seen is None else file.seen


def _has_seen(file: Contents, document: str) -> bool:
    """For a file that is aligned by its text alone."""
    text, wanted = cast("Text", file.text), bare(document)
    at = text.string.find(wanted) if wanted else -1
    return at >= 0 and bool(_seen(file)[text.sentence_at(ints([at]))[0]])


def _find_offsets(documents: Sequence[Resolved]) -> None:
    stretches = [{end: None for pick in own.picks for end in pick.key.ends} for own in documents]
    rows = [(n, *pair) for n, own in enumerate(stretches) for stretch in own for pair in stretch]
    if not rows:
        return
    passages, (document, start, end) = Passages([x.text for x in documents]), ints(rows).T
    before = passages.text.sentence_bounds[document]
    _, spans = passages.offsets(Spans(start + before, end + before))
    pairs = zip(spans.start.tolist(), spans.end.tolist(), strict=True)
    for own, wanted in zip(documents, stretches, strict=True):
        own.offsets = {stretch: [next(pairs) for _ in stretch] for stretch in wanted}
