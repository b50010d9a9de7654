"""Lists of tag sequences as contents. A sentence's number, from 1, stands for a line."""

from __future__ import annotations

from collections.abc import Set
from itertools import chain
from typing import Any

import numpy as np

from roughevalkit.annotations import Codes, Contents, Sentences, Text
from roughevalkit.arrays import Ints, ints, offsets, owners
from roughevalkit.errors import InputError
from roughevalkit.formats.columns.column import Column, Offered, Written
from roughevalkit.formats.columns.layers import own_notation, tag_layers
from roughevalkit.formats.columns.offers import with_offers
from roughevalkit.formats.columns.tagged import Tagged
from roughevalkit.formats.columns.tokenless import blank_text
from roughevalkit.inputs.tag_pairs import check_for_words
from roughevalkit.inputs.values import both_in_order, in_order, label_text, members, shown
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

_PADDING = "-100"
"""What PyTorch's losses ignore, and what its users pad their labels with."""


def tag_contents(hyp: Any, ref: Any, options: ReadOptions) -> tuple[Contents, Contents]:
    hyp, ref = both_in_order(hyp, ref, "sentence")
    hyp, ref = _sentences("hyp", hyp), _sentences("ref", ref)
    sizes = ints(list(map(len, ref)))
    for at in np.flatnonzero(sizes != ints(list(map(len, hyp)))).tolist():
        found = f"sentence {at + 1} (index {at}) has {len(hyp[at])} tags, but {sizes[at]} in ref"
        raise InputError(f"{found}; give one tag per token on both sides", "hyp")
    if not sizes.any():
        raise InputError("has no tag; give at least one", "ref")
    text = blank_text(offsets(sizes))
    hyp_tags, ref_tags = list(chain.from_iterable(hyp)), list(chain.from_iterable(ref))
    return (
        _contents("hyp", hyp_tags, ref_tags, text, options),
        _contents("ref", ref_tags, hyp_tags, text, options),
    )


def _sentences(source: str, given: list[Any]) -> list[list[Any]]:
    sentences = []
    for at, sentence in enumerate(given):
        if (tags := sentence if type(sentence) is list else in_order(sentence)) is None:
            raise InputError(
                f"sentence {at + 1} (index {at}) is {shown(sentence)}; give a list of tags for "
                "each sentence, as in [['B-PER', 'O'], ['O']]",
                source,
            )
        if not set(map(type, tags)) <= {str, int}:
            tags = [tag if isinstance(tag, tuple) else in_order(tag) or tag for tag in tags]
        sentences.append(tags)
    return sentences


def _contents(
    source: str, positions: list[Any], other: list[Any], text: Text, options: ReadOptions
) -> Contents:
    sizes = np.diff(text.first_tokens)
    lines = owners(sizes) + 1
    if any(isinstance(own, dict) for own in positions):
        weighted = [own if isinstance(own, dict) else {own: 1} for own in positions]
        rows = [(at, *row) for at, own in enumerate(weighted) for row in own.items() if row[1]]
        token, names, weight = zip(*rows, strict=True)
        offered = Offered(ints(token), Codes.of(names), np.array(weight, dtype=float))
        blank = Column(source, ints([]), [], lines, text, Log())
        column = with_offers(blank, offered, options.ranked)
    else:
        column = Column(source, *_coded(source, positions, lines), lines, text, Log())
    cells = column.cells
    check_for_words(source, positions, other, column.log)
    padding = column.tokens_with([cell == _PADDING for cell in cells])
    column.report("warning", "is scored as a tag; if it is padding, remove it first", padding)
    notation = own_notation(column, options)
    layers, spare = tag_layers(column, notation, options)
    tags = {tag for cell in cells for tag in members(cell)} - {_PADDING}
    are_ids = bool(tags) and all(tag.isdecimal() for tag in tags)
    if are_ids and "tag" in layers and options.notation != "plain":
        _warn_of_ids(column, tags - options.label_map.keys())
    values = "sets of " * any(isinstance(cell, tuple) for cell in cells)
    layout = {"values": values + ("ids" if are_ids else "tags"), **notation.facts()}
    numbered = Sentences([""] * len(sizes), np.arange(len(sizes)) + 1)
    return Tagged(
        source, "columns", numbered, layers, text, column.log, layout=layout, as_plain_tags=spare
    )


def _warn_of_ids(column: Column, unnamed: Set[str]) -> None:
    if unnamed:
        column.log.warn(
            column.source,
            f"the ids {listing(sorted(unnamed, key=int))} are scored token by token; spans need "
            "their names, as in label_map={0: 'O', 1: 'B-PER'}, and notation='plain' says that "
            "there are no spans",
        )


def _coded(source: str, positions: list[Any], lines: Ints) -> tuple[Ints, list[Written]]:
    keys = positions
    if not set(map(type, positions)) <= {str, int}:
        keys = list(map(_key, positions))
    distinct = {key: code for code, key in enumerate(dict.fromkeys(keys))}
    codes = np.fromiter(map(distinct.__getitem__, keys), np.int64, len(keys))
    cells: list[Written] = []
    for key, code in distinct.items():
        tags = [label_text(tag) for tag in (key if isinstance(key, frozenset) else [key])]
        if None in tags:
            at = int(np.argmax(codes == code))
            raise InputError(
                f"sentence {lines[at]} (index {lines[at] - 1}) holds {shown(positions[at])}; "
                "give a tag alone, with no word or score, as a text or a whole number; "
                "alternatives are a set of tags, and no answer is an empty set",
                source,
            )
        texts = sorted(set(filter(None, tags)))
        cells.append(texts[0] if not isinstance(key, frozenset) else tuple(texts))
    return codes, cells


def _key(position: Any) -> str | frozenset[Any] | None:
    """A list of numbers is refused, since it may be a one-hot row or a row of scores."""
    if isinstance(position, Set):
        return frozenset(position)
    if isinstance(position, str):
        return position
    if (tags := in_order(position)) is not None:
        return frozenset(tags) if all(isinstance(tag, str) for tag in tags) else None
    return label_text(position)
