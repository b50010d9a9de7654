"""The order of the parts of a join, such as "is" and "not" in "isn't".

CG writes the parts as sub-readings, from either end, and a file does not say from which. An
Apertium file always starts with the first, so it shows which way a CG file beside it runs.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from roughevalkit.annotations import Codes, Contents
from roughevalkit.formats.cohorts.labels import labels
from roughevalkit.formats.cohorts.traces import Written
from roughevalkit.formats.cohorts.units import Reading, Unit
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_BOTTOM_UP = "bottom up"


@dataclass(frozen=True)
class Joins:
    """The layer and the label of every reading of several parts, spelled in both directions."""

    written: frozenset[tuple[str, str]] = frozenset()
    turned: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def of(cls, units: Iterable[Unit], options: ReadOptions) -> Joins:
        def spelled(readings: Iterable[Reading]) -> frozenset[tuple[str, str]]:
            by_layer = labels(readings, options).items()
            return frozenset((layer, text) for layer, texts in by_layer for text in texts)

        joins = {reading for unit in units for reading in unit.readings if len(reading) > 1}
        return cls(spelled(joins), spelled(reading[::-1] for reading in joins))

    def __add__(self, other: Joins) -> Joins:
        return Joins(self.written | other.written, self.turned | other.turned)


@dataclass(frozen=True, eq=False)
class Cohorts(Contents):
    reversed_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a CG file, by layer, how each label is spelled with its parts in the other order."""
    joins: Joins = field(default_factory=Joins)
    """Those of the file's whole folder, so that all its files are read in one direction."""
    has_joins: bool = False
    """Whether this file has any itself."""
    written: Written | None = None
    """Kept if the file may have a trace, which is read only when it is asked for."""


def is_bottom_up(file: Contents) -> bool:
    return file.layout.get("subreadings") == _BOTTOM_UP


def with_parts_in_order(files: list[Contents], log: Log) -> list[Contents]:
    present = [file for file in files if isinstance(file, Cohorts) and not file.is_absent]
    model = next((file for file in present if file.format == "apertium"), None)
    return [_in_order(x, model or present[0], log) if x in present else x for x in files]


def _in_order(file: Contents, model: Cohorts, log: Log) -> Contents:
    if not isinstance(file, Cohorts) or file.format != "cg3":
        return file
    wanted = model.joins.written
    if len(file.joins.turned & wanted) <= len(file.joins.written & wanted):
        return file
    if model.format == "cg3":
        if file.has_joins:
            message = f"sub-readings seem to run the other way than in {model.source}"
            log.warn(file.source, f"{message}, and count as wrong; convert both files alike")
        return file
    if file.has_joins:
        log.warn(file.source, f"sub-readings are read bottom up, to fit {model.source}")
    layers = {
        name: replace(layer, label=Codes(layer.label.codes, file.reversed_labels[name]))
        for name, layer in file.layers.items()
    }
    return replace(
        file,
        layers=layers,
        reversed_labels={name: layer.label.values for name, layer in file.layers.items()},
        joins=Joins(file.joins.turned, file.joins.written),
        layout={**file.layout, "subreadings": _BOTTOM_UP},
    )
