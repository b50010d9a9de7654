"""What `agree` finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from roughevalkit.agreement import export
from roughevalkit.agreement.figures import Dispute, LayerAgreement
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.display import Displayed
from roughevalkit.scoring.inputs_read import InputRead

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, kw_only=True)
class AgreementResult(Displayed):
    signature: str
    settings: AgreementSettings
    warnings: tuple[str, ...]
    inputs: tuple[InputRead, ...]
    annotators: tuple[str, ...]
    """Sorted."""
    documents: int
    """The documents or sentences that anyone saw."""
    coverage: Mapping[str, float]
    """By annotator, the share of those that they saw."""
    layers: Mapping[str, LayerAgreement]
    _disputes: Callable[[str, int | None], tuple[Sequence[Dispute], int]] = field(repr=False)

    def __repr__(self) -> str:
        return f"<AgreementResult of {len(self.annotators)} annotators on {', '.join(self.layers)}>"

    def disputes(self, layer: str | None = None, most: int | None = None) -> list[Dispute]:
        """Each disagreement, the most evenly split first. `most` limits those of each layer."""
        names = self.layers if layer is None else [layer]
        found = [own for name in names for own in self._disputes(name, most)[0]]
        return sorted(found, key=lambda own: round(own.readings[0].share, 12))

    def count_disputes(self, layer: str) -> int:
        return self._disputes(layer, 0)[1]

    def to_dict(self, by: str | Iterable[str] = ()) -> dict[str, Any]:
        """What `--format json` prints. The documents are listed only if `by` names `document`."""
        return export.as_data(self, by)

    def to_frame(self, by: str | None = None) -> pd.DataFrame:
        """One row per layer, or per layer and `label`, `annotator`, `document` or `pair`."""
        import pandas as pd

        return pd.DataFrame(export.as_columns(self, by))
