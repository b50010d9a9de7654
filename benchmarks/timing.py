"""Times a job inside this process, and prints a row of the table of targets."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any


def timed(job: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """The least processor time of some runs, and the result."""
    least = math.inf
    for _ in range(repeats):
        start = time.process_time()
        result = job()
        least = min(least, time.process_time() - start)
    return least, result


def report(work: str, figure: str, target: str, met: bool) -> bool:
    print(f"| {work} | {figure} | {target} | {'yes' if met else 'NO'} |", flush=True)
    return met
