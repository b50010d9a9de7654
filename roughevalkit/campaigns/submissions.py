"""Reads the reference of a campaign once, and gives each system all that scoring it takes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from roughevalkit.annotations import Side
from roughevalkit.campaigns.annotators import Annotators, meet_annotators
from roughevalkit.campaigns.campaign import InputFile
from roughevalkit.campaigns.corpus import (
    count_sentences,
    count_voters,
    goes_by_file,
    read_references,
    real_files,
    reference_pairs,
    subcorpora,
    system_pairs,
    with_layers_named,
)
from roughevalkit.campaigns.entries import Entry, enter
from roughevalkit.campaigns.hashes import Digests, contents_of, file_of_system, opened_and_hashed
from roughevalkit.campaigns.humans import ReferenceAgreement
from roughevalkit.campaigns.mistakes import Mistakes
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.campaigns.twins import Content
from roughevalkit.campaigns.weights import Weights
from roughevalkit.errors import RoughEvalError
from roughevalkit.formats.registry import format_named
from roughevalkit.inputs.loading import Input, signature
from roughevalkit.inputs.pairing import Pair
from roughevalkit.inputs.survey import survey
from roughevalkit.options import Options
from roughevalkit.problems import Log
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
        self.by_file = goes_by_file(refs, systems)
        ensembles = [len(own) for own in systems if len(own) > 1]
        self._read: dict[str, list[Side]] = {}
        digests: dict[str, Digests] = {}
        for pair in survey(reference_pairs(refs, self.by_file, options), options):
            sources, digests[pair.name] = opened_and_hashed(pair.refs)
            self._read[pair.name] = read_references(replace(pair, refs=sources), options)
            self._weights = Weights.of(options, ensembles, count_voters(self._read[pair.name]))
        self.contents = contents_of(refs, digests)
        self.files = tuple(own.file for own in self.contents)
        self._read = with_layers_named(self._read)
        real = {name: real_files(sides) for name, sides in self._read.items()}
        main = {name: files[0] for name, files in real.items()}
        self.sizes = {name: count_sentences(files) for name, files in real.items()}
        self.layers = {name: None for contents in main.values() for name in contents.layers}
        self.default_layers = format_named(next(iter(main.values())).format).default_layers
        self._subcorpus = subcorpora(main)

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
        digests: dict[str, Digests] = {}
        opened = []
        for pair in system_pairs(hyps, self._refs, self.by_file, options, log):
            sources, digests[pair.name] = opened_and_hashed(pair.hyps)
            opened.append(replace(pair, hyps=sources, refs=self._read[pair.name]))
        contents = contents_of(hyps, digests)
        weighted = self._weights.for_system(options, len(hyps) > 1, len(hyps))
        submission = Submission(
            file_of_system(contents),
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
