"""The exceptions that the library raises on purpose."""

from __future__ import annotations

from collections.abc import Collection


class RoughEvalError(Exception):
    """Base of every error that describes a fault in the input or the request."""


class InputError(RoughEvalError, ValueError):
    """An input cannot be read or compared. The message gives file, line, cause and remedy."""

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        # All three go to `args`, so that the error survives the trip from a worker process.
        super().__init__(message, source, line)
        self.message = message
        self.source = source
        self.line = line

    def __str__(self) -> str:
        if self.source is None:
            return self.message
        return f"{place(self.source, self.line)}: {self.message}"


class OptionError(RoughEvalError, ValueError):
    """An option has a value that makes no sense, alone or for these inputs."""


def place(source: str, line: int | None) -> str:
    """`file:line`, as editors and terminals recognise it."""
    return f"{source}:{line}" if line else source


def check_choice(option: str, value: object, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise OptionError(f"{option} is {value!r}; use one of {', '.join(allowed)}")
