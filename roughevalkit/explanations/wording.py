"""Finds the items and choices of one side in its files, and puts them in words."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from roughevalkit.annotations.frames import describe, described
from roughevalkit.arrays import Index, Ints, filled, smallest
from roughevalkit.explanations.picks import Picked
from roughevalkit.scoring.matched_block import MatchedBlock

NOTHING = "(nothing)"
_NO_DETAILS = {"sentence", "layer", "label", "start", "end", "line"}
_IN_WORDS = {"words", "dependent", "head", "coordinator"}


class Wording:
    def __init__(self, picked: Picked, side: str) -> None:
        self._block, self._side = picked.block, side
        self._before = picked.choices_before[side]
        self.own = picked.block.choices(side)

    def items(self, items: Ints) -> pd.DataFrame:
        return items_in_words(self._block, self._side, items)

    def sentences(self, numbers: Ints) -> list[str]:
        return list(map(self._block.sentences.name, numbers.tolist()))

    @cached_property
    def choice_sentence(self) -> Ints:
        own = self.own
        return smallest(own.choice[own.alternative], self._block.sentence[own.item], own.choices)

    @cached_property
    def names(self) -> tuple[list[str], list[str]]:
        """The names of the choices and of the alternatives.

        Among several files the choices are numbered, and an alternative is named by its file,
        or by its annotator.
        """
        own, files = self.own, [file.contents for file in self._block.layers(self._side)]
        if not own.choices:
            return [], []
        if len(files) > 1:
            names = [file.annotator or PurePath(file.source).name for file in files]
            if len(set(names)) < len(names):
                names = [": ".join(filter(None, [x.source, x.annotator])) for x in files]
            numbered = [f"#{self._before + n + 1}" for n in range(own.choices)]
            return numbered, [names[origin] for origin in own.origin.tolist()]
        choices, alternatives = files[0].layers[self._block.name].alternatives.named(own.origin)
        example = filled(own.choices, 0)
        example[own.choice] = np.arange(len(own.choice))
        return [choices[n] for n in example.tolist()], alternatives

    def alternatives(self, alternatives: Ints) -> list[str]:
        """What each alternative says, besides what all those of its choice share."""
        position, row = Index(self.own.alternative, len(self.own.choice)).join(alternatives)
        items = self.items(self.own.item[row])
        said: list[list[str]] = [[] for _ in alternatives]
        for n, label, words in zip(position.tolist(), items["label"], items["words"], strict=True):
            said[n].append(with_label(label, words))
        return ["; ".join(parts) or NOTHING for parts in said]


def items_in_words(block: MatchedBlock, side: str, items: Ints) -> pd.DataFrame:
    """The label, words, source and line of each item, as its own file has them."""
    file, row = block.sources(side, items)
    parts = []
    for number in np.unique(file).tolist():
        contents = block.layers(side)[number].contents
        positions = np.flatnonzero(file == number)
        own = describe(contents, block.name, row[positions])
        part = own[["label", "start", "end"]].assign(
            words=words_of(own, has_text=contents.text is not None),
            source=contents.source,
            line=contents.layers[block.name].line[row[positions]],
        )
        parts.append(part.set_axis(positions))
    if not parts:
        return pd.DataFrame(columns=["label", "start", "end", "words", "source", "line"])
    return pd.concat(parts).sort_index()


def labels_and_words(block: MatchedBlock, side: str, items: Ints) -> list[tuple[str, str]]:
    """Those two columns of `items_in_words`, without the cost of a DataFrame."""
    file, row = block.sources(side, items)
    found: dict[int, tuple[str, str]] = {}
    for number in np.unique(file).tolist():
        contents, positions = block.layers(side)[number].contents, np.flatnonzero(file == number)
        own = described(contents, block.name, row[positions])
        said = zip(own["label"], words_of(own, contents.text is not None), strict=True)
        found.update(zip(positions.tolist(), said, strict=True))
    return [found[position] for position in range(len(items))]


def own_words(block: MatchedBlock, side: str, items: Ints) -> list[str]:
    """In lower case, the words where each item stands. Those of an arc are its dependent's."""
    file, row = block.sources(side, items)
    words = np.full(len(items), "", dtype=object)
    for number in np.unique(file).tolist():
        contents = block.layers(side)[number].contents
        layer = contents.layers[block.name].take(row[file == number])
        words[file == number] = contents.phrases(layer, layer.spans[0])
    return [own.lower() for own in words]


def with_label(label: str, words: str) -> str:
    return f"{label} [{words}]".strip() if words else label


def words_of(items: pd.DataFrame | Mapping[str, Any], has_text: bool) -> list[str]:
    """The words, or a table's positions, and then whatever else must agree for a match."""
    # Tags with no tokens have a text of blanks.
    if has_text and not all(map(str.isspace, items["words"])):
        words = list(items["words"])
    else:
        pairs = zip(items["start"], items["end"], strict=True)
        words = ["" if start is pd.NA else f"{start}:{end}" for start, end in pairs]
    hidden = _NO_DETAILS | _IN_WORDS if has_text else _NO_DETAILS
    for name in (str(name) for name in items if name not in hidden):
        details = zip(words, items[name], strict=True)
        words = [f"{text} {name}={value}".strip() if value else text for text, value in details]
    return list(words)
