"""`--average files`: the mean of the files' scores, in place of the score of their summed counts.

No choice spans two files, so all can be at their worst, or at their best, at once. The means of
exact bounds are thus exact bounds of the mean.

A file counts in a layer if the reference has an item there. In any other file every system scores
0, even a perfect one.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace

from roughevalkit.errors import OptionError, check_choice
from roughevalkit.options import AVERAGES, Options
from roughevalkit.problems import listing
from roughevalkit.scoring.engine.outcomes import Outcomes
from roughevalkit.scoring.result import (
    FileMean,
    Range,
    Result,
    Scores,
    measure_fields,
    weighted_mean,
)
from roughevalkit.scoring.summary import row_scores
from roughevalkit.scoring.totals import Totals


def averages_files(average: str, options: Options, has_folders: bool) -> bool:
    """Whether `average` asks for the mean of the files. It is refused where that has no sense."""
    check_choice("average", average, AVERAGES)
    if average == "files" and not has_folders:
        raise OptionError("--average files needs a folder on each side; for one file, leave it out")
    if average == "files" and options.universe is not None:
        raise OptionError("--universe is the size of the whole corpus; drop it or --average files")
    return average == "files"


class FileMeans:
    """Keeps a row of outcomes for each file and layer, and then puts their means in a result."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._files: list[str] = []
        self._outcomes: dict[str, dict[str, Outcomes]] = {}

    def add(self, file: str, totals: Totals) -> None:
        self._files.append(file)
        for name, layer in totals.layers.items():
            self._outcomes.setdefault(name, {})[file] = layer.whole

    def applied_to(self, result: Result, subcorpus: Mapping[str, str]) -> Result:
        """`subcorpus` names each file's entry in `result.files`, if those hold several files."""
        scores = {name: self._scores(name) for name in result.layers}
        files = {part: dict(layers) for part, layers in result.files.items()}
        for name, by_file in scores.items() if subcorpus else ():
            parts: dict[str, list[Scores]] = {}
            for file, own in by_file.items():
                parts.setdefault(subcorpus[file], []).append(own)
            for part, members in parts.items():
                files[part][name] = _mean(files[part][name], members)
        return replace(
            result,
            signature=f"{result.signature}|average:files",
            warnings=(*result.warnings, *self._warnings(scores)),
            layers={n: _mean(own, list(scores[n].values())) for n, own in result.layers.items()},
            files=files,
        )

    def _scores(self, layer: str) -> dict[str, Scores]:
        """Of the files that count."""
        outcomes = self._outcomes[layer]
        rows = row_scores(Outcomes.concat(list(outcomes.values())), self._options)
        return {file: row for file, row in zip(outcomes, rows, strict=True) if row.counts.reference}

    def _warnings(self, scores: Mapping[str, Mapping[str, Scores]]) -> Iterator[str]:
        layers: dict[str, list[str]] = {}
        for name, counted in scores.items():
            if counted and (others := [file for file in self._files if file not in counted]):
                layers.setdefault(listing(others), []).append(name)
        for files, names in layers.items():
            yield (
                f"{', '.join(names)}: the mean of the files leaves out {files}, where the "
                "reference has no item to score"
            )


def _mean(together: Scores, files: Sequence[Scores]) -> Scores:
    """`together` has the scores of the summed counts, and keeps all but its measures."""
    figures = [{name: astuple(found) for name, found in own.measures.items()} for own in files]
    means = {
        name: Range(
            *(weighted_mean([x[name][n] for x in figures], [1] * len(files)) for n in range(4))
        )
        for name in together.measures
    }
    return replace(
        together,
        file_mean=FileMean(len(files), together.measures),
        **measure_fields(means),
    )
