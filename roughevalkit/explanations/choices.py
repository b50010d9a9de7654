"""Tables of a layer's choices: the picks for each bound, and those that matter most."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from roughevalkit.arrays import Floats, Index, Ints, ints, number_rows, owners
from roughevalkit.explanations.picks import BOUNDS, LayerPicks, Picked
from roughevalkit.explanations.selection import EVERYTHING, Selection
from roughevalkit.explanations.view import View
from roughevalkit.explanations.wording import NOTHING, Wording
from roughevalkit.scoring.matched_block import SIDES

PICK_COLUMNS = (
    *("file", "sentence", "layer", "side", "choice"),
    *("best", "best_items", "worst", "worst_items"),
)
WIDEST_COLUMNS = ("file", "sentence", "layer", "width", "choices", "best_items", "worst_items")
LABEL_SET_COLUMNS = (
    *("layer", "labels", "count", "width"),
    *("file", "sentence", "best_items", "worst_items"),
)
_UNSOLVED = "(too many combinations to list)"


def picks_frame(view: View, side: str) -> pd.DataFrame:
    picked = view.picked
    wording = Wording(picked, side)
    is_solved = ~np.isin(wording.choice_sentence, picked.unsolved_sentences())
    choices = np.flatnonzero(is_solved & view.choices(side))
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


def widest_rows(
    picks: LayerPicks, most: int, selection: Selection = EVERYTHING
) -> list[dict[str, Any]]:
    """The widest components of one layer. Of equally wide ones, the first in the text."""
    rows = []
    for number, picked in enumerate(picks.picked(picks.open_pipelines)):
        width = _widths(View(picked, number, selection))
        order = np.lexsort((picked.components.group, -width))[:most]
        rows += _describe(picked, order[width[order] > 0])
    return heapq.nlargest(most, rows, key=lambda row: round(row["width"], 14))


def _widths(view: View) -> Floats:
    """By component. Zero for one that the selection leaves out."""
    picked, parts = view.picked, view.picked.components
    is_kept = np.full(len(parts.sizes), not view.selection)
    for side in filter(picked.has_picks, SIDES if view.selection else ()):
        component, choice = _choices_in(picked, side)
        chosen = view.choices(side)
        is_kept[component[chosen[choice]]] = True
        # A component with outer bounds does not list its choices.
        is_kept |= ~parts.exact & np.isin(
            parts.group, Wording(picked, side).choice_sentence[chosen]
        )
    return np.where(is_kept, np.round(picked.width, 14), 0.0)


def _choices_in(picked: Picked, side: str) -> tuple[Ints, Ints]:
    """The distinct pairs of an exact component and one of a side's choices in it."""
    outcome, pick = picked.own_picks(side)
    component = owners(picked.components.sizes)[outcome]
    choice = picked.block.choices(side).choice[pick]
    first = number_rows(component, choice)[1]
    first = first[picked.components.exact[component[first]]]
    return component[first], choice[first]


def label_sets_frame(views: Iterable[View]) -> pd.DataFrame:
    """The components of one layer that widen its bounds, by the set of labels that they offer."""
    rows: dict[tuple[str, ...], dict[str, Any]] = {}
    for view in views:
        picked, width = view.picked, _widths(view)
        widest: dict[tuple[str, ...], int] = {}
        offered = _labels_offered(picked)
        for n in np.argsort(-width, kind="stable")[: np.count_nonzero(width)].tolist():
            labels = offered.get(n, (_UNSOLVED,))
            row = rows.setdefault(labels, {"count": 0, "width": 0.0, "widest": 0.0})
            row["count"] += 1
            row["width"] += float(picked.width[n])
            if width[n] > row["widest"]:
                row["widest"], widest[labels] = width[n], n
        for labels, own in zip(widest, _describe(picked, ints(list(widest.values()))), strict=True):
            rows[labels] |= {key: own[key] for key in own.keys() - {"width"}}
    ranked = sorted(rows.items(), key=lambda own: (-round(own[1]["width"], 12), own[0]))
    found = [{**row, "labels": " | ".join(labels)} for labels, row in ranked]
    return pd.DataFrame(found, columns=list(LABEL_SET_COLUMNS))


def _labels_offered(picked: Picked) -> dict[int, tuple[str, ...]]:
    """By exact component, the sorted labels of its open items."""
    found: dict[int, set[str]] = defaultdict(set)
    for side in filter(picked.has_picks, SIDES):
        own, (component, choice) = picked.block.choices(side), _choices_in(picked, side)
        item, home = own.pooled
        position, row = Index(home, own.choices).join(choice)
        labels = picked.block.label.take(item[row]).texts()
        for n, label in zip(component[position].tolist(), labels, strict=True):
            found[n].add(label or "(no label)")
        for n in component[own.may_be_empty[choice]].tolist():
            found[n].add(NOTHING)
    return {n: tuple(sorted(labels)) for n, labels in found.items()}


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
