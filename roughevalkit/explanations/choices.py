"""Tables of a layer's choices: the picks for each bound, and those that matter most."""

from __future__ import annotations

import heapq
from typing import Any

import numpy as np
import pandas as pd

from roughevalkit.arrays import Ints, owners
from roughevalkit.explanations.picks import BOUNDS, LayerPicks, Picked
from roughevalkit.explanations.wording import Wording
from roughevalkit.scoring.matched_block import SIDES

PICK_COLUMNS = (
    *("file", "sentence", "layer", "side", "choice"),
    *("best", "best_items", "worst", "worst_items"),
)
WIDEST_COLUMNS = ("file", "sentence", "layer", "width", "choices", "best_items", "worst_items")
_UNSOLVED = "(too many combinations to list)"


def picks_frame(picked: Picked, side: str) -> pd.DataFrame:
    wording = Wording(picked, side)
    choices = np.flatnonzero(~np.isin(wording.choice_sentence, picked.unsolved_sentences()))
    sentence = wording.choice_sentence[choices]
    choice_names, names = wording.names
    columns: dict[str, Any] = {
        "file": picked.file,
        "sentence": wording.sentences(sentence),
        "layer": picked.block.name,
        "side": side,
        "choice": [choice_names[n] for n in choices.tolist()],
    }
    for bound in BOUNDS:
        chosen = picked.alternatives(side, bound)[choices]
        columns[bound] = [names[n] for n in chosen.tolist()]
        columns[f"{bound}_items"] = wording.alternatives(chosen)
    return pd.DataFrame(columns).iloc[np.argsort(sentence, kind="stable")]


def widest_rows(picks: LayerPicks, most: int) -> list[dict[str, Any]]:
    """The widest components of one layer. Of equally wide ones, the first in the text."""
    rows = []
    for picked in picks.picked(picks.open_pipelines):
        width = np.round(picked.width, 14)
        order = np.lexsort((picked.components.group, -width))[:most]
        rows += _describe(picked, order[width[order] > 0])
    return heapq.nlargest(most, rows, key=lambda row: round(row["width"], 14))


def _describe(picked: Picked, components: Ints) -> list[dict[str, Any]]:
    parts, block = picked.components, picked.block
    rows: dict[int, dict[str, Any]] = {
        n: {
            "file": picked.file,
            "sentence": block.sentences.name(int(parts.group[n])),
            "layer": block.name,
            "width": float(picked.width[n]),
            "choices": [],
            "best_items": [],
            "worst_items": [],
        }
        for n in components.tolist()
    }
    for side in filter(picked.has_picks, SIDES):
        wording = Wording(picked, side)
        outcome, pick = picked.own_picks(side)
        component = owners(parts.sizes)[outcome]
        wanted = np.isin(component, components) & parts.exact[component]
        choices, first = np.unique(wording.own.choice[pick[wanted]], return_index=True)
        prefix = "" if side == "hypothesis" else "reference: "
        said = {
            f"{bound}_items": wording.alternatives(picked.alternatives(side, bound)[choices])
            for bound in BOUNDS
        }
        said["choices"] = [wording.names[0][n] for n in choices.tolist()]
        for position, owner in enumerate(component[wanted][first].tolist()):
            for column, texts in said.items():
                rows[owner][column].append(prefix + texts[position])
    for row in rows.values():
        for column in ("choices", "best_items", "worst_items"):
            row[column] = "; ".join(row[column]) or ("" if column == "choices" else _UNSOLVED)
    return list(rows.values())
