"""Makes the picks of one piece, has its format write them, and reads that back."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from roughevalkit.agreement.alignment import are_alike
from roughevalkit.agreement.figures import Dispute
from roughevalkit.agreement.namesakes import Namesakes
from roughevalkit.annotations import Contents
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.registry import format_named
from roughevalkit.formats.whole_file import WholeFile
from roughevalkit.lattices.choices import file_with_top_sequence, file_written_out, has_lattice
from roughevalkit.problems import Log
from roughevalkit.resolving.overrides import Override
from roughevalkit.resolving.parts import Picker
from roughevalkit.resolving.pieces import Piece
from roughevalkit.resolving.plan import Plan
from roughevalkit.resolving.read_back import check_written
from roughevalkit.resolving.result import Settled
from roughevalkit.resolving.settings import ResolveSettings
from roughevalkit.scoring.inputs_read import InputRead, add_up_inputs


@dataclass(eq=False)
class Tally:
    """What the summary needs of some pieces."""

    counts: dict[str, Settled] = field(default_factory=dict)
    items: Counter[str] = field(default_factory=Counter)
    inputs: list[InputRead] = field(default_factory=list)
    unused_entries: frozenset[str] | None = None
    reading_log: Log = field(default_factory=Log)
    logs: defaultdict[str, Log] = field(default_factory=lambda: defaultdict(Log))
    """A log for each file keeps its warnings together."""
    disputes: dict[str, Dispute] = field(default_factory=dict)
    """Those that a decision names, by id."""
    unlike: list[Namesakes] = field(default_factory=list)

    def add(self, later: Tally, is_same_file: bool) -> None:
        for name, own in later.counts.items():
            self.counts[name] = self.counts.get(name, Settled()) + own
        self.items.update(later.items)
        self.inputs = add_up_inputs([self.inputs, later.inputs], 0)
        if is_same_file:
            self.inputs = [replace(own, files=1) for own in self.inputs]
        unused = [x for x in (self.unused_entries, later.unused_entries) if x is not None]
        self.unused_entries = frozenset.intersection(*unused)
        self.reading_log.go_on_with(later.reading_log)
        for name, log in later.logs.items():
            self.logs[name].go_on_with(log)
        self.disputes |= later.disputes
        self.unlike += later.unlike


def without_lattices(piece: Piece, settings: ResolveSettings) -> Piece:
    """A file votes with its top tags, unless its choices may stay open or are settled by hand."""
    shelf = piece.shelf
    for file in filter(has_lattice, [own.contents for own in shelf.originals]):
        if settings.decide_at is None and not settings.has_decisions:
            shelf.renew(file_with_top_sequence(file, piece.log))
        else:
            shelf.renew(
                file_written_out(file, "--decisions" if settings.has_decisions else "--decide-at")
            )
    return replace(piece, batches=list(map(shelf.renewed, piece.batches)))


def write_piece(
    piece: Piece, plan: Plan, overrides: Mapping[str, Override], whole: WholeFile
) -> tuple[dict[str, dict[str, bytes]], Tally]:
    """Gives, by the name in the folder, what `Format.write` gave."""
    target, tally = plan.target, _tally_of_inputs(piece)
    picker = Picker(piece.shelf, plan.voters, overrides, plan.settings, plan.options, target.format)
    parts, logs = defaultdict[str, list[Part]](list), tally.logs
    for batch in piece.batches:
        for file in batch.read:
            logs[batch.name].absorb(file.log)
        if whole.is_cut and _may_be_paired_otherwise(batch.files):
            raise NotInPortions
        if batch.files:
            parts[batch.name if target.is_folder else ""] += picker.parts(batch, logs[batch.name])
    files = {}
    for name, own in parts.items():
        if len(own) > 1:
            # The sentences that the first file lacks go to the very end.
            whole.need_at_once()
        path = os.path.join(target.path, name) if name else target.path
        written_as = own[0].contents.format if name else target.format
        draft = Draft(
            written_as,
            path,
            own,
            piece.shelf.originals,
            plan.settings.pick,
            plan.layer,
            format_named(written_as),
            whole if whole.is_cut else WholeFile(),
        )
        mended = [format_named(x.contents.format).mend(x, draft, logs[name]) for x in own]
        draft = replace(draft, parts=mended)
        files[name] = draft.rules.write(draft, logs[name])
        tally.items.update(check_written(draft, files[name], piece.portion, logs[name]))
    tally.counts = picker.counts
    return files, tally


def _may_be_paired_otherwise(files: Sequence[Contents]) -> bool:
    """Tokens pair by position if most agree, as they may in the whole files though not here."""
    texts = [file.text for file in files if file.text]
    return format_named(files[0].format).pairs_by_position and any(
        np.array_equal(one.first_tokens, other.first_tokens) and not are_alike(one, other)
        for one, other in combinations(texts, 2)
    )


def _tally_of_inputs(piece: Piece) -> Tally:
    inputs = (
        [InputRead.of("input", replace(x, annotator=None), {}, None) for x in batch.read]
        for batch in piece.batches
    )
    unused = (file.unused_entries for batch in piece.batches for file in batch.read)
    return Tally(
        inputs=add_up_inputs(inputs, 0),
        unused_entries=frozenset.intersection(*unused),
        reading_log=piece.log,
        unlike=[piece.unlike] if piece.unlike else [],
    )
