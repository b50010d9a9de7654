"""Tables that hold the ratings of several annotators, brought to one row per rating."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.annotations import Codes
from roughevalkit.annotations.addresses import without_address
from roughevalkit.arrays import Mask, count, dense, joined, marked, number_rows, owners
from roughevalkit.errors import InputError
from roughevalkit.files.delimited import Table
from roughevalkit.files.numbers import WHOLE_WITH_POINT
from roughevalkit.formats.table.headers import RESERVED
from roughevalkit.formats.table.odd_columns import ENOUGH_TO_TELL, warn_of_odd_columns
from roughevalkit.options import Options, ReadOptions
from roughevalkit.problems import listing, quote

USUAL_COLUMN = "annotator"
_LIKE_MISSING = re.compile(r"(?i)#?n/?a|<na>|nan|null|\\n|\.")


@dataclass(frozen=True, eq=False)
class Rated:
    """A row per rating. The column `annotator` has the sorted names, even of those with none."""

    table: Table
    set_aside: frozenset[str]
    """The columns that are no part of a rating."""


def annotator_column(table: Table, options: ReadOptions) -> str | None:
    """The column by which a long table is split, if it is."""
    name = options.annotators or USUAL_COLUMN
    return name if options.annotators is not None and name in table.columns else None


def from_wide(table: Table, options: ReadOptions) -> Rated:
    item, *others = table.columns
    ids, ignored = table.columns[item], _ignored(options).intersection(others)
    table.refuse(ids.equals(""), "the first cell is blank; give every row its item's id")
    again = ~marked(len(table), dense(ids.codes)[1]) & ~ids.equals("")
    table.refuse(again, "has a row already, and a wide table has one row per item", item)
    table.log.stop_on_error()
    names = sorted((name for name in others if name not in ignored), key=table.titles.__getitem__)
    if not names:
        raise InputError("has no column of ratings after that of the items", table.source)
    warn_of_odd_columns(table, names)
    columns = [table.columns[name] for name in names]
    rated = [np.flatnonzero(~is_no_rating(column, options)) for column in columns]
    label = Codes.concat([column.take(rows) for column, rows in zip(columns, rated, strict=True)])
    order = np.argsort(joined(rated), kind="stable")
    rows, who = joined(rated)[order], owners(np.array(list(map(len, rated))))[order]
    if len(table) and not len(rows):
        table.log.warn(table.source, "has no rating; check that its rows are split like its header")
    long = {
        "sentence": ids.take(rows),
        "label": label.take(order),
        USUAL_COLUMN: Codes(who, [table.titles[name] for name in names]).map(without_address),
    }
    return Rated(_with_checked_labels(table.remade(long, rows), options), ignored)


def from_long(table: Table, column: str, options: ReadOptions, is_placed: bool) -> Rated:
    """`is_placed` is whether some row has a position, here or elsewhere in the folder."""
    who = table.columns[column].sorted().map(without_address)
    if "" in who.values:
        who = Codes(who.codes - 1, who.values[1:])
    others = table.columns.keys() - RESERVED - {column}
    # With no positions, the label is the whole rating.
    aside = others & _ignored(options) if is_placed else others
    if unasked := sorted(aside - _ignored(options)):
        table.log.warn(
            table.source,
            f"column {listing(unasked)} is no part of a rating, and is ignored; --ignore COLUMN "
            "confirms that, and --rename COLUMN=layer suits one that names the question",
        )
    kept = {name: own for name, own in table.columns.items() if name not in {column, *aside}}
    if USUAL_COLUMN in kept:
        message = f"has the column `annotator` beside {quote(column)}; drop it with --ignore"
        raise InputError(message, table.source)
    table = without_gaps(replace(table, columns=kept | {USUAL_COLUMN: who}), options, blanks=True)
    nameless = table.columns[USUAL_COLUMN].codes < 0
    table.refuse(nameless, f"the {column} is blank; give every rating its annotator")
    table.log.stop_on_error()
    for name in sorted(others - aside):
        _check_attribute(table, name, options)
    return Rated(_with_checked_labels(table, options), frozenset(aside))


def is_no_rating(labels: Codes, options: ReadOptions) -> Mask:
    return labels.where({"", options.na}.__contains__)


def without_gaps(table: Table, options: ReadOptions, blanks: bool) -> Table:
    """Without the rows whose label is the text of `--na`, or with `blanks` also those with none.

    In a choice, such a row stays as the empty alternative.
    """
    label = table.column("label")
    gaps = is_no_rating(label, options) & (blanks | ~label.equals(""))
    if not gaps.any():
        return table
    blanked = label.map(lambda text: "" if text == options.na else text)
    table = replace(table, columns=table.columns | {"label": blanked})
    return table.take(np.flatnonzero(~gaps | ~table.column("choice").equals("")))


def _ignored(options: ReadOptions) -> frozenset[str]:
    return frozenset(options.ignore if isinstance(options, Options) else ())


def _with_checked_labels(table: Table, options: ReadOptions) -> Table:
    label = table.columns["label"]
    used = set(label.used())
    for text in sorted(filter(_LIKE_MISSING.fullmatch, used)) if options.na != "" else ():
        message = (
            f"{quote(text)} is read as a label; pass --na {quote(text)} if it means no rating, "
            "or else --na ''"
        )
        table.log.each("warning", table.source, message, table.lines[label.equals(text)])
    # pandas writes 1 as 1.0 in the column of an annotator who left a gap.
    plain = {text: match[1] for text in used if (match := WHOLE_WITH_POINT.fullmatch(text))}
    if not plain or not any(re.fullmatch("-?[0-9]+", text) for text in used):
        return table
    rows = np.flatnonzero(label.where(plain.__contains__))
    message = "label is read as a whole number, as other ratings write theirs"
    table.log.each(
        "warning", table.source, message, table.lines[rows], lambda n: quote(label[rows[n]])
    )
    return replace(table, columns=table.columns | {"label": label.map(lambda x: plain.get(x, x))})


def _check_attribute(table: Table, name: str, options: ReadOptions) -> None:
    """A timestamp or a row's id would make every two annotators disagree."""
    alike, _ = number_rows(
        *(table.column(x).codes for x in ("sentence", "layer", "label", "start", "end"))
    )
    voters, values = (
        count(alike[number_rows(alike, table.columns[column].codes)[1]], 0)
        for column in (USUAL_COLUMN, name)
    )
    differing = (voters > 1) & (values > 1)
    if not differing.any():
        return
    message = (
        f"column {quote(name)} makes ratings differ that are otherwise equal; drop it with "
        "--ignore if it is no part of a rating"
    )
    never_agree = differing.sum() >= ENOUGH_TO_TELL and (values >= voters).all()
    # `validate` and `read` have no --ignore.
    if never_agree and isinstance(options, Options):
        raise InputError(message, table.source)
    table.log.each("warning", table.source, message, table.lines[differing[alike]])
