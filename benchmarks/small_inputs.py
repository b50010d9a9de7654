"""Builds folders of small files, and a large campaign, from public data."""

from __future__ import annotations

import itertools
import json
import re
from pathlib import Path

import large_inputs

FILES = 2000
SYSTEMS, TREEBANKS, CAMPAIGN_WORDS = 26, 78, 1_200_000
_PARSERS = ("Stanford-18", "HIT-SCIR-18", "UDPipe-Future", "Uppsala-18", "conll18-baseline")


def _sentences(path: Path) -> list[str]:
    return [own + "\n\n" for own in re.split(r"\n\s*\n", path.read_text().strip())]


def _sides(data: Path, name: str) -> list[list[str]]:
    """The sentences of a real system and of its reference, which cut the text alike."""
    if name == "CoNLL-U":
        folder = data / "ud/fr_sequoia-same-words"
        return [_sentences(folder / f"{own}.conllu") for own in ("Stanford-18", "gold")]
    sides = [_sentences(data / f"wnut17/{own}.conll") for own in ("arcada", "gold")]
    if name == "JSON Lines":
        records = ([large_inputs.tagged_record(x) for x in side] for side in sides)
        return [[json.dumps(own) + "\n" for own in side] for side in records]
    return sides


def sentence_files(data: Path, folder: Path, name: str) -> tuple[list[Path], list[Path]]:
    """Two folders with a file for each sentence, and two files with all of them."""
    folders, files = [], []
    for side, sentences in zip(("hyp", "ref"), _sides(data, name), strict=True):
        chosen = list(itertools.islice(itertools.cycle(sentences), FILES))
        folders.append(folder / side)
        folders[-1].mkdir()
        for number, sentence in enumerate(chosen):
            (folders[-1] / f"{number:04}").write_text(sentence)
        files.append(folder / f"all-{side}")
        files[-1].write_text("".join(chosen))
    return folders, files


def campaign(data: Path, folder: Path) -> tuple[list[Path], Path, int]:
    """The systems' folders, the reference's, and the words of each.

    A treebank is one or two copies of the French or the Portuguese test set. A system takes the
    output of five real parsers in turn, in its own order, and so differs from every other.
    """
    paths = [folder / f"system-{number}" for number in range(SYSTEMS)]
    words = 0
    for path in (*paths, folder / "gold"):
        path.mkdir()
    for number in range(TREEBANKS):
        source = data / "ud" / ("fr_sequoia", "pt_bosque")[number % 2]
        gold = (source / "gold.conllu").read_text()
        copies = 1 + (words < CAMPAIGN_WORDS * number / TREEBANKS)
        words += copies * len(re.findall(r"(?m)^\d+\t", gold))
        (folder / f"gold/{number:02}.conllu").write_text(gold * copies)
        for system, path in enumerate(paths):
            parser = _PARSERS[(system + number * (system // 5) + number // 5 * (system // 25)) % 5]
            text = (source / f"{parser}.conllu").read_text()
            (path / f"{number:02}.conllu").write_text(text * copies)
    return paths, folder / "gold", words
