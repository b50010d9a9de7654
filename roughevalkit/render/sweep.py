"""What `sweep` prints."""

from __future__ import annotations

from collections.abc import Iterator

from roughevalkit.render import score_notes as notes
from roughevalkit.render.blocks import Block, Paragraph, Table
from roughevalkit.render.figures import UNDEFINED, percent
from roughevalkit.render.formats import Report
from roughevalkit.render.inputs_read import inputs_note
from roughevalkit.render.score_tables import marks
from roughevalkit.scoring.result import Scores
from roughevalkit.scoring.sweep_result import Sweep, records_of


def sweep_report(sweep: Sweep) -> Report:
    return Report(
        blocks=lambda: _blocks(sweep),
        data=sweep.to_dict,
        records=lambda: [own | {"signature": sweep.signature} for own in records_of(sweep)],
    )


def measure_name(sweep: Sweep) -> str:
    if sweep.measure != "f":
        return sweep.measure
    return "F" if sweep.settings.alpha == 0.5 else f"F(alpha={sweep.settings.alpha})"


def shown_layers(sweep: Sweep) -> list[str]:
    """Those with a choice or a change at some setting. If none has, those with any item."""
    scores = {name: [row.layers[name] for row in sweep.rows] for name in sweep.set_units}
    filled = {name: own for name, own in scores.items() if any(map(_has_items, own))}
    moving = [name for name, own in filled.items() if any(x.ambiguous or x != own[0] for x in own)]
    return moving or list(filled)


def _has_items(scores: Scores) -> bool:
    return bool(scores.counts.hypothesis or scores.counts.reference)


def _blocks(sweep: Sweep) -> Iterator[Block]:
    shown = shown_layers(sweep)
    yield from (_table(sweep, name) for name in shown)
    if not shown:
        yield Paragraph(notes.NOTHING_TO_SCORE)
    elif others := [name for name in sweep.set_units if name not in shown]:
        yield Paragraph(f"Layers with no open choice at any setting: {', '.join(others)}.")
    if not all(row.layers[name].exact for row in sweep.rows for name in shown):
        yield Paragraph(notes.NOT_EXACT)
    terms = [
        ["set size", "the mean number of alternatives that are kept"],
        ["D", "decided items / (decided items + open choices)"],
        ["worst, best", "bounds over all ways to pick among those kept; best is an oracle"],
        ["top", notes.top_meaning(sweep.settings)],
    ]
    yield Table(["term", "meaning"], terms)
    yield from map(Paragraph, sweep.notes)
    yield from inputs_note(sweep.inputs)
    yield Paragraph(f"Signature: {sweep.signature}")


def _table(sweep: Sweep, name: str) -> Table:
    cells = []
    for row in sweep.rows:
        scores, size = row.layers[name], row.mean_set_size[name]
        found, (outer, estimate) = scores.measures[sweep.measure], marks(scores)
        cells.append(
            [
                str(row.setting).removesuffix(".0"),
                UNDEFINED if size is None else f"{size:.3f}",
                percent(scores.decision.value),
                outer + percent(found.worst),
                estimate + percent(found.top),
                outer + percent(found.best),
            ]
        )
    title = (
        f"{name}: set size per {sweep.set_units[name]}, and D and {measure_name(sweep)} in percent"
    )
    return Table.numbers(
        [sweep.over, "set size", "D", "worst", "top", "best"], cells, title, keys=0
    )
