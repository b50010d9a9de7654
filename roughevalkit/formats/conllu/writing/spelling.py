"""From an item, which is normalised, back to the cells that a file writes for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from roughevalkit.formats.conllu import keys
from roughevalkit.formats.conllu.cells import NO_HEAD, parse_head
from roughevalkit.formats.conllu.writing.sheet import Cells, Sheet
from roughevalkit.formats.renaming import Renaming
from roughevalkit.options import ReadOptions

COLUMNS = {"upos": "UPOS", "xpos": "XPOS", "ufeats": "FEATS", "lemmas": "LEMMA", "las": "DEPREL"}
"""By written layer, the column of its label."""


def values(layer: str, cells: Cells) -> Iterator[tuple[int, str]]:
    """The head's position and the label of each rival in a line. A tag has NO_HEAD."""
    written = cells.get(COLUMNS[layer], "_")
    labels = written.split("|") if layer in ("upos", "las") else [written]
    heads = cells.get("HEAD", "_").split("|") if layer == "las" else ["_"]
    for n in range(max(len(labels), len(heads))):
        yield parse_head(heads[n % len(heads)]), labels[n % len(labels)]


def spelled(layer: str, cells: Cells, head: int, label: str, file: Sheet) -> str | None:
    """How a line writes an item's label, after any renaming. None if it has no such item."""
    for own_head, written in values(layer, cells):
        if own_head == head and _normalised(layer, written, file.options) == label:
            return renamed(COLUMNS[layer], written, file.renaming)
    return None


def head_cell(position: int) -> str:
    return "_" if position == NO_HEAD else str(position + 1)


def _normalised(layer: str, written: str, options: ReadOptions) -> str:
    if layer == "lemmas":
        return written.casefold() if options.ignore_case else written
    if layer == "las":
        return keys.relation(written, options)
    return keys.features(written, options) if layer == "ufeats" else options.renamed(written)


def renamed(column: str, cell: str, renaming: Renaming) -> str:
    """A cell under the label map. What the map does not name keeps its spelling."""
    if not renaming or column not in _RENAMERS:
        return cell
    return _RENAMERS[column](cell, renaming)


def _features(cell: str, renaming: Renaming) -> str:
    new = [keys.renamed_label(feature, renaming) for feature in cell.split("|")]
    if new == cell.split("|"):
        return cell
    return "|".join(sorted((feature for feature in new if feature != "_"), key=str.lower)) or "_"


def _enhanced(arc: str, renaming: Renaming) -> str:
    head, colon, relation = arc.partition(":")
    return head + colon + keys.renamed_path(relation, renaming) if colon else arc


_Renamer = Callable[[str, Renaming], str]


def _between_bars(rename: _Renamer) -> _Renamer:
    return lambda cell, renaming: "|".join(rename(own, renaming) for own in cell.split("|"))


_RENAMERS: dict[str, _Renamer] = {
    "UPOS": _between_bars(keys.renamed_label),
    "XPOS": keys.renamed_label,
    "FEATS": _features,
    "DEPREL": _between_bars(keys.renamed_relation),
    "DEPS": _between_bars(_enhanced),
}
