"""Scores many small pairs of files as one pair, and gives each file its own warnings back."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import Any, cast

import numpy as np

from roughevalkit.annotations import Contents, Side, Text
from roughevalkit.arrays import Ints
from roughevalkit.errors import RoughEvalError
from roughevalkit.files.source import Source
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs import small_files
from roughevalkit.inputs.large_files import stands_alone
from roughevalkit.inputs.pairing import Pair
from roughevalkit.inputs.parsing import (
    Folder,
    as_read,
    format_in_folder,
    text_of,
    warn_of_idle_options,
)
from roughevalkit.inputs.small_files import Joined
from roughevalkit.options import Options
from roughevalkit.parallel.workers import SERIAL, Workers
from roughevalkit.problems import Log
from roughevalkit.scoring.totals import Totals
from roughevalkit.streaming.job import Job, Progress
from roughevalkit.streaming.run import each_pair


def totals_of_folders(
    pairs: Sequence[Pair], job: Job[Totals], workers: Workers, tell: Progress
) -> Iterator[Totals]:
    """As `each_pair`, but only the sum of the totals is that of the pairs."""
    for are_small, group in groupby(_batches(pairs), lambda own: len(own) > 1):
        some = list(group)
        if not are_small:
            yield from each_pair([pair for (pair,) in some], job, workers, tell)
            continue
        batches = iter(some) if workers == SERIAL else (list(map(Pair.opened, own)) for own in some)
        with workers.results(partial(_totals, job), batches) as results:
            yield from (own for batch in results for own in batch)


def _batches(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    for is_small, some in groupby(pairs, _is_small):
        run = list(some)
        size = small_files.MOST if is_small and len(run) >= small_files.FEWEST else 1
        yield from (run[start : start + size] for start in range(0, len(run), size))


def _is_small(pair: Pair) -> bool:
    paths: list[Any] = [*pair.refs[pair.holds_both :], *pair.hyps]
    with contextlib.suppress(OSError):
        return bool(pair.folders) and all(
            path and 0 < os.path.getsize(path) <= small_files.LARGEST and stands_alone(path)
            for path in paths
        )
    return False


def _totals(job: Job[Totals], pairs: Sequence[Pair]) -> list[Totals]:
    # Whatever is odd, an error included, gets its right words when its file is taken alone.
    with contextlib.suppress(RoughEvalError):
        return _together(job, pairs)
    return list(map(job.work, pairs))


def _together(job: Job[Totals], pairs: Sequence[Pair]) -> list[Totals]:
    first, refs = pairs[0], len(pairs[0].refs)
    sides, files, joined = dict[int, Side](), list[Contents](), {}
    for place, folder in list(enumerate(first.folders))[first.holds_both :]:
        assert folder is not None
        sources = [_opened([*pair.refs, *pair.hyps][place]) for pair in pairs]
        options = replace(job.options, ranked=False) if place < refs else job.options
        # No path and no message holds this name.
        both, name = first.holds_both and place == refs, f"\0{place}\0"
        read, starts = _read(name, sources, options, folder, both)
        sides |= {place: Side(read[:1])} | ({0: Side(read[1:])} if both else {})
        files.append(read[0])
        joined[name] = [source.name for source in sources], starts
    _check_in_step(files, [starts for _, starts in joined.values()])
    every = [sides[place] for place in sorted(sides)]
    totals = job.work(replace(first, refs=every[:refs], hyps=every[refs:], holds_both=False))
    logs = totals.log.by_file(joined)
    # The warning of outer bounds names a sentence by its number.
    if logs is None or any(own.whole.inexact.any() for own in totals.layers.values()):
        raise NotInPortions
    inputs = [replace(own, files=len(pairs)) for own in totals.inputs]
    found = [Totals({}, log) for log in logs] + [Totals({})] * (len(pairs) - len(logs))
    return [replace(totals, log=found[0].log, inputs=inputs), *found[1:]]


def _opened(given: Any) -> Source:
    return given if isinstance(given, Source) else Source.open(given)


def _read(
    name: str, sources: Sequence[Source], options: Options, folder: Folder, both: bool
) -> tuple[list[Contents], Sequence[int]]:
    options, recoding = replace(options), Log()
    texts = [text_of(source, options, recoding) for source in sources]
    told = texts[:1] if folder.is_uniform else texts
    known, *others = {format_in_folder("", text, options, folder)[0] for text in told}
    rules, survey = known.portions(), folder.surveys.get(known.names[0])
    if others or recoding.problems() or not rules or (known.guesses_layout and survey is None):
        raise NotInPortions
    joined = Joined.of(known, texts)
    log = Log(keep_all=True, file_starts=joined.starts)
    frame = rules.frame(joined.data, survey, options, both)
    found = rules.read(name, joined.data, options, log, survey, frame, both)
    log.stop_on_error()
    if (
        found.files[0].raters
        or not rules.is_read_as_apart(joined.data, found)
        or (both and options.column)
    ):
        raise NotInPortions
    if not both:
        warn_of_idle_options(found.files[0], options, log)
    return [as_read(file, options, folder) for file in found.files], joined.starts


def _check_in_step(files: Sequence[Contents], starts: Sequence[Sequence[int]]) -> None:
    """Each file must have a sentence, and the very text of its partners."""
    known, *others = {format_named(file.format) for file in files}
    rules = known.portions()
    firsts = [
        np.append(np.searchsorted(file.sentences.lines, own), len(file.sentences))
        for file, own in zip(files, starts, strict=True)
    ]
    if others or not rules or not all(np.diff(own).all() for own in firsts):
        raise NotInPortions
    by_records, text = rules.are_in_step(files), cast(Text, files[0].text)
    for file, first in zip(files[1:], firsts[1:], strict=True):
        own, has_as_many = cast(Text, file.text), np.array_equal(first, firsts[0])
        if by_records is not None:
            is_in_step = by_records and has_as_many
        elif known.pairs_by_position:
            is_in_step = has_as_many and np.array_equal(own.first_tokens, text.first_tokens)
        else:
            edges = own.sentence_bounds[first], text.sentence_bounds[firsts[0]]
            is_in_step = np.array_equal(*edges) and own.spells(text)
        if not is_in_step or _has_shuffled_ids(file, first, files[0], firsts[0]):
            raise NotInPortions


def _has_shuffled_ids(file: Contents, first: Ints, other: Contents, other_first: Ints) -> bool:
    """In all the files together, or in one."""
    ids, wanted = file.sentences.ids, other.sentences.ids
    edges = zip(pairwise(first.tolist()), pairwise(other_first.tolist()), strict=True)
    parts = [(ids, wanted), *((ids[a:b], wanted[c:d]) for (a, b), (c, d) in edges)]
    return any(own != theirs and sorted(own) == sorted(theirs) for own, theirs in parts)
