"""Gives the exports that are compared the same layers, and makes a BIO file fit them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Codes, Contents, Layer, Spans, Text
from roughevalkit.annotations.layer import GAPS
from roughevalkit.arrays import filled
from roughevalkit.errors import InputError
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.controls import warn_of_other_controls, with_common_names
from roughevalkit.formats.documents.passages import bare
from roughevalkit.problems import Log, listing, quote


def with_shared_layers(files: Sequence[Contents], refs: int, log: Log) -> list[Contents]:
    """An export with no item of some layer says that there is none: it still has that layer."""
    files = [file if isinstance(file, Documents) else _like_an_export(file) for file in files]
    files = _without_stand_in_layers(with_common_names(files))
    warn_of_other_controls(files, log)
    models: dict[str, tuple[Contents, Layer]] = {}
    for file in files:
        for name, layer in file.layers.items():
            if isinstance(file, Documents) or name == "span":
                other, model = models.setdefault(name, (file, layer))
                if not len(model) and len(layer):
                    models[name] = file, layer
                elif len(layer) and _kind(layer) != _kind(model):
                    message = f"its layer {quote(name)} holds {_kind(layer)}, but {_kind(model)}"
                    raise InputError(f"{message} in {other.source}; rename one", file.source)
    if len(files) > refs:
        for side, fate in ((files[:refs], "wrong"), (files[refs:], "missed")):
            _warn_of_lacking(side, [n for n, (_, x) in models.items() if len(x)], fate, log)
    files = [x for side in (files[:refs], files[refs:]) for x in _with_single_choices(side, log)]
    empty = {name: layer.emptied().as_read() for name, (_, layer) in models.items()}
    return [_completed(file, empty) if isinstance(file, Documents) else file for file in files]


def _without_stand_in_layers(files: Sequence[Contents]) -> list[Contents]:
    """A file that marks nothing has the layers of the others, and adds none of its own."""
    blank = [isinstance(file, Documents) and file.shows_no_layer for file in files]
    shown = {name for x, own in zip(files, blank, strict=True) if not own for name in x.layers}
    return [
        replace(file, layers={name: x for name, x in file.layers.items() if name in shown})
        if is_blank and shown
        else file
        for file, is_blank in zip(files, blank, strict=True)
    ]


def _kind(layer: Layer) -> str:
    if layer.rules.rates == "document":
        return "labels of documents"
    return "relations" if layer.rules.has_dependent else "spans"


def _warn_of_lacking(side: Sequence[Contents], names: Sequence[str], fate: str, log: Log) -> None:
    # It is usual for one file of a folder to have no relation, say.
    if all(isinstance(x, Documents) and not x.folder and not x.is_absent for x in side):
        lacked = [name for name in names if all(name not in file.layers for file in side)]
        if lacked:
            message = f"has no layer {listing(lacked)}, so the other side's items there are {fate}"
            log.warn(side[0].source, message, layers=lacked)


def _with_single_choices(side: Sequence[Contents], log: Log) -> list[Contents]:
    """An annotator who never answered a single choice, which others did, gave no rating there."""
    single = frozenset[str]().union(*(file.needs_label for file in side))
    found, told = [], set[str]()
    for file in side:
        lacked = sorted(single - file.layers.keys()) if isinstance(file, Documents) else []
        if lacked and not file.is_absent and file.source not in told:
            told.add(file.source)
            message = f"has no layer {listing(lacked)}, and so has no say there"
            log.warn(file.source, message, layers=lacked)
        found.append(replace(file, needs_label=file.needs_label.union(lacked)) if lacked else file)
    return found


def _completed(file: Documents, empty: dict[str, Layer]) -> Documents:
    layers = empty | {name: layer for name, layer in file.layers.items() if len(layer)}
    raters = file.raters
    if raters:
        raters = replace(raters, of_items={n: raters.of_items.get(n, filled(0, 0)) for n in layers})
    return replace(file, layers=layers, raters=raters)


def _like_an_export(file: Contents) -> Contents:
    """A BIO file whose positions count `_` too, and whose spans say that they have no gap."""
    if (old := file.text) is None:
        return file
    text = Text(old.tokens, old.tokens.map(lambda token: bare(token) or "_"), old.first_tokens)

    def moved(layer: Layer) -> Layer:
        edges = layer.spans[0].start, layer.spans[0].end
        spans = Spans(*(text.token_bounds[np.searchsorted(old.token_bounds, x)] for x in edges))
        return replace(layer, spans=(spans,), attributes={GAPS[0]: Codes.constant("", len(layer))})

    return replace(file, text=text, layers={name: moved(x) for name, x in file.layers.items()})
