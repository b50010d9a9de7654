"""The scores, as typed values, as JSON and as a DataFrame."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from roughevalkit.display import Displayed
from roughevalkit.errors import InputError, check_choice
from roughevalkit.measures import MEASURE_NAMES
from roughevalkit.options import CHOICES
from roughevalkit.rough.classes import ratio
from roughevalkit.saved import open_saved
from roughevalkit.scoring.inputs_read import InputRead
from roughevalkit.scoring.metrics import flat_metrics

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
BREAKDOWNS = ("label", "file", "arguments")
AVERAGED = ("precision", "recall", "f")


@dataclass(frozen=True)
class Range:
    """One measure over all the ways to resolve the choices."""

    worst: float
    expected: float
    """The measure of the counts that a random pick by weight gives on average."""
    top: float
    """The same, picking only among each hypothesis choice's heaviest alternatives."""
    best: float


@dataclass(frozen=True)
class Counts:
    """The pooled view: every item that either side offers, and their one-to-one matches."""

    matched: int
    hypothesis: int
    reference: int


@dataclass(frozen=True)
class Decision:
    """How much the hypothesis has decided. A class is one decided item, or one open choice."""

    decided: int
    """The hypothesis items that every resolution keeps."""
    matched: int
    """The decided items that match one-to-one among all the items that the reference offers."""
    classes: int

    @property
    def value(self) -> float | None:
        """D, the share of the classes that is decided."""
        return ratio(self.decided, self.classes)

    @property
    def precision(self) -> float | None:
        """The precision of the decisions made."""
        return ratio(self.matched, self.decided)


@dataclass(frozen=True)
class AlphaTp:
    """The items sure to be right (`lower`), and those that are right or rival a right one."""

    lower: int
    upper: int

    @property
    def value(self) -> float | None:
        return ratio(self.lower, self.upper)


@dataclass(frozen=True, kw_only=True)
class Average:
    """The mean of each measure over a layer's labels."""

    exact: bool
    """If False, worst and best are outer bounds, as labels reach theirs in other resolutions."""
    expected_is_estimate: bool
    precision: Range
    recall: Range
    f: Range

    @property
    def measures(self) -> dict[str, Range]:
        return {name: getattr(self, name) for name in AVERAGED}


@dataclass(frozen=True)
class Averages:
    macro: Average
    """Every label that either side has counts the same."""
    weighted: Average
    """A label counts by its number of reference items."""

    def by_name(self) -> dict[str, Average]:
        return {"macro": self.macro, "weighted": self.weighted}


@dataclass(frozen=True)
class FileMean:
    """Says that the measures are means of the files' scores, as `--average files` asks."""

    files: int
    """Those in which the reference has an item."""
    micro: Mapping[str, Range]
    """The measures of the summed counts, with which all the other figures go."""


@dataclass(frozen=True)
class SetSize:
    """The label sets of one size."""

    size: int
    examples: int
    coverage: float
    coverage_worst: float


def weighted_mean(values: Iterable[float], weights: Collection[float]) -> float:
    """0 if nothing has weight. The order of the values does not move a digit."""
    total = math.fsum(value * weight for value, weight in zip(values, weights, strict=True))
    return total / (math.fsum(weights) or 1)


def _plain_averages(rows: Collection[Scores]) -> Averages:
    def average(weights: Collection[float]) -> Average:
        means = {n: weighted_mean([getattr(x, n).top for x in rows], weights) for n in AVERAGED}
        ranges = {name: Range(mean, mean, mean, mean) for name, mean in means.items()}
        return Average(exact=True, expected_is_estimate=False, **ranges)

    return Averages(average([1] * len(rows)), average([row.counts.reference for row in rows]))


@dataclass(frozen=True, kw_only=True)
class Scores:
    """The figures of a layer, or of a part of one."""

    exact: bool
    """If False, worst and best are outer bounds, and expected and top are estimates."""
    precision: Range
    recall: Range
    f: Range
    jaccard: Range
    error: Range | None = None
    accuracy: Range | None = None
    counts: Counts
    decision: Decision
    alpha_tp: AlphaTp
    reference_choices: int
    statistics: Mapping[str, float | None] = field(default_factory=dict)
    labels: Mapping[str, Scores] = field(default_factory=dict)
    arguments: Mapping[str, Scores] = field(default_factory=dict)
    averages: Averages | None = None
    """None with no label rows, and for an ambiguous layer that the first release saved."""
    file_mean: FileMean | None = None
    coverage_by_size: tuple[SetSize, ...] = ()
    top_pick: Mapping[str, float] = field(default_factory=dict)
    """In a label's row of an ambiguous layer: its precision, recall and f in the layer's top pick.

    The row's own `top` weighs the label against all the others together, and so may differ.
    """
    other_measures: Mapping[str, Range] = field(default_factory=dict, repr=False)
    """The declared measures that have no field above. `measures` has them all."""

    def __post_init__(self) -> None:
        # With nothing open the rows say it all, so this serves the first release's files too.
        if self.labels and self.averages is None and not self.ambiguous:
            object.__setattr__(self, "averages", _plain_averages(self.labels.values()))

    @property
    def ambiguous(self) -> bool:
        return self.decision.decided < self.decision.classes or self.reference_choices > 0

    @property
    def decided_share(self) -> float | None:
        """The share of all offered items that is decided.

        D counts an open choice once, however many items it holds. This counts each of them, so it
        can compare a system that makes a choice per word with one that makes a choice per sentence.
        """
        return ratio(self.decision.decided, self.counts.hypothesis)

    @property
    def measures(self) -> dict[str, Range]:
        known = vars(self) | dict(self.other_measures)
        return {name: known[name] for name in MEASURE_NAMES if known.get(name)}

    @property
    def micro(self) -> Mapping[str, Range]:
        """The measures of the summed counts, even under `--average files`."""
        return self.file_mean.micro if self.file_mean else self.measures

    def _figures(self) -> dict[str, Any]:
        return {
            "exact": self.exact,
            "expected_is_estimate": not self.exact,
            **{name: dict(vars(found)) for name, found in self.measures.items()},
            "counts": dict(vars(self.counts)),
            "decision": {
                **vars(self.decision),
                "value": self.decision.value,
                "precision": self.decision.precision,
                "item_share": self.decided_share,
            },
            "alpha_tp": {**vars(self.alpha_tp), "value": self.alpha_tp.value},
            "reference_choices": self.reference_choices,
            **({"top_pick": dict(self.top_pick)} if self.top_pick else {}),
        }

    def _as_layer(self) -> dict[str, Any]:
        data = self._figures()
        if self.statistics:
            data["statistics"] = dict(self.statistics)
        data["labels"] = {name: row._figures() for name, row in self.labels.items()}
        if self.coverage_by_size:
            data["coverage_by_size"] = list(map(asdict, self.coverage_by_size))
        if self.file_mean:
            data["file_mean"] = asdict(self.file_mean)
        if self.averages:
            data["averages"] = asdict(self.averages)
        if self.arguments:
            data["arguments"] = {name: row._figures() for name, row in self.arguments.items()}
        return data

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        ranges = measure_fields({name: data[name] for name in MEASURE_NAMES if name in data})
        tables: dict[str, Any] = {"statistics": {}, "labels": {}, "arguments": {}, "top_pick": {}}
        absent = dict.fromkeys(("error", "accuracy", "averages", "file_mean"))
        return {**absent, **tables, "coverage_by_size": (), **data, **ranges}


def measure_fields(ranges: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `Scores` that hold these measures."""
    own = {name: found for name, found in ranges.items() if name in Scores.__dataclass_fields__}
    return own | {"other_measures": {name: ranges[name] for name in ranges if name not in own}}


@dataclass(frozen=True)
class ScoreSettings:
    """The options that a result's tables and notes depend on."""

    alpha: float = 0.5
    unlabelled: bool = False
    ref_alternatives: str = "accept"
    ranked: bool = False

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        return {"ranked": False, **data}

    def __post_init__(self) -> None:
        if self.ref_alternatives not in CHOICES["ref_alternatives"]:
            raise InputError(f"result has the unknown ref_alternatives {self.ref_alternatives!r}")


_NOT_GIVEN = ScoreSettings()


@dataclass(frozen=True, kw_only=True)
class Result(Displayed):
    """What `score` finds."""

    signature: str
    warnings: tuple[str, ...]
    layers: Mapping[str, Scores]
    files: Mapping[str, Mapping[str, Scores]] = field(default_factory=dict)
    """The layers of each file, when they were asked for."""
    settings: ScoreSettings = field(default=_NOT_GIVEN, repr=False)
    inputs: tuple[InputRead, ...] = field(default=(), compare=False)
    """How each input was read. Empty in a result that the first release saved."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What a reader should know of the scores, though nothing is wrong with the input."""
    weighted_layers: tuple[str, ...] = field(default=(), compare=False)
    """Those in which the hypothesis has weights or is ranked, so that `top` is its own pick."""

    def __post_init__(self) -> None:
        # The first release had no `settings`: its files and its callers give only the signature,
        # as in `...|alpha:0.3|unlabelled:yes`. The first of a name counts, as users' text is last.
        if self.settings is _NOT_GIVEN:
            said = dict(part.partition(":")[::2] for part in reversed(self.signature.split("|")))
            alpha, kind = float(said.get("alpha", 0.5)), said.get("ref-alternatives", "accept")
            object.__setattr__(self, "settings", ScoreSettings(alpha, "unlabelled" in said, kind))

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        files = {file: layers_data(layers) for file, layers in self.files.items()}
        return {
            "schema": SCHEMA,
            "signature": self.signature,
            "settings": asdict(self.settings),
            "inputs": list(map(asdict, self.inputs)),
            "warnings": list(self.warnings),
            "notes": list(self.notes),
            "weighted_layers": list(self.weighted_layers),
            "layers": layers_data(self.layers),
        } | ({"files": files} if files else {})

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Result:
        """Open a saved result."""
        return open_saved(cls, data, "score")

    @staticmethod
    def _saved_fields(data: Mapping[str, Any]) -> dict[str, Any]:
        if data["schema"] != SCHEMA:
            raise InputError(f"result has schema {data['schema']!r}; upgrade roughevalkit")
        added = dict.fromkeys(("inputs", "notes", "weighted_layers"), ())
        return {"files": {}, "settings": _NOT_GIVEN, **added, **data}

    def to_metrics(self, layer: str | None = None) -> dict[str, float]:
        """A flat dict for a logger, or for a Trainer's `compute_metrics` to return.

        `precision`, `recall`, `f1`, `macro_f1` and `label_PER_f1` are the scores of the top pick,
        and `f1_worst` and `f1_best` the bounds. The keys do not depend on the hypothesis. If the
        reference has several layers and `layer` names none, each key starts with its layer's name.
        """
        return flat_metrics(self, layer)

    def to_frame(self, by: str | None = None) -> pd.DataFrame:
        """One row per layer, or per layer and `label`, `file` or kind of `arguments`."""
        import pandas as pd

        rows = [
            {"layer": layer, **({by: part} if by else {}), **flatten(scores)}
            for layer, part, scores in rows_of(self, by)
        ]
        return pd.DataFrame(rows)


def layers_data(layers: Mapping[str, Scores]) -> dict[str, Any]:
    return {name: layer._as_layer() for name, layer in layers.items()}


def rows_of(result: Result, by: str | None) -> Iterator[tuple[str, str, Scores]]:
    """The layer, the part's name and the scores of each row of a breakdown."""
    if by is not None:
        check_choice("by", by, BREAKDOWNS)
    for name, layer in result.layers.items():
        parts = {
            None: {"": layer},
            "label": layer.labels,
            "arguments": layer.arguments,
            "file": {file: own[name] for file, own in result.files.items() if name in own},
        }[by]
        for part, scores in parts.items():
            yield name, part, scores


def flatten(scores: Scores | Average) -> dict[str, Any]:
    """The figures under names such as `f_worst` and `counts_matched`."""
    flat = {}
    figures = (
        asdict(scores)
        if isinstance(scores, Average)
        else scores._figures() | dict(scores.statistics)
    )
    for key, value in figures.items():
        if isinstance(value, dict):
            flat.update({f"{key}_{name}": figure for name, figure in value.items()})
        else:
            flat[key] = value
    return flat
