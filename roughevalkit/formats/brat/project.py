"""Tells a brat project, with a folder per annotator, from a corpus that has subfolders."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from roughevalkit.files.source import is_ann

_SPLIT = re.compile(r"(?i)train(ing)?|dev(el|elopment)?|val(id|idation)?|test(ing)?")


def annotator_folders(names: Iterable[str], text_of: Callable[[str], bytes]) -> list[str]:
    """The subfolders, if they hold the same documents: the same texts under the same names.

    `names` are paths inside the folder, and `text_of` gives the text beside a `.ann`.
    """
    copies, folders = defaultdict[str, list[str]](list), set[str]()
    for name in filter(is_ann, names):
        folder, _, document = name.partition("/")
        if document:
            copies[document].append(name)
            folders.add(folder)
    # A document that has leaked from train to test makes no annotators of those two.
    if sum(bool(_SPLIT.fullmatch(folder)) for folder in folders) > 1:
        return []
    are_same = []
    for own in (own for own in copies.values() if len(own) > 1):
        texts = [text for name in own if (text := b"".join(text_of(name).split()))]
        are_same.append(len(set(texts)) < len(texts))
    return sorted(folders) if any(are_same) and 2 * sum(are_same) >= len(are_same) else []
