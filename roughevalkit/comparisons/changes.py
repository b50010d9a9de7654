"""The items that changed on one layer of one file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from roughevalkit.annotations.spans import spans_beside
from roughevalkit.arrays import Index, Ints, Mask, filled, joined, marked, number_rows, sort_rows
from roughevalkit.comparisons import KINDS
from roughevalkit.comparisons.items import Items, Rows, Terms
from roughevalkit.comparisons.matchings import Pairs, least_differences
from roughevalkit.comparisons.result import Change
from roughevalkit.explanations.excerpts import Quote, excerpt
from roughevalkit.scoring.pipeline import Pipeline

SYSTEMS = ("old", "new")
# By kind of change: the system whose rows show it, and the side that those are on.
_SHOWN_BY = {
    "broken": (0, "reference"),
    "fixed": (1, "reference"),
    "wrong_added": (1, "hypothesis"),
    "wrong_removed": (0, "hypothesis"),
}


class FileChanges:
    """It holds the blocks of both systems, so it is made when needed, and not kept."""

    def __init__(
        self, name: str, pipelines: Mapping[str, Pipeline], layer: str, only_top: bool
    ) -> None:
        """Under `--missing skip`, a system may have none of the `pipelines`."""
        self._name, self._layer = name, layer
        self.terms = Terms(list(pipelines.values()))
        self.systems = [Items(pipelines.get(own), layer, only_top, self.terms) for own in SYSTEMS]
        old, new = self.systems
        blocks = [*old.blocks, *new.blocks]
        self.has_choices = any(own.hyp.choices for own in blocks) or old.is_walked or new.is_walked
        """If not, `only_top` makes no difference."""
        self.has_labels = any(x.rules.has_label_rows and not x.options.unlabelled for x in blocks)
        same_ref, (one, rival) = _equal_rows(old.ref_identity, new.ref_identity), old.rivals
        pair, link = Index(same_ref[0], len(old.ref)).join(rival)
        as_good = one[pair], same_ref[1][link]
        same_hyp = _equal_rows(old.hyp_identity, new.hyp_identity)
        found = least_differences(old.matchable, new.matchable, same_ref, as_good, same_hyp)
        self.matched = found.matched
        self.unlisted = np.union1d(old.unlisted_sentences, new.unlisted_sentences)
        """The sentences whose wrong items are not known, and so are not compared."""
        self._changed: dict[str, Ints] = {}
        for kind in KINDS:
            rows, own = getattr(found, kind), self._rows(kind)
            if _SHOWN_BY[kind][1] == "hypothesis":
                rows = rows[~np.isin(own.sentence[rows], self.unlisted)]
            order = sort_rows(own.sentence[rows], *own.extent.take(rows).columns())
            self._changed[kind] = rows[order]

    def _rows(self, kind: str) -> Rows:
        system, side = _SHOWN_BY[kind]
        return self.systems[system].ref if side == "reference" else self.systems[system].hyp

    def counts(self) -> Counter[tuple[str, str]]:
        """By kind and label."""
        labels, found = list(self.terms.coders["label"]), Counter[tuple[str, str]]()
        for kind, rows in self._changed.items():
            codes, sizes = np.unique(self._rows(kind).label[rows], return_counts=True)
            found.update({(kind, labels[n]): int(x) for n, x in zip(codes, sizes, strict=True)})
        return found

    @cached_property
    def _beside(self) -> dict[str, list[Pairs]]:
        """By kind, for the reference, OLD and NEW: pairs of a change and a row at its place."""
        found = {}
        for kind, rows in self._changed.items():
            sides = self.systems[_SHOWN_BY[kind][0]].ref, *(own.hyp for own in self.systems)
            anchors = self._rows(kind).extent.take(rows)
            found[kind] = [spans_beside(anchors, own.extent) for own in sides]
        return found

    def _repeats(self, kind: str) -> Mask:
        """By change: whether it is a wrong item that the excerpt of an earlier one shows."""
        (system, side), rows = _SHOWN_BY[kind], self._changed[kind]
        if side == "reference":
            return np.zeros(len(rows), dtype=bool)
        _, first_at_place = number_rows(*self._rows(kind).extent.take(rows).columns())
        shown = [np.delete(rows, first_at_place)]
        for earlier in KINDS[: KINDS.index(kind)]:
            change, row = self._beside[earlier][1 + system]
            shown.append(row[~self._repeats(earlier)[change]])
        return np.isin(rows, joined(shown))

    def listed(self, kind: str, most: int | None, repeats: bool) -> Iterator[Change]:
        """The first changes of a kind, in the order of the text."""
        is_repeat = self._repeats(kind)
        chosen = np.flatnonzero(~is_repeat | repeats)[:most]
        if not len(chosen):
            return
        (system, side), rows = _SHOWN_BY[kind], self._changed[kind][chosen]
        owner = self.systems[system]
        sides = [(owner, "reference"), *((own, "hypothesis") for own in self.systems)]
        # A place may hold more items than an excerpt shows, so those that changed come first.
        first = ["fixed" if system else "broken", "wrong_removed", "wrong_added"]
        right, *given = (
            _quoted(*own, pairs, chosen, self._changed[changed])
            for own, pairs, changed in zip(sides, self._beside[kind], first, strict=True)
        )
        distinct = np.unique(rows)
        said = dict(zip(distinct.tolist(), owner.quotes(side, distinct), strict=True))
        for n, (row, read) in enumerate(zip(rows.tolist(), owner.sources(side, rows), strict=True)):
            analyses = {name: own[n] for name, own in zip(SYSTEMS, given, strict=True)}
            own = said[row]
            # An item with no width overlaps nothing, not even itself.
            if not (shown := right[n] if side == "reference" else analyses[SYSTEMS[system]]):
                shown.append(own)
            found = excerpt(owner.blocks[0], self._name, right[n], analyses)
            yield Change(
                self._layer, kind, own.label, own.text, *read, bool(is_repeat[chosen[n]]), found
            )


def _equal_rows(old: Mapping[str, Ints], new: Mapping[str, Ints]) -> Pairs:
    """The pairs of rows that agree in all the columns that both have."""
    if not (old and new):
        return filled(0, 0), filled(0, 0)
    key, first = number_rows(*(joined([old[name], new[name]]) for name in old if name in new))
    own, other = np.split(key, [len(next(iter(old.values())))])
    return Index(other, len(first)).join(own)


def _quoted(items: Items, side: str, beside: Pairs, chosen: Ints, first: Ints) -> list[list[Quote]]:
    """For each chosen change, the rows beside it in words, with the `first` rows leading."""
    change, row = beside
    is_wanted = np.isin(change, chosen)
    change, row = np.searchsorted(chosen, change[is_wanted]), row[is_wanted]
    own, distinct = items.hyp if side == "hypothesis" else items.ref, np.unique(row)
    said = dict(zip(distinct.tolist(), items.quotes(side, distinct), strict=True))
    order = sort_rows(change, ~marked(len(own), first)[row], own.extent.start[row], row)
    groups: list[list[Quote]] = [[] for _ in chosen]
    for number, at in zip(change[order].tolist(), row[order].tolist(), strict=True):
        groups[number].append(said[at])
    return groups
