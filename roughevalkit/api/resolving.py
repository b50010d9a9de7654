"""`resolve`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, Unpack

from roughevalkit.api.keywords import ScoringKeywords
from roughevalkit.errors import OptionError
from roughevalkit.files.source import StrPath
from roughevalkit.inputs.loading import Input, make_options
from roughevalkit.inputs.pairing import several
from roughevalkit.options import Options, ReadOptions
from roughevalkit.resolving.result import Resolution
from roughevalkit.resolving.run import resolve_files
from roughevalkit.resolving.settings import GivenMap, ResolveSettings

_FOR_A_REFERENCE = ("match", "unlabelled", "arguments", "alpha", "universe", "missing")


def resolve(
    annotations: Any,
    /,
    output: StrPath,
    *,
    pick: Literal["top", "best", "worst"] = "top",
    ref: Input | None = None,
    alt_ref: Input | Sequence[Input] = (),
    layer: str | None = None,
    measure: str = "f",
    decide_at: float | None = None,
    decisions: StrPath | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    **options: Unpack[ScoringKeywords],
) -> Resolution:
    """Write one annotation from several, or from one with choices: a gold standard, or a vote.

    `annotations` is what `agree` takes, or a single file or folder. The first wins a tie.
    `output` gets the inputs' format, or is a table if it ends in `.csv` or `.tsv`.

    `pick="best"` or `"worst"` reaches that bound against `ref`, for `layer` and `measure`.
    `decide_at` leaves open each choice whose heaviest alternative has less than this share.
    `decisions` is a filled-in disputes file, which overrides the vote.
    The other options are those of `score`, without those that prune.

    Large files are resolved a portion at a time, and folders a file at a time. `progress` is called
    with a stage's name, the steps done and their number.
    """
    settings = ResolveSettings(
        pick=pick,
        layer=layer,
        measure=measure,
        decide_at=decide_at,
        has_reference=ref is not None or bool(several(alt_ref)),
        has_decisions=decisions is not None,
    )
    encoding = make_options(ReadOptions, {"encoding": options.get("encoding")}).encoding
    label_map = GivenMap.of(options.get("label_map"), encoding)
    chosen, usual = make_options(Options, {**options, "label_map": label_map.labels}), Options()
    for name in _FOR_A_REFERENCE if pick == "top" else ():
        if getattr(chosen, name) != getattr(usual, name):
            raise OptionError(f"--{name} is for --pick best or worst; a vote compares exactly")
    if chosen.prunes:
        raise OptionError(
            "resolve picks among all alternatives, and takes no --threshold, --top-k or --mass; "
            "explain shows the picks among those that are kept"
        )
    if chosen.punctuation == "skip" and pick == "top" and decisions is None:
        raise OptionError("--punctuation is for --pick best or worst; a vote writes every arc")
    refs = [*several(ref), *several(alt_ref)]
    tell = progress or (lambda *_: None)
    return resolve_files(annotations, output, refs, decisions, settings, chosen, label_map, tell)
