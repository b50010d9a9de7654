"""The contents of a columns file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Layer, Sentences, Text
from roughevalkit.errors import InputError
from roughevalkit.formats.columns.column import Column
from roughevalkit.formats.columns.grid import Grid
from roughevalkit.formats.columns.layers import Layers, tag_layers
from roughevalkit.formats.columns.layout import Layout
from roughevalkit.formats.columns.offers import offers_in_cells
from roughevalkit.formats.columns.survey import Survey
from roughevalkit.formats.columns.tagged import Tagged, Unscored
from roughevalkit.formats.columns.tokenless import blank_text
from roughevalkit.formats.comments import read_comments
from roughevalkit.formats.nbest import Lists
from roughevalkit.lattices.choices import written_out
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_TOKEN_AND_TWO_TAGS = 3


def open_file(
    source: str, grid: Grid, options: ReadOptions, log: Log, survey: Survey | None
) -> File:
    number = options.column or -1
    if abs(number) > grid.width:
        message = f"has {grid.width} columns, so there is no column {number}; give another --column"
        raise InputError(message, source, int(grid.lines[0]))
    return File(source, grid, [number], survey, options, log)


def read(source: str, grid: Grid, options: ReadOptions, log: Log, survey: Survey | None) -> Tagged:
    file = open_file(source, grid, options, log, survey)
    if options.column:
        return file.contents([*file.layout.scored])
    file.check_other_columns()
    return replace(file.contents([*file.layout.scored]), unscored=file.unscored())


def read_both(
    source: str, grid: Grid, options: ReadOptions, log: Log, survey: Survey | None
) -> tuple[Tagged, Tagged]:
    """The hypothesis in the last column, and the reference in the one before."""
    if grid.width < _TOKEN_AND_TWO_TAGS:
        raise InputError(
            "has too few columns to be scored alone, which takes a token, a reference tag and a "
            "hypothesis tag; give the reference as a second file",
            source,
            int(grid.lines[0]),
        )
    file = File(source, grid, [-2, -1], survey, options, log)
    if file.layout.ends_in_scores:
        message = "the last column holds scores; remove it, since the last two are to be tags"
        raise InputError(message, source, int(grid.lines[0]))
    if len(others := file.layout.other_spans) > 1:
        message = "the last two columns are scored as reference and hypothesis, but not"
        log.warn(source, f"{message} the span tags in the columns {_listed(others)}")
    hyp = file.contents([grid.width], "hypothesis")
    ref = file.contents([grid.width - 1], "reference")
    if {*hyp.layers, *hyp.as_plain_tags}.isdisjoint({*ref.layers, *ref.as_plain_tags}):
        raise InputError(
            "of its last two columns only one holds span tags, so they are no reference and "
            "hypothesis; give the reference as a second file",
            source,
            int(grid.lines[0]),
        )
    return hyp, ref


class File:
    """What the columns of one file share."""

    def __init__(
        self,
        source: str,
        grid: Grid,
        asked: Sequence[int],
        survey: Survey | None,
        options: ReadOptions,
        log: Log,
    ) -> None:
        self._source, self.grid, self._options, self._log = source, grid, options, log
        # A copy of the options, since looking at the columns is no use of the label map.
        looking = replace(options)
        if survey is None or grid.width not in survey.by_width:
            survey = Survey.of(grid, looking)
        self.layout = layout = Layout(survey, grid.width, looking, asked)
        if len(grid.doubtful):
            self._drop_lines_with_no_span_tag()
        self._written = blank_text(grid.first_tokens)
        if layout.token:
            # Words in excess belong to the token, unless the tag is counted from the start past it.
            takes_extra = asked[0] < 0 or asked[0] < layout.token
            self._written = Text.of(grid.tokens(layout.token, takes_extra), grid.first_tokens)
        ids, weights = read_comments(grid.comments, len(grid.first_tokens) - 1)
        entries = Sentences(ids, grid.lines[grid.first_tokens[:-1]])
        self.lists = Lists(source, self._written, entries, weights, log)

    def _drop_lines_with_no_span_tag(self) -> None:
        """Among span tags, a line that may be a comment or a header is one unless it has a tag."""
        grid, layout = self.grid, self.layout
        is_token = []
        for number, notation in (layout.other_spans | layout.scored).items():
            if notation.layer == "span" and notation.name != "io":
                cells = grid.column(grid.counted_safely(number)).take(grid.doubtful)
                tags = {cell for cell in cells.used() if notation.fits(cell, layout.options)}
                is_token.append(cells.where(tags.__contains__))
        if is_token and len(others := grid.doubtful[~np.any(is_token, axis=0)]):
            grid.drop(others)

    def check_other_columns(self) -> None:
        """Point out the span tags that are not in the last column."""
        layout, source = self.layout, self._source
        first, last = int(self.grid.lines[0]), layout.scored.get(layout.width)
        for width in layout.survey.by_width.keys() - {layout.width}:
            if _layers(replace(layout, width=width)) != _layers(layout):
                raise InputError(
                    f"has {layout.width} columns and another file of its folder {width}, so their "
                    "tags would be read in two ways; name their column with --column",
                    source,
                    first,
                )
        if layout.ends_in_tags_with_scores:
            message = "each tag is followed by a probability, as in O/0.98; write the tags alone"
            raise InputError(message, source, first)
        if last and layout.ends_in_scores and layout.other_spans:
            raise InputError(
                f"the last column holds scores, and the columns {_listed(layout.other_spans)} span "
                "tags; name the hypothesis's with --column, or remove the scores",
                source,
                first,
            )
        typed = [n for n, own in layout.other_spans.items() if own.has_types and n != layout.token]
        if last and len(layout.scored) > 1:
            number = min(layout.scored)
            message = f"the last column has no span tags, so column {number} is scored as span too"
            self._log.warn(source, f"{message}; --column {number} scores it alone")
        elif last and typed and not last.has_types and not self._options.notation:
            spans = f"the spans are in column {_listed(typed)}"
            self._log.warn(
                source, f"the last column is scored, but {spans}; name one with --column"
            )

    def unscored(self) -> Unscored:
        grid, layout = self.grid, self.layout
        others = range((layout.token or 0) + 1, grid.width + 1 - layout.ends_in_scores)
        found = {*others, *layout.other_spans} - {*layout.scored, layout.token}
        columns = {n: grid.column(grid.counted_safely(n)) for n in sorted(found)}
        scored = [grid.column(grid.counted_safely(n)) for n in layout.scored]
        spans = frozenset(columns.keys() & layout.other_spans.keys()) if columns else frozenset()
        return Unscored(columns, spans, scored, self._written, grid.lines)

    def contents(self, numbers: Sequence[int], side: str = "") -> Tagged:
        grid, lists = self.grid, self.lists
        options = self._options
        layers: Layers = {}
        spare: Layers = {}
        for number in numbers:
            cells = grid.tags(self._options.column or grid.counted_safely(number))
            notation = self.layout.scored[number]
            about = (notation.layer,) if len(numbers) > 1 else ()
            column = Column(
                self._source,
                cells.codes,
                cells.values,
                grid.lines,
                self._written,
                self._log,
                side,
                about,
            )
            # Only the hypothesis is ranked.
            ranking = replace(options, ranked=False) if side == "reference" else options
            column = offers_in_cells(column, notation, ranking)
            own, as_plain = tag_layers(column, notation, self._options)
            layers |= {name: self._folded(layer) for name, layer in own.items()}
            if len(numbers) == 1:
                spare = {name: self._folded(layer) for name, layer in as_plain.items()}
        return Tagged(
            self._source,
            "columns",
            lists.sentences,
            layers,
            lists.text,
            self._log,
            inventory={"tokens": len(lists.text.tokens)},
            layout=self.layout.facts(numbers),
            as_plain_tags=spare,
            has_lists=lists.any,
            token_lines=grid.lines[lists.tokens],
            lacks_weights=self._options.weighted
            and not any(self.layout.scored[number].is_weighted for number in numbers),
        )

    def _folded(self, layer: Layer) -> Layer:
        if self.lists.any and layer.lattice:
            is_all = layer.lattice.runs is None
            layer = written_out(layer, self._written, self._source, "a file with n-best lists")
            if is_all and len(layer.alternatives):
                message = (
                    "beside n-best lists, each run of tags is one choice among its sets of spans, "
                    "so top and pruning go by the weights of those sets, and not token by token"
                )
                self._log.warn(self._source, message)
        spans = self.lists.moved(layer.spans[0], layer.sentence)
        return self.lists.fold(replace(layer, spans=(spans,)))


def _listed(columns: Iterable[int]) -> str:
    return ", ".join(map(str, columns))


def _layers(layout: Layout) -> list[tuple[str, bool]]:
    return [(own.layer, number == layout.width) for number, own in layout.scored.items()]
