"""Measures the agreement of annotators whose files have been read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.agreement.alignment import Meeting, meetings
from roughevalkit.agreement.annotators import Batch, annotators_of
from roughevalkit.agreement.blocks import blocks_of, seats_of
from roughevalkit.agreement.chance.numeric import NUMERIC_LEVELS
from roughevalkit.agreement.disputes import Disputes
from roughevalkit.agreement.lookalikes import warn_of_equal_numbers, warn_of_parting_columns
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.agreement.summary import layer_agreement
from roughevalkit.annotations.listings import warn_of_repeats
from roughevalkit.arrays import Ints, count, filled, marked, number_rows
from roughevalkit.errors import InputError, OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote
from roughevalkit.scoring.inputs_read import InputRead, add_up_inputs
from roughevalkit.scoring.summary import unused_map_warnings


def measure_agreement(
    batches: Sequence[Batch],
    wanted: Sequence[str],
    options: Options,
    settings: AgreementSettings,
    signature: str,
    log: Log,
) -> AgreementResult:
    names = annotators_of(batches)
    numbers = {name: number for number, name in enumerate(names)}
    panels: dict[str, list[Panel]] = {}
    offered: dict[str, None] = {}
    seen, documents, shared = filled(len(names), 0), 0, 0
    for batch in batches:
        own_log = Log()
        for file in batch.read:
            own_log.absorb(file.log)
        for file in batch.files if len(batch.files) > 1 else ():
            warn_of_repeats(file, own_log)
        for meeting in meetings(batch.files, options, own_log) if batch.files else ():
            annotator, sentence = seats_of(meeting, numbers)
            _check_seen_once(meeting, annotator, sentence, names)
            viewers = count(sentence, 0)
            seen += count(annotator, len(names))
            documents, shared = (
                documents + int((viewers > 0).sum()),
                shared + int((viewers > 1).sum()),
            )
            for name in _layers_of(meeting, own_log):
                offered[name] = None
                if name in wanted or not wanted:
                    panels.setdefault(name, []).extend(
                        Panel(batch.name, name, block, len(names), options, own_log)
                        for block in blocks_of(meeting, name, numbers, options.absent)
                    )
        log.absorb(own_log)
    files = [file for batch in batches for file in batch.read]
    source = files[0].folder or files[0].source
    if not shared:
        raise InputError(
            "no document or sentence was seen by two annotators, so there is nothing to compare; "
            "check that their files have the same names, ids or texts",
            source,
        )
    if unknown := [name for name in wanted if name not in panels]:
        raise OptionError(
            f"no layer {listing(unknown)} to compare; there are {listing(offered, 20) or 'none'}"
        )
    _warn_of_unused_settings(panels, settings, source, log)
    warn_of_parting_columns(panels, source, log)
    if settings.level in NUMERIC_LEVELS:
        warn_of_equal_numbers(panels, source, log)
    layers = {name: layer_agreement(own, names, settings) for name, own in panels.items()}
    inputs = (
        [InputRead.of("annotator", replace(x, annotator=None), {}, None) for x in batch.read]
        for batch in batches
    )
    unused = frozenset.intersection(*(file.unused_entries for file in files))
    return AgreementResult(
        signature=signature,
        settings=settings,
        warnings=(*log.warnings(wanted), *unused_map_warnings(unused)),
        inputs=tuple(add_up_inputs(inputs, documents)),
        annotators=tuple(names),
        documents=documents,
        coverage=dict(zip(names, (seen / documents).tolist(), strict=True)),
        layers=layers,
        _disputes=Disputes(panels, names),
    )


def _layers_of(meeting: Meeting, log: Log) -> list[str]:
    every = list({name: None for file in meeting.files for name in file.layers})
    for file in (file for file in meeting.files if file.text is not None):
        if lacked := [name for name in every if name not in file.layers]:
            message = f"has no layer {listing(lacked)}, and so has no say there"
            log.warn(file.source, message, layers=lacked)
    return every


def _check_seen_once(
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


def _warn_of_unused_settings(
    panels: Mapping[str, Sequence[Panel]], settings: AgreementSettings, source: str, log: Log
) -> None:
    if settings.level != "nominal" and not any(x.rates for own in panels.values() for x in own):
        log.warn(source, f"--level {settings.level} is for alpha, which no layer here has")
