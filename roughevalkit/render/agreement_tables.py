"""The tables of a report on agreement. Where `most` cuts one short, its title says so."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean

import numpy as np

from roughevalkit.agreement.figures import Bounds, Interval
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.render import agreement_words as words
from roughevalkit.render.blocks import Table
from roughevalkit.render.figures import percent

Column = tuple[str, list[str]]
"""A header and its cells."""
Shown = Callable[[float | None], str]


def _table(title: str, columns: Sequence[Column], keys: int = 1) -> Table:
    headers, cells = zip(*columns, strict=True)
    return Table.numbers(list(headers), list(map(list, zip(*cells, strict=True))), title, keys)


def _counts(header: str, values: Iterable[int]) -> Column:
    return header, [f"{value:,}" for value in values]


def _values(header: str, values: Sequence[float | None], shown: Shown) -> list[Column]:
    """No column at all if no value is defined."""
    return [(header, list(map(shown, values)))] * any(value is not None for value in values)


def _bounds(header: str, figures: Sequence[Bounds], shown: Shown) -> list[Column]:
    if all(own.exact and not words.is_open(own) for own in figures):
        return _values(header, [own.worst for own in figures], shown)
    return [
        (f"{header} {end}", [shown(getattr(own, end)) + "*" * (not own.exact) for own in figures])
        for end in ("worst", "best")
    ]


def _intervals(
    result: AgreementResult, intervals: Sequence[Interval | None], in_percent: bool = False
) -> list[Column]:
    cells = [words.span(own, in_percent) for own in intervals]
    return [(words.interval_name(result), cells)] * any(intervals)


def _lowest_first(values: Mapping[str, float | None]) -> list[str]:
    return sorted(values, key=lambda name: (values[name] is None, values[name]))


def _cut(title: str, total: int, most: int | None, by: str) -> str:
    if most is None or total <= most:
        return title
    return f"{title}: the lowest {most} of {total:,} (--by {by} lists all)"


def figures(result: AgreementResult) -> list[Table]:
    return [table for table in (_beyond_chance(result), _overlap(result)) if table.rows]


def _beyond_chance(result: AgreementResult) -> Table:
    layers = {
        name: own
        for name, own in result.layers.items()
        if (own.alpha.worst, own.fleiss.value, own.ac1.value) != (None, None, None)
    }
    alphas = [own.alpha for own in layers.values()]
    columns = [("layer", list(layers)), *_bounds("alpha", alphas, words.coefficient)]
    columns += _intervals(result, [own.interval for own in alphas])
    for header in ("Fleiss", "AC1"):
        found = [getattr(own, header.lower()) for own in layers.values()]
        columns += _values(header, [own.value for own in found], words.coefficient)
        columns += _intervals(result, [own.interval for own in found])
    return _table(f"Agreement beyond chance (alpha at the {result.settings.level} level)", columns)


def _overlap(result: AgreementResult) -> Table:
    layers = {name: own for name, own in result.layers.items() if own.f.worst is not None}
    scores, counts = [x.f for x in layers.values()], [x.approximation for x in layers.values()]
    columns = [
        ("layer", list(layers)),
        *_bounds("F", scores, percent),
        *_intervals(result, [own.interval for own in scores], in_percent=True),
        _counts("lower", (own.lower for own in counts)),
        _counts("upper", (own.upper for own in counts)),
        *_values("accuracy", [own.accuracy for own in counts], percent),
        *_intervals(result, [own.interval for own in counts], in_percent=True),
    ]
    return _table("F between annotators, and the accuracy of approximation, in percent", columns)


def annotators_in_short(result: AgreementResult, most: int) -> Table:
    """All layers in one table. Many annotators are sorted by their mean over the layers."""
    scores = {
        name: {who: own.against_others for who, own in layer.annotators.items()}
        for name, layer in result.layers.items()
    }
    names = list(result.annotators)
    if len(names) > most:
        known = {n: [x for own in scores.values() if (x := own.get(n)) is not None] for n in names}
        names = _lowest_first({name: fmean(own) if own else None for name, own in known.items()})
        names = names[:most]
    columns = [("annotator", names), ("coverage", [percent(result.coverage[x]) for x in names])]
    for layer, own in scores.items():
        columns += _values(f"{layer} F", [own.get(name) for name in names], percent)
    title = "Each annotator against the others, in percent"
    return _table(_cut(title, len(result.annotators), most, "annotator"), columns)


def confusions_in_short(result: AgreementResult, most: int) -> Table:
    """About `most` rows, of which each layer gets its share and at least one."""
    each = max(most // max(len(result.layers), 2), 1)
    rows = [
        [name, own.first, own.second, f"{own.times:,}"]
        for name, layer in result.layers.items()
        for own in layer.confusions[:each]
    ]
    headers = ["layer", "one has", "another has", "times"]
    return Table.numbers(headers, rows, "The commonest confusions, over all pairs", keys=3)


def confusions(result: AgreementResult, name: str, most: int) -> Table:
    found = result.layers[name].confusions
    total = sum(own.times for own in found)
    rows = [[x.first, x.second, f"{x.times:,}", percent(x.times / total)] for x in found[:most]]
    title = f"Confusions in {name}"
    if len(found) > most:
        title += f": the commonest {most} of {len(found):,} (--format json lists all)"
    return Table.numbers(["one has", "another has", "times", "% of all"], rows, title, keys=2)


def by_label(result: AgreementResult, name: str, most: int | None = None) -> Table:
    labels = result.layers[name].labels
    names = _lowest_first({label: own.accuracy for label, own in labels.items()})[:most]
    rows = [labels[label] for label in names]
    columns = [
        ("label", names),
        _counts("lower", (own.lower for own in rows)),
        _counts("upper", (own.upper for own in rows)),
        ("accuracy", [percent(own.accuracy) for own in rows]),
        *_bounds("alpha", [own.alpha for own in rows], words.coefficient),
        *_intervals(result, [own.alpha.interval for own in rows]),
    ]
    return _table(_cut(f"{name} by label", len(labels), most, "label"), columns)


def lowest_annotators(result: AgreementResult, name: str, most: int | None) -> list[str]:
    found = result.layers[name].annotators
    return _lowest_first({who: own.against_others for who, own in found.items()})[:most]


def by_annotator(result: AgreementResult, name: str, most: int | None = None) -> Table:
    layer, names = result.layers[name], lowest_annotators(result, name, most)
    rows = [layer.annotators[who] for who in names]
    columns = [
        ("annotator", names),
        ("F against the others", [percent(own.against_others) for own in rows]),
        ("coverage", [percent(result.coverage[who]) for who in names]),
        _counts(f"shared {layer.unit}s", (own.units for own in rows)),
        _counts("items", (own.items for own in rows)),
    ]
    return _table(_cut(f"{name} by annotator", len(layer.annotators), most, "annotator"), columns)


def by_pair(result: AgreementResult, name: str, most: int | None = None) -> Table:
    layer = result.layers[name]
    pairs = layer.pairs[np.argsort(layer.pairs.worst, kind="stable")[:most]]
    columns = [
        ("first", [own.annotators[0] for own in pairs]),
        ("second", [own.annotators[1] for own in pairs]),
        _counts(f"shared {layer.unit}s", (own.units for own in pairs)),
        *_bounds("F", [own.f for own in pairs], percent),
        *_values("Cohen's kappa", [own.kappa for own in pairs], _kappa),
    ]
    return _table(_cut(f"{name} by pair", len(layer.pairs), most, "pair"), columns, keys=2)


def _kappa(value: float | None) -> str:
    return words.coefficient(None) if value is None else f"{value:z.3f}"


def by_document(result: AgreementResult, name: str, most: int | None = None) -> Table:
    found, several = result.layers[name].documents, words.has_several_files(result)
    rows = np.argsort(found.f, kind="stable")[:most]
    names = [words.document_name(found.file[n], found.name[n], several) for n in rows.tolist()]
    columns = [
        ("document", names),
        _counts("annotators", found.annotators[rows].tolist()),
        _counts("lower", found.lower[rows].tolist()),
        _counts("upper", found.upper[rows].tolist()),
        ("F", [percent(None if own != own else own) for own in found.f[rows].tolist()]),
    ]
    return _table(_cut(f"{name} by document", len(found.f), most, "document"), columns)


BREAKDOWNS = {
    "label": by_label,
    "annotator": by_annotator,
    "document": by_document,
    "pair": by_pair,
}
"""Each lists its rows with the lowest agreement first."""
