"""What `explain` writes, in every format."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from roughevalkit.render.explanation_rules import rule_notes
from roughevalkit.render.explanation_text import EXAMPLES, Wishes, explanation_blocks
from roughevalkit.render.formats import Report
from roughevalkit.render.records import frame_records, to_compact_json, to_csv
from roughevalkit.scoring.result import SCHEMA

if TYPE_CHECKING:
    from roughevalkit.explanations.explanation import Explanation

_TOP_IN_JSON = 10


def explanation_report(found: Explanation, wishes: Wishes) -> Report:
    own = {
        "json": lambda: to_compact_json(_data(found, wishes)),
        "csv": lambda: _csv(found, wishes),
    }
    return Report(blocks=lambda: explanation_blocks(found, wishes), own=own)


def short_report(found: Explanation) -> Report:
    """For `print` and notebooks."""
    return Report(blocks=lambda: explanation_blocks(found, Wishes(in_python=True)))


def _data(found: Explanation, wishes: Wishes) -> dict[str, Any]:
    result, top = found.result.to_dict(), wishes.top_or(_TOP_IN_JSON)
    tables = {
        "items": found.items,
        "picks": found.picks,
        "confusions": found.confusions.groupby("layer").head(top),
        "widest": found.widest(top),
        "counts": found.counts,
        "faults": found.faults,
        "label_sets": found.label_sets,
    }
    for name in wishes.by:
        tables["rules" if name == "rule" else f"by_{name.replace('-', '_')}"] = found.by(name)
    data = {
        "schema": SCHEMA,
        "measure": found.measure,
        "inputs": result["inputs"],
        "result": result,
    }
    data |= {name: frame_records(table) for name, table in tables.items()}
    data["examples"] = [asdict(own) for own in found.examples(wishes.limit_or(EXAMPLES))]
    if "rule" in wishes.by:
        data |= {"rule_units": found.rule_units, "rule_notes": rule_notes(found)}
    return data


def _csv(found: Explanation, wishes: Wishes) -> str:
    """Several breakdowns share a table, in which each row fills the columns of its own."""
    tables = [found.by(name) for name in wishes.by] or [found.items]
    return to_csv([row for table in tables for row in frame_records(table)], tables[0].columns)
