"""Finds the dispute of each decision, and checks that it is still the one that was decided."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from roughevalkit.agreement.annotators import annotators_of
from roughevalkit.agreement.figures import Dispute, letters
from roughevalkit.agreement.gathering import gather
from roughevalkit.agreement.regions import disputes_with_items
from roughevalkit.annotations import Contents, Text
from roughevalkit.annotations.codes import nfc
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, filled, ints, joined, marked, owners
from roughevalkit.errors import InputError
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.registry import format_named
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.resolving.decisions import Decision, Decisions, Listed, letters_named
from roughevalkit.resolving.overrides import Override
from roughevalkit.resolving.pieces import Piece

_AGAIN = "give the inputs and options that `agree` had, or else run it again"


def adjudicate(
    decisions: Decisions, piece: Piece, options: Options, whole: WholeFile
) -> tuple[dict[str, Override], dict[str, Dispute]]:
    """By layer, what the decisions put in place of a piece's vote. And their disputes, by id.

    A faulty decision is passed over, since `check_decisions` names all of them at the end.
    """
    found = _disputes(decisions, piece, replace(options, alt_weights=()), whole)
    here = {own[0].id: own for own in found if own[0].id in decisions.by_id}
    unwritten = format_named(piece.batches[0].read[0].format).optional_layers
    # A layer that follows from others is voted on everywhere if it has a decision anywhere.
    by_layer: dict[str, list[Override]] = {name: [] for name in decisions.layers if name}
    for decision in sorted((decisions.by_id[name][0] for name in here), key=lambda own: own.line):
        dispute, readings = here[decision.id]
        if not piece.is_everything and dispute.layer not in by_layer:
            written = format_named(piece.batches[0].read[0].format).written_layers
            if written and dispute.layer not in written:
                raise NotInPortions
        if named := _readings_named(decision, dispute, decisions.source, Log()):
            by_layer.setdefault(dispute.layer, []).append(_override(readings, named))
    overrides = {name: Override.concat(x) for name, x in by_layer.items() if name not in unwritten}
    return overrides, {name: dispute for name, (dispute, _) in here.items()}


def check_decisions(
    decisions: Decisions, disputes: Mapping[str, Dispute], own_format: str, log: Log
) -> None:
    """`disputes` are those that all the pieces have."""
    source, own_log = decisions.source, Log(keep_all=True)
    taken: dict[str, tuple[set[int], int]] = {}
    for decision in decisions.rows:
        if decision.id not in disputes:
            message = f"these inputs have no such dispute; {_AGAIN}"
            own_log.error(source, message, decision.line, f"id {quote(decision.id)}")
            continue
        if (layer := disputes[decision.id].layer) in format_named(own_format).optional_layers:
            message = (
                f"resolve makes no picks in {layer}; leave this row blank, and edit the output"
            )
            own_log.error(source, message, decision.line, f"id {quote(decision.id)}")
            continue
        named = _readings_named(decision, disputes[decision.id], source, own_log)
        earlier, line = taken.setdefault(decision.id, (named, decision.line))
        if named != earlier:
            message = f"is decided in another way on line {line}; keep one of the rows"
            own_log.error(source, message, decision.line, f"id {quote(decision.id)}")
    _stop_on_errors(own_log)
    log.absorb(decisions.log)
    log.absorb(own_log)


def _stop_on_errors(log: Log) -> None:
    """The other lines are named too, since `validate` does not read such a file."""
    if errors := [problem for problem in log.problems() if problem.severity == "error"]:
        lines = ", ".join(str(problem.line) for problem in errors[1:11]) + ", ..." * (
            len(errors) > 11
        )
        more = f" ({len(errors) - 1} more, on line {lines})" if lines else ""
        raise InputError(errors[0].message + more, errors[0].source, errors[0].line)


def _disputes(
    decisions: Decisions, piece: Piece, options: Options, whole: WholeFile
) -> Iterator[tuple[Dispute, list[Ints]]]:
    """As `agree` finds them, with the serial numbers of each reading's items."""
    if not decisions.rows:
        return
    if piece.portion:
        _check_ids_hold(piece.batches[0].files, whole)
    names = sorted(piece.annotators) if len(piece.annotators) > 1 else annotators_of(piece.batches)
    wanted = [] if "" in decisions.layers else decisions.layers
    for panels in gather(piece.batches, names, wanted, options, Log()).panels.values():
        for panel in panels:
            serials = cast("Ints", panel.items.serial)
            for dispute, readings in disputes_with_items(panel, names):
                yield dispute, [serials[items] for items in readings]


def _check_ids_hold(files: Sequence[Contents], whole: WholeFile) -> None:
    """A dispute's id depends on whose words it is put in, and on whether its sentence's id recurs.

    Only the whole files can tell those, unless all have the same words and no id recurs.
    """

    def words(file: Contents) -> object:
        text = cast("Text", file.text)
        return text.tokens.texts(), text.first_tokens.tolist(), file.inventory

    if any(words(file) != words(files[0]) for file in files[1:]):
        raise NotInPortions
    whole.claim_ids({("dispute", name) for file in files for name in file.sentences.ids if name})


def _readings_named(decision: Decision, dispute: Dispute, source: str, log: Log) -> set[int]:
    now = [Listed(nfc(own.text), "; ".join(own.voters)) for own in dispute.readings]
    listed: Mapping[str, Listed] = decision.alternatives or dict(zip(letters(), now, strict=False))
    if not decision.alternatives:
        message = "row lists no alternatives, so it cannot be checked that they are still the same"
        log.warn(source, message, decision.line)
    place = dict(zip(letters(), range(len(now)), strict=False))
    found = {letter: _find(own, now, place.get(letter)) for letter, own in listed.items()}
    if len(set(found.values()) - {None}) < len(now):
        message = "dispute has gained an alternative since it was decided; the decision stands"
        log.warn(source, message, decision.line)
    named = set()
    for letter in sorted(letters_named(decision, listed, source, log)):
        if (reading := found[letter]) is None:
            message = f"is no longer an alternative of this dispute; {_AGAIN}"
            log.error(source, message, decision.line, quote(listed[letter].text))
        else:
            named.add(reading)
    return named


def _find(listed: Listed, now: Sequence[Listed], place: int | None) -> int | None:
    """Letters follow the votes, which may have changed, so an alternative is found by its text."""
    same = [n for n, own in enumerate(now) if own.text.split() == listed.text.split()]
    if len(same) == 1:
        return same[0]
    # Two may read alike, and a legacy encoding mangles all but ASCII. The voters then tell.
    if place is not None and (same or _is_mangled(listed.text)):
        own = now[place]
        is_same = _ascii(own.text) == _ascii(listed.text)
        return place if is_same and _ascii(own.voters) == _ascii(listed.voters) else None
    return None


def _is_mangled(text: str) -> bool:
    return "?" in text or not text.isascii()


def _ascii(text: str) -> str:
    return re.sub(r"[^!->@-~]", "", text)


def _override(readings: Sequence[Ints], named: set[int]) -> Override:
    """What stays acceptable weighs the same, whatever its votes."""
    items, size = joined(list(readings)), len(readings)
    alternative = owners(ints(list(map(len, readings))))
    choice = ItemChoices(
        filled(0, 0), items, alternative, filled(size, 0), np.ones(size), np.arange(size)
    )
    return Override(items, choice, marked(size, ints(sorted(named))))
