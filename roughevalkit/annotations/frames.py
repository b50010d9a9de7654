"""Annotations as pandas tables, for people to read and for the rough-set module."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from roughevalkit.annotations.layer import CERTAIN, STAND_IN, Layer
from roughevalkit.annotations.spans import Spans
from roughevalkit.arrays import Ints, Mask, count, filled, marked, number_rows, rank_in_group

if TYPE_CHECKING:
    from roughevalkit.annotations.document import Contents

_ROLES = ("dependent", "head", "coordinator")
_FIRST = ["sentence", "layer", "label", "start", "end"]
_LAST = ["choice", "alternative", "weight", "line"]
_OWN = ("line", "class")
"""Names that a table's own columns may have too."""


def describe(contents: Contents, name: str, rows: Ints) -> pd.DataFrame:
    """Some items of a layer: where they stand, their words, and their attributes."""
    layer = contents.layers[name].take(rows)
    text, words = contents.text, contents.words if layer.by_word else None
    if STAND_IN in layer.attributes:
        own = layer.spans[0].where(layer.attributes[STAND_IN].equals(""), Spans.nowhere(len(layer)))
        layer = replace(layer, spans=(own, *layer.spans[1:]))

    def positions(spans: Spans) -> tuple[Any, Any]:
        absent = spans.start < 0
        before: Ints | int = 0
        if words:
            spans = Spans(words.position[spans.start], words.position[spans.start] + 1)
        elif text is not None:
            spans, before = text.in_tokens(spans), text.first_tokens[layer.sentence]
        start, end = (pd.arrays.IntegerArray(n - before, absent) for n in (spans.start, spans.end))
        return start, end

    columns: dict[str, Any] = {
        "sentence": [contents.sentences.name(s) for s in layer.sentence.tolist()],
        "layer": [name] * len(layer),
        "label": layer.label.texts(),
    }
    columns["start"], columns["end"] = positions(layer.spans[0])
    if text is not None:
        phrases = zip(*map((words or text).phrases, layer.spans), strict=True)
        columns["words"] = list(map(_in_words, phrases))
    if layer.has_dependent:
        for role, spans in zip(_ROLES, layer.spans, strict=False):
            pairs = zip(*positions(spans), strict=True)
            columns[role] = [None if start is pd.NA else f"{start}:{end}" for start, end in pairs]
    for attribute, column in {**layer.attributes, **layer.label_details}.items():
        if attribute != STAND_IN:
            columns[f"{attribute} (column)" if attribute in _OWN else attribute] = column.texts()
    columns["line"] = layer.line
    return pd.DataFrame(columns)


def _in_words(roles: tuple[str, ...]) -> str:
    arc = " → ".join(role or "∅" for role in roles[:2])
    return arc + "".join(f" ({role})" for role in roles[2:] if role)


def items_frame(contents: Contents, names: Sequence[str]) -> pd.DataFrame:
    return _ordered([_with_choices(contents, name)[0] for name in names], _LAST)


def classes_frame(contents: Contents, names: Sequence[str]) -> pd.DataFrame:
    frames, before = [], 0
    for name in names:
        frame, alternative = _with_choices(contents, name)
        layer = contents.layers[name]
        choice = np.append(layer.alternatives.choice, CERTAIN)[alternative]
        # A table's positions start anew in each sentence.
        item = number_rows(layer.sentence, *layer.identity())[0]
        item = np.append(item, filled(len(frame) - len(layer), -1))
        _, distinct = number_rows(alternative, item)
        member, first = number_rows(choice[distinct], item[distinct])
        pooled = distinct[first]
        options = np.append(count(layer.alternatives.choice, 0), 1)
        alone = count(member, 0) == options[choice[pooled]]
        # An alternative that holds nothing but shared items amounts to an empty one.
        bare = np.setdiff1d(alternative, alternative[distinct[~alone[member]]])
        unmarked = np.setdiff1d(
            np.intersect1d(choice[np.isin(alternative, bare)], choice[pooled[~alone]]),
            choice[item < 0],
        )
        extra = np.flatnonzero(np.isin(choice, unmarked))
        extra = extra[number_rows(choice[extra])[1]]
        kept = frame.iloc[pooled].drop(columns=["alternative", "weight"])
        kept = pd.concat([kept, frame.iloc[extra][["sentence", "layer", "choice"]]])
        own = np.append(np.where(alone, np.arange(len(pooled)), -1), filled(len(extra), -1))
        classes, found = number_rows(choice[np.append(pooled, extra)], own)
        kept["class"] = before + classes
        before += len(found)
        frames.append(kept.iloc[np.argsort(np.append(pooled, extra), kind="stable")])
    return _ordered(frames, ["choice", "class", "line"])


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
    choice_names, names = alternative_names(layer)
    frame["choice"] = np.array([*choice_names, None], dtype=object)[alternative]
    frame["alternative"] = np.array([*names, None], dtype=object)[alternative]
    frame["weight"] = np.append(layer.alternatives.weight, np.nan)[alternative]
    return frame, alternative


def alternative_names(layer: Layer) -> tuple[list[str], list[str]]:
    """By alternative, its choice's name and its own. What has no name in the file is numbered."""
    known = layer.alternatives
    result = []
    for names, number in (
        (known.choice_names, known.choice),
        (known.names, rank_in_group(known.choice)),
    ):
        written = names.texts() if names else [""] * len(known)
        result.append([name or f"#{n + 1}" for name, n in zip(written, number, strict=True)])
    return result[0], result[1]


def _ordered(frames: list[pd.DataFrame], last: list[str]) -> pd.DataFrame:
    if not frames:
        return pd.DataFrame(columns=[*_FIRST, *last])
    frame = pd.concat([f for f in frames if len(f)] or frames[:1], ignore_index=True)
    if frame["line"].dtype.kind == "f":
        frame["line"] = frame["line"].astype("Int64")
    return frame[[*(name for name in frame.columns if name not in last), *last]]
