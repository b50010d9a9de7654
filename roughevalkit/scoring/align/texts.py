"""Aligns files that have a text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from roughevalkit.annotations import Contents, Layer, Text
from roughevalkit.errors import OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.scoring.align.aligned import Aligned, Voice
from roughevalkit.scoring.align.placement import Placement, place


def align_texts(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, log: Log
) -> Aligned:
    if options.ignore:
        raise OptionError(
            f"--ignore drops columns of a table, and these are {refs[0].format} files"
        )
    reference, files = refs[0], [*refs, *hyps]
    texts = [cast("Text", file.text) for file in files]
    text = texts[0]
    placements = [place(f, own, reference, text, log) for f, own in zip(files, texts, strict=True)]
    skip = options.missing == "skip"
    for number, (file, placement) in enumerate(zip(files, placements, strict=True)):
        fate = "counts as missed (--missing skip leaves it out)"
        if number < len(refs) or skip:
            fate = (
                "is left out" if number >= len(refs) and len(hyps) == 1 else "gets no vote from it"
            )
        lacking = np.flatnonzero(placement.lacking)
        log.each(
            "warning",
            reference.source,
            f"sentence is not in {file.source}, and {fate}",
            reference.sentences.lines[lacking],
            lambda n, rows=lacking: quote(reference.sentences.name(int(rows[n]))),  # type: ignore[misc]
        )
    left_out = np.logical_and.reduce([p.lacking for p in placements[len(refs) :]]) & skip
    hyp_weights, ref_weights = options.file_weights(len(hyps), len(refs))
    weights = (*ref_weights, *hyp_weights)
    longest = max(int(own.token_bounds[-1]) for own in texts) + 1

    def voices(name: str) -> tuple[list[Voice], list[Voice]]:
        found = []
        for number, (file, placement) in enumerate(zip(files, placements, strict=True)):
            is_ref = number < len(refs)
            layer = file.layers[name]
            if number:
                layer = _move(layer, placement, text, astray=longest * (1 + is_ref))
            silent = text.sentence_spans.take(placement.lacking & (is_ref or skip))
            found.append(
                Voice(file, layer.keep(~left_out[layer.sentence]), weights[number], silent)
            )
        return found[len(refs) :], found[: len(refs)]

    return Aligned(reference.sentences, text, list(reference.layers), voices)


def _move(layer: Layer, placement: Placement, text: Text, astray: int) -> Layer:
    moved = [placement.move(spans, astray) for spans in layer.spans]
    position = moved[0][1]
    spans = tuple(spans for spans, _ in moved)
    layer = replace(layer, spans=spans, sentence=text.sentence_at(position))
    if placement.is_identity:
        return layer
    return layer.keep(position >= 0)
