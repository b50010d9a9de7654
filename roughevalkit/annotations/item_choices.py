"""One side of a comparison, reduced to item numbers and choices."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from roughevalkit.arrays import (
    Floats,
    Ints,
    Mask,
    add_up_steadily,
    count,
    dense,
    filled,
    first_largest,
    joined,
    largest,
    marked,
    number_rows,
    number_sequences,
    owners,
    rank_in_group,
    smallest,
    sort_rows,
)

# Sums of decimal weights that should tie, such as 0.1 + 0.2 and 0.3, differ in their last bits.
TIE = 1e-12


@dataclass(frozen=True, eq=False)
class ItemChoices:
    """The hypothesis or the reference on one layer. Equal items have equal numbers.

    A certain item 7, and a choice between item 3 and the items 4 and 5 together, are
    `decided=[7]`, `item=[3, 4, 5]`, `alternative=[0, 1, 1]` and `choice=[0, 0]`. An empty
    alternative has a place in `choice`, and no item.
    """

    decided: Ints
    """The items that every resolution has. One that two choices give, say, is listed twice."""
    item: Ints
    alternative: Ints
    """The other items, each with its alternative."""
    choice: Ints
    weight: Floats
    origin: Ints
    """By alternative: its choice, its weight, and its number before equal ones were fused."""
    rank: Ints | None = None
    """Under `--ranked`, by alternative. In each choice the lowest is the top, whatever its weight.
    No two of a choice are equal."""
    top_weight: Floats | None = None
    """Without `rank`, what `top` goes by in place of `weight`, where the top pick was made before
    these alternatives were: token by token, for span tags. It adds up where they are fused."""

    @classmethod
    def certain(cls, items: Ints) -> ItemChoices:
        nothing = filled(0, 0)
        return cls(items, nothing, nothing, nothing, np.zeros(0), nothing)

    @cached_property
    def choices(self) -> int:
        return int(self.choice.max(initial=-1)) + 1

    @cached_property
    def sizes(self) -> Ints:
        """The number of items in each alternative."""
        return count(self.alternative, len(self.choice))

    @cached_property
    def may_be_empty(self) -> Mask:
        """By choice: whether "nothing here" is one of its alternatives."""
        return marked(self.choices, self.choice[self.sizes == 0])

    @cached_property
    def pooled(self) -> tuple[Ints, Ints]:
        """The items that each choice offers, once however many alternatives do, and that choice."""
        choice = self.choice[self.alternative]
        if self.sizes.max(initial=0) < 2:
            # Once simplified, alternatives of one item each have no item in common.
            return self.item, choice
        _, first = _number_in_choice(choice, self.alternative, self.item)
        return self.item[first], choice[first]

    @cached_property
    def everything(self) -> Ints:
        """The pooled view: the items of all classes."""
        return joined([self.decided, self.pooled[0]]) if self.choices else self.decided

    def classes(self) -> Ints:
        """The rough-set class of each pooled item, and then of each choice's "nothing here".

        A decided item is a class of its own, and what a choice leaves open is one class.
        """
        singles = len(self.decided)
        nothing = np.flatnonzero(self.may_be_empty)
        return joined([np.arange(singles), singles + self.pooled[1], singles + nothing])

    def chances(self) -> Floats:
        """By alternative: its weight over the total of its choice."""
        weight = _scaled(self.weight, self.choice, self.choices)
        return weight / add_up_steadily(self.choice, weight, self.choices)[self.choice]

    @property
    def is_ranked(self) -> bool:
        return self.rank is not None

    @property
    def top_goes_by_weight(self) -> bool:
        return self.rank is None and self.top_weight is None

    def ranked(self) -> ItemChoices:
        """With the alternatives ranked in the order in which they were written."""
        return replace(self, rank=self.origin)

    def places(self) -> Ints:
        """By alternative, how many of its choice are ranked, or else written, before it."""
        order = np.argsort(self.origin if self.rank is None else self.rank, kind="stable")
        places = np.empty_like(order)
        places[order] = rank_in_group(self.choice[order])
        return places

    def is_top(self) -> Mask:
        """By alternative: whether none of its choice is heavier, or ranked before it."""
        if self.rank is not None:
            is_first: Mask = (
                self.rank == smallest(self.choice, self.rank, self.choices)[self.choice]
            )
            return is_first
        weight = self.weight if self.top_weight is None else self.top_weight
        heaviest = largest(self.choice, weight, self.choices)[self.choice]
        is_top: Mask = weight >= heaviest * (1 - TIE)
        return is_top

    def top_chances(self) -> Floats:
        """The chances when only each choice's heaviest alternatives are kept."""
        is_top = self.is_top()
        shares: Floats = is_top / count(self.choice[is_top], self.choices)[self.choice]
        return shares

    def top_picks(self) -> Ints:
        """By choice, its heaviest alternative. A tie goes to the lowest origin."""
        return first_largest(
            self.choice, np.where(self.is_top(), -self.origin, -np.inf), self.choices
        )

    def voted(self) -> ItemChoices:
        """With only each choice's heaviest alternatives. What those share becomes decided."""
        return self.keeping(self.is_top()).simplified()

    def simplified(self) -> ItemChoices:
        """Fuse equal alternatives, and move what a choice's alternatives share to `decided`.

        "A and B, or A and C" becomes a decided A and "B or C". A choice left with one alternative
        disappears. Alternatives come out sorted by choice, and items by alternative.
        """
        if not len(self.item):
            return ItemChoices.certain(self.decided)
        if self.sizes.max() == 1:
            return self._simplified_singles()
        order = sort_rows(self.alternative, self.item)
        item, alternative = self.item[order], self.alternative[order]
        content, _ = number_sequences(item, self.sizes)
        fused, first = number_rows(self.choice, content)
        weight = add_up_steadily(fused, _scaled(self.weight, self.choice, self.choices), len(first))
        choice = self.choice[first]
        kept = marked(len(fused), first)[alternative]
        item, alternative = item[kept], fused[alternative[kept]]

        choice_sizes = count(choice, self.choices)
        member, first_row = _number_in_choice(choice[alternative], alternative, item)
        shared = count(member, 0) == choice_sizes[choice[alternative[first_row]]]
        decided = joined([self.decided, item[first_row[shared]]])
        is_open = choice_sizes[choice] > 1
        item = item[~shared[member]]
        alternative = (np.cumsum(is_open) - 1)[alternative[~shared[member]]]
        order = np.argsort(alternative, kind="stable")
        return ItemChoices(
            decided,
            item[order],
            alternative[order],
            (np.cumsum(choice_sizes > 1) - 1)[choice[is_open]],
            weight[is_open],
            self.origin[first[is_open]],
            *self._fused_tops(fused, is_open),
        )

    def _simplified_singles(self) -> ItemChoices:
        """The common case, in which no alternative has two items, needs far less work."""
        content = filled(len(self.choice), -1)
        content[self.alternative] = self.item
        fused, first = number_rows(self.choice, content)
        weight = _scaled(self.weight, self.choice, self.choices)
        weight = (
            weight[first]
            if len(first) == len(fused)
            else add_up_steadily(fused, weight, len(first))
        )
        content, choice, decided = content[first], self.choice[first], self.decided
        choice_sizes = count(choice, self.choices)
        is_open: Mask | slice = slice(None)
        if choice_sizes.min() < 2:
            is_open = choice_sizes[choice] > 1
            decided = joined([decided, content[~is_open & (content >= 0)]])
            content, weight, first = content[is_open], weight[is_open], first[is_open]
            choice = owners(choice_sizes[choice_sizes > 1])
        alternative = np.flatnonzero(content >= 0)
        origin, tops = self.origin[first], self._fused_tops(fused, is_open)
        return ItemChoices(
            decided, content[alternative], alternative, choice, weight, origin, *tops
        )

    def _fused_tops(self, fused: Ints, kept: Mask | slice) -> tuple[Ints | None, Floats | None]:
        """`rank` and `top_weight`, given the alternative that each one is fused into."""
        size, weight = int(fused.max()) + 1, self.top_weight
        if weight is not None:
            weight = add_up_steadily(fused, _scaled(weight, self.choice, self.choices), size)[kept]
        return None if self.rank is None else smallest(fused, self.rank, size)[kept], weight

    def split_by(self, part: Ints) -> ItemChoices:
        """Make of each choice one choice for each part, such as a label, that it has items in.

        `part` is by item. "Noun or verb" becomes "noun or nothing" and "verb or nothing". These
        are not truly independent, so each part must be scored alone, as a per-label row is.
        """
        if not self.choices:
            return self
        item_part = part[self.item]
        alternative, first = number_rows(self.alternative, item_part)
        old = self.alternative[first]
        choice, first_alternative = number_rows(self.choice[old], item_part[first])
        old_choice = self.choice[old[first_alternative]]
        if len(old_choice) == self.choices:
            return self
        # The alternatives that have nothing in a part become one empty alternative.
        lacking = np.flatnonzero(count(choice, 0) < count(self.choice, 0)[old_choice])

        def shared_out(weight: Floats) -> Floats:
            rest = (
                add_up_steadily(self.choice, weight, self.choices)[old_choice]
                - add_up_steadily(choice, weight[old], len(old_choice))
            )[lacking]
            return np.concatenate([weight[old], np.maximum(rest, 0)])

        rank = None
        if self.is_ranked:
            place = self.places()[old]
            rank = joined([place, _first_free(choice, place, len(old_choice))[lacking]])
        return ItemChoices(
            self.decided,
            self.item,
            alternative,
            joined([choice, lacking]),
            shared_out(_scaled(self.weight, self.choice, self.choices)),
            joined([self.origin[old], filled(len(lacking), -1)]),
            rank,
            None if self.top_weight is None else shared_out(self.top_chances()),
        ).simplified()

    def without(self, dropped: Mask) -> ItemChoices:
        """The side without some of its choices."""
        return self.keeping(~dropped[self.choice])

    def keeping(self, kept: Mask) -> ItemChoices:
        """With only some of the alternatives."""
        rows = kept[self.alternative]
        return ItemChoices(
            self.decided,
            self.item[rows],
            (np.cumsum(kept) - 1)[self.alternative[rows]],
            dense(self.choice[kept])[0],
            self.weight[kept],
            self.origin[kept],
            None if self.rank is None else self.rank[kept],
            None if self.top_weight is None else self.top_weight[kept],
        )


def _first_free(choice: Ints, place: Ints, choices: int) -> Ints:
    """By choice, the lowest number from 0 that none of its distinct places is."""
    order = sort_rows(choice, place)
    choice = choice[order]
    return count(choice[place[order] == rank_in_group(choice)], choices)


def _number_in_choice(choice: Ints, alternative: Ints, item: Ints) -> tuple[Ints, Ints]:
    """Number the distinct items of each choice. Also gives each number's first row.

    An item that one alternative holds twice gets two numbers. Such repeats must be adjacent.
    """
    repeats = (item[1:] == item[:-1]) & (alternative[1:] == alternative[:-1])
    if not repeats.any():
        return number_rows(choice, item)
    return number_rows(choice, item, rank_in_group(number_rows(alternative, item)[0]))


def _scaled(weight: Floats, choice: Ints, choices: int) -> Floats:
    """Bring each choice's heaviest weight near 1, the range that `add_up_steadily` is made for.

    Scaling by a power of two rounds nothing, and keeps the ratios within a choice.
    """
    if len(weight) and weight.min() >= 1 / 16 and weight.max() <= 1:
        return weight
    _, exponent = np.frexp(largest(choice, weight, choices))
    scaled: Floats = np.ldexp(weight, -exponent[choice])
    return scaled
