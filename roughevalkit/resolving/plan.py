"""What must be settled before any pick, and is the same for all the pieces."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roughevalkit.errors import OptionError
from roughevalkit.files.source import StrPath
from roughevalkit.formats.portions import NotInPortions
from roughevalkit.formats.registry import format_named
from roughevalkit.measures import measure_named
from roughevalkit.options import Options
from roughevalkit.problems import listing
from roughevalkit.resolving.parts import other_outputs
from roughevalkit.resolving.pieces import Piece
from roughevalkit.resolving.settings import ResolveSettings
from roughevalkit.resolving.target import Target
from roughevalkit.resolving.vote import Voters


@dataclass(frozen=True, eq=False)
class Plan:
    settings: ResolveSettings
    options: Options
    own_format: str
    target: Target
    layer: str
    """The one whose picks win, and whose bound is reached."""
    voters: Voters

    @classmethod
    def of(
        cls,
        piece: Piece,
        output: StrPath,
        paths: Sequence[str],
        settings: ResolveSettings,
        options: Options,
    ) -> Plan:
        """From the first piece. `paths` are those of all that is read."""
        if any(own.contents.is_ranked for own in piece.shelf.originals):
            options = replace(options, ranked=True)
        if options.ranked and settings.decide_at is not None:
            raise OptionError("--decide-at goes by weight, and --ranked by order; leave one out")
        # An unknown measure is refused before any work.
        measure_named(settings.measure, options.alpha, options.universe)
        own_format, from_folders = _format_of(piece), any(batch.name for batch in piece.batches)
        target = Target.of(output, own_format, from_folders)
        target.check(paths)
        # A converted file names its sentences and its columns by all of them.
        is_converted = target.format != own_format or target.is_folder != from_folders
        if is_converted and not piece.is_everything:
            raise NotInPortions
        layer, voters = _layer_and_voters(piece, target, settings, options)
        return cls(settings, options, own_format, target, layer, voters)

    def check(self, piece: Piece) -> None:
        """That a later piece would have led to this plan too."""
        layer, voters = _layer_and_voters(piece, self.target, self.settings, self.options)
        if (_format_of(piece), layer) != (self.own_format, self.layer):
            raise NotInPortions
        if voters.numbers != self.voters.numbers:
            raise NotInPortions


def _format_of(piece: Piece) -> str:
    return piece.shelf.originals[int(np.argmin(piece.shelf.places))].contents.format


def _layer_and_voters(
    piece: Piece, target: Target, settings: ResolveSettings, options: Options
) -> tuple[str, Voters]:
    files, own_format = [x for batch in piece.batches for x in batch.read], _format_of(piece)
    offered = list({name: None for file in files for name in file.layers})
    try:
        layer = _leading_layer(settings.layer, offered, own_format)
        _check_open_choices(settings, target, own_format, offered)
        return layer, _voters(piece, options, settings.has_reference)
    except OptionError:
        # Another file may have the layer, and another portion the annotator, that this one lacks.
        names_them = any(own.contents.raters for own in piece.shelf.originals)
        if piece.annotators or (piece.portion and names_them):
            raise NotInPortions from None
        raise


def _leading_layer(wanted: str | None, offered: Sequence[str], own_format: str) -> str:
    if wanted in format_named(own_format).optional_layers:
        raise OptionError(
            f"resolve makes no picks in {wanted}, which it keeps from the first file; "
            "`roughevalkit explain` lists those that reach its bounds"
        )
    if wanted is not None and wanted not in offered:
        raise OptionError(f"layer is {wanted!r}; there are {listing(offered, 20) or 'none'}")
    usual = (name for name in format_named(own_format).default_layers if name in offered)
    return wanted or next(usual, offered[0] if offered else "item")


def _check_open_choices(
    settings: ResolveSettings, target: Target, own_format: str, layers: Sequence[str]
) -> None:
    rules = format_named(target.format)
    held = {rules.marks_held(target.format, layer) for layer in layers}
    if settings.decide_at is not None and held == {"nothing"}:
        raise OptionError(
            f"--decide-at leaves choices open, which {target.format} cannot hold; "
            f"{other_outputs(own_format)}"
        )


def _voters(piece: Piece, options: Options, has_refs: bool) -> Voters:
    """In the order of their inputs, and within one input in that of their names."""
    found = sorted(
        (piece.shelf.places[file.serial], name)
        for batch in piece.batches
        for file in batch.files
        for name in (file.raters.names if file.raters else [file.annotator or ""])
    )
    names = piece.annotators or list({name: None for _, name in found})
    weights = options.alt_weights or (1.0,) * len(names)
    if has_refs and len(names) == 1:
        weights = (1.0,)
    if len(weights) < len(names) or (len(weights) > len(names) and not has_refs):
        raise OptionError(f"{len(weights)} weights; give one for each of {listing(names)}")
    return Voters({name: n for n, name in enumerate(names)}, np.array(weights[: len(names)]))
