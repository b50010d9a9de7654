"""The names of a model's classes, by column and by id."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from roughevalkit.errors import OptionError
from roughevalkit.inputs.values import in_order, label_text, shown


@dataclass(frozen=True)
class Classes:
    by_id: Mapping[str, str]
    """In the order of the ids, which are written as `label_text` writes them."""
    is_mapping: bool
    are_numbers: bool
    """Whether they were listed as numbers, which are then labels and no ids."""

    @classmethod
    def of(cls, given: Any) -> Classes:
        """From a list of names, or from a mapping such as a Hugging Face `id2label`."""
        is_mapping = isinstance(given, Mapping)
        pairs = list(given.items() if is_mapping else enumerate(in_order(given) or ()))
        ids = [label_text(number) or "" for number, _ in pairs]
        names = [label_text(name) or "" for _, name in pairs]
        if not all(map(str.isdecimal, ids)) or len(set(map(int, ids))) < len(ids):
            raise OptionError(
                f"classes is {shown(given)}; map distinct ids from 0 to names, as `id2label` does "
                "and `label2id` does not"
            )
        if not names or "" in names or len(set(names)) < len(names):
            raise OptionError(f"classes is {shown(given)}; list distinct texts or whole numbers")
        by_id = {str(n): name for n, name in sorted(zip(map(int, ids), names, strict=True))}
        are_texts = all(isinstance(name, str) for _, name in pairs)
        return cls(by_id, is_mapping, not (is_mapping or are_texts))

    @property
    def names(self) -> list[str]:
        return list(self.by_id.values())

    def columns(self) -> list[str]:
        """The class of each column of a matrix."""
        if lacking := [n for n in range(len(self.by_id)) if str(n) not in self.by_id]:
            raise OptionError(f"classes lacks the id {lacking[0]}; name each column, from 0")
        return self.names

    def name(self, label: Any) -> str | None:
        """A text as it is, and a number as an id. None for an id of no class, or for no label."""
        text = label_text(label)
        if isinstance(label, str) or text is None or self.are_numbers:
            return text
        if not self.is_mapping and text in self.by_id.values() and self.by_id.get(text) != text:
            raise OptionError(
                f"{text} may be the class {text!r} or an id; give the labels as texts, or for ids "
                "give classes=dict(enumerate(classes))"
            )
        return self.by_id.get(text)

    def unknown_id(self, label: Any) -> str:
        ids = list(self.by_id)
        known = f"the {len(ids)} classes have ids from {ids[0]} to {ids[-1]}"
        return f"has the id {label_text(label)}, which `classes` lacks; {known}"
