"""Lays out `--help`: options under headings, and commands by job."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any

import click

from roughevalkit.cli.failures import CleanGroup


class Section(Enum):
    """The headings of options, in the order in which help shows them."""

    EVERYDAY = "Everyday options"
    FILTERS = "Which items to list"
    REPORT = "What the report shows"
    CONFLICTS = "What counts as a conflict"
    ORACLE = "An oracle: the best or worst picks against a reference"
    SAMPLING = "Whether a result is more than chance"
    SCORE_TABLE = "A table of scores in place of files"
    MATCHING = "What counts as a match"
    MEASURES = "How scores are computed"
    CHOICES = "Open choices, ensembles and several annotators"
    PRUNING = "Dropping unlikely alternatives before scoring"
    READING = "Reading files"
    COLUMNS = "Reading columns of tags, such as BIO"
    TABLES = "Reading CSV and TSV tables"
    WORKERS = "Working in parallel"
    OTHER = "Other options"
    """For an option that was given no section, so that it still shows."""

    def option(self, *names: str, **settings: Any) -> Callable[[Any], Any]:
        """`click.option`, for an option that stands under this heading in every command."""
        return click.option(*names, cls=_SharedOption, section=self, **settings)


class _SharedOption(click.Option):
    def __init__(self, *args: Any, section: Section, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.section = section


class SectionedCommand(click.Command):
    """`sections` places the command's own flags, as in `{Section.REPORT: "--top --all"}`.

    They come first under their heading, in that order. A shared flag that is named there moves.
    """

    def __init__(self, *args: Any, sections: Mapping[Section, str], **settings: Any) -> None:
        super().__init__(*args, **settings)
        by_flag = {flag: param for param in self.params for flag in param.opts}
        self._placed = {
            by_flag[flag]: section for section, flags in sections.items() for flag in flags.split()
        }

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        placed = dict(self._placed)
        for param in self.params:
            if isinstance(param, click.Option):
                shared = param.section if isinstance(param, _SharedOption) else Section.OTHER
                placed.setdefault(param, shared)
        if help_option := self.get_help_option(ctx):
            placed[help_option] = Section.EVERYDAY
        for section in Section:
            records = (own.get_help_record(ctx) for own in placed if placed[own] is section)
            _write_section(formatter, section.value, list(filter(None, records)))


class JobGroup(CleanGroup):
    """`jobs` has the commands under each heading, in the order in which help shows them."""

    def __init__(
        self, name: str, jobs: Mapping[str, Sequence[click.Command]], **settings: Any
    ) -> None:
        super().__init__(name, [own for job in jobs.values() for own in job], **settings)
        self._jobs = jobs

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # Padded, so that the descriptions line up across the headings.
        room = max(map(len, self.commands))
        for heading, commands in self._jobs.items():
            rows = [(f"{own.name:{room}}", own.get_short_help_str()) for own in commands]
            _write_section(formatter, heading, rows)


def _write_section(
    formatter: click.HelpFormatter, heading: str, rows: Sequence[tuple[str, str]]
) -> None:
    if rows:
        with formatter.section(heading):
            formatter.write_dl(rows, col_max=24)
