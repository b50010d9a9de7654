"""Settles which layers of some files are compared, where a file can be read in two ways."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from roughevalkit.annotations import Codes, Contents, Layer
from roughevalkit.errors import InputError
from roughevalkit.problems import Log, listing


def shared_layers(files: list[Contents], log: Log) -> tuple[list[Contents], list[str], list[str]]:
    """The files, the layers that all of them have, and those that some lack."""

    def in_all(layers: Sequence[Mapping[str, Layer]]) -> list[str]:
        return [name for name in layers[0] if all(name in other for other in layers)]

    if names := in_all([file.layers for file in files]):
        every = list({name: None for file in files for name in file.layers})
        for file in files:
            if lacked := [name for name in every if name not in file.layers]:
                log.warn(file.source, f"has no layer {listing(lacked)}, which is left out")
        return files, names, [name for name in every if name not in names]
    files = [replace(file, layers={**file.layers, **file.spare_layers}) for file in files]
    if names := in_all([file.layers for file in files]):
        return files, names, []
    odd = next((f for f in files if f.layers.keys().isdisjoint(files[0].layers)), files[-1])
    raise InputError(
        f"has the layer {listing(odd.layers)}, but {files[0].source} has "
        f"{listing(files[0].layers)}; give files with the same kind of tags",
        odd.source,
    )


def with_parts_in_order(files: list[Contents], log: Log) -> list[Contents]:
    """CG lists the parts of a join from either end. An Apertium file shows which it is."""
    model = next((file for file in files if file.format == "apertium"), files[0])

    def shared(layers: Mapping[str, Layer]) -> int:
        pairs = ((x.label.values, layers[name].label.values) for name, x in model.layers.items())
        return sum(len(set(known).intersection(own)) for known, own in pairs)

    ordered = []
    for file in files:
        if (
            file.format == "cg3"
            and file.spare_layers
            and shared(file.spare_layers) > shared(file.layers)
        ):
            if model.format == "cg3":
                message = f"sub-readings seem to run the other way than in {model.source}"
                log.warn(file.source, f"{message}, and count as wrong; convert both files alike")
            else:
                log.warn(file.source, f"sub-readings are read bottom up, to fit {model.source}")
                layers = {
                    n: replace(x, label=Codes(x.label.codes, file.spare_layers[n].label.values))
                    for n, x in file.layers.items()
                }
                file = replace(file, layers=layers, spare_layers=file.layers)
        ordered.append(file)
    return ordered
