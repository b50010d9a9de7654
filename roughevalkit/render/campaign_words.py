"""A campaign's findings in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from roughevalkit.campaigns.campaign import Campaign, inputs_read
from roughevalkit.measures import LOWER_IS_BETTER
from roughevalkit.render.blocks import Paragraph
from roughevalkit.render.figures import counted, percent
from roughevalkit.render.inputs_read import inputs_note

REASONS = {
    "ambiguity": "ambiguity",
    "unproven": "not proven",
    "data": "too little data",
    "few": "too few differences",
    "equal": "equal scores",
    "coverage": "different coverage",
}
_EXPLAINED = {
    "ambiguity": "their bounds overlap, so it depends on how the open choices are resolved",
    "unproven": "no resolution was found that ties or reverses them, but one may exist",
    "data": "one leads on this corpus, but not in enough of the resamples",
    "few": "they differ in so few sentences that no result could reach the confidence",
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
    names, order = list(campaign.systems), campaign.confident
    by = f"by {measure_name(campaign)} on the {campaign.settings.layer} layer{per_file(campaign)}"
    if len(names) == 1:
        return f"{names[0]} is the only system scored, {by}."
    tops = [name for name in names if not any(order.precedes(other, name) for other in names)]
    if len(tops) == 1:
        scored = " that could be scored" * bool(campaign.failures)
        return f"{tops[0]} is ahead of every other system{scored}, {by}."
    if len(tops) == len(names):
        return f"No system is ahead of another, {by}."
    unbeaten = f"{', '.join(tops[:-1])} or {tops[-1]}"
    return f"There is no single winner {by}: no system is ahead of {unbeaten}."


def tally(campaign: Campaign) -> list[str]:
    """How many pairs are ordered, and a sentence on each reason why others are not."""
    verdicts = Counter(duel.verdict for duel in campaign.duels)
    if not verdicts:
        return []
    ordered = verdicts["ahead"] + verdicts["implied"]
    lines = [f"{ordered} of {counted(len(campaign.duels), 'pair')} can be separated."]
    for verdict, number in verdicts.most_common():
        if verdict in REASONS:
            lines.append(f"{number} cannot, because of {REASONS[verdict]}: {_EXPLAINED[verdict]}.")
    return lines


def standing(campaign: Campaign, name: str) -> str:
    """Its place, who is ahead of it, whom it is ahead of, and from whom it is not separated."""
    parts = separated(campaign, name)
    for reason, others in not_separated(campaign, name).items():
        parts.append(f"{relation(reason)} {others} ({reason})")
    return f"Place {places(campaign, name)}: {name} {'; '.join(parts)}."


def places(campaign: Campaign, name: str) -> str:
    order, names = campaign.confident, campaign.systems
    first = 1 + sum(order.precedes(other, name) for other in names)
    last = len(names) - sum(order.precedes(name, other) for other in names)
    return "-".join(map(str, dict.fromkeys((first, last))))


def separated(campaign: Campaign, name: str) -> list[str]:
    found = {"is behind": behind(campaign, name), "is ahead of": ahead_of(campaign, name)}
    return [f"{verb} {others}" for verb, others in found.items() if others]


def relation(reason: str) -> str:
    """How a system stands to those that it is not separated from for this reason."""
    is_compared = reason not in map(REASONS.get, NOT_COMPARED)
    return "cannot be separated from" if is_compared else "is not compared with"


def behind(campaign: Campaign, name: str) -> str:
    """The systems that beat it. Many that head the leaderboard read "all 9 systems down to X"."""
    names = list(campaign.systems)
    ahead = [other for other in names if campaign.confident.precedes(other, name)]
    run = sum(one == other for one, other in zip(ahead, names, strict=False))
    if run <= _MOST_NAMES:
        return and_list(ahead)
    return and_list([f"all {run} systems down to {ahead[run - 1]}", *ahead[run:]])


def ahead_of(campaign: Campaign, name: str) -> str:
    """The systems that it beats. Many that end the leaderboard read "all 9 systems from X down"."""
    names = list(campaign.systems)
    beaten = [other for other in names if campaign.confident.precedes(name, other)]
    run = 0
    while run < len(beaten) and beaten[-1 - run] == names[-1 - run]:
        run += 1
    if run <= _MOST_NAMES:
        return and_list(beaten)
    return and_list([*beaten[:-run], f"all {run} systems from {beaten[-run]} down"])


def not_separated(campaign: Campaign, name: str) -> dict[str, str]:
    """By reason, the systems that it is not separated from, whether listed above it or below."""
    found: dict[str, list[str]] = {reason: [] for reason in REASONS.values()}
    for duel in campaign.duels:
        if duel.verdict in REASONS and name in (duel.first, duel.second):
            found[REASONS[duel.verdict]].append(duel.second if duel.first == name else duel.first)
    return {reason: and_list(others) for reason, others in found.items() if others}


def ensembles(campaign: Campaign) -> list[str]:
    """For each ensemble, how its vote fares against its best member, or how to find that out."""
    return [_ensemble(campaign, name) for name, own in campaign.details.items() if own.members]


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
        verdict, why = "cannot be separated from", f", because of {REASONS[duel.verdict]}"
    vote, member = (percent(campaign.range(own).top) for own in (name, best))
    which = "its best member" + " on the leaderboard" * (not is_best_of_all)
    return f"Its vote ({vote}) {verdict} {which}, {best} ({member}){why}."


def method(campaign: Campaign) -> str:
    settings = campaign.settings
    test = f"its {settings.order_by} score beats the other's"
    if settings.order_by == "bounds":
        ambiguous = is_ambiguous(campaign)
        test = (
            "its worst value beats the other's best" if ambiguous else "its score beats the other's"
        )
    text = (
        f"A system is ahead of another when {test} in at least {share(campaign.threshold)} of "
        f"{settings.resamples:,} resamples of the reference's {sentences(campaign)}."
    )
    if settings.average == "files":
        text += " Sentences are drawn within each file, and the score is the mean of the files'."
    if campaign.threshold > settings.confidence:
        text += f" The {share(settings.confidence)} asked for would have given a cycle."
    return text + (
        " That level holds for each pair compared directly, with no correction for the many "
        "comparisons. A pair that follows only through other systems can have less support."
    )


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
        notes["Place"] = (
            "is a range where a system is not separated from all others: it comes after those "
            "that are ahead of it, and before those that it is ahead of."
        )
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
    if is_ambiguous(campaign):
        notes["alpha_tp"] = (
            "is how firm its right answers are: items sure to be right / items that are right or "
            "rival a right one. At 100 none hangs on an open choice."
        )
    return notes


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
<<<<<<< HEAD
_SCORE_NOTES = {
    "top": "takes the heaviest alternative of each choice.",
    "pooled": "counts the items of all alternatives at once.",
=======
SCORE_NOTES = {
    "top": "Top takes the heaviest alternative of each choice, or with --ranked the first.",
    "pooled": "Pooled counts the items of all alternatives at once.",
>>>>>>> explain
}
SECRET_NOTE = (
    "The test set is secret: this report shows no sentence and no choice, and its warnings quote "
    "nothing."
)


def certain_note(campaign: Campaign) -> str:
    pairs = f"{campaign.certain.pair_count} of {counted(len(campaign.duels), 'pair')}"
    test = "one system has the better score"
    if is_ambiguous(campaign):
        test = "one system's worst value beats the other's best, however the choices are resolved"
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
