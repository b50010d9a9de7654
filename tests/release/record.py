"""Records what a release answers, for `test_release.py`.

Run it at the root of a checkout of that release, with the folder to write to:

    PYTHONPATH=. python PATH/TO/record.py PATH/TO/tests/saved/release-COMMIT
"""

import dataclasses
import importlib
import inspect
import json
import shlex
import sys
from pathlib import Path

import click
from click.testing import CliRunner

from roughevalkit.cli import main

MODULES = [f"roughevalkit{name}" for name in ("", ".rough", ".ranking", ".ranking.learn")]
COMMANDS = Path(__file__).with_name("commands.txt")


def commands():
    return [line for line in COMMANDS.read_text().splitlines() if line and line[0] != "#"]


def answer(command):
    """The JSON of a command that is run in corpora/."""
    ran = CliRunner().invoke(main, [*shlex.split(command), "--format", "json"])
    assert ran.exit_code == 0, f"{command}: {ran.stderr}{ran.exception!r}"
    return json.loads(ran.stdout)


def parameters(function):
    """Rows of a name, a kind and a default, which is None where one must be given."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    return [
        [own.name, own.kind.name, None if own.default is own.empty else _shown(own.default)]
        for own in found
    ]


def _shown(default):
    return repr(default) if " at 0x" not in repr(default) else type(default).__name__


def public_names():
    """Each public name and each public member of a class, with its parameters if it has any."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            found[path] = parameters(value) if callable(value) else None
            if inspect.isclass(value):
                found |= {f"{path}.{member}": own for member, own in _members(value)}
    return found


def _members(kind):
    if dataclasses.is_dataclass(kind):
        yield from ((field.name, None) for field in dataclasses.fields(kind))
    for base in kind.__mro__:
        for name in vars(base) if base.__module__.startswith("roughevalkit") else ():
            if not name.startswith("_"):
                member = getattr(kind, name, None)
                yield name, parameters(member) if callable(member) else None


def flags(command=main, path="roughevalkit"):
    """Each flag of each command, with the values that it offers."""
    found = {
        f"{path} {flag}": list(getattr(option.type, "choices", ()))
        for option in command.params
        if isinstance(option, click.Option)
        for flag in option.opts
    }
    for name, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, f"{path} {name}")
    return found


def _lines(pairs):
    return "".join(json.dumps(pair, separators=(",", ":")) + "\n" for pair in pairs)


if __name__ == "__main__":
    import contextlib

    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(exist_ok=True)
    (folder / "names.jsonl").write_text(_lines(public_names().items()))
    (folder / "flags.jsonl").write_text(_lines(flags().items()))
    with contextlib.chdir("corpora"):
        (folder / "answers.jsonl").write_text(_lines((own, answer(own)) for own in commands()))
