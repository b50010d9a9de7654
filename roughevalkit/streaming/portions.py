"""Runs a job on the portions of one pair of inputs."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from roughevalkit.annotations import Side
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.source import Source
from roughevalkit.files.stream import Stream
from roughevalkit.formats.portions import Frame, NotInPortions
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.large_files import LargeFile, Portion
from roughevalkit.inputs.pairing import Pair
from roughevalkit.inputs.parsing import Folder
from roughevalkit.options import Options
from roughevalkit.parallel.workers import Workers
from roughevalkit.streaming.cutting import cut
from roughevalkit.streaming.evidence import Evidence, Ledger, evidence_of
from roughevalkit.streaming.job import Job, Progress

Done = TypeVar("Done")


def in_portions(pair: Pair, job: Job[Done], workers: Workers, tell: Progress) -> Done:
    """What `job.work(pair)` gives. It is called just so if the inputs must be read whole."""
    with contextlib.ExitStack() as closing:
        large = LargePair(pair, closing)
        with contextlib.suppress(NotInPortions):
            return large.result(job, workers, tell)
        piped = large.piped()
    return job.work(_with_inputs(pair, piped))


class LargePair:
    """Inputs that several jobs can go through, one after the other, even if they are pipes."""

    def __init__(self, pair: Pair, closing: contextlib.ExitStack) -> None:
        self._pair = pair
        self.streams = {n: Stream.open(own, closing) for n, own in _inputs(pair).items()}

    def result(self, job: Job[Done], workers: Workers, tell: Progress) -> Done:
        """Raises `NotInPortions` if the inputs must be read whole."""
        found = _Passes(self._pair, self.streams, job, workers, tell).result()
        return job.finish(found, list(self.streams.values())) if job.finish else found

    def piped(self) -> dict[int, Source]:
        """A pipe has been emptied into its stream. A file is better read only when it is needed."""
        inputs = _inputs(self._pair).items()
        return {n: self.streams[n].whole() for n, own in inputs if _is_pipe(own)}


def _is_pipe(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and (given == "-" or not os.path.isfile(given))


def _inputs(pair: Pair) -> dict[int, Any]:
    """By their places among the references and then the hypotheses."""
    return {n: own for n, own in enumerate([*pair.refs, *pair.hyps]) if own is not None}


def _with_inputs(pair: Pair, inputs: dict[int, Any]) -> Pair:
    every = [inputs.get(n, own) for n, own in enumerate([*pair.refs, *pair.hyps])]
    return replace(pair, refs=every[: len(pair.refs)], hyps=every[len(pair.refs) :])


@dataclass(frozen=True, eq=False)
class _Input:
    place: int
    options: Options
    folder: Folder | None
    holds_both: bool


class _Passes(Generic[Done]):
    def __init__(
        self,
        pair: Pair,
        streams: dict[int, Stream],
        job: Job[Done],
        workers: Workers,
        tell: Progress,
    ) -> None:
        self._job, self._workers, self._tell = job, workers, tell
        self._pair = _with_inputs(replace(pair, holds_both=False), dict.fromkeys(streams))
        refs, folders = len(pair.refs), pair.folders or [None] * (len(pair.refs) + len(pair.hyps))
        # Only the hypothesis is ranked, and a file that holds both sides is the main hypothesis.
        as_reference = replace(job.options, ranked=False) if pair.hyps else job.options
        self._inputs = [
            _Input(
                n,
                as_reference if n < refs else job.options,
                folders[n],
                pair.holds_both and n == refs,
            )
            for n in sorted(streams, key=lambda n: not (pair.holds_both and n == refs))
        ]
        self._files = [LargeFile(streams[x.place], x.options, x.folder) for x in self._inputs]
        if len({file.format for file in self._files}) > 1 or (
            pair.holds_both and job.options.column
        ):
            raise NotInPortions
        self._name, self._rules = self._files[0].format.names[0], self._files[0].rules
        self._surveys: list[Any] = []
        self._frames: list[Frame] = []
        self._is_final: list[bool] = []
        # By file and portion, the sentences that the skim found, and that an earlier pass read.
        self._skimmed: list[list[int]] = []
        self._sentences: list[list[int]] | None = None

    def result(self) -> Done:
        try:
            for file, own in zip(self._files, self._inputs, strict=True):
                self._start(file, own)
            groups = [self._surveys] if self._job.is_one_score else [[x] for x in self._surveys]
            self._surveys = [own for group in groups for own in self._rules.together(group)]
            while True:
                ledgers = [Ledger(self._rules) for _ in self._files]
                try:
                    found = self._pass(ledgers)
                except (InputError, OptionError):
                    if not self._learns(self._whole_surveys()):
                        raise
                    continue
                if self._learns([own.survey for own in ledgers]):
                    continue
                for ledger in ledgers:
                    ledger.check_whole()
                counted = [own.sentences[:-1] for own in ledgers]
                if counted == self._skimmed or self._sentences:
                    return found
                self._sentences = counted
        except InputError as fault:
            raise _as_of_the_whole(fault) from None

    def _start(self, file: LargeFile, own: _Input) -> None:
        survey = own.folder.surveys.get(self._name) if own.folder else None
        is_final = survey is not None or not file.format.guesses_layout
        survey = survey if is_final else file.first_survey()
        if self._rules.is_quick_to_survey and not is_final:
            survey, is_final = file.survey(), True
        frame = self._rules.frame(file.head, survey, own.options, own.holds_both)
        self._surveys.append(survey)
        self._frames.append(frame)
        self._is_final.append(is_final)

    def _whole_surveys(self) -> list[Any]:
        known = zip(self._files, self._is_final, strict=True)
        return [None if is_final else file.survey() for file, is_final in known]

    def _learns(self, surveys: Sequence[Any]) -> bool:
        """Take in the surveys of the whole files, and say whether any is read otherwise by them."""
        changed = False
        for n, (own, survey) in enumerate(zip(self._inputs, surveys, strict=True)):
            if not self._is_final[n] and survey is not None:
                asked = own.options, own.holds_both
                decide = self._rules.decisions
                changed |= decide(survey, *asked) != decide(self._surveys[n], *asked)
                self._surveys[n] = survey
                self._frames[n] = self._rules.frame(self._files[n].head, survey, *asked)
            self._is_final[n] = True
        return changed

    def _pass(self, ledgers: Sequence[Ledger]) -> Done:
        def checked(results: Iterator[tuple[Done, list[Evidence]]]) -> Iterator[Done]:
            for done, evidence in results:
                for ledger, own in zip(ledgers, evidence, strict=True):
                    ledger.add(own)
                yield done

        work = partial(_work_on, self._pair, self._inputs, self._job.work)
        with self._workers.results(work, self._portions()) as results:
            return self._job.add(checked(results))

    def _portions(self) -> Iterator[list[Portion]]:
        self._skimmed = [[] for _ in self._files]
        stream = max((file.stream for file in self._files), key=lambda own: own.size)
        for number, own in enumerate(cut(self._files, self._frames, self._job.heft)):
            portions = []
            for n, (data, lines, sentences) in enumerate(own):
                before = sum((self._sentences or self._skimmed)[n][:number])
                reading = self._name, data, self._surveys[n], self._frames[n]
                portions.append(Portion(self._files[n].stream.name, *reading, lines, before))
                self._skimmed[n] += [sentences] * bool(sentences)
            if not number and not own[0][2]:
                # There is no cut, so nothing is gained.
                raise NotInPortions
            self._tell("megabytes", stream.position >> 20, stream.size >> 20)
            yield portions


def _work_on(
    pair: Pair, inputs: Sequence[_Input], work: Callable[[Pair], Done], portions: Sequence[Portion]
) -> tuple[Done, list[Evidence]]:
    pairs = list(zip(inputs, portions, strict=True))
    readings = [own.read(x.options, x.holds_both, x.folder) for x, own in pairs]
    known = format_named(portions[0].format)
    rules = known.portions()
    if rules is None or any(
        x.folder and own.files[0].raters for x, own in zip(inputs, readings, strict=True)
    ):
        raise NotInPortions
    evidence = evidence_of(readings, known, rules)
    sides = {x.place: Side(own.files[:1]) for x, own in zip(inputs, readings, strict=True)}
    if inputs[0].holds_both:
        sides[0] = Side(readings[0].files[1:])
    pair = replace(pair, portions={x.place: own for x, own in pairs})
    return work(_with_inputs(pair, sides)), evidence


def _as_of_the_whole(fault: InputError) -> Exception:
    """An error that names no line, or just the first, may be true of a portion only."""
    if (fault.line or 0) <= 1:
        return NotInPortions()
    message = re.sub(r"\((?=\d+ more; `roughevalkit validate`)", "(at least ", fault.message)
    return InputError(message, fault.source, fault.line)
