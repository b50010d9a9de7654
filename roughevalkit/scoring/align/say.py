"""Decides, for files with a text, which of them vote on each sentence of the reference."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from roughevalkit.annotations import Contents
from roughevalkit.annotations.placement import Placement
from roughevalkit.arrays import Mask
from roughevalkit.problems import Log


@dataclass(frozen=True, eq=False)
class Say:
    """Masks by sentence of the reference."""

    by_file: Sequence[Mask]
    """Whether the file votes there among those of its side."""
    covered: Mask
    """Whether some hypothesis has it."""
    scored: Mask


def who_has_a_say(
    files: Sequence[Contents], placements: Sequence[Placement], refs: int, skip: bool, log: Log
) -> Say:
    """The first `refs` files are references. `skip` leaves out what a hypothesis lacks."""
    reference, hyps = files[0], len(files) - refs

    def warn(wanted: Mask, message: str) -> None:
        reference.sentences.warn(np.flatnonzero(wanted), reference.source, message, log)

    has = [
        ~own.lacking & seen_sentences(file, own, reference)
        for file, own in zip(files, placements, strict=True)
    ]
    judged, covered = (reduce(np.logical_or, side) for side in (has[:refs], has[refs:]))
    warn(~judged, "document was annotated by nobody, and is left out")
    missed = "counts as missed (--missing skip leaves it out)"
    by_file, told = [], set[tuple[str, str]]()
    for number, (file, placement) in enumerate(zip(files, placements, strict=True)):
        if number < refs:
            lacking, fate, abstains = placement.lacking, "gets no vote from it", True
        elif file.annotator is not None and hyps > 1:
            # Annotators share the work, so only what all of them lack is missing.
            lacking, fate, abstains = ~covered, "is left out" if skip else missed, True
        else:
            fate = "is left out" if hyps == 1 else "gets no vote from it"
            lacking, fate, abstains = ~has[number], fate if skip else missed, skip
        if not file.is_absent and (file.annotator is None or (file.source, fate) not in told):
            told.add((file.source, fate))
            warn(lacking & judged, f"sentence is not in {file.source}, and {fate}")
        by_file.append(has[number] | (not abstains))
    return Say(by_file, covered, judged & (covered | (not skip)))


def seen_sentences(file: Contents, placement: Placement, reference: Contents) -> Mask:
    """By sentence of the reference, whether the file's annotator saw any of it."""
    if file.seen is None or file.text is None or reference.text is None:
        return np.ones(len(reference.sentences), dtype=bool)
    if file is reference or (file.in_step and reference.in_step):
        return file.seen
    seen = file.text.sentence_spans.take(file.seen)
    if not placement.is_identity:
        seen = placement.there.take(placement.own.touch(seen))
    return reference.text.sentence_spans.touch(seen)
