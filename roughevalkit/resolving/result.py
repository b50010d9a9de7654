"""What `resolve` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass
from typing import Any

from roughevalkit.display import Displayed
from roughevalkit.scoring.inputs_read import InputRead


@dataclass(frozen=True)
class Settled:
    """How the choices of one layer were settled. The last three add up to `choices`."""

    items: int = 0
    """Those that the output holds, open ones included."""
    choices: int = 0
    ties: int = 0
    """Those among `picked` whose heaviest alternatives weigh the same."""
    picked: int = 0
    decided: int = 0
    """By a person, also where they left several alternatives acceptable."""
    open: int = 0

    def __add__(self, other: Settled) -> Settled:
        return Settled(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True, kw_only=True)
class Resolution(Displayed):
    """What was written. docs/resolve.md describes it."""

    output: str
    format: str
    files: int
    pick: str
    annotators: tuple[str, ...]
    """In the order in which they win a tie."""
    layers: Mapping[str, Settled]
    bound: tuple[str, str, float] | None
    """For `best` and `worst`: the layer, the measure, and the value that the picks reach."""
    signature: str
    warnings: tuple[str, ...]
    inputs: tuple[InputRead, ...]

    def to_dict(self) -> dict[str, Any]:
        bound = self.bound and dict(zip(("layer", "measure", "value"), self.bound, strict=True))
        lists = {name: list(own) for name, own in asdict(self).items() if isinstance(own, tuple)}
        return asdict(self) | lists | {"bound": bound}
