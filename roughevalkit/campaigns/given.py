"""What a campaign is given beside its reference: systems and their names, an order, a saved run."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.campaigns.score_tables.campaign import KIND, TableCampaign
from roughevalkit.errors import InputError, OptionError
from roughevalkit.files.source import Source, StrPath
from roughevalkit.inputs.loading import Input
from roughevalkit.inputs.names import stem
from roughevalkit.inputs.pairing import several
from roughevalkit.options import Options
from roughevalkit.problems import Log, listing
from roughevalkit.ranking import Agreement, PartialOrder, agreement

Systems: TypeAlias = "Mapping[str, Input | Sequence[Input]] | Sequence[StrPath]"


def load_campaign(path: StrPath) -> Campaign | TableCampaign:
    source = Source.open(path)
    try:
        data = json.loads(source.utf8(None, Log()))
        is_table = isinstance(data, dict) and data.get("kind") == KIND
        return TableCampaign.from_dict(data) if is_table else Campaign.from_dict(data)
    except json.JSONDecodeError as fault:
        message = f"is not JSON ({fault.msg}); give what `campaign --format json` wrote"
        raise InputError(message, source.name, fault.lineno) from None
    except RecursionError:
        raise InputError("is nested too deeply to be a saved campaign", source.name) from None
    except InputError as fault:
        raise InputError(fault.message, source.name, fault.line) from None
    except ValueError:
        raise InputError("holds a number too long for a saved campaign", source.name) from None


def by_name(pairs: Sequence[tuple[str, StrPath]]) -> dict[str, StrPath]:
    named: dict[str, StrPath] = {}
    for name, path in pairs:
        if name in named:
            raise OptionError(f"{named[name]} and {path} are both named {name!r}; write NAME=PATH")
        named[name] = path
    return named


def named_systems(systems: Systems) -> dict[str, list[Input]]:
    """Each system's inputs. One with several is an ensemble."""
    named: Mapping[str, Input | Sequence[Input]]
    if isinstance(systems, Mapping):
        named = systems
    elif isinstance(systems, str) or not all(isinstance(x, str | os.PathLike) for x in systems):
        raise OptionError("give the systems as a list of paths, or as a mapping from their names")
    else:
        named = by_name([(stem(path), path) for path in systems])
    if not named or not all(isinstance(name, str) and name for name in named):
        raise OptionError("give at least one system, and a text as each one's name")
    members = {name: several(own) for name, own in named.items()}
    if empty := [name for name, own in members.items() if not own]:
        raise OptionError(f"{listing(empty)} has no input; give one, or a list for an ensemble")
    return members


def read_given_order(
    given: PartialOrder | StrPath | None, names: Collection[str], options: Options, log: Log
) -> PartialOrder | None:
    if given is None:
        return None
    if not isinstance(given, PartialOrder):
        from roughevalkit.formats.rankings import read_order

        given = read_order(given, options.encoding, log)
    if unknown := [str(item) for item in given.items if item not in names]:
        raise InputError(
            f"the given order names {listing(unknown)}; the systems are {listing(names)}"
        )
    return given


def against_given_order(
    confident: PartialOrder, given: PartialOrder | None, log: Log
) -> Agreement | None:
    if given is None:
        return None
    if left_out := [str(name) for name in confident.items if name not in given.items]:
        log.warn("the given order", f"leaves out {listing(left_out)}, whose pairs are not compared")
    return agreement(confident, given.over(confident.items))
