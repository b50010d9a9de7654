"""Decides which column is the token, and which columns are scored."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add

from roughevalkit.formats.columns.notation import Notation, notation_of
from roughevalkit.formats.columns.survey import ColumnSurvey, Survey
from roughevalkit.options import ReadOptions

_NEARLY_ALL = 0.9
"""An index may skip a number, or give a range for a token of several words."""
_NUMBERS = re.compile(r"[0-9]+(?:[-._:][0-9]+)?")
_SCORE = re.compile(r"-?[0-9]*\.[0-9]+(?:e-?[0-9]+)?|[01]")
_TAG_WITH_SCORE = re.compile(r".+/[01]\.[0-9]+")


@dataclass(frozen=True, eq=False)
class Layout:
    """For the files of one width. Columns are numbered from 1."""

    survey: Survey
    width: int
    options: ReadOptions
    asked: Sequence[int]
    """The columns that are scored unless the survey shows others, from the end if negative."""

    def from_start(self, column: int) -> int:
        return column if column > 0 else self.width + 1 + column

    @cached_property
    def _columns(self) -> Sequence[ColumnSurvey]:
        return self.survey.by_width[self.width].columns

    @cached_property
    def _asked(self) -> dict[int, Notation]:
        forced = self.options, self.options.notation
        return {self.from_start(n): notation_of(self._pooled(n), *forced) for n in self.asked}

    def _pooled(self, column: int) -> ColumnSurvey:
        """A column that is asked for has one notation in all files, whatever their widths."""
        widths = (own for width, own in self.survey.by_width.items() if width >= abs(column))
        return reduce(add, (own.columns[column - (column > 0)] for own in widths))

    @cached_property
    def _unforced(self) -> ReadOptions:
        return replace(self.options, strict=None, notation=None)

    @cached_property
    def other_spans(self) -> dict[int, Notation]:
        """The other columns that hold span tags. Words such as "I" or "U-boat" make none."""
        found = {}
        for column, own in enumerate(self._columns, 1):
            if column not in self._asked:
                notation = notation_of(own, self._unforced)
                if notation.layer == "span" and self._is_mostly(own, notation):
                    found[column] = notation
        return found

    def _is_mostly(self, column: ColumnSurvey, notation: Notation) -> bool:
        fitting = (n for cell, n in column.cells.items() if notation.fits(cell, self._unforced))
        is_marked = notation.has_types or "O" in column.cells or "*" in column.cells
        return is_marked and 2 * sum(fitting) > column.cells.total()

    @cached_property
    def _second_layer(self) -> int | None:
        """The one column of span tags, where the last column has none and no other was named."""
        options = self.options
        is_free = options.column is None and len(self.asked) == 1
        if not is_free or options.notation in ("io", "raw", "plain"):
            return None
        if notation_of(self._pooled(-1), self._unforced).layer == "span":
            return None
        # A column of nothing but O counts only if no other has a span. But before a confidence, it
        # may be the work of a system that marks nothing, beside a copy of the reference.
        typed = [n for n, own in self.other_spans.items() if own.has_types]
        found = typed if typed and not self.ends_in_scores else [*self.other_spans]
        return found[0] if len(found) == 1 else None

    @cached_property
    def ends_in_scores(self) -> bool:
        """Whether the last column holds a tagger's confidence."""
        last = self._columns[-1]
        return last.share(_SCORE) >= _NEARLY_ALL and any("." in cell for cell in last.cells)

    @property
    def ends_in_tags_with_scores(self) -> bool:
        return self._columns[-1].share(_TAG_WITH_SCORE) >= _NEARLY_ALL

    @cached_property
    def token(self) -> int | None:
        """The first column that neither numbers the lines nor holds tags."""
        lines = self.survey.by_width[self.width]
        tags = {self._second_layer} if self._second_layer else set(self._asked)
        inner, first = lines.tokens - lines.sentences, 1
        for column, own in enumerate(self._columns, 1):
            has_more = not tags.issuperset(range(column + 1, self.width + 1))
            # Numbers alone beside the tags are ids, which tell lines apart as tokens do, unless
            # each sentence counts anew.
            is_index = own.counting >= _NEARLY_ALL * lines.tokens and (
                has_more or own.restarting == lines.sentences > 1
            )
            is_offset = column + 1 < min(tags) and own.share(_NUMBERS) == 1
            # A cell that stays the same names the document or the sentence.
            is_name = has_more and own.repeating == inner >= lines.sentences
            if is_index or is_offset or is_name:
                first = column + 1
            elif own.repeating < inner or not inner:
                break
        for column in range(first, self.width + 1):
            # After tags that come first, more tags may stand before the token.
            if column not in tags and (column == first or column not in self.other_spans):
                return column
        return None

    @cached_property
    def scored(self) -> dict[int, Notation]:
        """By column. A second layer comes after the last column's, unless that is the token."""
        column, options = self._second_layer, self.options
        if column is None:
            return self._asked
        second = {column: notation_of(self._columns[column - 1], options, options.notation)}
        # --strict and --notation ask for spans.
        if self.token == self.width or self.ends_in_scores or options.strict or options.notation:
            return second
        return self._asked | second

    def facts(self, columns: Sequence[int]) -> dict[str, str | int]:
        """For `inputs`: how some of the scored columns are read."""
        found: dict[str, str | int] = {"token_column": self.token or "none"}
        for column in columns:
            notation = self.scored[column]
            found[f"{notation.layer}_column"] = column
            found |= notation.facts() if notation.name != "plain" else {}
            found |= {"cells": "weighted"} if notation.is_weighted else {}
        return found
