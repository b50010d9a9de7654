"""The scores, as typed values, as JSON and as a DataFrame."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from roughevalkit.errors import InputError, OptionError
from roughevalkit.measures import MEASURE_NAMES
from roughevalkit.rough.classes import ratio

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
BREAKDOWNS = ("label", "file", "arguments")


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
    decided: int
    matched: int
    """The decided items that match one-to-one in the pooled reference."""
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
    """The lower and upper approximations of the right items, in items."""

    lower: int
    upper: int

    @property
    def value(self) -> float | None:
        return ratio(self.lower, self.upper)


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

    @property
    def ambiguous(self) -> bool:
        return self.decision.decided < self.decision.classes or self.reference_choices > 0

    @property
    def decided_share(self) -> float | None:
        """The share of the pooled items that is decided. Unlike D, it ignores the grain."""
        return ratio(self.decision.decided, self.counts.hypothesis)

    @property
    def measures(self) -> dict[str, Range]:
        return {name: found for name in MEASURE_NAMES if (found := getattr(self, name))}

    def _figures(self) -> dict[str, Any]:
        return {
            "exact": self.exact,
            "expected_is_estimate": not self.exact,
            **{name: asdict(found) for name, found in self.measures.items()},
            "counts": asdict(self.counts),
            "decision": {
                **asdict(self.decision),
                "value": self.decision.value,
                "precision": self.decision.precision,
                "item_share": self.decided_share,
            },
            "alpha_tp": {**asdict(self.alpha_tp), "value": self.alpha_tp.value},
            "reference_choices": self.reference_choices,
        }

    def _as_layer(self) -> dict[str, Any]:
        data = self._figures()
        if self.statistics:
            data["statistics"] = dict(self.statistics)
        data["labels"] = {name: row._figures() for name, row in self.labels.items()}
        if self.arguments:
            data["arguments"] = {name: row._figures() for name, row in self.arguments.items()}
        return data

    @classmethod
    def _parse(cls, data: Mapping[str, Any]) -> Scores:
        def only(kind: Any, key: str) -> Any:
            return kind(**{name: data[key][name] for name in kind.__dataclass_fields__})

        return cls(
            exact=data["exact"],
            counts=only(Counts, "counts"),
            decision=only(Decision, "decision"),
            alpha_tp=only(AlphaTp, "alpha_tp"),
            reference_choices=data["reference_choices"],
            statistics=dict(data.get("statistics", {})),
            labels=_parse_all(data.get("labels", {})),
            arguments=_parse_all(data.get("arguments", {})),
            **{name: only(Range, name) for name in MEASURE_NAMES if name in data},
        )


def _parse_all(rows: Mapping[str, Any]) -> dict[str, Scores]:
    return {name: Scores._parse(row) for name, row in rows.items()}


@dataclass(frozen=True, kw_only=True)
class Result:
    """What `score` finds."""

    signature: str
    warnings: tuple[str, ...]
    layers: Mapping[str, Scores]
    files: Mapping[str, Mapping[str, Scores]] = field(default_factory=dict)
    """The layers of each file, when they were asked for."""

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        data = {
            "schema": SCHEMA,
            "signature": self.signature,
            "warnings": list(self.warnings),
            "layers": {name: layer._as_layer() for name, layer in self.layers.items()},
        }
        if self.files:
            data["files"] = {
                file: {name: layer._as_layer() for name, layer in layers.items()}
                for file, layers in self.files.items()
            }
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Result:
        """Open a saved result."""
        try:
            if data["schema"] != SCHEMA:
                raise InputError(f"result has schema {data['schema']!r}; upgrade roughevalkit")
            return cls(
                signature=data["signature"],
                warnings=tuple(data["warnings"]),
                layers=_parse_all(data["layers"]),
                files={name: _parse_all(rows) for name, rows in data.get("files", {}).items()},
            )
        except (KeyError, TypeError, AttributeError) as fault:
            raise InputError(f"not a saved result of `score`: {fault!r}") from None

    def to_frame(self, by: str | None = None) -> pd.DataFrame:
        """One row per layer, or per layer and `label`, `file` or kind of `arguments`."""
        import pandas as pd

        rows = [
            {"layer": layer, **({by: part} if by else {}), **flatten(scores)}
            for layer, part, scores in rows_of(self, by)
        ]
        return pd.DataFrame(rows)


def rows_of(result: Result, by: str | None) -> Iterator[tuple[str, str, Scores]]:
    """The layer, the part's name and the scores of each row of a breakdown."""
    if by is not None and by not in BREAKDOWNS:
        raise OptionError(f"by is {by!r}; use one of {', '.join(BREAKDOWNS)}")
    for name, layer in result.layers.items():
        parts = {
            None: {"": layer},
            "label": layer.labels,
            "arguments": layer.arguments,
            "file": {file: own[name] for file, own in result.files.items() if name in own},
        }[by]
        for part, scores in parts.items():
            yield name, part, scores


def flatten(scores: Scores) -> dict[str, Any]:
    """The figures under names such as `f_worst` and `counts_matched`."""
    flat = {}
    for key, value in scores._figures().items():
        if isinstance(value, dict):
            flat.update({f"{key}_{name}": figure for name, figure in value.items()})
        else:
            flat[key] = value
    return flat | dict(scores.statistics)
