"""What `compare` finds, as typed values, as JSON and as tables."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

from roughevalkit.campaigns.campaign import InputFile
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.comparisons import KINDS
from roughevalkit.display import Displayed
from roughevalkit.errors import InputError, OptionError, check_choice
from roughevalkit.explanations.excerpts import Excerpt
from roughevalkit.saved import open_saved
from roughevalkit.scoring.result import Result

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
Verdict = Literal["ahead", "behind", "data", "few", "equal", "ambiguity", "unproven", "coverage"]
CHANGE_COLUMNS = (
    *("layer", "label", "kind", "item", "file", "sentence", "text"),
    *("reference_says", "old_says", "new_says", "source", "line", "repeat"),
)


@dataclass(frozen=True, kw_only=True)
class Difference:
    """NEW against OLD, on a layer or on one of its labels."""

    old: float
    new: float
    difference: float | None
    """The new score less the old. None if `--missing skip` scores them on different sentences."""
    interval: tuple[float, float] | None = None
    p: float | None = None
    verdict: Verdict | None = None
    """NEW is `ahead` or `behind`, or else the reason why neither is, as in a campaign's `Duel`.
    None for a label that was not tested."""
    borderline: bool = False
    resamples: int | None = None
    differing: int | None = None
    """The sentences on which the two score differently."""
    fixed: int = 0
    broken: int = 0
    """The reference items that only NEW matches, and those that only OLD does."""
    wrong_added: int = 0
    wrong_removed: int = 0

    @property
    def changed(self) -> int:
        return self.fixed + self.broken + self.wrong_added + self.wrong_removed


@dataclass(frozen=True, kw_only=True)
class LayerDifference(Difference):
    order_by: Literal["bounds", "expected", "top", "pooled"]
    """What the test goes by. Under `bounds`, `old` and `new` are the expected scores."""
    items: Literal["pooled", "top"]
    """Which items of an open choice are counted: all, or those of its heaviest alternatives."""
    old_matched: int
    new_matched: int
    """Among those items. Their difference is `fixed` less `broken`."""
    labels: Mapping[str, Difference]


@dataclass(frozen=True)
class Change:
    """A reference item that is fixed or broken, or a wrong item that is added or removed."""

    layer: str
    kind: str
    label: str
    item: str
    source: str
    line: int
    """Where the item was read: in the reference, or for a wrong one in the system that has it."""
    repeat: bool
    """True for a wrong item that the excerpt of another change shows, as when it was corrected."""
    excerpt: Excerpt


@dataclass(frozen=True, kw_only=True)
class Comparison(Displayed):
    """What `compare` finds."""

    signature: str
    settings: CampaignSettings
    """Its `layer` and `order_by` are those of the first main layer."""
    main_layers: tuple[str, ...]
    """Those that were named, or else the usual one. Reports lead with them, and gates test them."""
    systems: Mapping[str, InputFile]
    references: tuple[InputFile, ...]
    sentences: int
    units_needed: int | None
    warnings: tuple[str, ...]
    layers: Mapping[str, LayerDifference]
    results: Mapping[str, Result]
    """All the scores of `old` and of `new`."""
    _lister: Any = field(repr=False, compare=False)
    """Does the work of `changes`. Putting items in words is slow, so it waits to be asked."""

    def __repr__(self) -> str:
        return f"<Comparison on {', '.join(self.layers)}>"

    def changes(
        self,
        layer: str | None = None,
        kinds: str | Sequence[str] = KINDS,
        *,
        most: int | None = None,
        repeats: bool = True,
    ) -> list[Change]:
        """The changed items in their sentences, by layer and kind, in the order of the text.

        `most` holds for each kind of each layer. `repeats=False` leaves out each `repeat`.
        """
        kinds = [kinds] if isinstance(kinds, str) else list(kinds)
        for kind in kinds:
            check_choice("kinds", kind, KINDS)
        if layer is not None:
            check_choice("layer", layer, list(self.layers))
        if not (most is None or (isinstance(most, Integral) and most >= 0)):
            raise OptionError(f"most is {most!r}; give a whole number from 0, or None")
        wanted = [kind for kind in KINDS if kind in kinds]
        names = list(self.layers) if layer is None else [layer]
        return list(self._lister(names, wanted, most, repeats))

    def to_frame(self, by: str | None = None) -> pd.DataFrame:
        """A row per layer, or per `label`, or per changed `item`."""
        import pandas as pd

        if by is not None:
            check_choice("by", by, ("label", "item"))
        if by == "item":
            return pd.DataFrame(map(change_row, self.changes()), columns=list(CHANGE_COLUMNS))
        return pd.DataFrame(difference_rows(self, by_label=by == "label"))

    def to_dict(self, kinds: Sequence[str] = KINDS) -> dict[str, Any]:
        """What `--format json` prints."""
        data = {
            "schema": SCHEMA,
            "signature": self.signature,
            **vars(self.settings),
            **{name: getattr(self, name) for name in _SAVED_AS_THEY_ARE},
            "results": {name: own.to_dict() for name, own in self.results.items()},
            "changes": self.changes(kinds=kinds),
        }
        # Many times faster than `asdict`, and it gives lists for tuples.
        return dict(json.loads(json.dumps(data, default=vars)))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Comparison:
        """Open a saved comparison."""
        return open_saved(cls, data, "compare")

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        if data["schema"] != SCHEMA:
            raise InputError(f"comparison has schema {data['schema']!r}; upgrade roughevalkit")
        settings = CampaignSettings(**{x.name: data[x.name] for x in fields(CampaignSettings)})
        changes = open_saved(_SavedChanges, data, "compare").changes
        return {**data, "settings": settings, "_lister": partial(_select, changes)}


_SAVED_AS_THEY_ARE = (
    *("main_layers", "systems", "references", "sentences"),
    *("units_needed", "warnings", "layers"),
)


@dataclass(frozen=True)
class _SavedChanges:
    changes: tuple[Change, ...]


def _select(
    changes: Sequence[Change],
    layers: Sequence[str],
    kinds: Sequence[str],
    most: int | None,
    repeats: bool,
) -> Iterator[Change]:
    for layer in layers:
        of_layer = [own for own in changes if own.layer == layer and (repeats or not own.repeat)]
        for kind in kinds:
            yield from islice((own for own in of_layer if own.kind == kind), most)


def difference_rows(found: Comparison, by_label: bool) -> Iterator[dict[str, Any]]:
    def flat(own: Difference) -> dict[str, Any]:
        row = {}
        for name, value in vars(own).items():
            if name == "interval":
                row["interval_low"], row["interval_high"] = value or (None, None)
            elif name != "labels":
                row[name] = value
        return row

    for name, layer in found.layers.items():
        if by_label:
            yield from ({"layer": name, "label": x, **flat(row)} for x, row in layer.labels.items())
        else:
            yield {"layer": name, **flat(layer)}


def change_row(change: Change) -> dict[str, Any]:
    own = change.excerpt
    values = (
        *(change.layer, change.label, change.kind, change.item, own.file, own.sentence),
        own.passage,
        *(analysis.text for analysis in (own.right, *own.given)),
        *(change.source, change.line, change.repeat),
    )
    return dict(zip(CHANGE_COLUMNS, values, strict=True))
