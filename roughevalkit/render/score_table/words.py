"""The findings on a table of scores in plain words.

The page's shared macros call some of these in place of their namesakes in `campaign_words`.
"""

from __future__ import annotations

from roughevalkit.campaigns.score_tables.campaign import TableCampaign
from roughevalkit.render import campaign_words
from roughevalkit.render.campaign_words import and_list, places, share
from roughevalkit.render.figures import counted

__all__ = ["places", "share"]

REASONS = {
    "ambiguity": "missing scores",
    "data": "too little data",
    "few": "too few tasks",
    "equal": "equal means",
}
SUPPORT_TITLE = "Percent of the sign flips that shrink the row's lead over the column"
_MOST_NAMED = 8


def size(campaign: TableCampaign) -> str:
    return f"{counted(len(campaign.systems), 'system')} on {counted(len(campaign.tasks), 'task')}"


def gaps(campaign: TableCampaign) -> int:
    return sum(len(own.missing) for own in campaign.systems.values())


def is_tested(campaign: TableCampaign) -> bool:
    return bool(campaign.duels) and len(campaign.tasks) >= campaign.units_needed


def has_intervals(campaign: TableCampaign) -> bool:
    return all(own.interval for own in campaign.systems.values())


def leaderboard_title(campaign: TableCampaign) -> str:
    return f"Mean score over {counted(len(campaign.tasks), 'task')}{_direction(campaign)}"


def _direction(campaign: TableCampaign) -> str:
    return " (lower is better)" * campaign.settings.lower_is_better


def headline(campaign: TableCampaign) -> str:
    if campaign.duels and not is_tested(campaign):
        return (
            f"There is no verdict: the table has {counted(len(campaign.tasks), 'task')}, and a "
            f"confidence of {share(campaign.settings.confidence)} takes at least "
            f"{campaign.units_needed}. With fewer, winning every task can be luck."
        )
    by = f"by the mean score over {counted(len(campaign.tasks), 'task')}{_direction(campaign)}"
    return campaign_words.winner(campaign, by)


def tally(campaign: TableCampaign) -> list[str]:
    explained = {
        "ambiguity": "some values of those scores tie or reverse them",
        "data": "one has the better mean, but the tasks leave room for luck",
        "few": "they differ on so few tasks that no result could reach the confidence",
        "equal": "neither leads on these tasks",
    }
    return campaign_words.tally(campaign, REASONS, explained) if is_tested(campaign) else []


def assumptions(campaign: TableCampaign) -> list[str]:
    """What was done about the missing scores."""
    settings, skipped = campaign.settings, campaign.skipped_tasks
    if skipped:
        more = len(skipped) - _MOST_NAMED
        named = and_list([*skipped[:_MOST_NAMED], *[f"{more} more"] * (more > 0)])
        return [f"--missing skip leaves out {counted(len(skipped), 'task')} with a gap: {named}."]
    if not (missing := gaps(campaign)):
        return []
    ends = "the lowest and the highest score that any system has on its task"
    if settings.score_range:
        ends = " and ".join(f"{end:.10g}" for end in settings.score_range)
    rule = "A system is ahead only if it is so at its worst, with the other at its best."
    if settings.order_by == "expected":
        rule = "With --order-by expected, the test takes it to lie halfway, as if that were known."
    cells = len(campaign.systems) * len(campaign.tasks)
    return [
        f"The table lacks {missing:,} of {cells:,} scores. A missing score is assumed to lie "
        f"between {ends}. {rule}"
    ]


def method(campaign: TableCampaign) -> str:
    settings = campaign.settings
    flips = f"all {campaign.resamples_used:,} flips"
    if not campaign.exact:
        flips = f"{campaign.resamples_used:,} random flips"
    promise = campaign_words.promise(settings.test, settings.confidence, len(campaign.duels))
    return (
        "The verdicts come from a paired sign-flip test. A flip swaps two systems' scores on some "
        f"of the tasks. A system is ahead if at least {share(campaign.threshold)} of {flips} "
        f"shrink its lead. {promise} Each task counts alike, and is taken as an independent sample."
    )


def column_notes(campaign: TableCampaign) -> dict[str, str]:
    """What the leaderboard's columns mean."""
    notes = {"Place": campaign_words.PLACE_NOTE} if campaign.duels else {}
    if gaps(campaign):
        notes["Worst and best"] = "bound the mean over all values of the missing scores."
        notes["Expected"] = "takes each missing score halfway."
    if has_intervals(campaign):
        notes["The sampling interval"] = (
            f"({share(campaign.settings.confidence)}) shows how the mean might move on other such "
            "tasks, and is no bound. Systems are compared task by task, so two can be separated "
            "although their intervals overlap."
        )
    return notes


def duels_note(campaign: TableCampaign) -> str:
    text = (
        "The difference is the first mean less the second, with its "
        f"{share(2 * campaign.threshold - 1)} interval. p is two-sided"
    )
    if campaign.settings.test == "simultaneous":
        text += " and allows for all the pairs, which the interval does not"
    if gaps(campaign) and campaign.settings.order_by == "bounds":
        text += ". The interval and p allow for the missing scores"
    return f"{text}. Won and lost count the tasks on which both have a score."


def certain_note(campaign: TableCampaign) -> str:
    pairs = f"{campaign.certain.pair_count} of {counted(len(campaign.duels), 'pair')}"
    whatever = ", wherever the missing scores lie in their range" * bool(gaps(campaign))
    return (
        f"On these tasks alone, with no test, {pairs} can be ordered: one system has the better "
        f"mean{whatever}. That is the certain order. It may not hold on other tasks."
    )


def bar_legend(campaign: TableCampaign) -> dict[str, str]:
    legend = {"expected": "mean"}
    if gaps(campaign):
        legend = {"bounds": "bounds, from worst to best", "expected": "expected mean"}
    if has_intervals(campaign):
        legend["sampling"] = f"{share(campaign.settings.confidence)} sampling interval"
    return legend
