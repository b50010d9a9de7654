"""Aligns the files of all batches, and gathers a panel for each block of each layer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roughevalkit.agreement.alignment import Meeting, meetings
from roughevalkit.agreement.annotators import Batch
from roughevalkit.agreement.blocks import blocks_of, seats_of
from roughevalkit.agreement.panel import Panel
from roughevalkit.annotations.listings import warn_of_repeats
from roughevalkit.arrays import Ints, count, filled, marked, number_rows
from roughevalkit.errors import InputError
from roughevalkit.formats.registry import format_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote


@dataclass(frozen=True, eq=False)
class Gathered:
    panels: dict[str, list[Panel]]
    offered: list[str]
    """All layers, wanted or not."""
    seen: Ints
    """By annotator, the number of documents that they saw."""
    documents: int
    shared: int
    """The number of documents that anyone saw, and that two or more did."""
    has_gaps: bool
    """Whether some file lacks the text of a sentence that another has."""


def gather(
    batches: Sequence[Batch],
    names: Sequence[str],
    wanted: Sequence[str],
    options: Options,
    log: Log,
    order: Sequence[int] | None = None,
) -> Gathered:
    """`names` are the annotators'. With no `wanted` layers, all are gathered.

    `order` is for a batch of portions; see `meetings`.
    """
    numbers = {name: number for number, name in enumerate(names)}
    panels: dict[str, list[Panel]] = {}
    offered: dict[str, None] = {}
    seen, documents, shared, has_gaps = filled(len(names), 0), 0, 0, False
    for batch in batches:
        own_log = Log()
        for file in batch.read:
            own_log.absorb(file.log)
        for file in batch.files if len(batch.files) > 1 else ():
            warn_of_repeats(file, own_log)
        met = meetings(batch.files, options, own_log, order) if batch.files else ()
        for number, meeting in enumerate(met):
            annotator, sentence = seats_of(meeting, numbers)
            has_gaps |= meeting.has_gaps
            if number and not len(sentence):
                # This file spells the text in its own way, but has no sentence to add.
                continue
            check_seen_once(meeting, annotator, sentence, names)
            viewers = count(sentence, 0)
            seen += count(annotator, len(names))
            documents, shared = (
                documents + int((viewers > 0).sum()),
                shared + int((viewers > 1).sum()),
            )
            for name in layers_of(meeting, own_log, wanted):
                offered[name] = None
                if name in wanted or not wanted:
                    for file in meeting.files:
                        file.log.on_comparing(name, own_log)
                    panels.setdefault(name, []).extend(
                        Panel(batch.name, name, block, len(names), options, own_log)
                        for block in blocks_of(meeting, name, numbers, options.absent)
                    )
        log.absorb(own_log)
    return Gathered(panels, list(offered), seen, documents, shared, has_gaps)


def layers_of(meeting: Meeting, log: Log, wanted: Sequence[str] = ()) -> list[str]:
    """An optional layer of the format takes two files, and its lack is told only if `wanted`."""
    files_with = Counter(name for file in meeting.files for name in file.layers)
    optional = format_named(meeting.files[0].format).optional_layers
    every = [name for name in files_with if name not in optional or files_with[name] > 1]
    for file in (file for file in meeting.files if file.text is not None):
        told = (name for name in every if name not in optional or name in wanted)
        if lacked := [name for name in told if name not in file.layers]:
            message = f"has no layer {listing(lacked)}, and so has no say there"
            log.warn(file.source, message, layers=lacked)
    return every


def check_seen_once(
    meeting: Meeting, annotator: Ints, sentence: Ints, names: Sequence[str]
) -> None:
    """Several exports may name one annotator, but not for one document."""
    if len(meeting.files) > 1:
        again = np.flatnonzero(~marked(len(sentence), number_rows(sentence, annotator)[1]))
        for seat in again[:1].tolist():
            name, document = names[annotator[seat]], meeting.sentences.name(int(sentence[seat]))
            sources = [file.source for file in meeting.files if file.annotator == name]
            raise InputError(
                f"annotator {quote(name)} has the document {quote(document)} in {sources[0]} too; "
                "name each file's annotator with NAME=PATH, or give one of the files",
                sources[-1],
            )
