"""Keeps what is needed later compressed in a temporary file, so that memory stays flat."""

from __future__ import annotations

import pickle
import tempfile
import threading
import weakref
from typing import Any, Generic, TypeVar

import pyarrow as pa

from roughevalkit.errors import RoughEvalError

Value = TypeVar("Value")

IN_MEMORY = 8 << 20
"""The bytes up to which a spool needs no file."""


class Spool:
    """Its file has no name, and goes when nothing that lies in it is in use any more."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._size, self._lock = 0, threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, data: bytes) -> slice:
        try:
            self._file.seek(self._size)
            self._file.write(data)
            self._file.flush()
        except OSError as fault:
            raise RoughEvalError(
                f"cannot write a temporary file ({fault.strerror or fault}); make room, or name "
                "another folder in TMPDIR"
            ) from None
        self._size += len(data)
        return slice(self._size - len(data), self._size)

    def read(self, place: slice) -> bytes:
        with self._lock:
            self._file.seek(place.start)
            return self._file.read(place.stop - place.start)


class Packed(Generic[Value]):
    """A value as it was when it was packed. Pickled for a worker, it takes its bytes along."""

    def __init__(self, value: Value) -> None:
        sink = pa.BufferOutputStream()
        with pa.CompressedOutputStream(sink, "zstd") as stream:
            pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
        self._data: bytes | tuple[Spool, slice] = sink.getvalue().to_pybytes()

    def move_to(self, spool: Spool) -> None:
        if isinstance(self._data, bytes):
            self._data = spool, spool.append(self._data)

    def unpacked(self) -> Value:
        with pa.CompressedInputStream(pa.BufferReader(self._bytes()), "zstd") as stream:
            value: Value = pickle.load(stream)
        return value

    def _bytes(self) -> bytes:
        return self._data if isinstance(self._data, bytes) else self._data[0].read(self._data[1])

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_data": self._bytes()}
