"""The items of one layer, and the choices that they belong to."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from roughevalkit.annotations.codes import Codes
from roughevalkit.annotations.lattice import Lattice
from roughevalkit.annotations.spans import UNPLACED, Spans
from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    filled,
    joined,
    marked,
    number_rows,
    rank_in_group,
)

CERTAIN = -1
"""The alternative of an item that is in no choice."""
LIST_CHOICE = "n-best"
"""The name of a choice among whole analyses of a sentence."""
STAND_IN = "(stand-in)"
"""An attribute of relations, not blank where the first span stands in for an empty dependent."""
GAPS = ("(gaps)", "(gaps of the head)")
"""By role, an attribute that names what a span in several fragments leaves out."""


@dataclass(frozen=True, eq=False)
class Alternatives:
    """One row per alternative. One that no item of a layer points to is empty in that layer."""

    choice: Ints
    weight: Floats
    choice_names: Codes | None = None
    names: Codes | None = None
    """Names as the file writes them, by alternative, for explanations."""
    row: Ints | None = None
    """After a selection, the number that each alternative had when the file was read."""

    @classmethod
    def none(cls) -> Alternatives:
        return cls(filled(0, 0), np.zeros(0))

    def __len__(self) -> int:
        return len(self.choice)

    @cached_property
    def choices(self) -> int:
        return int(self.choice.max(initial=-1)) + 1

    @cached_property
    def _rank(self) -> Ints:
        return rank_in_group(self.choice)

    @cached_property
    def has_lists(self) -> bool:
        return self.choice_names is not None and LIST_CHOICE in self.choice_names.values

    def in_list(self, rows: Ints) -> Mask:
        """For some alternatives, whether their choice is an n-best list."""
        if self.choice_names is None or not self.has_lists:
            return np.zeros(len(rows), dtype=bool)
        return self.choice_names.take(rows).equals(LIST_CHOICE)

    def entries(self, rows: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        """The positions in `rows` that belong to n-best lists, and the entry of each. Then, by
        entry, its first position and its weight.

        An entry with choices of its own is several alternatives of one name.
        """
        listed = np.flatnonzero(self.in_list(rows))
        own = name = rows[listed]
        if self.names is not None:
            names = self.names.take(own)
            name = np.where(names.equals(""), -1 - own, names.codes)
        entry, first = number_rows(self.choice[own], name)
        return listed, entry, listed[first], np.bincount(entry, self.weight[own]).astype(float)

    def named(self, rows: Ints) -> tuple[list[str], list[str]]:
        """The names of some alternatives' choices, and their own. A blank one is numbered."""

        def names(column: Codes | None, number: Ints) -> list[str]:
            written = column.take(rows).texts() if column else [""] * len(rows)
            return [name or f"#{n + 1}" for name, n in zip(written, number[rows], strict=True)]

        return names(self.choice_names, self.choice), names(self.names, self._rank)

    def extended(self, more: Alternatives) -> Alternatives:
        """These alternatives, and then those of other choices."""

        def names(column: Callable[[Alternatives], Codes | None]) -> Codes | None:
            if column(self) is None and column(more) is None:
                return None
            return Codes.concat([column(a) or Codes.constant("", len(a)) for a in (self, more)])

        return Alternatives(
            joined([self.choice, more.choice + self.choices]),
            np.concatenate([self.weight, more.weight]),
            names(lambda part: part.choice_names),
            names(lambda part: part.names),
        )


@dataclass(frozen=True, kw_only=True)
class LayerRules:
    """How a format wants one of its layers compared and shown."""

    has_label_rows: bool = True
    """False where the set of labels is open, as that of lemmas is."""
    has_dependent: bool = False
    """Whether the items are arcs, whose first span is the dependent and whose second the head."""
    by_word: bool = False
    """Whether each span is the number of one word, which the format aligns, and not characters."""
    rates: Literal["document", "word"] | None = None
    """What an annotator gives one rating to, if anything. Agreement beyond chance needs that."""
    wildcard: tuple[str, str] | None = None
    """An attribute, or "label", and the value by which a reference accepts anything there."""


@dataclass(frozen=True, eq=False)
class Layer:
    """One row per item."""

    sentence: Ints
    label: Codes
    spans: tuple[Spans, ...]
    """One per role. The first is never empty, and is where the item stands."""
    line: Ints
    alternative: Ints
    alternatives: Alternatives = field(default_factory=Alternatives.none)
    attributes: Mapping[str, Codes] = field(default_factory=dict)
    """What else must be equal for a match."""
    label_details: Mapping[str, Codes] = field(default_factory=dict)
    """Attributes that refine the label, and are dropped with it."""
    format_columns: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Numbers that only the format understands. Two rows that differ in one are two items, though
    they may match alike: for example, two words that cover the same characters."""
    weight: Floats | None = None
    """Weights written on certain items, for `--compete`."""
    written_label: Ints | None = None
    """Codes of the labels before they were renamed, so that `--compete` can tell repeats."""
    row: Ints | None = None
    """After a selection, each item's source row: its row in the layer as the file was read."""
    serial: Ints | None = None
    """For `resolve`, a number that no other row of any file has, and that no step changes."""
    rules: LayerRules = LayerRules()
    lattice: Lattice | None = None
    """Tags that are offered token by token. The rows inside its runs are then not the whole truth,
    and whoever takes the layer must first replace the runs, with `roughevalkit.lattices`."""

    def __len__(self) -> int:
        return len(self.sentence)

    def take(self, rows: NDArray[Any] | slice) -> Layer:
        return replace(
            self,
            sentence=self.sentence[rows],
            label=self.label.take(rows),
            spans=tuple(spans.take(rows) for spans in self.spans),
            line=self.line[rows],
            alternative=self.alternative[rows],
            attributes={name: column.take(rows) for name, column in self.attributes.items()},
            label_details={name: column.take(rows) for name, column in self.label_details.items()},
            format_columns={name: column[rows] for name, column in self.format_columns.items()},
            weight=None if self.weight is None else self.weight[rows],
            written_label=None if self.written_label is None else self.written_label[rows],
            row=self._source_rows(rows),
            serial=None if self.serial is None else self.serial[rows],
        )

    @cached_property
    def has_positions(self) -> bool:
        return bool((self.spans[0].start != UNPLACED).any())

    def _source_rows(self, rows: NDArray[Any] | slice) -> Ints:
        if self.row is None and isinstance(rows, slice):
            return np.arange(*rows.indices(len(self)))
        return self.source_rows()[rows]

    def source_rows(self) -> Ints:
        return np.arange(len(self)) if self.row is None else self.row

    def as_read(self) -> Layer:
        """For formats: makes these the source rows, to which later selections refer."""
        return replace(self, row=None)

    def keep(self, mask: Mask) -> Layer:
        return self if mask.all() else self.take(mask)

    def part(self, rows: Ints) -> Layer:
        """Some rows as a layer of their own, with only the choices that they are in."""
        part, known = self.take(rows).as_read(), self.alternatives
        if not len(known):
            return part
        used = marked(known.choices, known.choice[part.alternative[part.alternative != CERTAIN]])
        kept = np.flatnonzero(used[known.choice])
        names = [own and own.take(kept) for own in (known.choice_names, known.names)]
        choice = (np.cumsum(used) - 1)[known.choice[kept]]
        own = Alternatives(choice, known.weight[kept], names[0], names[1])
        number = np.where(
            part.alternative == CERTAIN, CERTAIN, np.searchsorted(kept, part.alternative)
        )
        return replace(part, alternative=number, alternatives=own)

    def emptied(self) -> Layer:
        return replace(self.take(filled(0, 0)), alternatives=Alternatives.none(), lattice=None)

    def identity(self) -> list[NDArray[Any]]:
        """Columns on which two rows agree when they are the same item, as written."""
        columns: list[NDArray[Any]] = [c for spans in self.spans for c in spans.columns()]
        columns.append(self.label.codes)
        columns += [column.codes for column in self.attributes.values()]
        columns += [column.codes for column in self.label_details.values()]
        return columns + list(self.format_columns.values())


def all_certain(size: int) -> Ints:
    """The `alternative` of rows that are in no choice. It is read-only, and takes no memory."""
    return np.broadcast_to(np.int64(CERTAIN), size)


def stack(layers: Sequence[Layer]) -> Layer:
    """The items of one layer in several files, with shared codes and without their choices."""
    first = layers[0]
    sizes = [len(layer) for layer in layers]

    def by_name(columns: Sequence[Mapping[str, Codes]]) -> dict[str, Codes]:
        return {name: Codes.concat([part[name] for part in columns]) for name in sorted(columns[0])}

    def format_column(name: str) -> NDArray[Any]:
        return joined([x.format_columns.get(name, np.zeros(len(x), bool)) for x in layers])

    format_names = sorted({name for layer in layers for name in layer.format_columns})
    label = Codes.concat([layer.label for layer in layers])
    serials = [layer.serial for layer in layers if layer.serial is not None]
    return replace(
        first,
        sentence=joined([layer.sentence for layer in layers]),
        label=label.sorted() if first.rules.has_label_rows else label,
        spans=tuple(Spans.concat(role) for role in zip(*(x.spans for x in layers), strict=True)),
        line=joined([layer.line for layer in layers]),
        alternative=all_certain(sum(sizes)),
        alternatives=Alternatives.none(),
        attributes=by_name([layer.attributes for layer in layers]),
        label_details=by_name([layer.label_details for layer in layers]),
        format_columns={name: format_column(name) for name in format_names},
        weight=None,
        written_label=None,
        row=None,
        lattice=None,
        serial=joined(serials) if len(serials) == len(layers) else None,
    )
