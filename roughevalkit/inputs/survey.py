"""Looks at all the files of a folder before any is read, so that all are read in one way."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, cast

from roughevalkit.errors import InputError
from roughevalkit.files.source import Source, StrPath
from roughevalkit.files.stream import Stream
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.record import Format
from roughevalkit.formats.registry import format_named, recognise
from roughevalkit.inputs import small_files
from roughevalkit.inputs.large_files import LargeFile, may_be_large, stands_alone
from roughevalkit.inputs.pairing import Pair
from roughevalkit.inputs.parsing import Folder, format_of, text_of
from roughevalkit.options import ReadOptions
from roughevalkit.parallel.workers import SERIAL, Workers
from roughevalkit.problems import Log

_SAMPLE_BYTES = 1 << 16


def survey(pairs: Sequence[Pair], options: ReadOptions, workers: Workers = SERIAL) -> list[Pair]:
    """The pairs, with what each of their folders shows. Files that pair with none have no say."""
    if not pairs or not pairs[0].folders:
        return list(pairs)
    by_input = zip(*([*pair.refs, *pair.hyps] for pair in pairs), strict=True)
    folders = [
        folder and survey_folder(folder.name, files, options, workers)
        for folder, files in zip(pairs[0].folders, by_input, strict=True)
    ]
    return [replace(pair, folders=folders) for pair in pairs]


def survey_folder(
    name: str, files: Sequence[object], options: ReadOptions, workers: Workers = SERIAL
) -> Folder:
    # The folder's format is that of its first files, as if they were one.
    sample = b""
    for _, data, _ in _texts(files, options, None):
        sample += data[:_SAMPLE_BYTES] + b"\n\n"
        if len(sample) > _SAMPLE_BYTES:
            break
    usual = recognise(sample)
    folder, surveys = Folder(name, usual.names[0] if usual else None), dict[str, Any]()
    formats = set[Format | None]()

    def noted() -> Iterator[tuple[str, bytes, Format | None]]:
        for own in _texts(files, options, folder):
            formats.add(own[2])
            yield own

    tasks = _batches(noted())
    with workers.results(partial(_surveys, options=options), tasks) as results:
        for key, found in chain.from_iterable(results):
            surveys[key] = surveys[key] + found if key in surveys else found
    return replace(folder, surveys=surveys, is_uniform=formats == {usual})


# A file that cannot be read is passed over here, and gets its error when its turn comes.
def _texts(
    files: Sequence[object], options: ReadOptions, folder: Folder | None
) -> Iterator[tuple[str, bytes, Format | None]]:
    """Each file's name, text and format. A large one comes in several pieces."""
    for file in files:
        # A pipe can be read only once, so it has no say.
        is_file = isinstance(file, str | os.PathLike) and os.path.isfile(file)
        if not (is_file or isinstance(file, Source)):
            continue
        given = cast("StrPath | Source", file)
        with contextlib.suppress(InputError), contextlib.ExitStack() as closing:
            if may_be_large(file) and stands_alone(file):
                with contextlib.suppress(NotInPortions):
                    large = LargeFile(Stream.open(given, closing), options, folder)
                    yield from ((large.stream.name, x, large.format) for x in large.pieces())
                    continue
            source = given if isinstance(given, Source) else Source.open(given)
            data = text_of(source, options, Log())
            yield source.name, data, format_of(data, options, folder) if folder else None


_Batch = tuple[str, list[tuple[str, bytes]]]
"""A format's name, and the names and texts of some of its files."""


def _batches(texts: Iterator[tuple[str, bytes, Format | None]]) -> Iterator[_Batch]:
    for (known, is_small), some in groupby(
        texts, lambda x: (x[2], len(x[1]) <= small_files.LARGEST)
    ):
        size = small_files.MOST if is_small else 1
        while known and known.guesses_layout and (batch := list(islice(some, size))):
            yield known.names[0], [(source, data) for source, data, _ in batch]


def _surveys(batch: _Batch, options: ReadOptions) -> list[tuple[str, Any]]:
    name, files = batch
    known, found = format_named(name), []
    if len(files) >= small_files.FEWEST:
        with contextlib.suppress(InputError, NotInPortions):
            joined = small_files.Joined.of(known, [data for _, data in files])
            return [(name, known.survey("", joined.data, options))]
    for source, data in files:
        with contextlib.suppress(InputError):
            found.append((name, known.survey(source, data, options)))
    return found
