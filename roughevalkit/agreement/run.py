"""From what a caller gives to the result, with no more in memory than is needed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from roughevalkit.agreement.annotators import batches_of, is_table_in_memory, load_batches, team_of
from roughevalkit.agreement.measure import conclude, measure_agreement
from roughevalkit.agreement.result import AgreementResult
from roughevalkit.agreement.settings import AgreementSettings
from roughevalkit.files.source import Source
from roughevalkit.inputs import large_files
from roughevalkit.inputs.pairing import Pair, is_folder
from roughevalkit.inputs.survey import survey
from roughevalkit.options import Options
from roughevalkit.parallel.workers import SERIAL, Workers
from roughevalkit.problems import Log
from roughevalkit.streaming.job import Progress


def run_agreement(
    given: Any,
    wanted: Sequence[str],
    options: Options,
    settings: AgreementSettings,
    signature: str,
    workers: Workers,
    tell: Progress,
) -> AgreementResult:
    log = Log()
    if is_table_in_memory(given):
        batches = load_batches(given, options, log)
        return measure_agreement(batches, wanted, options, settings, signature, log)
    team, pairs = team_of(given, options, log)
    with workers.kept() as workers:
        pairs = survey(list(map(_with_pipes_read, pairs)), team.options, workers)
        found = None
        if _is_worth_streaming(pairs, workers):
            from roughevalkit.agreement.streamed.run import findings_in_stretches

            found = findings_in_stretches(team, pairs, wanted, settings.level, workers, tell, log)
    if found:
        return conclude(*found, wanted, settings, signature, log)
    batches = batches_of(team, pairs, log)
    return measure_agreement(batches, wanted, options, settings, signature, log)


def _with_pipes_read(pair: Pair) -> Pair:
    """A pipe gives its bytes only once, and the files may have to be read several times."""

    def read(given: Any) -> Any:
        is_path = isinstance(given, str | os.PathLike) and not is_folder(given)
        is_pipe = is_path and (
            given == "-" or (os.path.exists(given) and not os.path.isfile(given))
        )
        return Source.open(given) if is_pipe else given

    return replace(pair, refs=list(map(read, pair.refs)))


def _is_worth_streaming(pairs: Sequence[Pair], workers: Workers) -> bool:
    """Little is better held, since its disputes then need no second reading."""
    files = [own for pair in pairs for own in pair.refs]
    if any(map(large_files.may_be_large, files)):
        return True
    sizes = (os.path.getsize(x) for x in files if isinstance(x, os.PathLike) and os.path.isfile(x))
    return len(pairs) > 1 and (workers != SERIAL or sum(sizes) > large_files.SMALL)
