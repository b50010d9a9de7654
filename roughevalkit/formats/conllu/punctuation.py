"""Which words `--punctuation skip` leaves out of the layers of arcs."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

import numpy as np

from roughevalkit.annotations import Spans
from roughevalkit.arrays import Ints, Mask, offsets
from roughevalkit.formats.conllu.needs import ARC_LAYERS
from roughevalkit.formats.conllu.words import Treebank
from roughevalkit.problems import Log


def skipped_words(
    judges: Sequence[Treebank], numbers: Sequence[Ints], extents: Spans, in_text: Mask, log: Log
) -> Mask:
    """By the shared number of a word: whether all the `judges` that have it tag it PUNCT.

    `numbers` goes by file and word. A word that no judge has is skipped if it is `in_text` and
    its `extents`, among the first judge's words, hold only words that are skipped.
    """
    is_judged, is_word = np.zeros((2, len(extents)), dtype=bool)
    for file, own in zip(judges, numbers, strict=False):
        is_judged[own] = True
        is_word[own[~file.words.is_punctuation]] = True
        _warn_of_other_tags(file, log)
    words_before = offsets(np.append(is_word[numbers[0][: judges[0].words.in_text]], True))
    covers_none = words_before[extents.end] == words_before[extents.start]
    return np.where(is_judged, ~is_word, covers_none & in_text)


def _warn_of_other_tags(file: Treebank, log: Log) -> None:
    def is_signs(form: str) -> bool:
        return all(unicodedata.category(letter).startswith("P") for letter in form)

    message = (
        "--punctuation skip leaves nothing out, as no word has the UPOS PUNCT; if this file "
        "has other tags for punctuation, rename them with --map"
    )
    if file.words.is_punctuation.any():
        log.rule_out(file.source, message)
    else:
        lines = file.words.line[file.words.form.where(is_signs)]
        log.each("warning", file.source, message, lines, layers=ARC_LAYERS)
