"""Settings for a process that is ours alone: the command's, or a worker's."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_KEPT_BYTES = 30 << 20


def tune_process() -> None:
    # Readers make millions of small objects with no cycles, and by default Python searches for
    # cycles after every 700.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Once glibc has seen a block of this size freed, it keeps freed memory for the next arrays,
    # which would otherwise cost a page fault for every 4 kB. The block is never touched.
    bytes(_KEPT_BYTES)
