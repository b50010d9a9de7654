"""What `score` prints: blocks for people, and records for CSV."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from roughevalkit.formats.registry import FORMATS
from roughevalkit.render import score_notes as notes
from roughevalkit.render import score_tables as tables
from roughevalkit.render.blocks import Block, Paragraph
from roughevalkit.render.figures import bounds
from roughevalkit.render.formats import Report
from roughevalkit.render.inputs_read import inputs_note
from roughevalkit.scoring.result import Result, Scores, flatten, rows_of


def score_report(result: Result, by: Sequence[str] = ()) -> Report:
    blocks, records = partial(score_blocks, result, by), partial(score_records, result, by)
    return Report(blocks=blocks, data=result.to_dict, records=records)


def score_blocks(result: Result, by: str | Sequence[str] = ()) -> list[Block]:
    """The answer, the other figures, each breakdown in `by`, the terms used, and the signature."""
    alpha = result.settings.alpha
    f_name = "F" if alpha == 0.5 else f"F(alpha={alpha})"
    layers = _filled(result)
    plain = {name: layer for name, layer in layers.items() if tables.is_plain(layer)}
    ambiguous = {name: layer for name, layer in layers.items() if name not in plain}
    is_undecided = any(map(tables.open_choices, ambiguous.values()))
    blocks: list[Block] = [] if layers else [Paragraph(notes.NOTHING_TO_SCORE)]
    if moving := [name for name, layer in ambiguous.items() if tables.has_range(layer)]:
        blocks.append(Paragraph(notes.headline(result, _main_layer(result, moving), f_name)))
        blocks.append(tables.bounds_table(ambiguous, f_name))
    elif ambiguous:
        title = "Scores in percent"
        # The choices of an accepted reference are settled by the hypothesis, and never at will.
        if is_undecided or result.settings.ref_alternatives != "accept":
            title += ", which are the same however the open choices are resolved"
        blocks.append(tables.settled_table("layer", ambiguous, f_name, title))
    if plain:
        title = "Layers with no open choice, in percent" if ambiguous else "Scores in percent"
        blocks.append(tables.plain_table("layer", plain, f_name, title))
    blocks += notes.file_mean(layers)
    blocks += notes.reference_choices(ambiguous, result.settings)
    if telling := {name: own for name, own in layers.items() if _has_telling_statistics(own)}:
        blocks.append(tables.statistics_table(telling))
    for name, layer in layers.items():
        if len(layer.coverage_by_size) > 1:
            blocks.append(tables.set_sizes_table(name, layer.coverage_by_size))
    if is_undecided:
        blocks.append(tables.decision_table(ambiguous))
    if layers and (empty := [name for name in result.layers if name not in layers]):
        blocks.append(Paragraph(f"Layers with no item on either side: {', '.join(empty)}."))
    ranges = False
    for breakdown in _breakdowns(by):
        for name, rows in _rows_by_layer(result, breakdown).items():
            if name not in layers:
                continue
            title = f"{name} by {breakdown}"
            if all(map(tables.is_plain, rows.values())):
                blocks.append(tables.plain_table(breakdown, rows, f_name, title))
            elif not is_undecided and not any(map(tables.has_range, rows.values())):
                blocks.append(tables.settled_table(breakdown, rows, f_name, title))
            else:
                blocks.append(tables.ranges_table(breakdown, rows, f_name, title))
                ranges = True
            if breakdown == "label":
                blocks += _below_labels(name, layers[name], f_name)
    blocks += map(Paragraph, absent_breakdowns(result, by))
    blocks += notes.legend(blocks, ambiguous, result.settings, ranges)
    blocks += map(Paragraph, result.notes)
    return [*blocks, *inputs_note(result.inputs), Paragraph(f"Signature: {result.signature}")]


def _main_layer(result: Result, names: Sequence[str]) -> str:
    """Of these, the one by which the reference's format is usually judged, or else the first."""
    formats = {own.format for own in result.inputs if own.side == "reference"}
    usual = (name for own in FORMATS if formats & set(own.names) for name in own.default_layers)
    return next((name for name in usual if name in names), names[0])


def _has_telling_statistics(layer: Scores) -> bool:
    """With one label for each example, the figures of label sets may only repeat the precision."""
    if [own.size for own in layer.coverage_by_size] == [1]:
        (only,) = layer.coverage_by_size
        return bounds(only.coverage_worst, only.coverage) != bounds(
            layer.precision.worst, layer.precision.best
        )
    return bool(layer.statistics)


def _below_labels(name: str, layer: Scores, f_name: str) -> Iterator[Block]:
    if layer.averages:
        yield tables.averages_table(name, layer.averages, f_name)
    else:
        yield Paragraph(notes.NO_SAVED_AVERAGES)
    if layer.reference_choices:
        yield Paragraph(notes.LABELS_DO_NOT_ADD_UP)


def score_records(result: Result, by: str | Sequence[str] = ()) -> list[dict[str, Any]]:
    """A record per layer and per row of each breakdown, all with the same keys."""
    breakdowns = _breakdowns(by)
    records = [
        {"layer": layer}
        | {name: part if name == breakdown else None for name in breakdowns}
        | flatten(scores)
        for breakdown in (None, *breakdowns)
        for layer, part, scores in rows_of(result, breakdown)
    ]
    if "label" in breakdowns:
        # Columns of the layer's record: as rows, a reader would take them for labels.
        for record, layer in zip(records, result.layers.values(), strict=False):
            for kind, own in layer.averages.by_name().items() if layer.averages else ():
                record |= {f"{kind}_{key}": value for key, value in flatten(own).items()}
    blank = dict.fromkeys(key for record in records for key in record)
    return [blank | record | {"signature": result.signature} for record in records]


def absent_breakdowns(result: Result, by: str | Sequence[str]) -> list[str]:
    """Why rows that were asked for are not there."""
    return [note for breakdown in _breakdowns(by) for note in _absences(result, breakdown)]


def _absences(result: Result, breakdown: str) -> Iterator[str]:
    present = _rows_by_layer(result, breakdown)
    if breakdown != "label":
        if not present:
            yield notes.NO_FILE_ROWS if breakdown == "file" else notes.NO_ARGUMENT_ROWS
    elif result.settings.unlabelled and not present:
        yield notes.NO_LABELS_COMPARED
    elif absent := [name for name in _filled(result) if name not in present]:
        yield notes.no_label_rows(absent)


def _filled(result: Result) -> dict[str, Scores]:
    """The layers that have items. An empty layer's scores of 0 would read as bad ones."""
    layers = result.layers.items()
    return {name: own for name, own in layers if own.counts.hypothesis or own.counts.reference}


def _breakdowns(by: str | Iterable[str]) -> list[str]:
    return list(dict.fromkeys([by] if isinstance(by, str) else by))


def _rows_by_layer(result: Result, breakdown: str) -> dict[str, dict[str, Scores]]:
    found: dict[str, dict[str, Scores]] = {}
    for layer, part, scores in rows_of(result, breakdown):
        found.setdefault(layer, {})[part] = scores
    return found
