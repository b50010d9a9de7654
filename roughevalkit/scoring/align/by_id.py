"""Aligns files that have no text, by the ids of their sentences."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import (
    UNPLACED,
    Coder,
    Codes,
    Contents,
    FileLayer,
    Layer,
    Sentences,
    Spans,
)
from roughevalkit.arrays import Ints, filled, joined, marked
from roughevalkit.errors import OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote
from roughevalkit.scoring.align.aligned import Aligned

_POSITIONS = {"start", "end"}
_WHOLE_WITH_POINT = re.compile(r"(-?[0-9]+)[.,]0+")


def align_by_id(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, log: Log
) -> Aligned:
    files = [*refs, *hyps]
    sentences, numbers = _unite_sentences(files, log)
    columns = _shared_columns(files, options, log)
    spellings = {
        name: _attribute_spellings(name, files, len(refs), log)
        for name in sorted(columns - _POSITIONS)
    }
    present = [marked(len(sentences), own) for own in numbers]
    in_refs = np.logical_or.reduce(present[: len(refs)])
    in_hyps = np.logical_or.reduce(present[len(refs) :])
    if in_hyps.any() and in_refs.any() and not (in_hyps & in_refs).any():
        log.warn(hyps[0].source, f"has no sentence id in common with {refs[0].source}")
    scored = in_hyps if options.missing == "skip" else in_hyps | in_refs
    skipped = np.flatnonzero(~scored[: len(refs[0].sentences)])
    message = "sentence with no row in the hypothesis is left out"
    sentences.warn(skipped, refs[0].source, message, log)
    layers = [layer for file in files for layer in file.layers.values()]
    stride = max((int(x.spans[0].end.max(initial=0)) for x in layers), default=0) - UNPLACED
    names = list(dict.fromkeys(name for file in files for name in sorted(file.layers)))
    hyp_weights, ref_weights = options.file_weights(len(hyps), len(refs))
    for side, others in ((hyps, refs), (refs, hyps)):
        if any(file.layers for file in others) and (own := _layers(side) - _layers(others)):
            log.warn(side[0].source, f"only this side has the layer {listing(sorted(own))}")

    unseen = [Spans.nowhere(0)] * len(files)
    if options.missing == "skip":
        for position in range(len(refs), len(files)):
            absent = np.flatnonzero(scored & ~present[position])
            unseen[position] = Spans(absent * stride, (absent + 1) * stride)
            log.each(
                "warning",
                files[position].source,
                "sentence with no row here gets no vote from this file",
                filled(len(absent), 0),
                lambda n, rows=absent: quote(sentences.name(int(rows[n]))),  # type: ignore[misc]
            )
    weights = (*ref_weights, *hyp_weights)

    def file_layer(number: int, name: str) -> FileLayer:
        blank = next(file.layers[name] for file in files if name in file.layers).emptied()
        layer = files[number].layers.get(name, blank)
        layer = _move(layer, numbers[number], stride, columns >= _POSITIONS)
        layer = replace(layer, attributes=_attributes(layer, spellings))
        layer = layer.keep(scored[layer.sentence])
        return FileLayer(files[number], layer, weights[number], unseen[number])

    covered = in_hyps[: len(refs[0].sentences)]
    return Aligned(sentences, None, names, len(hyps), len(refs), file_layer, covered)


def _layers(files: Sequence[Contents]) -> set[str]:
    return {name for file in files for name in file.layers}


def _unite_sentences(files: Sequence[Contents], log: Log) -> tuple[Sentences, list[Ints]]:
    first = files[0].sentences
    if all(file.sentences.ids == first.ids for file in files[1:]):
        return first, [np.arange(len(first))] * len(files)
    coder = Coder()
    ids = [file.sentences.ids for file in files]
    if plain := _plain_spellings("sentence", files, ids, log):
        ids = [[plain.get(name, name) for name in own] for own in ids]
    numbers = [coder.codes(own) for own in ids]
    lines = joined([first.lines, filled(len(coder) - len(first), 0)])
    return Sentences(list(coder), lines), numbers


def _plain_spellings(
    column: str, files: Sequence[Contents], values: Sequence[Sequence[str]], log: Log
) -> dict[str, str]:
    """Where one file writes `3.0` for another's `3`, as pandas does in a column with a blank."""
    pointed = [
        {v: match[1] for v in own if v[-1:] == "0" and (match := _WHOLE_WITH_POINT.fullmatch(v))}
        for own in values
    ]
    if not any(pointed):
        return {}
    known = set().union(*values)
    plain = {old: new for own in pointed for old, new in own.items() if new in known}
    for own in values:
        # A file that has both spellings means two things by them.
        uses = Counter(plain.get(value, value) for value in own)
        plain = {old: new for old, new in plain.items() if uses[new] < 2}
    for file, found in zip(files, pointed, strict=True):
        for old in filter(plain.__contains__, found):
            message = f"{column} is read as the whole number that another file writes"
            log.warn(file.source, message, None, quote(old))
    return plain


def _attribute_spellings(
    name: str, files: Sequence[Contents], refs: int, log: Log
) -> dict[str, str]:
    values = [
        sorted({v for x in file.layers.values() if len(x) for v in x.attributes[name].used()})
        for file in files
    ]
    plain = _plain_spellings(name, files, values, log)
    ref, hyp = (
        {plain.get(value, value) for own in side for value in own}
        for side in (values[:refs], values[refs:])
    )
    if hyp and ref and hyp.isdisjoint(ref):
        log.warn(
            files[refs].source,
            f"column {quote(name)} has no value in common with the reference, so nothing matches; "
            "--ignore drops it",
        )
    return plain


def _shared_columns(files: Sequence[Contents], options: Options, log: Log) -> set[str]:
    """The optional columns that take part in matching."""
    own: dict[Contents, set[str]] = {}
    for file in files:
        # A file with no item, such as one that a folder lacks, says nothing about columns.
        for layer in filter(len, file.layers.values()):
            own.setdefault(file, set(layer.attributes))
            if layer.has_positions:
                own[file] |= _POSITIONS
    ignored = set(options.ignore)
    if ignored & _POSITIONS:
        ignored |= _POSITIONS
    unknown = ignored - _POSITIONS - set().union(*own.values())
    if unknown and len(own) == len(set(files)):
        raise OptionError(
            f"--ignore names {listing(sorted(unknown))}: no file has such an attribute"
        )
    shared = set.intersection(*own.values()) - ignored if own else set()
    for file, columns in own.items():
        if lonely := columns - shared - ignored:
            log.warn(file.source, f"column {listing(sorted(lonely))} is not in every file; ignored")
    return shared


def _move(layer: Layer, sentence_numbers: Ints, stride: int, placed: bool) -> Layer:
    """Lay the sentences end to end, so that items of different ones never overlap."""
    is_same = np.array_equal(sentence_numbers, np.arange(len(sentence_numbers)))
    sentence = layer.sentence if is_same else sentence_numbers[layer.sentence]
    start = sentence * stride
    if placed:
        start -= UNPLACED
        end = start + layer.spans[0].end
        start += layer.spans[0].start
    spans = Spans(start, end if placed else start + 1)
    return replace(layer, sentence=sentence, spans=(spans,))


def _attributes(layer: Layer, spellings: dict[str, dict[str, str]]) -> dict[str, Codes]:
    """The shared columns alone, each under its plain spellings."""

    def column(name: str, plain: dict[str, str]) -> Codes:
        own = layer.attributes[name] if len(layer) else Codes.of([])
        return own.map(lambda value: plain.get(value, value)) if plain else own

    return {name: column(name, plain) for name, plain in spellings.items()}
