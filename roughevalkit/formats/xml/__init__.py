"""EASy and PASSAGE XML, which differ only in how they name things."""

from __future__ import annotations

from roughevalkit.annotations import Contents
from roughevalkit.formats.xml.build import build
from roughevalkit.formats.xml.document import Document
from roughevalkit.formats.xml.walk import Walk
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log


def read(source: str, data: bytes, options: ReadOptions, log: Log) -> Contents:
    document = Document(source, data, log)
    walk = Walk(source, document.lines, log)
    for sentence, number in document.sentences(walk):
        walk.sentence(sentence, number)
    return build(walk, document.format, options)
