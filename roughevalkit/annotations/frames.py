"""Annotations as pandas tables, for people to read and for the rough-set module."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from roughevalkit.annotations.contents import Contents
from roughevalkit.annotations.context import NO_VALUE, Context
from roughevalkit.annotations.layer import CERTAIN, GAPS, STAND_IN, Layer
from roughevalkit.annotations.listings import item_choices
from roughevalkit.annotations.spans import Spans
from roughevalkit.arrays import Ints, Mask, filled, joined, marked, number_rows, smallest
from roughevalkit.problems import Log

_ROLES = ("dependent", "head", "coordinator")
_FIRST = ["sentence", "layer", "label", "start", "end"]
_LAST = ["choice", "alternative", "weight", "line"]
_HIDDEN = (STAND_IN, *GAPS)
_OWN = ("line", "class")
"""Names that a table's own columns may have too."""


def describe(contents: Contents, name: str, rows: Ints) -> pd.DataFrame:
    """Some items of a layer: where they stand, their words, and their attributes."""
    return pd.DataFrame(described(contents, name, rows))


def described(contents: Contents, name: str, rows: Ints) -> dict[str, Any]:
    """The columns of `describe`. For a few rows, making the frame takes most of its time."""
    layer = contents.layers[name].take(rows)
    if STAND_IN in layer.attributes:
        own = layer.spans[0].where(layer.attributes[STAND_IN].equals(""), Spans.nowhere(len(layer)))
        layer = replace(layer, spans=(own, *layer.spans[1:]))

    def positions(spans: Spans) -> tuple[Any, Any]:
        own, absent = contents.positions(layer, spans), spans.start < 0
        start, end = (pd.arrays.IntegerArray(n, absent) for n in (own.start, own.end))
        return start, end

    columns: dict[str, Any] = {
        "sentence": [contents.sentences.name(s) for s in layer.sentence.tolist()],
        "layer": [name] * len(layer),
        "label": layer.label.texts(),
    }
    columns["start"], columns["end"] = positions(layer.spans[0])
    if contents.text is not None:
        phrases = zip(*(contents.phrases(layer, spans) for spans in layer.spans), strict=True)
        columns["words"] = list(map(_in_words, phrases))
    if layer.rules.has_dependent:
        for role, spans in zip(_ROLES, layer.spans, strict=False):
            own = contents.positions(layer, spans)
            places = zip(spans.start.tolist(), own.start.tolist(), own.end.tolist(), strict=True)
            columns[role] = [None if at < 0 else f"{start}:{end}" for at, start, end in places]
    for attribute, column in {**layer.attributes, **layer.label_details}.items():
        if attribute not in _HIDDEN:
            columns[f"{attribute} (column)" if attribute in _OWN else attribute] = column.texts()
    if contents.raters:
        names = np.array(contents.raters.names, dtype=object)
        columns.setdefault("annotator", names[contents.raters.of_items[name][rows]])
    columns["line"] = layer.line
    return columns


def _in_words(roles: tuple[str, ...]) -> str:
    arc = " → ".join(role or "∅" for role in roles[:2])
    return arc + "".join(f" ({role})" for role in roles[2:] if role)


def items_frame(contents: Contents, names: Sequence[str]) -> pd.DataFrame:
    return _ordered([_with_choices(contents, name)[0] for name in names], _LAST)


def classes_frame(
    contents: Contents, names: Sequence[str], reach: int, with_layers: bool
) -> pd.DataFrame:
    """A row per pooled item and per "nothing here", with the class that the scorer gives it.

    Last come the words up to `reach` away and, if wanted, the labels of the other layers.
    """
    frames, before, added = [], 0, dict[str, None]()
    for name in names:
        frame, alternative = _with_choices(contents, name)
        layer = contents.layers[name]
        choice = np.append(layer.alternatives.choice, CERTAIN)[alternative]
        item, first_row = number_rows(choice[: len(layer)], layer.sentence, *layer.identity())
        own = item_choices(layer, item, contents.source, name, Log())
        pooled = first_row[own.everything]
        # "Nothing here" takes the row of an empty alternative, or else its choice's first row.
        order = np.roll(np.arange(len(frame)), len(frame) - len(layer))
        standing = smallest(choice[order], np.arange(len(order)), layer.alternatives.choices + 1)
        nothing = order[standing[layer.alternatives.choice[own.origin[own.sizes == 0]]]]
        rows = joined([pooled, nothing])
        kept = frame.iloc[pooled].drop(columns=["alternative", "weight"])
        around = _context(contents, name, layer.take(pooled), reach, with_layers, set(frame))
        kept, added = kept.assign(**around), added | dict.fromkeys(around)
        kept = pd.concat([kept, frame.iloc[nothing][["sentence", "layer", "choice"]]])
        # Classes are numbered choice by choice, the undecided one first.
        member = np.append(own.decided, filled(len(rows) - len(own.decided), -1))
        classes, found = number_rows(choice[rows], member, own.classes())
        kept["class"] = before + classes
        before += len(found)
        frames.append(kept.iloc[np.argsort(rows, kind="stable")])
    return _ordered(frames, ["choice", "class", "line", *added])


def _context(
    contents: Contents, name: str, rows: Layer, reach: int, with_layers: bool, taken: set[object]
) -> dict[str, Any]:
    context = Context(contents, name)
    columns = {own: context.values(own, rows) for own in context.word_attributes(reach)}
    # The column `words` of an arc has both its ends.
    if (words := columns.pop("words", None)) is not None and rows.rules.has_dependent:
        columns["dependent_words"] = words
    for other in context.other_layers if with_layers else ():
        is_taken = other in taken or other in columns or other == "class"
        columns[f"{other} (layer)" if is_taken else other] = context.labels_of(other, rows)
    return {
        own: [None if value == NO_VALUE else value for value in column.texts()]
        for own, column in columns.items()
    }


def _with_choices(contents: Contents, name: str) -> tuple[pd.DataFrame, Ints]:
    """A layer's items and then its empty alternatives, and the alternative of each row."""
    layer = contents.layers[name]
    choice = layer.alternatives.choice
    frame = describe(contents, name, np.arange(len(layer)))
    in_choice = np.flatnonzero(layer.alternative != CERTAIN)
    example = filled(layer.alternatives.choices, -1)
    example[choice[layer.alternative[in_choice]]] = in_choice
    has_item: Mask = marked(len(choice), layer.alternative[in_choice])
    empty = np.flatnonzero(~has_item & (example[choice] >= 0))
    if len(empty):
        frame = pd.concat([frame, frame.iloc[example[choice[empty]]][["sentence", "layer"]]])
    alternative = np.append(layer.alternative, empty)
    choice_names, names = layer.alternatives.named(np.arange(len(choice)))
    frame["choice"] = np.array([*choice_names, None], dtype=object)[alternative]
    frame["alternative"] = np.array([*names, None], dtype=object)[alternative]
    frame["weight"] = np.append(layer.alternatives.weight, np.nan)[alternative]
    return frame, alternative


def _ordered(frames: list[pd.DataFrame], last: list[str]) -> pd.DataFrame:
    if not frames:
        return pd.DataFrame(columns=[*_FIRST, *last])
    frame = pd.concat([f for f in frames if len(f)] or frames[:1], ignore_index=True)
    if frame["line"].dtype.kind == "f":
        frame["line"] = frame["line"].astype("Int64")
    # A column that only an empty layer has is gone with that layer.
    last = [name for name in last if name in frame.columns]
    return frame[[*(name for name in frame.columns if name not in last), *last]]
