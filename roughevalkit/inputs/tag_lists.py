"""Tag sequences in memory as contents. A sentence's number, from 1, stands for a line."""

from __future__ import annotations

import re
from collections.abc import Mapping, Set
from dataclasses import replace
from functools import partial
from itertools import compress
from numbers import Integral
from typing import Any

import numpy as np

from roughevalkit.annotations import Codes, Contents, Sentences, Text
from roughevalkit.arrays import Ints, offsets, owners
from roughevalkit.errors import InputError
from roughevalkit.formats.columns.column import Column, Offered, Written
from roughevalkit.formats.columns.layers import own_notation, tag_layers
from roughevalkit.formats.columns.notation import Notation
from roughevalkit.formats.columns.offers import offers_in_cells, with_offers
from roughevalkit.formats.columns.tagged import Tagged
from roughevalkit.formats.columns.tokenless import blank_text
from roughevalkit.inputs.classes import Classes
from roughevalkit.inputs.probabilities import (
    first_output,
    named,
    offers_of_dicts,
    offers_of_rows,
    warn_of_a_second_softmax,
)
from roughevalkit.inputs.tag_pairs import check_for_words
from roughevalkit.inputs.tag_positions import Padding, Positions
from roughevalkit.inputs.value_options import USUAL_PADDING, ValueOptions
from roughevalkit.inputs.values import in_order, label_text, members, shown
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log, listing

_ID = re.compile(r"(?:LABEL_)?\d+")
"""A Hugging Face model that was given no `id2label` calls its classes LABEL_0, LABEL_1..."""


def tag_contents(
    hyps: Mapping[str, Any], ref: Any, how: ValueOptions, options: ReadOptions
) -> list[Contents]:
    """The contents of each hypothesis, and then those of the reference."""
    names = how.classes.names if how.classes else []
    logs = {source: Log() for source in (*hyps, "ref")}
    given = [Positions.of(x, first_output(x, own, 3, logs[x]), names) for x, own in hyps.items()]
    padding = Padding(Positions.of("ref", ref, names), how.padding(by_default=bool(how.classes)))
    sides, wanted = list(map(padding.removed, given)), padding.ref
    if not len(wanted.values):
        raise InputError(
            "has no tag" + " but padding" * bool(padding.dropped) + "; give one", "ref"
        )
    text = blank_text(offsets(wanted.sizes))
    if how.tokens is not None:
        words = padding.removed(Positions.of("tokens", how.tokens), "word")
        # Positions still count tokens, so that no score depends on the words.
        text = replace(text, tokens=_words(words))
    dropped = {"padding_dropped": padding.dropped} if padding.dropped else {}
    found = [_contents(x, wanted, text, logs[x.source], how, options) for x in sides]
    as_reference = replace(how, logits=False), replace(options, ranked=False)
    last = _contents(wanted, sides[0], text, logs["ref"], *as_reference)
    return [*found, replace(last, layout={**last.layout, **dropped})]


def _words(words: Positions) -> Codes:
    if words.kinds != {str}:
        for at in (at for at, word in enumerate(words.values) if not isinstance(word, str)):
            raise words.refuse(at, f"holds {shown(words.values[at])}; give each word as a text")
    return Codes.of(words.values).map(str)


def _contents(
    own: Positions, other: Positions, text: Text, log: Log, how: ValueOptions, options: ReadOptions
) -> Tagged:
    # A copy, which has looked up nothing in the label map yet.
    source, options = own.source, replace(options)
    if isinstance(own.values, list):
        check_for_words(
            source, own.values, other.values if isinstance(other.values, list) else [], log
        )
    blank = Column(source, own.index[:0], [], owners(own.sizes) + 1, text, log)
    column, values = _column(own, blank, how, options)
    tags = {tag for cell in column.cells for tag in members(cell)} - {str(USUAL_PADDING)}
    if how.classes and source == "ref":
        _check_classes(tags, how.classes, replace(options))
    notation = own_notation(column, options)
    if how.ignore_index == "auto":
        _point_out_padding(own, column, notation, options)
    column = offers_in_cells(column, notation, options)
    layers, spare = tag_layers(column, notation, options)
    are_ids = bool(tags) and all(map(_ID.fullmatch, tags))
    if are_ids and "tag" in layers and options.notation != "plain":
        _warn_of_ids(column, tags - options.label_map.keys())
    if values is None:
        kind = "ranked " if options.ranked and column.offered else "sets of "
        has_sets = column.offered or any(isinstance(cell, tuple) for cell in column.cells)
        values = kind * bool(has_sets) + ("ids" if are_ids else "tags")
        values = "weights of tags" if notation.is_weighted else values
    return Tagged(
        source,
        "columns",
        Sentences([""] * len(own.sizes), np.arange(len(own.sizes)) + 1),
        layers,
        text,
        log,
        layout={"values": values, **notation.facts()},
        unused_entries=options.unused_entries(),
        is_ranked=options.ranked,
        has_plain_lists=any(
            isinstance(own.values[at][0], str) for at in _with_several(own, list | tuple)
        ),
        as_plain_tags=spare,
        lacks_weights=options.weighted and not notation.is_weighted,
    )


def _column(
    own: Positions, blank: Column, how: ValueOptions, options: ReadOptions
) -> tuple[Column, str | None]:
    """With what its numbers were read as, if it has any."""
    classes, kind = how.classes, "logits of tags" if how.logits else None
    if classes and options.ranked and not how.logits and _are_lists_of_ids(own.values):
        own = replace(
            own, values=own.values if isinstance(own.values, list) else own.values.tolist()
        )
    elif classes:
        own = own.with_rows(len(classes.by_id))
    values = own.values
    if classes and not isinstance(values, list):
        names = classes.columns()
        if values.dtype == bool and values.shape[1] == len(names):
            own = replace(own, values=[frozenset(compress(names, row)) for row in values.tolist()])
        else:
            offered = offers_of_rows(values, names, how.logits, options.ranked, own.refuse)
            if how.logits:
                warn_of_a_second_softmax(own.source, values, blank.log)
            return with_offers(blank, offered, options.ranked), kind or "probabilities of tags"
    if options.ranked:
        for at in _with_several(own, Set)[:1]:
            raise own.refuse(at, "holds a set, which has no order; with ranked=True give a list")
    if any(issubclass(kind, Mapping) for kind in own.kinds):
        offered = _weighted(own, how, options.ranked)
        return with_offers(blank, offered, options.ranked), kind or "weights of tags"
    codes, cells = _coded(own, classes, options.ranked)
    return replace(blank, codes=codes, cells=cells), None


def _are_lists_of_ids(values: Any) -> bool:
    """As `torch.topk` gives them."""
    if not isinstance(values, list):
        return bool(values.dtype.kind in "iu")
    kinds = {type(tag) for own in values if isinstance(own, list | tuple) for tag in own}
    return bool not in kinds and all(issubclass(kind, Integral) for kind in kinds)


def _with_several(own: Positions, kinds: Any) -> list[int]:
    """The positions that hold several tags in a collection of some kinds."""
    if own.kinds <= {str, int, dict}:
        return []
    return [at for at, x in enumerate(own.values) if isinstance(x, kinds) and len(x) > 1]


def _weighted(own: Positions, how: ValueOptions, ranked: bool) -> Offered:
    """Beside dicts, a lone tag is certain, and the tags of a set or a list weigh the same."""

    def as_dict(at: int, position: Any) -> Mapping[Any, Any]:
        if isinstance(position, Mapping):
            return position
        if (key := _key(position, how.classes, ranked)) is None:
            raise _no_tag(own, at, how.classes)
        tags = sorted(key, key=str) if isinstance(key, frozenset) else members(key)
        return dict.fromkeys(tags, 1)

    dicts = [x if type(x) is dict else as_dict(at, x) for at, x in enumerate(own.values)]
    return offers_of_dicts(dicts, how.classes, how.logits, own.refuse)


def _point_out_padding(
    own: Positions, column: Column, notation: Notation, options: ReadOptions
) -> None:
    padding, advice = str(USUAL_PADDING), f"if it is padding, give ignore_index={USUAL_PADDING}"
    tokens = column.tokens_with([cell == padding for cell in column.cells])
    if len(tokens) and notation.layer == "span" and not notation.fits(padding, options):
        raise own.refuse(int(tokens[0]), f"holds {padding}, which is not a span tag; {advice}")
    column.report("warning", f"is scored as a tag; {advice}", tokens)


def _check_classes(tags: Set[str], classes: Classes, options: ReadOptions) -> None:
    """Test data may hold a tag that training never saw, but not only such tags."""
    if tags and set(map(options.renamed, tags)).isdisjoint(map(options.renamed, classes.names)):
        found = f"has the tags {listing(sorted(tags))}, and `classes` has {listing(classes.names)}"
        raise InputError(f"{found}; name them alike", "ref")


def _warn_of_ids(column: Column, unnamed: Set[str]) -> None:
    if unnamed:
        ids = sorted(unnamed, key=lambda tag: int(tag.removeprefix("LABEL_")))
        column.log.warn(
            column.source,
            f"the ids {listing(ids)} are scored token by token; spans need "
            "their names, as in classes=['O', 'B-PER'] or label_map={0: 'O', 1: 'B-PER'}, and "
            "notation='plain' says that there are no spans",
        )


def _coded(own: Positions, classes: Classes | None, ranked: bool) -> tuple[Ints, list[Written]]:
    keys = own.values
    if not own.kinds <= {str, int}:
        keys = [_key(position, classes, ranked) for position in keys]
    distinct = {key: code for code, key in enumerate(dict.fromkeys(keys))}
    codes = np.fromiter(map(distinct.__getitem__, keys), np.int64, len(keys))

    def refuse(code: int, fault: str) -> InputError:
        return own.refuse(int(np.argmax(codes == code)), fault)

    cells: list[Written] = []
    for key, code in distinct.items():
        if None in map(label_text, members(key)):
            raise _no_tag(own, int(np.argmax(codes == code)), classes)
        texts = [named(tag, classes, partial(refuse, code)) for tag in members(key)]
        if isinstance(key, tuple) and len(set(key)) < len(key) and not isinstance(key[0], str):
            raise refuse(code, f"repeats an id in {list(key)}; with ranked=True list distinct ids")
        if isinstance(key, frozenset):
            cells.append(tuple(sorted(set(texts))))
        else:
            cells.append(tuple(dict.fromkeys(texts)) if isinstance(key, tuple) else texts[0])
    return codes, cells


def _no_tag(own: Positions, at: int, classes: Classes | None) -> InputError:
    advice = (
        "give a tag alone, with no word or score, as a text or a whole number; alternatives are "
        "a set of tags or a dict of tag to weight, and no answer is an empty set"
    )
    if isinstance(own.values[at], list | tuple):
        advice += "; rows of scores need `classes`" + ", and a row at every position" * bool(
            classes
        )
    return own.refuse(at, f"holds {shown(own.values[at])}; {advice}")


def _key(position: Any, classes: Classes | None, ranked: bool) -> Any:
    """A list of numbers is refused unless it is ranked, since it may be a row of scores."""
    if isinstance(position, Set):
        return frozenset(position)
    if isinstance(position, str):
        return position
    if (tags := in_order(position)) is not None:
        kind = str | Integral if ranked and classes else str
        if not all(isinstance(tag, kind) for tag in tags):
            return None
        return tuple(tags) if ranked else frozenset(tags)
    # A number stays one, as it may be an id.
    value = position.tolist() if hasattr(position, "tolist") else position
    return None if label_text(position) is None else value
