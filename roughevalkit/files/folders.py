"""The files of a folder."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from roughevalkit.errors import InputError
from roughevalkit.files.source import Source, StrPath, is_ann, partner_name
from roughevalkit.problems import Log


def open_input(path: StrPath) -> Source:
    """A file, or a folder of `.ann` files as one input, to be compared with a single file."""
    if not is_standoff_folder(path):
        return Source.open(path)
    members = tuple(map(Source.open, files_in(Path(path)).values()))
    return Source(os.fspath(path), b"", members=members)


def is_standoff_folder(path: object) -> bool:
    if not isinstance(path, str | os.PathLike) or not os.path.isdir(path):
        return False
    try:
        files = all_files_in(Path(path))
    except InputError:
        return False
    return any(is_ann(name) and partner_name(name) in files for name in files)


def files_in(folder: Path, log: Log | None = None) -> dict[str, Path]:
    """The files to read, at any depth. A `.ann` stands for itself and the `.txt` beside it."""
    files = all_files_in(folder)
    texts = {partner_name(name) for name in files if is_ann(name)} & files.keys()
    if not texts:
        return files
    kept = {}
    for name, path in files.items():
        is_text = name.endswith((".txt", ".txt.gz"))
        if is_text and name not in texts and log:
            log.warn(str(path), "has no .ann beside it, so it is taken as not annotated")
        if not is_text and path.suffix != ".conf":
            kept[name] = path
    return kept


def all_files_in(folder: Path) -> dict[str, Path]:
    """The files at any depth, hidden ones apart."""

    def refuse(fault: OSError) -> None:
        raise InputError(f"cannot be listed: {fault.strerror}", str(fault.filename))

    files = {}
    for parent, children, names in os.walk(folder, onerror=refuse, followlinks=True):
        children[:] = [child for child in children if not child.startswith(".")]
        above = (folder / step for step in Path(parent).relative_to(folder).parents)
        if any(os.path.samefile(parent, other) for other in above):
            raise InputError("is a link to a folder that holds it; remove the link", parent)
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            files[path.relative_to(folder).as_posix()] = path
    if not files:
        raise InputError("is a folder with no file; check the path", str(folder))
    return dict(sorted(files.items()))


def would_overwrite(output: str, inputs: Iterable[str]) -> bool:
    """Whether a path is that of an input, of a file in an input folder, or of standard input."""
    read = (file for name in inputs for file in _files_read(name))
    return os.path.isfile(output) and any(_same_file(file, output) for file in read)


def _same_file(one: str | int, other: str) -> bool:
    try:
        return os.path.samefile(one, other)
    except (OSError, ValueError):
        return False


def _files_read(name: str) -> Iterator[str | int]:
    yield 0 if name == "-" else name
    if partner := partner_name(name):
        yield partner
    # A path that cannot be listed as a folder is no fault here; the command reports it if needed.
    with contextlib.suppress(InputError):
        yield from map(str, all_files_in(Path(name)).values())
