"""The work on one stretch: the annotators' files of one name, or a portion of each."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import cast

import numpy as np

from roughevalkit.agreement.alignment import are_alike
from roughevalkit.agreement.annotators import Batch, Names, Team, annotators_of, with_layers_named
from roughevalkit.agreement.disputes import Bundle, LayerDisputes, Leads
from roughevalkit.agreement.findings import Findings, Rates, settle_rates
from roughevalkit.agreement.gathering import Gathered, gather
from roughevalkit.agreement.namesakes import Namesakes
from roughevalkit.agreement.packed import Kept, Packed
from roughevalkit.agreement.precedence import Precedence, Words
from roughevalkit.agreement.streamed.lone_documents import LoneDocuments
from roughevalkit.annotations import Contents, Side, Text
from roughevalkit.errors import InputError, OptionError, RoughEvalError
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.registry import format_named, ruling_format
from roughevalkit.inputs.pairing import Pair
from roughevalkit.problems import Log

HEFT = 2
"""For `Job`. Both readings of the files must cut them alike."""


class AllAtOnce(RoughEvalError):
    """All files must be in memory together. It is never shown to a user."""


@dataclass(frozen=True, eq=False)
class Stretch:
    """What is needed to find a stretch's disputes again."""

    start: int | None
    """For a portion, the sentences of the first file that come before it."""
    leads: Mapping[str, Leads]
    ids: Kept[Sequence[str]]
    """Of a portion's sentences."""


@dataclass(frozen=True, eq=False)
class Report:
    """On one stretch, or on all the portions of some files."""

    names: Names
    layer_naming: Hashable
    """What `Format.name_layers` goes by."""
    lone: LoneDocuments
    findings: Findings | None = None
    """None where the portions differ in their words, until the order of the files is known."""
    log: Log = field(default_factory=Log)
    stretches: Sequence[Stretch] = ()
    order: Sequence[int] | None = None
    """Of all portions together, the `Precedence` of the files."""
    traits: object = None
    """Of a portion: what must be the same in all."""
    pairings: frozenset[tuple[int, int, bool]] = frozenset()
    """Of a portion: two files that differ, and whether their tokens pair by position."""
    words: Sequence[Words] = ()
    """Of a portion, while the order of the files is not known."""


@dataclass(frozen=True, eq=False)
class Work:
    team: Team
    wanted: Sequence[str]
    level: str
    has_several_pairs: bool
    rates: Rates = field(default_factory=dict)
    orders: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """By the name of files that are read in portions, their `Precedence`."""

    def report(self, pair: Pair) -> Report:
        start = _start(pair)
        if start is None and not self.has_several_pairs:
            # Nothing is gained, and disputes need no second reading if the files are held.
            raise AllAtOnce
        group = self.team.read(pair)
        lone = LoneDocuments.of(group, len(self.team.names) if self.has_several_pairs else 0)
        report, batch = Report(Names.of(group), _layer_naming(group), lone), self._batch(group)
        order = None
        if start is not None:
            report = replace(report, traits=_traits(batch), pairings=_pairings(batch.files))
            if not (order := self.orders.get(pair.name)):
                words = Words.of_each(batch.files)
                report = replace(report, words=words)
                if not all(map(words[0].are_like, words)):
                    return report
                order = Precedence().add(words).order()
        try:
            return self._compared(report, batch, start, order)
        except (InputError, OptionError):
            if self.has_several_pairs:
                # Another file may have an error that comes first, or take some of these documents.
                raise AllAtOnce from None
            raise

    def _batch(self, group: Namesakes) -> Batch:
        (group,) = with_layers_named([group])
        files = self.team.parts(group, self.team.go_by_given_names(Names.of(group)))
        return Batch(group.name, files, files)

    def _compared(
        self, report: Report, batch: Batch, start: int | None, order: Sequence[int] | None
    ) -> Report:
        names = sorted(batch.names()) if self.has_several_pairs else annotators_of([batch])
        gathered = self._gathered(batch, self.wanted, report.log, order)
        if start is not None and gathered.has_gaps:
            raise NotInPortions
        findings = Findings.of(batch, gathered, self.level, Packed)
        leads = {name: LayerDisputes(own, names).leads for name, own in gathered.panels.items()}
        first = next((own[0] for own in gathered.panels.values()), None)
        ids = first.meeting.sentences.ids if first and start is not None else ()
        stretch = Stretch(start, leads, Packed(list(filter(None, ids))))
        return replace(report, findings=findings, stretches=[stretch])

    def _gathered(
        self, batch: Batch, layers: Sequence[str], log: Log, order: Sequence[int] | None
    ) -> Gathered:
        gathered = gather([batch], sorted(batch.names()), layers, self.team.options, log, order)
        settle_rates(gathered, self.rates)
        return gathered

    def disputes(
        self, quotas: Mapping[int | None, Mapping[str, int]], repeated: Collection[str], pair: Pair
    ) -> list[Bundle]:
        """`quotas` go by the `start` of a stretch and by layer."""
        start = _start(pair)
        if start is not None and None in quotas:
            raise NotInPortions
        if start not in quotas:
            return []
        batch, own = self._batch(self.team.read(pair)), quotas[start]
        order = None if start is None else self.orders[pair.name]
        names, known = sorted(batch.names()), None if start is None else repeated
        return [
            bundle
            for layer, panels in self._gathered(batch, list(own), Log(), order).panels.items()
            for bundle in LayerDisputes(panels, names, known).bundles(own[layer], Packed)
        ]


def _start(pair: Pair) -> int | None:
    first = pair.refs[0]
    return first.files[0].sentences.earlier if isinstance(first, Side) else None


def _layer_naming(group: Namesakes) -> Hashable:
    files = group.files.values()
    projects = {frozenset(x.controls.values()) for x in files if isinstance(x, Documents)}
    return ruling_format(file.format for file in files).family, frozenset(filter(None, projects))


def _traits(batch: Batch) -> object:
    layers = [[(name, own.rules) for name, own in x.layers.items()] for x in batch.files]
    return batch.names(), [(x.annotator, x.needs_label) for x in batch.files], layers


def _pairings(files: Sequence[Contents]) -> frozenset[tuple[int, int, bool]]:
    """Any two files are aligned, by position if all their sentences have the same lengths."""
    found = set()
    texts = enumerate(cast("Text", file.text) for file in files)
    may_go_by_position = format_named(files[0].format).pairs_by_position
    for (a, one), (b, other) in combinations(texts, 2) if may_go_by_position else ():
        if not np.array_equal(one.first_tokens, other.first_tokens):
            found.add((a, b, False))
        elif not np.array_equal(one.token_bounds, other.token_bounds) or not one.spells(other):
            if not are_alike(one, other):
                # In the whole files, most tokens may agree all the same.
                raise NotInPortions
            found.add((a, b, True))
    return frozenset(found)


def add_portions(portions: Iterator[Report]) -> Report:
    precedence, log, reports = Precedence(), Log(), list[Report]()
    pairings: set[tuple[int, int, bool]] = set()
    for own in portions:
        if own.words:
            precedence.add(own.words)
        log.go_on_with(own.log)
        reports.append(replace(own, words=(), log=log))
        pairings |= own.pairings
        first = reports[0]
        is_mixed = any((a, b, not way) in pairings for a, b, way in own.pairings)
        if is_mixed or (own.traits, own.layer_naming) != (first.traits, first.layer_naming):
            raise NotInPortions
    found = [own.findings for own in reports if own.findings]
    if any(own.offered != found[0].offered for own in found):
        raise NotInPortions
    return replace(
        reports[0],
        lone=LoneDocuments.joined([own.lone for own in reports]),
        findings=Findings.of_portions(found) if len(found) == len(reports) else None,
        stretches=[stretch for own in reports for stretch in own.stretches],
        order=precedence.order(),
    )
