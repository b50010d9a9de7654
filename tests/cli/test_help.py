import re

import click
import pytest

from roughevalkit.cli import main
from roughevalkit.cli.help import Section, SectionedCommand
from roughevalkit.cli.options import worker_options


def leaves(group, path=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from leaves(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(leaves(main))


def listed(text, entry=r"(?:-\w, )?(--[\w-]+)"):
    """The long flags under each heading of a help text."""
    sections = re.findall(r"^(\S.*):\n((?:  .*\n?)+)", text, re.MULTILINE)
    return {name: re.findall(rf"^  {entry}", rows, re.MULTILINE) for name, rows in sections}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_shown_once_under_a_heading(run, name):
    sections = listed(run(*name.split(), "--help").stdout)
    flags = [own.opts[-1] for own in COMMANDS[name].params if isinstance(own, click.Option)]
    assert sorted(flag for own in sections.values() for flag in own) == sorted([*flags, "--help"])
    assert sections.get(Section.OTHER.value) is None, "name these in the command's `sections`"
    assert next(iter(sections)) == Section.EVERYDAY.value
    assert max(map(len, sections.values())) <= 9


def test_a_shared_option_brings_its_heading_and_one_with_none_still_shows():
    @click.command(cls=SectionedCommand, sections={Section.EVERYDAY: "--scheduler --mine"})
    @click.option("--mine")
    @click.option("--forgotten")
    @worker_options
    def command(**_):
        pass

    assert listed(command.get_help(click.Context(command))) == {
        Section.EVERYDAY.value: ["--scheduler", "--mine", "--help"],
        Section.WORKERS.value: ["--jobs"],
        Section.OTHER.value: ["--forgotten"],
    }


def test_commands_are_listed_by_job(run):
    jobs = listed(run("--help").stdout, r"(\w+)")
    assert jobs["Develop a model or a grammar"][0] == "score"
    assert jobs["Build a gold standard"] == ["agree", "resolve", "consistency"]
    assert sorted(name for own in jobs.values() for name in own) == sorted(main.commands)
