"""The one driver: from the files of two sides to a stream of matched blocks.

Every job collects what it needs from that stream: `totals.py` the scores, `explanations/` the
items and picks, and `campaigns/` the outcomes of each sentence.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from roughevalkit.annotations import Contents, FileLayer, Layer, Side
from roughevalkit.errors import InputError, OptionError
from roughevalkit.formats.record import Format
from roughevalkit.formats.registry import format_named, ruling_format
from roughevalkit.lattices.choices import file_written_out, has_lattice
from roughevalkit.options import Options
from roughevalkit.problems import Log
from roughevalkit.scoring.align.by_text import align_by_text
from roughevalkit.scoring.blocks import cut_into_blocks
from roughevalkit.scoring.compete import compete
from roughevalkit.scoring.engine.certain import Partners, PlainMatch
from roughevalkit.scoring.lattice_plan import Plan, Probed
from roughevalkit.scoring.match import Matcher
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.walked_block import WalkedBlock


class Pipeline:
    """Aligns the files once. A layer's blocks are the same however often they are asked for."""

    def __init__(
        self,
        name: str,
        hyp: Side,
        ref: Side,
        options: Options,
        *,
        shows_all: bool = False,
        renumber: Callable[[Contents], Contents] = lambda file: file,
    ) -> None:
        """`name` is that of the reference's file, within its folder if it has one.

        The keywords are for a hypothesis with a lattice. `shows_all` gives short runs all their
        alternatives, and `renumber` is applied to each file once choices have replaced its runs.
        """
        ref, options = _led_by_a_file(ref, len(hyp.files), options)
        if not options.ranked and any(file.is_ranked for file in hyp.files):
            options = replace(options, ranked=True)
        self.name, self.options = name, options
        self.resolved = hyp.is_resolved, ref.is_resolved
        self.format = common_format([*ref.files, *hyp.files])
        self._given = hyp.files
        if options.compete and any(map(has_lattice, hyp.files)):
            raise OptionError(
                f"--compete is for certain items, but {hyp.files[0].source} offers its rivals as "
                "tags already; leave it out"
            )
        only_top = options.ref_alternatives == "vote" and len(ref.files) == 1
        self._references = [file_written_out(file, "a reference", only_top) for file in ref.files]
        self._last_partners: Partners | None = None
        self._shows_all, self._renumber = shows_all, renumber
        self._prepare()

    def _prepare(self) -> None:
        hyps, self._plans = self._given, dict[str, Plan]()
        for name in {name for file in hyps for name, own in file.layers.items() if own.lattice}:
            hyps = self._without_lattices(hyps, name)
        self._align(hyps)

    def _without_lattices(self, hyps: Sequence[Contents], name: str) -> Sequence[Contents]:
        probed = [Probed.of(file, name, self.options) for file in hyps]
        pairs = list(zip(hyps, probed, strict=True))
        self._align([_with_layer(file, name, own.probes()) if own else file for file, own in pairs])
        aligned = self.aligned
        if name not in aligned.names:
            return hyps
        assert aligned.text is not None
        # Nothing is matched here, so the cheapest rule will do.
        matcher = Matcher(replace(self.options, match="exact"), aligned.text, None, "")
        files = aligned.ref_layers(name) + aligned.hyp_layers(name)
        block = MatchedBlock(name, aligned, aligned.sentences, files, self.resolved, matcher, Log())
        plan = self._plans[name] = Plan(probed, block, aligned.text, self.options, self._shows_all)
        return [
            self._renumber(_with_layer(file, name, plan.files[n].layer)) if own else file
            for n, (file, own) in enumerate(pairs)
        ]

    def _align(self, hyps: Sequence[Contents]) -> None:
        refs, options, self.log = self._references, self.options, hyps[0].log.fresh()
        for file in (*hyps, *refs):
            self.log.absorb(file.log)
        competing = compete(hyps, refs, options.compete, self.log)
        files = self.format.reconcile_sides(refs, competing, self.log)
        self.refs, self.hyps = files[: len(refs)], files[len(refs) :]
        if refs[0].text is None:
            from roughevalkit.scoring.align.by_id import align_by_id

            self.aligned = align_by_id(self.hyps, self.refs, options, self.log)
        else:
            self.aligned = align_by_text(self.hyps, self.refs, self.format, options, self.log)
        self.format.warn_of_idle_rules(refs[0], self.aligned.names, options, self.log)

    def leave_out_faulty(self, needed: str) -> None:
        """Warn of the layers that cannot be read, in place of failing. One is `needed`."""
        left_out = {
            name: fault
            for name in self.aligned.names
            if name != needed
            for file in (*self.refs, *self.hyps)
            for fault in file.log.faults_of(name)[:1]
        }
        for name, fault in left_out.items():
            message = f"{name} is left out, as it cannot be read; `roughevalkit validate` says why"
            self.log.warn(fault.source, message, fault.line, layers=[name])
            self.log.give_once(fault.source, message)
        names = [name for name in self.aligned.names if name not in left_out]
        self.aligned = replace(
            self.aligned, names=names, left_out=[*self.aligned.left_out, *left_out]
        )

    def keep_only(self, layers: Sequence[str]) -> None:
        self.aligned = replace(self.aligned, names=[x for x in self.aligned.names if x in layers])

    @property
    def offering(self) -> Sequence[Contents]:
        """The hypothesis with the weights that pruning goes by: a lattice's, where it has one."""
        return self._given if self._plans else self.hyps

    def listing_items(self, layer: str, only_top: bool) -> Pipeline:
        """The same files, with as many of a lattice's spans listed as can be, or its top ones."""
        if layer not in self._plans:
            return self
        other = copy(self)
        other._shows_all = True
        return other.pruning("top_k", 1 if only_top else self.options.top_k)

    def pruning(self, option: str, setting: float | None) -> Pipeline:
        """The same files, not read again, under another setting of a pruning option."""
        other, changed = copy(self), dict[str, Any]({option: setting})
        other.options, other.log = replace(self.options, **changed), Log()
        other.log.absorb(self.log)
        if self._plans:
            other._prepare()
        return other

    def plain_match(self, layer: str, log: Log) -> tuple[PlainMatch, Layer] | None:
        """A layer matched by the engine's shortcut, if it fits that, and the hypothesis's items."""
        aligned, files, options = self.aligned, (*self.hyps, *self.refs), self.options
        if len(files) > 2 or layer in self._plans or not self.format.matches_plainly(layer):
            return None
        given = [file.layers.get(layer) for file in files]
        if any(
            x is None or len(x.alternatives) or not (x.rules.by_word or options.match == "exact")
            for x in given
        ):
            return None
        hyp, ref = aligned.hyp_layers(layer)[0].layer, aligned.ref_layers(layer)[0].layer
        # Layers that follow each other often stand at the same places.
        last = self._last_partners
        if last is None or last.hyp is not hyp.spans[0] or last.ref is not ref.spans[0]:
            last = self._last_partners = Partners.of(hyp.spans[0], ref.spans[0])
        if last is None or any(own.format_columns or own.lattice for own in (hyp, ref)):
            return None
        for file in files:
            file.log.on_comparing(layer, log)
        return PlainMatch.of(hyp, ref, last, options.unlabelled), hyp

    def blocks(self, layer: str, log: Log) -> Iterator[MatchedBlock]:
        """The blocks of a layer, in the order of the reference's sentences."""
        aligned = self.aligned
        for file in (*self.hyps, *self.refs):
            file.log.on_comparing(layer, log)
        is_vote = self.options.ref_alternatives == "vote"
        around = _VotedLayers(self, layer) if is_vote else aligned
        arguments = self.format.arguments(layer, around, self.options, log)
        matcher = Matcher(self.options, aligned.text, arguments, self.hyps[0].source)
        files = aligned.ref_layers(layer) + aligned.hyp_layers(layer)
        if plan := self._plans.get(layer):
            yield WalkedBlock(
                plan, layer, aligned, aligned.sentences, files, self.resolved, matcher, log
            )
            return
        # An argument, one end of a relation, may match the phrase around its word. That phrase may
        # cross the edge of a block, so such a layer stays whole.
        parts = [(aligned.sentences, files)] if arguments else cut_into_blocks(aligned, files)
        for sentences, own in parts:
            yield MatchedBlock(layer, aligned, sentences, own, self.resolved, matcher, log)


@dataclass(frozen=True)
class _VotedLayers:
    """The reference's other layers after their vote, so that no outvoted phrase widens a word."""

    pipeline: Pipeline
    scored: str

    def hyp_layers(self, name: str) -> list[FileLayer]:
        return self.pipeline.aligned.hyp_layers(name)

    def ref_layers(self, name: str) -> list[FileLayer]:
        pipeline, aligned = self.pipeline, self.pipeline.aligned
        refs = aligned.ref_layers(name)
        if name == self.scored:
            return refs
        matcher = Matcher(pipeline.options, aligned.text, None, pipeline.hyps[0].source)
        files = refs + self.hyp_layers(name)
        block = MatchedBlock(
            name, aligned, aligned.sentences, files, pipeline.resolved, matcher, Log()
        )
        return [replace(refs[0], layer=block.as_layer(block.ref))]


def _with_layer(file: Contents, name: str, layer: Layer) -> Contents:
    return replace(file, layers={**file.layers, name: layer})


def common_format(files: Sequence[Contents]) -> Format:
    """The format whose rules hold for files that are compared."""
    ruling = ruling_format(file.format for file in files)
    for file in files:
        if format_named(file.format).family not in (ruling.family, *ruling.other_families):
            other = next(x for x in files if format_named(x.format).family == ruling.family)
            raise InputError(
                f"is in the {file.format} format, but {other.source} is in the {other.format} "
                "format; convert one of them, or pass --input-format if one was recognised wrongly",
                file.source,
            )
    return ruling


def _led_by_a_file(ref: Side, hyps: int, options: Options) -> tuple[Side, Options]:
    """All files are aligned to the first reference, so one that a folder lacks gives way."""
    if not ref.files[0].is_absent:
        return ref, options
    order = sorted(range(len(ref.files)), key=lambda n: ref.files[n].is_absent)
    hyp_weights, ref_weights = options.file_weights(hyps, len(order))
    weights = (*(hyp_weights if hyps > 1 else ()), *(ref_weights[n] for n in order))
    return replace(ref, files=[ref.files[n] for n in order]), replace(options, alt_weights=weights)
