"""`agree`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Literal, Unpack

from roughevalkit.agreement.result import AgreementResult
from roughevalkit.agreement.run import run_agreement
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.annotations.addresses import without_address
from roughevalkit.api.keywords import ReadingKeywords
from roughevalkit.errors import OptionError
from roughevalkit.inputs.loading import layer_names, make_options, options_for
from roughevalkit.inputs.names import stem
from roughevalkit.options import Options, ReadOptions
from roughevalkit.parallel.workers import Workers


def agree(
    annotations: Any,
    /,
    *,
    layers: str | Sequence[str] = (),
    match: Literal["exact", "fuzzy", "overlap", "barycenter"] = "exact",
    unlabelled: bool = False,
    punctuation: Literal["count", "skip"] = "count",
    absent: Literal["unseen", "nothing"] | None = None,
    ignore: str | Sequence[str] = (),
    level: Literal["nominal", "ordinal", "interval", "ratio", "masi", "jaccard"] = "nominal",
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    **options: Unpack[ReadingKeywords],
) -> AgreementResult:
    """Measure how far annotators agree. No figure depends on their order.

    Give a mapping from each annotator's name to a file, a folder or a DataFrame; a list of paths;
    or one input that names them: an export, a rating table, a project's folder, a DataFrame, or an
    array with a row per item, a column per annotator, and NaN where there is no rating.
    The other options are the reading options of `score`.

    The files of folders, and the portions of large files, are shared among `jobs` processes, or
    among the workers of `executor`, which is left running. `progress` is called with a stage's
    name, the steps done and their number.
    """
    settings = AgreementSettings(level=level, confidence=confidence, resamples=resamples, seed=seed)
    if str(match) == "include":
        raise OptionError("match is 'include', which favours one annotator; use overlap or fuzzy")
    reading = make_options(ReadOptions, options)
    comparing = {"match": match, "unlabelled": unlabelled, "absent": absent, "ignore": ignore}
    chosen = make_options(Options, {**vars(reading), **comparing, "punctuation": punctuation})
    given = annotations.values() if isinstance(annotations, Mapping) else annotations
    shown = chosen
    for one in given if isinstance(annotations, Mapping | list | tuple) else [given]:
        shown = options_for(one, shown)
    if shown.ranked:
        raise OptionError("ranked has no meaning for agree, which has no top pick; leave it out")
    signature = f"{shown.signature(always=['match'])}|{settings.signature()}"
    workers, tell, wanted = (
        Workers(executor, jobs),
        progress or (lambda *_: None),
        layer_names(layers),
    )
    result = run_agreement(annotations, wanted, chosen, settings, signature, workers, tell)
    return _without_addresses(result)


def _without_addresses(result: AgreementResult) -> AgreementResult:
    """Some tools name each annotator's file by their e-mail address, and reports name files."""
    parts = {stem(part) for own in result.inputs for part in PurePath(own.source).parts}
    names = [name for name in parts if without_address(name) != name]

    def hidden(text: str) -> str:
        for name in sorted(names, key=lambda name: (-len(name), name)):
            text = text.replace(name, without_address(name))
        return text

    inputs = tuple(replace(own, source=hidden(own.source)) for own in result.inputs)
    return replace(result, inputs=inputs, warnings=tuple(map(hidden, result.warnings)))
