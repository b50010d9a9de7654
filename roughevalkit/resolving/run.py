"""From the inputs of `resolve` to its files."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from roughevalkit.agreement.annotators import Batch, are_files, load_batches, named_inputs
from roughevalkit.errors import OptionError
from roughevalkit.files.source import StrPath
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.pairing import check_stdin_once, is_folder
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.lattices.choices import file_with_top_sequence, file_written_out, has_lattice
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.resolving.adjudication import adjudicate
from roughevalkit.resolving.decisions import read_decisions
from roughevalkit.resolving.oracle import reach_bound
from roughevalkit.resolving.overrides import Override
from roughevalkit.resolving.parts import Picker, other_outputs
from roughevalkit.resolving.read_back import check_written
from roughevalkit.resolving.result import Resolution
from roughevalkit.resolving.settings import GivenMap, ResolveSettings
from roughevalkit.resolving.shelf import Shelf
from roughevalkit.resolving.target import Target, as_annotators
from roughevalkit.resolving.vote import Voters
from roughevalkit.scoring.inputs_read import InputRead, add_up_inputs
from roughevalkit.scoring.summary import unused_map_warnings


def resolve_files(
    given: Any,
    output: StrPath,
    refs: Sequence[Any],
    decisions: StrPath | None,
    settings: ResolveSettings,
    options: Options,
    label_map: GivenMap,
) -> Resolution:
    own = list(
        given.values() if isinstance(given, Mapping) else given if are_files(given) else [given]
    )
    check_stdin_once([*own, *refs, decisions])
    paths = _paths([*own, *refs, decisions, label_map.path])
    log, shelf, given = Log(), Shelf(label_map.labels), as_annotators(given, output)
    batches = load_batches(given, options, log, shelf.load)
    if any(own.contents.is_ranked for own in shelf.originals):
        options = replace(options, ranked=True)
    if options.ranked and settings.decide_at is not None:
        raise OptionError("--decide-at goes by weight, and --ranked by order; leave one out")
    first = shelf.originals[int(np.argmin(shelf.places))].contents
    target = Target.of(output, first.format, any(batch.name for batch in batches))
    target.check(paths)
    layer = _leading_layer(settings.layer, batches, first.format)
    _check_open_choices(settings, target, first.format, batches)
    voters = _voters(batches, shelf, options, bool(refs))

    if not refs:
        _replace_lattices(shelf, settings, log)
        batches = list(map(shelf.renewed, batches))
    overrides: dict[str, Override] = {}
    bound = None
    if decisions is not None:
        filled_in = read_decisions(decisions, options.encoding, log)
        overrides = adjudicate(filled_in, batches, replace(options, alt_weights=()), log)
    elif refs:
        hyps = _hypotheses(given, refs, batches)
        aim = layer, settings.measure, settings.pick
        refs = with_projects_opened(refs, hyps, log)
        overrides[layer], value = reach_bound(hyps, refs, shelf, aim, options, log)
        bound = layer, settings.measure, value
        # What the reference lacks has no best or worst, and takes its top tags.
        _replace_lattices(shelf, settings, log)
        batches = list(map(shelf.renewed, batches))

    picker = Picker(shelf, voters, overrides, settings, options, target.format)
    files, items = _output(batches, picker, target, layer, log)
    target.write(files, paths)
    unused = frozenset.intersection(*(x.unused_entries for batch in batches for x in batch.read))
    return Resolution(
        output=target.path,
        format=target.format,
        files=len(files),
        pick=settings.pick,
        annotators=tuple(voters.numbers),
        layers={name: replace(x, items=items[name]) for name, x in picker.counts.items()},
        bound=bound,
        signature=f"{options.signature(always=[])}|{settings.signature()}",
        warnings=(*log.warnings(list(picker.counts)), *unused_map_warnings(unused)),
        inputs=_inputs_read(batches),
    )


def _replace_lattices(shelf: Shelf, settings: ResolveSettings, log: Log) -> None:
    """A file votes with its top tags, unless its choices may stay open or are settled by hand."""
    for file in filter(has_lattice, [own.contents for own in shelf.originals]):
        if settings.decide_at is None and not settings.has_decisions:
            shelf.renew(file_with_top_sequence(file, log))
        else:
            shelf.renew(
                file_written_out(file, "--decisions" if settings.has_decisions else "--decide-at")
            )


def _output(
    batches: Sequence[Batch], picker: Picker, target: Target, layer: str, log: Log
) -> tuple[dict[str, dict[str, bytes]], Counter[str]]:
    """What `Target.write` takes, and by layer the number of items in it."""
    # A log for each file keeps its warnings together.
    logs = defaultdict[str, Log](Log)
    parts = defaultdict[str, list[Part]](list)
    for batch in batches:
        for file in batch.read:
            logs[batch.name].absorb(file.log)
        if batch.files:
            parts[batch.name if target.is_folder else ""] += picker.parts(batch, logs[batch.name])
    files, items = {}, Counter[str]()
    for name, own in parts.items():
        path = os.path.join(target.path, name) if name else target.path
        written_as = own[0].contents.format if name else target.format
        originals, pick = picker.shelf.originals, picker.settings.pick
        draft = Draft(written_as, path, own, originals, pick, layer, format_named(written_as))
        mended = [format_named(x.contents.format).mend(x, draft, logs[name]) for x in own]
        draft = replace(draft, parts=mended)
        files[name] = draft.rules.write(draft, logs[name])
        items.update(check_written(draft, files[name], logs[name]))
    for own_log in logs.values():
        log.absorb(own_log)
    return files, items


def _inputs_read(batches: Sequence[Batch]) -> tuple[InputRead, ...]:
    inputs = (
        [InputRead.of("input", replace(x, annotator=None), {}, None) for x in batch.read]
        for batch in batches
    )
    return tuple(add_up_inputs(inputs, 0))


def _paths(inputs: Sequence[object]) -> list[str]:
    sources = (own.source if isinstance(own, Annotations) else own for own in inputs)
    return [os.fspath(own) for own in sources if isinstance(own, str | os.PathLike)]


def _layers(batches: Sequence[Batch]) -> list[str]:
    return list({name: None for batch in batches for file in batch.read for name in file.layers})


def _leading_layer(wanted: str | None, batches: Sequence[Batch], own_format: str) -> str:
    offered = _layers(batches)
    if wanted in format_named(own_format).optional_layers:
        raise OptionError(
            f"resolve makes no picks in {wanted}, which it keeps from the first file; "
            "`roughevalkit explain` lists those that reach its bounds"
        )
    if wanted is not None and wanted not in offered:
        raise OptionError(f"layer is {wanted!r}; there are {listing(offered, 20) or 'none'}")
    usual = (name for name in format_named(own_format).default_layers if name in offered)
    return wanted or next(usual, offered[0] if offered else "item")


def _check_open_choices(
    settings: ResolveSettings, target: Target, own_format: str, batches: Sequence[Batch]
) -> None:
    rules = format_named(target.format)
    held = {rules.marks_held(target.format, layer) for layer in _layers(batches)}
    if settings.decide_at is not None and held == {"nothing"}:
        raise OptionError(
            f"--decide-at leaves choices open, which {target.format} cannot hold; "
            f"{other_outputs(own_format)}"
        )


def _voters(batches: Sequence[Batch], shelf: Shelf, options: Options, has_refs: bool) -> Voters:
    """In the order of their inputs, and within one input in that of their names."""
    found = sorted(
        (shelf.places[file.serial], name)
        for batch in batches
        for file in batch.files
        for name in (file.raters.names if file.raters else [file.annotator or ""])
    )
    names = list({name: None for _, name in found})
    weights = options.alt_weights or (1.0,) * len(names)
    if has_refs and len(names) == 1:
        weights = (1.0,)
    if len(weights) < len(names) or (len(weights) > len(names) and not has_refs):
        raise OptionError(f"{len(weights)} weights; give one for each of {listing(names)}")
    return Voters({name: n for n, name in enumerate(names)}, np.array(weights[: len(names)]))


def _hypotheses(given: Any, refs: Sequence[Any], batches: Sequence[Batch]) -> list[Any]:
    if any(batch.name for batch in batches) and not all(map(is_folder, refs)):
        raise OptionError("the inputs are folders, so give a folder as the reference too")
    return list(named_inputs(given, Log()).values())
