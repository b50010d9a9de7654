"""From what a caller gives to the annotators' files, grouped by the documents that they share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from roughevalkit.agreement.namesakes import Namesakes
from roughevalkit.annotations import Contents, Side
from roughevalkit.annotations.addresses import without_address
from roughevalkit.errors import InputError, OptionError
from roughevalkit.formats.registry import with_common_layer_names
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.loading import load, with_shared_labels
from roughevalkit.inputs.names import stem
from roughevalkit.inputs.pairing import (
    Pair,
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


@dataclass(frozen=True, eq=False)
class Names:
    """The annotators that some files name."""

    inside: frozenset[str]
    inputs: frozenset[int]
    """The inputs with a file that names any."""

    @classmethod
    def of(cls, group: Namesakes) -> Names:
        own = {n: x.raters.names for n, x in group.files.items() if x.raters and x.raters.names}
        return cls(frozenset[str]().union(*own.values()), frozenset(own))

    @classmethod
    def joined(cls, parts: Sequence[Names]) -> Names:
        inside = frozenset(name for own in parts for name in own.inside)
        return cls(inside, frozenset(number for own in parts for number in own.inputs))


@dataclass(frozen=True, eq=False)
class Team:
    """How the inputs are read and named. They go by name, so the caller's order changes nothing."""

    names: Sequence[str]
    places: Sequence[int]
    """By input, its name and its place in the caller's order."""
    has_chosen_names: bool
    options: Options

    def read(self, pair: Pair, loader: Loader = _written_out) -> Namesakes:
        folders = pair.folders or [None] * len(self.names)
        inputs = enumerate(zip(self.names, self.places, pair.refs, folders, strict=True))
        files = {
            number: loader(place, own, self.options, f"{name}'s DataFrame", folder)
            for number, (name, place, own, folder) in inputs
            if own is not None
        }
        return Namesakes(pair.name if pair.folders else "", files)

    def go_by_given_names(self, found: Names) -> bool:
        """Each install of a tool calls its only user 1, so that name tells nobody apart."""
        have_one_name = len(found.inside) == 1 and len(found.inputs) == len(self.names) > 1
        return self.has_chosen_names or have_one_name

    def warn_of_one_name(self, found: Names, source: str, log: Log) -> None:
        if self.go_by_given_names(found) and not self.has_chosen_names:
            log.warn(
                source,
                f"every input names the one annotator {quote(min(found.inside))}, so each is taken "
                f"as another person, named after it: {listing(self.names)}; confirm that with "
                "NAME=PATH",
            )

    def parts(self, group: Namesakes, by_given_names: bool) -> list[Contents]:
        return [
            part
            for n, file in group.files.items()
            for part in _as_annotators(file, self.names[n], by_given_names, len(self.names))
        ]


def is_table_in_memory(given: Any) -> bool:
    return not isinstance(given, Mapping) and not are_files(given) and not are_files([given])


def _split_by_annotator(options: Options) -> Options:
    return replace(options, annotators="") if options.annotators is None else options


def team_of(given: Any, options: Options, log: Log) -> tuple[Team, list[Pair]]:
    """Also gives the inputs' files, by name. None of them is read yet."""
    in_order = named_inputs(given, log)
    names, places = sorted(in_order), {name: place for place, name in enumerate(in_order)}
    inputs = [in_order[name] for name in names]
    check_stdin_once(inputs)
    options = with_shared_labels(_split_by_annotator(options), inputs)
    team = Team(names, [places[name] for name in names], isinstance(given, Mapping), options)
    return team, pair_references(inputs, options, log)


def load_batches(
    given: Any, options: Options, log: Log, loader: Loader = _written_out
) -> list[Batch]:
    if not is_table_in_memory(given):
        team, pairs = team_of(given, options, log)
        return batches_of(team, survey(pairs, team.options), log, loader)
    # Imported late, since it needs pandas, which takes longer than reading most files.
    from roughevalkit.inputs.rating_arrays import rating_contents

    options = _split_by_annotator(options)
    ratings = [loader(0, Side([rating_contents(given, options, log)]), options, "", None)]
    return [Batch("", ratings, ratings)]


def batches_of(
    team: Team, pairs: Sequence[Pair], log: Log, loader: Loader = _written_out
) -> list[Batch]:
    """Reads all the files, which have been surveyed."""
    groups = with_layers_named([team.read(pair, loader) for pair in pairs])
    names = Names.joined(list(map(Names.of, groups)))
    first = next(iter(groups[0].files.values()))
    team.warn_of_one_name(names, first.folder or first.source, log)
    by_given_names, regrouped = team.go_by_given_names(names), groups
    if len(groups) > 1:
        # Imported late, since only folders need it, and it is slow to import.
        from roughevalkit.agreement.across_files import pair_across_files

        regrouped = pair_across_files(groups, log)
    batches = []
    for group, whole, pair in zip_longest(regrouped, groups, pairs):
        read = team.parts(whole, by_given_names) if whole else []
        files = read if whole and whole.files == group.files else team.parts(group, by_given_names)
        batches.append(Batch(group.name, [] if group.is_emptied else files, read))
        if whole and not group.is_emptied:
            warn_of_lacking_files(pair, log)
    return batches


def warn_of_lacking_files(pair: Pair, log: Log) -> None:
    for folder, own in zip(pair.folders, pair.refs, strict=False):
        if folder and own is None:
            warn_of_unseen(Path(folder.name), pair.name, log)


def with_layers_named(groups: Sequence[Namesakes]) -> list[Namesakes]:
    named = with_common_layer_names(file for group in groups for file in group.files.values())
    return [replace(group, files={n: next(named) for n in group.files}) for group in groups]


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
    first = batches[0].read[0]
    return annotators_among((batch.names() for batch in batches), first.folder or first.source)


def annotators_among(batches: Iterable[Iterable[str]], source: str) -> list[str]:
    names = sorted({name for own in batches for name in own})
    if len(names) < 2:
        raise InputError(
            "holds the work of one annotator, and agreement takes two; give a file or a folder for "
            "each, or name a table's column of annotators with --annotators, or use --wide",
            source,
        )
    return names
