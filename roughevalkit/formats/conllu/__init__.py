"""CoNLL-U, with the comparison keys of the official UD scorer."""

from __future__ import annotations

from roughevalkit.annotations import Contents
from roughevalkit.formats.conllu.layers import Builder
from roughevalkit.formats.conllu.rows import read_rows
from roughevalkit.formats.nbest import Lists
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log


def read(source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
    rows = read_rows(source, data, log)
    lists = Lists(source, rows.text, rows.entries, rows.weights, log)
    layers, words = Builder(rows, lists, options).build()
    inventory = {"tokens": len(lists.text.tokens), "words": words.in_text}
    return Contents(
        source,
        "conllu",
        "conllu",
        lists.sentences,
        layers,
        lists.text,
        log,
        words=words,
        inventory=inventory,
    )
