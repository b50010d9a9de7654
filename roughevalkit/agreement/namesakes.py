"""The files that annotators' folders hold under one name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from roughevalkit.annotations import Contents


@dataclass(frozen=True, eq=False)
class Namesakes:
    """The files that have one name in the annotators' folders, or parts of files."""

    name: str
    files: Mapping[int, Contents]
    """By the number of the folder."""
    is_emptied: bool = False
    """Whether all their documents went to meet those of other files."""
