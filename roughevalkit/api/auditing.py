"""`consistency`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

from roughevalkit.api.keywords import ReadingKeywords
from roughevalkit.audits.result import Consistency
from roughevalkit.audits.run import Auditor
from roughevalkit.audits.settings import AuditSettings, Listing, attribute_names
from roughevalkit.errors import OptionError
from roughevalkit.inputs.loading import Input, layer_names, make_options
from roughevalkit.inputs.pairing import check_stdin_once, several
from roughevalkit.options import Options, ReadOptions
from roughevalkit.rough.settings import MissingValues


def consistency(
    source: Input | Sequence[Input],
    *,
    layers: str | Sequence[str] = (),
    given: str | Sequence[str] | None = None,
    decision: str | None = None,
    fold_words: bool = False,
    beta: float = 1,
    missing_values: MissingValues = "own",
    reducts: bool = False,
    top: int | None = None,
    examples: int | None = 3,
    **options: Unpack[ReadingKeywords],
) -> Consistency:
    """Find the items of a corpus that agree on the `given` attributes, but not on their label.

    `source` is a file, a folder, a DataFrame or what `read` gave, or a list of them as one corpus.
    With `decision`, it is any table, and that column holds the labels. By default the attributes
    are an item's words, or all the other columns of a table.

    The `top` likeliest slips of each layer are listed, with `examples` places for each of their
    labels. None lists all. The other options are those of the command line.
    """
    sources, wanted = several(source), layer_names(layers)
    if not sources:
        raise OptionError("there is nothing to read; give a file, a folder or a DataFrame")
    if decision is not None and not isinstance(decision, str):
        raise OptionError(f"decision is {decision!r}; give a column's name as text")
    if decision is not None and set(wanted) - {"table"}:
        raise OptionError("layers is for annotations; a table with --decision has none")
    check_stdin_once(sources)
    settings = AuditSettings(
        decision=decision,
        fold_words=bool(fold_words),
        beta=beta,
        missing_values=missing_values,
        reducts=bool(reducts),
    )
    reading = Options(**make_options(ReadOptions, options).reading())
    names = None if given is None else attribute_names(given)
    auditor = Auditor(names, settings, Listing(top, examples), reading)
    if decision is None:
        return auditor.of_corpus(sources, wanted)
    return auditor.of_table(sources, decision)
