"""Fills the template of the page of a comparison.

A browser lays out nothing inside a closed `<details>`. So the changes lie in small closed groups,
and the page opens at once even with thousands of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from roughevalkit.comparisons.result import Change, Comparison
from roughevalkit.explanations.excerpts import Excerpt
from roughevalkit.render import comparison_tables, comparison_words
from roughevalkit.render.campaign_words import and_list
from roughevalkit.render.comparison_tables import Wishes
from roughevalkit.render.excerpts import where
from roughevalkit.render.html.environment import environment

# Of each kind, on a main layer and on another. A change takes about a kilobyte.
_MOST_CHANGES, _MOST_ELSEWHERE = 5000, 1000
_GROUP, _UNGROUPED = 100, 12


class Group(NamedTuple):
    title: str
    """Blank if the changes are few enough to stand alone."""
    excerpts: list[Excerpt]


class Listing(NamedTuple):
    kind: str
    size: int
    is_cut: bool
    groups: list[Group]


def comparison_html(found: Comparison, wishes: Wishes) -> str:
    changed = comparison_tables.changed_layers(found)
    names = dict.fromkeys([*found.main_layers, *changed])
    listings = {name: _listings(found, name, wishes) for name in names}
    labels = [x for name in names for x in comparison_tables.changed_labels(found, name).values()]
    template = environment().get_template("comparison.html.jinja")
    return template.render(
        found=found,
        listings=listings,
        lists_repeats=bool(wishes.only),
        legend=comparison_words.legend(found, [*changed.values(), *labels]),
        most_labels=wishes.labels,
        and_list=and_list,
        words=comparison_words,
        tables=comparison_tables,
    )


def _listings(found: Comparison, layer: str, wishes: Wishes) -> list[Listing]:
    usual = _MOST_CHANGES if layer in found.main_layers else _MOST_ELSEWHERE
    most = wishes.most(wishes.changes, usual)
    wanted = None if most is None else most + 1
    changes = found.changes(layer, wishes.kinds, most=wanted, repeats=bool(wishes.only))
    by_label, show_file = bool(found.layers[layer].labels), comparison_words.has_files(found)
    return [
        Listing(kind, len(own[:most]), len(own) == wanted, _groups(own[:most], by_label, show_file))
        for kind in wishes.kinds
        if (own := [change for change in changes if change.kind == kind])
    ]


def _groups(changes: Sequence[Change], by_label: bool, show_file: bool) -> list[Group]:
    """By label, the commonest first, and in runs of sentences where that leaves too many."""
    if len(changes) <= _UNGROUPED:
        return [Group("", list(map(_excerpt, changes)))]
    labelled: dict[str, list[Excerpt]] = {}
    for change in changes:
        labelled.setdefault(change.label if by_label else "", []).append(_excerpt(change))
    groups = []
    for label, own in sorted(labelled.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        for part in (own[start : start + _GROUP] for start in range(0, len(own), _GROUP)):
            ends = dict.fromkeys(where(end, show_file) for end in (part[0], part[-1]))
            reach = f"sentence{'s' * (len(ends) > 1)} {' to '.join(ends)}"
            parts = [label, reach * (len(own) > _GROUP or not label)]
            groups.append(Group(", ".join(filter(None, parts)), part))
    return groups


def _excerpt(change: Change) -> Excerpt:
    own = change.excerpt
    return replace(own, given=tuple(replace(x, name=x.name.upper()) for x in own.given))
