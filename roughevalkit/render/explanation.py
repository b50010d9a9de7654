"""What `explain` prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from roughevalkit.render.blocks import Block, Heading, Paragraph, Table
from roughevalkit.render.figures import percent, points
from roughevalkit.render.score_notes import NOTHING_TO_SCORE
from roughevalkit.scoring.result import SCHEMA, Result

if TYPE_CHECKING:
    import pandas as pd

    from roughevalkit.explanations.explanation import Explanation

Record = dict[str, Any]

_CONFUSIONS = (
    "label: right place, other label. place: right label, other words or head. "
    "extra and absent: the other side has no mistaken item there."
)
_WIDTH = "Width: the points by which a bound moves if this choice alone goes the other way."


@dataclass(frozen=True)
class Shown:
    """The rows of an explanation that were asked for."""

    result: Result
    measure: str
    tally: Counter[tuple[str, str]]
    """Items by layer and status, shown or not."""
    several_files: bool
    items: list[Record]
    picks: list[Record]
    confusions: list[Record]
    widest: list[Record]

    @classmethod
    def of(
        cls, found: Explanation, statuses: Collection[str], sentences: Collection[str], top: int
    ) -> Shown:
        items, picks = found.items, found.picks
        tally = Counter(zip(items["layer"].tolist(), items["status"].tolist(), strict=True))
        if statuses:
            items = items[items["status"].isin(list(statuses))]
        if sentences:
            items, picks = (table[in_sentences(table, sentences)] for table in (items, picks))
        tables = (items, picks, found.confusions.groupby("layer").head(top), found.widest(top))
        return cls(
            found.result,
            found.measure,
            tally,
            found.items["file"].nunique() > 1,
            *map(_records, tables),
        )

    def data(self) -> dict[str, Any]:
        tables = {name: getattr(self, name) for name in ("items", "picks", "confusions", "widest")}
        return {
            "schema": SCHEMA,
            "measure": self.measure,
            "result": self.result.to_dict(),
            **tables,
        }


def in_sentences(table: pd.DataFrame, names: Collection[str]) -> pd.Series[bool]:
    """A sentence is named by its id, or by its file and its id."""
    with_file = table["file"] + " " + table["sentence"]
    return table["sentence"].isin(list(names)) | with_file.isin(list(names))


def _records(frame: pd.DataFrame) -> list[Record]:
    plain = frame.astype(object).where(frame.notna(), None)
    rows = zip(*(plain[name].tolist() for name in plain.columns), strict=True)
    return [dict(zip(plain.columns, row, strict=True)) for row in rows]


def explanation_blocks(shown: Shown) -> list[Block]:
    blocks = [block for name in shown.result.layers for block in _layer(shown, name)]
    blocks = blocks or [Paragraph(NOTHING_TO_SCORE)]
    return [*blocks, Paragraph(f"Signature: {shown.result.signature}")]


def _layer(shown: Shown, name: str) -> Iterator[Block]:
    def own(rows: Sequence[Record]) -> list[Record]:
        return [row for row in rows if row["layer"] == name]

    def sentence(row: Record) -> str:
        return f"{row['file']} {row['sentence']}" if shown.several_files else str(row["sentence"])

    yield Heading(name)
    if rows := own(shown.items):
        cells = [[sentence(row), _status(row), row["label"], row["words"]] for row in rows]
        yield Table(["sentence", "status", "label", "words"], cells, title="Items")
    if rows := own(shown.picks):
        cells = [[sentence(r), _choice(r), _pick(r, "best"), _pick(r, "worst")] for r in rows]
        title = f"Alternatives picked for the best and the worst {shown.measure}"
        yield Table(["sentence", "choice", "best", "worst"], cells, title=title)
    if rows := own(shown.confusions):
        headers = ["count", "reference", "hypothesis", "fault", "example"]
        cells = [[str(row[key]) for key in headers] for row in rows]
        yield Table(headers, cells, {0}, "Most frequent confusions")
        yield Paragraph(_CONFUSIONS)
    if rows := own(shown.widest):
        cells = [[sentence(r), points(r["width"]), r["best_items"], r["worst_items"]] for r in rows]
        title = "Choices that widen the bounds most"
        yield Table(["sentence", "width", "best", "worst"], cells, {1}, title)
        yield Paragraph(_WIDTH)
    yield Paragraph(_summary(shown, name))


def _status(row: Record) -> str:
    if row["choice"] is None:
        return str(row["status"])
    if row["side"] == "reference":
        return f"{row['status']} (reference {row['choice']})"
    return f"undecided ({row['choice']}, {'right' if row['can_match'] else 'wrong'})"


def _choice(row: Record) -> str:
    return f"reference {row['choice']}" if row["side"] == "reference" else str(row["choice"])


def _pick(row: Record, bound: str) -> str:
    """An alternative that was only numbered is known by its items alone."""
    name, items = row[bound], row[f"{bound}_items"]
    return str(items) if name.startswith("#") else f"{name}: {items}"


def _summary(shown: Shown, name: str) -> str:
    layer = shown.result.layers[name]
    found = layer.measures[shown.measure]
    statuses = ("matched", "wrong", "missed", "undecided")
    counts = ", ".join(f"{shown.tally[name, status]} {status}" for status in statuses)
    value = percent(found.best)
    if found.worst != found.best:
        value = f"from {percent(found.worst)} to {value}"
    outer = "" if layer.exact else " These are outer bounds; sentences too tangled have no picks."
    return f"{name}: {counts}; {shown.measure} {value}.{outer}"
