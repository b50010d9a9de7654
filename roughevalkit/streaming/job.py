"""What is to be done with pairs of inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from roughevalkit.files.stream import Stream
from roughevalkit.inputs.pairing import Pair
from roughevalkit.options import Options

Done = TypeVar("Done")
Progress = Callable[[str, int, int], None]
"""Is told a stage's name, the steps done and their number."""


@dataclass(frozen=True, eq=False)
class Job(Generic[Done]):
    options: Options
    work: Callable[[Pair], Done]
    """Takes whole inputs, or portions that have been read. It is pickled for a worker."""
    add: Callable[[Iterator[Done]], Done]
    """From the results of all the portions of a pair, in order, to that of the pair.

    It must use up the iterator. That may raise, and `add` is then called anew or not at all, so it
    must leave no trace of a first try.
    """
    finish: Callable[[Done, Sequence[Stream]], Done] | None = None
    """Gets what `add` gave, and the whole files, still open, with the references first."""
    is_one_score: bool = True
    """If so, what one file lacks need not be read in the others."""
    heft: int = 1
    """About how many times the memory of scoring the work takes. Portions are that much smaller."""
