"""Aligns the files of a batch to the first, and makes the picks of each part."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from roughevalkit.agreement.alignment import Meeting, meetings_in_order
from roughevalkit.agreement.annotators import Batch
from roughevalkit.agreement.blocks import seats_of
from roughevalkit.agreement.gathering import check_seen_once, layers_of
from roughevalkit.annotations import CERTAIN
from roughevalkit.annotations.listings import warn_of_repeats
from roughevalkit.arrays import Ints, Mask, changes, count, largest, smallest
from roughevalkit.errors import OptionError
from roughevalkit.formats.draft import Offers, Part
from roughevalkit.formats.registry import format_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote
from roughevalkit.resolving.overrides import Override
from roughevalkit.resolving.result import Settled
from roughevalkit.resolving.settings import ResolveSettings
from roughevalkit.resolving.shelf import Shelf
from roughevalkit.resolving.vote import LayerVote, Voters
from roughevalkit.scoring.compete import compete

_MOST_VOTES, _ROUNDING = 12, 0.005
"""A share this near to a fraction of so few votes is probably that fraction, rounded."""


@dataclass(eq=False)
class Picker:
    shelf: Shelf
    voters: Voters
    overrides: Mapping[str, Override]
    settings: ResolveSettings
    options: Options
    output_format: str
    counts: dict[str, Settled] = field(default_factory=dict)

    def parts(self, batch: Batch, log: Log) -> Iterator[Part]:
        files = sorted(batch.files, key=lambda file: self.shelf.places[file.serial])
        if self.options.compete:
            files = [own for file in files for own in file.by_annotator()]
        files = compete(files, [], self.options.compete, log)
        for file in files if len(files) > 1 else ():
            warn_of_repeats(file, log)
        # These are about a hypothesis and a reference, which a vote does not have.
        options = replace(self.options, alt_weights=(), missing="count", punctuation="count")
        for number, meeting in enumerate(meetings_in_order(files, options, log)):
            check_seen_once(
                meeting, *seats_of(meeting, self.voters.numbers), list(self.voters.numbers)
            )
            written = meeting.saw[0] if number else np.ones(len(meeting.sentences), dtype=bool)
            if written.any() or not number:
                part = self._part(batch.name, meeting, written, log)
                if number:
                    message = f"sentence is not in {files[0].source}, and is added at the end"
                    _warn(part, written, message, log)
                yield part

    def _part(self, name: str, meeting: Meeting, written: Mask, log: Log) -> Part:
        lender = replace(meeting.files[0], sentences=meeting.sentences)
        rules, layers = format_named(lender.format), dict[str, Offers]()
        needed = rules.written_layers
        shown = (*needed, *self.overrides, *rules.mending_layers)
        own = {x: meeting.layer(0, x) for x in lender.layers if x in shown or not needed}
        part = Part(name, lender, meeting.files, written, layers, own)
        for layer in layers_of(meeting, log):
            if layer in (*needed, *self.overrides, self.settings.layer) or not needed:
                layers[layer] = self._offers(part, meeting, layer, log)
        return part

    def _offers(self, part: Part, meeting: Meeting, layer: str, log: Log) -> Offers:
        vote = LayerVote(meeting, layer, part.written)
        ballots = vote.ballots(self.voters, self.options, log)
        override = self.overrides.get(layer) or Override.concat([])
        needed = format_named(part.contents.format).written_layers
        # Of a layer that follows from others, only the settled picks count.
        is_written = layer in needed or not needed
        decide_at = self.settings.decide_at if is_written else None
        offers, is_tie = vote.offers(ballots, override, decide_at, self.shelf)
        is_tie &= is_written or layer == self.settings.layer
        offers = self._within_the_format(part, layer, offers, log)
        who = "the first file" if len(self.voters.numbers) > 1 else "the first that is read"
        first, *others = self.shelf.originals
        if first.contents.raters and not others and len(self.voters.numbers) > 1:
            who = "the annotator whose name comes first"
        _warn_of_choices(part, offers, is_tie, f"{layer}: tie goes to {who}", log)
        self._warn_of_repeats(part, layer, offers, log)
        _warn_of_near_misses(part, layer, offers, decide_at, log)
        by_hand = offers.is_settled & self.settings.has_decisions
        left_open = offers.is_open & ~by_hand
        counts = Settled(
            choices=len(is_tie),
            ties=int(is_tie.sum()),
            picked=int((~by_hand & ~left_open).sum()),
            decided=int(by_hand.sum()),
            open=int(left_open.sum()),
        )
        self.counts[layer] = self.counts.get(layer, Settled()) + counts
        return offers

    def _warn_of_repeats(self, part: Part, layer: str, offers: Offers, log: Log) -> None:
        name, size = self.output_format, len(part.written)
        written = offers.picked(format_named(name).keeps_repeats(name, layer)).items
        picked = offers.kept_items().items.sentence
        message = f"{layer}: an item that two picks give is written once, but `score` counts both"
        _warn(part, count(picked, size) > count(written.sentence, size), message, log)

    def _within_the_format(self, part: Part, layer: str, offers: Offers, log: Log) -> Offers:
        """What stays open must be something that the output can say."""
        name, choice = self.output_format, offers.items.alternatives.choice
        held = format_named(name).marks_held(name, layer)
        if held == "choices":
            message = f"{layer}: choice stays open without its weights, which {name} cannot hold"
            _warn_of_choices(part, offers, offers.is_open, message, log)
        if held != "nothing" or not offers.is_open.any():
            return offers
        if len(sentences := _sentences_of(offers, offers.is_open & offers.is_settled)):
            where = listing(dict.fromkeys(map(part.contents.sentences.name, sentences.tolist())))
            raise OptionError(
                f"a decision keeps several alternatives (in {where}), but {name} holds no choices "
                f"in the layer {quote(layer)}; decide for one, or "
                f"{other_outputs(part.contents.format)}"
            )
        message = f"{layer}: {name} holds no choices here, so the heaviest alternative is taken"
        _warn_of_choices(part, offers, offers.is_open, message, log)
        return replace(offers, kept=np.where(offers.is_open[choice], changes(choice), offers.kept))


def other_outputs(own_format: str) -> str:
    """The way to a format that holds choices."""
    is_export = format_named(own_format).family == "documents"
    return f"end the name after -o in {'.jsonl or .csv' if is_export else '.csv'}"


def _warn_of_near_misses(
    part: Part, layer: str, offers: Offers, decide_at: float | None, log: Log
) -> None:
    """Whoever writes 0.67 for two votes of three has asked for a little more than that."""
    if decide_at is None or decide_at == 1 or not offers.is_open.any():
        return
    meant = Fraction(float(decide_at)).limit_denominator(_MOST_VOTES)
    known = offers.items.alternatives
    heaviest = largest(known.choice, known.weight, known.choices)
    is_missed = offers.is_open & ~offers.is_settled & np.isclose(heaviest, float(meant))
    message = (
        f"{layer}: choice stays open, as its share of {meant} is just under {decide_at}; "
        f"--decide-at {meant} settles it"
    )
    if float(decide_at) - meant < _ROUNDING:
        _warn_of_choices(part, offers, is_missed, message, log)


def _warn(part: Part, wanted: Mask, message: str, log: Log) -> None:
    part.contents.sentences.warn(np.flatnonzero(wanted), part.contents.source, message, log)


def _warn_of_choices(part: Part, offers: Offers, wanted: Mask, message: str, log: Log) -> None:
    if wanted.any():
        sentences = _sentences_of(offers, wanted)
        part.contents.sentences.warn(sentences, part.contents.source, message, log)


def _sentences_of(offers: Offers, wanted: Mask) -> Ints:
    """The sentence of each wanted choice."""
    items = offers.items.take(offers.items.alternative != CERTAIN)
    choice = items.alternatives.choice[items.alternative]
    return smallest(choice, items.sentence, len(wanted))[wanted]
