"""Shows how far a long run is, on a terminal only."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


@contextlib.contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None] | None]:
    """Gives what to call with a stage's name, the steps done and their number."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    bars: Progress | None = None
    stages: dict[str, TaskID] = {}

    def show(stage: str, done: int, total: int) -> None:
        nonlocal bars
        # A single step has no progress to show, and a short run is spared loading the bars.
        if total > 1:
            bars = bars or _started()
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)

    try:
        yield show
    finally:
        if bars:
            bars.stop()


def _started() -> Progress:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bars.start()
    return bars
