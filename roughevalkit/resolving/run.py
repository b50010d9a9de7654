"""From the inputs of `resolve` to its files."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import IO, Any

from roughevalkit.agreement.annotators import are_files
from roughevalkit.agreement.figures import Dispute
from roughevalkit.errors import InputError, RoughEvalError
from roughevalkit.files.source import StrPath
from roughevalkit.files.spool import scratch_file, spooled
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.pairing import check_stdin_once
from roughevalkit.options import Options
from roughevalkit.resolving.adjudication import adjudicate, check_decisions
from roughevalkit.resolving.decisions import Decisions, read_decisions
from roughevalkit.resolving.joining import Joined
from roughevalkit.resolving.oracle import (
    Bound,
    Comparison,
    Counted,
    add_up_files,
    count_file,
    find_bound,
)
from roughevalkit.resolving.overrides import Override
from roughevalkit.resolving.pieces import Corpus, File, Inputs, Piece
from roughevalkit.resolving.plan import Plan
from roughevalkit.resolving.result import Resolution
from roughevalkit.resolving.settings import GivenMap, ResolveSettings
from roughevalkit.resolving.target import as_annotators
from roughevalkit.resolving.writing import Tally, without_lattices, write_piece
from roughevalkit.scoring.summary import unused_map_warnings
from roughevalkit.streaming.job import Progress

_MOST_PASSES = 3
"""Over one file, to learn its habits. One is usual, and two are needed if its start misleads."""
_Files = dict[str, dict[str, Iterable[bytes]]]
"""What `Target.write` takes."""


def resolve_files(
    given: Any,
    output: StrPath,
    refs: Sequence[Any],
    decisions: StrPath | None,
    settings: ResolveSettings,
    options: Options,
    label_map: GivenMap,
    tell: Progress,
) -> Resolution:
    own = list(
        given.values() if isinstance(given, Mapping) else given if are_files(given) else [given]
    )
    check_stdin_once([*own, *refs, decisions])
    paths = _paths([*own, *refs, decisions, label_map.path])
    # They may come through a pipe, which a second try could not read again.
    filled_in = (
        None if decisions is None else cache(lambda: read_decisions(decisions, options.encoding))
    )
    make_plan = partial(Plan.of, output=output, paths=paths, settings=settings, options=options)
    with contextlib.ExitStack() as closing:
        spool = closing.enter_context(scratch_file())
        inputs = Inputs(
            as_annotators(given, output), refs, options, label_map.labels, tell, closing
        )
        with contextlib.suppress(NotInPortions):
            return _Run(inputs.in_pieces(), settings, make_plan, filled_in, spool).result(paths)
        return _Run(inputs.at_once(), settings, make_plan, filled_in, spool).result(paths)


def _paths(inputs: Sequence[object]) -> list[str]:
    sources = (own.source if isinstance(own, Annotations) else own for own in inputs)
    return [os.fspath(own) for own in sources if isinstance(own, str | os.PathLike)]


@dataclass(eq=False)
class _Run:
    corpus: Corpus
    settings: ResolveSettings
    make_plan: Callable[[Piece], Plan]
    decisions: Callable[[], Decisions] | None
    spool: IO[bytes]
    """Holds the output, of which nothing is written before all is done."""
    _plan: Plan | None = None
    _bound: Bound | None = None
    _comparison: Comparison | None = None
    """That of a piece which is everything. Smaller ones are compared again for their picks."""

    @property
    def plan(self) -> Plan:
        assert self._plan is not None
        return self._plan

    def result(self, paths: Sequence[str]) -> Resolution:
        settings, log = self.settings, self.corpus.log
        if settings.has_reference:
            totals, shapes = add_up_files(self.corpus.each("scoring", self._count_file))
            self._bound = find_bound(totals, shapes, self.plan, log)
        files, tally = _Files(), Tally()
        for own_files, own in self.corpus.each("resolving", self._write_file):
            files |= own_files
            tally.add(own, is_same_file=False)
        self.corpus.warn_of_gaps(tally.unlike)
        log.go_on_with(tally.reading_log)
        plan = self.plan
        if self.decisions:
            check_decisions(self.decisions(), tally.disputes, plan.own_format, log)
        log.absorb_second_pass(tally.logs.values())
        plan.target.write(files, paths)
        unused = unused_map_warnings(tally.unused_entries or ())
        return Resolution(
            output=plan.target.path,
            format=plan.target.format,
            files=len(files),
            pick=settings.pick,
            annotators=tuple(plan.voters.numbers),
            layers={name: replace(x, items=tally.items[name]) for name, x in tally.counts.items()},
            bound=(plan.layer, settings.measure, self._bound.value) if self._bound else None,
            signature=f"{plan.options.signature(always=[])}|{settings.signature()}",
            warnings=(*log.warnings(list(tally.counts)), *unused),
            inputs=tuple(tally.inputs),
        )

    def _follow_the_plan(self, piece: Piece) -> None:
        if self._plan is None:
            self._plan = self.make_plan(piece)
        elif not piece.is_everything:
            self._plan.check(piece)

    def _count_file(self, file: File) -> Counted:
        return file(lambda pieces: count_file(map(self._compared, pieces)))

    def _compared(self, piece: Piece) -> Comparison:
        self._follow_the_plan(piece)
        with _true_of_the_whole(piece):
            found = self._comparison or Comparison(piece, self.plan.layer, self.plan.options)
        self._comparison = found if piece.is_everything else None
        return found

    def _write_file(self, file: File) -> tuple[_Files, Tally]:
        whole = None
        for _ in range(_MOST_PASSES):
            files, tally, whole = file(partial(self._write_pieces, whole))
            if whole.was_right():
                return files, tally
        raise NotInPortions

    def _write_pieces(
        self, earlier: WholeFile | None, pieces: Iterator[Piece]
    ) -> tuple[_Files, Tally, WholeFile]:
        with scratch_file() as text, scratch_file() as ids:
            joined, whole, tally, stream = Joined(text), WholeFile(ids, earlier), Tally(), None
            for piece in pieces:
                if piece.portion is None:
                    written, tally = self._write_piece(piece, WholeFile())
                    files = {name: self._spooled(own) for name, own in written.items()}
                    return files, tally, WholeFile()
                written, own = self._write_piece(piece, whole)
                ((name, portion),), stream = written.items(), piece.stream
                joined.add(portion[""], piece.portion, whole.drops_space)
                tally.add(own, is_same_file=True)
                whole.next_portion()
                del piece
            assert stream is not None
            if not whole.was_right():
                return {}, tally, whole
            whole.check_ids()
            data = spooled(self.spool, joined.like(stream, self.plan.options.encoding))
            return {name: {"": data}}, tally, whole

    def _spooled(self, files: Mapping[str, bytes]) -> dict[str, Iterable[bytes]]:
        return {extension: spooled(self.spool, [data]) for extension, data in files.items()}

    def _write_piece(
        self, piece: Piece, whole: WholeFile
    ) -> tuple[dict[str, dict[str, bytes]], Tally]:
        self._follow_the_plan(piece)
        plan, overrides, disputes = self.plan, dict[str, Override](), dict[str, Dispute]()
        with _true_of_the_whole(piece):
            if self._bound:
                overrides[plan.layer] = self._compared(piece).override(self._bound)
                self._comparison = None
            # After that, since only what the reference lacks is to take its top tags.
            piece = without_lattices(piece, self.settings)
            if self.decisions:
                overrides, disputes = adjudicate(self.decisions(), piece, plan.options, whole)
            files, tally = write_piece(piece, plan, overrides, whole)
        return files, replace(tally, disputes=disputes)


@contextlib.contextmanager
def _true_of_the_whole(piece: Piece) -> Iterator[None]:
    """An error that names no place may list what is at fault, or be true of this piece alone."""
    try:
        yield
    except RoughEvalError as fault:
        if piece.is_everything or isinstance(fault, InputError):
            raise
        raise NotInPortions from None
