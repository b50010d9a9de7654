"""Measures the agreement of annotators: from files that have been read, or from their findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from roughevalkit.agreement.annotators import Batch, annotators_among, annotators_of
from roughevalkit.agreement.disputes import Disputes, HeldDisputes
from roughevalkit.agreement.findings import Findings, common_rates, settle_rates
from roughevalkit.agreement.gathering import gather
from roughevalkit.agreement.lookalikes import warn_of_equal_numbers, warn_of_parting_columns
from roughevalkit.agreement.packed import as_it_is
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.agreement.summary import layer_agreements
from roughevalkit.errors import InputError, OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.inputs_read import add_up_inputs
from roughevalkit.scoring.summary import unused_map_warnings


def measure_agreement(
    batches: Sequence[Batch],
    wanted: Sequence[str],
    options: Options,
    settings: AgreementSettings,
    signature: str,
    log: Log,
) -> AgreementResult:
    """For files that are all in memory. The result holds on to them, for their disputes."""
    annotators_of(batches)
    names = [sorted(batch.names()) for batch in batches]
    gathered = [
        gather([x], own, wanted, options, log) for x, own in zip(batches, names, strict=True)
    ]
    rates, found = common_rates(own.panels for own in gathered), []
    for batch, own in zip(batches, gathered, strict=True):
        settle_rates(own, rates)
        found.append(Findings.of(batch, own, settings.level, as_it_is))
    disputes = HeldDisputes([(x.panels, own) for x, own in zip(gathered, names, strict=True)])
    return conclude(found, disputes, wanted, settings, signature, log)


def conclude(
    found: Sequence[Findings],
    disputes: Disputes,
    wanted: Sequence[str],
    settings: AgreementSettings,
    signature: str,
    log: Log,
) -> AgreementResult:
    """From the findings of each batch."""
    source = found[0].inputs[0].source
    names = annotators_among((own.annotators for own in found), source)
    if not any(own.shared for own in found):
        raise InputError(
            "no document or sentence was seen by two annotators, so there is nothing to compare; "
            "check that their files have the same names, ids or texts",
            source,
        )
    if unknown := [name for name in wanted if all(name not in own.layers for own in found)]:
        offered = listing(dict.fromkeys(name for own in found for name in own.offered), 20)
        raise OptionError(f"no layer {listing(unknown)} to compare; there are {offered or 'none'}")
    _warn_of_doubts(found, settings, source, log)
    documents, seen = sum(own.documents for own in found), Counter[str]()
    for own in found:
        seen.update(dict(zip(own.annotators, own.seen.tolist(), strict=True)))
    unused = frozenset.intersection(*(x for own in found for x in own.unused_entries))
    return AgreementResult(
        signature=signature,
        settings=settings,
        warnings=(*log.warnings(wanted), *unused_map_warnings(unused)),
        inputs=tuple(add_up_inputs((own.inputs for own in found), documents)),
        annotators=tuple(names),
        documents=documents,
        coverage={name: seen[name] / documents for name in names},
        layers=layer_agreements(found, names, settings),
        _disputes=disputes,
    )


def _warn_of_doubts(
    found: Sequence[Findings], settings: AgreementSettings, source: str, log: Log
) -> None:
    parts = [(name, x) for own in found for name, layer in own.layers.items() for x in layer]
    if settings.level != "nominal" and not any(part.seems_to_rate for _, part in parts):
        log.warn(source, f"--level {settings.level} is for alpha, which no layer here has")
    warn_of_parting_columns({x for _, part in parts for x in part.parting_columns}, source, log)
    rated: dict[str, set[str]] = {}
    for name, part in parts:
        rated.setdefault(name, set()).update(part.rated_labels)
    warn_of_equal_numbers(rated, source, log)
