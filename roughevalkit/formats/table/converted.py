"""The items of any other format as rows of a table."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Spans
from roughevalkit.annotations.frames import describe
from roughevalkit.arrays import joined, number_rows, rank_in_group
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.draft import Draft, Offers, Part
from roughevalkit.formats.renaming import Renaming
from roughevalkit.formats.table.annotators import USUAL_COLUMN
from roughevalkit.formats.table.headers import RESERVED
from roughevalkit.problems import Log

_TAKEN = RESERVED | {USUAL_COLUMN, "words"}
_BLANK_LABEL = "_"


def warn_of_conversion(draft: Draft, log: Log) -> None:
    lender = draft.parts[0].contents
    message = (
        "a table holds the items alone, and not the text, comments or other columns; it is scored "
        "by sentence ids and positions, so only against a table of the same sentences and words"
    )
    if draft.originals[lender.serial].options.ignore_case:
        message += "; under --ignore-case, labels that --map does not give are in lower case"
    log.warn(lender.folder or lender.source, message)


def converted_rows(
    part: Part, layer: str, picked: Offers, renaming: Renaming, log: Log
) -> tuple[pd.DataFrame, Offers]:
    """Also gives the picks again, since two items may look like one in a table."""
    items, lender = picked.items, part.contents
    attributes = {
        f"{name} (column)" if name.lower() in _TAKEN else name: column
        for name, column in items.attributes.items()
    }
    # What another file has beyond this one's text gets no position, and so matches nothing.
    end = np.inf if lender.text is None or items.rules.by_word else lender.text.token_bounds[-1]
    is_astray = np.logical_or.reduce([own.end > end for own in items.spans])
    spans = tuple(own.where(~is_astray, Spans.nowhere(len(items))) for own in items.spans)
    shown = replace(items, spans=spans, attributes=attributes)
    contents = replace(lender, layers={layer: shown}, raters=None)
    described = describe(contents, layer, np.arange(len(items))).drop(columns=["sentence", "line"])
    frame = described.astype("string").fillna("").astype(object)
    frame.loc[is_astray, "words"] = ""

    label = items.label.map(renaming.spelled)
    label = label.map(lambda text: text.strip().replace("\r", "\n") or _BLANK_LABEL)
    frame["label"] = label.texts()
    is_changed = items.label.where(lambda text: not text or text != text.strip() or "\r" in text)
    message = f"{layer}: label loses the spaces around it, and a blank one becomes {_BLANK_LABEL}"
    lender.sentences.warn(items.sentence[is_changed], lender.source, message, log)
    _warn_of_other_words(part, layer, picked, log)

    look, _ = number_rows(items.sentence, *(Codes.of(frame[name]).codes for name in frame.columns))
    twins = np.flatnonzero(items.alternative == CERTAIN)
    twins = twins[rank_in_group(look[twins]) > 0]
    # A repeated row counts once, unless it has a choice of its own.
    alternative = items.alternative.copy()
    alternative[twins] = len(items.alternatives) + np.arange(len(twins))
    known = items.alternatives.extended(Alternatives(np.arange(len(twins)), np.ones(len(twins))))
    return frame, replace(picked, items=replace(items, alternative=alternative, alternatives=known))


def _warn_of_other_words(part: Part, layer: str, picked: Offers, log: Log) -> None:
    lender, items = part.contents, picked.items.take(picked.file != part.contents.serial)
    if lender.text is None or items.rules.by_word or not len(items):
        return
    spans, bounds = Spans.concat(items.spans), lender.text.token_bounds
    is_astray = spans.end > bounds[-1]
    cuts_a_word = ~np.isin(spans.start, bounds) | ~np.isin(spans.end, bounds)
    counts_words = not isinstance(lender, Documents)
    is_moved = (spans.start >= 0) & (is_astray | (cuts_a_word & counts_words))
    sentences = joined([items.sentence] * len(items.spans))[is_moved]
    message = (
        f"{layer}: item of another file does not fit the words of this one, and gets the position "
        "of those that it touches, or else none"
    )
    lender.sentences.warn(np.unique(sentences), lender.source, message, log)


def unique_names(part: Part, prefix: str, used: Counter[str]) -> list[str]:
    """By sentence, its id or else its number. One that is `used` already gets `#2`, `#3`..."""
    names = []
    for sentence, is_written in enumerate(part.written.tolist()):
        own = " ".join(part.contents.sentences.name(sentence).split()) or "_"
        # A document that is a whole file may be named after it already.
        is_named = prefix == f"{own}:" and len(part.written) == 1 and part.contents.sentences.ids[0]
        name = own = own if is_named else prefix + own
        while is_written and name in used:
            used[own] += 1
            name = f"{own}#{used[own]}"
        if is_written:
            used[name] = 1
        names.append(name)
    return names
