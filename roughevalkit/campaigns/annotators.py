"""Names the annotators of a campaign's reference, and measures their agreement."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from roughevalkit.agreement.annotators import Batch
from roughevalkit.agreement.measure import measure_agreement
from roughevalkit.agreement.settings import MOST_RESAMPLES, AgreementSettings
from roughevalkit.annotations import Contents, Side
from roughevalkit.annotations.addresses import without_address
from roughevalkit.campaigns.campaign import InputFile
from roughevalkit.campaigns.humans import ReferenceAgreement
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.errors import RoughEvalError
from roughevalkit.inputs.names import stem
from roughevalkit.options import Options
from roughevalkit.problems import Log


@dataclass(frozen=True)
class Annotators:
    names: Sequence[str]
    """Sorted."""
    by_file: Mapping[str, Sequence[str]]
    """By file of the corpus, who made each of its references, in the order of the pipeline."""


def meet_annotators(
    read: Mapping[str, Sequence[Side]],
    inputs: Sequence[InputFile],
    options: Options,
    settings: CampaignSettings,
    log: Log,
) -> tuple[Annotators, ReferenceAgreement] | tuple[None, None]:
    """`read` has, by file of the corpus, a side for each of the reference's `inputs`."""
    batches = _batches(read, inputs)
    names = sorted({name for batch in batches for name in batch.names()})
    if len(names) < 2:
        return None, None
    # `include` would favour whichever annotator came first.
    match = "exact" if options.match == "include" else options.match
    rules = replace(options, match=match, alt_weights=(), missing="count")
    sampling = AgreementSettings(resamples=0)
    if settings.confidence < 1:
        resamples = min(settings.resamples, MOST_RESAMPLES)
        sampling = AgreementSettings(
            confidence=settings.confidence, resamples=resamples, seed=settings.seed
        )
    try:
        # Scoring gives its own warnings about these files.
        result = measure_agreement(batches, [settings.layer], rules, sampling, "", Log())
    except RoughEvalError as fault:
        log.warn("the reference", f"gives no agreement and no human baseline, since {fault}")
        return None, None
    found = result.layers[settings.layer]
    by_file = {
        batch.name: [
            name for file in batch.files for name in _inside(file) or [file.annotator or ""]
        ]
        for batch in batches
    }
    return Annotators(names, by_file), ReferenceAgreement(
        annotators=tuple(names),
        unit=found.unit,
        units=found.units,
        match=match,
        f=found.f,
        alpha=found.alpha,
        fleiss=found.fleiss,
        ac1=found.ac1,
    )


def _batches(read: Mapping[str, Sequence[Side]], inputs: Sequence[InputFile]) -> list[Batch]:
    """As in `agree`, the names in a file win, unless all the inputs have one and the same."""
    files = {
        name: {n: side.files[0] for n, side in enumerate(sides) if not side.files[0].is_absent}
        for name, sides in read.items()
    }
    inside = {name for own in files.values() for file in own.values() for name in _inside(file)}
    named = {n for own in files.values() for n, file in own.items() if _inside(file)}
    is_alike = len(inside) == 1 and len(named) == len(inputs) > 1
    names = _input_names(inputs)

    def parts(number: int, file: Contents) -> list[Contents]:
        if is_alike or not _inside(file):
            return [replace(file.by_annotator()[0], annotator=names[number])]
        # Alone, a file stays whole, which is far quicker for a crowd.
        return [file] if len(inputs) == 1 else file.by_annotator()

    return [
        Batch(name, [part for n, x in own.items() for part in parts(n, x)], list(own.values()))
        for name, own in files.items()
    ]


def _inside(file: Contents) -> Sequence[str]:
    return file.raters.names if file.raters else ()


def _input_names(inputs: Sequence[InputFile]) -> list[str]:
    """The stems, or else the paths, or else the positions: whichever tells all inputs apart."""
    sources = [file.source for file in inputs]
    for names in (list(map(stem, sources)), sources):
        if len(set(names)) == len(names):
            return list(map(without_address, names))
    return [str(number) for number in range(1, len(inputs) + 1)]
