"""From the rows of a layer to its items and choices, each item counted once."""

from __future__ import annotations

import numpy as np

from roughevalkit.annotations.contents import Contents
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.layer import CERTAIN, Layer
from roughevalkit.annotations.text import Sentences
from roughevalkit.arrays import Ints, Mask, count, marked, number_rows
from roughevalkit.problems import Log, quote


def item_choices(
    layer: Layer,
    item: Ints,
    source: str,
    name: str,
    log: Log,
    sentences: Sentences | None = None,
    kept: Mask | None = None,
) -> ItemChoices:
    """`item` numbers the rows so that equal ones share a number.

    With `sentences`, a warning names the sentence too, since an export may be all on one line.
    With `kept`, only those alternatives are taken.
    """
    alternative, known = layer.alternative, layer.alternatives
    if count(item, 1).max() > 1:
        first = marked(len(item), number_rows(alternative, item)[1])
        repeated = layer.take(~first)
        message = f"{name} is listed twice, and counts once"

        def found(row: int) -> str:
            id_ = sentences.ids[repeated.sentence[row]] if sentences else ""
            return quote(repeated.label[row]) + f" in {quote(id_)}" * bool(id_)

        log.each("warning", source, message, repeated.line, found)
        item, alternative = item[first], alternative[first]
    if not len(known):
        return ItemChoices.certain(item)
    is_open = alternative != CERTAIN
    origin = np.arange(len(known)) if known.row is None else known.row
    own = ItemChoices(
        item[~is_open], item[is_open], alternative[is_open], known.choice, known.weight, origin
    )
    return (own if kept is None else own.keeping(kept)).simplified()


def warn_of_repeats(contents: Contents, log: Log) -> None:
    for name, layer in contents.layers.items():
        start = layer.spans[0].start
        if (start[1:] > start[:-1]).all():
            continue
        item, _ = number_rows(layer.sentence, *layer.identity())
        item_choices(layer, item, contents.source, name, log, contents.sentences)
