"""The name that a path gives to a system or an annotator."""

import os
from pathlib import Path

from roughevalkit.files.source import StrPath


def stem(path: StrPath) -> str:
    """That of a folder, or of a file without the extension."""
    if os.path.isdir(path):
        return Path(os.path.abspath(path)).name
    return "stdin" if path == "-" else Path(Path(path).name.removesuffix(".gz")).stem
