"""The SHA-256 of each input: a file, a folder or an ensemble."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from roughevalkit.campaigns.campaign import InputFile
from roughevalkit.campaigns.twins import Content, sha256
from roughevalkit.files.folders import open_input
from roughevalkit.files.source import Source
from roughevalkit.files.stream import Stream
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.inputs.loading import Input
from roughevalkit.inputs.pairing import is_folder

Digests = Sequence[str | None]
"""By input. None for one in memory, and for a file that a folder lacks."""


def opened_and_hashed(inputs: Iterable[Any]) -> tuple[list[Any], Digests]:
    """A path is opened here, so that the hash is that of the very bytes that are scored."""
    opened = [open_input(own) if isinstance(own, str | os.PathLike) else own for own in inputs]
    return opened, [sha256(own) if isinstance(own, Source) else None for own in opened]


def digest_of(file: Stream) -> str:
    """What `opened_and_hashed` gives, for a file that is too large to hold."""
    digest = hashlib.sha256()
    for chunk in file.raw():
        digest.update(chunk)
    return digest.hexdigest()


def contents_of(inputs: Sequence[Input], by_file: Mapping[str, Digests]) -> list[Content]:
    found = []
    for number, given in enumerate(inputs):
        own = {name: digest for name, every in by_file.items() if (digest := every[number])}
        found.append(Content.of(given, input_file(given, own), own))
    return found


def input_file(given: Input, digests: Mapping[str, str]) -> InputFile:
    if not isinstance(given, str | os.PathLike):
        return InputFile(given.source if isinstance(given, Annotations) else "DataFrame", None)
    if "" in digests or not is_folder(given):
        return InputFile(os.fspath(given), digests.get(""))
    listed = "".join(f"{digest}  {name}\n" for name, digest in digests.items())
    return InputFile(os.fspath(given), hashlib.sha256(os.fsencode(listed)).hexdigest())


def file_of_system(contents: Sequence[Content]) -> InputFile:
    """An ensemble's hash is that of its members' hashes, one on each line."""
    members = [own.file for own in contents]
    if len(members) == 1:
        return members[0]
    listed = "".join(f"{own.sha256}\n" for own in members)
    digest = hashlib.sha256(listed.encode()).hexdigest()
    is_hashed = all(own.sha256 for own in members)
    return InputFile(" + ".join(own.source for own in members), digest if is_hashed else None)
