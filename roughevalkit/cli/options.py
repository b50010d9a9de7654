"""The flags that commands share. Each reaches the command under the library's name for it."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from roughevalkit.cli.help import Section
from roughevalkit.cli.output import redirect_in_utf8
from roughevalkit.cli.systems import paths_within, split_name
from roughevalkit.errors import OptionError
from roughevalkit.formats.registry import FORMATS, format_names
from roughevalkit.measures import MEASURE_NAMES
from roughevalkit.options import AVERAGES, CHOICES, SCHEME_NAMES, Options
from roughevalkit.render.formats import COMMON_FORMATS, format_of
from roughevalkit.render.formats import FORMATS as REPORT_FORMATS

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

# The library opens the inputs, so that an unreadable one is bad input and not wrong usage.
INPUT = click.Path(readable=False, allow_dash=True)
RANKING_FORMATS = ("chains", "pairs", "scores", "preflib")
_DEFAULTS = Options()


def _together(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(lambda own, add: add(own), decorators[::-1], command)


def _choice(section: Section, name: str, text: str) -> Decorator:
    return section.option(
        f"--{name.replace('_', '-')}",
        type=click.Choice(CHOICES[name]),
        default=getattr(_DEFAULTS, name),
        help=text,
    )


def _repeatable(section: Section, *names: str, text: str, **settings: Any) -> Decorator:
    return section.option(*names, multiple=True, help=f"{text} Repeatable.", **settings)


def _more_files(flag: str, side: str) -> Decorator:
    text = f"Another {side}: where files differ, they make a choice."
    return _repeatable(Section.CHOICES, flag, type=INPUT, metavar="FILE", text=text)


def _input_format(names: Sequence[str]) -> Decorator:
    text = "The files' format, if it is not recognised."
    return Section.READING.option("--input-format", type=click.Choice(names), help=text)


def number_list(_ctx: click.Context, param: click.Parameter, text: str | None) -> tuple[float, ...]:
    try:
        return () if text is None else tuple(map(float, text.split(",")))
    except ValueError:
        like = "0,100" if param.name == "score_range" else "2,1,1"
        raise click.BadParameter(f"{text!r}; give numbers with commas, as in {like}") from None


def named_paths(paths: tuple[str, ...]) -> Any:
    """A list if no name is given, so that an export can name its own annotators."""
    given = list(map(split_name, paths))
    if all(name is None for name, _ in given):
        return list(paths)
    from roughevalkit.campaigns.given import by_name
    from roughevalkit.inputs.names import stem

    return by_name([(stem(path) if name is None else name, path) for name, path in given])


def measure_option(text: str) -> Decorator:
    return Section.MEASURES.option(
        "--measure", type=click.Choice(MEASURE_NAMES), default="f", help=text
    )


layers_option = _repeatable(
    Section.EVERYDAY,
    "--layer",
    "layers",
    metavar="NAME",
    text="Only this layer, such as las or span.",
)
average_option = Section.MEASURES.option(
    "--average",
    type=click.Choice(AVERAGES),
    default="items",
    help="For folders: score all items together, or take the mean of the files' scores.",
)
_encoding = Section.READING.option(
    "--encoding", metavar="NAME", help="The encoding of files that are not UTF-8."
)


def reading_options_for(formats: Sequence[str], ranks: bool = True) -> Decorator:
    """The fields of `ReadOptions`. Unless the command `ranks`, it has no `--ranked`."""
    ranked = Section.READING.option(
        "--ranked", is_flag=True, help="Alternatives are written in order, with the best first."
    )
    return _together(
        Section.READING.option("--ignore-case", is_flag=True, help="Fold the case of labels."),
        Section.READING.option(
            "--map",
            "label_map",
            type=INPUT,
            metavar="FILE",
            help="Rename labels, by lines of OLD,NEW.",
        ),
        _input_format(formats),
        _encoding,
        Section.COLUMNS.option(
            "--column",
            type=int,
            metavar="N",
            help="The column of the tags, from 1, or from the end if negative.  [default: -1]",
        ),
        Section.COLUMNS.option(
            "--strict",
            metavar="SCHEME",
            help=f"Drop ill-formed spans: {', '.join(SCHEME_NAMES)}.",
        ),
        _choice(
            Section.COLUMNS,
            "sequences",
            "Where neighbouring cells offer several span tags with no weights: which ways to "
            "combine them count.",
        ),
        _choice(
            Section.COLUMNS,
            "notation",
            "How the tags of a columns file mark spans, if it is not recognised.",
        ),
        Section.COLUMNS.option(
            "--separator",
            metavar="SIGN",
            help="What stands between a cell's tags, or its labels in a table.",
        ),
        Section.COLUMNS.option(
            "--weighted", is_flag=True, help="Read cells such as B-PER:0.9|O:0.1."
        ),
        *[ranked] * ranks,
        Section.TABLES.option(
            "--wide", is_flag=True, help="A table has a row per item and a column per annotator."
        ),
        Section.TABLES.option(
            "--annotators", metavar="COLUMN", help="The column that names the annotator."
        ),
        Section.TABLES.option(
            "--na", metavar="TEXT", help="The text that stands for no rating in a table."
        ),
        _repeatable(Section.TABLES, "--rename", metavar="OLD=NEW", text="Rename a table's column."),
        _choice(
            Section.TABLES, "sets", "Of an item's several labels, one holds (rivals), or all do."
        ),
        Section.READING.option(
            "--subtypes", is_flag=True, help="Keep the subtypes of CoNLL-U relations."
        ),
    )


reading_options = reading_options_for(format_names())

_unlabelled = Section.MATCHING.option(
    "--unlabelled", is_flag=True, help="Compare spans alone, without labels."
)
_punctuation = _choice(
    Section.MATCHING, "punctuation", "Count the arcs of CoNLL-U words tagged PUNCT, or skip them."
)
_ignore = _repeatable(
    Section.TABLES, "--ignore", metavar="COLUMN", text="Leave this column out of the comparison."
)
_absent = _choice(
    Section.TABLES,
    "absent",
    "A sentence with no row in an annotator's table was not seen, or has nothing to mark.",
)

pruning_options = _together(
    Section.PRUNING.option(
        "--threshold",
        type=float,
        metavar="T",
        help="Keep the alternatives of HYP with at least this share of their choice's weight.",
    ),
    Section.PRUNING.option(
        "--top-k", type=int, metavar="K", help="Keep each choice's K heaviest alternatives."
    ),
    Section.PRUNING.option(
        "--mass", type=float, metavar="M", help="Keep the fewest heaviest whose shares reach M."
    ),
)

comparing_options = _together(
    _more_files("--alt-ref", "reference"),
    _choice(Section.MATCHING, "match", "How closely two spans must agree."),
    _unlabelled,
    _punctuation,
    _choice(Section.MATCHING, "arguments", "How a relation's word matches a chunk."),
    _choice(
        Section.CHOICES,
        "ref_alternatives",
        "Where the reference has alternatives: each is right (accept), just one is but nobody "
        "knows which (uncertain), or the heaviest is (vote).",
    ),
    _choice(Section.MATCHING, "missing", "Count what HYP lacks of the text as missed, or skip it."),
    Section.MEASURES.option(
        "--alpha",
        type=float,
        default=_DEFAULTS.alpha,
        metavar="A",
        help="The weight of precision in F, between 0 and 1.",
    ),
    Section.MEASURES.option(
        "--universe",
        type=int,
        metavar="N",
        help="The number of possible items. Adds error and accuracy.",
    ),
    Section.CHOICES.option(
        "--compete",
        multiple=True,
        metavar="ATTR[,ATTR]",
        help="Items of HYP that agree on these attributes become one choice.",
    ),
    _ignore,
    _absent,
    _choice(
        Section.CHOICES,
        "alt_unit",
        "One choice between files covers a region of overlapping items, or a whole sentence.",
    ),
    Section.CHOICES.option(
        "--alt-weights",
        callback=number_list,
        metavar="W,W,...",
        help="A weight per file, the main file first.",
    ),
    reading_options,
)
"""The fields of `Options` that do not prune, the reading options among them, with `alt_ref`."""

scoring_options = _together(
    _more_files("--alt-hyp", "hypothesis"), comparing_options, pruning_options
)

agreeing_options = _together(
    Section.MATCHING.option(
        "--match",
        # Under `include`, the result would depend on which annotator comes first.
        type=click.Choice([rule for rule in CHOICES["match"] if rule != "include"]),
        default=_DEFAULTS.match,
        help="How closely two spans must agree, for F.",
    ),
    _unlabelled,
    _punctuation,
    _ignore,
    _absent,
    reading_options_for(format_names(), ranks=False),
)
"""The fields of `Options` that favour no annotator."""

worker_options = _together(
    Section.WORKERS.option(
        "--jobs", type=int, metavar="N", help="Share the work among N processes."
    ),
    Section.WORKERS.option(
        "--scheduler", metavar="ADDRESS", help="Share the work among a Dask cluster's workers."
    ),
)
"""What `cluster.workers` takes."""

ranking_options = _together(
    Section.EVERYDAY.option(
        "--threshold",
        metavar="SHARE",
        help="The share of the votes that a pair needs, as in 0.8 or 5/9.  "
        "[default: the lowest that leaves no cycle]",
    ),
    Section.EVERYDAY.option(
        "--unranked",
        type=click.Choice(["incomparable", "last"]),
        default="incomparable",
        help="Where the items stand that a ranking leaves out.",
    ),
    _input_format(RANKING_FORMATS),
    _encoding,
)
"""The options of `rank_score` and `rank_consensus`."""


def plot_option(text: str) -> Decorator:
    """Hands the command `plot`, a path or None. `output_options`, which it needs, checks it."""
    return Section.EVERYDAY.option("--plot", metavar="FILE", help=f"{text} SVG, PDF or PNG.")


def _check_paths(ctx: click.Context) -> None:
    """Refuse a bad `--plot` or `-o` before any work is done."""
    plot, output = ctx.params.get("plot"), ctx.params["output"]
    if plot is not None:
        from roughevalkit.drawing import figure_format

        figure_format(plot)
        protect_inputs("--plot", plot, ctx)
        if output and os.path.realpath(output) == os.path.realpath(plot):
            raise OptionError(f"--plot and -o both name {plot}; give each its own file")
    if output is not None and output != "-":
        protect_inputs("-o", output, ctx)


def output_options_for(formats: Sequence[str]) -> Decorator:
    """Hands the command `output_format`, never None, and `output`, a path or None."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def checked(*args: Any, output_format: str | None, output: str | None, **rest: Any) -> Any:
            _check_paths(click.get_current_context())
            chosen = output_format or _format_of(output, formats)
            if chosen != "terminal":
                redirect_in_utf8()
            return command(*args, output_format=chosen, output=output, **rest)

        return _together(
            Section.EVERYDAY.option(
                "--format",
                "output_format",
                type=click.Choice(formats),
                help="The output's format: by default terminal, or what the extension of -o says.",
            ),
            Section.EVERYDAY.option(
                "-o", "--output", metavar="FILE", help="Write the result to this file."
            ),
        )(checked)

    return decorate


output_options = output_options_for(COMMON_FORMATS)


def _format_of(output: str | None, formats: Sequence[str]) -> str:
    if output and not format_of(output):
        _refuse_annotation_name(output, formats)
    implied = format_of(output or "") or formats[0]
    if implied not in formats:
        raise OptionError(f"this command writes no {implied}; use --format {'|'.join(formats)}")
    return implied


def _refuse_annotation_name(output: str, formats: Sequence[str]) -> None:
    extension = Path(output.lower().removesuffix(".gz")).suffix
    if extension == ".txt" or format_of(f"name{extension}"):
        return
    if any(extension in known.extensions for known in FORMATS):
        endings = [".txt", *(end for name in formats for end in REPORT_FORMATS[name].extensions)]
        raise OptionError(
            f"-o {output} names a file of annotations, but this command writes a report; end the "
            f"name in one of {' '.join(endings)}, or keep it and give --format {'|'.join(formats)}"
        )


def protect_inputs(flag: str, output: str, ctx: click.Context) -> None:
    from roughevalkit.files.folders import would_overwrite

    if would_overwrite(output, _inputs(ctx)):
        raise OptionError(f"{flag} {output} would overwrite an input; name another file")


def _inputs(ctx: click.Context) -> Iterator[str]:
    for param in ctx.command.params:
        value = ctx.params.get(param.name or "")
        if value and (isinstance(param, click.Argument) or param.type is INPUT):
            for name in value if isinstance(value, tuple) else [value]:
                yield from set(paths_within(name))
