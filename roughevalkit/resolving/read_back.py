"""Reads the output again, and warns of whatever it does not hold as it was picked."""

from __future__ import annotations

from dataclasses import replace
from operator import add

import numpy as np

from roughevalkit.annotations import CERTAIN, Contents, Layer, Side
from roughevalkit.annotations.item_choices import ItemChoices
from roughevalkit.arrays import (
    Ints,
    count,
    filled,
    joined,
    number_rows,
    number_sequences,
    sort_rows,
)
from roughevalkit.errors import InputError, RoughEvalError
from roughevalkit.files.source import Source
from roughevalkit.formats.draft import Draft, Part
from roughevalkit.inputs.large_files import Portion
from roughevalkit.inputs.parsing import Folder, parse
from roughevalkit.options import Options, ReadOptions
from roughevalkit.problems import Log
from roughevalkit.resolving.overrides import one_after_another
from roughevalkit.scoring.pipeline import Pipeline


def check_written(
    draft: Draft, files: dict[str, bytes], portion: Portion | None, log: Log
) -> dict[str, int]:
    """Gives the number of items in each layer of the output.

    A table can hold every pick, and has no text to align by, so it is only read.
    """
    try:
        written = _read(draft, files, portion)
        if written.text is not None and len({part.name for part in draft.parts}) == 1:
            for part in draft.parts:
                _compare(draft, part, written, log)
    except InputError as fault:
        raise RoughEvalError(
            f"{draft.name} is not written, since it could not be read again as {draft.format} "
            f"(line {fault.line or 1}: {fault.message}); end the name after -o in .csv"
        ) from None
    return {name: _items_in(layer) for name, layer in written.layers.items()}


def _items_in(layer: Layer) -> int:
    """An item that several alternatives share counts once."""
    return len(number_rows(layer.alternative == CERTAIN, *layer.identity())[1])


def _read(draft: Draft, files: dict[str, bytes], portion: Portion | None) -> Contents:
    first = draft.originals[draft.parts[0].contents.serial]
    options, folder = ReadOptions(ignore_case=first.options.ignore_case), None
    if draft.format == first.contents.format:
        # The labels have been renamed, and a map need not be one that can be applied twice.
        # No cell is written with a weight.
        options = replace(ReadOptions(**first.options.reading()), label_map={}, weighted=False)
        if portion:
            return _read_portion(draft, replace(portion, data=files[""], lines=0), options)
        if first.survey is not None and draft.format != "table":
            folder = Folder("", draft.format, {draft.rules.names[0]: first.survey})
    partner = next((Source(f"out{end}", data) for end, data in files.items() if end), None)
    source = Source(f"out{draft.rules.extensions[0]}", files[""], partner)
    return parse(source, replace(options, input_format=draft.format), Log(), "", folder)


def _read_portion(draft: Draft, written: Portion, options: ReadOptions) -> Contents:
    """As the whole output would be: by its own survey, unless its folder has one."""
    rules, options = draft.rules.portions(), replace(options, input_format=draft.format)
    if rules and draft.rules.guesses_layout and not draft.parts[0].contents.folder:
        own = draft.rules.survey(written.source, written.data, options)
        survey = draft.whole.tell("output", own, add, lambda x: rules.decisions(x, options, False))
        written = replace(written, survey=survey())
    return written.read(options, False, None).files[0]


def _compare(draft: Draft, part: Part, written: Contents, log: Log) -> None:
    layers = {name: draft.picked(part, name).items for name in part.layers}
    # A BIO file that lends a sentence to an export cannot stand for that one's other layers.
    layers = {name: x for name, x in layers.items() if len(x) or name in part.contents.layers}
    if not layers or not any(map(len, (*layers.values(), *written.layers.values()))):
        return
    picked = replace(part.contents, layers=layers, raters=None, annotator=None, log=Log())
    picked = replace(picked, seen=None, unseen=None, needs_label=frozenset())
    options = Options(arguments="as-written", ref_alternatives="uncertain")
    pipeline = Pipeline("", Side(written.by_annotator()), Side([picked]), options)
    for name, layer in layers.items():
        differing = [layer.sentence]
        if name in pipeline.aligned.names:
            differing = [
                block.sentences.before + block.sentence[_differences(block.hyp, block.ref)]
                for block in pipeline.blocks(name, Log())
            ]
        sentences = np.unique(joined(differing))
        message = f"{name}: the picks of this sentence cannot all be written as they are"
        message += f", since {draft.rules.write_limits}" * bool(draft.rules.write_limits)
        contents = part.contents
        contents.sentences.warn(sentences[part.written[sentences]], contents.source, message, log)


def _differences(one: ItemChoices, other: ItemChoices) -> Ints:
    """The certain items that only one side has, and the items of choices that only one has."""
    certain = np.setxor1d(one.decided, other.decided)
    both = one_after_another([one, other])
    if not both.choices:
        return certain
    content, _ = number_sequences(both.item[sort_rows(both.alternative, both.item)], both.sizes)
    kind, _ = number_sequences(content[sort_rows(both.choice, content)], count(both.choice, 0))
    side = joined([filled(one.choices, 1), filled(other.choices, -1)])
    is_unpaired = np.bincount(kind, side)[kind] != 0
    return joined([certain, both.item[is_unpaired[both.choice[both.alternative]]]])
