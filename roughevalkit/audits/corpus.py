"""The items of one layer, in all the files of a corpus, as objects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from roughevalkit.annotations import Codes, Contents, Layer, Spans, Text
from roughevalkit.annotations.context import Context
from roughevalkit.annotations.layer import GAPS, all_certain, stack
from roughevalkit.annotations.places import Places
from roughevalkit.arrays import Ints, changes, ints, joined, offsets
from roughevalkit.audits.figures import Objects
from roughevalkit.audits.result import NO_LABEL, Place
from roughevalkit.audits.unmarked import lie_inside, occurrences
from roughevalkit.errors import OptionError
from roughevalkit.explanations.passages import Passage
from roughevalkit.files.source import is_ann, partner_name
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.gaps import fragments_of
from roughevalkit.problems import Log, listing

_MOST_LISTED = 100


@dataclass(frozen=True, eq=False)
class _Part:
    """A file, or one annotator's work in it."""

    file: Contents
    context: Context
    places: Places
    rows: Layer
    """The objects."""


def objects_of(
    files: Sequence[Contents], name: str, given: Sequence[str] | None, fold: bool, log: Log
) -> Objects:
    parts = []
    for file in (file for file in files if name in file.layers):
        places = Places.of(file.layers[name])
        parts.append(
            _Part(file, Context(file, name, fold), places, places.layer.keep(~places.is_open))
        )
    given = _checked(given, name, [part.context for part in parts])
    # Many documents have no relation, and lose nothing by that.
    if not parts[0].rows.rules.has_dependent or not isinstance(parts[0].file, Documents):
        lacking = [file for file in files if name not in file.layers]
        _warn_of(lacking, f"has no layer {name!r}, so it has no part in that audit", log)
    for attribute in given:
        lacking = [
            part.file for part in parts if len(part.rows) and not part.context.has(attribute)
        ]
        _warn_of(lacking, f"has no {attribute!r}, so that value is missing in it", log)
    items = sum(len(part.rows) for part in parts)
    if all(map(_holds_spans, parts)):
        parts = list(_with_unmarked(parts))
    label = Codes.concat([part.rows.label for part in parts])
    return Objects(
        {x: Codes.concat([part.context.values(x, part.rows) for part in parts]) for x in given},
        label,
        partial(_places, parts),
        unmarked=len(label) - items,
        open_choices=sum(part.places.choices for part in parts),
        open_places=sum(int(part.places.is_open.sum()) for part in parts),
    )


def _warn_of(files: Sequence[Contents], message: str, log: Log) -> None:
    """One warning for all the files, since a folder may hold thousands."""
    if sources := list(dict.fromkeys(file.source for file in files)):
        others = f" (other such files: {len(sources) - 1})" * (len(sources) > 1)
        log.warn(sources[0], message + others)


def _checked(given: Sequence[str] | None, layer: str, contexts: Sequence[Context]) -> list[str]:
    """Names are taken in any case, as a table's columns are."""
    offered = list(dict.fromkeys(name for context in contexts for name in context.names()))
    there = f"the items of {layer!r} have {listing(offered, _MOST_LISTED)}"
    if given is None:
        columns = [name for context in contexts for name in context.columns()]
        if "words" not in offered and not columns:
            raise OptionError(
                "given is needed, since the table has no words or other columns: "
                f"`sentence` compares the ratings of one item; {there}"
            )
        return ["words"] if "words" in offered else list(dict.fromkeys(columns))
    names = [name if name in offered else name.lower() for name in given]
    if unknown := [name for name in names if not any(own.has(name) for own in contexts)]:
        if layer in unknown:
            raise OptionError(f"given is to predict {layer!r}, so it cannot hold it; {there}")
        raise OptionError(f"unknown attribute {listing(unknown)}; {there}")
    return list(dict.fromkeys(names))


def _holds_spans(part: _Part) -> bool:
    rules = part.rows.rules
    return not (part.file.text is None or rules.rates or rules.has_dependent or rules.by_word)


def _with_unmarked(parts: Sequence[_Part]) -> Iterator[_Part]:
    """The parts are searched as one text, since a name may be marked in another file only."""
    forms, runs, wanted, starts, run = [], [], [], [0], 0
    for part in parts:
        words = part.context.words
        assert words is not None
        first, after, is_whole = part.context.covered(part.rows.spans[0])
        for gaps in part.rows.attributes.values():
            is_whole &= gaps.equals("")
        forms.append(part.context.spelling(words.form))
        runs.append(words.run + run)
        wanted.append(Spans(first[is_whole] + starts[-1], after[is_whole] + starts[-1]))
        starts.append(starts[-1] + len(words.form))
        run += len(part.file.sentences)
    found = occurrences(Codes.concat(forms).codes, joined(runs), Spans.concat(wanted))
    phrases = {x for part in parts for x in part.context.values("words", part.rows).used()}
    cuts = pairwise(np.searchsorted(found.start, starts).tolist())
    for part, start, cut in zip(parts, starts, cuts, strict=False):
        own = found.take(slice(*cut))
        unmarked = _unmarked(part, own.start - start, own.end - start)
        # The same words may be spaced in another way, and are then another phrase.
        unmarked = unmarked.keep(part.context.values("words", unmarked).where(phrases.__contains__))
        yield replace(part, rows=stack([part.rows, unmarked]))


def _unmarked(part: _Part, first: Ints, after: Ints) -> Layer:
    """Those of some stretches of words that no span contains, not even an open one."""
    file, words = part.file, part.context.words
    assert words is not None
    spans = Spans(words.spans.start[first], words.spans.end[after - 1])
    is_free = ~lie_inside(spans, _fragments(file, part.places.layer))
    if file.seen is not None:
        is_free &= file.seen[words.run[first]]
    spans, size = spans.take(is_free), int(is_free.sum())
    return Layer(
        words.run[first[is_free]],
        Codes.constant(NO_LABEL, size),
        (spans,),
        file.lines_at(spans.start),
        all_certain(size),
        attributes=dict.fromkeys(part.rows.attributes, Codes.constant("", size)),
        rules=part.rows.rules,
    )


def _fragments(file: Contents, layer: Layer) -> Spans:
    """What the spans cover. One in several fragments does not cover its gaps."""
    spans, gaps = layer.spans[0], layer.attributes.get(GAPS[0])
    if gaps is None or file.text is None:
        return spans
    is_whole = gaps.equals("")
    pieces = [
        piece
        for row in np.flatnonzero(~is_whole).tolist()
        for piece in fragments_of(
            file.text.string, int(spans.start[row]), int(spans.end[row]), gaps[row]
        )
    ]
    return Spans.concat([spans.take(is_whole), Spans(*ints(pieces).reshape(-1, 2).T)])


def _places(parts: Sequence[_Part], objects: Ints) -> list[Place]:
    """`objects` are in order."""
    starts = offsets(ints([len(part.rows) for part in parts]))
    cuts = pairwise(np.searchsorted(objects, starts).tolist())
    return [
        place
        for part, start, (low, high) in zip(parts, starts.tolist(), cuts, strict=False)
        if high > low
        for place in _places_in(part, part.rows.take(objects[low:high] - start))
    ]


def _places_in(part: _Part, rows: Layer) -> Iterator[Place]:
    file, text = part.file, part.file.text
    names = map(file.sentences.name, rows.sentence.tolist())
    places = [(*own, name) for own, name in zip(_lines(file, rows), names, strict=True)]
    if text is None or not any(token.strip() for token in text.tokens.values):
        yield from (Place(*where, file.annotator) for where in places)
        return
    spans, words = rows.spans[0], part.context.words
    if words and rows.rules.by_word:
        # The passage has the words that were compared: "de le", where the text has "du".
        # Each counts as one character, so that positions are the numbers of the words.
        first = np.append(np.flatnonzero(changes(words.run)), len(words.run))
        text = Text(words.form, Codes.constant("_", len(words.form)), first)
    extents = zip(spans.start.tolist(), spans.end.tolist(), strict=True)
    for where, passage, extent in zip(
        places, Passage.around_each(text, spans), extents, strict=True
    ):
        marked = (-1, -1) if rows.rules.rates == "document" else passage.find(*extent)
        yield Place(*where, file.annotator, passage.text, *marked)


def _lines(file: Contents, rows: Layer) -> Iterator[tuple[str, int]]:
    """Each row's file and line. What standoff annotations leave unmarked stands in their text."""
    for row, line in enumerate(rows.line.tolist()):
        if isinstance(file, Documents) and is_ann(file.source) and rows.label[row] == NO_LABEL:
            (document,), span = file.passages.offsets(rows.spans[0].take(ints([row])))
            before = file.passages.written[document].count("\n", 0, span.start[0])
            yield partner_name(file.source) or file.source, before + 1
        else:
            yield file.source, line
