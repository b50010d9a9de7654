"""Reads and hashes the files of a campaign."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from roughevalkit.annotations import Contents, Side
from roughevalkit.campaigns.annotators import Annotators, meet_annotators
from roughevalkit.campaigns.campaign import InputFile
from roughevalkit.campaigns.entries import Entry, enter
from roughevalkit.campaigns.humans import ReferenceAgreement
from roughevalkit.campaigns.mistakes import Mistakes
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.twins import Content, sha256
from roughevalkit.campaigns.weights import Weights
from roughevalkit.errors import InputError, RoughEvalError
from roughevalkit.files.folders import is_standoff_folder, open_input
from roughevalkit.formats.registry import format_named, ruling_format, with_common_layer_names
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.loading import Input, load_reference, signature
from roughevalkit.inputs.pairing import (
    Pair,
    frame_name,
    is_folder,
    pair_references,
    pair_up,
    with_stand_ins,
)
from roughevalkit.inputs.survey import survey
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.scoring.align.by_id import reference_sentences
from roughevalkit.scoring.pipeline import Pipeline


@dataclass(frozen=True, eq=False)
class Submission:
    """All that scoring one system takes, with no path left to open."""

    file: InputFile
    pairs: Sequence[Pair]
    subcorpus: Mapping[str, str]
    options: Options
    weights: Weights
    annotators: Annotators | None
    signature: str
    log: Log


class Reference:
    """The reference's files, read once for all systems."""

    def __init__(
        self, refs: Sequence[Input], options: Options, systems: Collection[Sequence[Input]]
    ) -> None:
        self._refs, self._options = refs, options
        self.annotators: Annotators | None = None
        hyps = [hyp for own in systems for hyp in own]
        ensembles = [len(own) for own in systems if len(own) > 1]
        # Beside a single file, a folder of standoff annotations is read as one input too.
        has_file = any(not is_folder(own) and _exists(own) for own in (*refs, *hyps))
        self.by_file = is_folder(refs[0]) and not (has_file and is_standoff_folder(refs[0]))
        self._read: dict[str, list[Side]] = {}
        digests: list[dict[str, str | None]] = [{} for _ in refs]
        pairs = [Pair("", [], refs)]
        if self.by_file:
            pairs = survey(pair_references(refs, options), options)
        for pair in pairs:
            loaded: list[Side | None] = []
            folders = pair.folders or [None] * len(refs)
            for own, given, folder in zip(digests, pair.refs, folders, strict=True):
                if given is None and folder:
                    loaded.append(None)
                    continue
                source, own[pair.name] = _opened(given)
                loaded.append(
                    load_reference(source, options, frame_name("reference", len(loaded)), folder)
                )
            self._read[pair.name] = with_stand_ins(loaded, folders)
            voters = sum(map(_count_annotators, self._read[pair.name]))
            self._weights = Weights.of(options, ensembles, voters)
        self.contents = _contents(refs, digests)
        self.files = tuple(own.file for own in self.contents)
        self._read = _with_layers_named(self._read)
        real = {
            name: [file for side in sides for file in side.files if not file.is_absent]
            for name, sides in self._read.items()
        }
        main = {name: files[0] for name, files in real.items()}
        self.sizes = {name: _count_sentences(files) for name, files in real.items()}
        self.layers = {name: None for contents in main.values() for name in contents.layers}
        self.default_layers = format_named(next(iter(main.values())).format).default_layers
        parts = {name: name.partition("/")[0] for name in main}
        if len(set(parts.values())) == 1:
            parts = {name: name for name in main}
        self._subcorpus = parts if len(parts) > 1 else {}

    @property
    def sides(self) -> list[Side]:
        return [side for sides in self._read.values() for side in sides]

    def meet_annotators(self, settings: CampaignSettings, log: Log) -> ReferenceAgreement | None:
        """If there are several, each later submission is compared with them too."""
        self.annotators, found = meet_annotators(
            self._read, self.files, self._options, settings, log
        )
        return found

    def submission(
        self, hyps: Sequence[Input]
    ) -> tuple[Submission | RoughEvalError, list[Content]]:
        """An error is a value here, since it spoils one system only."""
        try:
            return self._submission(hyps)
        except RoughEvalError as fault:
            return fault, []

    def _submission(self, hyps: Sequence[Input]) -> tuple[Submission, list[Content]]:
        log, options = Log(), self._options
        digests: list[dict[str, str | None]] = [{} for _ in hyps]
        pairs = [Pair("", hyps, [])]
        if self.by_file:
            for hyp in (hyp for hyp in hyps if not is_folder(hyp)):
                _opened(hyp)
                raise InputError("is no folder, but the reference is one", _file(hyp, {}).source)
            pairs = pair_up(hyps, self._refs, options, log)
        opened = []
        for pair in pairs:
            sources = list(pair.hyps)
            for number in (n for n, source in enumerate(sources) if source is not None):
                sources[number], digests[number][pair.name] = _opened(sources[number])
            opened.append(replace(pair, hyps=sources, refs=self._read[pair.name]))
        contents = _contents(hyps, digests)
        weighted = self._weights.for_system(options, len(hyps) > 1, len(hyps))
        submission = Submission(
            _together([own.file for own in contents]),
            opened,
            self._subcorpus,
            options,
            self._weights,
            self.annotators,
            signature(weighted, hyps, self._refs),
            log,
        )
        return submission, contents


def score_submission(
    given: Submission | RoughEvalError, settings: CampaignSettings, sampled: int = 0
) -> tuple[InputFile, Entry] | RoughEvalError:
    """`sampled` is the number of its mistakes to keep in words."""
    if isinstance(given, RoughEvalError):
        return given
    try:
        entry = enter(
            pipelines_of(given),
            given.subcorpus,
            given.options,
            settings,
            given.signature,
            given.log,
            given.annotators,
            Mistakes(sampled) if sampled else None,
        )
    except RoughEvalError as fault:
        return fault
    return given.file, entry


def collect_mistakes(given: Submission, layer: str, mistakes: Mistakes) -> Mistakes:
    """From one layer alone, of a system that has been scored before."""
    for pipeline in pipelines_of(given):
        for block in pipeline.blocks(layer, Log()) if layer in pipeline.aligned.names else ():
            mistakes.add(pipeline, block)
    return mistakes


def pipelines_of(given: Submission) -> Iterator[Pipeline]:
    options = given.options

    def pipeline(pair: Pair) -> Pipeline:
        is_ensemble = len(pair.hyps) > 1
        hyp, ref = pair.load(options)
        weighted = given.weights.for_system(options, is_ensemble, len(hyp.files))
        return Pipeline(pair.name, hyp, ref, weighted)

    return map(pipeline, survey(given.pairs, options))


def _with_layers_named(read: Mapping[str, list[Side]]) -> dict[str, list[Side]]:
    """The layer to rank by is chosen before any system is read, so none may rename it."""
    named = with_common_layer_names(x for own in read.values() for side in own for x in side.files)
    return {
        name: [replace(side, files=[next(named) for _ in side.files]) for side in sides]
        for name, sides in read.items()
    }


def _count_annotators(side: Side) -> int:
    return sum(max(1, len(file.raters.names)) if file.raters else 1 for file in side.files)


def _count_sentences(refs: Sequence[Contents]) -> int:
    """Files with a text are aligned to the first. Others have every annotator's sentences."""
    rules = ruling_format(file.format for file in refs)
    if rules.other_families:
        # Such a format lists the documents that any of the references has.
        refs = rules.reconcile(list(refs), Log())
    has_text = any(file.text is not None for file in refs)
    return len(refs[0].sentences if has_text else reference_sentences(refs, Log())[0])


def _exists(given: Input) -> bool:
    return not isinstance(given, str | os.PathLike) or os.path.exists(given)


def _opened(given: Any) -> tuple[Any, str | None]:
    """A path is opened here, so that the hash is that of the very bytes that are scored."""
    if not isinstance(given, str | os.PathLike):
        return given, None
    source = open_input(given)
    return source, sha256(source)


def _file(given: Input, digests: Mapping[str, str | None]) -> InputFile:
    if not isinstance(given, str | os.PathLike):
        return InputFile(given.source if isinstance(given, Annotations) else "DataFrame", None)
    if "" in digests or not is_folder(given):
        return InputFile(os.fspath(given), digests.get(""))
    listed = "".join(f"{digest}  {name}\n" for name, digest in digests.items())
    return InputFile(os.fspath(given), hashlib.sha256(os.fsencode(listed)).hexdigest())


def _contents(
    inputs: Sequence[Input], digests: Sequence[Mapping[str, str | None]]
) -> list[Content]:
    return [Content.of(x, _file(x, own), own) for x, own in zip(inputs, digests, strict=True)]


def _together(members: Sequence[InputFile]) -> InputFile:
    """An ensemble's hash is that of its members' hashes, one on each line."""
    if len(members) == 1:
        return members[0]
    listed = "".join(f"{own.sha256}\n" for own in members)
    digest = hashlib.sha256(listed.encode()).hexdigest()
    is_hashed = all(own.sha256 for own in members)
    return InputFile(" + ".join(own.source for own in members), digest if is_hashed else None)
