"""Aligns files that have a text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from roughevalkit.annotations import Contents, Layer, Spans, Text
from roughevalkit.arrays import Mask
from roughevalkit.errors import OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.scoring.align.aligned import Aligned, Voice
from roughevalkit.scoring.align.layer_sets import shared_layers, with_parts_in_order
from roughevalkit.scoring.align.placement import Placement, place
from roughevalkit.scoring.align.words import WordNumbers


def align_texts(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, log: Log
) -> Aligned:
    if options.ignore:
        raise OptionError(
            f"--ignore drops columns of a table, and these are {refs[0].format} files"
        )
    files, names, lacked = shared_layers([*refs, *hyps], log)
    files = with_parts_in_order(files, log)
    reference = files[0]
    texts = [cast("Text", file.text) for file in files]
    text = texts[0]
    placements = [place(f, own, reference, text, log) for f, own in zip(files, texts, strict=True)]
    skip = options.missing == "skip"
    for number, (file, placement) in enumerate(zip(files, placements, strict=True)):
        fate = "counts as missed (--missing skip leaves it out)"
        if number < len(refs) or skip:
            alone = number >= len(refs) and len(hyps) == 1
            fate = "is left out" if alone else "gets no vote from it"
        if not file.is_absent:
            _warn_of_lack(reference, placement.lacking, f"is not in {file.source}, and {fate}", log)
    unheard_of = np.logical_and.reduce([p.lacking for p in placements[len(refs) :]])
    left_out = unheard_of & skip
    hyp_weights, ref_weights = options.file_weights(len(hyps), len(refs))
    weights = (*ref_weights, *hyp_weights)
    longest = max(int(own.token_bounds[-1]) for own in texts) + 1
    astray = [longest * (1 + (number < len(refs))) for number in range(len(files))]
    words = WordNumbers(files, placements, astray) if reference.words else None
    for file, sentences in zip(refs, words.stray_sentences if words else (), strict=False):
        log.each(
            "warning",
            file.source,
            "word is not in the first analysis of the main reference, to which all files are "
            "aligned; it matches only a word that is cut in the very same way",
            file.sentences.lines[sentences],
        )

    def voice(number: int, name: str) -> Voice:
        file, placement, is_ref = files[number], placements[number], number < len(refs)
        layer = file.layers[name]
        unheard = placement.lacking & (is_ref or skip)
        if words and layer.by_word:
            layer, silent = words.move(number, layer), words.of_sentences(unheard)
        else:
            layer = _move(layer, placement, text, astray[number]) if number else layer
            silent = text.sentence_spans.take(unheard)
        if reference.unknown is not None:
            layer = layer.keep(~_lies_in(layer.spans[0], reference.unknown))
            if is_ref and file.unknown is not None:
                silent = Spans.concat([silent, placement.move(file.unknown, astray[number])[0]])
        if left_out.any():
            layer = layer.keep(~left_out[layer.sentence])
        return Voice(file, layer, weights[number], silent)

    def voices(name: str) -> tuple[list[Voice], list[Voice]]:
        found = [voice(number, name) for number in range(len(files))]
        return found[len(refs) :], found[: len(refs)]

    return Aligned(
        reference.sentences,
        text,
        names,
        voices,
        ~unheard_of,
        lacked,
        words.extents if words else None,
    )


def _warn_of_lack(reference: Contents, lacking: Mask, fate: str, log: Log) -> None:
    rows = np.flatnonzero(lacking)
    log.each(
        "warning",
        reference.source,
        f"sentence {fate}",
        reference.sentences.lines[rows],
        lambda n: quote(reference.sentences.name(int(rows[n]))),
    )


def _move(layer: Layer, placement: Placement, text: Text, astray: int) -> Layer:
    moved = [placement.move(spans, astray) for spans in layer.spans]
    position = moved[0][1]
    spans = tuple(spans for spans, _ in moved)
    layer = replace(layer, spans=spans, sentence=text.sentence_at(position))
    if placement.is_identity:
        return layer
    return layer.keep(position >= 0)


def _lies_in(spans: Spans, stretches: Spans) -> Mask:
    """Whether each span has nothing outside the stretches, which are in order and apart."""
    end = max(int(spans.end.max(initial=0)), int(stretches.end.max(initial=0)))
    gaps = Spans(np.append(0, stretches.end), np.append(stretches.start, end))
    return ~spans.touch(gaps.take(gaps.start < gaps.end))
