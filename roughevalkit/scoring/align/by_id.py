"""Aligns files that have no text, by the ids of their sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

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
from roughevalkit.arrays import Ints, Mask, filled, joined, marked
from roughevalkit.errors import OptionError
from roughevalkit.files.numbers import WHOLE_WITH_POINT
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote
from roughevalkit.scoring.align.aligned import Aligned
from roughevalkit.scoring.align.unpaired_ids import SideIds, UnpairedIds, warn_of_alike_ids

_POSITIONS = {"start", "end"}


def align_by_id(
    hyps: Sequence[Contents], refs: Sequence[Contents], options: Options, log: Log
) -> Aligned:
    files = [*refs, *hyps]
    known, ref_numbers = reference_sentences(refs, log)
    sentences, numbers = _unite([refs[0], *hyps], [known, *(x.sentences for x in hyps)], log)
    numbers = ref_numbers + numbers[1:]
    columns, is_guess = _shared_columns(files, options, log)
    spellings = {
        name: _attribute_spellings(name, files, len(refs), log)
        for name in sorted(columns - _POSITIONS)
    }
    present = [
        marked(len(sentences), own if file.seen is None else own[file.seen])
        for file, own in zip(files, numbers, strict=True)
    ]
    in_refs, in_hyps = _in_any(present[: len(refs)]), _in_any(present[len(refs) :])
    unrated = np.flatnonzero(~in_refs[: len(known)])
    sentences.warn(unrated, refs[0].source, "sentence that no annotator saw is left out", log)
    scored = in_hyps.copy() if options.missing == "skip" else in_hyps | in_refs
    scored[unrated] = False
    message = "sentence with no row in the hypothesis is left out"
    sentences.warn(np.flatnonzero(in_refs & ~scored), refs[0].source, message, log)
    layers = [layer for file in files for layer in file.layers.values()]
    stride = max((int(x.spans[0].end.max(initial=0)) for x in layers), default=0) - UNPLACED
    names = list(dict.fromkeys(name for file in files for name in sorted(file.layers)))
    hyp_weights, ref_weights = options.file_weights(len(hyps), len(refs))
    for side, others in ((hyps, refs), (refs, hyps)):
        if any(file.layers for file in others) and (own := _layers(side) - _layers(others)):
            message = f"only this side has the layer {listing(sorted(own))}"
            log.warn(side[0].source, message, layers=sorted(own))

    absent = _absent(refs, options)
    has_say = [
        *_annotators_say(refs, present, scored & in_refs, sentences, options, log),
        *_hypotheses_say(hyps, present[len(refs) :], scored, sentences, options, log),
    ]
    unseen = [_stretches(scored & ~own, stride) for own in has_say]
    layout = (
        {"matched_on": " + ".join(["label", *sorted(columns, key=_start_first)])}
        if is_guess
        else {}
    )
    layouts = dict.fromkeys(range(len(files)), layout)
    if len(refs) > 1 and not options.absent:
        guessed = (number for number, file in enumerate(refs) if not _tells_unseen(file))
        layouts |= dict.fromkeys(guessed, layout | {"absent": absent})
    weights = (*ref_weights, *hyp_weights)

    def file_layer(number: int, name: str) -> FileLayer:
        layer = files[number].layers.get(name)
        if layer is None:
            layer = next(file.layers[name] for file in files if name in file.layers).emptied()
        layer = _move(layer, numbers[number], stride, columns >= _POSITIONS)
        layer = replace(layer, attributes=_attributes(layer, spellings))
        layer = layer.keep(scored[layer.sentence])
        return FileLayer(files[number], layer, weights[number], unseen[number])

    return Aligned(
        sentences,
        None,
        names,
        len(hyps),
        len(refs),
        file_layer,
        in_hyps[: len(known)],
        scored=scored,
        has_say=has_say,
        layouts=layouts,
        unpaired=_check_ids(hyps, refs, present, scored, sentences, log),
        stride=stride,
    )


def _in_any(present: Sequence[Mask]) -> Mask:
    return reduce(np.logical_or, present)


def _stretches(sentences: Mask, stride: int) -> Spans:
    """One span for each run of sentences, since a crowd worker has not seen most of them."""
    edges = np.flatnonzero(np.diff(sentences, prepend=False, append=False)) * stride
    return Spans(edges[::2], edges[1::2])


def _absent(side: Sequence[Contents], options: Options) -> str:
    """What it means that an annotator's table has no row for a sentence."""
    return options.absent or ("nothing" if _is_placed(side) else "unseen")


def _tells_unseen(file: Contents) -> bool:
    """An export tells "not seen" from "nothing to mark". A table does not."""
    return file.seen is not None and not file.seen_by_rows


def _is_placed(files: Sequence[Contents]) -> bool:
    return any(file.placed_layers() for file in files)


def _start_first(column: str) -> tuple[bool, bool, str]:
    return column != "start", column != "end", column


def _annotators_say(
    side: Sequence[Contents],
    present: Sequence[Mask],
    annotated: Mask,
    sentences: Sentences,
    options: Options,
    log: Log,
) -> Iterator[Mask]:
    """By annotator, the sentences that they saw."""
    absent = _absent(side, options)
    meaning, other = "not seen by this annotator", "nothing"
    if absent == "nothing":
        meaning, other = "seen, with nothing to mark", "unseen"
    message = f"sentence with no row is taken as {meaning}; pass --absent {absent}, or {other}"
    for file, own in zip(side, present, strict=False):
        is_open = not file.is_absent and not _tells_unseen(file)
        # A blank cell of a wide table says plainly that there is no rating.
        if is_open and not options.absent and file.layout.get("shape") != "wide":
            _warn_of_sentences(file, annotated & ~own, sentences, message, log)
        is_alone = len(side) == 1 and file.seen is None
        yield own | (is_alone or (absent == "nothing" and is_open))


def _hypotheses_say(
    hyps: Sequence[Contents],
    present: Sequence[Mask],
    scored: Mask,
    sentences: Sentences,
    options: Options,
    log: Log,
) -> Iterator[Mask]:
    message = "sentence with no row here gets no vote from this file"
    parts = [number for number, file in enumerate(hyps) if file.seen is not None]
    annotated = scored & _in_any(present)
    annotators = _annotators_say(
        [hyps[n] for n in parts], [present[n] for n in parts], annotated, sentences, options, log
    )
    for file, own in zip(hyps, present, strict=True):
        if file.seen is not None:
            yield next(annotators)
            continue
        has_say = own | (options.missing != "skip")
        _warn_of_sentences(file, scored & ~has_say, sentences, message, log)
        yield has_say


def _warn_of_sentences(
    file: Contents, lacked: Mask, sentences: Sentences, message: str, log: Log
) -> None:
    """For sentences that the file has no line for."""
    rows = np.flatnonzero(lacked)
    no_lines = filled(len(rows), 0)
    who = f" for {quote(file.annotator)}" if file.annotator else ""
    log.each(
        "warning", file.source, message, no_lines, lambda n: quote(sentences.name(rows[n])) + who
    )


def _check_ids(
    hyps: Sequence[Contents],
    refs: Sequence[Contents],
    present: Sequence[Mask],
    scored: Mask,
    sentences: Sentences,
    log: Log,
) -> UnpairedIds:
    (_, in_refs), *others = _by_file(refs, present)
    for source, own in others:
        warn_of_alike_ids(source, sentences, own, in_refs, "another annotator's", log)
        in_refs = in_refs | own
    for source, own in _by_file(hyps, present[len(refs) :]):
        warn_of_alike_ids(source, sentences, own, in_refs, "the reference's", log)
    # A file that a folder lacks has its own warning, and so has a sentence that is left out.
    hyp = next((file for file in hyps if not file.is_absent), None)
    if hyp is None:
        return UnpairedIds()
    in_hyps, ref = _in_any(present[len(refs) :]), refs[0]
    if in_hyps.any() and in_refs.any() and not (in_hyps & in_refs).any():
        shown = " against ".join(quote(sentences.name(int(x.argmax()))) for x in (in_hyps, in_refs))
        log.warn(hyp.source, f"has no sentence id in common with {ref.source}", None, shown)
    return UnpairedIds(
        SideIds.of(hyp.folder or hyp.source, sentences, in_hyps, in_refs),
        SideIds.of(ref.folder or ref.source, sentences, in_refs & scored, in_hyps),
        _is_placed([*refs, *hyps]),
    )


def _by_file(parts: Sequence[Contents], present: Sequence[Mask]) -> list[tuple[str, Mask]]:
    """The sentences of each file. Its annotators' parts share one list of sentences."""
    found: dict[tuple[str, Sentences], list[Mask]] = {}
    for part, own in zip(parts, present, strict=False):
        found.setdefault((part.source, part.sentences), []).append(own)
    return [(source, _in_any(own)) for (source, _), own in found.items()]


def _layers(files: Sequence[Contents]) -> set[str]:
    return {name for file in files for name in file.layers}


def reference_sentences(refs: Sequence[Contents], log: Log) -> tuple[Sentences, list[Ints]]:
    """The sentences that any annotator has, and by file their numbers among those."""
    return _unite(refs, [file.sentences for file in refs], log)


def _unite(
    files: Sequence[Contents], sentences: Sequence[Sentences], log: Log
) -> tuple[Sentences, list[Ints]]:
    """The first file's sentences keep their numbers."""
    # The parts of a file share their sentences, which are then gone through once.
    first, distinct = sentences[0], dict(zip(sentences, files, strict=True))
    if all(own is first or own.ids == first.ids for own in distinct):
        return first, [np.arange(len(first))] * len(files)
    coder = Coder()
    ids = [own.ids for own in distinct]
    if plain := _plain_spellings("sentence", list(distinct.values()), ids, log):
        ids = [[plain.get(name, name) for name in own] for own in ids]
    numbers = dict(zip(distinct, map(coder.codes, ids), strict=True))
    lines = joined([first.lines, filled(len(coder) - len(first), 0)])
    return Sentences(list(coder), lines), [numbers[own] for own in sentences]


def _plain_spellings(
    column: str, files: Sequence[Contents], values: Sequence[Sequence[str]], log: Log
) -> dict[str, str]:
    """Where one file writes `3.0` for another's `3`, as pandas does in a column with a blank."""
    pointed = [
        {v: match[1] for v in own if v[-1:] == "0" and (match := WHOLE_WITH_POINT.fullmatch(v))}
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


def _shared_columns(files: Sequence[Contents], options: Options, log: Log) -> tuple[set[str], bool]:
    """The optional columns that take part in matching, and whether there was a choice to make."""
    own: dict[Contents, set[str]] = {}
    for file in files:
        # An input with no item says nothing about columns.
        layers = filter(len, file.layers.values())
        names = next((frozenset(x.attributes) for x in layers), file.folder_attributes)
        if names is not None:
            own[file] = set(names) | (_POSITIONS if file.placed_layers() else set())
    ignored = set(options.ignore)
    if ignored & _POSITIONS:
        ignored |= _POSITIONS
    unknown = ignored - _POSITIONS - set().union(*own.values(), *(x.set_aside for x in files))
    if unknown and len(own) == len(set(files)):
        raise OptionError(
            f"--ignore names {listing(sorted(unknown))}: no file has such an attribute"
        )
    shared = set.intersection(*own.values()) - ignored if own else set()
    for source, columns in {x.source: own[x] for x in own if not x.is_absent}.items():
        if lonely := columns - shared - ignored:
            log.warn(source, f"column {listing(sorted(lonely))} is not in every file; ignored")
    if ignored & _POSITIONS and own and not _is_placed(files):
        log.warn(files[0].source, "--ignore names positions, but no row has any")
    return shared, any(x - _POSITIONS or x != shared for x in own.values())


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
