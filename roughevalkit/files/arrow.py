"""Columns of text through pyarrow, by calls that do not make it import pandas."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from roughevalkit.annotations import Codes


def dictionary_codes(chunks: list[Any], kind: type[np.signedinteger[Any]] = np.int64) -> Codes:
    """One column from Arrow's dictionary-encoded arrays of strings, which must hold no null.

    `kind` may be a shorter integer, to save memory, if the codes take no part in arithmetic.
    """
    chunks = [chunk for chunk in chunks if len(chunk)]
    if not chunks:
        return Codes.of([])
    chunks = pa.chunked_array(chunks).unify_dictionaries().chunks
    codes = np.concatenate(list(map(_indices, chunks)), dtype=kind)
    return Codes(codes, chunks[-1].dictionary.to_pylist())


def _indices(chunk: Any) -> NDArray[np.int32]:
    """Read from the buffer, since `to_numpy` imports pandas."""
    own = chunk.indices
    return np.frombuffer(own.buffers()[1], np.int32, len(own), 4 * own.offset)
