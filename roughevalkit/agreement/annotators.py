"""From what a caller gives to the annotators' files, grouped by the documents that they share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from roughevalkit.agreement.namesakes import Namesakes
from roughevalkit.annotations import Contents, Side
from roughevalkit.annotations.addresses import without_address
from roughevalkit.errors import InputError, OptionError
from roughevalkit.formats.registry import ruling_format
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.loading import load, with_shared_labels
from roughevalkit.inputs.names import stem
from roughevalkit.inputs.pairing import (
    check_stdin_once,
    files_in,
    is_folder,
    pair_references,
    warn_of_unseen,
)
from roughevalkit.inputs.parsing import Folder
from roughevalkit.inputs.projects import folders_of
from roughevalkit.inputs.survey import survey
from roughevalkit.lattices.choices import file_written_out
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing, quote


@dataclass(frozen=True, eq=False)
class Batch:
    """Files that are aligned with each other. Each has its `annotator`, or else its `raters`."""

    name: str
    """That of the file within the annotators' folders. Blank if they are no folders."""
    files: Sequence[Contents]
    read: Sequence[Contents]
    """The files as they were read. Some of their documents may have gone to another batch."""

    def names(self) -> set[str]:
        own = (x.raters.names if x.raters else [x.annotator or ""] for x in self.files)
        return {name for names in own for name in names}


Loader = Callable[[int, Any, Options, str, Folder | None], Contents]
"""Reads a file, given its input's place in the caller's order and the arguments of `load`."""


def load_file(
    _place: int, given: Any, options: Options, frame_name: str, folder: Folder | None
) -> Contents:
    side = load(given, options, frame_name, folder)
    if len(side.files) > 1:
        raise OptionError("the resolution of several files is no annotator's file")
    return side.files[0]


def _written_out(
    place: int, given: Any, options: Options, frame_name: str, folder: Folder | None
) -> Contents:
    return file_written_out(load_file(place, given, options, frame_name, folder), "agreement")


def load_batches(
    given: Any, options: Options, log: Log, loader: Loader = _written_out
) -> list[Batch]:
    """Inputs are taken in the order of their names, so the caller's order changes nothing."""
    if options.annotators is None:
        options = replace(options, annotators="")
    if not isinstance(given, Mapping) and not are_files(given) and not are_files([given]):
        # Imported late, since it needs pandas, which takes longer than reading most files.
        from roughevalkit.inputs.rating_arrays import rating_contents

        ratings = [loader(0, Side([rating_contents(given, options, log)]), options, "", None)]
        return [Batch("", ratings, ratings)]
    in_order = named_inputs(given, log)
    named = dict(sorted(in_order.items()))
    inputs = list(named.values())
    check_stdin_once(inputs)
    options = with_shared_labels(options, inputs)
    names, places = list(named), {name: place for place, name in enumerate(in_order)}
    groups = _with_layers_named(list(_namesakes(named, places, options, log, loader)))
    is_chosen = isinstance(given, Mapping) or _have_one_name(groups, names, log)

    def parts(group: Namesakes) -> list[Contents]:
        return [
            part
            for n, file in group.files.items()
            for part in _as_annotators(file, names[n], is_chosen, len(names))
        ]

    regrouped = groups
    if len(groups) > 1:
        # Imported late, since only folders need it, and it is slow to import.
        from roughevalkit.agreement.across_files import pair_across_files

        regrouped = pair_across_files(groups, log)
    batches = []
    for group, whole in zip_longest(regrouped, groups):
        read = parts(whole) if whole else []
        files = read if whole and whole.files == group.files else parts(group)
        batches.append(Batch(group.name, [] if group.is_emptied else files, read))
        for number, folder in enumerate(inputs if whole and not group.is_emptied else ()):
            if number not in group.files:
                warn_of_unseen(Path(folder), group.name, log)
    return batches


def _namesakes(
    named: Mapping[str, Any], places: Mapping[str, int], options: Options, log: Log, loader: Loader
) -> Iterator[Namesakes]:
    for pair in survey(pair_references(list(named.values()), options, log), options):
        files, folders = {}, pair.folders or [None] * len(named)
        for number, (name, own, folder) in enumerate(zip(named, pair.refs, folders, strict=True)):
            if own is not None:
                files[number] = loader(places[name], own, options, f"{name}'s DataFrame", folder)
        yield Namesakes(pair.name if pair.folders else "", files)


def _with_layers_named(groups: Sequence[Namesakes]) -> list[Namesakes]:
    """Alike in all the files, since a layer's name may depend on what else a file holds."""
    every = [file for group in groups for file in group.files.values()]
    named = iter(ruling_format(file.format for file in every).name_layers(every))
    return [replace(group, files={n: next(named) for n in group.files}) for group in groups]


def _have_one_name(groups: Sequence[Namesakes], names: Sequence[str], log: Log) -> bool:
    """Each install of a tool calls its only user 1, so that name tells nobody apart."""
    files = [file for group in groups for file in group.files.values()]
    inside = {name for file in files if file.raters for name in file.raters.names}
    named = {n for x in groups for n, file in x.files.items() if file.raters and file.raters.names}
    if len(names) < 2 or len(inside) != 1 or len(named) < len(names):
        return False
    log.warn(
        files[0].folder or files[0].source,
        f"every input names the one annotator {quote(min(inside))}, so each is taken as another "
        f"person, named after it: {listing(names)}; confirm that with NAME=PATH",
    )
    return True


def are_files(given: Any) -> bool:
    """A list of DataFrames is a table for each annotator, but a list of lists is one table."""
    kinds = (str, os.PathLike, Annotations)
    return (
        isinstance(given, list | tuple)
        and bool(given)
        and all(isinstance(x, kinds) or (len(given) > 1 and hasattr(x, "columns")) for x in given)
    )


def named_inputs(given: Any, log: Log) -> dict[str, Any]:
    if isinstance(given, Mapping):
        if not all(isinstance(name, str) and name for name in given):
            raise OptionError("give a text as each annotator's name")
        return dict(given)
    inputs = list(given) if are_files(given) else [given]
    if len(inputs) == 1 and is_folder(inputs[0]):
        inputs = list(_members(Path(inputs[0]), log))
    sources = [x.source if isinstance(x, Annotations) else x for x in inputs]
    names = [
        stem(x) if isinstance(x, str | os.PathLike) else str(n) for n, x in enumerate(sources, 1)
    ]
    if len(set(names)) < len(names):
        # As with anna/test.conll and ben/test.conll.
        names = [
            str(x) if isinstance(x, str | os.PathLike) else n
            for n, x in zip(names, sources, strict=True)
        ]
    if len(set(names)) < len(names):
        raise OptionError(
            "an annotator's file is given twice; to compare it with itself, name each"
        )
    return dict(zip(names, inputs, strict=True))


def _members(project: Path, log: Log) -> Iterator[Path]:
    """A project has a folder for each annotator, or else a file."""
    folders = sorted({name.partition("/")[0] for name in files_in(project) if "/" in name})
    yield from folders_of(project, folders, log) if folders else files_in(project, log).values()


def _as_annotators(file: Contents, name: str, is_chosen: bool, inputs: int) -> list[Contents]:
    """The names in a file win, unless it has just one and the caller has chosen another."""
    inside = file.raters.names if file.raters else ()
    if not inside or (len(inside) == 1 and is_chosen):
        return [replace(file.by_annotator()[0], annotator=without_address(name))]
    # Alone, a file stays whole, which is far quicker for a crowd.
    return [file] if inputs == 1 else file.by_annotator()


def annotators_of(batches: Sequence[Batch]) -> list[str]:
    names = sorted({name for batch in batches for name in batch.names()})
    if len(names) < 2:
        first = batches[0].read[0]
        raise InputError(
            "holds the work of one annotator, and agreement takes two; give a file or a folder for "
            "each, or name a table's column of annotators with --annotators, or use --wide",
            first.folder or first.source,
        )
    return names
