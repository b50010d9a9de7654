"""The regions on which annotators differ, put in words."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from roughevalkit.agreement.figures import Dispute, Reading
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.votes import Votes
from roughevalkit.annotations import Spans
from roughevalkit.arrays import (
    Index,
    Ints,
    add_up_steadily,
    filled,
    ints,
    largest,
    number_rows,
    number_sequences,
    owners,
    smallest,
)
from roughevalkit.errors import OptionError
from roughevalkit.explanations.passages import Mark, Passage
from roughevalkit.problems import listing


class Disputes:
    """Finds a layer's disputes when they are first asked for, and words only those wanted."""

    def __init__(self, panels: Mapping[str, Sequence[Panel]], names: Sequence[str]) -> None:
        self._panels, self._names = panels, names
        self._found: dict[str, list[_Regions]] = {}

    def __call__(self, layer: str, most: int | None) -> tuple[list[Dispute], int]:
        """The `most` most evenly split, and the number of all."""
        if layer not in self._panels:
            raise OptionError(f"layer is {layer!r}; there are {listing(self._panels, 20)}")
        if most is not None and (not isinstance(most, int) or most < 0):
            raise OptionError(f"most is {most!r}; give the number of disputes wanted")
        if layer not in self._found:
            self._found[layer] = [_Regions(panel, self._names) for panel in self._panels[layer]]
        parts = self._found[layer]
        part = owners(ints([len(own.disputed) for own in parts]))
        region = np.concatenate([own.disputed for own in parts])
        chosen = np.argsort(np.concatenate([own.lead for own in parts]), kind="stable")[:most]
        worded = {
            n: parts[n].worded(region[chosen[part[chosen] == n]])
            for n in set(part[chosen].tolist())
        }
        return [next(worded[n])[0] for n in part[chosen].tolist()], len(region)


def disputes_with_items(
    panel: Panel, names: Sequence[str]
) -> Iterator[tuple[Dispute, Sequence[Ints]]]:
    """Every dispute of a panel, and the panel's items in each of its readings."""
    regions = _Regions(panel, names)
    return regions.worded(regions.disputed)


class _Regions:
    """A reading is one of the different things that are said in a region."""

    def __init__(self, panel: Panel, names: Sequence[str]) -> None:
        self._panel, self._names = panel, names
        seats = np.flatnonzero(panel.viewers[panel.seat_sentence] > 1)
        votes = Votes.of(panel, filled(len(seats), 0), seats)
        ballots, said, regions = votes.ballots, votes.said.item, votes.ballots.choices
        _, distinct = number_rows(ballots.alternative, said[ballots.item])
        self._item, way = said[ballots.item[distinct]], ballots.alternative[distinct]
        self._items = Index(way, len(ballots.choice))
        content, _ = number_sequences(self._item, self._items.sizes)
        reading, self._way = number_rows(ballots.choice, content)
        region = ballots.choice[self._way]
        self._share = add_up_steadily(reading, ballots.chances(), len(region))
        self._voter, self._voters = votes.voter, Index(reading, len(region))
        self._readings = Index(region, regions)
        self.disputed = np.flatnonzero(self._readings.sizes > 1)
        self.lead = np.round(largest(region, self._share, regions)[self.disputed], 12)
        """By dispute, the share of its heaviest reading."""
        sentence = panel.sentences.before + panel.items.sentence[said]
        self._sentence = smallest(votes.region, sentence, regions)
        extent = self._characters.take(said)
        self._extent = Spans(
            smallest(votes.region, extent.start, regions),
            largest(votes.region, extent.end, regions),
        )

    @cached_property
    def _characters(self) -> Spans:
        """By item, where it stands in the meeting's text."""
        return self._panel.meeting.files[0].characters(self._panel.items, self._panel.extent)

    @cached_property
    def _repeated_names(self) -> set[str]:
        return {name for name, n in Counter(self._panel.meeting.sentences.ids).items() if n > 1}

    def worded(self, regions: Ints) -> Iterator[tuple[Dispute, Sequence[Ints]]]:
        panel, sentences = self._panel, self._panel.meeting.sentences
        _, rows = self._items.join(self._way[self._readings.join(regions)[1]])
        words = self._words(np.unique(self._item[rows]))
        for region in regions.tolist():
            sentence, start, end = (
                int(x[region]) for x in (self._sentence, self._extent.start, self._extent.end)
            )
            name, passage = sentences.name(sentence), None
            if panel.text is not None:
                passage = Passage.around(panel.text, start, end)
            found = [(self._reading(n, words, passage), n) for n in self._readings.rows_of(region)]
            found.sort(key=lambda own: (-round(own[0].share, 12), own[0].text))
            readings = [reading for reading, _ in found]
            dispute = Dispute(
                self._id(sentence, start, end, readings),
                panel.name,
                panel.batch,
                name,
                passage.text if passage else "",
                *(passage.find(start, end) if passage and panel.rates != "document" else (-1, -1)),
                tuple(readings),
            )
            yield dispute, [self._items_of(number) for _, number in found]

    def _items_of(self, reading: int) -> Ints:
        return self._item[self._items.rows_of(self._way[reading])]

    def _id(self, sentence: int, start: int, end: int, readings: Sequence[Reading]) -> str:
        """Made of where the dispute is, so that it outlives changes elsewhere."""
        panel, sentences = self._panel, self._panel.meeting.sentences
        where: object = (
            sorted(reading.text for reading in readings) if panel.rates != "document" else ""
        )
        if panel.text is not None:
            opens, closes = panel.text.sentence_bounds[sentence : sentence + 2].tolist()
            # The words of one token have the same characters, and so differ by their readings.
            is_shared = panel.items.rules.by_word
            where = (
                start - opens,
                end - opens,
                panel.text.string[opens : min(closes, opens + 80)],
                is_shared and where,
            )
        name = sentences.ids[sentence]
        key = (
            panel.name,
            panel.batch,
            name,
            sentences.earlier + sentence if not name or name in self._repeated_names else "",
            where,
        )
        # A letter first, so that no spreadsheet takes it for a number.
        return "d" + hashlib.sha256(repr(key).encode(errors="replace")).hexdigest()[:11]

    def _reading(self, reading: int, words: Mapping[int, str], passage: Passage | None) -> Reading:
        panel, items = self._panel, self._items_of(reading).tolist()
        marks = []
        for item in items:
            where = int(self._characters.start[item]), int(self._characters.end[item])
            found = passage.find(*where) if passage and panel.rates != "document" else (-1, -1)
            marks.append(Mark(panel.items.label[item], *found))
        voters = sorted(set(self._voter[self._voters.rows_of(reading)].tolist()))
        return Reading(
            "; ".join(words[item] for item in items) or "(nothing)",
            tuple(self._names[voter] for voter in voters),
            float(self._share[reading]),
            tuple(marks),
        )

    def _words(self, items: Ints) -> dict[int, str]:
        """Each item as a file that has it writes it."""
        from roughevalkit.annotations.frames import describe
        from roughevalkit.explanations.wording import words_of

        panel, found = self._panel, dict[int, str]()
        file, row = panel.sources(items)
        for number in np.unique(file).tolist():
            contents = panel.meeting.files[number]
            frame = describe(contents, panel.name, row[file == number])
            frame = frame.drop(columns=["annotator"] * bool(contents.raters), errors="ignore")
            if panel.rates == "document":
                frame = frame.assign(words="") if contents.text else frame
            said = zip(frame["label"], words_of(frame, contents.text is not None), strict=True)
            texts = [f"{label} [{words}]".strip() if words else label for label, words in said]
            found |= dict(zip(items[file == number].tolist(), texts, strict=True))
        return found
