"""The label map as the writers need it: with its new labels spelled as they were given."""

from __future__ import annotations

import re
from collections.abc import Mapping

from roughevalkit.annotations.codes import nfc
from roughevalkit.options import ReadOptions

_TYPE_IN_TAG = re.compile(r"[BIESLUM][-_](.+)|(.+)[-_][BIESLUM]|\((.+?)\*?\)?|<(.+)>")


class Renaming:
    """Under `--ignore-case`, the options hold the whole map in lower case, for comparing."""

    def __init__(self, options: ReadOptions, as_given: Mapping[str, str] | None = None) -> None:
        self.ignore_case = options.ignore_case
        given = {
            self._folded(nfc(str(old)).strip()): nfc(str(new)).strip()
            for old, new in (as_given or {}).items()
        }
        self.label_map = {
            old: given[old] if self._folded(given.get(old, "")) == new else new
            for old, new in options.label_map.items()
        }
        """As that of the options, but only its old labels are folded."""
        # An entry such as `1,B-PER` spells the type `PER` too.
        tags = filter(None, map(_TYPE_IN_TAG.fullmatch, self.label_map.values()))
        labels = [*self.label_map.values(), *(tag[tag.lastindex or 0] for tag in tags)]
        self._by_folded = {self._folded(label): label for label in reversed(labels)}

    def _folded(self, label: str) -> str:
        return label.casefold() if self.ignore_case else label

    def __bool__(self) -> bool:
        return bool(self.label_map)

    def __contains__(self, label: str) -> bool:
        return self._folded(label) in self.label_map

    def __call__(self, label: str) -> str:
        """A label of a file, as it is to be written. One that the map lacks keeps its spelling."""
        return self.label_map.get(self._folded(label), label)

    def spelled(self, label: str, otherwise: str | None = None) -> str:
        """A label that was renamed when it was read, as the map spells it."""
        return self._by_folded.get(label, otherwise or label)
