"""What `explain` prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

from roughevalkit.render.blocks import Block, Heading, Paragraph, Table
from roughevalkit.render.figures import percent, points
from roughevalkit.render.formats import Report
from roughevalkit.render.inputs_read import inputs_note
from roughevalkit.render.records import to_compact_json, to_csv
from roughevalkit.render.score_notes import NOTHING_TO_SCORE
from roughevalkit.scoring.result import SCHEMA, Scores

if TYPE_CHECKING:
    import pandas as pd

    from roughevalkit.explanations.explanation import Explanation

Record = dict[str, Any]
Tables = dict[str, list[Record]]
"""The rows to show, under the names of the JSON: items, picks, confusions and widest."""

_STATUSES = ("matched", "wrong", "missed", "undecided")
_CONFUSIONS = (
    "label: right place, other label. place: right label, other words or head. "
    "extra and absent: the other side has no mistaken item there."
)
_OPEN_FAULTS = {
    "all alternatives wrong": "the hypothesis left a choice there, without the right item",
    "fits no alternative": "the reference has a choice there, without this item",
    "other alternative": "the reference accepts it, but not in the alternative closest overall",
}
_WIDTH = "Width: the points by which a bound moves if this choice alone goes the other way."


def explanation_report(
    found: Explanation, statuses: Collection[str], sentences: Collection[str], top: int
) -> Report:
    """`statuses` and `sentences` choose rows. `top` limits the confusions and widest choices."""
    items, picks = found.items, found.picks
    if statuses:
        items = items[items["status"].isin(list(statuses))]
    if sentences:
        items, picks = (table[in_sentences(table, sentences)] for table in (items, picks))

    def tables() -> Tables:
        return {"items": _records(items), "picks": _records(picks), **_top_tables(found, top)}

    result = found.result.to_dict()
    head = {
        "schema": SCHEMA,
        "measure": found.measure,
        "inputs": result["inputs"],
        "result": result,
    }
    own = {
        "json": lambda: to_compact_json(head | tables()),
        "csv": lambda: to_csv(_records(items), items.columns),
    }
    return Report(blocks=lambda: _blocks(found, tables()), own=own)


def short_report(found: Explanation) -> Report:
    """For `print` and notebooks: no items and no picks, of which there can be millions."""
    return Report(blocks=lambda: _blocks(found, _top_tables(found, 5)))


def _top_tables(found: Explanation, top: int) -> Tables:
    confusions = found.confusions.groupby("layer").head(top)
    return {"confusions": _records(confusions), "widest": _records(found.widest(top))}


def in_sentences(table: pd.DataFrame, names: Collection[str]) -> pd.Series[bool]:
    """A sentence is named by its id, or by its file and its id."""
    with_file = table["file"] + " " + table["sentence"]
    return table["sentence"].isin(list(names)) | with_file.isin(list(names))


def _records(frame: pd.DataFrame) -> list[Record]:
    plain = frame.astype(object).where(frame.notna(), None)
    rows = zip(*(plain[name].tolist() for name in plain.columns), strict=True)
    return [dict(zip(plain.columns, row, strict=True)) for row in rows]


def _blocks(found: Explanation, tables: Tables) -> Iterator[Block]:
    tally = Counter(zip(found.items["layer"].tolist(), found.items["status"].tolist(), strict=True))
    several_files = found.items["file"].nunique() > 1
    for name, layer in found.result.layers.items():
        yield Heading(name)
        yield from _layer(tables, name, found.measure, several_files)
        counts = ", ".join(f"{tally[name, status]} {status}" for status in _STATUSES)
        yield Paragraph(f"{name}: {counts}; {_summary(layer, found.measure)}")
    if not found.result.layers:
        yield Paragraph(NOTHING_TO_SCORE)
    yield from map(Paragraph, found.result.notes)
    yield from inputs_note(found.result.inputs)
    yield Paragraph(f"Signature: {found.result.signature}")


def _layer(tables: Tables, name: str, measure: str, several_files: bool) -> Iterator[Block]:
    def own(table: str) -> list[Record]:
        return [row for row in tables.get(table, ()) if row["layer"] == name]

    def sentence(row: Record) -> str:
        return f"{row['file']} {row['sentence']}" if several_files else str(row["sentence"])

    if rows := own("items"):
        cells = [[sentence(row), _status(row), row["label"], row["words"]] for row in rows]
        yield Table(["sentence", "status", "label", "words"], cells, title="Items")
    if rows := own("picks"):
        cells = [[sentence(r), _choice(r), _pick(r, "best"), _pick(r, "worst")] for r in rows]
        title = f"Alternatives picked for the best and the worst {measure}"
        yield Table(["sentence", "choice", "best", "worst"], cells, title=title)
    if rows := own("confusions"):
        headers = ["count", "reference", "hypothesis", "fault", "example"]
        cells = [[str(row[key]) for key in headers] for row in rows]
        yield Table(headers, cells, {0}, "Most frequent confusions")
        shown = {row["fault"] for row in rows}
        meanings = [f"{fault}: {text}." for fault, text in _OPEN_FAULTS.items() if fault in shown]
        yield Paragraph(" ".join([_CONFUSIONS, *meanings]))
    if rows := own("widest"):
        cells = [[sentence(r), points(r["width"]), r["best_items"], r["worst_items"]] for r in rows]
        title = "Choices that widen the bounds most"
        yield Table(["sentence", "width", "best", "worst"], cells, {1}, title)
        yield Paragraph(_WIDTH)


def _status(row: Record) -> str:
    if row["choice"] is None:
        return str(row["status"])
    if row["side"] == "reference":
        return f"{row['status']} (reference {row['choice']})"
    return f"undecided ({row['choice']}, {'right' if row['can_match'] else 'wrong'})"


def _choice(row: Record) -> str:
    return f"reference {row['choice']}" if row["side"] == "reference" else str(row["choice"])


def _pick(row: Record, bound: str) -> str:
    """The alternative's name and items. A name such as `#2` is only its number, and is left out."""
    name, items = row[bound], row[f"{bound}_items"]
    return str(items) if name.startswith("#") else f"{name}: {items}"


def _summary(layer: Scores, measure: str) -> str:
    found = layer.measures[measure]
    value = percent(found.best)
    if found.worst != found.best:
        value = f"from {percent(found.worst)} to {value}"
    outer = "" if layer.exact else " These are outer bounds; sentences too tangled have no picks."
    return f"{measure} {value}.{outer}"
