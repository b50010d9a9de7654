"""Turns every failure that is not a bug into one message and an exit status."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

import click

from roughevalkit.cli.interrupts import ending_on_ctrl_c
from roughevalkit.cli.output import abandon, say
from roughevalkit.errors import OptionError, RoughEvalError

FAILED = 1
WRONG_USAGE = 2
GATE_FAILED = 3
# As a shell reports a program that SIGPIPE has ended.
CLOSED_PIPE = 141


class CleanGroup(click.Group):
    """Catches inside click's `main`, which would give Ctrl-C and a closed pipe the status 1."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with self._ending_cleanly(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with self._ending_cleanly(ctx):
            return super().invoke(ctx)

    @contextlib.contextmanager
    def _ending_cleanly(self, ctx: click.Context) -> Iterator[None]:
        try:
            with ending_on_ctrl_c():
                yield
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as fault:
            path = (fault.ctx or ctx).command_path
            _fail(WRONG_USAGE, f"{' '.join(fault.format_message().split())} (see `{path} --help`)")
        except OptionError as fault:
            command = self.commands.get(ctx.invoked_subcommand or "", self)
            _fail(WRONG_USAGE, _with_flag(str(fault), command))
        except RoughEvalError as fault:
            _fail(FAILED, str(fault))
        except MemoryError:
            _fail(FAILED, "out of memory; split the corpus into folders of smaller files")
        except BrokenPipeError:
            abandon(sys.stdout)
            raise SystemExit(CLOSED_PIPE) from None
        except OSError as fault:
            abandon(sys.stdout)
            reason = (fault.strerror or str(fault)).lower()
            _fail(FAILED, f"{fault.filename}: {reason}" if fault.filename else reason)


def _fail(status: int, message: str) -> NoReturn:
    say(f"error: {message}")
    raise SystemExit(status)


def _with_flag(message: str, command: click.Command) -> str:
    """The library says `alt_weights must...`, where the user typed `--alt-weights`."""
    flags = {p.name: max(p.opts, key=len) for p in command.params if isinstance(p, click.Option)}
    return re.sub(r"^\w+(?= (is|must) )", lambda name: flags.get(name[0], name[0]), message)
