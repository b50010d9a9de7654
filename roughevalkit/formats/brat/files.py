"""The two files of a brat document."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePath

from roughevalkit.annotations import Contents
from roughevalkit.annotations.codes import nfc
from roughevalkit.errors import InputError
from roughevalkit.files.source import Source, is_ann, partner_name
from roughevalkit.formats.brat.project import annotator_folders
from roughevalkit.formats.brat.standoff import parse_standoff
from roughevalkit.formats.documents.build import contents_of
from roughevalkit.formats.documents.records import Document, Export
from roughevalkit.options import ReadOptions
from roughevalkit.problems import Log


def holds_brat(source: Source, options: ReadOptions) -> bool:
    """Whether a file is half of a brat document. Other formats may end in `.ann` too."""
    from roughevalkit.formats.registry import recognise

    if source.members:
        return True
    ann = source if is_ann(source.name) else source.partner
    if ann is None or options.input_format:
        return ann is not None and options.input_format == "brat"
    data = ann.as_written(options.encoding, Log()).lstrip("\ufeff").strip().encode()
    # A damaged line must get brat's error, and not pass for a row of columns.
    if not data or (source.partner and re.match(rb"[TREAMN#]\d+[\t ]\S+ ", data)):
        return True
    known = recognise(data.replace(b"\r", b""))
    return source.partner is not None if known is None else "brat" in known.names


def read(source: Source, options: ReadOptions, log: Log) -> Contents:
    export = export_of(source, options, log)
    name = source.name if source.members else export.documents[0].source or source.name
    return contents_of(name, export, options, log)


def export_of(source: Source, options: ReadOptions, log: Log) -> Export:
    documents = []
    for file in source.members or [source]:
        if not source.members or is_ann(file.name):
            documents.append(_document(file, source.name if source.members else None, options, log))
        else:
            log.warn(file.name, "is no brat annotation, and is left out")
    if source.members:
        documents = _with_annotators(documents)
    return Export("brat", documents, ["span"])


def _with_annotators(documents: list[Document]) -> list[Document]:
    """In a project, a document's path starts with its annotator."""
    texts = {f"{own.id}.ann": own.text for own in documents}
    if not annotator_folders(texts, lambda name: texts[name].encode()):
        return documents
    paths = (own.id.split("/", 1) for own in documents)
    return [
        replace(own, annotator=path[0], id=path[1]) if len(path) > 1 else own
        for own, path in zip(documents, paths, strict=True)
    ]


def _document(source: Source, folder: str | None, options: ReadOptions, log: Log) -> Document:
    if source.partner is None:
        wanted = PurePath(partner_name(source.name) or "").name
        message = f"has no {wanted} beside it; brat annotations need their text, so copy it there"
        raise InputError(message, source.name, 1)
    ann, txt = (source, source.partner) if is_ann(source.name) else (source.partner, source)
    written = ann.as_written(options.encoding, log).lstrip("\ufeff")
    document = parse_standoff(ann.name, written, txt.as_written(options.encoding, log), log)
    path = PurePath(ann.name.removesuffix(".gz"))
    name = path.relative_to(folder or path.parent).with_suffix("").as_posix()
    return replace(document, id=nfc(name), source=ann.name)
