"""What `agree` finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from roughevalkit.agreement import export
from roughevalkit.agreement.disputes import Disputes, Listed
from roughevalkit.agreement.figures import Dispute, LayerAgreement
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.display import Displayed
from roughevalkit.errors import OptionError
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import listing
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
    _disputes: Disputes = field(repr=False)

    def __repr__(self) -> str:
        return f"<AgreementResult of {len(self.annotators)} annotators on {', '.join(self.layers)}>"

    def disputes(
        self, layer: str | None = None, most: int | None = None, **workers: Any
    ) -> list[Dispute]:
        """Each disagreement, the most evenly split first. `most` limits those of each layer.

        Large files and folders are read again for this, and so must not have changed. That work
        takes `executor`, `jobs` and `progress`, as `agree` does.
        """
        return list(self.iter_disputes(layer, most, **workers))

    def iter_disputes(
        self,
        layer: str | None = None,
        most: int | None = None,
        *,
        executor: Executor | None = None,
        jobs: int | None = None,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> Listed:
        """`disputes`, to loop over where they are too many for a list."""
        names = list(self.layers) if layer is None else [self._known(layer)]
        if most is not None and (not isinstance(most, int) or most < 0):
            raise OptionError(f"most is {most!r}; give the number of disputes wanted")
        workers, tell = Workers(executor, jobs), progress or (lambda *_: None)
        return self._disputes.listed(names, most, workers, tell)

    def count_disputes(self, layer: str) -> int:
        return self._disputes.count(self._known(layer))

    def _known(self, layer: str) -> str:
        if layer not in self.layers:
            raise OptionError(f"layer is {layer!r}; there are {listing(self.layers, 20)}")
        return layer

    def to_dict(self, by: str | Iterable[str] = ()) -> dict[str, Any]:
        """What `--format json` prints. The documents are listed only if `by` names `document`."""
        return export.as_data(self, by)

    def to_frame(self, by: str | None = None) -> pd.DataFrame:
        """One row per layer, or per layer and `label`, `annotator`, `document` or `pair`."""
        import pandas as pd

        return pd.DataFrame(export.as_columns(self, by))
