"""Runs a command as a whole process, and measures it."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Measured:
    seconds: float
    """Processor time, user and system. On all cores, the time by the clock."""
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.{1 + (self.seconds < 2)}f} s, {self.megabytes:,.0f} MB"


def program(name: str) -> str:
    """A command of the environment that runs the benchmark."""
    return str(Path(sys.executable).with_name(name))


def measure(command: Sequence[str | Path], repeats: int = 1) -> Measured:
    """The quickest of some runs on one core."""
    core = {max(os.sched_getaffinity(0))}
    return min((_run(command, core) for _ in range(repeats)), key=lambda run: run.seconds)


def measure_on_all_cores(command: Sequence[str | Path]) -> Measured:
    """The memory is that of the largest of its processes."""
    start = time.perf_counter()
    return replace(_run(command, os.sched_getaffinity(0)), seconds=time.perf_counter() - start)


def _run(command: Sequence[str | Path], cores: set[int]) -> Measured:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            command,
            stdout=output,
            stderr=errors,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(
                f"{command[0]} ended with {process.returncode}: {errors.read()[-2000:]}"
            )
        return Measured(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())
