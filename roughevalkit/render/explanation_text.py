"""The summary that `explain` prints for people, and the tables that flags add to it."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from roughevalkit.explanations.selection import STATUSES
from roughevalkit.render.blocks import Block, Heading, Paragraph, Table
from roughevalkit.render.excerpts import excerpt_blocks, where
from roughevalkit.render.explanation_rules import FATES, rule_notes
from roughevalkit.render.figures import bounds, percent, points
from roughevalkit.render.inputs_read import inputs_note
from roughevalkit.render.records import frame_records
from roughevalkit.render.score_notes import NOTHING_TO_SCORE
from roughevalkit.render.text import shortened

if TYPE_CHECKING:
    import pandas as pd

    from roughevalkit.explanations.explanation import Explanation

Record = dict[str, Any]
Columns = dict[str, Callable[[Record], object]]
"""By header, what makes a row's cell."""

EXAMPLES = 4
_TOP, _TOP_OF_BREAKDOWN, _ITEMS, _LAYERS = 5, 15, 30, 20
_LONGEST_CELL, _LONGEST_HINT = 90, 36
_FAULTS = {
    "label": "right place, other label",
    "place": "right label, other words or head",
    "label and place": "they overlap, and both differ",
    "extra": "a wrong item, with no missed one there",
    "absent": "a missed item, with no wrong one there",
    "all alternatives wrong": "the hypothesis's choice lacks the right item",
    "fits no alternative": "the reference's choice lacks this item",
    "other alternative": "accepted, but not in the closest alternative",
}
_WIDTH = "Width: the points by which a bound moves if one choice alone goes the other way."
_BREAKDOWNS = {
    "length": "By the length of the sentence, in tokens",
    "span-length": "By the length of the span",
    "distance": "By the distance from dependent to head, in words",
    "word": "By word, those with most mistakes first",
    "rule": "By rule: the readings removed, and the units left with no right one",
}
_BY_HINTS = {
    "length": "counts by sentence length",
    "span-length": "counts by span length",
    "distance": "counts by arc distance",
    "word": "counts by word",
    "rule": "what each rule removed",
}


@dataclass(frozen=True)
class Wishes:
    """What the flags ask to see."""

    by: tuple[str, ...] = ()
    top: int | None = None
    limit: int | None = None
    everything: bool = False
    layers_named: bool = False
    in_python: bool = False

    def top_or(self, usual: int) -> int:
        return self._rows(self.top, usual)

    def limit_or(self, usual: int) -> int:
        return self._rows(self.limit, usual)

    def _rows(self, wanted: int | None, usual: int) -> int:
        return wanted if wanted is not None else sys.maxsize if self.everything else usual


def explanation_blocks(found: Explanation, wishes: Wishes) -> Iterator[Block]:
    if found.result.layers:
        yield from _counts(found, wishes)
        layers = [_Layer(found, *own, wishes) for own in _detailed(found, wishes).items()]
        for layer in layers:
            yield from layer.blocks()
        if not wishes.everything:
            yield from _more(found, wishes, layers)
    else:
        yield Paragraph(NOTHING_TO_SCORE)
    yield from map(Paragraph, found.result.notes)
    yield from inputs_note(found.result.inputs)
    yield Paragraph(f"Signature: {found.result.signature}")


def _counts(found: Explanation, wishes: Wishes) -> Iterator[Block]:
    rows, scores = [], found.result.layers
    for row in frame_records(found.counts):
        value = scores[row["layer"]].measures[found.measure]
        shown = bounds(value.worst, value.best) + "*" * (not scores[row["layer"]].exact)
        rows.append([row["layer"], shown, *(str(row[status]) for status in STATUSES)])
    title = "Scores in percent" + " (worst-best)" * any(x.ambiguous for x in scores.values())
    title += (
        " of whole layers; counts of the selection" if found._selection else " and counts of items"
    )
    most = len(rows) if wishes.everything or wishes.layers_named else _LAYERS
    headers = ["layer", found.measure, *STATUSES]
    yield Table.numbers(headers, rows[:most], _part_of(title, most, len(rows)))
    if not all(own.exact for own in scores.values()):
        yield Paragraph("A * marks outer bounds; sentences too tangled have no picks.")


def _part_of(title: str, shown: int, rows: int) -> str:
    return f"{title} ({shown} of {rows:,})" if shown < rows else title


def _detailed(found: Explanation, wishes: Wishes) -> dict[str, list[str]]:
    """The layers that get a section, each with its breakdowns."""
    counts = found.counts.set_index("layer")

    def few(layers: Sequence[str]) -> Sequence[str]:
        is_all = wishes.everything or wishes.layers_named or len(layers) <= 2
        return layers if is_all else found._main_first(layers)[:1]

    wanted: dict[str, list[str]] = {}
    for name in wishes.by:
        layers = list(dict.fromkeys(found.by(name)["layer"]))
        if name == "rule":
            # There is something to say even with no row.
            layers = found._main_first(list(counts.index))[:1]
        for layer in few(layers):
            wanted.setdefault(layer, []).append(name)
    if wishes.everything or not wishes.by:
        listed = counts if wishes.everything or found._selection else counts.drop(columns="matched")
        sizes = listed.sum(axis=1).sort_values(ascending=False, kind="stable")
        wanted = {layer: [] for layer in few(list(sizes.index[sizes > 0]))} | wanted
    return {layer: wanted[layer] for layer in counts.index if layer in wanted}


class _Layer:
    """The section of one layer."""

    def __init__(self, whole: Explanation, name: str, by: Sequence[str], wishes: Wishes) -> None:
        self.name, self._by, self._wishes = name, by, wishes
        self._whole, self._found = whole, whole.where(layer=name)
        self._several_files = len(whole._files) > 1
        self.samples: dict[str, str] = {}
        """By filter, a value that the section has shown, for the hints."""

    def blocks(self) -> Iterator[Block]:
        wishes = self._wishes
        yield Heading(self.name)
        for name in self._by:
            yield from self._rules() if name == "rule" else self._breakdown(name)
        if wishes.everything or not self._by:
            yield from self._mistakes()
            yield from self._examples()
            yield from self._choices()
            if wishes.everything or self._found._selection:
                yield from self._listings()

    def _table(
        self,
        title: str,
        frame: pd.DataFrame,
        most: int,
        columns: Columns,
        numeric: Collection[str] = (),
    ) -> Iterator[Table]:
        """The first rows of a frame, if it has any."""
        if records := frame_records(frame.head(most)):
            longest = sys.maxsize if self._wishes.everything else _LONGEST_CELL
            rows = [
                [
                    str(cell(row)) if name == "sentence" else shortened(str(cell(row)), longest)
                    for name, cell in columns.items()
                ]
                for row in records
            ]
            right = {n for n, name in enumerate(columns) if name in numeric}
            yield Table(list(columns), rows, right, _part_of(title, len(rows), len(frame)))

    def _sentence(self, row: Record) -> str:
        return f"{row['file']} {row['sentence']}" if self._several_files else str(row["sentence"])

    def _mistakes(self) -> Iterator[Block]:
        faults, confusions = self._found.faults, self._found.confusions
        columns = _plain("count", "fault") | {"meaning": lambda row: _FAULTS[row["fault"]]}
        yield from self._table("Kinds of mistake", faults, len(faults), columns, ["count"])
        labels = [x for x in confusions["reference"] if x and " | " not in x]
        if labels:
            self.samples["label"] = labels[0]
        if self._wishes.everything or confusions[["reference", "hypothesis"]].any(axis=None):
            example = ["example"] * (self._wishes.everything or self._wishes.top is not None)
            columns = _plain("count", "reference", "hypothesis", "fault", *example)
            most = self._wishes.top_or(_TOP)
            yield from self._table("Most frequent confusions", confusions, most, columns, ["count"])

    def _examples(self) -> Iterator[Block]:
        if examples := self._found.examples(self._wishes.limit_or(EXAMPLES)):
            self.samples["sentence"] = where(examples[0], self._several_files)
            longest = sys.maxsize if self._wishes.everything else _LONGEST_CELL
            yield from excerpt_blocks(examples, "Examples", self._several_files, longest)

    def _choices(self) -> Iterator[Block]:
        wishes, sets = self._wishes, self._found.label_sets
        most = wishes.top_or(_TOP)
        width = {"width": lambda row: points(row["width"])}
        columns = _plain("count") | width | _plain("labels")
        columns["best pick of the widest"] = itemgetter("best_items")
        title = "Choices that widen the bounds most"
        yield from self._table(f"{title}, by their labels", sets, most, columns, ["count", "width"])
        if wishes.everything or wishes.top is not None:
            columns = {"sentence": self._sentence, **width}
            columns |= {bound: itemgetter(f"{bound}_items") for bound in ("best", "worst")}
            yield from self._table(title, self._found.widest(most), most, columns, ["width"])
        if len(sets) and most:
            yield Paragraph(f"{_WIDTH} A set of labels has the sum of its choices' widths.")

    def _listings(self) -> Iterator[Block]:
        found, most = self._found, self._wishes.limit_or(_ITEMS)
        columns: Columns = {"sentence": self._sentence, "status": _status}
        columns |= _plain("label", "words")
        if len({*zip(found.items["file"], found.items["sentence"], strict=True)}) == 1:
            # A long id would take several lines in every row.
            place = f" in {columns.pop('sentence')(frame_records(found.items.head(1))[0])}"
        else:
            place = ""
        yield from self._table(f"Items{place}", found.items, most, columns)
        columns = {"sentence": self._sentence, "choice": _choice}
        columns |= {bound: partial(_pick, bound=bound) for bound in ("best", "worst")}
        title = f"Alternatives picked for the best and the worst {found.measure}"
        yield from self._table(title, found.picks, most, columns)

    def _breakdown(self, name: str) -> Iterator[Block]:
        frame = self._whole.by(name)
        frame, key = frame[frame["layer"] == self.name], frame.columns[1]
        if name == "word" and len(frame):
            self.samples["word"] = frame["word"].iloc[0]
        is_open = frame["undecided"].any()
        columns: Columns = {key.replace("_", " "): itemgetter(key)}
        columns |= _plain(*STATUSES[: 3 + is_open])
        if frame["f"].notna().any():
            columns |= {x: partial(_rate, name=x) for x in ("precision", "recall", "f")}
        most = self._wishes.top_or(_TOP_OF_BREAKDOWN) if name == "word" else len(frame)
        yield from self._table(_BREAKDOWNS[name], frame, most, columns, list(columns)[1:])
        if is_open:
            yield Paragraph("A row with undecided items has no single precision, recall or f.")

    def _rules(self) -> Iterator[Block]:
        rules, units = self._whole.by("rule"), self._whole.rule_units
        rows = [[str(units[fate]), meaning] for fate, meaning in FATES.items() if units[fate]]
        if rows:
            yield Table(["units", "what happened"], rows, {0}, "The reference's units")
        columns = _plain("rule", "removed") | {"right removed": itemgetter("right_removed")}
        columns["sentence"] = lambda row: self._sentence(row) if row["example"] else ""
        columns["first right reading lost"] = lambda row: row["example"] or ""
        most = self._wishes.top_or(_TOP_OF_BREAKDOWN)
        yield from self._table(_BREAKDOWNS["rule"], rules, most, columns, list(columns)[1:3])
        if lost := frame_records(rules[rules["right_removed"] > 0].head(1)):
            self.samples["sentence"] = self._sentence(lost[0])
        yield from map(Paragraph, rule_notes(self._whole))


def _plain(*keys: str) -> Columns:
    return {key: itemgetter(key) for key in keys}


def _rate(row: Record, name: str) -> str:
    return percent(row[name])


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


def _more(found: Explanation, wishes: Wishes, layers: Sequence[_Layer]) -> Iterator[Block]:
    """The flags that show more, with values that fit these files."""

    def flag(kind: str, value: str) -> str:
        if wishes.in_python:
            return f".by({value!r})" if kind == "by" else f".where({kind}={value!r})"
        return f"--{kind} {shlex.quote(value)}"

    counts, shown = found.counts.set_index("layer"), [layer.name for layer in layers]
    hints = {}
    hidden = counts.drop(index=shown, columns="matched").sum(axis=1)
    if hidden.any() and not wishes.layers_named:
        other = found._main_first(list(hidden.index[hidden > 0]))[0]
        hints[flag("layer", other)] = "the same for another layer"
    if set(found.result.weighted_layers) & set(counts.index[counts["undecided"] > 0]):
        hints["top_k=1" if wishes.in_python else "--top-k 1"] = "the mistakes of the top pick"
    samples = {"status": "wrong"} if counts["wrong"].any() else {}
    samples |= {kind: value for layer in layers[::-1] for kind, value in layer.samples.items()}
    for kind, value in samples.items():
        if not found._selection.has(kind):
            # A long value would be broken over lines, and could not be copied.
            short = value if len(flag(kind, value)) <= _LONGEST_HINT else kind.upper()
            hints[flag(kind, short)] = f"only that {kind}, item by item"
    if others := [
        name for name in found._breakdowns(shown or counts.index) if name not in wishes.by
    ]:
        rest = f"; also by {', '.join(others[1:])}" if others[1:] else ""
        hints[flag("by", others[0])] = _BY_HINTS[others[0]] + rest
    if wishes.in_python:
        hints[".examples(20), .confusions, .items"] = "more examples, and whole tables"
    else:
        top, limit = (2 * max(own or 0, 25) for own in (wishes.top, wishes.limit))
        hints[f"--top {top} --limit {limit}"] = "longer tables, and more examples"
        hints["--all"] = f"everything, with all {counts.to_numpy().sum():,} items"
    yield Table(["add", "to see"], [list(pair) for pair in hints.items()], title="For more")
