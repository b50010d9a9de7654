"""From outcomes to scores."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from roughevalkit.arrays import Floats
from roughevalkit.errors import OptionError
from roughevalkit.formats.record import AT_SIZE, Ratio
from roughevalkit.measures import Measure, measures
from roughevalkit.options import COLUMN_ENTRY, Options
from roughevalkit.problems import listing
from roughevalkit.rough.classes import ratio
from roughevalkit.scoring.bounds import Space, snap, value_at
from roughevalkit.scoring.breakdowns import Breakdown
from roughevalkit.scoring.engine.components import HYP
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.label_averages import label_averages
from roughevalkit.scoring.result import (
    AVERAGED,
    AlphaTp,
    Counts,
    Decision,
    Range,
    Result,
    Scores,
    ScoreSettings,
    SetSize,
    measure_fields,
)
from roughevalkit.scoring.totals import LayerOutcomes, Totals

_ITEMS_IN_EITHER = Measure("union", (-1, 1, 1, 0), (0, 0, 0, 1))


def summarise(
    whole: Totals,
    files: Mapping[str, Totals],
    options: Options,
    signature: str,
    wanted: Sequence[str] = (),
) -> Result:
    """With `wanted` layers, warnings that bear only on others are left out."""
    layers = layer_scores(whole, options)
    return Result(
        signature=signature,
        warnings=(
            *layer_warnings(whole, layers, wanted),
            *unused_map_warnings(whole.unused_entries or ()),
        ),
        inputs=tuple(whole.inputs),
        layers=layers,
        files={name: layer_scores(file, options) for name, file in files.items()},
        settings=ScoreSettings(
            options.alpha, options.unlabelled, options.ref_alternatives, whole.order.is_ranked
        ),
        notes=tuple(whole.order.notes(options)),
        weighted_layers=tuple(name for name in layers if name in whole.order.weighted_layers),
    )


def layer_warnings(whole: Totals, layers: Mapping[str, Scores], wanted: Sequence[str]) -> list[str]:
    """Those that may bear on the `wanted` layers, or all if none is named."""
    return [
        *whole.log.warnings(wanted),
        *whole.unpaired.warnings(),
        *_one_sided_labels(whole, layers, wanted),
    ]


def unused_map_warnings(entries: Collection[str]) -> list[str]:
    """For the labels of the map, and the columns of --rename and --annotators, that none has."""
    labels = sorted(entry for entry in entries if not entry.startswith(COLUMN_ENTRY))
    message = f"the label map renames {listing(labels)}, which no input has"
    warnings = [f"{message}; check the spelling and the case"] if labels else []
    for entry in sorted(set(entries).difference(labels)):
        option, column = entry.removeprefix(COLUMN_ENTRY).split(" ", 1)
        warnings.append(f"--{option} names the column {listing([column])}, which no input has")
    return warnings


def layer_scores(totals: Totals, options: Options) -> dict[str, Scores]:
    tables = [
        table
        for own in totals.layers.values()
        for table in (own.whole, *(x.outcomes for x in (own.labels, own.arguments) if x))
    ]
    # A campaign has thousands of small tables with no choice, and one call serves those of a file.
    certain = [own for own in tables if not len(own.row)]
    rows = iter(row_scores(Outcomes.concat(certain), options) if certain else ())
    scores = {own: list(islice(rows, own.rows)) for own in certain}
    scores |= {own: row_scores(own, options) for own in tables if own not in scores}
    return {name: _layer(name, layer, scores, options) for name, layer in totals.layers.items()}


def _layer(
    name: str, layer: LayerOutcomes, scores: Mapping[Outcomes, list[Scores]], options: Options
) -> Scores:
    if options.universe is not None and not layer.whole.inexact.any():
        needed = int(Space.of(layer.whole).best(_ITEMS_IN_EITHER).value[0])
        if needed > options.universe:
            raise OptionError(
                f"the universe has {options.universe} items, but the layer {name!r} can hold "
                f"{needed} different ones; give the number of all possible items"
            )
    whole, labels = scores[layer.whole][0], _breakdown(layer.labels, scores)
    averages = None  # With nothing open, `Scores` takes them from its rows.
    if whole.ambiguous and layer.labels:
        top_pick = layer.labels.top_pick
        labels = _with_top_pick(labels, top_pick, options)
        averages = label_averages(list(labels.values()), layer.labels.outcomes, top_pick)
    return replace(
        whole,
        averages=averages,
        labels={
            label: row
            for label, row in sorted(labels.items())
            if row.counts.hypothesis or row.counts.reference
        },
        arguments=_breakdown(layer.arguments, scores),
        statistics={
            key: ratio(*parts) for key, parts in layer.statistics.items() if AT_SIZE not in key
        },
        coverage_by_size=_coverage_by_size(layer.statistics),
    )


def _coverage_by_size(statistics: Mapping[str, Ratio]) -> tuple[SetSize, ...]:
    by_size: dict[int, dict[str, float]] = {}
    examples = {}
    for key, (covering, sets) in statistics.items():
        name, _, size = key.partition(AT_SIZE)
        if size:
            by_size.setdefault(int(size), {})[name] = float(covering / sets)
            examples[int(size)] = sets
    return tuple(SetSize(size, examples[size], **by_size[size]) for size in sorted(by_size))


def _with_top_pick(
    rows: Mapping[str, Scores], counts: Floats, options: Options
) -> dict[str, Scores]:
    known = measures(options.alpha, None)
    values = np.stack([value_at(known[name], counts) for name in AVERAGED], axis=1).clip(0, 1)
    return {
        label: replace(row, top_pick=dict(zip(AVERAGED, own, strict=True)))
        for (label, row), own in zip(rows.items(), values.tolist(), strict=True)
    }


def _breakdown(
    breakdown: Breakdown | None, scores: Mapping[Outcomes, list[Scores]]
) -> dict[str, Scores]:
    if breakdown is None:
        return {}
    return dict(zip(breakdown.names, scores[breakdown.outcomes], strict=True))


def row_scores(outcomes: Outcomes, options: Options) -> list[Scores]:
    space = Space.of(outcomes)
    ranges = {}
    for name, measure in measures(options.alpha, options.universe).items():
        if not len(outcomes.row):
            # With no choice, all four are the same.
            values = space.best(measure).value.clip(0, 1).tolist()
            ranges[name] = list(map(Range, values, values, values, values))
            continue
        worst, best = space.worst(measure).value, space.best(measure).value
        expected, top = (
            value_at(measure, outcomes.fixed + mean) for mean in (outcomes.expected, outcomes.top)
        )
        low, high = np.minimum(worst, best), np.maximum(worst, best)
        columns = (worst, snap(expected, low, high), snap(top, low, high), best)
        # Outer bounds may count more items than the universe has, and so leave 0 to 1.
        ranges[name] = [Range(*row) for row in np.stack(columns, axis=1).clip(0, 1).tolist()]
    return [
        Scores(
            exact=not outcomes.inexact[row],
            counts=Counts(*tallies[0:3]),
            decision=Decision(*tallies[3:6]),
            alpha_tp=AlphaTp(*tallies[6:8]),
            reference_choices=tallies[8],
            **measure_fields({name: found[row] for name, found in ranges.items()}),
        )
        for row, tallies in enumerate(outcomes.tallies.tolist())
    ]


def _picked_labels(labels: Breakdown | None) -> set[str]:
    return set(compress(labels.names, labels.top_pick[:, HYP] > 0)) if labels else set()


def _one_sided_labels(
    whole: Totals, layers: Mapping[str, Scores], wanted: Sequence[str]
) -> list[str]:
    """Warnings of labels that only one side uses. Layers with the same such labels share one."""
    found: dict[str, list[str]] = {}
    for name, layer in layers.items():
        if not (layer.counts.hypothesis and layer.counts.reference):
            continue
        # A softmax offers every label, so the hypothesis uses only those of its top pick.
        picked = _picked_labels(whole.layers[name].labels)
        rows = layer.labels.items()
        for side, alone in (
            ("hypothesis", [x for x, row in rows if x in picked and not row.counts.reference]),
            ("reference", [x for x, row in rows if not row.counts.hypothesis]),
        ):
            if alone:
                warning = f"only the {side} uses the label {listing(alone)}"
                found.setdefault(warning, []).append(name)
    return [
        f"{', '.join(names)}: {warning}"
        for warning, names in found.items()
        if not wanted or set(wanted) & set(names)
    ]
