"""The 15 layers of a CoNLL-U file."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from roughevalkit.annotations import Codes, Layer, LayerRules, Spans
from roughevalkit.annotations.layer import all_certain
from roughevalkit.arrays import (
    Index,
    Ints,
    Mask,
    filled,
    joined,
    marked,
    number_rows,
    number_sequences,
    offsets,
    owners,
    ranges,
)
from roughevalkit.formats.conllu import keys
from roughevalkit.formats.conllu.cells import NO_HEAD, Offers, heads, offers
from roughevalkit.formats.conllu.enhanced import read_edges
from roughevalkit.formats.conllu.header import (
    ANNOTATIONS,
    USUAL,
    Section,
    Survey,
    has_deps,
    sections,
)
from roughevalkit.formats.conllu.needs import ENHANCED_LAYERS, NEEDS, WORD_LAYERS, layers_with
from roughevalkit.formats.conllu.rows import Rows, read_rows
from roughevalkit.formats.conllu.trees import check_trees
from roughevalkit.formats.conllu.words import FUNCTION_WORDS, FunctionWords, Treebank, Words
from roughevalkit.formats.nbest import Lists
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing, quote

_SEGMENTS = LayerRules(has_label_rows=False)
_TAGS = LayerRules(by_word=True, rates="word")
_OPEN_TAGS = replace(_TAGS, has_label_rows=False)
_ARCS = replace(_TAGS, has_dependent=True)
_UNKNOWN_LEMMA = "_"
"""In a reference, it accepts any lemma."""


def read(source: str, data: bytes, options: ReadOptions, log: Log, survey: Survey) -> Treebank:
    is_usual = survey.is_settled and not survey.declared
    parts = (
        [Section(0, len(data), USUAL, False)]
        if is_usual
        else sections(source, data, survey.declared)
    )
    with_deps = survey.has_deps or (not survey.is_settled and has_deps(data, parts))
    rows = read_rows(source, data, parts, log, with_deps)
    lacking = _lacking_columns(source, parts, survey, with_deps, log)
    layout: dict[str, str | int] = {}
    if any(part.is_declared or part.columns != USUAL for part in parts):
        layout["columns"] = " / ".join(dict.fromkeys(" ".join(part.columns) for part in parts))
    if "head" not in lacking and not survey.has_heads and rows.cells["head"].equals("_").all():
        lacking.add("head")
        layout["heads"] = "none"
    lists = Lists(source, rows.text, rows.entries, rows.weights, log)
    layers, words = _Builder(rows, lists, options, lacking).build()
    inventory = {"tokens": len(lists.text.tokens), "words": words.in_text}
    return Treebank(
        source,
        "conllu",
        lists.sentences,
        layers,
        lists.text,
        log,
        inventory=inventory,
        layout=layout,
        words=words,
        has_ranges=survey.has_ranges or bool(rows.shares_token.any()),
    )


def _lacking_columns(
    source: str, parts: Sequence[Section], survey: Survey, with_deps: bool, log: Log
) -> set[str]:
    """The scored columns that any part of the file, or of its folder, is without."""
    if not parts[0].is_declared and parts[0].columns != USUAL:
        message = "has no global.columns line, and is read by that of another file in its folder"
        log.warn(source, message, found=quote(" ".join(parts[0].columns)))
    every = survey.declared | {part.columns for part in parts}
    if not with_deps:
        every = frozenset(tuple(name for name in own if name != "DEPS") for own in every)
    lacking = [name for name in ANNOTATIONS if any(name not in own for own in every)]
    if partly := [name for name in lacking if any(name in own for own in every)]:
        message = f"some global.columns lines lack {listing(partly)}, whose layers are left out"
        log.warn(source, message, layers=layers_with(*map(str.lower, partly)))
    return set(map(str.lower, lacking))


class _Builder:
    def __init__(self, rows: Rows, lists: Lists, options: ReadOptions, lacking: set[str]) -> None:
        self._names = [name for name, needed in NEEDS.items() if lacking.isdisjoint(needed)]
        self._rows, self._lists, self._options = rows, lists, options
        self._tags = offers(rows, "upos")
        self._upos = self._tags.values["upos"].map(options.renamed)
        self._words, self._number = _words(rows, lists, self._is_punctuation())
        self._spans = Spans(self._number[:-1], self._number[:-1] + 1)
        self._feats = rows.cells["feats"].map(lambda written: keys.features(written, options))
        message = "no feature is a universal one, and like the official scorer we compare no other"
        if not self._feats.equals("_").all():
            rows.log.rule_out(rows.source, message)
        elif rows.cells["feats"].equals("_").mean() < 0.75:
            rows.log.warn(rows.source, message, layers=["ufeats", "alltags", "mlas"])
        lemmas = rows.cells["lemma"]
        self._lemmas = lemmas.map(str.casefold) if options.ignore_case else lemmas

    def _is_punctuation(self) -> Mask:
        """By word as written: whether every tag that it is offered is PUNCT."""
        is_other = ~self._upos.equals("punct" if self._options.ignore_case else "PUNCT")
        if isinstance(self._tags.word, slice):
            return ~is_other
        return ~marked(len(self._rows), self._tags.word[is_other])

    def build(self) -> tuple[dict[str, Layer], Words]:
        _warn_of_normal_form(self._rows)
        layers = dict((*self._segments(), *self._tag_layers(), *self._arc_layers()))
        layers.update(self._enhanced_layers())
        kept = (name for name in self._names if name in layers)
        return {name: self._lists.fold(layers[name].as_read()) for name in kept}, self._words

    def _segments(self) -> Iterator[tuple[str, Layer]]:
        rows, text = self._rows, self._rows.text
        for name, spans, entry, line in (
            ("tokens", text.token_spans, owners(np.diff(text.first_tokens)), rows.token_line),
            ("sentences", text.sentence_spans, np.arange(len(rows.entries)), rows.entries.lines),
        ):
            moved = (self._lists.moved(spans, entry),)
            size = len(entry)
            yield name, Layer(entry, _blank(size), moved, line, all_certain(size), rules=_SEGMENTS)

    def _layer(self, label: Codes, rules: LayerRules, offered: Offers | None = None) -> Layer:
        rows, word = self._rows, offered.word if offered else slice(None)
        spans, line = (self._spans.take(word),), rows.line[word]
        layer = Layer(rows.entry[word], label, spans, line, all_certain(len(line)), rules=rules)
        if offered is None:
            return layer
        return replace(layer, alternative=offered.alternative, alternatives=offered.alternatives)

    def _tag_layers(self) -> Iterator[tuple[str, Layer]]:
        tags = self._tags
        xpos = self._rows.cells["xpos"].map(self._options.renamed)
        details = {"xpos": xpos.take(tags.word), "feats": self._feats.take(tags.word)}
        yield "words", self._layer(_blank(len(self._rows)), replace(_OPEN_TAGS, rates=None))
        yield "upos", self._layer(self._upos, _TAGS, tags)
        yield "xpos", self._layer(xpos, _TAGS)
        yield "ufeats", self._layer(self._feats, _OPEN_TAGS)
        yield "alltags", replace(self._layer(self._upos, _OPEN_TAGS, tags), label_details=details)
        rules = replace(_OPEN_TAGS, wildcard=("label", _UNKNOWN_LEMMA))
        yield "lemmas", self._layer(self._lemmas, rules)

    def _arc_layers(self) -> Iterator[tuple[str, Layer]]:
        rows = self._rows
        if "uas" not in self._names:
            return
        arcs = offers(rows, "head", "deprel")
        head = heads(rows, arcs)
        check_trees(rows, arcs, head)
        relation = arcs.values["deprel"].map(lambda written: keys.relation(written, self._options))
        above = self._number[np.maximum(head, -1)]
        every = self._layer(relation, _ARCS, arcs)
        every = replace(every, spans=(*every.spans, Spans(above, above + 1)))
        las = every.keep(head != NO_HEAD)
        yield (
            "uas",
            replace(las, label=_blank(len(las)), rules=replace(_ARCS, has_label_rows=False)),
        )
        yield "las", las

        content = np.flatnonzero(relation.where(keys.is_content) & (head != NO_HEAD))
        clas = replace(every.take(content), rules=replace(_ARCS, rates=None))
        yield "clas", clas
        if len(arcs.alternatives) or len(self._tags.alternatives):
            message = "mlas is left out, since it ties together the alternatives of several words"
            if "mlas" in self._names:
                rows.log.warn(rows.source, message, layers=["mlas"])
        else:
            tags = {"upos": self._upos.take(content), "feats": self._feats.take(content)}
            lists = {FUNCTION_WORDS: self._function_words(content, head, relation)}
            yield "mlas", replace(clas, attributes=tags, format_columns=lists)
        lemmas = self._lemmas.take(arcs.word).take(content)
        rules = replace(clas.rules, wildcard=("lemma", _UNKNOWN_LEMMA))
        yield "blex", replace(clas, attributes={"lemma": lemmas}, rules=rules)

    def _enhanced_layers(self) -> Iterator[tuple[str, Layer]]:
        if "elas" not in self._names:
            return
        edges = read_edges(self._rows, self._options)
        ends = (self._number[own] for own in (edges.word, edges.head))
        spans = tuple(Spans(own, own + 1) for own in ends)
        entry, line = self._rows.entry[edges.word], self._rows.line[edges.word]
        for name in ENHANCED_LAYERS:
            # Enhanced subtypes name prepositions and conjunctions, so their set is open.
            rules = replace(_ARCS, rates=None, has_label_rows=name == "eulas")
            layer = Layer(
                entry, edges.labels[name], spans, line, all_certain(len(line)), rules=rules
            )
            yield name, replace(layer, label_details={"occurrence": edges.occurrences[name]})

    def _function_words(self, content: Ints, head: Ints, relation: Codes) -> Ints:
        """Note the function words under each content word, and give the number of its list."""
        child = np.flatnonzero(relation.where(keys.is_function) & (head >= 0))
        children = Index(head[child], len(head))
        child, sizes = child[children.join(content)[1]], children.sizes[content]
        columns = (relation, self._upos, self._feats)
        tag, first = number_rows(*(column.codes[child] for column in columns))
        names = ["\t".join(column[word] for column in columns) for word in child[first].tolist()]
        key = np.arange(len(content))
        if self._lists.any:
            key, kept = number_sequences(number_rows(self._number[child], tag)[0], sizes)
            members = ranges(offsets(sizes)[kept], sizes[kept])
            child, tag, sizes = child[members], tag[members], sizes[kept]
        lists = FunctionWords(sizes, self._number[child], Codes(tag, names))
        self._words = replace(self._words, function_words=lists)
        return key


def _blank(size: int) -> Codes:
    return Codes.constant("", size)


def _words(rows: Rows, lists: Lists, is_punctuation: Mask) -> tuple[Words, Ints]:
    """The distinct words, and the row there of each word as written. Last comes the root's, -1."""
    spans = lists.moved(rows.text.token_spans.take(rows.token), rows.entry)
    form = rows.cells["form"]
    # The official scorer drops the spaces of a word only if it is a token too.
    spelling = rows.spelling
    in_ranges = "\n".join(form.take(rows.shares_token).used())
    if in_ranges != keys.without_spaces(in_ranges):
        both = Codes.concat([spelling, form])
        spelling = both.take(np.arange(len(rows)) + len(rows) * rows.shares_token)
    kept: Ints | slice = slice(None)
    number, cuts = np.arange(len(rows)), filled(1, len(rows))
    if lists.any:
        # Entries of a list that cut their sentence alike share their words.
        sizes = np.diff(rows.first_words)
        word, _ = number_rows(*spans.columns(), rows.shares_token, spelling.codes)
        cutting, example = number_sequences(word, sizes)
        others = np.sort(example[lists.rank[example] > 0])
        entries = joined([np.flatnonzero(lists.rank == 0), others])
        kept, starts = ranges(rows.first_words[entries], sizes[entries]), offsets(sizes[entries])
        first_row = filled(len(sizes), 0)
        first_row[entries] = starts[:-1]
        number = first_row[example[cutting]][rows.entry] + rows.position
        cuts = starts[len(entries) - len(others) :]
        is_punctuation = ~marked(int(starts[-1]), number[~is_punctuation])
    words = Words(
        start=spans.start[kept],
        end=spans.end[kept],
        shares_token=rows.shares_token[kept],
        form=form.take(kept),
        spelling=spelling.take(kept),
        position=rows.position[kept],
        sentence=lists.sentence[rows.entry[kept]] if lists.any else rows.entry,
        line=rows.line[kept],
        cuts=cuts,
        is_punctuation=is_punctuation,
        unscored={
            name.upper(): column.take(kept)
            for name, column in rows.cells.items()
            if name.upper() not in USUAL[:-1]
        },
    )
    return words, np.append(number, -1)


def _warn_of_normal_form(rows: Rows) -> None:
    def is_odd(text: str) -> bool:
        return not unicodedata.is_normalized("NFC", text)

    for name, compared in (("lemma", True), ("xpos", True), ("form", rows.shares_token)):
        column = rows.cells[name]
        if is_odd("\n".join(column.values)):
            message = (
                f"{name} is not in Unicode NFC; like the official scorer, we compare it as it is"
            )
            rows.warn(
                message,
                rows.line[column.where(is_odd) & compared],
                layers_with(name) or WORD_LAYERS,
            )
