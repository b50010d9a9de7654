"""Columns of text through pyarrow, by calls that do not make it import pandas."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roughevalkit.annotations import Codes


def dictionary_codes(column: Any) -> Codes:
    """A dictionary-encoded array of strings, with no null."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if not len(column):
        return Codes.of([])
    return Codes(indices(column).astype(np.int64), column.dictionary.to_pylist())


def indices(column: Any) -> NDArray[np.int32]:
    own = column.indices
    return np.frombuffer(own.buffers()[1], np.int32, len(own), 4 * own.offset)
