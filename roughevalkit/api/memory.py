"""`score_tags`, `score_spans` and `score_sets`, for training loops that have no files."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack

from roughevalkit.annotations import Side
from roughevalkit.api.keywords import ClassNames, IgnoreIndex, ScoringKeywords
from roughevalkit.inputs.in_memory import read_values
from roughevalkit.inputs.loading import make_options
from roughevalkit.inputs.span_records import naming_the_record
from roughevalkit.inputs.value_options import ValueOptions
from roughevalkit.options import Options
from roughevalkit.scoring.pipeline import Pipeline
from roughevalkit.scoring.result import Result
from roughevalkit.scoring.summary import summarise
from roughevalkit.scoring.totals import collect


def score_tags(
    *,
    hyp: Any,
    ref: Any,
    classes: ClassNames | None = None,
    logits: bool = False,
    ignore_index: IgnoreIndex = "auto",
    tokens: Any = None,
    **options: Unpack[ScoringKeywords],
) -> Result:
    """Score tag sequences, one per sentence.

    A position holds a tag, a set of tags, or a dict of tag to weight. With `classes`, a list or a
    mapping from id to tag, it may hold an id or a row of probabilities, as in a 3-D array.
    `logits=True` applies a softmax to the numbers of `hyp`. The positions at which `ref` has
    `ignore_index` are dropped; by default that is -100 with `classes`, and none without.
    `tokens` are the sentences' words, which only `explain` and `campaign` show.

    Tags such as `B-PER` give the layer `span`, and any others the layer `tag`.
    The options are those of `score`, such as `strict="IOB2"`.
    """
    how = ValueOptions.of(classes, logits=logits, ignore_index=ignore_index, tokens=tokens)
    return _score("tags", hyp, ref, how, options)


def score_spans(*, hyp: Any, ref: Any, **options: Unpack[ScoringKeywords]) -> Result:
    """Score documents with annotations at character offsets, as a JSON file would hold them.

    A document is a dict, a spaCy `Doc`, a `(text, {"entities": ...})` pair, or a list of spans:
    those of a Hugging Face pipeline, or `(start, end, label)`. A list of spans has no text, so it
    takes that of the document in the same position on the other side.
    """
    with naming_the_record():
        return _score("spans", hyp, ref, ValueOptions(), options)


def score_sets(
    *,
    hyp: Any,
    ref: Any,
    classes: ClassNames | None = None,
    logits: bool = False,
    ignore_index: IgnoreIndex = "auto",
    **options: Unpack[ScoringKeywords],
) -> Result:
    """Score a set of labels per example against the true label, in the layer `item`.

    A set may be a dict of label to weight. Either side may be a matrix whose columns `classes`
    names: a mask of booleans or of 0 and 1, or probabilities. `logits=True` applies a softmax to
    the numbers of `hyp`. A true label may be a set of acceptable ones. Labels that a list repeats
    are votes. None is an abstention in `hyp`, and leaves the example unscored in `ref`. So does
    `ignore_index`, which by default is -100 beside probabilities or logits.
    """
    how = ValueOptions.of(classes, logits=logits, ignore_index=ignore_index)
    return _score("sets", hyp, ref, how, options)


def _score(kind: str, hyp: Any, ref: Any, how: ValueOptions, options: Mapping[str, Any]) -> Result:
    settings = make_options(Options, options)
    own, wanted = read_values(kind, {"hyp": hyp}, ref, how, settings)
    totals = collect(Pipeline("", Side([own]), Side([wanted]), settings))
    return summarise(totals, {}, settings, settings.signature())
