"""Aligns files that have a text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from roughevalkit.annotations import Contents, FileLayer, Layer, Sentences, Spans, Text
from roughevalkit.annotations.placement import Placement
from roughevalkit.arrays import Mask
from roughevalkit.errors import InputError, OptionError
from roughevalkit.formats.record import Format
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.align.aligned import Aligned
from roughevalkit.scoring.align.placement import place
from roughevalkit.scoring.align.say import who_has_a_say
from roughevalkit.scoring.align.unrated import say_on_layer


def align_by_text(
    hyps: Sequence[Contents], refs: Sequence[Contents], rules: Format, options: Options, log: Log
) -> Aligned:
    files = rules.restore_texts([*refs, *hyps], place_quietly, log)
    reference = files[0]
    if options.ignore:
        raise OptionError(f"--ignore drops attributes, and {reference.format} files have none")
    names, lacked = _shared_layers(files, rules.optional_layers, log)
    lacked += [name for name in rules.layers if name not in (*names, *lacked)]
    texts = [cast("Text", file.text) for file in files]
    text = texts[0]
    # Items with no counterpart go past every text, and each side's to a place of its own.
    longest = max(int(own.token_bounds[-1]) for own in texts) + 1
    astray = [2 * longest] * len(refs) + [longest] * len(hyps)
    # The annotators of one file share its text, which is placed once.
    placed: dict[tuple[Text, Sentences, int], Placement] = {}
    placements = []
    for file, own, far in zip(files, texts, astray, strict=True):
        if (key := (own, file.sentences, far)) not in placed:
            placed[key] = place(file, own, reference, text, rules.pairs_by_position, far, log)
        placements.append(placed[key])
    say = who_has_a_say(files, placements, len(refs), options.missing == "skip", log)
    on_layer = {n: say_on_layer(say, n, files, len(refs), options.missing == "skip") for n in names}
    hyp_weights, ref_weights = options.file_weights(len(hyps), len(refs))
    weights = (*ref_weights, *hyp_weights)
    words = rules.number_words(files, placements, len(refs), options, log)

    def file_layer(number: int, name: str) -> FileLayer:
        file, placement, is_ref = files[number], placements[number], number < len(refs)
        layer = file.layers[name]
        no_vote, left_out = ~on_layer[name].by_file[number], ~on_layer[name].scored
        if words and layer.rules.by_word:
            layer, unseen = words.move(number, layer), words.of_sentences(no_vote)
        else:
            layer = moved_layer(layer, placement, text) if number else layer
            unseen = _runs(text, no_vote)
        if reference.unseen is not None:
            layer = layer.keep(~_lies_in(layer.spans[0], reference.unseen))
        if is_ref and file.unseen is not None:
            unseen = Spans.concat([unseen, placement.move(file.unseen)[0]])
        if left_out.any():
            layer = layer.keep(~left_out[layer.sentence])
        return FileLayer(file, layer, weights[number], unseen)

    sizes, extents = (len(hyps), len(refs)), words.extents if words else None
    return Aligned(
        reference.sentences,
        text,
        names,
        *sizes,
        file_layer,
        say.covered,
        lacked,
        extents,
        scored=say.scored,
        has_say=say.by_file,
        placements=placements,
    )


def _runs(text: Text, wanted: Mask) -> Spans:
    """Some sentences, with neighbours joined: one worker of a crowd has not seen most."""
    edges = text.sentence_bounds[np.flatnonzero(np.diff(wanted, prepend=False, append=False))]
    return Spans(edges[::2], edges[1::2])


def place_quietly(file: Contents, own: Text, model: Contents, text: Text) -> Placement:
    astray = max(int(own.token_bounds[-1]), int(text.token_bounds[-1])) + 1
    try:
        return place(file, own, model, text, False, astray, Log())
    except InputError:
        # If the files are unrelated, the alignment that counts will say so.
        lacking = np.ones(len(model.sentences), dtype=bool)
        return Placement(Spans.nowhere(0), Spans.nowhere(0), lacking, astray, is_complete=False)


def _shared_layers(
    files: Sequence[Contents], optional: Sequence[str], log: Log
) -> tuple[list[str], list[str]]:
    """The layers that all the files have, and those that some lack."""
    every = list({name: None for file in files for name in file.layers})
    shared = [name for name in every if all(name in file.layers for file in files)]
    if not shared:
        odd = next((f for f in files if f.layers.keys().isdisjoint(files[0].layers)), files[-1])
        raise InputError(
            f"has the layer {listing(odd.layers)}, but {files[0].source} has "
            f"{listing(files[0].layers)}; give files with the same kind of tags, or see "
            "--column and --notation",
            odd.source,
        )
    for file in files:
        if lacked := [name for name in every if name not in (*file.layers, *optional)]:
            log.warn(
                file.source, f"has no layer {listing(lacked)}, which is left out", layers=lacked
            )
    return shared, [name for name in every if name not in shared]


def moved_layer(layer: Layer, placement: Placement, text: Text) -> Layer:
    if placement.in_step and layer.rules.rates == "document":
        return replace(layer, spans=(text.sentence_spans.take(layer.sentence),))
    moved = [placement.move(spans) for spans in layer.spans]
    position = moved[0][1]
    spans = tuple(spans for spans, _ in moved)
    layer = replace(layer, spans=spans, sentence=text.sentence_at(position))
    return layer if placement.is_identity else layer.keep(position >= 0)


def _lies_in(spans: Spans, stretches: Spans) -> Mask:
    """Whether each span has nothing outside the stretches, which are in order and apart."""
    end = max(int(spans.end.max(initial=0)), int(stretches.end.max(initial=0)))
    gaps = Spans(np.append(0, stretches.end), np.append(stretches.start, end))
    return ~spans.touch(gaps.take(gaps.start < gaps.end))
