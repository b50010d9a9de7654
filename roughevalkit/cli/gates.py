"""Gates for continuous integration: `score --fail-under` and `compare --fail-on`.

A gate that cannot be tested never passes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from roughevalkit.cli.failures import GATE_FAILED
from roughevalkit.cli.output import say
from roughevalkit.errors import OptionError
from roughevalkit.measures import LOWER_IS_BETTER, MEASURE_NAMES

if TYPE_CHECKING:
    from roughevalkit.comparisons.result import Comparison
    from roughevalkit.scoring.result import Result

_VALUES = ("worst", "expected", "top", "best")
# A mean of files may fall short of an equal floor in its last digit.
_ROUNDING = 1e-12


def end_if_failed(failures: Sequence[str]) -> None:
    """To be called once the output is written."""
    for failure in failures:
        say(f"gate failed: {failure}")
    if failures:
        raise SystemExit(GATE_FAILED)


@dataclass(frozen=True)
class Floor:
    text: str
    layer: str
    measure: str
    value: str | None
    least: float

    @classmethod
    def parse(cls, text: str) -> Floor:
        """`LAYER.MEASURE[.VALUE]=SHARE`, read from the right, since a layer may have any name."""

        def refuse(reason: str) -> click.BadParameter:
            return click.BadParameter(f"{text!r}; {reason}")

        name, _, number = text.rpartition("=")
        value = next((own for own in _VALUES if name.endswith(f".{own}")), None)
        layer, _, measure = name.removesuffix(f".{value}" if value else "").rpartition(".")
        if not layer or measure not in MEASURE_NAMES:
            measures = [own for own in MEASURE_NAMES if own not in LOWER_IS_BETTER]
            raise refuse(
                f"write as in las.f=0.88 or las.f.best=0.88, with the measure {'|'.join(measures)} "
                f"and perhaps the value {'|'.join(_VALUES)}"
            )
        try:
            least = float(number)
        except ValueError:
            least = -1
        if not 0 <= least <= 1:
            raise refuse("give a share from 0 to 1, as in 0.88, and no percentage")
        if measure in LOWER_IS_BETTER:
            raise refuse(
                f"a lower {measure} is better, so it has no floor; to fail when it is above "
                f"{number}, write {layer}.accuracy{f'.{value}' if value else ''}={1 - least:.10g}"
            )
        return cls(text, layer, measure, value, least)

    def failures(self, result: Result) -> Iterator[str]:
        from roughevalkit.problems import listing

        gate = f"--fail-under {self.text}"
        if self.layer not in result.layers:
            scored = listing(result.layers, 20) or "none"
            raise OptionError(f"{gate}: no layer {self.layer!r} was scored; there are {scored}")
        found = result.layers[self.layer].measures.get(self.measure)
        if found is None:
            raise OptionError(f"{gate}: {self.measure} needs --universe")
        value = self.value or ("top" if self.layer in result.weighted_layers else "worst")
        score = getattr(found, value)
        if not score >= self.least - _ROUNDING:
            digits = next(n for n in range(4, 17) if round(score, n) < self.least)
            which = f"the {value} " * (found.worst != found.best)
            yield f"{gate}: {which}{self.measure} of {self.layer} is {score:.{digits}f}"


floors_option = click.option(
    "--fail-under",
    "floors",
    multiple=True,
    callback=lambda _ctx, _param, texts: tuple(map(Floor.parse, texts)),
    metavar="LAYER.MEASURE=SHARE",
    help="Exit with status 3 if a score is lower, as in las.f=0.88. Repeatable.",
)


def comparison_failures(found: Comparison, gates: Sequence[str]) -> Iterator[str]:
    from roughevalkit.render import comparison_words as words
    from roughevalkit.render.figures import counted

    for name in found.main_layers:
        layer = found.layers[name]
        if "worse" in gates and layer.verdict in ("behind", "coverage"):
            yield f"--fail-on worse: {words.headline(found, name)} {words.scores(found, name)}"
        if "broken" in gates and layer.broken:
            yield f"--fail-on broken: NEW breaks {counted(layer.broken, 'item')} of {name}"


def comparison_notes(found: Comparison, gates: Sequence[str]) -> Iterator[str]:
    """A pass is no proof that NEW is as good."""
    for name in found.main_layers if "worse" in gates else ():
        layer, sign = found.layers[name], -1 if found.settings.measure in LOWER_IS_BETTER else 1
        if layer.verdict != "behind" and sign * (layer.difference or 0) < 0:
            yield f"--fail-on worse passes on {name}: NEW scores worse, but may not be behind"
