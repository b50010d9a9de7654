"""Finds the inputs that a campaign is given twice: in an ensemble and alone, or on both sides."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from roughevalkit.arrays import is_pandas
from roughevalkit.campaigns.campaign import InputFile, Member
from roughevalkit.files.source import Source
from roughevalkit.inputs.annotations import Annotations
from roughevalkit.problems import quote


def sha256(source: Source) -> str:
    return hashlib.sha256(source.all_bytes()).hexdigest()


@dataclass(frozen=True, eq=False)
class Content:
    """Enough of an input to know it again under another name."""

    file: InputFile
    digests: Mapping[str, str | None]
    """By file of a folder. A single file has a blank name."""
    in_memory: Any = None
    reading: object = None
    """The options of an earlier `read`, which may take another column from the same bytes."""

    @classmethod
    def of(cls, given: object, file: InputFile, digests: Mapping[str, str | None]) -> Content:
        if not isinstance(given, Annotations):
            return cls(file, digests) if file.sha256 else cls(file, {}, given)
        original, reading = given._original, given._reading or None
        if isinstance(original, Source):
            return cls(file, {"": sha256(original)}, None, reading)
        return cls(file, {}, given if original is None else original, reading)

    def is_same(self, other: Content) -> bool:
        return self.is_like(other) and self.digests.keys() == other.digests.keys()

    def is_like(self, other: Content) -> bool:
        """Of two folders, only the files that both have are compared."""
        if self.reading != other.reading:
            return False
        one, two = self.in_memory, other.in_memory
        if one is not None or two is not None:
            return one is two or (is_pandas(one, "DataFrame") and one.equals(two))
        shared = self.digests.keys() & other.digests.keys()
        return bool(shared) and all(self.digests[name] == other.digests[name] for name in shared)


def members_of(name: str, systems: Mapping[str, Sequence[Content]]) -> tuple[Member, ...]:
    """Nothing for a system that is no ensemble."""
    alone = {other: own[0] for other, own in systems.items() if len(own) == 1}

    def member(own: Content) -> Member:
        same = [other for other, content in alone.items() if own.is_same(content)]
        same.sort(key=lambda other: alone[other].file != own.file)
        return Member(own.file.source, own.file.sha256, same[0] if same else None)

    return () if name in alone else tuple(map(member, systems[name]))


def warnings_of_twins(
    systems: Mapping[str, Sequence[Content]], references: Sequence[Content]
) -> Iterator[str]:
    for name, members in systems.items():
        for own in members:
            if twin := next((other for other in references if own.is_like(other)), None):
                member = f"the member {own.file.source} of " * (len(members) > 1)
                yield (
                    f"{member}the system {quote(name)} has the same content as the reference "
                    f"{twin.file.source}, so it is scored against itself, and too well; leave it "
                    "out on one side"
                )
