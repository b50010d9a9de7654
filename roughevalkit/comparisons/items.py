"""One system's items on one layer of one file, in terms that the other system shares.

The two are aligned to the reference apart, since they may cut the text differently. So their
blocks, and the numbers of their items, have nothing in common. What they share is where a
reference item was read, and where in the reference a hypothesis item stands.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roughevalkit.annotations import Coder, Spans
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.annotations.spans import overlapping_pairs
from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    filled,
    joined,
    largest,
    marked,
    offsets,
    owners,
    sort_rows,
)
from roughevalkit.comparisons.matchings import Matchable, Pairs, no_pairs
from roughevalkit.explanations.excerpts import Quote, quote
from roughevalkit.problems import Log
from roughevalkit.scoring.matched_block import MatchedBlock
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.walked_block import WalkedBlock

_SAME_WORD = -1


class Terms:
    """The numbers that two systems share for sentences, positions and texts."""

    def __init__(self, pipelines: Sequence[Pipeline]) -> None:
        self.stride = max(own.aligned.stride for own in pipelines)
        self._extra_sentences = Coder()
        self.coders: dict[str, Coder] = defaultdict(Coder)
        """By the name of a column."""

    def sentences(self, pipeline: Pipeline) -> Ints:
        """By sentence of a pipeline. A table may have some that the reference lacks."""
        known, ids = len(pipeline.aligned.covered), pipeline.aligned.sentences.ids
        return joined([np.arange(known), known + self._extra_sentences.codes(ids[known:])])


@dataclass(frozen=True, eq=False)
class Rows:
    """One side's items, block after block. One that counts twice has two rows."""

    block: Ints
    item: Ints
    sentence: Ints
    extent: Spans
    label: Ints
    """The last three are in the shared `Terms`."""

    def __len__(self) -> int:
        return len(self.item)


class Items:
    """With no `pipeline`, or one that lacks the layer, there is no row."""

    def __init__(self, pipeline: Pipeline | None, layer: str, only_top: bool, terms: Terms) -> None:
        self._terms, self.blocks = terms, list[MatchedBlock]()
        self.is_walked = False
        """Whether the layer has a lattice of tags, whose choices the blocks may not show."""
        if pipeline and layer in pipeline.aligned.names:
            given, pipeline = pipeline, pipeline.listing_items(layer, only_top)
            self.is_walked = pipeline is not given
            self._aligned, self.blocks = pipeline.aligned, list(pipeline.blocks(layer, Log()))
            self._sentences = terms.sentences(pipeline)
        self._taken = [own.hyp.voted() if only_top else own.hyp for own in self.blocks]
        # Items are numbered by the codes of their labels, which depend on where a portion starts.
        # In the order of their files, ties fall the same way however the files are cut.
        offered = zip(self.blocks, map(_offered, self.blocks, self._taken), strict=True)
        self._hyps = [own[_as_read(block, "hypothesis", own)] for block, own in offered]
        self._ref_order = [_as_read(own, "reference", own.ref.everything) for own in self.blocks]
        ordered = zip(self.blocks, self._ref_order, strict=True)
        self._refs = [block.ref.everything[order] for block, order in ordered]
        self.hyp, self.ref = (
            self._rows("hypothesis", self._hyps),
            self._rows("reference", self._refs),
        )

    def sentences(self, block: MatchedBlock) -> Ints:
        """By item of a block."""
        return self._sentences[block.sentences.before + block.sentence]

    def _rows(self, side: str, items: Sequence[Ints]) -> Rows:
        own, labels = list(zip(self.blocks, items, strict=True)), self._terms.coders["label"]
        places = [self._moved(block, side, rows, 0) for block, rows in own]
        return Rows(
            owners(np.array(list(map(len, items)), dtype=np.int64)),
            joined(list(items)),
            joined([self.sentences(block)[rows] for block, rows in own]),
            Spans.concat(places),
            joined([labels.recode(block.label)[rows] for block, rows in own]),
        )

    def _moved(self, block: MatchedBlock, side: str, items: Ints, role: int) -> Spans:
        """One span of some items of a block, in the shared positions."""
        spans, text = block.items.spans[role].take(items), self._aligned.text
        sentence = self.sentences(block)[items]
        if text is None:
            before = (block.sentences.before + block.sentence[items]) * self._aligned.stride
            shift = sentence * self._terms.stride - before
            return Spans(spans.start + shift, spans.end + shift)
        if block.rules.by_word:
            return block.in_words(spans)
        # A span with words that the reference lacks lies past its text, in a place that depends
        # on the rest of the system's file. So it is known by its sentence and its words.
        beyond = int(text.token_bounds[-1]) + 1
        strays = np.flatnonzero(spans.start >= beyond)
        said = zip(sentence[strays], _phrases(block, side, items[strays], role), strict=True)
        start, end = spans.start.astype(np.int64), spans.end.astype(np.int64)
        start[strays] = beyond + self._terms.coders["stray"].codes(f"{n} {x}" for n, x in said)
        end[strays] = start[strays] + 1
        return Spans(start, end)

    def _in_rows(self, pairs: Sequence[Pairs], left: Sequence[Ints]) -> Pairs:
        """Each block's pairs of a row of `left` and a reference row, counted through all blocks."""

        def shifted(side: int, items: Sequence[Ints]) -> Ints:
            before = offsets(np.array(list(map(len, items)), dtype=np.int64))
            return joined([own[side] + n for own, n in zip(pairs, before, strict=False)])

        return shifted(0, left), shifted(1, self._refs)

    @property
    def matchable(self) -> Matchable:
        edges = [
            block.graph.edges(block.graph.hyp_rows(hyp), block.graph.ref_rows(ref))
            for block, hyp, ref in zip(self.blocks, self._hyps, self._refs, strict=True)
        ]
        return Matchable(len(self.hyp), len(self.ref), self._in_rows(edges, self._hyps))

    @property
    def rivals(self) -> Pairs:
        """The pairs of reference rows that are two acceptable answers to one question."""
        found = zip(map(_rivals, self.blocks), map(np.argsort, self._ref_order), strict=True)
        return self._in_rows([(row[one], row[other]) for (one, other), row in found], self._refs)

    @property
    def ref_identity(self) -> dict[str, Ints]:
        read = [own.sources("reference", x) for own, x in zip(self.blocks, self._refs, strict=True)]
        return {"file": joined([own[0] for own in read]), "row": joined([own[1] for own in read])}

    @property
    def hyp_identity(self) -> dict[str, Ints]:
        """By name, the columns in which two rows agree if they say the same."""
        columns = defaultdict(list)
        for block, rows in zip(self.blocks, self._hyps, strict=True):
            items = block.items
            texts = {f"attribute {name}": own for name, own in items.attributes.items()}
            if not block.options.unlabelled:
                texts |= {f"detail {name}": own for name, own in items.label_details.items()}
                texts["label"] = items.label
            for name, own in texts.items():
                columns[name].append(self._terms.coders[name].codes(own.values)[own.codes[rows]])
            for role in range(len(items.spans)):
                place = self._moved(block, "hypothesis", rows, role)
                columns[f"start {role}"].append(place.start)
                columns[f"end {role}"].append(place.end)
                if block.rules.by_word:
                    columns[f"word {role}"].append(self._own_words(block, rows, role))
        return {name: joined(own) for name, own in columns.items()}

    def _own_words(self, block: MatchedBlock, items: Ints, role: int) -> Ints:
        """A word that the reference lacks stands where one of its words does, so its form counts.

        Such words are numbered right after that one.
        """
        words, number = self._aligned.word_extents, block.items.spans[role].start[items]
        found = filled(len(items), _SAME_WORD)
        if words is None:
            return found
        strays = np.flatnonzero((number > 0) & (words.start[number] == words.start[number - 1]))
        forms = _phrases(block, "hypothesis", items[strays], role)
        found[strays] = self._terms.coders["word"].codes(forms)
        return found

    @cached_property
    def unlisted_sentences(self) -> Ints:
        """Those with a run of tags that offers more spans than the blocks list."""
        plans = [own.plan for own in self.blocks if isinstance(own, WalkedBlock)]
        files = (file for plan in plans for file in plan.files.values())
        return np.unique(joined([own.sentence[own.is_abridged] for own in files]))

    def quotes(self, side: str, rows: Ints) -> list[Quote]:
        """Some rows in words. They must be sorted."""
        own, found = self.hyp if side == "hypothesis" else self.ref, list[Quote]()
        for number in np.unique(own.block[rows]).tolist():
            block, items = self.blocks[number], own.item[rows[own.block[rows] == number]]
            taken = self._taken[number] if side == "hypothesis" else block.ref
            # The hypothesis has no row for an item of `_offered` that a long run leaves unlisted.
            is_listed = np.isin(items, taken.everything)
            listed = iter(quote(block, side, [items[is_listed]])[0])
            others = iter(
                () if is_listed.all() else quote(block, "reference", [items[~is_listed]])[0]
            )
            flags = zip(is_listed.tolist(), np.isin(items, taken.decided).tolist(), strict=True)
            found += [next(listed if x else others)._replace(is_open=not y) for x, y in flags]
        return found

    def sources(self, side: str, rows: Ints) -> list[tuple[str, int]]:
        """The file and the line of some rows."""
        own, found = self.hyp if side == "hypothesis" else self.ref, [("", 0)] * len(rows)
        for number in np.unique(own.block[rows]).tolist():
            block, places = self.blocks[number], np.flatnonzero(own.block[rows] == number)
            for place, *read in zip(
                places, *block.sources(side, own.item[rows[places]]), strict=True
            ):
                contents = block.layers(side)[read[0]].contents
                found[place] = contents.source, int(contents.layers[block.name].line[read[1]])
        return found


def _as_read(block: MatchedBlock, side: str, items: Ints) -> Ints:
    """The order in which a side's files have some items."""
    return sort_rows(*block.sources(side, items))


def _phrases(block: MatchedBlock, side: str, items: Ints, role: int) -> list[str]:
    """The words of one span of some items, as their own files write them."""
    found = np.full(len(items), "", dtype=object)
    file, row = block.sources(side, items) if len(items) else no_pairs()
    for n in np.unique(file).tolist():
        contents = block.layers(side)[n].contents
        own = contents.layers[block.name].take(row[file == n])
        found[file == n] = contents.phrases(own, own.spans[role])
    return list(found)


def _offered(block: MatchedBlock, taken: ItemChoices) -> Ints:
    """The pooled items. A long run of tags does not list them all, but its right ones are known."""
    listed = taken.everything
    if not isinstance(block, WalkedBlock):
        return listed
    ref = np.unique(block.ref.everything)
    ref = ref[block.in_reach[ref]]
    return joined([listed, ref[~block.can_match(listed, ref)[1]]])


def _rivals(block: MatchedBlock) -> Pairs:
    """Two items of one choice that no alternative has together, as rows of `ref.everything`.

    A choice among whole analyses answers many questions, so there they must overlap too.
    """
    ref = block.ref
    if not (block.accepts and ref.choices):
        return no_pairs()
    item, choice = ref.pooled
    is_large: Mask = (largest(ref.choice, ref.sizes, ref.choices) > 1)[choice]
    place = block.extent.take(item).where(is_large, Spans(0 * item, 0 * item + 1))
    batches = list(overlapping_pairs(place, place, choice, choice))
    one, other = (joined([own[side] for own in batches]) for side in (0, 1))
    items = len(block.sentence)
    pair, row = Index(ref.item, items).join(item[one])
    held = ref.alternative * items + ref.item
    has_both = np.isin(ref.alternative[row] * items + item[other[pair]], held)
    has_both &= ref.choice[ref.alternative[row]] == choice[one[pair]]
    is_rival = ~marked(len(one), pair[has_both])
    return len(ref.decided) + one[is_rival], len(ref.decided) + other[is_rival]
