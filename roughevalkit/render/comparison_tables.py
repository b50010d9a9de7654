"""The tables of a comparison."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from roughevalkit.comparisons import KINDS
from roughevalkit.comparisons.result import Comparison, Difference
from roughevalkit.render import comparison_words as words
from roughevalkit.render.blocks import Table
from roughevalkit.render.figures import percent


@dataclass(frozen=True)
class Wishes:
    """How much a report shows. What is not given is up to the output format."""

    only: Sequence[str] = ()
    """Kinds of change."""
    labels: int | None = None
    changes: int | None = None
    everything: bool = False

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in KINDS if kind in self.only or not self.only]

    def most(self, given: int | None, usual: int) -> int | None:
        return given if given is not None else None if self.everything else usual


def changed_layers(found: Comparison) -> dict[str, Difference]:
    """With the main ones, whether they changed or not."""
    main = found.main_layers
    return {x: own for x, own in found.layers.items() if x in main or not words.is_unchanged(own)}


def unchanged_layers(found: Comparison) -> list[str]:
    return [name for name in found.layers if name not in changed_layers(found)]


def changed_labels(found: Comparison, layer: str) -> dict[str, Difference]:
    """Those with the most changes first."""
    rows = [own for own in found.layers[layer].labels.items() if not words.is_unchanged(own[1])]
    return dict(sorted(rows, key=lambda own: -own[1].changed))


def differences_table(key: str, rows: Mapping[str, Difference], title: str) -> Table:
    """The answers come first, as a phone shows only the first columns."""
    is_tested = any(own.verdict for own in rows.values())
    headers = [key, *["verdict"] * is_tested, "fixed", "broken", "wrong", "old", "new", "diff"]
    headers += ["interval", "p"] * any(own.interval for own in rows.values())
    cells = [[name, *map(_cells(own).__getitem__, headers[1:])] for name, own in rows.items()]
    numeric = {n for n, header in enumerate(headers) if n and header != "verdict"}
    return Table(headers, cells, numeric, title)


def _cells(own: Difference) -> dict[str, str]:
    ends = [100 * end for end in own.interval or ()]
    digits = 2 if ends and min(ends[1] - ends[0], *map(abs, ends)) < 0.2 else 1
    return {
        "old": percent(own.old),
        "new": percent(own.new),
        "diff": "" if own.difference is None else words.signed(own.difference),
        "interval": "..".join(f"{end:+.{digits}f}" for end in ends),
        "p": words.p_value(own),
        "verdict": words.verdict(own),
        "fixed": str(own.fixed),
        "broken": str(own.broken),
        "wrong": f"+{own.wrong_added}/-{own.wrong_removed}",
    }


def layers_table(found: Comparison) -> Table:
    title = f"By layer: {words.measure_name(found)}, in percent"
    return differences_table("layer", changed_layers(found), title)


def labels_table(found: Comparison, layer: str, most: int | None = None) -> Table:
    rows = changed_labels(found, layer)
    shown = dict(list(rows.items())[:most])
    part = f": the {len(shown)} with most changes, of {len(rows)}" * (len(shown) < len(rows))
    together = ", over all files together" * (found.settings.average == "files")
    return differences_table("label", shown, f"{layer} by label{together}{part}")
