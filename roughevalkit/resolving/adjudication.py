"""Finds the dispute of each decision, and checks that it is still the one that was decided."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import cast

import numpy as np

from roughevalkit.agreement.annotators import Batch, annotators_of
from roughevalkit.agreement.figures import Dispute, letters
from roughevalkit.agreement.gathering import gather
from roughevalkit.agreement.regions import disputes_with_items
from roughevalkit.annotations.codes import nfc
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import Ints, filled, ints, joined, marked, owners
from roughevalkit.errors import InputError
from roughevalkit.formats.registry import format_named
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote
from roughevalkit.resolving.decisions import Decision, Decisions, Listed, letters_named
from roughevalkit.resolving.overrides import Override

_AGAIN = "give the inputs and options that `agree` had, or else run it again"


def adjudicate(
    decisions: Decisions, batches: Sequence[Batch], options: Options, log: Log
) -> dict[str, Override]:
    """By layer, what the decisions put in place of the vote."""
    source, own_log = decisions.source, Log(keep_all=True)
    disputes = {own[0].id: own for own in _disputes(decisions, batches, options)}
    unwritten = format_named(batches[0].read[0].format).optional_layers
    taken: dict[str, tuple[set[int], int]] = {}
    for decision in decisions.rows:
        if decision.id not in disputes:
            message = f"these inputs have no such dispute; {_AGAIN}"
            own_log.error(source, message, decision.line, f"id {quote(decision.id)}")
            continue
        if (layer := disputes[decision.id][0].layer) in unwritten:
            message = (
                f"resolve makes no picks in {layer}; leave this row blank, and edit the output"
            )
            own_log.error(source, message, decision.line, f"id {quote(decision.id)}")
            continue
        named = _readings_named(decision, disputes[decision.id][0], source, own_log)
        earlier, line = taken.setdefault(decision.id, (named, decision.line))
        if named != earlier:
            message = f"is decided in another way on line {line}; keep one of the rows"
            own_log.error(source, message, decision.line, f"id {quote(decision.id)}")
    _stop_on_errors(own_log)
    log.absorb(own_log)
    by_layer: dict[str, list[Override]] = {}
    for name, (named, _) in taken.items():
        dispute, readings = disputes[name]
        by_layer.setdefault(dispute.layer, []).append(_override(readings, named))
    return {layer: Override.concat(own) for layer, own in by_layer.items()}


def _stop_on_errors(log: Log) -> None:
    """The other lines are named too, since `validate` does not read such a file."""
    if errors := [problem for problem in log.problems() if problem.severity == "error"]:
        lines = ", ".join(str(problem.line) for problem in errors[1:11]) + ", ..." * (
            len(errors) > 11
        )
        more = f" ({len(errors) - 1} more, on line {lines})" if lines else ""
        raise InputError(errors[0].message + more, errors[0].source, errors[0].line)


def _disputes(
    decisions: Decisions, batches: Sequence[Batch], options: Options
) -> Iterator[tuple[Dispute, list[Ints]]]:
    """As `agree` finds them, with the serial numbers of each reading's items."""
    if not decisions.rows:
        return
    names, layers = annotators_of(batches), {decision.layer for decision in decisions.rows}
    wanted = [] if "" in layers else sorted(layers)
    for panels in gather(batches, names, wanted, options, Log()).panels.values():
        for panel in panels:
            serials = cast("Ints", panel.items.serial)
            for dispute, readings in disputes_with_items(panel, names):
                yield dispute, [serials[items] for items in readings]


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
