"""Where the output goes, in which format, and that it replaces no input."""

from __future__ import annotations

import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roughevalkit.agreement.annotators import are_files
from roughevalkit.errors import OptionError
from roughevalkit.files.folders import all_files_in, files_in, is_standoff_folder, would_overwrite
from roughevalkit.files.output import write_file, write_folder
from roughevalkit.files.source import StrPath
from roughevalkit.formats.registry import FORMATS, format_named
from roughevalkit.inputs.names import stem
from roughevalkit.inputs.pairing import is_folder
from roughevalkit.inputs.projects import with_projects_opened
from roughevalkit.problems import Log

_ANY_TEXT = ".txt"
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".html", ".pdf", ".parquet", ".spacy", ".zip")
"""Programs that go by these endings would be handed something else."""


def _extension(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def _names_a_file(output: str) -> bool:
    endings = [*_NOT_WRITTEN, *(ending for known in FORMATS for ending in known.extensions)]
    is_known = _extension(output) in endings and not output.endswith(os.sep)
    return output == "-" or (is_known and not os.path.isdir(output))


def as_annotators(given: Any, output: StrPath) -> Any:
    """A lone folder is one corpus, unless it holds the same work by several annotators.

    The files of a folder with no such subfolders are annotators only if all go into one file.
    """
    inputs = list(given) if are_files(given) else [given]
    if len(inputs) > 1 or not is_folder(folder := inputs[0]):
        return given
    if is_standoff_folder(folder):
        is_project = with_projects_opened([folder], [], Log()) != [folder]
    else:
        inside = Counter(name.partition("/")[2] for name in files_in(Path(folder)))
        is_flat = inside.keys() == {""}
        del inside[""]
        is_project = _names_a_file(os.fspath(output)) if is_flat else max(inside.values()) > 1
    return given if is_project else {stem(folder): folder}


@dataclass(frozen=True)
class Target:
    path: str
    format: str
    is_folder: bool

    @classmethod
    def of(cls, output: StrPath, own_format: str, from_folders: bool) -> Target:
        path, own = os.fspath(output), format_named(own_format)
        if not path:
            raise OptionError("-o is blank; name the file or folder to write")
        extension, is_folder = _extension(path), from_folders and not _names_a_file(path)
        if is_folder:
            if os.path.lexists(path) and not (os.path.isdir(path) and not os.listdir(path)):
                raise OptionError(f"-o {path} exists already; name a new folder, or remove it")
            return cls(path, own_format, True)
        if os.path.isdir(path) or path.endswith(os.sep):
            raise OptionError(f"-o {path} is a folder, but the inputs are files; name a file")
        if extension in format_named("table").extensions:
            return cls(path, "table", False)
        if extension in (".jsonl", ".ndjson") and own.family == "documents":
            return cls(path, "jsonl", False)
        endings = [*own.extensions, ".csv", ".tsv"] + [".jsonl"] * (own.family == "documents")
        if from_folders:
            raise OptionError(
                f"the inputs are folders; name a folder with -o, or one file that ends in "
                f"{' or '.join(dict.fromkeys(endings[len(own.extensions) :]))}"
            )
        if _names_a_file(path) and path != "-" and extension not in (*own.extensions, _ANY_TEXT):
            raise OptionError(
                f"-o {path} names another format than {own_format}, which is not converted; end "
                f"the name in one of {' '.join(dict.fromkeys(endings))}"
            )
        return cls(path, own_format, False)

    def check(self, inputs: Sequence[str]) -> None:
        """`inputs` are the paths of all that is read."""
        if would_overwrite(self.path, inputs):
            raise OptionError(f"-o {self.path} would overwrite an input; name another file")
        # The next run would read it as one more file, or even as an annotator.
        own = Path(self.path).resolve()
        for folder in filter(os.path.isdir, inputs if self.path != "-" else ()):
            if own.is_relative_to(Path(folder).resolve()):
                raise OptionError(f"-o {self.path} lies in the input {folder}; name another place")

    def write(
        self, files: Mapping[str, Mapping[str, Iterable[bytes]]], inputs: Sequence[str]
    ) -> None:
        """`files` has, by the name in the folder, what `Format.write` gave, in chunks."""
        if self.is_folder:
            written = dict(pair for name, own in files.items() for pair in _packed(name, own))
            settings = {name: [data] for name, data in _settings_in(inputs[0])}
            write_folder(self.path, settings | written)
            return
        (own,) = files.values()
        if self.path == "-":
            if len(own) > 1:
                raise OptionError(f"{self.format} takes two files; name the first with -o")
            write_file("/dev/stdout", own[""])
            return
        *others, main = sorted(_packed(self.path, own), key=lambda pair: pair[0] == self.path)
        beside = [(path, b"".join(data)) for path, data in others]
        beside = [(path, data) for path, data in beside if not _holds(path, data)]
        for path in (path for path, _ in beside if os.path.lexists(path)):
            if would_overwrite(path, inputs) or not os.path.exists(self.path):
                raise OptionError(f"-o {self.path} would overwrite {path}; name another file")
        _write_together(beside, main)


def _packed(
    name: str, files: Mapping[str, Iterable[bytes]]
) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Each file's name and bytes. A name that ends in `.gz` asks for compression."""
    bare = name.removesuffix(".gz")
    for extension, data in files.items():
        path = os.path.splitext(bare)[0] + extension if extension else bare
        yield (path, data) if bare == name else (f"{path}.gz", _compressed(data))


def _compressed(data: Iterable[bytes]) -> Iterator[bytes]:
    """As gzip, with no time and no name in its header."""
    packer = zlib.compressobj(zlib.Z_BEST_COMPRESSION, wbits=16 + zlib.MAX_WBITS)
    yield from map(packer.compress, data)
    yield packer.flush()


def _holds(path: str, data: bytes) -> bool:
    return os.path.isfile(path) and Path(path).read_bytes() == data


def _write_together(beside: Iterable[tuple[str, bytes]], main: tuple[str, Iterable[bytes]]) -> None:
    """If one fails, those before it are put back as they were."""
    before: dict[Path, bytes | None] = {}
    try:
        for path, data in beside:
            earlier = Path(path).read_bytes() if os.path.isfile(path) else None
            write_file(path, data)
            before[Path(path)] = earlier
        write_file(*main)
    except BaseException:
        for done, earlier in before.items():
            done.unlink() if earlier is None else done.write_bytes(earlier)
        raise


def _settings_in(folder: str) -> Iterator[tuple[str, bytes]]:
    """The `.conf` files that brat needs to show a folder: a project's, or its first annotator's."""
    if not is_standoff_folder(folder):
        return
    first = Path(with_projects_opened([folder], [], Log())[0])
    found = {n: x for n, x in all_files_in(Path(folder)).items() if "/" not in n}
    for name, path in (found | all_files_in(first)).items():
        if path.suffix == ".conf":
            yield name, path.read_bytes()
