"""The order of the parts of a join, such as "is" and "not" in "isn't".

CG writes the parts as sub-readings, from either end, and a file does not say from which. An
Apertium file always starts with the first, so it shows which way a CG file beside it runs.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from roughevalkit.annotations import Codes, Contents
from roughevalkit.problems import Log


@dataclass(frozen=True, eq=False)
class Cohorts(Contents):
    reversed_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a CG file, by layer, how each label is spelled with its parts in the other order."""


def with_parts_in_order(files: list[Contents], log: Log) -> list[Contents]:
    model = next((file for file in files if file.format == "apertium"), files[0])
    return [_in_order(x, model, log) if isinstance(x, Cohorts) else x for x in files]


def _in_order(file: Cohorts, model: Contents, log: Log) -> Cohorts:
    def in_common(labels: Mapping[str, Iterable[str]]) -> int:
        return sum(len({*model.layers[n].label.values} & {*own}) for n, own in labels.items())

    written = {name: layer.label.values for name, layer in file.layers.items()}
    if file.is_absent or in_common(file.reversed_labels) <= in_common(written):
        return file
    if model.format == "cg3":
        message = f"sub-readings seem to run the other way than in {model.source}"
        log.warn(file.source, f"{message}, and count as wrong; convert both files alike")
        return file
    log.warn(file.source, f"sub-readings are read bottom up, to fit {model.source}")
    layers = {
        name: replace(layer, label=Codes(layer.label.codes, file.reversed_labels[name]))
        for name, layer in file.layers.items()
    }
    return replace(file, layers=layers, reversed_labels=written)
