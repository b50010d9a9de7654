"""The scores under each setting of a pruning option."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from roughevalkit.display import Displayed
from roughevalkit.errors import InputError
from roughevalkit.saved import damaged, open_saved
from roughevalkit.scoring.inputs_read import InputRead
from roughevalkit.scoring.result import Scores, ScoreSettings, flatten, layers_data

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
Over = Literal["threshold", "top-k", "mass"]


@dataclass(frozen=True)
class SweepRow:
    setting: float
    mean_set_size: Mapping[str, float | None]
    """By layer, the alternatives that are kept for each of its `Sweep.set_units`."""
    layers: Mapping[str, Scores]
    """What `score` finds under this setting."""


@dataclass(frozen=True, kw_only=True)
class Sweep(Displayed):
    """What `sweep` finds. `plot_sweep` draws it."""

    signature: str
    over: Over
    measure: str
    """The one that the table and the plot show. The rows have them all."""
    set_units: Mapping[str, str]
    """By layer, what has one set of alternatives: a token, example, sentence or annotation."""
    rows: tuple[SweepRow, ...]
    warnings: tuple[str, ...]
    notes: tuple[str, ...]
    settings: ScoreSettings = field(repr=False)
    inputs: tuple[InputRead, ...] = field(compare=False)

    def __post_init__(self) -> None:
        names = self.set_units.keys()
        if not self.rows or not all(
            row.layers.keys() == row.mean_set_size.keys() == names
            and all(self.measure in scores.measures for scores in row.layers.values())
            for row in self.rows
        ):
            raise damaged("sweep", "a row, a layer or the measure is missing")

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return {
            "schema": SCHEMA,
            "signature": self.signature,
            "over": self.over,
            "measure": self.measure,
            "settings": asdict(self.settings),
            "inputs": list(map(asdict, self.inputs)),
            "warnings": list(self.warnings),
            "notes": list(self.notes),
            "set_units": dict(self.set_units),
            "rows": [
                {
                    "setting": row.setting,
                    "mean_set_size": dict(row.mean_set_size),
                    "layers": layers_data(row.layers),
                }
                for row in self.rows
            ],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Sweep:
        """Open a saved sweep."""
        return open_saved(cls, data, "sweep")

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> Mapping[str, Any]:
        if data["schema"] != SCHEMA:
            raise InputError(f"sweep has schema {data['schema']!r}; upgrade roughevalkit")
        return data

    def to_frame(self) -> pd.DataFrame:
        """One row per layer and setting."""
        import pandas as pd

        return pd.DataFrame(records_of(self))


def records_of(sweep: Sweep) -> list[dict[str, Any]]:
    return [
        {"layer": name, "setting": row.setting, "mean_set_size": row.mean_set_size[name]}
        | flatten(row.layers[name])
        for name in sweep.set_units
        for row in sweep.rows
    ]
