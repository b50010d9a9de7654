"""EASy and PASSAGE XML, which differ only in how they name things."""

from __future__ import annotations

from roughevalkit.annotations import Contents
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log
from roughevalkit.readers.xml.build import build
from roughevalkit.readers.xml.document import Document
from roughevalkit.readers.xml.walk import Walk


def read(source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
    document = Document(source, data, log)
    walk = Walk(source, document.lines, log)
    for sentence, number in document.sentences(walk):
        walk.sentence(sentence, number)
    return build(walk, document.format, options)
