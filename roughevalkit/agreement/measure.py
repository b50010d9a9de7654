"""Measures the agreement of annotators whose files have been read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from roughevalkit.agreement.annotators import Batch, annotators_of
from roughevalkit.agreement.chance.numeric import NUMERIC_LEVELS
from roughevalkit.agreement.disputes import Disputes
from roughevalkit.agreement.gathering import gather
from roughevalkit.agreement.lookalikes import warn_of_equal_numbers, warn_of_parting_columns
from roughevalkit.agreement.panel import Panel
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.agreement.summary import layer_agreement
from roughevalkit.errors import InputError, OptionError
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.scoring.inputs_read import InputRead, add_up_inputs
from roughevalkit.scoring.summary import unused_map_warnings


def measure_agreement(
    batches: Sequence[Batch],
    wanted: Sequence[str],
    options: Options,
    settings: AgreementSettings,
    signature: str,
    log: Log,
) -> AgreementResult:
    names = annotators_of(batches)
    gathered = gather(batches, names, wanted, options, log)
    panels, documents = gathered.panels, gathered.documents
    files = [file for batch in batches for file in batch.read]
    source = files[0].folder or files[0].source
    if not gathered.shared:
        raise InputError(
            "no document or sentence was seen by two annotators, so there is nothing to compare; "
            "check that their files have the same names, ids or texts",
            source,
        )
    if unknown := [name for name in wanted if name not in panels]:
        offered = listing(gathered.offered, 20) or "none"
        raise OptionError(f"no layer {listing(unknown)} to compare; there are {offered}")
    _warn_of_unused_settings(panels, settings, source, log)
    warn_of_parting_columns(panels, source, log)
    if settings.level in NUMERIC_LEVELS:
        warn_of_equal_numbers(panels, source, log)
    layers = {name: layer_agreement(own, names, settings) for name, own in panels.items()}
    inputs = (
        [InputRead.of("annotator", replace(x, annotator=None), {}, None) for x in batch.read]
        for batch in batches
    )
    unused = frozenset.intersection(*(file.unused_entries for file in files))
    return AgreementResult(
        signature=signature,
        settings=settings,
        warnings=(*log.warnings(wanted), *unused_map_warnings(unused)),
        inputs=tuple(add_up_inputs(inputs, documents)),
        annotators=tuple(names),
        documents=documents,
        coverage=dict(zip(names, (gathered.seen / documents).tolist(), strict=True)),
        layers=layers,
        _disputes=Disputes(panels, names),
    )


def _warn_of_unused_settings(
    panels: Mapping[str, Sequence[Panel]], settings: AgreementSettings, source: str, log: Log
) -> None:
    if settings.level != "nominal" and not any(x.rates for own in panels.values() for x in own):
        log.warn(source, f"--level {settings.level} is for alpha, which no layer here has")
