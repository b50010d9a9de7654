"""`campaign`."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack

from roughevalkit.api.keywords import ScoringKeywords
from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.conclude import Progress, conclude
from roughevalkit.campaigns.settings import Settings, choose_layer
from roughevalkit.campaigns.submissions import Reference, score_submission
from roughevalkit.errors import InputError, OptionError, RoughEvalError
from roughevalkit.files.source import Source, StrPath
from roughevalkit.inputs.loading import Input, make_options, with_shared_labels
from roughevalkit.inputs.pairing import check_stdin_once, several
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log, listing
from roughevalkit.ranking import PartialOrder, agreement


def campaign(
    systems: Mapping[str, Input] | Sequence[StrPath],
    ref: Input,
    *,
    alt_ref: Input | Sequence[Input] = (),
    layer: str | None = None,
    measure: str = "f",
    order_by: str = "bounds",
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
    given_order: PartialOrder | StrPath | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[ScoringKeywords],
) -> Campaign:
    """Score many systems against one reference, and say which are really ahead.

    `systems` maps names to inputs, or lists paths, which are named by their stems. One that
    cannot be scored is listed in `failures`. The other options are those of `score`; `executor`
    and `jobs` share out the systems.
    """
    named, workers = _named(systems), Workers(executor, jobs)
    refs = [ref, *several(alt_ref)]
    scoring = with_shared_labels(make_options(Options, options), [*named.values(), *refs])
    scoring.file_weights(1, len(refs))
    measure_named(measure, scoring.alpha, scoring.universe)
    settings = Settings(
        layer="",
        measure=measure,
        order_by=order_by,
        confidence=confidence,
        resamples=resamples,
        seed=seed,
    )
    check_stdin_once([*refs, *named.values()])
    log = Log()
    truth = _given_order(given_order, named, scoring, log)
    reference = Reference(refs, scoring)
    usual, source = reference.default_layers, reference.files[0].source
    settings = replace(settings, layer=choose_layer(layer, reference.layers, usual, source))
    tell = progress or (lambda *_: None)

    entries, faults = {}, {}
    tell("scoring", 0, len(named))
    submissions = map(reference.submission, named.values())
    with workers.results(partial(score_submission, settings=settings), submissions) as results:
        for done, (name, result) in enumerate(zip(named, results, strict=True), 1):
            if isinstance(result, RoughEvalError):
                faults[name] = result
            else:
                entries[name] = result
            tell("scoring", done, len(named))
    if not entries:
        raise _total_failure(faults)
    failures = {name: str(fault) for name, fault in faults.items()}
    found = conclude(entries, failures, reference.files, reference.sizes, scoring, settings, tell)
    if truth is None:
        return found
    if left_out := [name for name in found.systems if name not in truth.items]:
        log.warn("the given order", f"leaves out {listing(left_out)}, whose pairs are not compared")
    return replace(
        found,
        given_order=agreement(found.confident, truth.over(found.confident.items)),
        warnings=(*found.warnings, *log.warnings()),
    )


def load_campaign(path: StrPath) -> Campaign:
    source = Source.open(path)
    try:
        return Campaign.from_dict(json.loads(source.utf8(None, Log())))
    except json.JSONDecodeError as fault:
        message = f"is not JSON ({fault.msg}); give what `campaign --format json` wrote"
        raise InputError(message, source.name, fault.lineno) from None
    except RecursionError:
        raise InputError("is nested too deeply to be a saved campaign", source.name) from None
    except InputError as fault:
        raise InputError(fault.message, source.name, fault.line) from None
    except ValueError:
        raise InputError("holds a number too long for a saved campaign", source.name) from None


def stem(path: StrPath) -> str:
    """A system's name: that of its folder, or of its file without the extension."""
    if os.path.isdir(path):
        return Path(os.path.abspath(path)).name
    return "stdin" if path == "-" else Path(Path(path).name.removesuffix(".gz")).stem


def by_name(pairs: Sequence[tuple[str, StrPath]]) -> dict[str, Input]:
    named: dict[str, Input] = {}
    for name, path in pairs:
        if name in named:
            raise OptionError(f"{named[name]} and {path} are both named {name!r}; write NAME=PATH")
        named[name] = path
    return named


def _named(systems: Mapping[str, Input] | Sequence[StrPath]) -> dict[str, Input]:
    if isinstance(systems, Mapping):
        named = dict(systems)
    elif isinstance(systems, str) or not all(isinstance(x, str | os.PathLike) for x in systems):
        raise OptionError("give the systems as a list of paths, or as a mapping from their names")
    else:
        named = by_name([(stem(path), path) for path in systems])
    if not named or not all(isinstance(name, str) and name for name in named):
        raise OptionError("give at least one system, and a text as each one's name")
    return named


def _given_order(
    given: PartialOrder | StrPath | None, names: Mapping[str, Input], options: Options, log: Log
) -> PartialOrder | None:
    if given is None:
        return None
    if not isinstance(given, PartialOrder):
        from roughevalkit.formats.rankings import read_order

        given = read_order(given, options.encoding, log)
    if unknown := [str(item) for item in given.items if item not in names]:
        raise InputError(
            f"the given order names {listing(unknown)}; the systems are {listing(names)}"
        )
    return given


def _total_failure(faults: Mapping[str, RoughEvalError]) -> RoughEvalError:
    if all(isinstance(fault, OptionError) for fault in faults.values()) or len(faults) == 1:
        return next(iter(faults.values()))
    return InputError("no system can be scored: " + "; ".join(map(str, faults.values())))
