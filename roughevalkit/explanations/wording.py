"""Finds the items and choices of one side in its files, and puts them in words."""

from __future__ import annotations

from functools import cached_property
from pathlib import PurePath

import numpy as np
import pandas as pd

from roughevalkit.annotations.frames import alternative_names, describe
from roughevalkit.arrays import Index, Ints, filled, joined, owners, smallest
from roughevalkit.scoring.layers import LayerComparison

NOTHING = "(nothing)"
_NO_DETAILS = {"sentence", "layer", "label", "start", "end", "line"}
_IN_WORDS = {"words", "dependent", "head", "coordinator"}


class Wording:
    def __init__(self, layer: LayerComparison, side: str) -> None:
        is_hyp = side == "hypothesis"
        self.layer = layer
        self.side = layer.hyp if is_hyp else layer.ref
        self.voices = layer.hyp_voices if is_hyp else layer.ref_voices
        self._items = layer.hyp_items if is_hyp else layer.ref_items

    @cached_property
    def _first_listing(self) -> Ints:
        items = joined(list(self._items))
        return smallest(items, np.arange(len(items)), len(self.layer.sentence))

    def places(self, items: Ints) -> tuple[Ints, Ints]:
        """For each item, the first file that has it, and its row there."""
        listing = self._first_listing[items]
        file = owners(np.array([len(own) for own in self._items]))
        row = joined([voice.layer.rows_as_read() for voice in self.voices])
        return file[listing], row[listing]

    def items(self, items: Ints) -> pd.DataFrame:
        """The label, words, source and line of each item, as its own file has them."""
        file, row = self.places(items)
        parts = []
        for number in np.unique(file).tolist():
            contents = self.voices[number].contents
            positions = np.flatnonzero(file == number)
            own = describe(contents, self.layer.name, row[positions])
            part = own[["label", "start", "end"]].assign(
                words=_words(own, has_text=contents.text is not None),
                source=contents.source,
                line=contents.layers[self.layer.name].line[row[positions]],
            )
            parts.append(part.set_axis(positions))
        if not parts:
            return pd.DataFrame(columns=["label", "start", "end", "words", "source", "line"])
        return pd.concat(parts).sort_index()

    def sentences(self, numbers: Ints) -> list[str]:
        return list(map(self.layer.aligned.sentences.name, numbers.tolist()))

    @cached_property
    def choice_sentence(self) -> Ints:
        side = self.side
        return smallest(side.choice[side.alternative], self.layer.sentence[side.item], side.choices)

    @cached_property
    def names(self) -> tuple[list[str], list[str]]:
        """The names of the choices and of the alternatives, or of a file that says so."""
        side = self.side
        if len(self.voices) > 1:
            sources = [voice.contents.source for voice in self.voices]
            short = [PurePath(source).name for source in sources]
            files = short if len(set(short)) == len(short) else sources
            numbered = [f"#{n + 1}" for n in range(side.choices)]
            return numbered, [files[origin] for origin in side.origin.tolist()]
        choices, alternatives = alternative_names(self.voices[0].layer)
        example = filled(side.choices, 0)
        example[side.choice] = side.origin
        return [choices[n] for n in example.tolist()], [alternatives[n] for n in side.origin]

    def alternatives(self, alternatives: Ints) -> list[str]:
        """What each alternative says, besides what all those of its choice share."""
        position, row = Index(self.side.alternative, len(self.side.choice)).join(alternatives)
        items = self.items(self.side.item[row])
        said: list[list[str]] = [[] for _ in alternatives]
        for n, label, words in zip(position.tolist(), items["label"], items["words"], strict=True):
            said[n].append(f"{label} [{words}]".strip() if words else label)
        return ["; ".join(parts) or NOTHING for parts in said]


def _words(items: pd.DataFrame, has_text: bool) -> list[str]:
    """The words, or a table's positions, and then whatever else must agree for a match."""
    if has_text:
        words = items["words"].tolist()
    else:
        pairs = zip(items["start"], items["end"], strict=True)
        words = ["" if start is pd.NA else f"{start}:{end}" for start, end in pairs]
    hidden = _NO_DETAILS | _IN_WORDS if has_text else _NO_DETAILS
    for name in (name for name in items.columns if name not in hidden):
        details = zip(words, items[name], strict=True)
        words = [f"{text} {name}={value}".strip() if value else text for text, value in details]
    return list(words)
