"""Aligns tables by their sentence ids."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import UNPLACED, Coder, Contents, Layer, Sentences, Spans
from roughevalkit.arrays import Ints, filled, joined, marked
from roughevalkit.errors import OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote
from roughevalkit.scoring.align.aligned import Aligned, Voice

_POSITIONS = {"start", "end"}


def align_tables(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, log: Log
) -> Aligned:
    files = [*refs, *hyps]
    sentences, numbers = _unite_sentences(files)
    columns = _shared_columns(files, options, log)
    present = [marked(len(sentences), own) for own in numbers]
    in_refs = np.logical_or.reduce(present[: len(refs)])
    in_hyps = np.logical_or.reduce(present[len(refs) :])
    if in_hyps.any() and in_refs.any() and not (in_hyps & in_refs).any():
        log.warn(hyps[0].source, f"has no sentence id in common with {refs[0].source}")
    scored = in_hyps if options.missing == "skip" else in_hyps | in_refs
    skipped = np.flatnonzero(~scored[: len(refs[0].sentences)])
    log.each(
        "warning",
        refs[0].source,
        "sentence with no row in the hypothesis is left out",
        refs[0].sentences.lines[skipped],
        lambda n: quote(sentences.name(int(skipped[n]))),
    )
    layers = [layer for file in files for layer in file.layers.values()]
    stride = max((int(x.spans[0].end.max(initial=0)) for x in layers), default=0) - UNPLACED
    names = list(dict.fromkeys(name for file in files for name in sorted(file.layers)))
    hyp_weights, ref_weights = options.file_weights(len(hyps), len(refs))
    for side, others in ((hyps, refs), (refs, hyps)):
        if any(file.layers for file in others) and (own := _layers(side) - _layers(others)):
            log.warn(side[0].source, f"only this side has the layer {listing(sorted(own))}")

    def voices(name: str) -> tuple[list[Voice], list[Voice]]:
        blank = next(file.layers[name] for file in files if name in file.layers).emptied()
        found = []
        for file, number, weight in zip(files, numbers, (*ref_weights, *hyp_weights), strict=True):
            layer = _move(file.layers.get(name, blank), number, stride, columns)
            found.append(Voice(file, layer.keep(scored[layer.sentence]), weight, Spans.nowhere(0)))
        return found[len(refs) :], found[: len(refs)]

    return Aligned(sentences, None, names, voices)


def _layers(files: Sequence[Contents]) -> set[str]:
    return {name for file in files for name in file.layers}


def _unite_sentences(files: Sequence[Contents]) -> tuple[Sentences, list[Ints]]:
    first = files[0].sentences
    if all(file.sentences.ids == first.ids for file in files[1:]):
        return first, [np.arange(len(first))] * len(files)
    coder = Coder()
    numbers = [coder.codes(file.sentences.ids) for file in files]
    return Sentences(
        list(coder), joined([first.lines, filled(len(coder) - len(first), 0)])
    ), numbers


def _shared_columns(files: Sequence[Contents], options: Options, log: Log) -> set[str]:
    """The optional columns that take part in matching."""
    own = {}
    for file in files:
        for layer in file.layers.values():
            own.setdefault(file, set(layer.attributes))
            if (layer.spans[0].start != UNPLACED).any():
                own[file] |= _POSITIONS
    ignored = set(options.ignore)
    if ignored & _POSITIONS:
        ignored |= _POSITIONS
    if unknown := ignored - _POSITIONS - set().union(*own.values()):
        raise OptionError(
            f"--ignore names {listing(sorted(unknown))}: no table has such an attribute"
        )
    shared = set.intersection(*own.values()) - ignored if own else set()
    for file, columns in own.items():
        if lonely := columns - shared - ignored:
            log.warn(file.source, f"column {listing(sorted(lonely))} is not in every file; ignored")
    return shared


def _move(layer: Layer, sentence_numbers: Ints, stride: int, columns: set[str]) -> Layer:
    """Lay the sentences end to end, so that items of different ones never overlap."""
    sentence = sentence_numbers[layer.sentence]
    origin = sentence * stride
    spans = Spans(origin, origin + 1)
    if columns >= _POSITIONS:
        origin = origin - UNPLACED
        spans = Spans(origin + layer.spans[0].start, origin + layer.spans[0].end)
    attributes = {name: column for name, column in layer.attributes.items() if name in columns}
    return replace(layer, sentence=sentence, spans=(spans,), attributes=attributes)
