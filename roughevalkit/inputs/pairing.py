"""Pairs the files of folders by name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeGuard

from roughevalkit.annotations import Side
from roughevalkit.annotations.codes import nfc
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.folders import files_in as files_in
from roughevalkit.files.folders import open_input
from roughevalkit.files.source import Source, StrPath, is_ann, partner_name
from roughevalkit.formats.registry import FORMATS, format_named
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.large_files import Portion
from roughevalkit.inputs.loading import Input, load, load_both, load_reference, with_shared_labels
from roughevalkit.inputs.parsing import Folder
from roughevalkit.options import Options
from roughevalkit.problems import Log, quote


@dataclass(frozen=True, eq=False)
class Pair:
    """The inputs that are compared together: the main one of each side first."""

    name: str
    hyps: Sequence[Input | Source | Side | None]
    """None for a file that a folder lacks."""
    refs: Sequence[Input | Source | Side | None]
    """None for a file that a folder lacks, and for a reference that the main hypothesis holds."""
    folders: Sequence[Folder | None] = ()
    """The folder of each reference, and then of each hypothesis, where the inputs are folders."""
    holds_both: bool = False
    """Whether the main reference is a column of the main hypothesis file."""
    portions: Mapping[int, Portion] = field(default_factory=dict)
    """Where the inputs are portions that have been read, their bytes. In the order of `folders`."""

    def opened(self) -> Pair:
        """With the files' bytes in place of their paths, for a worker that has no such files."""
        return replace(self, hyps=list(map(_opened, self.hyps)), refs=list(map(_opened, self.refs)))

    def load(self, options: Options) -> tuple[Side, Side]:
        """The hypothesis and the reference."""
        options = with_shared_labels(options, [*self.hyps, *self.refs])
        hyps, refs = list[object](self.hyps), list[object](self.refs)
        folders = self.folders or [None] * (len(refs) + len(hyps))
        if self.holds_both:
            both = load_both(hyps[0], options, folders[len(refs)])
            hyps[0], refs[0] = (Side([file]) for file in both)
        loaded = _load_each(hyps, folders[len(refs) :], options, "hypothesis")
        loaded[:0] = _load_each(refs, folders, options, "reference")
        sides = with_stand_ins(loaded, folders)
        return _together(sides[len(refs) :]), _together(sides[: len(refs)])


def with_stand_ins(loaded: Sequence[Side | None], folders: Sequence[Folder | None]) -> list[Side]:
    """With a blank file, like the first real one, for each that a folder lacks."""
    model = next(own.files[0] for own in loaded if own and not own.files[0].is_absent)
    known = format_named(model.format)

    def stand_in(folder: Folder | None) -> Side:
        survey = folder.surveys.get(known.names[0]) if folder else None
        return Side([model.blank() if survey is None else known.stand_in(model.blank(), survey)])

    return [own or stand_in(folder) for own, folder in zip(loaded, folders, strict=False)]


def _opened(given: Any) -> Any:
    return open_input(given) if isinstance(given, str | os.PathLike) else given


def frame_name(side: str, number: int) -> str:
    """What messages call a DataFrame that is a side's input of this number, from 0."""
    return f"{side} DataFrame" + f" {number + 1}" * bool(number)


def _load_each(
    inputs: Sequence[object], folders: Sequence[Folder | None], options: Options, side: str
) -> list[Side | None]:
    read = load_reference if side == "reference" else load
    return [
        None if given is None else read(given, options, frame_name(side, number), folder)
        for number, (given, folder) in enumerate(zip(inputs, folders, strict=False))
    ]


def _together(parts: Sequence[Side]) -> Side:
    """A file with several annotators counts as a file for each."""
    if len(parts) == 1 and parts[0].is_resolved:
        return parts[0]
    if any(len(part.files) > 1 for part in parts):
        raise OptionError("the resolution of several files takes no alternative files beside it")
    return Side([own for part in parts for own in part.files[0].by_annotator()])


def several(inputs: Input | Sequence[Input] | None) -> list[Input]:
    if inputs is None:
        return []
    return list(inputs) if isinstance(inputs, list | tuple) else [inputs]  # type: ignore[list-item]


def is_folder(given: object) -> TypeGuard[StrPath]:
    return isinstance(given, str | os.PathLike) and os.path.isdir(given)


def check_stdin_once(inputs: Iterable[object]) -> None:
    if sum(isinstance(given, str) and given == "-" for given in inputs) > 1:
        raise OptionError("standard input can stand for one file only")


def pair_up(
    hyps: Sequence[Input], refs: Sequence[Input | None], options: Options, log: Log
) -> list[Pair]:
    """With None for the main reference, the main hypothesis holds it."""
    check_stdin_once([*refs, *hyps])
    given = [ref for ref in refs if ref is not None]
    if refs[0] is not None:
        return _pairs(hyps, given, options, log)
    pairs = _pairs(hyps, [hyps[0], *given], options, log)
    return [replace(x, refs=[None, *x.refs[1:]], holds_both=x.refs[0] is not None) for x in pairs]


def _pairs(hyps: Sequence[Input], refs: Sequence[Input], options: Options, log: Log) -> list[Pair]:
    inputs = [*refs, *hyps]
    folders = [Path(x) for x in inputs if is_folder(x)]
    if len(folders) < len(inputs):
        return [Pair(_name(refs[0]), hyps, refs)]

    strays, passed_over = Log(), [Log() for _ in folders]
    listed = list(map(files_in, folders, passed_over))
    for folder, own in zip(folders, passed_over, strict=True):
        for problem in own.problems():
            name = quote(Path(problem.source).relative_to(folder).as_posix())
            log.warn(str(folder), f"text {problem.message}", None, name)
    wanted, matched = _match_annotators(listed[: len(refs)], strays)
    matched += [_match(wanted, files, folders[0], strays) for files in listed[len(refs) :]]
    log.count_by_folder(_compared_together(wanted, folders, listed, matched))
    log.absorb(strays)
    for number, found in enumerate(matched[1:] if hyps else (), 1):
        others = (own for n, own in enumerate(matched) if n != number)
        if all(found.keys().isdisjoint(own) for own in others):
            message = f"has no file named like one in {folders[0]}; rename them"
            raise InputError(message, str(folders[number]))
    pairs, named = [], [Folder(str(folder)) for folder in folders]
    fate = "is left out" if options.missing == "skip" else "counts as missed"
    for name in wanted:
        paths = [found.get(name) for found in matched]
        for number in (n for n, path in enumerate(paths) if path is None and hyps):
            if number < len(refs):
                warn_of_unseen(folders[number], name, log)
            else:
                message = f"file of the reference is not here, and {fate}"
                log.warn(str(folders[number]), message, None, quote(name))
        if options.missing != "skip" or not hyps or any(paths[len(refs) :]):
            pairs.append(Pair(name, paths[len(refs) :], paths[: len(refs)], named))
    return pairs


def warn_of_unseen(folder: Path, name: str, log: Log) -> None:
    """For a file that an annotator lacks. A text with no `.ann` has had its warning."""
    text = partner_name(name) if is_ann(name) else None
    if not (text and (folder / text).is_file()):
        message = "file of another annotator is not here, and is taken as not seen by this one"
        log.warn(str(folder), message, None, quote(name))


def pair_references(refs: Sequence[Input], options: Options, log: Log | None = None) -> list[Pair]:
    """The pairs that any hypothesis will make, without its files.

    A file that only some references have gets no warning here.
    """
    return _pairs([], refs, options, log or Log())


def _match_annotators(
    listed: Sequence[dict[str, Path]], log: Log
) -> tuple[dict[str, Path], list[dict[str, Path]]]:
    """The files that any annotator has, and each annotator's own under those names."""
    wanted: dict[str, Path] = {}
    matched = []
    for files in listed:
        found = _match(wanted, files, Path(), Log())
        paired = set(found.values())
        more = {name: path for name, path in files.items() if path not in paired}
        # A file of another kind than those that pair, such as a README, is no annotation.
        kinds = {path.suffix for path in (*wanted.values(), *paired)}
        for name in [name for name, path in more.items() if kinds and path.suffix not in kinds]:
            log.warn(str(more.pop(name)), "is unlike the other annotators' files, and is left out")
        for name in _readmes(more, files):
            log.warn(str(more.pop(name)), "is a README, and is left out")
        wanted |= more
        matched.append(found | more)
    return wanted, matched


def _readmes(names: Iterable[str], files: Mapping[str, Path]) -> list[str]:
    """One with the ending of the other files may be a document that has been annotated."""
    kinds = {path.suffix for path in files.values() if path.stem.lower() != "readme"}
    return [name for name in names if kinds and files[name].suffix not in kinds]


def _compared_together(
    names: Iterable[str],
    folders: Sequence[Path],
    listed: Sequence[dict[str, Path]],
    matched: Sequence[dict[str, Path]],
) -> Iterator[dict[str, str]]:
    """Maps from files to their folders: one for each unpaired file, and one for each pair."""
    for folder, files, found in zip(folders, listed, matched, strict=True):
        yield from ({str(path): str(folder)} for path in set(files.values()) - set(found.values()))
    for name in names:
        sides = zip(folders, matched, strict=True)
        yield {str(found[name]): str(folder) for folder, found in sides if name in found}


def _name(source: Input) -> str:
    if isinstance(source, Annotations):
        source = source.source
    return Path(source).name if isinstance(source, str | os.PathLike) else "DataFrame"


def _match(
    wanted: dict[str, Path], files: dict[str, Path], folder: Path, log: Log
) -> dict[str, Path]:
    """Pair by full name, and what is left by the name without `.gz` and its extension."""
    found = {name: files[name] for name in wanted if name in files}
    stems: dict[str, tuple[list[str], list[str]]] = {}
    for side, names in enumerate((wanted, files)):
        for name in (name for name in names if name not in found):
            stems.setdefault(_stem(name), ([], []))[side].append(name)
    for own, other in stems.values():
        if len(own) == len(other) == 1:
            found[own[0]] = files[other[0]]
            continue
        for name in other:
            log.warn(str(files[name]), f"has no file of its name in {folder}, and is left out")
    return found


def _stem(name: str) -> str:
    """Endings that no format has, as in `part.1` or `news.dev`, stay: they tell files apart."""
    name = nfc(name).removesuffix(".gz")
    stem, dot, ending = name.rpartition(".")
    return stem if any(dot + ending.lower() in known.extensions for known in FORMATS) else name
