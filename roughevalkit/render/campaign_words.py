"""A campaign's findings in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from roughevalkit.campaigns.campaign import Campaign
from roughevalkit.render.figures import counted, percent

REASONS = {"ambiguity": "ambiguity", "data": "too little data", "equal": "equal scores"}
_EXPLAINED = {
    "ambiguity": "their bounds overlap, so it depends on how the open choices are resolved",
    "data": "one leads on this corpus, but not in enough of the resamples",
    "equal": "neither leads on this corpus",
}
_MOST_NAMES = 4


def measure_name(campaign: Campaign) -> str:
    return "F" if campaign.settings.measure == "f" else campaign.settings.measure


def is_ambiguous(campaign: Campaign) -> bool:
    return any(campaign.scores(name).ambiguous for name in campaign.systems)


def share(value: float) -> str:
    return f"{100 * value:.10g}%"


def and_list(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def headline(campaign: Campaign) -> str:
    names, order = list(campaign.systems), campaign.confident
    on = f"{measure_name(campaign)} of the layer {campaign.settings.layer}"
    if len(names) == 1:
        return f"{names[0]} is the only system scored, on {on}."
    tops = [name for name in names if not any(order.precedes(other, name) for other in names)]
    if len(tops) == 1:
        return f"{tops[0]} is ahead of every other system, on {on}."
    if len(tops) == len(names):
        return f"No system is ahead of another, on {on}."
    unbeaten = f"{', '.join(tops[:-1])} or {tops[-1]}"
    return f"There is no single winner on {on}: no system is ahead of {unbeaten}."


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
    """What follows a system's name: whom it is ahead of, and who below it is not separated."""
    names = list(campaign.systems)
    own = [duel for duel in campaign.duels if duel.first == name]
    beaten = [duel.second for duel in own if duel.verdict not in REASONS]
    parts = [f"is ahead of {_some(beaten, names)}"] if beaten else []
    for verdict, reason in REASONS.items():
        if others := [duel.second for duel in own if duel.verdict == verdict]:
            parts.append(f"cannot be separated from {_some(others, names)} ({reason})")
    return "; ".join(parts or ["is ahead of no system"]) + "."


def _some(chosen: list[str], leaderboard: list[str]) -> str:
    """A long run at the foot of the leaderboard is named by its first system."""
    run = 0
    while run < len(chosen) and chosen[-1 - run] == leaderboard[-1 - run]:
        run += 1
    if run <= _MOST_NAMES:
        return and_list(chosen)
    return and_list([*chosen[: len(chosen) - run + 1], f"the {run - 1} listed below it"])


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
        f"{settings.resamples:,} resamples of the reference's {campaign.sentences:,} sentences."
    )
    if campaign.threshold > settings.confidence:
        text += f" The {share(settings.confidence)} asked for would have given a cycle."
    return text + (
        " That level holds for each direct edge, with no correction for the many comparisons. "
        "A pair that follows only through other systems can have less support."
    )


def sampling_note(campaign: Campaign) -> str:
    score = f"{campaign.settings.score} score" if is_ambiguous(campaign) else "score"
    return (
        f"The sampling interval holds the {score} in {share(campaign.settings.confidence)} of "
        "the resamples. It shows the luck of the test sentences, and is no bound. Two systems "
        "can be separated although their intervals overlap, since they share each resample."
    )


AMBIGUITY_NOTE = (
    "Worst and best are ambiguity bounds: the exact extremes on this corpus over every way of "
    "resolving the open choices. Expected picks among alternatives at random, by weight. D is "
    "decided items / (decided items + open choices). alpha_tp is items sure to be right / items "
    "that are right or rival a right one."
)
NESTING_NOTE = (
    "Bounds that nest never separate, even where one system is the other with some readings "
    "removed. What tells them apart is how much more the inner one decides, and how many right "
    "answers that costs it. --order-by expected, top or pooled compares them by a single score."
)
AGREEMENT_NOTE = (
    "CR, from -1 to 1, is how often the confident order agrees on the pairs that both orders "
    "separate. CP is the share of the other order's pairs that the confident order separates."
)


def certain_note(campaign: Campaign) -> str:
    pairs = counted(campaign.certain.pair_count, "pair")
    return (
        f"On this corpus alone, with no resampling, {pairs} of {len(campaign.duels)} cannot be "
        "reversed by any resolution. That is the certain order."
    )


def interval(campaign: Campaign, name: str) -> str:
    low, high = campaign.details[name].intervals[campaign.settings.score]
    return f"{percent(low)}-{percent(high)}"


def leaderboard_title(campaign: Campaign) -> str:
    title = f"{measure_name(campaign)} of {campaign.settings.layer}, in percent"
    return title + " (lower is better)" * (campaign.settings.measure == "error")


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
