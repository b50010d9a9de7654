"""Turns Python values into inputs that every entry point takes, as if `read` had returned them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from roughevalkit.annotations import Contents, Side
from roughevalkit.arrays import is_pandas
from roughevalkit.errors import InputError, OptionError
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.label_sets import set_contents
from roughevalkit.inputs.loading import make_options
from roughevalkit.inputs.span_records import naming_the_record, span_contents
from roughevalkit.inputs.tag_lists import tag_contents
from roughevalkit.inputs.value_kinds import kind_of
from roughevalkit.inputs.value_options import ValueOptions
from roughevalkit.options import Options

_FOR_FILES = ("input_format", "column")
_SENSELESS = {
    "tags": _FOR_FILES,
    "sets": (*_FOR_FILES, "strict", "separator", "notation", "weighted", "sequences", "tokens"),
    "spans": (*_FOR_FILES, "weighted", "classes", "logits", "ignore_index", "tokens"),
}


@dataclass(frozen=True, eq=False)
class Taken:
    hyps: dict[str, Any]
    ref: Any
    options: Options
    faults: Mapping[str, InputError]


def take_inputs(
    hyps: Mapping[str, Any], ref: Any, keywords: Mapping[str, Any], more_files: Sequence[Any] = ()
) -> Taken:
    """The inputs and the options of a call. Paths and tables come back as they are.

    `hyps` are by what messages call them, and `keywords` may hold those of `ValueOptions`.
    `more_files` are `alt_hyp` and `alt_ref`.
    A hypothesis that cannot be read is put among the `faults`, unless it is the last one left.
    """
    names = [field.name for field in fields(ValueOptions)]
    how = ValueOptions.of(**{name: keywords[name] for name in names if name in keywords})
    options = make_options(Options, {x: own for x, own in keywords.items() if x not in names})
    if not _are_values(hyps, ref, how):
        return Taken(dict(hyps), ref, options, {})
    if more_files:
        raise OptionError("alt_hyp and alt_ref are for files; give alternatives as sets of labels")
    # An iterator can be read only once.
    left = {name: list(own) if isinstance(own, Iterator) else own for name, own in hyps.items()}
    ref = list(ref) if isinstance(ref, Iterator) else ref
    kind, faults = kind_of(left.values(), ref, how), {}
    while True:
        try:
            found = read_values(kind, left, ref, how, options)
            break
        except InputError as fault:
            if fault.source not in left or len(left) == 1:
                raise
            faults[fault.source] = fault
            del left[fault.source]
    *read, last = (Annotations(Side([own]), None, options.reading()) for own in found)
    return Taken(dict(zip(left, read, strict=True)), last, options, faults)


def _are_values(hyps: Mapping[str, Any], ref: Any, how: ValueOptions) -> bool:
    """A DataFrame is a table, unless it stands beside values or beside an option for them."""
    if ref is None or _is_file(ref):
        if names := how.given():
            raise OptionError(f"{names[0]} is for values in memory, and the reference is none")
        return False
    if is_pandas(ref, "DataFrame") and not how.given() and all(map(_is_input, hyps.values())):
        return False
    if files := [name for name, own in hyps.items() if _is_file(own)]:
        raise OptionError(f"{files[0]} is a file, but ref is in memory; give both in one way")
    return True


def _is_file(given: Any) -> bool:
    return isinstance(given, str | os.PathLike | Annotations)


def _is_input(given: Any) -> bool:
    """A file, a table, or an ensemble of these."""
    parts = given if isinstance(given, list | tuple) else [given]
    return all(_is_file(own) or is_pandas(own, "DataFrame") for own in parts)


def read_values(
    kind: str, hyps: Mapping[str, Any], ref: Any, how: ValueOptions, options: Options
) -> list[Contents]:
    """The contents of each hypothesis, and then those of the reference."""
    given = {*how.given(), *options.reading()}
    for name in (name for name in _SENSELESS[kind] if name in given):
        raise OptionError(f"{name} has no meaning for score_{kind}; leave it out")
    if kind == "spans":
        with naming_the_record():
            return span_contents(hyps, ref, options)
    for source, hyp in hyps.items():
        _check_indexes(source, hyp, ref)
    found = (tag_contents if kind == "tags" else set_contents)(hyps, ref, how, options)
    if how.logits and not any("logits" in str(own.layout["values"]) for own in found):
        found[0].log.warn(found[0].source, "holds no scores, so logits=True is not used")
    return found


def _check_indexes(source: str, hyp: Any, ref: Any) -> None:
    """Examples are paired by position, which pandas users would not expect of a shuffled side."""
    indexes = [side.index for side in (hyp, ref) if hasattr(side, "iloc")]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        own, other = map(set, indexes)
        if own == other and len(hyp) == len(ref):
            message = "this and ref have one index in two orders; sort them alike, or give lists"
            raise InputError(message, source)
