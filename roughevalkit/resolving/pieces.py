"""Hands out the inputs in pieces, so that only one is in memory at a time.

A piece is all of the inputs, or the files that have one name in their folders, or a portion of
each of some large files. Where pieces might not add up to what all at once would give,
`NotInPortions` is raised, and the caller starts again with `Inputs.at_once`.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

import numpy as np

from roughevalkit.agreement.annotators import Batch, are_files, load_batches, named_inputs
from roughevalkit.agreement.namesakes import Namesakes
from roughevalkit.annotations import Contents, Side
from roughevalkit.annotations.addresses import without_address
from roughevalkit.errors import OptionError
from roughevalkit.files.source import Source
from roughevalkit.files.stream import Stream
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.inputs.large_files import Portion
from roughevalkit.inputs.pairing import Pair, is_folder, pair_references, pair_up, warn_of_unseen
from roughevalkit.inputs.parsing import Folder
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.inputs.survey import survey
from roughevalkit.options import Options
from roughevalkit.parallel.workers import SERIAL
from roughevalkit.problems import Log
from roughevalkit.resolving.shelf import Shelf
from roughevalkit.streaming.job import Job, Progress
from roughevalkit.streaming.run import is_large_pair

if TYPE_CHECKING:
    from roughevalkit.streaming.portions import LargePair

Done = TypeVar("Done")


@dataclass(frozen=True, eq=False)
class Piece:
    shelf: Shelf
    batches: Sequence[Batch]
    scored: Callable[[], Sequence[Pair]]
    """Gives its files beside those of the reference."""
    log: Log = field(default_factory=Log)
    is_everything: bool = False
    annotators: Sequence[str] = ()
    """For files of folders: all, in the caller's order, whether they have this file or not."""
    portion: Portion | None = None
    stream: Stream | None = None
    """Where it is a portion: that of the first input, and the file that it was cut from."""
    unlike: Namesakes | None = None
    """For files of folders that have not all the same sentences: just their texts."""


Take = Callable[[Iterator[Piece]], Done]
"""Gets the pieces of one file. As with `Job.add`, it may be called anew."""


class File(Protocol):
    def __call__(self, take: Take[Done], /) -> Done:
        """Read the inputs of an output file, or else everything, and pass on the pieces."""


@dataclass(frozen=True, eq=False)
class Corpus:
    files: Sequence[File]
    log: Log
    tell: Progress
    warn_of_gaps: Callable[[Sequence[Namesakes]], None] = lambda _: None
    """Takes the `unlike` of all the pieces."""

    def each(self, stage: str, work: Callable[[File], Done]) -> Iterator[Done]:
        self.tell(stage, 0, len(self.files))
        for done, file in enumerate(self.files, 1):
            yield work(file)
            self.tell(stage, done, len(self.files))


@dataclass(eq=False)
class Inputs:
    given: Any
    refs: Sequence[Any]
    options: Options
    label_map: Mapping[str, str]
    tell: Progress
    closing: contextlib.ExitStack
    _piped: Callable[[], dict[str, Source]] = dict
    """Gives, by path, what a try in portions has taken out of pipes."""

    def at_once(self) -> Corpus:
        log, piped = Log(), self._piped()
        shelf = Shelf(self.label_map, piped)
        batches = load_batches(self.given, self.options, log, shelf.load)

        def with_the_reference() -> list[Pair]:
            pairs = self.scored(any(batch.name for batch in batches), log)
            return (
                [replace(x, refs=[piped.get(str(y), y) for y in x.refs]) for x in pairs]
                if piped
                else pairs
            )

        piece = Piece(shelf, batches, with_the_reference, is_everything=True)
        return Corpus([lambda take: take(iter([piece]))], log, self.tell)

    def in_pieces(self) -> Corpus:
        log = Log()
        is_named = isinstance(self.given, Mapping) or are_files(self.given)
        if not is_named and not are_files([self.given]):
            raise NotInPortions
        named = named_inputs(self.given, log)
        every = [*named.values(), *self.refs]
        if not named or not all(isinstance(own, str | os.PathLike) for own in every):
            raise NotInPortions
        if all(map(is_folder, every)):
            return _Folders(self, named, log).corpus()
        paths = list(named.values())
        pair = Pair("", paths, self.refs) if self.refs else Pair("", [], paths)
        if not is_large_pair(pair):
            raise NotInPortions
        file = _File(self, self.given, pair)
        large = file.opened(self.closing)
        by_place = [*pair.refs, *pair.hyps]
        self._piped = lambda: {str(by_place[n]): own for n, own in large.piped().items()}
        return Corpus([partial(file.in_portions, large)], Log(), self.tell)

    def scored(self, from_folders: bool, log: Log) -> list[Pair]:
        if from_folders and not all(map(is_folder, self.refs)):
            raise OptionError("the inputs are folders, so give a folder as the reference too")
        hyps = list(named_inputs(self.given, Log()).values())
        refs = with_projects_opened(self.refs, hyps, log)
        return survey(pair_up(hyps, refs, self.options, log), self.options)

    @cached_property
    def reading(self) -> Options:
        """As `load_batches` reads."""
        return replace(self.options, annotators=self.options.annotators or "")


@dataclass(frozen=True, eq=False)
class _File:
    """The inputs of one output file."""

    inputs: Inputs
    given: Any
    pair: Pair
    """With them in the caller's order: as the hypotheses, or else as the references."""
    finish: Callable[[Piece], Piece] = lambda piece: piece

    @property
    def _start(self) -> int:
        return len(self.pair.refs) if self.pair.hyps else 0

    def opened(self, closing: contextlib.ExitStack) -> LargePair:
        # Imported late, since small files do without it.
        from roughevalkit.streaming.portions import LargePair

        return LargePair(self.pair, closing)

    def in_portions(self, large: LargePair, take: Take[Done]) -> Done:
        work = partial(self._piece, large.streams[self._start])
        job = Job[Any](self.inputs.reading, work, take, heft=2)
        return cast("Done", large.result(job, SERIAL, self.inputs.tell))

    def in_portions_if_large(self, take: Take[Done]) -> Done:
        if is_large_pair(self.pair):
            with contextlib.ExitStack() as closing, contextlib.suppress(NotInPortions):
                return self.in_portions(self.opened(closing), take)
        return take(iter([self._piece(None, self.pair)]))

    def _piece(self, stream: Stream | None, pair: Pair) -> Piece:
        shelf, log, read = Shelf(self.inputs.label_map, {}), Log(), pair.hyps or pair.refs
        places = [place for place, own in enumerate(read) if own is not None]

        def load(number: int, path: Any, options: Options, name: str, _: Folder | None) -> Contents:
            place = places[number]
            if portion := pair.portions.get(self._start + place):
                return shelf.add_portion(place, path, options, cast("Side", read[place]), portion)
            folder = pair.folders[self._start + place]
            return shelf.load(place, path, options, name, folder)

        batches = load_batches(self.given, self.inputs.options, log, load)
        batches = [replace(batch, name=pair.name) for batch in batches]
        scored, portion = [replace(pair, hyps=self.pair.hyps)], pair.portions.get(self._start)
        piece = Piece(shelf, batches, lambda: scored, log, portion=portion, stream=stream)
        return self.finish(piece)


class _Folders:
    """Their files, as `load_batches` and `pair_up` would group them."""

    def __init__(self, inputs: Inputs, named: Mapping[str, Any], log: Log) -> None:
        self._inputs, self._named, self._log = inputs, named, log
        self._by_name = sorted(named)
        self._numbers = {without_address(name): n for n, name in enumerate(self._by_name)}
        folders, options = [named[name] for name in self._by_name], inputs.reading
        self._groups = survey(pair_references(folders, options, log), options)

    def corpus(self) -> Corpus:
        inputs, order = self._inputs, list(map(self._by_name.index, self._named))
        pairs = [
            Pair(x.name, [], [x.refs[n] for n in order], [x.folders[n] for n in order])
            for x in self._groups
        ]
        if len(self._numbers) < len(order) or not all(
            map(any, zip(*(x.refs for x in pairs), strict=True))
        ):
            raise NotInPortions
        if inputs.refs:
            scored = inputs.scored(True, self._log)
            if [own.hyps for own in scored] != [own.refs for own in pairs]:
                raise NotInPortions
            pairs = [
                Pair(x.name, own.hyps, own.refs, [*own.folders[: len(own.refs)], *x.folders])
                for x, own in zip(pairs, scored, strict=True)
            ]
        files: list[File] = []
        for pair in pairs:
            paths = zip(self._named, pair.hyps or pair.refs, strict=True)
            given = {name: path for name, path in paths if path is not None}
            files.append(_File(inputs, given, pair, self._finish).in_portions_if_large)
        return Corpus(files, self._log, inputs.tell, self._warn_of_gaps)

    def _finish(self, piece: Piece) -> Piece:
        (batch,), originals = piece.batches, [own.contents for own in piece.shelf.originals]
        # These name their annotators or their layers, or hold their items, across the files.
        if any(x.raters or x.text is None or getattr(x, "controls", None) for x in originals):
            raise NotInPortions
        piece = replace(piece, annotators=[without_address(name) for name in self._named])
        if len(batch.files) == len(self._named) and _have_one_text(batch.files):
            return piece
        # A document of an export is looked for in the other files, and is resolved where it is.
        if piece.portion or any(isinstance(file, Documents) for file in batch.files):
            raise NotInPortions
        texts = {self._numbers[file.annotator or ""]: _text_alone(file) for file in batch.files}
        return replace(piece, unlike=Namesakes(batch.name, texts))

    def _warn_of_gaps(self, unlike: Sequence[Namesakes]) -> None:
        if unlike and len(self._groups) > 1:
            from roughevalkit.agreement.across_files import pair_across_files

            # One more group stands for those in which every folder has every sentence.
            blank = next(iter(unlike[0].files.values())).blank()
            rest = Namesakes("", dict.fromkeys(self._numbers.values(), blank))
            pair_across_files([*unlike, rest], self._log)
        for group in self._groups:
            for name, path in zip(self._by_name, group.refs, strict=True):
                if path is None:
                    warn_of_unseen(Path(self._named[name]), group.name, self._log)


def _have_one_text(files: Sequence[Contents]) -> bool:
    first, *others = files
    return all(
        own.text
        and first.text
        and np.array_equal(own.text.sentence_bounds, first.text.sentence_bounds)
        and own.text.spells(first.text)
        and type(own) is type(first)
        and (own.sentences.ids == first.sentences.ids or not isinstance(own, Documents))
        for own in others
    )


def _text_alone(file: Contents) -> Contents:
    return Contents(file.source, file.format, file.sentences, {}, file.text, folder=file.folder)
