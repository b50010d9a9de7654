"""Aligns files that have a text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from roughevalkit.annotations import Codes, Contents, Layer, Spans, Text
from roughevalkit.arrays import Mask
from roughevalkit.errors import InputError, OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote
from roughevalkit.scoring.align.aligned import Aligned, Voice
from roughevalkit.scoring.align.placement import Placement, place
from roughevalkit.scoring.align.words import WordNumbers


def align_texts(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, log: Log
) -> Aligned:
    if options.ignore:
        raise OptionError(
            f"--ignore drops columns of a table, and these are {refs[0].format} files"
        )
    files, names, lacked = _shared_layers([*refs, *hyps], log)
    files = _with_parts_in_order(files, log)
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
        _warn_of_lack(reference, placement.lacking, f"is not in {file.source}, and {fate}", log)
    left_out = np.logical_and.reduce([p.lacking for p in placements[len(refs) :]]) & skip
    hyp_weights, ref_weights = options.file_weights(len(hyps), len(refs))
    weights = (*ref_weights, *hyp_weights)
    longest = max(int(own.token_bounds[-1]) for own in texts) + 1
    astray = [longest * (1 + (number < len(refs))) for number in range(len(files))]
    words = WordNumbers(files, placements, astray) if reference.words else None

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
        reference.sentences, text, names, voices, lacked, words.extents if words else None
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


def _shared_layers(files: list[Contents], log: Log) -> tuple[list[Contents], list[str], list[str]]:
    """The files, the layers that all of them have, and those that some lack."""

    def in_all(layers: Sequence[Mapping[str, Layer]]) -> list[str]:
        return [name for name in layers[0] if all(name in other for other in layers)]

    if names := in_all([file.layers for file in files]):
        every = list({name: None for file in files for name in file.layers})
        for file in files:
            if lacked := [name for name in every if name not in file.layers]:
                log.warn(file.source, f"has no layer {listing(lacked)}, which is left out")
        return files, names, [name for name in every if name not in names]
    files = [replace(file, layers={**file.layers, **file.spare_layers}) for file in files]
    if names := in_all([file.layers for file in files]):
        return files, names, []
    odd = next((f for f in files if f.layers.keys().isdisjoint(files[0].layers)), files[-1])
    raise InputError(
        f"has the layer {listing(odd.layers)}, but {files[0].source} has "
        f"{listing(files[0].layers)}; give files with the same kind of tags",
        odd.source,
    )


def _with_parts_in_order(files: list[Contents], log: Log) -> list[Contents]:
    """CG lists the parts of a join from either end. An Apertium file shows which it is."""
    model = next((file for file in files if file.format == "apertium"), files[0])

    def shared(layers: Mapping[str, Layer]) -> int:
        pairs = ((x.label.values, layers[name].label.values) for name, x in model.layers.items())
        return sum(len(set(known).intersection(own)) for known, own in pairs)

    ordered = []
    for file in files:
        if (
            file.format == "cg3"
            and file.spare_layers
            and shared(file.spare_layers) > shared(file.layers)
        ):
            if model.format == "cg3":
                message = f"sub-readings seem to run the other way than in {model.source}"
                log.warn(file.source, f"{message}, and count as wrong; convert both files alike")
            else:
                log.warn(file.source, f"sub-readings are read bottom up, to fit {model.source}")
                layers = {
                    n: replace(x, label=Codes(x.label.codes, file.spare_layers[n].label.values))
                    for n, x in file.layers.items()
                }
                file = replace(file, layers=layers, spare_layers=file.layers)
        ordered.append(file)
    return ordered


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
