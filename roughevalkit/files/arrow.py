"""Columns of text through pyarrow, by calls that do not make it import pandas."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa

from roughevalkit.annotations import Codes


def dictionary_codes(column: Any) -> Codes:
    """A dictionary-encoded array of strings, with no null."""
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if not len(column):
        return Codes.of([])
    indices = column.indices
    codes = np.frombuffer(indices.buffers()[1], np.int32, len(indices), 4 * indices.offset)
    return Codes(codes.astype(np.int64), column.dictionary.to_pylist())
