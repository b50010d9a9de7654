"""Decides what the tags of a column mean."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from roughevalkit.formats.columns.cells import SpanCell, alternatives_in, bracket_cell, span_cell
from roughevalkit.formats.columns.column import Written
from roughevalkit.formats.columns.schemes import SCHEMES, Cell, Scheme, Tag, likeliest_scheme
from roughevalkit.formats.columns.survey import ColumnSurvey
from roughevalkit.formats.columns.weights import weighted_cell
from roughevalkit.options import ReadOptions

_FEW = 0.1
"""Up to this share of other cells is taken for slips among span tags, and reported."""
_FEW_KINDS = 3


@dataclass(frozen=True)
class Notation:
    name: str
    """A value of `--notation`."""
    scheme: Scheme | None = None
    has_types: bool = False
    """False for spans whose tags are only bare signs, such as O, which may be plain tags too."""
    outside: str | None = None
    """For plain tags: one such as O that is so common that the others may be the types of spans."""
    is_weighted: bool = False

    @property
    def layer(self) -> str:
        return "tag" if self.name in ("plain", "raw") else "span"

    def fits(self, cell: Written, options: ReadOptions) -> bool:
        """Whether a cell is a span tag in this notation."""
        if options.weighted and (weighted := weighted_cell(cell, options.separator)):
            cell = weighted.top
        if self.name == "brackets":
            return bool(bracket_cell(cell, options))
        return span_cell(cell, self.name, options).is_sound

    def facts(self) -> dict[str, str]:
        if self.scheme and self.name != "io" and self.has_types:
            return {"notation": self.name, "scheme": self.scheme.name}
        return {"notation": self.name}


def notation_of(column: ColumnSurvey, options: ReadOptions, name: str | None = None) -> Notation:
    """The notation called `name`, or else the one that the cells show."""
    # A tag that is offered, but never on top, is evidence too.
    column = replace(column, cells=column.cells | Counter[Written](sorted(column.offered)))
    return replace(_notation_of(column, options, name), is_weighted=bool(column.offered))


def _notation_of(column: ColumnSurvey, options: ReadOptions, name: str | None) -> Notation:
    seen = _recognised(column.cells, options)
    # Under `io`, a file with tags such as B-PER keeps them, so that it can face one without.
    if name is None or (name == "io" and seen != "plain" and _has_types(column, seen, options)):
        if seen == "plain" and not options.strict:
            return Notation("plain", outside=_outside(column.cells))
        name = "prefix" if seen == "plain" else seen
    if name in ("plain", "raw"):
        return Notation(name)
    has_types = bool(options.strict or options.notation) or _has_types(column, name, options)
    if name == "brackets":
        return Notation(name, None, has_types)
    if options.strict or name == "io":
        return Notation(name, SCHEMES[options.strict or "IOB1"], has_types)
    written = {cell for pair in column.pairs for cell in pair}
    offered = [span_cell(tag, name, options) for tag in column.offered]
    cells = {cell: span_cell(cell, name, options) for cell in written}
    if options.ranked:
        # As with weights, the top tags show the scheme, which must have the others' roles too.
        offered += [cell for cell in cells.values() if len(cell.tags) > 1]
        cells = {x: span_cell(tuple(alternatives_in(x, options)[:1]), name, options) for x in cells}
    pairs = Counter[tuple[Cell, Cell]]()
    for (before, after), uses in column.pairs.items():
        pairs[cells[before].tags, cells[after].tags] += uses
    letters = {letter for cell in cells.values() for letter in cell.letters}
    letters.update(letter for cell in offered for letter in cell.letters)
    roles = {tag.role for cell in offered for tag in cell.tags}
    return Notation(name, likeliest_scheme(pairs, letters, roles), has_types)


def _outside(uses: Counter[Written]) -> str | None:
    if uses["O"] >= min(_FEW * uses.total(), max(uses.values())):
        return "O"
    # These are tags in their own right too, so they must be most of the column.
    return next((tag for tag in "0o_-" if uses.total() > uses[tag] > uses.total() / 2), None)


def _has_types(column: ColumnSurvey, name: str, options: ReadOptions) -> bool:
    if name == "brackets":
        return any(cell != "*" for cell in column.cells)
    return any(span_cell(cell, name, options).has_type for cell in column.cells)


def _recognised(uses: Counter[Written], options: ReadOptions) -> str:
    """Slips among span tags must be reported, not turn the whole column into plain tags."""
    total, fitting = uses.total(), []
    for spelling in ("hyphen", "prefix", "suffix"):
        cells = [(span_cell(cell, spelling, options), n) for cell, n in uses.items()]
        others = [n for cell, n in cells if not cell.is_sound]
        if _are_span_tags(cells, others, total, is_usual=spelling == "hyphen"):
            if not others:
                return spelling.replace("hyphen", "prefix")
            fitting.append((sum(others), spelling))
    if fitting:
        return min(fitting)[1].replace("hyphen", "prefix")
    others = [n for cell, n in uses.items() if not bracket_cell(cell, options)]
    has_star = any("*" in cell for cell in uses)
    return "brackets" if sum(others) <= _FEW * total and has_star else "plain"


def _are_span_tags(
    cells: list[tuple[SpanCell, int]], others: list[int], total: int, is_usual: bool
) -> bool:
    typed = {tag for cell, _ in cells if cell.has_type for tag in cell.tags}
    letters = {letter for cell, _ in cells for letter in cell.letters}
    are_few = sum(others) <= _FEW * total
    if not typed:
        return is_usual and (not others or (letters >= {"B", "I"} and are_few))
    has_pair = any(tag.role == "I" and Tag("B", tag.type) in typed for tag in typed)
    if is_usual:
        return has_pair or 2 * sum(others) <= total + sum(n for cell, n in cells if cell.has_type)
    # Tag sets have tags such as N-S or S_x, so these spellings need more to be believed.
    has_few_kinds = len(others) <= _FEW_KINDS and (has_pair or letters >= {"O", "B"})
    return has_few_kinds or (are_few and bool(letters & {"O", "B"}))
