"""An agreement as plain data: nested for JSON, and in columns for CSV and DataFrames."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from roughevalkit.agreement import BREAKDOWNS
from roughevalkit.agreement.figures import (
    Approximation,
    Bounds,
    Coefficient,
    LabelAgreement,
    LayerAgreement,
    Pairs,
)
from roughevalkit.arrays import Floats
from roughevalkit.errors import check_choice

if TYPE_CHECKING:
    from roughevalkit.agreement.result import AgreementResult

SCHEMA = 1
Columns = dict[str, list[Any]]


def breakdowns(by: str | Iterable[str]) -> list[str]:
    names = list(dict.fromkeys([by] if isinstance(by, str) else by))
    for name in names:
        check_choice("by", name, BREAKDOWNS)
    return names


def as_data(result: AgreementResult, by: str | Iterable[str]) -> dict[str, Any]:
    with_documents = "document" in breakdowns(by)
    return {
        "schema": SCHEMA,
        "signature": result.signature,
        "settings": asdict(result.settings),
        "inputs": list(map(asdict, result.inputs)),
        "warnings": list(result.warnings),
        "annotators": list(result.annotators),
        "documents": result.documents,
        "coverage": dict(result.coverage),
        "layers": {name: _layer(own, with_documents) for name, own in result.layers.items()},
    }


def _layer(layer: LayerAgreement, with_documents: bool) -> dict[str, Any]:
    data = {
        "unit": layer.unit,
        "units": layer.units,
        "f": _figure(layer.f),
        "approximation": _counts(layer.approximation)
        | {"interval": list(layer.approximation.interval or ())},
        "alpha": _figure(layer.alpha),
        "fleiss": _figure(layer.fleiss),
        "ac1": _figure(layer.ac1),
        "labels": {
            name: _counts(own) | {"alpha": _figure(own.alpha)} for name, own in layer.labels.items()
        },
        "annotators": {name: asdict(own) for name, own in layer.annotators.items()},
        "confusions": [own._asdict() for own in layer.confusions],
        "pairs": _pairs(layer.pairs),
    }
    if with_documents:
        columns = _document_columns(layer)
        rows = zip(*columns.values(), strict=True)
        data["documents"] = [dict(zip(columns, row, strict=True)) for row in rows]
    return data


def _figure(figure: Bounds | Coefficient) -> dict[str, Any]:
    data = vars(figure) | {"interval": list(figure.interval or ())}
    if figure.reason is None:
        del data["reason"]
    return data


def _counts(own: Approximation | LabelAgreement) -> dict[str, Any]:
    return {"lower": own.lower, "upper": own.upper, "accuracy": own.accuracy}


def _pairs(pairs: Pairs) -> list[dict[str, Any]]:
    """From the columns, since making a record of each of a crowd's pairs would take seconds."""
    rows = zip(*_pair_columns(pairs).values(), strict=True)
    found = []
    for first, second, units, worst, best, exact, f_reason, kappa, kappa_reason in rows:
        f = {"worst": worst, "best": best, "exact": exact}
        pair = {"annotators": [first, second], "units": units, "f": f, "kappa": kappa}
        if f_reason:
            f["reason"] = f_reason
        if kappa_reason:
            pair["kappa_reason"] = kappa_reason
        found.append(pair)
    return found


def as_columns(result: AgreementResult, by: str | None) -> Columns:
    """One row per layer, or per layer and label, annotator, document or pair."""
    if by is not None:
        check_choice("by", by, BREAKDOWNS)
    parts = []
    for name, layer in result.layers.items():
        if by == "pair":
            columns = _pair_columns(layer.pairs)
        elif by == "document":
            columns = _document_columns(layer)
        else:
            rows = _rows(result, layer, by)
            columns = {key: [row[key] for row in rows] for key in (rows[0] if rows else ())}
        parts.append({"layer": [name] * _length(columns), **columns})
    return stacked(parts)


def stacked(parts: Sequence[Columns]) -> Columns:
    """Tables below each other. Where one lacks a column, its cells are None."""
    found: Columns = {name: [] for part in parts for name in part}
    for part in parts:
        blank = [None] * _length(part)
        for name, column in found.items():
            column += part.get(name, blank)
    return found


def _length(columns: Columns) -> int:
    return len(next(iter(columns.values()), ()))


def _rows(result: AgreementResult, layer: LayerAgreement, by: str | None) -> list[dict[str, Any]]:
    if by == "label":
        return [
            {"label": name, **_counts(own), **_flat("alpha", vars(own.alpha))}
            for name, own in layer.labels.items()
        ]
    if by == "annotator":
        return [
            {"annotator": name, "coverage": result.coverage[name], **vars(own)}
            for name, own in layer.annotators.items()
        ]
    row = {"unit": layer.unit, "units": layer.units, **_flat("f", vars(layer.f))}
    row |= _counts(layer.approximation)
    row |= _flat("accuracy", {"interval": layer.approximation.interval})
    for name in ("alpha", "fleiss", "ac1"):
        row |= _flat(name, vars(getattr(layer, name)))
    return [row]


def _flat(name: str, figure: Mapping[str, Any]) -> dict[str, Any]:
    """Under names such as `alpha_worst`, `alpha_interval_low` and plain `fleiss`."""
    flat = {}
    for key, value in figure.items():
        if key == "interval":
            flat[f"{name}_interval_low"], flat[f"{name}_interval_high"] = value or (None, None)
        else:
            flat[name if key == "value" else f"{name}_{key}"] = value
    return flat


def _pair_columns(pairs: Pairs) -> Columns:
    names, no_item = np.array(pairs.names, dtype=object), np.flatnonzero(np.isnan(pairs.worst))
    f_reason = pairs[no_item[0]].f.reason if len(no_item) else None
    worst, kappa = _nullable(pairs.worst), _nullable(pairs.kappa)
    return {
        "first": names[pairs.first].tolist(),
        "second": names[pairs.second].tolist(),
        "units": pairs.units.tolist(),
        "f_worst": worst,
        "f_best": _nullable(pairs.best),
        "f_exact": pairs.exact.tolist(),
        "f_reason": [f_reason if own is None else None for own in worst],
        "kappa": kappa,
        "kappa_reason": [pairs.kappa_reason if own is None else None for own in kappa],
    }


def _document_columns(layer: LayerAgreement) -> Columns:
    documents = layer.documents
    lower, upper = documents.lower.tolist(), documents.upper.tolist()
    return {
        "file": list(documents.file),
        "document": list(documents.name),
        "annotators": documents.annotators.tolist(),
        "lower": lower,
        "upper": upper,
        "accuracy": [a / b if b else None for a, b in zip(lower, upper, strict=True)],
        "f": _nullable(documents.f),
    }


def _nullable(values: Floats) -> list[float | None]:
    return [None if own != own else own for own in values.tolist()]
