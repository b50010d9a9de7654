"""Chooses for each system some sentences where it is wrong and the leader right."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from roughevalkit.campaigns.campaign import Examples
from roughevalkit.campaigns.mistakes import Mistakes, is_right
from roughevalkit.campaigns.settings import CampaignSettings
from roughevalkit.options import Options

SAMPLED_PER_EXAMPLE = 20
"""The leader shares most of a system's mistakes, so many are kept for each that is shown."""
# The settings of a campaign that `compare` has too.
_SHARED_SETTINGS = ("measure", "order_by", "test", "confidence", "resamples", "seed", "average")


def choose_examples(
    mistakes: Mapping[str, Mistakes],
    most: int,
    collect_again: Callable[[str, Mistakes], Mistakes | None],
    command: Callable[[str, str], str | None],
) -> dict[str, Examples]:
    """`mistakes` is in the order of the leaderboard. The leader is set against the runner-up.

    A system that is much like its rival may have too few examples in its sample. It is then read
    a second time by `collect_again`, which gives None if that cannot be done.
    """
    names, found = list(mistakes), {}
    for name, own in mistakes.items() if len(names) > 1 else ():
        rival = names[name == names[0]]
        doubts = mistakes[rival].doubts
        sample = [x for x in own.sample if is_right(doubts, x.file, x.place)[0]][:most]
        if len(sample) < most and len(sample) < _sentences_at_most(own, mistakes[rival]):
            again = collect_again(name, Mistakes(most, doubts))
            sample = again.sample if again else sample
        sample.sort(key=lambda x: (x.file, int(x.place.start[0])))
        excerpts = (
            replace(x.excerpt, given=(replace(x.excerpt.given[0], name=name),)) for x in sample
        )
        found[name] = Examples(rival, tuple(excerpts), command(rival, name))
    return found


def _sentences_at_most(own: Mistakes, rival: Mistakes) -> int:
    return sum(int(is_right(rival.doubts, *pair).sum()) for pair in own.wrong.items())


def compare_command(
    old: Sequence[object],
    new: Sequence[object],
    refs: Sequence[object],
    options: Options,
    label_map: object,
    settings: CampaignSettings,
) -> str | None:
    """With every setting of the campaign. None for an ensemble, or for inputs that are no files."""
    label_maps = [label_map] if options.label_map else []
    paths = [_typed(own) for own in (*old, *new, *refs, *label_maps)]
    if len(old) > 1 or len(new) > 1 or "" in paths:
        return None
    words = ["roughevalkit", "compare", *paths[:2], "--ref", paths[2]]
    words += [word for path in paths[3 : 2 + len(refs)] for word in ("--alt-ref", path)]
    words += ["--map", paths[-1]] * len(label_maps)
    usual = CampaignSettings(layer="")
    changed = {
        x: vars(settings)[x] for x in _SHARED_SETTINGS if vars(settings)[x] != vars(usual)[x]
    }
    for name, value in ({"layer": settings.layer} | changed | options.changed()).items():
        flag = f"--{name.replace('_', '-')}"
        if name == "alt_weights":
            # The weights of an ensemble's members come first, and have no use here.
            words += [flag, ",".join(map(str, value[-len(refs) :]))] * (len(refs) > 1)
        elif value is True:
            words.append(flag)
        elif name != "label_map":
            values = value if isinstance(value, tuple) else [value]
            words += [word for own in values for word in (flag, str(own))]
    return shlex.join([*words, "--all", "-o", "compare.html"])


def _typed(given: object) -> str:
    """Blank for what cannot be read a second time."""
    if not isinstance(given, str | os.PathLike) or is_stream(given):
        return ""
    path: str = os.fspath(given)
    return f"./{path}" if path.startswith("-") else path


def is_stream(given: object) -> bool:
    """Standard input or a pipe, which can be read only once."""
    if not isinstance(given, str | os.PathLike):
        return False
    return os.fspath(given) == "-" or not (os.path.isfile(given) or os.path.isdir(given))
