"""The report of `compare`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from roughevalkit.comparisons.result import Change, Comparison, change_row, difference_rows
from roughevalkit.render import comparison_tables as tables
from roughevalkit.render import comparison_words as words
from roughevalkit.render.blocks import Block, Paragraph, Table
from roughevalkit.render.campaign_words import and_list
from roughevalkit.render.comparison_tables import Wishes
from roughevalkit.render.excerpts import excerpts_table
from roughevalkit.render.formats import Report
from roughevalkit.render.records import to_compact_json

_LABELS, _CHANGES = 5, 3
_USUAL = Wishes()


def comparison_report(found: Comparison, wishes: Wishes = _USUAL) -> Report:
    def page() -> str:
        from roughevalkit.render.html.comparison_page import comparison_html

        return comparison_html(found, wishes)

    return Report(
        blocks=lambda: _blocks(found, wishes),
        records=lambda: _records(found, wishes),
        own={"json": lambda: to_compact_json(found.to_dict(wishes.kinds)), "html": page},
    )


def _records(found: Comparison, wishes: Wishes) -> list[dict[str, Any]]:
    parts = {
        "layer": difference_rows(found, by_label=False),
        "label": difference_rows(found, by_label=True),
        "item": map(change_row, found.changes(kinds=wishes.kinds)),
    }
    lead = {"layer": None, "label": None}
    return [{"row": kind, **lead, **row} for kind, rows in parts.items() for row in rows]


def _blocks(found: Comparison, wishes: Wishes) -> Iterator[Block]:
    for name in found.main_layers:
        said = words.headline(found, name), words.scores(found, name)
        yield Paragraph(" ".join([*said, words.changes(found.layers[name])]))
    yield from map(Paragraph, words.elsewhere(found))
    yield from map(Paragraph, words.notes(found))

    rows = list(tables.changed_layers(found).values())
    yield tables.layers_table(found)
    if unchanged := tables.unchanged_layers(found):
        yield Paragraph(f"Nothing changes on {and_list(unchanged)}.")
    shown = dict.fromkeys([*found.main_layers, *(found.layers if wishes.everything else ())])
    most_labels = wishes.most(wishes.labels, _LABELS)
    for name in shown:
        if labels := list(tables.changed_labels(found, name).values())[:most_labels]:
            yield tables.labels_table(found, name, most_labels)
            rows += labels
    yield Paragraph(words.legend(found, rows))
    for name in shown:
        yield from _changes(found, name, wishes)

    if not wishes.everything and any(own.changed for own in rows):
        other = "--layer NAME shows another layer, " * (len(found.layers) > 1)
        yield Paragraph(f"{other}--all lists every change, and -o FILE.html makes a page of them.")
    yield Paragraph(f"{words.inputs(found)} {words.formats(found)}")
    yield Paragraph(f"Signature: {found.signature}")


def _changes(found: Comparison, layer: str, wishes: Wishes) -> Iterator[Table]:
    """Unless a kind is asked for, a wrong item is not listed where another change shows it."""
    most, repeats = wishes.most(wishes.changes, _CHANGES), bool(wishes.only)
    # One more than is shown tells whether there are more.
    wanted = None if most is None else most + 1
    by_kind: dict[str, list[Change]] = {}
    for change in found.changes(layer, wishes.kinds, most=wanted, repeats=repeats):
        by_kind.setdefault(change.kind, []).append(change)
    is_brief = not (wishes.only or wishes.everything or wishes.changes is not None)
    for kind, changes in list(by_kind.items())[: 2 if is_brief else None] if most != 0 else ():
        title = f"{words.kind_title(kind, repeats)} on {layer}"
        if len(changes) == wanted:
            is_whole = repeats or kind in ("fixed", "broken")
            title += f": the first {most}" + f" of {getattr(found.layers[layer], kind)}" * is_whole
        table = excerpts_table(
            [own.excerpt for own in changes[:most]], title, words.has_files(found)
        )
        yield replace(table, headers=[*table.headers[:-2], "OLD", "NEW"])
