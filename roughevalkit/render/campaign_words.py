"""A campaign's findings in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from roughevalkit.campaigns.campaign import Campaign, Duel, Standings, inputs_read
from roughevalkit.measures import LOWER_IS_BETTER
from roughevalkit.render.blocks import Paragraph
from roughevalkit.render.figures import counted, percent
from roughevalkit.render.inputs_read import inputs_note

REASONS = {
    "ambiguity": "depends on the resolution",
    "overlap": "bounds overlap",
    "unproven": "not proven",
    "data": "too little data",
    "few": "too few differences",
    "equal": "equal scores",
    "coverage": "different coverage",
}
_EXPLAINED = {
    "ambiguity": "some way of resolving the open choices ties or reverses them",
    "overlap": "neither one's worst score beats the other's best",
    "unproven": "no resolution was found that ties or reverses them, but one may exist",
    "data": "one leads on this corpus, but by no more than luck could give",
    "few": "they differ on so few sentences that no result could reach the confidence",
    "equal": "neither leads on this corpus",
    "coverage": "--missing skip scores them on different sentences",
}
NOT_COMPARED = ("coverage",)
"""The verdicts on pairs that no resample voted on."""
_MOST_NAMES = 6


def measure_name(campaign: Campaign) -> str:
    return "F" if campaign.settings.measure == "f" else campaign.settings.measure


def per_file(campaign: Campaign) -> str:
    """What follows the name of a score, if that is a mean of the files'."""
    return ", averaged over files" * (campaign.settings.average == "files")


def has_open_systems(campaign: Campaign) -> bool:
    decisions = (campaign.scores(name).decision for name in campaign.systems)
    return any(own.decided < own.classes for own in decisions)


def is_ambiguous(campaign: Campaign) -> bool:
    """An accepted reference has choices, and yet gives a system with none a single score."""
    ranges = (own for name in campaign.systems for own in campaign.scores(name).measures.values())
    return has_open_systems(campaign) or any(own.worst != own.best for own in ranges)


def has_open_reference(campaign: Campaign) -> bool:
    return any(campaign.scores(name).reference_choices for name in campaign.systems)


def share(value: float) -> str:
    return f"{100 * value:.10g}%"


def and_list(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def headline(campaign: Campaign) -> str:
    by = f"by {measure_name(campaign)} on the {campaign.settings.layer} layer{per_file(campaign)}"
    return winner(campaign, by, bool(campaign.failures))


def winner(campaign: Standings, by: str, has_failures: bool = False) -> str:
    names, order = list(campaign.systems), campaign.confident
    if len(names) == 1:
        return f"{names[0]} is the only system scored, {by}."
    tops = [name for name in names if not any(order.precedes(other, name) for other in names)]
    if len(tops) == 1:
        scored = " that could be scored" * has_failures
        return f"{tops[0]} is ahead of every other system{scored}, {by}."
    if all(duel.verdict == "few" for duel in campaign.duels):
        return f"There is no verdict {by}: the systems differ on too few {campaign.unit}s."
    if len(tops) == len(names):
        return f"No system is ahead of another, {by}."
    unbeaten = f"{', '.join(tops[:-1])} or {tops[-1]}"
    return f"There is no single winner {by}: no system is ahead of {unbeaten}."


def tally(
    campaign: Standings,
    reasons: Mapping[str, str] = REASONS,
    explained: Mapping[str, str] = _EXPLAINED,
) -> list[str]:
    """How many pairs are ordered, and a sentence on each reason why others are not."""
    verdicts = Counter(_reason(campaign, duel) for duel in campaign.duels)
    if not verdicts:
        return []
    ordered = verdicts["ahead"] + verdicts["implied"]
    lines = [f"{ordered} of {counted(len(campaign.duels), 'pair')} can be separated."]
    for verdict, number in verdicts.most_common():
        if verdict in reasons:
            needed = f", which takes {campaign.units_needed}" * (verdict == "few")
            lines.append(f"{number} cannot ({reasons[verdict]}): {explained[verdict]}{needed}.")
    if close := sum(duel.borderline for duel in campaign.duels):
        lines.append(
            f"{counted(close, 'verdict')} {'is' if close == 1 else 'are'} borderline: so close to "
            "the threshold that another seed may give the other one."
        )
    return lines


def _reason(campaign: Standings, duel: Duel) -> str:
    """Campaigns saved with no count of resamples gave each system its own uncertain reference."""
    is_unchecked = duel.resamples is None and "ref-alternatives:uncertain" in campaign.signature
    return "overlap" if duel.verdict == "ambiguity" and is_unchecked else duel.verdict


def borderline(campaign: Standings, name: str) -> list[str]:
    others = [x for x in campaign.systems if x != name and campaign.duel(name, x).borderline]
    return [f"has a borderline verdict against {and_list(others)}"] if others else []


def standing(campaign: Standings, name: str, reasons: Mapping[str, str] = REASONS) -> str:
    """Its place, who is ahead of it, whom it is ahead of, and from whom it is not separated."""
    parts = separated(campaign, name)
    for reason, others in not_separated(campaign, name, reasons).items():
        parts.append(f"{relation(reason)} {others} ({reason})")
    parts += borderline(campaign, name)
    return f"Place {places(campaign, name)}: {name} {'; '.join(parts)}."


def places(campaign: Standings, name: str) -> str:
    return "-".join(map(str, dict.fromkeys(campaign.places[name])))


def separated(campaign: Standings, name: str) -> list[str]:
    found = {"is behind": behind(campaign, name), "is ahead of": ahead_of(campaign, name)}
    return [f"{verb} {others}" for verb, others in found.items() if others]


def relation(reason: str) -> str:
    """How a system stands to those that it is not separated from for this reason."""
    is_compared = reason not in map(REASONS.get, NOT_COMPARED)
    return "cannot be separated from" if is_compared else "is not compared with"


def behind(campaign: Standings, name: str) -> str:
    """The systems that beat it. Many that head the leaderboard read "all 9 systems down to X"."""
    names = list(campaign.systems)
    ahead = [other for other in names if campaign.confident.precedes(other, name)]
    run = sum(one == other for one, other in zip(ahead, names, strict=False))
    if run <= _MOST_NAMES:
        return and_list(ahead)
    return and_list([f"all {run} systems down to {ahead[run - 1]}", *ahead[run:]])


def ahead_of(campaign: Standings, name: str) -> str:
    """The systems that it beats. Many that end the leaderboard read "all 9 systems from X down"."""
    names = list(campaign.systems)
    beaten = [other for other in names if campaign.confident.precedes(name, other)]
    run = 0
    while run < len(beaten) and beaten[-1 - run] == names[-1 - run]:
        run += 1
    if run <= _MOST_NAMES:
        return and_list(beaten)
    return and_list([*beaten[:-run], f"all {run} systems from {beaten[-run]} down"])


def not_separated(
    campaign: Standings, name: str, reasons: Mapping[str, str] = REASONS
) -> dict[str, str]:
    """By reason, the systems that it is not separated from, whether listed above it or below."""
    found: dict[str, list[str]] = {reason: [] for reason in reasons.values()}
    for duel in campaign.duels:
        if duel.verdict in reasons and name in (duel.first, duel.second):
            other = duel.second if duel.first == name else duel.first
            found[reasons[_reason(campaign, duel)]].append(other)
    return {reason: and_list(others) for reason, others in found.items() if others}


def top_picks(campaign: Campaign) -> list[str]:
    """How each ensemble's vote fares, and how to test a top pick where that was not done."""
    said = [_ensemble(campaign, name) for name, own in campaign.details.items() if own.members]
    weighted = [
        name
        for name, result in campaign.systems.items()
        if campaign.settings.layer in result.weighted_layers and not campaign.details[name].members
    ]
    if weighted and campaign.settings.order_by == "bounds":
        said.append(
            f"The bounds of {and_list(weighted)} take in every alternative, however light. To "
            "rank by the heaviest, as a model's argmax is, pass --order-by top."
        )
    return said


def _ensemble(campaign: Campaign, name: str) -> str:
    members = campaign.details[name].members
    # The leaderboard is in the order of the score that is tested.
    alone = [other for other in campaign.systems if any(x.system == other for x in members)]
    lacked = list(dict.fromkeys(own.source for own in members if own.system is None))
    text = f"{name} is an ensemble of {len(members)}."
    if campaign.systems[name].settings.ranked:
        return f"{text} It has no vote to test, since --ranked puts its first member on top."
    if campaign.settings.order_by != "top":
        why = f"the {campaign.settings.order_by} score is no vote"
        if campaign.settings.order_by == "bounds":
            why = "its bounds take in every mix of its members, so they cannot put it ahead of one"
        also = ", and give each member as a system too" * bool(lacked)
        return f"{text} Its vote is not tested here: {why}. To test it, pass --order-by top{also}."
    if alone:
        text += " " + _against_member(campaign, name, alone[0], is_best_of_all=not lacked)
    if lacked:
        text += f" To test its vote against {and_list(lacked)}, give each as a system too."
    return text


def _against_member(campaign: Campaign, name: str, best: str, is_best_of_all: bool) -> str:
    duel = campaign.duel(name, best)
    verdict, why = "is ahead of" if duel.first == name else "is behind", ""
    if duel.verdict in REASONS:
        verdict, why = "cannot be separated from", f": {REASONS[duel.verdict]}"
    vote, member = (percent(campaign.range(own).top) for own in (name, best))
    which = "its best member" + " on the leaderboard" * (not is_best_of_all)
    return f"Its vote ({vote}) {verdict} {which}, {best} ({member}){why}."


def method(campaign: Campaign) -> str:
    settings = campaign.settings
    test = f"its {settings.order_by} score beats the other's"
    if settings.order_by == "bounds":
        test = "its score beats the other's"
        test += ", however the open choices are resolved," * is_ambiguous(campaign)
    text = (
        f"A system is ahead of another when {test} in at least {share(campaign.threshold)} of "
        f"{settings.resamples:,} resamples of the reference's {sentences(campaign)}."
    )
    if settings.order_by == "bounds" and is_ambiguous(campaign):
        text += " A resample in which neither is sure to lead supports neither."
    if settings.average == "files":
        text += " Sentences are drawn within each file, and the score is the mean of the files'."
    if campaign.threshold > settings.support_needed:
        text += f" The usual {share(settings.support_needed)} would have given a cycle."
    if campaign.resamples_used > settings.resamples:
        text += f" Close pairs got more resamples, up to {campaign.resamples_used:,}."
    text += f" {promise(settings.test, settings.confidence, len(campaign.duels))}"
    if any(duel.verdict == "implied" for duel in campaign.duels):
        text += " A pair that follows only through other systems can have less support."
    return text


def promise(test: str, confidence: float, pairs: int) -> str:
    """How often the test separates systems that are equally good."""
    named, risk = f"The test is {test}, at a confidence of {share(confidence)}", 1 - confidence
    if test == "simultaneous":
        return (
            f"{named}: a lead must also exceed the largest that luck gives to any pair. Among "
            f"equally good systems, any pair at all is separated about {share(risk)} of the time."
        )
    risk *= 2 if test == "one-sided" else 1
    text = f"{named}: two equally good systems are separated about {share(risk)} of the time."
    if pairs > 1:
        text += " That is for each pair; with --test simultaneous, the confidence holds for all."
    return text


def sampling_note(campaign: Campaign) -> str:
    score = f"{campaign.settings.score} score" if is_ambiguous(campaign) else "score"
    return (
        f"The sampling interval holds the {score} in {share(campaign.settings.confidence)} of "
        "the resamples. It shows the luck of the test sentences, and is no bound. Two systems "
        "can be separated although their intervals overlap, since they share each resample."
    )


def open_choice_note(campaign: Campaign) -> list[str]:
    """For the top of a report, before anything speaks of choices or bounds."""
    if not is_ambiguous(campaign):
        return []
    sides = ["a system"] * has_open_systems(campaign)
    sides += ["the reference"] * has_open_reference(campaign)
    return [
        f"An open choice is a spot where {' or '.join(sides)} gives several alternatives, such as "
        "two tags for one word. A resolution picks one alternative in every choice. A system's "
        "bounds are its worst and its best score over all resolutions."
    ]


def column_notes(campaign: Campaign) -> dict[str, str]:
    """What the leaderboard's columns mean, to be read before it."""
    notes = {}
    if campaign.duels:
        notes["Place"] = PLACE_NOTE
    if is_ambiguous(campaign):
        notes["Worst and best"] = (
            "are ambiguity bounds: the exact extremes on this corpus over every way of resolving "
            "the open choices."
        )
        notes["Expected"] = "picks among alternatives at random, by weight."
    score = campaign.settings.score
    if is_ambiguous(campaign) and score in _SCORE_NOTES:
        notes[score.capitalize()] = _SCORE_NOTES[score]
    if has_open_systems(campaign):
        notes["D"] = (
            "(decision) is how much a system decides: decided items / (decided items + open "
            "choices). At 100 it leaves nothing open."
        )
        notes["alpha_tp"] = (
            "is how firm its right answers are: items sure to be right / items that are right or "
            "rival a right one. At 100 none hangs on an open choice."
        )
    return notes


PLACE_NOTE = (
    "is a range where a system is not separated from all others: it comes after those that are "
    "ahead of it, and before those that it is ahead of."
)
SUPPORT_TITLE = "Percent of the resamples that put the row ahead of the column"
NESTING_NOTE = (
    "When one system's bounds lie within another's, bounds cannot separate the two, even if the "
    "narrower is the wider with some readings removed. What tells them apart is how much more the "
    "narrower decides, and how many right answers that costs it. The option --order-by (expected, "
    "top or pooled) compares them by a single score."
)
AGREEMENT_NOTE = (
    "CR (correctness) is taken over the pairs that both orders separate: 1 if they agree on all, "
    "-1 if on none. CP (completeness) is the share of the other order's pairs that the "
    "confident order separates."
)


OUTER_NOTE = (
    "* Some choices are too entangled to try every resolution. These are outer bounds, between "
    "which the true worst and best lie, and the expected score is an estimate."
)
_SCORE_NOTES = {
    "top": "takes the heaviest alternative of each choice, or with --ranked the first.",
    "pooled": "counts the items of all alternatives at once.",
}
SECRET_NOTE = (
    "The test set is secret: this report shows no sentence and no choice, and its warnings quote "
    "nothing."
)


def certain_note(campaign: Campaign) -> str:
    pairs = f"{campaign.certain.pair_count} of {counted(len(campaign.duels), 'pair')}"
    test = "one system has the better score"
    if is_ambiguous(campaign):
        test += ", however the choices are resolved"
        if "ref-alternatives:uncertain" in campaign.signature and campaign.duels[0].resamples:
            test += ", with the reference resolved alike for both"
    return (
        f"On this corpus alone, with no resampling, {pairs} can be ordered: {test}. "
        "That is the certain order. It may not hold on other sentences."
    )


def interval(campaign: Campaign, name: str) -> str:
    low, high = campaign.details[name].intervals[campaign.settings.score]
    return f"{percent(low)}-{percent(high)}"


def leaderboard_title(campaign: Campaign) -> str:
    title = f"{measure_name(campaign)} of {campaign.settings.layer}{per_file(campaign)}, in percent"
    return title + " (lower is better)" * (campaign.settings.measure in LOWER_IS_BETTER)


def bar_legend(campaign: Campaign) -> dict[str, str]:
    """What each mark of the range bars means, for those that are drawn."""
    score, sampling = campaign.settings.score, share(campaign.settings.confidence)
    sampling += " sampling interval"
    if not is_ambiguous(campaign):
        return {"expected": "score", "sampling": sampling}
    outer = " (*: outer bounds)" * has_outer_bounds(campaign)
    return {
        "bounds": f"ambiguity bounds, from worst to best{outer}",
        "expected": "expected score",
        **({"score": f"{score} score"} if score != "expected" else {}),
        "sampling": f"{sampling} of the {score} score",
    }


def has_outer_bounds(campaign: Campaign) -> bool:
    return not all(campaign.scores(name).exact for name in campaign.systems)


ORDER_KEY = (
    "A system is ahead of those that its arrows lead to, directly or not.",
    "Systems that no such path joins are not separated, wherever they stand.",
)


def how_read(campaign: Campaign) -> list[Paragraph]:
    """The systems' notes, and how each input was read.

    Nothing for a campaign that the first release saved.
    """

    def shown(name: str | None, source: str) -> str:
        if name is None:
            return f"the reference {source}"
        return f"{source} in {name}" if campaign.details[name].members else name

    notes = (f"{name}: {note}" for name, own in campaign.systems.items() for note in own.notes)
    return [
        *map(Paragraph, notes),
        *inputs_note(
            replace(own, source=shown(name, own.source)) for name, own in inputs_read(campaign)
        ),
    ]


def sentences(campaign: Campaign) -> str:
    return f"{campaign.sentences:,} sentence" + "s" * (campaign.sentences != 1)
