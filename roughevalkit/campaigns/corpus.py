"""The files of the corpus on which several systems are compared, and its references."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from roughevalkit.annotations import Contents, Side
from roughevalkit.campaigns.hashes import input_file, opened_and_hashed
from roughevalkit.errors import InputError
from roughevalkit.files.folders import is_standoff_folder
from roughevalkit.formats.registry import ruling_format, with_common_layer_names
from roughevalkit.inputs.loading import Input, load_reference
from roughevalkit.inputs.pairing import (
    Pair,
    frame_name,
    is_folder,
    pair_references,
    pair_up,
    with_stand_ins,
)
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.scoring.align.by_id import reference_sentences


def goes_by_file(refs: Sequence[Input], systems: Iterable[Sequence[Input]]) -> bool:
    """Beside a single file, a folder of standoff annotations is read as one input too."""
    inputs = [*refs, *(hyp for own in systems for hyp in own)]
    has_file = any(not is_folder(own) and _exists(own) for own in inputs)
    return is_folder(refs[0]) and not (has_file and is_standoff_folder(refs[0]))


def _exists(given: Input) -> bool:
    return not isinstance(given, str | os.PathLike) or os.path.exists(given)


def reference_pairs(refs: Sequence[Input], by_file: bool, options: Options) -> list[Pair]:
    """They have no hypothesis. The only pair of a single file has a blank name."""
    return pair_references(refs, options) if by_file else [Pair("", [], refs)]


def system_pairs(
    hyps: Sequence[Input], refs: Sequence[Input], by_file: bool, options: Options, log: Log
) -> list[Pair]:
    """Named like the `reference_pairs`, of which `--missing skip` may leave some out."""
    if not by_file:
        return [Pair("", hyps, refs)]
    for hyp in (hyp for hyp in hyps if not is_folder(hyp)):
        opened_and_hashed([hyp])  # A path that cannot be read has the better message.
        raise InputError("is no folder, but the reference is one", input_file(hyp, {}).source)
    return pair_up(hyps, refs, options, log)


def subcorpora(files: Collection[str]) -> dict[str, str]:
    """By file, its top folder, or itself if all have the same. Nothing for a single file."""
    parts = {name: name.partition("/")[0] for name in files}
    if len(set(parts.values())) == 1:
        parts = {name: name for name in files}
    return parts if len(parts) > 1 else {}


def read_references(pair: Pair, options: Options) -> list[Side]:
    """Each by itself, so that all systems meet the same stand-in for one that a folder lacks."""
    folders = pair.folders or [None] * len(pair.refs)
    loaded = [
        None
        if given is None and folder
        else load_reference(given, options, frame_name("reference", number), folder)
        for number, (given, folder) in enumerate(zip(pair.refs, folders, strict=False))
    ]
    return with_stand_ins(loaded, folders)


def real_files(sides: Iterable[Side]) -> list[Contents]:
    return [file for side in sides for file in side.files if not file.is_absent]


def with_layers_named(read: Mapping[str, list[Side]]) -> dict[str, list[Side]]:
    """The layer to rank by is chosen before any system is read, so none may rename it."""
    named = with_common_layer_names(x for own in read.values() for side in own for x in side.files)
    return {
        name: [replace(side, files=[next(named) for _ in side.files]) for side in sides]
        for name, sides in read.items()
    }


def count_voters(sides: Iterable[Side]) -> int:
    files = (file for side in sides for file in side.files)
    return sum(max(1, len(file.raters.names)) if file.raters else 1 for file in files)


def count_sentences(refs: Sequence[Contents]) -> int:
    """Files with a text are aligned to the first. Others have every annotator's sentences."""
    rules = ruling_format(file.format for file in refs)
    if rules.other_families:
        # Such a format lists the documents that any of the references has.
        refs = rules.reconcile(list(refs), Log())
    has_text = any(file.text is not None for file in refs)
    return len(refs[0].sentences if has_text else reference_sentences(refs, Log())[0])
