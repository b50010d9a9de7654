"""What `agree` prints: blocks for people, and data for programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from roughevalkit.agreement import export
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.render import agreement_tables as tables
from roughevalkit.render import agreement_words as words
from roughevalkit.render.blocks import Block, Paragraph
from roughevalkit.render.formats import Report
from roughevalkit.render.records import columns_to_csv, to_compact_json, to_json

# The default text should fit a screen or two.
_MOST_VERDICTS, _MOST_ANNOTATORS, _MOST_CONFUSIONS = 3, 10, 10
_MOST_INDENTED_ROWS = 10_000


def agreement_report(result: AgreementResult, by: Sequence[str] = (), **workers: Any) -> Report:
    """`by` adds the breakdowns by `label`, `annotator`, `document` or `pair`.

    `workers` find the disputes of the page; see `AgreementResult.disputes`.
    """
    parts = export.breakdowns(by)
    own = {
        "json": lambda: _json(result, parts),
        "csv": lambda: _csv(result, parts),
        "html": lambda: _html(result, parts, **workers),
    }
    return Report(blocks=lambda: list(_blocks(result, parts)), own=own)


def _json(result: AgreementResult, by: Sequence[str]) -> str:
    data = result.to_dict(by)
    rows = sum(len(x["pairs"]) + len(x.get("documents", ())) for x in data["layers"].values())
    return to_json(data) if rows <= _MOST_INDENTED_ROWS else to_compact_json(data)


def _csv(result: AgreementResult, by: Sequence[str]) -> str:
    """A row per layer, then the rows of each breakdown, which the column `by` names."""
    parts = []
    for part in (None, *by):
        columns = export.as_columns(result, part)
        layers = columns.get("layer", [])
        parts.append({"layer": layers, **({"by": [part] * len(layers)} if by else {}), **columns})
    table = export.stacked(parts)
    return columns_to_csv(table | {"signature": [result.signature] * len(table["layer"])})


def _html(result: AgreementResult, by: Sequence[str], **workers: Any) -> str:
    # Only the page needs jinja2, which is slow to import.
    from roughevalkit.render.html import agreement_html

    return agreement_html(result, by, **workers)


def _blocks(result: AgreementResult, by: Sequence[str]) -> Iterator[Block]:
    if len(result.layers) <= _MOST_VERDICTS:
        for name in result.layers:
            yield Paragraph(f"{name}: {' '.join(words.verdict(result, name))}")
    else:
        yield Paragraph(" ".join(words.verdicts_in_short(result)))
    yield from tables.figures(result)
    yield Paragraph(" ".join([f"{words.size(result)}.", *words.notes(result)]))
    if "annotator" not in by:
        yield tables.annotators_in_short(result, _MOST_ANNOTATORS)
    if (confusions := tables.confusions_in_short(result, _MOST_CONFUSIONS)).rows:
        yield confusions
    for part in by:
        for name in result.layers:
            table = tables.BREAKDOWNS[part](result, name)
            yield table if table.rows else Paragraph(f"{name} has no rows by {part}.")
        yield from map(Paragraph, words.breakdown_notes(result, part))
    yield Paragraph(words.next_steps(sum(map(result.count_disputes, result.layers))))
    yield from words.how_read(result)
    yield Paragraph(f"Signature: {result.signature}")
