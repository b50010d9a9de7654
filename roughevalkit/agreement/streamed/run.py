"""Gathers the reports on all stretches, and checks that they add up to the whole."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from roughevalkit.agreement.annotators import Names, Team, warn_of_lacking_files
from roughevalkit.agreement.disputes import Disputes
from roughevalkit.agreement.findings import Findings, Rates, common_rates
from roughevalkit.agreement.streamed.lone_documents import may_pair
from roughevalkit.agreement.streamed.second_reading import DisputesInFiles, stamps_of
from roughevalkit.agreement.streamed.work import HEFT, AllAtOnce, Report, Work, add_portions
from roughevalkit.inputs.pairing import Pair
from roughevalkit.parallel.workers import Workers
from roughevalkit.problems import Log
from roughevalkit.streaming.job import Job, Progress
from roughevalkit.streaming.run import each_pair


def findings_in_stretches(
    team: Team,
    pairs: Sequence[Pair],
    wanted: Sequence[str],
    level: str,
    workers: Workers,
    tell: Progress,
    log: Log,
) -> tuple[list[Findings], Disputes] | None:
    """None if the files must all be read at once. The log is then left as it was."""
    stamps, work = stamps_of(pairs), Work(team, wanted, level, len(pairs) > 1)

    def reports_on(some: Sequence[Pair]) -> list[Report]:
        job, found = Job(team.options, work.report, add_portions, heft=HEFT), []
        tell("comparing", 0, len(some))
        for report in each_pair(some, job, workers, tell):
            found.append(report)
            if report.layer_naming != found[0].layer_naming:
                raise AllAtOnce
            tell("comparing", len(found), len(some))
        return found

    def again(is_due: Callable[[Report], bool]) -> None:
        due = [number for number, own in enumerate(reports) if is_due(own)]
        for number, own in zip(
            due, reports_on([pairs[n] for n in due]) if due else (), strict=True
        ):
            reports[number] = own

    try:
        reports = reports_on(pairs)
        names = Names.joined([own.names for own in reports])
        _check_apart(reports, team, names)
        orders = {x.name: own.order for x, own in zip(pairs, reports, strict=True) if own.order}
        work = replace(work, orders=orders)
        again(lambda own: own.findings is None)
        work = replace(work, rates=common_rates(own.layers for own in _findings(reports)))
        again(lambda own: not _goes_by(own, work.rates))
    except AllAtOnce:
        return None
    found = _findings(reports)
    team.warn_of_one_name(names, found[0].inputs[0].source, log)
    for pair in pairs:
        warn_of_lacking_files(pair, log)
    for own in reports:
        log.absorb(own.log)
    return found, DisputesInFiles(work, pairs, [own.stretches for own in reports], stamps)


def _check_apart(reports: Sequence[Report], team: Team, names: Names) -> None:
    """That files of different names have no bearing on each other."""
    named = (own.names for own in reports if own.names.inside)
    ways = {team.go_by_given_names(own) for own in (names, *named)}
    if len(ways) > 1 or may_pair([own.lone for own in reports]):
        raise AllAtOnce


def _findings(reports: Sequence[Report]) -> list[Findings]:
    return [own.findings for own in reports if own.findings]


def _goes_by(report: Report, rates: Rates) -> bool:
    layers = report.findings.layers if report.findings else {}
    return all(part.rates == rates[name] for name, own in layers.items() for part in own)
