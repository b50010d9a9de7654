"""What `consistency` returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from roughevalkit.audits.settings import AuditSettings
from roughevalkit.display import Displayed
from roughevalkit.errors import InputError
from roughevalkit.saved import open_saved
from roughevalkit.scoring.inputs_read import InputRead

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
NO_LABEL = "(no label)"
"""The label of an unmarked occurrence of a marked phrase, and of a row with a blank decision."""

_OF_CLASSES = ("classes", "conflicts", "majority", "ceiling", "slips")
_OF_REDUCTS = ("core", "reducts", "reducts_complete")


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    sentence: str = ""
    annotator: str | None = None
    passage: str = ""
    """The words around the object. Blank in a table."""
    start: int = -1
    end: int = -1
    """The object, in characters of the passage. Both are -1 for a whole document, or no text."""


@dataclass(frozen=True)
class Usage:
    """The objects of a class that have one label."""

    label: str
    count: int
    places: tuple[Place, ...]
    """Those of the first few."""


@dataclass(frozen=True)
class Conflict:
    values: Mapping[str, str | None]
    """By attribute, what the objects share. None is a missing value."""
    objects: int
    labels: tuple[Usage, ...]
    """The rarest first."""


@dataclass(frozen=True)
class Approximation:
    """Of one label. All but `accuracy` are numbers of objects."""

    objects: int
    lower: int
    upper: int
    accuracy: float | None


@dataclass(frozen=True, kw_only=True)
class Audit:
    """The figures of one layer, or of a table. docs/consistency.md defines each.

    Those that count classes are None where a missing value matches any, since classes then overlap.
    """

    given: tuple[str, ...]
    objects: int
    classes: int | None = None
    conflicts: int | None = None
    positive: int
    dependency: float | None
    majority: int | None = None
    ceiling: float | None = None
    unmarked: int
    open_choices: int
    open_places: int
    labels: Mapping[str, Approximation] = field(repr=False)
    core: tuple[str, ...] | None = None
    reducts: tuple[tuple[str, ...], ...] | None = field(default=None, repr=False)
    reducts_complete: bool | None = None
    slips: tuple[Conflict, ...] | None = field(default=None, repr=False)
    """The conflicts that are listed, with the likeliest slips first."""

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        return {**dict.fromkeys((*_OF_CLASSES, *_OF_REDUCTS)), **data}


@dataclass(frozen=True, kw_only=True)
class Consistency(Displayed):
    """What `consistency` finds."""

    signature: str
    settings: AuditSettings = field(repr=False)
    inputs: tuple[InputRead, ...] = field(compare=False, repr=False)
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    layers: Mapping[str, Audit]
    """A decision table has the one layer `table`."""

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return {
            "schema": SCHEMA,
            "signature": self.signature,
            "settings": asdict(self.settings),
            "inputs": list(map(asdict, self.inputs)),
            "warnings": list(self.warnings),
            "notes": list(self.notes),
            "layers": {name: _layer_data(own) for name, own in self.layers.items()},
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Consistency:
        """Open a saved result."""
        return open_saved(cls, data, "consistency")

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> Mapping[str, Any]:
        if data["schema"] != SCHEMA:
            raise InputError(f"result has schema {data['schema']!r}; upgrade roughevalkit")
        return data

    def to_frame(self) -> pd.DataFrame:
        """One row for each listed place of each conflict."""
        import pandas as pd

        if rows := list(place_records(self)):
            return pd.DataFrame(rows)
        given = dict.fromkeys(f"given {name}" for own in self.layers.values() for name in own.given)
        usage = ["label", "count", "objects", "commonest_label", *vars(Place("", 0))]
        return pd.DataFrame(columns=["layer", "conflict", *given, *usage])


def _layer_data(audit: Audit) -> dict[str, Any]:
    left_out = _OF_CLASSES * (audit.classes is None) + _OF_REDUCTS * (audit.core is None)
    return {key: _plain(value) for key, value in vars(audit).items() if key not in left_out}


def _plain(value: Any) -> Any:
    """As JSON has it. `asdict` would keep tuples, and takes several times as long."""
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, Usage):
        return {**vars(value), "places": [vars(place).copy() for place in value.places]}
    if value is None or isinstance(value, (str, int, float)):
        return value
    fields = value if isinstance(value, Mapping) else vars(value)
    return {key: _plain(own) for key, own in fields.items()}


def place_records(found: Consistency) -> Iterator[dict[str, Any]]:
    for name, audit in found.layers.items():
        for number, conflict in enumerate(audit.slips or (), 1):
            shared = {f"given {key}": value for key, value in conflict.values.items()}
            usual = conflict.labels[-1]
            is_tie = conflict.labels[-2].count == usual.count
            for usage in conflict.labels:
                row = {"layer": name, "conflict": number, **shared, "label": usage.label}
                row |= {"count": usage.count, "objects": conflict.objects}
                row["commonest_label"] = None if is_tie else usual.label
                yield from [row | vars(place) for place in usage.places] or [row]
