"""The words around the tables of scores, for a reader who knows none of the papers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from roughevalkit.render.blocks import Block, Paragraph, Table
from roughevalkit.render.figures import bounds, counted, percent
from roughevalkit.render.score_tables import ESTIMATE, OUTER, PERCENT, open_choices
from roughevalkit.scoring.result import Result, Scores, ScoreSettings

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
    "accept": (
        "Each of its alternatives is accepted, and the closest one is scored against. If only one "
        "can be right, give --ref-alternatives uncertain."
    ),
    "uncertain": "Nobody knows which alternative is true, so the bounds range over those too.",
    "vote": "They are the ties of its vote, and the bounds range over those too.",
}


def headline(result: Result, name: str, f_name: str) -> str:
    """The answer, for a layer whose choices can move a score."""
    layer, settings = result.layers[name], result.settings
    counts = {"hypothesis": open_choices(layer)}
    if settings.ref_alternatives != "accept" or not counts["hypothesis"]:
        counts["reference"] = layer.reference_choices
    where = ", ".join(f"{number} in the {side}" for side, number in counts.items() if number)
    choices = "the open choices are resolved" + f" ({where})" * bool(where)
    worst, best = percent(layer.f.worst), percent(layer.f.best)
    if not layer.exact:
        said = f"is at least {worst}% and at most {best}%, however {choices}"
    elif worst == best:
        said = f"is {best}%, however {choices}"
    else:
        said = f"is between {worst}% and {best}%, depending on how {choices}"
    said = f"{name}: {f_name} {said}."
    has_picks = name in result.weighted_layers or layer.f.top != layer.f.expected
    if has_picks and counts["hypothesis"] and worst != best:
        about = "about " * (not layer.exact)
        said += f" The hypothesis's top picks score {about}{percent(layer.f.top)}%."
    least, most, size = map(layer.statistics.get, ("coverage_worst", "coverage", "mean_set_size"))
    if counts["hypothesis"] and least is not None and most is not None:
        share = bounds(least, most, " to ")
        said += f" Its sets have {size:.2f} labels on average, and {share}% hold every true label."
    return said


def reference_choices(layers: Mapping[str, Scores], settings: ScoreSettings) -> list[Block]:
    if not any(layer.reference_choices for layer in layers.values()):
        return []
    return [Paragraph(f"The reference has choices. {_REFERENCE[settings.ref_alternatives]}")]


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


def legend(
    shown: Sequence[Block], ambiguous: Mapping[str, Scores], settings: ScoreSettings, ranges: bool
) -> list[Block]:
    """Explains the columns of `shown` that need it. `ranges`: a breakdown shows ranges too."""
    tables = [block for block in shown if isinstance(block, Table)]
    headers = {header.removesuffix(PERCENT) for table in tables for header in table.headers}
    has_bounds = ranges or "worst" in headers
    is_exact = all(layer.exact for layer in ambiguous.values())
    limits = "exact bounds" if is_exact else "bounds"
    meanings = {
        "expected": "each choice is resolved by a random pick, by weight",
        "top": top_meaning(settings),
        "coverage": "share of the label sets that hold every true label",
        "u65, u80": "coverage less a cost for size: a right pair earns 65, or 80",
        "lexical coverage": "share of the words for which the hypothesis has a reading",
        "no right reading": "share of the scored words whose readings are all wrong",
        "D": "decided items / (decided items + open choices)",
        "decided": "share of all the items offered that no choice can remove",
        "right": "share of the decided items that match: their precision",
        "alpha_tp": "items sure to be right / items right or rivalling a right one",
    }
    terms = [[term, text] for term, text in meanings.items() if term.split(",")[0] in headers]
    if has_bounds:
        terms.insert(0, ["worst, best", f"{limits} over all resolutions; not confidence intervals"])
    rows = (row for layer in ambiguous.values() for row in layer.labels.values())
    blocks: list[Block] = []
    if not is_exact or (ranges and not all(row.exact for row in rows)):
        blocks.append(Paragraph(NOT_EXACT))
    if terms:
        blocks.append(Table(["term", "meaning"], terms))
    if has_bounds:
        said = "A resolution picks one alternative in every open choice."
        if len(ambiguous) > 1 or ranges:
            parts = "layers or rows" if ranges else "layers"
            said += f" The bounds of different {parts} may come from different resolutions."
        blocks.append(Paragraph(said))
    return blocks
