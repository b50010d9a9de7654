"""The words around the tables of scores, for a reader who knows none of the papers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from roughevalkit.render.blocks import Block, Paragraph, Table
from roughevalkit.render.figures import counted
from roughevalkit.render.score_tables import ESTIMATE, OUTER
from roughevalkit.scoring.result import Scores, ScoreSettings

NOTHING_TO_SCORE = "Neither side has any item, so there is nothing to score."
LABELS_DO_NOT_ADD_UP = (
    "The reference has choices, so the label rows need not add up to the layer: a missed choice "
    "between two labels is charged to neither."
)
NO_SAVED_AVERAGES = "No averages over these labels: this result was saved without them."
NO_LABELS_COMPARED = "No rows by label: --unlabelled does not compare labels."
NO_ARGUMENT_ROWS = "No rows by arguments: only the relations of EASy and PASSAGE files have them."
NO_FILE_ROWS = "No rows by file: this result holds none."
NOT_EXACT = (
    f"Some choices are too entangled to try every resolution. {OUTER} marks outer bounds: "
    f"the true worst and best lie between them. {ESTIMATE} marks an estimate."
)

_REFERENCE = {
    "accept": "Each of its alternatives is accepted, and the closest one is scored against.",
    "uncertain": "Nobody knows which alternative is true, so the bounds range over those too.",
    "vote": "They are the ties of its vote, and the bounds range over those too.",
}


def no_label_rows(layers: Iterable[str]) -> str:
    return f"No rows by label for {', '.join(layers)}: the set of labels is open, or there is none."


def file_mean(layers: Mapping[str, Scores]) -> list[Block]:
    """Says so if the scores are means of the files'."""
    files = {own.file_mean.files for own in layers.values() if own.file_mean}
    if not files:
        return []
    which = counted(min(files), "file") if len(files) == 1 else "the files that have it"
    note = (
        f"Each layer's precision, recall and F are the means of the scores of {which}. Counts, "
        "rows by label and all other figures are over all files together."
    )
    return [Paragraph(note)]


def top_meaning(settings: ScoreSettings) -> str:
    if settings.ranked:
        return "each choice takes its first alternative"
    return "each choice takes its heaviest alternative; ties share equally"


def legend(layers: Mapping[str, Scores], settings: ScoreSettings, ranges: bool) -> list[Block]:
    """Explains the tables of the ambiguous layers. `ranges`: a breakdown shows ranges too."""
    inexact = [name for name, layer in layers.items() if not layer.exact]
    bounds = "bounds" if inexact else "exact bounds"
    terms = [
        ["worst, best", f"{bounds} over all resolutions; not confidence intervals"],
        ["expected", "each choice is resolved by a random pick, by weight"],
        ["top", top_meaning(settings)],
        ["D", "decided items / (decided items + open choices)"],
        ["decided", "share of the pooled hypothesis items that no choice can remove"],
        ["right", "share of the decided items that match: their precision"],
        ["alpha_tp", "items sure to be right / items that are right or rival a right one"],
        ["pooled", "the items of all alternatives, counted at once"],
    ]
    said = ["A resolution picks one alternative in every open choice."]
    if len(layers) > 1 or ranges:
        parts = "layers or rows" if ranges else "layers"
        said.append(f"The bounds of different {parts} may come from different resolutions.")
    if any(layer.reference_choices for layer in layers.values()):
        said.append(f"The reference has choices. {_REFERENCE[settings.ref_alternatives]}")
    blocks: list[Block] = [Table(["term", "meaning"], terms), Paragraph(" ".join(said))]
    rows = (row for layer in layers.values() for row in layer.labels.values())
    if inexact or (ranges and not all(row.exact for row in rows)):
        blocks.insert(0, Paragraph(NOT_EXACT))
    return blocks
