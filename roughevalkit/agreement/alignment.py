"""Brings the annotators' files onto one text, whatever the order in which they were given."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from roughevalkit.agreement.overlap import shared_sentences
from roughevalkit.annotations import Codes, Contents, Layer, Sentences, Spans, Text
from roughevalkit.annotations.placement import Placement
from roughevalkit.arrays import Mask
from roughevalkit.errors import InputError, OptionError
from roughevalkit.formats.record import Format
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.scoring.align.by_id import align_by_id
from roughevalkit.scoring.align.by_text import moved_layer
from roughevalkit.scoring.align.placement import place
from roughevalkit.scoring.align.say import seen_sentences
from roughevalkit.scoring.pipeline import common_format


@dataclass(frozen=True, eq=False)
class Meeting:
    """Some sentences, with every file that has any of them in their positions."""

    files: Sequence[Contents]
    """The first lends its text."""
    sentences: Sentences
    saw: Sequence[Mask]
    """By file and sentence. Unused for a file with `raters`, which says that itself."""
    layer: Callable[[int, str], Layer]
    word_extents: Spans | None = None
    """By the number of an aligned word, the first file's words where it stands."""

    def extent(self, layer: Layer) -> Spans:
        """Where each item stands."""
        own, words = layer.spans[0], self.word_extents
        return words.take(own.start) if layer.rules.by_word and words else own


def meetings(files: Sequence[Contents], options: Options, log: Log) -> Iterator[Meeting]:
    return meetings_in_order(sorted(files, key=_by_content), options, log)


def meetings_in_order(files: Sequence[Contents], options: Options, log: Log) -> Iterator[Meeting]:
    """For `resolve`, where the first file is to lend its text."""
    files = list(files)
    for file in files:
        log.absorb(file.log)
    rules = common_format(files)
    files = rules.reconcile(files, log) if len(files) > 1 else files
    rules.warn_of_idle_rules(
        files[0], {name for file in files for name in file.layers}, options, log
    )
    if files[0].text is None:
        yield _by_id(files, options, log)
    elif options.ignore:
        raise OptionError(f"--ignore drops attributes, and {files[0].format} files have none")
    else:
        yield from _by_text(files, rules, options, log)


def _by_content(file: Contents) -> tuple[int, bytes, str]:
    """The longest text first. Ties go by the words, so not even a name decides between them."""
    if file.text is None:
        return 0, b"", file.annotator or ""
    words = repr((file.text.tokens.texts(), file.text.first_tokens.tolist(), file.inventory))
    digest = hashlib.sha256(words.encode(errors="replace")).digest()
    return -int(file.text.token_bounds[-1]), digest, file.annotator or ""


def _by_id(files: Sequence[Contents], options: Options, log: Log) -> Meeting:
    # Annotators are aligned as several references are. The hypothesis is only a formality.
    every = {name: layer for file in files for name, layer in file.layers.items()}
    formality = files[0]
    if len(files) > 1:
        formality = replace(formality.blank(), layers={n: x.emptied() for n, x in every.items()})
    aligned = align_by_id([formality], files, options, log)
    saw = aligned.has_say[: len(files)]
    return Meeting(files, aligned.sentences, saw, lambda n, name: aligned.file_layer(n, name).layer)


def _by_text(
    files: Sequence[Contents], rules: Format, options: Options, log: Log
) -> Iterator[Meeting]:
    """Each file in turn lends the sentences that no earlier one has, so that none is lost."""
    has_lent: list[Text] = []
    for number, lender in enumerate(files):
        text = cast("Text", lender.text)
        if not any(text is known or text.string == known.string for known in has_lent):
            has_lent.append(text)
            others = [*files[:number], *files[number + 1 :]]
            yield _on_text_of(lender, others, number, rules, options, log)


def _on_text_of(
    lender: Contents,
    others: Sequence[Contents],
    earlier: int,
    rules: Format,
    options: Options,
    log: Log,
) -> Meeting:
    """The first `earlier` of the others have lent their sentences already."""

    def placed(file: Contents, own: Text, model: Contents, text: Text) -> Placement:
        by_position = rules.pairs_by_position and are_alike(own, text)
        try:
            return place(file, own, model, text, by_position, astray, Log())
        except InputError:
            # Two annotators may have been given different parts of a corpus.
            return shared_sentences(own, file.sentences.ids, text, model.sentences.ids, astray)

    astray = 2 * max(int(cast("Text", x.text).token_bounds[-1]) for x in (lender, *others)) + 1
    # What is odd about the first alignment would only be said again in the others.
    once = Log() if earlier else log
    files = rules.restore_texts([lender, *others], placed, once) if others else [lender]
    text = cast("Text", files[0].text)
    placements = [placed(file, cast("Text", file.text), files[0], text) for file in files]
    is_new = np.ones(len(lender.sentences), dtype=bool)
    for placement in placements[1 : earlier + 1]:
        is_new &= placement.lacking
    saw = []
    not_in_the_first = placements[1].lacking if earlier else is_new
    for number, (file, placement) in enumerate(zip(files, placements, strict=True)):
        saw.append(~placement.lacking & is_new & seen_sentences(file, placement, files[0]))
        _warn_of_other_text(file, placement, files[0], not_in_the_first, log)
        if number > earlier:
            message = f"an item is on words that {file.source} lacks, which counts against it"
            _warn_of_items_beyond([placement], files[0], saw[-1], message, log)
    if earlier:
        message = f"an item is on words that {files[1].source} lacks, so it has no place there"
        _warn_of_items_beyond(placements[1 : earlier + 1], files[0], ~is_new, message, log)
    words = rules.number_words(files, placements, 0, options, once)

    def layer(number: int, name: str) -> Layer:
        own = files[number].layers[name]
        if words and own.rules.by_word:
            return words.move(number, own)
        return moved_layer(own, placements[number], text) if number else own

    return Meeting(files, files[0].sentences, saw, layer, words.extents if words else None)


def are_alike(own: Text, text: Text) -> bool:
    """Sentences of equal lengths are paired by position only if most of their tokens agree."""
    if len(own.tokens) != len(text.tokens):
        return False
    mine, theirs = Codes.shared([own.squeezed, text.squeezed])
    return bool(2 * (mine.codes == theirs.codes).sum() >= len(mine))


def _warn_of_items_beyond(
    placements: Sequence[Placement], lender: Contents, wanted: Mask, message: str, log: Log
) -> None:
    """Of the `wanted` sentences that have an item in a part which none of the placed files has."""
    if any(own.is_identity for own in placements):
        return
    covered = Spans.concat([own.there for own in placements])
    is_beyond = np.zeros(len(wanted), dtype=bool)
    for layer in lender.layers.values():
        for spans in (lender.characters(layer, own) for own in layer.spans):
            # The root of a tree has a negative position, and is on no word.
            is_placed = (spans.start >= 0) & (spans.start < spans.end)
            is_beyond[layer.sentence[is_placed & ~spans.touch(covered)]] = True
    lender.sentences.warn(np.flatnonzero(is_beyond & wanted), lender.source, message, log)


def _warn_of_other_text(
    file: Contents, placement: Placement, lender: Contents, wanted: Mask, log: Log
) -> None:
    """`wanted` goes by the lender's sentences."""
    own, text = cast("Text", file.text), cast("Text", lender.text)
    if placement.is_identity:
        return
    sentence = text.sentence_at(placement.there.start)
    stretches = (spans.take(wanted[sentence]) for spans in (placement.own, placement.there))
    ends = (x.tolist() for spans in stretches for x in (spans.start, spans.end))
    found = [(a, own.string[a:b], text.string[c:d]) for a, b, c, d in zip(*ends, strict=True)]
    found = [row for row in found if row[1] != row[2]]
    log.each(
        "warning",
        file.source,
        f"text differs from that of {lender.source}; aligned all the same",
        file.sentences.lines[own.sentence_at(np.array([row[0] for row in found], dtype=np.int64))],
        lambda n: " for ".join(quote(side) if side else "nothing" for side in found[n][1:]),
    )
