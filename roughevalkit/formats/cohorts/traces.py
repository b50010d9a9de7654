"""Reads the trace of a Constraint Grammar: the removed readings, and the rule that removed each."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from roughevalkit.annotations import Codes, Contents, Spans
from roughevalkit.annotations.layer import all_certain
from roughevalkit.arrays import filled, ints
from roughevalkit.formats.cohorts.labels import labels
from roughevalkit.formats.cohorts.tags import Traced
from roughevalkit.formats.cohorts.units import Reading, Stream
from roughevalkit.formats.trace import Removal, Trace
from roughevalkit.options import ReadOptions

NO_RULE = "(no rule named)"
_SIGN_OF_TRACE = re.compile(r"^[\s\0]*+;|¬|[A-Z]{3}[:(]")
_REMOVED_COHORT = re.compile(r'\0*; ?"<')
_REMOVES = ("REMOVE:", "SELECT:", "IFF:")
_REWRITES = re.compile(r"(?:SUBSTITUTE|REPLACE|MAP|UNMAP|ADD|(?:ADD|SPLIT|MERGE)COHORT[^:]*):")


@dataclass(frozen=True, eq=False)
class Written:
    """A file's units as it writes them."""

    stream: Stream
    spans: Spans
    indent: str

    @classmethod
    def if_traced(cls, stream: Stream, spans: Spans, indent: str) -> Written | None:
        is_traced = any(map(_SIGN_OF_TRACE.search, stream.pieces.values))
        return cls(stream, spans, indent) if is_traced else None

    def readings(self, is_cg: bool) -> list[list[Traced]]:
        """By unit. One that is written as an earlier one shares its list."""
        # The readers' surveys import this module.
        from roughevalkit.formats.cohorts import apertium_unit, cg3

        pieces, extent = self.stream.pieces.texts(), self.stream.extent
        edges = zip(extent.start.tolist(), extent.end.tolist(), strict=True)
        units = [tuple(pieces[start:end]) for start, end in edges]
        parsed = {
            own: list(
                cg3.traced_readings(own, self.indent)
                if is_cg
                else apertium_unit.traced_readings(own[0])
            )
            for own in set(units)
        }
        return [parsed[own] for own in units]


def read_trace(
    written: Written | None, file: Contents, layer: str, options: ReadOptions, any_order: bool
) -> Trace:
    """With `any_order`, the parts of a join are offered both ways round.

    The kept readings, from which the order of a file is told, may have no join at all.
    """
    spans = Spans.nowhere(0) if file.text is None else file.text.token_spans
    units: list[list[Traced]] = []
    if written:
        spans, units = written.spans, written.readings(file.format == "cg3")
    unit_of, removal_of, rewritten = [], [], []
    removals: list[Removal] = []
    readings: list[Reading] = []
    for number, unit in enumerate(units):
        if any(_REWRITES.match(tag) for own in unit for part in own.tags for tag in part):
            rewritten.append(number)
        for tags, removed in unit:
            if removed is not None:
                own = [
                    *removed.readings,
                    *(x[::-1] for x in removed.readings if any_order and x[1:]),
                ]
                readings += own
                removal_of += [len(removals)] * len(own)
                removals.append(_removal(tags))
                unit_of.append(number)
    places, removal, nothing = spans.take(ints(unit_of)), ints(removal_of), filled(len(readings), 0)
    items = replace(
        file.layers[layer].emptied().as_read(),
        sentence=nothing,
        label=Codes.of(labels(readings, options)[layer]),
        spans=(places.take(removal),),
        line=nothing,
        alternative=all_certain(len(readings)),
    )
    gone = 0
    if written and file.format == "cg3":
        gone = int(written.stream.pieces.where(_is_removed_cohort).sum())
    return Trace(removals, places, items, removal, spans, spans.take(ints(rewritten)), gone)


def _is_removed_cohort(line: str) -> bool:
    return bool(_REMOVED_COHORT.match(line))


def _removal(tags_by_part: list[list[str]]) -> Removal:
    """SELECT and IFF mark the readings that they keep too, so only the last tag has removed."""
    parts = [[tag for tag in tags if tag.startswith(_REMOVES)] for tags in tags_by_part]
    last = [tags[-1] for tags in parts if tags]
    # Each part has a trace of its own. No reading outlives a REMOVE, whichever part has it.
    rule = ([tag for tag in last if tag.startswith("REMOVE:")] or last or [NO_RULE])[-1]
    return Removal(rule, frozenset(tag for tags in parts for tag in tags) - {rule})
