"""Rewrites single units, so that they have just the picked readings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache

from roughevalkit.formats.cohorts.dialects import Listed, Written
from roughevalkit.formats.cohorts.labels import labels, renamed_tag
from roughevalkit.formats.cohorts.transcript import Transcript
from roughevalkit.formats.cohorts.units import Reading
from roughevalkit.formats.sentence_picks import Pick


class Editor:
    """Writes in the format of `first`, and with joins in its direction."""

    def __init__(self, first: Transcript, transcript: Callable[[int], Transcript]) -> None:
        self.first, self.dialect, self._transcript = first, first.dialect, transcript
        # A corpus repeats its units, so each is worked on once.
        self._label, self._cut = cache(self._label_of), cache(self._cut_up)
        self._edited, self._offered = cache(self._edit), cache(self._offer)

    def is_native(self, file: Transcript) -> bool:
        """Whether a file's units can be copied."""
        first = self.first
        return file.dialect.name == first.dialect.name and file.is_bottom_up == first.is_bottom_up

    def unit(self, file: Transcript, unit: int, picks: Sequence[Pick]) -> str:
        """A unit of some file with these readings, which may come from any file."""
        text = file.written(unit)
        offers = (self._transcript(pick.file) for pick in picks)
        found = ((x, x.written(x.unit_of(own.row))) for x, own in zip(offers, picks, strict=True))
        return self._edited(file, text, tuple(zip((x.label for x in picks), found, strict=True)))

    def under(self, form: str, picks: Sequence[Pick]) -> str:
        """A new unit, which is an unknown word if nothing is picked."""
        texts = [self.dialect.unknown(form)] * (not picks)
        for pick in picks:
            file = self._transcript(pick.file)
            texts.append(self._offered(pick.label, file, file.written(file.unit_of(pick.row))))
        return self._joined(self.dialect.head(form), [self.dialect.beside(x, None) for x in texts])

    def emptied(self, file: Transcript, unit: int, is_unknown: bool) -> str:
        """A unit without its readings."""
        head, listed = self._cut(file, file.written(unit))
        mark = [self.dialect.unknown(file.parsed(unit).form)] * is_unknown
        return self._joined(head, mark + [x.text if x.is_removed else x.notes for x in listed])

    def notes(self, file: Transcript, unit: int) -> str:
        """The lines of comments and of text inside a unit."""
        head, listed = self._cut(file, file.written(unit))
        inside = head[head.index("\n") :] if self.dialect.name == "cg3" and "\n" in head else ""
        return inside + "".join(own.notes for own in listed)

    def renamed(self, tag: str) -> str:
        options, renaming = self.first.options, self.first.renaming
        if tag in renaming:
            return renaming(tag)
        return renaming.spelled(renamed_tag(tag, options)) if f"<{tag}>" in renaming else tag

    def _label_of(self, reading: Reading) -> str:
        in_order = reading[::-1] if self.first.is_bottom_up else reading
        return labels([in_order], self.first.options)["reading"][0]

    def _cut_up(self, file: Transcript, text: str) -> Written:
        if self.is_native(file):
            return file.dialect.cut(text)
        turned = file.is_bottom_up != self.first.is_bottom_up
        return self.dialect.anew(file.dialect.parse(text), turned)

    def _joined(self, head: str, listed: Sequence[str]) -> str:
        if self.first.options.label_map:
            listed = [self.dialect.retagged(text, self.renamed) for text in listed]
        return self.dialect.join(head, listed)

    def _edit(
        self, file: Transcript, text: str, picks: tuple[tuple[str, tuple[Transcript, str]], ...]
    ) -> str:
        head, listed = self._cut(file, text)
        wanted = dict(picks)
        own = {self._label(one) for x in listed if not x.is_removed for one in x.readings}
        if own == wanted.keys():
            texts = [x.text for x in listed]
            same, renamed = self.dialect.join(head, texts), self._joined(head, texts)
            return text if renamed == same and self.is_native(file) else renamed
        texts, left = [], set(wanted)
        place, neighbour = 0, next((x.text for x in listed[:1] if not x.is_removed), None)
        for entry in listed:
            names = set(map(self._label, entry.readings))
            if entry.is_removed:
                # A reading that another file restores is no longer shown as removed.
                texts.append(entry.notes if names and names <= wanted.keys() - own else entry.text)
            elif names & left:
                texts += self._narrowed(entry, names & left)
                place, neighbour, left = len(texts), entry.text, left - names
            else:
                texts.append(entry.notes)
        gained = (self._offered(name, *wanted[name]) for name in wanted if name in left)
        texts[place:place] = [self.dialect.beside(new, neighbour) for new in gained]
        return self._joined(head, texts)

    def _offer(self, label: str, file: Transcript, text: str) -> str:
        """The reading with a label, as a unit of some file writes it."""
        live = (entry for entry in self._cut(file, text).listed if not entry.is_removed)
        entry = next(x for x in live if label in map(self._label, x.readings))
        return next(self._narrowed(entry, {label}))

    def _narrowed(self, entry: Listed, wanted: Set[str]) -> Iterator[str]:
        """A listed reading without the mapping tags that are not picked."""
        dialect = self.dialect
        kept = [reading for reading in entry.readings if self._label(reading) in wanted]
        if len(kept) == len(entry.readings):
            yield entry.text
            return
        tags = {tag for reading in kept for part in reading for tag in part.tags}
        text = dialect.retagged(entry.text, lambda x: "" if x[0] == "@" and x not in tags else x)
        if set(dialect.parse(dialect.join(dialect.head("x"), [text])).readings) == set(kept):
            yield text
        else:
            # The parts of a join combine their mapping tags in more ways than are picked.
            yield from (dialect.beside(dialect.spell(reading), entry.text) for reading in kept)
            yield entry.notes
