"""Folders that hold a folder for each annotator."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from roughevalkit.files.folders import all_files_in, files_in, is_standoff_folder
from roughevalkit.files.source import Source
from roughevalkit.formats.brat.project import annotator_folders
from roughevalkit.inputs.pairing import is_folder
from roughevalkit.problems import Log

Given = TypeVar("Given")


def with_projects_opened(
    side: Sequence[Given], others: Iterable[object], log: Log
) -> list[Given | Path]:
    """A side's inputs, with the annotators' folders in place of each brat project.

    A project stays whole if the other side has its subfolders too: those then pair by name.
    """
    folders = [Path(other) for other in others if is_folder(other)]
    opened: list[Given | Path] = []
    for given in side:
        if is_folder(given) and (names := _annotators(Path(given), folders)):
            opened += folders_of(Path(given), names, log)
        else:
            opened.append(given)
    return opened


def _annotators(project: Path, others: Sequence[Path]) -> list[str]:
    if not is_standoff_folder(project):
        return []
    files = files_in(project)
    subfolders = {name.partition("/")[0] for name in files if "/" in name}
    if any((other / name).is_dir() for other in others for name in subfolders):
        return []

    def text_of(name: str) -> bytes:
        text = Source.open(files[name]).partner
        return text.raw if text else b""

    return annotator_folders(files, text_of)


def folders_of(project: Path, annotators: Sequence[str], log: Log) -> list[Path]:
    """The annotators' folders, with a warning for the files outside them."""
    passed_over = Log(keep_all=True)
    files = files_in(project, passed_over)
    texts = {problem.source for problem in passed_over.problems()}
    for name, path in all_files_in(project).items():
        if name.partition("/")[0] not in annotators and (name in files or str(path) in texts):
            message = "file is in no annotator's folder, and is left out"
            log.warn(str(project), message, None, name)
    return [project / name for name in annotators]
