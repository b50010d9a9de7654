"""Names the layers of Label Studio's controls, alike in all the files that are compared."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from roughevalkit.annotations import Contents
from roughevalkit.formats.documents.contents import Documents
from roughevalkit.formats.documents.records import Control
from roughevalkit.problems import Log, quote

LAYERS = ("span", "relation", "item", "attribute")


def layer_names(*projects: Collection[Control]) -> dict[Control, str]:
    """Where a project has several controls for one layer, each is a layer of its own name.

    Projects with one each share the usual layer, whatever they call their control.
    """
    names: dict[Control, str] = {}
    for layer in LAYERS:
        by_project = [{x for x in own if x.layer == layer} for own in projects]
        are_several = any(len(own) > 1 for own in by_project)
        for control in sorted(set[Control]().union(*by_project)):
            name = control.name
            is_taken = name in names.values() or (name in LAYERS and name != layer)
            own_name = f"{name} {layer}" if is_taken else name
            names[control] = own_name if are_several else layer
    return names


def with_common_names(files: Sequence[Contents]) -> list[Contents]:
    """An export shows only the controls that were used, so it may name a layer differently."""
    exports = [file for file in files if isinstance(file, Documents)]
    projects = {own for x in exports for own in (frozenset(x.controls.values()), *x.projects)}
    if not any(projects):
        return list(files)
    names = layer_names(*projects)
    for file in (file for file in exports if file.keeps_layers):
        names |= {control: name for name, control in file.controls.items()}
    return [
        replace(_renamed(x, names), projects=frozenset(projects)) if isinstance(x, Documents) else x
        for x in files
    ]


def _renamed(file: Documents, names: dict[Control, str]) -> Documents:
    new = {old: names[control] for old, control in file.controls.items()}
    raters = file.raters
    if raters:
        raters = replace(raters, of_items={new.get(n, n): x for n, x in raters.of_items.items()})
    return replace(
        file,
        layers={new.get(name, name): layer for name, layer in file.layers.items()},
        raters=raters,
        controls={new[name]: control for name, control in file.controls.items()},
        multi_label=frozenset(new.get(name, name) for name in file.multi_label),
        needs_label=frozenset(new.get(name, name) for name in file.needs_label),
    )


def warn_of_other_controls(files: Sequence[Contents], log: Log) -> None:
    first: dict[str, tuple[Documents, Control]] = {}
    for file in (x for x in files if isinstance(x, Documents) and not x.is_absent):
        for name, control in file.controls.items():
            other, known = first.setdefault(name, (file, control))
            if known != control:
                message = (
                    f"its control {quote(control.name)} is compared with {quote(known.name)} of "
                    f"{other.source}, as the layer {quote(name)}; check that they ask the same"
                )
                log.warn(file.source, message, layers=[name])
