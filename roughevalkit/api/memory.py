"""`score_tags`, `score_spans` and `score_sets`, for training loops that have no files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from roughevalkit.annotations import Contents, Side
from roughevalkit.api.keywords import ScoringKeywords
from roughevalkit.errors import InputError, OptionError
from roughevalkit.inputs.label_sets import set_contents
from roughevalkit.inputs.loading import make_options
from roughevalkit.inputs.span_records import naming_the_record, span_contents
from roughevalkit.inputs.tag_lists import tag_contents
from roughevalkit.options import Options
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.result import Result
from roughevalkit.scoring.summary import summarise
from roughevalkit.scoring.totals import collect

_FOR_FILES = ("input_format", "column")
_FOR_TAGS = ("strict", "separator", "notation")


def score_tags(*, hyp: Any, ref: Any, **options: Unpack[ScoringKeywords]) -> Result:
    """Score lists of tag sequences, one per sentence. A position may hold a set of tags.

    Tags such as `B-PER` give the layer `span`, and any others the layer `tag`.
    The options are those of `score`, such as `strict="IOB2"`. `label_map` gives ids their names.
    """
    settings = _settings(options, _FOR_FILES, "score_tags")
    _check_indexes(hyp, ref)
    return _score(*tag_contents(hyp, ref, settings), settings)


def score_spans(*, hyp: Any, ref: Any, **options: Unpack[ScoringKeywords]) -> Result:
    """Score documents with annotations at character offsets, as a JSON file would hold them.

    A document is a dict, a spaCy `Doc`, a `(text, {"entities": ...})` pair, or a list of spans:
    those of a Hugging Face pipeline, or `(start, end, label)`. A list of spans has no text, so it
    takes that of the document in the same position on the other side.
    """
    settings = _settings(options, _FOR_FILES, "score_spans")
    with naming_the_record():
        return _score(*span_contents(hyp, ref, settings), settings)


def score_sets(
    *, hyp: Any, ref: Any, classes: Sequence[Any] | None = None, **options: Unpack[ScoringKeywords]
) -> Result:
    """Score a set of labels per example against the true label, in the layer `item`.

    A set may be a dict of label to weight. Either side may be a boolean matrix, or a 0/1 matrix
    whose columns `classes` names. A true label may be a set of acceptable ones. Labels that a list
    repeats are votes. None is an abstention in `hyp`, and leaves the example unscored in `ref`.
    """
    settings = _settings(options, _FOR_FILES + _FOR_TAGS, "score_sets")
    _check_indexes(hyp, ref)
    return _score(*set_contents(hyp, ref, classes, settings), settings)


def _settings(options: Mapping[str, Any], senseless: Sequence[str], function: str) -> Options:
    settings = make_options(Options, options)
    for name in senseless:
        if getattr(settings, name) is not None:
            raise OptionError(f"{name} has no meaning for {function}; leave it out")
    return settings


def _check_indexes(hyp: Any, ref: Any) -> None:
    """Examples are paired by position, which pandas users would not expect of a shuffled side."""
    indexes = [side.index for side in (hyp, ref) if hasattr(side, "iloc")]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        own, other = map(set, indexes)
        if own == other and len(hyp) == len(ref):
            raise InputError(
                "hyp and ref have one index in two orders; sort them alike, or give lists"
            )


def _score(hyp: Contents, ref: Contents, settings: Options) -> Result:
    unused = settings.unused_entries()
    hyp, ref = (replace(own, unused_entries=unused) for own in (hyp, ref))
    totals = collect(Pipeline("", Side([hyp]), Side([ref]), settings))
    return summarise(totals, {}, settings, settings.signature())
