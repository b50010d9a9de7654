"""Expands the distinct units of a stream into its three layers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import CERTAIN, Alternatives, Codes, Layer, LayerRules, Spans, Text
from roughevalkit.arrays import Ints, count, ints, number_rows, offsets, owners, ranges
from roughevalkit.formats.cohorts.joins import Cohorts
from roughevalkit.formats.cohorts.labels import labels
from roughevalkit.formats.cohorts.sentences import cut_sentences
from roughevalkit.formats.cohorts.survey import Survey, usual_indent
from roughevalkit.formats.cohorts.traces import Written
from roughevalkit.formats.cohorts.units import Reading, Stream
from roughevalkit.formats.nbest import Lists
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log

_LONG_SENTENCE = 200
"""A file with more units than this is hardly one sentence."""


def placed_units(
    source: str, format_name: str, stream: Stream, survey: Survey, log: Log
) -> tuple[Ints, Lists, Spans]:
    """The first unit of each entry and then their number, the sentences, and each unit's span."""
    distinct, unit, line = stream.distinct, stream.unit, stream.line
    is_end = np.array([one.ends_sentence for one in distinct])[unit]
    if survey.ending_gap:
        is_end |= stream.gaps()[1:] >= survey.ending_gap
    first, entries, weights = cut_sentences(line, is_end, stream.comments)
    _check_sentences(
        source, format_name, len(first) == 1 and len(unit) > _LONG_SENTENCE, survey, log
    )
    first = np.append(first, len(unit))
    written = Text.of(Codes.of(one.form for one in distinct).take(unit), first)
    lists = Lists(source, written, entries, weights, log)
    return first, lists, lists.moved(written.token_spans, owners(np.diff(first)))


def build(
    source: str, format_name: str, stream: Stream, survey: Survey, options: ReadOptions, log: Log
) -> Cohorts:
    distinct, unit, line = stream.distinct, stream.unit, stream.line
    first, lists, spans = placed_units(source, format_name, stream, survey, log)
    entry = owners(np.diff(first))

    numbers: dict[Reading, int] = {}
    offered = ints([numbers.setdefault(r, len(numbers)) for one in distinct for r in one.readings])
    readings = list(numbers)
    sizes = ints([len(one.readings) for one in distinct])
    reading = offered[ranges(offsets(sizes)[unit], sizes[unit])]
    # Until each layer names them, the labels are the numbers of the readings.
    items = lists.fold(_items(Codes(reading, []), sizes[unit], entry, spans, line))
    names = {name: Codes.of(texts) for name, texts in labels(readings, options).items()}
    layers = {
        name: replace(
            items,
            label=own.take(items.label.codes),
            rules=LayerRules(has_label_rows=name == "pos", rates="word"),
        )
        for name, own in names.items()
    }
    is_unknown = np.array([one.is_unknown for one in distinct])[unit]
    unknown = _in_every_entry(spans.take(is_unknown), entry[is_unknown], lists)
    log.each(
        "warning",
        source,
        "unit is unknown in only some entries of an n-best list, which are scored as having "
        "nothing there",
        line[is_unknown][~spans.take(is_unknown).touch(unknown)],
    )
    return Cohorts(
        source,
        format_name,
        lists.sentences,
        layers,
        lists.text,
        log,
        reversed_labels=_reversed(names, readings, options) if format_name == "cg3" else {},
        joins=survey.joins,
        written=Written.if_traced(stream, spans, usual_indent(survey.indents)),
        has_joins=any(len(parts) > 1 for parts in readings),
        layout=survey.layout(format_name),
        unseen=unknown,
        inventory=_inventory(
            ints([one.listed for one in distinct])[unit], sizes[unit], int(is_unknown.sum())
        ),
    )


def _check_sentences(
    source: str, format_name: str, is_one_long: bool, survey: Survey, log: Log
) -> None:
    """Campaigns resample sentences, so wrong ones give wrong intervals."""
    remedy = "tag the last unit of each sentence `sent`, or write `# sent_id = ...` before it"
    if is_one_long and not survey.has_ids:
        if format_name == "cg3" and not survey.has_sent_tags:
            remedy = "put an empty line after each sentence, as vislcg3 does at DELIMITERS"
        message = "is read as one long sentence, within which a campaign has nothing to resample"
        log.warn(source, f"{message}; {remedy}")
    elif survey.ending_gap == 1 and survey.gaps.are_everywhere:
        message = "has an empty line after nearly every cohort, so each is read as a sentence"
        log.warn(source, f"{message}; if they are not, {remedy}")


def _items(label: Codes, sizes: Ints, entry: Ints, spans: Spans, line: Ints) -> Layer:
    unit = owners(sizes)
    is_open = sizes[unit] > 1
    choice = owners(sizes[sizes > 1])
    return Layer(
        sentence=entry[unit],
        label=label,
        spans=(spans.take(unit),),
        line=line[unit],
        alternative=np.where(is_open, np.cumsum(is_open) - 1, CERTAIN),
        alternatives=Alternatives(choice, np.ones(len(choice))),
    )


def _reversed(
    names: Mapping[str, Codes], readings: Sequence[Reading], options: ReadOptions
) -> dict[str, list[str]]:
    """By layer, the text of each label code with its sub-readings bottom up."""
    joins = [number for number, parts in enumerate(readings) if len(parts) > 1]
    spelled = {name: list(column.values) for name, column in names.items()}
    for name, texts in labels([readings[n][::-1] for n in joins], options).items():
        for code, text in zip(names[name].codes[joins].tolist(), texts, strict=True):
            spelled[name][code] = text
    return spelled


def _in_every_entry(spans: Spans, entry: Ints, lists: Lists) -> Spans:
    """A unit of an n-best list is unknown only if no entry knows it."""
    same, first = number_rows(*spans.columns())
    entries = count(lists.sentence, 0)[lists.sentence[entry[first]]]
    return spans.take(first[count(same, 0) == entries])


def _inventory(listed: Ints, offered: Ints, unknown: int) -> dict[str, int]:
    inventory = {
        "units": len(listed),
        "readings": int(listed.sum()),
        "ambiguous_units": int((np.maximum(listed, offered) > 1).sum()),
        "unknown_units": unknown,
    }
    if bare := int((listed == 0).sum()):
        inventory["empty_units"] = bare
    return inventory
