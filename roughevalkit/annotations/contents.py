"""The annotations of one file, and the files that make up a hypothesis or a reference."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from roughevalkit.annotations.codes import Codes
from roughevalkit.annotations.layer import Layer
from roughevalkit.annotations.spans import Spans
from roughevalkit.annotations.text import Sentences, Text
from roughevalkit.arrays import Index, Ints, Mask, filled, marked, owners
from roughevalkit.problems import Log


@dataclass(frozen=True, eq=False)
class Raters:
    """Who gave each item of a file, and who saw each sentence. No choice is shared by two."""

    names: Sequence[str]
    of_items: Mapping[str, Ints]
    """By layer and row, the annotator."""
    seen: tuple[Ints, Ints]
    """The distinct pairs of an annotator and a sentence that they saw."""


@dataclass(frozen=True, eq=False)
class RunningWords:
    """The words of a file in reading order, placed as the items of some layer are."""

    form: Codes
    spans: Spans
    run: Ints
    """Shared by the words of one sentence, which are each other's context."""
    spaced: Mask | None = None
    """Whether white space comes before each, if the file shows that."""


@dataclass(frozen=True, eq=False)
class Contents:
    """What a format finds in a file. A format that has more to keep makes a subclass."""

    source: str
    format: str
    sentences: Sentences
    layers: Mapping[str, Layer]
    text: Text | None = None
    """None if the file has no words. Its positions then count from the start of each sentence."""
    log: Log = field(default_factory=Log)
    unseen: Spans | None = None
    """Stretches of the text on which the file has no say, such as an analyser's unknown words."""
    inventory: Mapping[str, int] = field(default_factory=dict)
    """Counts of what the format is made of, such as units and readings."""
    is_absent: bool = False
    """Stands for a file that a folder lacks, which has its own warning."""
    layout: Mapping[str, str | int] = field(default_factory=dict)
    """What the format had to decide in order to read the file, such as {"token column": 2}."""
    folder: str | None = None
    """The input that the file is a part of, if that is a folder."""
    unused_entries: frozenset[str] = frozenset()
    """What the options name and the file lacks; see `ReadOptions.unused_entries`."""
    folder_attributes: frozenset[str] | None = None
    """With no text: the attributes of the items in the file's folder, if it has any item."""
    folder_placed: frozenset[str] = frozenset()
    """With no text: the layers in which some item in the file's folder has a position."""
    set_aside: frozenset[str] = frozenset()
    """The columns of a table that were left out when it was read."""
    seen_by_rows: bool = False
    """Whether `seen` only tells where an annotator has rows, so that `--absent` has a say."""
    is_ranked: bool = False
    """Whether it was read with `ranked`, which then holds wherever it is the hypothesis."""
    has_plain_lists: bool = False
    """Whether some alternatives came as a Python list with no weights, in an order of its own."""

    raters: Raters | None = None
    """Where the file holds the work of several annotators, or names its one."""
    annotator: str | None = None
    """In one annotator's part of such a file, their name."""
    seen: Mask | None = None
    """By sentence, whether this annotator saw it. None where the file does not say."""
    needs_label: frozenset[str] = frozenset()
    """The layers in which a document with no label is not rated, even if it was seen."""
    in_step: bool = False
    """Whether its format has paired its sentences, one for one, with those of the other files."""
    serial: int = 0
    """For `resolve`, the number of the file among all that were read."""

    def by_annotator(self) -> list[Self]:
        """A part for each annotator. All keep the file's sentences and text."""
        raters = self.raters
        if raters is None:
            return [self]
        size = len(raters.names)
        rows = {name: Index(raters.of_items[name], size) for name in self.layers}
        saw = Index(raters.seen[0], size)
        return [
            replace(
                self,
                layers={n: x.part(rows[n].rows_of(number)) for n, x in self.layers.items()},
                raters=None,
                annotator=name,
                seen=marked(len(self.sentences), raters.seen[1][saw.rows_of(number)]),
            )
            for number, name in enumerate(raters.names)
        ] or [replace(self, raters=None, seen=marked(len(self.sentences), raters.seen[1]))]

    def moved_down(self, lines: int, sentences: int) -> Self:
        """For a portion, which so many lines and sentences of its file come before."""
        return replace(
            self,
            sentences=replace(
                self.sentences, lines=self.sentences.lines + lines, earlier=sentences
            ),
            layers=layers_moved_down(self.layers, lines),
        )

    def placed_layers(self) -> frozenset[str]:
        """The layers in which some item has a position, here or elsewhere in the folder."""
        return self.folder_placed | {name for name, x in self.layers.items() if x.has_positions}

    def blank(self) -> Self:
        """What stands in for a missing file that was to be compared with this one."""
        return replace(
            self,
            source="(no file)",
            sentences=Sentences([], filled(0, 0)),
            layers={name: layer.emptied() for name, layer in self.layers.items()},
            text=self.text and Text.of(Codes.of([]), filled(1, 0)),
            log=Log(),
            unseen=None,
            raters=None,
            annotator=None,
            seen=None,
            inventory={},
            is_absent=True,
            folder_attributes=None,
            folder_placed=frozenset(),
        )

    def positions(self, layer: Layer, spans: Spans) -> Spans:
        """Spans of a layer as the file counts them. By default in tokens, from 0 in a sentence."""
        if self.text is None:
            return spans
        tokens, before = self.text.in_tokens(spans), self.text.first_tokens[layer.sentence]
        return Spans(tokens.start - before, tokens.end - before)

    def characters(self, layer: Layer, spans: Spans) -> Spans:
        """Where spans of a layer lie in the text."""
        return spans

    def running_words(self, layer: Layer) -> RunningWords | None:
        if self.text is None:
            return None
        sentence = owners(np.diff(self.text.first_tokens))
        return RunningWords(self.text.tokens, self.text.token_spans, sentence, self.text.spaced)

    def lines_at(self, positions: Ints) -> Ints:
        """The line of the word at each position of the text, or else that of its sentence."""
        assert self.text is not None
        return self.sentences.lines[self.text.sentence_at(positions)]

    def word_columns(self) -> Mapping[str, Layer]:
        """What the file says of each word beside its layers, by the name of the column."""
        return {}

    def phrases(self, layer: Layer, spans: Spans) -> list[str]:
        """The words of each span of a layer, as the file writes them."""
        return self.text.phrases(spans) if self.text else [""] * len(spans)


def layers_moved_down(layers: Mapping[str, Layer], lines: int) -> dict[str, Layer]:
    # Layers often share their column of lines.
    columns = {id(own.line): own.line for own in layers.values()}
    columns = {key: column + lines for key, column in columns.items()}
    return {
        name: replace(
            own,
            line=columns[id(own.line)],
            lattice=own.lattice and replace(own.lattice, lines=own.lattice.lines + lines),
        )
        for name, own in layers.items()
    }


@dataclass(frozen=True, eq=False)
class Side:
    """The hypothesis or the reference: its main file, and then its alternative files."""

    files: Sequence[Contents]
    is_resolved: bool = False
    """If so, the files are no rivals: they share out the items of one resolution."""


@dataclass(frozen=True, eq=False)
class FileLayer:
    """What one file says on one layer, in the reference's sentences and positions."""

    contents: Contents
    layer: Layer
    weight: float
    unseen: Spans
    """Where the file has no vote among the files of its side."""
